//! `judge grade --watch`: grades whatever arrives or changes, and rewrites the report.

use std::path::Path;
use std::time::Duration;

use jiff::Timestamp;

use super::{Arguments, arrivals, local};
use crate::cli::{Failure, Status, context, publish, terminal};
use crate::contest::{self, history};
use crate::error::Error;
use crate::input::names::some_of;
use crate::lms::RECORD_FILE;
use crate::model::Contest;
use crate::report::{self, Format, Freeze};
use crate::store;

/// Ends only by Ctrl-C, or by a failure of the host.
pub fn run(root: &Path, arguments: &Arguments) -> Result<Status, Failure> {
    let output = arguments
        .output
        .as_deref()
        .map(|it| report_file(it).map(|format| (it, format)))
        .transpose()?;
    if arguments.public && matches!(output, Some((_, Format::EventFeed))) {
        return Err(Failure::bad_input("an event feed cannot be --public"));
    }
    if let Ok(contest) = contest::load(root) {
        refuse_to_make_late(&contest)?;
    }
    let real = |it: &Path| {
        Some(
            std::path::absolute(it)
                .ok()?
                .parent()?
                .canonicalize()
                .ok()?
                .join(it.file_name()?),
        )
    };
    let watching = arrivals::watch(root, output.and_then(|it| real(it.0)));
    let (_watcher, changes) = watching
        .map_err(|cause| Failure::host(format!("cannot watch {}: {cause}", root.display())))?;
    while !context::interrupt().is_cancelled() {
        if changes.recv_timeout(Duration::from_millis(50)).is_err() {
            continue;
        }
        changes.try_iter().for_each(drop);
        match grade_once(root, arguments, output) {
            // The next edit may fix it, and what arrives meanwhile is still recorded.
            Err(failure) if failure.status == Status::BadInput => terminal::error(&failure.message),
            graded => graded?,
        }
        terminal::note(&format!("Watching {}; Ctrl-C ends it.", root.display()));
    }
    Err(Error::Cancelled.into())
}

/// A file that is there before the first watch was not seen to arrive, so it must not become late.
fn refuse_to_make_late(contest: &Contest) -> Result<(), Failure> {
    let now = Timestamp::now();
    let rules = &contest.rules;
    let end = rules.start.zip(rules.duration);
    let is_over =
        end.is_some_and(|(start, duration)| start.checked_add(duration).is_ok_and(|end| end < now));
    let is_due = |id: &str| {
        let problem = contest.problems.iter().find(|it| it.id == id);
        problem
            .and_then(|it| it.deadline)
            .is_some_and(|it| it.at < now)
    };
    let undated = contest
        .submissions
        .iter()
        .filter(|it| !history::is_dated(it));
    let late = undated.filter(|it| is_over || is_due(&it.problem));
    let late: Vec<String> = late.map(|it| it.path.clone()).collect();
    // What arrived while a watch was down is seen now, but what was imported may be much older.
    let has = |name| contest.root.join(name).exists();
    if late.is_empty() || (has(history::HISTORY_DIR) && !has(RECORD_FILE)) {
        return Ok(());
    }
    Err(Failure::bad_input(format!(
        "{}: the watch would take this moment for the time of handing in, which is late. Give the \
         times in submissions.csv, or grade without --watch",
        some_of(&late)
    )))
}

fn report_file(path: &Path) -> Result<Format, Failure> {
    let cause = "the name tells no format: end it in .html, .json, .csv, .md, .txt or .xml";
    Format::from_extension(path)
        .ok_or_else(|| Failure::bad_input(format!("{}: {cause}", path.display())))
}

fn grade_once(
    root: &Path,
    arguments: &Arguments,
    output: Option<(&Path, Format)>,
) -> Result<(), Failure> {
    let mut contest = contest::load(root)?;
    // A program that has no time yet may be half copied. It is judged once it is recorded.
    let named_only = |path: &str| Path::new(path).iter().count() <= 3;
    contest.submissions.retain(|it| {
        history::is_dated(it)
            || it.program.as_ref().is_err_and(|it| !it.contestants_fault)
            || !named_only(&it.path)
            || history::files_of(&root.join(&it.path)).is_none()
    });
    let grading = local::grade(&contest, &Default::default(), arguments)?;
    if let Some((path, format)) = output {
        let public = arguments
            .public
            .then(|| report::public(&grading, Freeze::Keep));
        let written = store::write_atomically(path, |out| {
            report::render_live(public.as_ref().unwrap_or(&grading), format, out)
        });
        written
            .map_err(|cause| Failure::host(format!("cannot write {}: {cause}", path.display())))?;
    }
    publish::print(&grading, arguments.json).map(drop)
}
