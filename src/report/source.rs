//! A submission's source files, under the names that its author gave them.

use std::path::Path;

use crate::model::{Diagnosis, Grading, SubmissionResult};
use crate::text::{visible, visible_lines};

pub struct Listing<'a> {
    /// Safe to show.
    pub name: String,
    /// Not safe to show.
    pub text: &'a str,
}

/// Empty for an executable, and in a grading that has no sources.
pub fn listings<'a>(result: &SubmissionResult, grading: &'a Grading) -> Vec<Listing<'a>> {
    let files = result.source_digest.and_then(|it| grading.sources.get(&it));
    let files = files.map_or(&[][..], Vec::as_slice);
    // Identical submissions share their source, so the stored name may be someone else's.
    let own_name = file_name(result).filter(|own| match files {
        [only] => Path::new(own).extension() == Path::new(&only.name).extension(),
        _ => false,
    });
    let listings = files.iter().map(|file| Listing {
        name: visible(own_name.unwrap_or(&file.name)),
        text: &file.text,
    });
    listings.collect()
}

/// Each file's name and text, safe to show.
pub fn visible_files(listings: Vec<Listing>) -> Vec<(String, String)> {
    let file = |it: Listing| (it.name, visible_lines(it.text));
    listings.into_iter().map(file).collect()
}

/// The name of a submission that is one file with an extension.
fn file_name(result: &SubmissionResult) -> Option<&str> {
    let name = result.path.rsplit('/').next()?;
    (name.contains('.') && name != result.problem).then_some(name)
}

/// The diagnosed file and line, if the source has them. A program can print a false stack trace,
/// so a place that is not in its source may spell out a secret input.
pub fn locate<'a, 'b>(
    diagnosis: &Diagnosis,
    listings: &'b [Listing<'a>],
) -> Option<(&'b Listing<'a>, usize)> {
    let (file, line) = (visible(diagnosis.file.as_ref()?), diagnosis.line?);
    // A lone file may have been given the name that the jury's code imports.
    let listing = listings
        .iter()
        .find(|it| it.name == file || listings.len() == 1)?;
    listing.text.lines().nth(line.checked_sub(1)?)?;
    Some((listing, line))
}
