//! The diagnoses that cost nothing: those that a failed run's standard error gives.

use std::sync::Arc;

use super::files::{ProgramFiles, diagnosis, one_line};
use super::mistakes;
use crate::language::causes::{self, END_OF_INPUT, WAITS_FOR_KEY};
use crate::language::messages::{error_line, missing_name, system_error};
use crate::language::{Checks, read_crash};
use crate::model::DiagnosisKind::{
    Assertion, CompileError, InputMismatch, MissingFile, MissingModule, StackOverflow, WaitsForKey,
};
use crate::model::{CaseResult, Diagnosis, Trace, Verdict};
use crate::run::exit;
use crate::run::with_plain_name;
use crate::sandbox::{Exit, RunStats};

/// Adds the error and a diagnosis to a failed run, and lets the error's own line stand for how it
/// ended. `uses_files` says whether the problem has programs open any.
pub fn explain_run(
    files: &ProgramFiles,
    result: &mut CaseResult,
    stats: &RunStats,
    uses_files: bool,
) {
    if !result.verdict.is_failure() {
        return;
    }
    // The verdict need not be RTE: a thread can die alone, and a command's exit code is its answer.
    let stderr = stats.stderr.text();
    let trace = read_crash(
        files.language.as_deref(),
        &with_plain_name(&stderr, &files.own_name),
    );
    let headline = trace.as_ref().map(|it| &*it.headline);
    let error = headline.or_else(|| system_error(&stderr)).map(error_line);
    let found = match (&trace, result.verdict, stats.exit) {
        _ if files.language.is_none() => None,
        (Some(trace), verdict, exit) => {
            if verdict == Verdict::RuntimeError {
                let ending = exit::describe(exit);
                result.message = (result.message).replacen(&ending, &one_line(&trace.headline), 1);
            }
            Some(of_trace(files, trace))
        }
        (None, Verdict::RuntimeError, Exit::Code(code))
            if files.checks() == Some(Checks::Sanitizers) =>
        {
            mistakes::exit_code(files, code)
        }
        (None, Verdict::WrongAnswer, _) => match result.evidence.as_deref() {
            Some(it) if it.output_digest.is_some() => mistakes::wrong_answer(files, it),
            Some(it) if it.mismatch.is_some() && !uses_files => mistakes::printed_nothing(files),
            _ => None,
        },
        _ => None,
    };
    if found.is_some() || error.is_some() {
        let evidence = Arc::make_mut(result.evidence.get_or_insert_default());
        evidence.diagnosis = found.map(|it| mistakes::with_file_advice(it, uses_files));
        evidence.error = error;
    }
}

/// Adds a diagnosis to a failed unit test, from what its framework says was thrown.
pub fn explain_test(
    files: &ProgramFiles,
    result: &mut CaseResult,
    trace: &Trace,
    is_uncompiled: bool,
) {
    let place = files.first_place(&trace.frames);
    let is_crash = result.verdict == Verdict::RuntimeError;
    if !is_crash && (place.is_none() || result.verdict != Verdict::WrongAnswer) {
        return;
    }
    let found = match of_trace(files, trace) {
        _ if is_uncompiled => diagnosis(CompileError, &trace.headline, place),
        _ if !is_crash => diagnosis(Assertion, &trace.headline, place),
        // These causes are worded for a whole program, with its input and its libraries.
        found
            if matches!(
                found.kind,
                InputMismatch | WaitsForKey | MissingFile | MissingModule
            ) =>
        {
            diagnosis(causes::plain_kind(trace), &trace.headline, place)
        }
        found => found,
    };
    if let Some(place) = place {
        result.message += &format!(" ({}, line {})", place.file, place.line);
    }
    let evidence = Arc::make_mut(result.evidence.get_or_insert_default());
    evidence.diagnosis = Some(found);
    evidence.error = Some(error_line(&trace.headline));
}

pub(super) fn of_trace(files: &ProgramFiles, trace: &Trace) -> Diagnosis {
    let Trace {
        headline, frames, ..
    } = trace;
    let place = files.first_place(frames);
    let (kind, words) = match causes::at_run_time(trace, place.map_or("", |it| it.code())) {
        Some((InputMismatch, END_OF_INPUT))
            if place.is_some_and(|it| mistakes::is_final_pause(files, it)) =>
        {
            (WaitsForKey, WAITS_FOR_KEY)
        }
        Some(cause) => cause,
        None => return diagnosis(causes::plain_kind(trace), headline, place),
    };
    let place = match kind {
        StackOverflow => files.repeated_place(frames).or(place),
        // Node resolves an `import` before any of the program runs.
        MissingModule => place.or_else(|| mistakes::first_mention(files, missing_name(trace)?)),
        _ => place,
    };
    diagnosis(kind, &format!("{words} ({headline})"), place)
}
