//! How a mark was reached, step by step. Of a case, a step gives only its name and verdict.

use std::collections::HashMap;

use super::index::Index;
use super::{phrases, steps};
use crate::model::{
    AttemptRule, GroupResult, ProblemStanding, Ranking, Score, Step, StepKind, SubmissionResult,
    Verdict,
};
use crate::score;
use crate::text::{count, visible};

/// Every text is safe to show, and may be empty.
#[derive(Default)]
pub struct MarkStep {
    pub label: String,
    pub verdict: Option<Verdict>,
    /// Such as `40 / 100`.
    pub points: String,
    /// How many cases passed.
    pub cases: String,
    /// The rule that decided the points, where the cases alone do not explain them.
    pub note: String,
}

/// Each group, then the tests as a whole, then what else led to the mark.
pub fn steps<'a>(result: &'a SubmissionResult, index: &Index<'a>) -> Vec<MarkStep> {
    let mut steps = groups(result);
    steps.push(tests(result, index));
    let later = after_tests(result, index);
    let has_mark = !later.is_empty() && index.cell_of(result).is_some();
    steps.extend(later);
    if has_mark {
        steps.push(MarkStep {
            label: "Mark".into(),
            points: mark(result, index),
            ..MarkStep::default()
        });
    }
    if index.grading.rules.ranking == Ranking::Icpc {
        steps.iter_mut().for_each(|step| step.points.clear());
    }
    steps
}

/// The steps from the tests' score to the mark on the scoreboard. The report and the feedback pages
/// both show these, so a rule that changes a mark adds its step here.
pub fn after_tests<'a>(result: &'a SubmissionResult, index: &Index<'a>) -> Vec<MarkStep> {
    let Some(cell) = index.cell_of(result) else {
        // Lateness may be why another attempt counts.
        let problem = index.problem(&result.problem);
        let lateness = problem.and_then(|it| score::lateness(&index.grading.rules, it, result));
        return Vec::from_iter(lateness.map(|kind| MarkStep {
            label: steps::label(&kind, &index.grading.rules),
            note: steps::rule(&kind),
            ..MarkStep::default()
        }));
    };
    let choice = choice_of_attempt(result, index).into_iter();
    choice.chain(of_cell(cell, index)).collect()
}

/// A cell's steps, without that of the tests.
pub fn of_cell(cell: &ProblemStanding, index: &Index) -> Vec<MarkStep> {
    let out_of = |step: &Step| match step.kind {
        StepKind::Rubric { .. } | StepKind::SetByHand | StepKind::Add { .. } => {
            index.maximum(&cell.problem)
        }
        _ => index.points(&cell.problem),
    };
    let shown = |step: &Step| MarkStep {
        label: steps::label(&step.kind, &index.grading.rules),
        points: match steps::has_score(step) {
            true => phrases::score(step.score, out_of(step)),
            false => String::new(),
        },
        note: steps::note(step),
        ..MarkStep::default()
    };
    let later = cell.steps.iter().filter(|it| it.kind != StepKind::Tests);
    later.map(shown).collect()
}

/// What the scoreboard gives for the attempt that counts, and what the tests gave for any other.
pub fn mark<'a>(result: &'a SubmissionResult, index: &Index<'a>) -> String {
    match index.cell_of(result) {
        Some(cell) => phrases::score(cell.score, index.maximum(&result.problem)),
        None => phrases::score(result.score, index.points(&result.problem)),
    }
}

fn choice_of_attempt<'a>(result: &'a SubmissionResult, index: &Index<'a>) -> Option<MarkStep> {
    let attempts = index.attempts(&result.contestant, &result.problem);
    let number = 1 + attempts.iter().position(|it| it.path == result.path)?;
    let rule = match index.grading.rules.attempt {
        AttemptRule::Last => ", as the last that came in time",
        _ => "",
    };
    (attempts.len() > 1).then(|| MarkStep {
        label: "Attempts".into(),
        note: format!("attempt {number} of {} counts{rule}", attempts.len()),
        ..MarkStep::default()
    })
}

pub fn groups(result: &SubmissionResult) -> Vec<MarkStep> {
    // A case belongs to every group whose name is a folder of its own.
    let mut counts = HashMap::<&str, CaseCounts>::new();
    for case in &result.cases {
        for folder in case
            .name
            .match_indices('/')
            .map(|(end, _)| &case.name[..end])
        {
            counts.entry(folder).or_default().add(case.verdict);
        }
    }
    let step = |group: &GroupResult| {
        let cases = counts.get(&*group.name).copied().unwrap_or_default();
        MarkStep {
            label: visible(&group.name),
            verdict: Some(group.verdict),
            points: phrases::earned_score(group),
            cases: cases.describe(),
            note: group_note(group),
        }
    };
    result.groups.iter().map(step).collect()
}

fn group_note(group: &GroupResult) -> String {
    let has_failed = group.verdict.is_failure() && group.verdict != Verdict::JudgeError;
    match (&group.skipped_for, group.points) {
        _ if !group.counts => "does not count towards the mark".into(),
        (Some(case), _) => format!("not run, because {} failed", visible(&**case)),
        (None, Some(points)) if points == Score::ZERO => "earns no points".into(),
        (None, Some(points)) if group.all_or_nothing && has_failed => {
            format!("all or nothing: one failed case costs all {points} points")
        }
        _ => String::new(),
    }
}

pub fn tests(result: &SubmissionResult, index: &Index) -> MarkStep {
    let (mut cases, mut passed_secret) = (CaseCounts::default(), false);
    for case in &result.cases {
        cases.add(case.verdict);
        let is_secret = index.case(result, case).is_some_and(|it| !it.sample);
        passed_secret |= is_secret && case.verdict == Verdict::Accepted;
    }
    let is_explained = (result.groups.iter()).any(|it| it.counts && it.all_or_nothing);
    let note = match result.verdict {
        Verdict::CompileError => "the program could not be built, so no case was run",
        _ if result.cut_short => "the cases after the first failure were not run",
        Verdict::Accepted if !result.solved => "accepted, but not every case got full points",
        _ if passed_secret && result.score == Some(Score::ZERO) && !is_explained => {
            "the cases that passed earn no points while another fails"
        }
        _ => "",
    };
    MarkStep {
        label: "All tests".into(),
        verdict: Some(result.verdict),
        points: phrases::score(result.score, index.points(&result.problem)),
        cases: cases.describe(),
        note: if result.solved { "" } else { note }.into(),
    }
}

#[derive(Default, Clone, Copy)]
struct CaseCounts {
    all: usize,
    passed: usize,
    skipped: usize,
}

impl CaseCounts {
    fn add(&mut self, verdict: Verdict) {
        self.all += 1;
        self.passed += usize::from(verdict == Verdict::Accepted);
        self.skipped += usize::from(verdict == Verdict::Skipped);
    }

    fn describe(self) -> String {
        let passed = format!("{} of {} passed", self.passed, count(self.all, "case"));
        match self.skipped {
            skipped if skipped == self.all => String::new(),
            0 => passed,
            skipped => format!("{passed}, {skipped} not run after a failure"),
        }
    }
}
