//! Builds a program, runs it on a case, names the verdict, scores.

mod changes;
mod standings;

pub use changes::changes;
pub use standings::standings;
