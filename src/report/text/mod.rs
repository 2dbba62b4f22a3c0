//! Reports for a terminal. Text from outside is made visible here, whatever was done to it before.

mod check;
mod diagnosis;
mod explanation;
mod layout;
mod printed;
mod scoreboard;
pub mod similar;
pub mod stress;
mod table;
#[cfg(test)]
mod tests;
pub mod verify;

pub use check::{CaseColumns, case_line, check};
pub use diagnosis::diagnosis;
pub use explanation::explanation;
pub use layout::Style;
pub use printed::{printed, unanswered};
pub use scoreboard::{report, scoreboard};
