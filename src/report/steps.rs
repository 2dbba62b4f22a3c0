//! The steps from the tests' score to a mark, in words. All of it is safe to show.

use super::index::Index;
use super::phrases;
use crate::model::{BestGroup, CommentPlace, ProblemStanding, Rules, Step, StepKind};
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
        StepKind::Rubric {
            criterion,
            points,
            maximum,
            ..
        } => match points {
            Some(points) => format!("{points} of {maximum} for {}", visible(criterion)),
            None => format!("Up to {maximum} for {}", visible(criterion)),
        },
        StepKind::SetByHand => "Set by hand".into(),
        StepKind::Add { points } => format!("Adjusted by {:+}", points.points()),
        StepKind::Comment => "Comment".into(),
    }
}

/// The rule behind a step, and the teacher's comment on it. It may be empty.
pub fn note(step: &Step) -> String {
    let join = |parts: [String; 2], separator: &str| {
        Vec::from_iter(parts.into_iter().filter(|it| !it.is_empty())).join(separator)
    };
    let comment = visible(Vec::from_iter(step.comment.split_whitespace()).join(" "));
    join(
        [rule(&step.kind), join([place(&step.place), comment], ": ")],
        "; ",
    )
}

/// `sum.c, line 12`. It may be empty.
pub fn place(place: &CommentPlace) -> String {
    let line = place.line.map(|line| format!("line {line}"));
    Vec::from_iter(place.file.iter().map(visible).chain(line)).join(", ")
}

/// It may be empty.
pub fn rule(kind: &StepKind) -> String {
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
        StepKind::Rubric { points: None, .. } => "not marked yet".into(),
        StepKind::Rubric { percent, .. } if *percent > 0.0 => format!("{percent}% late penalty"),
        _ => String::new(),
    }
}

/// Whether the score after the step is worth showing.
pub fn has_score(step: &Step) -> bool {
    !matches!(step.kind, StepKind::Extension { .. } | StepKind::Comment)
}

/// `Tests: 100. Late by 2 h 5 min (10% penalty): 90. Mark: 90`.
pub fn line(cell: &ProblemStanding, rules: &Rules) -> String {
    let part = |step: &Step| {
        let (mut text, note) = (label(&step.kind, rules), note(step));
        text.extend((!note.is_empty()).then(|| format!(" ({note})")));
        text.extend(has_score(step).then(|| format!(": {}", phrases::score(step.score, None))));
        text
    };
    let mut parts: Vec<_> = cell.steps.iter().map(part).collect();
    parts.push(format!("Mark: {}", phrases::score(cell.score, None)));
    parts.join(". ")
}

/// One for each mark that has steps, in the order of the scoreboard. A wait for the rubric is none.
pub fn lines(index: &Index) -> Vec<String> {
    let mut lines = Vec::new();
    let is_news = |it: &Step| it.kind != StepKind::Tests && !it.kind.is_missing_criterion();
    for row in index.rows() {
        for cell in row
            .problems
            .iter()
            .filter(|it| it.steps.iter().any(is_news))
        {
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
