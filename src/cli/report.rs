//! `judge report`.

use clap::Args;

use super::{Context, Failure, Status, terminal};
use crate::report::{self, Format};
use crate::store;

#[derive(Args)]
pub struct Arguments {
    /// What to render
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<Status, Failure> {
    let grading = store::last_grading(&store::folder(&context.root()?))?;
    let grading = grading.ok_or_else(|| {
        Failure::bad_input("this contest has not been graded yet: run `judge grade`")
    })?;
    terminal::print_with(|stdout| {
        report::render(&grading, arguments.format, terminal::stdout_style(), stdout)
    })?;
    Ok(Status::Done)
}
