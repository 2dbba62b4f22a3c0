//! `judge man`.

use super::{Failure, Status};

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: clap::Command, _: &Arguments) -> Result<Status, Failure> {
    Err(Failure::host("not built yet"))
}
