//! A program's files, read once and named as the compiler will see them.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use bytesize::ByteSize;

use super::archive::{is_archive, main_archive};
use super::file_names::{built_files, rename};
use super::{BuildError, own_name, prebuilt};
use crate::error::Error;
use crate::input::names::stem_of;
use crate::language::{Unreadable, family, is_jar, is_resource_folder};
use crate::model::{
    BuildSystem, Content, Digest, Language, Program, ProgramKind, Rejection, SourceFile, ToolLimits,
};
use crate::program::{self, Layout};
use crate::run::{Executable, GivenOutput, OUTPUT, OwnName, Runtime, host, working_files};
use crate::sandbox::File;
use crate::store::keys::{self, BuildInputs, BuildKey, ProgramKey};
use crate::text;

/// How much of one program reports keep.
const SHOWN_BYTES: usize = 128 << 10;
const SHOWN_FILES: usize = 50;

/// The most that the names on one command line may take together.
const NAMES_LENGTH: usize = 64 << 10;

#[derive(Clone)]
pub struct Source {
    pub runtime: Runtime,
    pub files: Vec<File>,
    /// For an output-only task. `files` then holds no more of each than reports keep.
    outputs: Vec<GivenOutput>,
    /// The file to start from, where the language has to be told.
    pub main: Option<PathBuf>,
    /// The files that the compiler is given.
    pub(super) sources: Vec<PathBuf>,
    /// What decides the class or the binary to start from: the program's name, and what is stated.
    entry_hints: Option<(String, Option<String>)>,
    /// It covers what the contestant's files hold, and not their names.
    pub digest: Digest,
    pub key: BuildKey,
    pub limits: ToolLimits,
    /// A lone file's name inside, and as it was handed in.
    renamed: Option<(String, String)>,
    /// As the files were handed in, each with whether the problem supplied it.
    pub originals: Vec<(PathBuf, bool)>,
    /// `main` is a jar or a zipapp, so there is nothing to compile.
    pub is_archive: bool,
    /// What was handed in, and is no part of it.
    left_out: Vec<PathBuf>,
    /// See [`Program::data_beside`].
    data_beside: Vec<PathBuf>,
    /// The program's name, and the file or class that is stated.
    start_hints: (String, Option<String>),
    /// It is a checker, validator or the like.
    pub(super) is_tool: bool,
    pub name: Option<OwnName>,
    /// Only declarations are left of the jury's files, which are then not worth precompiling.
    pub(super) is_reduced: bool,
    /// The same without the jury's driver, for a program that may stand alone.
    pub(super) alone: Option<Box<Source>>,
}

