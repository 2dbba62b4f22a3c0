//! Builds programs through the cache, and tells a broken toolchain from a broken program.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use bytesize::ByteSize;
use parking_lot::Mutex;

use super::compile::{check_prebuilt, inspect, run_compiler};
use super::crates::CompiledCrates;
use super::precompiled::Precompiled;
use super::probe::{Probes, broken_toolchain, probe};
use super::recipe::{is_compiled, recipe, run_command};
use super::startup::{Prepared, SHARED_TIME_FACTOR};
use super::{BuildError, Source, StartupCache, Toolchains, cargo, prebuilt};
use crate::error::{Error, Result};
use crate::language::messages::may_depend_on_host;
use crate::language::{Recipe, family};
use crate::model::{BuildSystem, Language, Program, SandboxKind, ToolLimits, Toolchain};
use crate::run::{COPIED_BYTES, COPIED_FILES, Executable, Pool, Runtime, exit, tool};
use crate::sandbox::{Exit, File};
use crate::store::{BuildInfo, Store};
use crate::text;

pub struct Builder {
    pub toolchains: Toolchains,
    pool: Arc<Pool>,
    store: Arc<Store>,
    startup: Option<StartupCache>,
    crates: CompiledCrates,
    precompiled: Precompiled,
    probes: Mutex<Vec<(Arc<Language>, Arc<Probes>)>>,
    /// Each with whether it has been handed out.
    warnings: Mutex<BTreeMap<String, bool>>,
}

/// A source that compiles. Its files stay in the store until a run needs them.
pub struct Build {
    pub source: Source,
    pub info: BuildInfo,
    executable: OnceLock<Executable>,
}

impl Builder {
    /// The pool's sandboxes must show the folder of `startup`.
    pub fn new(
        toolchains: Toolchains,
        pool: Arc<Pool>,
        store: Arc<Store>,
        startup: Option<StartupCache>,
    ) -> Self {
        Self {
            toolchains,
            pool,
            store,
            startup,
            crates: CompiledCrates::default(),
            precompiled: Precompiled::default(),
            probes: Mutex::default(),
            warnings: Mutex::default(),
        }
    }

    pub fn read(
        &self,
        program: &Program,
        size_limit: Option<ByteSize>,
        limits: ToolLimits,
    ) -> Result<Source, BuildError> {
        let runtime = self.toolchains.runtime(program)?;
        let mut source = Source::read(program, runtime.clone(), size_limit, limits)?;
        if let Some(language) = program.language().filter(|_| program.may_stand_alone) {
            let mut alone = program.clone();
            (alone.files).retain(|it| !it.included || !language.is_source(&it.name));
            alone.entry = None;
            source.alone = Source::read(&alone, runtime, size_limit, limits)
                .ok()
                .map(Box::new);
        }
        if let Some(names) = source.files_left_out() {
            let warning = format!(
                "{}: it cannot open {names} by name, since only {} in {COPIED_FILES} files are \
                 copied into a program's working folder",
                text::visible(program.path.as_os_str().as_encoded_bytes()),
                text::size(ByteSize(COPIED_BYTES as u64))
            );
            self.warnings.lock().entry(warning).or_default();
        }
        Ok(source)
    }

    /// Those that have come up since the last call.
    pub fn take_warnings(&self) -> Vec<String> {
        let mut warnings = self.warnings.lock();
        let new = (warnings.iter_mut())
            .filter_map(|(warning, taken)| (!std::mem::replace(taken, true)).then_some(warning));
        new.cloned().collect()
    }

    /// Whether building this source would start no compiler.
    pub fn is_cached(&self, source: &Source) -> Result<bool> {
        Ok(self.store.get(source.key.result())?.is_some())
    }

    /// A source that is rejected is tried without the files that its program does not use, and
    /// then, if it may stand alone, without the jury's.
    pub fn build(&self, mut source: Source) -> Result<Build, BuildError> {
        let alone = source.alone.take();
        let mut built = self.build_without_clashes(&mut source);
        if let Err(BuildError::Rejected(_)) = &built
            && let Some(mut smaller) = source.without_unused()?
        {
            match self.build_without_clashes(&mut smaller) {
                Err(BuildError::Rejected(_) | BuildError::Invalid(_)) => {}
                other => (source, built) = (smaller, other),
            }
        }
        if let (Err(BuildError::Rejected(_) | BuildError::Invalid(_)), Some(alone)) =
            (&built, alone)
        {
            match self.build_as_it_is(&alone) {
                Err(BuildError::Rejected(_) | BuildError::Invalid(_)) => {}
                other => (source, built) = (*alone, other),
            }
        }
        if let Err(BuildError::Rejected(rejection)) = &mut built {
            rejection.message = source.with_original_names(&rejection.message);
        }
        let (info, files) = built?;
        let executable =
            files.map(|it| source.executable(run_command(&source), it, info.main_class.clone()));
        Ok(Build {
            source,
            info,
            executable: executable.map_or_else(OnceLock::new, OnceLock::from),
        })
    }

