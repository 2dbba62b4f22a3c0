//! A program that is ready to start.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::model::{Language, TEST_RUNNER_FOLDER, Toolchain};
use crate::sandbox::File;
use crate::store::keys::ProgramKey;

/// The name of a prebuilt executable, and of a compiler's output.
pub const OUTPUT: &str = "a.out";

/// What builds and starts a program.
#[derive(Debug, Clone)]
pub enum Runtime {
    Prebuilt,
    Scripted,
    Language(Arc<Toolchain>),
}

impl Runtime {
    pub fn toolchain(&self) -> Option<&Toolchain> {
        match self {
            Self::Language(toolchain) => Some(toolchain),
            Self::Prebuilt | Self::Scripted => None,
        }
    }

    /// Whether a run executes one of the program's own files, and no interpreter of the host.
    pub fn starts_own_file(&self) -> bool {
        let starts = ["{output}", "{dir}", "{main}"];
        match self {
            Self::Language(toolchain) => starts
                .iter()
                .any(|it| toolchain.language.run[0].starts_with(it)),
            Self::Prebuilt => true,
            Self::Scripted => false,
        }
    }

    pub fn language(&self) -> Option<&Language> {
        self.toolchain().map(|toolchain| &*toolchain.language)
    }
}

/// How a submission knows itself, as when its author starts it.
#[derive(Debug, Clone)]
pub enum OwnName {
    /// Machine code is told that it is this file of its working folder.
    Binary(String),
    /// The `main` file is started through a link in the working folder.
    LinkedScript,
}

/// Some runtimes start a crash report with the program's name, and its readers know just one.
pub fn with_plain_name(stderr: &str, name: &Option<OwnName>) -> String {
    let Some(OwnName::Binary(name)) = name else {
        return stderr.to_owned();
    };
    let plain = |line: &str| match line.strip_prefix(name).filter(|it| it.starts_with(": ")) {
        Some(rest) => format!("{OUTPUT}{rest}"),
        None => line.to_owned(),
    };
    stderr.split_inclusive('\n').map(plain).collect()
}

#[derive(Clone)]
pub struct Executable {
    pub key: ProgramKey,
    pub runtime: Runtime,
    /// With placeholders such as `{main}`.
    pub command: Vec<String>,
    /// What lies in its read-only program folder. A compiler has none, and works on the files in its
    /// working folder.
    pub files: Vec<File>,
    /// Its files as they were handed in, with those that the problem added.
    pub submitted: Vec<File>,
    /// The files of unit tests, which are empty in both. A runner is given them on its input.
    pub hidden: Vec<File>,
    /// In place of both, for an output-only task.
    pub outputs: Vec<super::GivenOutput>,
    pub sources: Vec<PathBuf>,
    /// Jars and folders, relative to the program folder or absolute.
    pub classpath: Vec<PathBuf>,
    pub main: Option<PathBuf>,
    pub class: Option<String>,
    pub name: Option<OwnName>,
}

/// The most that is copied into a working folder for each run; a half of what that folder holds.
pub const COPIED_BYTES: usize = 32 << 20;
pub const COPIED_FILES: usize = 1000;

/// Those that a working folder has room for, smallest first.
pub fn working_files(files: &[File]) -> impl Iterator<Item = &File> {
    let mut files: Vec<&File> = files.iter().collect();
    files.sort_by_key(|file| file.bytes.len());
    let mut total = 0;
    files
        .into_iter()
        .take(COPIED_FILES)
        .take_while(move |file| {
            total += file.bytes.len();
            total <= COPIED_BYTES
        })
}

impl Executable {
    pub fn working_files(&self) -> impl Iterator<Item = &File> {
        working_files(&self.submitted)
    }

    pub fn file(&self, name: &str) -> Option<&File> {
        self.files.iter().find(|file| file.name == Path::new(name))
    }

    /// The same program, with nothing to read in these files.
    pub fn hiding(&self, is_hidden: impl Fn(&File) -> bool) -> Self {
        let mut program = self.clone();
        for file in program.files.iter_mut().filter(|it| is_hidden(it)) {
            program.hidden.push(File {
                name: file.name.clone(),
                bytes: std::mem::take(&mut file.bytes),
            });
        }
        // A source can have its compiler copy any file into the executable. A few bytes may be
        // there by chance.
        for hidden in program
            .hidden
            .iter()
            .map(|it| it.bytes.trim_ascii())
            .filter(|it| it.len() >= 8)
        {
            let is_built = |it: &&mut File| self.submitted.iter().all(|own| own.name != it.name);
            for file in program.files.iter_mut().filter(is_built) {
                for at in Vec::from_iter(memchr::memmem::find_iter(&file.bytes, hidden)) {
                    file.bytes[at..at + hidden.len()].fill(b' ');
                }
            }
        }
        let names = Vec::from_iter(program.hidden.iter().map(|it| &*it.name));
        program.key = self.key.hiding(&names);
        (program.submitted).retain(|it| !it.name.starts_with(TEST_RUNNER_FOLDER));
        for file in program.submitted.iter_mut().filter(|it| is_hidden(it)) {
            file.bytes.clear();
        }
        program
    }

    /// As [`Self::hiding`], and no runner is given them either.
    pub fn emptying(&self, names: &[PathBuf]) -> Self {
        let mut program = self.hiding(|it| names.contains(&it.name));
        program.hidden.truncate(self.hidden.len());
        program
    }
}
