//! Judges one program on one problem. `judge_program` is the one way in.

mod answers;
mod case;
mod compile_errors;
mod constant_answer;
mod diagnosis;
mod doubt;
mod events;
mod grader;
mod hidden;
mod inputs;
mod listing;
mod parts;
mod prepare;
mod problem;
mod program;
mod public_message;
mod runs;
mod session;
mod task;
pub mod time_limit;
mod time_slice;
mod verdict;
mod warnings;

pub use answers::expect_the_same;
pub use case::{RunResult, check_given_output, judge_case};
pub use diagnosis::diagnose_failure;
pub use events::{Event, ResultSummary};
pub use hidden::hidden_paths;
pub use inputs::{build_validator, generate_inputs, validate_once};
pub use listing::listed;
pub use prepare::{prepare, try_prepare};
pub use problem::PreparedProblem;
pub use program::{Candidate, Judgement, judge_program};
pub use runs::Options;
pub use session::{Session, SessionOptions};
pub use time_slice::TimeSlice;
