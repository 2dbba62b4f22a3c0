//! Lists a program's files, following only the links that are allowed.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use bytesize::ByteSize;

use crate::input::files::{is_ignored, read_start, walk};
use crate::input::names::shown;
use crate::language::is_build_product;
use crate::model::{Content, InvalidSubmission, ProgramFile};

pub(super) const MOST_FILES: usize = 2000;
/// Leaves room, within the system's limit, for the folder that a program is built in.
const LONGEST_PATH: usize = 1024;
pub(super) const LARGEST_PROGRAM: ByteSize = ByteSize::mib(256);

/// Where links may lead.
#[derive(Debug, Clone, Copy)]
pub enum LinkPolicy<'a> {
    /// The jury's files.
    Anywhere,
    Within(&'a Path),
}

impl LinkPolicy<'_> {
    /// Where the link really leads, so that nothing follows it again later.
    pub fn resolve(self, link: &Path, name: &Path) -> Result<PathBuf, InvalidSubmission> {
        let is_allowed = |target: &PathBuf| match self {
            Self::Anywhere => true,
            Self::Within(dir) => dir.canonicalize().is_ok_and(|dir| target.starts_with(dir)),
        };
        match link.canonicalize() {
            Ok(target) if is_allowed(&target) => Ok(target),
            // Only a closed folder of the owner's may hide a program.
            Err(error)
                if error.kind() == io::ErrorKind::PermissionDenied
                    && last_open_folder(link).is_some_and(|dir| is_allowed(&dir)) =>
            {
                Err(unreadable(name, &error))
            }
            _ => Err(bad_link(name)),
        }
    }
}

/// How far a path can be followed.
fn last_open_folder(path: &Path) -> Option<PathBuf> {
    let mut path = path.to_owned();
    // The kernel follows no more links than this either.
    for _ in 0..40 {
        let reached = path.ancestors().find(|it| it.symlink_metadata().is_ok())?;
        if let Ok(dir) = reached.canonicalize() {
            return Some(dir);
        }
        path = reached.parent()?.join(reached.read_link().ok()?);
    }
    None
}

/// An invalid submission that is the contestant's fault.
pub fn invalid(reason: impl Into<String>) -> InvalidSubmission {
    InvalidSubmission {
        language: None,
        reason: reason.into(),
        contestants_fault: true,
    }
}

/// A program of which the judge cannot tell where it starts.
pub fn pending(reason: String, language: &str) -> InvalidSubmission {
    InvalidSubmission {
        language: Some(language.to_owned()),
        reason,
        contestants_fault: false,
    }
}

fn bad_link(name: &Path) -> InvalidSubmission {
    invalid(format!(
        "{} is a link that does not lead to a file in its owner's folder",
        shown(name)
    ))
}

pub fn unreadable(name: &Path, error: &io::Error) -> InvalidSubmission {
    InvalidSubmission {
        contestants_fault: false,
        ..invalid(format!("cannot read {}: {error}", shown(name)))
    }
}

/// At most `limit` bytes.
pub fn content_of(file: &ProgramFile, limit: usize) -> io::Result<Vec<u8>> {
    match &file.content {
        Content::InMemory(bytes) => Ok(bytes[..bytes.len().min(limit)].to_vec()),
        Content::OnDisk(path) => read_start(path, limit as u64),
    }
}

/// For files that were listed in several parts.
pub(super) fn check_size(files: &[ProgramFile]) -> Result<(), InvalidSubmission> {
    let size = |file: &ProgramFile| match &file.content {
        Content::InMemory(bytes) => bytes.len() as u64,
        Content::OnDisk(path) => path.metadata().map_or(0, |it| it.len()),
    };
    if files.len() > MOST_FILES {
        return Err(invalid(format!("it has more than {MOST_FILES} files")));
    }
    match files.iter().map(size).sum::<u64>() > LARGEST_PROGRAM.as_u64() {
        true => Err(invalid(format!("it is larger than {LARGEST_PROGRAM}"))),
        false => Ok(()),
    }
}

/// The file at `path`, or those beneath it, sorted by name. `path` itself is trusted.
pub fn list_files(path: &Path, links: LinkPolicy) -> Result<Vec<ProgramFile>, InvalidSubmission> {
    list_files_without(path, links, |_| false)
}

/// As [`list_files`]. `is_left_out` is given names relative to `path`.
pub fn list_files_without(
    path: &Path,
    links: LinkPolicy,
    is_left_out: fn(&Path) -> bool,
) -> Result<Vec<ProgramFile>, InvalidSubmission> {
    let own_name = Path::new(path.file_name().unwrap_or(path.as_os_str()));
    let metadata = fs::metadata(path).map_err(|error| unreadable(own_name, &error))?;
    let mut files = Vec::new();
    let mut size = 0u64;
    let mut add = |name: &Path, target: PathBuf, metadata: fs::Metadata| {
        if !metadata.is_file() {
            return Err(invalid(format!("{} is not an ordinary file", shown(name))));
        }
        size = size.saturating_add(metadata.len());
        if size > LARGEST_PROGRAM.as_u64() {
            return Err(invalid(format!("it is larger than {LARGEST_PROGRAM}")));
        }
        files.push(ProgramFile {
            name: name.to_owned(),
            content: Content::OnDisk(target),
            included: false,
        });
        Ok(())
    };
    if !metadata.is_dir() {
        add(own_name, path.to_owned(), metadata)?;
        return Ok(files);
    }

    let inside = |file: &Path| file.strip_prefix(path).unwrap_or(file).to_owned();
    let failed = |error: walkdir::Error| {
        let file = error.path().unwrap_or(path);
        match error.io_error() {
            Some(cause) if !file.is_symlink() => unreadable(&own_name.join(inside(file)), cause),
            _ => (links.resolve(file, &inside(file)).err())
                .or_else(|| {
                    Some(unreadable(&inside(file), error.io_error()?)).filter(|_| file.is_dir())
                })
                .unwrap_or_else(|| bad_link(&inside(file))),
        }
    };
    let skip =
        |file: &Path| is_ignored(file) || is_build_product(file) || is_left_out(&inside(file));
    for (index, entry) in walk(path, skip).enumerate() {
        if index == MOST_FILES {
            return Err(invalid(format!("it has more than {MOST_FILES} files")));
        }
        let entry = entry.map_err(failed)?;
        let name = inside(entry.path());
        if name.as_os_str().len() > LONGEST_PATH {
            let cause = format!("a path in it is longer than {LONGEST_PATH} bytes");
            return Err(invalid(cause));
        }
        let target = if entry.path_is_symlink() {
            links.resolve(entry.path(), &name)?
        } else {
            entry.path().to_owned()
        };
        if !entry.file_type().is_dir() {
            let metadata = fs::metadata(&target).map_err(|error| unreadable(&name, &error))?;
            add(&name, target, metadata)?;
        }
    }
    files.sort_by(|left, right| left.name.cmp(&right.name));
    Ok(files)
}
