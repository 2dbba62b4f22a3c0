//! Finds a problem's own programs: reference, checker, interactor, validator and generator.

use std::path::{Path, PathBuf};
use std::time::Duration;

use bytesize::ByteSize;

use crate::formats::problem_toml::{CheckerKeys, ProblemKeys};
use crate::input::files::paths_in;
use crate::input::names::{extension_of, folder_name, stem_of};
use crate::input::toml_file::TomlFile;
use crate::input::values::Setting;
use crate::input::{LoadError, Warn};
use crate::language::{is_build_product, is_header};
use crate::model::{
    Checker, CheckerScore, Languages, Problem, Program, Protocol, ToolLimits, Validator,
};
use crate::program::{as_reference, jury_program, jury_solution};

const NOT_PROGRAMS: [&str; 3] = ["md", "txt", "log"];

pub struct ProgramFinder<'a> {
    dir: &'a Path,
    listing: Vec<PathBuf>,
    languages: &'a Languages,
    keys: &'a ProblemKeys,
    file: &'a TomlFile,
}

impl<'a> ProgramFinder<'a> {
    pub fn new(
        dir: &'a Path,
        languages: &'a Languages,
        keys: &'a ProblemKeys,
        file: &'a TomlFile,
    ) -> Result<Self, LoadError> {
        let mut listing = paths_in(dir)?;
        listing.retain(|path| {
            !is_build_product(path)
                && !is_header(path)
                && !NOT_PROGRAMS.contains(&extension_of(path).as_str())
        });
        Ok(Self {
            dir,
            listing,
            languages,
            keys,
            file,
        })
    }

    /// `role.*` or `role/`. A source wins over what was compiled from it.
    fn find(&self, role: &str) -> Result<Option<&Path>, LoadError> {
        let is_source = |path: &&PathBuf| path.is_dir() || self.languages.of_file(path).is_some();
        let has_role = |path: &&PathBuf| stem_of(path).eq_ignore_ascii_case(role);
        let mut found: Vec<_> = self.listing.iter().filter(has_role).collect();
        if found.iter().any(is_source) {
            found.retain(is_source);
        }
        match found[..] {
            [] => Ok(None),
            [only] => Ok(Some(only)),
            [first, second, ..] => {
                let second = folder_name(second);
                let cause = format!("{second} is there too, and a problem has one {role}");
                Err(LoadError::new(first, cause))
            }
        }
    }

    fn load(&self, path: &Path) -> Result<Program, LoadError> {
        jury_program(path, self.languages).map_err(|cause| LoadError::new(path, cause))
    }

    pub fn program(&self, role: &str) -> Result<Option<Program>, LoadError> {
        self.find(role)?.map(|path| self.load(path)).transpose()
    }

    pub fn reference(&self, problem: &Problem) -> Result<Option<Program>, LoadError> {
        let load = |path: &Path| {
            let program = jury_solution(path, problem, self.languages);
            Ok(as_reference(
                program.map_err(|cause| LoadError::new(path, cause))?,
                problem,
            ))
        };
        self.find("reference")?.map(load).transpose()
    }

    /// Grading does not need one, so one that cannot be used is only a warning.
    pub fn generator(&self, warn: Warn) -> Result<Option<Program>, LoadError> {
        let program = self
            .find("generator")?
            .map(|path| jury_program(path, self.languages));
        let unusable = |cause: &String| warn(format!("the generator cannot be used: {cause}"));
        Ok(program.and_then(|program| program.inspect_err(unusable).ok()))
    }

    pub fn validator(&self) -> Result<Option<Validator>, LoadError> {
        let protocol = self.keys.validator.as_ref().map(|keys| &keys.protocol);
        match (self.find("validator")?, protocol) {
            (None, None) => Ok(None),
            (None, Some(protocol)) => {
                Err(self.file.error(protocol, "there is no validator.* file"))
            }
            (Some(path), _) => Ok(Some(Validator {
                name: folder_name(path),
                program: jury_program(path, self.languages),
                protocol: protocol.map_or(Protocol::Testlib, |protocol| *protocol.get_ref()),
            })),
        }
    }

    pub fn checker(
        &self,
        role: &str,
        keys: Option<&CheckerKeys>,
    ) -> Result<Option<Checker>, LoadError> {
        let Some(keys) = keys else {
            let cause = format!(
                "problem.toml does not say how to call this: add [{role}] with protocol = \
                 \"kattis\", \"testlib\" or \"cms\""
            );
            return self
                .find(role)?
                .map_or(Ok(None), |path| Err(LoadError::new(path, cause)));
        };
        let program = match &keys.program {
            Some(name) if name.get_ref().as_os_str().is_empty() => {
                return Err(self.file.error(name, "`program` is empty"));
            }
            Some(name) => jury_program(&self.dir.join(name.get_ref()), self.languages)
                .map_err(|cause| self.file.error(name, cause))?,
            None => self.load(self.find(role)?.ok_or_else(|| {
                let cause = format!("there is no {role}.* file; name another with `program`");
                self.file.error(&keys.protocol, cause)
            })?)?,
        };
        Ok(Some(Checker {
            packaged: false,
            partial_out_of: None,
            program,
            protocol: *keys.protocol.get_ref(),
        }))
    }
}

pub fn checker_score(keys: &ProblemKeys) -> CheckerScore {
    if keys.relative.is_some() {
        return CheckerScore::Relative;
    }
    if keys.checker.is_none() && keys.interactor.is_none() && keys.manager.is_none() {
        return CheckerScore::Ignored;
    }
    let mut stated = keys.checker.iter().chain(&keys.interactor);
    CheckerScore::OutOf(stated.find_map(|keys| keys.full_score).value_or(1.0))
}

pub fn jury_limits(keys: &ProblemKeys) -> ToolLimits {
    let stated = || keys.checker.iter().chain(&keys.interactor);
    let time = stated().filter_map(|keys| Some(keys.time_limit?.0)).max();
    let memory = stated().filter_map(|keys| Some(keys.memory_limit?.0)).max();
    ToolLimits {
        time: time.unwrap_or(Duration::from_secs(10)),
        memory: memory.unwrap_or(ByteSize::mib(2048)),
        output: ByteSize::mib(256),
    }
}
