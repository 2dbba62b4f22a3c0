//! The built-in languages, and a contest's changes to them.

pub mod libraries;
mod values;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;

use super::built_in::{BUILT_IN, FAMILIES};
use super::canonical_id;
use crate::input::LoadError;
use crate::input::names::suggestion;
use crate::input::toml_file::TomlFile;
use crate::input::values::{Allowance, Factor};
use crate::model::{Language, Languages, ProgramKind, Variant};
use values::{CacheFolder, Command, Template};

pub type LanguageTables = BTreeMap<Spanned<String>, LanguageKeys>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct LanguageKeys {
    extensions: Option<Vec<String>>,
    compile: Option<Command>,
    run: Option<Command>,
    locate: Option<Command>,
    version: Option<Command>,
    needs: Option<Vec<String>>,
    probe: Option<String>,
    cache: Option<CacheFolder>,
    readable: Option<Vec<PathBuf>>,
    #[serde(default)]
    environment: BTreeMap<String, Template>,
    time_factor: Option<Factor>,
    memory_allowance: Option<Allowance>,
    out_of_memory: Option<Vec<String>>,
    install: Option<String>,
    venv: Option<Spanned<PathBuf>>,
    classpath: Option<Vec<Spanned<PathBuf>>>,
    crates: Option<Spanned<PathBuf>>,
}

/// A problem may exclude languages that this judge lacks, but a typing mistake must not let a
/// known one through.
pub fn excluded_id(name: &str, languages: &Languages) -> Result<String, String> {
    let id = canonical_id(name);
    let ids = languages.0.iter().map(|language| language.id.as_str());
    let ids = ids.chain([ProgramKind::Prebuilt.language_id()]);
    let is_typo_of = |known: &str| known.len() > 3 && strsim::osa_distance(known, &id) == 1;
    if ids.clone().any(|known| known == id) || !ids.clone().any(is_typo_of) {
        return Ok(id);
    }
    Err(format!(
        "unknown language `{name}`; {}",
        suggestion(name, ids)
    ))
}

/// The built-in languages, changed and added to by `tables`.
pub fn languages(tables: LanguageTables, file: &TomlFile) -> Result<Languages, LoadError> {
    #[derive(Deserialize)]
    struct BuiltIn {
        #[serde(default)]
        languages: LanguageTables,
    }
    let mut all = BTreeMap::new();
    for (text, _) in FAMILIES {
        let built_in = TomlFile::new("languages.toml".into(), text.into());
        apply(built_in.parse::<BuiltIn>()?.languages, &built_in, &mut all)?;
    }
    for built_in in BUILT_IN.iter() {
        let variant = (built_in.names.variant_of.as_ref()).map(|of| Variant {
            of: of.clone(),
            extensions: all[of].extensions.clone(),
            is_compatible: built_in.names.is_compatible,
        });
        (all.entry(built_in.id.clone())).and_modify(|it| it.variant = variant);
    }
    with_tables(all, tables, file, None)
}

/// A contest's languages, changed and added to by the tables of one problem.
pub fn problem_languages(
    contests: &Languages,
    tables: LanguageTables,
    file: &TomlFile,
    problem: &str,
) -> Result<Languages, LoadError> {
    if tables.is_empty() {
        return Ok(contests.clone());
    }
    let all = contests.0.iter();
    let all = all.map(|it| (it.id.clone(), Language::clone(it))).collect();
    with_tables(all, tables, file, Some(problem))
}

fn with_tables(
    mut all: BTreeMap<String, Language>,
    tables: LanguageTables,
    file: &TomlFile,
    problem: Option<&str>,
) -> Result<Languages, LoadError> {
    let before = all.clone();
    apply(tables, file, &mut all)?;
    let written: toml::Table = file.parse()?;
    let written = written.get("languages").and_then(toml::Value::as_table);
    for (name, table) in written.into_iter().flatten() {
        let Some(language) = all.get_mut(&canonical_id(name)) else {
            continue;
        };
        // A problem's variables add to the contest's, so each is a setting of its own.
        let mut set = |key: String, value: &toml::Value| {
            let value = serde_json::to_string(value).expect("it is plain data");
            language.changes.settings.insert(key, value);
        };
        for (key, value) in table.as_table().into_iter().flatten() {
            match value.as_table() {
                Some(inner) => inner
                    .iter()
                    .for_each(|it| set(format!("{key}.{}", it.0), it.1)),
                None => set(key.clone(), value),
            }
        }
    }
    for language in all.values_mut() {
        if before.get(&language.id) != Some(language) {
            language.changes.problem = problem.map(str::to_owned);
        }
    }
    Ok(Languages(all.into_values().map(Arc::new).collect()))
}

