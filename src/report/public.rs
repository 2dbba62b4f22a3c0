//! What anyone may see of a grading. This file alone decides that: a public report is rendered from
//! its result, so no format can show more.
//!
//! Every struct is built field by field, so that a new field is not published by accident.

use std::collections::{HashMap, HashSet};

use crate::model::{
    Contestant, Grading, GroupResult, ProblemSummary, Rules, Standing, StepKind, SubmissionResult,
    Verdict,
};
use crate::score;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Freeze {
    /// Attempts from the contest's `freeze` on are pending.
    Keep,
    Lift,
}

/// The verdicts, scores and ranks, with no case, source, message, comment, platform id or unopened problem. Frozen
/// attempts are counted as pending in the standings, and are not among the results.
pub fn public(grading: &Grading, freeze: Freeze) -> Grading {
    let mut rules = Rules {
        ranking: grading.rules.ranking,
        unranked: grading.rules.unranked,
        penalty_minutes: grading.rules.penalty_minutes,
        start: grading.rules.start,
        time_zone: grading.rules.time_zone.clone(),
        duration: grading.rules.duration,
        freeze: grading.rules.freeze.filter(|_| freeze == Freeze::Keep),
        attempt: grading.rules.attempt,
        adjustments: grading.rules.adjustments.clone(),
    };
    let mut results: Vec<_> = grading.results.iter().map(result).collect();
    let mut standings = match rules.freeze {
        Some(_) => frozen_standings(grading, &mut rules, &mut results),
        None => grading.standings.clone(),
    };
    let open: HashSet<_> = grading.open_problems().map(|it| &it.id).collect();
    results.retain(|it| open.contains(&it.problem) && !rules.is_frozen(it.time));
    rules.adjustments.clear();
    for cell in standings.iter_mut().flat_map(|row| &mut row.problems) {
        let steps = &mut cell.steps;
        steps.retain(|it| !matches!(it.kind, StepKind::Extension { .. } | StepKind::Comment));
        for step in steps.iter_mut() {
            (step.comment, step.place) = Default::default();
        }
        if steps.iter().all(|it| it.kind == StepKind::Tests) {
            steps.clear();
        }
    }
    for row in &mut standings {
        row.problems.retain(|it| open.contains(&it.problem));
        row.problems
            .retain(|it| it.is_marked() || it.pending > 0 || !it.steps.is_empty());
    }
    let contestant = |it: &Contestant| Contestant {
        name: it.name.clone(),
        ..Contestant::with_id(&it.id)
    };
    Grading {
        format: grading.format,
        title: grading.title.clone(),
        graded_at: grading.graded_at,
        sandbox: grading.sandbox,
        rules,
        // The number of runs shows whether a frozen attempt stopped at a failure.
        runs: Default::default(),
        warnings: Vec::new(),
        run_warnings: None,
        problems: grading.open_problems().map(problem).collect(),
        contestants: grading.contestants.iter().map(contestant).collect(),
        results,
        standings,
        changes: Vec::new(),
        earlier_changes: Vec::new(),
        sources: Default::default(),
        scores_at_freeze: Vec::new(),
        similar: Vec::new(),
        public: true,
    }
}

/// Ranks anew, with all but the time of each frozen attempt erased.
fn frozen_standings(
    grading: &Grading,
    rules: &mut Rules,
    results: &mut [SubmissionResult],
) -> Vec<Standing> {
    for then in &grading.scores_at_freeze {
        if let Some(result) = results.get_mut(then.result) {
            (result.score, result.solved) = (then.score, then.solved);
            result.groups = then.groups.iter().map(group).collect();
        }
    }
    let mut frozen = HashSet::new();
    for result in results.iter_mut().filter(|it| rules.is_frozen(it.time)) {
        (result.verdict, result.score, result.solved) = (Verdict::Skipped, None, false);
        (result.path, result.groups) = Default::default();
        frozen.insert((result.contestant.clone(), result.problem.clone()));
    }
    // A mark by hand may be about a frozen attempt.
    for row in &mut rules.adjustments {
        if frozen.contains(&(row.contestant.clone(), row.problem.clone())) {
            (row.score, row.add) = (None, None);
        }
    }
    let mut standings = score::standings(rules, &grading.problems, &grading.contestants, results);
    let rows = grading.standings.iter();
    let rows: HashMap<_, _> = rows.map(|it| (&it.contestant, it)).collect();
    for row in &mut standings {
        if let Some(unfrozen) = rows.get(&row.contestant) {
            row.ungraded = unfrozen.ungraded.clone();
            row.ungraded_attempts = unfrozen.ungraded_attempts.clone();
        }
        row.pending |= !row.ungraded.is_empty();
    }
    standings
}

fn problem(problem: &ProblemSummary) -> ProblemSummary {
    ProblemSummary {
        unit_tests: problem.unit_tests,
        id: problem.id.clone(),
        title: problem.title.clone(),
        points: problem.points,
        time_limit: problem.time_limit,
        memory_limit: problem.memory_limit,
        cases: Vec::new(),
        digest: Default::default(),
        rules: problem.rules.clone(),
    }
}

fn result(result: &SubmissionResult) -> SubmissionResult {
    SubmissionResult {
        contestant: result.contestant.clone(),
        problem: result.problem.clone(),
        path: result.path.clone(),
        language: result.language.clone(),
        verdict: result.verdict,
        score: result.score,
        solved: result.solved,
        message: String::new(),
        diagnosis: None,
        errors: Vec::new(),
        time: result.time,
        submitted_at: result.submitted_at,
        flagged_late: result.flagged_late,
        unrecorded: result.unrecorded,
        date_only: result.date_only,
        offset_unknown_on: result.offset_unknown_on,
        time_limit: result.time_limit,
        memory_limit: result.memory_limit,
        source_digest: None,
        left_out: Vec::new(),
        main_class: None,
        problem_digest: Default::default(),
        made_from: Default::default(),
        rules_version: None,
        cut_short: result.cut_short,
        host: String::new(),
        sandbox: result.sandbox,
        groups: result.groups.iter().map(group).collect(),
        cases: Vec::new(),
    }
}

fn group(group: &GroupResult) -> GroupResult {
    GroupResult {
        name: group.name.clone(),
        verdict: group.verdict,
        score: group.score,
        points: group.points,
        counts: group.counts,
        all_or_nothing: group.all_or_nothing,
        skipped_for: None,
    }
}

#[cfg(test)]
mod tests;
