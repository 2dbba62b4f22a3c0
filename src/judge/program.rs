//! Judges one program: builds it, runs the cases that are not known yet, and scores it.

use std::time::Duration;

use super::compile_errors::{first_error, note_syntax_errors, public_errors};
use super::grader::grade_group;
use super::parts::Parts;
use super::runs::Answer;
use super::{Event, Options, PreparedProblem, Session, doubt};
use crate::build::{BuildError, Source};
use crate::diagnose::plain_error;
use crate::error::{Error, Result};
use crate::model::{
    Digest, Problem, Program, RunCounts, RunLimits, Score, SourceFile, Submission,
    SubmissionResult, Verdict,
};
use crate::run::Runtime;
use crate::score::{self, StopPolicy};
use crate::store::keys::RULES_VERSION;

/// A program to be judged, with its files read.
pub struct Candidate<'a> {
    submission: Option<&'a Submission>,
    language: &'a str,
    pub source: Result<Source, BuildError>,
}

impl<'a> Candidate<'a> {
    pub fn submission(session: &Session, problem: &Problem, submission: &'a Submission) -> Self {
        let limits = &problem.limits;
        let (language, source) = match &submission.program {
            Ok(program) => (
                program.kind.language_id(),
                match doubt::of_missing_driver(problem, program) {
                    Some(cause) => Err(BuildError::Ambiguous(cause)),
                    None => (session
                        .builder
                        .read(program, limits.source, limits.compiler))
                    .map(|it| it.named(&problem.id, false)),
                },
            ),
            Err(invalid) => (
                invalid.language.as_deref().unwrap_or("unknown"),
                Err(match invalid.contestants_fault {
                    true => BuildError::Invalid(invalid.reason.clone()),
                    false if invalid.language.is_some() => {
                        BuildError::Ambiguous(invalid.reason.clone())
                    }
                    false => Error::Host(invalid.reason.clone()).into(),
                }),
            ),
        };
        Self {
            submission: Some(submission),
            language,
            source,
        }
    }

    /// The reference or another of the jury's solutions, to which the source limit does not apply.
    pub fn solution(session: &Session, problem: &Problem, program: &'a Program) -> Self {
        Self {
            submission: None,
            language: program.kind.language_id(),
            source: (session.builder.read(program, None, problem.limits.compiler))
                .map(|it| it.named(&problem.id, true)),
        }
    }
}

pub struct Judgement {
    pub result: SubmissionResult,
    pub runs: RunCounts,
    pub sources: Vec<SourceFile>,
    /// For `Purpose::Answer`, what it printed on each case that it passed.
    pub outputs: Vec<Option<Answer>>,
}

