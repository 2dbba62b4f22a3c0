//! `judge check`.

use clap::Args;

use super::context::{self, Context, Running};
use super::progress::Progress;
use super::target::{LooseTests, Target};
use super::{Failure, Status, terminal};
use crate::engine::{self, Engine, Reuse, Selection, Setup};
use crate::judging::Thoroughness;
use crate::model::{SubmissionResult, Verdict};
use crate::report;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    loose: LooseTests,
    /// Stop at the first failing case
    #[arg(long)]
    fail_fast: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    running: Running,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<Status, Failure> {
    let loaded = arguments.target.load(context, &arguments.loose)?;
    let (root, problem, submission) = (
        loaded.root.as_deref(),
        loaded.problem(),
        loaded.submission(),
    );
    let setup = arguments.running.setup(
        root,
        &[problem],
        engine::programs_to_grade([problem], [submission]),
    );
    let engine = Engine::new(Setup {
        store: context::store_if_usable(root)?,
        ..setup
    })?;
    let selection = Selection {
        problems: vec![problem],
        submissions: vec![submission],
    };
    let thoroughness = if arguments.fail_fast {
        Thoroughness::FailFast
    } else {
        Thoroughness::Usual
    };
    let mut progress = Progress::new();
    let batch = engine.drive(
        |event| progress.show(event),
        || engine.grade(&selection, thoroughness, Reuse::BuildOnly),
    )?;
    drop(progress);

    let grading = engine::assemble(&loaded.contest, batch, None);
    grading
        .warnings
        .iter()
        .for_each(|warning| terminal::warning(warning));
    if arguments.json {
        terminal::print_with(|stdout| report::json(&grading, stdout))?;
    } else {
        terminal::print(&report::text::check(
            &grading.results[0],
            &grading.problems[0],
            terminal::stdout_style(),
        ))?;
    }
    Ok(status(&grading.results[0]))
}

fn status(result: &SubmissionResult) -> Status {
    match result.verdict {
        Verdict::JudgeError => Status::JudgeFailed,
        _ if result.solved => Status::Done,
        _ => Status::FoundFailure,
    }
}
