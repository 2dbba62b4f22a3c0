//! `judge similar`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::Args;

use super::report::deliver;
use super::{Context, Failure, Status, terminal};
use crate::contest::history::HISTORY_DIR;
use crate::model::{Contest, Similarity};
use crate::similar::{self, Comparison};
use crate::{formats, report, store};

#[derive(Args)]
pub struct Arguments {
    /// Compare only the submissions to this problem; may be repeated
    #[arg(long, value_name = "ID")]
    problem: Vec<String>,
    /// List the pairs that are at least this alike, from 0 to 1. With 0, every pair
    #[arg(long, value_name = "X", value_parser = fraction, default_value_t = similar::DEFAULT_LEAST.fraction())]
    min_similarity: f64,
    /// Also write an HTML page with each pair side by side
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print JSON instead of text
    #[arg(long)]
    json: bool,
}

fn fraction(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|it| (0.0..=1.0).contains(it));
    number.ok_or("it must be a number from 0 to 1, such as 0.8")
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<Status, Failure> {
    let contest = crate::contest::load_for(&arguments.problem, &context.root()?)?;
    let named = (arguments.problem.iter())
        .map(|name| formats::problem_named(name, &contest.problems).map(|it| &it.id));
    let named: HashSet<_> = (named.collect::<Result<_, _>>()).map_err(Failure::bad_input)?;
    if let Some(file) = (arguments.output.as_ref()).filter(|it| may_be_input(it, &contest)) {
        return Err(Failure::bad_input(format!(
            "{} may be one of the contest's own files: give --output a new name, outside the \
             folders of the problems and submissions",
            file.display()
        )));
    }
    terminal::warnings(&contest.warnings);
    let least = Similarity::new(arguments.min_similarity);
    let comparison = Comparison::new(&contest, least, |it| {
        named.is_empty() || named.contains(&it.problem)
    });
    let found = &comparison.found;
    if let Some(file) = &arguments.output {
        let read = |pair: &_| comparison.side_by_side(pair);
        deliver(Some(file), |_, out| {
            report::similar_page(&contest, found, read, out)
        })?;
    }
    deliver(None, |style, out| match arguments.json {
        true => report::similar::json(found, out),
        false => report::text::similar::write(found, style, out),
    })?;
    Ok(Status::Done)
}

/// Links let an input lie anywhere, so nothing is replaced but a page or an empty file.
fn may_be_input(file: &Path, contest: &Contest) -> bool {
    let Ok(given) = std::path::absolute(file) else {
        return false;
    };
    let real = given.canonicalize().ok();
    let is_page = |it: &Path| report::Format::from_extension(it) == Some(report::Format::Html);
    let has_content = |it: &Path| it.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
    let folder = given.parent().and_then(|it| it.canonicalize().ok());

    let root = &contest.root;
    let named = ["problems", "submissions", HISTORY_DIR].map(|it| root.join(it));
    let problems = contest.problems.iter().map(|it| it.dir.clone());
    let programs = (contest.submissions.iter()).map(|it| root.join(&it.path));
    let inputs = (named.into_iter().chain([store::folder(root)])).chain(problems.chain(programs));
    let mut inputs = inputs.filter_map(|it| it.canonicalize().ok());
    // An empty settings file is still the contest's.
    let is_beside_settings = |it: &Path| it.parent() == Some(root);
    (real.as_deref()).is_some_and(|it| !is_page(it) && (has_content(it) || is_beside_settings(it)))
        || inputs.any(|input| real.iter().chain(&folder).any(|it| it.starts_with(&input)))
}
