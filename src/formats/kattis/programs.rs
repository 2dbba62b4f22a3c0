//! A package's programs: their languages and entry points, and the validators among them.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::domjudge::server_program;
use super::metadata::{Metadata, Version};
use crate::formats::yaml::YamlFile;
use crate::input::files::paths_in;
use crate::input::names::{extension_of, folder_name, shown, text_of};
use crate::input::{LoadError, Warn};
use crate::language::is_build_product;
use crate::language::{c, is_header, other_language, package_language};
use crate::model::{
    Checker, Language, Languages, Program, ProgramFile, ProgramKind, Protocol, TaskType, Validator,
};
use crate::program::{
    LinkPolicy, entry_point, has_scripts, jury_program, languages_of, list_files, with_headers,
    with_variant,
};

const NOT_PROGRAMS: [&str; 8] = ["ans", "in", "log", "md", "out", "pdf", "txt", "yaml"];

/// `Err` says why this judge cannot run it.
pub type SupportedProgram = Result<Program, String>;

pub struct ProgramReader<'a> {
    pub metadata: &'a Metadata,
    pub languages: &'a Languages,
}

fn not_a_language(name: &str) -> String {
    format!("{name} is not among the judge's languages")
}

impl ProgramReader<'_> {
    /// `None` if it is no program. `code` is the language, where that is stated.
    pub fn read(&self, path: &Path, code: Option<&str>) -> Option<SupportedProgram> {
        let found = if has_scripts(path) {
            jury_program(path, self.languages)
        } else {
            match list_files(path, LinkPolicy::Anywhere) {
                Ok(files) => self.of_sources(path, files, code)?,
                Err(invalid) => Err(invalid.reason),
            }
        };
        let complete = |mut program: Program| {
            if let ProgramKind::Source(_) = program.kind {
                program = with_headers(program)?;
            }
            self.metadata.constants.fill_in_files(&mut program.files)?;
            Ok::<_, LoadError>(program)
        };
        Some(found.and_then(|program| complete(program).map_err(|error| error.to_string())))
    }

    /// As [`Self::read`], but only notes, headers, data and build products are taken for no program.
    pub fn read_or_explain(&self, path: &Path, code: Option<&str>) -> Option<SupportedProgram> {
        self.read(path, code).or_else(|| {
            let is_program = |file: &ProgramFile| {
                !NOT_PROGRAMS.contains(&&*extension_of(&file.name))
                    && !is_header(&file.name)
                    && !is_build_product(path)
            };
            let files = list_files(path, LinkPolicy::Anywhere).ok()?;
            let file = files.into_iter().find(is_program)?;
            Some(Err(format!("{} is in no known language", shown(file.name))))
        })
    }

    fn of_sources(
        &self,
        path: &Path,
        mut files: Vec<ProgramFile>,
        code: Option<&str>,
    ) -> Option<SupportedProgram> {
        let language = match code {
            Some(code) => (self
                .languages
                .by_id(&package_language(code, self.languages))
                .cloned())
            .ok_or_else(|| not_a_language(code)),
            None => self
                .language_of(&files)?
                .map(|language| with_variant(language, path, &files, self.languages)),
        };
        Some(language.map(|language| {
            if let ([file], Some(extension)) = (&mut files[..], language.extensions.first())
                && !language.is_source(&file.name)
            {
                file.name.set_extension(extension);
            }
            let sources = Vec::from_iter(files.iter().filter(|it| language.is_source(&it.name)));
            let first = || sources.first().map(|file| text_of(&file.name));
            // Among several classes, building finds the one with a main method.
            let entry = entry_point(&files, &language)
                .or_else(|| first().filter(|_| !language.starts_from_class()));
            Program {
                path: path.to_owned(),
                may_stand_alone: false,
                data_beside: Vec::new(),
                name: None,
                left_out: Vec::new(),
                entry: entry.filter(|_| sources.len() > 1),
                kind: ProgramKind::Source(language),
                files,
            }
        }))
    }

    /// The one with the most files; C++ and then C win ties.
    fn language_of(&self, files: &[ProgramFile]) -> Option<Result<Arc<Language>, String>> {
        let rank = |language: &&Arc<Language>| {
            let is_its = |file: &&ProgramFile| self.languages.of_file(&file.name) == Some(language);
            let sources = files.iter().filter(is_its).count();
            Reverse((sources, c::PREFERRED.map(|it| it == language.id)))
        };
        match languages_of(files, self.languages)
            .into_iter()
            .min_by_key(rank)
        {
            Some(language) => Some(Ok(Arc::clone(language))),
            None => files
                .iter()
                .find_map(|it| other_language(&it.name))
                .map(|it| Err(not_a_language(it))),
        }
    }

    pub fn input_validators(&self, dir: &Path) -> Result<Vec<Validator>, LoadError> {
        let mut paths = paths_in(&dir.join("input_validators"))?;
        paths.extend(paths_in(&dir.join("input_format_validators"))?);
        let validator = |path: &Path| {
            Some(Validator {
                name: folder_name(path),
                program: self.read_or_explain(path, None)?,
                protocol: Protocol::Kattis,
            })
        };
        Ok(paths.iter().filter_map(|path| validator(path)).collect())
    }

    /// The one program in `graders/`. `asking` is a file that says `grading: custom`.
    pub fn grader(&self, dir: &Path, asking: &YamlFile) -> Result<Program, LoadError> {
        let paths = paths_in(&dir.join("graders"))?;
        let mut found = (paths.iter()).filter_map(|it| Some((it, self.read_or_explain(it, None)?)));
        match (found.next(), found.next()) {
            (Some((path, program)), None) => program.map_err(|cause| LoadError::new(path, cause)),
            _ => Err(asking.error("grading", "this needs exactly one program in graders/")),
        }
    }

    pub fn task_and_checkers(
        &self,
        dir: &Path,
        warn: Warn,
    ) -> Result<(TaskType, Vec<Checker>), LoadError> {
        let metadata = self.metadata;
        let single = dir.join("output_validator");
        let mut paths = match &paths_in(&single)?[..] {
            [] => paths_in(&dir.join("output_validators"))?,
            [only] if only.is_dir() => vec![only.clone()],
            _ => vec![single],
        };
        let mut wanted =
            metadata.custom_validation || metadata.interactive || metadata.passes.is_some();
        if let Some(compare) = server_program(dir, "compare")? {
            let is_it = |it: &PathBuf| wanted || folder_name(it) == compare.id;
            if !paths.iter().any(is_it) {
                return Err(compare.missing);
            }
            wanted = true;
        }
        if let Some(run) = server_program(dir, "run")?.filter(|_| !metadata.interactive) {
            return Err(run.missing);
        }
        // DOMjudge runs the program that is named, and none beside it.
        let role = if metadata.interactive {
            "run"
        } else {
            "compare"
        };
        if let Some(named) = server_program(dir, role)?
            && let Some(path) = paths.iter().find(|it| folder_name(it) == named.id)
        {
            paths = vec![path.clone()];
        }
        let task = |interactor: Option<Checker>| match (metadata.passes, interactor) {
            (Some(passes), interactor) => TaskType::MultiPass { passes, interactor },
            (None, Some(interactor)) => TaskType::Interactive(interactor),
            (None, None) if metadata.submit_answer => TaskType::OutputOnly,
            (None, None) => TaskType::Batch,
        };
        if metadata.version == Version::Legacy && !wanted {
            if !paths.is_empty() {
                let cause = "problem.yaml lacks `validation: custom`";
                warn(format!("the output validator is not used, since {cause}"));
            }
            return Ok((task(None), Vec::new()));
        }
        let mut checkers = Vec::new();
        for path in &paths {
            if let Some(found) = self.read(path, None) {
                checkers.push(Checker {
                    program: found.map_err(|cause| LoadError::new(path, cause))?,
                    protocol: Protocol::Kattis,
                    packaged: true,
                    partial_out_of: None,
                });
            }
        }
        let key = if metadata.custom_validation {
            "validation"
        } else {
            "type"
        };
        let cause = match (checkers.len(), paths.first()) {
            (0, Some(path)) => {
                let cause = "this is no program in a known language";
                return Err(LoadError::new(path, cause));
            }
            (0, None) if wanted => "this needs an output validator, and there is none",
            (2.., _) if metadata.passes.is_some() => {
                "a multi-pass problem has exactly one output validator"
            }
            _ if !metadata.interactive => return Ok((task(None), checkers)),
            (1, _) => return Ok((task(checkers.pop()), checkers)),
            _ => "an interactive problem has exactly one output validator",
        };
        Err(metadata.file.error(key, cause))
    }
}
