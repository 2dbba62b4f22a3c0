//! The one submission that a command is about, and the problem that it is for.

use std::path::{Path, PathBuf};

use clap::Args;

use super::context::{self, Running};
use super::{Context, Failure, terminal};
use crate::formats;
use crate::formats::{Answers, LooseLimits};
use crate::grade::Selection;
use crate::input::LoadError;
use crate::input::files::{paths_in, read_start};
use crate::input::names::folder_name;
use crate::judge::{Session, SessionOptions};
use crate::language::family;
use crate::language::rust::cargo;
use crate::model::{
    Case, Comparison, Contest, Contestant, InvalidSubmission, Languages, Problem, Program,
    Protocol, Rules, Scope, Submission, Validator,
};
use crate::program::{
    Workspace, as_reference, authors_program, jury_program, loose_program, needed_neighbours,
    with_own_headers,
};
use crate::stress;
use crate::text;

/// Stands for the author in the results.
const CONTESTANT: &str = "local";

const NO_TESTS: &str = "no tests found: put pairs such as 1.in and 1.out beside the file or in tests/, or name a \
    folder with --tests DIR or a contest with -C DIR. A stress test needs --reference and --generator instead";

#[derive(Args)]
pub struct Target {
    /// A source file, an executable, a folder of sources or any part of a Cargo project
    #[arg(default_value = cargo::MANIFEST)]
    pub file: PathBuf,
    /// The problem [default: the one that the file lies in or is named after, or the only one]
    #[arg(long, value_name = "ID")]
    pub problem: Option<String>,
}

/// What stands in for a contest's problem.
#[derive(Args)]
pub struct LooseTests {
    /// Judge against the inputs and answers in this folder [default: those beside the file]
    #[arg(long, value_name = "DIR", conflicts_with = "problem")]
    tests: Option<PathBuf>,
    /// For bare tests: compare numbers within this absolute or relative error
    #[arg(long, value_name = "E")]
    tolerance: Option<f64>,
    /// For bare tests: CPU seconds a case [default: 2]
    #[arg(long, value_name = "SECONDS")]
    time_limit: Option<f64>,
    /// For bare tests: resident memory [default: 512]
    #[arg(long, value_name = "MIB")]
    memory_limit: Option<f64>,
    /// A program that is known to be right, for the answers to new inputs
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// A program that prints an input, given SEED and SIZE
    #[arg(long, value_name = "FILE")]
    generator: Option<PathBuf>,
    /// A program that exits with 0 for a valid input, without which none can be shrunk by editing
    #[arg(long, value_name = "FILE")]
    validator: Option<PathBuf>,
}

impl LooseTests {
    fn limits(&self) -> LooseLimits {
        LooseLimits {
            tolerance: self.tolerance,
            seconds: self.time_limit,
            mebibytes: self.memory_limit,
        }
    }

    /// Those that were given, as they would be typed.
    fn flags(&self) -> Vec<(&'static str, String)> {
        let numbers = [
            ("--tolerance", self.tolerance),
            ("--time-limit", self.time_limit),
            ("--memory-limit", self.memory_limit),
        ];
        let paths = [
            ("--tests", &self.tests),
            ("--reference", &self.reference),
            ("--generator", &self.generator),
            ("--validator", &self.validator),
        ];
        let numbers = numbers.map(|(flag, it)| Some((flag, it?.to_string())));
        let paths = paths.map(|(flag, it)| Some((flag, it.as_ref()?.to_string_lossy().into())));
        numbers.into_iter().chain(paths).flatten().collect()
    }
}

/// What a command judges the submission on.
#[derive(Clone, Copy, PartialEq)]
pub enum Needs {
    Tests(Answers),
    /// An interactor, which may need no input at all.
    Dialogue,
    /// A reference and a generator are enough, whatever tests there are.
    Generator,
}

