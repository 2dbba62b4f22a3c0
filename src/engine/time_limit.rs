//! Measures a time limit for a problem that states none.

use std::time::Duration;

use rayon::prelude::*;

use super::gate::Need;
use super::{Engine, EngineError, Options, Prepared};
use crate::judging::{self, Allowance, Attempt, BuildFailure, Executable, Thoroughness};
use crate::model::{CaseResult, Digest, Solution, SubmissionResult, TimeMargins, Verdict};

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

impl Prepared<'_> {
    /// The result that inferring the time limit gave a solution, if it holds under that limit too.
    pub(super) fn measured_result(&self, solution: &Solution) -> Option<SubmissionResult> {
        let result = self.measured.get(&solution.name)?;
        let factor = result.time_limit.div_duration_f64(WHILE_MEASURING);
        let time_limit = self.time_limit.mul_f64(factor);
        let fits = |case: &CaseResult| {
            case.cpu <= time_limit
                && case.wall <= 2 * time_limit
                && case.verdict != Verdict::TimeLimit
        };
        result.cases.iter().all(fits).then(|| SubmissionResult {
            time_limit,
            ..result.clone()
        })
    }
}

/// What timing one solution gave.
#[derive(Default)]
struct Measured {
    /// Of the runs that ended in time.
    slowest: Option<Duration>,
    /// The cause of a JE.
    fault: Option<String>,
    /// Where it was run on all cases.
    result: Option<SubmissionResult>,
}

impl Engine {
    /// The runs are stored, so the limit stays the same from one grading to the next.
    pub(super) fn infer_time_limit(
        &self,
        prepared: &mut Prepared,
    ) -> Result<Duration, EngineError> {
        let problem = prepared.problem;
        let timed: Vec<(&String, Measured)> = problem
            .solutions
            .par_iter()
            .with_max_len(1)
            .filter(|solution| solution.must_be_in_time)
            .map(|solution| Ok((&solution.name, self.measure(prepared, solution)?)))
            .collect::<Result<_, EngineError>>()?;
        let mut faults = timed
            .iter()
            .filter_map(|(name, it)| Some((name, it.fault.as_ref()?)));
        let Some(slowest) = timed.iter().filter_map(|(_, it)| it.slowest).max() else {
            let why = format!(
                "{}: it states no time limit, and no accepted solution could be timed. Write the \
                 limit in seconds to .timelimit",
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
        let results = timed
            .into_iter()
            .filter_map(|(name, it)| Some((name.clone(), it.result?)));
        prepared.measured = results.collect();
        Ok(limit_above(slowest, &problem.limits.margins))
    }

    fn measure(&self, prepared: &Prepared, solution: &Solution) -> Result<Measured, EngineError> {
        let failed = |cause| Measured {
            fault: Some(cause),
            ..Measured::default()
        };
        let Ok(program) = &solution.program else {
            return Ok(Measured::default());
        };
        let Some(cases) = solution.cases_in_time() else {
            let options = Options {
                thoroughness: Thoroughness::UntilTimeout,
                ..Options::default()
            };
            let result = self.judge_solution(prepared, program, options)?;
            if result.verdict == Verdict::JudgeError {
                return Ok(failed(result.message));
            }
            return Ok(Measured {
                slowest: slowest_in_time(&result.cases, &result, prepared.time_limit)
                    .map(|(_, cpu)| cpu),
                fault: None,
                result: Some(result),
            });
        };
        let built = match self.build(program, prepared.problem.limits.compiler)? {
            Ok(built) => built,
            Err(BuildFailure::Rejected(_)) => return Ok(Measured::default()),
            Err(BuildFailure::Fault(fault)) => return Ok(failed(fault.to_string())),
        };
        let times: Vec<Option<Duration>> = cases
            .into_par_iter()
            .map(|case| self.time_once(&built, case, prepared.time_limit, prepared))
            .collect::<Result<_, _>>()?;
        Ok(Measured {
            slowest: times.into_iter().flatten().max(),
            ..Measured::default()
        })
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
