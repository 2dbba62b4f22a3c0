//! Python, with Python 2 and PyPy as its variants.

mod notebook;
mod package;

use std::path::Path;

pub use notebook::{SCRIPT_EXTENSION, is_notebook, notebook_script};

use super::archive::{ArchiveFormat, file_in};
use super::family::{BuildOption, Checks, Family, Instrumented, Stop, Tool, insert_before_main};
use super::messages::{frames, pattern};
use super::syntax::DefinitionKind::{Function, Type};
use super::syntax::{Grammar, Import, Outline, Visit};
use crate::model::{Frame, Language, Rejection, Trace};
use crate::sandbox::File;

pub const ID: &str = "python";
pub const VERSION_2: &str = "python2";
/// What PyPy for Python 2 was called.
pub const OLD_PYPY: &str = "pypy";

/// Starts the program as Python itself would, with an `input` that prints no prompt.
const WITHOUT_PROMPTS: &str = "\
import builtins, os, runpy, sys
builtins.input = lambda prompt='', read=input: read()
del sys.argv[0]
sys.path[0] = os.path.dirname(sys.argv[0])
runpy.run_path(sys.argv[0], run_name='__main__')";

pub(super) struct Python;

static GRAMMAR: Grammar = Grammar {
    name: ID,
    language: || tree_sitter_python::LANGUAGE.into(),
    definitions: &[
        ("function_definition", Function),
        ("class_definition", Type),
    ],
    visit,
    starts_from_main: false,
    index_stem: Some("__init__"),
    empty_statement: "pass",
    empty_body: None,
};

fn visit(at: Visit, outline: &mut Outline) {
    let mut cursor = at.node.walk();
    let names = at.node.children_by_field_name("name", &mut cursor);
    let names = names.map(|it| at.text(it.child_by_field_name("name").unwrap_or(it)));
    match at.node.kind() {
        "import_statement" => names.for_each(|name| add_import(at, name, outline)),
        // Any of the names may be a module.
        "import_from_statement" => {
            let module = at.field("module_name").unwrap_or_default();
            let dot = if module.ends_with('.') { "" } else { "." };
            add_import(at, module, outline);
            names.for_each(|name| add_import(at, &format!("{module}{dot}{name}"), outline));
        }
        "call" | "print_statement" => {
            let function = at.field("function").and_then(|it| it.rsplit('.').next());
            match (function.unwrap_or_default(), at.literal_argument()) {
                ("import_module" | "__import__" | "run_module", Some(name)) => {
                    add_import(at, name, outline);
                }
                (
                    "import_module"
                    | "__import__"
                    | "run_module"
                    | "run_path"
                    | "exec"
                    | "execfile"
                    | "spec_from_file_location"
                    | "SourceFileLoader"
                    | "discover",
                    _,
                ) => outline.loads_by_name = true,
                _ => {}
            }
            let kept = ["function_definition", "lambda", "decorator"];
            outline.is_program = outline.is_program || !at.is_within(&kept);
        }
        _ => {}
    }
}

/// `a.b` loads `a` too, and never a `b` that lies outside it.
fn add_import(at: Visit, name: &str, outline: &mut Outline) {
    let parts = name.trim_start_matches('.');
    let mut path = "../".repeat((name.len() - parts.len()).saturating_sub(1));
    for part in parts.split('.').filter(|it| !it.is_empty()) {
        path += part.trim();
        let import = at.import(&path, false);
        if outline.imports.last() != Some(&import) {
            outline.imports.push(import);
        }
        path += "/";
    }
}

