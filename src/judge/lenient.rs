//! Finds out whether a problem's checker or comparison accepts what cannot be right.

use super::case::{check_given_output, check_once};
use super::{PreparedProblem, Session};
use crate::check::{BrokenCheck, CheckerResult};
use crate::error::Result;
use crate::model::{CheckerPoints, Comparison, Verdict};
use crate::store::{Data, TestCase};
use crate::text::has_digit;

const TRIED_CASES: usize = 8;
const GARBAGE: &[u8] = b"%^& not an answer @#!\n";

/// Sets `lenient_checker` and `broken_check`.
pub(super) fn probe(session: &Session, prepared: &mut PreparedProblem) -> Result<()> {
    if !prepared.has_answers() {
        return Ok(());
    } else if prepared.checkers.is_empty() {
        let cases = &prepared.cases;
        // Samples alone, as in a kit, are not meant to tell right from wrong.
        let is_blind = prepared.problem.compares()
            && cases.iter().any(|it| !it.sample)
            && answers_differ(cases.iter().filter(|it| has_only_words(it)));
        prepared.broken_check = is_blind.then_some(BrokenCheck::NoNumbers);
        return Ok(());
    }
    let (garbage, nothing) = (Data::in_memory(GARBAGE), Data::in_memory(b""));
    if let [case, ..] = always_accepted(session, prepared, &garbage)?[..] {
        prepared.broken_check = mistake(session, prepared, case, &garbage)?;
        prepared.lenient_checker = Some(
            "the checker accepts garbage on every case tried: check its `protocol`, and its exit \
             codes"
                .into(),
        );
    } else if let cases @ [_, ..] = &always_accepted(session, prepared, &nothing)?[..] {
        let mut is_full = true;
        for &case in cases {
            let case = &prepared.cases[case];
            is_full = is_full && earns_all(&check_given_output(session, prepared, case, &nothing)?);
        }
        prepared.broken_check = is_full.then_some(BrokenCheck::AcceptsEmpty);
        prepared.lenient_checker = Some(BrokenCheck::AcceptsEmpty.to_string());
    }
    if let Some(cause) = prepared.broken_check {
        prepared.lenient_checker = Some(format!(
            "{cause}, so what it may have passed wrongly is pending: check its `protocol`, and its \
             exit codes"
        ));
    }
    Ok(())
}

fn answers_differ<'a>(cases: impl Iterator<Item = &'a TestCase>) -> bool {
    let mut digests = cases.map(|it| it.answer().digest);
    (digests.next()).is_some_and(|first| digests.any(|it| it != first))
}

/// Whether its numbers are compared, and its answer has text but none of those.
pub(super) fn has_only_words(case: &TestCase) -> bool {
    matches!(case.comparison, Comparison::Numbers(_))
        && case.answer().size.as_u64() > 0
        && matches!(case.answer().with_bytes(has_digit), Ok(false))
}

/// The cases that were tried, or none unless the output earns something on each.
fn always_accepted(
    session: &Session,
    prepared: &PreparedProblem,
    output: &Data,
) -> Result<Vec<usize>> {
    // Where there is no answer, printing nothing may well be right.
    let is_telling =
        |case: &usize| output.size.as_u64() > 0 || prepared.cases[*case].answer().size.as_u64() > 1;
    let cases = Vec::from_iter((0..prepared.cases.len()).filter(is_telling));
    let step = cases.len().div_ceil(TRIED_CASES).max(1);
    let cases = Vec::from_iter(cases.into_iter().step_by(step));
    for &case in &cases {
        if check_once(session, prepared, case, output)? != Some(Ok(true)) {
            return Ok(Vec::new());
        }
    }
    Ok(cases)
}

/// How a checker that accepts garbage shows that it did not mean to.
fn mistake(
    session: &Session,
    prepared: &PreparedProblem,
    case: usize,
    garbage: &Data,
) -> Result<Option<BrokenCheck>> {
    let case = &prepared.cases[case];
    let result = check_given_output(session, prepared, case, garbage)?;
    if !earns_all(&result) {
        return Ok(None);
    }
    let of_answer = check_given_output(session, prepared, case, case.answer())?;
    let has_answer = case.answer().size.as_u64() > 1;
    let says_more = !has_answer || result.unread_words != of_answer.unread_words;
    if has_answer && of_answer.verdict == Verdict::WrongAnswer {
        return Ok(Some(BrokenCheck::Inverted));
    } else if !result.unread_words.is_empty() && says_more {
        return Ok(Some(BrokenCheck::SaysWrong));
    } else if of_answer.verdict != Verdict::Accepted {
        return Ok(None);
    }
    let accepts = |case: &TestCase, output: &Data| -> Result<bool> {
        Ok(check_given_output(session, prepared, case, output)?.verdict == Verdict::Accepted)
    };
    // One that reads garbage as some number still looks at the output.
    let numbers = [&b"0\n"[..], b"987654321\n"].map(Data::in_memory);
    for output in &numbers {
        if !accepts(case, output)? {
            return Ok(None);
        }
    }
    let swapped = TestCase {
        answer: Some(garbage.clone()),
        ..case.clone()
    };
    Ok(match accepts(&swapped, case.answer())? {
        false => Some(BrokenCheck::SwapsFiles),
        // A problem that takes any output on purpose has no use for answers.
        true => answers_differ(prepared.cases.iter()).then_some(BrokenCheck::AcceptsAll),
    })
}

/// A checker that gives a part of the points has weighed the output.
fn earns_all(result: &CheckerResult) -> bool {
    result.verdict == Verdict::Accepted
        && matches!(result.award, None | Some(CheckerPoints::Fraction(1.0)))
}
