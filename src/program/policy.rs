//! Applies a problem's `LanguagePolicy`: the languages that it allows, and the files of `include/`.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::choice::names_file;
use super::files::{LinkPolicy, invalid, list_files};
use super::identify::entry_point;
use super::module_name::rename_for_driver;
use crate::input::LoadError;
use crate::input::files::paths_in;
use crate::input::names::{folder_name, stem_of, text_of};
use crate::language::{canonical_id, family, package_language};
use crate::model::{
    InvalidSubmission, Language, LanguagePolicy, Languages, Problem, Program, ProgramFile,
    ProgramKind, TEST_RUNNER_FOLDER,
};
use crate::unit_tests::adapter;

/// Reads `include/<language>/`; `include/default/` serves the languages without a folder.
pub fn included_files(
    problem_dir: &Path,
    languages: &Languages,
) -> Result<BTreeMap<String, Vec<ProgramFile>>, LoadError> {
    let mut by_folder = BTreeMap::new();
    for dir in paths_in(&problem_dir.join("include"))? {
        if dir.is_dir() {
            let files = list_files(&dir, LinkPolicy::Anywhere);
            let mut files = files.map_err(|invalid| LoadError::new(&dir, invalid.reason))?;
            files.iter_mut().for_each(|file| file.included = true);
            let code = folder_name(&dir);
            let base = by_folder.entry(package_language(&code, languages));
            base.or_insert_with(|| files.clone());
            by_folder.insert(canonical_id(&code), files);
        }
    }
    let of_language = |language: &Arc<Language>| {
        let mut folders = [&*language.id, language.base_id(), "default"].into_iter();
        let files = folders.find_map(|it| by_folder.get(it))?;
        Some((language.id.clone(), files.clone()))
    };
    Ok(languages.0.iter().filter_map(of_language).collect())
}

/// Unit tests take whatever has code in their language, be it only headers, and a command takes any
/// files. `None` for another problem, or other files.
pub fn tested_kind(
    files: &[ProgramFile],
    policy: &LanguagePolicy,
    languages: &Languages,
) -> Option<ProgramKind> {
    let runner = policy.test_runner.as_ref()?;
    let ids = adapter(runner.framework).language_ids();
    let is_code = |file: &ProgramFile| {
        let is_source = languages
            .of_file(&file.name)
            .is_some_and(|it| ids.contains(&&*it.id));
        ids.is_empty() || is_source || family(&runner.language).is_header(&file.name)
    };
    let language = languages
        .by_id(&runner.language.id)
        .filter(|_| !ids.is_empty());
    let language = language.unwrap_or(&runner.language).without_project();
    files
        .iter()
        .any(is_code)
        .then(|| ProgramKind::Source(language.into()))
}

pub fn apply_policy(program: Program, problem: &Problem) -> Result<Program, InvalidSubmission> {
    let (id, policy) = (program.kind.language_id(), &problem.language_policy);
    // A jar or a zipapp is prebuilt too.
    let has_no_source =
        |it: &&Arc<Language>| !program.files.iter().any(|own| it.is_source(&own.name));
    let as_prebuilt = || {
        program.language().filter(has_no_source)?;
        let id = ProgramKind::Prebuilt.language_id();
        (policy.excluded.iter().any(|it| it == id))
            .then(|| why_refused(&ProgramKind::Prebuilt, policy))?
    };
    let refused = why_refused(&program.kind, policy).or_else(as_prebuilt);
    match refused.or_else(|| why_untested(&program, policy)) {
        None => Ok(with_included(program, &problem.id, policy)),
        Some(reason) => Err(InvalidSubmission {
            language: Some(id.to_owned()),
            ..invalid(reason)
        }),
    }
}

fn why_refused(kind: &ProgramKind, policy: &LanguagePolicy) -> Option<String> {
    // A `#!` line must not get round an exclusion. A variant that the contest sets up is meant.
    let is_plain = |it: &&Arc<Language>| it.changes.settings.is_empty();
    let variant = kind
        .language()
        .filter(is_plain)
        .and_then(|it| it.variant.as_ref());
    let mut ids = [kind.language_id()]
        .into_iter()
        .chain(variant.map(|it| &*it.of));
    match ids.find(|id| policy.excluded.iter().any(|it| it == id)) {
        Some(id) => Some(format!("this problem excludes the language {id}")),
        None => why_not_allowed(kind, policy),
    }
}

/// By a package's `languages`.
pub fn why_not_allowed(kind: &ProgramKind, policy: &LanguagePolicy) -> Option<String> {
    let allowed = policy.allowed.as_ref()?;
    let is_meant = |id: &String| id == kind.language_id() || Some(id) == compatible_base(kind);
    (!allowed.iter().any(is_meant))
        .then(|| format!("this problem allows only {}", allowed.join(", ")))
}

fn compatible_base(kind: &ProgramKind) -> Option<&String> {
    let variant = kind.language()?.variant.as_ref()?;
    variant.is_compatible.then_some(&variant.of)
}

fn included_for<'a>(
    kind: &ProgramKind,
    policy: &'a LanguagePolicy,
) -> Option<&'a Vec<ProgramFile>> {
    let own = policy.included.get(&kind.language()?.id);
    own.or_else(|| policy.included.get(compatible_base(kind)?))
}

