//! One thread's sandboxes, each started when it is first needed.

use std::path::{Path, PathBuf};

use bytesize::ByteSize;

use super::command::{command, linked_script};
use super::host;
use super::{Collect, Role, Run, RunOutput, Runtime, SUBMISSION_SCRATCH};
use crate::error::{Error, Result};
use crate::model::SandboxKind;
use crate::sandbox::{
    self, Cancel, Command, Contents, KillReason, MemoryFile, Policy, RunStats, Sandbox, Ulimits,
};
use crate::store::keys::ProgramKey;

const TOOL_SCRATCH: ByteSize = ByteSize::gib(2);
const TEMP_DIR_IS_FULL: &str =
    "the disk of the temporary folder is full: free some space, or set TMPDIR to another folder";

/// What all sandboxes of a pool show and hide, besides the usual.
#[derive(Clone)]
pub(super) struct Confinement {
    pub kind: SandboxKind,
    pub readable: Vec<PathBuf>,
    pub hidden: Vec<PathBuf>,
    pub cancel: Cancel,
}

pub struct Worker {
    confinement: Confinement,
    /// Those that are not in use.
    idle: Vec<Slot>,
    /// Set by any run with [`RunStats::used_tmp`], until somebody clears it.
    pub used_tmp: bool,
}

/// A sandbox. It is reused only for runs of the same profile.
pub(super) struct Slot {
    pub sandbox: Sandbox,
    profile: Profile,
    /// Whose files are in the program folder.
    loaded: Option<ProgramKey>,
}

#[derive(Clone, Copy, PartialEq)]
struct Profile {
    role: Role,
    allow_processes: bool,
}

impl Worker {
    pub(super) fn new(confinement: Confinement) -> Self {
        Self {
            confinement,
            idle: Vec::new(),
            used_tmp: false,
        }
    }

    /// Sets up a submission's sandbox, which shows whether the host allows it.
    pub(super) fn probe(&mut self) -> Result<()> {
        let slot = self.take(Profile {
            role: Role::Submission,
            allow_processes: false,
        })?;
        self.idle.push(slot);
        Ok(())
    }

    pub fn run(&mut self, run: &Run) -> Result<RunOutput> {
        let (mut slot, command) = self.prepare(run)?;
        let stdin = run.stdin.with_bytes(MemoryFile::holding)??;
        let ran = slot.sandbox.run(&command, stdin);
        self.finish(slot, run, ran)
    }

    /// A sandbox that holds this run's files and no other's. Unless it is handed back with
    /// [`Self::finish`] it is ended, since after an error it may be in any state.
    pub(super) fn prepare(&mut self, run: &Run) -> Result<(Slot, Command)> {
        let program = run.program;
        let mut slot = self.take(Profile {
            role: run.role,
            allow_processes: run.role == Role::Tool
                || run.limits.processes.is_some()
                || matches!(program.runtime, Runtime::Scripted),
        })?;
        let sandbox = &slot.sandbox;
        let wanted = (!program.files.is_empty()).then_some(program.key);
        if slot.loaded != wanted {
            sandbox.program.clear()?;
            for file in &program.files {
                sandbox.program.add(&file.name, &file.bytes)?;
            }
            slot.loaded = wanted;
        }
        sandbox.scratch.clear()?;
        // A lone file has no data beside it, and leaving the folder empty keeps a run cheap.
        let data = program
            .working_files()
            .filter(|_| program.submitted.len() > 1);
        let collides = |own: &Path| {
            // What was handed in never stands in for what the run is to make.
            let made = match &run.collect {
                Collect::WithExtension(it) => return own.extension() == Some(it.as_ref()),
                Collect::Named(names) => &names[..],
                Collect::Folder(name) => std::slice::from_ref(name),
                Collect::Nothing | Collect::Visible(_) => &[],
            };
            let mut names = run.files.iter().map(|it| &it.0).chain(made);
            names.any(|name| own.starts_with(name) || name.starts_with(own))
        };
        let script = linked_script(run);
        for file in data.filter(|it| !collides(&it.name) && Some(&*it.name) != script) {
            sandbox.scratch.add(&file.name, &file.bytes)?;
        }
        if let Some(script) = script {
            (sandbox.scratch).add_link(script, &sandbox.program_path().join(script))?;
        }
        for (name, content) in &run.files {
            match name.as_os_str().as_encoded_bytes().ends_with(b"/") {
                true => sandbox.scratch.add_folder(name)?,
                false => content.with_bytes(|bytes| sandbox.scratch.add(name, bytes))??,
            }
        }
        if run.read_only {
            sandbox.scratch.forbid_writing()?;
        }
        let command = command(run, sandbox);
        Ok((slot, command))
    }

