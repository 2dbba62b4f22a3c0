//! Pages that are one file each and need no network.
//!
//! The report's scoreboard and findings are plain HTML. Its script draws a submission or a problem
//! on demand from two JSON blocks, so that opening the page does not wait for every run.

mod assets;
mod budget;
mod data;
mod detail;
pub mod feedback;
mod link;
mod notes;
mod overview;
pub mod similar;
#[cfg(test)]
mod tests;

use std::io::{self, Write};

use askama::Template;

use super::index::Index;
use overview::Overview;

/// Inputs, sources and the details of failures are cut down to keep the page within this many bytes.
const PAGE_BYTES: usize = 19_000_000;

#[derive(Template)]
#[template(path = "report.html")]
struct ReportPage<'a> {
    overview: Overview<'a>,
    script: String,
    data: String,
    details: String,
}

pub fn write(index: &Index, out: &mut dyn Write) -> io::Result<()> {
    write_within(PAGE_BYTES, index, out)
}

fn write_within(bytes: usize, index: &Index, out: &mut dyn Write) -> io::Result<()> {
    let data = data::PageData::new(index);
    let mut page = ReportPage {
        overview: Overview::new(index),
        script: assets::script(),
        data: assets::embedded(&data),
        details: String::new(),
    };
    let taken = page.render().map_err(io::Error::other)?.len();
    // Where the runs alone fill the page, the details still get a tenth on top.
    let room = bytes.saturating_sub(taken).max(bytes / 10);
    page.details = budget::within(room, &data, index.grading);
    page.write_into(out)
}
