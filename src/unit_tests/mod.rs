//! Test frameworks. Each has an [`Adapter`], which has it list its tests and run them.

mod adapter;
mod cargo;
mod catch2;
mod command;
mod cpp;
mod googletest;
mod jest;
mod junit;
mod junit_xml;
mod libtest;
mod native;
mod outcome;
mod python;
mod records;
mod skeleton;
mod source;
mod tap;

use std::path::Path;

use crate::model::{Framework, Problem};
pub use adapter::{Adapter, Listing, TestFolder, Wanted, made_file};
pub use cargo::crate_name;
pub use junit::junit_engines;
pub use outcome::{Ended, Outcome, Report};
pub use skeleton::Skeleton;
pub use source::{Quote, TestSource};

pub fn adapter(framework: Framework) -> &'static dyn Adapter {
    match framework {
        Framework::Unittest => &python::Python::Unittest,
        Framework::Pytest => &python::Python::Pytest,
        Framework::Junit => &junit::JUnit,
        Framework::Cargo => &cargo::Cargo,
        Framework::Googletest => &googletest::GoogleTest,
        Framework::Catch2 => &catch2::Catch2,
        Framework::Jest => &jest::Jest,
        Framework::Command => &command::Command,
    }
}

/// Whether students may see this file of `unit/`. Beside secret tests they see no helper module,
/// since it may hold the expected values.
pub fn is_public_file(problem: &Problem, name: &Path) -> bool {
    (problem.language_policy.test_runner.as_ref()).is_some_and(|runner| {
        problem.cases.iter().all(|it| it.full_feedback)
            || runner.public_files.iter().any(|it| it == name)
            || adapter(runner.framework).is_support(name)
    })
}
