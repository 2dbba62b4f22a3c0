//! The failures that may not be the program's own, and what its author is told of them.

use super::task::TaskOutput;
use crate::diagnose::plain_error;
use crate::language::{messages, read_crash};
use crate::model::{CaseResult, Diagnosis, RunLimits, Verdict};
use crate::run::Runtime;
use crate::run::host::{self, LIMITED_MEMORY};
use crate::sandbox::Exit;

pub(super) const BROKEN_TEST: &str = "a test of the jury's has a mistake";

/// Only these fixed words are shown, since the rest of a message is as secret as its case.
pub(super) fn causes_for_author(cases: &[CaseResult]) -> impl Iterator<Item = Diagnosis> {
    let is_given = |cause: &&str| {
        let mut pending = cases.iter().filter(|it| it.verdict == Verdict::JudgeError);
        pending.any(|it| it.message.starts_with(cause))
    };
    [BROKEN_TEST, LIMITED_MEMORY]
        .into_iter()
        .filter(is_given)
        .map(plain_error)
}

/// Why this failure is pending, if a hard `ulimit` may have caused it. A refused allocation can end
/// in any crash, so only an error that names another cause is surely the program's.
pub(super) fn of_ulimit(ran: &TaskOutput, runtime: &Runtime, limits: RunLimits) -> Option<String> {
    let (result, stats) = (&ran.result, &ran.stats);
    if !result.verdict.is_failure() || stats.killed.is_some() || stats.memory > limits.memory {
        return None;
    }
    let hard = host::allocation_limits()?;
    let thrown = (ran.test.as_ref().and_then(|it| it.trace.clone()))
        .or_else(|| read_crash(runtime.language(), &stats.stderr.text()));
    let is_refused = thrown.map(|it| messages::refused_memory(&it.headline).is_some());
    let is_doubtful = match (result.verdict, stats.exit) {
        (Verdict::MemoryLimit, _) => true,
        (Verdict::RuntimeError, Exit::Signal(signal)) => signal != libc::SIGFPE,
        (Verdict::RuntimeError, Exit::Code(code)) => is_refused.unwrap_or(code != 0),
        // A thread can die alone, and a command's exit code is its answer.
        (Verdict::WrongAnswer, _) => is_refused == Some(true),
        _ => false,
    };
    is_doubtful.then(|| format!("{LIMITED_MEMORY}: {hard}: {}", result.message))
}
