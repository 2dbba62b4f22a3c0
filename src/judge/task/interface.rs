//! What every task type is given, and what it gives back.

use bytesize::ByteSize;

use crate::build::static_size;
use crate::check::{BuiltChecker, CheckContext, CheckerResult};
use crate::error::Result;
use crate::judge::verdict::{RunFacts, rerun_reason, run_verdict};
use crate::model::{CaseResult, Exchange, RunLimits, Trace};
use crate::run::{Arg, Attempt, Collect, Executable, Input, Role, Run, RunOutput, Worker};
use crate::sandbox::{Contents, File, RunStats};
use crate::store::{SideEffects, TestCase};

pub trait Task: Send + Sync {
    /// Makes the runs that one case needs.
    fn run(&self, worker: &mut Worker, job: &Job) -> Result<TaskOutput>;

    /// Whether one run can serve several cases.
    fn shares_runs(&self) -> bool {
        false
    }

    /// Makes one run for as many of the jobs as it gets to, and at least one. Each comes with its index.
    fn run_many(&self, worker: &mut Worker, jobs: &[Job]) -> Result<Vec<(usize, TaskOutput)>> {
        Ok(vec![(0, self.run(worker, &jobs[0])?)])
    }

    /// What is run in place of the program as it was built, if anything.
    fn adapt(&self, _: &Executable) -> Option<Executable> {
        None
    }

    /// The jury's program that takes part in those runs.
    fn jury_program(&self) -> Option<&BuiltChecker> {
        None
    }

    /// Whether the reference's output is the answer to a case.
    fn has_answers(&self) -> bool {
        true
    }

    /// Whether the program is meant to open files, whatever the case.
    fn uses_files(&self) -> bool {
        false
    }

    /// Whether a failed case can be run again with a checked build, to find the line at fault.
    fn can_rerun(&self, _failed: &CaseResult) -> bool {
        true
    }

    /// How many of the submission's processes are started for one case at once.
    fn instances(&self) -> u32 {
        1
    }
}

/// One program on one case.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub program: &'a Executable,
    pub case: &'a TestCase,
    pub limits: RunLimits,
    pub output_limit: ByteSize,
    pub attempt: Attempt,
    /// The problem's. A task needs them only where their result decides what is run next.
    pub checkers: &'a [BuiltChecker],
    /// What the checker left in its feedback folder on the pass before.
    pub feedback: &'a [File],
    /// Whether to record what the submission and the jury's program say to each other.
    pub records: bool,
    /// The run is the reference's, and what it does becomes what is expected.
    pub supplies_answer: bool,
}

pub struct TaskOutput {
    /// The submission's.
    pub stats: RunStats,
    /// What running has shown. If that is AC, `output` is checked next.
    pub result: CheckerResult,
    /// `None` where there is nothing to check.
    pub output: Option<Contents>,
    /// Why the machine may have decided the result. Completes "the first run ...".
    pub rerun_reason: Option<String>,
    /// Where the case is a whole command.
    pub side_effects: Option<SideEffects>,
    pub transcript: Vec<Exchange>,
    pub test: Option<TestEvidence>,
}

/// What is known of a unit test, besides its verdict and its message.
#[derive(Default)]
pub struct TestEvidence {
    pub printed: Vec<u8>,
    /// The test's source, up to where it failed.
    pub source: String,
    /// What was thrown.
    pub trace: Option<Trace>,
    /// The trace is of a syntax error in the submission.
    pub is_uncompiled: bool,
}

impl TaskOutput {
    /// With nothing to check.
    pub fn new(job: &Job, stats: RunStats, result: CheckerResult) -> Self {
        Self {
            rerun_reason: rerun_reason(&stats, job.limits),
            stats,
            result,
            output: None,
            side_effects: None,
            transcript: Vec::new(),
            test: None,
        }
    }
}

impl Job<'_> {
    /// The submission's run, with the case's arguments, input and files.
    pub fn run(&self) -> Run<'_> {
        let files = self.case.files.iter();
        Run {
            program: self.program,
            role: Role::Submission,
            args: Arg::texts(&self.case.args),
            stdin: Input::Data(&self.case.input),
            files: files
                .map(|(name, data)| (&**name, Input::Data(data)))
                .collect(),
            read_only: self.limits.read_only,
            collect: Collect::Nothing,
            limits: self.limits.for_sandbox(self.output_limit, self.attempt),
            stated_memory: self.limits.stated_memory,
        }
    }

    pub fn context(&self) -> CheckContext<'_> {
        CheckContext {
            case: self.case,
            submission: Some(self.program),
            feedback: self.feedback,
        }
    }

    /// AC for a clean exit within all limits.
    pub fn verdict(&self, output: &RunOutput) -> CheckerResult {
        run_verdict(&self.facts(&output.stats, output.stdout.size()))
    }

    pub fn facts<'a>(&'a self, stats: &'a RunStats, written: ByteSize) -> RunFacts<'a> {
        RunFacts {
            stats,
            written,
            output_limit: self.output_limit,
            limits: self.limits,
            runtime: &self.program.runtime,
            static_size: static_size(self.program),
        }
    }
}
