//! Judges a program on one case: runs it, checks its output, and repeats a doubtful run alone.

use std::sync::Arc;
use std::time::Duration;

use bytesize::ByteSize;

use super::task::{Job, TaskOutput, TestEvidence};
use super::verdict::{exec_verdict, with_cause};
use super::{PreparedProblem, Session, TimeSlice, doubt};
use crate::check::{
    CheckContext, CheckerResult, check_exit_code, check_output, check_side_effects, compare,
};
use crate::error::{Error, Result};
use crate::model::{CaseResult, CheckerPoints, Evidence, RunLimits, Score, Verdict};
use crate::run::{Attempt, Executable, Reservation, Runtime, Worker, host};
use crate::sandbox::{Contents, Excerpt, KillReason, RunStats};
use crate::store::keys::Purpose;
use crate::store::{Data, SideEffects, TestCase};
use crate::text;

const SHORTEST_RECORDING: Duration = Duration::from_millis(500);
const STDERR_TAIL: usize = 1000;
const OUTPUT_HEAD: usize = 300;

pub struct RunResult {
    pub result: CaseResult,
    /// `None` where the task has none, or the program did not start.
    pub output: Option<Contents>,
    pub side_effects: Option<SideEffects>,
    /// `None` where the program did not start.
    pub stats: Option<RunStats>,
    pub(super) test: Option<TestEvidence>,
}

impl RunResult {
    /// Puts the output and standard error into the evidence, for a person to read.
    pub(super) fn keep_printed(&mut self) {
        const MOST_OUTPUT: usize = 1 << 20;
        let evidence = Arc::make_mut(self.result.evidence.get_or_insert_default());
        evidence.output = text::clipped(self.output.as_deref().unwrap_or_default(), MOST_OUTPUT);
        if let Some(Excerpt { tail, head }) = self.stats.as_ref().map(|it| &it.stderr) {
            let cut = if head == tail { "" } else { "…" };
            evidence.stderr = cut.to_owned() + &text::visible_lines(tail);
        }
    }
}

/// A failure of the host is a JE result, not an error.
pub fn judge_case(
    session: &Session,
    problem: &PreparedProblem,
    program: &Executable,
    case: &TestCase,
    limits: RunLimits,
    purpose: Purpose,
) -> Result<RunResult> {
    let job = first_job(problem, program, case, limits, purpose);
    finish_case(session, problem, job, purpose, None)
}

pub(super) fn first_job<'a>(
    problem: &'a PreparedProblem,
    program: &'a Executable,
    case: &'a TestCase,
    limits: RunLimits,
    purpose: Purpose,
) -> Job<'a> {
    Job {
        program,
        case,
        limits,
        output_limit: problem.output_limit(case, purpose),
        attempt: match purpose {
            Purpose::Timing => Attempt::Final,
            _ => Attempt::First,
        },
        checkers: &problem.checkers,
        feedback: &[],
        records: false,
        supplies_answer: purpose == Purpose::Answer,
    }
}

/// Makes the first attempts of cases that can share a run, in as few runs as their failures allow.
/// With `stop` it ends after a run with a failure, and with a `slice` after one with a timeout.
/// What is left out is then run by itself.
pub(super) fn run_together(
    session: &Session,
    problem: &PreparedProblem,
    jobs: &[Job],
    stop: bool,
    slice: Option<&TimeSlice>,
) -> Result<Vec<Option<TaskOutput>>> {
    let mut outputs = Vec::from_iter(jobs.iter().map(|_| None));
    let mut waiting = Vec::from_iter(0..jobs.len());
    // So nothing that a secret case leaves behind can reach the message of a public one.
    waiting.sort_by_key(|&it| !jobs[it].case.full_feedback);
    while let Some(&first) = waiting.first() {
        let wanted = Vec::from_iter(waiting.iter().map(|&it| jobs[it]));
        let reservation = Reservation::Memory(jobs[first].limits.memory);
        let ran = match (session.pool)
            .with_worker(reservation, |it| problem.task.run_many(it, &wanted))
        {
            Err(Error::Host(_) | Error::Exec(_)) => break,
            ran => ran?,
        };
        let is_last = ran.iter().map(|it| it.1.result.verdict).any(|verdict| {
            (stop && verdict.is_failure()) || (slice.is_some() && verdict == Verdict::TimeLimit)
        });
        for (index, output) in ran {
            outputs[waiting[index]] = Some(output);
        }
        waiting.retain(|&it| outputs[it].is_none() && !is_last);
    }
    // Only a run of its own shows whether the host has failed this very case.
    for output in &mut outputs {
        output.take_if(|it| {
            it.stats.used_tmp && (it.result.verdict.is_failure() || it.result.award.is_some())
        });
    }
    Ok(outputs)
}

