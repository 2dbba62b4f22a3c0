//! `unit/`: the jury's unit tests, each of which is a case.

mod cases;
mod secret_data;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::error::Error;
use crate::formats::problem_toml::{ProblemOptions, ScoringMode, UnitTestKeys};
use crate::input::files::paths_in;
use crate::input::names::{folded, shown, stem_of, text_of};
use crate::input::toml_file::TomlFile;
use crate::input::{LoadError, Warn};
use crate::language::{family, is_build_file, is_header, is_installed_package};
use crate::model::{
    Content, Digest, Framework, Language, Languages, Problem, ProgramFile, TEST_RUNNER_FOLDER,
    TestRunner,
};
use crate::program::{LinkPolicy, content_of, languages_of, list_files, list_files_without};
use crate::text;
use crate::unit_tests::{Adapter, TestFolder, TestSource, adapter};

const LARGEST_SOURCE: usize = 16 << 20;

/// Adds to `problem` what a submission needs to run its tests. They become cases once they are listed.
pub fn add_runner(
    problem: &mut Problem,
    keys: &UnitTestKeys,
    file: &TomlFile,
    options: &ProblemOptions,
    languages: &Languages,
    warn: Warn,
) -> Result<(), LoadError> {
    let (dir, framework) = (problem.dir.join("unit"), keys.framework);
    let (adapter, command) = (adapter(framework), command(keys, file)?);
    if !dir.is_dir() {
        return Err(LoadError::new(
            &dir,
            "[unit_tests] needs this folder, with the tests in it",
        ));
    }
    if problem.dir.join("tests").exists() {
        warn("tests/ is not used beside [unit_tests]: the tests are those in unit/".into());
    }
    let files = list_files_without(&dir, LinkPolicy::Anywhere, is_installed_package);
    let mut jury = files.map_err(|invalid| LoadError::new(&dir, invalid.reason))?;
    jury.iter_mut().for_each(|file| file.included = true);
    // The folder is laid over the submission's, which is no package.
    jury.retain(|it| it.name != Path::new("__init__.py"));
    let jars = jury.extract_if(.., |it| {
        framework != Framework::Command && crate::language::is_jar(&it.name)
    });
    let jars = jars
        .filter_map(|it| dir.join(it.name).canonicalize().ok())
        .collect();
    let reference = reference_files(&problem.dir)?;
    let languages = options.build.languages(languages, &problem.id);
    let language = &match adapter.language_ids().first() {
        Some(id) => languages
            .by_id(id)
            .map(|it| it.without_project())
            .ok_or_else(|| {
                LoadError::new(&file.path, format!("these tests need the language {id}"))
            })?,
        None => command_language(&[&reference, &jury], &languages),
    };
    let mut tests = jury.clone();
    tests.retain(|it| !adapter.is_support(&it.name));
    let is_code = |name: &Path| language.is_source(name) || is_header(name) || is_build_file(name);
    let data = tests.iter().map(|it| it.name.clone());
    let data = data.filter(|it| !is_code(it)).collect();
    let folder = TestFolder {
        problem_id: &problem.id,
        dir: &dir,
        language,
        files: &jury,
        sources: sources(&tests, language, &dir)?,
        jars,
        expected: adapter.expected_files(&problem.id, &sources(&reference, language, &dir)?),
        run_disabled: keys.run_disabled,
        command,
    };
    refuse_solution(&folder, adapter)?;
    refuse_inline_tests(&folder, framework)?;
    let mut suite = adapter.suite(&folder);
    problem.limits.processes = problem.limits.processes.max(adapter.processes(&folder));
    let sources = folder.sources;

    let policy = &mut problem.language_policy;
    let mut included = policy.included.remove(&language.id).unwrap_or_default();
    for files in [jury, suite.runner] {
        included.retain(|other| files.iter().all(|it| it.name != other.name));
        included.extend(files);
    }
    suite.language.changes.problem = Some(problem.id.clone());
    // Listing the tests shows whether the toolchain works.
    suite.language.probe.source.clear();
    suite.reserved.push(TEST_RUNNER_FOLDER.into());
    let ids = Vec::from_iter(adapter.language_ids().iter().map(|it| it.to_string()));
    policy.included = (ids.iter().chain([&language.id]))
        .map(|id| (id.clone(), included.clone()))
        .collect();
    policy.allowed = Some(ids).filter(|it| !it.is_empty());
    policy.test_runner = Some(TestRunner {
        framework,
        language: Arc::new(suite.language),
        entry: suite.entry,
        reserved: suite.reserved,
        run_disabled: keys.run_disabled,
        settings: settings_text(file, options)?,
        visibility: Digest::of(&(
            options.reveal_tests,
            Vec::from_iter(keys.public.iter().map(|it| it.get_ref())),
        )),
        case_rules: Arc::new(cases::Settings {
            file: file.clone(),
            options: options.clone(),
            sources,
            data,
        }),
        listed: OnceLock::new(),
        list: None,
        test_files: Vec::new(),
        public_files: Vec::new(),
        secret_data: Vec::new(),
    });
    Ok(())
}

