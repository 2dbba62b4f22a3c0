//! Groups a problem's failed submissions by cause, so that a marker reads a few groups.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::index::Index;
use super::{diagnosis, phrases};
use crate::model::{CaseResult, Digest, ProblemSummary, SubmissionResult, Verdict, Window};
use crate::text::visible;

/// Small groups are merged into more general ones until no more than this many are left.
const MOST_GROUPS: usize = 10;

pub struct FailureGroup<'a> {
    /// The first member's.
    pub verdict: Verdict,
    /// Such as `6 entries run off an array`. Safe to show.
    pub text: String,
    /// In the order of the scoreboard.
    pub results: Vec<&'a SubmissionResult>,
}

/// What failures can have in common, the most specific first.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Cause<'a> {
    Diagnosis(&'static str),
    Error(Verdict, String),
    Hint(&'a str),
    SameOutput(&'a str, Digest),
    NoOutput,
    FirstCase(Verdict, &'a str),
    Verdict(Verdict),
}

/// Every judged submission that counts and is not solved is in one group. The largest comes first.
pub fn failure_groups<'a>(problem: &ProblemSummary, index: &Index<'a>) -> Vec<FailureGroup<'a>> {
    let failed: Vec<_> = (index.counted_for(problem).iter())
        .filter(|it| !it.solved && it.verdict != Verdict::JudgeError)
        .map(|&it| (it, causes(it)))
        .collect();
    let mut smallest = 1;
    let mut groups = assign(&failed, smallest);
    while groups.len() > MOST_GROUPS {
        smallest += 1 + smallest / 4;
        groups = assign(&failed, smallest);
    }
    let mut described = Vec::new();
    for (cause, results) in groups {
        let verdict = results[0].verdict;
        let with_verdict = failed.iter().filter(|(it, _)| it.verdict == verdict);
        let is_rest = results.len() < with_verdict.count();
        let predicate = predicate(problem, &cause, results[0], is_rest);
        let text = sentence(results.len(), &predicate);
        described.push(FailureGroup {
            verdict,
            text,
            results,
        });
    }
    described.sort_by_key(|group| Reverse(group.results.len()));
    described
}

/// A line for each group of several submissions, problem by problem. Safe to show.
pub fn lines(index: &Index) -> Vec<String> {
    let mut lines = Vec::new();
    for problem in &index.grading.problems {
        for group in failure_groups(problem, index) {
            let several = group.results.len() > 1;
            lines.extend(several.then(|| format!("{}: {}", visible(&problem.id), group.text)));
        }
    }
    lines
}

/// From the most specific. The last is always the verdict.
fn causes(result: &SubmissionResult) -> Vec<Cause<'_>> {
    let mut causes = Vec::new();
    let case = result.decisive_case();
    let diagnosis = diagnosis::of(result, case);
    causes.extend(
        diagnosis
            .and_then(diagnosis::kind_in_words)
            .map(Cause::Diagnosis),
    );
    causes.extend(diagnosis::error(result).map(|error| Cause::Error(result.verdict, error.key)));
    if let Some(case) = case.filter(|case| case.verdict == result.verdict) {
        let mismatch = case.evidence.as_ref().and_then(|it| it.mismatch.as_ref());
        causes.extend(mismatch.and_then(|it| it.hint.as_deref()).map(Cause::Hint));
        causes.extend(wrong_output(case).map(|digest| Cause::SameOutput(&case.name, digest)));
        causes.extend(printed_nothing(case).then_some(Cause::NoOutput));
        causes.push(Cause::FirstCase(case.verdict, &case.name));
    }
    causes.push(Cause::Verdict(result.verdict));
    causes
}

/// Gives each submission its most specific cause that at least `smallest` submissions end up with.
fn assign<'a>(
    failed: &[(&'a SubmissionResult, Vec<Cause<'a>>)],
    smallest: usize,
) -> BTreeMap<Cause<'a>, Vec<&'a SubmissionResult>> {
    let mut waiting = BTreeMap::<&Cause, Vec<_>>::new();
    for (member, (_, causes)) in failed.iter().enumerate() {
        waiting.entry(&causes[0]).or_default().push((member, 0));
    }
    let mut groups = BTreeMap::new();
    while let Some((cause, mut members)) = waiting.pop_first() {
        let needed = match cause {
            Cause::Verdict(_) => 1,
            Cause::SameOutput(..) => smallest.max(2),
            _ => smallest,
        };
        if members.len() >= needed {
            members.sort_unstable();
            let results = members.iter().map(|&(member, _)| failed[member].0);
            groups.insert(cause.clone(), results.collect());
            continue;
        }
        for (member, step) in members {
            let next = waiting.entry(&failed[member].1[step + 1]);
            next.or_default().push((member, step + 1));
        }
    }
    groups
}

