//! Builds a submission with one file of unit tests, where it does not compile with them all.

use std::path::{Path, PathBuf};

use super::{Build, BuildError, Builder, Source};
use crate::model::TEST_RUNNER_FOLDER;
use crate::program::{self, Uses};

/// `tests` are all the files of tests. Also returns the source that was last tried.
pub fn build_part(
    builder: &Builder,
    source: &Source,
    file: &Path,
    tests: &[PathBuf],
) -> Result<(Source, Result<Build, BuildError>), BuildError> {
    let language = source
        .runtime
        .language()
        .expect("unit tests have a language");
    let outlines = source
        .files
        .iter()
        .map(|it| Ok((&*it.name, program::outline(it, language)?)));
    let uses = Uses::new(language, outlines.collect::<Result<_, BuildError>>()?);
    let needed = uses.needed(source.files.iter().position(|it| it.name == file));
    let is_other_test = |at: usize| {
        source.files[at].name != file
            && tests.contains(&source.files[at].name)
            && !uses.is_program(at)
    };
    // Where sources find each other by name, a helper of other tests may be what does not compile.
    let is_other_helper = |at: usize| {
        let name = &source.files[at].name;
        language.uses("{classpath}")
            && source.originals[at].1
            && language.is_source(name)
            && !name.starts_with(TEST_RUNNER_FOLDER)
            && !needed.contains(&at)
    };
    let alone = emptied(source, |at| is_other_test(at) || is_other_helper(at));
    let built = builder.build(alone.clone());
    // A file of tests may use another, but a name in common is no proof of that.
    let with_used = emptied(source, |at| {
        (is_other_test(at) && !needed.contains(&at)) || is_other_helper(at)
    });
    if matches!(built, Err(BuildError::Rejected(_))) && with_used.key != alone.key {
        match builder.build(with_used.clone()) {
            Err(BuildError::Rejected(_)) if !language.uses("{classpath}") => {}
            other => return Ok((with_used, other)),
        }
    }
    Ok((alone, built))
}

/// A build file may name them, so they stay.
fn emptied(source: &Source, is_emptied: impl Fn(usize) -> bool) -> Source {
    let mut files = source.files.clone();
    for (_, file) in files.iter_mut().enumerate().filter(|it| is_emptied(it.0)) {
        file.bytes.clear();
    }
    source.with_files(files)
}
