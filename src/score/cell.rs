//! One contestant's mark for one problem: the attempt that counts, and the steps after its tests.

use super::adjust::{adjust, extensions, record};
use super::attempts::{Attempt, best, best_per_group};
use crate::model::{
    AttemptRule, ProblemStanding, ProblemSummary, Ranking, Rules, Score, StepKind,
    SubmissionResult, Verdict,
};

pub(super) struct Cell {
    pub shown: ProblemStanding,
    pub penalty_minutes: u64,
}

/// `None` if there is neither an attempt nor an adjustment that says anything without one.
pub(super) fn cell(
    rules: &Rules,
    problem: &ProblemSummary,
    contestant: &str,
    results: &[&SubmissionResult],
) -> Option<Cell> {
    let mut attempts: Vec<_> = results
        .iter()
        .map(|it| Attempt::new(rules, problem, it))
        .collect();
    // Attempts without a time have no order, so none of them is held to precede a solution.
    attempts.sort_by_key(|it| {
        let (untimed, time) = (!it.is_timed(), (it.result.submitted_at, it.result.time));
        (untimed, time, untimed && !it.is_solved())
    });
    let mut cell = from_attempts(rules, problem, &attempts).unwrap_or_else(|| empty(problem));
    let adjustments = rules.adjustments_of(contestant, &problem.id);
    adjust(&mut cell.shown, problem, adjustments);
    let steps = &mut cell.shown.steps;
    if steps.iter().all(|step| step.kind == StepKind::Tests) {
        *steps = Vec::new();
    }
    (!attempts.is_empty() || !steps.is_empty()).then_some(cell)
}

/// [`ProblemStanding::rejections`] of one contestant's results, for a grading that lacks it.
pub fn rejections(rules: &Rules, problem: &ProblemSummary, results: &[&SubmissionResult]) -> usize {
    let cell = (results.first()).and_then(|it| cell(rules, problem, &it.contestant, results));
    cell.and_then(|it| it.shown.rejections).unwrap_or(0)
}

fn empty(problem: &ProblemSummary) -> Cell {
    Cell {
        shown: ProblemStanding {
            problem: problem.id.clone(),
            path: String::new(),
            verdict: Verdict::Skipped,
            score: Some(Score::ZERO),
            solved: false,
            attempts: 0,
            rejections: None,
            pending: 0,
            minute: None,
            steps: Vec::new(),
        },
        penalty_minutes: 0,
    }
}

/// `attempts` are in the order in which they were made.
fn from_attempts(rules: &Rules, problem: &ProblemSummary, attempts: &[Attempt]) -> Option<Cell> {
    let icpc = rules.ranking == Ranking::Icpc;
    let is_bounded = problem.points.is_some();
    let takes_last = rules.attempt == AttemptRule::Last;
    let cannot_improve =
        |it: &Attempt| it.is_solved() && !takes_last && (icpc || is_bounded && it.penalty == 0.0);
    let mut in_time: Vec<_> = attempts.iter().filter(|it| it.counts()).collect();
    if let Some(first) = in_time.iter().position(|it| cannot_improve(it)) {
        in_time.truncate(first + 1);
    }
    let (judged, unknown): (Vec<&Attempt>, Vec<_>) =
        in_time.iter().partition(|it| it.mark.is_some());
    let adjustments = rules.adjustments_of(&attempts.first()?.result.contestant, &problem.id);
    let by_hand = adjustments
        .iter()
        .filter(|it| it.criterion.is_some())
        .filter_map(|it| it.score)
        .sum();
    let counted = match judged.last() {
        _ if takes_last => in_time.last().copied(),
        Some(&last) if icpc && last.is_solved() => Some(last),
        _ => best(&judged, by_hand).or(unknown.last().copied()),
    };
    let counted = counted.or(attempts.last())?;
    let pending = if takes_last {
        let is_ordered = in_time.iter().all(|it| it.is_timed());
        let may_be_last =
            |it: &&&Attempt| !is_ordered || std::ptr::eq(**it, counted) || it.may_follow(counted);
        (in_time.iter().filter(may_be_last))
            .filter(|it| it.mark.is_none() || it.mark != counted.mark)
            .count()
    } else if !icpc && cannot_improve(counted) {
        0
    } else {
        unknown.len()
    };

    let is_rejected =
        |it: &&&Attempt| !it.is_solved() && it.result.verdict != Verdict::CompileError;
    let rejections = judged.iter().filter(is_rejected).count();
    let result = counted.result;
    let mut shown = ProblemStanding {
        problem: problem.id.clone(),
        path: result.path.clone(),
        verdict: result.verdict,
        score: result.score,
        solved: counted.is_solved(),
        attempts: judged.len(),
        rejections: icpc.then_some(rejections),
        pending,
        minute: result.time.map(|time| time.as_secs() / 60),
        steps: Vec::new(),
    };
    record(&mut shown, StepKind::Tests, None);
    shown.steps.extend(extensions(adjustments, result.score));
    if let Some(lateness) = &counted.lateness {
        shown.score = counted.mark;
        record(&mut shown, lateness.clone(), None);
    }
    if rules.attempt == AttemptRule::BestPerGroup
        && counted.mark.is_some()
        && let Some(union) = best_per_group(problem, counted, &judged)
    {
        shown.score = Some(union.score);
        shown.solved |= problem.points.is_some_and(|most| union.unpenalised >= most);
        let groups = union.groups;
        record(&mut shown, StepKind::BestPerGroup { groups }, None);
    }

    let minutes = shown.minute.unwrap_or(0) + rejections as u64 * u64::from(rules.penalty_minutes);
    Some(Cell {
        penalty_minutes: if shown.solved { minutes } else { 0 },
        shown,
    })
}
