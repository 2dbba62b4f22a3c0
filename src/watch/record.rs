//! Copies the new programs in one contestant's folder to `attempts/`, each with its time.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, DirBuilder, File, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use jiff::{SignedDuration, Timestamp};

use super::copy::{self, Contents};
use super::scan::Scan;
use crate::contest::history::{self, Context, History, Known, LastSeen, Seen, is_log};
use crate::contest::{Assigner, AttemptTime, submissions};
use crate::input::names::folder_name;
use crate::lms::ImportRecord;
use crate::model::Problem;

const MOST_ATTEMPTS: usize = 1000;
const MOST_BYTES: ByteSize = ByteSize::mib(256);
const UNFINISHED: &str = ".unfinished-";
/// The names of the attempts' folders tell no finer times apart.
const MILLISECOND: SignedDuration = SignedDuration::from_millis(1);

/// A file or folder directly in the contestant's, in which nothing is changing.
#[derive(Clone, Copy)]
pub struct Whole {
    pub stamp: u64,
    pub at: Timestamp,
    /// It was like this when the watch started.
    pub is_older_than_watch: bool,
    /// The time that `submissions.csv` gave it before it changed.
    pub row: Option<AttemptTime>,
}

pub struct Recorder<'a> {
    pub root: &'a Path,
    pub contestant: &'a str,
    pub dir: &'a Path,
    /// `None` while the contest cannot be loaded. Then any entry may be a program.
    pub assigner: Option<&'a Assigner<'a>>,
    pub whole: &'a BTreeMap<PathBuf, Whole>,
}

#[derive(Default)]
pub struct Outcome {
    /// The entries of the programs that have a part which is still being written.
    pub waiting: BTreeSet<PathBuf>,
    /// The entries that could not be copied, each with the cause.
    pub failed: BTreeMap<PathBuf, String>,
}

/// The entries to copy for one time.
#[derive(Default)]
struct Attempt {
    parts: BTreeSet<PathBuf>,
    /// Those that make it an attempt. The others are helpers.
    new: BTreeSet<PathBuf>,
}

