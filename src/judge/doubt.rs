//! The failures that may not be the program's own, and what its author is told of them.

use super::task::{BROKEN_TEST, TaskOutput};
use crate::build::Source;
use crate::diagnose::plain_error;
use crate::input::names::{extension_of, folder_name, shown, stem_of};
use crate::input::words::mentions;
use crate::language::{causes, family, messages, read_crash};
use crate::model::{CaseResult, Diagnosis, Problem, Rejection, RunLimits, Verdict};
use crate::run::Runtime;
use crate::run::host::{self, LIMITED_MEMORY};
use crate::sandbox::Exit;

const LEFT_OUT: &str = "the program opens a file that the judge left out of its working folder";

/// A program that needs a file of such a name does not read the case's input.
const STREAMS: [&str; 5] = ["in", "inp", "input", "out", "output"];

/// Only these fixed words are shown, since the rest of a message is as secret as its case.
pub(super) fn causes_for_author(cases: &[CaseResult]) -> impl Iterator<Item = Diagnosis> {
    let is_given = |cause: &&str| {
        let mut pending = cases.iter().filter(|it| it.verdict == Verdict::JudgeError);
        pending.any(|it| it.message.starts_with(cause))
    };
    [BROKEN_TEST, LEFT_OUT, LIMITED_MEMORY]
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
        // A sanitizer reserves terabytes.
        _ if host::is_address_space_ample()
            && !runtime.language().is_some_and(|it| it.sanitize) =>
        {
            is_refused == Some(true)
        }
        (Verdict::MemoryLimit, _) => true,
        (Verdict::RuntimeError, Exit::Signal(signal)) => signal != libc::SIGFPE,
        (Verdict::RuntimeError, Exit::Code(code)) => is_refused.unwrap_or(code != 0),
        // A thread can die alone, and a command's exit code is its answer.
        (Verdict::WrongAnswer, _) => is_refused == Some(true),
        _ => false,
    };
    is_doubtful.then(|| format!("{LIMITED_MEMORY}: {hard}: {}", result.message))
}

/// The names of the files that a program lacks by the judge's choice, and not by the jury's `files`.
pub(super) fn withheld_files(problem: &Problem, source: &Source) -> Vec<String> {
    let is_stream = |name: &std::path::Path| {
        let stem = stem_of(name).to_lowercase();
        STREAMS.contains(&stem.trim_end_matches(|it: char| !it.is_alphabetic()))
            || STREAMS.contains(&&*extension_of(name).to_lowercase())
    };
    let is_chosen = !problem.language_policy.files.is_empty();
    let not_taken = source.not_taken().filter(|it| !is_chosen && !is_stream(it));
    not_taken
        .chain(source.uncopied())
        .map(folder_name)
        .collect()
}

/// Makes a failure pending if it says that one of the `withheld` files is missing.
pub(super) fn note_withheld_file(result: &mut CaseResult, withheld: &[String]) {
    let has_failed = matches!(result.verdict, Verdict::RuntimeError | Verdict::WrongAnswer);
    let Some(evidence) = result
        .evidence
        .as_ref()
        .filter(|_| has_failed && !withheld.is_empty())
    else {
        return;
    };
    let error = evidence.error.iter().map(|it| &*it.quote);
    let mut lines = error.chain(evidence.stderr.lines().next_back());
    let named = |line: &str| {
        let name = withheld
            .iter()
            .find(|it| mentions(line, it).next().is_some());
        name.filter(|_| causes::is_missing_file(line))
    };
    if let Some(name) = lines.find_map(named) {
        result.verdict = Verdict::JudgeError;
        result.message = format!("{LEFT_OUT}: {}", shown(name));
    }
}

/// Why a source that was rejected is pending, if its language sees a reason.
pub(super) fn of_rejection(
    problem: &Problem,
    source: &Source,
    rejection: &Rejection,
) -> Option<&'static str> {
    let (language, policy) = (source.runtime.language()?, &problem.language_policy);
    let allows = |id: &str| {
        let has = |ids: &Vec<String>| ids.iter().any(|it| it == id);
        !has(&policy.excluded) && policy.allowed.as_ref().is_none_or(has)
    };
    family(language).doubt(language, &source.files, rejection, &allows)
}
