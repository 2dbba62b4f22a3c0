//! The scoreboard's table. Problems that do not fit side by side continue in a further block.

use unicode_width::UnicodeWidthStr;

use super::layout::{Style, Tone, keep_ends, widest};
use crate::model::Verdict;
use crate::report::cell::{self, Cell};
use crate::report::index::Index;
use crate::report::phrases;
use crate::text::visible;

const GAP: usize = 2;
/// Names and headings are cut to these widths before the table is split.
const SHORT_NAME: usize = 24;
const SHORT_HEADING: usize = 14;
const SHORTEST_NAME: usize = 10;

struct Column {
    heading: String,
    cells: Vec<(String, Tone)>,
    width: usize,
    numeric: bool,
}

impl Column {
    fn new(heading: &str, numeric: bool, cells: impl Iterator<Item = (String, Tone)>) -> Self {
        let mut column = Self {
            heading: visible(heading),
            cells: cells.collect(),
            width: 0,
            numeric,
        };
        column.width = column.heading.width().max(column.content_width());
        column
    }

    fn content_width(&self) -> usize {
        widest(self.cells.iter().map(|(text, _)| text))
    }

    fn draw(&self, text: &str, tone: Tone, style: Style) -> String {
        let text = keep_ends(text, self.width);
        let padding = " ".repeat(self.width.saturating_sub(text.width()));
        if self.numeric {
            padding + &style.paint(tone, &text)
        } else {
            style.paint(tone, &text) + &padding
        }
    }
}

/// With a gap after each column.
fn span<'a>(columns: impl IntoIterator<Item = &'a Column>) -> usize {
    columns.into_iter().map(|column| column.width + GAP).sum()
}

pub fn table(index: &Index, style: Style) -> String {
    let rules = &index.grading.rules;
    let ranks = index.rows().map(|row| (row.rank.to_string(), Tone::Faint));
    let rank = (!rules.unranked).then(|| Column::new("#", true, ranks));
    let names = index
        .rows()
        .map(|row| (index.name(&row.contestant), Tone::Plain));
    let mut name = Column::new(phrases::name_heading(rules), false, names);
    let mut rest = total_columns(index);
    rest.extend(problem_columns(index));

    let room = style.columns() + GAP - span(&rank);
    if span(&rest) + name.width.min(SHORT_NAME) + GAP > room {
        for column in &mut rest {
            let needed = column.content_width().max(SHORT_HEADING);
            column.width = column.width.min(needed);
        }
    }
    let spare = room.saturating_sub(span(&rest) + GAP);
    let least = (room / 3).clamp(SHORTEST_NAME, SHORT_NAME);
    name.width = name.width.min(spare.max(least));

    let room = room - span([&name]);
    for column in &mut rest {
        column.width = column.width.min(room - GAP);
    }
    let mut blocks = Vec::new();
    let mut rest = rest.as_slice();
    while !rest.is_empty() {
        let fitting = (1..=rest.len()).take_while(|&count| span(&rest[..count]) <= room);
        let (now, later) = rest.split_at(fitting.last().unwrap_or(1));
        let columns: Vec<_> = rank.iter().chain([&name]).chain(now).collect();
        blocks.push(block(&columns, style));
        rest = later;
    }
    blocks.join("\n")
}

fn total_columns(index: &Index) -> Vec<Column> {
    let ranking = index.grading.rules.ranking;
    let headings = phrases::total_headings(ranking).iter().enumerate();
    let column = |(position, heading): (usize, &&str)| {
        let rows = index.rows();
        let totals = rows.map(|row| phrases::totals(row, ranking).swap_remove(position));
        Column::new(heading, true, totals.map(|total| (total, Tone::Strong)))
    };
    headings.map(column).collect()
}

fn problem_columns(index: &Index) -> Vec<Column> {
    let grading = index.grading;
    let draw = |cell: Cell| {
        let tone = match cell.verdict() {
            Verdict::Accepted if cell.standing.is_some_and(|it| !it.solved) => Tone::Caution,
            verdict => Tone::of(verdict),
        };
        (cell.to_string(), tone)
    };
    let mut columns = vec![Vec::new(); grading.problems.len()];
    for row in index.rows() {
        for (column, cell) in columns.iter_mut().zip(cell::cells(row, index)) {
            column.push(cell.map_or(("-".into(), Tone::Faint), draw));
        }
    }
    let columns = grading.problems.iter().zip(columns);
    (columns.map(|(problem, cells)| Column::new(&problem.id, false, cells.into_iter()))).collect()
}

fn block(columns: &[&Column], style: Style) -> String {
    let line = |cell: &dyn Fn(&Column) -> String| {
        let cells: Vec<_> = columns.iter().map(|column| cell(column)).collect();
        cells.join(&" ".repeat(GAP)).trim_end().to_owned() + "\n"
    };
    let mut text = line(&|column| column.draw(&column.heading, Tone::Strong, style));
    text += &line(&|column| style.paint(Tone::Faint, &"─".repeat(column.width)));
    for row in 0..columns[0].cells.len() {
        text += &line(&|column| {
            let (cell, tone) = &column.cells[row];
            column.draw(cell, *tone, style)
        });
    }
    text
}
