//! The C sources of a C++ program.

use std::path::Path;

use super::{C, CPP};
use crate::language::family::Family;
use crate::language::messages::pattern;
use crate::language::syntax::{DefinitionKind, Outline};
use crate::sandbox::File;

/// The compiler's words for each C source that has no `main` to clash, is not included, and defines a function
/// that the rest of the program names and lacks.
pub(super) fn c_sources(files: &[File], renames_main: bool) -> Vec<String> {
    let has_ending = |it: &File, all: &[&str]| {
        all.iter()
            .any(|one| it.name.extension() == Some(one.as_ref()))
    };
    let mut waiting = Vec::from_iter(files.iter().filter(|it| has_ending(it, &["c"])));
    if waiting.is_empty() {
        return Vec::new();
    }
    let is_cpp =
        |it: &&File| CPP.is_header(&it.name) || has_ending(it, &["cpp", "cc", "cxx", "c++", "C"]);
    let own = files.iter().filter(is_cpp);
    // Without such a declaration, its author has compiled them as C++.
    let is_c = (own.clone())
        .any(|it| pattern!(r#"extern\s*"C""#).is_match(&String::from_utf8_lossy(&it.bytes)));
    let mut taken = Vec::from_iter(own.filter_map(|it| CPP.outline(&it.bytes).ok()?));
    let mut words = Vec::new();
    while let Some((at, outline)) = waiting.iter().enumerate().find_map(|(at, file)| {
        let outline = C.outline(&file.bytes).ok()??;
        let mut imports = taken.iter().flat_map(|it| &it.imports);
        let is_included =
            imports.any(|it| Path::new(&it.path).file_name() == file.name.file_name());
        let is_lacking = |name: &str| {
            taken.iter().any(|it| it.mentions(name))
                && !taken.iter().any(|it| functions(it).any(|own| own == name))
        };
        let is_needed = functions(&outline).any(is_lacking)
            && (renames_main || functions(&outline).all(|it| it != "main"));
        (is_needed && !is_included).then_some((at, outline))
    }) {
        let name = format!("./{}", waiting.remove(at).name.display());
        words.extend(["-x".into(), if is_c { "c" } else { "c++" }.into(), name]);
        taken.push(outline);
    }
    words
}

fn functions(outline: &Outline) -> impl Iterator<Item = &str> {
    let all = outline.definitions.iter();
    all.filter(|it| it.kind == DefinitionKind::Function)
        .map(|it| &*it.name)
}
