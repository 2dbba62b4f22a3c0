//! Turns a grading into bytes. Every report is a function of one `Grading` and of nothing else.

mod canvas;
mod findings;
#[cfg(test)]
mod fixture;
mod gradebook;
mod index;
mod moodle;
mod phrases;
pub mod text;

use std::io::{self, Write};
use std::path::Path;

use crate::model::Grading;
pub use canvas::canvas;
pub use gradebook::{Gradebook, Upload};
pub use moodle::moodle;
pub use text::Style;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// The scoreboard, for a terminal
    Text,
    /// Every result, for scripts
    Json,
}

impl Format {
    /// The format that a file's name asks for, in any letter case.
    pub fn from_extension(file: &Path) -> Option<Self> {
        match file.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "txt" | "text" => Some(Self::Text),
            "json" => Some(Self::Json),
            _ => None,
        }
    }
}

pub fn render(
    grading: &Grading,
    format: Format,
    style: Style,
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        Format::Text => out.write_all(text::report(grading, style).as_bytes()),
        Format::Json => json(grading, out),
    }
}

pub fn json(grading: &Grading, out: &mut (impl Write + ?Sized)) -> io::Result<()> {
    let mut out = io::BufWriter::with_capacity(1 << 16, out);
    serde_json::to_writer(&mut out, grading)?;
    out.write_all(b"\n")?;
    out.flush()
}
