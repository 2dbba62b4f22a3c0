//! Every run, packed small for the page's script. `script/data.js` declares the same shapes.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use bytesize::ByteSize;
use serde::Serialize;

use super::link;
use crate::model::{CaseResult, ProblemSummary, SubmissionResult, Verdict};
use crate::report::causes::{self, FailureGroup};
use crate::report::index::Index;
use crate::report::mark::{self, MarkStep};
use crate::report::{phrases, skipped};
use crate::text::visible;

#[derive(Serialize)]
pub struct PageData<'a> {
    /// Code and meaning, by the code's first letter.
    verdicts: BTreeMap<char, [&'static str; 2]>,
    problems: Vec<ProblemData>,
    /// Each distinct step towards a mark, once.
    steps: Vec<StepData>,
    /// In the order of the grading's results.
    pub submissions: Vec<SubmissionData<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ProblemData {
    id: String,
    title: String,
    time_limit: u64,
    cases: Vec<String>,
    /// The submissions that count, in the order of the scoreboard.
    counted: Vec<usize>,
    causes: Vec<CauseData>,
}

#[derive(Serialize)]
struct CauseData {
    verdict: char,
    text: String,
    /// Each submission with the position of its deciding case, or -1.
    members: Vec<(usize, isize)>,
}

/// Times are in tenths of a millisecond, and sizes in tenths of a MiB.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SubmissionData<'a> {
    #[serde(skip)]
    pub result: &'a SubmissionResult,
    /// One for each case of the problem.
    #[serde(skip)]
    pub cases: Vec<Option<&'a CaseResult>>,
    id: String,
    name: String,
    problem: Option<usize>,
    path: String,
    language: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    left_out: Option<String>,
    verdict: char,
    score: String,
    /// When it was handed in, and when it was due.
    #[serde(skip_serializing_if = "String::is_empty")]
    times: String,
    time_limit: u64,
    memory_limit: u64,
    /// Another attempt counts.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub superseded: bool,
    /// Indices into `PageData::steps`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    steps: Vec<usize>,
    /// A letter for each case: lower case where it was run again alone.
    runs: String,
    cpu: Vec<u64>,
    memory: Vec<u64>,
    /// The raw scores of the cases that have one, by position.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    raw: BTreeMap<usize, String>,
    /// Why cases were not run. Each reason holds from its position up to the next one's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    skips: Vec<(usize, String)>,
}

/// Label, verdict, points and note.
type StepData = [String; 4];

/// The position of each case of a problem, by its name.
type CasePositions<'a> = HashMap<&'a str, usize>;

impl<'a> PageData<'a> {
    pub fn new(index: &Index<'a>) -> Self {
        let grading = index.grading;
        let positions = case_positions(index);
        let problems = grading.problems.iter().zip(&positions);
        let mut numbers = HashMap::new();
        let submissions = (grading.results.iter())
            .map(|result| SubmissionData::new(result, &positions, &mut numbers, index))
            .collect();
        let mut steps = vec![StepData::default(); numbers.len()];
        for (step, number) in numbers {
            steps[number] = step;
        }
        Self {
            verdicts: (Verdict::ALL.map(|it| (letter(it), [it.code(), it.meaning()]))).into(),
            problems: (problems.map(|(it, cases)| ProblemData::new(it, cases, index))).collect(),
            steps,
            submissions,
        }
    }
}

/// For each problem its own cases, then any that only a result kept from an earlier grading has.
fn case_positions<'a>(index: &Index<'a>) -> Vec<CasePositions<'a>> {
    let own =
        |problem: &'a ProblemSummary| problem.cases.iter().map(|it| &*it.name).zip(0..).collect();
    let mut positions: Vec<CasePositions> = index.grading.problems.iter().map(own).collect();
    for result in &index.grading.results {
        if let Some(column) = index.column(&result.problem) {
            for case in &result.cases {
                let next = positions[column].len();
                positions[column].entry(&case.name).or_insert(next);
            }
        }
    }
    positions
}