fn stack(text: &str) -> Vec<Frame> {
    frames(
        pattern!(r#"(?m)^[ |]*File "(?<path>.*)", line (?<line>[0-9]+)"#),
        text,
    )
}

static ZIPAPP: ArchiveFormat = ArchiveFormat {
    extension: "pyz",
    start: "`__main__.py`, so Python cannot start it",
    has_start: |zip| {
        ["__main__.py", "__main__.pyc"]
            .iter()
            .any(|it| file_in(zip, it).is_some())
    },
    needs: |_, _| None,
    run: |_| {},
};

impl Family for Python {
    fn archive_format(&self) -> Option<&'static ArchiveFormat> {
        Some(&ZIPAPP)
    }

    fn grammar(&self) -> Option<&'static Grammar> {
        Some(&GRAMMAR)
    }

    fn launcher(&self, main: &Path, files: &[File]) -> Option<File> {
        package::launcher(main, files)
    }

    fn resources(&self) -> &'static [&'static str] {
        &["py"]
    }

    fn may_be_own_file(&self, import: &Import) -> bool {
        !self.hides_library(&import.path)
    }

    fn hides_library(&self, stem: &str) -> bool {
        let mut standard = include_str!("standard_modules.txt").split_whitespace();
        standard.any(|it| it == stem)
    }

    /// To Python 2 the mark declares the encoding.
    fn needs_byte_order_mark(&self, language: &Language) -> bool {
        language.id == VERSION_2
    }

    /// A `print` statement alone is as often a beginner's slip in Python 3.
    fn doubt(
        &self,
        language: &Language,
        files: &[File],
        rejection: &Rejection,
        allows: &dyn Fn(&str) -> bool,
    ) -> Option<&'static str> {
        let is_old = |file: &File| {
            let outline = self.outline(&file.bytes).ok().flatten().unwrap_or_default();
            let mut words = outline.tokens.iter().map(|it| outline.text(it));
            !file.bytes.starts_with(b"#!") && words.any(|it| ["raw_input", "xrange"].contains(&it))
        };
        let is_print = |it: &Trace| {
            it.headline
                .contains("Missing parentheses in call to 'print'")
        };
        let mut sources = files.iter().filter(|it| language.is_source(&it.name));
        (rejection.errors.iter().any(is_print) && allows(VERSION_2) && sources.any(is_old)).then_some(
            "it seems to be Python 2, and does not say so: start it with `#!/usr/bin/env python2`",
        )
    }

    fn apply(&self, option: &BuildOption, language: &mut Language) -> bool {
        matches!(option, BuildOption::IgnorePrompts)
            && language.id != VERSION_2
            && insert_before_main(language, &["-c", WITHOUT_PROMPTS]).is_some()
    }

    fn read_compiler(&self, output: String) -> Rejection {
        Rejection {
            errors: Vec::from_iter(self.read_crash(&output)),
            message: output,
        }
    }

    /// The last traceback, since an exception that is raised while handling another comes last.
    fn read_crash(&self, stderr: &str) -> Option<Trace> {
        let start = stderr.rfind("Traceback (most recent call last):");
        // A syntax error has a place but no traceback.
        let text = &stderr[start.or_else(|| stderr.find("  File \""))?..];
        let error = pattern!(r"(?m)^(?:  \| )?([A-Za-z_][A-Za-z0-9_.<>]*(?::.*)?)$");
        let (headline, end) = match error.captures(text) {
            Some(found) => (found[1].to_owned(), found.get_match().start()),
            None => (start.map(|_| "an exception".into())?, text.len()),
        };
        Some(Trace::new(headline, stack(&text[..end]).into_iter().rev()))
    }

    fn read_stack(&self, stderr: &str) -> Option<Vec<Frame>> {
        let start = pattern!("Current thread 0x|Thread 0x|Stack \\(most recent").find(stderr)?;
        Some(stack(&stderr[start.start()..]))
    }

    fn checks(&self) -> Option<Checks> {
        Some(Checks::Timer {
            counts_wall_time: true,
            reports_full_heap: false,
        })
    }

    fn instrument(&self, mut language: Language, _: Tool, stop: Stop) -> Option<Instrumented> {
        let state = match (stop.is_idle, stop.discards_output) {
            (true, _) => "idle",
            (_, true) => "printing",
            _ => "busy",
        };
        insert_before_main(
            &mut language,
            &["-c", include_str!("stop.py"), &stop.millis(), state],
        )?;
        let added = None;
        Some(Instrumented { language, added })
    }
}
