//! `judge check`.

mod changes;
mod jury;
mod protocol;
mod shown;
mod watch;

use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};

use super::context::{Context, Running, with_progress};
use super::output::{deliver, place_for};
use super::progress::Progress;
use super::stress::{self, Search};
use super::target::{Loaded, LooseTests, Target};
use super::{Failure, Status, terminal};
use crate::error::Error;
use crate::grade::{self, Baseline, PartialGrading};
use crate::judge::{Options, PreparedProblem, Session, diagnose_failure};
use crate::model::{
    Content, Counterexample, Grading, Shrinking, Submission, SubmissionResult, Verdict,
};
use crate::report::{self, Format};
use crate::score::StopPolicy;
use crate::stress::{StressOptions, shrink_case};
use jury::Jury;

#[derive(Args)]
#[command(group = ArgGroup::new("shrinking").args(["seed", "time", "save"]).multiple(true).requires("shrink"))]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    loose: LooseTests,
    #[command(flatten)]
    jury: Jury,
    /// Run only this case, and show its output and standard error
    #[arg(long, value_name = "NAME", conflicts_with = "shrink")]
    case: Option<String>,
    /// Stop at the first failing case
    #[arg(long)]
    fail_fast: bool,
    /// Do not run the failing case again to find the line at fault
    #[arg(long)]
    no_diagnose: bool,
    /// Judge again on every save, until Ctrl-C
    #[arg(long, conflicts_with = "save")]
    watch: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Also write a report, in the format that its extension says: .xml for JUnit
    #[arg(short, long, value_name = "FILE", conflicts_with = "watch")]
    output: Option<PathBuf>,
    #[command(flatten)]
    running: Running,
    /// Shrink the first failing case to a small input that fails in the same way
    #[arg(long, conflicts_with = "tests", help_heading = "Shrinking")]
    shrink: bool,
    #[command(flatten, next_help_heading = "Shrinking")]
    search: Search,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<Status, Failure> {
    arguments.report_format()?;
    let mut loaded = arguments.load(context)?;
    arguments.refuse_to_overwrite(&loaded)?;
    if arguments.watch {
        return watch::run(context, arguments, loaded);
    }
    let new_case = arguments.search.new_case(loaded.problem())?;
    let session = loaded.session(&arguments.running, arguments.shrink)?;
    arguments.settle(&session, &mut loaded)?;
    let mut problems = grade::read_problems(&[loaded.problem()])?;
    let (submissions, options) = ([loaded.submission()], arguments.options());
    let graded = with_progress(&session, || {
        grade::grade(&session, &mut problems, &submissions, options)
    })?;
    let (status, found) =
        arguments.conclude(&session, &loaded, &problems[0], loaded.submission(), graded)?;
    if let Some(new_case) = new_case {
        new_case.write(found.as_ref())?;
    }
    Ok(status)
}

impl Arguments {
    fn load(&self, context: &Context) -> Result<Loaded, Failure> {
        let mut loaded = self.target.load(context, &self.loose, self.jury.needs())?;
        self.jury.install(&mut loaded)?;
        Ok(loaded)
    }

    /// The changes to the problem for which programs must be run.
    fn settle(&self, session: &Session, loaded: &mut Loaded) -> Result<(), Failure> {
        if let Some(name) = &self.case {
            shown::keep_case(name, session, loaded)?;
        }
        self.jury.find_protocols(session, loaded)
    }

    fn report_format(&self) -> Result<Option<Format>, Failure> {
        let format = |file: &PathBuf| {
            Format::from_extension(file).ok_or_else(|| {
                Failure::bad_input(format!(
                    "{}: the name tells no format: end it in .xml, .json, .html, .md, .csv or .txt",
                    file.display()
                ))
            })
        };
        self.output.as_ref().map(format).transpose()
    }

    /// Bare tests and the program may lie anywhere, and so outside what a contest is read from.
    fn refuse_to_overwrite(&self, loaded: &Loaded) -> Result<(), Failure> {
        let Some(file) = &self.output else {
            return Ok(());
        };
        let real = place_for(file, loaded.root.as_deref())?;
        let is_it = |it: &Path| it.canonicalize().is_ok_and(|it| it == real);
        if is_it(&self.target.file) || files_read(loaded).into_iter().any(is_it) {
            return Err(Failure::bad_input(format!(
                "{} belongs to a test or a program, and the report would replace it: give --output \
                 another name",
                file.display()
            )));
        }
        Ok(())
    }

