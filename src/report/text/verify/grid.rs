//! A problem's solutions by its groups. Groups that do not fit continue in a further block.

use super::{LABEL_WIDTH, label};
use crate::model::text::{duration, visible};
use crate::model::{GroupMark, Verdict, VerifiedProblem, VerifiedSolution};
use crate::report::text::layout::{Style, Tone, keep_ends, pad, widest};

const GAP: usize = 2;
const LONGEST_HEADING: usize = 16;

/// The heading, then a cell for each solution.
type Column = Vec<(String, Tone)>;

pub(super) fn grid(problem: &VerifiedProblem, style: Style) -> String {
    let rows: Vec<&VerifiedSolution> = problem
        .solutions
        .iter()
        .filter(|it| it.verdict.is_some())
        .collect();
    if rows.is_empty() {
        return String::new();
    }
    let column = |heading: &str, cell: &dyn Fn(&VerifiedSolution) -> (String, Tone)| -> Column {
        let heading = (keep_ends(&visible(heading), LONGEST_HEADING), Tone::Strong);
        [heading]
            .into_iter()
            .chain(rows.iter().map(|row| cell(row)))
            .collect()
    };
    let room = style.columns() - LABEL_WIDTH - 2 * GAP;
    let names = column("solution", &|row| {
        (keep_ends(&visible(&row.name), room / 2), Tone::Plain)
    });
    let mut columns = Vec::new();
    for (index, group) in problem.groups.iter().enumerate() {
        let heading = match group.strip_prefix("secret/").unwrap_or(group) {
            "" => "tests",
            name => name,
        };
        columns.push(column(heading, &|row| mark(row.groups.get(index))));
    }
    columns.push(column("result", &result));
    columns.push(column("slowest", &slowest));

    let mut blocks = vec![vec![&names]];
    for column in &columns {
        let block = blocks.last_mut().expect("there is one from the start");
        let taken: usize = block.iter().map(|column| width(column) + GAP).sum();
        if block.len() > 1 && taken + width(column) > room {
            blocks.push(vec![&names, column]);
        } else {
            block.push(column);
        }
    }
    let labels = rows.iter().map(|row| label(row.status, style));
    let labels: Vec<String> = [" ".repeat(LABEL_WIDTH + 2 * GAP)]
        .into_iter()
        .chain(labels)
        .collect();
    let blocks: Vec<String> = blocks.iter().map(|it| block(&labels, it, style)).collect();
    blocks.join("\n")
}

fn width(column: &Column) -> usize {
    widest(column.iter().map(|(text, _)| text))
}

fn block(labels: &[String], columns: &[&Column], style: Style) -> String {
    let mut lines = labels.to_vec();
    for column in columns {
        let width = width(column) + GAP;
        for (line, (text, tone)) in lines.iter_mut().zip(*column) {
            *line += &(style.paint(*tone, text) + &pad(text, width)[text.len()..]);
        }
    }
    lines
        .iter()
        .map(|line| line.trim_end().to_owned() + "\n")
        .collect()
}

fn mark(mark: Option<&GroupMark>) -> (String, Tone) {
    match mark.filter(|mark| mark.verdict != Verdict::Skipped) {
        None => ("-".to_owned(), Tone::Faint),
        Some(&GroupMark {
            verdict,
            failures: 0 | 1,
        }) => (verdict.to_string(), Tone::of(verdict)),
        Some(&GroupMark { verdict, failures }) => {
            (format!("{verdict} ×{failures}"), Tone::of(verdict))
        }
    }
}

fn result(row: &VerifiedSolution) -> (String, Tone) {
    let verdict = row.verdict.unwrap_or(Verdict::Skipped);
    let text = match row.score {
        Some(score) if row.cut_short => format!("{verdict} {score}+"),
        Some(score) => format!("{verdict} {score}"),
        None => verdict.to_string(),
    };
    (text, Tone::of(verdict))
}

fn slowest(row: &VerifiedSolution) -> (String, Tone) {
    let timed_out = row
        .cases
        .iter()
        .any(|case| case.verdict == Verdict::TimeLimit);
    let slowest = row
        .cases
        .iter()
        .map(|case| case.cpu)
        .max()
        .filter(|_| !timed_out);
    (slowest.map_or("-".to_owned(), duration), Tone::Plain)
}
