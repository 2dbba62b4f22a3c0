//! Scores and ranks results. Everything here is a pure function.

mod adjust;
mod attempts;
mod cell;
mod changes;
mod groups;
mod lateness;
mod rank;
mod relative;
mod schedule;

pub use attempts::summed_groups;
pub use cell::rejections;
pub use changes::{changes, earlier_changes};
pub use groups::{StopPolicy, score};
pub use lateness::{ask_for_zone, counts, lateness};
pub use rank::{name_order, standings};
pub use relative::relative_scores;
pub use schedule::{run_cases, run_until_timeout};
