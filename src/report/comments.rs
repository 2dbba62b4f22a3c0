//! A teacher's comments at lines of a contestant's source.

use std::path::Path;

use super::source::Listing;
use crate::input::names::folded;
use crate::model::{ProblemStanding, Step};
use crate::text::visible;

/// Each comment of the cell that names a line.
pub fn at_lines(cell: &ProblemStanding) -> impl Iterator<Item = &Step> {
    cell.steps.iter().filter(|it| it.place.line.is_some())
}

/// The file and the line that a step's comment is about, if the source has them.
pub fn locate<'a, 'b>(
    step: &Step,
    listings: &'b [Listing<'a>],
) -> Option<(&'b Listing<'a>, usize)> {
    let typed = step
        .place
        .file
        .as_ref()
        .map(|it| folded(&visible(it.replace('\\', "/"))));
    // A teacher may give more of the path than the program has, or less.
    let is_alike = |it: &&Listing| {
        let name = folded(&it.name);
        (typed.as_ref()).is_none_or(|typed| {
            Path::new(typed).ends_with(&name) || Path::new(&name).ends_with(typed)
        })
    };
    let exact = listings.iter().find(|it| Some(folded(&it.name)) == typed);
    let listing = match (exact, &Vec::from_iter(listings.iter().filter(is_alike))[..]) {
        (Some(listing), _) | (None, &[listing]) => listing,
        _ => return None,
    };
    let line = step.place.line?;
    listing.text.lines().nth(line.checked_sub(1)?)?;
    Some((listing, line))
}
