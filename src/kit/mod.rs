//! Writes a contest with the public tests alone, for students to check their work with.

mod libraries;
mod settings;

use std::fs;
use std::path::{Path, PathBuf};

use toml::Table;

use crate::error::{Error, Result};
use crate::input::files::{is_ignored, paths_in, walk};
use crate::input::names::{folder_name, shown, stem_of, text_of};
use crate::judge::PreparedProblem;
use crate::language::is_installed_package;
use crate::model::{Content, Problem, ProgramFile, TaskType, TestRunner};
use crate::program::needed_files;
use crate::store::{Data, TestCase};
use crate::text;
use crate::unit_tests::{adapter, is_public_file};

/// Files by their path in the kit, and what the teacher should know of them.
#[derive(Default)]
pub struct Kit {
    pub files: Vec<(PathBuf, Vec<u8>)>,
    pub warnings: Vec<String>,
}

/// `problems` are prepared, so their cases hold the reference's answers.
pub fn kit(root: &Path, problems: &[PreparedProblem]) -> Result<Kit> {
    let mut kit = Kit::default();
    kit.add_settings(Path::new("judge.toml"), settings::of_contest(root)?, root)?;
    for prepared in problems {
        let id = &prepared.problem.id;
        // The answer of an output-only case is a perfect submission, and its input is the task itself.
        let is_output_only = matches!(prepared.problem.task, TaskType::OutputOnly);
        for case in prepared.cases.iter().filter(|_| is_output_only) {
            let path = format!("inputs/{id}/{}.in", case.name);
            case.input.with_bytes(|bytes| kit.add(path, bytes))?;
        }
        let is_public = |case: &&TestCase| case.sample || (case.full_feedback && !is_output_only);
        let public = Vec::from_iter(prepared.cases.iter().filter(is_public));
        let runner = prepared.problem.language_policy.test_runner.as_ref();
        let is_all_public = public.len() == prepared.cases.len();
        if runner.is_some_and(|it| it.public_files.is_empty() && !is_all_public) {
            kit.warnings.push(format!(
                "{id} is left out, as no file in unit/ holds public tests alone"
            ));
        } else if public.is_empty() {
            kit.warnings.push(format!(
                "{id} is left out, as it has no sample and no public case"
            ));
        } else {
            kit.add_problem(prepared.problem, &public)?;
        }
    }
    Ok(kit)
}

impl Kit {
    pub fn has_problem(&self) -> bool {
        self.files.iter().any(|it| it.0.starts_with("problems"))
    }

    fn add(&mut self, path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) {
        self.files.push((path.into(), bytes.into()));
    }

    fn add_problem(&mut self, problem: &Problem, cases: &[&TestCase]) -> Result<()> {
        let dir = Path::new("problems").join(&problem.id);
        let settings = settings::of_problem(problem, cases)?;
        self.add_settings(&dir.join("problem.toml"), settings, &problem.dir)?;
        let statements = paths_in(&problem.dir).map_err(|it| Error::Input(it.to_string()))?;
        let is_statement = |it: &&PathBuf| it.is_file() && stem_of(it) == "statement";
        for path in statements.iter().filter(is_statement) {
            self.add(dir.join(folder_name(path)), read(path)?);
        }
        let include = dir.join("include");
        if settings::is_native(problem) {
            for (name, path) in files_in(&problem.dir.join("include")) {
                self.add(include.join(name), read(&path)?);
            }
        } else {
            for (language, files) in &problem.language_policy.included {
                self.add_files(&include.join(language), files)?;
            }
        }
        let held = (self.files.iter()).filter_map(|it| it.0.strip_prefix(&include).ok());
        let held = text::at_most(8, held.map(shown));
        if !held.is_empty() {
            self.warnings.push(format!("the kit holds the included files of {} ({held}), which building needs: see that they give no secret test or solution away", problem.id));
        }
        let role = match problem.task {
            TaskType::Communication { .. } => "manager",
            _ => "interactor",
        };
        let checkers = problem.checkers.iter().map(|it| ("checker", it));
        for (role, checker) in checkers.chain(problem.interactor().map(|it| (role, it))) {
            // A lone source is built with every header beside it, and some may be the reference's.
            let files = match checker.program.language() {
                Some(language) => needed_files(&checker.program.files, language)?,
                None => checker.program.files.clone(),
            };
            self.add_files(&dir.join(role), &files)?;
            let names = text::at_most(8, files.iter().map(|it| shown(&it.name)));
            self.warnings.push(format!("the kit holds the {role} of {} ({names}), which checking needs: see that it gives no solution away", problem.id));
        }
        if let Some(runner) = &problem.language_policy.test_runner {
            return self.add_unit_tests(&dir, problem, runner);
        }
        cases
            .iter()
            .try_for_each(|case| self.add_case(&dir.join("tests"), case))
    }

