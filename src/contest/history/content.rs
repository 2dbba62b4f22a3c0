//! What one version of a handed-in file or folder consists of.

use std::fs::File;
use std::path::{Path, PathBuf};

use crate::input::names::extension_of;
use crate::language::is_installed_package;
use crate::model::{Content, Digest, InvalidSubmission, ProgramFile};
use crate::program::{LinkPolicy, list_files, list_files_without};

/// A log grows by itself, so a change in it is no new version.
pub fn is_log(path: &Path) -> bool {
    extension_of(path) == "log" || path.ends_with("nohup.out")
}

/// Each file's name within the entry, and its path. A lone file has the entry's own name.
pub fn files_of(entry: &Path) -> Result<Vec<(PathBuf, PathBuf)>, InvalidSubmission> {
    let links = LinkPolicy::Within(entry.parent().unwrap_or(entry));
    links.resolve(entry, entry.file_name().unwrap_or_default().as_ref())?;
    let on_disk = |file: ProgramFile| match file.content {
        Content::OnDisk(path) => Some((file.name, path)),
        Content::InMemory(_) => None,
    };
    // Unit tests leave out installed packages, which may be more than a program can hold.
    let files = list_files(entry, links)
        .or_else(|_| list_files_without(entry, links, is_installed_package))?;
    Ok(files.into_iter().filter_map(on_disk).collect())
}

/// Some tools make a file first, and fill it later. What cannot be read may hold anything.
pub fn has_content(entry: &Path) -> bool {
    let is_blank = |(name, path): &(PathBuf, PathBuf)| {
        is_log(name) || path.metadata().is_ok_and(|it| it.len() == 0)
    };
    !is_log(entry) && !files_of(entry).is_ok_and(|it| it.iter().all(is_blank))
}

/// It is stored, so it must stay what it is. `None` for what cannot be read.
pub fn digest(entry: &Path) -> Option<Digest> {
    let mut hasher = blake3::Hasher::new();
    let counts = |it: &&(PathBuf, PathBuf)| !is_log(&it.0);
    for (name, path) in files_of(entry).ok()?.iter().filter(counts) {
        let content = File::open(path).and_then(Digest::of_reader).ok()?;
        hasher.update(name.as_os_str().as_encoded_bytes());
        hasher.update(&[0]).update(content.as_bytes());
    }
    Some(hasher.finalize().into())
}
