//! `judge report`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::Args;
use jiff::Timestamp;

use super::gradebook::FormatChoice;
use super::output::{deliver, place_for, unwritable};
use super::{Context, Failure, Status, gradebook, rubric, terminal};
use crate::grade::{self, Rescored};
use crate::input::names::some_of;
use crate::lms::{self, ImportRecord};
use crate::model::{Contest, Grading, Problem};
use crate::report::{self, EventFeed, Format, Freeze};
use crate::store::{self, Lock};
use crate::{contest, formats, text};

#[derive(Args)]
pub struct Arguments {
    /// What to render [default: what the extension of --output says, or text]
    #[arg(long, value_enum)]
    format: Option<FormatChoice>,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Write a page for each contestant into this folder, with nothing of the secret cases; with
    /// --format canvas or moodle, into this zip
    #[arg(long, value_name = "PATH", conflicts_with = "output")]
    feedback: Option<PathBuf>,
    /// Leave out every case, source, message and comment, and keep the contest's freeze
    #[arg(long, conflicts_with = "feedback")]
    public: bool,
    /// With --public: also show the results of the attempts after the freeze
    #[arg(long, requires = "public")]
    unfreeze: bool,
    /// Report this problem alone, as one assignment
    #[arg(long, value_name = "ID")]
    problem: Option<String>,
    #[command(flatten)]
    gradebook: gradebook::Options,
}

impl Arguments {
    fn file(&self) -> Option<&Path> {
        self.output
            .as_deref()
            .filter(|&path| path != Path::new("-"))
    }

    /// The contest as it is now, and the id of the problem that was asked for.
    fn load(&self, root: &Path) -> Result<(Contest, Option<String>), Failure> {
        let contest = contest::load_for(self.problem.as_slice(), root)?;
        let named = |name: &String| formats::problem_named(name, &contest.problems);
        let only = self.problem.as_ref().map(named).transpose();
        let only = only.map_err(Failure::bad_input)?.map(|it| it.id.clone());
        Ok((contest, only))
    }

