//! Problems that are only a folder of tests, or only a generator.

use std::path::{Path, PathBuf};

use super::assemble::{add_cases, empty_problem, languages_as_built};
use super::case_file::CaseOptions;
use super::cases::{self, Scan, lacks_answer};
use super::pairing::{Part, classify, names_one_test};
use crate::formats::problem_toml::{ProblemKeys, ProblemOptions};
use crate::formats::settings::Settings;
use crate::input::files::paths_in;
use crate::input::names::{folded, folder_name, some_of, stem_of, text_of};
use crate::input::toml_file::TomlFile;
use crate::input::values::{Epsilon, Memory, Seconds};
use crate::input::{LoadError, Warn};
use crate::language::{is_build_file, is_header};
use crate::model::{Case, GeneratorCall, Problem, Program};

const TEST_FOLDERS: [&str; 5] = ["test", "tests", "testcases", "sample", "samples"];

type Cases = Vec<(Case, CaseOptions)>;

/// As typed on the command line, not yet checked.
#[derive(Debug, Clone, Copy, Default)]
pub struct LooseLimits {
    pub tolerance: Option<f64>,
    pub seconds: Option<f64>,
    pub mebibytes: Option<f64>,
}

/// Which of the inputs that have no answer can be judged.
#[derive(Clone, Copy, PartialEq)]
pub enum Answers {
    /// None can.
    Needed,
    /// All can, if no input has an answer. A checker may need none, but hardly only some.
    AllOrNone,
    /// A reference makes them, or an interactor decides.
    Optional,
}

/// A problem of bare tests, which may have no case, and the inputs that cannot be judged.
pub type LooseProblem = (Problem, Vec<Case>);

/// A problem made of a bare folder of inputs and answers.
pub fn loose_problem(
    tests: &Path,
    settings: &Settings,
    limits: LooseLimits,
    answers: Answers,
) -> Result<LooseProblem, LoadError> {
    let options = options(settings, limits)?;
    let cases = cases::cases(tests, Scan::Loose, &[], &options, &mut drop)?;
    if cases.iter().any(|it| lacks_answer(&it.0)) {
        let (_, unpaired) = cases::cases_if_any(tests, Scan::Loose, &options)?;
        refuse_misnamed(tests, &cases, &unpaired, answers)?;
    }
    without_unanswered(tests, cases, answers, &options, settings)
}

/// The problem whose tests lie beside a program or in a folder such as `tests/` there.
pub fn tests_beside(
    program: &Path,
    settings: &Settings,
    limits: LooseLimits,
    answers: Answers,
    warn: Warn,
) -> Result<LooseProblem, LoadError> {
    let options = options(settings, limits)?;
    let dir = program
        .parent()
        .filter(|it| *it != Path::new(""))
        .unwrap_or(Path::new("."));
    let listing = paths_in(dir)?;
    let sources = listing
        .iter()
        .filter(|it| settings.languages.of_file(it).is_some());
    let (own, names) = (
        folded(&stem_of(program)),
        Vec::from_iter(sources.map(|it| folded(&stem_of(it)))),
    );
    let folders = listing
        .iter()
        .filter(|it| it.is_dir() && TEST_FOLDERS.contains(&&*folded(&folder_name(it))));

    let mut found: Vec<(PathBuf, Cases)> = Vec::new();
    let (mut lone, mut strays) = (Cases::new(), Vec::new());
    for (place, scan) in [(dir, Scan::Shallow)]
        .into_iter()
        .chain(folders.map(|it| (&**it, Scan::Loose)))
    {
        let (mut cases, unpaired) = cases::cases_if_any(place, scan, &options)?;
        // In a contest, `b1.in` is there before `b.cpp` is.
        let has_letters = own.len() == 1
            && cases
                .iter()
                .any(|it| is_for(&own, &without_test_folder(&it.0.name)));
        let is_others = |name: &str| {
            let case = without_test_folder(name);
            let letter = case.chars().take(1).collect::<String>();
            !is_for(&own, &case)
                && (names.iter().any(|name| is_for(name, &case))
                    || (has_letters && is_for(&letter, &case)))
        };
        cases.retain(|it| scan == Scan::Loose || !is_template(&it.0));
        if !cases.is_empty() && !unpaired.is_empty() {
            warn(format!(
                "{}: not used, since a test needs an input and an answer with matching names",
                some_of(&unpaired)
            ));
        }
        let is_own = |file: &String| classify(file).is_some_and(|it| !is_others(&it.0));
        strays.extend(unpaired.into_iter().filter(is_own));
        let others = cases.extract_if(.., |it| is_others(&it.0.name));
        let others: Vec<String> = others.map(|it| it.0.name.to_string()).collect();
        if !others.is_empty() {
            warn(format!(
                "{}: taken for another program's tests; `--tests {}` uses all",
                some_of(&others),
                place.display()
            ));
        }
        // Inputs alone do not make a place the one with the tests.
        if cases.iter().all(|it| lacks_answer(&it.0)) {
            lone.append(&mut cases);
        }
        found.extend((!cases.is_empty()).then(|| (place.to_owned(), cases)));
    }
    if found.len() > 1 {
        let places = found.iter().map(|(place, cases)| {
            format!(
                "{}/ ({})",
                place.display(),
                some_of(&Vec::from_iter(
                    cases.iter().map(|it| it.0.name.to_string())
                ))
            )
        });
        let cause = format!(
            "there are tests in {}: choose with --tests DIR",
            places.collect::<Vec<_>>().join(" and in ")
        );
        return Err(LoadError::new(program, cause));
    }
    let (place, mut cases) = found.pop().unwrap_or((dir.to_owned(), Vec::new()));
    for (mut case, own) in lone {
        if cases.iter().any(|it| it.0.name == case.name) {
            case.name = text_of(&case.input).into();
        }
        cases.push((case, own));
    }
    refuse_misnamed(&place, &cases, &strays, answers)?;
    without_unanswered(&place, cases, answers, &options, settings)
}