impl Source {
    pub fn read(
        program: &Program,
        runtime: Runtime,
        size_limit: Option<ByteSize>,
        limits: ToolLimits,
    ) -> Result<Self, BuildError> {
        let (mut files, mut outputs) = (Vec::new(), Vec::new());
        let (mut own_size, mut own_contents) = (0, Vec::new());
        let built = built_files(program);
        for file in &built {
            let name = file.name.clone();
            if let ProgramKind::Outputs = program.kind {
                let (output, bytes) = GivenOutput::of(file, SHOWN_BYTES + 1)?;
                own_contents.push(output.digest);
                outputs.push(output);
                files.push(File { name, bytes });
                continue;
            }
            let raw = match &file.content {
                Content::InMemory(bytes) => bytes.to_vec(),
                Content::OnDisk(path) => fs::read(path).map_err(|cause| {
                    Error::Host(format!("cannot read {}: {cause}", path.display()))
                })?,
            };
            let bytes = cleaned(raw, &file.name, &runtime);
            if !file.included {
                own_size += bytes.len() as u64;
                own_contents.push(Digest::of_bytes(&bytes));
            }
            files.push(File { name, bytes });
        }
        if let (Some(limit), ProgramKind::Source(_)) = (size_limit, &program.kind)
            && own_size > limit.as_u64()
        {
            return Err(BuildError::Invalid(format!(
                "the source has {own_size} bytes; the limit is {}",
                limit.as_u64()
            )));
        }
        own_contents.sort();
        let packed = runtime.toolchain().filter(|it| is_archive(&files, it));
        let is_archive = packed.is_some();
        let renamed = match is_archive {
            true => None,
            false => rename(&mut files, &runtime)?,
        };
        let mut originals: Vec<_> =
            (built.iter().map(|it| (it.name.clone(), it.included))).collect();
        let name = program.name();
        let (mut main, mut sources, mut entry_hints) = (None, Vec::new(), None);
        if let Some(toolchain) = packed {
            let own = files.iter().zip(&built).filter(|it| !it.1.included);
            main = Some(main_archive(own.map(|it| it.0), &name, toolchain)?);
        } else if let Some(language) = runtime.language() {
            let named =
                (files.iter()).filter(|it| language.is_source(&it.name) || is_jar(&it.name));
            if named.map(|it| it.name.as_os_str().len()).sum::<usize>() > NAMES_LENGTH {
                return Err(BuildError::Invalid(format!(
                    "the names of its source files take more than {NAMES_LENGTH} bytes"
                )));
            }
            // The stated file may have got the name that its compiler demands.
            let is_stated = |it: &(PathBuf, bool)| program.entry.as_deref() == it.0.to_str();
            let stated = originals.iter().position(is_stated);
            let stated = stated.map_or(program.entry.as_deref(), |it| files[it].name.to_str());
            let layout = Layout {
                language,
                files: files
                    .iter()
                    .zip(built.iter().map(|it| it.included))
                    .collect(),
                name: &name,
                stated,
            };
            if language.uses("{main}") && language.project.is_none() {
                main = Some(layout.main_file()?);
            }
            if !language.compile.is_empty()
                || language.project.is_some()
                || language.uses("{sources}")
            {
                sources = layout.sources(main.as_deref())?;
            }
            let is_cargo = language.build_system() == Some(BuildSystem::Cargo);
            entry_hints = (language.uses("{class}") || is_cargo)
                .then(|| (name.clone(), stated.map(str::to_owned)));
            let launcher = |main: &PathBuf| family(language).launcher(main, &files);
            if let Some(launcher) = main.as_ref().filter(|_| files.len() > 1).and_then(launcher) {
                main = Some(launcher.name.clone());
                originals.push((launcher.name.clone(), true));
                files.push(launcher);
            }
        }
        let mut source = Self {
            runtime,
            files: Vec::new(),
            outputs,
            main,
            sources,
            entry_hints,
            digest: keys::joint_fingerprint(&own_contents),
            key: BuildKey::default(),
            limits,
            renamed,
            originals,
            is_archive,
            left_out: program.left_out.clone(),
            data_beside: program.data_beside.clone(),
            start_hints: (name, program.entry.clone()),
            is_tool: false,
            name: None,
            is_reduced: false,
            alone: None,
        };
        source.set_files(files);
        Ok(source)
    }

    fn set_files(&mut self, files: Vec<File>) {
        let all = files.iter().zip(&self.originals).enumerate();
        let digest = |index: usize, file: &File| {
            (self.outputs.get(index)).map_or_else(|| Digest::of_bytes(&file.bytes), |it| it.digest)
        };
        self.key = BuildKey::new(BuildInputs {
            is_script: matches!(self.runtime, Runtime::Scripted),
            toolchain: self.runtime.toolchain(),
            files: all
                .map(|(index, (it, (_, included)))| ((&*it.name, *included), digest(index, it)))
                .collect(),
            dependencies: prebuilt::executable(&self.runtime, &files)
                .map(|it| prebuilt::dependencies_digest(&it.bytes)),
            entry: (self.main.as_deref(), self.entry_hints.as_ref()),
            limits: self.limits,
            host: host::limits(self.limits.memory),
        });
        self.files = files;
    }

    /// The same program with other contents in its files.
    pub fn with_files(&self, files: Vec<File>) -> Self {
        let mut source = Self {
            alone: None,
            ..self.clone()
        };
        source.set_files(files);
        source
    }

