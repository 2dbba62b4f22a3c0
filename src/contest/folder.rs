//! One contestant's submissions: those that `submissions.csv` lists, those that the watch has
//! recorded, and what else lies in their folder. Each entry gets a submission or a reason.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::attempts::{ATTEMPTS_FILE, ListedAttempt};
use super::entries::{Age, Entry};
use super::hand_ins::{Assigner, HandIn, HandIns, why_no_program};
use super::history::{self, History, Known, SeenProgram};
use super::submissions::{self, SUBMISSIONS_DIR, not_judged};
use crate::formats::problems::Match;
use crate::input::files::paths_in;
use crate::input::names::{folder_name, relative, shown};
use crate::model::{NotJudged, Problem, Submission};
use crate::program::{contestants_program, pending};

/// This many of the files that are not judged are named.
const LISTED: usize = 20;

#[derive(Debug, Clone, Default)]
pub struct Folder {
    pub contestant: String,
    pub submissions: Vec<Submission>,
    pub not_judged: Vec<NotJudged>,
    /// The paths of the attempts that were recorded before the contest began.
    pub before_start: Vec<String>,
    pub warnings: Vec<String>,
}

struct Loader<'a> {
    assigner: &'a Assigner<'a>,
    root: &'a Path,
    dir: &'a Path,
    rows: &'a [ListedAttempt],
    folder: Folder,
}

impl Folder {
    /// The entries that are not `is_whole` are still being written, and are passed over.
    pub fn load(
        assigner: &Assigner,
        contestant: &str,
        dir: &Path,
        rows: &[ListedAttempt],
        is_whole: &dyn Fn(&Path) -> bool,
    ) -> Self {
        let root = &assigner.contest.root;
        let mut loader = Loader {
            assigner,
            root,
            dir,
            rows,
            folder: Self {
                contestant: contestant.to_owned(),
                ..Self::default()
            },
        };
        let mut entries = loader.unlisted_entries(is_whole);
        loader.add_listed(&mut entries);
        let mut found = assigner.assign(&entries);
        loader.drop_drafts(&mut found, &entries);
        let mut unjudged = Vec::new();
        if history::exists(root) {
            let history = History::read(root, contestant);
            unjudged = loader.add_recorded(&history, &entries, &mut found);
        }
        let attempts = found.attempts.into_iter().map(|it| loader.submission(it));
        let mut attempts = Vec::from_iter(attempts);
        submissions::sort(&mut attempts);
        submissions::warn_of_several(&attempts, &mut loader.folder.warnings);
        loader.folder.submissions.extend(attempts);
        loader.add_doubts(found.unassigned);
        loader.add_not_judged(found.not_judged);
        loader.folder.not_judged.extend(unjudged);
        loader.folder
    }
}

impl<'a> Loader<'a> {
    fn submission(&self, hand_in: HandIn) -> Submission {
        submissions::submission(self.assigner.contest, &self.folder.contestant, hand_in)
    }

    fn unlisted_entries(&mut self, is_whole: &dyn Fn(&Path) -> bool) -> Vec<Entry> {
        let (root, dir, warnings) = (self.root, self.dir, &mut self.folder.warnings);
        let mut waiting = match submissions::entries_in(dir) {
            Ok(paths) => Vec::from_iter(paths.into_iter().filter(|it| is_whole(it))),
            Err(error) => {
                let why = format!("it cannot be read: {}", error.cause());
                warnings.push(not_judged(root, dir, &why));
                submissions::possible_entries(self.assigner.contest, dir)
            }
        };
        let listed: HashSet<&Path> = self.rows.iter().map(|it| &*it.path).collect();
        let above: HashSet<&Path> = listed.iter().flat_map(|it| it.ancestors()).collect();
        let mut unlisted = Vec::new();
        while let Some(path) = waiting.pop() {
            if !above.contains(&*path) {
                unlisted.push(path);
            } else if !listed.contains(&*path) {
                // A folder of attempts is no program itself; what it holds unlisted gets a warning.
                waiting.extend(paths_in(&path).into_iter().flatten());
            }
        }
        unlisted.sort();
        let why = format!("{ATTEMPTS_FILE} lists other files of its folder, but not this one");
        let inner = unlisted.extract_if(.., |it| it.parent() != Some(dir));
        warnings.extend(inner.map(|it| not_judged(root, &it, &why)));
        let entry = |path| Entry {
            path,
            dir: dir.to_owned(),
            age: Age::New,
        };
        unlisted.into_iter().map(entry).collect()
    }

