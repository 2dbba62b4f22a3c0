//! Judges one submission: builds it, runs the cases that are not known yet, and scores it.

use std::sync::atomic::Ordering;

use super::programs::Built;
use super::runs::Runs;
use super::{Engine, EngineError, Options, Prepared};
use crate::judging::{
    self, Allowance, BuildFailure, Executable, Fault, Recipe, Source, Thoroughness,
};
use crate::model::{
    CaseResult, Digest, Problem, ProblemLimits, Program, RunCounts, Score, Submission,
    SubmissionResult, Verdict,
};

type Announce<'a> = &'a (dyn Fn(&CaseResult, &SubmissionResult) + Sync);

impl Engine {
    pub fn judge(
        &self,
        prepared: &Prepared,
        submission: &Submission,
        options: Options,
    ) -> Result<(SubmissionResult, RunCounts), EngineError> {
        self.judge_source(
            prepared,
            submission,
            self.read_submission(prepared, submission),
            options,
        )
    }

    /// Runs the case `first` before the others, and announces its result, with the submission's
    /// limits, as soon as it is known. Progress starts from nothing.
    pub fn judge_led_by(
        &self,
        prepared: &Prepared,
        submission: &Submission,
        options: Options,
        first: usize,
        announce: Announce,
    ) -> Result<(SubmissionResult, RunCounts), EngineError> {
        self.cases_done.store(0, Ordering::Relaxed);
        self.cases_planned
            .store(prepared.trials.len() as u64, Ordering::Relaxed);
        let source = self.read_submission(prepared, submission);
        self.judge_in_order(
            prepared,
            submission,
            source,
            options,
            Some((first, announce)),
        )
    }

    /// Judges one of the jury's own programs, to which no source limit applies.
    pub fn judge_solution(
        &self,
        prepared: &Prepared,
        program: &Program,
        options: Options,
    ) -> Result<SubmissionResult, EngineError> {
        let problem = prepared.problem;
        let path = program.path.to_string_lossy().into_owned();
        let submission = Submission {
            contestant: String::new(),
            problem: problem.id.clone(),
            path,
            time: None,
            program: Ok(program.clone()),
        };
        Ok(self
            .judge_source(
                prepared,
                &submission,
                self.read(program, None, problem.limits.compiler),
                options,
            )?
            .0)
    }

    pub(super) fn read_submission(
        &self,
        prepared: &Prepared,
        submission: &Submission,
    ) -> Result<Source, BuildFailure> {
        self.read_within(&prepared.problem.limits, submission)
    }

    /// For runs on inputs that are not among the problem's cases.
    pub(super) fn build_submission(
        &self,
        problem: &Problem,
        submission: &Submission,
    ) -> Built<Executable> {
        let limits = &problem.limits;
        match (self.read_within(limits, submission), &submission.program) {
            (Ok(_), Ok(program)) => self.build(program, limits.compiler),
            (read, _) => Ok(Err(read.err().expect("a refused submission is not read"))),
        }
    }

    fn read_within(
        &self,
        limits: &ProblemLimits,
        submission: &Submission,
    ) -> Result<Source, BuildFailure> {
        match &submission.program {
            Ok(program) => self.read(program, limits.source, limits.compiler),
            Err(refusal) if refusal.contestants_fault => {
                Err(BuildFailure::Rejected(refusal.reason.clone()))
            }
            Err(refusal) => Err(Fault::Judge(refusal.reason.clone()).into()),
        }
    }

    pub(super) fn judge_source(
        &self,
        prepared: &Prepared,
        submission: &Submission,
        source: Result<Source, BuildFailure>,
        options: Options,
    ) -> Result<(SubmissionResult, RunCounts), EngineError> {
        self.judge_in_order(prepared, submission, source, options, None)
    }

    fn judge_in_order(
        &self,
        prepared: &Prepared,
        submission: &Submission,
        source: Result<Source, BuildFailure>,
        options: Options,
        lead: Option<(usize, Announce)>,
    ) -> Result<(SubmissionResult, RunCounts), EngineError> {
        let problem = prepared.problem;
        let recipe = source
            .as_ref()
            .map_or(&Recipe::Prebuilt, |source| &source.recipe);
        let allowance = Allowance::new(prepared.time_limit, problem.limits.memory, recipe);
        let mut result = self.unjudged(prepared, submission, &allowance, source.as_ref().ok());

        let compiled = match (source, &prepared.unavailable) {
            (_, Some(cause)) => Err(Fault::Judge(cause.clone()).into()),
            (Ok(source), None) => self.compile(source, self.ignores_store(options))?,
            (Err(failure), None) => Err(failure),
        };
        let (mut counts, mut advanced) = (RunCounts::default(), 0);
        match compiled {
            Err(BuildFailure::Fault(Fault::Cancelled)) => return Err(EngineError::Cancelled),
            Err(BuildFailure::Fault(Fault::Judge(cause))) => result.message = cause,
            Err(BuildFailure::Rejected(message)) => {
                (result.verdict, result.score, result.message) =
                    (Verdict::CompileError, Some(Score::ZERO), message)
            }
            Ok(compiled) => {
                let mut runs = Runs::new(self, prepared, &compiled, allowance, options)?;
                if let Some((first, announce)) = lead {
                    announce(&runs.ahead(first)?, &result);
                }
                let scored = judging::score(problem, options.thoroughness, |cases, stop| {
                    runs.results(cases, stop)
                })?;
                (counts, advanced) = (runs.counts, runs.advanced);

                result = SubmissionResult {
                    message: scored.fault.unwrap_or_default(),
                    main_class: compiled.build.main_class.clone(),
                    cut_short: options.thoroughness == Thoroughness::FailFast
                        && scored
                            .cases
                            .iter()
                            .any(|case| case.verdict == Verdict::Skipped),
                    verdict: scored.verdict,
                    score: scored.score,
                    solved: scored.solved,
                    groups: scored.groups,
                    cases: scored.cases,
                    ..result
                };
            }
        }
        self.advance(
            options,
            (problem.cases.len() as u64).saturating_sub(advanced),
        );
        Ok((result, counts))
    }

    /// A JE until something better is known.
    fn unjudged(
        &self,
        prepared: &Prepared,
        submission: &Submission,
        allowance: &Allowance,
        source: Option<&Source>,
    ) -> SubmissionResult {
        SubmissionResult {
            contestant: submission.contestant.clone(),
            problem: submission.problem.clone(),
            path: submission.path.clone(),
            language: match &submission.program {
                Ok(program) => program.kind.language_id().to_owned(),
                Err(refusal) => refusal.language.clone().unwrap_or_else(|| "unknown".into()),
            },
            verdict: Verdict::JudgeError,
            score: None,
            solved: false,
            message: String::new(),
            time: submission.time,
            time_limit: std::time::Duration::from_micros(allowance.time.as_micros() as u64),
            memory_limit: allowance.memory,
            source_digest: source.map(|source| source.digest),
            main_class: None,
            problem_digest: prepared.digest,
            made_from: Digest::default(),
            cut_short: false,
            host: self.host.clone(),
            sandbox: self.protection,
            groups: Vec::new(),
            cases: Vec::new(),
        }
    }
}