    /// `source` is the folder of the settings, and `file` is their path in the kit.
    fn add_settings(&mut self, file: &Path, mut keys: Table, source: &Path) -> Result<()> {
        let libraries = libraries::take(&mut keys, source)?;
        let dir = file.parent().unwrap_or(file);
        self.add(file, keys.to_string());
        for (name, bytes) in libraries.files {
            self.add(dir.join(name), bytes);
        }
        if libraries.had_venv {
            self.warnings.push(format!(
                "the kit's {} has no `venv`, since one cannot be copied: students need the packages in {}",
                shown(file),
                shown(dir.join(libraries::REQUIREMENTS))
            ));
        }
        Ok(())
    }

    fn add_case(&mut self, tests: &Path, case: &TestCase) -> Result<()> {
        let path = |ending: &str| tests.join(format!("{}.{ending}", case.name));
        let mut add = |path: PathBuf, data: &Data| data.with_bytes(|bytes| self.add(path, bytes));
        add(path("in"), &case.input)?;
        add(path("ans"), case.answer())?;
        for (name, data) in &case.files {
            add(path("files").join(name), data)?;
        }
        let mut keys = Table::new();
        if !case.args.is_empty() {
            keys.insert("args".into(), case.args.clone().into());
        }
        if let Some(effects) = &case.effects {
            keys.insert("exit_code".into(), effects.exit_code.unwrap_or(0).into());
            if !effects.removed.is_empty() {
                let names = effects.removed.iter().map(text_of);
                keys.insert("removed".into(), Vec::from_iter(names).into());
            }
            if let Some(stderr) = &effects.stderr {
                add(path("err"), stderr)?;
            }
            for (name, data) in effects.files.iter().flatten() {
                add(path("expected").join(name), data)?;
            }
        }
        if !keys.is_empty() {
            self.add(path("toml"), keys.to_string());
        }
        Ok(())
    }

    fn add_unit_tests(&mut self, dir: &Path, problem: &Problem, runner: &TestRunner) -> Result<()> {
        let mut left_out = Vec::new();
        let unit = problem.dir.join("unit");
        let is_left_out = |it: &Path| {
            let name = it.strip_prefix(&unit).unwrap_or(it);
            is_installed_package(name)
                || (is_ignored(it) && !adapter(runner.framework).is_support(name))
        };
        for file in walk(&unit, is_left_out)
            .flatten()
            .filter(|it| it.file_type().is_file())
        {
            let (name, path) = (file.relative_path().to_owned(), file.into_path());
            match is_public_file(problem, &name) || path.metadata().is_ok_and(|it| it.len() == 0) {
                true => self.add(dir.join("unit").join(name), read(&path)?),
                false => left_out.push(shown(name)),
            }
        }
        if !left_out.is_empty() {
            self.warnings.push(format!(
                "{}: files with secret tests or with none are left out ({}): copy in those that the public tests need",
                problem.id,
                text::at_most(8, left_out.into_iter())
            ));
        }
        Ok(())
    }

    fn add_files(&mut self, dir: &Path, files: &[ProgramFile]) -> Result<()> {
        for file in files {
            let bytes = match &file.content {
                Content::OnDisk(path) => read(path)?,
                Content::InMemory(bytes) => bytes.to_vec(),
            };
            self.add(dir.join(&file.name), bytes);
        }
        Ok(())
    }
}

/// Each file's name within the folder, and its path.
fn files_in(dir: &Path) -> impl Iterator<Item = (PathBuf, PathBuf)> {
    let entries = walk(dir, is_ignored).flatten();
    let files = entries.filter(|it| it.file_type().is_file());
    files.map(|it| (it.relative_path().to_owned(), it.into_path()))
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|cause| Error::Input(format!("{}: {cause}", path.display())))
}
