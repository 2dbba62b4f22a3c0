//! Grades a contest's submissions, and puts results together into a grading.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Mutex;
use std::sync::atomic::Ordering;

use rayon::prelude::*;

use super::pool::locked;
use super::{Engine, EngineError, Entry, Options, Prepared, Reuse};
use crate::judging::{self, Thoroughness};
use crate::model::{
    Contest, Earlier, GRADING_FORMAT, Grading, Problem, ProblemSummary, Protection, RunCounts,
    Scope, Submission, SubmissionResult, text,
};
use crate::sandbox;

/// The part of a contest to grade. Every submission's problem is among the problems.
pub struct Selection<'a> {
    pub problems: Vec<&'a Problem>,
    pub submissions: Vec<&'a Submission>,
}

impl<'a> Selection<'a> {
    pub fn of(contest: &'a Contest, scope: &Scope) -> Self {
        let is_among = |ids: &[String], id| ids.is_empty() || ids.contains(id);
        let problems = contest.problems.iter();
        let submissions = contest.submissions.iter().filter(|submission| {
            is_among(&scope.problems, &submission.problem)
                && is_among(&scope.contestants, &submission.contestant)
        });
        Self {
            problems: problems
                .filter(|problem| is_among(&scope.problems, &problem.id))
                .collect(),
            submissions: submissions.collect(),
        }
    }
}

/// The results of a selection, in any order.
pub struct Batch {
    pub sandbox: Protection,
    pub problems: Vec<ProblemSummary>,
    /// The problems that the host could not judge, each with the cause.
    pub unavailable: BTreeMap<String, String>,
    pub results: Vec<SubmissionResult>,
    pub runs: RunCounts,
    pub warnings: Vec<String>,
}

impl Engine {
    pub fn grade(
        &self,
        selection: &Selection,
        thoroughness: Thoroughness,
        reuse: Reuse,
    ) -> Result<Batch, EngineError> {
        let prepared: Vec<_> = selection
            .problems
            .par_iter()
            .with_max_len(1)
            .map(|problem| self.prepare(problem))
            .collect();
        let prepared: Vec<Prepared> = prepared.into_iter().collect::<Result<_, _>>()?;
        let by_id: HashMap<&str, &Prepared> = prepared
            .iter()
            .map(|prepared| (prepared.problem.id.as_str(), prepared))
            .collect();
        let cases = selection
            .submissions
            .iter()
            .map(|submission| by_id[&*submission.problem].trials.len() as u64);
        self.cases_planned.fetch_add(cases.sum(), Ordering::Relaxed);

        // Identical programs must get identical results, so a copy waits for a second round.
        let started = Mutex::new(HashSet::new());
        let judge = |submission: &Submission, reuse| {
            let prepared = by_id[&*submission.problem];
            let source = self.read_submission(prepared, submission);
            if reuse == Reuse::Usual
                && source.as_ref().is_ok_and(|source| {
                    !locked(&started).insert((source.key, &prepared.problem.id))
                })
            {
                return Ok(None);
            }
            let (result, runs) = self.judge_source(
                prepared,
                submission,
                source,
                Options {
                    thoroughness,
                    reuse,
                    planned: true,
                },
            )?;
            // What was all known already is no news.
            if runs.executed > 0 || runs.reused == 0 {
                locked(&self.finished).push(Entry {
                    contestant: result.contestant.clone(),
                    problem: result.problem.clone(),
                    verdict: result.verdict,
                    score: result.score,
                });
            }
            Ok(Some((result, runs)))
        };
        let round = |submissions: &[&Submission], reuse| -> Result<Vec<_>, EngineError> {
            submissions
                .par_iter()
                .with_max_len(1)
                .map(|submission| judge(submission, reuse))
                .collect()
        };
        let first = round(&selection.submissions, reuse)?;
        let copies: Vec<&Submission> = selection
            .submissions
            .iter()
            .zip(&first)
            .filter(|(_, judged)| judged.is_none())
            .map(|(copy, _)| *copy)
            .collect();
        self.store.flush()?;
        let (results, counts): (Vec<_>, Vec<RunCounts>) = first
            .into_iter()
            .chain(round(&copies, Reuse::Always)?)
            .flatten()
            .unzip();

        let mut warnings: Vec<String> = prepared
            .iter()
            .flat_map(|prepared| prepared.warnings.clone())
            .collect();
        warnings.extend(stack_warning(&selection.problems));
        Ok(Batch {
            sandbox: self.protection,
            problems: prepared.iter().map(Prepared::summary).collect(),
            unavailable: prepared
                .iter()
                .filter_map(|it| Some((it.problem.id.clone(), it.unavailable.clone()?)))
                .collect(),
            results,
            runs: counts.into_iter().sum(),
            warnings,
        })
    }
}

