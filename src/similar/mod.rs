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

pub use comparison::Comparison;
pub use weights::DEFAULT_LEAST;

use crate::model::{Contest, Grading};

/// Compares the graded submissions, for the jury's report.
pub fn add_to_grading(contest: &Contest, grading: &mut Grading) {
    let graded: HashSet<_> = grading.results.iter().map(|it| &it.path).collect();
    let comparison = Comparison::new(contest, DEFAULT_LEAST, |it| graded.contains(&it.path));
    grading.similar = comparison.found.groups;
}
