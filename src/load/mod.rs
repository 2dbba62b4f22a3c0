//! Reads folders into checked types.

mod attempts;
mod clean;
mod contest;
mod dates;
mod error;
mod files;
pub mod import;
mod languages;
mod names;
mod native;
mod package;
mod problems;
mod program;
mod roster;
mod settings;
mod submissions;
mod table;
mod toml_file;
mod values;

pub use clean::{clean_source, clean_text};
pub use contest::{contest, find_root};
pub use error::LoadError;
pub use files::{is_build_product, is_litter};
pub use names::suggestion;
pub use native::{LooseLimits, loose_problem};
pub use problems::{problem, problem_folder_named, problem_folders, problem_named, problems};
pub use program::submission_program;
pub use settings::{Settings, settings};
pub use table::Table;

#[cfg(test)]
mod tests;
