//! The steps from the tests' score to a mark, in words. All of it is safe to show.

use super::index::Index;
use super::phrases;
use crate::model::{BestGroup, ProblemStanding, Rules, Step, StepKind};
use crate::text::{count, visible};

pub const TITLE: &str = "Late and adjusted marks";

pub fn label(kind: &StepKind, rules: &Rules) -> String {
    match kind {
        StepKind::Tests => "Tests".into(),
        StepKind::Extension { deadline } => {
            format!("Extension to {}", phrases::time(*deadline, rules))
        }
        StepKind::Late { late_seconds, .. } | StepKind::TooLate { late_seconds } => {
            format!("Late by {}", span(*late_seconds))
        }
        StepKind::TimeUnknown => "No time".into(),
        StepKind::OffsetUnknown => "No time zone".into(),
        StepKind::AfterEnd => "After the end".into(),
        StepKind::BestPerGroup { .. } => "Best of each group".into(),
        StepKind::SetByHand => "Set by hand".into(),
        StepKind::Add { points } => format!("Adjusted by {:+}", points.points()),
        StepKind::Comment => "Comment".into(),
    }
}

/// The rule behind a step, or the teacher's comment on it. It may be empty.
pub fn note(kind: &StepKind, comment: &str) -> String {
    let source = |group: &BestGroup| {
        let name = if group.name.is_empty() {
            "other cases"
        } else {
            &group.name
        };
        visible(format!("{name} {} in {}", group.score, group.path))
    };
    match kind {
        StepKind::Late { percent, .. } => format!("{percent}% penalty"),
        StepKind::TooLate { .. } | StepKind::AfterEnd => "too late to count".into(),
        StepKind::TimeUnknown => "the time of handing in is not known".into(),
        StepKind::OffsetUnknown => "an hour either way would change the mark".into(),
        StepKind::BestPerGroup { groups } => {
            groups.iter().map(source).collect::<Vec<_>>().join(", ")
        }
        _ => visible(comment.split_whitespace().collect::<Vec<_>>().join(" ")),
    }
}

/// Whether the score after the step is worth showing.
pub fn has_score(step: &Step) -> bool {
    !matches!(step.kind, StepKind::Extension { .. } | StepKind::Comment)
}

/// `Tests: 100. Late by 2 h 5 min (10% penalty): 90. Mark: 90`.
pub fn line(cell: &ProblemStanding, rules: &Rules) -> String {
    let part = |step: &Step| {
        let (mut text, note) = (label(&step.kind, rules), note(&step.kind, &step.comment));
        text.extend((!note.is_empty()).then(|| format!(" ({note})")));
        text.extend(has_score(step).then(|| format!(": {}", phrases::score(step.score, None))));
        text
    };
    let mut parts: Vec<_> = cell.steps.iter().map(part).collect();
    parts.push(format!("Mark: {}", phrases::score(cell.score, None)));
    parts.join(". ")
}

/// One for each mark that has steps, in the order of the scoreboard.
pub fn lines(index: &Index) -> Vec<String> {
    let mut lines = Vec::new();
    for row in &index.grading.standings {
        for cell in row.problems.iter().filter(|it| !it.steps.is_empty()) {
            let (name, problem) = (index.name(&row.contestant), visible(&cell.problem));
            lines.push(format!(
                "{name}, {problem}. {}",
                line(cell, &index.grading.rules)
            ));
        }
    }
    lines
}

/// Each unit down to the second, since one second can begin another day.
fn span(seconds: u64) -> String {
    let days = (seconds / 86_400) as usize;
    let mut parts = Vec::from_iter((days > 0).then(|| count(days, "day")));
    let units = [
        (seconds / 3600 % 24, "h"),
        (seconds / 60 % 60, "min"),
        (seconds % 60, "s"),
    ];
    let units = units.iter().filter(|it| it.0 > 0);
    parts.extend(units.map(|(number, unit)| format!("{number} {unit}")));
    parts.join(" ")
}
