//! JavaScript, on Node.js.

use super::family::{Checks, Family, Instrumented, Stop, Tool, insert_before_main};
use super::messages::{frame, frames, pattern};
use super::syntax::DefinitionKind::{Function, Type};
use super::syntax::{Grammar, Outline, Visit};
use crate::model::{Frame, Language, Rejection, Trace};

pub const ID: &str = "javascript";

pub struct JavaScript;

static GRAMMAR: Grammar = Grammar {
    name: "javascript",
    language: || tree_sitter_javascript::LANGUAGE.into(),
    definitions: &[
        ("function_declaration", Function),
        ("generator_function_declaration", Function),
        ("method_definition", Function),
        ("class_declaration", Type),
    ],
    visit,
    starts_from_main: false,
    index_stem: Some("index"),
    empty_statement: ";",
    empty_body: None,
};

fn visit(at: Visit, outline: &mut Outline) {
    let path = match (at.node.kind(), at.field("function")) {
        ("import_statement" | "export_statement", _) => {
            (at.node.child_by_field_name("source")).and_then(|it| at.literal(it))
        }
        ("call_expression", Some("require" | "import")) => {
            outline.loads_by_name |= at.literal_argument().is_none();
            at.literal_argument()
        }
        ("call_expression" | "new_expression", name) => {
            let name = name.unwrap_or_default();
            outline.loads_by_name |= name == "eval" || name.starts_with("vm.");
            let kept = ["function", "method_definition"];
            outline.is_program = outline.is_program || !at.is_within(&kept);
            None
        }
        _ => None,
    };
    (outline.imports).extend(path.map(|it| at.import(it, it.starts_with('.'))));
}

fn stack(text: &str) -> Vec<Frame> {
    let frame = pattern!(r"(?m)^ +at (?:async )?(?:[^(\n]*\()?(?<path>.+?):(?<line>[0-9]+):[0-9]+");
    frames(frame, text)
}

impl Family for JavaScript {
    fn grammar(&self) -> Option<&'static Grammar> {
        Some(&GRAMMAR)
    }

    fn read_compiler(&self, output: String) -> Rejection {
        Rejection {
            errors: Vec::from_iter(self.read_crash(&output)),
            message: output,
        }
    }

    /// Node prints the place, its code, a marker under that, and then what was thrown.
    fn read_crash(&self, stderr: &str) -> Option<Trace> {
        let thrown_at = pattern!(
            r"(?m)^(?<path>node:.+|.+js|<anonymous_script>|undefined|evalmachine.*):(?<line>[0-9]+)\n.*\n[ \t]*\^*\n"
        );
        let Some(found) = thrown_at.captures_iter(stderr).last() else {
            // A very long line of code can push the place out of what is kept.
            let (report, _) = stderr.rsplit_once("\nNode.js v")?;
            let error = pattern!(r"(?m)^(\S.*)\n +at ").captures(report);
            return Some(Trace::new(
                error.as_ref().map_or("an exception", |it| &it[1]),
                stack(report),
            ));
        };
        let rest = &stderr[found.get_match().end()..];
        let headline = rest.lines().find(|line| !line.trim().is_empty())?;
        Some(Trace::new(
            headline,
            frame(&found).into_iter().chain(stack(rest)),
        ))
    }

    fn read_stack(&self, stderr: &str) -> Option<Vec<Frame>> {
        Some(stack(stderr.split_once("KEYBOARD_INTERRUPT")?.1))
    }

    fn checks(&self) -> Option<Checks> {
        Some(Checks::Timer {
            counts_wall_time: false,
            reports_full_heap: false,
        })
    }

    fn instrument(&self, mut language: Language, _: Tool, stop: Stop) -> Option<Instrumented> {
        let start = [
            "--trace-sigint",
            "-e",
            include_str!("stop.js"),
            &stop.millis(),
        ];
        insert_before_main(&mut language, &start)?;
        let added = None;
        Some(Instrumented { language, added })
    }
}
