//! `judge clean`.

use clap::Args;

use super::{Context, Failure, Status, context, terminal};
use crate::store;

#[derive(Args)]
pub struct Arguments {
    /// Also remove the last grading, which `judge report` renders
    #[arg(long)]
    all: bool,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<Status, Failure> {
    let root = context.root()?;
    let _lock = context::lock(&root)?;
    let freed = store::clean(&store::folder(&root), arguments.all)?;
    terminal::print(&format!("Freed {freed}.\n"))?;
    Ok(Status::Done)
}
