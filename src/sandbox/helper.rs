//! The supervisor and the helper: what this binary does when a sandbox executes it.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use rustix::process::{Pid, Resource, setrlimit};

use super::monitor::Monitor;
use super::output::{Capture, Pipe, Spool};
use super::posix::{self, ProcessGroup};
use super::process::{self, Child, Spawned};
use super::protocol::{Channel, Handshake, Paths, Reply, Request, Stdout};
use super::scratch::{self, ScratchLimit};
use super::steps::StepCounter;
use super::types::{Command, Context, Error, Excerpt, Policy, RunStats, SandboxKind};
use super::{exec, folder, host, os, signals};

pub(super) const HELPER_ARGUMENT: &str = "__sandbox";

/// `None` in any process but a sandbox's own. Call it before starting a thread.
pub fn serve_if_helper() -> Option<ExitCode> {
    if std::env::args_os().nth(1)? != HELPER_ARGUMENT {
        return None;
    }
    let socket =
        close_inherited_descriptors().and_then(|()| io::stdin().as_fd().try_clone_to_owned());
    let Ok(channel) = socket.map(|socket| Channel(socket.into())) else {
        return Some(ExitCode::FAILURE);
    };
    Some(match supervise(&channel) {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            _ = channel.send(&Handshake::Err(cause.to_string()), &[]);
            ExitCode::FAILURE
        }
    })
}

/// They come from the judge's caller, and must not reach a program.
fn close_inherited_descriptors() -> io::Result<()> {
    let number = |entry: io::Result<fs::DirEntry>| entry.ok()?.file_name().to_str()?.parse().ok();
    let open: Vec<i32> = fs::read_dir(os::OWN_DESCRIPTORS)?
        .filter_map(number)
        .collect();
    for descriptor in open.into_iter().filter(|&descriptor| descriptor > 2) {
        // SAFETY: nothing in this new process uses a descriptor above 2.
        unsafe { libc::close(descriptor) };
    }
    Ok(())
}

/// Returns in both processes, each when its work is done.
fn supervise(channel: &Channel) -> Result<(), Error> {
    let (policy, _): (Policy, _) = channel.receive().context("read the policy")?;
    // Ignored and blocked signals survive `execve`: Rust's SIGPIPE, and whatever the judge inherited.
    os::reset_signal_actions();
    signals::unblock_all();
    signals::survive_file_size_limit();
    // Where the host refuses, the judge has warned of it.
    os::fix_addresses();
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    set_limits().context("set the resource limits")?;
    os::become_subreaper().context("become a subreaper")?;
    let temp_dir = match policy.kind {
        SandboxKind::Namespaces => os::enter_namespaces().map(|()| None)?,
        SandboxKind::Landlock | SandboxKind::None => {
            Some(scratch::make_temp_dir().context("make a temporary folder")?)
        }
    };
    // SAFETY: this process has one thread, so its copy can go on as usual.
    let forked = unsafe { libc::fork() };
    if forked == 0 {
        return Helper::new(channel, &policy, temp_dir.as_deref()).map(Helper::serve);
    }
    let helper = Pid::from_raw(forked.max(0)).ok_or_else(io::Error::last_os_error);
    let waited = helper.and_then(process::reap);
    if let Some(temp_dir) = temp_dir {
        posix::kill_descendants();
        _ = folder::empty(&temp_dir).and_then(|()| fs::remove_dir(&temp_dir));
    }
    waited.map(drop).context("start the helper")
}

/// The shell's soft limits must not decide a verdict.
fn set_limits() -> rustix::io::Result<()> {
    use Resource::{As, Core, Cpu, Data, Fsize, Memlock, Nofile, Nproc};
    setrlimit(Core, host::fixed(0))?;
    [As, Cpu, Data, Fsize, Memlock, Nofile, Nproc]
        .into_iter()
        .try_for_each(host::raise_soft_limit)
}

struct Helper<'a> {
    channel: &'a Channel,
    /// `None` without a sandbox.
    confined: Option<os::Spawner>,
    scratch: Option<ScratchLimit>,
    /// For standard output and error.
    pipes: [Pipe; 2],
    buffer: Vec<u8>,
}

