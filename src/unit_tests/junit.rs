//! JUnit 4 and 5.

use std::path::{Path, PathBuf};

use super::adapter::{Adapter, Suite, TestFolder, runner_files};
use super::records::Records;
use super::skeleton::Skeleton;
use super::{Ended, Listing, TestSource, Wanted};
use crate::error::Result;
use crate::input::names::{folded, folder_name, text_of};
use crate::language::{DefinitionKind, is_jar, jvm};
use crate::model::{Language, ProgramFile, TEST_RUNNER_FOLDER, TestList};
use crate::run::{Executable, Run, Worker};
use crate::sandbox::File;

/// Where Debian and Ubuntu install jars. They serve where the problem names none.
const SYSTEM_JARS: &str = "/usr/share/java";
const JUNIT_4_JARS: [&str; 2] = ["junit4", "hamcrest"];
const JUNIT_5_JARS: [&str; 9] = [
    "junit-jupiter-api",
    "junit-jupiter-engine",
    "junit-jupiter-params",
    "junit-platform-commons",
    "junit-platform-engine",
    "junit-platform-launcher",
    "opentest4j",
    "apiguardian-api",
    "univocity-parsers",
];
const ASSERTJ_JARS: [&str; 2] = ["assertj-core", "byte-buddy"];

/// What configures JUnit, and what only a build tool needs.
#[rustfmt::skip]
const LEFT_OUT: [&str; 7] = [
    "META-INF", "junit-platform.properties", "module-info.java", "gradlew", "gradlew.bat", "mvnw", "mvnw.cmd",
];

static SKELETON: Skeleton = Skeleton {
    is_test: |header| {
        let marks = header.split(|it| *it == "@").skip(1);
        let mut names = marks.filter_map(|it| {
            it.split(|word| *word == "(")
                .next()?
                .iter()
                .find(|it| it.starts_with(char::is_uppercase))
        });
        names.any(|it| it.ends_with("Test") || ["TestTemplate", "Theory"].contains(it))
    },
    empty_test: "",
    empty_function: "throw null;",
    unknown_type: Some("Exception"),
    files: |_, _| Vec::new(),
};

pub struct JUnit;

