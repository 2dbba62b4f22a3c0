//! Finds the line at fault, from what a compiler or a failed run said, or by running it again.
//!
//! It parses nothing: `language` reads the messages and the sources. Only `rerun` starts programs.

mod compile;
mod explain;
mod files;
mod mistakes;
mod rerun;
#[cfg(test)]
mod tests;

pub use compile::{errors_for_author, explain_compile_error, plain_error};
pub use explain::{explain_run, explain_test};
pub use files::ProgramFiles;
pub use rerun::{Finding, Rerun, has_valgrind};
