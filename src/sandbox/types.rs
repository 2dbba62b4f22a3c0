//! What the sandbox is told, and what it reports.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;
use serde::{Deserialize, Serialize};

pub use crate::model::SandboxKind;

/// The most threads and processes that one run may have at once.
pub const MAX_TASKS: u64 = 512;

/// The most descriptors that one process may have open.
pub const MAX_OPEN_FILES: u64 = 1024;

/// The most files and folders that a scratch folder may hold.
pub const MAX_SCRATCH_FILES: u64 = 10_000;

/// Fixed for the life of a sandbox.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Policy {
    pub kind: SandboxKind,
    /// Readable besides the system's folders, also through the links in these paths.
    pub readable: Vec<PathBuf>,
    /// Never readable, even beneath a readable folder. Canonical.
    pub hidden: Vec<PathBuf>,
    pub scratch_size: ByteSize,
    /// Threads are always allowed.
    pub allow_processes: bool,
    /// Its runs get verdicts, so they see one core, and both back ends measure their files alike.
    pub is_timed: bool,
}

/// Started in the scratch folder.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Command {
    /// The first is the executable's absolute path.
    pub args: Vec<OsString>,
    /// What the program is told in place of that path, such as `./sum`. It can execute itself by it.
    pub name: Option<OsString>,
    /// As `NAME=value`.
    pub environment: Vec<OsString>,
    pub limits: Limits,
}

/// The limits at which a program is killed. It may overshoot until the next sample, so compare the outcome too.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    pub wall: Duration,
    /// How much waiting for a core does not count as wall time.
    pub max_runqueue_wait: Duration,
    /// Resident.
    pub memory: ByteSize,
    pub stack: ByteSize,
    /// Of standard output, where the sandbox collects it. One byte more is kept.
    pub output: ByteSize,
    /// Of any file. Writing fails one byte past it.
    pub file_size: ByteSize,
    /// How many may be alive at once, where the policy allows processes. With a number, every
    /// process is traced, so that even the shortest is counted and timed.
    pub processes: Option<u32>,
    pub steps: Option<Steps>,
}

pub(super) const MARKER_LENGTH: usize = 16;

/// A step begins where the program prints `marker`. One that it follows with [`Self::TIMED`] has the
/// run's time limits, and any other has `setup` more. The times that are reported are the last step's.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Steps {
    pub marker: [u8; MARKER_LENGTH],
    pub setup: Duration,
    /// Any further markers begin no step, so that the run ends whatever it prints.
    pub most: u32,
}

impl Steps {
    pub const TIMED: u8 = b'T';
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RunStats {
    pub exit: Exit,
    /// Why the sandbox killed it, if it did.
    pub killed: Option<KillReason>,
    /// Of all threads and children.
    pub cpu: Duration,
    pub wall: Duration,
    /// The part of `wall` in which it was ready to run but had no core.
    pub runqueue_wait: Duration,
    /// Peak resident memory.
    pub memory: ByteSize,
    pub stderr: Excerpt,
    /// It made a name in `/tmp` or `/dev/shm`, where the sandbox only imitates that folder in part,
    /// or a signal interrupted a call that the imitation holds up.
    pub used_tmp: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    Signal(i32),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum KillReason {
    Cpu,
    Wall,
    Memory,
    Output,
    Scratch,
    Tasks,
    Processes,
    /// It and the programs that it is joined to waited for each other.
    Deadlock,
    Requested,
}

/// A pipe's device and inode, which are the same for both of its ends.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PipeId(pub(super) u64, pub(super) u64);

impl PipeId {
    pub fn of(end: &io::PipeWriter) -> Result<Self, Error> {
        let found = (end.try_clone()).and_then(|end| File::from(OwnedFd::from(end)).metadata());
        let found = found.context("inspect a pipe")?;
        Ok(Self(found.dev(), found.ino()))
    }
}

/// Both ends of a stream of any length; they overlap where it was short.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Excerpt {
    pub head: Vec<u8>,
    pub tail: Vec<u8>,
}

impl Excerpt {
    pub fn holds(&self, words: &str) -> bool {
        let is_in = |part: &[u8]| memchr::memmem::find(part, words.as_bytes()).is_some();
        is_in(&self.head) || is_in(&self.tail)
    }

    /// Both ends, with a line end where the middle is missing.
    pub fn text(&self) -> String {
        let ends = [&self.head[..], &self.tail];
        let ends = &ends[usize::from(self.head == self.tail)..];
        String::from_utf8_lossy(&ends.join(&b'\n')).into_owned()
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cancelled")]
    Cancelled,
    /// The kernel refused to execute the program.
    #[error("cannot execute the program: {0}")]
    Exec(io::Error),
    /// Names the step that failed.
    #[error("{0}")]
    Failed(String),
}

/// Names the step in which a call failed.
pub(super) trait Context<T> {
    fn context(self, what: &str) -> Result<T, Error>;
}

impl<T, E: std::fmt::Display> Context<T> for Result<T, E> {
    fn context(self, what: &str) -> Result<T, Error> {
        self.map_err(|cause| Error::Failed(format!("cannot {what}: {cause}")))
    }
}
