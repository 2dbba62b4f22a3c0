//! Gets one program's results on a problem's cases, from the store or by running it.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::time::Duration;

use parking_lot::Mutex;

use super::case::{finish_case, first_job, run_together};
use super::public_message::{is_quoted, with_words_of};
use super::{PreparedProblem, Session, TimeSlice, doubt};
use crate::build::{Build, BuildError};
use crate::diagnose::{ProgramFiles, explain_run, explain_test};
use crate::error::{Error, Result};
use crate::model::{CaseResult, RunCounts, RunLimits, Verdict};
use crate::run::{Executable, host};
use crate::sandbox::Contents;
use crate::score::StopPolicy;
use crate::store::keys::{CaseKey, Purpose, RunKey};
use crate::store::{Data, SideEffects};

#[derive(Debug, Clone, Copy, Default)]
pub struct Options<'a> {
    pub stop: StopPolicy,
    pub purpose: Purpose,
    /// Every case is run, and no run is stored. A stored build still serves.
    pub always_run: bool,
    /// Its cases count towards the progress.
    pub planned: bool,
    /// The case to run, and to announce, before all others.
    pub first_case: Option<usize>,
    /// Only these cases are run, up to the first timeout.
    pub only_cases: Option<&'a [usize]>,
    /// In place of the problem's.
    pub time_limit: Option<Duration>,
    /// Once a batch is judged, each deciding failure is run again to find the line at fault.
    pub diagnose: bool,
    /// Each run's evidence holds all that it printed, whatever its verdict. It needs `always_run`.
    pub keeps_printed: bool,
    /// When it is over, judging ends as if cancelled, and can be taken up again from the store.
    pub slice: Option<&'a TimeSlice>,
}

/// What the reference did on a case.
#[derive(Clone)]
pub struct Answer {
    pub stdout: Data,
    pub side_effects: Option<SideEffects>,
}

pub(super) struct Runs<'a> {
    session: &'a Session,
    problem: &'a PreparedProblem<'a>,
    build: &'a Build,
    files: ProgramFiles,
    withheld: Vec<String>,
    limits: RunLimits,
    options: Options<'a>,
    key: RunKey,
    case_keys: Cow<'a, [CaseKey]>,
    /// Cases with the same content share a run. The output is kept where it is an answer.
    known: HashMap<CaseKey, (CaseResult, Option<Answer>)>,
    /// Executed just now, and not counted yet.
    new: HashSet<CaseKey>,
    pub counts: RunCounts,
    pub executed: usize,
}

impl<'a> Runs<'a> {
    pub fn new(
        session: &'a Session,
        problem: &'a PreparedProblem<'a>,
        build: &'a Build,
        limits: RunLimits,
        options: Options<'a>,
    ) -> Result<Self> {
        let program = build.source.program_key();
        let mut names = build.source.original_names();
        let is_shown = names.len() > 1 || problem.jury().any(|it| it.spec.packaged);
        names.retain(|_| is_shown);
        let key = program.runs(
            limits,
            options.purpose,
            session.pool.sandbox,
            host::limits(limits.memory),
            &names,
        );
        let mut stored = if options.always_run {
            HashMap::new()
        } else {
            session.store.runs(key)?
        };
        let keeps_output = options.purpose == Purpose::Answer;
        let case_keys = match keeps_output {
            true => Cow::Owned(problem.case_keys(Purpose::Answer)),
            false => Cow::Borrowed(&problem.keys[..]),
        };
        let mut known = HashMap::new();
        for (case, result) in case_keys
            .iter()
            .filter_map(|case| stored.remove_entry(case))
        {
            let mut output = None;
            if keeps_output && let Some(stdout) = session.store.output(key.output(case))? {
                output = (session.store.get(key.side_effects(case))?).map(|side_effects| Answer {
                    stdout,
                    side_effects,
                });
            }
            if output.is_some() == keeps_output {
                known.insert(case, (result, output));
            }
        }
        let (new, counts) = Default::default();
        Ok(Self {
            session,
            problem,
            build,
            files: ProgramFiles::of(&build.source),
            withheld: doubt::withheld_files(problem.problem, &build.source),
            limits,
            options,
            key,
            case_keys,
            known,
            new,
            counts,
            executed: 0,
        })
    }

    /// Runs one case out of turn. It is not run again when its turn comes.
    pub fn run_early(&mut self, case: usize) -> Result<CaseResult> {
        self.execute(&[case], false)?;
        let name = self.problem.cases[case].name.clone();
        Ok(CaseResult {
            name,
            ..self.result(&self.case_keys[case])
        })
    }

    /// Where cases share a run, all that are not known yet are run at once, whatever their groups.
    pub fn run_ahead(&mut self, cases: &[usize]) -> Result<()> {
        let is_new = |it: &usize| {
            self.problem.task.shares_runs() && !self.known.contains_key(&self.case_keys[*it])
        };
        self.execute(&Vec::from_iter(cases.iter().copied().filter(is_new)), false)
    }

    /// Programs with other file names or neighbours share it, so this one's count only here.
    fn result(&self, key: &CaseKey) -> CaseResult {
        let mut result = self.known[key].0.clone();
        self.files.rename(&mut result);
        doubt::note_withheld_file(&mut result, &self.withheld);
        result
    }

