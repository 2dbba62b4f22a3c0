//! Java and Kotlin.

mod classes;
mod jar;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::family::{
    Checks, Family, Instrumented, Precompile, Recipe, SharedWork, Speedup, Stop, Tool,
};
use super::messages::{frames, pattern};
use super::syntax::DefinitionKind::{Function, Type};
use super::syntax::{Grammar, Outline, Unreadable, Visit, parse};
use crate::input::names::{stem_of, text_of};
use crate::model::{Frame, Language, Rejection, TEST_RUNNER_FOLDER, Toolchain, Trace};
use crate::sandbox::File;
pub use classes::{Class, classes};

pub const JAVA: &str = "java";

/// Where the classes of the runner of unit tests lie. No package can have this name, so no
/// submission's class lands there.
pub const RUNNER_CLASSES: &str = "judge_runner/own-classes";

/// A longer name would not fit in a file's name.
const LONGEST_CLASS_NAME: usize = 200;

#[derive(PartialEq)]
pub(super) enum Jvm {
    Java,
    Kotlin,
}

static JAVA_GRAMMAR: Grammar = Grammar {
    name: JAVA,
    language: || tree_sitter_java::LANGUAGE.into(),
    definitions: &[
        ("class_declaration", Type),
        ("interface_declaration", Type),
        ("enum_declaration", Type),
        ("record_declaration", Type),
        ("annotation_type_declaration", Type),
        ("method_declaration", Function),
        ("constructor_declaration", Function),
    ],
    visit,
    starts_from_main: true,
    index_stem: None,
    empty_statement: ";",
    empty_body: Some("{ throw null; }"),
};

static KOTLIN_GRAMMAR: Grammar = Grammar {
    name: "kotlin",
    language: || tree_sitter_kotlin_ng::LANGUAGE.into(),
    definitions: &[
        ("class_declaration", Type),
        ("object_declaration", Type),
        ("function_declaration", Function),
    ],
    empty_body: Some("{ throw Error() }"),
    ..JAVA_GRAMMAR
};

fn visit(at: Visit, outline: &mut Outline) {
    let name = || {
        let mut cursor = at.node.walk();
        let mut children = at.node.named_children(&mut cursor);
        let name = children.find(|it| it.kind().ends_with("identifier"));
        name.map_or(String::new(), |it| at.text(it).split_whitespace().collect())
    };
    let parent = at.ancestors.last().map(|it| it.kind());
    match at.node.kind() {
        "package_declaration" | "package_header" => outline.package = name(),
        "import_declaration" | "import" => outline
            .imports
            .push(at.import(name().replace('.', "/"), false)),
        "method_declaration" => outline.is_program |= at.field("name") == Some("main"),
        // Kotlin's grammar has no node for a statement.
        "assignment" | "call_expression" | "unary_expression" | "return_expression"
            if parent == Some("block") =>
        {
            outline.statements.push(at.node.byte_range());
        }
        _ => {}
    }
}

/// A library's frame starts with its module, as in `java.base/`, or with `kotlin.`.
fn stack(text: &str) -> Vec<Frame> {
    let frame = pattern!(
        r"(?m)^\tat (?:app//)?(?:kotlin\..*|[^/(\n]*\((?<path>[^:\n]+):(?<line>[0-9]+)\))"
    );
    frames(frame, text)
}

