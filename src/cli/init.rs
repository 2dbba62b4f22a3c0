//! `judge init`.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use include_dir::{Dir, DirEntry, include_dir};

use super::{Failure, Status, output, terminal};
use crate::text;

static PROBLEMS: Dir = include_dir!("$CARGO_MANIFEST_DIR/problems");
static SUBMISSIONS: Dir = include_dir!("$CARGO_MANIFEST_DIR/submissions");
static SETTINGS: &[u8] = include_bytes!("../../judge.toml");

#[derive(Args)]
pub struct Arguments {
    /// The folder to write; no file in it is overwritten
    dir: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let root = &arguments.dir;
    output::place_for(root, None)?;
    let mut files = vec![(root.join("judge.toml"), SETTINGS)];
    collect(&PROBLEMS, &root.join("problems"), &mut files);
    collect(&SUBMISSIONS, &root.join("submissions"), &mut files);
    write_new_files(&files)?;
    let folder = root.to_string_lossy();
    let folder = text::visible(&*shlex::try_quote(&folder).unwrap_or_default());
    terminal::print(&format!(
        "Wrote a contest to {folder}. Grade it with:\n  judge -C {folder} grade\n"
    ))?;
    Ok(Status::Done)
}

pub(super) fn collect(
    folder: &'static Dir,
    target: &Path,
    files: &mut Vec<(PathBuf, &'static [u8])>,
) {
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => collect(inner, target, files),
            DirEntry::File(file) => files.push((target.join(file.path()), file.contents())),
        }
    }
}

/// Writes none of them if any is there already.
pub(super) fn write_new_files(files: &[(PathBuf, &[u8])]) -> Result<(), Failure> {
    if let Some((path, _)) = files.iter().find(|it| it.0.symlink_metadata().is_ok()) {
        let cause = format!("{} already exists; nothing was written", path.display());
        return Err(Failure::bad_input(cause));
    }
    for (path, contents) in files {
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            fs::File::create_new(path)?.write_all(contents)
        };
        write().map_err(|cause| {
            Failure::bad_input(format!("cannot write {}: {cause}", path.display()))
        })?;
    }
    Ok(())
}
