//! Problems in the judge's own format: `problem.toml` and `tests/`.

mod assemble;
mod braces;
mod case_file;
mod cases;
mod loose;
mod pairing;
mod programs;
mod scoring;
mod solutions;
mod task;
mod unit_tests;
mod validator_tests;

use std::path::Path;

use crate::formats::entry_key::check_entry;
use crate::formats::problem_toml::{PROBLEM_FILE, ProblemKeys};
use crate::formats::settings::Settings;
use crate::input::names::{folder_name, some_of};
use crate::input::toml_file::TomlFile;
use crate::input::{LoadError, Warn};
use crate::language::settings::problem_languages;
use crate::model::{Comparison, Problem};
use crate::program::included_files;
pub use assemble::empty_problem;
use assemble::{add_cases, languages_as_built};
use cases::Scan;
pub use loose::{Answers, LooseLimits, generated_problem, loose_problem, tests_beside};
use programs::ProgramFinder;

pub fn problem(dir: &Path, settings: &Settings, warn: Warn) -> Result<Problem, LoadError> {
    let file = TomlFile::read(dir, PROBLEM_FILE)?;
    let mut keys: ProblemKeys = file.parse()?;
    let tables = std::mem::take(&mut keys.languages);
    let languages = &problem_languages(&settings.languages, tables, &file, &folder_name(dir))?;
    let options = settings.defaults.with(&keys, &file, languages)?;
    let tests = dir.join("tests");
    let finder = ProgramFinder::new(dir, languages, &keys, &file)?;
    let mut problem = empty_problem(dir, &options, settings);
    problem.language_policy.included = included_files(dir, languages)?;
    problem.validators.extend(finder.validator()?);
    let has_validator = !problem.validators.is_empty();
    let (validator_tests, not_cases) =
        validator_tests::validator_tests(&tests, &keys, &options, has_validator)?;
    problem.validator_tests = validator_tests;
    match &keys.unit_tests {
        Some(own) => unit_tests::add_runner(
            &mut problem,
            own.get_ref(),
            &file,
            &options,
            languages,
            warn,
        )?,
        None => {
            let cases = cases::cases(&tests, Scan::Problem, &not_cases, &options, warn)?;
            add_cases(
                &mut problem,
                cases,
                &keys,
                &file,
                &options,
                Some(&finder),
                warn,
            )?;
        }
    }
    if let Some(title) = keys
        .title
        .as_ref()
        .filter(|it| !it.get_ref().trim().is_empty())
    {
        problem.title = title.to_string();
    }
    problem.limits.jury = programs::jury_limits(&keys);
    (problem.task, problem.checkers) = task::task_and_checkers(&finder, &keys, &file)?;
    task::check_commands_fit(&mut problem, &file)?;
    problem.generator = finder.generator(warn)?;
    let languages = &languages_as_built(languages, &options, &problem.id);
    problem.language_policy.languages = Some(languages.clone());
    options.build.apply(&mut problem.language_policy, dir)?;
    if let Some(written) = &keys.entry {
        check_entry(written, &problem.language_policy, &file)?;
    }
    let finder = ProgramFinder::new(dir, languages, &keys, &file)?;
    problem.reference = finder.reference(&problem)?;
    problem.solutions = solutions::solutions(&problem, &keys, &file, languages, warn)?;
    if let Some(relative) = &keys.relative {
        if problem.compares() {
            return Err(file.error(
                relative,
                "[relative] needs a checker or an interactor that gives scores",
            ));
        }
        problem.objective = relative.get_ref().objective;
    }
    if keys.unit_tests.is_some() {
        return Ok(problem);
    }

    let compares = problem.compares();
    if keys.compare.is_some() && !compares {
        warn("[compare] has no effect beside a checker or an interactor".into());
    }
    let lacking = cases::without_answer(&problem.cases);
    if matches!(options.comparison(), Comparison::Regex { .. }) && compares && !lacking.is_empty() {
        return Err(LoadError::new(
            &tests,
            format!("no .ans file with a pattern for {}", some_of(&lacking)),
        ));
    }
    if problem.reference.is_none() && !lacking.is_empty() {
        let names = some_of(&lacking);
        let cause = format!("no reference solver, and no .ans file for {names}");
        if compares {
            return Err(LoadError::new(&tests, cause));
        }
        // A checker may need no answers at all, but hardly only some.
        if lacking.len() < problem.cases.len() {
            warn(cause);
        }
    }
    Ok(problem)
}
