//! What a page needs in order to follow its file. `script/live.js` does the following.

use crate::model::{Digest, Grading};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Updates {
    Never,
    Live,
}

/// A page that is opened as a file hands its content only to a page that knows this value, so that
/// no other local file can read it. It comes from the secret tests, and differs for each reader.
pub fn token(grading: &Grading, contestant: Option<&str>) -> String {
    // A public page has no secret, and must keep its value when a problem opens.
    let problems = grading.problems.iter().filter(|_| !grading.public);
    let problems = Vec::from_iter(problems.map(|it| it.digest));
    Digest::of(&(problems, contestant)).to_string()
}

/// Tells one state of a live page from the next.
pub fn version(content: &[&str]) -> String {
    Digest::of(&content).to_string()
}
