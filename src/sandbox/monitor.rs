//! Monitors one running program until it ends or passes a limit.

use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::Pid;

use super::os;
use super::output::{Capture, Spool};
use super::process::{self, Child, State};
use super::scratch::ScratchLimit;
use super::steps::StepCounter;
use super::types::{Context, Error, Excerpt, KillReason, Limits, MAX_TASKS, RunStats};

/// How often a running program is measured. Its end is noticed at once.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);

pub struct Monitor<'a> {
    pub limits: Limits,
    pub child: Box<dyn Child>,
    pub started: Instant,
    /// Otherwise the pipes are left alone until the first sample, so a small run wakes the helper once.
    pub reads_at_once: bool,
    /// `None` where the judge reads it.
    pub stdout: Option<Capture<'a, StepCounter<Spool>>>,
    pub stderr: Capture<'a, Excerpt>,
    pub buffer: &'a mut [u8],
    /// Readable when the judge wants the run stopped, or is gone.
    pub judge: BorrowedFd<'a>,
    /// `None` where the file system enforces it.
    pub scratch: Option<&'a ScratchLimit>,
}

/// The largest values sampled so far.
#[derive(Default)]
struct Measured {
    wall: Duration,
    cpu: Duration,
    runqueue_wait: Duration,
    memory: ByteSize,
    /// Whether the helper has had to let a process go on since the last sample.
    had_events: bool,
    /// The kernel's counts at the last sample: of the program, the helper and the broker.
    counted_waits: Option<[Duration; 3]>,
    step: StepStart,
}

/// What had been measured when the current step began. A run without steps is one step.
#[derive(Default, Clone, Copy)]
struct StepStart {
    number: u32,
    wall: Duration,
    cpu: Duration,
    runqueue_wait: Duration,
}

impl Measured {
    fn enter_step(&mut self, number: u32) -> StepStart {
        if number != self.step.number {
            self.step = StepStart {
                number,
                wall: self.wall,
                cpu: self.cpu,
                runqueue_wait: self.runqueue_wait,
            };
        }
        self.step
    }

    /// How long, since the last sample, the program or something that it needed waited for a core.
    /// A sample alone misses this where its processes are short, or take turns with the helper.
    fn new_wait(&mut self, of_program: Duration) -> Duration {
        let [of_helper, of_broker] = os::own_runqueue_waits();
        let now = [of_program, of_helper, of_broker];
        let before = self.counted_waits.replace(now).unwrap_or(now);
        let [program, helper, broker] = [0, 1, 2].map(|it| now[it].saturating_sub(before[it]));
        program + broker + helper * u32::from(std::mem::take(&mut self.had_events))
    }
}

