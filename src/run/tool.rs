//! Runs of compilers and of the jury's programs: confined and limited, but not timed for a verdict.

use std::time::Duration;

use bytesize::ByteSize;

use super::{Collect, Executable, Input, Role, Run, exit};
use crate::model::ToolLimits;
use crate::sandbox::{Exit, KillReason, Limits, MAX_TASKS, RunStats};
use crate::text;

/// Times the time limit: how long a tool may wait for a core before the host is to blame.
const RUNQUEUE_FACTOR: u32 = 30;

/// With no arguments, input or files.
pub fn run(program: &Executable, limits: ToolLimits) -> Run<'_> {
    Run {
        program,
        role: Role::Tool,
        args: Vec::new(),
        stdin: Input::EMPTY,
        files: Vec::new(),
        collect: Collect::Nothing,
        limits: Limits {
            cpu: limits.time,
            wall: limits.time + Duration::from_secs(1),
            max_runqueue_wait: RUNQUEUE_FACTOR * limits.time,
            memory: limits.memory,
            stack: limits.memory.min(ByteSize::mib(512)),
            output: limits.output,
            file_size: limits.output,
            processes: None,
            steps: None,
        },
        read_only: false,
        stated_memory: limits.memory,
    }
}

/// Completes "the checker ...".
pub fn passed_limit(stats: &RunStats, limits: ToolLimits) -> Option<String> {
    Some(match stats.killed {
        Some(KillReason::Cpu | KillReason::Wall) => {
            format!("passed its time limit of {}", text::duration(limits.time))
        }
        _ if stats.memory > limits.memory => {
            format!("passed its memory limit of {}", text::size(limits.memory))
        }
        Some(KillReason::Tasks) => format!("passed its limit of {MAX_TASKS} threads and processes"),
        None if stats.exit != Exit::Signal(libc::SIGXFSZ) => return None,
        _ => format!(
            "passed its output size limit of {}",
            text::size(limits.output)
        ),
    })
}

/// Whether it never got the time that it is allowed, or something outside ended it.
pub fn host_was_at_fault(stats: &RunStats, limits: ToolLimits) -> bool {
    let starved = stats.runqueue_wait >= RUNQUEUE_FACTOR * limits.time;
    (stats.killed == Some(KillReason::Wall) && starved) || exit::killed_from_outside(stats)
}

/// The error says why there is none, completing "the checker ...".
pub fn exit_code(stats: &RunStats, limits: ToolLimits) -> Result<i32, String> {
    match (passed_limit(stats, limits), stats.exit) {
        (Some(limit), _) => Err(limit),
        (None, Exit::Code(code)) => Ok(code),
        (None, signal) => Err(exit::describe(signal)),
    }
}

/// The error completes "the generator ...", and quotes the start of its standard error.
pub fn require_success(stats: &RunStats, limits: ToolLimits) -> Result<(), String> {
    let cause = match exit_code(stats, limits) {
        Ok(0) => return Ok(()),
        Ok(code) => format!("ended with exit code {code}"),
        Err(cause) => cause,
    };
    Err(match stats.stderr.head.trim_ascii() {
        [] => cause,
        said => format!("{cause}: {}", text::clipped(said, 300)),
    })
}