    /// The names or sources of the binary that a project should make, the strongest first.
    pub(super) fn wanted_programs(&self) -> Vec<&str> {
        let (name, stated) = self
            .entry_hints
            .as_ref()
            .map(|it| (&*it.0, it.1.as_deref()))
            .unzip();
        let project = self.runtime.language().and_then(|it| it.project.as_ref());
        let required = project.and_then(|it| it.program.as_deref());
        [stated.flatten(), required, name]
            .into_iter()
            .flatten()
            .collect()
    }

    /// For a language whose programs start from a class.
    pub(super) fn class_layout(&self) -> Option<Layout<'_>> {
        let (name, stated) = self.entry_hints.as_ref()?;
        Some(Layout {
            language: self.runtime.language().filter(|it| it.uses("{class}"))?,
            files: self
                .files
                .iter()
                .zip(self.originals.iter().map(|it| it.1))
                .collect(),
            name,
            stated: stated.as_deref(),
        })
    }

    /// The jury's definitions win where the contestant's files have them too. `None` if there is no
    /// such clash.
    pub(super) fn without_clashes(
        &self,
        rejection: &Rejection,
    ) -> Result<Option<Self>, Unreadable> {
        let Some(language) = self.runtime.language() else {
            return Ok(None);
        };
        let (mut files, mut jurys) = (self.files.clone(), Vec::new());
        let mut own = Vec::new();
        for (file, (_, included)) in files.iter_mut().zip(&self.originals) {
            match included {
                _ if !language.is_source(&file.name) => {}
                true => jurys.extend(program::outline(file, language)?),
                false => own.push(file),
            }
        }
        if !jurys.is_empty() {
            family(language).remove_clashes(&mut own, &jurys, rejection)?;
        }
        Ok((files != self.files).then(|| self.with_files(files)))
    }

    /// Without the contestant's sources that the program does not use. `None` if it uses all.
    pub(super) fn without_unused(&self) -> Result<Option<Self>, Unreadable> {
        let is_plain = |it: &&Language| it.project.is_none() && self.sources.len() > 1;
        let Some(language) = self.runtime.language().filter(is_plain) else {
            return Ok(None);
        };
        let included = self.originals.iter().map(|it| it.1);
        let layout = Layout {
            language,
            files: self.files.iter().zip(included).collect(),
            name: &self.start_hints.0,
            stated: self.start_hints.1.as_deref(),
        };
        let unused = layout.unused_sources()?;
        let mut source = self.clone();
        let mut files = self.files.clone();
        for &index in unused.iter().rev() {
            let file = files.remove(index);
            source.sources.retain(|it| *it != file.name);
            source.left_out.push(source.originals.remove(index).0);
        }
        Ok((!unused.is_empty()).then(|| source.with_files(files)))
    }

    pub(super) fn names_jurys_first(&self) -> Vec<&Path> {
        let mut all = Vec::from_iter(self.files.iter().zip(&self.originals));
        all.sort_by_key(|(file, (_, included))| (!included, file.name.iter().count()));
        all.into_iter().map(|it| &*it.0.name).collect()
    }

    /// The files that no contestant has written.
    pub(super) fn trusted_files(&self) -> Vec<&File> {
        let files = self.files.iter().zip(&self.originals);
        let trusted =
            files.filter(|(_, (_, included))| (*included && !self.is_reduced) || self.is_tool);
        trusted.map(|it| it.0).collect()
    }

    /// The files that are too large or too many to be copied into each run's working folder.
    pub fn uncopied(&self) -> impl Iterator<Item = &Path> {
        let copied: HashSet<_> = (working_files(&self.files).map(|it| &it.name)).collect();
        let names = (self.files.iter().map(|it| &it.name)).filter(|_| self.files.len() > 1);
        names.filter(move |it| !copied.contains(it)).map(|it| &**it)
    }

    pub(super) fn files_left_out(&self) -> Option<String> {
        let names = Vec::from_iter(
            self.uncopied()
                .map(|it| text::visible(it.as_os_str().as_encoded_bytes())),
        );
        (!names.is_empty()).then(|| text::at_most(3, names))
    }

    /// What was handed in with it or beside it, and is no part of it.
    pub fn not_taken(&self) -> impl Iterator<Item = &Path> {
        self.left_out
            .iter()
            .chain(&self.data_beside)
            .map(|it| &**it)
    }

    /// The contestant's own text files, for reports.
    pub fn own_texts(&self) -> Vec<SourceFile> {
        let mut room = SHOWN_BYTES;
        let mut own: Vec<_> = (self.originals.iter().zip(&self.files))
            .filter(|((_, included), file)| !included && !file.bytes.contains(&0))
            .collect();
        // Sources come first, so that a data file does not take their room.
        own.sort_by_key(|(_, file)| {
            self.runtime
                .language()
                .is_some_and(|it| !it.is_source(&file.name))
        });
        let shown = own
            .into_iter()
            .take(SHOWN_FILES)
            .map_while(|((name, _), file)| {
                let text =
                    (room > 0).then(|| text::clipped(&text::clean_text(&file.bytes), room))?;
                room = room.saturating_sub(file.bytes.len());
                Some(SourceFile {
                    name: text::visible(name.as_os_str().as_encoded_bytes()),
                    text,
                })
            });
        shown.collect()
    }

    /// The first of the files that were handed in and are no part of it, for reports.
    pub fn left_out(&self) -> Vec<String> {
        let names = BTreeSet::from_iter(&self.left_out)
            .into_iter()
            .take(SHOWN_FILES);
        names
            .map(|it| text::visible(it.as_os_str().as_encoded_bytes()))
            .collect()
    }

    /// The names that the files were handed in with.
    pub fn original_names(&self) -> Vec<&Path> {
        self.originals.iter().map(|it| &*it.0).collect()
    }

    pub fn program_key(&self) -> ProgramKey {
        (self.key).program(self.runtime.language(), self.binary_name())
    }

    /// Has it know itself by its own name. The jury's solutions have the name of the `problem`.
    pub fn named(mut self, problem: &str, is_jurys: bool) -> Self {
        let is_prebuilt = matches!(self.runtime, Runtime::Prebuilt);
        let mut own = (self.originals.iter().zip(&self.files))
            .filter(|(it, file)| !it.1 && (!is_prebuilt || file.name == Path::new(OUTPUT)));
        let lone = own.next().filter(|_| own.next().is_none() && !is_jurys);
        let lone = lone.map(|((name, _), _)| name.clone());
        self.alone = (self.alone.take()).map(|it| Box::new(it.named(problem, is_jurys)));
        if !own_name::is_script(&self.runtime, &self.files) {
            self.name = own_name::of_binary(&self.runtime, lone.as_deref(), problem);
            return self;
        }
        if let [file] = &self.files[..] {
            let name = own_name::of_script(&self.runtime, file, lone.as_deref(), problem);
            let (bytes, plain) = (file.bytes.clone(), file.name.clone());
            (self.sources.iter_mut().filter(|it| **it == plain)).for_each(|it| *it = name.clone());
            if let Some((inside, _)) = &mut self.renamed {
                *inside = name.to_string_lossy().into_owned();
            }
            self.main = Some(name.clone());
            self.set_files(vec![File { name, bytes }]);
        }
        let main = (self.files.iter()).find(|it| Some(&it.name) == self.main.as_ref());
        self.name = (main.is_some_and(own_name::needs_link)).then_some(OwnName::LinkedScript);
        self
    }

    /// For another build of the same program.
    pub fn named_like(self, first: &Self) -> Self {
        let script = first.main.as_deref().map(stem_of);
        match first.binary_name().or(script.as_deref()) {
            Some(name) => self.named(name, true),
            None => self,
        }
    }

    fn binary_name(&self) -> Option<&str> {
        match &self.name {
            Some(OwnName::Binary(name)) => Some(name),
            _ => None,
        }
    }

    /// `command` is the compiler's or the built program's, and `files` is its program folder.
    pub(super) fn executable(
        &self,
        command: Vec<String>,
        files: Vec<File>,
        class: Option<String>,
    ) -> Executable {
        let files = if self.outputs.is_empty() {
            files
        } else {
            Vec::new()
        };
        Executable {
            key: self.program_key(),
            name: self.name.clone().filter(|_| !files.is_empty()),
            outputs: self.outputs.clone(),
            hidden: Vec::new(),
            runtime: self.runtime.clone(),
            command,
            submitted: (self.originals.iter().zip(&self.files))
                .filter(|_| !files.is_empty())
                .map(|((name, _), file)| File {
                    name: name.clone(),
                    bytes: file.bytes.clone(),
                })
                .collect(),
            files,
            sources: self.sources.clone(),
            classpath: self.classpath(),
            main: self.main.clone(),
            class,
        }
    }

    /// The jury's jars come first, so that their classes win.
    fn classpath(&self) -> Vec<PathBuf> {
        let jars = |wanted: bool| {
            (self.files.iter().zip(&self.originals))
                .filter(move |(file, (_, included))| *included == wanted && is_jar(&file.name))
                .map(|(file, _)| file.name.clone())
        };
        let configured = self.runtime.language().into_iter();
        let configured = configured.flat_map(|it| it.installation.classpath.clone());
        let built = self.runtime.language().filter(|it| it.uses("{output}.jar"));
        let built = built.map_or(PathBuf::new(), |_| format!("{OUTPUT}.jar").into());
        let data = (self.files.iter()).filter(|it| {
            (self.runtime.language()).is_some_and(|language| !language.is_source(&it.name))
        });
        let folders = data.flat_map(|it| it.name.ancestors().skip(1));
        let resources = BTreeSet::from_iter(
            folders
                .filter(|it| is_resource_folder(it))
                .map(Path::to_owned),
        );
        (jars(true)
            .chain(configured)
            .chain([built])
            .chain(resources)
            .chain(jars(false)))
        .collect()
    }

    /// Gives a compiler's message the name that the author knows the file by.
    pub fn with_original_names(&self, message: &str) -> String {
        let Some((inside, own)) = &self.renamed else {
            return message.to_owned();
        };
        // The message also quotes code, in which `domain.count` must stay as it is.
        let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
        let (mut named, mut copied) = (String::new(), 0);
        for (start, _) in message.match_indices(inside) {
            let end = start + inside.len();
            if !message[..start].ends_with(is_in_word) && !message[end..].starts_with(is_in_word) {
                let before = &message[copied..start];
                named.extend([before.strip_suffix("./").unwrap_or(before), own]);
                copied = end;
            }
        }
        named + &message[copied..]
    }
}

