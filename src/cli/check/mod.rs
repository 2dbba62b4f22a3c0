//! `judge check`.

mod changes;
mod watch;

use clap::{ArgGroup, Args};

use super::context::{Context, Running};
use super::progress::Progress;
use super::stress::{self, Search};
use super::target::{Loaded, LooseTests, Target};
use super::{Failure, Status, terminal};
use crate::engine::stress::{ActivityBoard, Plan, programs_to_stress};
use crate::engine::{self, Batch, Engine, EngineError, Reuse, Selection};
use crate::judging::Thoroughness;
use crate::model::{Counterexample, Grading, Shrinking, Submission, SubmissionResult, Verdict};
use crate::report;

#[derive(Args)]
#[command(group = ArgGroup::new("shrinking").args(["seed", "time", "save"]).multiple(true).requires("shrink"))]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    loose: LooseTests,
    /// Stop at the first failing case
    #[arg(long)]
    fail_fast: bool,
    /// Judge again on every save, until Ctrl-C
    #[arg(long, conflicts_with = "save")]
    watch: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    running: Running,
    /// Shrink the first failing case to a small input that fails in the same way
    #[arg(long, conflicts_with = "tests", help_heading = "Shrinking")]
    shrink: bool,
    #[command(flatten, next_help_heading = "Shrinking")]
    search: Search,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<Status, Failure> {
    let loaded = arguments.target.load(context, &arguments.loose)?;
    if arguments.watch {
        return watch::run(context, arguments, loaded);
    }
    let new_case = arguments.search.new_case(loaded.problem())?;
    let engine = arguments.engine(&loaded)?;
    let selection = Selection {
        problems: vec![loaded.problem()],
        submissions: vec![loaded.submission()],
    };
    let mut progress = Progress::new();
    let batch = engine.drive(
        |event| progress.show(event),
        || engine.grade(&selection, arguments.thoroughness(), Reuse::BuildOnly),
    )?;
    drop(progress);
    let status = status(&batch.results[0]);
    let found = arguments.conclude(&engine, &loaded, loaded.submission(), batch)?;
    if let Some(new_case) = new_case {
        new_case.write(found.as_ref())?;
    }
    Ok(status)
}

impl Arguments {
    fn thoroughness(&self) -> Thoroughness {
        match self.fail_fast {
            true => Thoroughness::FailFast,
            false => Thoroughness::Usual,
        }
    }

    fn engine(&self, loaded: &Loaded) -> Result<Engine, Failure> {
        let (problem, submission) = (loaded.problem(), loaded.submission());
        let programs = match self.shrink {
            true => programs_to_stress(problem, submission),
            false => engine::programs_to_grade([problem], [submission]),
        };
        loaded.engine(&self.running, programs)
    }

    /// Prints the result, and shrinks its failure if that was asked for.
    fn conclude(
        &self,
        engine: &Engine,
        loaded: &Loaded,
        submission: &Submission,
        batch: Batch,
    ) -> Result<Option<Counterexample>, Failure> {
        let mut grading = engine::assemble(&loaded.contest, batch, engine::Outset::default());
        grading.warnings.iter().for_each(|it| terminal::warning(it));
        let style = terminal::stdout_style();
        if !self.json {
            let (result, problem) = (&grading.results[0], &grading.problems[0]);
            terminal::print(&report::text::check(result, problem, style))?;
        }
        if !self.shrink {
            if self.json {
                terminal::print_with(|stdout| report::json(&grading, stdout))?;
            }
            return Ok(None);
        }
        let plan = self.search.plan();
        let found = shrink(engine, loaded, submission, plan, &mut grading)?;
        let seeded = (found.as_ref()).is_some_and(|it| it.shrinking == Shrinking::NoValidator);
        let command = stress::command(&["check", "--shrink"], loaded, plan, seeded, &self.running);
        if self.json {
            stress::print_json(&grading, found.as_ref(), &command)?;
        } else if let Some(found) = &found {
            let text = report::text::stress::counterexample(found, &command, style);
            terminal::print(&format!("\n{text}"))?;
        }
        Ok(found)
    }
}

/// A case that cannot be shrunk has failed all the same, so the reason is only a warning.
fn shrink(
    engine: &Engine,
    loaded: &Loaded,
    submission: &Submission,
    plan: Plan,
    grading: &mut Grading,
) -> Result<Option<Counterexample>, EngineError> {
    let result = &grading.results[0];
    let Some(failed) = (result.first_failure()).filter(|_| status(result) == Status::FoundFailure)
    else {
        return Ok(None);
    };
    let (board, progress) = (ActivityBoard::default(), Progress::new());
    let shrunk = engine.drive(
        |_| progress.show_activity(board.read()),
        || engine.shrink_case(loaded.problem(), submission, failed, plan, &board),
    );
    drop(progress);
    let (found, warnings) = match shrunk {
        Ok((found, warnings)) => (Some(found), warnings),
        Err(EngineError::Contest(why) | EngineError::Host(why)) => (
            None,
            vec![format!("case {} cannot be shrunk: {why}", failed.name)],
        ),
        Err(error) => return Err(error),
    };
    warnings.iter().for_each(|it| terminal::warning(it));
    grading.warnings.extend(warnings);
    Ok(found)
}

fn status(result: &SubmissionResult) -> Status {
    match result.verdict {
        Verdict::JudgeError => Status::JudgeFailed,
        _ if result.solved => Status::Done,
        _ => Status::FoundFailure,
    }
}