/// Empty for any other framework.
fn command<'a>(keys: &'a UnitTestKeys, file: &TomlFile) -> Result<&'a str, LoadError> {
    match (&keys.command, keys.framework) {
        (None, Framework::Command) => Err(LoadError::new(
            &file.path,
            "framework = \"command\" needs a `command` under [unit_tests]",
        )),
        (Some(command), Framework::Command) if keys.run_disabled => Err(file.error(
            command,
            "`run_disabled` cannot change a command: have the command itself run the disabled tests",
        )),
        (Some(command), Framework::Command) => Ok(command.get_ref()),
        (Some(command), _) => Err(file.error(command, "`command` needs framework = \"command\"")),
        (None, _) => Ok(""),
    }
}

/// The language whose toolchain a command can use: the commonest of the first files that have any.
fn command_language(files: &[&[ProgramFile]], languages: &Languages) -> Language {
    let commonest = |files: &&[ProgramFile]| {
        let count =
            |it: &&Arc<Language>| files.iter().filter(|file| it.is_source(&file.name)).count();
        languages_of(files, languages).into_iter().max_by_key(count)
    };
    files.iter().find_map(commonest).map_or_else(
        || Language {
            id: "command".into(),
            ..Language::default()
        },
        |it| it.without_project(),
    )
}

/// All that decides the marks, besides the files.
fn settings_text(file: &TomlFile, options: &ProblemOptions) -> Result<String, LoadError> {
    let mut keys: toml::Table = file.parse()?;
    keys.retain(|key, _| ["unit_tests", "groups"].contains(&key));
    if let Some(toml::Value::Table(own)) = keys.get_mut("unit_tests") {
        own.remove("public");
    }
    let is_all = options.scoring == ScoringMode::All;
    Ok(serde_json::json!([keys, is_all]).to_string())
}

fn refuse_inline_tests(folder: &TestFolder, framework: Framework) -> Result<(), LoadError> {
    let has_tests = |source: &&TestSource| {
        Vec::from_iter(source.words())
            .windows(3)
            .any(|it| it == ["[", "test", "]"])
    };
    let library = folder
        .sources
        .iter()
        .filter(|it| framework == Framework::Cargo && it.name.starts_with("src/"));
    match library.into_iter().find(has_tests) {
        Some(source) => Err(LoadError::new(
            &folder.dir.join(&source.name),
            "only integration tests are run: move its tests to unit/",
        )),
        None => Ok(()),
    }
}

fn sources(
    files: &[ProgramFile],
    language: &Language,
    dir: &Path,
) -> Result<Vec<TestSource>, LoadError> {
    let read = |file: &ProgramFile| {
        let path = match &file.content {
            Content::OnDisk(path) => path,
            Content::InMemory(_) => dir,
        };
        let bytes =
            content_of(file, LARGEST_SOURCE).map_err(|it| LoadError::new(path, it.to_string()))?;
        let outline = family(language).outline(&text::clean_text(&bytes));
        let outline = outline.map_err(|it| LoadError::new(path, Error::from(it)))?;
        Ok(TestSource {
            name: text_of(&file.name),
            outline: outline.unwrap_or_default(),
        })
    };
    files
        .iter()
        .filter(|it| language.is_source(&it.name))
        .map(read)
        .collect()
}

fn reference_files(problem_dir: &Path) -> Result<Vec<ProgramFile>, LoadError> {
    let mut paths = paths_in(problem_dir)?.into_iter();
    let Some(path) = paths.find(|it| folded(&stem_of(it)) == "reference") else {
        return Ok(Vec::new());
    };
    list_files(&path, LinkPolicy::Anywhere).map_err(|invalid| LoadError::new(&path, invalid.reason))
}

/// The jury's files replace a submission's, so a solution or a skeleton left among them would give
/// everybody the same mark.
fn refuse_solution(folder: &TestFolder, adapter: &dyn Adapter) -> Result<(), LoadError> {
    let TestFolder {
        dir,
        sources,
        expected,
        ..
    } = folder;
    let replacement = |own: &PathBuf| {
        sources
            .iter()
            .find(|it| adapter.replaces(it.name.as_ref(), own))
    };
    let replaced: Option<Vec<&TestSource>> = expected.iter().map(replacement).collect();
    match replaced.as_deref() {
        Some([first, ..]) => Err(LoadError::new(
            &dir.join(&first.name),
            format!(
                "this would replace every submission's own {}: take it out of unit/",
                shown(&expected[0])
            ),
        )),
        _ => Ok(()),
    }
}
