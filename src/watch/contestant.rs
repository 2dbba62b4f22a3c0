//! Follows one contestant's folder: waits until an entry is whole, records it, and loads the folder.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use jiff::Timestamp;

use super::attempt::Whole;
use super::message::{Loaded, Message, Shared};
use super::record::{Outcome, Recorder};
use super::scan::{Scan, changed_at};
use super::scanner::{Events, Target};
use super::settling::{Settling, State};
use crate::contest::attempts::ListedAttempt;
use crate::contest::history::{self, is_log, is_note};
use crate::contest::{Assigner, AttemptTime, Folder, Setup};
use crate::grade::Fingerprints;
use crate::input::names::{relative, shown};
use crate::model::{Digest, NotJudged, TaskType};

/// A copy or a save is taken to be over when nothing in it has changed for this long.
pub const QUIET: Duration = Duration::from_millis(300);
/// Nothing shows that a folder's last file has come, so it gets longer.
const QUIET_FOLDER: Duration = Duration::from_secs(2);
/// An entry that stays open for this long is reported.
const LONG_STALL: Duration = Duration::from_secs(10);
/// What could not be recorded, as on a full disk, is tried again after this time.
const RETRY: Duration = Duration::from_secs(2);

pub struct Contestant {
    shared: Arc<Shared>,
    id: String,
    dir: PathBuf,
    /// The stamp of their recorded attempts, as a slower scan of everyone's last found it.
    history_stamp: Arc<AtomicU64>,
    entries: BTreeMap<PathBuf, Entry>,
    last_scan: Option<Timestamp>,
    /// What the folder was last loaded from.
    basis: Option<Basis>,
    is_outdated: bool,
    is_starting: bool,
    retry_at: Option<Instant>,
    /// The causes that have been reported.
    failed: BTreeMap<PathBuf, String>,
}

struct Entry {
    settling: Settling,
    first_stamp: Option<u64>,
    row: Option<AttemptTime>,
    /// The stamp of the last stall that was reported.
    told: Option<u64>,
    /// A version that could not be recorded, with its digest if it could be read.
    unrecorded: Option<(Whole, Option<Digest>)>,
}

struct Basis {
    setup: Option<Arc<Setup>>,
    is_broken: bool,
    rows: Vec<ListedAttempt>,
    /// Of their two folders, by which a change of rights or a withdrawal shows at once.
    folders: (Option<(u64, u32, u32)>, Option<Timestamp>),
    history_stamp: u64,
}

impl Contestant {
    /// `last_scan` is when their folder was last found not to be there.
    pub fn new(
        shared: Arc<Shared>,
        id: &str,
        dir: &Path,
        history_stamp: Arc<AtomicU64>,
        last_scan: Option<Timestamp>,
    ) -> Self {
        Self {
            shared,
            id: id.to_owned(),
            dir: dir.to_owned(),
            history_stamp,
            entries: BTreeMap::new(),
            last_scan,
            basis: None,
            is_outdated: true,
            is_starting: true,
            retry_at: None,
            failed: BTreeMap::new(),
        }
    }

    fn basis(&self) -> Basis {
        let view = self.shared.view.lock().clone();
        let own = self.dir.symlink_metadata().ok();
        let recorded = history::folder_of(&self.shared.root, &self.id)
            .metadata()
            .ok();
        Basis {
            rows: view
                .as_ref()
                .map_or(Vec::new(), |it| it.lists.attempts_of(&self.id).to_vec()),
            is_broken: view.is_none() || self.shared.is_broken.load(Relaxed),
            setup: view.map(|it| it.setup),
            folders: (
                own.map(|it| (it.ino(), it.mode(), it.gid())),
                recorded.map(|it| changed_at(&it)),
            ),
            history_stamp: self.history_stamp.load(Relaxed),
        }
    }

    /// Returns how long to wait for the entries that are changing, and whether some are not stalled.
    fn scan_entries(&mut self, basis: &Basis, events: &Events) -> (Option<Duration>, bool) {
        let mut problems = basis.setup.iter().flat_map(|it| &it.contest.problems);
        let (rows, takes_outputs) = (
            &basis.rows,
            problems.any(|it| matches!(it.task, TaskType::OutputOnly)),
        );
        let last_scan = self.last_scan.replace(Timestamp::now());
        let mut before = std::mem::take(&mut self.entries);
        let (mut wait, mut is_changing) = (None::<Duration>, false);
        for (path, scan) in Scan::of_entries(&self.dir) {
            let quiet = if scan.folders.contains(&path) {
                QUIET_FOLDER
            } else {
                QUIET
            };
            let mut entry = before.remove(&path).unwrap_or_else(|| Entry {
                settling: Settling::settled(Scan::default()),
                first_stamp: last_scan.is_none().then_some(scan.stamp),
                row: None,
                told: None,
                unrecorded: None,
            });
            if scan.stamp != entry.settling.stamp() && last_scan.is_some() {
                let row = rows.iter().find(|it| it.path == path && it.time.is_known());
                entry.row = row.map(|it| it.time);
            }
            // A run of the program may keep its output open for long.
            let has_program = !takes_outputs && scan.files.iter().any(|it| !is_note(&it.0));
            let may_stay_open = |file: &Path| has_program && is_note(file);
            match entry
                .settling
                .update(scan, last_scan, quiet, may_stay_open, events)
            {
                State::Unchanged => {}
                State::Settled => self.is_outdated = true,
                state @ (State::Changing(left) | State::Stalled(left)) => {
                    if entry.settling.age() > LONG_STALL
                        && entry.told != Some(entry.settling.stamp())
                        && !is_note(&path)
                    {
                        entry.told = Some(entry.settling.stamp());
                        self.tell(&path, "somebody has it open for writing");
                    }
                    wait = Some(wait.map_or(left, |it| it.min(left)));
                    is_changing |= matches!(state, State::Changing(_))
                        && entry.first_stamp == Some(entry.settling.stamp());
                }
            }
            self.entries.insert(path, entry);
        }
        self.is_outdated |= !before.is_empty();
        (wait, is_changing)
    }

