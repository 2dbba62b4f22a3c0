//! Measures a time limit for a problem that states none.

use std::time::Duration;

use rayon::prelude::*;

use super::gate::Need;
use super::{Engine, EngineError, Options, Prepared};
use crate::judging::{self, Allowance, Attempt, BuildFailure, Executable, Thoroughness};
use crate::model::{CaseResult, Digest, Program, Solution, SubmissionResult, TimeMargins, Verdict};

/// The limit under which solutions are timed.
pub(super) const WHILE_MEASURING: Duration = Duration::from_secs(60);

/// The slowest run that ended in time, as a language without a time factor would have taken it.
pub fn slowest_in_time<'a>(
    cases: impl IntoIterator<Item = &'a CaseResult>,
    result: &SubmissionResult,
    problem_limit: Duration,
) -> Option<(&'a CaseResult, Duration)> {
    let ended = |case: &&CaseResult| {
        !matches!(
            case.verdict,
            Verdict::TimeLimit | Verdict::JudgeError | Verdict::Skipped
        )
    };
    let slowest = cases
        .into_iter()
        .filter(ended)
        .max_by_key(|case| case.cpu)?;
    let factor = result.time_limit.div_duration_f64(problem_limit);
    Some((slowest, slowest.cpu.div_f64(factor)))
}

/// The least limit that leaves the margin above this run.
pub fn limit_above(slowest: Duration, margins: &TimeMargins) -> Duration {
    let steps = slowest
        .mul_f64(margins.accepted)
        .div_duration_f64(margins.resolution)
        .ceil();
    margins.resolution * steps.max(1.0) as u32
}

impl Engine {
    /// The runs are stored, so the limit stays the same from one grading to the next.
    pub(super) fn infer_time_limit(
        &self,
        prepared: &mut Prepared,
    ) -> Result<Duration, EngineError> {
        let problem = prepared.problem;
        let timed: Vec<_> = problem
            .solutions
            .par_iter()
            .with_max_len(1)
            .filter(|solution| solution.must_be_in_time)
            .filter_map(|solution| Some((solution, solution.program.as_ref().ok()?)))
            .map(|(solution, program)| {
                Ok((solution, self.time_solution(prepared, solution, program)?))
            })
            .collect::<Result<_, EngineError>>()?;
        let mut faults = timed
            .iter()
            .filter_map(|(solution, time)| Some((&solution.name, time.as_ref().err()?)));
        let Some(slowest) = timed
            .iter()
            .filter_map(|(_, time)| *time.as_ref().ok()?)
            .max()
        else {
            let why = format!(
                "{}: it states no time limit, and no accepted solution could be timed. Write the limit in seconds to .timelimit",
                problem.dir.display()
            );
            return Err(match faults.next() {
                Some((_, cause)) => EngineError::Host(format!("{why}, or mend this: {cause}")),
                None => EngineError::Contest(why),
            });
        };
        prepared.warnings.extend(faults.map(|(name, cause)| {
            format!(
                "problem {}: the time limit is inferred without {name}: {cause}",
                problem.id
            )
        }));
        Ok(limit_above(slowest, &problem.limits.margins))
    }

    /// Its slowest run that ended in time, if any did. The inner error is the cause of a JE.
    fn time_solution(
        &self,
        prepared: &Prepared,
        solution: &Solution,
        program: &Program,
    ) -> Result<Result<Option<Duration>, String>, EngineError> {
        let Some(cases) = solution.cases_in_time() else {
            let options = Options {
                thoroughness: Thoroughness::UntilTimeout,
                ..Options::default()
            };
            let result = self.judge_solution(prepared, program, options)?;
            return Ok(match result.verdict {
                Verdict::JudgeError => Err(result.message),
                _ => Ok(slowest_in_time(&result.cases, &result, prepared.time_limit)
                    .map(|(_, cpu)| cpu)),
            });
        };
        let built = match self.build(program, prepared.problem.limits.compiler)? {
            Ok(built) => built,
            Err(BuildFailure::Rejected(_)) => return Ok(Ok(None)),
            Err(BuildFailure::Fault(fault)) => return Ok(Err(fault.to_string())),
        };
        let times: Vec<Option<Duration>> = cases
            .into_par_iter()
            .map(|case| self.time_once(&built, case, prepared.time_limit, prepared))
            .collect::<Result<_, _>>()?;
        Ok(Ok(times.into_iter().flatten().max()))
    }

    /// `None` if it does not end within `limit`.
    pub(super) fn time_once(
        &self,
        program: &Executable,
        case: usize,
        limit: Duration,
        prepared: &Prepared,
    ) -> Result<Option<Duration>, EngineError> {
        let allowance = Allowance::new(limit, prepared.problem.limits.memory, &program.recipe);
        let run = judging::run_key(program.key, &program.recipe);
        let key = Digest::of(&(
            "timed",
            run,
            allowance,
            self.protection,
            prepared.keys[case],
        ));
        if let Some(known) = self.stored(key)? {
            return Ok(known);
        }
        let need = Need::Memory(allowance.memory + prepared.jury_memory());
        // No verdict hangs on it, so it needs neither overtime nor a second run.
        let result = self
            .with_worker(need, |worker| {
                worker.judge(
                    program,
                    &prepared.trials[case],
                    &prepared.jury,
                    &allowance,
                    Attempt::Alone,
                )
            })?
            .result;
        let cpu = (result.verdict != Verdict::TimeLimit)
            .then(|| result.cpu.mul_f64(limit.div_duration_f64(allowance.time)));
        if result.verdict != Verdict::JudgeError {
            self.store.put_artifact(key, &cpu);
        }
        Ok(cpu)
    }
}
