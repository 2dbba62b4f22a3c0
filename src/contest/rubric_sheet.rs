//! The sheet on which a rubric's points are given: `adjustments.csv`, with the rows that it lacks.

use std::collections::HashSet;

use super::adjustments::{
    ADD, ADJUSTMENTS_FILE, COLUMNS, COMMENT, CRITERION, FILE, LINE, MAXIMUM, SCORE, criterion_named,
};
use super::attempts::{CONTESTANT, PROBLEM};
use super::rows::RowResolver;
use crate::input::LoadError;
use crate::input::table::{Names, Row, Table};
use crate::model::{Contest, Problem};
use crate::text::visible;

const NAME: Names = &["name"];

pub struct RubricSheet {
    /// Its path is that of the contest's `adjustments.csv`, as it is spelt there.
    pub table: Table,
    pub added_rows: usize,
}

/// Keeps every row and column that is there, and adds a blank row for each contestant and criterion
/// of `problems` that has none.
pub fn rubric_sheet(contest: &Contest, problems: &[&Problem]) -> Result<RubricSheet, LoadError> {
    let found = Table::find(&contest.root, ADJUSTMENTS_FILE, &COLUMNS)?;
    let is_new = found.is_none();
    let mut table = found.unwrap_or_else(|| Table::new(contest.root.join(ADJUSTMENTS_FILE)));
    let who = table.ensure_column(CONTESTANT)?;
    // Added to a file that has `id`, a `name` would be taken for the contestant's column.
    if is_new && contest.contestants.iter().any(|it| it.name != it.id) {
        table.ensure_column(NAME)?;
    }
    let name = table.column(NAME)?.filter(|&it| it != who);
    let (problem, criterion) = (
        table.ensure_column(PROBLEM)?,
        table.ensure_column(CRITERION)?,
    );
    let (score, maximum) = (table.ensure_column(SCORE)?, table.ensure_column(MAXIMUM)?);
    for column in [COMMENT, FILE, LINE] {
        table.ensure_column(column)?;
    }
    table.guard_formulas(&[Some(score), table.column(ADD)?]);

    let resolver = RowResolver::new(contest, &contest.contestants, &[]);
    let mut listed = HashSet::new();
    for row in &mut table.rows {
        let of = match row.cell(problem) {
            "" => resolver.problems.only(),
            id => resolver.problems.get(id),
        };
        let Some(of) = of else { continue };
        if let Ok(contestant) = resolver.contestant(row.cell(who))
            && let Ok(Some(it)) = criterion_named(row.cell(criterion), of)
        {
            listed.insert((contestant, &of.id, &it.name));
            row.set(maximum, &it.points.points().to_string());
        }
    }

    let rows_before = table.rows.len();
    for of in problems {
        for contestant in &contest.contestants {
            for it in &of.rubric.0 {
                if listed.contains(&(&*contestant.id, &of.id, &it.name)) {
                    continue;
                }
                let mut row = Row::default();
                row.set(who, &contestant.id);
                if let Some(name) = name {
                    // Students choose their names, and a spreadsheet may split a line at semicolons.
                    row.set(name, &visible(&contestant.name).replace(';', ","));
                }
                row.set(problem, &of.id);
                row.set(criterion, &it.name);
                row.set(maximum, &it.points.points().to_string());
                table.rows.push(row);
            }
        }
    }
    let added_rows = table.rows.len() - rows_before;
    Ok(RubricSheet { table, added_rows })
}
