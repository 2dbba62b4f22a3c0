//! A problem with its tests read, and with what preparing it has found out.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bytesize::ByteSize;
use rayon::prelude::*;

use super::task::{Batch, Task};
use crate::check::{BrokenCheck, BuiltChecker};
use crate::error::{Error, Result};
use crate::model::{
    Case, CaseSummary, Digest, Group, Member, Problem, ProblemRules, ProblemSummary, Program,
    ScoreRule, SubmissionResult, TaskType, TimeLimit,
};
use crate::run::Executable;
use crate::score::summed_groups;
use crate::store::keys::{self, CaseKey, JuryKey, Purpose};
use crate::store::{Data, TestCase};
use crate::text;

const DEFAULT_OUTPUT_LIMIT: ByteSize = ByteSize::mib(8);

/// The limit under which solutions are timed, for a problem that states none.
pub const MEASURING_LIMIT: Duration = Duration::from_secs(60);

pub struct PreparedProblem<'a> {
    pub problem: &'a Problem,
    /// Once it is prepared, their answers are the reference's outputs.
    pub cases: Vec<TestCase>,
    /// Of its files and settings. It needs no toolchain, and is the same on every machine.
    pub fingerprint: Digest,
    /// Before a language's factor. `None` until it is inferred.
    pub time_limit: Option<Duration>,
    /// Why this host cannot judge the problem, which makes each of its submissions a JE.
    pub unavailable: Option<String>,
    pub warnings: Vec<String>,
    /// What the checker accepts that it should not. It is among the warnings too.
    pub lenient_checker: Option<String>,
    pub(super) broken_check: Option<BrokenCheck>,
    pub(super) task: Box<dyn Task>,
    pub(super) grader: Option<Executable>,
    /// Whether the generated inputs have been made.
    pub(super) has_inputs: bool,
    pub(super) checkers: Vec<BuiltChecker>,
    /// One for each case, once the answers are known.
    pub(super) keys: Vec<CaseKey>,
    /// See [`ProblemSummary::digest`].
    pub(super) digest: Digest,
    /// By name, the solutions from which the time limit was inferred, as they ran without one.
    pub(super) measured: HashMap<String, SubmissionResult>,
}

impl<'a> PreparedProblem<'a> {
    /// Reads its tests. Nothing is built or run yet.
    pub fn read(problem: &'a Problem) -> Result<Self> {
        // Collected in two steps, so that the error is the first in case order.
        let cases: Vec<_> = problem
            .cases
            .par_iter()
            .map(|case| TestCase::read(case, problem.binary))
            .collect();
        let cases: Vec<TestCase> = cases.into_iter().collect::<Result<_>>()?;
        let fingerprint = |program: &Program| {
            keys::program_fingerprint(program)
                .map_err(|cause| Error::Input(format!("{}: {cause}", program.path.display())))
        };
        let jury: Vec<Digest> = problem
            .jury_programs()
            .map(fingerprint)
            .collect::<Result<_>>()?;
        Ok(Self {
            problem,
            fingerprint: keys::problem_fingerprint(problem, &cases, &jury),
            warnings: unreadable_text(problem, &cases).into_iter().collect(),
            cases,
            time_limit: match problem.limits.time {
                TimeLimit::Stated(limit) => Some(limit),
                TimeLimit::Inferred => None,
            },
            unavailable: None,
            lenient_checker: None,
            broken_check: None,
            task: Box::new(Batch::default()),
            grader: None,
            has_inputs: false,
            checkers: Vec::new(),
            keys: Vec::new(),
            digest: Digest::default(),
            measured: HashMap::new(),
        })
    }

    /// The limit in force, before a language's factor.
    pub fn time_limit(&self) -> Duration {
        self.time_limit.unwrap_or(MEASURING_LIMIT)
    }

    pub fn summary(&self) -> ProblemSummary {
        let problem = self.problem;
        let unit_tests = problem.test_language().is_some();
        let is_summed = unit_tests && is_sum(&problem.scoring);
        let case = |(case, paths): (&TestCase, &Case)| CaseSummary {
            name: case.name.clone(),
            sample: case.sample,
            input: match &case.interaction {
                Some(dialogue) => dialogue.preview(),
                // The package format keeps an interactor's input secret, even in a sample.
                None if case.sample && problem.interactor().is_some_and(|it| it.packaged) => {
                    String::new()
                }
                None if case.effects.is_some() => command_preview(&problem.id, case),
                None => case.input.preview(),
            },
            input_path: path_in_contest(
                problem,
                paths.interaction.as_ref().unwrap_or(&paths.input),
            ),
            input_size: case.interaction.as_ref().unwrap_or(&case.input).size,
            full_feedback: case.full_feedback,
            points: (is_summed).then(|| case.scoring.accepted.settled()),
        };
        ProblemSummary {
            id: problem.id.clone(),
            title: problem.title.clone(),
            points: problem.points,
            time_limit: self.time_limit(),
            memory_limit: problem.limits.memory,
            cases: self.cases.iter().zip(&problem.cases).map(case).collect(),
            unit_tests,
            digest: self.digest,
            rules: ProblemRules {
                // The groups of unit tests are known only once those are listed.
                groups: Vec::from_iter(
                    summed_groups(&problem.scoring)
                        .into_iter()
                        .filter(|_| unit_tests),
                ),
                visibility: (problem.language_policy.test_runner.as_ref()).map(|it| it.visibility),
                ..ProblemRules::default()
            },
        }
    }

