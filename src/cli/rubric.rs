//! `judge report --format rubric`.

use std::path::Path;

use jiff::Timestamp;

use super::output::{deliver, is_same_place, place_for};
use super::{Failure, Status, terminal};
use crate::contest::rubric_sheet::{RubricSheet, rubric_sheet};
use crate::model::{Contest, Problem};
use crate::text;

/// For the problem called `only`, or else for all that are open. It needs no grading.
pub fn write_sheet(
    contest: &Contest,
    only: Option<&str>,
    file: Option<&Path>,
) -> Result<Status, Failure> {
    let now = Timestamp::now();
    let is_wanted = |it: &&Problem| only.map_or(it.opens_after(now).is_none(), |id| id == it.id);
    let problems = Vec::from_iter(contest.problems.iter().filter(is_wanted));
    if problems.iter().all(|it| it.rubric.is_empty()) {
        return Err(Failure::bad_input(
            "there is no rubric to fill in: put a line such as `style = 20` under [rubric] in the \
             problem.toml of a problem that is open",
        ));
    }
    let RubricSheet { table, added_rows } = rubric_sheet(contest, &problems)?;
    let rows = text::count(added_rows, "row");
    let write = |file| deliver(file, |_, out| out.write_all(table.to_text().as_bytes()));
    match file {
        // This is the one output that may go to an input, since it keeps all that was there.
        Some(file) if is_same_place(file, table.path()) => {
            if added_rows > 0 {
                write(Some(table.path()))?;
            }
            terminal::note(&format!("added {rows} to {}", file.display()));
        }
        Some(file) if place_for(file, Some(&contest.root))?.is_file() => {
            return Err(Failure::bad_input(format!(
                "{} is there already, and may hold marks: save it as adjustments.csv, or delete it",
                file.display()
            )));
        }
        _ => {
            write(file)?;
            terminal::note(&format!(
                "added {rows}: fill the sheet in, and save it as adjustments.csv"
            ));
        }
    }
    Ok(Status::Done)
}
