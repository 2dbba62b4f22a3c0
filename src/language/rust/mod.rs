//! Rust.

pub mod cargo;
pub mod crates;
mod manifest;
mod messages;

use std::path::Path;

use super::c::{HANDLER_FILE, handler_source};
use super::family::{Checks, Family, Instrumented, Stop, Tool};
use super::syntax::DefinitionKind::{Function, Module, Type};
use super::syntax::{Grammar, Outline, Visit};
use crate::model::{BuildSystem, Language, Rejection, Trace};

pub use manifest::Manifest;

pub const ID: &str = "rust";

/// The flag for the edition that is tried first. It drops temporaries sooner, so a program that is
/// written for it may panic in edition 2021, though it compiles there.
pub const NEWER_EDITION: &str = "--edition=2024";
const OLDER_EDITION: &str = "--edition=2021";

pub(super) struct Rust;

static GRAMMAR: Grammar = Grammar {
    name: ID,
    language: || tree_sitter_rust::LANGUAGE.into(),
    definitions: &[
        ("function_item", Function),
        ("struct_item", Type),
        ("enum_item", Type),
        ("trait_item", Type),
        ("impl_item", Type),
        ("mod_item", Module),
    ],
    visit,
    starts_from_main: true,
    index_stem: Some("mod"),
    empty_statement: ";",
    empty_body: Some("{ loop {} }"),
};

fn visit(at: Visit, outline: &mut Outline) {
    let node = at.node;
    match node.kind() {
        "mod_item" if node.child_by_field_name("body").is_none() => {
            let marks = node
                .prev_named_sibling()
                .filter(|it| it.kind() == "attribute_item");
            let path = marks.and_then(|it| it.named_child(0)?.child_by_field_name("value"));
            let path = path.filter(|_| marks.is_some_and(|it| at.text(it).starts_with("#[path")));
            if let Some(name) = path.and_then(|it| at.literal(it)).or(at.field("name")) {
                let mut import = at.import(name, true);
                import.range.start = path.and(marks).unwrap_or(node).start_byte();
                outline.imports.push(import);
            }
        }
        "macro_invocation" if at.field("macro") == Some("include") => {
            let path = node
                .named_child(1)
                .and_then(|it| at.literal(it.named_child(0)?));
            // The statement's semicolon belongs to it.
            let node = at
                .ancestors
                .last()
                .copied()
                .filter(|it| it.kind() == "expression_statement")
                .unwrap_or(node);
            outline
                .imports
                .extend(path.map(|it| Visit { node, ..at }.import(it, true)));
        }
        _ => {}
    }
}

pub fn is_source(file: &Path) -> bool {
    file.extension().is_some_and(|it| it == "rs")
}

pub fn has_main(source: &[u8]) -> bool {
    super::syntax::parse(&GRAMMAR, source).is_ok_and(|it| it.main().is_some())
}

pub(super) fn calls_rustc(compile: &[String]) -> bool {
    compile.first().is_some_and(|it| it.ends_with("rustc"))
}

impl Family for Rust {
    fn decodes_input(&self, _: &Language) -> bool {
        true
    }

    fn grammar(&self) -> Option<&'static Grammar> {
        Some(&GRAMMAR)
    }

    fn build_systems(&self) -> &'static [BuildSystem] {
        &[BuildSystem::Cargo]
    }

    fn own_project(&self, language: &Language, files: &[&Path]) -> Option<BuildSystem> {
        let has_manifest = files.iter().any(|it| BuildSystem::Cargo.is_build_file(it));
        (has_manifest && calls_rustc(&language.compile)).then_some(BuildSystem::Cargo)
    }

    fn older_dialect(&self, language: &Language) -> Option<(&'static str, &'static str)> {
        let is_set = language.changes.settings.contains_key("compile");
        (!is_set || !calls_rustc(&language.compile)).then_some((NEWER_EDITION, OLDER_EDITION))
    }

    fn structured_errors(&self, compile: &[String]) -> Option<&'static str> {
        let is_set =
            |word: &String| word.starts_with("--error-format") || word.starts_with("--color");
        (calls_rustc(compile) && !compile.iter().any(is_set)).then_some("--error-format=json")
    }

    fn read_compiler(&self, output: String) -> Rejection {
        messages::read_compiler(&output)
    }

    fn read_crash(&self, stderr: &str) -> Option<Trace> {
        messages::read_crash(stderr)
    }

    fn checks(&self) -> Option<Checks> {
        Some(Checks::Assertions)
    }

    /// Of two settings for the same thing, `rustc` takes the later.
    fn instrument(&self, mut language: Language, tool: Tool, stop: Stop) -> Option<Instrumented> {
        let compile = Some(&mut language.compile).filter(|it| calls_rustc(it))?;
        compile.retain(|word| !["-O", "-g"].contains(&&**word));
        let settings = [
            "opt-level=0",
            "debuginfo=1",
            "strip=none",
            "overflow-checks=on",
            "debug-assertions=on",
            "panic=abort",
            "force-unwind-tables=yes",
            &format!("link-args=-w -x c {HANDLER_FILE} -x none -lc"),
        ];
        let flags = settings.map(|setting| format!("-C{setting}"));
        compile.extend(flags.clone());
        if let Some(project) = &mut language.project {
            project.flags.extend(flags);
        }
        let added = Some((HANDLER_FILE.to_owned(), handler_source(stop, tool, true)));
        Some(Instrumented { language, added })
    }
}
