//! Puts a whole contest together.

use std::path::{Path, PathBuf};

use super::names::folder_name;
use super::settings::SETTINGS_FILE;
use super::{LoadError, problems, settings, submissions};
use crate::model::{Contest, Contestant, Rules};

/// The nearest folder, from `start` upward, that has a `judge.toml`.
pub fn find_root(start: &Path) -> Option<PathBuf> {
    let start = start.canonicalize().ok()?;
    let root = start
        .ancestors()
        .find(|dir| dir.join(SETTINGS_FILE).is_file());
    root.map(Path::to_owned)
}

pub fn contest(root: &Path) -> Result<Contest, LoadError> {
    let root = root
        .canonicalize()
        .map_err(|error| LoadError::new(root, error))?;
    let settings = settings(Some(&root))?;
    let mut warnings = Vec::new();
    let problems = problems(&root, &settings, &mut warnings)?;
    let found = submissions::discover(&root, &problems, &mut warnings)?;
    let languages = settings.languages;
    let submissions =
        submissions::by_name(&root, &found.entries, &problems, &languages, &mut warnings);
    let contestant = |id: String| Contestant {
        name: id.clone(),
        id,
        lms_id: None,
    };
    Ok(Contest {
        title: settings.title.unwrap_or_else(|| folder_name(&root)),
        rules: Rules {
            ranking: settings.ranking,
            penalty_minutes: settings.penalty_minutes,
            start: settings
                .start
                .and_then(|start| start.to_string().parse().ok()),
        },
        root,
        languages,
        problems,
        contestants: found.contestants.into_iter().map(contestant).collect(),
        submissions,
        warnings,
    })
}