impl Adapter for JUnit {
    fn language_ids(&self) -> &'static [&'static str] {
        &[jvm::JAVA]
    }

    fn expected_files(&self, problem_id: &str, reference: &[TestSource]) -> Vec<PathBuf> {
        let types = reference
            .iter()
            .flat_map(|it| it.outline.top_level(DefinitionKind::Type));
        let types = types.map(|it| &*it.name);
        let types = types.chain(reference.is_empty().then_some(problem_id));
        types.map(|it| format!("{it}.java").into()).collect()
    }

    /// A class replaces its namesake from any folder.
    fn replaces(&self, jury: &Path, own: &Path) -> bool {
        folded(&folder_name(jury)) == folded(&folder_name(own))
    }

    fn is_support(&self, name: &Path) -> bool {
        is_jar(name) || name.ends_with(LEFT_OUT[1])
    }

    /// A jar may announce extensions or hold classes of any name.
    fn arrange(&self, files: &mut Vec<ProgramFile>, _: &Language) -> bool {
        let is_left_out = |name: &Path| {
            name.iter()
                .any(|part| LEFT_OUT.iter().any(|it| part == *it))
        };
        files.retain(|it| !is_jar(&it.name) && !is_left_out(&it.name));
        false
    }

    fn suite(&self, folder: &TestFolder) -> Suite {
        let engines = junit_engines(&folder.sources);
        let mut runner = runner_files!("java/":
            "Main.java", "Job.java", "Engine.java", "Report.java", "Loader.java", "Surroundings.java"
        );
        let (mut settings, mut packages, mut system_jars) =
            (Records::default(), Vec::new(), Vec::new());
        if engines.contains(&"JUnit4") {
            runner.extend(runner_files!("java/": "JUnit4.java"));
            settings.add(&["engine", "JUnit4"]);
            packages.push("junit4");
            system_jars.extend(JUNIT_4_JARS);
        }
        if engines.contains(&"JUnit5") {
            runner.extend(runner_files!("java/": "JUnit5.java"));
            settings.add(&["engine", "JUnit5"]);
            packages.push("junit5");
            system_jars.extend(JUNIT_5_JARS);
        }
        settings.flag("run_disabled", folder.run_disabled);
        settings.jury_files(folder.files);
        runner.push(settings.settings_file());

        let mut language = folder.language.clone();
        let classpath = &mut language.installation.classpath;
        classpath.extend_from_slice(&folder.jars);
        let has = |word: &str| classpath.iter().any(|it| folder_name(it).contains(word));
        system_jars.retain(|_| !has("junit"));
        if folder.imports("org/assertj") {
            // Without it the runner does not compile, which is the host's fault and no student's.
            runner.extend(runner_files!("java/": "AssertJ.java"));
            packages.push("libassertj-core-java");
            system_jars.extend(ASSERTJ_JARS.iter().filter(|_| !has("assertj")));
        }
        let paths = (system_jars.iter()).map(|it| Path::new(SYSTEM_JARS).join(format!("{it}.jar")));
        classpath.extend(paths.filter_map(|it| it.canonicalize().ok()));
        language.installation.advice = format!(
            "install a JDK and JUnit (apt install default-jdk {}), or put JUnit's jars in unit/",
            packages.join(" ")
        );
        for word in &mut language.run {
            let classpath = format!("{{dir}}/{}:{{classpath}}", jvm::RUNNER_CLASSES);
            *word = (word.replace("{classpath}", &classpath))
                .replace("{class}", &format!("{TEST_RUNNER_FOLDER}.Main"));
        }
        // Maven, Gradle and the IDEs all turn assertions on for tests.
        language.run.insert(1, "-ea".into());
        Suite {
            language,
            runner,
            entry: None,
            reserved: Vec::new(),
        }
    }

    fn skeleton(&self) -> Option<&'static Skeleton> {
        Some(&SKELETON)
    }

    fn list(&self, worker: &mut Worker, run: &Run, listing: &Listing) -> Result<TestList> {
        let jury = Vec::from_iter(listing.jury.iter().map(|it| &*it.name));
        let mut records = Records::default();
        for file in &run.program.files {
            if let Some((class, source)) = class_of(file, &jury) {
                records.add(&["class", &class, &text_of(source)]);
            }
        }
        records.list(worker, run, listing, false)
    }

    fn hiding_tests(&self, program: &Executable, tests: &[&Path]) -> Executable {
        program.hiding(|file| tests.contains(&&*file.name) || class_of(file, tests).is_some())
    }

    fn starts_once(&self) -> bool {
        true
    }

    fn run(
        &self,
        worker: &mut Worker,
        run: &Run,
        tests: &[Wanted],
        list: &TestList,
    ) -> Result<Vec<(usize, Ended)>> {
        let mut records = Records::default();
        records.hidden_files(run);
        records.run(worker, run, tests, list, false)
    }
}

/// The versions whose packages the tests name, as the runner calls them.
pub fn junit_engines(sources: &[TestSource]) -> Vec<&'static str> {
    let words = Vec::from_iter(sources.iter().flat_map(TestSource::words));
    let uses_5 = (words.windows(5)).any(|it| it == ["org", ".", "junit", ".", "jupiter"]);
    let is_of_4 = |words: &[&str]| match words {
        ["org", ".", "junit", ".", name] => {
            name.starts_with("runner") || !name.starts_with(char::is_lowercase)
        }
        _ => words.starts_with(&["junit", ".", "framework"]),
    };
    let uses_4 = !uses_5 || words.windows(5).any(is_of_4);
    let used = [("JUnit4", uses_4), ("JUnit5", uses_5)]
        .into_iter()
        .filter(|it| it.1);
    used.map(|it| it.0).collect()
}

/// The class in a class file, if it was compiled from one of the `sources`, and that source.
fn class_of<'a>(file: &File, sources: &[&'a Path]) -> Option<(String, &'a Path)> {
    let is_own = file.name.starts_with(TEST_RUNNER_FOLDER) || is_jar(&file.name);
    let class = jvm::classes(&Vec::from_iter((!is_own).then_some(file))).pop()?;
    let in_package = file.name.with_file_name(&class.source);
    let named = sources
        .iter()
        .filter(|it| it.ends_with(&class.source) && !it.starts_with(TEST_RUNNER_FOLDER));
    Some((
        class.name,
        named.max_by_key(|it| it.ends_with(&in_package))?,
    ))
}