    fn options(&self) -> Options<'static> {
        Options {
            stop: if self.fail_fast {
                StopPolicy::FailFast
            } else {
                StopPolicy::ByGroup
            },
            always_run: true,
            planned: true,
            keeps_printed: self.case.is_some(),
            ..Options::default()
        }
    }

    /// Prints the result, then the line at fault, and shrinks the failure if that was asked for.
    fn conclude(
        &self,
        session: &Session,
        loaded: &Loaded,
        problem: &PreparedProblem,
        submission: &Submission,
        graded: PartialGrading,
    ) -> Result<(Status, Option<Counterexample>), Failure> {
        let mut grading = grade::assemble(&loaded.contest, graded, Baseline::default());
        terminal::warnings(&grading.warnings);
        let style = terminal::stdout_style();
        if !self.json {
            terminal::print(&self.text(&grading, style))?;
        }
        let advice = match self.no_diagnose {
            true => Vec::new(),
            false => diagnose(session, problem, submission, &mut grading.results[0])?,
        };
        if !self.json {
            let result = &grading.results[0];
            terminal::print(&report::text::diagnosis(result, &grading, style))?;
        }
        terminal::warnings(&advice);
        grading.warnings.extend(advice);
        let unanswered = shown::run_unanswered(session, loaded, submission)?;
        if !self.json {
            terminal::print(&shown::unanswered_text(&unanswered, style))?;
        }
        // Only a case of the problem can be shrunk.
        let failed = status(&grading.results[0]) == Status::FoundFailure;
        shown::add_unanswered(&mut grading.results[0], unanswered);
        let status = status(&grading.results[0]);
        if let Some(format) = self.report_format()? {
            deliver(self.output.as_deref(), |style, out| {
                report::render(&grading, format, style, out)
            })?;
        }
        if !self.shrink {
            if self.json {
                terminal::print_with(|stdout| report::json(&grading, stdout))?;
            }
            return Ok((status, None));
        }
        let options = self.search.options();
        let found = match failed {
            true => shrink(session, loaded, submission, options, &mut grading)?,
            false => None,
        };
        let seeded = (found.as_ref()).is_some_and(|it| it.shrinking == Shrinking::NoValidator);
        let command = stress::command(
            &["check", "--shrink"],
            loaded,
            options,
            seeded,
            &self.running,
        );
        if self.json {
            stress::print_json(&grading, found.as_ref(), &command)?;
        } else if let Some(found) = &found {
            let text = report::text::stress::counterexample(found, &command, style);
            terminal::print(&format!("\n{text}"))?;
        }
        Ok((status, found))
    }

    /// Empty where the program was built, and no case has an answer.
    fn text(&self, grading: &Grading, style: report::Style) -> String {
        let mut result = grading.results[0].clone();
        if result.cases.is_empty() && !result.verdict.is_failure() {
            return String::new();
        }
        let chosen = result.cases.first_mut().filter(|_| self.case.is_some());
        let printed = chosen.map(|it| report::text::printed(&shown::take_printed(it), style));
        report::text::check(&result, &grading.problems[0], style) + &printed.unwrap_or_default()
    }
}

fn files_read(loaded: &Loaded) -> Vec<&Path> {
    let (problem, mut files) = (loaded.problem(), Vec::new());
    for case in problem.cases.iter().chain(&loaded.unanswered) {
        let effects = case.effects.iter();
        let expected = effects.clone().flat_map(|it| it.files.iter().flatten());
        files.push(&case.input);
        files.extend(case.answer.iter().chain(&case.interaction));
        files.extend(effects.flat_map(|it| &it.stderr));
        files.extend(case.files.iter().chain(expected).map(|it| &it.1));
    }
    let programs = (problem.jury_programs().chain(&problem.generator))
        .chain(problem.validators.iter().flat_map(|it| &it.program))
        .chain(&loaded.submission().program);
    for file in programs.flat_map(|it| &it.files) {
        if let Content::OnDisk(path) = &file.content {
            files.push(path);
        }
    }
    files.into_iter().map(PathBuf::as_path).collect()
}

fn diagnose(
    session: &Session,
    problem: &PreparedProblem,
    submission: &Submission,
    result: &mut SubmissionResult,
) -> Result<Vec<String>, Error> {
    if status(result) != Status::FoundFailure {
        return Ok(Vec::new());
    }
    let mut progress = Progress::saying("looking for the line at fault");
    session.run(
        |event| progress.show(event),
        || diagnose_failure(session, problem, submission, result),
    )
}

/// A case that cannot be shrunk has failed all the same, so the reason is only a warning.
fn shrink(
    session: &Session,
    loaded: &Loaded,
    submission: &Submission,
    options: StressOptions,
    grading: &mut Grading,
) -> Result<Option<Counterexample>, Error> {
    let result = &grading.results[0];
    let Some(failed) = result.first_failure() else {
        return Ok(None);
    };
    let (problem, mut warnings) = (loaded.problem(), Vec::new());
    let shrunk = with_progress(session, || {
        shrink_case(session, problem, submission, failed, options, &mut warnings)
    });
    let found = match shrunk {
        Ok(found) => Some(found),
        Err(Error::Input(why) | Error::Host(why)) => {
            warnings.push(format!("case {} cannot be shrunk: {why}", failed.name));
            None
        }
        Err(error) => return Err(error),
    };
    terminal::warnings(&warnings);
    grading.warnings.extend(warnings);
    Ok(found)
}

fn status(result: &SubmissionResult) -> Status {
    match result.verdict {
        Verdict::JudgeError => Status::JudgeFailed,
        Verdict::Skipped => Status::Done,
        _ if result.solved => Status::Done,
        _ => Status::FoundFailure,
    }
}