    fn tell(&self, entry: &Path, cause: &str) {
        let path = shown(relative(&self.shared.root, entry));
        _ = (self.shared.messages).send(Message::Error(format!(
            "{path} is not recorded yet: {cause}"
        )));
    }

    fn record_and_load(&mut self, mut basis: Basis) {
        let whole = self.entries.iter().filter(|it| it.1.settling.is_settled());
        let whole =
            BTreeMap::from_iter(whole.map(|(path, entry)| (path.clone(), entry.whole(path))));
        let setup = basis.setup.clone();
        let assigner = setup.as_ref().map(|it| Assigner::new(&it.contest));
        let recorder = Recorder {
            root: &self.shared.root,
            contestant: &self.id,
            dir: &self.dir,
            assigner: assigner.as_ref(),
            is_broken: basis.is_broken,
            whole: &whole,
        };
        let Outcome { waiting, failed } = recorder.record();
        for (path, entry) in self
            .entries
            .iter_mut()
            .filter(|it| whole.contains_key(it.0) && !waiting.contains(it.0))
        {
            entry.unrecorded = failed.get(path).map(|it| (whole[path], it.1));
        }
        let failed =
            BTreeMap::from_iter(failed.into_iter().map(|(path, (cause, _))| (path, cause)));
        let new = failed
            .iter()
            .filter(|it| self.failed.get(it.0) != Some(it.1));
        new.for_each(|(path, cause)| self.tell(path, cause));
        self.retry_at = (!failed.is_empty()).then(|| Instant::now() + RETRY);
        (self.failed, self.is_outdated) = (failed, false);
        basis.folders = self.basis().folders;
        if let Some((assigner, setup)) = assigner.as_ref().zip(setup.clone()) {
            let is_whole =
                |it: &Path| is_log(it) || (whole.contains_key(it) && !waiting.contains(it));
            let mut folder = Folder::load(assigner, &self.id, &self.dir, &basis.rows, &is_whole);
            folder
                .not_judged
                .extend(self.failed.iter().map(|(path, cause)| NotJudged {
                    path: relative(&self.shared.root, path),
                    reason: format!("it could not be recorded: {cause}"),
                }));
            let fingerprints = folder
                .submissions
                .iter()
                .map(Fingerprints::of_submission)
                .collect();
            // What changed meanwhile may have been read half written.
            let now = BTreeMap::from_iter(Scan::of_entries(&self.dir));
            self.is_outdated = whole
                .iter()
                .any(|(path, it)| now.get(path).map(|it| it.stamp) != Some(it.stamp));
            if !self.is_outdated {
                let has_failed = !self.failed.is_empty();
                let loaded = Loaded {
                    setup,
                    folder,
                    fingerprints,
                    has_failed,
                };
                _ = self.shared.messages.send(Message::Loaded(Box::new(loaded)));
            }
        }
        self.basis = Some(basis);
    }
}

impl Entry {
    fn whole(&self, path: &Path) -> Whole {
        // Making a file readable, or touching it, is no new version.
        let (at, earliest) = match self.unrecorded {
            Some((before, None)) => (self.settling.at(), before.earliest),
            Some((before, digest)) if history::digest(path) == digest => {
                (before.at, before.earliest)
            }
            _ => (self.settling.at(), self.settling.earliest()),
        };
        Whole {
            stamp: self.settling.stamp(),
            at,
            earliest,
            is_older_than_watch: self.first_stamp == Some(self.settling.stamp()),
            row: self.row,
        }
    }
}

impl Basis {
    fn is_same(&self, other: &Self) -> bool {
        self.setup.as_ref().map(Arc::as_ptr) == other.setup.as_ref().map(Arc::as_ptr)
            && (&self.rows, self.folders, self.history_stamp)
                == (&other.rows, other.folders, other.history_stamp)
    }
}

impl Target for Contestant {
    fn scan(&mut self, events: &Events) -> Option<Duration> {
        let basis = self.basis();
        let has_new_basis = self.basis.as_ref().is_none_or(|it| !it.is_same(&basis));
        if has_new_basis && !self.dir.is_symlink() {
            events.watch([&self.dir]);
        }
        let (wait, is_changing) = self.scan_entries(&basis, events);
        // The first board is to show all that was there already.
        self.is_starting &= is_changing;
        let is_due = self.retry_at.is_some_and(|it| it <= Instant::now());
        if (self.is_outdated || has_new_basis || is_due) && !self.is_starting {
            self.record_and_load(basis);
            if self.basis.as_ref().is_some_and(|it| it.folders.1.is_some()) {
                events.watch([&history::folder_of(&self.shared.root, &self.id)]);
            }
        }
        let retry = self
            .retry_at
            .map(|it| it.saturating_duration_since(Instant::now()));
        let outdated = self.is_outdated.then_some(QUIET);
        [wait, retry, outdated].into_iter().flatten().min()
    }
}