/// `first` is the output of the job's first attempt, if that has been made.
pub(super) fn finish_case(
    session: &Session,
    problem: &PreparedProblem,
    job: Job,
    purpose: Purpose,
    first: Option<TaskOutput>,
) -> Result<RunResult> {
    let Job {
        program,
        case,
        limits,
        attempt: first_attempt,
        ..
    } = job;
    let job = |attempt| Job { attempt, ..job };
    let attempt = |reservation, attempt| {
        session.pool.with_worker(reservation, |worker| {
            run_and_check(worker, problem, &job(attempt), purpose)
        })
    };
    let judge = || {
        let shared =
            Reservation::Memory(limits.memory * problem.task.instances() + problem.jury_memory());
        let mut ran = first.map_or_else(|| attempt(shared, first_attempt), Ok)?;
        let reason = ran
            .rerun_reason
            .take()
            .filter(|_| purpose != Purpose::Timing);
        if let Some(reason) = &reason {
            drop(ran);
            ran = attempt(Reservation::Exclusive, Attempt::Final)?;
            let message = format!(
                "{} (run again alone, as the first run {reason})",
                ran.result.message
            );
            ran.result.message = message.trim_start().to_owned();
        }
        if let Some(cause) = doubt::of_run(&ran, problem, &job(first_attempt)) {
            return Err(Error::Host(cause));
        }
        if let (Verdict::RuntimeError, Runtime::Language(toolchain)) =
            (ran.result.verdict, &program.runtime)
        {
            session
                .builder
                .check_runtime(toolchain, problem.problem.limits.compiler)?;
        }
        let is_dialogue = problem.task.jury_program().is_some() && ran.transcript.is_empty();
        if is_dialogue && purpose == Purpose::Verdict && needs_transcript(&ran, limits) {
            // An idle program need not be waited for again.
            let time = match ran.stats.killed {
                Some(KillReason::Wall) => limits.time.min(2 * ran.stats.cpu + SHORTEST_RECORDING),
                _ => limits.time,
            };
            let job = Job {
                records: true,
                limits: RunLimits { time, ..limits },
                ..job(Attempt::Final)
            };
            let again = session.pool.with_worker(shared, |worker| {
                run_and_check(worker, problem, &job, purpose)
            })?;
            if again.result.verdict == ran.result.verdict {
                ran.transcript = again.transcript;
            }
        }
        // An interactor's answer file is no example of an output.
        let answer = (case.answer.as_ref())
            .filter(|_| !problem.checkers.is_empty() && problem.has_answers());
        Ok(run_result(ran, reason.is_some(), answer))
    };
    let result = match judge() {
        Err(Error::Host(cause)) => CheckerResult::new(Verdict::JudgeError, cause),
        Err(Error::Exec(errno)) => exec_verdict(errno, &program.runtime),
        judged => return judged,
    };
    Ok(RunResult {
        result: CaseResult::new(result.verdict, result.message),
        output: None,
        side_effects: None,
        stats: None,
        test: None,
    })
}

/// Recording slows a dialogue, so the run that counts is never recorded, and a failed one is
/// repeated. That is not worth its whole time limit, unless the two sides were stuck.
fn needs_transcript(ran: &TaskOutput, limits: RunLimits) -> bool {
    ran.result.verdict.is_failure()
        && ran.result.verdict != Verdict::JudgeError
        && ran.stats.cpu <= limits.time
}

/// Checks an output that comes from no run.
pub fn check_given_output(
    session: &Session,
    problem: &PreparedProblem,
    case: &TestCase,
    output: &Data,
) -> Result<CheckerResult> {
    session
        .pool
        .with_worker(Reservation::Memory(problem.jury_memory()), |worker| {
            output.with_bytes(|output| {
                check_output(
                    worker,
                    &problem.checkers,
                    CheckContext {
                        case,
                        submission: None,
                        feedback: &[],
                    },
                    output,
                )
            })?
        })
}