impl Monitor<'_> {
    /// Also returns the standard output, unless that went to a file or to the judge's own pipe.
    pub fn finish(mut self) -> Result<(RunStats, Option<Vec<u8>>), Error> {
        let mut measured = Measured::default();
        let killed = self.monitor(&mut measured);
        let wall = self.started.elapsed();
        let reaped = self.child.finish().context("wait for the program")?;
        let killed = killed?;
        self.stderr
            .finish(self.buffer)
            .context("read standard error")?;
        if let Some(stdout) = &mut self.stdout {
            stdout.finish(self.buffer).context("store the output")?;
        }
        let step = measured.enter_step(self.step_number());
        let stats = RunStats {
            exit: reaped.exit,
            killed: killed.or_else(|| self.passed_size_limit(&[])),
            cpu: reaped.cpu.max(measured.cpu) - step.cpu,
            wall: wall - step.wall,
            runqueue_wait: measured.runqueue_wait - step.runqueue_wait,
            memory: self.own_peak(reaped.memory).max(measured.memory),
            stderr: self.stderr.sink,
            used_tmp: false,
        };
        Ok((
            stats,
            self.stdout.and_then(|stdout| stdout.sink.inner.inline),
        ))
    }

    fn step_number(&self) -> u32 {
        self.stdout.as_ref().map_or(0, |it| it.sink.count)
    }

    /// The kernel starts a program's peak at the helper's, so a figure no higher than that is no
    /// evidence of passing the limit.
    fn own_peak(&self, reported: ByteSize) -> ByteSize {
        if reported > self.limits.memory && reported <= process::inherited_peak() {
            self.limits.memory
        } else {
            reported
        }
    }

    fn monitor(&mut self, measured: &mut Measured) -> Result<Option<KillReason>, Error> {
        let mut next_sample = SAMPLE_INTERVAL;
        let mut next_read = if self.reads_at_once {
            Duration::ZERO
        } else {
            next_sample
        };
        loop {
            let [changed, interrupted, wrote_stderr, wrote_stdout] = self
                .poll(next_sample, next_read)
                .context("wait for the program")?;
            if changed {
                match self.child.handle_events().context("wait for the program")? {
                    State::Running => measured.had_events = true,
                    State::Ended => return Ok(None),
                    State::TooManyProcesses => return Ok(Some(KillReason::Processes)),
                }
            }
            if interrupted {
                return Ok(Some(KillReason::Requested));
            }
            let mut pause = None;
            if wrote_stderr {
                pause = Some(
                    self.stderr
                        .drain(self.buffer)
                        .context("read standard error")?,
                );
            }
            if let Some(stdout) = self.stdout.as_mut().filter(|_| wrote_stdout) {
                let own = stdout.drain(self.buffer).context("store the output")?;
                pause = Some(pause.map_or(own, |other| own.min(other)));
            }
            if self.passed_output_limit() {
                return Ok(Some(KillReason::Output));
            }
            let now = self.started.elapsed();
            next_read = pause.map_or(next_read, |pause| now + pause);
            if now >= next_sample {
                let cpu_before = own_cpu_time();
                if let Some(reason) = self.sample(measured, now) {
                    return Ok(Some(reason));
                }
                // On a host with many processes a sample is expensive. Use at most a tenth of a core.
                next_sample =
                    now + SAMPLE_INTERVAL.max(10 * own_cpu_time().saturating_sub(cpu_before));
            }
        }
    }

    /// Which of the child, the judge, standard error and standard output are readable. The last two
    /// are ignored until `next_read`.
    fn poll(&self, next_sample: Duration, next_read: Duration) -> io::Result<[bool; 4]> {
        let now = self.started.elapsed();
        let (count, until) = if now < next_read {
            (2, next_read.min(next_sample))
        } else {
            (3 + usize::from(self.stdout.is_some()), next_sample)
        };
        let stderr = self.stderr.pipe.reader.as_fd();
        let stdout = self
            .stdout
            .as_ref()
            .map_or(stderr, |stdout| stdout.pipe.reader.as_fd());
        let mut events = [self.child.events(), self.judge, stderr, stdout]
            .map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN));
        let timeout = Timespec::try_from(until.saturating_sub(now)).map_err(io::Error::other)?;
        match poll(&mut events[..count], Some(&timeout)) {
            Ok(_) | Err(Errno::INTR) => Ok(events.map(|event| !event.revents().is_empty())),
            Err(cause) => Err(cause.into()),
        }
    }

    fn sample(&self, measured: &mut Measured, now: Duration) -> Option<KillReason> {
        let usage = self.child.usage(measured.memory);
        let cpu = usage.cpu + usage.reaped_cpu;
        let not_running = (now - measured.wall).saturating_sub(cpu.saturating_sub(measured.cpu));
        let counted = measured.new_wait(usage.runqueue_wait);
        // A program that sleeps on a full pipe is waiting for this helper to get a core.
        let is_waiting =
            usage.busy || self.stderr.may_be_full() || self.stdout.iter().any(Capture::may_be_full);
        measured.runqueue_wait += match is_waiting {
            true => not_running,
            false => not_running.min(counted),
        };
        measured.wall = now;
        measured.cpu = measured.cpu.max(cpu);
        measured.memory = measured.memory.max(usage.memory);

        let limits = &self.limits;
        let step = measured.enter_step(self.step_number());
        let extra = (self.stdout.as_ref()).map_or(Duration::ZERO, |it| it.sink.extra_time());
        let waited = measured.runqueue_wait - step.runqueue_wait;
        let wall_limit = step.wall + limits.wall + extra + waited.min(limits.max_runqueue_wait);
        let process_limit = limits.processes.map_or(usize::MAX, |count| count as usize);
        let passed = [
            (measured.memory > limits.memory, KillReason::Memory),
            (
                measured.cpu > step.cpu + limits.cpu + extra,
                KillReason::Cpu,
            ),
            (now > wall_limit, KillReason::Wall),
            (usage.processes.len() > process_limit, KillReason::Processes),
            (usage.tasks > MAX_TASKS, KillReason::Tasks),
        ];
        let reason = passed
            .into_iter()
            .find_map(|(passed, reason)| passed.then_some(reason));
        reason.or_else(|| self.passed_size_limit(&usage.processes))
    }

    fn passed_output_limit(&self) -> bool {
        self.stdout
            .iter()
            .any(|stdout| stdout.total() > self.limits.output.as_u64())
    }

    fn passed_size_limit(&self, processes: &[Pid]) -> Option<KillReason> {
        if self.passed_output_limit() {
            return Some(KillReason::Output);
        }
        self.scratch?
            .is_exceeded(processes)
            .then_some(KillReason::Scratch)
    }
}

fn own_cpu_time() -> Duration {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
    time.try_into().unwrap_or_default()
}
