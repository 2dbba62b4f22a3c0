//! All that the judge knows of programming languages, with one module for each family.
//!
//! No other folder names a language or an extension. They ask [`family`], and read an [`Outline`].

mod archive;
mod built_in;
pub mod c;
pub mod causes;
mod family;
mod files;
mod go;
pub mod javascript;
pub mod jvm;
pub mod messages;
mod options;
pub mod python;
pub mod rust;
pub mod settings;
mod syntax;
mod table;
#[cfg(test)]
mod tests;
mod texts;

pub use archive::ArchiveFormat;
pub use built_in::{
    canonical_id, family, is_known, package_language, polygon_types, read_crash, serve_if_parser,
};
pub use family::{BuildOption, Checks, Instrumented, Precompile, Recipe, SharedWork, Stop, Tool};
pub use files::*;
pub use options::{variant_named, with_option};
pub use syntax::*;
pub use texts::{PrintedText, TextKind, printed_texts};
