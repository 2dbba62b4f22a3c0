//! Where the sandbox stops a submission.

use std::time::Duration;

use bytesize::ByteSize;

use super::Runtime;
use crate::model::{ProblemLimits, RunLimits};
use crate::sandbox::{self, Limits};

/// The size of a submission's working folder.
pub const SUBMISSION_SCRATCH: ByteSize = ByteSize::mib(64);

/// A run may go on to this many times its limit. One that ends sooner than that, but late, may have
/// been slowed by its neighbours, and is run again alone.
const OVERTIME: f64 = 1.4;

/// Room for the stack beyond the memory limit, so that endless recursion shows as too much memory.
pub(super) const STACK_HEADROOM: ByteSize = ByteSize::mib(8);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Attempt {
    First,
    /// It gets no overtime, and its wait for a core does not count as wall time.
    Final,
}

impl RunLimits {
    /// A problem's limits, adjusted for a language.
    pub fn new(time: Duration, limits: &ProblemLimits, runtime: &Runtime) -> Self {
        let memory = limits.memory;
        let (factor, extra) = runtime.language().map_or((1.0, ByteSize(0)), |language| {
            (language.allowance.time_factor, language.allowance.memory)
        });
        Self {
            time: time.mul_f64(factor),
            memory: memory + extra,
            stated_memory: memory,
            processes: limits.processes,
            read_only: limits.read_only,
        }
    }

    pub fn wall(&self) -> Duration {
        2 * self.time + Duration::from_secs(1)
    }

    pub fn max_runqueue_wait(&self) -> Duration {
        20 * self.wall()
    }

    pub fn for_sandbox(&self, output: ByteSize, attempt: Attempt) -> Limits {
        let (cpu, max_runqueue_wait) = match attempt {
            Attempt::First => (self.time.mul_f64(OVERTIME), Duration::ZERO),
            Attempt::Final => (self.time, self.max_runqueue_wait()),
        };
        Limits {
            cpu,
            wall: self.wall(),
            max_runqueue_wait,
            memory: self.memory,
            // The C library reserves this much for each new thread.
            stack: (self.memory + STACK_HEADROOM).min(sandbox::largest_reservation()),
            output,
            file_size: output.max(SUBMISSION_SCRATCH),
            processes: self.processes,
            steps: None,
        }
    }
}
