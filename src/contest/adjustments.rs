//! `adjustments.csv`: extensions, marks by hand and comments.

use std::collections::HashMap;
use std::path::Path;
use std::time::UNIX_EPOCH;

use jiff::Timestamp;

use super::attempts::{CONTESTANT, PROBLEM};
use super::clock::Clocks;
use super::rows::RowResolver;
use super::times::{TimeParser, may_separate_thousands};
use crate::input::LoadError;
use crate::input::files::paths_in;
use crate::input::names::{folder_name, shown};
use crate::input::table::{Names, Table};
use crate::model::{Adjustment, Contest, Contestant, Problem, Ranking, Score};
use crate::text::name_key;

pub(super) const ADJUSTMENTS_FILE: &str = "adjustments.csv";
const SCORE: Names = &["score", "mark", "grade"];
const ADD: Names = &["add", "adjustment", "bonus"];
const DEADLINE: Names = &["deadline", "extension", "new deadline", "due", "due date"];
const COMMENT: Names = &["comment", "comments", "reason", "note", "notes"];
const COLUMNS: [Names; 6] = [CONTESTANT, PROBLEM, SCORE, ADD, DEADLINE, COMMENT];
const MOST_POINTS: f64 = 1e12;

/// Sorted by contestant and problem. Empty where the contest has no such file.
pub(super) fn read(
    contest: &Contest,
    contestants: &[Contestant],
    clocks: &Clocks,
    warnings: &mut Vec<String>,
) -> Result<Vec<Adjustment>, LoadError> {
    let Some(table) = Table::find(&contest.root, ADJUSTMENTS_FILE, &COLUMNS)? else {
        return Ok(Vec::new());
    };
    let who = table.required_column(CONTESTANT)?;
    let (problem, score) = (table.column(PROBLEM)?, table.column(SCORE)?);
    let (add, deadline) = (table.column(ADD)?, table.column(DEADLINE)?);
    let comment = table.column(COMMENT)?;
    if score.or(add).or(deadline).or(comment).is_none() {
        table.required_column(SCORE)?;
    }
    let read = [Some(who), problem, score, add, deadline, comment];
    warnings.extend(unread_columns(&table, read));
    let resolver = RowResolver::new(contest, contestants, &[]);
    let dates = TimeParser::new(None, table.rows.iter().map(|row| row.cell(deadline)));

    let (mut all, mut score_lines) = (Vec::new(), HashMap::new());
    for row in &table.rows {
        let fail = |cause: String| table.error(row, cause);
        let mut warn =
            |text: String| warnings.push(format!("{ADJUSTMENTS_FILE}:{}: {text}", row.line));
        let contestant = resolver.contestant(row.cell(who)).map_err(fail)?;
        let (score, add) = (set_score(row.cell(score)), points(row.cell(add)));
        let (score, add) = (score.map_err(fail)?, add.map_err(fail)?);
        let (deadline, comment) = (row.cell(deadline), row.cell(comment));
        let changes_score = score.or(add).is_some();
        if changes_score && contest.rules.ranking == Ranking::Icpc {
            return Err(fail("scores play no part under ICPC rules".into()));
        }
        if !changes_score && deadline.is_empty() && comment.is_empty() {
            continue;
        }
        let named: Vec<&Problem> = match (row.cell(problem), &contest.problems[..]) {
            ("", [only]) => vec![only],
            ("", all) if !changes_score && !deadline.is_empty() => all.iter().collect(),
            ("", _) => {
                return Err(fail(
                    "say in a `problem` column which problem this is for".into(),
                ));
            }
            (id, _) => vec![resolver.problems.named(id).map_err(fail)?],
        };
        let mut extends = false;
        for problem in named {
            if score.is_some()
                && let Some(line) = score_lines.insert((contestant, &problem.id), row.line)
            {
                return Err(fail(format!("line {line} sets this score too: keep one")));
            }
            if let Some((score, most)) = score.zip(problem.points).filter(|it| it.0 > it.1) {
                warn(format!(
                    "{score} is more than the {most} points of {}",
                    shown(&problem.id)
                ));
            }
            let extension = extension(deadline, problem, &dates, clocks).map_err(fail)?;
            extends |= extension.is_some();
            if changes_score || extension.is_some() || deadline.is_empty() {
                all.push(Adjustment {
                    contestant: contestant.to_owned(),
                    problem: problem.id.clone(),
                    score,
                    add,
                    deadline: extension,
                    offset_unknown_on: dates
                        .date(deadline)
                        .ok()
                        .and_then(|it| clocks.doubt(it, problem)),
                    comment: comment.to_owned(),
                });
            }
        }
        if !deadline.is_empty() && !extends {
            warn(format!(
                "`{deadline}` extends nothing, since no deadline comes before it"
            ));
        }
    }
    all.sort_by(|left, right| left.cell().cmp(&right.cell()));
    Ok(all)
}