fn apply(
    tables: LanguageTables,
    file: &TomlFile,
    all: &mut BTreeMap<String, Language>,
) -> Result<(), LoadError> {
    let mut seen = Vec::new();
    let mut claimed = BTreeMap::new();
    for (name, mut keys) in tables {
        let id = canonical_id(name.get_ref());
        let refuse = |cause: String| Err(file.error(&name, cause));
        if id.is_empty()
            || [ProgramKind::Prebuilt, ProgramKind::Scripted]
                .iter()
                .any(|kind| kind.language_id() == id)
        {
            return refuse(format!("a language cannot be called `{id}`"));
        }
        if seen.contains(&id) {
            return refuse(format!("the language {id} has two tables"));
        }
        let claims_extensions = keys.extensions.is_some();
        let known = all.remove(&id);
        if known.is_none() && (keys.run.is_none() || !claims_extensions) {
            let advice = suggestion(&id, all.keys().map(String::as_str));
            return refuse(format!(
                "the new language `{id}` needs `extensions` and `run`; to change a built-in one: \
                 {advice}"
            ));
        }
        let root = file.path.parent().unwrap_or(Path::new(""));
        let (venv, classpath) = (keys.venv.take(), keys.classpath.take());
        let crates = keys.crates.take();
        let mut language = known.unwrap_or_else(|| {
            let mut new = Language::default();
            (new.id, new.installation.advice) = (id.clone(), "install it".into());
            new
        });
        change(&mut language, keys, root);
        if let Some(path) = venv {
            language.installation.venv = Some(libraries::venv(&path, root, &language, file)?);
        }
        if let Some(paths) = classpath {
            language.installation.classpath = libraries::jars(&paths, root, &language, file)?;
        }
        if let Some(path) = crates {
            language.installation.crates = Some(libraries::crates(&path, root, &language, file)?);
        }
        if language.run.is_empty() {
            return refuse(format!("the `run` command of {id} is empty"));
        }
        for extension in language.extensions.iter().filter(|_| claims_extensions) {
            if extension.is_empty() || extension.contains(['.', '/', '*']) {
                return refuse(format!("`{extension}` is not an extension such as \"py\""));
            }
            if let Some(other) = claimed.insert(extension.clone(), id.clone())
                && other != id
            {
                return refuse(format!("both {other} and {id} claim .{extension}"));
            }
            for other in all.values_mut() {
                other.extensions.retain(|known| known != extension);
            }
        }
        seen.push(id.clone());
        all.insert(id, language);
    }
    Ok(())
}

fn change(language: &mut Language, keys: LanguageKeys, root: &Path) {
    fn set<T>(old: &mut T, new: Option<T>) {
        new.into_iter().for_each(|new| *old = new);
    }
    let Language {
        compile,
        run,
        installation,
        probe,
        allowance,
        ..
    } = language;
    let names_another_program = |new: &Option<Command>, old: &[String]| {
        let program = new.as_ref().and_then(|command| command.0.first());
        program.is_some_and(|program| Some(program) != old.first())
    };
    let new_runner = names_another_program(&keys.run, run);
    // One interpreter cannot vouch for the syntax that another takes.
    if new_runner && compile.first() == run.first() {
        compile.clear();
    }
    // The built-in questions would be put to a toolchain that is no longer the one in use.
    if new_runner || names_another_program(&keys.compile, compile) {
        let still_runs = !new_runner && installation.locate.first() == run.first();
        if !still_runs {
            installation.locate.clear();
        }
        installation.version.clear();
        installation.needs.clear();
    }
    let takes_sources = |word: &String| word.contains("{sources}") || word.contains("{main}");
    let lacks_sources = |it: &Command| !it.0.is_empty() && !it.0.iter().any(takes_sources);
    set(
        &mut probe.needs_build_file,
        keys.compile.as_ref().map(lacks_sources),
    );
    probe.needs_build_file &= keys.probe.is_none();
    set(&mut probe.source, keys.probe);
    set(&mut probe.cache, keys.cache.map(|it| Some(it.0)));
    set(compile, keys.compile.map(|it| it.0));
    set(run, keys.run.map(|it| it.0));
    set(&mut installation.locate, keys.locate.map(|it| it.0));
    set(&mut installation.version, keys.version.map(|it| it.0));
    set(&mut installation.needs, keys.needs);
    set(&mut installation.advice, keys.install);
    let from_root = |dirs: Vec<PathBuf>| dirs.iter().map(|dir| root.join(dir)).collect();
    set(&mut installation.readable, keys.readable.map(from_root));
    set(&mut allowance.time_factor, keys.time_factor.map(|it| it.0));
    set(&mut allowance.memory, keys.memory_allowance.map(|it| it.0));
    set(&mut allowance.out_of_memory, keys.out_of_memory);
    let bare = |ending: &String| ending.trim_start_matches('.').to_owned();
    set(
        &mut language.extensions,
        keys.extensions.map(|it| it.iter().map(bare).collect()),
    );
    let variables = keys.environment.into_iter();
    (language.environment).extend(variables.map(|(name, value)| (name, value.0)));
}