fn stack_warning(problems: &[&Problem]) -> Option<String> {
    let stack = sandbox::largest_stack()
        .filter(|&stack| problems.iter().any(|problem| problem.limits.memory > stack))?;
    Some(format!(
        "this shell limits the stack to {stack}, below the memory limit, so deep recursion may \
         crash: raise `ulimit -Hs`"
    ))
}

/// What the batch leaves out is kept from the previous grading, as far as it is still handed in.
pub fn assemble(contest: &Contest, batch: Batch, previous: Option<&Earlier>) -> Grading {
    let mut warnings = [contest.warnings.clone(), batch.warnings].concat();
    let old_problems = previous.map_or(&[][..], |previous| &previous.problems);
    let summary = |problem: &Problem| {
        batch
            .problems
            .iter()
            .chain(old_problems)
            .find(|summary| summary.id == problem.id)
            .cloned()
    };
    let problems: Vec<ProblemSummary> = contest.problems.iter().filter_map(summary).collect();

    let mut new: HashMap<(String, String), SubmissionResult> = batch
        .results
        .into_iter()
        .map(|result| ((result.problem.clone(), result.path.clone()), result))
        .collect();
    let old: HashMap<(&str, &str), &SubmissionResult> = previous
        .iter()
        .flat_map(|previous| &previous.results)
        .map(|result| ((&*result.problem, &*result.path), result))
        .collect();
    let (mut results, mut ungraded) = (Vec::new(), 0);
    for submission in &contest.submissions {
        let kept = || {
            old.get(&(&*submission.problem, &*submission.path))
                .map(|&result| result.clone())
        };
        match new
            .remove(&(submission.problem.clone(), submission.path.clone()))
            .or_else(kept)
        {
            Some(result) => results.push(SubmissionResult {
                contestant: submission.contestant.clone(),
                time: submission.time,
                ..result
            }),
            None => ungraded += 1,
        }
    }
    if ungraded > 0 {
        warnings.push(format!(
            "{} not graded yet: run `judge grade`",
            text::count(ungraded, "submission")
        ));
    }
    for problem in &problems {
        let is_stale = |result: &&SubmissionResult| {
            result.problem == problem.id && result.problem_digest != problem.digest
        };
        let stale = results.iter().filter(is_stale).count();
        if stale > 0 {
            warnings.push(format!(
                "{0} has changed since {1} of its results were made: run `judge grade \
                 --problem {0}`",
                problem.id, stale
            ));
        }
    }
    if results.iter().any(|result| result.cut_short) {
        warnings.push(
            "graded with --fail-fast: cases after a failure were not run, so scores may be too low"
                .into(),
        );
    }

    let mut grading = Grading {
        format: GRADING_FORMAT,
        title: contest.title.clone(),
        graded_at: jiff::Timestamp::now(),
        sandbox: results
            .iter()
            .map(|result| result.sandbox)
            .max()
            .unwrap_or(batch.sandbox),
        rules: contest.rules.clone(),
        runs: batch.runs,
        warnings,
        standings: judging::standings(&contest.rules, &problems, &contest.contestants, &results),
        problems,
        contestants: contest.contestants.clone(),
        results,
        changes: Vec::new(),
    };
    grading.changes = previous
        .map(|previous| judging::changes(&previous.standings, &grading.standings))
        .unwrap_or_default();
    grading
}