    /// Collects the run's files, and keeps the sandbox for another run.
    pub(super) fn finish(
        &mut self,
        slot: Slot,
        run: &Run,
        ran: Result<(RunStats, Contents), sandbox::Error>,
    ) -> Result<RunOutput> {
        let (stats, stdout) = ran.map_err(|error| match (&error, run.role) {
            (sandbox::Error::Exec(cause), Role::Submission) => {
                Error::Exec(cause.raw_os_error().unwrap_or_default())
            }
            (sandbox::Error::Exec(cause), Role::Tool) => Error::Host(format!(
                "cannot start {}: {cause}",
                command(run, &slot.sandbox).args[0].display()
            )),
            _ => error.into(),
        })?;
        self.used_tmp |= stats.used_tmp;
        if run.read_only {
            slot.sandbox.scratch.allow_writing()?;
        }
        // With namespaces the folder has a file system of its own, which only the run can fill.
        if self.confinement.kind != SandboxKind::Namespaces
            && stats.killed != Some(KillReason::Scratch)
            && slot.sandbox.scratch.ran_out_of_room()?
        {
            return Err(Error::Host(TEMP_DIR_IS_FULL.into()));
        }
        let mut output = RunOutput {
            stats,
            stdout,
            files: Vec::new(),
            files_size: ByteSize(0),
            free_space: None,
        };
        if !matches!(run.collect, Collect::Nothing) {
            let wanted = |name: &Path, size: u64| {
                let (is_wanted, limit) = match &run.collect {
                    Collect::Nothing => (false, ByteSize(0)),
                    Collect::Named(names) => (
                        names.iter().any(|it| name.starts_with(it)),
                        scratch_size(run.role),
                    ),
                    Collect::Folder(folder) => (name.starts_with(folder), scratch_size(run.role)),
                    Collect::WithExtension(it) => (
                        name.extension() == Some(it.as_ref()),
                        scratch_size(run.role),
                    ),
                    Collect::Visible(limit) => (
                        !name.as_os_str().as_encoded_bytes().starts_with(b"."),
                        *limit,
                    ),
                };
                output.files_size += if is_wanted { size } else { 0 };
                is_wanted && output.files_size <= limit
            };
            output.files = slot.sandbox.scratch.files(wanted)?;
            if let Collect::Folder(folder) = run.collect {
                let all = slot.sandbox.scratch.folders()?.into_iter();
                let inner = all.filter(|it| it.parent().is_some_and(|it| it.starts_with(folder)));
                output.files.extend(inner.map(|name| sandbox::File {
                    name: name.join(""),
                    bytes: Vec::new(),
                }));
            }
            output.free_space = slot.sandbox.scratch.room()?;
        }
        self.idle.push(slot);
        let written = (output.files.iter()).map(|file| ByteSize(file.bytes.len() as u64));
        match host::stopped_by_ulimit(Ulimits::current(), &output.stats, written, &run.limits) {
            Some(cause) => Err(Error::Host(cause)),
            None => Ok(output),
        }
    }

    fn take(&mut self, profile: Profile) -> Result<Slot> {
        if let Some(index) = self.idle.iter().position(|slot| slot.profile == profile) {
            return Ok(self.idle.swap_remove(index));
        }
        let policy = Policy {
            kind: self.confinement.kind,
            readable: self.confinement.readable.clone(),
            hidden: self.confinement.hidden.clone(),
            scratch_size: scratch_size(profile.role),
            allow_processes: profile.allow_processes,
            is_timed: profile.role == Role::Submission,
        };
        Ok(Slot {
            sandbox: Sandbox::new(&policy, &self.confinement.cancel)?,
            profile,
            loaded: None,
        })
    }
}

/// No more is read back either, though sparse files can seem larger.
fn scratch_size(role: Role) -> ByteSize {
    match role {
        Role::Submission => SUBMISSION_SCRATCH,
        Role::Tool => TOOL_SCRATCH,
    }
}

impl From<sandbox::Error> for Error {
    fn from(error: sandbox::Error) -> Self {
        match error {
            sandbox::Error::Cancelled => Self::Cancelled,
            other => Self::Host(other.to_string()),
        }
    }
}
