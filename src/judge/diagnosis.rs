//! Looks for the line at fault in a submission's deciding failure, once its result is final.

use std::sync::Arc;

use super::{Candidate, PreparedProblem, Session, judge_case};
use crate::diagnose::{Finding, ProgramFiles, Rerun, has_valgrind};
use crate::error::{Error, Result};
use crate::model::{Diagnosis, DiagnosisKind, RunLimits, Submission, SubmissionResult, Verdict};
use crate::run::Executable;
use crate::store::keys::Purpose;

impl PreparedProblem<'_> {
    /// Whether a program is meant to open files on a case.
    pub fn uses_files(&self, case: usize) -> bool {
        let case = &self.cases[case];
        self.task.uses_files() || !case.files.is_empty() || case.effects.is_some()
    }
}

/// Changes nothing in the result but that case's diagnosis. Returns advice, such as what to install.
pub fn diagnose_failure(
    session: &Session,
    problem: &PreparedProblem,
    submission: &Submission,
    result: &mut SubmissionResult,
) -> Result<Vec<String>> {
    let Some(failed) = result
        .decisive_case()
        .filter(|it| problem.task.can_rerun(it))
    else {
        return Ok(Vec::new());
    };
    let source = Candidate::submission(session, problem.problem, submission).source;
    // The file may have been edited since it was judged.
    let source = source
        .ok()
        .filter(|it| Some(it.digest) == result.source_digest);
    let index = problem.cases.iter().position(|it| it.name == failed.name);
    let (Some(source), Some(index)) = (source, index) else {
        return Ok(Vec::new());
    };
    let run = |program: &Executable, limits| {
        let case = &problem.cases[index];
        let ran = judge_case(session, problem, program, case, limits, Purpose::Timing)?;
        let stats = ran
            .stats
            .filter(|_| ran.result.verdict != Verdict::JudgeError);
        Ok(stats.ok_or(Error::Host(ran.result.message))?.stderr)
    };
    let files = ProgramFiles::of(&source);
    let rerun = Rerun {
        builder: &session.builder,
        pool: &session.pool,
        source: &source,
        files: &files,
        entry: result.main_class.as_deref(),
        failed,
        limits: RunLimits::new(
            problem.time_limit(),
            &problem.problem.limits,
            &source.runtime,
        ),
        uses_files: problem.uses_files(index),
        run: &run,
    };
    if !rerun.is_worthwhile() {
        return Ok(Vec::new());
    }
    let key = source.program_key().diagnosis(
        problem.keys[index],
        rerun.limits,
        failed.verdict,
        has_valgrind(),
    );
    let (diagnosis, advice) = match session.store.get(key)? {
        Some(known) => known,
        None => {
            let Finding {
                diagnosis,
                advice,
                is_incomplete,
            } = rerun.find()?;
            let found = (diagnosis, advice);
            if !is_incomplete {
                session.store.put(key, &found);
            }
            found
        }
    };
    // A case may name a file that is not there on purpose.
    let is_given = |found: &Diagnosis| {
        let mut args = problem.cases[index].args.iter();
        found.kind == DiagnosisKind::MissingFile
            && args.any(|it| found.message.contains(&format!("`{it}`")))
    };
    let diagnosis = diagnosis.filter(|it| !is_given(it));
    let name = failed.name.clone();
    let case = result.cases.iter_mut().find(|it| it.name == name);
    if let (Some(mut diagnosis), Some(case)) = (diagnosis, case) {
        files.rename_diagnosis(&mut diagnosis);
        Arc::make_mut(case.evidence.get_or_insert_default()).diagnosis = Some(diagnosis);
    }
    Ok(advice)
}
