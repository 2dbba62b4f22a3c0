//! What is kept of a failed run to explain it. All text here is clipped and already made visible.

use serde::{Deserialize, Serialize};

use super::Digest;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Evidence {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mismatch: Option<Mismatch>,
    /// The start of the output, where there is no mismatch to show.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
    /// The tail of standard error.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    /// Equal for wrong answers that say the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output_digest: Option<Digest>,
}

/// The first place where an output differs from the expected one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mismatch {
    /// In the output, from 1.
    pub line: usize,
    /// On that line, from 1.
    pub word: usize,
    pub expected: Window,
    pub actual: Window,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<NumericError>,
    /// A near miss, named: "only whitespace differs".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

/// A few lines around a mismatch.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Window {
    /// The number of the line with the mismatch, from 1.
    pub line: usize,
    pub above: Vec<String>,
    /// That line is `before`, `focus` and `after` in a row.
    pub before: String,
    /// What differs; empty where the line or the text has ended.
    pub focus: String,
    pub after: String,
    pub below: Vec<String>,
}

/// Both are finite.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct NumericError {
    pub absolute: f64,
    /// `None` where the expected number is zero.
    pub relative: Option<f64>,
}
