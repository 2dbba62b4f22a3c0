//! Turns a grading into bytes. Every report is a function of one `Grading` and of nothing else.

mod aliases;
mod causes;
mod cell;
mod changes;
mod clics;
mod comments;
mod common_failure;
pub mod csv;
mod diagnosis;
mod event_feed;
mod findings;
mod first_solves;
#[cfg(test)]
pub mod fixture;
mod format;
mod freeze;
mod html;
mod index;
mod junit;
mod mark;
mod markdown;
mod marking;
mod phrases;
mod public;
pub mod similar;
mod skipped;
mod source;
pub mod steps;
pub mod text;

pub use event_feed::EventFeed;
pub use findings::setup_warnings;
pub use format::{Format, json, render, render_live};
pub use html::feedback::{live_pages as live_feedback_pages, pages as feedback_pages};
pub use html::similar::write as similar_page;
pub use marking::warnings as marking_warnings;
pub use public::{Freeze, public};
pub use text::Style;
