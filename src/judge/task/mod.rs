//! Task types. Each says which runs a case needs, and is one file here.

mod batch;
mod communication;
mod interactive;
mod interface;
mod multi_pass;
mod output_only;
mod unit_tests;

use crate::check::BuiltChecker;
use crate::error::Result;
use crate::model::{Checker, TaskType, TestRunner};
pub use batch::Batch;
use communication::Communication;
use interactive::Interactive;
pub use interface::{Job, Task, TaskOutput, TestEvidence};
use multi_pass::MultiPass;
use output_only::OutputOnly;
pub use unit_tests::BROKEN_TEST;
use unit_tests::UnitTests;

/// `build` builds one of the jury's programs.
pub fn new(
    task: &TaskType,
    tests: Option<&TestRunner>,
    build: &dyn Fn(&Checker) -> Result<BuiltChecker>,
) -> Result<Box<dyn Task>> {
    Ok(match task.clone() {
        TaskType::Batch => Box::new(Batch::default()),
        TaskType::Files { input, output } => Box::new(Batch { input, output }),
        TaskType::Interactive(interactor) => Box::new(Interactive(build(&interactor)?)),
        TaskType::MultiPass { passes, interactor } => {
            let pass = interactor.map_or(TaskType::Batch, TaskType::Interactive);
            Box::new(MultiPass {
                passes,
                pass: new(&pass, tests, build)?,
            })
        }
        TaskType::Communication {
            manager,
            processes,
            fifos,
        } => Box::new(Communication {
            manager: build(&manager)?,
            processes,
            fifos,
        }),
        TaskType::OutputOnly => Box::new(OutputOnly),
        TaskType::UnitTests(_) => Box::new(UnitTests::new(tests.expect("it has unit tests"))),
    })
}
