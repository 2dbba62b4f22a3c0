//! Compares new submissions with those that are there, and stages the ones that changed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use jiff::Timestamp;
use jiff::civil::DateTime;

use super::classify::FileClassifier;
use super::names::attempt_time;
use super::select::NewSubmission;
use super::transaction::{Transaction, move_to};
use crate::contest::submissions::SUBMISSIONS_DIR;
use crate::input::LoadError;
use crate::input::files::{is_ignored, paths_in, walk};
use crate::input::names::{folder_name, relative};
use crate::language::is_build_product;
use crate::lms::record::{ContestantRecord, ProblemRecord};
use crate::model::Digest;
use crate::store::keys;

/// What an import does for one contestant and one problem.
#[derive(Debug)]
pub struct ImportedWork {
    pub contestant: String,
    pub problem: String,
    /// The submissions, by their names in the contestant's folder.
    pub names: Vec<String>,
    /// The names of those that they replace.
    pub replaced: Vec<String>,
    pub status: ImportStatus,
    pub time: Option<DateTime>,
    pub late: bool,
    /// It was imported or replaced after its deadline, and its platform does not mark late work.
    pub may_be_late: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ImportStatus {
    New,
    Replaced,
    Unchanged,
    /// The download is the same as last time, and the files were edited since. They stay.
    Edited,
}

impl ImportedWork {
    /// Whether the download says when it was handed in, or at least that it was late.
    pub fn has_time(&self) -> bool {
        self.time.is_some() || self.late
    }
    /// Relative to the contest.
    pub fn path(&self, name: &str) -> PathBuf {
        [SUBMISSIONS_DIR, &self.contestant, name].iter().collect()
    }
}

pub struct Installer<'a> {
    pub root: &'a Path,
    pub classifier: &'a FileClassifier<'a>,
    pub transaction: Transaction<'a>,
    pub warnings: Vec<String>,
}

impl Installer<'_> {
    /// A contestant's new submissions for a problem take the place of all their older ones.
    pub fn stage(
        &mut self,
        contestant: &str,
        problem: &str,
        submissions: &[NewSubmission],
        record: &mut ContestantRecord,
    ) -> Result<ImportedWork, LoadError> {
        let home = self.root.join(SUBMISSIONS_DIR).join(contestant);
        if home.is_symlink() || home.is_file() {
            return Err(LoadError::new(&home, "this is not a folder: move it away"));
        }
        let files = || submissions.iter().flat_map(|it| &it.files).map(|it| &it.1);
        let mut work = ImportedWork {
            contestant: contestant.to_owned(),
            problem: problem.to_owned(),
            names: submissions.iter().map(|it| it.name.clone()).collect(),
            replaced: Vec::new(),
            status: ImportStatus::New,
            time: files().filter_map(|it| attempt_time(&it.attempt)).max(),
            late: false,
            may_be_late: false,
        };
        let fail = |error| LoadError::new(&home, error);
        let mut new = Vec::new();
        for submission in submissions {
            let staged = self.transaction.staged(&work.path(&submission.name));
            for (inside, it) in &submission.files {
                let path: PathBuf = staged.iter().chain(inside).collect();
                move_to(&it.file.content, &path).map_err(fail)?;
            }
            new.push(staged);
        }
        let mut old = paths_in(&home)?;
        old.retain(|path| {
            let name = folder_name(path);
            let is_program =
                path.is_dir() || path.extension().is_none() || self.classifier.is_packed(&name);
            let is_named = (self.classifier.problem_of(&name)).is_some_and(|it| it.id == problem);
            is_named && (is_program || self.classifier.is_source(&name))
                || work.names.contains(&name)
        });

        let (digest, present) = (digest_of(&new).map_err(fail)?, digest_of(&old).ok());
        let earlier = record.problems.get(problem);
        work.status = match earlier {
            _ if old.is_empty() => ImportStatus::New,
            _ if present == Some(digest) => ImportStatus::Unchanged,
            Some(earlier) if earlier.digest == digest => ImportStatus::Edited,
            _ => ImportStatus::Replaced,
        };
        let mut changed_at = earlier.and_then(|it| it.changed_at);
        if let ImportStatus::New | ImportStatus::Replaced = work.status {
            if !old.is_empty() && earlier.is_some_and(|it| Some(it.digest) != present) {
                self.warnings.push(format!(
                    "{contestant} handed in {problem} again, which replaced edits to their files"
                ));
            }
            changed_at = Some(Timestamp::now());
            for path in &old {
                work.replaced.push(folder_name(path));
                self.transaction
                    .remove(path.strip_prefix(self.root).unwrap_or(path).into());
            }
            work.names
                .iter()
                .for_each(|name| self.transaction.add(work.path(name)));
        }
        let own = ProblemRecord {
            digest,
            changed_at,
            attachment: files().filter_map(|it| it.attachment).max(),
            participant: earlier.and_then(|it| it.participant.clone()),
        };
        record.problems.insert(problem.to_owned(), own);
        Ok(work)
    }
}

/// Hashes the names and contents of submissions that lie in one folder.
fn digest_of(submissions: &[PathBuf]) -> io::Result<Digest> {
    let mut contents = BTreeMap::new();
    for submission in submissions {
        let mut paths = vec![submission.clone()];
        for inside in walk(submission, |it| is_ignored(it) || is_build_product(it)) {
            paths.push(inside?.into_path());
        }
        for path in paths.iter().filter(|path| path.is_file()) {
            let name = relative(submission.parent().unwrap_or(submission), path);
            contents.insert(name, Digest::of_bytes(&fs::read(path)?));
        }
    }
    Ok(keys::import_fingerprint(&contents))
}
