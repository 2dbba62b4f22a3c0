//! Checks what a command did besides printing: its exit code, its standard error and its files.

use super::CheckerResult;
use super::answer::compare_with;
use crate::error::Result;
use crate::input::names::shown;
use crate::model::{Comparison, Verdict};
use crate::store::{Data, SideEffects, TestCase};
use crate::text;

pub fn check_exit_code(expected: i32, actual: i32) -> CheckerResult {
    if expected == actual {
        return CheckerResult::accepted();
    }
    CheckerResult::wrong(format!(
        "ended with exit code {actual}, expected {expected}"
    ))
}

/// Standard error first, then the files. They are compared as standard output is.
pub fn check_side_effects(case: &TestCase, actual: &SideEffects) -> Result<CheckerResult> {
    let Some(effects) = &case.effects else {
        return Ok(CheckerResult::accepted());
    };
    let stderr =
        (effects.stderr.iter()).map(|it| ("standard error".to_owned(), it, Some(&actual.stderr)));
    let files = effects.files.iter().flatten().map(|(name, expected)| {
        let written = actual.files.iter().find(|file| file.name == *name);
        let what = format!("the file {}", shown(name));
        (what, expected, written.map(|file| &file.bytes))
    });
    for (what, expected, actual) in stderr.chain(files) {
        let Some(actual) = actual else {
            return Ok(CheckerResult::wrong(format!(
                "{what} is not there after the run"
            )));
        };
        let result = compare_file(case.comparison, expected, actual)?;
        if result.verdict != Verdict::Accepted {
            return Ok(CheckerResult {
                message: format!("{what}: {}", result.message),
                ..result
            });
        }
    }
    let left = (actual.files.iter()).find(|file| effects.removed.contains(&file.name));
    Ok(left.map_or_else(CheckerResult::accepted, |file| {
        let name = shown(&file.name);
        CheckerResult::wrong(format!("the file {name} should be gone after the run"))
    }))
}

/// A file that is no text must match byte for byte. A pattern speaks of standard output alone.
fn compare_file(comparison: Comparison, expected: &Data, actual: &[u8]) -> Result<CheckerResult> {
    expected.with_bytes(|expected| {
        if comparison == Comparison::Bytes || expected.contains(&0) {
            return compare_with(&Comparison::Bytes, expected, actual);
        }
        // A file that the program copied keeps its byte order mark.
        let [expected, actual] = [expected, actual].map(text::clean_source);
        match comparison {
            Comparison::Regex { .. } => compare_with(&Comparison::Exact, &expected, &actual),
            _ => compare_with(&comparison, &expected, &actual),
        }
    })
}
