//! What the time of an attempt costs it.

use jiff::Timestamp;

use crate::model::{ProblemSummary, Rules, Score, StepKind, SubmissionResult};

const SECONDS_PER_DAY: u64 = 24 * 60 * 60;

/// The step that the attempt's time adds to its mark; `None` if it is on time.
pub fn lateness(
    rules: &Rules,
    problem: &ProblemSummary,
    attempt: &SubmissionResult,
) -> Option<StepKind> {
    if attempt.unrecorded && rules.needs_times(problem.rules.deadline) {
        return Some(StepKind::TimeUnknown);
    }
    if (attempt.time.zip(rules.duration)).is_some_and(|(time, end)| time >= end) {
        return Some(StepKind::AfterEnd);
    }
    let deadline = problem.rules.deadline?;
    let Some(at) = attempt.submitted_at else {
        return attempt.flagged_late.then_some(StepKind::TimeUnknown);
    };
    let extensions = rules.adjustments_of(&attempt.contestant, &attempt.problem);
    let due = (extensions.iter().filter_map(|it| it.deadline)).fold(deadline.at, Timestamp::max);
    // A deadline includes the whole of its second.
    let late_seconds = u64::try_from(at.duration_since(due).as_secs()).ok()?;
    let days = late_seconds.div_ceil(SECONDS_PER_DAY);
    let allowed = (deadline.late).filter(|it| it.max_days.is_none_or(|most| days <= most.into()));
    let percent = allowed.map(|it| Score::new(it.percent_per_day * days as f64).points());
    (days > 0).then_some(match percent {
        Some(percent) if percent < 100.0 => StepKind::Late {
            late_seconds,
            percent,
        },
        _ => StepKind::TooLate { late_seconds },
    })
}

/// Whether the attempt came in time to earn anything.
pub fn counts(rules: &Rules, problem: &ProblemSummary, attempt: &SubmissionResult) -> bool {
    !lateness(rules, problem, attempt).is_some_and(|it| it.is_too_late())
}

/// A penalty lowers a negative score too.
pub(super) fn penalised(score: Score, percent: f64) -> Score {
    score - Score::new(score.exact().abs() * percent / 100.0)
}