/// A contest of one problem and one submission.
pub struct Loaded {
    pub contest: Contest,
    /// The bare inputs that have no answer, which are not among the problem's cases.
    pub unanswered: Vec<Case>,
    /// The folder of the `judge.toml`, if there is one.
    pub root: Option<PathBuf>,
    /// The contest or the package whose store keeps the builds.
    home: Option<PathBuf>,
    /// The options that name the same problem again.
    pub flags: Vec<(&'static str, String)>,
}

impl Loaded {
    pub fn problem(&self) -> &Problem {
        &self.contest.problems[0]
    }

    pub fn submission(&self) -> &Submission {
        &self.contest.submissions[0]
    }

    /// It keeps its builds with the contest's. With `stresses`, it can build a stress test's programs.
    pub fn session(&self, running: &Running, stresses: bool) -> Result<Session, Failure> {
        let (root, problem) = (self.root.as_deref(), self.problem());
        let mut languages = Selection::of(&self.contest, &Scope::default()).languages();
        languages.extend(stress::languages(problem).filter(|_| stresses));
        Ok(Session::new(SessionOptions {
            store: context::store_if_usable(self.home.as_deref(), false)?,
            ..running.options(root, &[problem], languages)
        })?)
    }
}

/// A `judge.toml` with no problems beside it holds settings alone.
fn is_contest(root: &Path) -> bool {
    root.join("problems").symlink_metadata().is_ok()
}

impl Target {
    pub fn load(
        &self,
        context: &Context,
        loose: &LooseTests,
        needs: Needs,
    ) -> Result<Loaded, Failure> {
        if self.file == Path::new(cargo::MANIFEST) && !self.file.exists() {
            return Err(Failure::bad_input(
                "name a <FILE>, since there is no Cargo.toml here",
            ));
        }
        std::fs::metadata(&self.file)
            .map_err(|cause| Failure::bad_input(format!("{}: {cause}", self.file.display())))?;
        let root = self.root(context)?;
        let settings = formats::settings(root.as_deref())?;
        let mut warnings = Vec::new();
        let program = |path: &Option<PathBuf>| {
            let read = |path: &PathBuf| {
                jury_program(path, &settings.languages).map_err(|cause| LoadError::new(path, cause))
            };
            path.as_ref().map(read).transpose()
        };
        let (generator, mut flags) = (program(&loose.generator)?, loose.flags());
        let own_generator = generator.as_ref().filter(|_| loose.reference.is_some());
        let stands_alone = needs == Needs::Generator && own_generator.is_some();
        let folder = match (&loose.tests, root.as_ref().filter(|it| is_contest(it))) {
            (Some(_), _) => None,
            (None, Some(_)) if stands_alone && self.problem.is_none() => None,
            (None, Some(root)) => Some(self.problem_folder(root)?),
            (None, None) => self.package(),
        };
        let answers = match needs {
            _ if loose.reference.is_some() => Answers::Optional,
            Needs::Tests(answers) => answers,
            Needs::Dialogue => Answers::Optional,
            Needs::Generator => Answers::Needed,
        };
        let (mut problem, unanswered) = match (&loose.tests, &folder, own_generator) {
            (Some(tests), ..) => formats::loose_problem(tests, &settings, loose.limits(), answers)?,
            (None, Some(folder), _) => {
                let limits = ["--tolerance", "--time-limit", "--memory-limit"];
                if let Some((flag, _)) = flags.iter().find(|it| limits.contains(&it.0)) {
                    let folder = folder.display();
                    return Err(Failure::bad_input(format!(
                        "{flag} is for bare tests, but {folder} has settings of its own: give --tests DIR"
                    )));
                }
                (
                    formats::problem(folder, &settings, &mut warnings)?,
                    Vec::new(),
                )
            }
            (None, None, Some(generator)) if stands_alone => (
                formats::generated_problem(generator, &settings, loose.limits())?,
                Vec::new(),
            ),
            (None, None, _) => {
                let mut beside = |file: &Path| {
                    let warn = &mut |it| warnings.push(it);
                    formats::tests_beside(file, &settings, loose.limits(), answers, warn)
                };
                let (mut problem, mut unanswered) = beside(&self.file)?;
                if problem.cases.is_empty()
                    && let Some(package) = self.cargo_package()
                {
                    let more;
                    (problem, more) = beside(&package.join(folder_name(&self.file)))?;
                    unanswered.retain(|it| more.iter().all(|other| other.name != it.name));
                    unanswered.extend(more);
                }
                (problem, unanswered)
            }
        };
        let found = problem.cases.len();
        match needs {
            _ if found > 0 || problem.test_language().is_some() => {}
            Needs::Tests(_) if !unanswered.is_empty() => {}
            Needs::Dialogue => {
                let mut case = Case::new("1", PathBuf::new(), Comparison::Exact);
                case.scoring.accepted = problem.points.unwrap_or_default();
                problem = formats::with_cases(&problem, vec![case]);
            }
            _ => return Err(Failure::bad_input(NO_TESTS)),
        }
        match (&root, &folder) {
            (Some(root), Some(_)) if is_contest(root) => {
                flags.push(("--problem", problem.id.clone()))
            }
            _ if loose.tests.is_some() || !problem.test_generators.is_empty() || found == 0 => {}
            _ => terminal::note(&format!(
                "Using {} in {}/",
                text::count(problem.cases.len(), "test"),
                problem.dir.display()
            )),
        }
        problem.generator = generator.or(problem.generator);
        problem.reference = program(&loose.reference)?
            .map(|it| as_reference(it, &problem))
            .or(problem.reference);
        if let Some(validator) = program(&loose.validator)? {
            let name = folder_name(&validator.path);
            problem.validators = vec![Validator {
                name,
                program: Ok(validator),
                protocol: Protocol::Testlib,
            }];
            for case in &mut problem.cases {
                case.validator_args.clear();
            }
        }
        // A check gives the tests' score alone, whenever it is made.
        (problem.opens, problem.rubric) = Default::default();
        let submission = Submission {
            contestant: CONTESTANT.into(),
            problem: problem.id.clone(),
            path: self.file.to_string_lossy().into_owned(),
            time: None,
            submitted_at: None,
            flagged_late: false,
            unrecorded: false,
            date_only: false,
            offset_unknown_on: None,
            program: self.program(root.as_deref(), &problem, &settings.languages),
        };
        let contest = Contest {
            root: root.clone().unwrap_or_default(),
            title: problem.title.clone(),
            rules: Rules {
                penalty_minutes: settings.penalty_minutes,
                ..Rules::default()
            },
            languages: settings.languages,
            problems: vec![problem],
            contestants: vec![Contestant::with_id(CONTESTANT)],
            submissions: vec![submission],
            warnings,
        };
        Ok(Loaded {
            contest,
            unanswered,
            home: root.clone().or(folder),
            root,
            flags,
        })
    }

