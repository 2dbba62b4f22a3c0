//! The jury's part of a contest. It is loaded in stages, so that a watch reloads only what changed.

use std::path::Path;

use super::attempts::{self, ListedAttempt};
use super::clock::Clocks;
use super::dates::ParsedDate;
use super::folder::Folder;
use super::history::{self, HISTORY_DIR};
use super::roster::Roster;
use super::submissions::{self, Folders, SUBMISSIONS_DIR};
use super::{adjustments, missing_times, roster};
use crate::formats::problems::problems_for;
use crate::formats::settings::settings;
use crate::input::LoadError;
use crate::input::names::{folder_name, shown, some_of};
use crate::model::{Adjustment, Contest, Contestant, Ranking, Rules};

/// The files beside `judge.toml` that [`Lists`] is read from, in any letter case.
pub const LISTS: [&str; 3] = [
    roster::ROSTER_FILE,
    attempts::ATTEMPTS_FILE,
    adjustments::ADJUSTMENTS_FILE,
];

/// The settings and the problems.
pub struct Setup {
    /// It has no contestants yet.
    pub contest: Contest,
    clocks: Clocks,
}

/// Who takes part, and what the CSV files say of them.
#[derive(Clone)]
pub struct Lists {
    pub folders: Folders,
    contestants: Vec<Contestant>,
    attempts: Vec<ListedAttempt>,
    adjustments: Vec<Adjustment>,
    warnings: Vec<String>,
}

impl Setup {
    /// Only the `wanted` problems must load, or all if none is named.
    pub fn load(wanted: &[String], root: &Path) -> Result<Self, LoadError> {
        let root = root
            .canonicalize()
            .map_err(|error| LoadError::new(root, error))?;
        let settings = settings(Some(&root))?;
        let mut warnings = Vec::new();
        let problems = problems_for(wanted, &root, &settings, &mut warnings)?;
        for problem in &problems {
            if !problem.rubric.is_empty() && settings.ranking == Some(Ranking::Icpc) {
                let cause = "it has a [rubric], but scores play no part under ICPC rules";
                return Err(LoadError::new(&problem.dir, cause));
            }
            if (problem.opens.zip(problem.deadline)).is_some_and(|(opens, due)| opens > due.at) {
                let id = shown(&problem.id);
                warnings.push(format!("problem {id}: it opens after its deadline"));
            }
        }
        let start = settings.start;
        let contest = Contest {
            title: settings.title.unwrap_or_else(|| folder_name(&root)),
            rules: Rules {
                ranking: settings.ranking.unwrap_or_default(),
                unranked: settings.ranking.is_none(),
                penalty_minutes: settings.penalty_minutes,
                start: start.as_ref().and_then(|start| start.parse().ok()),
                time_zone: settings.time_zone,
                duration: settings.duration,
                freeze: settings.freeze,
                attempt: settings.attempt,
                adjustments: Vec::new(),
            },
            root,
            languages: settings.languages,
            problems,
            contestants: Vec::new(),
            submissions: Vec::new(),
            warnings,
        };
        let clocks = Clocks::new(&contest, start.as_deref().and_then(ParsedDate::parse));
        Ok(Self { contest, clocks })
    }

    pub fn lists(&self) -> Result<Lists, LoadError> {
        let Self { contest, clocks } = self;
        let (root, mut warnings) = (&contest.root, Vec::new());
        let folders = folders(root, &mut warnings)?;
        let ids = Vec::from_iter(folders.keys().cloned());
        let contestants = Roster::read(root)?.contestants(&ids, &mut warnings)?;
        Ok(Lists {
            attempts: attempts::read(
                contest,
                &contestants,
                &folders,
                clocks,
                history::exists(root),
                &mut warnings,
            )?,
            adjustments: adjustments::read(contest, &contestants, clocks, &mut warnings)?,
            folders,
            contestants,
            warnings,
        })
    }
}

/// Of everyone who has a folder, or has recorded attempts.
pub fn folders(root: &Path, warnings: &mut Vec<String>) -> Result<Folders, LoadError> {
    let mut folders = submissions::folders(root, warnings)?;
    for id in Vec::from_iter(history::contestants(root, |id| !folders.contains_key(id))) {
        warnings.push(format!(
            "{SUBMISSIONS_DIR}/{0} is gone, but what is recorded in {HISTORY_DIR}/{0} still counts: \
             delete or rename that too",
            shown(&id)
        ));
        folders.insert(id.clone(), root.join(SUBMISSIONS_DIR).join(id));
    }
    Ok(folders)
}

impl Lists {
    /// The same rows, for the folders that there are now.
    pub fn with_folders(&self, folders: Folders) -> Self {
        let mut lists = Self {
            folders,
            ..self.clone()
        };
        for id in lists.folders.keys() {
            if let Err(at) = lists.contestants.binary_search_by(|it| it.id.cmp(id)) {
                lists.contestants.insert(at, Contestant::with_id(id));
            }
        }
        lists
    }

    pub fn attempts_of(&self, contestant: &str) -> &[ListedAttempt] {
        let all = &self.attempts;
        let first = all.partition_point(|it| *it.contestant < *contestant);
        &all[first..all.partition_point(|it| *it.contestant <= *contestant)]
    }

    /// Adds the contestants to the setup's `contest`, with what is in their folders.
    pub fn complete(&self, mut contest: Contest, folders: Vec<Folder>) -> Contest {
        let mut warnings = [std::mem::take(&mut contest.warnings), self.warnings.clone()].concat();
        contest.contestants = self.contestants.clone();
        contest.rules.adjustments = self.adjustments.clone();
        let mut early = Vec::new();
        for folder in folders {
            let all = &mut contest.contestants;
            if let Ok(at) = all.binary_search_by(|it| it.id.cmp(&folder.contestant)) {
                all[at].not_judged = folder.not_judged;
                contest.submissions.extend(folder.submissions);
                warnings.extend(folder.warnings);
                early.extend(folder.before_start);
            }
        }
        submissions::sort(&mut contest.submissions);
        warnings.extend(
            (!early.is_empty())
                .then(|| format!("not judged, as from before the start: {}", some_of(&early))),
        );
        missing_times::warn(&contest, &mut warnings);
        submissions::warn_of_missing_drivers(&contest, &mut warnings);
        Contest {
            warnings,
            ..contest
        }
    }
}
