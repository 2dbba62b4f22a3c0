//! A case with its files read.

use std::path::PathBuf;
use std::sync::LazyLock;

use super::Data;
use crate::error::Result;
use crate::model::{Case, Effects};

pub type TestCase = Case<Data>;

impl TestCase {
    /// A generated input is still empty.
    pub fn read(case: &Case, binary: bool) -> Result<Self> {
        let read =
            |path: Option<&PathBuf>, binary| path.map(|it| Data::read(it, binary)).transpose();
        let read_all = |files: &Vec<(PathBuf, PathBuf)>| -> Result<Vec<_>> {
            (files
                .iter()
                .map(|(name, path)| Ok((name.clone(), Data::read(path, true)?))))
            .collect()
        };
        let effects = |it: &Effects| -> Result<_> {
            Ok(Effects {
                exit_code: it.exit_code,
                removed: it.removed.clone(),
                checks_stderr: it.checks_stderr,
                stderr: read(it.stderr.as_ref(), binary)?,
                files: it.files.as_ref().map(read_all).transpose()?,
            })
        };
        Ok(Self {
            name: case.name.clone(),
            input: read(case.input_file(), binary)?.unwrap_or_else(|| Data::in_memory(&[])),
            generator: case.generator.clone(),
            answer: read(case.answer.as_ref(), binary)?,
            sample: case.sample,
            full_feedback: case.full_feedback,
            interaction: read(case.interaction.as_ref(), false)?,
            comparison: case.comparison,
            ignores_prompts: case.ignores_prompts,
            scoring: case.scoring,
            args: case.args.clone(),
            files: read_all(&case.files)?,
            effects: case.effects.as_ref().map(effects).transpose()?,
            checker_args: case.checker_args.clone(),
            validator_args: case.validator_args.clone(),
            subtasks: case.subtasks.clone(),
        })
    }

    /// Empty where there is none.
    pub fn answer(&self) -> &Data {
        static EMPTY: LazyLock<Data> = LazyLock::new(|| Data::in_memory(&[]));
        self.answer.as_ref().unwrap_or(&EMPTY)
    }
}
