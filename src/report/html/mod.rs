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
mod live;
mod notes;
mod overview;
pub mod similar;
#[cfg(test)]
mod tests;

use std::io::{self, Write};

use askama::Template;

use super::index::Index;
pub use live::Updates;
use overview::Overview;

/// Inputs, sources and the details of failures are cut down to keep the page within this many bytes.
const PAGE_BYTES: usize = 19_000_000;

#[derive(Template)]
#[template(path = "report.html")]
struct ReportPage<'a> {
    overview: Overview<'a>,
    token: String,
    /// Only a live page has one.
    version: Option<String>,
    script: String,
    data: String,
    details: String,
}

pub fn write(index: &Index, updates: Updates, out: &mut dyn Write) -> io::Result<()> {
    write_within(PAGE_BYTES, index, updates, out)
}

fn write_within(
    bytes: usize,
    index: &Index,
    updates: Updates,
    out: &mut dyn Write,
) -> io::Result<()> {
    // A public page has no view of a submission or a problem to draw.
    let data = (!index.grading.public).then(|| data::PageData::new(index));
    let mut page = ReportPage {
        overview: Overview::new(index),
        token: live::token(index.grading, None),
        version: None,
        script: assets::report_script(updates),
        data: data.as_ref().map(assets::embedded).unwrap_or_default(),
        details: String::new(),
    };
    let without_details = page.render().map_err(io::Error::other)?;
    if let Some(data) = &data {
        // Where the runs alone fill the page, the details still get a tenth on top.
        let room = bytes.saturating_sub(without_details.len()).max(bytes / 10);
        page.details = budget::within(room, data, index.grading);
    }
    if updates == Updates::Live {
        page.version = Some(live::version(&[&without_details, &page.details]));
    }
    page.write_into(out)
}
