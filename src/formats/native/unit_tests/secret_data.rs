//! Which data files of `unit/` a public test's message must not quote.

use std::path::{Path, PathBuf};

use crate::input::names::{folder_name, text_of};
use crate::input::words::mentions;
use crate::model::UnitTest;
use crate::unit_tests::TestSource;

/// Those of `data` that the files of the public tests do not name, outside any secret test.
pub fn secret_data(
    data: &[PathBuf],
    sources: &[TestSource],
    public_homes: &[PathBuf],
    secret_tests: &[&UnitTest],
) -> Vec<PathBuf> {
    let is_home = |it: &&TestSource| public_homes.iter().any(|home| *home == Path::new(&it.name));
    let mut text = String::new();
    for source in sources.iter().filter(is_home) {
        let mut bytes = source.outline.source.clone();
        let own = secret_tests.iter().filter(|it| it.file == source.name);
        let spans = Vec::from_iter(own.filter_map(|it| source.span(&it.name)));
        spans.iter().for_each(|it| bytes[it.clone()].fill(b' '));
        text += &String::from_utf8_lossy(&bytes);
        // A framework finds a file's snapshots by that file's name.
        if spans.is_empty() {
            text += &format!("\n{}.snap\n", source.name);
        }
    }
    let is_named = |path: &PathBuf| {
        let name = folder_name(path);
        // `public/1.txt` names neither `secret/1.txt` nor `1.txt`.
        match data.iter().any(|it| it != path && it.ends_with(&name)) {
            true => mentions(&text, &text_of(path)).any(|at| !text[..at].ends_with('/')),
            false => mentions(&text, &name).next().is_some(),
        }
    };
    let secret = data.iter().filter(|it| !public_homes.contains(it));
    secret.filter(|it| !is_named(it)).cloned().collect()
}
