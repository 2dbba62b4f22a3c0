//! C and C++.

mod checked;
mod mixed;
mod objects;
pub mod sanitizer;
mod startup;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::family::{
    BuildOption, Checks, Family, Instrumented, Precompile, Speedup, Stop, Tool, rename_main,
};
use super::messages::{pattern, traces};
use super::syntax::DefinitionKind::{Function, Module, Type};
use super::syntax::{Grammar, Outline, Unreadable, Visit};
use crate::model::{BuildSystem, Language, Rejection, Toolchain, Trace};
use crate::sandbox::File;
pub use checked::{COMPILERS, sanitized};
pub(super) use checked::{HANDLER_FILE, handler_source};

/// The order in which problem formats prefer languages, where a program is there in several.
pub const PREFERRED: [&str; 2] = ["cpp", "c"];

pub(super) struct CFamily(&'static Grammar);

pub(super) const C: CFamily = CFamily(&C_GRAMMAR);
pub(super) const CPP: CFamily = CFamily(&CPP_GRAMMAR);

static C_GRAMMAR: Grammar = Grammar {
    name: "c",
    language: || tree_sitter_c::LANGUAGE.into(),
    definitions: &[
        ("function_definition", Function),
        ("struct_specifier", Type),
        ("class_specifier", Type),
        ("namespace_definition", Module),
    ],
    visit,
    starts_from_main: true,
    index_stem: None,
    empty_statement: ";",
    empty_body: Some("{}"),
};

static CPP_GRAMMAR: Grammar = Grammar {
    name: "cpp",
    language: || tree_sitter_cpp::LANGUAGE.into(),
    ..C_GRAMMAR
};

/// Keeps the command line short.
const MOST_HEADER_FOLDERS: usize = 50;

fn visit(at: Visit, outline: &mut Outline) {
    if let ("preproc_include", Some(path)) = (at.node.kind(), at.node.child_by_field_name("path")) {
        let is_local = path.kind() == "string_literal";
        (outline.imports).extend(at.literal(path).map(|it| at.import(it, is_local)));
    }
}

impl Family for CFamily {
    fn grammar(&self) -> Option<&'static Grammar> {
        Some(self.0)
    }

    fn syntax_name(&self) -> Option<&'static str> {
        Some(C_GRAMMAR.name)
    }

    fn headers(&self) -> &'static [&'static str] {
        &["h", "hh", "hpp", "hxx", "inc", "inl", "ipp", "tpp"]
    }

    fn remove_clashes(
        &self,
        own: &mut [&mut File],
        jurys: &[Arc<Outline>],
        rejection: &Rejection,
    ) -> Result<(), Unreadable> {
        let signs = pattern!("multiple definition of|duplicate symbol");
        rename_main(self.0, own, jurys, signs.is_match(&rejection.message))
    }

    fn build_systems(&self) -> &'static [BuildSystem] {
        &[BuildSystem::Make, BuildSystem::CMake]
    }

    fn apply(&self, option: &BuildOption, language: &mut Language) -> bool {
        match option {
            BuildOption::Sanitize => checked::allow_for_sanitizer(language),
            _ => return false,
        }
        true
    }

    fn read_crash(&self, stderr: &str) -> Option<Trace> {
        let assertion = pattern!(
            r"(?m)^(?:.*?: )??(?<path>[^:\n]+):(?<line>[0-9]+): .*: (?<words>Assertion .* failed)"
        );
        let uncaught = pattern!(
            r"terminate called after throwing an instance of '(.*)'(?:\n +what\(\): +(.*))?"
        );
        let heap = pattern!(
            r"(?m)\*\*\* (?:stack smashing|buffer overflow) detected \*\*\*|^(?:(?:free|malloc|realloc|munmap_chunk)\(\): |double free or corruption).*"
        );
        traces(assertion, stderr).into_iter().next().or_else(|| {
            let Some(found) = uncaught.captures(stderr) else {
                return Some(Trace::new(heap.find(stderr)?.as_str(), None));
            };
            let what = found.get(2).map(|it| format!(": {}", it.as_str()));
            Some(Trace::new(
                format!("uncaught {}{}", &found[1], what.unwrap_or_default()),
                None,
            ))
        })
    }

    fn checks(&self) -> Option<Checks> {
        Some(Checks::Sanitizers)
    }

    fn instrument(&self, language: Language, tool: Tool, stop: Stop) -> Option<Instrumented> {
        checked::instrument(language, tool, stop)
    }

    /// Only `include/` comes before the system's folders, so a `math.h` elsewhere hides nothing.
    fn search_flags(&self, compile: &[String], files: &[&Path]) -> Vec<String> {
        let is_known = pattern!(r"(^|[/-])(cc|gcc|clang|(c|g|clang)\+\+)(-[0-9.]+)?$");
        let headers = files
            .iter()
            .filter(|it| self.is_header(it) && is_known.is_match(&compile[0]));
        let mut seen = HashSet::new();
        let folders = headers
            .flat_map(|it| it.ancestors().skip(1))
            .filter(|it| seen.insert(*it));
        let flag = |folder: &Path| match folder.ends_with("include") || folder.ends_with("inc") {
            true => format!("-I./{}", folder.display()),
            false => format!("-idirafter./{}", folder.display()),
        };
        folders.take(MOST_HEADER_FOLDERS).map(flag).collect()
    }

    fn related_sources(&self, compile: &[String], files: &[File]) -> Vec<String> {
        let is_known = pattern!(r"(^|[/-])(c|g|clang)\+\+(-[0-9.]+)?$");
        match self.0.name == CPP_GRAMMAR.name && is_known.is_match(&compile[0]) {
            true => mixed::c_sources(files, compile.iter().any(|it| it.starts_with("-Dmain="))),
            false => Vec::new(),
        }
    }

    fn precompile(&self, language: &Language, jury: &[&File]) -> Vec<Precompile> {
        objects::objects(self, language, jury)
    }

    fn speedup(&self, toolchain: &Toolchain, files: &[File], trusted: &[&File]) -> Speedup {
        startup::speedup(self.0, toolchain, files, trusted).unwrap_or_default()
    }
}
