//! A test case.

use std::path::PathBuf;
use std::sync::Arc;

use bytesize::ByteSize;
use serde::Serialize;

use super::{Comparison, Score};

/// A run keeps only the start of its standard error, which is twice as long as this.
pub const MAX_EXPECTED_STDERR: ByteSize = ByteSize::kib(8);

/// `F` stands for a file: its path as loaded, its content once it is read.
#[derive(Debug, Clone)]
pub struct Case<F = PathBuf> {
    pub name: Arc<str>,
    /// An empty path where there is no such file: the input is then generated, or empty.
    pub input: F,
    pub generator: Option<GeneratorCall>,
    pub answer: Option<F>,
    pub sample: bool,
    /// Contestants may see its input, its answer and their output, as with a sample.
    pub full_feedback: bool,
    /// What contestants see of an interactive sample, in place of its input.
    pub interaction: Option<F>,
    /// Used unless the problem has a checker or an interactor.
    pub comparison: Comparison,
    /// The comparison passes over what the program prints to ask for its input.
    pub ignores_prompts: bool,
    pub scoring: CaseScoring,
    /// The submission's arguments.
    pub args: Vec<String>,
    /// Copied into the submission's working folder, each under the name before it.
    pub files: Vec<(PathBuf, F)>,
    /// Makes the case a whole command, whose exit code is checked like its output.
    pub effects: Option<Effects<F>>,
    pub checker_args: Vec<String>,
    /// One list for each of the problem's validators, or none at all.
    pub validator_args: Vec<Vec<String>>,
    /// The subtasks that it belongs to. A validator is run once for each, and told which.
    pub subtasks: Vec<String>,
}

/// The command line that makes a case's input.
#[derive(Debug, Clone)]
pub struct GeneratorCall {
    /// An index into the problem's `test_generators`.
    pub program: usize,
    pub args: Vec<String>,
    /// The file in its working folder that it writes the input to, in place of standard output.
    pub file: Option<PathBuf>,
}

/// What a command must do besides printing its answer. The reference supplies what is `None`.
#[derive(Debug, Clone)]
pub struct Effects<F = PathBuf> {
    pub exit_code: Option<i32>,
    pub checks_stderr: bool,
    pub stderr: Option<F>,
    /// Must be in the working folder afterwards, each under the name before it.
    pub files: Option<Vec<(PathBuf, F)>>,
    /// Given files that must be gone afterwards.
    pub removed: Vec<PathBuf>,
}

impl Case {
    /// With nothing but an input.
    pub fn new(name: &str, input: PathBuf, comparison: Comparison) -> Self {
        Self {
            name: name.into(),
            input,
            generator: None,
            answer: None,
            sample: false,
            full_feedback: false,
            interaction: None,
            comparison,
            ignores_prompts: false,
            scoring: CaseScoring::default(),
            args: Vec::new(),
            files: Vec::new(),
            effects: None,
            checker_args: Vec::new(),
            validator_args: Vec::new(),
            subtasks: Vec::new(),
        }
    }

    pub fn input_file(&self) -> Option<&PathBuf> {
        Some(&self.input).filter(|path| !path.as_os_str().is_empty())
    }
}

impl<F> Case<F> {
    pub fn args_of_validator(&self, index: usize) -> &[String] {
        self.validator_args.get(index).map_or(&[], Vec::as_slice)
    }
}

/// The points that a case adds to its group.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize)]
pub struct CaseScoring {
    pub accepted: Score,
    pub rejected: Score,
    pub checker_score: CheckerScore,
}

/// What a score that a checker reports means for a case.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize)]
pub enum CheckerScore {
    /// The case earns `accepted` whatever the checker reports.
    #[default]
    Ignored,
    /// Reporting one is a judge error.
    Forbidden,
    /// Optional; this number stands for full marks.
    OutOf(f64),
    /// Optional: points up to `accepted`, or a multiplier of it.
    Bounded,
    /// Every accepted case must report its points.
    Required,
    /// Every accepted case must report a raw score, which is set against the best that anyone has.
    Relative,
}
