//! `adjustments.csv`: extensions, marks by hand, the points of a rubric, and comments.

use std::collections::HashMap;
use std::num::NonZeroUsize;

use jiff::Timestamp;

use super::attempts::{CONTESTANT, PROBLEM};
use super::clock::Clocks;
use super::rows::RowResolver;
use super::times::{TimeParser, may_separate_thousands};
use crate::input::LoadError;
use crate::input::names::{folded, shown, suggestion};
use crate::input::table::{Names, Table};
use crate::model::{
    Adjustment, CommentPlace, Contest, Contestant, Criterion, Problem, Ranking, Score,
};
use crate::text::name_key;

pub const ADJUSTMENTS_FILE: &str = "adjustments.csv";
pub(super) const CRITERION: Names = &["criterion", "criteria", "rubric"];
pub(super) const SCORE: Names = &["score", "mark", "grade"];
pub(super) const ADD: Names = &["add", "adjustment", "bonus"];
const DEADLINE: Names = &["deadline", "extension", "new deadline", "due", "due date"];
pub(super) const COMMENT: Names = &["comment", "comments", "reason", "note", "notes"];
pub(super) const FILE: Names = &["file", "file name"];
pub(super) const LINE: Names = &["line", "line number"];
/// It tells whoever marks what a criterion is worth.
pub(super) const MAXIMUM: Names = &["maximum"];
pub(super) const COLUMNS: [Names; 9] = [
    CONTESTANT, PROBLEM, CRITERION, SCORE, ADD, DEADLINE, COMMENT, FILE, LINE,
];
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
    let (criterion, file, line) = (
        table.column(CRITERION)?,
        table.column(FILE)?,
        table.column(LINE)?,
    );
    if score.or(add).or(deadline).or(comment).is_none() {
        table.required_column(SCORE)?;
    }
    let stated_maximum = table.column(MAXIMUM)?;
    let known = [
        Some(who),
        problem,
        criterion,
        score,
        add,
        deadline,
        comment,
        file,
        line,
        stated_maximum,
    ];
    warnings.extend(unread_columns(&table, &known));
    let resolver = RowResolver::new(contest, contestants, &[]);
    let dates = TimeParser::new(None, table.rows.iter().map(|row| row.cell(deadline)));

    let (mut all, mut score_lines) = (Vec::new(), HashMap::new());
    for row in &table.rows {
        let fail = |cause: String| table.error(row, cause);
        let mut warn =
            |text: String| warnings.push(format!("{ADJUSTMENTS_FILE}:{}: {text}", row.line));
        let (score, add) = (set_score(row.cell(score)), points(row.cell(add)));
        let (score, add) = (score.map_err(fail)?, add.map_err(fail)?);
        let (deadline, comment) = (row.cell(deadline), row.cell(comment));
        let changes_score = score.or(add).is_some();
        if changes_score && contest.rules.ranking == Ranking::Icpc {
            return Err(fail("scores play no part under ICPC rules".into()));
        }
        let place = comment_place(row.cell(file), row.cell(line), comment).map_err(fail)?;
        let (is_blank, criterion) = (
            !changes_score && deadline.is_empty() && comment.is_empty(),
            row.cell(criterion),
        );
        // A blank row of the sheet may be for someone who has left the course since.
        if is_blank && !criterion.is_empty() {
            continue;
        }
        let contestant = resolver.contestant(row.cell(who)).map_err(fail)?;
        if is_blank {
            continue;
        }
        if add.is_some() && !criterion.is_empty() {
            return Err(fail(
                "a criterion's points go in `score`, and `add` needs a row of its own".into(),
            ));
        }
        let named: Vec<&Problem> = match (row.cell(problem), &contest.problems[..]) {
            ("", [only]) => vec![only],
            ("", all) if !changes_score && criterion.is_empty() && !deadline.is_empty() => {
                all.iter().collect()
            }
            ("", _) => {
                return Err(fail(
                    "say in a `problem` column which problem this is for".into(),
                ));
            }
            (id, _) => vec![resolver.problems.named(id).map_err(fail)?],
        };
        let mut extends = false;
        for problem in named {
            // Its rubric is not known, and its marks are pending anyway.
            if problem.is_placeholder() && !criterion.is_empty() {
                continue;
            }
            let criterion = criterion_named(criterion, problem).map_err(fail)?;
            let name = criterion.map(|it| &it.name);
            if score.is_some()
                && let Some(line) = score_lines.insert((contestant, &problem.id, name), row.line)
            {
                return Err(fail(format!("line {line} sets this score too: keep one")));
            }
            if let Some((score, Criterion { name, points })) = score.zip(criterion)
                && score > *points
            {
                return Err(fail(format!(
                    "{} is more than the {points} points of `{name}`",
                    score.points()
                )));
            }
            let maximum = problem.rubric.maximum(problem.points);
            let stated = points(row.cell(stated_maximum)).unwrap_or_default();
            if score.is_some()
                && criterion.is_none()
                && problem.rubric.0.iter().any(|it| Some(it.points) == stated)
            {
                return Err(fail("this `score` would replace the whole mark: name its `criterion`, or clear `maximum`".into()));
            }
            if let Some((score, most)) = score.zip(maximum).filter(|it| it.0 > it.1) {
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
                    criterion: name.cloned(),
                    score,
                    add,
                    deadline: extension,
                    offset_unknown_on: dates
                        .date(deadline)
                        .ok()
                        .and_then(|it| clocks.doubt(it, problem)),
                    comment: comment.to_owned(),
                    place: place.clone(),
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

/// `None` for an empty cell.
pub(super) fn criterion_named<'a>(
    text: &str,
    problem: &'a Problem,
) -> Result<Option<&'a Criterion>, String> {
    let (all, id) = (&problem.rubric.0, shown(&problem.id));
    match all.iter().find(|it| folded(&it.name) == folded(text)) {
        None if text.is_empty() => Ok(None),
        None if all.is_empty() => Err(format!(
            "`{text}` is no criterion, since {id} has no [rubric] in its problem.toml"
        )),
        None => Err(format!(
            "{id} has no criterion `{text}`; {}",
            suggestion(text, all.iter().map(|it| &*it.name))
        )),
        found => Ok(found),
    }
}

fn comment_place(file: &str, line: &str, comment: &str) -> Result<CommentPlace, String> {
    if !line.is_empty() && comment.is_empty() {
        return Err("this row has a `line`, but no `comment` to show there".into());
    }
    // A spreadsheet may give a column of numbers decimals.
    let whole = match line.split_once(['.', ',']) {
        Some((whole, "0" | "00")) => whole,
        _ => line,
    };
    let number = || {
        let number = whole.parse().map(NonZeroUsize::get);
        number.map_err(|_| format!("`{line}` is not the number of a line, such as 12"))
    };
    Ok(CommentPlace {
        file: (!file.is_empty() && !comment.is_empty()).then(|| file.to_owned()),
        line: (!line.is_empty()).then(number).transpose()?,
    })
}

/// A misspelt heading would lose its marks silently. A column of names is expected, and harmless.
fn unread_columns(table: &Table, known: &[Option<usize>]) -> Option<String> {
    let names = Vec::from_iter(CONTESTANT.iter().map(|it| name_key(it)));
    let headings = table.grid().swap_remove(0).into_iter().enumerate();
    let unread = headings.filter(|(at, heading)| {
        let is_filled = table.rows.iter().any(|row| !row.cell(*at).is_empty());
        is_filled && !known.contains(&Some(*at)) && !names.contains(&name_key(heading))
    });
    let unread: Vec<_> = unread.map(|it| format!("`{}`", shown(it.1))).collect();
    (!unread.is_empty()).then(|| {
        format!(
            "{ADJUSTMENTS_FILE}: {} is not read; the columns are contestant, problem, criterion, \
             score, add, deadline, comment, file and line",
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
