//! Builds a program, runs it on a case, names the verdict, scores.

mod build;
mod changes;
mod checker;
mod command;
mod data;
mod elf;
mod ending;
mod fault;
mod interactive;
mod java;
mod limits;
mod ruling;
mod score;
mod source;
mod standings;
mod tool;
mod toolchain;
mod trial;
mod worker;

pub use build::{Build, Executable};
pub use changes::changes;
pub use checker::{Jury, Referee};
pub use data::Data;
pub use fault::Fault;
pub use limits::{Allowance, Attempt};
pub use score::{Thoroughness, score};
pub use source::{BuildFailure, Recipe, Source};
pub use standings::standings;

pub use toolchain::Toolchain;
pub use trial::{Judged, Trial};
pub use worker::Worker;

use crate::model::Digest;

/// Part of every key. Raise it with any change that can alter a build or a verdict, so that what
/// an earlier release stored is computed again.
const RULES_VERSION: u32 = 1;

/// Of a build and of how it is started.
pub fn run_key(build: Digest, recipe: &Recipe) -> Digest {
    let start = recipe.language().map(|language| {
        (
            &language.run,
            &language.out_of_memory,
            language.memory_allowance.as_u64(),
        )
    });
    Digest::of(&(build, start))
}