    fn cargo_package(&self) -> Option<PathBuf> {
        Workspace::around(&self.file).map(|it| it.package)
    }

    /// With the files beside it that it uses. One that was handed in gets no others.
    pub fn program(
        &self,
        root: Option<&Path>,
        problem: &Problem,
        languages: &Languages,
    ) -> Result<Program, InvalidSubmission> {
        let real = self.file.canonicalize().unwrap_or_default();
        let is_handed_in = root.is_some_and(|it| real.starts_with(it.join("submissions")));
        let program = match self.with_neighbours(is_handed_in, problem, languages) {
            Some(program) => program?,
            None => authors_program(&self.file, problem, languages)?,
        };
        Ok(match is_handed_in {
            true => program,
            false => with_own_headers(program),
        })
    }

    /// `None` if the file uses no source beside it.
    fn with_neighbours(
        &self,
        is_handed_in: bool,
        problem: &Problem,
        languages: &Languages,
    ) -> Option<Result<Program, InvalidSubmission>> {
        let language = languages.of_file(&self.file)?;
        let file = std::path::absolute(&self.file).ok()?;
        let text = read_start(&file, 1 << 20).ok()?;
        // The folder may be a home folder, so only those in it that the file names are read.
        let may_be_used = |it: &PathBuf| {
            let is_named = || memchr::memmem::find(&text, folder_name(it).as_bytes()).is_some();
            *it != file && (is_handed_in || !it.is_dir() || is_named())
        };
        let mut beside = paths_in(file.parent()?).ok()?;
        beside.retain(may_be_used);
        let beside = Vec::from_iter(beside.iter().map(PathBuf::as_path));
        // Without a grammar, another program's name could pass for a word of this one.
        let (loose, named) = match is_handed_in || family(language).grammar().is_some() {
            true => (&beside[..], &[][..]),
            false => (&[][..], &beside[..]),
        };
        let mut parts = needed_neighbours(&file, loose, named, problem, languages);
        let is_needed = |it: &&Path| is_handed_in || it.is_dir() || language.is_source(it);
        if !parts.iter().any(is_needed) || self.cargo_package().is_some() {
            return None;
        }
        parts.push(&file);
        // A neighbour may have a `main` too.
        let mut problem = problem.clone();
        let policy = &mut problem.language_policy;
        if !policy.included.contains_key(&language.id) {
            policy.entry = vec![folder_name(&file)];
        }
        Some(loose_program(&self.file, &parts, &problem, languages))
    }