/// Completes "14 entries ...". `is_rest` says that other groups have the same verdict.
fn predicate(
    problem: &ProblemSummary,
    cause: &Cause,
    example: &SubmissionResult,
    is_rest: bool,
) -> String {
    let verb = |verdict: &Verdict| match verdict {
        Verdict::WrongAnswer if problem.unit_tests => "fail a test",
        _ => verdict_predicate(*verdict),
    };
    match cause {
        Cause::Diagnosis(words) => (*words).into(),
        Cause::Error(verdict, _) => {
            let quote = diagnosis::error(example).map(|error| error.quote);
            format!("{}: {}", verb(verdict), quote.unwrap_or_default())
        }
        Cause::Hint(hint) => format!("come close: {}", visible(hint)),
        Cause::SameOutput(case, _) => format!("print the same wrong answer on {}", visible(case)),
        Cause::NoOutput => "print nothing".into(),
        Cause::FirstCase(verdict, case) => format!("{}, first on {}", verb(verdict), visible(case)),
        Cause::Verdict(verdict) if is_rest => format!("{} in some other way", verb(verdict)),
        Cause::Verdict(verdict) => verb(verdict).into(),
    }
}

pub fn verdict_predicate(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::WrongAnswer => "print a wrong answer",
        Verdict::TimeLimit => "exceed the time limit",
        Verdict::MemoryLimit => "exceed the memory limit",
        Verdict::OutputLimit => "exceed the output limit",
        Verdict::RuntimeError => "stop with a run-time error",
        Verdict::CompileError => "fail to compile",
        Verdict::Accepted | Verdict::JudgeError | Verdict::Skipped => "fall short of full marks",
    }
}

fn sentence(entries: usize, predicate: &str) -> String {
    match entries {
        1 => format!("1 entry {}", phrases::singular(predicate)),
        _ => format!("{entries} entries {predicate}"),
    }
}

/// The hash of a wrong answer. An empty output has none: an untouched template prints that.
pub fn wrong_output(case: &CaseResult) -> Option<Digest> {
    let answered = case.verdict == Verdict::WrongAnswer && !printed_nothing(case);
    case.evidence.as_ref()?.output_digest.filter(|_| answered)
}

fn printed_nothing(case: &CaseResult) -> bool {
    let is_blank = |window: &Window| {
        let line = [&window.before, &window.focus, &window.after];
        let mut texts = window.above.iter().chain(line).chain(&window.below);
        texts.all(String::is_empty)
    };
    let mismatch = case.evidence.as_ref().and_then(|it| it.mismatch.as_ref());
    mismatch.is_some_and(|mismatch| is_blank(&mismatch.actual))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::fixture::*;

    fn texts(results: Vec<SubmissionResult>) -> Vec<String> {
        let failed = results.iter().filter(|it| !it.solved).count();
        let grading = grading(vec![problem("p", 40)], results);
        let groups = failure_groups(&grading.problems[0], &Index::new(&grading));
        let grouped: usize = groups.iter().map(|it| it.results.len()).sum();
        assert_eq!(grouped, failed);
        groups.into_iter().map(|group| group.text).collect()
    }

    #[test]
    fn each_failure_gets_its_most_specific_shared_cause() {
        let failures = [
            wrong("1", "2"),
            wrong("1", "2"),
            wrong("1", "2"),
            wrong("1", "3"),
            diagnosed(crashed("IndexError: a"), "p.rs", 1),
            diagnosed(wrong("1", "2"), "p.rs", 2),
            crashed("KeyError: 1"),
            crashed("KeyError: 'b'"),
        ];
        let mut results: Vec<_> = (failures.into_iter().zip('a'..))
            .map(|(case, name)| judged(&name.to_string(), "p", vec![passed(), case]))
            .collect();
        results.push(judged("right", "p", vec![passed()]));
        let error = "error: expected ';'";
        results.push(unbuilt("typo", "p", Verdict::CompileError, error));
        assert_eq!(
            texts(results),
            [
                "3 entries print the same wrong answer on secret/1",
                "2 entries run off an array",
                "2 entries stop with a run-time error: KeyError: 1",
                "1 entry fails to compile: error: expected ';'",
                "1 entry prints a wrong answer, first on secret/1",
            ]
        );
    }

    #[test]
    fn a_large_class_makes_ten_groups_at_most() {
        let result = |number: usize| {
            let (first_failure, output) = match number {
                0..14 => (1, "same".into()),
                _ => (number % 40, number.to_string()),
            };
            let mut cases = vec![passed(); first_failure];
            cases.push(wrong("x", &output));
            judged(&number.to_string(), "p", cases)
        };
        let texts = texts((0..300).map(result).collect());
        assert!(texts.len() <= MOST_GROUPS, "{texts:?}");
        assert!(texts[0].ends_with("print a wrong answer in some other way"));
        assert_eq!(
            texts[1],
            "14 entries print the same wrong answer on secret/1"
        );
    }
}
