//! What came of running a test.

use crate::error::Error;
use crate::model::Frame;
use crate::run::{RunOutput, exit};
use crate::sandbox::{KillReason, RunStats};
use crate::text;

/// The most that is kept of what a test has printed.
const LONGEST_OUTPUT: usize = 64 << 10;

pub struct Ended {
    /// Of this test alone.
    pub stats: RunStats,
    /// The start of what it printed.
    pub printed: Vec<u8>,
    pub printed_size: u64,
    /// `None` if the test did not finish.
    pub report: Option<Report>,
    /// It never began, since the run ended while the tests and the submission were being imported.
    pub is_unloaded: bool,
}

impl Ended {
    pub fn new(stats: RunStats, printed: &[u8], report: Option<Report>) -> Self {
        Self {
            stats,
            printed: text::head(printed, LONGEST_OUTPUT).into(),
            printed_size: printed.len() as u64,
            report,
            is_unloaded: false,
        }
    }
}

/// What the framework says of a test.
#[derive(Debug, Clone, PartialEq)]
pub struct Report {
    pub outcome: Outcome,
    pub message: String,
    /// Innermost first.
    pub frames: Vec<Frame>,
    /// The fraction of its weight that the test has given, whatever its outcome.
    pub score: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Outcome {
    Passed,
    /// An assertion failed.
    Failed,
    /// Something else was thrown.
    Error,
    Skipped,
    /// A source of the submission's has a syntax error. The message is safe to show to its author.
    Uncompiled,
    /// The test has a mistake that no submission could make up for.
    Broken,
    /// The judge cannot tell.
    Unknown,
}

impl Report {
    pub fn new(outcome: Outcome, message: impl Into<String>) -> Self {
        Self {
            outcome,
            message: message.into(),
            frames: Vec::new(),
            score: None,
        }
    }

    pub fn not_found() -> Self {
        let message = "the framework does not find this test with the submission";
        Self::new(Outcome::Error, message)
    }
}

/// From `path:line`.
pub fn frame(place: &str) -> Option<Frame> {
    let (path, line) = place.rsplit_once(':')?;
    Some(Frame {
        path: path.into(),
        line: line.parse().ok()?,
    })
}

/// For a run that should have listed the tests.
pub fn unlisted(ran: &RunOutput) -> Error {
    Error::Input(format!("the framework {}", failure(ran)))
}

/// Completes "the framework ...".
pub fn failure(ran: &RunOutput) -> String {
    let ending = match ran.stats.killed {
        Some(KillReason::Cpu | KillReason::Wall) => "ran out of time".into(),
        Some(KillReason::Memory) => "passed the memory limit".into(),
        _ => exit::describe(ran.stats.exit),
    };
    let ends =
        [&ran.stdout[..], &ran.stats.stderr.tail].map(|it| text::tail(it.trim_ascii(), 1000));
    format!(
        "{ending}\n{}",
        text::visible_lines(ends.join(&b'\n').trim_ascii())
    )
    .trim_end()
    .into()
}
