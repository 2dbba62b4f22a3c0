//! `submissions.csv`: which files are attempts at which problem, and when each was made.

use std::collections::HashMap;
use std::path::PathBuf;

use jiff::civil::Date;

use super::clock::Clocks;
use super::dates::{ParsedDate, time_of_day};
use super::rows::RowResolver;
use super::submissions::{self, Folders};
use super::times::{AttemptTime, TimeParser};
use crate::input::LoadError;
use crate::input::names::relative;
use crate::input::table::{Names, Row, Table};
use crate::model::{AttemptRule, Contest, Contestant};

pub const ATTEMPTS_FILE: &str = "submissions.csv";

#[rustfmt::skip]
pub const CONTESTANT: Names = &[
    "contestant", "contestant id", "team id", "team", "student id", "student", "username",
    "user id", "user", "login", "author", "name", "id",
];
pub const PROBLEM: Names = &["problem", "problem id", "task", "exercise", "assignment"];
#[rustfmt::skip]
pub const TIME: Names = &[
    "time", "contest time", "minutes", "minute", "elapsed", "submitted at", "submitted",
    "submission time", "timestamp", "date time", "when",
];
pub const DATE: Names = &["date", "submission date"];
pub const FILE: Names = &["file", "path", "file name", "file path", "source", "folder"];
/// Holds [`LATE`] where a course platform says no more than that, and [`UNKNOWN`] where it says less.
pub const HANDED_IN: Names = &["handed in"];
pub const LATE: &str = "late";
pub const UNKNOWN: &str = "unknown";
pub const COLUMNS: [Names; 5] = [CONTESTANT, PROBLEM, TIME, DATE, FILE];

/// A row of the file.
#[derive(Debug, Clone, PartialEq)]
pub struct ListedAttempt {
    pub contestant: String,
    pub problem: String,
    pub path: PathBuf,
    pub time: AttemptTime,
    pub offset_unknown_on: Option<Date>,
    pub date_only: bool,
    pub flagged_late: bool,
}

impl ListedAttempt {
    /// Whether the row says anything of when it was made.
    pub fn is_dated(&self) -> bool {
        self.time.is_known() || self.flagged_late
    }
}

