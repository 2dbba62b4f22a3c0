//! The failures that may not be the program's own, and what its author is told of them.

use std::path::Path;
use std::sync::Arc;

use super::PreparedProblem;
use super::task::{BROKEN_TEST, Job, TaskOutput};
use crate::build::Source;
use crate::check::{BrokenCheck, NOT_UTF8, PROMPT_OR_ANSWER};
use crate::diagnose::plain_error;
use crate::input::names::{extension_of, folder_name, shown, stem_of};
use crate::input::words::mentions;
use crate::language::{Outline, causes, family, messages, read_crash};
use crate::model::{
    CaseResult, Diagnosis, Language, Problem, Program, ProgramFile, Rejection, Trace, Verdict,
};
use crate::program::outline_of;
use crate::run::host::{self, HARD_LIMIT};
use crate::sandbox::Exit;

const LEFT_OUT: &str = "the program opens a file that the judge left out of its working folder";
const UNCHECKED: &str = "the problem cannot tell whether this output is right";

/// A program that needs a file of such a name does not read the case's input.
const STREAMS: [&str; 5] = ["in", "inp", "input", "out", "output"];

/// Only these fixed words are shown, since the rest of a message is as secret as its case.
pub(super) fn causes_for_author(cases: &[CaseResult]) -> impl Iterator<Item = Diagnosis> {
    let is_given = |cause: &&str| {
        let mut pending = cases.iter().filter(|it| it.verdict == Verdict::JudgeError);
        pending.any(|it| it.message.starts_with(cause))
    };
    [
        BROKEN_TEST,
        LEFT_OUT,
        HARD_LIMIT,
        NOT_UTF8,
        PROMPT_OR_ANSWER,
        UNCHECKED,
    ]
    .into_iter()
    .filter(is_given)
    .map(plain_error)
}

/// Why this run is pending, where its verdict may not be the program's doing.
pub(super) fn of_run(ran: &TaskOutput, problem: &PreparedProblem, job: &Job) -> Option<String> {
    let (result, stats) = (&ran.result, &ran.stats);
    let is_inverted = problem.broken_check == Some(BrokenCheck::Inverted);
    if !result.verdict.is_failure() || (is_inverted && result.verdict == Verdict::WrongAnswer) {
        return of_broken_check(ran, problem, job);
    } else if stats.killed.is_some() || stats.memory > job.limits.memory {
        return None;
    }
    let (runtime, stderr) = (&job.program.runtime, stats.stderr.text());
    let thrown = (ran.test.as_ref().and_then(|it| it.trace.clone()))
        .or_else(|| read_crash(runtime.language(), &stderr));
    let said = thrown.as_ref().map_or("", |it| &it.headline).to_owned() + &stderr;
    let decodes = (runtime.language()).is_some_and(|it| family(it).decodes_input(it));
    let is_misread =
        job.case.input.is_not_utf8 && (decodes || messages::reports_bad_encoding(&said));
    let is_misjudged = result.verdict == Verdict::WrongAnswer
        && !job.checkers.is_empty()
        && (job.case.answer.as_ref()).is_some_and(|it| it.is_not_utf8);
    if is_misread || is_misjudged {
        return Some(NOT_UTF8.into());
    }
    let hard = host::exhausted_limit(stats, &said, job.limits.memory)
        .or_else(|| host::allocation_limits().filter(|_| may_lack_memory(ran, &stderr, thrown)))?;
    Some(format!("{HARD_LIMIT}: {hard}: {}", result.message))
}

fn of_broken_check(ran: &TaskOutput, problem: &PreparedProblem, job: &Job) -> Option<String> {
    let cause = problem.broken_check?;
    let output = ran.output.as_deref().filter(|_| !job.supplies_answer)?;
    let may_be_wrong =
        (job.case.answer()).with_bytes(|answer| cause.may_have_passed(answer, output));
    (may_be_wrong.unwrap_or(true)).then(|| format!("{UNCHECKED}: {cause}"))
}

/// A refused allocation can end in any crash, so only an error that names another cause is surely
/// the program's.
fn may_lack_memory(ran: &TaskOutput, stderr: &str, thrown: Option<Trace>) -> bool {
    let is_refused = thrown.map(|it| messages::refused_memory(&it.headline).is_some());
    match (ran.result.verdict, ran.stats.exit) {
        // A sanitizer reserves terabytes.
        _ if stderr.contains("Sanitizer") && messages::refused_memory(stderr).is_some() => true,
        _ if host::is_address_space_ample() => is_refused == Some(true),
        (Verdict::MemoryLimit, _) => true,
        (Verdict::RuntimeError, Exit::Signal(signal)) => signal != libc::SIGFPE,
        (Verdict::RuntimeError, Exit::Code(code)) => is_refused.unwrap_or(code != 0),
        // A thread can die alone, and a command's exit code is its answer.
        (Verdict::WrongAnswer, _) => is_refused == Some(true),
        _ => false,
    }
}

/// The names of the files that a program lacks by the judge's choice, and not by the jury's `files`.
pub(super) fn withheld_files(problem: &Problem, source: &Source) -> Vec<String> {
    let is_stream = |name: &Path| {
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

/// Why a program is pending, if it only defines things and its language lacks the others' driver.
pub(super) fn of_missing_driver(problem: &Problem, program: &Program) -> Option<String> {
    let (language, policy) = (program.language()?, &problem.language_policy);
    let has_own = (program.files.iter()).any(|it| it.included && language.is_source(&it.name));
    if has_own || policy.included.is_empty() || policy.test_runner.is_some() {
        return None;
    }
    let outlines = |language: &Language, files: &[ProgramFile]| {
        let sources = files.iter().filter(|it| language.is_source(&it.name));
        Vec::from_iter(sources.map(|it| outline_of(it, language).ok().flatten()))
    };
    let starts = |it: &Outline| it.is_program || it.definitions.iter().any(|it| it.name == "main");
    let own = outlines(language, &program.files)
        .into_iter()
        .collect::<Option<Vec<_>>>()?;
    let is_library = own.iter().all(|it| !it.has_errors && !starts(it));
    let has_driver = |other: &Arc<Language>| {
        let included = outlines(other, policy.included_for(other));
        included.iter().any(|it| it.as_deref().is_none_or(starts))
    };
    let mut others = policy.languages.iter().flat_map(|it| &it.0);
    (is_library && others.any(has_driver)).then(|| {
        let id = &language.id;
        format!("nothing starts this code, as include/ has no driver for {id}")
    })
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
