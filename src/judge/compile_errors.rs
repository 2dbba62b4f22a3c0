//! What the jury and the author are told of a program that does not compile.

use super::Session;
use crate::build::{BuildError, Source};
use crate::diagnose::{ProgramFiles, errors_for_author, explain_compile_error};
use crate::error::{Error, Result};
use crate::model::{
    CaseResult, Diagnosis, DiagnosisKind, Problem, Rejection, SubmissionResult, Verdict,
};
use crate::unit_tests::is_public_file;

/// For the jury.
pub(super) fn first_error(source: &Source, rejection: &Rejection) -> Option<Diagnosis> {
    let first = rejection.errors.first()?;
    Some(explain_compile_error(&ProgramFiles::of(source), first))
}

/// Compiles a rejected source once more without the jury's secret files, if it has any.
pub(super) fn public_errors(
    session: &Session,
    problem: &Problem,
    source: &Source,
    rejection: &Rejection,
) -> Result<Vec<Diagnosis>> {
    let jury = source.originals.iter().filter(|it| it.1).map(|it| &*it.0);
    let public = Vec::from_iter(jury.filter(|it| is_public_file(problem, it)));
    let without_secrets = source.without_secrets(&public).transpose();
    let again = match without_secrets.map(|it| session.builder.build(it?)) {
        None => Some(rejection.clone()),
        Some(Err(BuildError::Rejected(again))) => Some(again),
        Some(Err(BuildError::Other(Error::Cancelled))) => return Err(Error::Cancelled),
        Some(_) => None,
    };
    let files = ProgramFiles::of(source);
    Ok(errors_for_author(
        &files,
        rejection,
        again.as_ref(),
        &public,
    ))
}

/// A framework that interprets its tests finds a syntax error only when it imports the file. The
/// author may see that error, and if it has cost every test the submission is CE.
pub(super) fn note_syntax_errors(result: &mut SubmissionResult) {
    let error = |case: &CaseResult| {
        let found = case.evidence.as_ref()?.diagnosis.clone()?;
        (found.kind == DiagnosisKind::CompileError).then_some(found)
    };
    if !result.errors.is_empty() {
        return;
    }
    for found in result.cases.iter().filter_map(error) {
        if !result.errors.contains(&found) {
            result.errors.push(found);
        }
    }
    let mut run = result
        .cases
        .iter()
        .filter(|it| it.verdict != Verdict::Skipped);
    if !result.errors.is_empty() && run.all(|it| error(it).is_some()) {
        (result.verdict, result.diagnosis) =
            (Verdict::CompileError, result.errors.first().cloned());
        result.message = result
            .first_failure()
            .map_or(String::new(), |it| it.message.clone());
        (result.cases, result.groups) = (Vec::new(), Vec::new());
    }
}
