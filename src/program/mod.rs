//! Turns a file or a folder into a program: its language, its files, the jury's additions, and where
//! it starts.

mod beside;
mod choice;
mod entry;
mod files;
mod identify;
mod imports;
mod module_name;
mod needed;
mod neighbours;
mod other_mains;
mod outputs;
mod policy;
mod project;
mod role;
mod selection;
#[cfg(test)]
mod tests;
mod unpack;
mod workspace;

use std::path::{Path, PathBuf};

use crate::input::LoadError;
use crate::input::files::paths_in;
use crate::input::names::stem_of;
use crate::language::{family, is_installed_package};
use crate::model::{
    Content, InvalidSubmission, Languages, Problem, Program, ProgramFile, ProgramKind, TaskType,
};

pub use beside::with_own_headers;
pub use entry::{EntryError, Layout};
pub use files::{LinkPolicy, content_of, list_files, list_files_without, pending};
use identify::identify;
pub use identify::{entry_point, interpreter, languages_of, with_variant};
pub use imports::{needed_files, normalised, outline, outline_of};
pub use module_name::wanted_modules;
pub use needed::Uses;
pub use neighbours::needed_neighbours;
use other_mains::without_other_mains;
pub use outputs::outputs;
use outputs::read_outputs;
use policy::{apply_policy, tested_kind};
pub use policy::{as_reference, included_files, missing_driver, why_not_allowed, with_included};
pub use project::project_entries;
pub use role::{Role, is_packed};
pub use selection::{draft_marks, file_pattern, is_tool};
pub use unpack::unpack;
pub use workspace::Workspace;

/// `path` itself is trusted; links beneath it may not leave it.
pub fn submission_program(
    path: &Path,
    problem: &Problem,
    languages: &Languages,
) -> Result<Program, InvalidSubmission> {
    handed_in(path, LinkPolicy::Within(path), problem, languages)
}

/// As [`submission_program`], for an author who names any part of a Cargo project.
pub fn authors_program(
    path: &Path,
    problem: &Problem,
    languages: &Languages,
) -> Result<Program, InvalidSubmission> {
    if let Some(workspace) = Workspace::around(path) {
        let program = submission_program(&workspace.root, problem, languages)?;
        if program.language().is_some_and(|it| it.project.is_some()) {
            return workspace.complete(program);
        } else if problem.language_policy.test_runner.is_some() {
            return Ok(program);
        }
    }
    submission_program(path, problem, languages)
}

/// Neither `path` nor anything beneath it may lead out of the contestant's folder, `contestant_dir`.
pub fn contestants_program(
    path: &Path,
    contestant_dir: &Path,
    problem: &Problem,
    languages: &Languages,
) -> Result<Program, InvalidSubmission> {
    let links = LinkPolicy::Within(contestant_dir);
    let inside = path.strip_prefix(contestant_dir).unwrap_or(path);
    if path.parent() != Some(contestant_dir) || path.is_symlink() {
        links.resolve(path, inside)?;
    }
    workspace::with_own_packages(handed_in(path, links, problem, languages)?, contestant_dir)
}

fn handed_in(
    path: &Path,
    links: LinkPolicy,
    problem: &Problem,
    languages: &Languages,
) -> Result<Program, InvalidSubmission> {
    match problem.task {
        TaskType::OutputOnly => read_outputs(path, links, problem),
        // The jury's packages serve, and Jest alone has more files than a program may.
        TaskType::UnitTests(_) => {
            let files = list_files_without(path, links, is_installed_package)?;
            from_files(path, files, problem, languages)
        }
        _ => from_files(path, list_files(path, links)?, problem, languages),
    }
}

/// One program from several of a contestant's files and folders. It is known by `path`.
pub fn loose_program(
    path: &Path,
    parts: &[&Path],
    problem: &Problem,
    languages: &Languages,
) -> Result<Program, InvalidSubmission> {
    if let TaskType::OutputOnly = problem.task {
        return submission_program(path, problem, languages);
    }
    let mut files = Vec::new();
    for part in parts {
        files.extend(neighbours::loose_files(part)?);
        files::check_size(&files)?;
    }
    from_files(path, files, problem, languages)
}

