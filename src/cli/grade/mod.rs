//! `judge grade`.

mod arguments;
mod local;
mod shard;
mod slurm;
mod watch;

use std::collections::BTreeSet;

use super::context::Context;
use super::{Failure, Status, output, publish};
use crate::input::names;
use crate::model::{Contest, Scope};
use crate::{formats, text};
pub use arguments::Arguments;

pub fn run(context: &Context, arguments: &Arguments) -> Result<Status, Failure> {
    let root = context.root()?;
    if arguments.watch {
        return watch::run(&root, arguments);
    }
    for path in [
        &arguments.output,
        &arguments.progress_file,
        &arguments.store,
    ]
    .into_iter()
    .flatten()
    {
        output::place_for(path, Some(&root))?;
    }
    let contest = crate::contest::load_for(&arguments.problem, &root)?;
    let scope = scope(&contest, arguments)?;
    if let (Some(index), Some(output)) = (arguments.shard, &arguments.output) {
        return shard::run(&contest, scope, index, output, arguments);
    }
    if arguments.slurm {
        return slurm::run(&contest, &scope, arguments);
    }
    publish::print(&local::grade(&contest, &scope, arguments)?, arguments.json)
}

fn scope(contest: &Contest, arguments: &Arguments) -> Result<Scope, Failure> {
    let problems: BTreeSet<&str> = arguments
        .problem
        .iter()
        .map(|name| formats::problem_named(name, &contest.problems).map(|problem| &*problem.id))
        .collect::<Result<_, _>>()
        .map_err(Failure::bad_input)?;
    let contestants: BTreeSet<&str> = arguments
        .contestant
        .iter()
        .map(|name| contestant_named(name, contest))
        .collect::<Result<_, _>>()?;
    let [problems, contestants] =
        [problems, contestants].map(|ids| ids.into_iter().map(str::to_owned).collect());
    Ok(Scope {
        problems,
        contestants,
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
            names::suggestion(name, ids())
        ))),
        _ => Err(Failure::bad_input(format!(
            "`{name}` could be any of {}: give the folder's name",
            alike.join(", ")
        ))),
    }
}