    /// `None` for a course platform's file, and for the rubric's sheet.
    fn format(&self) -> Result<Option<Format>, Failure> {
        match (self.format, self.file()) {
            (Some(FormatChoice::Report(format)), _) => Ok(Some(format)),
            (Some(_), _) => Ok(None),
            (None, None) => Ok(Some(Format::Text)),
            (None, Some(file)) => Format::from_extension(file).map(Some).ok_or_else(|| {
                Failure::bad_input(format!(
                    "{}: the name tells no format: end it in .txt, .json, .html, .csv, .md or \
                     .xml, or give --format",
                    file.display()
                ))
            }),
        }
    }
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<Status, Failure> {
    let format = arguments.format()?;
    if arguments.public && matches!(format, None | Some(Format::EventFeed)) {
        let cause = "--public cannot be used with this --format, which holds the final results";
        return Err(Failure::bad_input(cause));
    }
    let (root, feedback) = (context.root()?, arguments.feedback.as_deref());
    let platform = (arguments.gradebook).platform(arguments.format, feedback.is_some())?;
    if arguments.format == Some(FormatChoice::Rubric) {
        let (contest, only) = arguments.load(&root)?;
        return rubric::write_sheet(&contest, only.as_deref(), arguments.file());
    }
    if let Some(path) = feedback.or(arguments.file()) {
        place_for(path, Some(&root))?;
    }
    let stored = store::last_grading(&store::folder(&root))?.ok_or_else(|| {
        Failure::bad_input("this contest has not been graded yet: run `judge grade`")
    })?;
    let has_marks_to_hand_out = platform.is_some() || feedback.is_some();
    if has_marks_to_hand_out {
        gradebook::refuse_unfinished_import(&root)?;
    }
    let (contest, only) = arguments.load(&root)?;
    let contest = narrowed(contest, only.as_deref());
    if has_marks_to_hand_out || (arguments.public && only.is_some()) {
        refuse_unopened(&contest)?;
    }
    if platform.is_some() || only.is_some() {
        refuse_never_graded(&contest, &stored)?;
    }
    let mut grading = current_grading(&contest, stored)?;
    let record = ImportRecord::read(&root)?;
    lms::mark_pending(&mut grading, &record);
    let upload = platform.map(|platform| {
        let only = grading.problems.first().filter(|_| only.is_some());
        match feedback {
            Some(_) => gradebook::feedback_zip(&grading, only, &record, platform),
            None => (arguments.gradebook).grade_file(&grading, only, &record, platform),
        }
    });
    let upload = upload.transpose()?;
    let holds_warnings = matches!(
        format,
        Some(Format::Text | Format::Markdown | Format::Html | Format::Json)
    );
    if arguments.feedback.is_some() || arguments.public || !holds_warnings {
        terminal::warnings(&grading.warnings);
    }
    if arguments.public {
        let freeze = match arguments.unfreeze {
            true => Freeze::Lift,
            false => Freeze::Keep,
        };
        grading = report::public(&grading, freeze);
    } else if holds_warnings && feedback.is_none() && format != Some(Format::Json) {
        crate::similar::add_to_grading(&contest, &mut grading);
    }
    match (upload, feedback, format) {
        (Some(bytes), zip, _) => deliver(zip.or(arguments.file()), |_, out| out.write_all(&bytes))?,
        (None, Some(folder), _) => write_feedback(&grading, folder)?,
        (None, None, Some(Format::EventFeed)) => {
            let feed = EventFeed::new(&grading).map_err(Failure::bad_input)?;
            deliver(arguments.file(), |_, out| feed.write(out))?
        }
        (None, None, format) => deliver(arguments.file(), |style, out| {
            report::render(&grading, format.unwrap_or(Format::Text), style, out)
        })?,
    }
    Ok(Status::Done)
}

/// The last grading, with the marks that the contest's files give now.
fn current_grading(contest: &Contest, stored: Grading) -> Result<Grading, Failure> {
    let Rescored { grading, outdated } = grade::rescore(contest, stored)?;
    // A watch is about to grade them, and until then they are pending.
    if outdated.is_empty() || Lock::is_watched(&store::folder(&contest.root)) {
        return Ok(grading);
    }
    let marks = outdated
        .iter()
        .map(|(who, problem)| format!("{who}/{problem}"));
    Err(Failure::bad_input(format!(
        "{}: the submission or its problem has changed since the last grading: run `judge grade`",
        some_of(&Vec::from_iter(marks))
    )))
}

/// There must be something to hand out.
fn refuse_unopened(contest: &Contest) -> Result<(), Failure> {
    let now = Timestamp::now();
    if contest
        .problems
        .iter()
        .any(|it| it.opens_after(now).is_none())
    {
        return Ok(());
    }
    let ids = Vec::from_iter(contest.problems.iter().map(|it| it.id.clone()));
    Err(Failure::bad_input(format!(
        "{}: not open yet, so nothing of it is handed out: see its `opens`",
        some_of(&ids)
    )))
}

/// A grade would be scaled to a maximum that lacks the problem's points.
fn refuse_never_graded(contest: &Contest, stored: &Grading) -> Result<(), Failure> {
    let now = Timestamp::now();
    let is_wanted = |it: &&Problem| it.opens_after(now).is_none() || contest.problems.len() == 1;
    let mut wanted = contest.problems.iter().filter(is_wanted);
    match wanted.find(|new| stored.problems.iter().all(|it| it.id != new.id)) {
        None => Ok(()),
        Some(Problem { id, .. }) => Err(Failure::bad_input(format!(
            "the last grading has no problem `{id}`: run `judge grade`"
        ))),
    }
}

/// With only the problem that was asked for, if one was.
fn narrowed(mut contest: Contest, id: Option<&str>) -> Contest {
    let is_kept = |problem: &str| id.is_none_or(|id| id == problem);
    contest.problems.retain(|it| is_kept(&it.id));
    contest.submissions.retain(|it| is_kept(&it.problem));
    contest.rules.adjustments.retain(|it| is_kept(&it.problem));
    contest
}

fn write_feedback(grading: &Grading, folder: &Path) -> Result<(), Failure> {
    std::fs::create_dir_all(folder).map_err(|cause| unwritable(folder, cause))?;
    let found = std::fs::read_dir(folder).map_err(|cause| unwritable(folder, cause))?;
    let mut others: BTreeSet<PathBuf> = found.flatten().map(|entry| entry.path()).collect();
    for page in report::feedback_pages(grading) {
        let (name, page) = page.map_err(Failure::host)?;
        let file = folder.join(name);
        others.remove(&file);
        deliver(Some(&file), |_, out| out.write_all(page.as_bytes()))?;
    }
    others.retain(|file| file.extension().is_some_and(|ending| ending == "html"));
    for file in others.iter().map(|it| it.display()) {
        terminal::warning(&format!(
            "{file} is not of this grading, and was left as it is"
        ));
    }
    let pages = text::count(grading.standings.len(), "page");
    terminal::note(&format!("wrote {pages} to {}", folder.display()));
    Ok(())
}
