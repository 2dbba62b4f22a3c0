//! All that the judge asks of a language beyond its commands. Each default means "it has none".

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use bytesize::ByteSize;

use super::archive::ArchiveFormat;
use super::messages::gnu_errors;
use super::syntax::{self, Grammar, Import, Outline, Unreadable};
use crate::input::names::extension_of;
use crate::model::{BuildSystem, Frame, Language, Project, Rejection, Toolchain, Trace};
use crate::sandbox::File;

pub trait Family: Sync {
    fn grammar(&self) -> Option<&'static Grammar> {
        None
    }

    /// `None` for a language that has no grammar.
    fn outline(&self, source: &[u8]) -> Result<Option<Arc<Outline>>, Unreadable> {
        (self.grammar().map(|it| syntax::parse(it, source))).transpose()
    }

    /// It is equal for languages so close that a source can be copied from one into the other.
    fn syntax_name(&self) -> Option<&'static str> {
        Some(self.grammar()?.name)
    }

    /// The extensions of the files that sources include, and that are not compiled by themselves.
    fn headers(&self) -> &'static [&'static str] {
        &[]
    }

    fn is_header(&self, name: &Path) -> bool {
        self.headers().contains(&&*extension_of(name))
    }

    /// The extensions of the files that a source loads from beside it, with no word to the compiler.
    fn resources(&self) -> &'static [&'static str] {
        self.headers()
    }

    /// Whether the compiler takes one folder's sources, and finds those of the others itself.
    fn compiles_one_folder(&self) -> bool {
        false
    }

    /// Whether an import that finds no file could still mean one, and need not mean a library.
    fn may_be_own_file(&self, _: &Import) -> bool {
        false
    }

    /// Whether a script with this name would be imported in place of a part of the library.
    fn hides_library(&self, _stem: &str) -> bool {
        false
    }

    /// Whether a byte order mark has a meaning, so that it must not be removed.
    fn needs_byte_order_mark(&self, _: &Language) -> bool {
        false
    }

    /// A source in an old encoding as UTF-8, where the choice of encoding cannot change the program.
    fn recoded(&self, _source: &[u8]) -> Option<Vec<u8>> {
        None
    }

    /// Whether its programs usually read text, and not bytes.
    fn decodes_input(&self, language: &Language) -> bool {
        !language.is_native()
    }

    /// Why a rejected program may well compile for its author. `allows` is asked about a language's id.
    fn doubt(
        &self,
        _: &Language,
        _files: &[File],
        _: &Rejection,
        _allows: &dyn Fn(&str) -> bool,
    ) -> Option<&'static str> {
        None
    }

    /// The name that the compiler demands for a source.
    fn file_name(
        &self,
        _source: &File,
        _handed_in_as: &Path,
    ) -> Result<Option<String>, Unreadable> {
        Ok(None)
    }

    /// Blanks or renames what the contestant's sources define as well as the jury's, which `rejection`
    /// may be about. Lines and columns stay where they were.
    fn remove_clashes(
        &self,
        _own: &mut [&mut File],
        _jurys: &[Arc<Outline>],
        _: &Rejection,
    ) -> Result<(), Unreadable> {
        Ok(())
    }

    /// The form in which a built program may be handed in.
    fn archive_format(&self) -> Option<&'static ArchiveFormat> {
        None
    }

    fn build_systems(&self) -> &'static [BuildSystem] {
        &[]
    }

    /// The system that builds a folder with these files, though its problem asks for none.
    fn own_project(&self, _: &Language, _files: &[&Path]) -> Option<BuildSystem> {
        None
    }

    /// A word of the compile command, and the one to try in its place if a source is rejected.
    fn older_dialect(&self, _: &Language) -> Option<(&'static str, &'static str)> {
        None
    }

    /// Changes the commands as a problem asks. Says whether the option is one for this language.
    fn apply(&self, _: &BuildOption, _: &mut Language) -> bool {
        false
    }

    /// The flags that make this compile command find the headers among these files, in their order.
    fn search_flags(&self, _compile: &[String], _files: &[&Path]) -> Vec<String> {
        Vec::new()
    }

    /// The last words of the compile command, for sources in a related language that the program uses.
    fn related_sources(&self, _compile: &[String], _files: &[File]) -> Vec<String> {
        Vec::new()
    }

    /// A file to start from instead, where `main` cannot be started as a script.
    fn launcher(&self, _main: &Path, _files: &[File]) -> Option<File> {
        None
    }

    /// The flag that makes this compile command print its errors as data.
    fn structured_errors(&self, _compile: &[String]) -> Option<&'static str> {
        None
    }

    fn read_compiler(&self, output: String) -> Rejection {
        Rejection {
            errors: gnu_errors(&output),
            message: output,
        }
    }

    /// The panic, uncaught exception or failed assertion on a program's standard error.
    fn read_crash(&self, _stderr: &str) -> Option<Trace> {
        None
    }

    /// The stack that an [instrumented](Self::instrument) program prints when it is stopped.
    fn read_stack(&self, _stderr: &str) -> Option<Vec<Frame>> {
        None
    }

    /// What a second run can show.
    fn checks(&self) -> Option<Checks> {
        None
    }

    /// `None` where the language's commands are not of a form that is known.
    fn instrument(&self, _: Language, _: Tool, _: Stop) -> Option<Instrumented> {
        None
    }

    /// `trusted` are those of the files that come from no contestant.
    fn speedup(&self, _: &Toolchain, _files: &[File], _trusted: &[&File]) -> Speedup {
        Speedup::default()
    }

    /// What may be compiled once for all submissions to unit tests, given the jury's files.
    fn precompile(&self, _: &Language, _jury: &[&File]) -> Vec<Precompile> {
        Vec::new()
    }
}