impl Family for Jvm {
    fn grammar(&self) -> Option<&'static Grammar> {
        Some(match self {
            Self::Java => &JAVA_GRAMMAR,
            Self::Kotlin => &KOTLIN_GRAMMAR,
        })
    }

    /// On Windows, `javac` before 18 reads the system's code page.
    fn recoded(&self, source: &[u8]) -> Option<Vec<u8>> {
        if *self != Self::Java || str::from_utf8(source).is_ok() {
            return None;
        }
        let (text, _) = encoding_rs::WINDOWS_1252.decode_without_bom_handling(source);
        let outline = self.outline(text.as_bytes()).ok()??;
        let is_plain = outline.tokens.iter().all(|it| outline.text(it).is_ascii());
        is_plain.then(|| text.into_owned().into_bytes())
    }

    fn doubt(
        &self,
        _: &Language,
        _: &[File],
        rejection: &Rejection,
        _: &dyn Fn(&str) -> bool,
    ) -> Option<&'static str> {
        let is_encoding = |it: &Trace| it.headline.starts_with("unmappable character");
        (!rejection.errors.is_empty() && rejection.errors.iter().all(is_encoding)).then_some(
            "a source is not in UTF-8, and the judge cannot tell which letters its code has: \
             save it as UTF-8",
        )
    }

    fn archive_format(&self) -> Option<&'static super::ArchiveFormat> {
        (*self == Self::Java).then_some(&jar::JAR)
    }

    /// A Java file must be named after its public type.
    fn file_name(&self, source: &File, handed_in_as: &Path) -> Result<Option<String>, Unreadable> {
        if *self == Self::Kotlin {
            return Ok(None);
        }
        let outline = parse(&JAVA_GRAMMAR, &source.bytes)?;
        let is_public = |it: &&_| {
            outline
                .header(it)
                .iter()
                .any(|it| outline.text(it) == "public")
        };
        let public = outline.top_level(Type).find(is_public);
        // The grammar may be older than the source, whose author's own name for it then counts.
        let stem = public.map(|it| it.name.clone()).unwrap_or_else(|| {
            stem_of(if outline.has_errors {
                handed_in_as
            } else {
                &source.name
            })
        });
        Ok((stem.len() < LONGEST_CLASS_NAME).then(|| stem + ".java"))
    }

    fn remove_clashes(
        &self,
        own: &mut [&mut File],
        jurys: &[Arc<Outline>],
        _: &Rejection,
    ) -> Result<(), Unreadable> {
        let types = jurys
            .iter()
            .flat_map(|outline| (outline.top_level(Type)).map(|it| (&outline.package, &it.name)));
        let taken: HashSet<_> = types.collect();
        for file in own.iter_mut().filter(|_| *self == Self::Java) {
            let outline = parse(&JAVA_GRAMMAR, &file.bytes)?;
            for clash in
                (outline.top_level(Type)).filter(|it| taken.contains(&(&outline.package, &it.name)))
            {
                let text = file.bytes[clash.range.clone()].iter_mut();
                text.filter(|it| **it != b'\n').for_each(|it| *it = b' ');
            }
        }
        Ok(())
    }

    /// The last cause is the original error. Its stack leaves out what the earlier ones have shown.
    fn read_crash(&self, stderr: &str) -> Option<Trace> {
        let start = pattern!(r#"Exception in thread "[^"\n]*" "#).find(stderr)?;
        let causes: Vec<&str> = stderr[start.end()..].split("\nCaused by: ").collect();
        let frames = causes.iter().rev().flat_map(|it| stack(it));
        Some(Trace::new(causes.last()?.lines().next()?, frames))
    }

    fn read_stack(&self, stderr: &str) -> Option<Vec<Frame>> {
        Some(stack(stderr.split_once("judge: stopped")?.1))
    }

    fn checks(&self) -> Option<Checks> {
        Some(Checks::Timer {
            counts_wall_time: false,
            reports_full_heap: true,
        })
    }

    fn instrument(&self, mut language: Language, _: Tool, stop: Stop) -> Option<Instrumented> {
        // The JVM is killed long before it would report an overflow of its usual stack.
        let stack = language.run.iter_mut().find(|it| it.starts_with("-Xss"));
        if let (Some(stack), Some(_)) = (stack, stop.at_memory) {
            *stack = "-Xss32m".into();
        }
        (language.run).insert(1, "-Djava.system.class.loader=JudgeStop".into());
        let (name, text) = match self {
            Self::Java => ("JudgeStop.java", include_str!("stop.java")),
            Self::Kotlin => ("JudgeStop.kt", include_str!("stop.kt")),
        };
        Instrumented::with_timer(language, name, text, stop)
    }

    /// The tests need the submission's classes, so only their runner is compiled ahead.
    fn precompile(&self, language: &Language, jury: &[&File]) -> Vec<Precompile> {
        let is_runner =
            |it: &&&File| it.name.starts_with(TEST_RUNNER_FOLDER) && language.is_source(&it.name);
        let support = Vec::from_iter(jury.iter().filter(is_runner).map(|&it| it.clone()));
        let sources = Vec::from_iter(support.iter().map(|it| it.name.clone()));
        // Joining strings through `invokedynamic` would add a tenth of a second to each start.
        let words = [
            &language.compile[0],
            "-encoding",
            "UTF-8",
            "-proc:none",
            "-XDstringConcat=inline",
        ];
        let words = words
            .into_iter()
            .chain(["-cp", "{classpath}", "-d", RUNNER_CLASSES])
            .map(String::from);
        let command = words.chain(sources.iter().map(text_of)).collect();
        Vec::from_iter((!sources.is_empty()).then_some(Precompile {
            recipe: Recipe { command, support },
            sources,
            output: RUNNER_CLASSES,
            flags: Vec::new(),
        }))
    }

    /// The JVM maps the compiler's classes from an archive instead of loading them one by one.
    fn speedup(&self, toolchain: &Toolchain, _: &[File], _: &[&File]) -> Speedup {
        const ARCHIVE: &str = "javac.jsa";
        let compile = &toolchain.language.compile;
        let Some(compiler) = compile
            .first()
            .filter(|it| Path::new(it).ends_with("javac"))
        else {
            return Speedup::default();
        };
        let options = compile.iter().filter(|word| word.starts_with("-J"));
        let archive = format!("-J-XX:ArchiveClassesAtExit={ARCHIVE}");
        let last = [&archive, "-proc:none", "-d", ".", "Sample.java"].map(str::to_owned);
        let recipe = Recipe {
            command: [compiler]
                .into_iter()
                .chain(options)
                .cloned()
                .chain(last)
                .collect(),
            support: vec![File {
                name: "Sample.java".into(),
                bytes: include_bytes!("Sample.java").into(),
            }],
        };
        let uses = format!("-J-XX:SharedArchiveFile={{cached}}/{ARCHIVE}");
        Speedup {
            flags: Vec::new(),
            shared: Some(SharedWork {
                recipe,
                output: ARCHIVE.into(),
                flags: vec![uses, "-J-Xlog:disable".into()],
                replaces: None,
            }),
            signs: &["Virtual Machine", "of VM"],
        }
    }
}
