//! What is recorded of one contestant, and whether a file in their folder is among it.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::content::{digest, has_content};
use super::layout::{Context, folder_of, time_name, time_of};
use super::seen::{LastSeen, Seen, SeenProgram};
use crate::contest::attempts::ListedAttempt;
use crate::input::files::paths_in;
use crate::input::names::{folder_name, relative, shown};
use crate::model::Digest;

pub struct History {
    /// Oldest first.
    pub(super) attempts: Vec<Attempt>,
    /// The folders whose name is no time.
    pub(super) undated: Vec<PathBuf>,
    /// `None` where no watch has kept one.
    pub seen: Option<LastSeen>,
    digests: RefCell<HashMap<PathBuf, Option<Digest>>>,
}

/// One folder of copies.
pub(super) struct Attempt {
    pub at: Timestamp,
    pub copies: Vec<PathBuf>,
    pub context: Context,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Known {
    /// Or it holds nothing that could be recorded.
    Recorded,
    /// The watch has seen it, and could not tell when it came.
    Undated,
    New,
}

impl History {
    pub fn read(root: &Path, contestant: &str) -> Self {
        let listing = |dir: &Path| paths_in(dir).unwrap_or_default();
        let (mut attempts, mut undated) = (Vec::new(), Vec::new());
        for folder in listing(&folder_of(root, contestant)) {
            match time_of(&folder_name(&folder)) {
                Some(at) => attempts.push(Attempt {
                    at,
                    copies: listing(&folder),
                    context: Context::read(&folder),
                }),
                None => undated.extend(folder.is_dir().then_some(folder)),
            }
        }
        attempts.sort_by_key(|it| it.at);
        Self {
            attempts,
            undated,
            seen: LastSeen::read(root, contestant),
            digests: RefCell::default(),
        }
    }

    pub fn warnings(&self, root: &Path) -> impl Iterator<Item = String> {
        self.undated.iter().map(move |it| {
            let example = time_name(Timestamp::constant(1_773_479_700, 0));
            let path = shown(relative(root, it));
            format!("{path} is not named after a time: name it like {example}, or delete it")
        })
    }

    /// Each is read once.
    pub fn digest(&self, entry: &Path) -> Option<Digest> {
        let mut digests = self.digests.borrow_mut();
        *digests
            .entry(entry.to_owned())
            .or_insert_with(|| digest(entry))
    }

    /// Of an entry in the contestant's folder.
    pub fn known(&self, live: &Path) -> Known {
        let is_same = |other: Option<Digest>| other.is_some() && other == self.digest(live);
        let last = self.last_seen(live).filter(|it| is_same(Some(it.digest)));
        let is_copied = || {
            let later = |at| self.attempts.iter().filter(move |it| it.at > at);
            let was_deleted =
                |at| later(at).any(|it| it.context.deleted.contains(&folder_name(live)));
            (self.copies_of(live).next())
                .is_some_and(|(at, copy)| !was_deleted(at) && is_same(self.digest(copy)))
        };
        match last {
            Some(Seen { undated: false, .. }) => Known::Recorded,
            _ if is_copied() || !has_content(live) => Known::Recorded,
            Some(_) => Known::Undated,
            None => Known::New,
        }
    }

    /// The program that was last seen in its place, if that is the same one.
    pub fn same_program(&self, program: &SeenProgram, dir: &Path) -> Option<&SeenProgram> {
        let mut all = self.seen.iter().flat_map(|it| &it.programs);
        all.find(|it| {
            it.digest.is_some() && it.digest == program.digest && it.is_followed_by(program, dir)
        })
    }

    /// Whether some attempt at another problem holds an earlier program for this one.
    pub fn has_carried(&self, problem: &String) -> bool {
        self.attempts
            .iter()
            .any(|it| it.context.unchanged.contains(problem))
    }

    pub fn last_seen(&self, live: &Path) -> Option<&Seen> {
        self.seen.as_ref()?.entries.get(&folder_name(live))
    }

    /// Newest first.
    pub fn copies_of(&self, live: &Path) -> impl Iterator<Item = (Timestamp, &Path)> {
        self.copies()
            .rev()
            .filter(move |it| it.1.file_name() == live.file_name())
    }

    /// Oldest first.
    pub fn copies(&self) -> impl DoubleEndedIterator<Item = (Timestamp, &Path)> {
        (self.attempts.iter()).flat_map(|it| it.copies.iter().map(|copy| (it.at, &**copy)))
    }

    pub fn count(&self) -> usize {
        self.attempts.len()
    }

    /// Whether a program was recorded as it now is, and one of its copies has been deleted since.
    pub fn is_withdrawn(&self, parts: &BTreeSet<PathBuf>) -> bool {
        parts.iter().any(|live| {
            let last = self
                .last_seen(live)
                .filter(|it| !it.undated)
                .map(|it| it.digest);
            let renamed = self.undated.iter().map(|it| it.join(folder_name(live)));
            let mut copies = self
                .copies_of(live)
                .map(|it| it.1.to_owned())
                .chain(renamed);
            last.is_some() && last == self.digest(live) && copies.all(|it| self.digest(&it) != last)
        })
    }

    pub fn has_outdated(&self, row: &ListedAttempt) -> bool {
        let is_top = row
            .path
            .parent()
            .is_some_and(|it| folder_name(it) == row.contestant);
        is_top && (self.last_seen(&row.path)).is_some_and(|it| it.outdated_row == Some(row.time))
    }
}
