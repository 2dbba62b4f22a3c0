//! The failures that may not be the program's own, and what its author is told of them.

use crate::diagnose::plain_error;
use crate::model::{CaseResult, Diagnosis, Verdict};

pub(super) const BROKEN_TEST: &str = "a test of the jury's has a mistake";

/// Only these fixed words are shown, since the rest of a message is as secret as its case.
pub(super) fn causes_for_author(cases: &[CaseResult]) -> impl Iterator<Item = Diagnosis> {
    let is_given = |cause: &&str| {
        let mut pending = cases.iter().filter(|it| it.verdict == Verdict::JudgeError);
        pending.any(|it| it.message.starts_with(cause))
    };
    [BROKEN_TEST].into_iter().filter(is_given).map(plain_error)
}