    /// Whether the reference's outputs become the answers.
    pub fn has_answers(&self) -> bool {
        self.task.has_answers()
    }

    pub(super) fn output_limit(&self, case: &TestCase, purpose: Purpose) -> ByteSize {
        let limits = &self.problem.limits;
        limits.output.unwrap_or(match purpose {
            Purpose::Answer => limits.jury.output,
            Purpose::Verdict | Purpose::Timing => {
                DEFAULT_OUTPUT_LIMIT.max(case.answer().size * 2u64)
            }
        })
    }

    pub(super) fn case_keys(&self, purpose: Purpose) -> Vec<CaseKey> {
        // The reference's output does not depend on what checks it.
        let programs: Vec<_> = self
            .jury()
            .filter(|_| purpose != Purpose::Answer)
            .map(|it| (it.program.key, &it.spec))
            .collect();
        let jury = JuryKey::new(
            &self.problem.task,
            &programs,
            self.problem.limits.jury,
            &Vec::from_iter(self.problem.expected_messages()),
        );
        let key =
            |case: &TestCase| CaseKey::new(case, self.output_limit(case, purpose), jury, purpose);
        let key = |case: &TestCase| match self.problem.task {
            TaskType::OutputOnly => key(case).named(&case.name),
            _ => key(case).without(self.secret_data(case)),
        };
        self.cases.iter().map(key).collect()
    }

    /// The jury's files that this case's runs have, and that its message must not quote.
    pub(super) fn secret_data(&self, case: &TestCase) -> &[PathBuf] {
        let runner = self.problem.language_policy.test_runner.as_ref();
        (runner.filter(|_| case.full_feedback)).map_or(&[], |it| &it.secret_data)
    }

    /// The most that the jury's programs use during a run.
    pub(super) fn jury_memory(&self) -> ByteSize {
        self.jury()
            .map(|it| it.limits.memory)
            .max()
            .unwrap_or_default()
    }

    pub(super) fn jury(&self) -> impl Iterator<Item = &BuiltChecker> {
        self.task.jury_program().into_iter().chain(&self.checkers)
    }
}

fn is_sum(group: &Group) -> bool {
    let adds = |member: &Member| match member {
        Member::Case(_) => true,
        Member::Group(inner) => is_sum(inner),
    };
    group.score == ScoreRule::Sum && group.scale.is_none() && group.members.iter().all(adds)
}

/// A warning that names the test files that some languages cannot read as text.
fn unreadable_text(problem: &Problem, cases: &[TestCase]) -> Option<String> {
    let files = problem.cases.iter().zip(cases).flat_map(|(paths, read)| {
        [(&paths.input, &read.input)]
            .into_iter()
            .chain(paths.answer.iter().zip(&read.answer))
    });
    let flawed = files.filter(|it| it.1.is_not_utf8);
    let flawed = flawed.map(|it| path_in_contest(problem, it.0));
    let flawed = Some(text::at_most(4, flawed)).filter(|it| !it.is_empty())?;
    Some(format!(
        "{}: not UTF-8, so a failure that this may cause is pending: {flawed}. Save them as UTF-8, \
         or set `binary = true` if the bytes are meant",
        problem.id
    ))
}

fn path_in_contest(problem: &Problem, file: &Path) -> String {
    let root = problem
        .dir
        .parent()
        .filter(|it| it.ends_with("problems"))
        .and_then(Path::parent);
    let path = root
        .and_then(|root| file.strip_prefix(root).ok())
        .unwrap_or(file);
    text::visible(path.as_os_str().as_encoded_bytes())
}

/// A command line as a shell would take it, then each thing that the command is given to read.
fn command_preview(program: &str, case: &TestCase) -> String {
    let words = [program]
        .into_iter()
        .chain(case.args.iter().map(String::as_str));
    let mut preview = format!("$ {}\n", shlex::try_join(words).unwrap_or_default());
    let stdin = (case.input.size.as_u64() > 0).then_some(("standard input".into(), &case.input));
    let files = (case.files.iter()).map(|(name, data)| (name.to_string_lossy(), data));
    for (name, data) in stdin.into_iter().chain(files) {
        preview += &format!(
            "==> {name} <==\n{}\n",
            data.preview().trim_end_matches('\n')
        );
    }
    text::clipped(preview.as_bytes(), Data::SMALL)
}
