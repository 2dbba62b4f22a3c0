//! Runs more cases than a problem's groups ask for, before they are scored.

use super::Thoroughness;
use crate::model::{CaseResult, Problem, Verdict};

/// By case; `None` for one that was not run.
type Results = Vec<Option<CaseResult>>;

/// `None` where the groups decide what is run.
pub(super) fn run_ahead<E>(
    problem: &Problem,
    thoroughness: Thoroughness,
    run: &mut impl FnMut(&[usize], bool) -> Result<Vec<CaseResult>, E>,
) -> Result<Option<Results>, E> {
    let count = problem.cases.len();
    match thoroughness {
        Thoroughness::Usual | Thoroughness::FailFast => Ok(None),
        Thoroughness::Exhaustive => {
            let results = run(&Vec::from_iter(0..count), false)?;
            Ok(Some(results.into_iter().map(Some).collect()))
        }
        Thoroughness::UntilTimeout => {
            let mut results = vec![None; count];
            for (_, cases) in problem.folders() {
                let mut rest = &cases[..];
                while !rest.is_empty() {
                    let ran = run(rest, true)?;
                    let is_slow = ran
                        .iter()
                        .any(|it| matches!(it.verdict, Verdict::TimeLimit | Verdict::JudgeError));
                    let (done, later) = rest.split_at(ran.len());
                    for (&case, result) in done.iter().zip(ran) {
                        results[case] = Some(result);
                    }
                    rest = if is_slow { &[] } else { later };
                }
            }
            Ok(Some(results))
        }
    }
}

/// What running these cases would give, if those that were left out timed out.
pub(super) fn replay(known: &Results, cases: &[usize], stop: bool) -> Vec<CaseResult> {
    let mut results = Vec::new();
    for &case in cases {
        let result = known[case]
            .clone()
            .unwrap_or_else(|| CaseResult::bare(Verdict::TimeLimit, ""));
        let ends = stop && result.verdict.is_failure();
        results.push(result);
        if ends {
            break;
        }
    }
    results
}
