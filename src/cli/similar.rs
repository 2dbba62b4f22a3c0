//! `judge similar`.

use std::collections::HashSet;
use std::path::PathBuf;

use clap::Args;

use super::output::{deliver, place_for};
use super::{Context, Failure, Status, terminal};
use crate::model::Similarity;
use crate::similar::{self, Comparison};
use crate::{formats, report};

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
    if let Some(file) = &arguments.output {
        place_for(file, Some(&contest.root))?;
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
