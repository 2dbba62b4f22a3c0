//! A program's builds. It has one, unless it compiles with only some of the files of unit tests.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::compile_errors::{first_error, public_errors};
use super::runs::{Answer, Runs};
use super::{Options, PreparedProblem, Session};
use crate::build::{Build, BuildError, Source, build_part};
use crate::error::{Error, Result};
use crate::model::{CaseResult, Diagnosis, Evidence, RunCounts, RunLimits, Verdict};
use crate::text;

pub(super) struct Parts {
    /// Each is a build, or else the result of all its cases.
    parts: Vec<Result<Build, CaseResult>>,
    /// For each case, the index of its part.
    of_case: Vec<usize>,
    /// What the author may see of why some were not built.
    pub errors: Vec<Diagnosis>,
}

pub(super) struct PartRuns<'a> {
    runs: Vec<Result<Runs<'a>, &'a CaseResult>>,
    of_case: &'a [usize],
}

impl Parts {
    pub fn whole(problem: &PreparedProblem, build: Build) -> Self {
        Self {
            parts: vec![Ok(build)],
            of_case: vec![0; problem.cases.len()],
            errors: Vec::new(),
        }
    }

    /// For a source that has been rejected. `None` unless it compiles with some file of tests.
    pub fn by_file(
        session: &Session,
        problem: &PreparedProblem,
        source: &Source,
    ) -> Result<Option<Self>> {
        let runner = problem.problem.language_policy.test_runner.as_ref();
        let Some(tests) = runner.map(|it| &it.test_files).filter(|it| it.len() > 1) else {
            return Ok(None);
        };
        let (mut indices, mut built, mut of_case) = (BTreeMap::new(), Vec::new(), Vec::new());
        for file in problem.cases.iter().map(|it| Path::new(&it.args[0])) {
            if !indices.contains_key(file) {
                indices.insert(file, built.len());
                built.push(
                    build_part(&session.builder, source, file, tests)
                        .unwrap_or_else(|it| (source.clone(), Err(it))),
                );
            }
            of_case.push(indices[file]);
        }
        if built
            .iter()
            .all(|it| matches!(it.1, Err(BuildError::Rejected(_))))
        {
            return Ok(None);
        }
        let (mut parts, mut errors) = (Vec::new(), Vec::new());
        for (source, build) in built {
            parts.push(match build {
                Ok(build) => Ok(build),
                Err(BuildError::Rejected(rejection)) => {
                    for error in public_errors(session, problem.problem, &source, &rejection)? {
                        errors.extend((!errors.contains(&error)).then_some(error));
                    }
                    Err(uncompiled(
                        first_error(&source, &rejection),
                        &rejection.message,
                    ))
                }
                Err(BuildError::Other(Error::Host(cause))) => {
                    Err(CaseResult::new(Verdict::JudgeError, cause))
                }
                Err(error) => Err(CaseResult::new(Verdict::JudgeError, error.cause()?)),
            });
        }
        Ok(Some(Self {
            parts,
            of_case,
            errors,
        }))
    }

    pub fn runs<'a>(
        &'a self,
        session: &'a Session,
        problem: &'a PreparedProblem<'a>,
        limits: RunLimits,
        options: Options<'a>,
    ) -> Result<PartRuns<'a>> {
        let runs = self.parts.iter().map(|part| match part {
            Ok(build) => Runs::new(session, problem, build, limits, options).map(Ok),
            Err(result) => Ok(Err(result)),
        });
        Ok(PartRuns {
            runs: runs.collect::<Result<_>>()?,
            of_case: &self.of_case,
        })
    }

    /// What no build has used of the files that were handed in.
    pub fn left_out(&self) -> Vec<String> {
        match &self.parts[..] {
            [Ok(only)] => only.source.left_out(),
            _ => Vec::new(),
        }
    }

    pub fn main_class(&self) -> Option<String> {
        self.parts
            .iter()
            .flatten()
            .find_map(|it| it.info.main_class.clone())
    }
}

/// The compiler's words may quote any test of that file, so they are for the jury alone.
fn uncompiled(error: Option<Diagnosis>, said: &str) -> CaseResult {
    const CAUSE: &str = "its file of tests does not compile with the submission";
    let first = error
        .as_ref()
        .map_or(said.lines().next().unwrap_or_default(), |it| &it.message);
    let mut result = CaseResult::new(
        Verdict::RuntimeError,
        format!("{CAUSE}: {}", text::visible(first)),
    );
    result.team_message = Some(CAUSE.into());
    let diagnosis = error.map(|it| Diagnosis {
        message: CAUSE.into(),
        ..it
    });
    result.evidence = diagnosis.map(|it| {
        Arc::new(Evidence {
            diagnosis: Some(it),
            ..Evidence::default()
        })
    });
    result
}

impl PartRuns<'_> {
    /// See [`Runs::run_early`].
    pub fn run_early(&mut self, case: usize) -> Result<CaseResult> {
        match &mut self.runs[self.of_case[case]] {
            Ok(runs) => runs.run_early(case),
            Err(result) => Ok(result.clone()),
        }
    }

    /// See [`Runs::run_ahead`].
    pub fn run_ahead(&mut self) -> Result<()> {
        for (part, runs) in self.runs.iter_mut().enumerate() {
            let cases = (0..self.of_case.len()).filter(|&it| self.of_case[it] == part);
            runs.iter_mut()
                .try_for_each(|it| it.run_ahead(&Vec::from_iter(cases.clone())))?;
        }
        Ok(())
    }

    /// See [`Runs::results`].
    pub fn results(&mut self, cases: &[usize], stop: bool) -> Result<Vec<CaseResult>> {
        let mut results: Vec<CaseResult> = Vec::new();
        for cases in cases.chunk_by(|&a, &b| self.of_case[a] == self.of_case[b]) {
            if stop && results.last().is_some_and(|it| it.verdict.is_failure()) {
                break;
            }
            match &mut self.runs[self.of_case[cases[0]]] {
                Ok(runs) => results.extend(runs.results(cases, stop)?),
                Err(result) => {
                    results.extend(vec![result.clone(); if stop { 1 } else { cases.len() }])
                }
            }
        }
        Ok(results)
    }

    /// The counts, the reference's outputs, and how many runs were made.
    pub fn finish(self) -> (RunCounts, Vec<Option<Answer>>, usize) {
        let runs = || self.runs.iter().flatten();
        let outputs = runs().flat_map(Runs::outputs).collect();
        (
            runs().map(|it| it.counts).sum(),
            outputs,
            runs().map(|it| it.executed).sum(),
        )
    }
}