impl Recorder<'_> {
    pub fn record(&self) -> Outcome {
        let mut outcome = Outcome::default();
        let paths = submissions::entries_in(self.dir).unwrap_or_default();
        let mut history = History::read(self.root, self.contestant);
        if let Err(cause) = self.note_known(&mut history) {
            outcome
                .failed
                .insert(self.dir.to_owned(), cause.to_string());
            return outcome;
        }
        // A program that another has hidden, such as an earlier draft, is found in a later round.
        for _ in 0..paths.len() {
            let mut has_recorded = false;
            for (at, attempt) in self.attempts(&paths, &history, &mut outcome) {
                match self.copy(at, &attempt, &paths, &history) {
                    Ok(true) => has_recorded = true,
                    Ok(false) => outcome.waiting.extend(attempt.parts),
                    Err(cause) => {
                        let failed = attempt.new.into_iter().map(|it| (it, cause.to_string()));
                        outcome.failed.extend(failed);
                    }
                }
                history = History::read(self.root, self.contestant);
            }
            if !has_recorded {
                break;
            }
        }
        outcome
    }

    /// Brings up to date what is noted of the entries that need no copy. Of one that came while no
    /// watch ran, the file system's time is taken, unless the record speaks against it.
    fn note_known(&self, history: &mut History) -> io::Result<()> {
        let folder = history::folder_of(self.root, self.contestant);
        // Without a note, a missing copy may have been deleted to withdraw it.
        let edited = folder.metadata().and_then(|it| it.modified()).ok();
        let edited = edited
            .filter(|_| history.seen.is_none())
            .and_then(|it| it.try_into().ok());
        let mut seen = history.seen.clone().unwrap_or_default();
        for (path, whole) in self.whole {
            let last_copy = history.copies_of(path).next().map(|it| it.0);
            let undated = match history.known(path) {
                Known::Recorded if last_copy.is_some() && history::has_content(path) => false,
                Known::New
                    if whole.is_older_than_watch && Some(whole.at) <= edited.max(last_copy) =>
                {
                    true
                }
                Known::New if self.is_imported_late(whole) => true,
                _ => continue,
            };
            let old = history.last_seen(path);
            if let Some(digest) = history.digest(path)
                && old.is_none_or(|it| (it.digest, it.undated) != (digest, undated))
            {
                let new = Seen {
                    digest,
                    undated,
                    outdated_row: None,
                };
                seen.entries.insert(folder_name(path), new);
            }
        }
        if history.seen.as_ref() != Some(&seen) && (folder.exists() || !seen.entries.is_empty()) {
            seen.write(self.root, self.contestant)?;
            history.seen = Some(seen);
        }
        Ok(())
    }

    /// Whether `judge import` put it there, at a moment that would cost its author something.
    fn is_imported_late(&self, whole: &Whole) -> bool {
        const IMPORTING: SignedDuration = SignedDuration::from_secs(60);
        let Some(contest) = self.assigner.map(|it| it.contest) else {
            return false;
        };
        let is_due = |it: &Problem| it.deadline.is_some_and(|it| it.at < whole.at);
        let record = || ImportRecord::read(self.root).unwrap_or_default();
        let is_imported = |record: ImportRecord| {
            let own = record
                .of(self.contestant)
                .into_iter()
                .flat_map(|it| it.problems.values());
            own.filter_map(|it| it.changed_at)
                .any(|it| it.duration_since(whole.at).abs() <= IMPORTING)
        };
        (contest.rules.has_clock() || contest.problems.iter().any(is_due)) && is_imported(record())
    }

    fn attempts(
        &self,
        paths: &[PathBuf],
        history: &History,
        outcome: &mut Outcome,
    ) -> BTreeMap<Timestamp, Attempt> {
        let is_tried = |it: &Path| outcome.failed.contains_key(it) || outcome.waiting.contains(it);
        let is_new = |it: &Path| {
            self.whole.contains_key(it) && !is_tried(it) && history.known(it) == Known::New
        };
        let new = BTreeSet::from_iter(paths.iter().filter(|it| is_new(it)).cloned());
        let programs: Vec<(Option<PathBuf>, BTreeSet<PathBuf>)> = match self.assigner {
            Some(assigner) => {
                let found = history::arrived(assigner, self.dir, paths, &|it| new.contains(it));
                found
                    .iter()
                    .map(|it| (it.main_entry(self.dir), it.entries_in(self.dir)))
                    .collect()
            }
            None => new.iter().map(|it| (None, [it.clone()].into())).collect(),
        };
        let mut attempts = BTreeMap::<_, Attempt>::new();
        for (main, parts) in programs {
            if parts
                .iter()
                .any(|it| !self.whole.contains_key(it) && !is_log(it))
            {
                outcome.waiting.extend(parts);
                continue;
            }
            let changed = Vec::from_iter(parts.intersection(&new).cloned());
            let Some(at) = changed.iter().map(|it| self.whole[it].at).max() else {
                continue;
            };
            let attempt = attempts.entry(at).or_default();
            attempt.new.extend(main.map_or(changed, |it| vec![it]));
            attempt.parts.extend(parts);
        }
        attempts
    }

    /// It appears whole or not at all. Returns false if something in it changed meanwhile.
    fn copy(
        &self,
        mut at: Timestamp,
        attempt: &Attempt,
        paths: &[PathBuf],
        history: &History,
    ) -> io::Result<bool> {
        let folder = history::folder_of(self.root, self.contestant);
        let contents = Contents::of(&attempt.parts)?;
        if history.count() >= MOST_ATTEMPTS
            || copy::size_of(&folder) + contents.size() > MOST_BYTES.as_u64()
        {
            return Err(io::Error::other(format!(
                "a contestant's attempts may take {MOST_BYTES} and {MOST_ATTEMPTS} folders, so delete some"
            )));
        }
        let mut seen = history.seen.clone().unwrap_or_default();
        if history.seen.is_none() {
            seen.write(self.root, self.contestant)?;
        }
        // The copies are no more open to others than what they are made from.
        let mode = self.dir.metadata()?.mode() & 0o755 | 0o700;
        DirBuilder::new()
            .recursive(true)
            .mode(mode)
            .create(&folder)?;
        let mut builder = tempfile::Builder::new();
        let builder = builder
            .prefix(UNFINISHED)
            .permissions(Permissions::from_mode(0o755));
        let mut unfinished = builder.tempdir_in(&folder)?;
        let copied = contents.copy(self.dir, unfinished.path());
        let now = BTreeMap::from_iter(Scan::of_entries(self.dir));
        let is_same =
            |it: &PathBuf| now.get(it).map(|it| it.stamp) == self.whole.get(it).map(|it| it.stamp);
        if !attempt.parts.iter().all(is_same) {
            return Ok(false);
        }
        copied?;
        let context = context(attempt, paths, history);
        if context != Context::default() {
            let mut file = File::create(unfinished.path().join(Context::FILE))?;
            serde_json::to_writer(&mut file, &context)?;
            file.sync_all()?;
        }
        for (path, whole) in attempt
            .parts
            .iter()
            .filter_map(|it| self.whole.get_key_value(it))
        {
            let name = path.file_name().unwrap_or_default();
            let digest = history::digest(&unfinished.path().join(name));
            let digest = digest.ok_or_else(|| io::Error::other("its copy cannot be read"))?;
            if history
                .last_seen(path)
                .is_none_or(|it| it.digest != digest || it.undated)
            {
                seen.entries.insert(
                    folder_name(path),
                    Seen {
                        digest,
                        undated: false,
                        outdated_row: whole.row,
                    },
                );
            }
        }
        while folder.join(history::time_name(at)).exists() {
            at += MILLISECOND;
        }
        fs::rename(unfinished.path(), folder.join(history::time_name(at)))?;
        unfinished.disable_cleanup(true);
        File::open(&folder)?.sync_all()?;
        seen.write(self.root, self.contestant).map(|()| true)
    }
}

fn context(attempt: &Attempt, paths: &[PathBuf], history: &History) -> Context {
    let mut deleted = BTreeSet::from_iter(history.copies().map(|it| folder_name(it.1)));
    paths
        .iter()
        .for_each(|it| _ = deleted.remove(&folder_name(it)));
    Context {
        helpers: attempt
            .parts
            .difference(&attempt.new)
            .map(|it| folder_name(it))
            .collect(),
        deleted: deleted.into_iter().collect(),
    }
}

/// Makes the contest one that records its attempts, and removes what a killed watch left half made.
pub fn begin(root: &Path) -> io::Result<()> {
    fs::create_dir_all(LastSeen::folder(root))?;
    let walk = walkdir::WalkDir::new(root.join(history::HISTORY_DIR))
        .min_depth(2)
        .max_depth(2);
    for entry in walk.into_iter().flatten() {
        if folder_name(entry.path()).starts_with(UNFINISHED) {
            _ = fs::remove_dir_all(entry.path()).or_else(|_| fs::remove_file(entry.path()));
        }
    }
    Ok(())
}
