//! Divides a contest into shards and puts their results together.

mod agreement;
mod checks;
mod grade;
mod limits;
mod merge;
mod survey;

pub use agreement::ShardFile;
pub use checks::scope_of;
pub use grade::Assignment;
pub use limits::regrade_for_limits;
pub use merge::merge;
pub use survey::Survey;

/// Shards of different releases may judge differently, so they are never merged.
const RELEASE: &str = env!("CARGO_PKG_VERSION");