/// If the unit tests' files replace all of a program's sources, the tests would mark the jury's code.
fn why_untested(program: &Program, policy: &LanguagePolicy) -> Option<String> {
    let (runner, included) = (
        policy.test_runner.as_ref()?,
        included_for(&program.kind, policy)?,
    );
    let replacement = |own: &ProgramFile| {
        (included.iter()).find(|it| adapter(runner.framework).replaces(&it.name, &own.name))
    };
    let is_code =
        |name: &Path| runner.language.is_source(name) || family(&runner.language).is_header(name);
    let sources = (program.files.iter()).filter(|it| is_code(&it.name));
    let replaced: Vec<&ProgramFile> = sources.map(replacement).collect::<Option<_>>()?;
    Some(format!(
        "nothing of it would be tested, since the problem's own {} replaces its file of that name",
        text_of(&replaced.first()?.name)
    ))
}

/// The included files replace the program's own, and name its entry point.
pub fn with_included(mut program: Program, problem_id: &str, policy: &LanguagePolicy) -> Program {
    let included = included_for(&program.kind, policy);
    super::project::fit(&mut program, problem_id, included, policy);
    let ProgramKind::Source(language) = &program.kind else {
        return program;
    };
    let stated = policy.entry_for(language).map(str::to_owned);
    let Some(included) = included else {
        program.entry = program.entry.or(stated);
        return program;
    };
    let is_placed = policy.test_runner.as_ref().is_some_and(|runner| {
        (program.files).retain(|file| !runner.reserved.iter().any(|it| file.name.starts_with(it)));
        let adapter = adapter(runner.framework);
        let is_copy = |own: &ProgramFile| {
            let is_same =
                |it: &ProgramFile| it.name != own.name && adapter.replaces(&it.name, &own.name);
            language.is_source(&own.name)
                && included
                    .iter()
                    .any(|it| !it.name.starts_with(TEST_RUNNER_FOLDER) && is_same(it))
        };
        (program.left_out).extend(
            program
                .files
                .extract_if(.., |it| is_copy(it))
                .map(|it| it.name),
        );
        // A command may name the file.
        if let ([lone], []) = (&mut program.files[..], adapter.language_ids())
            && stem_of(&lone.name) == "reference"
        {
            lone.name =
                Path::new(problem_id).with_extension(lone.name.extension().unwrap_or_default());
        }
        adapter.arrange(&mut program.files, language)
    });
    if !is_placed {
        rename_for_driver(&mut program.files, problem_id, included, language);
    }
    // A file and a folder of one name clash too, and a package may be preferred to a module.
    let index_stem = family(language).grammar().and_then(|it| it.index_stem);
    let clash = |own: &Path, other: &Path| {
        let is_index = index_stem.is_some_and(|it| own.file_stem() == Some(it.as_ref()));
        own.starts_with(other)
            || other.starts_with(own)
            || (is_index
                && language.is_source(other)
                && own.parent() == Some(&other.with_extension("")))
    };
    let is_replaced = |own: &Path| included.iter().any(|file| clash(own, &file.name));
    let replaced = program.files.extract_if(.., |own| is_replaced(&own.name));
    program.left_out.extend(replaced.map(|it| it.name));
    program.files.extend_from_slice(included);
    program.files.sort_by_key(|file| file.name.clone());
    // An `entry` for all languages gives way to an included `main`, unless it names an included file.
    let is_exact = |entry: &String| {
        language.is_source(entry.as_ref()) || included.iter().any(|it| names_file(entry, &it.name))
    };
    let jurys = (stated.clone().filter(is_exact)).or_else(|| entry_point(included, language));
    program.entry = jurys.or(program.entry).or(stated);
    if let Some(runner) = &policy.test_runner {
        program.kind = ProgramKind::Source(runner.language.clone());
        program.entry = runner.entry.clone();
    }
    program
}

/// The reference is built as a submission is, but it may be a whole program that needs no driver.
pub fn as_reference(program: Program, problem: &Problem) -> Program {
    let policy = &problem.language_policy;
    let mut program = with_included(program, &problem.id, policy);
    let has_included = included_for(&program.kind, policy).is_some();
    program.may_stand_alone = has_included && policy.test_runner.is_none();
    program
}

/// A warning's text, if some allowed language has included sources and this one has none.
pub fn missing_driver(
    language_id: &str,
    problem: &Problem,
    languages: &Languages,
) -> Option<String> {
    let policy = &problem.language_policy;
    if policy.test_runner.is_some() {
        return None;
    }
    let has_driver = |language: &&Arc<Language>| {
        let mut files = policy.included_for(language).iter();
        files.any(|file| language.is_source(&file.name))
            && why_refused(&ProgramKind::Source(Arc::clone(language)), policy).is_none()
    };
    let ids: Vec<&str> = languages
        .0
        .iter()
        .filter(has_driver)
        .map(|it| &*it.id)
        .collect();
    let is_variant = |id: &&str| {
        (languages.by_id(id)).is_some_and(|it| it.id != it.base_id() && ids.contains(&it.base_id()))
    };
    (!ids.is_empty() && !ids.contains(&language_id)).then(|| {
        format!(
            "include/ has a driver for {} but none for {language_id}: add one, or exclude {language_id}",
            Vec::from_iter(ids.iter().copied().filter(|it| !is_variant(it))).join(", ")
        )
    })
}
