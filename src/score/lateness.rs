//! What the time of an attempt costs it.

use std::time::Duration;

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use crate::model::{
    AttemptRule, Deadline, ProblemSummary, Ranking, Rules, Score, Standing, StepKind,
    SubmissionResult,
};
use crate::text::{at_most, visible};

const SECONDS_PER_DAY: u64 = 24 * 60 * 60;
pub(super) const DAY: Duration = Duration::from_secs(SECONDS_PER_DAY);

/// The step that the attempt's time adds to its mark; `None` if it is on time.
pub fn lateness(
    rules: &Rules,
    problem: &ProblemSummary,
    attempt: &SubmissionResult,
) -> Option<StepKind> {
    if attempt.unrecorded && rules.needs_times(problem.rules.deadline) {
        return Some(StepKind::TimeUnknown);
    }
    let is_that_day = |mark: Option<Duration>| {
        (attempt.time.zip(mark)).is_some_and(|(time, mark)| time < mark && mark - time < DAY)
    };
    let needs_minute =
        rules.ranking == Ranking::Icpc || is_that_day(rules.duration) || is_that_day(rules.freeze);
    if (attempt.time.zip(rules.duration)).is_some_and(|(time, end)| time >= end) {
        return Some(StepKind::AfterEnd);
    } else if attempt.date_only && needs_minute {
        return Some(StepKind::TimeUnknown);
    }
    let deadline = problem.rules.deadline?;
    let Some(at) = attempt.submitted_at else {
        return attempt.flagged_late.then_some(StepKind::TimeUnknown);
    };
    let extension = rules.extension_of(&attempt.contestant, &attempt.problem);
    let due = extension
        .and_then(|it| it.deadline)
        .map_or(deadline.at, |it| it.max(deadline.at));
    let penalty = |at| match late_step(rules, deadline, due, at) {
        Some(StepKind::Late { percent, .. }) => percent,
        step => step.map_or(0.0, |_| 100.0),
    };
    if attempt.date_only {
        let zone = rules.time_zone.clone().unwrap_or(TimeZone::UTC);
        let day = at
            .to_zoned_datetime(zone)
            .tomorrow()
            .map_or(at, |it| it.timestamp());
        // A deadline at 23:59 means the end of its day.
        let last = day.checked_sub(SignedDuration::from_mins(1)).unwrap_or(at);
        return match penalty(at) == penalty(last) {
            true => late_step(rules, deadline, due, at),
            false => Some(StepKind::TimeUnknown),
        };
    }
    // Two times of one day are off by the same hour, if at all.
    let is_in_doubt = attempt.offset_unknown_on != extension.and_then(|it| it.offset_unknown_on)
        && (attempt.score != Some(Score::ZERO)
            || rules.attempt == AttemptRule::Last
            || !problem.rules.rubric.0.is_empty());
    let [earliest, latest] =
        [-1, 1].map(|it| at.checked_add(SignedDuration::from_hours(it)).unwrap_or(at));
    match is_in_doubt && penalty(earliest) != penalty(latest) {
        true => Some(StepKind::OffsetUnknown),
        false => late_step(rules, deadline, due, at),
    }
}

fn late_step(rules: &Rules, deadline: Deadline, due: Timestamp, at: Timestamp) -> Option<StepKind> {
    // A deadline includes the whole of its second.
    let late_seconds = u64::try_from(at.duration_since(due).as_secs()).ok()?;
    let days = match &rules.time_zone {
        // A day on which the clocks change has 23 or 25 hours.
        Some(zone) if late_seconds > 0 => {
            let on_clocks = zone.to_datetime(at).duration_since(zone.to_datetime(due));
            on_clocks
                .as_secs()
                .max(1)
                .unsigned_abs()
                .div_ceil(SECONDS_PER_DAY)
        }
        _ => late_seconds.div_ceil(SECONDS_PER_DAY),
    };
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

/// A warning that names the attempts whose marks wait for the offset of a time.
pub fn ask_for_zone(
    rules: &Rules,
    problems: &[ProblemSummary],
    results: &[SubmissionResult],
    standings: &[Standing],
) -> Option<String> {
    let is_waiting = |result: &&SubmissionResult| {
        let problem = problems.iter().find(|it| it.id == result.problem);
        let rows = standings
            .iter()
            .filter(|it| it.contestant == result.contestant);
        problem.and_then(|it| lateness(rules, it, result)) == Some(StepKind::OffsetUnknown)
            && rows
                .flat_map(|it| &it.problems)
                .any(|it| it.problem == result.problem && it.pending > 0)
    };
    let paths = at_most(
        3,
        results
            .iter()
            .filter(is_waiting)
            .map(|it| visible(&it.path)),
    );
    let advice = match rules.time_zone {
        Some(_) => "the clocks change at that time, so write it with its offset from UTC",
        None => "name the class's zone in judge.toml, such as time_zone = \"Europe/Berlin\"",
    };
    (!paths.is_empty()).then(|| format!("{paths}: pending, as a time has no offset and an hour either way would change the mark: {advice}"))
}

/// Whether the attempt came in time to earn anything.
pub fn counts(rules: &Rules, problem: &ProblemSummary, attempt: &SubmissionResult) -> bool {
    !lateness(rules, problem, attempt).is_some_and(|it| it.is_too_late())
}

/// A penalty lowers a negative score too.
pub(super) fn penalised(score: Score, percent: f64) -> Score {
    score - Score::new(score.exact().abs() * percent / 100.0)
}
