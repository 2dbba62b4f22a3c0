//! Grades on this machine.

use std::path::PathBuf;

use super::Arguments;
use crate::cli::progress::Progress;
use crate::cli::{Failure, context, gradebook, publish};
use crate::error::Error;
use crate::grade::{self, Baseline, Selection};
use crate::judge::{Session, SessionOptions};
use crate::model::{Contest, Grading, Scope};
use crate::store::{self, Store};

pub fn grade(contest: &Contest, scope: &Scope, arguments: &Arguments) -> Result<Grading, Failure> {
    let selection = Selection::of(contest, scope);
    let _lock = context::lock(&contest.root)?;
    gradebook::refuse_unfinished_import(&contest.root)?;
    let store = Store::open(&store::folder(&contest.root), arguments.fresh)?;
    let mut problems = grade::read_problems(&Vec::from_iter(&contest.problems))?;
    let baseline = Baseline::new(
        contest,
        &problems,
        publish::previous(contest, &selection)?,
        None,
    );
    problems.retain(|it| scope.has_problem(&it.problem.id));
    let graded = {
        let session = session(contest, &selection, arguments, store, None)?;
        let options = arguments.options();
        let mut progress = Progress::new();
        session.run(
            |event| progress.show_results(event),
            || grade::grade(&session, &mut problems, &selection.submissions, options),
        )?
    };
    drop(problems);
    publish::save(contest, graded, baseline)
}

/// `secret` is a folder outside the contest that programs must not read either.
pub fn session(
    contest: &Contest,
    selection: &Selection,
    arguments: &Arguments,
    store: Store,
    secret: Option<PathBuf>,
) -> Result<Session, Error> {
    let problems = Vec::from_iter(&contest.problems);
    let mut options =
        (arguments.running).options(Some(&contest.root), &problems, selection.languages());
    options.hidden.extend(secret);
    Session::new(SessionOptions { store, ..options })
}
