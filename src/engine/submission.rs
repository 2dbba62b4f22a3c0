//! Judges one submission: builds it, runs the cases that are not known yet, and scores it.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::programs::{Built, Compiled};
use super::{Engine, EngineError, Prepared};
use crate::judging::{
    self, Allowance, BuildFailure, Executable, Fault, Recipe, Source, Thoroughness, Trial,
};
use crate::model::{
    CaseResult, Digest, Problem, ProblemLimits, Program, RunCounts, Score, Submission,
    SubmissionResult, Verdict,
};

#[derive(Debug, Clone, Copy, Default)]
pub struct Options {
    pub thoroughness: Thoroughness,
    pub reuse: Reuse,
    /// Its cases count towards the engine's progress.
    pub planned: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Reuse {
    /// Stored builds and runs serve, unless the engine is fresh.
    #[default]
    Usual,
    /// They serve even then: an identical program was judged a moment ago.
    Always,
    /// A stored build serves, but every case is run and no run is stored.
    BuildOnly,
}

type Announce<'a> = &'a (dyn Fn(&CaseResult, &SubmissionResult) + Sync);

/// The runs of one program on one problem.
struct Runs<'a> {
    engine: &'a Engine,
    prepared: &'a Prepared<'a>,
    compiled: &'a Compiled,
    allowance: Allowance,
    options: Options,
    key: Digest,
    /// By trial, so that cases with the same content share a run.
    known: HashMap<Digest, CaseResult>,
    /// Executed just now, and not counted yet.
    new: HashSet<Digest>,
    counts: RunCounts,
    advanced: u64,
}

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
        let fresh = self.fresh && options.reuse != Reuse::Always;
        let compiled = match (source, &prepared.unavailable) {
            (_, Some(cause)) => Err(Fault::Judge(cause.clone()).into()),
            (Ok(source), None) => self.compile(source, fresh)?,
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
                let key = Digest::of(&(
                    judging::run_key(compiled.source.key, &compiled.source.recipe),
                    allowance,
                    self.protection,
                ));
                let known = if fresh || options.reuse == Reuse::BuildOnly {
                    HashMap::new()
                } else {
                    self.store.runs(key)?
                };
                let mut runs = Runs {
                    engine: self,
                    prepared,
                    compiled: &compiled,
                    allowance,
                    options,
                    key,
                    known,
                    new: HashSet::new(),
                    counts,
                    advanced,
                };
                if let Some((first, announce)) = lead {
                    runs.learn(&[first], false)?;
                    let case = CaseResult {
                        name: problem.cases[first].name.clone(),
                        ..runs.known[&prepared.keys[first]].clone()
                    };
                    announce(&case, &result);
                }
                let scored = judging::score(problem, options.thoroughness, |cases, stop| {
                    runs.results(cases, stop)
                })?;
                (counts, advanced) = (runs.counts, runs.advanced);
                let judge_error = scored
                    .cases
                    .iter()
                    .find(|case| case.verdict == Verdict::JudgeError);
                result = SubmissionResult {
                    message: judge_error
                        .map(|case| format!("on case {}: {}", case.name, case.message))
                        .unwrap_or_default(),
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
            cut_short: false,
            host: self.host.clone(),
            sandbox: self.protection,
            groups: Vec::new(),
            cases: Vec::new(),
        }
    }

    fn advance(&self, options: Options, cases: u64) {
        if options.planned {
            self.cases_done.fetch_add(cases, Ordering::Relaxed);
        }
    }

    /// One run, judged by the problem's own rules. A fault of the host is a JE result.
    pub fn run_trial(
        &self,
        prepared: &Prepared,
        program: &Executable,
        trial: &Trial,
        allowance: &Allowance,
    ) -> Result<judging::Judged, EngineError> {
        match self.run_fairly(allowance, prepared.jury_memory(), |worker, attempt| {
            worker.judge(program, trial, &prepared.jury, allowance, attempt)
        }) {
            Err(Fault::Judge(cause)) => Ok(judging::Judged {
                result: CaseResult::bare(Verdict::JudgeError, cause),
                doubt: None,
                output: None,
            }),
            judged => Ok(judged?),
        }
    }
}

impl Runs<'_> {
    /// With `stop`, only up to the first failure in case order, whichever run finishes first.
    fn results(&mut self, cases: &[usize], stop: bool) -> Result<Vec<CaseResult>, EngineError> {
        let keys = &self.prepared.keys;
        let ends_it = |result: &CaseResult| stop && result.verdict.is_failure();
        let mut seen = HashSet::new();
        let needed = cases
            .iter()
            .copied()
            .take_while(|&case| !self.known.get(&keys[case]).is_some_and(ends_it));
        let missing: Vec<usize> = needed
            .filter(|&case| !self.known.contains_key(&keys[case]) && seen.insert(keys[case]))
            .collect();
        self.learn(&missing, stop)?;

        let mut results: Vec<CaseResult> = Vec::with_capacity(cases.len());
        for key in cases.iter().map(|&case| &keys[case]) {
            if results.last().is_some_and(ends_it) {
                break;
            }
            *if self.new.remove(key) {
                &mut self.counts.executed
            } else {
                &mut self.counts.reused
            } += 1;
            results.push(self.known[key].clone());
        }
        Ok(results)
    }

    fn learn(&mut self, cases: &[usize], stop: bool) -> Result<(), EngineError> {
        for (case, result) in self.execute(cases, stop)? {
            let key = self.prepared.keys[case];
            self.advanced += 1;
            self.new.insert(key);
            self.known.insert(key, result);
        }
        Ok(())
    }

    /// Idle threads join in. Cases start in order, so little is wasted on those after a failure.
    fn execute(
        &self,
        cases: &[usize],
        stop: bool,
    ) -> Result<Vec<(usize, CaseResult)>, EngineError> {
        if cases.is_empty() {
            return Ok(Vec::new());
        }
        let engine = self.engine;
        let program = match engine.executable(self.compiled)? {
            Ok(program) => program,
            Err(BuildFailure::Fault(Fault::Cancelled)) => return Err(EngineError::Cancelled),
            Err(BuildFailure::Fault(Fault::Judge(cause)) | BuildFailure::Rejected(cause)) => {
                return Ok(cases
                    .iter()
                    .map(|&case| (case, CaseResult::bare(Verdict::JudgeError, &cause)))
                    .collect());
            }
        };
        let next = AtomicUsize::new(0);
        let take_turns = |_| {
            let mut results = Vec::new();
            while let Some(&case) = cases.get(next.fetch_add(1, Ordering::Relaxed)) {
                let result = engine
                    .run_trial(
                        self.prepared,
                        program,
                        &self.prepared.trials[case],
                        &self.allowance,
                    )?
                    .result;
                if stop && result.verdict.is_failure() {
                    next.fetch_max(cases.len(), Ordering::Relaxed);
                }
                if self.options.reuse != Reuse::BuildOnly {
                    engine
                        .store
                        .put_run(self.key, self.prepared.keys[case], &result);
                }
                engine.advance(self.options, 1);
                results.push((case, result));
            }
            Ok(results)
        };
        let shares: Result<Vec<_>, EngineError> = (0..engine.jobs().min(cases.len()))
            .into_par_iter()
            .with_max_len(1)
            .map(take_turns)
            .collect();
        Ok(shares?.into_iter().flatten().collect())
    }
}
