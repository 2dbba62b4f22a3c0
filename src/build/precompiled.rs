//! Compiles once the framework, the runner and any unit tests that need nothing of a submission's.
//!
//! They are kept in the contest's store. The start-up cache is no place for them, as every program
//! can read that.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;

use super::compile::run_compiler;
use super::probe::Once;
use super::startup::SHARED_TIME_FACTOR;
use super::{BuildError, Source};
use crate::error::{Error, Result};
use crate::language::{Precompile, Recipe, family};
use crate::model::{Digest, TEST_RUNNER_FOLDER, Toolchain};
use crate::run::Pool;
use crate::sandbox::File;
use crate::store::{Store, keys};

/// `None` for sources that do not compile by themselves.
type Outputs = Option<Vec<File>>;

#[derive(Default)]
pub(super) struct Precompiled(Mutex<HashMap<Digest, Arc<Once<Outputs>>>>);

impl Precompiled {
    /// Adds to the recipe what has been compiled ahead, and returns the source without that.
    pub fn apply<'a>(
        &self,
        source: &'a Source,
        recipe: &mut Recipe,
        pool: &Pool,
        store: &Store,
    ) -> Result<Cow<'a, Source>> {
        let mut rest = Cow::Borrowed(source);
        let files = source.files.iter().zip(&source.originals);
        let jury = Vec::from_iter(files.filter(|it| it.1.1).map(|it| it.0));
        let has_tests = jury
            .iter()
            .any(|it| it.name.starts_with(TEST_RUNNER_FOLDER));
        let Some(toolchain) = source.runtime.toolchain().filter(|_| has_tests) else {
            return Ok(rest);
        };
        for work in family(&toolchain.language).precompile(&toolchain.language, &jury) {
            let Recipe { command, support } = &work.recipe;
            if !work.sources.iter().all(|it| source.sources.contains(it)) {
                continue;
            }
            let once = self
                .0
                .lock()
                .entry(keys::shared_work(toolchain, command, support))
                .or_default()
                .clone();
            if let Some(files) = once.get(|| compile(source, toolchain, &work, pool, store))? {
                rest.to_mut()
                    .sources
                    .retain(|it| !work.sources.contains(it));
                recipe.support.extend(files);
                // They must come before the libraries.
                let at = recipe.command.iter().position(|it| it == "{sources}");
                let at = at.unwrap_or(recipe.command.len());
                recipe.command.splice(at..at, work.flags);
            }
        }
        Ok(rest)
    }
}

fn compile(
    source: &Source,
    toolchain: &Toolchain,
    work: &Precompile,
    pool: &Pool,
    store: &Store,
) -> Result<Outputs> {
    let key = keys::precompiled(toolchain, &work.recipe.command, &work.recipe.support);
    if let Some(known) = store.get(key)? {
        return Ok(known);
    }
    let mut source = source.clone();
    source.limits.time *= SHARED_TIME_FACTOR;
    let is_runner = work
        .sources
        .iter()
        .all(|it| it.starts_with(TEST_RUNNER_FOLDER));
    let outputs = match run_compiler(
        pool,
        &source,
        &work.recipe,
        [].iter(),
        Some(Path::new(work.output)),
    ) {
        Ok(files) => Some(files),
        Err(BuildError::Other(error)) => return Err(error),
        Err(error) if is_runner => {
            let (advice, said) = (&toolchain.language.installation.advice, error.cause()?);
            let said = said
                .lines()
                .find(|it| it.contains("error"))
                .unwrap_or(&said);
            return Err(Error::Host(format!(
                "the test framework cannot be used. To fix it, {advice}. The compiler said: {said}"
            )));
        }
        Err(_) => None,
    };
    store.put(key, &outputs);
    Ok(outputs)
}
