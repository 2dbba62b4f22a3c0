//! What a problem with unit tests adds to a submission, and the tests that its framework finds.

use std::fmt::Debug;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::{Framework, Language, Problem, Score};

/// Where the judge's own files lie in a program.
pub const TEST_RUNNER_FOLDER: &str = "judge_runner";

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
    pub case_rules: Arc<dyn CaseRules>,
    /// The same problem with its cases.
    pub listed: OnceLock<Box<Problem>>,
    /// `None` until the problem has its cases, as the two below are empty until then.
    pub list: Option<Arc<TestList>>,
    /// Relative to `unit/`: the files that hold tests, those that are inherited included.
    pub test_files: Vec<PathBuf>,
    /// Those of them that hold public tests and no others.
    pub public_files: Vec<PathBuf>,
}

/// What a problem's settings make of its tests.
pub trait CaseRules: Debug + Send + Sync {
    /// Gives `problem` its cases and their points, and returns warnings. The error is a fault of
    /// the problem.
    fn add_cases(&self, problem: &mut Problem, list: TestList) -> Result<Vec<String>, String>;
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct TestList {
    pub tests: Vec<UnitTest>,
    /// What the runner has worked out once, and is given again with each submission.
    pub data: Vec<u8>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct UnitTest {
    /// The sets of a parametrised test share it.
    pub name: String,
    /// Relative to `unit/`. It is empty where the framework does not say.
    pub file: String,
    /// What the framework's adapter finds it by.
    pub selector: String,
    /// From Gradescope's `@weight` or the like.
    pub weight: Option<Score>,
    pub is_disabled: bool,
}
