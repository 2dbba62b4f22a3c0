//! Links within the report. They are made of names, so that a saved link survives a regrade.
//! `script/address.js` reads them.

use crate::model::SubmissionResult;
use crate::report::index::Index;
use crate::text::visible;

pub fn encoded(name: &str) -> String {
    let Ok(encoded) = askama::filters::urlencode_strict(name);
    encoded.to_string()
}

/// The element to put around something that may have no link.
pub fn tag(link: &str) -> &'static str {
    if link.is_empty() { "span" } else { "a" }
}

pub fn problem(id: &str) -> String {
    format!("#problem/{}", encoded(id))
}

/// Only an attempt that does not count is named by its path.
pub fn submission<'a>(
    result: &'a SubmissionResult,
    case: Option<&str>,
    index: &Index<'a>,
) -> String {
    let attempt = index.cell_of(result).is_none().then_some(&*result.path);
    let (contestant, problem) = (encoded(&result.contestant), encoded(&result.problem));
    let mut link = format!("#submission/{contestant}/{problem}");
    let settings = [("attempt", attempt), ("case", case)].into_iter();
    let settings = settings.filter_map(|(name, value)| Some((name, visible(value?))));
    for ((name, value), separator) in settings.zip(['?', '&']) {
        link += &format!("{separator}{name}={}", encoded(&value).replace("%2F", "/"));
    }
    link
}
