//! What an organiser should look at before publishing the results.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::index::Index;
use super::{causes, common_failure, phrases, similar};
use crate::model::{Digest, Grading, ProblemSummary, SubmissionResult, Verdict};
use crate::text::{duration, visible, visible_lines};

/// The share of a limit, in percent, from which another machine might give another verdict.
const CLOSE_PERCENT: u128 = 80;
/// Two entries often share a mistake, so two are enough only where there are no others.
const FEWEST_AGREEING: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FindingKind {
    CommonFailure,
    SuspectCase,
    Identical,
    Similar,
    CloseToLimit,
}

impl FindingKind {
    pub fn title(self) -> &'static str {
        match self {
            Self::CommonFailure => "Nearly all fail alike",
            Self::SuspectCase => "Suspect test",
            Self::Identical => "Identical submissions",
            Self::Similar => "Similar submissions",
            Self::CloseToLimit => "Close to the limit",
        }
    }
}

pub struct Finding<'a> {
    pub kind: FindingKind,
    /// Safe to show.
    pub text: String,
    /// The submissions that it is about.
    pub results: Vec<&'a SubmissionResult>,
    /// The case that it is about, or the first of several.
    pub case: Option<&'a str>,
}

impl Finding<'_> {
    pub fn line(&self) -> String {
        format!("{}, {}", self.kind.title(), self.text)
    }
}

/// Each cause, safe to show, with the submissions that it stopped.
pub fn judge_errors(grading: &Grading) -> BTreeMap<String, Vec<&SubmissionResult>> {
    let mut causes = BTreeMap::<_, Vec<_>>::new();
    for result in &grading.results {
        if result.verdict == Verdict::JudgeError && !grading.public {
            let cause = match result.message.trim() {
                "" => phrases::reason(result),
                message => visible_lines(message),
            };
            causes.entry(cause).or_default().push(result);
        }
    }
    causes
}

/// Sorted by kind, then problem.
pub fn find<'a>(index: &Index<'a>) -> Vec<Finding<'a>> {
    if index.grading.public {
        return Vec::new();
    }
    let mut findings = identical(index);
    findings.extend(similar::findings(index).map(|(text, results)| Finding {
        kind: FindingKind::Similar,
        text,
        results,
        case: None,
    }));
    for problem in &index.grading.problems {
        let entries = index.counted_for(problem);
        findings.extend(common_failures(problem, index));
        findings.extend(suspect_cases(problem, entries));
        findings.extend(entries.iter().filter_map(|it| close_to_limit(it, index)));
    }
    findings.sort_by_key(|finding| finding.kind);
    findings
}

/// The findings that point to a bad set-up, for `Grading::warnings`. As warnings they also reach
/// whoever writes a grade file or reads the JSON.
pub fn setup_warnings(grading: &Grading) -> Vec<String> {
    let index = Index::new(grading);
    let findings = (grading.problems.iter()).flat_map(|it| common_failures(it, &index));
    findings.map(|finding| finding.line()).collect()
}

/// The grading's warnings, without those that repeat a finding.
pub fn other_warnings<'a>(
    grading: &'a Grading,
    findings: &[Finding],
) -> impl Iterator<Item = &'a String> + use<'a> {
    let repeated = findings
        .iter()
        .filter(|it| it.kind == FindingKind::CommonFailure);
    let repeated: HashSet<_> = repeated.map(Finding::line).collect();
    (grading.warnings.iter()).filter(move |it| !repeated.contains(*it))
}

fn common_failures<'a>(problem: &ProblemSummary, index: &Index<'a>) -> Vec<Finding<'a>> {
    let finding = |(text, results)| Finding {
        kind: FindingKind::CommonFailure,
        text,
        results,
        case: None,
    };
    let found = common_failure::find(problem, index);
    found.into_iter().map(finding).collect()
}

