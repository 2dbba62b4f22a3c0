//! Judges a selection of a contest's submissions.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use parking_lot::Mutex;
use rayon::iter::Either;
use rayon::prelude::*;

use crate::error::Result;
use crate::judge::{
    Candidate, Event, Judgement, Options, PreparedProblem, ResultSummary, Session,
    diagnose_failure, judge_program, prepare, time_limit,
};
use crate::model::{
    Contest, Language, Problem, ProblemSummary, Program, RunCounts, SandboxKind, Scope, Sources,
    Submission, SubmissionResult, Verdict,
};
use crate::run::host;

/// The part of a contest to grade. Every submission's problem is among the problems.
pub struct Selection<'a> {
    pub problems: Vec<&'a Problem>,
    pub submissions: Vec<&'a Submission>,
}

impl<'a> Selection<'a> {
    pub fn of(contest: &'a Contest, scope: &Scope) -> Self {
        let has_contestant = |id| scope.contestants.is_empty() || scope.contestants.contains(id);
        let problems = contest
            .problems
            .iter()
            .filter(|it| scope.has_problem(&it.id));
        let submissions = contest
            .submissions
            .iter()
            .filter(|it| scope.has_problem(&it.problem) && has_contestant(&it.contestant));
        Self {
            problems: problems.collect(),
            submissions: submissions.collect(),
        }
    }

    /// Of all the programs that grading it may build.
    pub fn languages(&self) -> Vec<&'a Arc<Language>> {
        let jury = self.problems.iter().flat_map(|it| it.jury_programs());
        let own = self.submissions.iter().flat_map(|it| &it.program);
        let tests = self.problems.iter().filter_map(|it| it.test_language());
        let programs = jury.chain(own).filter_map(Program::language);
        programs.chain(tests).collect()
    }
}

/// The results of a selection, in any order.
pub struct PartialGrading {
    pub sandbox: SandboxKind,
    pub problems: Vec<ProblemSummary>,
    /// The problems that the host could not judge, each with the cause.
    pub unavailable: BTreeMap<String, String>,
    pub results: Vec<SubmissionResult>,
    pub sources: Sources,
    pub runs: RunCounts,
    pub warnings: Vec<String>,
}

impl PartialGrading {
    pub fn new(
        session: &Session,
        problems: &[PreparedProblem],
        mut judged: Vec<Judgement>,
    ) -> Self {
        // Copies may differ in their file names, and the same one must be kept every time.
        judged.sort_by(|a, b| b.sources.cmp(&a.sources));
        let sources =
            |it: &mut Judgement| Some((it.result.source_digest?, std::mem::take(&mut it.sources)));
        let warnings = problems.iter().flat_map(|it| it.warnings.clone());
        let unavailable =
            |it: &PreparedProblem| Some((it.problem.id.clone(), it.unavailable.clone()?));
        Self {
            sandbox: session.pool.sandbox,
            problems: problems.iter().map(PreparedProblem::summary).collect(),
            unavailable: problems.iter().filter_map(unavailable).collect(),
            warnings: warnings
                .chain(host::warnings(&Vec::from_iter(
                    problems.iter().map(|it| it.problem),
                )))
                .collect(),
            sources: judged.iter_mut().filter_map(sources).collect(),
            runs: judged.iter().map(|it| it.runs).sum(),
            results: judged.into_iter().map(|it| it.result).collect(),
        }
    }
}

/// Reads every test, once. The error is that of the first problem that has one.
pub fn read_problems<'a>(problems: &[&'a Problem]) -> Result<Vec<PreparedProblem<'a>>> {
    let read: Vec<_> = problems
        .par_iter()
        .map(|it| PreparedProblem::read(it))
        .collect();
    read.into_iter().collect()
}

/// The error is that of the first problem that has one.
pub fn prepare_problems(session: &Session, problems: &mut [PreparedProblem]) -> Result<()> {
    let each = problems.par_iter_mut().with_max_len(1);
    let prepared = Vec::from_par_iter(each.map(|it| prepare(session, it)));
    prepared.into_iter().collect()
}