impl<'a> Helper<'a> {
    fn new(channel: &'a Channel, policy: &Policy, temp_dir: Option<&Path>) -> Result<Self, Error> {
        os::die_with_parent().context("set the parent-death signal")?;
        rustix::process::setsid().context("start a session")?;
        os::become_subreaper().context("become a subreaper")?;
        let (paths, [program, scratch]) = match temp_dir {
            None => os::mount_root(policy)?,
            Some(temp_dir) => make_folders(temp_dir).context("make the sandbox's folders")?,
        };
        rustix::process::chdir(&paths.scratch).context("enter the scratch folder")?;
        let answer = |folders: &[BorrowedFd]| {
            channel
                .send(&Handshake::Ok(paths.clone()), folders)
                .context("answer the judge")
        };
        // The folders go first, as the filter refuses to pass descriptors; then whether it is in force.
        answer(&[program.as_fd(), scratch.as_fd()])?;
        let confined =
            (policy.kind != SandboxKind::None).then(|| os::Spawner::confine(policy, &paths));
        let helper = Self {
            channel,
            confined: confined.transpose()?,
            scratch: (policy.is_timed || temp_dir.is_some()).then_some(ScratchLimit {
                folder: scratch,
                size: policy.scratch_size,
            }),
            pipes: new_pipes().context("make a pipe")?,
            buffer: vec![0; 64 << 10],
        };
        answer(&[]).map(|()| helper)
    }

    fn serve(mut self) {
        while let Ok((request, streams)) = self.channel.receive::<Request>() {
            let Request::Run(command, stdout) = request else {
                continue;
            };
            let (reply, is_usable) = match self.run(&command, stdout, streams) {
                Ok((stats, output)) => (Reply::Finished(stats, output), true),
                Err(Error::Exec(cause)) => (
                    Reply::ExecFailed(cause.raw_os_error().unwrap_or_default()),
                    true,
                ),
                // The program may still be alive. It ends with the helper.
                Err(cause) => (Reply::Failed(cause.to_string()), false),
            };
            if self.channel.send(&reply, &[]).is_err() || !is_usable {
                break;
            }
        }
    }

    fn run(
        &mut self,
        command: &Command,
        mode: Stdout,
        streams: Vec<OwnedFd>,
    ) -> Result<(RunStats, Option<Vec<u8>>), Error> {
        let [stdin, output] = <[OwnedFd; 2]>::try_from(streams)
            .map_err(|_| "too many open files")
            .context("receive the streams")?;
        let [stdout, stderr] = &mut self.pipes;
        let writer = match mode {
            Stdout::Direct => output.as_fd(),
            Stdout::Captured => stdout.writer.as_fd(),
        };
        let streams = [stdin.as_fd(), writer, stderr.writer.as_fd()];
        let started = Instant::now();
        let child = exec::retry_while_busy(|| spawn(self.confined.as_mut(), command, streams))?;
        // Otherwise `output` is closed here, so that a program can end its stream early.
        let room = command.limits.output.as_u64().saturating_add(1);
        let spool = (mode == Stdout::Captured).then_some(Spool::new(output.into(), room));
        let mut finished = Monitor {
            limits: command.limits,
            child,
            started,
            reads_at_once: stdout.overflowed() || stderr.overflowed(),
            stdout: spool
                .map(|spool| Capture::new(stdout, StepCounter::new(spool, command.limits.steps))),
            stderr: Capture::new(stderr, Excerpt::default()),
            buffer: &mut self.buffer,
            judge: self.channel.as_fd(),
            scratch: self.scratch.as_ref(),
        }
        .finish()?;
        finished.0.used_tmp =
            (self.confined.as_ref()).is_some_and(|it| it.take_used_tmp(&finished.0));
        match self.confined {
            Some(_) => self.pipes.iter().try_for_each(Pipe::reset),
            None => new_pipes().map(|pipes| self.pipes = pipes),
        }
        .context("reset the pipes")?;
        Ok(finished)
    }
}

fn new_pipes() -> io::Result<[Pipe; 2]> {
    Ok([Pipe::new()?, Pipe::new()?])
}

fn spawn(
    confined: Option<&mut os::Spawner>,
    command: &Command,
    streams: [BorrowedFd; 3],
) -> Result<Box<dyn Child>, Error> {
    let spawned = match confined {
        Some(spawner) => spawner.spawn(command, streams)?,
        None => Spawned::Group(posix::spawn(command, streams)?),
    };
    Ok(match spawned {
        Spawned::Tracked(child) => child,
        Spawned::Group(leader) => Box::new(ProcessGroup::new(leader).context("make a pipe")?),
    })
}

fn make_folders(temp_dir: &Path) -> io::Result<(Paths, [File; 2])> {
    let paths = Paths {
        program: temp_dir.join("program"),
        scratch: temp_dir.join("scratch"),
    };
    let make = |folder: &Path| fs::create_dir(folder).and_then(|()| File::open(folder));
    let handles = [make(&paths.program)?, make(&paths.scratch)?];
    Ok((paths, handles))
}
