//! Puts the checks of each problem together.

use std::sync::Arc;

use rayon::prelude::*;

use super::{inputs, solutions, timing, validator_tests};
use crate::error::Result;
use crate::judge::{Event, PreparedProblem, Session, generate_inputs, try_prepare};
use crate::model::{
    Check, CheckStatus, Language, Problem, Program, RunCounts, Subject, VERIFICATION_FORMAT,
    Verification, VerifiedProblem,
};
use crate::run::host;
use crate::text::count;

/// Of all the programs that verifying the problem may build.
pub fn languages(problem: &Problem) -> impl Iterator<Item = &Arc<Language>> {
    let validators = problem.validators.iter().flat_map(|it| &it.program);
    let solutions = problem.solutions.iter().flat_map(|it| &it.program);
    problem
        .jury_programs()
        .chain(validators)
        .chain(solutions)
        .filter_map(Program::language)
        .chain(problem.test_language())
}

struct Verified<'a> {
    problem: VerifiedProblem,
    prepared: Option<PreparedProblem<'a>>,
    runs: RunCounts,
    warnings: Vec<String>,
}

/// With `all_cases`, every solution is run on every case. Also returns each problem as it was
/// prepared, unless that failed.
pub fn verify<'a>(
    session: &Session,
    problems: &'a [Problem],
    all_cases: bool,
) -> Result<(Verification, Vec<Option<PreparedProblem<'a>>>)> {
    let each = problems.par_iter().with_max_len(1);
    let mut verified: Vec<Verified> = each
        .map(|it| verify_problem(session, it, all_cases))
        .collect::<Result<_>>()?;
    let prepared = verified.iter_mut().map(|it| it.prepared.take()).collect();
    let verification = Verification {
        format: VERIFICATION_FORMAT,
        sandbox: session.pool.sandbox,
        runs: verified.iter().map(|it| it.runs).sum(),
        warnings: (verified.iter().flat_map(|it| it.warnings.clone()))
            .chain(host::warnings(&Vec::from_iter(problems)))
            .collect(),
        errors: Vec::new(),
        problems: verified.into_iter().map(|it| it.problem).collect(),
    };
    Ok((verification, prepared))
}

fn verify_problem<'a>(
    session: &Session,
    problem: &'a Problem,
    all_cases: bool,
) -> Result<Verified<'a>> {
    let mut prepared = PreparedProblem::read(problem)?;
    // The inputs come first, as a bad one is the likeliest reason for a reference to fail.
    let validators = inputs::build_validators(session, problem)?;
    let generated = generate_inputs(session, &mut prepared);
    let mut checks = match generated {
        Ok(()) => inputs::check_inputs(session, &prepared.cases, &validators)?,
        Err(_) => Vec::new(),
    };
    checks.extend(validator_tests::check_invalid_inputs(
        session,
        problem,
        &validators,
    )?);
    let announce = |checks: &[Check]| {
        for check in checks {
            session.events.send(Event::Checked(
                format!("{}: {}", problem.id, check.message),
                check.status,
            ));
        }
    };
    announce(&checks);
    let announced = checks.len();
    let mut warnings = inputs::duplicates(&prepared);
    let (mut solutions, mut runs, mut timing) = (Vec::new(), RunCounts::default(), None);
    let outcome = generated.and_then(|()| try_prepare(session, &mut prepared));
    // Unit tests have become cases only now.
    let problem = prepared.problem;
    match outcome {
        Err(error) => checks.push(inputs::failed_check(Subject::Answers, error)?),
        Ok(()) => {
            checks.extend(answers_check(session, &prepared));
            if let Some(message) = prepared.lenient_checker.take() {
                prepared
                    .warnings
                    .retain(|warning| !warning.ends_with(&message));
                checks.push(Check::new(
                    Subject::InvalidOutput,
                    CheckStatus::Failed,
                    message,
                ));
            }
            checks.extend(validator_tests::check_outputs(session, &prepared)?);
            announce(&checks[announced..]);
            let all = solutions::with_reference(problem);
            let judged = solutions::judge_all(session, &prepared, &all, all_cases)?;
            timing = Some(timing::measure(session, &prepared, &judged, &mut warnings)?);
            warnings.extend(solutions::unproven(&judged));
            runs = judged.iter().map(|it| it.runs).sum();
            solutions = judged.into_iter().map(|it| it.verified(problem)).collect();
        }
    }
    let statuses = (checks.iter().map(|it| it.status)).chain(solutions.iter().map(|it| it.status));
    let named = warnings
        .into_iter()
        .map(|warning| format!("problem {}: {warning}", problem.id));
    let is_prepared = timing.is_some();
    Ok(Verified {
        problem: VerifiedProblem {
            id: problem.id.clone(),
            title: problem.title.clone(),
            status: statuses.max().unwrap_or(CheckStatus::NotChecked),
            points: problem.points,
            cases: problem.cases.len(),
            groups: problem.folders().iter().map(|it| it.0.to_owned()).collect(),
            checks,
            solutions,
            timing,
            mutation: None,
        },
        runs,
        warnings: prepared.warnings.drain(..).chain(named).collect(),
        prepared: is_prepared.then_some(prepared),
    })
}

/// What preparing the problem has shown of its reference.
fn answers_check(session: &Session, prepared: &PreparedProblem) -> Option<Check> {
    let problem = prepared.problem;
    let reference = problem
        .reference
        .as_ref()
        .filter(|_| prepared.has_answers())?;
    let pinned = problem
        .cases
        .iter()
        .filter(|case| case.answer.is_some())
        .count();
    let (status, message) = match session.builder.toolchains.runtime(reference) {
        Err(cause) => (CheckStatus::NotChecked, format!("the reference: {cause}")),
        Ok(_) if pinned == 0 => (
            CheckStatus::Passed,
            "all come from the reference; none is pinned".into(),
        ),
        Ok(_) => (
            CheckStatus::Passed,
            format!(
                "the reference agrees with {}",
                count(pinned, "pinned answer")
            ),
        ),
    };
    Some(Check::new(Subject::Answers, status, message))
}
