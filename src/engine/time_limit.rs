//! Measures a time limit for a problem that states none.

use std::time::Duration;

use rayon::prelude::*;

use super::{Engine, EngineError, Options, Prepared};
use crate::model::{CaseResult, SubmissionResult, TimeMargins, Verdict};

/// The limit under which solutions are timed.
pub(super) const WHILE_MEASURING: Duration = Duration::from_secs(60);

/// The slowest run that ended in time, as a language without a time factor would have taken it.
pub fn slowest_in_time(
    result: &SubmissionResult,
    problem_limit: Duration,
) -> Option<(&CaseResult, Duration)> {
    let ended = |case: &&CaseResult| {
        !matches!(
            case.verdict,
            Verdict::TimeLimit | Verdict::JudgeError | Verdict::Skipped
        )
    };
    let slowest = result
        .cases
        .iter()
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
    pub(super) fn infer_time_limit(&self, prepared: &Prepared) -> Result<Duration, EngineError> {
        let problem = prepared.problem;
        let programs: Vec<_> = problem
            .solutions
            .iter()
            .filter(|solution| solution.must_be_in_time)
            .flat_map(|solution| &solution.program)
            .collect();
        let results: Vec<_> = programs
            .par_iter()
            .map(|program| self.judge_solution(prepared, program, Options::default()))
            .collect::<Result<_, _>>()?;
        match results
            .iter()
            .filter_map(|result| Some(slowest_in_time(result, prepared.time_limit)?.1))
            .max()
        {
            Some(slowest) => Ok(limit_above(slowest, &problem.limits.margins)),
            None => {
                let why = format!(
                    "{}: it states no time limit, and no accepted solution could be timed. Write the limit in seconds to .timelimit",
                    problem.dir.display()
                );
                match results
                    .iter()
                    .find(|result| result.verdict == Verdict::JudgeError)
                {
                    Some(result) => Err(EngineError::Host(format!(
                        "{why}, or mend this: {}",
                        result.message
                    ))),
                    None => Err(EngineError::Contest(why)),
                }
            }
        }
    }
}