    /// The contest that the command is run in, or else the `judge.toml` nearest to the file.
    fn root(&self, context: &Context) -> Result<Option<PathBuf>, Failure> {
        let near_file = || {
            let file = std::path::absolute(&self.file).ok()?;
            crate::contest::find_root(file.ancestors().find(|it| it.is_dir())?)
        };
        Ok(match context.find_root()? {
            Some(root) if is_contest(&root) || context.names_contest() => Some(root),
            here => near_file().or(here),
        })
    }

    /// The problem that the file lies in.
    fn package(&self) -> Option<PathBuf> {
        let file = self.file.canonicalize().ok()?;
        let mut folders = file.ancestors().skip(1);
        folders
            .find(|it| formats::is_problem(it))
            .map(Path::to_owned)
    }

    /// The problem that `submissions.csv` says the file is for.
    fn listed_problem(&self, root: &Path) -> Option<String> {
        let file = self.file.canonicalize().ok()?;
        file.strip_prefix(root.join("submissions")).ok()?;
        let submissions = crate::contest::load(root).ok()?.submissions.into_iter();
        let mut own = submissions.filter(|it| root.join(&it.path) == file);
        own.next()
            .filter(|_| own.next().is_none())
            .map(|it| it.problem)
    }

    /// Only this problem is loaded, so that a fault in another does not get in the way.
    fn problem_folder(&self, root: &Path) -> Result<PathBuf, Failure> {
        let folders = formats::problem_folders(root)?;
        if let Some(name) = &self.problem.clone().or_else(|| self.listed_problem(root)) {
            return formats::problem_folder_named(name, &folders)
                .cloned()
                .map_err(Failure::bad_input);
        }
        let real = self.file.canonicalize().unwrap_or(self.file.clone());
        let named = |name: Option<&std::ffi::OsStr>| {
            formats::problem_folder_named(&name.unwrap_or_default().to_string_lossy(), &folders)
        };
        let named =
            named(self.file.file_stem()).or_else(|cause| named(real.file_name()).or(Err(cause)));
        let of_package =
            || formats::problem_folder_named(&folder_name(&self.cargo_package()?), &folders).ok();
        let named = named.or_else(|cause| of_package().ok_or(cause));
        let meant = || formats::problems::problem_folder_meant(&real, &folders);
        let named = named.or_else(|cause| meant().ok_or(cause));
        let holds_file = |it: &&PathBuf| it.canonicalize().is_ok_and(|it| real.starts_with(it));
        match (folders.iter().find(holds_file), named, &folders[..]) {
            (Some(folder), ..) | (_, Ok(folder), _) | (_, _, [folder]) => Ok(folder.clone()),
            (_, Err(cause), _) => Err(Failure::bad_input(format!(
                "{cause}\nName the problem with --problem ID"
            ))),
        }
    }
}
