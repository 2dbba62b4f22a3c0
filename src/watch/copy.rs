//! Copies a contestant's file or folder, who may change it meanwhile, and nothing that is not theirs.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags, openat};

use crate::contest::history::{files_of, is_log};
use crate::input::files::text_of_file;
use crate::input::names::folder_name;
use crate::program::project_entries;

/// What a file or a folder takes on a disk at least.
const BLOCK: u64 = 4096;

/// The files and folders to copy, each with its name in the attempt's folder.
#[derive(Default)]
pub struct Contents {
    files: Vec<(PathBuf, PathBuf, u64)>,
    folders: Vec<PathBuf>,
}

impl Contents {
    /// Of entries in a contestant's folder. A log is left out, unless another file names it.
    pub fn of<'a>(entries: impl IntoIterator<Item = &'a PathBuf>) -> io::Result<Self> {
        let (mut files, mut folders) = (std::collections::BTreeMap::new(), Vec::new());
        for entry in entries {
            let top = PathBuf::from(entry.file_name().unwrap_or_default());
            let own = match files_of(entry) {
                // Loose files are taken with whatever lies beside them.
                Err(_) if is_log(entry) => continue,
                own => own.map_err(|it| io::Error::other(it.reason))?,
            };
            if !entry.is_dir() {
                files.extend(own);
                continue;
            }
            files.extend(own.into_iter().map(|(name, path)| (top.join(name), path)));
            for found in project_entries(entry) {
                let name = top.join(found.relative_path());
                match found.file_type().is_dir() {
                    true => folders.push(name),
                    false => _ = files.entry(name).or_insert(found.into_path()),
                }
            }
            folders.push(top);
        }
        let logs = Vec::from_iter(files.keys().filter(|it| is_log(it)).cloned());
        let others = files.iter().filter(|it| !logs.is_empty() && !is_log(it.0));
        let texts = Vec::from_iter(others.map(|it| text_of_file(it.1)));
        for log in logs {
            if !texts.iter().any(|it| it.contains(&folder_name(&log))) {
                files.remove(&log);
            }
        }
        let sized = |(name, path): (_, PathBuf)| path.metadata().map(|it| (name, path, it.len()));
        let files = files.into_iter().map(sized).collect::<io::Result<_>>()?;
        Ok(Self { files, folders })
    }

    pub fn size(&self) -> u64 {
        let files = self.files.iter().map(|it| it.2.max(BLOCK));
        files.sum::<u64>() + BLOCK * self.folders.len() as u64
    }

    /// `dir` is the contestant's folder. All is on the disk when this returns.
    pub fn copy(&self, dir: &Path, target: &Path) -> io::Result<()> {
        for folder in &self.folders {
            fs::create_dir_all(target.join(folder))?;
        }
        for (name, path, size) in &self.files {
            let (source, target) = (open_within(dir, path)?, target.join(name));
            fs::create_dir_all(target.parent().unwrap_or(&target))?;
            let mut options = File::options();
            options.write(true).create_new(true);
            let mut copy = options
                .mode(source.metadata()?.mode() & 0o755 | 0o600)
                .open(target)?;
            io::copy(&mut source.take(*size), &mut copy)?;
            copy.sync_all()?;
        }
        Ok(())
    }
}

/// How much the copies in a folder take, counted as [`Contents::size`] does.
pub fn size_of(folder: &Path) -> u64 {
    let entries = walkdir::WalkDir::new(folder)
        .min_depth(2)
        .into_iter()
        .flatten();
    entries
        .map(|it| it.metadata().map_or(0, |it| it.len()).max(BLOCK))
        .sum()
}

/// Goes down from `dir` by real names alone, so that a link made meanwhile leads nowhere else.
fn open_within(dir: &Path, path: &Path) -> io::Result<File> {
    let changed = || io::Error::other("it is no longer a file in its owner's folder");
    let above = dir.parent().unwrap_or(dir).canonicalize()?;
    let real = path.canonicalize()?;
    let names = real.strip_prefix(&above).map_err(|_| changed())?;
    if names.iter().next() != dir.file_name() {
        return Err(changed());
    }
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let descend = |folder: File, name| openat(folder, name, flags, Mode::empty()).map(File::from);
    let file = names.iter().try_fold(File::open(above)?, descend)?;
    file.metadata()?
        .is_file()
        .then_some(file)
        .ok_or_else(changed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_becomes_a_link_after_it_was_listed_is_not_followed() {
        let root = tempfile::tempdir().unwrap();
        let [dir, other, target] = ["ada", "bo", "copy"].map(|it| root.path().join(it));
        for folder in [&dir, &other] {
            fs::create_dir(folder).unwrap();
            fs::write(folder.join("sum.py"), "print(1)").unwrap();
        }
        let file = dir.join("sum.py");
        let contents = Contents::of([&file]).unwrap();
        fs::remove_file(&file).unwrap();
        std::os::unix::fs::symlink(other.join("sum.py"), &file).unwrap();
        assert!(contents.copy(&dir, &target).is_err());
        assert!(!target.join("sum.py").exists());
    }
}
