//! Who was the first to solve each problem.

use std::collections::HashSet;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};

use super::index::Index;
use crate::model::{ProblemSummary, Standing, SubmissionResult};

/// Puts attempts in order. A contest without a start has only their dates.
pub fn handed_in(time: Option<Duration>, date: Option<Timestamp>) -> Option<SignedDuration> {
    let time = time.and_then(|it| it.try_into().ok());
    time.or(date.map(Timestamp::as_duration))
}

fn time_of(result: &SubmissionResult) -> Option<SignedDuration> {
    handed_in(result.time, result.submitted_at)
}

/// The contestants who share the earliest solve. There are none while an earlier attempt is pending.
pub fn first_solvers<'a>(problem: &'a ProblemSummary, index: &Index<'a>) -> HashSet<&'a str> {
    let counted = index.counted_for(problem).iter();
    let solves = counted.filter(|it| it.solved && index.cell_of(it).is_some_and(|it| it.solved));
    let Some(earliest) = solves.clone().filter_map(|it| time_of(it)).min() else {
        return HashSet::new();
    };
    let mut rows = index.grading.standings.iter();
    if rows.any(|row| may_solve_before(earliest, row, problem, index)) {
        return HashSet::new();
    }
    let first = solves.filter(|it| time_of(it) == Some(earliest));
    first.map(|it| &*it.contestant).collect()
}

/// A frozen attempt needs no check, since it is later than any solve that a frozen scoreboard has.
fn may_solve_before<'a>(
    limit: SignedDuration,
    row: &'a Standing,
    problem: &'a ProblemSummary,
    index: &Index<'a>,
) -> bool {
    let is_earlier = |time: Option<SignedDuration>| time.is_some_and(|time| time < limit);
    let results = index.attempts(&row.contestant, &problem.id);
    let ungraded = (row.ungraded_attempts.iter()).filter(|it| it.problem == problem.id);
    let ungraded = Vec::from_iter(ungraded.map(|it| handed_in(it.time, it.submitted_at)));
    // Where the grading names no attempt, any of the row's results may be the stale one.
    let is_stale = ungraded.is_empty() && row.ungraded.contains(&problem.id);
    let unknown = results.iter().filter(|it| is_stale || it.score.is_none());
    (is_stale && results.is_empty())
        || (unknown.map(|it| time_of(it)).chain(ungraded)).any(is_earlier)
}

#[cfg(test)]
mod tests;
