//! Gets one program's results on a problem's cases, from the store or by running it.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::programs::Compiled;
use super::{Engine, EngineError, Prepared, host};
use crate::judging::{self, Allowance, BuildFailure, Executable, Fault, Thoroughness, Trial};
use crate::model::{CaseResult, Digest, RunCounts, Verdict};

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

pub(super) struct Runs<'a> {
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
    pub counts: RunCounts,
    /// How many cases have counted towards the progress.
    pub advanced: u64,
}

impl<'a> Runs<'a> {
    pub fn new(
        engine: &'a Engine,
        prepared: &'a Prepared<'a>,
        compiled: &'a Compiled,
        allowance: Allowance,
        options: Options,
    ) -> Result<Self, EngineError> {
        let key = Digest::of(&(
            judging::run_key(compiled.source.key, &compiled.source.recipe),
            allowance,
            engine.protection,
            host::hindrances(allowance.memory),
        ));
        let known = if engine.ignores_store(options) || options.reuse == Reuse::BuildOnly {
            HashMap::new()
        } else {
            engine.store.runs(key)?
        };
        Ok(Self {
            engine,
            prepared,
            compiled,
            allowance,
            options,
            key,
            known,
            new: HashSet::new(),
            counts: RunCounts::default(),
            advanced: 0,
        })
    }

    /// Runs one case out of turn. It is not run again when its turn comes.
    pub fn ahead(&mut self, case: usize) -> Result<CaseResult, EngineError> {
        self.learn(&[case], false)?;
        Ok(CaseResult {
            name: self.prepared.problem.cases[case].name.clone(),
            ..self.known[&self.prepared.keys[case]].clone()
        })
    }

    /// With `stop`, only up to the first failure in case order, whichever run finishes first.
    pub fn results(&mut self, cases: &[usize], stop: bool) -> Result<Vec<CaseResult>, EngineError> {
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

impl Engine {
    pub(super) fn ignores_store(&self, options: Options) -> bool {
        self.fresh && options.reuse != Reuse::Always
    }

    pub(super) fn advance(&self, options: Options, cases: u64) {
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
        let judged = self.run_fairly(allowance, prepared.jury_memory(), |worker, attempt| {
            worker.judge(program, trial, &prepared.jury, allowance, attempt)
        });
        let confirmed = judged.and_then(|judged| match program.recipe.language() {
            Some(language) if judged.result.verdict == Verdict::RuntimeError => self
                .try_runtime(&language.id, prepared.problem.limits.compiler)
                .map(|()| judged),
            _ => Ok(judged),
        });
        match confirmed {
            Err(Fault::Judge(cause)) => Ok(judging::Judged {
                result: CaseResult::bare(Verdict::JudgeError, cause),
                doubt: None,
                output: None,
            }),
            judged => Ok(judged?),
        }
    }
}