/// Undoes what an editor on Windows adds and a compiler or the kernel would trip over.
fn cleaned(raw: Vec<u8>, name: &Path, runtime: &Runtime) -> Vec<u8> {
    let clean = match runtime {
        Runtime::Language(toolchain)
            if family(&toolchain.language).needs_byte_order_mark(&toolchain.language)
                && raw.starts_with("\u{feff}".as_bytes()) =>
        {
            Cow::Borrowed(&raw[..])
        }
        _ if BuildSystem::Make.is_build_file(name) && !raw.contains(&0) => text::clean_text(&raw),
        Runtime::Language(toolchain)
            if toolchain.language.is_source(name)
                || name.extension().is_none()
                || family(&toolchain.language).is_header(name) =>
        {
            let clean = text::clean_source(&raw);
            let language = &toolchain.language;
            let recoded = language
                .is_source(name)
                .then(|| family(language).recoded(&clean));
            recoded.flatten().map_or(clean, Cow::Owned)
        }
        Runtime::Prebuilt
            if raw
                .strip_prefix("\u{feff}".as_bytes())
                .unwrap_or(&raw)
                .starts_with(b"#!")
                && !raw.contains(&0) =>
        {
            text::clean_text(&raw)
        }
        _ => Cow::Borrowed(&raw[..]),
    };
    if std::ptr::eq(&*clean, &raw[..]) {
        raw
    } else {
        clean.into_owned()
    }
}
