//! The unit tests that a framework finds.

use serde::{Deserialize, Serialize};

use super::Score;

/// Where the judge's own files lie in a program.
pub const TEST_RUNNER_FOLDER: &str = "judge_runner";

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
