//! `judge grade`.

use std::path::Path;

use clap::Args;

use super::context::{self, Context, Running};
use super::progress::Progress;
use super::{Failure, Status, terminal};
use crate::engine::{self, Batch, Engine, Reuse, Selection, Setup};
use crate::judging::Thoroughness;
use crate::model::{Contest, Grading, Problem, text};
use crate::store::{self, Store, StoreError};
use crate::{load, report};

#[derive(Args)]
pub struct Arguments {
    /// Grade only this problem, and keep the rest of the scoreboard; may be repeated
    #[arg(long, value_name = "ID")]
    problem: Vec<String>,
    /// Grade only this contestant, and keep the rest of the scoreboard; may be repeated
    #[arg(long, value_name = "NAME")]
    contestant: Vec<String>,
    /// Stop each submission at its first failing case; scores may then be too low
    #[arg(long)]
    fail_fast: bool,
    /// Build and run everything again, whatever is stored
    #[arg(long)]
    fresh: bool,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    running: Running,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<Status, Failure> {
    let root = context.root()?;
    let contest = load::contest(&root)?;
    let selection = select(&contest, arguments)?;
    let _lock = context::lock(&root)?;
    let store = Store::open(&store::folder(&root))?;
    let previous = previous_grading(
        &root,
        selection.submissions.len() == contest.submissions.len(),
    )?;
    let batch = grade(&contest, &selection, arguments, store)?;
    publish(&contest, batch, previous, arguments.json)
}

fn grade(
    contest: &Contest,
    selection: &Selection,
    arguments: &Arguments,
    store: Store,
) -> Result<Batch, Failure> {
    let programs = engine::programs_to_grade(
        selection.problems.iter().copied(),
        selection.submissions.iter().copied(),
    );
    let every_problem: Vec<&Problem> = contest.problems.iter().collect();
    let engine = Engine::new(Setup {
        store,
        fresh: arguments.fresh,
        ..arguments
            .running
            .setup(Some(&contest.root), &every_problem, programs)
    })?;
    let thoroughness = if arguments.fail_fast {
        Thoroughness::FailFast
    } else {
        Thoroughness::Usual
    };
    let mut progress = Progress::new();
    Ok(engine.drive(
        |event| progress.show_entries(event),
        || engine.grade(selection, thoroughness, Reuse::Usual),
    )?)
}

/// A damaged one is no obstacle to a grading that `replaces_all` of it.
pub(super) fn previous_grading(
    root: &Path,
    replaces_all: bool,
) -> Result<Option<Grading>, Failure> {
    match store::last_grading(&store::folder(root)) {
        Err(StoreError::DamagedGrading { .. }) if replaces_all => {
            terminal::warning(
                "the last grading is damaged; this one replaces it, and cannot say what changed",
            );
            Ok(None)
        }
        previous => Ok(previous?),
    }
}

/// Makes the batch part of the contest's last grading, and prints that. The caller holds the lock.
pub(super) fn publish(
    contest: &Contest,
    batch: Batch,
    previous: Option<Grading>,
    json: bool,
) -> Result<Status, Failure> {
    let grading = engine::assemble(contest, batch, previous.as_ref());
    drop(previous);
    store::save_grading(&store::folder(&contest.root), &grading)?;
    grading
        .warnings
        .iter()
        .for_each(|warning| terminal::warning(warning));
    if json {
        terminal::print_with(|stdout| report::json(&grading, stdout))?;
    } else {
        terminal::print(&report::text::scoreboard(
            &grading,
            terminal::stdout_style(),
        ))?;
    }
    Ok(Status::of_grading(&grading))
}

fn select<'a>(contest: &'a Contest, arguments: &Arguments) -> Result<Selection<'a>, Failure> {
    let named =
        |name: &String| load::problem_named(name, &contest.problems).map(|problem| &problem.id);
    let ids: Vec<&String> = arguments
        .problem
        .iter()
        .map(named)
        .collect::<Result<_, _>>()
        .map_err(Failure::bad_input)?;
    let contestants: Vec<&str> = arguments
        .contestant
        .iter()
        .map(|name| contestant_named(name, contest))
        .collect::<Result<_, _>>()?;
    let is_wanted = |problem: &String| ids.is_empty() || ids.contains(&problem);
    let submissions = contest.submissions.iter().filter(|submission| {
        is_wanted(&submission.problem)
            && (contestants.is_empty() || contestants.contains(&&*submission.contestant))
    });
    Ok(Selection {
        problems: contest
            .problems
            .iter()
            .filter(|problem| is_wanted(&problem.id))
            .collect(),
        submissions: submissions.collect(),
    })
}

/// By folder name; failing that, by folder or display name in any letter case.
fn contestant_named<'a>(name: &str, contest: &'a Contest) -> Result<&'a str, Failure> {
    let ids = || {
        contest
            .contestants
            .iter()
            .map(|contestant| contestant.id.as_str())
    };
    if let Some(id) = ids().find(|id| *id == name) {
        return Ok(id);
    }
    let key = text::name_key(name);
    let alike: Vec<&str> = contest
        .contestants
        .iter()
        .filter(|it| {
            [&it.id, &it.name]
                .iter()
                .any(|own| text::name_key(own) == key)
        })
        .map(|it| it.id.as_str())
        .collect();
    match alike[..] {
        [id] => Ok(id),
        [] => Err(Failure::bad_input(format!(
            "no contestant is called `{name}`; {}",
            load::suggestion(name, ids())
        ))),
        _ => Err(Failure::bad_input(format!(
            "`{name}` could be any of {}: give the folder's name",
            alike.join(", ")
        ))),
    }
}
