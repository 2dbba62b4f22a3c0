//! Pages that are one file each and need no network.
//!
//! The report's scoreboard and findings are plain HTML. Its script draws a submission or a problem
//! on demand from two JSON blocks, so that opening the page does not wait for every run.

mod board;
mod data;
mod details;
pub mod feedback;
#[cfg(test)]
mod tests;

use std::io::{self, Write};

use askama::Template;
use serde::Serialize;

use super::index::Index;
use board::Board;

/// Details of failures are cut down to keep the page within this many bytes.
const PAGE_BYTES: usize = 19_000_000;

const BASE_STYLE: &str = include_str!("style/base.css");
const REPORT_STYLE: &str = concat!(
    include_str!("style/scoreboard.css"),
    include_str!("style/entry.css"),
    include_str!("style/problem.css"),
);
/// Each module comes after those that it imports.
const MODULES: [&str; 7] = [
    include_str!("script/dom.js"),
    include_str!("script/data.js"),
    include_str!("script/scoreboard.js"),
    include_str!("script/entry.js"),
    include_str!("script/plot.js"),
    include_str!("script/problem.js"),
    include_str!("script/main.js"),
];

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    board: Board<'a>,
    script: String,
    data: String,
    details: String,
}

pub fn write(index: &Index, out: &mut dyn Write) -> io::Result<()> {
    write_within(PAGE_BYTES, index, out)
}

fn write_within(bytes: usize, index: &Index, out: &mut dyn Write) -> io::Result<()> {
    let data = data::Data::new(index);
    let mut page = Page {
        board: Board::new(index),
        script: script(),
        data: embedded(&data),
        details: String::new(),
    };
    let taken = page.render().map_err(io::Error::other)?.len();
    // Where the runs alone fill the page, the details still get a tenth on top.
    let room = bytes.saturating_sub(taken).max(bytes / 10);
    page.details = details::within(room, &data);
    page.write_into(out)
}

/// The modules as one, which has no use for their imports.
fn script() -> String {
    let body = |mut module: &'static str| {
        while let Some(import) = module.strip_prefix("import ") {
            module = import.split_once(";\n").map_or("", |(_, rest)| rest);
        }
        module
    };
    MODULES.map(body).concat()
}

/// JSON that cannot end the `<script>` element around it.
fn embedded(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("pages are made of plain data");
    json.replace('<', r"\u003c")
}
