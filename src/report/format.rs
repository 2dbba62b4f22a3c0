//! The report formats, and the function that renders each.

use std::io::{self, Write};
use std::path::Path;

use super::event_feed::EventFeed;
use super::html::Updates;
use super::index::Index;
use super::text::{self, Style};
use super::{clics, csv, html, junit, markdown};
use crate::model::Grading;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// The scoreboard, for a terminal
    #[value(alias = "txt")]
    Text,
    /// Every result, for scripts
    Json,
    /// One page with everything, for the organiser
    Html,
    /// The scoreboard, for a spreadsheet
    Csv,
    /// The scoreboard and the reasons for failures
    #[value(alias = "md")]
    Markdown,
    /// A test for each run, for CI
    #[value(alias = "xml")]
    Junit,
    /// The scoreboard of the CLICS Contest API, version 2026-01
    Clics,
    /// The CLICS events of a finished contest, for the ICPC resolver
    EventFeed,
}

impl Format {
    /// The format that a file's name asks for, in any letter case.
    pub fn from_extension(file: &Path) -> Option<Self> {
        match file.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "txt" | "text" => Some(Self::Text),
            "json" => Some(Self::Json),
            "html" | "htm" => Some(Self::Html),
            "csv" => Some(Self::Csv),
            "md" | "markdown" => Some(Self::Markdown),
            "xml" => Some(Self::Junit),
            "ndjson" => Some(Self::EventFeed),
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
    let out = &mut io::BufWriter::new(out);
    let index = || Index::new(grading);
    match format {
        Format::Text => out.write_all(text::report(grading, style).as_bytes()),
        Format::Json => json(grading, out),
        Format::Html => html::write(&index(), Updates::Never, out),
        Format::Csv => csv::write(&index(), out),
        Format::Markdown => out.write_all(markdown::page(&index()).as_bytes()),
        Format::Junit => junit::write(&index(), out),
        Format::Clics => writeln!(out, "{:#}", clics::scoreboard(grading)),
        Format::EventFeed => EventFeed::new(grading)
            .map_err(io::Error::other)?
            .write(out),
    }?;
    out.flush()
}

/// As [`render`] in plain style, but an open HTML page follows the file as it is replaced.
pub fn render_live(grading: &Grading, format: Format, out: &mut dyn Write) -> io::Result<()> {
    if format != Format::Html {
        return render(grading, format, Style::PLAIN, out);
    }
    let out = &mut io::BufWriter::new(out);
    html::write(&Index::new(grading), Updates::Live, out)?;
    out.flush()
}

pub fn json(grading: &Grading, out: &mut (impl Write + ?Sized)) -> io::Result<()> {
    let mut out = io::BufWriter::with_capacity(1 << 16, out);
    serde_json::to_writer(&mut out, grading)?;
    out.write_all(b"\n")?;
    out.flush()
}