/// Cases that the same entries fail make one finding.
fn suspect_cases<'a>(
    problem: &'a ProblemSummary,
    entries: &[&'a SubmissionResult],
) -> Vec<Finding<'a>> {
    let mut runs = HashMap::<&str, (usize, BTreeMap<Digest, Vec<usize>>)>::new();
    for (position, result) in entries.iter().enumerate() {
        for case in &result.cases {
            if !matches!(case.verdict, Verdict::Skipped | Verdict::JudgeError) {
                let (ran, answers) = runs.entry(&case.name).or_default();
                *ran += 1;
                if let Some(answer) = causes::wrong_output(case) {
                    answers.entry(answer).or_default().push(position);
                }
            }
        }
    }
    let mut suspects = BTreeMap::<_, Vec<_>>::new();
    for case in &problem.cases {
        let (ran, answers) = runs.remove(&*case.name).unwrap_or_default();
        let agreeing = answers.into_values().max_by_key(Vec::len);
        let enough = entries.len().clamp(2, FEWEST_AGREEING).max(ran / 2 + 1);
        if let Some(agreeing) = agreeing.filter(|agreeing| agreeing.len() >= enough) {
            let names = suspects.entry((agreeing, ran)).or_default();
            names.push(&*case.name);
        }
    }
    let finding = |((agreeing, ran), cases): ((Vec<usize>, usize), Vec<&'a str>)| Finding {
        kind: FindingKind::SuspectCase,
        text: format!(
            "{}: {} of {ran} entries give the same wrong answer on {}; check the test",
            visible(&problem.id),
            agreeing.len(),
            phrases::list(&cases.iter().map(visible).collect::<Vec<_>>(), 5),
        ),
        results: agreeing.iter().map(|&position| entries[position]).collect(),
        case: Some(cases[0]),
    };
    suspects.into_iter().map(finding).collect()
}

fn close_to_limit<'a>(result: &'a SubmissionResult, index: &Index) -> Option<Finding<'a>> {
    let accepted = || (result.cases.iter()).filter(|case| case.verdict == Verdict::Accepted);
    let slowest = accepted().max_by_key(|case| case.cpu)?;
    let largest = accepted().max_by_key(|case| case.memory)?;
    let time = phrases::percent(slowest.cpu, result.time_limit);
    let memory = u128::from(largest.memory.0) * 100 / u128::from(result.memory_limit.0.max(1));
    let (case, used, limit) = if time >= memory {
        (slowest, duration(slowest.cpu), duration(result.time_limit))
    } else {
        let limit = phrases::memory(result.memory_limit);
        (largest, phrases::memory(largest.memory), limit)
    };
    let percent = time.max(memory);
    (percent >= CLOSE_PERCENT).then(|| Finding {
        kind: FindingKind::CloseToLimit,
        text: format!(
            "{}: {} passed {} with {used} of {limit} ({percent}%)",
            visible(&result.problem),
            index.name(&result.contestant),
            visible(&*case.name),
        ),
        results: vec![result],
        case: Some(&case.name),
    })
}

/// Looks at every attempt, not only those that count.
fn identical<'a>(index: &Index<'a>) -> Vec<Finding<'a>> {
    let mut copies = BTreeMap::<_, Vec<_>>::new();
    for result in &index.grading.results {
        if let Some(digest) = result.source_digest {
            let key = (&result.problem, digest);
            copies.entry(key).or_default().push(result);
        }
    }
    let finding = |((problem, _), results): ((&String, _), Vec<&'a SubmissionResult>)| {
        let authors: BTreeSet<_> = results.iter().map(|result| &result.contestant).collect();
        let names: Vec<_> = authors.iter().map(|author| index.name(author)).collect();
        (names.len() > 1).then(|| Finding {
            kind: FindingKind::Identical,
            text: format!(
                "{}: {} handed in the same files",
                visible(problem),
                phrases::list(&names, 8)
            ),
            results,
            case: None,
        })
    };
    copies.into_iter().filter_map(finding).collect()
}
