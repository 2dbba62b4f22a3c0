//! Identifies problems and submissions by their files and settings, so that a change is noticed.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;

use crate::judge::PreparedProblem;
use crate::model::{ContestFingerprint, Digest, Submission};
use crate::store::keys;

#[derive(Default)]
pub struct Fingerprints<'a> {
    pub problems: BTreeMap<String, Digest>,
    /// By problem and path.
    pub submissions: HashMap<(&'a str, &'a str), Digest>,
}

impl<'a> Fingerprints<'a> {
    pub fn new(problems: &[PreparedProblem], submissions: &[&'a Submission]) -> Self {
        let problems = problems
            .iter()
            .map(|it| (it.problem.id.clone(), it.fingerprint));
        Self::with(problems.collect(), submissions, |it| {
            Self::of_submission(it).0
        })
    }

    /// Also gives that of its program alone, which copies share.
    pub fn of_submission(submission: &Submission) -> (Digest, Option<Digest>) {
        let Submission {
            problem,
            path,
            program,
            ..
        } = submission;
        let program = (program.as_ref()).map(|it| keys::program_fingerprint(it).ok());
        (
            keys::submission_fingerprint(problem, path, program),
            program.ok().flatten(),
        )
    }

    pub(super) fn with(
        problems: BTreeMap<String, Digest>,
        submissions: &[&'a Submission],
        digest: impl Fn(&Submission) -> Digest + Sync,
    ) -> Self {
        let entry = |it: &&'a Submission| ((&*it.problem, &*it.path), digest(it));
        Self {
            problems,
            submissions: submissions.par_iter().map(entry).collect(),
        }
    }

    /// What a result's `made_from` is while neither the submission nor its problem has changed.
    pub fn of_result(&self, problem: &str, path: &str) -> Digest {
        let both = self
            .submissions
            .get(&(problem, path))
            .zip(self.problems.get(problem));
        both.map_or_else(Digest::default, |(own, problem)| {
            keys::joint_fingerprint(&[*own, *problem])
        })
    }

    pub fn of_contest(&self) -> ContestFingerprint {
        let mut digests: Vec<Digest> = self.submissions.values().copied().collect();
        digests.sort_unstable();
        ContestFingerprint {
            problems: self.problems.clone(),
            submissions: keys::joint_fingerprint(&digests),
        }
    }
}
