//! `attempts/<contestant>/<time>/`: each version that `grade --watch` has seen handed in.

mod arrived;
mod content;
mod layout;
mod program;
mod replay;
mod seen;
mod versions;

pub use arrived::arrived;
pub use content::{digest, files_of, has_content, is_log};
pub use layout::{Context, HISTORY_DIR, contestants, exists, folder_of, time_name};
pub use program::{is_note, program_digest};
pub use seen::{LastSeen, Seen, SeenProgram};
pub use versions::{History, Known};
