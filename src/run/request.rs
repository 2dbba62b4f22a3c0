//! A run, and what comes of it.

use std::path::Path;

use bytesize::ByteSize;

use super::Executable;
use crate::error::Result;
use crate::sandbox::{Contents, File, Limits, RunStats};
use crate::store::Data;

#[derive(Clone)]
pub struct Run<'a> {
    pub program: &'a Executable,
    pub role: Role,
    pub args: Vec<Arg<'a>>,
    pub stdin: Input<'a>,
    /// Put in the working folder, where they win over the program's own. A name that ends in `/`
    /// is an empty folder.
    pub files: Vec<(&'a Path, Input<'a>)>,
    /// The program can neither change those files nor make others.
    pub read_only: bool,
    pub collect: Collect<'a>,
    pub limits: Limits,
    /// The memory limit from which a managed runtime's heap is sized.
    pub stated_memory: ByteSize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Whatever is timed for a verdict, the reference included.
    Submission,
    /// A compiler, checker, interactor, validator or generator.
    Tool,
}

#[derive(Clone, Copy)]
pub enum Arg<'a> {
    Text(&'a str),
    /// A name in the working folder, passed as an absolute path since `run` scripts change folder.
    Path(&'a str),
}

impl<'a> Arg<'a> {
    pub fn texts(texts: &'a [String]) -> Vec<Self> {
        texts.iter().map(|text| Self::Text(text)).collect()
    }
}

#[derive(Clone, Copy)]
pub enum Input<'a> {
    Bytes(&'a [u8]),
    Data(&'a Data),
}

impl Input<'_> {
    pub const EMPTY: Self = Self::Bytes(&[]);

    pub fn with_bytes<T>(self, work: impl FnOnce(&[u8]) -> T) -> Result<T> {
        match self {
            Self::Bytes(bytes) => Ok(work(bytes)),
            Self::Data(data) => data.with_bytes(work),
        }
    }
}

/// Which files are read back from the working folder.
#[derive(Clone)]
pub enum Collect<'a> {
    Nothing,
    /// These files, and all in these folders.
    Named(Vec<&'a Path>),
    /// All that is in this folder. A folder in it comes as an empty file whose name ends in `/`.
    Folder(&'a Path),
    /// All whose name has this extension.
    WithExtension(&'a str),
    /// All whose path does not start with a dot, as long as they fit in this size together.
    Visible(ByteSize),
}

pub struct RunOutput {
    pub stats: RunStats,
    pub stdout: Contents,
    pub files: Vec<File>,
    /// Of all the files that were asked for, whether or not they were read.
    pub files_size: ByteSize,
    /// What the working folder's disk had left, where files were collected.
    pub free_space: Option<ByteSize>,
}

impl RunOutput {
    pub fn file(&self, name: impl AsRef<Path>) -> Option<&[u8]> {
        let found = self.files.iter().find(|file| file.name == name.as_ref());
        found.map(|file| &file.bytes[..])
    }
}