/// Sorted by contestant, and then in the order in which they were made where times are equal.
pub(super) fn read(
    contest: &Contest,
    contestants: &[Contestant],
    folders: &Folders,
    clocks: &Clocks,
    is_watched: bool,
    warnings: &mut Vec<String>,
) -> Result<Vec<ListedAttempt>, LoadError> {
    let Some(table) = &Table::find(&contest.root, ATTEMPTS_FILE, &COLUMNS)? else {
        return Ok(Vec::new());
    };
    let contestant = table.required_column(CONTESTANT)?;
    let file = table.column(FILE)?;
    let problem = match file {
        Some(_) => table.column(PROBLEM)?,
        None => Some(table.required_column(PROBLEM)?),
    };
    let (date, time) = (table.column(DATE)?, table.column(TIME)?);
    let times: Vec<String> = (table.rows.iter())
        .map(|row| match (row.cell(date), row.cell(time)) {
            (date, "") => date.to_owned(),
            (date, time) if !date.is_empty() && time_of_day(time).is_some() => {
                format!("{date} {time}")
            }
            (_, time) => time.to_owned(),
        })
        .collect();
    let mut parser = TimeParser::new(clocks.start, times.iter().map(String::as_str));
    parser.zone.clone_from(&clocks.zone);
    if let Some(first) = times.first()
        && times.iter().all(|time| parser.resembles_time_of_day(time))
    {
        warnings.push(format!(
            "{ATTEMPTS_FILE}: `{first}` is read as the time since the start; if it is a time of \
             day, add the date"
        ));
    }
    let is_unjoined = |(row, read): &(&Row, &String)| {
        !row.cell(date).is_empty() && row.cell(time) == *read && read.parse::<f64>().is_ok()
    };
    if let Some((row, read)) = table.rows.iter().zip(&times).find(is_unjoined) {
        warnings.push(format!(
            "{ATTEMPTS_FILE}:{}: `{read}` is read as minutes since the start, and the date is not \
             used; if it is a time of day, write it as h:mm",
            row.line
        ));
    }
    if clocks.start.is_none() {
        check_comparable(table, &times, &parser, contest)?;
    }
    let handed_in = table.column(HANDED_IN)?;
    let entries = submissions::all_entries(contest, folders);
    let resolver = RowResolver::new(contest, contestants, &entries);

    let mut attempts = Vec::new();
    let mut lines = HashMap::new();
    let mut first_bare_date = None;
    for (row, time) in table.rows.iter().zip(&times) {
        let fail = |cause: String| table.error(row, cause);
        let (entry, problem) = resolver
            .attempt(row.cell(contestant), row.cell(problem), row.cell(file))
            .or_else(|cause| {
                // A contestant may delete a file, and that must not stop the grading of the others.
                let gone = resolver.gone(
                    row.cell(contestant),
                    row.cell(problem),
                    row.cell(file),
                    row.line,
                );
                let gone = gone.filter(|_| is_watched).ok_or_else(|| cause.clone())?;
                warnings.push(format!(
                    "{ATTEMPTS_FILE}:{}: {cause}, so that attempt is pending",
                    row.line
                ));
                Ok(gone)
            })
            .map_err(fail)?;
        let mut attempt = ListedAttempt {
            contestant: entry.contestant,
            problem: problem.id.clone(),
            path: entry.path,
            time: AttemptTime::default(),
            date_only: false,
            offset_unknown_on: parser
                .date(time)
                .ok()
                .and_then(|it| clocks.doubt(it, problem)),
            flagged_late: [LATE, UNKNOWN].contains(&&*row.cell(handed_in).to_lowercase()),
        };
        if let Some(line) = lines.insert((attempt.path.clone(), &problem.id), row.line) {
            return Err(fail(format!(
                "{} is the attempt on line {line} already: give each attempt a file of its own, \
                 named in a `file` column",
                relative(&contest.root, &attempt.path)
            )));
        }
        if !time.is_empty() {
            let read = parser.parse(time, clocks.offset(problem), contest.rules.has_clock());
            attempt.time = read.map_err(|why| fail(format!("`{time}` {why}")))?;
            // An offset has a colon too.
            let has_clock = time.split('+').next().is_some_and(|it| it.contains(':'));
            attempt.date_only = !has_clock && parser.date(time).is_ok();
            let rules = &contest.rules;
            let matters = rules.needs_times(problem.deadline) || rules.attempt == AttemptRule::Last;
            if matters && attempt.date_only {
                first_bare_date.get_or_insert((row.line, time));
            }
        }
        attempts.push(attempt);
    }
    warnings.extend(first_bare_date.map(|(line, date)| {
        format!(
            "{ATTEMPTS_FILE}:{line}: `{date}` has no time of day, so marks are pending where the \
             hour of such a row matters"
        )
    }));
    // Rows order the attempts of one minute, and many exports have the newest first.
    let times = || attempts.iter().map(|it| it.time).filter(|it| it.is_known());
    if times().rev().is_sorted() && !times().is_sorted() {
        attempts.reverse();
    }
    attempts.sort_by(|left, right| left.contestant.cmp(&right.contestant));
    Ok(attempts)
}

/// Without a start, a date and a time since the start cannot be put in order. Nor, without a
/// deadline, can a date with an offset and one without.
fn check_comparable(
    table: &Table,
    times: &[String],
    parser: &TimeParser,
    contest: &Contest,
) -> Result<(), LoadError> {
    let has_clock =
        parser.zone.is_some() || contest.problems.iter().all(|it| it.deadline.is_some());
    let is_absolute = |date: ParsedDate| has_clock || date.offset.is_some();
    let form = |time: &str| parser.date(time).ok().map(is_absolute);
    let is_valid = |it: &(&Row, &String)| parser.parse(it.1, None, false).is_ok();
    let mut rows = table.rows.iter().zip(times).filter(is_valid);
    let Some((_, first)) = rows.next() else {
        return Ok(());
    };
    let first_form = form(first);
    rows.find(|it| form(it.1) != first_form).map_or(Ok(()), |(row, time)| {
        let cause = format!(
            "`{time}` cannot be compared with `{first}`: write them alike, or add a line such as \
             `start = 2026-03-14T09:00:00+01:00` to judge.toml"
        );
        Err(table.error(row, cause))
    })
}
