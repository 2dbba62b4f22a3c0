//! Finds submissions whose sources are alike. It runs nothing and changes no mark.
//!
//! Each program becomes a set of fingerprints, each fingerprint weighs as much as it is rare in the
//! class, and two programs are as alike as the share of their weight that both have.

mod comparison;
mod fingerprints;
mod groups;
mod inverted_index;
mod pairs;
mod passages;
mod skeleton;
mod sources;
#[cfg(test)]
mod tests;
mod weights;

use std::collections::HashSet;
use std::path::Path;

pub use comparison::Comparison;
pub use weights::DEFAULT_LEAST;

use crate::contest;
use crate::model::Grading;

/// Compares the graded submissions as they now lie in the contest's folder, for the jury's report.
pub fn add_to_grading(root: &Path, grading: &mut Grading) {
    if grading.sources.len() < 2 {
        return;
    }
    match contest::load_for(&[], root) {
        Ok(contest) => {
            let graded: HashSet<_> = grading.results.iter().map(|it| &it.path).collect();
            let comparison =
                Comparison::new(&contest, DEFAULT_LEAST, |it| graded.contains(&it.path));
            grading.similar = comparison.found.groups;
        }
        Err(cause) => (grading.warnings).push(format!("the sources were not compared: {cause}")),
    }
}
