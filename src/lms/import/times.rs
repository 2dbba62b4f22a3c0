//! Decides which hand-in times go into `submissions.csv`. A time that is there stays, unless its
//! submission is replaced.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use jiff::civil::DateTime;

use super::attempts::AttemptTable;
use super::install::{ImportStatus, ImportedWork};
use crate::contest::attempts::{ATTEMPTS_FILE, LATE, UNKNOWN};
use crate::contest::dates::ParsedDate;
use crate::contest::roster::Ids;
use crate::input::LoadError;
use crate::input::table::Table;
use crate::lms::gradebook::listing;
use crate::lms::moodle::{Worksheet, match_rows};
use crate::lms::record::Identity;
use crate::model::Contestant;

/// Gives each piece of work the time in its row of a Moodle worksheet.
pub fn read_worksheet(
    path: &Path,
    people: &[Identity],
    all: &mut [ImportedWork],
    warnings: &mut Vec<String>,
) -> Result<(), LoadError> {
    let fail = |cause: &str| LoadError::new(path, cause);
    let sheet = Worksheet::new(Table::open(path)?.grid()).map_err(|cause| fail(&cause))?;
    let column = sheet.submitted_column();
    let column = column.ok_or_else(|| fail("it has no column `Last modified (submission)`"))?;
    let owners = match_rows(&sheet, people, |_, _| true);
    if owners.iter().all(Option::is_none) {
        return Err(fail(
            "no row matches the download: is it of the same assignment?",
        ));
    }
    let mut times = HashMap::<_, Option<DateTime>>::new();
    for (row, owner) in owners.into_iter().enumerate() {
        if let Some(owner) = owner {
            let latest = times.entry(people[owner].id).or_default();
            let date = ParsedDate::parse(sheet.cell(row, column));
            *latest = date.map(|it| it.wall).max(*latest);
        }
    }
    let mut unknown = BTreeSet::new();
    for work in all {
        work.time = (times.get(&*work.contestant).and_then(|it| *it)).or(work.time);
        unknown.extend(work.time.is_none().then_some(&work.contestant));
    }
    warnings.extend(listing(
        "the worksheet has no hand-in time that can be read (download it in English, and do not \
         save it with a spreadsheet)",
        unknown,
    ));
    Ok(())
}

/// The table to save, unless nothing in it changes.
pub fn merge(
    root: &Path,
    roster: &[Contestant],
    all: &[ImportedWork],
    warnings: &mut Vec<String>,
) -> Result<Option<Table>, LoadError> {
    let has_news = |it: &&ImportedWork| it.has_time() || it.may_be_late || !it.replaced.is_empty();
    let all: Vec<_> = all.iter().filter(has_news).collect();
    if all.is_empty() {
        return Ok(None);
    }
    let ids = Ids::new(all.iter().map(|work| &*work.contestant));
    let mut table = AttemptTable::read(root, &ids, roster)?;
    let [mut late, mut unknown, mut lost] = [const { Vec::new() }; 3];
    for work in all {
        let (rows, others) = table.rows_of(work);
        let is_replaced = work.status == ImportStatus::Replaced;
        // A row whose file is gone would stop the contest from loading.
        if is_replaced {
            table.remove(others);
        }
        for (name, row) in work.names.iter().zip(rows) {
            let has_time = row.is_some_and(|row| table.has_time(row));
            let is_renamed =
                work.status == ImportStatus::Edited && !root.join(work.path(name)).exists();
            if is_renamed || has_time && !is_replaced {
                continue;
            }
            let label = format!("{} ({name})", work.contestant);
            let text = work.time.map(|time| time.strftime("%F %H:%M").to_string());
            let cells = match &text {
                Some(text) => [text.as_str(), ""],
                None if work.late => {
                    late.push(label);
                    ["", LATE]
                }
                // A row that a person has cleared says that the work was on time.
                None if work.may_be_late && (row.is_none() || is_replaced) => {
                    unknown.push(label);
                    ["", UNKNOWN]
                }
                None if row.is_none() || (work.may_be_late && !is_replaced) => continue,
                None => {
                    lost.extend(has_time.then_some(label));
                    ["", ""]
                }
            };
            table.set(row, work, name, cells)?;
        }
    }

    let more = [
        listing(
            &format!(
                "handed in late, and the download does not say when; fill in `time` in their \
                 rows of {ATTEMPTS_FILE}, such as 2026-03-14 23:59"
            ),
            late,
        ),
        listing(
            &format!(
                "pending, as the download does not say whether they met the deadline; import \
                 Moodle's with --worksheet, or in {ATTEMPTS_FILE} fill in `time` or clear `handed_in`"
            ),
            unknown,
        ),
        listing(
            &format!(
                "the time in {ATTEMPTS_FILE} was that of the replaced file; fill in the new one"
            ),
            lost,
        ),
    ];
    warnings.extend(more.into_iter().flatten());
    Ok(table.finish())
}
