//! The one reader of sources. A family gives the grammar, and all others use the [`Outline`].

mod dead_code;
mod edits;
mod grammar;
mod idioms;
mod normal_form;
mod outline;
mod process;
mod spelling;
mod statements;
mod walk;
mod word;

pub use grammar::{Grammar, Visit};
pub use idioms::{asks_for_key, imported_words};
pub use normal_form::{mentioned_names, normal_form};
pub use outline::*;
pub use process::{PARSER_ARGUMENT, Unreadable, parse, parse_together, serve};
pub use word::{Statement, Word};
