//! Runs a compiler, and says what came of it.

use std::path::Path;

use super::prebuilt::{self, why_not_executable};
use super::recipe::{PENDING, is_compiled};
use super::{BuildError, Source};
use crate::error::Error;
use crate::language::messages::refused_memory;
use crate::language::{Recipe, family, jvm};
use crate::model::{BuildSystem, Language, Rejection, SandboxKind};
use crate::run::{Collect, Input, OUTPUT, Pool, Reservation, Run, RunOutput, exit, host, tool};
use crate::sandbox::{Exit, File};
use crate::store::BuildInfo;
use crate::text;

const MESSAGE_LIMIT: usize = 4 << 10;
/// How much of a compiler's standard output is read, and how many errors are kept.
const OUTPUT_LIMIT: usize = 4 << 20;
const MOST_ERRORS: usize = 50;

/// Refuses a prebuilt file that this host could never execute.
pub(super) fn check_prebuilt(source: &Source) -> Result<(), BuildError> {
    if let Some(file) = prebuilt::executable(&source.runtime, &source.files)
        && let Some(what) = why_not_executable(&file.bytes)
    {
        return Err(BuildError::Invalid(format!(
            "the file {what}: hand in a Linux {} executable, or a source file with its extension",
            std::env::consts::ARCH
        )));
    }
    Ok(())
}

/// The files that the compiler leaves when it is given `files`: all visible ones, or those in the
/// folder `only`.
pub(super) fn run_compiler<'a>(
    pool: &Pool,
    source: &Source,
    recipe: &Recipe,
    files: impl Iterator<Item = &'a File> + Clone,
    only: Option<&Path>,
) -> Result<Vec<File>, BuildError> {
    let wanted = || match only {
        Some(folder) => Collect::Named(vec![folder]),
        None => Collect::Visible(source.limits.output),
    };
    let output = run_to_success(pool, source, recipe, files, wanted)?;
    if only.is_none() && output.files_size > source.limits.output {
        return Err(BuildError::Invalid(too_large(source)));
    }
    Ok(output.files)
}

/// What a build tool prints when it is asked about `files`.
pub(super) fn ask_compiler<'a>(
    pool: &Pool,
    source: &Source,
    recipe: &Recipe,
    files: impl Iterator<Item = &'a File> + Clone,
) -> Result<Vec<u8>, BuildError> {
    let output = run_to_success(pool, source, recipe, files, || Collect::Nothing)?;
    Ok(output.stdout.to_vec())
}

fn run_to_success<'a, 'b>(
    pool: &Pool,
    source: &Source,
    recipe: &Recipe,
    files: impl Iterator<Item = &'a File> + Clone,
    wanted: impl Fn() -> Collect<'b>,
) -> Result<RunOutput, BuildError> {
    let compiler = source.executable(recipe.command.clone(), Vec::new(), None);
    let run = |reservation, collect| {
        let run = Run {
            files: (files.clone().map(|it| it as &File).chain(&recipe.support))
                .map(|file| (&*file.name, Input::Bytes(&file.bytes)))
                .collect(),
            collect,
            ..tool::run(&compiler, source.limits)
        };
        pool.with_worker(reservation, |worker| worker.run(&run))
    };
    // A Makefile can imitate a failing host, so only what does not happen again is the host's doing.
    let output = match run(Reservation::Memory(source.limits.memory), wanted()) {
        Ok(output) if !exit::killed_from_outside(&output.stats) => Ok(output),
        Ok(_) | Err(Error::Host(_)) => run(Reservation::Exclusive, wanted()),
        Err(error) => Err(error),
    };
    let output = match output {
        Err(Error::Host(cause)) if run(Reservation::Exclusive, Collect::Nothing).is_ok() => {
            let message = format!("the build left files that cannot be read: {cause}");
            return Err(BuildError::Invalid(message));
        }
        other => other?,
    };
    if output.stats.exit != Exit::Code(0)
        || tool::passed_limit(&output.stats, source.limits).is_some()
    {
        return Err(failure(source, &output, pool.sandbox));
    }
    Ok(output)
}

/// Finds what the compiled `files` start from.
pub(super) fn inspect(source: &Source, files: &[File]) -> Result<BuildInfo, BuildError> {
    let mut info = BuildInfo::default();
    match (source.runtime.language(), source.class_layout()) {
        _ if !is_compiled(source) => {}
        (_, Some(layout)) => {
            let new = Vec::from_iter(files.iter().filter(|it| !source.files.contains(it)));
            info.main_class = Some(layout.main_class(&jvm::classes(&new))?);
        }
        (Some(language), _) => check_executable(language, files)?,
        _ if !files.iter().any(|file| file.name == Path::new("run")) => {
            return Err(BuildError::Invalid("the build script made no `run`".into()));
        }
        _ => {}
    }
    Ok(info)
}

