//! Problems and hand-ins as the releases of rules versions 1 and 2 read them. Their fingerprints
//! cover what was read, so the same files have others today.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use regex::bytes::Regex;
use toml::Table;
use walkdir::WalkDir;

use super::language_table;
use crate::input::files::is_ignored;
use crate::input::names::{extension_of, folder_name};
use crate::model::{
    Content, Contest, InvalidSubmission, Language, Languages, Problem, Program, ProgramFile,
    ProgramKind, Submission, TaskType,
};
use crate::program::{
    LinkPolicy, content_of, languages_of, list_files, with_included, with_variant,
};

const LATER_LANGUAGES: [&str; 5] = ["csharp", "haskell", "pascal", "pypy", "ruby"];
const MOST_FILES: usize = 2000;

/// Without what the judge has since come to supply by itself. `settings` is `judge.toml`.
pub fn problem(problem: &Problem, settings: &Table) -> Problem {
    let mut problem = problem.clone();
    let interactor = match &mut problem.task {
        TaskType::Interactive(it) | TaskType::Communication { manager: it, .. } => Some(it),
        TaskType::MultiPass { interactor, .. } => interactor.as_mut(),
        _ => None,
    };
    for checker in problem.checkers.iter_mut().chain(interactor) {
        checker.partial_out_of = None;
    }
    let stated = settings.get("defaults").and_then(|it| it.get("processes"));
    if stated.is_none() && is_package(&problem) {
        problem.limits.processes = None;
    }
    if let Some(reference) = &mut problem.reference
        && reference.language().is_some_and(|it| it.project.is_some())
    {
        reference.entry.take_if(|it| *it == problem.id);
        (reference.files).retain(|it| !it.name.ancestors().any(is_ignored));
    }
    problem
}

fn is_package(problem: &Problem) -> bool {
    problem.dir.join("data").is_dir() && !problem.dir.join("problem.toml").exists()
}

/// The file or the whole folder, with nothing unpacked, unwrapped or left out as a draft.
pub fn program(
    submission: &Submission,
    problem: &Problem,
    contest: &Contest,
    settings: &Table,
) -> Result<Program, InvalidSubmission> {
    let policy = &problem.language_policy;
    let mut languages = policy
        .languages
        .as_ref()
        .unwrap_or(&contest.languages)
        .0
        .clone();
    languages.retain(|it| {
        !LATER_LANGUAGES.contains(&&*it.id) || language_table(settings, &it.id).is_some()
    });
    let path = contest.root.join(&submission.path);
    let mut files = files_at(&path, &contest.root)?;
    let kind = kind(&path, &files, &Languages(languages)).ok_or(InvalidSubmission {
        language: None,
        reason: String::new(),
        contestants_fault: true,
    })?;
    // Those releases refused the same languages, and had neither of the other settings.
    let is_excluded = policy.excluded.iter().any(|it| it == kind.language_id());
    if is_excluded || !policy.files.is_empty() || !policy.entry.is_empty() {
        return submission.program.clone();
    }
    if let Some(language) = kind.language() {
        drop_other_mains(&mut files, &path, language);
    }
    let program = Program {
        path,
        kind,
        files,
        name: None,
        left_out: Vec::new(),
        entry: None,
        may_stand_alone: false,
        data_beside: Vec::new(),
    };
    Ok(with_included(program, &problem.id, policy))
}

/// The folders that Maven, Gradle and CMake make were among them.
fn files_at(path: &Path, root: &Path) -> Result<Vec<ProgramFile>, InvalidSubmission> {
    let mut files = list_files(path, LinkPolicy::Within(root))?;
    let is_skipped = |it: &Path| {
        is_ignored(it)
            || ["class", "o", "pyc", "gch"].contains(&&*extension_of(it))
            || (it.ends_with("target") && it.with_file_name("Cargo.toml").exists())
            || it.join("pyvenv.cfg").is_file()
    };
    let walk = WalkDir::new(path).min_depth(1).into_iter();
    let entries = walk.filter_entry(|it| !is_skipped(it.path())).flatten();
    let plain = entries
        .take(MOST_FILES)
        .filter(|it| it.file_type().is_file());
    files.extend(plain.map(|it| ProgramFile {
        name: it.relative_path().to_owned(),
        content: Content::OnDisk(it.into_path()),
        included: false,
    }));
    files.sort_by(|left, right| left.name.cmp(&right.name));
    files.dedup_by(|left, right| left.name == right.name);
    Ok(files)
}

fn kind(path: &Path, files: &[ProgramFile], languages: &Languages) -> Option<ProgramKind> {
    let mut found = languages_of(files, languages);
    if let Some(language) = found.iter().rfind(|it| it.project.is_some()) {
        return Some(ProgramKind::Source(Arc::clone(language)));
    }
    if found.len() > 1 {
        let is_main = |it: &&ProgramFile| {
            let stem = it.name.file_stem().unwrap_or_default();
            (["main", "__main__", &folder_name(path)].iter())
                .any(|it| stem.eq_ignore_ascii_case(it))
        };
        found = languages_of(
            &Vec::from_iter(files.iter().filter(is_main).cloned()),
            languages,
        );
    }
    match (&found[..], files) {
        ([only], _) => {
            let language = with_variant(Arc::clone(only), path, files, languages);
            Some(ProgramKind::Source(language))
        }
        ([], [file]) => {
            let is_elf = content_of(file, 4).is_ok_and(|it| it == b"\x7fELF");
            (is_elf || file.name.extension().is_none()).then_some(ProgramKind::Prebuilt)
        }
        _ => None,
    }
}

fn drop_other_mains(files: &mut Vec<ProgramFile>, path: &Path, language: &Language) {
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [
            r"(?m)^[\w \t]*\bmain\s*\([^)]*\)\s*\{",
            r"(?ms-u)/\*.*?\*/|//[^\n]*|^[ \t]*#[ \t]*if.*?^[ \t]*#[ \t]*endif",
        ]
        .map(|it| Regex::new(it).expect("the pattern is valid"))
    });
    if files.len() < 2 || !["c", "cpp", "go"].contains(&&*language.id) {
        return;
    }
    let [main, inactive] = &*PATTERNS;
    let has_main = |file: &&ProgramFile| {
        language.is_source(&file.name)
            && content_of(file, 1 << 20)
                .is_ok_and(|it| main.is_match(&inactive.replace_all(&it, b"")))
    };
    let mains = Vec::from_iter(files.iter().filter(has_main).map(|it| it.name.clone()));
    let named = |stem: &str| {
        let is_it = |it: &&PathBuf| it.with_extension("").as_os_str().eq_ignore_ascii_case(stem);
        mains.iter().find(is_it)
    };
    if let Some(own) = named(&folder_name(path)).or_else(|| named("main")) {
        files.retain(|file| file.name == *own || !mains.contains(&file.name));
    }
}
