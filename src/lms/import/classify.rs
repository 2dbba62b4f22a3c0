//! Tells what a handed-in file is, and which problem it is named after.

use std::path::Path;

use crate::formats::problems::{Match, ProblemIndex};
use crate::input::archive::ArchiveFile;
use crate::input::files::read_start;
use crate::input::names::stem_of;
use crate::language::python::is_notebook;
use crate::language::{family, is_build_file, is_build_product, is_header};
use crate::model::{Languages, Problem};

pub struct FileClassifier<'a> {
    problems: ProblemIndex<'a>,
    /// The problem that `--problem` names, or the contest's only one.
    pub chosen: Option<&'a Problem>,
    pub languages: &'a Languages,
}

impl<'a> FileClassifier<'a> {
    pub fn new(
        problems: &'a [Problem],
        chosen: Option<&'a Problem>,
        languages: &'a Languages,
    ) -> Self {
        let problems = ProblemIndex::new(problems);
        Self {
            chosen: chosen.or(problems.only()),
            problems,
            languages,
        }
    }

    /// The problem that a file or a folder is named after.
    pub fn problem_of(&self, name: &str) -> Option<&'a Problem> {
        self.problems.of_file(Path::new(name))
    }

    /// The problem that a file, or a folder around it, is named after. An exact name wins.
    pub fn problem_in(&self, path: &[String]) -> Option<&'a Problem> {
        let matches = path.iter().map(|it| self.problems.matching(it.as_ref()));
        let named = matches.filter(|it| it.problem().is_some());
        named
            .min_by_key(|it| !matches!(it, Match::Exact(_)))?
            .problem()
    }

    /// Whether the name, with or without its extension, is a problem's id and nothing more.
    pub fn is_problem_id(&self, name: &str) -> bool {
        let names = [name, &stem_of(Path::new(name))];
        names
            .iter()
            .any(|it| self.problems.get(it.trim()).is_some())
    }

    pub fn is_due_before(&self, id: &str, time: jiff::Timestamp) -> bool {
        let deadline = self.problems.get(id).and_then(|it| it.deadline);
        deadline.is_some_and(|it| it.at < time)
    }

    pub fn is_in_problem_folder(&self, file: &ArchiveFile) -> bool {
        let mut folders = file.path.iter().rev().skip(1);
        folders.any(|name| self.problem_of(name).is_some())
    }

    pub fn is_source(&self, name: &str) -> bool {
        self.languages.of_file(Path::new(name)).is_some() || is_notebook(name.as_ref())
    }

    /// A jar or a zipapp, which beside sources may be their library.
    pub fn is_packed(&self, name: &str) -> bool {
        let mut formats = (self.languages.0.iter()).filter_map(|it| family(it).archive_format());
        formats.any(|it| it.names(name.as_ref()))
    }

    /// A source, a header or a build file.
    pub fn is_code(&self, name: &str) -> bool {
        self.is_source(name) || is_header(name.as_ref()) || is_build_file(name.as_ref())
    }

    /// A source file, an executable, a jar or a zipapp, or a script that is named after a problem.
    pub fn is_program(&self, file: &ArchiveFile) -> bool {
        let name = file.file_name();
        let starts_with =
            |magic: &[u8]| read_start(&file.content, 4).is_ok_and(|start| start.starts_with(magic));
        let is_script = || self.problems.get(name).is_some() && starts_with(b"#!");
        let is_executable = || !is_build_product(Path::new(name)) && starts_with(b"\x7fELF");
        self.is_source(name) || self.is_packed(name) || is_script() || is_executable()
    }
}