/// A program that does not build, or a failure of the host, gives a result, not an error.
pub fn judge_program(
    session: &Session,
    problem: &PreparedProblem,
    candidate: Candidate,
    options: Options,
) -> Result<Judgement> {
    let runtime = (candidate.source.as_ref()).map_or(&Runtime::Prebuilt, |source| &source.runtime);
    let time = options.time_limit.unwrap_or(problem.time_limit());
    let limits = RunLimits::new(time, &problem.problem.limits, runtime);
    let mut result = unjudged(session, problem, &candidate, limits);
    let sources = (candidate.source.as_ref()).map_or(Vec::new(), Source::own_texts);
    let build = match (&problem.unavailable, &candidate.source) {
        (Some(cause), _) => Err(Error::Host(cause.clone()).into()),
        (None, source) => source.clone().and_then(|it| session.builder.build(it)),
    };
    let parts = match (build, &candidate.source) {
        (Ok(build), _) => Ok(Parts::whole(problem, build)),
        (Err(BuildError::Rejected(rejection)), Ok(source)) if candidate.submission.is_some() => {
            match doubt::of_rejection(problem.problem, source, &rejection) {
                Some(cause) => Err(BuildError::Ambiguous(cause.into())),
                None => {
                    Parts::by_file(session, problem, source)?.ok_or(BuildError::Rejected(rejection))
                }
            }
        }
        (Err(error), _) => Err(error),
    };
    let (mut counts, mut outputs, mut executed) = (RunCounts::default(), Vec::new(), 0);
    match parts {
        Err(BuildError::Other(Error::Host(cause))) => result.message = cause,
        Err(BuildError::Other(error)) => return Err(error),
        Err(BuildError::Ambiguous(cause)) => {
            (result.errors, result.message) = (vec![plain_error(&cause)], cause);
        }
        Err(BuildError::Invalid(message)) => {
            (result.verdict, result.score) = (Verdict::CompileError, Some(Score::ZERO));
            (result.errors, result.message) = (vec![plain_error(&message)], message);
        }
        Err(BuildError::Rejected(rejection)) => {
            (result.verdict, result.score) = (Verdict::CompileError, Some(Score::ZERO));
            if let Ok(source) = &candidate.source {
                result.diagnosis = first_error(source, &rejection);
                if candidate.submission.is_some() {
                    result.errors = public_errors(session, problem.problem, source, &rejection)?;
                }
            }
            result.message = rejection.message;
        }
        Ok(parts) => {
            let mut runs = parts.runs(session, problem, limits, options)?;
            if let Some(first) = options.first_case {
                let cases = vec![runs.run_early(first)?];
                session
                    .events
                    .send(Event::FirstCase(Box::new(SubmissionResult {
                        cases,
                        ..result.clone()
                    })));
                session.events.wake();
            }
            if options.only_cases.is_none() && options.stop != StopPolicy::FailFast {
                runs.run_ahead()?;
            }
            let grader =
                |args: &[String], results: &[_]| grade_group(session, problem, args, results);
            let run = |cases: &[usize], stop| runs.results(cases, stop);
            let results = match options.only_cases {
                Some(cases) => score::run_until_timeout(problem.problem, [cases.to_vec()], run)?,
                None => score::run_cases(problem.problem, options.stop, &grader, run)?,
            };
            (counts, outputs, executed) = runs.finish();
            let scored = score::score(problem.problem, options.stop, &grader, results);
            let has_skipped = scored
                .cases
                .iter()
                .any(|case| case.verdict == Verdict::Skipped);
            result = SubmissionResult {
                message: scored.error.unwrap_or_default(),
                errors: parts.errors.clone(),
                left_out: parts.left_out(),
                main_class: parts.main_class(),
                cut_short: options.stop == StopPolicy::FailFast && has_skipped,
                verdict: scored.verdict,
                score: scored.score,
                solved: scored.solved,
                groups: scored.groups,
                cases: scored.cases,
                ..result
            };
            note_syntax_errors(&mut result);
            (result.errors).extend(doubt::causes_for_author(&result.cases));
        }
    }
    if options.planned {
        session
            .events
            .finish_cases(problem.cases.len().saturating_sub(executed));
    }
    Ok(Judgement {
        result,
        runs: counts,
        sources,
        outputs,
    })
}

/// A JE until something better is known.
fn unjudged(
    session: &Session,
    problem: &PreparedProblem,
    candidate: &Candidate,
    limits: RunLimits,
) -> SubmissionResult {
    let submission = candidate.submission;
    SubmissionResult {
        contestant: submission
            .map(|it| it.contestant.clone())
            .unwrap_or_default(),
        problem: problem.problem.id.clone(),
        path: submission.map(|it| it.path.clone()).unwrap_or_default(),
        language: candidate.language.to_owned(),
        verdict: Verdict::JudgeError,
        score: None,
        solved: false,
        message: String::new(),
        diagnosis: None,
        errors: Vec::new(),
        time: submission.and_then(|it| it.time),
        submitted_at: submission.and_then(|it| it.submitted_at),
        flagged_late: submission.is_some_and(|it| it.flagged_late),
        unrecorded: submission.is_some_and(|it| it.unrecorded),
        date_only: submission.is_some_and(|it| it.date_only),
        offset_unknown_on: submission.and_then(|it| it.offset_unknown_on),
        time_limit: Duration::from_micros(limits.time.as_micros() as u64),
        memory_limit: limits.memory,
        source_digest: candidate.source.as_ref().ok().map(|source| source.digest),
        left_out: candidate
            .source
            .as_ref()
            .map_or(Vec::new(), Source::left_out),
        main_class: None,
        problem_digest: problem.digest,
        made_from: Digest::default(),
        rules_version: Some(RULES_VERSION),
        cut_short: false,
        host: session.host.clone(),
        sandbox: session.pool.sandbox,
        groups: Vec::new(),
        cases: Vec::new(),
    }
}