/// As [`check_given_output`], through the cache. Says whether the output earns anything, or why it
/// is wrong; `None` if the checker failed.
pub(super) fn check_once(
    session: &Session,
    problem: &PreparedProblem,
    case: usize,
    output: &Data,
) -> Result<Option<Result<bool, String>>> {
    let key = problem.keys[case].checked_output(output);
    if let Some(known) = session.store.get(key)? {
        return Ok(Some(known));
    }
    let result = check_given_output(session, problem, &problem.cases[case], output)?;
    let checked = match (result.verdict, result.award) {
        (Verdict::JudgeError, _) => return Ok(None),
        (Verdict::Accepted, Some(CheckerPoints::Points(points))) => Ok(points > Score::ZERO),
        (Verdict::Accepted, Some(CheckerPoints::Raw(raw))) => Ok(raw > 0.0),
        (Verdict::Accepted, Some(CheckerPoints::Fraction(fraction))) => Ok(fraction > 0.0),
        (Verdict::Accepted, None) => Ok(true),
        _ => Err(result.message),
    };
    session.store.put(key, &checked);
    Ok(Some(checked))
}

fn run_and_check(
    worker: &mut Worker,
    problem: &PreparedProblem,
    job: &Job,
    purpose: Purpose,
) -> Result<TaskOutput> {
    worker.used_tmp = false;
    let mut ran = problem.task.run(worker, job)?;
    let is_open = |ran: &TaskOutput| ran.result.verdict == Verdict::Accepted;
    let was_open = is_open(&ran);
    if let (true, Some(expected), Some(actual)) = (was_open, &job.case.effects, &ran.side_effects) {
        let default = if job.supplies_answer {
            actual.exit_code
        } else {
            0
        };
        ran.result = check_exit_code(expected.exit_code.unwrap_or(default), actual.exit_code);
    }
    if let (true, Some(output)) = (is_open(&ran) && purpose != Purpose::Answer, &ran.output) {
        ran.result = ran
            .result
            .then(check_output(worker, job.checkers, job.context(), output)?);
    }
    if let (true, Some(actual)) = (is_open(&ran), &ran.side_effects) {
        let checked = check_side_effects(job.case, actual)?;
        if checked.verdict != Verdict::Accepted {
            ran.result = checked;
        }
    }
    if ran.result.next_pass.is_some() {
        let cause = "the checker asked for another pass, but the problem has only one";
        ran.result = CheckerResult::new(Verdict::JudgeError, cause.into());
    }
    if was_open {
        ran.result = with_cause(ran.result, &job.facts(&ran.stats, ByteSize(0)));
    }
    let is_full = matches!(ran.result.award, None | Some(CheckerPoints::Fraction(1.0)));
    if worker.used_tmp && (ran.result.verdict.is_failure() || !is_full) {
        ran.result = CheckerResult::new(Verdict::JudgeError, host::USED_TMP.into());
    }
    Ok(ran)
}

/// `answer` is what a checker was given beside the output.
fn run_result(ran: TaskOutput, rerun: bool, answer: Option<&Data>) -> RunResult {
    let TaskOutput {
        stats,
        result,
        output,
        side_effects,
        transcript,
        mut test,
        ..
    } = ran;
    let output = output.or_else(|| {
        Some(Contents::Copied(std::mem::take(
            &mut test.as_mut()?.printed,
        )))
    });
    let printed = output.as_deref().unwrap_or_default();
    let evidence = result.verdict.is_failure().then(|| {
        let stderr = stats.stderr.tail.trim_ascii_end();
        let tail = text::tail(stderr, STDERR_TAIL);
        let is_wrong = result.verdict == Verdict::WrongAnswer
            && test.is_none()
            && !printed.trim_ascii().is_empty();
        Evidence {
            output: match result.mismatch {
                None => text::clipped(printed, OUTPUT_HEAD),
                Some(_) => String::new(),
            },
            answer: answer
                .filter(|_| result.verdict == Verdict::WrongAnswer && result.mismatch.is_none())
                .map_or(String::new(), |it| {
                    text::clipped(it.preview().as_bytes(), OUTPUT_HEAD)
                }),
            stderr: if tail.len() < stderr.len() { "…" } else { "" }.to_owned()
                + &text::visible_lines(tail),
            output_digest: is_wrong.then(|| compare::fingerprint(printed)),
            mismatch: result.mismatch,
            transcript,
            test: test
                .as_ref()
                .map_or(String::new(), |it| text::visible_lines(&it.source)),
            ..Evidence::default()
        }
    });
    // Whole microseconds, as stored, so that a result reads the same when it is reused.
    let micros = |time: Duration| Duration::from_micros(time.as_micros() as u64);
    let result = CaseResult {
        cpu: micros(stats.cpu),
        wall: micros(stats.wall),
        memory: stats.memory,
        rerun,
        team_message: result.team_message,
        award: result.award,
        evidence: evidence
            .filter(|it| *it != Evidence::default())
            .map(Arc::new),
        ..CaseResult::new(result.verdict, result.message)
    };
    RunResult {
        result,
        output,
        side_effects,
        stats: Some(stats),
        test,
    }
}
