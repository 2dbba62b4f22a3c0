//! A language's empty program, which tells a broken toolchain from a broken submission.

use std::sync::Arc;

use parking_lot::Mutex;

use super::{BuildError, Source};
use crate::error::{Error, Result};
use crate::model::{Content, Language, Program, ProgramFile, ProgramKind, ToolLimits, Toolchain};
use crate::run::Runtime;
use crate::sandbox::File;

/// What a language's empty program has shown.
#[derive(Default)]
pub(super) struct Probes {
    /// Tried at the first compile error.
    pub compiles: Once<()>,
    /// Tried at the first crash.
    pub runs: Once<()>,
    /// Filled before the first build.
    pub cache: Once<Arc<Vec<File>>>,
}

#[derive(Default)]
pub(super) struct Once<T>(Mutex<Option<Result<T>>>);

impl<T: Clone> Once<T> {
    /// Work that was cancelled has shown nothing, so it is done again next time.
    pub fn get(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let mut known = self.0.lock();
        known.take_if(|it| matches!(it, Err(Error::Cancelled)));
        known.get_or_insert_with(work).clone()
    }
}

pub(super) fn probe(toolchain: &Toolchain, limits: ToolLimits) -> Result<Source, BuildError> {
    let mut language = toolchain.language.without_project();
    language.installation.crates = None;
    let language = Arc::new(language);
    let toolchain = Toolchain {
        language: language.clone(),
        ..Toolchain::clone(toolchain)
    };
    let program = Program {
        path: "probe".into(),
        kind: ProgramKind::Source(language.clone()),
        files: vec![ProgramFile {
            name: "probe".into(),
            content: Content::InMemory(language.probe.source.as_bytes().into()),
            included: false,
        }],
        entry: None,
        may_stand_alone: false,
        data_beside: Vec::new(),
        name: None,
        left_out: Vec::new(),
    };
    Source::read(&program, Runtime::Language(toolchain.into()), None, limits)
}

pub(super) fn broken_toolchain(
    Language {
        id, installation, ..
    }: &Language,
    error: BuildError,
) -> Error {
    let install = &installation.advice;
    match error.cause() {
        Err(error) => error,
        Ok(message) => Error::Host(format!(
            "the {id} toolchain cannot compile even an empty program. To fix it, {install}, \
             or check [compiler] and [languages.{id}] in judge.toml. It said: {message}"
        )),
    }
}
