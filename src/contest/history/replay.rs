//! Goes through the recorded copies in their order, and finds the attempt that each arrival made.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};

use super::content::digest;
use super::layout::Context;
use super::program::program_digest;
use super::versions::History;
use crate::contest::attempts::ListedAttempt;
use crate::contest::entries::{Age, Entry};
use crate::contest::hand_ins::{Assigner, HandIn, why_no_program};
use crate::input::files::paths_in;
use crate::input::names::folder_name;
use crate::model::Digest;

/// Files that arrive within this time of one another were handed in together.
const TOGETHER: SignedDuration = SignedDuration::from_secs(2);
/// A binary that arrives this soon after a source is taken to be built from it.
const BUILDING: SignedDuration = SignedDuration::from_secs(60);

#[derive(Default)]
pub struct Replayed<'a> {
    /// Each with its time, unless its folder's name is none.
    pub attempts: Vec<(Option<Timestamp>, HandIn<'a>)>,
    /// The paths in the contestant's folder under which they were handed in.
    pub judged: HashSet<PathBuf>,
}

/// A copy that was new when it was made.
#[derive(Clone, Copy)]
struct Version<'h> {
    at: Timestamp,
    copy: &'h Path,
    beside: &'h [PathBuf],
    context: &'h Context,
}

impl History {
    /// `dir` is the contestant's folder, and `rows` are theirs.
    pub fn attempts<'a>(
        &self,
        assigner: &Assigner<'a>,
        dir: &Path,
        rows: &[ListedAttempt],
    ) -> Replayed<'a> {
        let mut versions = Vec::new();
        for attempt in &self.attempts {
            let (at, context, beside) = (attempt.at, &attempt.context, &attempt.copies[..]);
            let new = beside
                .iter()
                .filter(|it| !context.helpers.contains(&folder_name(it)));
            versions.extend(new.map(|copy| Version {
                at,
                copy,
                beside,
                context,
            }));
        }
        versions.retain(|it| !self.is_left_to_rows(it, dir, rows));
        let mut replayed = replay(&versions, assigner, dir);
        for folder in &self.undated {
            let copies = paths_in(folder).unwrap_or_default();
            let found = programs(assigner, copies.iter().map(|it| entry(it, Age::New)));
            replayed.attempts.extend(found.map(|it| (None, it)));
        }
        replayed
    }

    /// A row that dates a file stands for its copies, except for other versions before that time.
    fn is_left_to_rows(&self, version: &Version, dir: &Path, rows: &[ListedAttempt]) -> bool {
        let live = dir.join(folder_name(version.copy));
        let content = |path: &Path| match path.is_file() {
            true => std::fs::read(path).ok().map(|it| Digest::of_bytes(&it)),
            false => self.digest(path),
        };
        let is_unlisted = || {
            rows.iter()
                .all(|it| content(&it.path) != content(version.copy))
        };
        let mut own = rows
            .iter()
            .filter(|it| it.is_dated() && it.path.starts_with(&live));
        own.any(|row| !(row.path == live && row.time.at > Some(version.at) && is_unlisted()))
    }
}

fn replay<'a>(versions: &[Version], assigner: &Assigner<'a>, dir: &Path) -> Replayed<'a> {
    let mut replayed = Replayed::default();
    let mut latest: BTreeMap<Option<&OsStr>, (Timestamp, &Path)> = BTreeMap::new();
    let mut last_of_folders = HashMap::new();
    for arrival in arrivals(versions) {
        for Version {
            at,
            beside,
            context,
            ..
        } in arrival
        {
            latest.retain(|_, it| !context.deleted.contains(&folder_name(it.1)));
            let helpers = beside
                .iter()
                .filter(|it| context.helpers.contains(&folder_name(it)));
            latest.extend(helpers.map(|it| (it.file_name(), (*at, &**it))));
        }
        latest.extend(
            arrival
                .iter()
                .map(|it| (it.copy.file_name(), (it.at, it.copy))),
        );
        let (first, last) = (&arrival[0], &arrival[arrival.len() - 1]);
        let aged = |&(at, copy): &(Timestamp, &Path)| match first.at.duration_since(at) {
            _ if arrival.iter().any(|it| it.copy == copy) => entry(copy, Age::New),
            since if since <= BUILDING => entry(copy, Age::Recent),
            _ => entry(copy, Age::Old),
        };
        for mut hand_in in programs(assigner, latest.values().map(aged)) {
            let own = arrival.iter().find(|it| hand_in.path.starts_with(it.copy));
            replayed
                .judged
                .extend(own.map(|it| dir.join(folder_name(it.copy))));
            // A folder with programs for several problems arrives whole when one has changed.
            let is_inside =
                |it: &(Timestamp, &Path)| hand_in.path.starts_with(it.1) && hand_in.path != it.1;
            if latest.values().any(is_inside) {
                let contents = program_digest(&hand_in, &assigner.problems);
                let last = last_of_folders.insert(&hand_in.problem.id, contents);
                if contents.is_some() && last == Some(contents) {
                    continue;
                }
            }
            if own.is_some_and(|it| it.context.unchanged.contains(&hand_in.problem.id)) {
                continue;
            }
            if own.is_none() {
                // Only a neighbour has changed, and two attempts must not share a path.
                hand_in.path = last.copy.parent().unwrap_or(last.copy).to_owned();
            }
            replayed
                .attempts
                .push((Some(own.unwrap_or(last).at), hand_in));
        }
    }
    replayed
}

fn entry(copy: &Path, age: Age) -> Entry {
    Entry {
        path: copy.to_owned(),
        dir: copy.parent().unwrap_or(copy).to_owned(),
        age,
    }
}

fn programs<'a>(
    assigner: &Assigner<'a>,
    entries: impl Iterator<Item = Entry>,
) -> std::vec::IntoIter<HandIn<'a>> {
    let mut found = assigner.assign(&Vec::from_iter(entries)).attempts;
    found.retain(|it| why_no_program(&it.program).is_none());
    found.into_iter()
}

/// The versions that came together, such as a source and its binary. No name is in one
/// with two contents.
fn arrivals<'v, 'h>(versions: &'v [Version<'h>]) -> Vec<&'v [Version<'h>]> {
    let (mut all, mut start) = (Vec::new(), 0);
    for (index, version) in versions.iter().enumerate() {
        let mut earlier = versions[start..index].iter();
        if version.at.duration_since(versions[start].at) > TOGETHER
            || earlier.any(|it| {
                it.copy.file_name() == version.copy.file_name()
                    && digest(it.copy) != digest(version.copy)
            })
        {
            all.push(&versions[start..index]);
            start = index;
        }
    }
    all.extend((start < versions.len()).then(|| &versions[start..]));
    all
}