pub fn changed_since(root: &Path, time: Timestamp) -> bool {
    let paths = paths_in(root).into_iter().flatten();
    let mut paths = paths.filter(|it| folder_name(it).eq_ignore_ascii_case(ADJUSTMENTS_FILE));
    paths.any(|path| {
        (path.metadata().and_then(|it| it.modified()))
            .is_ok_and(|it| it > UNIX_EPOCH + time.as_duration().unsigned_abs())
    })
}

/// A misspelt heading would lose its marks silently. A column of names is expected, and harmless.
fn unread_columns(table: &Table, read: [Option<usize>; 6]) -> Option<String> {
    let names = Vec::from_iter(CONTESTANT.iter().map(|it| name_key(it)));
    let headings = table.grid().swap_remove(0).into_iter().enumerate();
    let unread = headings.filter(|(at, heading)| {
        let is_filled = table.rows.iter().any(|row| !row.cell(*at).is_empty());
        is_filled && !read.contains(&Some(*at)) && !names.contains(&name_key(heading))
    });
    let unread: Vec<_> = unread.map(|it| format!("`{}`", shown(it.1))).collect();
    (!unread.is_empty()).then(|| {
        format!(
            "{ADJUSTMENTS_FILE}: {} is not read; the columns are contestant, problem, score, add, \
             deadline and comment",
            unread.join(", ")
        )
    })
}

/// `None` unless the text is a date that is later than the problem's deadline.
fn extension(
    text: &str,
    problem: &Problem,
    dates: &TimeParser,
    clocks: &Clocks,
) -> Result<Option<Timestamp>, String> {
    if text.is_empty() {
        return Ok(None);
    }
    let advice = "write a date and a time of day, such as 2026-03-16 23:59";
    let date = dates
        .date(text)
        .map_err(|why| match why.contains("ambiguous") {
            true => format!("`{text}` {why}"),
            false => format!("`{text}` is no deadline: {advice}"),
        })?;
    if !text.contains(':') {
        return Err(format!(
            "`{text}` may mean the start or the end of that day: {advice}"
        ));
    }
    let date = date.in_zone(clocks.zone.as_ref());
    let at = (date.timestamp(clocks.offset(problem))).map_err(|why| format!("`{text}` {why}"))?;
    Ok(problem.deadline.filter(|due| due.at < at).map(|_| at))
}

fn set_score(text: &str) -> Result<Option<Score>, String> {
    if text.starts_with(['+', '-', '−', '–']) {
        return Err(format!(
            "`{text}` has a sign: `score` replaces the mark, and `add` changes it"
        ));
    }
    points(text)
}

/// With a decimal point or comma, and any of the signs that stand for minus.
fn points(text: &str) -> Result<Option<Score>, String> {
    if text.is_empty() {
        return Ok(None);
    }
    let plain = text.replace(['−', '–'], "-").replace(',', ".");
    let number = match plain.parse::<f64>() {
        Ok(number) if number.abs() <= MOST_POINTS => number,
        _ => return Err(format!("`{text}` is not a number of points, such as 7.5")),
    };
    let digits = text.trim_start_matches(|c: char| !c.is_ascii_digit());
    if may_separate_thousands(digits, &[',']) {
        return Err(format!(
            "`{text}` is ambiguous, since the comma may separate thousands or decimals: leave it \
             out, or write a point"
        ));
    }
    Ok(Some(Score::new(number)))
}
