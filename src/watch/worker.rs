//! The threads that take submissions from the queue and judge them, one time slice at a time.

use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::message::{Judged, Message};
use super::queue::{Entry, Priority, Queue};
use crate::error::{Error, Result};
use crate::judge::{
    Candidate, Options, PreparedProblem, Session, TimeSlice, diagnose_failure, judge_program,
};
use crate::model::{Digest, RunCounts, Submission};
use crate::score::StopPolicy;

const SLICE: Duration = Duration::from_millis(500);
/// A slice this long, as of a build that never ends, counts as a timeout.
const LONG_SLICE: Duration = Duration::from_secs(10);

pub struct Job {
    pub submission: Submission,
    pub made_from: Digest,
    pub stage: Stage,
    /// The runs that its earlier slices have made.
    pub executed: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Up to the first failure, where that alone decides what the scoreboard shows.
    Verdict,
    Cases,
    Diagnosis,
}

pub struct Workers<'a> {
    session: &'a Session,
    problems: &'a [PreparedProblem<'a>],
    options: Options<'static>,
    state: Mutex<State>,
    has_work: Condvar,
}

#[derive(Default)]
struct State {
    queue: Queue<Job>,
    /// A submission is using the session's threads for its cases.
    is_pool_taken: bool,
    is_closed: bool,
}

impl<'a> Workers<'a> {
    pub fn new(
        session: &'a Session,
        problems: &'a [PreparedProblem<'a>],
        options: Options<'static>,
    ) -> Self {
        Self {
            session,
            problems,
            options,
            state: Mutex::default(),
            has_work: Condvar::new(),
        }
    }

    pub fn with_queue(&self, change: impl FnOnce(&mut Queue<Job>)) {
        change(&mut self.state.lock().queue);
        self.has_work.notify_all();
    }

    /// Ends the runs in progress too.
    pub fn close(&self) {
        self.state.lock().is_closed = true;
        self.has_work.notify_all();
        self.session.pool.cancel();
    }

    /// One worker, until it is closed.
    pub fn work(&self, messages: &Sender<Message>) -> Result<()> {
        // In a pool of several, a thread that waits takes up others' work, such as an endless loop.
        let own = rayon::ThreadPoolBuilder::new()
            .num_threads(1)
            .stack_size(16 << 20)
            .build();
        let own = own.map_err(|cause| Error::Host(format!("cannot start a thread: {cause}")))?;
        let mut state = self.state.lock();
        while !state.is_closed {
            let Some(mut entry) = state.queue.take() else {
                self.has_work.wait(&mut state);
                continue;
            };
            let takes_pool = !state.is_pool_taken
                && !state.queue.has_waiting()
                && (entry.priority == Priority::Normal || state.queue.running() == 1);
            state.is_pool_taken |= takes_pool;
            let threads = if takes_pool {
                &self.session.pool.threads
            } else {
                &own
            };
            let (slice, started) = (TimeSlice::new(SLICE), Instant::now());
            let judged = MutexGuard::unlocked(&mut state, || {
                threads.install(|| self.judge(&entry.job, &slice))
            });
            state.is_pool_taken &= !takes_pool;
            entry.job.executed += slice.runs();
            let has_timed_out = slice.has_timed_out() || started.elapsed() > LONG_SLICE;
            let mut rest = None;
            let is_done = match judged {
                Err(Error::Cancelled) if !self.session.pool.is_cancelled() => false,
                Err(error) => return Err(error),
                Ok(judged) => {
                    rest = self.rest_of(&entry, &judged);
                    _ = messages.send(Message::Judged(Box::new(judged)));
                    true
                }
            };
            state.queue.finish(entry, has_timed_out, is_done);
            rest.into_iter().for_each(|it| state.queue.push(it));
            self.has_work.notify_all();
        }
        Ok(())
    }

    fn judge(&self, job: &Job, slice: &TimeSlice) -> Result<Judged> {
        let Job {
            submission, stage, ..
        } = job;
        let problem = self
            .problems
            .iter()
            .find(|it| it.problem.id == submission.problem);
        let problem = problem.expect("it was loaded with these problems");
        let options = Options {
            stop: if *stage == Stage::Verdict {
                StopPolicy::FailFast
            } else {
                self.options.stop
            },
            slice: Some(slice),
            ..self.options
        };
        let candidate = Candidate::submission(self.session, problem.problem, submission);
        let mut judged = judge_program(self.session, problem, candidate, options)?;
        judged.result.made_from = job.made_from;
        let warnings = match stage {
            Stage::Diagnosis => {
                diagnose_failure(self.session, problem, submission, &mut judged.result)?
            }
            _ => Vec::new(),
        };
        let all = judged.runs.executed + judged.runs.reused;
        let executed = (job.executed + judged.runs.executed).min(all);
        Ok(Judged {
            is_early: judged.result.cut_short && options.stop != self.options.stop,
            result: judged.result,
            sources: judged.sources,
            runs: RunCounts {
                executed,
                reused: all - executed,
            },
            warnings,
        })
    }

    /// What is left to do once a result is out.
    fn rest_of(&self, entry: &Entry<Job>, judged: &Judged) -> Option<Entry<Job>> {
        let is_undiagnosed =
            entry.job.stage != Stage::Diagnosis && judged.result.first_failure().is_some();
        let stage = match judged.is_early {
            true => Stage::Cases,
            false => (self.options.diagnose && is_undiagnosed).then_some(Stage::Diagnosis)?,
        };
        let job = Job {
            submission: entry.job.submission.clone(),
            stage,
            ..entry.job
        };
        Some(Entry {
            contestant: entry.contestant.clone(),
            program: entry.program,
            priority: Priority::Background,
            job,
        })
    }
}
