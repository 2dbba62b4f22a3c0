//! `judge verify`.

use super::{Failure, Status};

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: &super::Context, _: &Arguments) -> Result<Status, Failure> {
    Err(Failure::host("not built yet"))
}
