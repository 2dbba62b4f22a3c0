//! `judge kit`.

use std::path::PathBuf;

use clap::Args;
use jiff::Timestamp;

use super::context::{self, Context, Running};
use super::init::write_new_files;
use super::{Failure, Status, output, terminal};
use crate::formats::problems::problems_for;
use crate::grade::{Selection, read_problems};
use crate::input::names::shown;
use crate::judge::{Session, SessionOptions, try_prepare};
use crate::model::Problem;
use crate::{formats, kit, text};

#[derive(Args)]
pub struct Arguments {
    /// The folder to write, which must be new or empty
    dir: PathBuf,
    /// Hand out only this problem; may be repeated [default: all that are open]
    #[arg(long, value_name = "ID")]
    problem: Vec<String>,
    #[command(flatten)]
    running: Running,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<Status, Failure> {
    let (root, dir) = (context.root()?, &arguments.dir);
    output::place_for(dir, Some(&root))?;
    if dir.read_dir().is_ok_and(|mut it| it.next().is_some()) {
        let dir = dir.display();
        return Err(Failure::bad_input(format!(
            "{dir} is not empty, and what is there would be handed out too"
        )));
    }
    let mut warnings = Vec::new();
    let settings = formats::settings(Some(&root))?;
    let problems = problems_for(&arguments.problem, &root, &settings, &mut warnings)?;
    let selection = Selection {
        problems: handed_out(&problems, &arguments.problem, &mut warnings)?,
        submissions: Vec::new(),
    };
    let session = Session::new(SessionOptions {
        store: context::store_if_usable(Some(&root), false)?,
        ..(arguments.running).options(Some(&root), &selection.problems, selection.languages())
    })?;
    let mut prepared = read_problems(&selection.problems)?;
    context::with_progress(&session, || {
        (prepared.iter_mut()).try_for_each(|it| try_prepare(&session, it))
    })?;

    let kit = kit::kit(&root, &prepared)?;
    terminal::warnings(warnings.iter().chain(&kit.warnings));
    if !kit.has_problem() {
        return Err(Failure::bad_input(
            "no problem has a public test: put some in tests/sample/",
        ));
    }
    let files = kit.files.iter().map(|it| (dir.join(&it.0), &it.1[..]));
    write_new_files(&files.collect::<Vec<_>>())?;
    terminal::print(&format!(
        "Wrote {} to {}. Students check their work there with:\n  judge check FILE\n",
        text::count(kit.files.len(), "file"),
        text::visible(dir.as_os_str().as_encoded_bytes())
    ))?;
    Ok(Status::Done)
}

/// Those that are named, or else all that are open.
fn handed_out<'a>(
    problems: &'a [Problem],
    names: &[String],
    warnings: &mut Vec<String>,
) -> Result<Vec<&'a Problem>, Failure> {
    let named = names
        .iter()
        .map(|it| Ok(&formats::problem_named(it, problems)?.id));
    let named = named
        .collect::<Result<Vec<_>, String>>()
        .map_err(Failure::bad_input)?;
    let wanted = problems
        .iter()
        .filter(|it| names.is_empty() || named.contains(&&it.id));
    let now = Timestamp::now();
    let (open, unopened): (Vec<_>, Vec<_>) = wanted.partition(|it| it.opens_after(now).is_none());
    for Problem { id, .. } in unopened {
        let id = shown(id);
        if open.is_empty() || !names.is_empty() {
            return Err(Failure::bad_input(format!(
                "{id}: not open yet, so nothing of it is handed out: see its `opens`"
            )));
        }
        warnings.push(format!("{id} is left out, as it is not open yet"));
    }
    Ok(open)
}
