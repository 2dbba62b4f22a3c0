//! Keeps the jury's secret data out of what a public unit test shows.

use crate::model::{CaseResult, Verdict};

const NOTE: &str = "with the data files emptied that no public test names";

/// Whether a feedback page shows anything that the program can have chosen.
pub(super) fn is_quoted(result: &CaseResult) -> bool {
    result.verdict != Verdict::JudgeError && (result.verdict.is_failure() || result.award.is_some())
}

/// The verdict of the run that counts, with the words of one that had no secret to read. A correct
/// program may need a file that no test names, so that second run decides nothing.
pub(super) fn with_words_of(counted: CaseResult, harmless: CaseResult) -> CaseResult {
    let (message, evidence) = match harmless.message {
        _ if harmless.verdict != counted.verdict => (
            format!("no message is shown, as it ends otherwise {NOTE}"),
            None,
        ),
        same if same == counted.message => (same, harmless.evidence),
        other => (format!("{other} ({NOTE})"), harmless.evidence),
    };
    CaseResult {
        message,
        evidence,
        ..counted
    }
}
