//! `judge merge`.

use std::path::PathBuf;

use super::{Context, Failure, Status, context, publish};
use crate::cluster::{self, Partition, earlier_release};
use crate::error::Error;
use crate::grade::{Baseline, Selection, read_problems};

#[derive(clap::Args)]
pub struct Arguments {
    /// What `judge grade --shard` wrote: a file for each shard, in any order
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<Status, Failure> {
    let contest = crate::contest::load(&context.root()?)?;
    let files = cluster::file::read_all(&arguments.files)?;
    let scope = cluster::scope_of(&files)?;
    let selection = Selection::of(&contest, scope);
    let problems = read_problems(&Vec::from_iter(&contest.problems))?;
    let (mut problems, others): (Vec<_>, Vec<_>) = problems
        .into_iter()
        .partition(|it| scope.has_problem(&it.problem.id));
    let earlier = earlier_release::graded_submissions(&contest, &files);
    let submissions = match &earlier {
        Some(graded) => graded.iter().collect(),
        None => selection.submissions.clone(),
    };
    let legacy = earlier_release::their_fingerprints(&contest, &problems, &submissions, &files);
    let partition = Partition::new(&problems, &submissions, legacy);
    let graded = cluster::merge(&partition, files)?;
    problems.extend(others);
    let _lock = context::lock(&contest.root)?;
    super::gradebook::refuse_unfinished_import(&contest.root)?;
    let previous = publish::previous(&contest, &selection)?;
    let baseline = Baseline::new(&contest, &problems, previous, Some(&graded));
    if context::interrupt().is_cancelled() {
        return Err(Error::Cancelled.into());
    }
    publish::print(&publish::save(&contest, graded, baseline)?, arguments.json)
}