/// An input with no answer is only run, so a wrong program would pass where an answer is misnamed.
fn refuse_misnamed(
    dir: &Path,
    cases: &Cases,
    unpaired: &[String],
    answers: Answers,
) -> Result<(), LoadError> {
    let lacking = cases.iter().filter(|it| lacks_answer(&it.0));
    let inputs = Vec::from_iter(
        lacking
            .filter_map(|it| it.0.input_file())
            .map(|it| folder_name(it)),
    );
    let is_answer = |name: &&String| classify(name).is_some_and(|it| it.1 == Part::Answer);
    let orphans = Vec::from_iter(unpaired.iter().filter(is_answer).cloned());
    if answers == Answers::Optional || inputs.is_empty() || orphans.is_empty() {
        return Ok(());
    }
    let cause = format!(
        "there is no answer for {}, and no input for {}: give them matching names, or move one away",
        some_of(&inputs),
        some_of(&orphans)
    );
    Err(LoadError::new(dir, cause))
}

/// Build tools too have files that end in `.in`.
fn is_template(case: &Case) -> bool {
    let name = Path::new(&*case.name);
    let is_known = ["manifest", "requirements"].contains(&&*folded(&case.name));
    lacks_answer(case) && (is_known || is_build_file(name) || is_header(name))
}

/// A folder may serve several problems: `a1.in` is for `a.cpp`, and not for `b.cpp`. Both names are folded.
fn is_for(program: &str, case: &str) -> bool {
    let goes_on = |it: char| match program.ends_with(char::is_alphabetic) {
        true => it.is_alphabetic(),
        false => it.is_alphanumeric(),
    };
    program.starts_with(char::is_alphabetic)
        && !TEST_FOLDERS.contains(&program)
        && case
            .strip_prefix(program)
            .is_some_and(|rest| !rest.starts_with(goes_on))
}

/// The part of a case's name that may say whose it is, folded: `sum` for `Test01/SUM`.
fn without_test_folder(case: &str) -> String {
    let inner = case
        .split_once('/')
        .filter(|(folder, _)| names_one_test(folder));
    folded(inner.map_or(case, |(_, name)| name))
}

/// For a stress test with no problem around it. Its one case is the generator's smallest.
pub fn generated_problem(
    generator: &Program,
    settings: &Settings,
    limits: LooseLimits,
) -> Result<Problem, LoadError> {
    let options = options(settings, limits)?;
    let case = Case {
        generator: Some(GeneratorCall {
            program: 0,
            args: vec!["1".into(), "1".into()],
            file: None,
        }),
        ..Case::new("1", PathBuf::new(), options.comparison())
    };
    let mut problem = problem(
        Path::new("."),
        vec![(case, CaseOptions::default())],
        &options,
        settings,
    )?;
    problem.test_generators.push(generator.clone());
    Ok(problem)
}

fn options(settings: &Settings, limits: LooseLimits) -> Result<ProblemOptions, LoadError> {
    let mut options = settings.defaults.clone();
    let refused = |flag| move |cause: String| LoadError::new(Path::new(flag), cause);
    if let Some(tolerance) = limits.tolerance {
        options.set_tolerance(Epsilon::try_from(tolerance).map_err(refused("--tolerance"))?);
    }
    if let Some(seconds) = limits.seconds {
        Seconds(options.time) = seconds.try_into().map_err(refused("--time-limit"))?;
    }
    if let Some(mebibytes) = limits.mebibytes {
        Memory(options.memory) = mebibytes.try_into().map_err(refused("--memory-limit"))?;
    }
    Ok(options)
}

fn problem(
    dir: &Path,
    cases: Cases,
    options: &ProblemOptions,
    settings: &Settings,
) -> Result<Problem, LoadError> {
    let (keys, file) = (ProblemKeys::default(), TomlFile::default());
    let mut problem = empty_problem(dir, options, settings);
    let languages = languages_as_built(&settings.languages, options, &problem.id);
    problem.language_policy.languages = Some(languages);
    if !cases.is_empty() {
        add_cases(&mut problem, cases, &keys, &file, options, None, &mut drop)?;
    }
    Ok(problem)
}

fn without_unanswered(
    dir: &Path,
    mut cases: Cases,
    answers: Answers,
    options: &ProblemOptions,
    settings: &Settings,
) -> Result<LooseProblem, LoadError> {
    let are_needed = match answers {
        Answers::Needed => true,
        Answers::AllOrNone => cases.iter().any(|it| it.0.answer.is_some()),
        Answers::Optional => false,
    };
    let unanswered = cases.extract_if(.., |it| are_needed && lacks_answer(&it.0));
    let unanswered = unanswered.map(|it| it.0).collect();
    Ok((problem(dir, cases, options, settings)?, unanswered))
}
