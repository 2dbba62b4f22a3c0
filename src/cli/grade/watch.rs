//! `judge grade --watch`: grades whatever arrives or changes, and rewrites the report.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::Arguments;
use crate::cli::output::{place_for, unwritable};
use crate::cli::{Failure, Status, context, terminal};
use crate::contest::{self, history};
use crate::input::names::some_of;
use crate::judge::{Session, SessionOptions};
use crate::model::{Contest, Ranking, Submission, SubmissionResult};
use crate::report::{self, Format};
use crate::store::{self, Lock, Store};
use crate::text::visible;
use crate::watch::{self, Notice, Outputs, Watch};

/// Ends only by Ctrl-C, or if it cannot begin.
pub fn run(root: &Path, arguments: &Arguments) -> Result<Status, Failure> {
    let outputs = &outputs(root, arguments)?;
    let _lock = Lock::try_for_watch(&store::folder(root))?.ok_or_else(|| {
        Failure::bad_input("another `judge grade --watch` is running on this contest")
    })?;
    if !history::exists(root) {
        refuse_to_make_late(&contest::load(root)?)?;
    }
    watch::run(&Watch {
        root,
        options: arguments.options(),
        outputs,
        cancel: context::interrupt(),
        new_session: &|contest, languages| {
            let store = Store::open(&store::folder(root), false)?;
            let problems = Vec::from_iter(&contest.problems);
            let mut options = arguments.running.options(Some(root), &problems, languages);
            options
                .hidden
                .extend(outputs.feedback.clone().filter(|it| !it.starts_with(root)));
            Session::new(SessionOptions { store, ..options })
        },
        tell: &|notice| tell(notice, root, arguments.json),
    })?;
    Ok(Status::Done)
}

/// A terminal that cannot be written to must not end the watch.
fn tell(notice: Notice, root: &Path, json: bool) {
    match notice {
        Notice::Ready => terminal::note(&format!("Watching {}; Ctrl-C ends it.", root.display())),
        Notice::Warning(warning) => terminal::warning(warning),
        Notice::Error(error) => terminal::error(error),
        Notice::Verdict(result, ranking) if json => terminal::note(&verdict_line(result, ranking)),
        Notice::Verdict(result, ranking) => {
            _ = terminal::print(&(verdict_line(result, ranking) + "\n"))
        }
        Notice::Published(grading) if json => {
            _ = terminal::print_with(|out| report::json(grading, out))
        }
        Notice::Published(_) => {}
    }
}

fn verdict_line(result: &SubmissionResult, ranking: Ranking) -> String {
    let score = match ranking {
        Ranking::Icpc => String::new(),
        Ranking::Points => format!(
            "{:>7}",
            result.score.map_or("-".into(), |it| it.to_string())
        ),
    };
    let minute = result
        .time
        .map(|it| format!("  minute {}", it.as_secs() / 60));
    let [contestant, problem] = [&result.contestant, &result.problem].map(visible);
    format!(
        "{:<4}{score}  {contestant}/{problem}{}",
        result.verdict,
        minute.unwrap_or_default()
    )
}

fn outputs(root: &Path, arguments: &Arguments) -> Result<Outputs, Failure> {
    let output = arguments.output.as_deref();
    let format = output.map(report_file).transpose()?;
    if arguments.public && format == Some(Format::EventFeed) {
        return Err(Failure::bad_input("an event feed cannot be --public"));
    }
    let report = output.map(|it| in_existing_folder(it, root)).transpose()?;
    let feedback = arguments.feedback.as_deref().map(|folder| {
        let place = in_existing_folder(folder, root)?;
        std::fs::create_dir_all(&place)
            .map_err(|it| Failure::bad_input(format!("{}: {it}", folder.display())))?;
        Ok::<_, Failure>(place)
    });
    let feedback = feedback.transpose()?;
    if report
        .as_ref()
        .is_some_and(|it| it.parent() == feedback.as_deref())
    {
        return Err(Failure::bad_input(
            "--output must lie outside --feedback, where each page is its owner's secret",
        ));
    }
    Ok(Outputs {
        report: report.zip(format),
        is_public: arguments.public,
        feedback,
    })
}

/// The watch would fail to write there again and again.
fn in_existing_folder(path: &Path, root: &Path) -> Result<PathBuf, Failure> {
    let place = place_for(path, Some(root))?;
    match place.parent().is_none_or(Path::is_dir) {
        true => Ok(place),
        false => Err(unwritable(path, ErrorKind::NotFound.into())),
    }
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
    let is_undated =
        |it: &&Submission| it.time.is_none() && it.submitted_at.is_none() && !it.flagged_late;
    let late = contest
        .submissions
        .iter()
        .filter(is_undated)
        .filter(|it| is_over || is_due(&it.problem));
    let late: Vec<String> = late.map(|it| it.path.clone()).collect();
    if late.is_empty() {
        return Ok(());
    }
    Err(Failure::bad_input(format!(
        "{}: the watch would take when it was put there for the time of handing in, \
         which is late. Give the times in submissions.csv, or grade without --watch",
        some_of(&late)
    )))
}

fn report_file(path: &Path) -> Result<Format, Failure> {
    let cause = "the name tells no format: end it in .html, .json, .csv, .md, .txt or .xml";
    Format::from_extension(path)
        .ok_or_else(|| Failure::bad_input(format!("{}: {cause}", path.display())))
}
