//! The steps that every problem in the judge's own format is put together by.

use std::path::Path;
use std::time::Duration;

use super::case_file::CaseOptions;
use super::programs::{self, ProgramFinder};
use super::scoring;
use crate::formats::problem_toml::{ProblemKeys, ProblemOptions};
use crate::formats::settings::Settings;
use crate::input::names::{folder_name, stem_of};
use crate::input::toml_file::TomlFile;
use crate::input::{LoadError, Warn};
use crate::language::{BuildOption, with_option};
use crate::model::{
    Case, GeneratorCall, Group, LanguagePolicy, Languages, Objective, Problem, ProblemLimits,
    TaskType, TimeLimit, TimeMargins,
};

/// Gives the cases their points and their generators.
pub fn add_cases(
    problem: &mut Problem,
    cases: Vec<(Case, CaseOptions)>,
    keys: &ProblemKeys,
    file: &TomlFile,
    options: &ProblemOptions,
    finder: Option<&ProgramFinder>,
    warn: Warn,
) -> Result<(), LoadError> {
    let weights: Vec<_> = cases.iter().map(|it| it.1.weight).collect();
    let mut generators: Vec<String> = Vec::new();
    for (mut case, own) in cases {
        case.scoring.checker_score = programs::checker_score(keys);
        case.full_feedback |= options.reveal_tests;
        case.ignores_prompts = options.ignore_prompts;
        if let Some((words, file)) = own.generate {
            let (name, args) = (&words.get_ref()[0], words.get_ref()[1..].to_vec());
            let name = stem_of(Path::new(name));
            let program = generators
                .iter()
                .position(|it| *it == name)
                .unwrap_or(generators.len());
            if program == generators.len() {
                let found = finder.map(|it| it.program(&name)).transpose()?.flatten();
                let missing = || {
                    file.error(
                        &words,
                        format!("there is no {name}.* file in the problem's folder"),
                    )
                };
                problem.test_generators.push(found.ok_or_else(missing)?);
                generators.push(name);
            }
            case.generator = Some(GeneratorCall {
                program,
                args,
                file: None,
            });
        }
        problem.cases.push(case);
    }
    let (points, tree) = scoring::scoring(&mut problem.cases, &weights, keys, options, file, warn)?;
    (problem.points, problem.scoring) = (Some(points), tree);
    Ok(())
}

/// With what `[build]` and `ignore_prompts` change in them.
pub fn languages_as_built(languages: &Languages, options: &ProblemOptions, id: &str) -> Languages {
    let languages = options.build.languages(languages, id);
    match options.ignore_prompts {
        true => with_option(&languages, &BuildOption::IgnorePrompts, id),
        false => languages,
    }
}

/// With no cases and no programs.
pub fn empty_problem(dir: &Path, options: &ProblemOptions, settings: &Settings) -> Problem {
    Problem {
        title: folder_name(dir),
        id: folder_name(dir),
        dir: dir.to_owned(),
        limits: ProblemLimits {
            time: TimeLimit::Stated(options.time),
            margins: TimeMargins {
                accepted: 2.0,
                too_slow: 1.5,
                resolution: Duration::from_millis(100),
            },
            memory: options.memory,
            output: options.output,
            source: options.source,
            processes: options.processes,
            read_only: false,
            stated_writing: None,
            compiler: settings.compiler,
            jury: programs::jury_limits(&ProblemKeys::default()),
        },
        points: Some(options.points),
        cases: Vec::new(),
        scoring: Group::default(),
        task: TaskType::Batch,
        checkers: Vec::new(),
        binary: options.binary,
        reference: None,
        validators: Vec::new(),
        generator: None,
        test_generators: Vec::new(),
        grader: None,
        opens: options.opens,
        deadline: options.deadline(),
        rubric: options.rubric.clone(),
        objective: Objective::Max,
        solutions: Vec::new(),
        validator_tests: Vec::new(),
        language_policy: LanguagePolicy {
            excluded: options.excluded.clone(),
            files: options.files.clone(),
            entry: options.entry.clone(),
            ..LanguagePolicy::default()
        },
    }
}