/// Sources of the jury's, if they compile by themselves. The recipe has all the files that it needs.
pub struct Precompile {
    pub recipe: Recipe,
    pub sources: Vec<PathBuf>,
    /// The folder that the recipe fills. A submission's build finds it in the same place.
    pub output: &'static str,
    /// They take the place of the sources in the compile command.
    pub flags: Vec<String>,
}

/// What a problem asks of its submissions' languages.
#[derive(Debug, Clone)]
pub enum BuildOption {
    Project(Project),
    Sanitize,
    IgnorePrompts,
    /// Programs are told that they are being judged as CMS tells them, with `EVAL`.
    Eval,
}

/// A command, with the files that it needs beside the sources.
#[derive(Clone, Default)]
pub struct Recipe {
    pub command: Vec<String>,
    pub support: Vec<File>,
}

impl Recipe {
    /// Returns the file's path. It is hidden, and so no part of the built program.
    pub fn add(&mut self, name: &str, text: &str) -> String {
        let path = format!(".judge/{name}");
        self.support.push(File {
            name: path.clone().into(),
            bytes: text.into(),
        });
        path
    }
}

/// A faster way to compile a source. It never changes the program.
#[derive(Default)]
pub struct Speedup {
    /// They are added to the compile command.
    pub flags: Vec<String>,
    pub shared: Option<SharedWork>,
    /// A failure whose message has one of these may come from the speed-up.
    pub signs: &'static [&'static str],
}

/// Work that is the same for every program, and is kept in the start-up cache.
pub struct SharedWork {
    pub recipe: Recipe,
    /// The file that the recipe makes.
    pub output: String,
    /// The flags that use it, with `{cached}` for its folder.
    pub flags: Vec<String>,
    /// A file of the source that the compiler must find in the cache instead.
    pub replaces: Option<&'static str>,
}

impl SharedWork {
    /// Where a recipe may list the host's files that it has read.
    pub const INPUTS: &str = "inputs.d";
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Checks {
    /// Sanitizers and valgrind find faults, and a handler prints the stack's addresses.
    Sanitizers,
    /// The compiler adds checks, and a handler prints the stack's addresses.
    Assertions,
    /// A timer makes the runtime print its stack.
    Timer {
        /// It also stops a program that sleeps.
        counts_wall_time: bool,
        /// A full heap is reported with its line, so too much memory without one is a deep stack.
        reports_full_heap: bool,
    },
}

#[derive(Debug, Clone, Copy)]
pub enum Tool<'a> {
    Sanitizers,
    /// With this executable of it.
    Valgrind(&'a Path),
    /// Only what the language checks itself.
    Plain,
}

/// When a program is stopped to see where it is.
#[derive(Debug, Clone, Copy)]
pub struct Stop {
    pub after: Duration,
    /// It uses no CPU time, so `after` is wall-clock time.
    pub is_idle: bool,
    pub at_memory: Option<ByteSize>,
    pub stack: ByteSize,
    /// It would reach the output limit first.
    pub discards_output: bool,
}

impl Stop {
    pub(super) fn millis(self) -> String {
        self.after.as_millis().to_string()
    }
}

pub struct Instrumented {
    pub language: Language,
    /// A source that is built with the program: its name and text.
    pub added: Option<(String, String)>,
}

impl Instrumented {
    /// With a source in which `STOP_MS` stands for the time.
    pub(super) fn with_timer(
        language: Language,
        name: &str,
        text: &str,
        stop: Stop,
    ) -> Option<Self> {
        let added = Some((name.to_owned(), text.replace("STOP_MS", &stop.millis())));
        Some(Self { language, added })
    }
}

/// Gives an interpreter these words before the file that it starts from.
pub(super) fn insert_before_main(language: &mut Language, words: &[&str]) -> Option<()> {
    let main = language.run.iter().position(|word| word == "{main}")?;
    (language.run).splice(main..main, words.iter().map(|&it| it.to_owned()));
    Some(())
}

/// The jury's `main` may be under an `#ifdef`, so the compiler has to confirm the clash.
pub(super) fn rename_main(
    grammar: &Grammar,
    own: &mut [&mut File],
    jurys: &[Arc<Outline>],
    is_confirmed: bool,
) -> Result<(), Unreadable> {
    let has_clash = is_confirmed && jurys.iter().any(|it| it.mentions("main"));
    for (number, file) in own.iter_mut().enumerate().filter(|_| has_clash) {
        file.bytes = syntax::parse(grammar, &file.bytes)?.with_main_renamed(number);
    }
    Ok(())
}
