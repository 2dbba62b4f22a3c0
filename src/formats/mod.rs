//! Reads problem folders of every format into a `Problem`, and `judge.toml` into `Settings`.
//!
//! A format is one module here that yields a `Problem`, and one line of `FORMATS` in `detect.rs`.

mod build_keys;
mod cms;
mod detect;
mod entry_key;
mod jury;
mod kattis;
mod native;
pub mod new_cases;
mod polygon;
mod problem_name;
mod problem_toml;
pub mod problems;
mod rubric_keys;
pub mod settings;
mod variants;
mod yaml;
mod zipped;

pub use jury::with_cases;
pub use native::{Answers, LooseLimits, generated_problem, loose_problem, tests_beside};
pub use problems::{problem, problem_folder_named, problem_folders, problem_named, problems};
pub use settings::{Settings, settings};
pub use {detect::is_problem, problems::problems_at};

#[cfg(test)]
mod tests;
