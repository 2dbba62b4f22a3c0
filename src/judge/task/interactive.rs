//! The submission runs against an interactor.

use std::path::Path;
use std::time::Duration;

use bytesize::ByteSize;

use super::{Job, Task, TaskOutput};
use crate::check::{BuiltChecker, OUTPUT_FILE};
use crate::error::Result;
use crate::judge::verdict::{rerun_reason, with_cause};
use crate::model::Verdict;
use crate::run::{Attempt, Collect, RunOutput, Worker, run_connected};
use crate::sandbox::{Contents, Exit, KillReason};

/// An interactor that tells the submission "wrong" and then exits is racing it. If the submission
/// fails first, the interactor gets this long to reject without having seen an end of file.
const GRACE: Duration = Duration::from_millis(100);
/// For a second run, after a first in which the interactor may have been busy for all of that.
const LONG_GRACE: Duration = Duration::from_secs(2);

pub struct Interactive(pub BuiltChecker);

impl Task for Interactive {
    fn run(&self, worker: &mut Worker, job: &Job) -> Result<TaskOutput> {
        self.run_with_credit(worker, job, Duration::ZERO)
    }

    fn jury_program(&self) -> Option<&BuiltChecker> {
        Some(&self.0)
    }

    fn has_answers(&self) -> bool {
        false
    }
}

impl Interactive {
    /// `credit` is added to the submission's wall-clock limit.
    fn run_with_credit(
        &self,
        worker: &mut Worker,
        job: &Job,
        credit: Duration,
    ) -> Result<TaskOutput> {
        let (mut submission, mut interactor) = (job.run(), self.0.run(job.context()));
        submission.limits.wall += credit;
        if !job.checkers.is_empty() {
            interactor.collect = Collect::Named(vec![Path::new(OUTPUT_FILE)]);
        }
        let grace = if job.attempt == Attempt::First {
            GRACE
        } else {
            LONG_GRACE
        };
        let read = |output: &RunOutput| self.0.result("interactor", output, job.case);
        let ran = run_connected(
            worker,
            &submission,
            &interactor,
            grace,
            job.records,
            |output| read(output).verdict != Verdict::Accepted,
        )?;

        let (said, stats) = (read(&ran.interactor), &ran.submission.stats);
        let is_final = said.verdict == Verdict::JudgeError
            || (ran.interactor_first && said.verdict != Verdict::Accepted);
        let busy = ran.interactor.stats.cpu + ran.interactor.stats.runqueue_wait;
        // With less, the submission has still had one and a half times its time limit to itself.
        let kept_waiting = !is_final
            && stats.killed == Some(KillReason::Wall)
            && busy > credit + job.limits.wall() / 4;
        // The time that a slow interactor takes is not the submission's, so the run that counts
        // is repeated with a later wall-clock limit until that leaves room for it.
        let counts = job.attempt == Attempt::Final && !job.records;
        if kept_waiting && counts && credit < self.0.limits.time {
            return self.run_with_credit(worker, job, self.0.limits.time.min(2 * busy));
        }
        let crashed = stats.killed.is_none() && stats.exit != Exit::Code(0);
        let raced = crashed && said.verdict == Verdict::WrongAnswer && busy > GRACE / 2;
        let rerun_reason = rerun_reason(stats, job.limits)
            .or_else(|| kept_waiting.then(|| "was kept waiting by the interactor".to_owned()))
            .or_else(|| raced.then(|| "crashed while the interactor was busy".to_owned()))
            .filter(|_| !is_final);

        let mut own = job.verdict(&ran.submission);
        if own.verdict == Verdict::TimeLimit && stats.cpu <= job.limits.time {
            own.message += "; is each line flushed, and does it stop writing at the end?";
        }
        let result = match own.verdict {
            _ if is_final => said,
            Verdict::Accepted => with_cause(said, &job.facts(stats, ByteSize(0))),
            _ => own,
        };
        let to_check = !job.checkers.is_empty() && result.verdict == Verdict::Accepted;
        let record = || {
            Contents::Copied(
                ran.interactor
                    .file(OUTPUT_FILE)
                    .unwrap_or_default()
                    .to_vec(),
            )
        };
        Ok(TaskOutput {
            test: None,
            output: to_check.then(record),
            result,
            rerun_reason,
            stats: ran.submission.stats,
            side_effects: None,
            transcript: ran.transcript,
        })
    }
}
