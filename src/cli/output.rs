//! Where a command's output goes. It never goes where a contest is read from.

use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use super::{Failure, terminal};
use crate::contest::LISTS;
use crate::contest::history::HISTORY_DIR;
use crate::contest::submissions::SUBMISSIONS_DIR;
use crate::formats::settings::SETTINGS_FILE;
use crate::input::names::{folded, text_of};
use crate::lms::RECORD_FILE;
use crate::report::Style;
use crate::store;

const PROBLEMS_DIR: &str = "problems";
/// As many as Linux follows in one path.
const MOST_LINKS: usize = 40;

/// Refuses a path that leads to an input of the contest at `root`, or of one that it lies in.
/// Returns the real path.
pub fn place_for(path: &Path, root: Option<&Path>) -> Result<PathBuf, Failure> {
    let linked = root.map_or_else(Vec::new, linked_inputs);
    // The files that a folder gets are written through any links that are in it already.
    let entries = fs::read_dir(path).into_iter().flatten().flatten();
    let is_page = |it: &PathBuf| it.is_symlink() && it.extension().is_some_and(|it| it == "html");
    for path in entries
        .map(|it| it.path())
        .filter(is_page)
        .chain([path.to_owned()])
    {
        let place = real_path(&path);
        let is_contest = |it: &&Path| Some(*it) == root || it.join(SETTINGS_FILE).is_file();
        let mut contests = place.ancestors().filter(is_contest);
        if contests.any(|it| is_input(&place, it)) || linked.iter().any(|it| is_within(&place, it))
        {
            return Err(Failure::bad_input(format!(
                "cannot write {}: the judge reads the contest from there",
                path.display()
            )));
        }
    }
    Ok(real_path(path))
}

/// The files and folders that a contest is read from, whether they exist or not.
fn inputs(root: &Path) -> impl Iterator<Item = PathBuf> {
    let names = [
        SETTINGS_FILE,
        RECORD_FILE,
        PROBLEMS_DIR,
        SUBMISSIONS_DIR,
        HISTORY_DIR,
    ];
    let paths = names.into_iter().chain(LISTS).map(|it| root.join(it));
    paths.chain([store::folder(root)])
}

fn is_input(place: &Path, root: &Path) -> bool {
    // The jobs of a Slurm array write their results into the store's folder.
    let in_store = place.strip_prefix(store::folder(root));
    let is_job = in_store.is_ok_and(|it| text_of(it).starts_with(store::CLUSTER_JOBS));
    !is_job && inputs(root).any(|it| is_within(place, &it))
}

/// Where the jury's links lead. A link inside a contestant's folder is never followed out of it.
fn linked_inputs(root: &Path) -> Vec<PathBuf> {
    let entries = |dir: PathBuf, depth| WalkDir::new(dir).max_depth(depth).into_iter().flatten();
    let top = entries(root.to_owned(), 1)
        .filter(|it| inputs(root).any(|input| is_within(it.path(), &input)));
    let all = top.chain(entries(root.join(SUBMISSIONS_DIR), 1)).chain(
        WalkDir::new(root.join(PROBLEMS_DIR))
            .follow_links(true)
            .into_iter()
            .flatten(),
    );
    let links = all.filter(|it| it.path_is_symlink());
    let targets = links.map(|it| real_path(it.path()));
    let is_store = |it: &PathBuf| *it == real_path(&store::folder(root));
    targets
        .filter(|it| !root.starts_with(it) && !is_store(it))
        .collect()
}

/// In any letter case: the judge finds its lists so, and some file systems do too.
fn is_within(place: &Path, input: &Path) -> bool {
    let fold = |path: &Path| PathBuf::from(folded(&text_of(path)));
    fold(place).starts_with(fold(input))
}

/// With every link followed, even where the rest of the path does not exist yet.
fn real_path(path: &Path) -> PathBuf {
    fn follow(mut real: PathBuf, path: &Path, links_left: &mut usize) -> PathBuf {
        for part in path.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir => _ = real.pop(),
                _ => real.push(part),
            }
            if let Some(target) = fs::read_link(&real).ok().filter(|_| *links_left > 0) {
                *links_left -= 1;
                real.pop();
                real = follow(real, &target, links_left);
            }
        }
        real
    }
    let mut links_left = MOST_LINKS;
    follow(
        std::env::current_dir().unwrap_or_default(),
        path,
        &mut links_left,
    )
}

/// Whether both lead to one file, or would in a folder that ignores letter case.
pub fn is_same_place(left: &Path, right: &Path) -> bool {
    let (left, right) = (real_path(left), real_path(right));
    is_within(&left, &right) && is_within(&right, &left)
}

/// To a file, whole or not at all, or else to standard output.
pub fn deliver(
    file: Option<&Path>,
    write: impl FnOnce(Style, &mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    match file {
        None => terminal::print_with(|out| write(terminal::stdout_style(), out)),
        Some(file) => store::write_atomically(file, |out| write(Style::PLAIN, out))
            .map_err(|cause| unwritable(file, cause)),
    }
}

/// A path that leads nowhere is the user's mistake; a full disk is the host's failure.
pub fn unwritable(path: &Path, cause: io::Error) -> Failure {
    use io::ErrorKind::*;
    let refusal = |why: &str| format!("cannot write {}: {why}", path.display());
    match cause.kind() {
        NotFound => Failure::bad_input(refusal("its folder does not exist")),
        AlreadyExists => Failure::bad_input(refusal("it is a file, not a folder")),
        kind @ (NotADirectory | IsADirectory | InvalidFilename | PermissionDenied) => {
            Failure::bad_input(refusal(&kind.to_string()))
        }
        _ => Failure::host(refusal(&cause.to_string())),
    }
}