    /// A source that is rejected is tried without what clashes with the jury's files.
    fn build_without_clashes(
        &self,
        source: &mut Source,
    ) -> Result<(BuildInfo, Option<Vec<File>>), BuildError> {
        let built = self.build_as_it_is(source);
        if let Err(BuildError::Rejected(rejection)) = &built
            && let Some(changed) = source.without_clashes(rejection)?
        {
            *source = changed;
            return self.build_as_it_is(source);
        }
        built
    }

    /// With its files, if it had to be compiled.
    fn build_as_it_is(
        &self,
        source: &Source,
    ) -> Result<(BuildInfo, Option<Vec<File>>), BuildError> {
        check_prebuilt(source)?;
        let known = match is_compiled(source) {
            true => self.store.get(source.key.result())?,
            false => Some(Ok(BuildInfo::default())),
        };
        match known {
            Some(known) => Ok((known.map_err(BuildError::Rejected)?, None)),
            None => self
                .compile(source)
                .map(|(info, files)| (info, Some(files))),
        }
    }

    pub fn executable<'a>(&self, build: &'a Build) -> Result<&'a Executable, BuildError> {
        let Build {
            source,
            info,
            executable,
        } = build;
        // Otherwise this would look like an executable that names a bad interpreter.
        let uses_temp_dir = self.pool.sandbox != SandboxKind::Namespaces;
        if uses_temp_dir && source.runtime.starts_own_file() && prebuilt::temp_dir_is_noexec() {
            let cause = "TMPDIR is mounted noexec: set it to a folder in which programs can run";
            return Err(Error::Host(cause.into()).into());
        }
        if let Some(executable) = executable.get() {
            return Ok(executable);
        }
        let files = match is_compiled(source) {
            true => self.store.get(source.key.files())?,
            false => Some(source.files.clone()),
        };
        let files = files.map_or_else(|| self.compile(source).map(|built| built.1), Ok)?;
        Ok(executable
            .get_or_init(|| source.executable(run_command(source), files, info.main_class.clone())))
    }

    /// Builds a source and loads its files.
    pub fn load(&self, source: Source) -> Result<Executable, BuildError> {
        let build = self.build(source)?;
        self.executable(&build)?;
        Ok(build.executable.into_inner().expect("it was just loaded"))
    }

    /// As [`Self::load`], for one of many programs that are not worth storing.
    pub fn load_unstored(&self, source: &Source) -> Result<Executable, BuildError> {
        let (info, files) = self.compile_uncached(source)?;
        Ok(source.executable(run_command(source), files, info.main_class))
    }

    /// Builds a checker, interactor, validator or generator.
    pub fn tool(&self, program: &Program, limits: ToolLimits) -> Result<Executable> {
        let built = self.read(program, None, limits).and_then(|mut source| {
            source.is_tool = true;
            self.load(source)
        });
        built.map_err(|error| error.of_jury(program))
    }

    /// Compiles the language's empty program.
    pub fn check_compiler(&self, toolchain: &Arc<Toolchain>, limits: ToolLimits) -> Result<()> {
        let language = &toolchain.language;
        if language.probe.source.is_empty() || language.probe.needs_build_file {
            return Ok(());
        }
        self.probes(language).compiles.get(|| {
            let built = probe(toolchain, limits).and_then(|probe| self.compile_uncached(&probe));
            built
                .map(drop)
                .map_err(|error| broken_toolchain(language, error))
        })
    }

    /// Runs the language's empty program, which shows a broken interpreter or virtual machine.
    pub fn check_runtime(&self, toolchain: &Arc<Toolchain>, limits: ToolLimits) -> Result<()> {
        let language = &toolchain.language;
        let has_runtime = !language.is_native() || language.sanitize;
        if language.probe.source.is_empty() || language.probe.needs_build_file || !has_runtime {
            return Ok(());
        }
        self.probes(language).runs.get(|| {
            let program = match probe(toolchain, limits).and_then(|probe| self.load(probe)) {
                Ok(program) => program,
                Err(BuildError::Other(Error::Cancelled)) => return Err(Error::Cancelled),
                // The submission did build, so this shows nothing about its crash.
                Err(_) => return Ok(()),
            };
            let stats = self.pool.run(&tool::run(&program, limits))?.stats;
            if stats.exit == Exit::Code(0) || stats.killed.is_some() {
                return Ok(());
            }
            Err(Error::Host(format!(
                "even an empty {0} program {2}. Check `run` under \
                 [languages.{0}] in judge.toml, or set `probe = \"\"` there. It said: {1}",
                language.id,
                text::clipped(stats.stderr.head.trim_ascii(), 300),
                exit::describe(stats.exit)
            )))
        })
    }

    fn compile(&self, source: &Source) -> Result<(BuildInfo, Vec<File>), BuildError> {
        let built = self.compile_uncached(source);
        match &built {
            Ok((info, files)) => {
                self.store.put(source.key.files(), files);
                self.store.put(source.key.result(), &Ok(info.clone()));
            }
            Err(BuildError::Rejected(rejection)) => {
                if let Runtime::Language(toolchain) = &source.runtime {
                    self.check_compiler(toolchain, source.limits)?;
                }
                if !may_depend_on_host(&rejection.message) {
                    self.store.put(source.key.result(), &Err(rejection.clone()));
                }
            }
            Err(_) => {}
        }
        built
    }

    fn compile_uncached(&self, source: &Source) -> Result<(BuildInfo, Vec<File>), BuildError> {
        let crates = (self.crates).provide(source, self.startup.as_ref(), &self.pool)?;
        let is_cargo = |it: &&Language| it.build_system() == Some(BuildSystem::Cargo);
        let built = match (source.runtime.language().filter(is_cargo), recipe(source)) {
            (Some(language), _) => cargo::build(&self.pool, source, language, &crates),
            (None, Some(mut recipe)) => {
                recipe.command.extend(crates.flags()?);
                let rest =
                    (self.precompiled).apply(source, &mut recipe, &self.pool, &self.store)?;
                self.compile_in_any_dialect(&rest, recipe)
            }
            (None, None) => return Ok((BuildInfo::default(), source.files.clone())),
        };
        crates.check_still_there()?;
        let files = built?;
        Ok((inspect(source, &files)?, files))
    }

    /// Of two rejections, the one with fewer errors is about the dialect that the author meant.
    fn compile_in_any_dialect(
        &self,
        source: &Source,
        mut recipe: Recipe,
    ) -> Result<Vec<File>, BuildError> {
        let built = self.compile_with(source, &recipe);
        let language = source.runtime.language();
        if let Err(BuildError::Rejected(first)) = &built
            && let Some((newer, older)) = language.and_then(|it| family(it).older_dialect(it))
            && let Some(word) = recipe.command.iter_mut().find(|it| *it == newer)
        {
            *word = older.into();
            match self.compile_with(source, &recipe) {
                Err(BuildError::Rejected(second))
                    if (1..=second.errors.len()).contains(&first.errors.len()) => {}
                second => return second,
            }
        }
        built
    }

    fn compile_with(&self, source: &Source, plain: &Recipe) -> Result<Vec<File>, BuildError> {
        let cache = match &source.runtime {
            Runtime::Language(toolchain) => self.compiler_cache(toolchain, source.limits)?,
            Runtime::Prebuilt | Runtime::Scripted => Arc::default(),
        };
        let files = source.files.iter().chain(cache.iter());
        let speedup = Prepared::of(source, self.startup.as_ref(), &self.pool)?;
        let mut fast = plain.clone();
        fast.command.extend(speedup.flags.clone());
        let needed = (files.clone()).filter(|file| speedup.replaced != Some(&file.name));
        match run_compiler(&self.pool, source, &fast, needed, None) {
            Err(BuildError::Rejected(it)) if speedup.may_explain(&it.message) => {
                run_compiler(&self.pool, source, plain, files, None)
            }
            built => built,
        }
    }

    fn probes(&self, language: &Arc<Language>) -> Arc<Probes> {
        let mut all = self.probes.lock();
        if let Some((_, probes)) = all.iter().find(|(known, _)| known == language) {
            return probes.clone();
        }
        let probes = Arc::<Probes>::default();
        all.push((language.clone(), probes.clone()));
        probes
    }

    /// The files that every build in this language starts with. They come from no submission.
    fn compiler_cache(
        &self,
        toolchain: &Arc<Toolchain>,
        limits: ToolLimits,
    ) -> Result<Arc<Vec<File>>> {
        let language = &toolchain.language;
        let Some(folder) = language
            .probe
            .cache
            .as_ref()
            .filter(|_| !language.compile.is_empty())
        else {
            return Ok(Arc::default());
        };
        let fill = || {
            let probe = probe(
                toolchain,
                ToolLimits {
                    time: limits.time * SHARED_TIME_FACTOR,
                    ..limits
                },
            )?;
            if let Some(files) = self.store.get(probe.key.compiler_cache())? {
                return Ok(files);
            }
            let recipe = recipe(&probe).unwrap_or_default();
            let files = run_compiler(
                &self.pool,
                &probe,
                &recipe,
                probe.files.iter(),
                Some(folder),
            )?;
            self.store.put(probe.key.compiler_cache(), &files);
            Ok(files)
        };
        self.probes(language).cache.get(|| {
            fill()
                .map(Arc::new)
                .map_err(|error| broken_toolchain(language, error))
        })
    }
}
