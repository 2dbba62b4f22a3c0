//! Judges the reference, takes the answers from it, and holds it to the pinned ones.

use std::path::{Path, PathBuf};

use super::case::check_once;
use super::runs::Answer;
use super::{Candidate, Options, PreparedProblem, Session, judge_program};
use crate::build::BuildError;
use crate::error::{Error, Result};
use crate::model::{Comparison, MAX_EXPECTED_STDERR, Program, Verdict};
use crate::score::StopPolicy;
use crate::store::keys::Purpose;
use crate::store::{Data, SideEffects, TestCase};

/// Where the task has no answers, the reference must still be accepted.
pub(super) fn judge_reference(
    session: &Session,
    problem: &mut PreparedProblem,
    reference: &Program,
) -> Result<()> {
    let candidate = Candidate::solution(session, problem.problem, reference);
    if let Err(BuildError::Other(Error::Host(cause))) = &candidate.source
        && problem.has_answers()
        && problem.cases.iter().all(|case| case.answer.is_some())
    {
        let id = &problem.problem.id;
        problem.warnings.push(format!(
            "{id}: the pinned answers serve alone, as the reference cannot be built: {cause}"
        ));
        return Ok(());
    }
    let purpose = if problem.has_answers() {
        Purpose::Answer
    } else {
        Purpose::Verdict
    };
    let options = Options {
        purpose,
        stop: StopPolicy::FailFast,
        ..Options::default()
    };
    let judged = judge_program(session, problem, candidate, options)?;
    let result = &judged.result;
    match (result.verdict, result.first_failure()) {
        (Verdict::CompileError, _) => {
            return Err(BuildError::Invalid(result.message.clone()).of_jury(reference));
        }
        // An interactor that fails is left for the submissions' runs to report.
        (Verdict::JudgeError, _) if purpose == Purpose::Verdict && problem.jury().count() > 0 => {
            return Ok(());
        }
        // With no jury's program to blame, the task itself cannot run here, and no mark would be right.
        (Verdict::JudgeError, _) if purpose == Purpose::Verdict => {
            let mut cases = result.cases.iter();
            let case = cases.find(|it| it.verdict == Verdict::JudgeError);
            return Err(Error::Host(
                case.map_or(&result.message, |it| &it.message).clone(),
            ));
        }
        (_, Some(case)) => {
            let stderr = case.evidence.as_ref().map_or("", |it| &it.stderr);
            let hint = match problem.problem.test_language() {
                Some(_) => "Each test runs by itself, so none can count on what another has done\n",
                None => "",
            };
            let message = format!(
                "{}: the reference fails on case {} with {}: {}\n{hint}{stderr}",
                reference.path.display(),
                case.name,
                case.verdict,
                case.message
            );
            let blame = if case.verdict == Verdict::JudgeError {
                Error::Host
            } else {
                Error::Input
            };
            return Err(blame(message.trim_end().to_owned()));
        }
        (_, None) if result.cases.is_empty() => {
            return Err(BuildError::Other(Error::Host(result.message.clone())).of_jury(reference));
        }
        (_, None) => {}
    }
    let outputs = judged
        .outputs
        .iter()
        .enumerate()
        .filter_map(|(case, output)| Some((case, &output.as_ref()?.stdout)));
    session.pool.map_until(
        outputs,
        |(case, output)| check_pinned(session, problem, reference, case, output),
        |()| false,
    )?;
    for (case, answer) in problem.cases.iter_mut().zip(judged.outputs) {
        let Some(Answer {
            stdout,
            side_effects,
        }) = answer
        else {
            continue;
        };
        // A pattern stays the answer; the reference has only had to match it.
        if !(problem.problem.compares() && matches!(case.comparison, Comparison::Regex { .. })) {
            case.answer = Some(stdout);
        }
        let id = &problem.problem.id;
        let warning = side_effects
            .map(|it| expect_the_same(case, it, reference))
            .transpose()?
            .flatten();
        problem
            .warnings
            .extend(warning.map(|it| format!("{id}: {it}")));
    }
    Ok(())
}

/// Fills in what a command case does not state. Returns a warning where that may hide a crash.
pub fn expect_the_same(
    case: &mut TestCase,
    done: SideEffects,
    reference: &Program,
) -> Result<Option<String>> {
    let Some(effects) = &mut case.effects else {
        return Ok(None);
    };
    let warning = (effects.exit_code.is_none() && done.exit_code != 0).then(|| {
        format!(
            "case {} expects exit code {1}, since the reference ends with it; if that is meant, write exit_code = {1} in its .toml",
            case.name, done.exit_code
        )
    });
    effects.exit_code = Some(done.exit_code);
    if effects.checks_stderr && effects.stderr.is_none() {
        if done.stderr.len() as u64 > MAX_EXPECTED_STDERR.as_u64() {
            return Err(Error::Input(format!(
                "{}: on case {} it prints more to standard error than the {MAX_EXPECTED_STDERR} that can be compared",
                reference.path.display(),
                case.name
            )));
        }
        effects.stderr = Some(Data::in_memory(&done.stderr));
    }
    if effects.files.is_none() && effects.removed.is_empty() {
        let is_gone = |name: &PathBuf| done.files.iter().all(|file| file.name != *name);
        effects.removed = (case.files.iter().map(|it| it.0.clone()).filter(is_gone)).collect();
    }
    // What the reference brought along, or was given and left as it was, is not its doing.
    let is_own = |name: &Path| reference.files.iter().any(|file| file.name == name);
    let written = done
        .files
        .into_iter()
        .map(|file| (file.name, Data::in_memory(&file.bytes)))
        .filter(|(name, data)| {
            let was_given = case
                .files
                .iter()
                .any(|it| it.0 == *name && it.1.digest == data.digest);
            // Runtimes keep their caches in hidden folders.
            let is_hidden = (name.parent())
                .is_some_and(|it| it.as_os_str().as_encoded_bytes().starts_with(b"."));
            !was_given && !is_hidden && !is_own(name)
        });
    effects.files.get_or_insert_with(|| written.collect());
    Ok(warning)
}

/// A checker that fails is left for the submissions' runs to report, as JE.
fn check_pinned(
    session: &Session,
    problem: &PreparedProblem,
    reference: &Program,
    index: usize,
    output: &Data,
) -> Result<()> {
    let case = &problem.cases[index];
    let Some(pinned) = (problem.problem.cases[index].answer.as_ref())
        .filter(|_| output.digest != case.answer().digest)
    else {
        return Ok(());
    };
    let Some(Err(difference)) = check_once(session, problem, index, output)? else {
        return Ok(());
    };
    Err(Error::Input(format!(
        "{}: on case {} it disagrees with the pinned answer {}: {difference}",
        reference.path.display(),
        case.name,
        pinned.display()
    )))
}
