//! Turns a grading into bytes. Every report is a function of one `Grading` and of nothing else.

mod aliases;
mod causes;
mod changes;
mod clics;
mod common_failure;
pub mod csv;
mod diagnosis;
mod event_feed;
mod findings;
#[cfg(test)]
pub mod fixture;
mod format;
mod html;
mod index;
mod junit;
mod mark;
mod markdown;
mod phrases;
mod public;
pub mod similar;
mod source;
pub mod steps;
pub mod text;

pub use event_feed::EventFeed;
pub use findings::setup_warnings;
pub use format::{Format, json, render};
pub use html::feedback::pages as feedback_pages;
pub use html::similar::write as similar_page;
pub use public::{Freeze, public};
pub use text::Style;
