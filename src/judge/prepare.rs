//! Makes a problem ready to judge: builds its jury, and finds its answers and its time limit.

use super::answers::judge_reference;
use super::inputs::{generate_inputs, validate_generated};
use super::{PreparedProblem, Session, lenient, listing, task, time_limit, warnings};
use crate::check::BuiltChecker;
use crate::error::{Error, Result};
use crate::model::Checker;
use crate::store::keys::{self, Purpose};

/// A fault of the problem is an error. One of the host leaves the problem `unavailable`.
pub fn prepare(session: &Session, problem: &mut PreparedProblem) -> Result<()> {
    match try_prepare(session, problem) {
        Err(Error::Host(cause)) => problem.unavailable = Some(cause),
        prepared => prepared?,
    }
    let mut fingerprint = problem.fingerprint;
    if problem.problem.test_language().is_some() {
        // Another host may list other tests from the same files.
        fingerprint = keys::problem_fingerprint(problem.problem, &problem.cases, &[fingerprint]);
    }
    problem.digest = keys::prepared_fingerprint(fingerprint, problem.time_limit(), &problem.cases);
    Ok(())
}

/// As [`prepare`], but a fault of the host is an error too.
pub fn try_prepare(session: &Session, prepared: &mut PreparedProblem) -> Result<()> {
    if let Some(listed) = listing::listed(session, prepared.problem, &mut prepared.warnings)? {
        // Its fingerprint stays that of its files, so that merging shards needs no toolchain.
        (prepared.problem, prepared.cases) = (listed, PreparedProblem::read(listed)?.cases);
    }
    let problem = prepared.problem;
    let build = |checker: &Checker| {
        Ok(BuiltChecker {
            program: session
                .builder
                .tool(&checker.program, problem.limits.compiler)?,
            spec: checker.clone(),
            expected_messages: problem.expected_messages().map(str::to_owned).collect(),
            limits: problem.limits.jury,
        })
    };
    generate_inputs(session, prepared)?;
    validate_generated(session, prepared)?;
    let grader =
        (problem.grader.as_ref()).map(|it| session.builder.tool(it, problem.limits.compiler));
    prepared.grader = grader.transpose()?;
    prepared.task = task::new(
        &problem.task,
        problem.language_policy.test_runner.as_ref(),
        &build,
    )?;
    prepared.checkers = problem.checkers.iter().map(build).collect::<Result<_>>()?;
    prepared.keys = prepared.case_keys(Purpose::Verdict);
    if let Some(reference) = &problem.reference {
        judge_reference(session, prepared, reference)?;
        prepared.keys = prepared.case_keys(Purpose::Verdict);
    }
    if prepared.time_limit.is_none() {
        time_limit::infer(session, prepared)?;
    }
    lenient::probe(session, prepared)?;
    if prepared.has_answers() {
        let warnings = warnings::of_tests(session, prepared)?;
        prepared.warnings.extend(warnings);
    }
    Ok(())
}
