//! The runs whose output is shown: the one of `--case`, and those on inputs with no answer.

use std::sync::Arc;

use crate::cli::Failure;
use crate::cli::context::with_progress;
use crate::cli::target::Loaded;
use crate::error::Result;
use crate::formats::with_cases;
use crate::input::names::{shown, some_of, suggestion};
use crate::judge::{
    Candidate, Options, PreparedProblem, Session, judge_program, listed, prepare, try_prepare,
};
use crate::model::{Case, CaseResult, Evidence, Submission, SubmissionResult, TimeLimit, Verdict};
use crate::report::Style;
use crate::report::text;
use crate::score::StopPolicy;
use crate::store::keys::Purpose;

/// Leaves only the case that `name` means: by its name, its input's file, or the end of its name.
pub fn keep_case(name: &str, session: &Session, loaded: &mut Loaded) -> Result<(), Failure> {
    let (problem, warnings) = (
        &mut loaded.contest.problems[0],
        &mut loaded.contest.warnings,
    );
    if let Some(listed) =
        with_progress(session, || Ok(listed(session, problem, warnings)?.cloned()))?
    {
        *problem = listed;
    }
    let all = Vec::from_iter(loaded.problem().cases.iter().chain(&loaded.unanswered));
    let file = std::fs::canonicalize(name).ok();
    let ways: [&dyn Fn(&Case) -> bool; 3] = [
        &|case| *case.name == *name,
        &|case| file.is_some() && case.input.canonicalize().ok() == file,
        &|case| ends_in_part(&case.name, name) || case.input.ends_with(name),
    ];
    let meant = ways.map(|way| Vec::from_iter(all.iter().filter(|it| way(it)).map(|it| &*it.name)));
    let name: Arc<str> = match meant.iter().find(|it| !it.is_empty()).map(Vec::as_slice) {
        Some(&[only]) => only.into(),
        Some(several) => {
            let several = some_of(&Vec::from_iter(several.iter().map(|it| it.to_string())));
            return Err(Failure::bad_input(format!(
                "`{}` could be {several}",
                shown(name)
            )));
        }
        None => {
            let advice = suggestion(name, all.iter().map(|it| &*it.name));
            return Err(Failure::bad_input(format!(
                "no case is called `{}`; {advice}",
                shown(name)
            )));
        }
    };
    let problem = &mut loaded.contest.problems[0];
    // A limit that is inferred comes from all the cases.
    if problem.limits.time == TimeLimit::Inferred {
        let mut prepared = PreparedProblem::read(problem)?;
        with_progress(session, || try_prepare(session, &mut prepared))?;
        problem.limits.time = TimeLimit::Stated(prepared.time_limit());
    }
    let kept = problem.cases.iter().filter(|it| it.name == name);
    *problem = with_cases(problem, kept.cloned().collect());
    loaded.unanswered.retain(|it| it.name == name);
    Ok(())
}

/// The parts of a unit test's name have dots or colons between them.
fn ends_in_part(case: &str, name: &str) -> bool {
    (case.strip_suffix(name)).is_some_and(|it| it.ends_with(['/', '.', ':']))
}

/// Takes what was printed out of a case's evidence, so that it is not shown twice.
pub fn take_printed(case: &mut CaseResult) -> Evidence {
    let evidence = Arc::make_mut(case.evidence.get_or_insert_default());
    Evidence {
        output: std::mem::take(&mut evidence.output),
        stderr: std::mem::take(&mut evidence.stderr),
        ..Evidence::default()
    }
}

/// One that ends well is `Skipped`, since nothing says whether it is right.
pub fn run_unanswered(
    session: &Session,
    loaded: &Loaded,
    submission: &Submission,
) -> Result<Vec<CaseResult>> {
    if loaded.unanswered.is_empty() {
        return Ok(Vec::new());
    }
    let mut problem = with_cases(loaded.problem(), loaded.unanswered.clone());
    problem.checkers.clear();
    let mut prepared = PreparedProblem::read(&problem)?;
    let options = Options {
        purpose: Purpose::Answer,
        stop: StopPolicy::Never,
        always_run: true,
        keeps_printed: true,
        ..Options::default()
    };
    let judged = with_progress(session, || {
        prepare(session, &mut prepared)?;
        let candidate = Candidate::submission(session, &problem, submission);
        judge_program(session, &prepared, candidate, options)
    })?;
    let mut cases = judged.result.cases;
    for case in cases
        .iter_mut()
        .filter(|it| it.verdict == Verdict::Accepted)
    {
        (case.verdict, case.message) =
            (Verdict::Skipped, "it has no answer to compare with".into());
    }
    Ok(cases)
}

pub fn unanswered_text(cases: &[CaseResult], style: Style) -> String {
    let text = |mut case: CaseResult| {
        let printed = text::printed(&take_printed(&mut case), style);
        format!("\n{}{printed}", text::unanswered(&case, style))
    };
    cases.iter().cloned().map(text).collect()
}

/// A crash or a passed limit is a failure, whatever the answer would be.
pub fn add_unanswered(result: &mut SubmissionResult, cases: Vec<CaseResult>) {
    if result.cases.is_empty() && !cases.is_empty() {
        (result.verdict, result.score, result.solved) = (Verdict::Skipped, None, false);
    }
    let failed = cases.iter().find(|it| it.verdict.is_failure());
    if let Some(failed) = failed.filter(|_| !result.verdict.is_failure()) {
        (result.verdict, result.solved) = (failed.verdict, false);
    }
    result.cases.extend(cases);
}