    /// With `stop`, only up to the first failure in case order, whichever run finishes first.
    pub fn results(&mut self, cases: &[usize], stop: bool) -> Result<Vec<CaseResult>> {
        let is_last = |result: &CaseResult| stop && result.verdict.is_failure();
        let known = |case: usize| self.known.get(&self.case_keys[case]);
        let mut seen = HashSet::new();
        let missing: Vec<usize> = (cases.iter().copied())
            .take_while(|&case| !known(case).is_some_and(|it| is_last(&it.0)))
            .filter(|&case| known(case).is_none() && seen.insert(self.case_keys[case]))
            .collect();
        self.execute(&missing, stop)?;

        let mut results: Vec<CaseResult> = Vec::with_capacity(cases.len());
        for key in cases.iter().map(|&case| &self.case_keys[case]) {
            if results.last().is_some_and(is_last) {
                break;
            }
            match self.new.remove(key) {
                true => self.counts.executed += 1,
                false => self.counts.reused += 1,
            }
            results.push(self.result(key));
        }
        Ok(results)
    }

    /// For [`Purpose::Answer`], one for each case.
    pub fn outputs(&self) -> Vec<Option<Answer>> {
        let keys = self
            .case_keys
            .iter()
            .filter(|_| self.options.purpose == Purpose::Answer);
        keys.map(|key| self.known.get(key)?.1.clone()).collect()
    }

    fn execute(&mut self, cases: &[usize], stop: bool) -> Result<()> {
        if cases.is_empty() {
            return Ok(());
        }
        let Self {
            session,
            problem,
            options,
            ..
        } = *self;
        let program = match session.builder.executable(self.build) {
            Ok(program) => Ok(program),
            Err(BuildError::Other(Error::Host(cause))) => Err(cause),
            Err(error) => Err(error.cause()?),
        };
        let adapted = program.as_ref().ok().and_then(|it| problem.task.adapt(it));
        let program: Result<&Executable, _> = adapted.as_ref().map_or(program, Ok);
        let job = |program, case: usize| {
            first_job(
                problem,
                program,
                &problem.cases[case],
                self.limits,
                options.purpose,
            )
        };
        let shared = program.iter().filter(|_| problem.task.shares_runs());
        let jobs =
            Vec::from_iter(shared.flat_map(|program| cases.iter().map(|&it| job(program, it))));
        let first_attempts =
            Mutex::new(run_together(session, problem, &jobs, stop, options.slice)?);
        let explained = |program: &Executable, case: usize, first| {
            let job = first_job(
                problem,
                program,
                &problem.cases[case],
                self.limits,
                options.purpose,
            );
            let mut ran = finish_case(session, problem, job, options.purpose, first)?;
            let test = ran.test.as_ref();
            match (test.and_then(|it| it.trace.as_ref()), &ran.stats) {
                (Some(trace), _) => {
                    let is_uncompiled = test.is_some_and(|it| it.is_uncompiled);
                    explain_test(&self.files, &mut ran.result, trace, is_uncompiled);
                }
                (None, Some(stats)) => {
                    explain_run(
                        &self.files,
                        &mut ran.result,
                        stats,
                        problem.uses_files(case),
                    );
                }
                (None, None) => {}
            }
            Ok::<_, Error>(ran)
        };
        let run = |(position, &case): (usize, &usize)| {
            let program = match &program {
                Ok(program) => program,
                Err(cause) => return Ok((CaseResult::new(Verdict::JudgeError, cause), None)),
            };
            let first = first_attempts
                .lock()
                .get_mut(position)
                .and_then(Option::take);
            if first.is_none() && options.slice.is_some_and(TimeSlice::is_over) {
                return Err(Error::Cancelled);
            }
            let mut ran = explained(program, case, first)?;
            let secret = problem.secret_data(&problem.cases[case]);
            if !secret.is_empty() && !options.keeps_printed && is_quoted(&ran.result) {
                let harmless = explained(&program.emptying(secret), case, None)?;
                ran.result = with_words_of(ran.result, harmless.result);
            }
            if options.keeps_printed {
                ran.keep_printed();
            }
            let is_answer =
                options.purpose == Purpose::Answer && ran.result.verdict == Verdict::Accepted;
            let key = self.case_keys[case];
            let output = ran.output.filter(|_| is_answer);
            let keep = |output: Contents| -> Result<Answer> {
                session
                    .store
                    .put(self.key.side_effects(key), &ran.side_effects);
                let stdout = session.store.put_output(self.key.output(key), &output)?;
                Ok(Answer {
                    stdout,
                    side_effects: ran.side_effects,
                })
            };
            let output = output.map(keep).transpose()?;
            if !options.always_run {
                session.store.put_run(self.key, key, &ran.result);
            }
            options.slice.inspect(|it| it.note(ran.result.verdict));
            session.events.finish_cases(usize::from(options.planned));
            Ok((ran.result, output))
        };
        let results = session
            .pool
            .map_until(cases.iter().enumerate(), run, |it| {
                stop && it.0.verdict.is_failure()
            })?;
        for (&case, result) in cases.iter().zip(results) {
            self.executed += 1;
            self.new.insert(self.case_keys[case]);
            self.known.insert(self.case_keys[case], result);
        }
        Ok(())
    }
}