    /// The listed attempts get the entries that they use.
    fn add_listed(&mut self, entries: &mut Vec<Entry>) {
        let languages = &self.assigner.contest.languages;
        let submission = |row: &ListedAttempt| {
            let problem = self.assigner.problems.get(&row.problem)?;
            let program = contestants_program(&row.path, self.dir, problem, languages);
            Some(Submission {
                time: row.time.elapsed,
                submitted_at: row.time.at,
                flagged_late: row.flagged_late,
                date_only: row.date_only,
                offset_unknown_on: row.offset_unknown_on,
                ..self.submission(HandIn::new(problem, &row.path, program))
            })
        };
        let mut listed = Vec::from_iter(self.rows.iter().filter_map(submission));
        self.assigner.add_neighbours(&mut listed, entries);
        self.folder.submissions = listed;
    }

    /// Only an exact name adds to the attempts that are listed for a problem.
    fn is_draft(&self, hand_in: &HandIn) -> bool {
        self.rows
            .iter()
            .any(|row| row.problem == hand_in.problem.id)
            && !matches!(
                self.assigner.problems.matching(&hand_in.path),
                Match::Exact(_)
            )
    }

    fn drop_drafts(&self, found: &mut HandIns, entries: &[Entry]) {
        for draft in found.attempts.extract_if(.., |it| self.is_draft(it)) {
            let id = shown(&draft.problem.id);
            let why = format!("{ATTEMPTS_FILE} lists other files for {id}");
            let is_whole = draft.path == self.dir;
            let paths = entries.iter().map(|it| &it.path).filter(|_| is_whole);
            let paths = paths.chain((!is_whole).then_some(&draft.path));
            (found.not_judged).extend(paths.map(|it| (it.clone(), why.clone())));
        }
    }

    /// Puts the recorded attempts in place of the programs in `found`. Returns the programs that
    /// are left with no attempt by no fault of theirs, which only their author needs to be told.
    fn add_recorded(
        &mut self,
        history: &History,
        entries: &[Entry],
        found: &mut HandIns<'a>,
    ) -> Vec<NotJudged> {
        let (root, dir, rules) = (self.root, self.dir, &self.assigner.contest.rules);
        self.doubt_outdated_rows(history);
        let (listed, mut begun_early) = (self.folder.submissions.len(), HashSet::new());
        let replayed = history.attempts(self.assigner, dir, self.rows);
        let digest = |it: &HandIn| history::program_digest(it, &self.assigner.problems);
        let is_last = |it: &HandIn| {
            let program = SeenProgram::of(it, dir, &self.assigner.problems);
            history
                .same_program(&program, dir)
                .is_some_and(|it| !it.undated)
        };
        let is_withdrawn = |live: &&HandIn| {
            let mut own = replayed
                .attempts
                .iter()
                .filter(|it| it.1.problem.id == live.problem.id);
            (history.is_withdrawn(&live.entries_in(dir))
                || (history.has_carried(&live.problem.id) && is_last(live)))
                && !own.any(|it| digest(&it.1) == digest(live))
        };
        let withdrawn = found.attempts.iter().filter(is_withdrawn);
        let withdrawn = Vec::from_iter(withdrawn.map(|it| (it.problem, it.path.clone())));
        for (at, hand_in) in replayed.attempts {
            let elapsed = at
                .zip(rules.start)
                .map(|(at, start)| at.duration_since(start));
            if rules.has_clock() && elapsed.is_some_and(|it| it.is_negative()) {
                self.folder.before_start.push(relative(root, &hand_in.path));
                begun_early.insert(&hand_in.problem.id);
                continue;
            }
            let submission = Submission {
                submitted_at: at,
                time: elapsed.map(|it| it.try_into().unwrap_or_default()),
                unrecorded: at.is_none(),
                ..self.submission(hand_in)
            };
            self.folder.submissions.push(submission);
        }
        self.folder.warnings.extend(history.warnings(root));
        self.replace_undated_rows(history, listed);
        let mut judged = replayed.judged;

        let is_new = |it: &Path| history.known(it) != Known::Recorded;
        let paths = Vec::from_iter(entries.iter().map(|it| it.path.clone()));
        let mut unrecorded = history::arrived(self.assigner, dir, &paths, &is_new);
        unrecorded.retain(|it| !self.is_draft(it) && !is_last(it));
        found.attempts.retain(|it| {
            it.program.is_ok() || it.entries_in(dir).iter().any(|it| history::has_content(it))
        });
        let mut untold = Vec::new();
        let programs = found
            .attempts
            .extract_if(.., |it| why_no_program(&it.program).is_none());
        for live in Vec::from_iter(programs) {
            let is_same = |it: &HandIn| it.problem.id == live.problem.id && it.path == live.path;
            let parts = live.entries_in(dir);
            let has_attempts =
                (self.folder.submissions.iter()).any(|it| it.problem == live.problem.id);
            let mut leave = |why: &str| found.not_judged.push((live.path.clone(), why.to_owned()));
            if unrecorded.iter().any(is_same) {
            } else if !parts.iter().any(|it| history::has_content(it)) {
                leave("it is empty");
            } else if withdrawn
                .iter()
                .any(|it| it.0.id == live.problem.id && it.1 == live.path)
            {
                judged.retain(|it| *it != live.path);
                leave("the jury has withdrawn it; a changed version is a new attempt");
            } else if !has_attempts && begun_early.contains(&live.problem.id) {
                untold.push(NotJudged {
                    path: relative(root, &live.path),
                    reason: "it has not changed since before the start".into(),
                });
            } else if !has_attempts {
                unrecorded.push(live);
            }
        }
        for hand_in in unrecorded {
            judged.extend(hand_in.entries_in(dir));
            let submission = Submission {
                unrecorded: true,
                ..self.submission(hand_in)
            };
            self.folder.submissions.push(submission);
        }
        found.not_judged.retain(|it| !judged.contains(&it.0));
        untold
    }

