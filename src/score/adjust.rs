//! Applies a teacher's adjustments to a cell of the scoreboard.

use super::lateness::penalised;
use crate::model::{
    Adjustment, CommentPlace, ProblemStanding, ProblemSummary, Rubric, Score, Step, StepKind,
};

/// The steps of the extensions, which come before any lateness. `score` is what the tests gave.
pub(super) fn extensions(adjustments: &[Adjustment], score: Option<Score>) -> Vec<Step> {
    let extension = |it: &Adjustment| {
        let deadline = it.deadline?;
        let comment = Some(it).filter(|it| it.score.or(it.add).is_none());
        Some(step(StepKind::Extension { deadline }, score, comment))
    };
    adjustments.iter().filter_map(extension).collect()
}

/// The rubric comes first and then a `score`, whatever the order of the rows. A row's comment goes
/// with its last step.
pub(super) fn adjust(
    cell: &mut ProblemStanding,
    problem: &ProblemSummary,
    adjustments: &[Adjustment],
) {
    add_rubric(cell, &problem.rules.rubric, adjustments);
    if let Some(row) = adjustments.iter().find(|it| it.replaces_mark()) {
        (cell.score, cell.pending) = (row.score, 0);
        cell.solved = (problem.maximum()).map_or(cell.solved, |most| row.score >= Some(most));
        record(
            cell,
            StepKind::SetByHand,
            Some(row).filter(|it| it.add.is_none()),
        );
    }
    for row in adjustments {
        if let Some(points) = row.add {
            // A deduction stops at zero.
            let add = |score: Score| (score + points).max(score.min(Score::ZERO)).settled();
            cell.score = cell.score.map(add);
            record(cell, StepKind::Add { points }, Some(row));
        } else if row.score.is_none() && row.deadline.is_none() && !row.comment.is_empty() {
            record(cell, StepKind::Comment, Some(row));
        }
    }
}

/// The mark is pending while a criterion lacks points that could change it. With nothing handed in
/// there is nothing to mark, unless someone has begun to.
fn add_rubric(cell: &mut ProblemStanding, rubric: &Rubric, adjustments: &[Adjustment]) {
    let penalty = |step: &Step| match step.kind {
        StepKind::Late { percent, .. } => Some(percent),
        _ => step.kind.is_too_late().then_some(100.0),
    };
    let percent = cell.steps.iter().find_map(penalty).unwrap_or(0.0);
    let mut scores = adjustments.iter().filter(|it| it.score.is_some());
    let has_attempt = !cell.steps.is_empty();
    let waits = (has_attempt || scores.clone().next().is_some())
        && percent < 100.0
        && !scores.any(Adjustment::replaces_mark);
    for criterion in &rubric.0 {
        let name = Some(&criterion.name);
        let row =
            (adjustments.iter()).find(|it| it.score.is_some() && it.criterion.as_ref() == name);
        let points = row.and_then(|it| it.score);
        if points.is_none() && !waits {
            continue;
        }
        let sum = cell.score.zip(points);
        cell.score = sum.map(|(score, points)| (score + penalised(points, percent)).settled());
        let kind = StepKind::Rubric {
            criterion: criterion.name.clone(),
            points,
            maximum: criterion.points,
            percent,
        };
        record(cell, kind, row);
    }
}

/// Adds a step that leads to the cell's present score, with the comment of a row.
pub(super) fn record(cell: &mut ProblemStanding, kind: StepKind, row: Option<&Adjustment>) {
    cell.steps.push(step(kind, cell.score, row));
}

fn step(kind: StepKind, score: Option<Score>, row: Option<&Adjustment>) -> Step {
    Step {
        kind,
        score,
        comment: row.map_or_else(String::new, |it| it.comment.clone()),
        place: row.map_or_else(CommentPlace::default, |it| it.place.clone()),
    }
}