impl ProblemData {
    fn new(problem: &ProblemSummary, positions: &CasePositions, index: &Index) -> Self {
        let mut cases = vec![String::new(); positions.len()];
        for (name, &position) in positions {
            cases[position] = visible(name);
        }
        let member = |result: &&SubmissionResult| {
            let case = result.decisive_case().map(|case| positions[&*case.name]);
            (index.position(result), case.map_or(-1, usize::cast_signed))
        };
        let cause = |group: FailureGroup| CauseData {
            verdict: letter(group.verdict),
            members: group.results.iter().map(member).collect(),
            text: group.text,
        };
        let counted = index.counted_for(problem).iter();
        let groups = causes::failure_groups(problem, index);
        Self {
            id: link::encoded(&problem.id),
            title: visible(&problem.title),
            time_limit: time(problem.time_limit),
            cases,
            counted: counted.map(|result| index.position(result)).collect(),
            causes: groups.into_iter().map(cause).collect(),
        }
    }
}

impl<'a> SubmissionData<'a> {
    fn new(
        result: &'a SubmissionResult,
        positions: &[CasePositions],
        step_numbers: &mut HashMap<StepData, usize>,
        index: &Index<'a>,
    ) -> Self {
        let problem = index.column(&result.problem);
        let mut cases = Vec::new();
        if let Some(positions) = problem.map(|column| &positions[column]) {
            for case in &result.cases {
                cases.resize(positions.len(), None);
                cases[positions[&*case.name]] = Some(case);
            }
        }
        let measured = |measure: fn(&CaseResult) -> u64| {
            cases.iter().map(|case| case.map_or(0, measure)).collect()
        };
        let run = |case: &Option<&CaseResult>| match case {
            None => letter(Verdict::Skipped),
            Some(case) if case.rerun => letter(case.verdict).to_ascii_lowercase(),
            Some(case) => letter(case.verdict),
        };
        let is_adjusted = index.cell_of(result).is_some_and(|it| !it.steps.is_empty());
        let steps = mark::groups(result)
            .into_iter()
            .chain(is_adjusted.then(|| mark::tests(result, index)))
            .chain(mark::after_tests(result, index));
        let step = |step: MarkStep| {
            let verdict = step.verdict.map(letter).into_iter().collect();
            let next = step_numbers.len();
            *step_numbers
                .entry([step.label, verdict, step.points, step.note])
                .or_insert(next)
        };
        let mut skips: Vec<_> = (cases.iter().enumerate())
            .filter_map(|(position, &case)| Some((position, skipped::reason(result, case?)?)))
            .collect();
        skips.dedup_by(|next, first| next.1 == first.1);
        Self {
            result,
            id: link::encoded(&result.contestant),
            name: index.name(&result.contestant),
            problem,
            path: visible(&result.path),
            language: visible(&result.language),
            left_out: phrases::left_out(result),
            verdict: letter(result.verdict),
            score: mark::mark(result, index),
            times: phrases::hand_in_times(result, index).join(" · "),
            time_limit: time(result.time_limit),
            memory_limit: size(result.memory_limit),
            superseded: index.cell_of(result).is_none(),
            steps: steps.map(step).collect(),
            runs: cases.iter().map(run).collect(),
            cpu: measured(|case| time(case.cpu)),
            memory: measured(|case| size(case.memory)),
            raw: (cases.iter().enumerate())
                .filter_map(|(position, &case)| Some((position, phrases::raw_score(case?)?)))
                .collect(),
            skips,
            cases,
        }
    }
}

/// The codes all start differently.
fn letter(verdict: Verdict) -> char {
    char::from(verdict.code().as_bytes()[0])
}

fn time(time: Duration) -> u64 {
    (time.as_secs_f64() * 1e4).round() as u64
}

fn size(size: ByteSize) -> u64 {
    (size.as_mib() * 10.0).round() as u64
}
