//! Decides which of the programs in one contestant's folder are new attempts, and when each was made.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};

use super::attempt::{Attempt, Whole};
use super::scan::changed_at;
use crate::contest::history::{self, History, Known, Seen, SeenProgram, is_log};
use crate::contest::{Assigner, submissions};
use crate::input::names::folder_name;
use crate::lms::{ImportRecord, RECORD_FILE};
use crate::model::{Digest, Problem};

/// Writing a file and moving it into place may take this long.
const SAVING: SignedDuration = SignedDuration::from_secs(2);
const IMPORTING: SignedDuration = SignedDuration::from_secs(60);

pub struct Recorder<'a> {
    pub root: &'a Path,
    pub contestant: &'a str,
    pub dir: &'a Path,
    /// With the contest as it was last loaded.
    pub assigner: Option<&'a Assigner<'a>>,
    /// The contest cannot be loaded now, so any source may be for a problem that is not known yet.
    pub is_broken: bool,
    pub whole: &'a BTreeMap<PathBuf, Whole>,
}

#[derive(Default)]
pub struct Outcome {
    /// The entries of the programs that have a part which is still being written.
    pub waiting: BTreeSet<PathBuf>,
    /// The entries that could not be copied, each with the cause and, if it can be read, its digest.
    pub failed: BTreeMap<PathBuf, (String, Option<Digest>)>,
}

/// A program that has a new entry.
struct Arrival<'a> {
    /// `None` if its problem is not known.
    program: Option<(&'a Problem, SeenProgram)>,
    main: Option<PathBuf>,
    parts: BTreeSet<PathBuf>,
}

impl<'a> Recorder<'a> {
    pub fn record(&self) -> Outcome {
        let mut outcome = Outcome::default();
        let paths = submissions::entries_in(self.dir).unwrap_or_default();
        let mut history = History::read(self.root, self.contestant);
        if let Err(cause) = self.note_known(&mut history) {
            outcome
                .failed
                .insert(self.dir.to_owned(), (cause.to_string(), None));
            return outcome;
        }
        // A program that another has hidden, such as an earlier draft, is found in a later round.
        for _ in 0..paths.len() {
            let mut has_recorded = false;
            for attempt in self.attempts(&paths, &history, &mut outcome) {
                match attempt.write(self.root, self.contestant, self.dir, self.whole, &history) {
                    Ok(true) => has_recorded = true,
                    Ok(false) => outcome.waiting.extend(attempt.parts),
                    Err(cause) => {
                        let failed =
                            |it: PathBuf| (it.clone(), (cause.to_string(), history.digest(&it)));
                        outcome
                            .failed
                            .extend(attempt.changed.into_iter().map(failed));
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
                _ => continue,
            };
            let old = history.last_seen(path);
            if let Some(digest) = history.digest(path)
                && old.is_none_or(|it| (it.digest, it.undated) != (digest, undated))
            {
                // What was noted of its program is from before this version.
                seen.programs
                    .retain(|it| !it.name.is_empty() && it.name != folder_name(path));
                seen.entries.insert(
                    folder_name(path),
                    Seen {
                        digest,
                        undated,
                        outdated_row: None,
                    },
                );
            }
        }
        if history.seen.as_ref() != Some(&seen) && (folder.exists() || !seen.entries.is_empty()) {
            seen.write(self.root, self.contestant)?;
            history.seen = Some(seen);
        }
        Ok(())
    }

    fn arrivals(&self, paths: &[PathBuf], new: &BTreeSet<PathBuf>) -> Vec<Arrival<'a>> {
        let mut all = Vec::new();
        if let Some(assigner) = self.assigner {
            let found = history::arrived(assigner, self.dir, paths, &|it| new.contains(it));
            all.extend(found.iter().map(|it| Arrival {
                program: Some((
                    it.problem,
                    SeenProgram::of(it, self.dir, &assigner.problems),
                )),
                main: it.main_entry(self.dir),
                parts: it.entries_in(self.dir),
            }));
        }
        for path in new
            .iter()
            .filter(|it| self.is_broken && !history::is_note(it))
        {
            if all.iter().all(|it| !it.parts.contains(path)) {
                all.push(Arrival {
                    program: None,
                    main: None,
                    parts: [path.clone()].into(),
                });
            }
        }
        all
    }

    /// Oldest first. Programs in one folder make one.
    fn attempts(
        &self,
        paths: &[PathBuf],
        history: &History,
        outcome: &mut Outcome,
    ) -> Vec<Attempt> {
        let is_tried = |it: &Path| outcome.failed.contains_key(it) || outcome.waiting.contains(it);
        let is_new = |it: &Path| {
            self.whole.contains_key(it) && !is_tried(it) && history.known(it) == Known::New
        };
        let new = BTreeSet::from_iter(paths.iter().filter(|it| is_new(it)).cloned());
        let mut attempts = BTreeMap::new();
        for Arrival {
            program,
            main,
            parts,
        } in self.arrivals(paths, &new)
        {
            let changed = BTreeSet::from_iter(parts.intersection(&new).cloned());
            let times = || changed.iter().map(|it| &self.whole[it]);
            let Some((at, earliest)) = times()
                .map(|it| it.at)
                .max()
                .zip(times().map(|it| it.earliest).max())
            else {
                continue;
            };
            let is_unclear = at.duration_since(earliest) > SAVING;
            let is_unfinished = parts
                .iter()
                .any(|it| !self.whole.contains_key(it) && !is_log(it));
            if is_unfinished || (is_unclear && program.is_none()) {
                outcome.waiting.extend(parts);
                continue;
            }
            let key = (at, main.clone().or(changed.first().cloned()));
            let attempt = attempts
                .entry(key)
                .or_insert_with(|| Attempt::new(at, paths, history));
            match program.map(|(problem, it)| (problem, history.same_program(&it, self.dir), it)) {
                Some((problem, Some(same), _)) if !same.undated => {
                    attempt.context.unchanged.push(problem.id.clone())
                }
                Some((problem, same, program)) => {
                    attempt.is_undated |=
                        same.is_some() || self.is_time_in_doubt(problem, at, is_unclear);
                    attempt.programs.push(program);
                    attempt.is_new = true;
                }
                None => attempt.is_new = true,
            }
            attempt
                .main
                .extend(main.map_or(changed.clone(), |it| [it].into()));
            attempt.changed.extend(changed);
            attempt.parts.extend(parts);
        }
        attempts.into_values().collect()
    }

    /// Whether this time would cost its author something, and may not be when they handed it in.
    fn is_time_in_doubt(&self, problem: &Problem, at: Timestamp, is_unclear: bool) -> bool {
        let Some(rules) = self.assigner.map(|it| &it.contest.rules) else {
            return false;
        };
        let end = rules
            .start
            .zip(rules.duration)
            .and_then(|(start, duration)| start.checked_add(duration).ok());
        let is_late =
            end.is_some_and(|it| it <= at) || problem.deadline.is_some_and(|it| it.at < at);
        let is_imported = || {
            let record = ImportRecord::read(self.root).unwrap_or_default();
            let own = record
                .of(self.contestant)
                .and_then(|it| it.problems.get(&problem.id)?.changed_at);
            // The record is put in place with the files, so a later change is the contestant's.
            let ended = self
                .root
                .join(RECORD_FILE)
                .metadata()
                .map(|it| changed_at(&it));
            own.is_some_and(|it| it.duration_since(at).abs() <= IMPORTING)
                && ended.is_ok_and(|it| at.duration_since(it) <= SAVING)
        };
        (is_late && is_unclear) || ((is_late || rules.has_clock()) && is_imported())
    }
}
