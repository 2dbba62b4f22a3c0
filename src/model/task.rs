//! The kinds of task, and the jury's programs that take part in them.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Program;

/// Which runs a case needs.
#[derive(Debug, Clone, Default)]
pub enum TaskType {
    #[default]
    Batch,
    /// A batch task that reads or writes a named file in place of a standard stream.
    Files {
        input: Option<PathBuf>,
        output: Option<PathBuf>,
    },
    /// The submission talks to this interactor.
    Interactive(Checker),
    /// The checker or the interactor may give the input of another run, up to `passes` in all.
    MultiPass {
        passes: u32,
        interactor: Option<Checker>,
    },
    /// A manager talks to several processes of the submission, as in CMS. They reach it through
    /// two FIFOs each, or else through their standard streams.
    Communication {
        manager: Checker,
        processes: u32,
        fifos: bool,
    },
    /// The outputs themselves are handed in.
    OutputOnly,
    /// Each case is one of the jury's unit tests.
    UnitTests(Framework),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Framework {
    Unittest,
    Pytest,
    Junit,
    Cargo,
    Googletest,
    Catch2,
    Jest,
    /// Any other, which writes JUnit XML or prints TAP.
    Command,
}

#[derive(Debug, Clone)]
pub struct Checker {
    pub program: Program,
    pub protocol: Protocol,
    /// It follows the package format: it finds the submitted files in its working folder, and its
    /// judge message is not for contestants.
    pub packaged: bool,
    /// What testlib's `_pc(n)` is out of, where that is not 100.
    pub partial_out_of: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// Exit 42 accepts, 43 rejects.
    Kattis,
    /// Exit 0 accepts.
    Testlib,
    /// A checker prints a score from 0 to 1. A validator is given the file and the subtask.
    Cms,
}

#[derive(Debug, Clone)]
pub struct Validator {
    pub name: String,
    /// Or why this judge cannot run it.
    pub program: Result<Program, String>,
    pub protocol: Protocol,
}
