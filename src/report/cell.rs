//! What a cell of the scoreboard says, in every format that draws one.

use std::fmt;

use super::first_solves::handed_in;
use super::index::Index;
use super::phrases;
use crate::model::{ProblemStanding, ProblemSummary, Ranking, Score, Standing, Verdict};
use crate::score;

pub struct Cell<'a> {
    /// `None` where every attempt is yet to be graded.
    pub standing: Option<&'a ProblemStanding>,
    /// `AC 100`, or under ICPC rules `+1 (42)` and `WA -3`. It is empty if nothing is known yet.
    pub result: String,
    /// The attempts that may still change the result. Those that wait to be graded look like
    /// frozen ones, since the time that grading takes would hint at a frozen verdict.
    pub pending: usize,
}

/// One for each problem of the contest; `None` where nothing was handed in.
pub fn cells<'a>(row: &'a Standing, index: &Index<'a>) -> Vec<Option<Cell<'a>>> {
    let cell = |(standing, problem): (Option<&'a ProblemStanding>, &'a ProblemSummary)| {
        let pending = standing.map_or(0, |it| it.pending) + ungraded(row, standing, problem, index);
        (standing.is_some() || pending > 0).then(|| Cell {
            standing,
            result: standing.map_or_else(String::new, |it| result(row, it, problem, index)),
            pending,
        })
    };
    let cells = index.cells(row).zip(&index.grading.problems);
    cells.map(cell).collect()
}

impl Cell<'_> {
    pub fn verdict(&self) -> Verdict {
        self.standing.map_or(Verdict::Skipped, |it| it.verdict)
    }

    /// Such as `2 pending`, or empty.
    pub fn pending_text(&self) -> String {
        match (self.pending, self.is_unknown()) {
            (0, false) => String::new(),
            (0, true) => "pending".into(),
            // The verdict beside it is that of the one pending attempt.
            (1, true) if !self.result.is_empty() => "pending".into(),
            (pending, _) => format!("{pending} pending"),
        }
    }

    fn is_unknown(&self) -> bool {
        self.standing.is_none_or(|it| it.score.is_none())
    }
}

impl fmt::Display for Cell<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pending = self.pending_text();
        let separator = match self.pending {
            _ if self.result.is_empty() || pending.is_empty() => "",
            0 | 1 if self.is_unknown() => " ",
            _ => ", ",
        };
        write!(f, "{}{separator}{pending}", self.result)
    }
}

/// How many attempts are yet to be graded and could change the cell.
fn ungraded<'a>(
    row: &'a Standing,
    cell: Option<&'a ProblemStanding>,
    problem: &ProblemSummary,
    index: &Index<'a>,
) -> usize {
    let attempts = || (row.ungraded_attempts.iter()).filter(|it| it.problem == problem.id);
    if attempts().next().is_none() {
        // A stale result has to be graded again.
        return row.ungraded.contains(&problem.id).into();
    }
    let is_final =
        |it: &&ProblemStanding| it.solved && index.grading.rules.ranking == Ranking::Icpc;
    let solution = cell.filter(is_final).and_then(|it| index.counted(row, it));
    let Some(solved_at) = solution.and_then(|it| handed_in(it.time, it.submitted_at)) else {
        return attempts().count();
    };
    let times = attempts().filter_map(|it| handed_in(it.time, it.submitted_at));
    times.filter(|&time| time <= solved_at).count()
}

fn result<'a>(
    row: &'a Standing,
    cell: &ProblemStanding,
    problem: &'a ProblemSummary,
    index: &Index<'a>,
) -> String {
    let rules = &index.grading.rules;
    // There is no verdict where nothing was handed in, or where it is frozen.
    let verdict = match cell.verdict {
        Verdict::Skipped => "",
        verdict => verdict.code(),
    };
    let Some(score) = cell.score else {
        let so_far = score_before_rubric(cell).map_or_else(String::new, |it| format!(" {it}+"));
        return format!("{verdict}{so_far}").trim_start().into();
    };
    if rules.ranking == Ranking::Points {
        let star = if phrases::is_adjusted(cell) { "*" } else { "" };
        return format!("{verdict} {score}{star}").trim_start().into();
    }
    let rejections = rejections(row, cell, problem, index);
    let minute = (cell.minute).map_or_else(String::new, |minute| format!(" ({minute})"));
    match rejections {
        0 if cell.solved => format!("+{minute}"),
        _ if cell.solved => format!("+{rejections}{minute}"),
        1.. => format!("{verdict} -{rejections}"),
        _ if cell.steps.iter().any(|it| it.kind.is_too_late()) => "late".into(),
        _ if verdict.is_empty() => "-".into(),
        _ => verdict.into(),
    }
}

/// What a mark has come to, where it is a criterion without points that holds it up.
fn score_before_rubric(cell: &ProblemStanding) -> Option<Score> {
    let missing = cell
        .steps
        .iter()
        .position(|it| it.kind.is_missing_criterion())?;
    cell.steps[..missing].last()?.score
}

/// An earlier release did not store them.
pub fn rejections<'a>(
    row: &'a Standing,
    cell: &ProblemStanding,
    problem: &'a ProblemSummary,
    index: &Index<'a>,
) -> usize {
    cell.rejections.unwrap_or_else(|| {
        let attempts = index.attempts(&row.contestant, &problem.id);
        score::rejections(&index.grading.rules, problem, attempts)
    })
}

#[cfg(test)]
mod tests;
