//! What the judge needs to know of a test framework.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::skeleton::Skeleton;
use super::{Ended, TestSource};
use crate::error::Result;
use crate::model::{Content, Language, ProgramFile, TEST_RUNNER_FOLDER, TestList};
use crate::run::{Executable, Run, Worker};

/// What starting a framework, or importing a file of tests, gets beyond a test's time limit.
pub const SETUP_TIME: Duration = Duration::from_secs(10);

pub trait Adapter: Send + Sync {
    /// Those that may be handed in. The tests are in the first. With none, any files may be.
    fn language_ids(&self) -> &'static [&'static str];

    /// The sources that a submission is meant to supply, as far as the reference and the id tell.
    fn expected_files(&self, _problem_id: &str, reference: &[TestSource]) -> Vec<PathBuf> {
        reference.iter().map(|it| PathBuf::from(&it.name)).collect()
    }

    /// Whether a file of the jury's takes the place of a submission's.
    fn replaces(&self, jury: &Path, own: &Path) -> bool {
        jury == own
    }

    /// Whether this file of `unit/` is the framework's, or only sets it up, and so holds no secret.
    fn is_support(&self, _name: &Path) -> bool {
        false
    }

    /// Leaves out the files through which a submission could configure or replace the tests. Says
    /// whether its sources now lie where the tests find them, whatever they are called.
    fn arrange(&self, _files: &mut Vec<ProgramFile>, _language: &Language) -> bool {
        false
    }

    fn suite(&self, folder: &TestFolder) -> Suite;

    /// How many these tests need at once, whatever the submission, if that is more than one.
    fn processes(&self, _: &TestFolder) -> Option<u32> {
        None
    }

    /// How tests are made to compile with no reference, in a language that must compile them.
    fn skeleton(&self) -> Option<&'static Skeleton> {
        None
    }

    /// `run` starts the tests with the reference, or with nothing of a submission's.
    fn list(&self, worker: &mut Worker, run: &Run, listing: &Listing) -> Result<TestList>;

    /// The program with nothing to read in the files of tests.
    fn hiding_tests(&self, program: &Executable, tests: &[&Path]) -> Executable {
        program.hiding(|file| tests.contains(&&*file.name))
    }

    /// Whether [`Self::run`] is worth giving more than one test.
    fn starts_once(&self) -> bool {
        false
    }

    /// Makes one run. Returns what came of at least one of the tests, each with its index.
    fn run(
        &self,
        worker: &mut Worker,
        run: &Run,
        tests: &[Wanted],
        list: &TestList,
    ) -> Result<Vec<(usize, Ended)>>;
}

/// A problem's `unit/`.
pub struct TestFolder<'a> {
    pub problem_id: &'a str,
    pub dir: &'a Path,
    pub language: &'a Language,
    /// All but the jars.
    pub files: &'a [ProgramFile],
    pub sources: Vec<TestSource>,
    /// Canonical.
    pub jars: Vec<PathBuf>,
    /// See [`Adapter::expected_files`].
    pub expected: Vec<PathBuf>,
    pub run_disabled: bool,
    /// The setting of that name.
    pub command: &'a str,
}

impl TestFolder<'_> {
    /// Whether the tests import a module or a header whose path starts like this.
    pub fn imports(&self, start: &str) -> bool {
        let mut imports = self.sources.iter().flat_map(|it| &it.outline.imports);
        imports.any(|it| it.path.starts_with(start))
    }

    pub fn has(&self, name: &str) -> bool {
        self.files.iter().any(|it| it.name == Path::new(name))
    }
}

pub struct Suite {
    /// As it builds and starts the tests.
    pub language: Language,
    /// They join the jury's files, or replace those of the same name.
    pub runner: Vec<ProgramFile>,
    pub entry: Option<String>,
    /// A submission's files at or beneath these paths are left out.
    pub reserved: Vec<PathBuf>,
}

pub struct Listing<'a> {
    pub has_reference: bool,
    pub run_disabled: bool,
    /// The files of the jury's that the program has.
    pub jury: &'a [ProgramFile],
}

/// A test to run, as it was listed.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub file: &'a str,
    pub selector: &'a str,
}

pub fn made_file(name: impl Into<PathBuf>, text: impl AsRef<[u8]>) -> ProgramFile {
    ProgramFile {
        name: name.into(),
        content: Content::InMemory(Arc::from(text.as_ref())),
        included: true,
    }
}

pub fn runner_file(name: &str, text: &str) -> ProgramFile {
    made_file(Path::new(TEST_RUNNER_FOLDER).join(name), text)
}

/// The files with these names in a folder of `runners/`.
macro_rules! runner_files {
    ($folder:literal: $($name:literal),+) => {
        vec![$($crate::unit_tests::adapter::runner_file(
            $name,
            include_str!(concat!("runners/", $folder, $name)),
        )),+]
    };
}
pub(super) use runner_files;

/// The jury's files are small enough to have been listed, and one that cannot be read fails the build.
pub fn text_of_file(file: &ProgramFile) -> String {
    let bytes = match &file.content {
        Content::OnDisk(path) => std::fs::read(path).unwrap_or_default(),
        Content::InMemory(bytes) => bytes.to_vec(),
    };
    String::from_utf8_lossy(&crate::text::clean_source(&bytes)).into_owned()
}
