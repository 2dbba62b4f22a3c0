//! A folder that a build system builds, which needs more of it than a compiler would.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::files::{LARGEST_PROGRAM, MOST_FILES, content_of, invalid};
use crate::input::files::is_ignored;
use crate::input::names::{extension_of, folder_name};
use crate::language::rust::{Manifest, cargo, crates};
use crate::language::{is_build_product, is_installed_package};
use crate::model::{
    BuildSystem, Content, InvalidSubmission, LanguagePolicy, Program, ProgramFile, ProgramKind,
};

/// A program is a list of files, so this one stands for a folder that has no other.
const EMPTY_FOLDER: &str = ".gitkeep";

/// Adds the hidden files and the empty folders of the program at `path`, and takes away what an old build has left.
pub(super) fn complete(
    files: &mut Vec<ProgramFile>,
    path: &Path,
    system: BuildSystem,
) -> Result<(), InvalidSubmission> {
    let build_file = files.iter().find(|it| system.is_build_file(&it.name));
    // The project may lie in a folder that only wraps it.
    let dir = &match build_file.map(|it| &it.content) {
        Some(Content::OnDisk(file)) if path.is_dir() => file.with_file_name(""),
        None if path.is_dir() => path.to_owned(),
        _ => return Ok(()),
    };
    // The rules beside an object file name the headers of its author's machine.
    files.retain(|it| {
        extension_of(&it.name) != "d" || !dir.join(&it.name).with_extension("o").exists()
    });
    let own = |name: PathBuf, content| ProgramFile {
        name,
        content,
        included: false,
    };
    let listed = BTreeSet::from_iter(files.iter().map(|it| it.name.clone()));
    let (mut folders, mut size) = (Vec::new(), 0);
    let walk = WalkDir::new(dir).min_depth(1).into_iter();
    for entry in walk.filter_entry(|it| is_needed(it, system)).flatten() {
        let name = entry.relative_path().to_owned();
        if entry.file_type().is_dir() {
            folders.push(name);
        } else if entry.file_type().is_file()
            && !listed.contains(&name)
            && (is_ignored(&name) || is_vendored(&entry))
        {
            size += entry.metadata().map_or(0, |it| it.len());
            files.push(own(name, Content::OnDisk(entry.into_path())));
        }
        if files.len() + folders.len() > 2 * MOST_FILES || size > LARGEST_PROGRAM.as_u64() {
            return Err(invalid("its hidden files are too many or too large"));
        }
    }
    if system == BuildSystem::Cargo {
        let is_own = !dir.join(".cargo").is_symlink();
        if let Some(config) = crates::portable_config(dir).filter(|_| is_own) {
            let content = Content::InMemory(config.as_bytes().into());
            files.push(own(cargo::CONFIG.into(), content));
        }
    } else {
        for folder in folders.iter().rev() {
            if !files.iter().any(|it| it.name.starts_with(folder)) {
                files.push(own(folder.join(EMPTY_FOLDER), Content::InMemory([].into())));
            }
        }
    }
    files.sort_by(|left, right| left.name.cmp(&right.name));
    Ok(())
}

/// The folders and the ordinary files beneath `dir` that any build system may need, hidden or not.
pub fn project_entries(dir: &Path) -> impl Iterator<Item = DirEntry> {
    let is_kept = |it: &DirEntry| {
        let is_settings = it.path().ends_with(".cargo");
        is_settings || is_needed(it, BuildSystem::Make) || is_vendored(it)
    };
    let walk = WalkDir::new(dir).min_depth(1).into_iter();
    let walk =
        walk.filter_entry(move |it| is_kept(it) && !is_installed_package(it.relative_path()));
    (walk.flatten().take(2 * MOST_FILES))
        .filter(|it| it.file_type().is_dir() || it.file_type().is_file())
}

/// Cargo checks that every file of a vendored crate is there.
fn is_vendored(entry: &DirEntry) -> bool {
    let mut above = entry.path().ancestors().skip(1).take(entry.depth() - 1);
    above.any(|it| it.join(cargo::CHECKSUMS).is_file())
}

fn is_needed(entry: &DirEntry, system: BuildSystem) -> bool {
    let (path, name) = (entry.path(), folder_name(entry.path()));
    // A build file may include one such as `.depend` or `.config`.
    let is_hidden_input = || {
        let is_tools = [".git", "._", ".#", ".DS_Store"].map(|it| name.starts_with(it));
        system != BuildSystem::Cargo
            && entry.file_type().is_file()
            && (name.strip_prefix('.')).is_some_and(|it| !is_ignored(it.as_ref()))
            && !is_tools.contains(&true)
    };
    let is_plain = !is_build_product(path) && (!is_ignored(path) || is_hidden_input());
    is_plain || (system == BuildSystem::Cargo && is_vendored(entry))
}

/// For a project whose problem asks for no build system. Its own build file knows nothing of the
/// jury's driver, so with one its sources are compiled directly, as they are where an upload has lost
/// their folder. Otherwise its binary may be named after the problem.
pub(super) fn fit(
    program: &mut Program,
    problem_id: &str,
    included: Option<&Vec<ProgramFile>>,
    policy: &LanguagePolicy,
) {
    let ProgramKind::Source(language) = &mut program.kind else {
        return;
    };
    if (language.project.as_ref()).is_none_or(|it| it.program.is_some()) {
        return;
    }
    let is_driver = |file: &ProgramFile| {
        language.is_source(&file.name) && file.name.parent() == Some(Path::new(""))
    };
    let has = |name: &str| program.files.iter().any(|it| it.name.starts_with(name));
    let top = (program.files.iter()).find(|it| BuildSystem::Cargo.is_build_file(&it.name));
    let is_plain = top
        .and_then(manifest_of)
        .is_some_and(|it| it.plain_package(has).is_some());
    let is_flat = is_plain && !has(cargo::MAIN) && !has("src/lib.rs");
    if is_flat || included.into_iter().flatten().any(is_driver) || policy.test_runner.is_some() {
        *language = language.without_project().into();
    } else if policy.entry_for(language).is_none() {
        program.entry.get_or_insert_with(|| problem_id.to_owned());
    }
}

pub(super) fn manifest_of(file: &ProgramFile) -> Option<Manifest> {
    Manifest::of(&file.name, || content_of(file, usize::MAX).ok())
}
