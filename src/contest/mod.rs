//! Loads a contest folder: settings, problems, contestants and submissions.

pub mod adjustments;
pub mod attempts;
mod clock;
pub mod dates;
mod entries;
mod folder;
mod hand_ins;
pub mod history;
mod missing_times;
pub mod roster;
mod rows;
pub mod rubric_sheet;
mod setup;
pub mod submissions;
mod times;

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::formats::settings::SETTINGS_FILE;
use crate::input::LoadError;
use crate::model::Contest;
pub use folder::Folder;
pub use hand_ins::Assigner;
pub use setup::{LISTS, Lists, Setup, folders};
pub use times::AttemptTime;

/// The nearest folder, from `start` upward, that has a `judge.toml`.
pub fn find_root(start: &Path) -> Option<PathBuf> {
    let start = start.canonicalize().ok()?;
    let root = start
        .ancestors()
        .find(|dir| dir.join(SETTINGS_FILE).is_file());
    root.map(Path::to_owned)
}

pub fn load(root: &Path) -> Result<Contest, LoadError> {
    load_for(&[], root)
}

/// Only the `wanted` problems must load, or all if none is named.
pub fn load_for(wanted: &[String], root: &Path) -> Result<Contest, LoadError> {
    let setup = Setup::load(wanted, root)?;
    let lists = setup.lists()?;
    let assigner = Assigner::new(&setup.contest);
    let folders = (lists.folders.par_iter())
        .map(|(id, dir)| Folder::load(&assigner, id, dir, lists.attempts_of(id), &|_| true));
    let folders = Vec::from_par_iter(folders);
    Ok(lists.complete(setup.contest, folders))
}
