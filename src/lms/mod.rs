//! Course platforms: imports their downloads, and writes the grade files and feedback zips that
//! they take.

mod canvas;
mod feedback;
mod gradebook;
pub mod import;
mod moodle;
mod pending;
mod platform;
mod record;

pub use canvas::canvas;
pub use feedback::FeedbackZip;
pub use gradebook::Gradebook;
pub use moodle::{WorksheetOptions, moodle};
pub use pending::mark_pending;
pub use platform::Platform;
pub use record::{ImportRecord, RECORD_FILE};