/// A source can make its compiler write a library, or nothing, in place of a program.
fn check_executable(language: &Language, files: &[File]) -> Result<(), BuildError> {
    let name = match language.run[0].strip_prefix("{dir}/") {
        Some(name) if !name.contains('{') => name,
        _ if language.is_native() => OUTPUT,
        _ => return Ok(()),
    };
    let message = match files.iter().find(|file| file.name == Path::new(name)) {
        Some(file) => match why_not_executable(&file.bytes) {
            Some(what) => format!("the build made no program: its output {what}"),
            None => return Ok(()),
        },
        None if language.lists_sources() && !language.compile.concat().contains("{output}") => {
            let id = &language.id;
            let cause = format!(
                "the {id} compile command succeeded without writing {}",
                language.run[0]
            );
            return Err(Error::Host(cause).into());
        }
        None => format!("the build made no program called {name}"),
    };
    Err(BuildError::Invalid(message))
}

fn too_large(source: &Source) -> String {
    format!(
        "the compiler passed its output size limit of {}",
        text::size(source.limits.output)
    )
}

fn failure(source: &Source, output: &RunOutput, sandbox: SandboxKind) -> BuildError {
    let (stats, limits) = (&output.stats, source.limits);
    let printed = String::from_utf8_lossy(text::head(&output.stdout, OUTPUT_LIMIT));
    let stderr = &stats.stderr;
    let read = |stderr: &str| match source.runtime.language() {
        Some(language) => family(language).read_compiler(format!("{printed}{stderr}")),
        None => Rejection {
            message: format!("{printed}{stderr}"),
            errors: Vec::new(),
        },
    };
    let Rejection {
        message: said,
        mut errors,
    } = read(&String::from_utf8_lossy(&stderr.head));
    // Warnings may have filled the start of standard error.
    if errors.is_empty() {
        errors = read(&stderr.text()).errors;
    }
    errors.truncate(MOST_ERRORS);
    let said = said.into_bytes();
    // Compilers quote the source, which may say anything.
    let mentions = |words: &str| {
        let is_in = |text: &[u8]| memchr::memmem::find(text, words.as_bytes()).is_some();
        is_in(&said) && !source.files.iter().any(|file| is_in(&file.bytes))
    };
    let cause = match tool::passed_limit(stats, limits) {
        Some(limit) => format!("the compiler {limit}\n"),
        None if host::FILE_TOO_LARGE.into_iter().any(mentions) => too_large(source) + "\n",
        None if said.is_empty() => format!("the compiler {}", exit::describe(stats.exit)),
        None => String::new(),
    };
    if !cause.is_empty() {
        errors.clear();
    }
    let message = (cause + &text::clipped(&said, MESSAGE_LIMIT))
        .trim_end()
        .to_owned();
    // With namespaces the folder is the build's own, so only the build can have filled it.
    let disk_is_full = sandbox != SandboxKind::Namespaces
        && output.free_space.is_some_and(|free| free < limits.output);
    let was_starved = stats.killed.is_some() && tool::host_was_at_fault(stats, limits);
    // A compiler runs none of the submission's code, so that cannot have sent a signal.
    let runs_own_code = (source.runtime.language()).is_some_and(|it| !it.lists_sources());
    let was_killed = exit::killed_from_outside(stats) && !runs_own_code;
    // Go starts the sentence with a small letter.
    let lacks_space = disk_is_full && mentions("space left on device");
    if was_starved || was_killed || lacks_space {
        return Error::Host(format!("the host could not finish compiling: {message}")).into();
    }
    // An error that the compiler finds in the source is the source's under any limit.
    let lacks_memory = errors.is_empty() || refused_memory(&message).is_some_and(mentions);
    if let Some(hard) = host::allocation_limits().filter(|_| lacks_memory && stats.killed.is_none())
    {
        return Error::Host(format!("{}: {hard}: {message}", host::HARD_LIMIT)).into();
    }
    let system = source.runtime.language().and_then(Language::build_system);
    if system == Some(BuildSystem::CMake) && stats.exit == Exit::Code(PENDING) {
        // The judge's own words come first, and quote no file.
        return BuildError::Ambiguous(message.lines().next().unwrap_or_default().to_owned());
    }
    if stats.used_tmp {
        return Error::Host(host::USED_TMP.into()).into();
    }
    BuildError::Rejected(Rejection { message, errors })
}
