//! The styles, script and JSON that are embedded in a page.

use serde::Serialize;

use super::Updates;

pub const BASE_STYLE: &str = include_str!("style/base.css");
pub const FEEDBACK_STYLE: &str = include_str!("style/feedback.css");
pub const REPORT_STYLE: &str = concat!(
    include_str!("style/scoreboard.css"),
    include_str!("style/paging.css"),
    include_str!("style/submission.css"),
    include_str!("style/problem.css"),
);
/// It runs before the rest of the page is read, so it is no module.
pub const FRAME_SCRIPT: &str = include_str!("script/frame.js");

const DOM: &str = include_str!("script/dom.js");
const PLACE: &str = include_str!("script/place.js");
const LIVE: &str = include_str!("script/live.js");
/// Each module comes after those that it imports.
const REPORT_MODULES: [&str; 12] = [
    DOM,
    include_str!("script/address.js"),
    PLACE,
    include_str!("script/data.js"),
    include_str!("script/paging.js"),
    include_str!("script/scoreboard.js"),
    include_str!("script/explanation.js"),
    include_str!("script/source.js"),
    include_str!("script/submission.js"),
    include_str!("script/plot.js"),
    include_str!("script/problem.js"),
    include_str!("script/main.js"),
];

pub fn report_script(updates: Updates) -> String {
    match updates {
        Updates::Never => joined(&REPORT_MODULES),
        Updates::Live => {
            joined(&REPORT_MODULES) + &joined(&[LIVE, include_str!("script/live-report.js")])
        }
    }
}

pub fn live_feedback_script() -> String {
    joined(&[DOM, PLACE, LIVE, include_str!("script/live-feedback.js")])
}

/// Joins the modules into one, and drops their imports.
fn joined(modules: &[&'static str]) -> String {
    let body = |mut module: &'static str| {
        while let Some(import) = module.strip_prefix("import ") {
            module = import.split_once(";\n").map_or("", |(_, rest)| rest);
        }
        module
    };
    modules.iter().copied().map(body).collect()
}

/// JSON that cannot end the `<script>` element around it.
pub fn embedded(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("pages are made of plain data");
    json.replace('<', r"\u003c")
}
