//! A program as it was handed in, not yet built.

use std::path::PathBuf;
use std::sync::Arc;

use super::Language;

#[derive(Debug, Clone)]
pub struct Program {
    /// The file or folder that it was found as.
    pub path: PathBuf,
    /// What the source to start from is called, where the path does not say.
    pub name: Option<String>,
    pub kind: ProgramKind,
    /// Sources, headers and data alike, sorted by name.
    pub files: Vec<ProgramFile>,
    /// What was handed in with them, and is not taken.
    pub left_out: Vec<PathBuf>,
    /// The names of the data that lies beside a lone source, and is not taken.
    pub data_beside: Vec<PathBuf>,
    /// The file (for Java, the class) to start from, where that was stated.
    pub entry: Option<String>,
    /// It is built without the included sources if it does not build with them. A reference may
    /// be a whole program, where submissions are linked with a driver.
    pub may_stand_alone: bool,
}

#[derive(Debug, Clone)]
pub enum ProgramKind {
    /// One executable file.
    Prebuilt,
    Source(Arc<Language>),
    /// A folder with a `run` script, or a `build` script that makes one. For the jury only.
    Scripted,
    /// The outputs of an output-only task, each called `<case>.out`.
    Outputs,
}

#[derive(Debug, Clone)]
pub struct ProgramFile {
    /// Relative to the program's folder.
    pub name: PathBuf,
    pub content: Content,
    /// Supplied by the problem, so it does not count towards the source limit.
    pub included: bool,
}

#[derive(Debug, Clone)]
pub enum Content {
    OnDisk(PathBuf),
    InMemory(Arc<[u8]>),
}

impl Program {
    pub fn name(&self) -> String {
        let stem = || {
            self.path
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned()
        };
        self.name.clone().unwrap_or_else(stem)
    }

    pub fn language(&self) -> Option<&Arc<Language>> {
        self.kind.language()
    }
}

impl ProgramKind {
    pub fn language(&self) -> Option<&Arc<Language>> {
        match self {
            Self::Source(language) => Some(language),
            _ => None,
        }
    }

    /// What reports and `exclude_languages` call it.
    pub fn language_id(&self) -> &str {
        match self {
            Self::Prebuilt => "executable",
            Self::Source(language) => &language.id,
            Self::Scripted => "script",
            Self::Outputs => "output",
        }
    }
}
