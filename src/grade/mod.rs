//! Grades a contest, or a part of it, into a `Grading`.

mod assemble;
mod fingerprints;
mod legacy;
mod rescore;
mod selection;

pub use assemble::{Baseline, assemble};
pub use fingerprints::Fingerprints;
pub use legacy::legacy_fingerprints;
pub use rescore::{Rescored, rescore};
pub use selection::{PartialGrading, Selection, grade, prepare_problems, read_problems};