pub fn grade(
    session: &Session,
    problems: &mut [PreparedProblem],
    submissions: &[&Submission],
    options: Options,
) -> Result<PartialGrading> {
    prepare_problems(session, problems)?;
    let by_id: HashMap<&str, &PreparedProblem> =
        problems.iter().map(|it| (&*it.problem.id, it)).collect();
    session.events.plan_cases(
        submissions
            .iter()
            .map(|it| by_id[&*it.problem].cases.len())
            .sum(),
    );

    // Identical programs must get identical results, so a copy waits for a second round.
    let started = Mutex::new(HashSet::new());
    let judge = |submission: &Submission, is_copy: bool| -> Result<Option<Judgement>> {
        let problem = by_id[&*submission.problem];
        let candidate = Candidate::submission(session, problem.problem, submission);
        let mut is_new = false;
        if let Ok(source) = &candidate.source {
            if !is_copy && !started.lock().insert((source.key, &problem.problem.id)) {
                return Ok(None);
            }
            is_new = !session.builder.is_cached(source)?;
        }
        let judged = judge_program(
            session,
            problem,
            candidate,
            Options {
                planned: true,
                ..options
            },
        )?;
        let Judgement { result, runs, .. } = &judged;
        // Fully cached results are not announced.
        if runs.executed > 0
            || (runs.reused == 0 && (is_new || result.verdict == Verdict::JudgeError))
        {
            session.events.send(Event::Judged(ResultSummary {
                contestant: result.contestant.clone(),
                problem: result.problem.clone(),
                verdict: result.verdict,
                score: result.score,
            }));
        }
        Ok(Some(judged))
    };
    let round = |submissions: &[&Submission], is_copy| {
        (session.pool).map_until(submissions.iter(), |it| judge(it, is_copy), |_| false)
    };
    let ordered = by_language(submissions);
    let first = round(&ordered, false)?.into_par_iter().zip(&ordered);
    let (mut judged, copies): (Vec<_>, Vec<&Submission>) =
        first.partition_map(|(judged, copy)| judged.map_or(Either::Right(*copy), Either::Left));
    judged.extend(round(&copies, true)?.into_iter().flatten());
    let mut graded = PartialGrading::new(session, problems, judged);
    let too_tight = |it| time_limit::too_tight(session, it, submissions, &graded.results);
    let too_tight: Vec<String> = problems.iter().filter_map(too_tight).collect();
    graded.warnings.extend(too_tight);
    if options.diagnose {
        let advice = diagnose(session, &by_id, submissions, &mut graded.results)?;
        graded.warnings.extend(advice);
    }
    Ok(graded)
}

/// A language's first build does the work that later ones share, such as precompiling a header, and
/// those that start meanwhile go without it. So the first of each comes first, and the rest of the
/// commonest language last.
fn by_language<'a>(submissions: &[&'a Submission]) -> Vec<&'a Submission> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for &submission in submissions {
        let language = submission.program.as_ref().map(|it| it.kind.language_id());
        groups.entry(language.ok()).or_default().push(submission);
    }
    let mut groups = Vec::from_iter(groups.into_values());
    groups.sort_by_key(Vec::len);
    let rest = groups.iter().flat_map(|it| &it[1..]);
    groups
        .iter()
        .rev()
        .map(|it| &it[0])
        .chain(rest)
        .copied()
        .collect()
}

/// This follows all the timed runs, so that it slows none of them.
fn diagnose(
    session: &Session,
    problems: &HashMap<&str, &PreparedProblem>,
    submissions: &[&Submission],
    results: &mut [SubmissionResult],
) -> Result<BTreeSet<String>> {
    let submissions: HashMap<_, _> = (submissions.iter())
        .map(|&it| ((&it.problem, &it.path), it))
        .collect();
    // Copies take turns, so that they share one diagnosis.
    let mut copies: HashMap<_, Vec<_>> = HashMap::new();
    for result in results.iter_mut().filter(|it| it.first_failure().is_some()) {
        copies.entry(result.source_digest).or_default().push(result);
    }
    session.events.plan_cases(copies.len());
    let diagnose_all = |results: Vec<&mut SubmissionResult>| {
        let mut advice = Vec::new();
        for result in results {
            let submission = submissions[&(&result.problem, &result.path)];
            let problem = problems[&*result.problem];
            advice.extend(diagnose_failure(session, problem, submission, result)?);
        }
        session.events.finish_cases(1);
        Ok(advice)
    };
    let copies = Vec::from_iter(copies.into_values()).into_par_iter();
    let advice: Vec<_> = copies
        .with_max_len(1)
        .map(diagnose_all)
        .collect::<Result<_>>()?;
    Ok(advice.into_iter().flatten().collect())
}
