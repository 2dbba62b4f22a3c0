//! What about a problem's tests is likely to give wrong marks.

use rayon::prelude::*;

use super::{PreparedProblem, Session, constant_answer, lenient};
use crate::check::compare;
use crate::error::Result;
use crate::store::TestCase;

pub(super) fn of_tests(session: &Session, prepared: &PreparedProblem) -> Result<Vec<String>> {
    let warnings = [
        no_answers(prepared),
        no_number(prepared),
        prepared.lenient_checker.clone(),
    ];
    let mut warnings: Vec<String> = warnings.into_iter().flatten().collect();
    // Each of those lets a constant pass, and names the cause.
    if warnings.is_empty() {
        warnings.extend(constant_answer::warning(session, prepared)?);
    }
    warnings.extend(lenient_integer(prepared));
    let named = |warning| format!("{}: {warning}", prepared.problem.id);
    Ok(warnings.iter().map(named).collect())
}

fn lenient_integer(prepared: &PreparedProblem) -> Option<String> {
    let is_lenient = |case: &&TestCase| {
        let found = case
            .answer()
            .with_bytes(|answer| compare::has_large_integer(&case.comparison, answer));
        found.unwrap_or(false)
    };
    let case = prepared
        .problem
        .compares()
        .then(|| prepared.cases.par_iter().find_first(is_lenient))??;
    Some(format!(
        "case {} expects an integer so large that a wrong one is within the tolerance; in a \
         problem.toml, exact_integers = true under [compare] makes it exact",
        case.name
    ))
}

fn no_number(prepared: &PreparedProblem) -> Option<String> {
    let mut cases = prepared
        .cases
        .iter()
        .filter(|_| prepared.problem.compares());
    let case = cases.find(|it| lenient::has_only_words(it))?;
    Some(match prepared.broken_check {
        Some(cause) => format!("{cause}, so any other output is pending: choose another mode"),
        None => format!(
            "the answer of case {} has no number, so mode = \"numbers\" accepts any output without \
             one",
            case.name
        ),
    })
}

fn no_answers(prepared: &PreparedProblem) -> Option<String> {
    let is_silent = prepared.problem.reference.is_some()
        && prepared.problem.compares()
        && prepared
            .cases
            .iter()
            .all(|case| case.answer().size.as_u64() == 0);
    is_silent.then(|| "the reference prints nothing on any case".into())
}
