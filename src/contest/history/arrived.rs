//! Which programs the new entries of a contestant's folder make.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::contest::entries::{Age, Entry};
use crate::contest::hand_ins::{Assigner, HandIn, why_no_program};

/// The watch records these, and a grading without it takes them for versions with no time.
pub fn arrived<'a>(
    assigner: &Assigner<'a>,
    dir: &Path,
    paths: &[PathBuf],
    is_new: &dyn Fn(&Path) -> bool,
) -> Vec<HandIn<'a>> {
    let new: HashSet<&PathBuf> = paths.iter().filter(|it| is_new(it)).collect();
    if new.is_empty() {
        return Vec::new();
    }
    let programs = |is_new: &dyn Fn(&PathBuf) -> bool| {
        let entry = |path: &PathBuf| Entry {
            path: path.clone(),
            dir: dir.to_owned(),
            age: if is_new(path) { Age::New } else { Age::Old },
        };
        let mut found = assigner
            .assign(&Vec::from_iter(paths.iter().map(entry)))
            .attempts;
        found.retain(|it| why_no_program(&it.program).is_none());
        found
    };
    let mut found = programs(&|it| new.contains(it));
    // A project may take a package from a folder beside it, which only reading it shows.
    if new.iter().any(|it| it.is_dir()) && new.len() < paths.len() {
        let mut projects = programs(&|it| it.is_dir() && !new.contains(it));
        projects.retain(|project| {
            project.main_entry(dir).is_some()
                && project.entries_in(dir).iter().any(|it| new.contains(it))
                && found.iter().all(|it| it.path != project.path)
        });
        found.extend(projects);
    }
    found
}
