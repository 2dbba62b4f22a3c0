//! A problem, whichever format it was stored in.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use jiff::Timestamp;

use super::{
    Case, Checker, Deadline, Digest, Framework, Group, Language, Languages, Objective,
    ProblemLimits, Program, ProgramFile, Rubric, Score, Solution, TaskType, TestList, TimeLimit,
    Validator,
};

#[derive(Debug, Clone)]
pub struct Problem {
    pub id: String,
    pub title: String,
    pub dir: PathBuf,
    pub limits: ProblemLimits,
    /// The best possible score; `None` where a checker's scores have no stated bound.
    pub points: Option<Score>,
    /// In case order.
    pub cases: Vec<Case>,
    pub scoring: Group,
    pub task: TaskType,
    /// All must accept an output. With none, the case's `comparison` or the interactor decides.
    pub checkers: Vec<Checker>,
    /// Test files reach the program byte for byte.
    pub binary: bool,
    /// Without one, every case has a pinned answer or a checker that needs none.
    pub reference: Option<Program>,
    pub validators: Vec<Validator>,
    /// For stress tests.
    pub generator: Option<Program>,
    /// Those that cases name, to make their inputs.
    pub test_generators: Vec<Program>,
    /// Gives the result of each group that has `grader_args`.
    pub grader: Option<Program>,
    /// Until then contestants see nothing of it, and it is in no total.
    pub opens: Option<Timestamp>,
    pub deadline: Option<Deadline>,
    pub rubric: Rubric,
    pub objective: Objective,
    pub solutions: Vec<Solution>,
    pub validator_tests: Vec<ValidatorTest>,
    pub language_policy: LanguagePolicy,
}

/// A case that tests the validators or the checker, and that no submission sees.
#[derive(Debug, Clone)]
pub struct ValidatorTest {
    pub case: Case,
    pub kind: ValidatorTestKind,
}

#[derive(Debug, Clone)]
pub enum ValidatorTestKind {
    InvalidInput,
    InvalidOutput(PathBuf),
    ValidOutput(PathBuf),
}

impl Problem {
    /// When it opens, if that is after `now`.
    pub fn opens_after(&self, now: Timestamp) -> Option<Timestamp> {
        self.opens.filter(|&opens| opens > now)
    }

    /// Whether it only stands in for a problem that could not be loaded.
    pub fn is_placeholder(&self) -> bool {
        self.cases.is_empty() && self.language_policy.test_runner.is_none()
    }

    /// Whether outputs are compared with answers, with no checker or interactor.
    pub fn compares(&self) -> bool {
        self.checkers.is_empty() && self.interactor().is_none()
    }

    /// Or the manager of a communication task.
    pub fn interactor(&self) -> Option<&Checker> {
        match &self.task {
            TaskType::Interactive(it) | TaskType::Communication { manager: it, .. } => Some(it),
            TaskType::MultiPass { interactor, .. } => interactor.as_ref(),
            _ => None,
        }
    }

    /// That of its unit tests, which are listed even where no program is in it.
    pub fn test_language(&self) -> Option<&Arc<Language>> {
        Some(&self.language_policy.test_runner.as_ref()?.language)
    }

    /// The jury's programs that a grading may run.
    pub fn jury_programs(&self) -> impl Iterator<Item = &Program> {
        let checkers = self.checkers.iter().chain(self.interactor());
        let validators = (self.validators.iter()).filter(|_| !self.test_generators.is_empty());
        let infers = self.limits.time == TimeLimit::Inferred;
        let timed = (self.solutions.iter()).filter(move |it| infers && it.must_be_in_time);
        (self.reference.iter())
            .chain(checkers.map(|checker| &checker.program))
            .chain(timed.flat_map(|solution| &solution.program))
            .chain(&self.test_generators)
            .chain(validators.flat_map(|validator| &validator.program))
            .chain(&self.grader)
    }

    /// The checker's messages that example solutions are expected to get.
    pub fn expected_messages(&self) -> impl Iterator<Item = &str> {
        let expectations = self.solutions.iter().flat_map(|it| &it.expectations);
        expectations.filter_map(|it| it.message.as_deref())
    }

    /// Each folder that holds cases, with their indices, in case order.
    pub fn folders(&self) -> Vec<(&str, Vec<usize>)> {
        let mut folders: Vec<(&str, Vec<usize>)> = Vec::new();
        for (index, case) in self.cases.iter().enumerate() {
            let name = case.name.rsplit_once('/').map_or("", |(folder, _)| folder);
            match folders.iter_mut().rfind(|(known, _)| *known == name) {
                Some((_, cases)) => cases.push(index),
                None => folders.push((name, vec![index])),
            }
        }
        folders
    }
}

/// Which languages may be handed in, and what is added to them. Loading applies it.
#[derive(Debug, Clone, Default)]
pub struct LanguagePolicy {
    /// Language ids; `None` allows all.
    pub allowed: Option<Vec<String>>,
    pub excluded: Vec<String>,
    /// By language id: files laid over a submission's own.
    pub included: BTreeMap<String, Vec<ProgramFile>>,
    /// Patterns for what is taken from a submission. With none, it is what the program needs.
    pub files: Vec<String>,
    /// The files that programs start from, where the jury names them.
    pub entry: Vec<String>,
    /// Where the included files are unit tests.
    pub test_runner: Option<TestRunner>,
    /// The contest's languages as this problem changes them.
    pub languages: Option<Languages>,
}

impl LanguagePolicy {
    pub fn included_for(&self, language: &Language) -> &[ProgramFile] {
        self.included.get(&language.id).map_or(&[], Vec::as_slice)
    }

    /// One with an extension is for that language alone.
    pub fn entry_for(&self, language: &Language) -> Option<&str> {
        let mut all = self.entry.iter().map(String::as_str);
        let own = all.clone().find(|it| language.is_source(it.as_ref()));
        own.or_else(|| all.find(|it| Path::new(it).extension().is_none()))
    }
}

/// A problem that has this is loaded with no cases. They are added once its tests are listed.
#[derive(Debug, Clone)]
pub struct TestRunner {
    pub framework: Framework,
    /// As it builds and starts the tests.
    pub language: Arc<Language>,
    pub entry: Option<String>,
    /// A submission's files at or beneath these paths are left out.
    pub reserved: Vec<PathBuf>,
    pub run_disabled: bool,
    /// The settings that decide the marks, as text for a fingerprint.
    pub settings: String,
    /// Of the settings that say which tests are public. They change no result.
    pub visibility: Digest,
    pub case_rules: Arc<dyn CaseRules>,
    /// The same problem with its cases.
    pub listed: OnceLock<Box<Problem>>,
    /// `None` until the problem has its cases, as the lists below are empty until then.
    pub list: Option<Arc<TestList>>,
    /// Relative to `unit/`: the files that hold tests, those that are inherited included.
    pub test_files: Vec<PathBuf>,
    /// Those of them that hold public tests and no others.
    pub public_files: Vec<PathBuf>,
    /// The data files of `unit/` that no public test names.
    pub secret_data: Vec<PathBuf>,
}

/// What a problem's settings make of its tests.
pub trait CaseRules: Debug + Send + Sync {
    /// Gives `problem` its cases and their points, and returns warnings. The error is a fault of
    /// the problem.
    fn add_cases(&self, problem: &mut Problem, list: TestList) -> Result<Vec<String>, String>;
}