fn from_files(
    path: &Path,
    mut files: Vec<ProgramFile>,
    problem: &Problem,
    languages: &Languages,
) -> Result<Program, InvalidSubmission> {
    let policy = &problem.language_policy;
    let languages = policy.languages.as_ref().unwrap_or(languages);
    unpack(&mut files, &problem.id, languages)?;
    let left_out = selection::select(&mut files, problem, languages)?;
    let is_named = |it: &ProgramFile| {
        languages.of_file(&it.name).is_some() && stem_of(&it.name).eq_ignore_ascii_case(&problem.id)
    };
    // A lone source that was taken with its neighbours is where the program starts.
    let name = (languages.of_file(path).is_none() && files.iter().any(is_named))
        .then(|| problem.id.clone());
    let program = match tested_kind(&files, policy, languages) {
        Some(kind) => unstarted(path, name, kind, files),
        None => read(path, name, files, languages, &policy.entry)?,
    };
    let program = Program {
        left_out,
        ..program
    };
    apply_policy(without_other_mains(program, policy)?, problem)
}

/// A checker, a validator or the like, which may also be a folder with a `build` or `run` script.
pub fn jury_program(path: &Path, languages: &Languages) -> Result<Program, String> {
    if !has_scripts(path) {
        let program = list_files(path, LinkPolicy::Anywhere)
            .and_then(|it| read(path, None, it, languages, &[]));
        let mut program = program.map_err(|invalid| invalid.reason)?;
        // The jury's solution to a Make or Cargo problem may be a plain file.
        if let ProgramKind::Source(language) = &mut program.kind
            && language.project.is_some()
            && path.is_file()
        {
            *language = language.without_project().into();
        }
        return with_headers(program).map_err(|error| error.to_string());
    }
    Ok(Program {
        path: path.to_owned(),
        kind: ProgramKind::Scripted,
        files: list_files(path, LinkPolicy::Anywhere).map_err(|invalid| invalid.reason)?,
        entry: None,
        may_stand_alone: false,
        data_beside: Vec::new(),
        name: None,
        left_out: Vec::new(),
    })
}

/// A lone file gets the headers that lie beside it, such as `testlib.h`.
pub fn with_headers(mut program: Program) -> Result<Program, LoadError> {
    if let Some(family) = program.language().map(|it| family(it))
        && !family.headers().is_empty()
        && program.path.is_file()
        && let Some(dir) = program.path.parent()
    {
        let is_header = |path: &PathBuf| family.is_header(path) && path.is_file();
        // The folder of a bare file name is empty.
        let headers = paths_in(&Path::new(".").join(dir))?
            .into_iter()
            .filter(is_header);
        program.files.extend(headers.map(|path| ProgramFile {
            name: path.file_name().unwrap_or_default().into(),
            content: Content::OnDisk(path),
            included: true,
        }));
        program.files.sort_by_key(|file| file.name.clone());
    }
    Ok(program)
}

pub fn has_scripts(path: &Path) -> bool {
    path.join("build").is_file() || path.join("run").is_file()
}

fn read(
    path: &Path,
    name: Option<String>,
    mut files: Vec<ProgramFile>,
    languages: &Languages,
    entry: &[String],
) -> Result<Program, InvalidSubmission> {
    let named = name.as_ref().map_or(path, Path::new);
    let kind = identify(named, &mut files, languages, entry)?;
    if let Some(system) = kind.language().and_then(|it| it.build_system()) {
        project::complete(&mut files, path, system)?;
    }
    Ok(unstarted(path, name, kind, files))
}

/// With nothing said of where it starts.
fn unstarted(
    path: &Path,
    name: Option<String>,
    kind: ProgramKind,
    files: Vec<ProgramFile>,
) -> Program {
    Program {
        path: path.to_owned(),
        kind,
        files,
        entry: None,
        may_stand_alone: false,
        data_beside: Vec::new(),
        name,
        left_out: Vec::new(),
    }
}

/// As [`jury_program`], for the reference or an example solution.
pub fn jury_solution(
    path: &Path,
    problem: &Problem,
    languages: &Languages,
) -> Result<Program, String> {
    let policy = &problem.language_policy;
    if policy.test_runner.is_some() {
        let files = list_files(path, LinkPolicy::Anywhere).map_err(|invalid| invalid.reason)?;
        if let Some(kind) = tested_kind(&files, policy, languages) {
            return with_headers(unstarted(path, None, kind, files)).map_err(|it| it.to_string());
        }
    }
    jury_program(path, languages)
}

/// A problem's unit tests with nothing of a submission's but these empty files.
pub fn tests_alone(problem: &Problem, empty: Vec<PathBuf>) -> Option<Program> {
    let language = problem.test_language()?.clone();
    let file = |name| ProgramFile {
        name,
        content: Content::InMemory([].into()),
        included: false,
    };
    let mut files = problem.language_policy.included_for(&language).to_vec();
    files.extend(empty.into_iter().map(file));
    Some(Program {
        entry: problem.language_policy.test_runner.as_ref()?.entry.clone(),
        ..unstarted(
            &problem.dir.join("unit"),
            None,
            ProgramKind::Source(language),
            files,
        )
    })
}
