//! What is kept of a failed run to explain it. All text here is clipped and already made visible.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Digest;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Evidence {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diagnosis: Option<Diagnosis>,
    /// The uncaught exception, panic or the like that standard error reports.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<ErrorLine>,
    /// Of an interactive run. It is bounded, and always ends with the last exchange.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub transcript: Vec<Exchange>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mismatch: Option<Mismatch>,
    /// The source of a unit test, up to the statement that failed.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub test: String,
    /// The start of the output, where there is no mismatch to show.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
    /// The start of the jury's answer, where a checker rejected the output.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub answer: String,
    /// The tail of standard error.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    /// Equal for wrong answers that say the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output_digest: Option<Digest>,
}

/// Why a program failed, in its compiler's or its runtime's words.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ErrorLine {
    /// Without the file and the line. It is as secret as the case.
    pub quote: String,
    /// Equal for the same error in different programs.
    pub key: String,
}

impl ErrorLine {
    /// `words` are those of the quote that say which error it is. Their numbers do not.
    pub fn new(quote: String, words: &str) -> Self {
        let key = words.replace(|it: char| it.is_ascii_digit(), "");
        Self { quote, key }
    }
}

/// What went wrong in a program, and where.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Diagnosis {
    pub kind: DiagnosisKind,
    /// In plain words. It may quote values from the case.
    pub message: String,
    /// The contestant's own name for it.
    pub file: Option<String>,
    pub line: Option<usize>,
}

/// Unlike a diagnosis's message, this quotes nothing of a case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DiagnosisKind {
    CompileError,
    /// It imports or includes something that is not installed.
    MissingModule,
    VoidMain,
    OutOfBounds,
    NullPointer,
    /// It uses or frees an address that is not its own.
    InvalidPointer,
    UseAfterFree,
    DivisionByZero,
    /// Of an integer.
    Overflow,
    StackOverflow,
    Uninitialised,
    /// Any that has no kind of its own.
    UndefinedBehaviour,
    Assertion,
    /// It reads past the end of the input, or takes a word for what it is not.
    InputMismatch,
    /// It opens a file that the problem does not provide.
    MissingFile,
    /// It starts another process where none is allowed.
    ProcessRefused,
    /// It ends with a "press Enter".
    WaitsForKey,
    /// It ends with a code other than 0, and no error.
    ExitCode,
    OutOfMemory,
    /// It does not end in time. The line is where it was stopped.
    Stopped,
    Exception,
    Panic,
    /// Any other, and any kind that a later release adds.
    #[serde(other)]
    Crash,
}

/// What one side of an interactive run wrote before the other answered.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Exchange {
    pub from: Speaker,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Speaker {
    Submission,
    Interactor,
}

/// One of a submission's own text files.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SourceFile {
    pub name: String,
    pub text: String,
}

/// By a result's `source_digest`.
pub type Sources = BTreeMap<Digest, Vec<SourceFile>>;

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
