//! Compiles the jury's sources to object files, where they need no header of a submission's.

use std::collections::BTreeSet;

use crate::input::names::{folder_name, text_of};
use crate::language::family::{Family, Precompile, Recipe};
use crate::model::Language;
use crate::sandbox::File;

const FOLDER: &str = ".objects";

pub(super) fn objects(family: &dyn Family, language: &Language, jury: &[&File]) -> Vec<Precompile> {
    let has = |word: &str| language.compile.iter().any(|it| it == word);
    let sources = (jury.iter())
        .filter(|it| language.is_source(&it.name) && has("{sources}") && has("{output}"));
    let object = |source: &&File| {
        let (name, used) = (text_of(&source.name), used_files(source, jury));
        let object = format!("{FOLDER}/{}.o", name.replace('/', "_"));
        let word = |it: &String| match &**it {
            "{sources}" => format!("./{name}"),
            "{output}" => object.clone(),
            _ => it.clone(),
        };
        let names = Vec::from_iter(used.iter().map(|it| &*it.name));
        let flags = family.search_flags(&language.compile, &names);
        let command = (language.compile.iter().map(word))
            .chain(flags)
            .chain(["-c".into()]);
        // The compiler does not make the output's folder.
        let folder = File {
            name: format!("{FOLDER}/").into(),
            bytes: Vec::new(),
        };
        Precompile {
            recipe: Recipe {
                command: command.collect(),
                support: used.into_iter().cloned().chain([folder]).collect(),
            },
            sources: vec![source.name.clone()],
            output: FOLDER,
            flags: vec!["-Xlinker".into(), object],
        }
    };
    sources.map(object).collect()
}

/// The source, and every file whose name it or one of those has in it. So an edit of the tests does
/// not have the framework compiled again.
fn used_files<'a>(source: &'a File, jury: &[&'a File]) -> Vec<&'a File> {
    let (mut used, mut seen, mut next) = (vec![source], BTreeSet::from([&source.name]), 0);
    while let Some(&user) = used.get(next) {
        let is_named = |it: &&&File| {
            memchr::memmem::find(&user.bytes, folder_name(&it.name).as_bytes()).is_some()
        };
        used.extend(
            jury.iter()
                .filter(is_named)
                .filter(|it| seen.insert(&it.name)),
        );
        next += 1;
    }
    used
}