    /// A row that was there before its file last changed gives the time of an earlier version.
    fn doubt_outdated_rows(&mut self, history: &History) {
        for row in self.rows.iter().filter(|it| history.has_outdated(it)) {
            let path = relative(self.root, &row.path);
            for listed in self
                .folder
                .submissions
                .iter_mut()
                .filter(|it| it.path == path)
            {
                (listed.time, listed.submitted_at, listed.unrecorded) = (None, None, true);
            }
            self.folder.warnings.push(format!(
                "{} has changed since {ATTEMPTS_FILE} gave it a time: correct that row, or remove \
                 it so that the recorded times count",
                shown(&path)
            ));
        }
    }

    /// A row without a time gives way to the recorded attempts, which follow the `listed` ones.
    fn replace_undated_rows(&mut self, history: &History, listed: usize) {
        let recorded = self.folder.submissions.split_off(listed);
        self.folder.submissions.retain_mut(|it| {
            let (path, is_timed) = (
                self.root.join(&it.path),
                it.time.is_some() || it.submitted_at.is_some(),
            );
            if is_timed || it.flagged_late || it.unrecorded {
                return true;
            }
            it.unrecorded = true;
            path.parent() != Some(self.dir)
                || history.known(&path) != Known::Recorded
                || recorded.iter().all(|other| other.problem != it.problem)
        });
        self.folder.submissions.extend(recorded);
    }

    /// A program whose problem is not known is a pending attempt at each that it may be for.
    fn add_doubts(&mut self, unassigned: Vec<(Entry, Vec<&Problem>)>) {
        let programs = self.folder.submissions.iter();
        let programs = programs.filter(|it| why_no_program(&it.program).is_none());
        let mut taken: HashSet<_> = programs.map(|it| it.problem.clone()).collect();
        for (entry, problems) in unassigned {
            for problem in problems
                .into_iter()
                .filter(|it| taken.insert(it.id.clone()))
            {
                let (name, id) = (shown(relative(&entry.dir, &entry.path)), shown(&problem.id));
                let reason = format!(
                    "cannot tell whether {name} is for {id}: name it after its problem, take it \
                     away, or give its problem in {ATTEMPTS_FILE}"
                );
                let doubt = HandIn::new(problem, &entry.path, Err(pending(reason, "unknown")));
                self.folder.submissions.push(self.submission(doubt));
            }
        }
    }

    fn add_not_judged(&mut self, paths: Vec<(PathBuf, String)>) {
        let described = paths.into_iter().map(|(path, reason)| NotJudged {
            path: relative(self.root, &path),
            reason,
        });
        let mut own = Vec::from_iter(described);
        own.sort_by(|left, right| left.path.cmp(&right.path));
        let more = own.split_off(LISTED.min(own.len())).len();
        let warning = |it: &NotJudged| not_judged(Path::new(""), it.path.as_ref(), &it.reason);
        let (warnings, id) = (&mut self.folder.warnings, shown(folder_name(self.dir)));
        warnings.extend(own.iter().map(warning));
        warnings.extend(
            (more > 0)
                .then(|| format!("{more} more files in {SUBMISSIONS_DIR}/{id} are not judged")),
        );
        self.folder.not_judged = own;
    }
}
