//! What GoogleTest and Catch2 share: the tests are compiled and linked with the submission.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use regex::{Captures, Regex};

use super::adapter::{Suite, TestFolder, made_file, runner_file, text_of_file};
use super::native::finished_source;
use super::skeleton::Skeleton;
use crate::input::names::folder_name;
use crate::language::{c, family};
use crate::model::{Content, Language, ProgramFile};

pub const LANGUAGES: &[&str] = &c::PREFERRED;

pub static SKELETON: Skeleton = Skeleton {
    is_test: |header| {
        let is_macro = |name: &str| name == name.to_uppercase();
        matches!(header, [name, "(", ..] if is_macro(name) && (name.contains("TEST") || name.contains("SCENARIO")))
    },
    empty_test: "",
    empty_function: "throw 0;",
    unknown_type: None,
    files: missing_headers,
};

/// The names of both frameworks' macros.
const MACROS: &str = r"(?:EXPECT|ASSERT|GTEST|CATCH|INTERNAL_CATCH)_\w+|(?:REQUIRE|CHECK|FAIL|TEST|SECTION|SCENARIO)(?:_[A-Z_]+)?|ADD_FAILURE";

const GAP: &str = r"(?:\s|\\\n|(?s:/\*.*?\*/))";

static DEFINITION: LazyLock<Regex> =
    LazyLock::new(|| regex(&format!(r"#{GAP}*(?:define|undef){GAP}+({MACROS})\b")));
static MACRO: LazyLock<Regex> = LazyLock::new(|| regex(&format!(r"\b(?:{MACROS})\b")));
static OWN_TESTS: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?ms)^\s*#\s*include[^\n]*(?:gtest|gmock|catch).*^\s*(?:TEST\w*|SCENARIO)\s*\(|^\s*#\s*define\s+CATCH_CONFIG_(?:MAIN|RUNNER)",
    )
});

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// A copy of the framework.
pub fn is_framework(name: &Path) -> bool {
    let is_its_folder = name.iter().any(|it| {
        ["gtest", "gmock", "catch2"]
            .map(Some)
            .contains(&it.to_str())
    });
    is_its_folder
        || folder_name(name) == "catch.hpp"
        || folder_name(name).starts_with("catch_amalgamated.")
}

/// Leaves out the submission's own tests. A macro of its own with the name of one of the framework's
/// gets another, so that it serves the submission as before and changes no test.
pub fn arrange(files: &mut Vec<ProgramFile>, language: &Language) -> bool {
    let is_header = |it: &ProgramFile| family(language).is_header(&it.name);
    files.retain(|it| {
        let is_tests = language.is_source(&it.name) && OWN_TESTS.is_match(&text_of_file(it));
        !is_tests && !is_framework(&it.name)
    });
    let headers = Vec::from_iter(
        files
            .iter()
            .filter(|it| is_header(it) || language.is_source(&it.name))
            .map(text_of_file),
    );
    let defined = headers.iter().flat_map(|it| DEFINITION.captures_iter(it));
    let defined = BTreeSet::from_iter(defined.map(|it| it[1].to_owned()));
    for file in files.iter_mut().filter(|_| !defined.is_empty()) {
        let text = text_of_file(file);
        let renamed = MACRO.replace_all(&text, |found: &Captures| {
            match defined.contains(&found[0]) {
                true => format!("OWN_{}", &found[0]),
                false => found[0].to_owned(),
            }
        });
        if renamed != text && !text.contains('\0') {
            file.content = Content::InMemory(Arc::from(renamed.as_bytes()));
        }
    }
    false
}

/// `main` is the source that starts the framework, which serves unless the jury has its own.
pub fn suite(folder: &TestFolder, main: &str, flags: &[&str], package: &str) -> Suite {
    let mut language = folder.language.clone();
    if !language.changes.settings.contains_key("compile") {
        // As CMake does by default. Optimising the frameworks' macros takes three times as long.
        language
            .compile
            .retain(|it| it != "-O2" && it != "-DONLINE_JUDGE");
    }
    // This is how Exercism disables its tests.
    let all = folder.run_disabled.then_some("-DEXERCISM_RUN_ALL_TESTS");
    let added = flags
        .iter()
        .copied()
        .chain(all)
        .chain(["-Dmain=submitted_main", "-Wl,--wrap=__libc_start_main"]);
    language.compile.extend(added.map(String::from));
    language.installation.advice =
        format!("install g++ and the framework (apt install g++ {package})");
    // Only the jury's `main` keeps its name.
    let with_main = |text: &str| format!("#undef main\n#line 1\n{text}");
    let has_main = |file: &&ProgramFile| {
        let source = folder
            .sources
            .iter()
            .find(|it| file.name == Path::new(&it.name));
        source.is_some_and(|it| it.outline.main().is_some())
    };
    let jurys = folder.files.iter().filter(has_main);
    let mut runner =
        Vec::from_iter(jurys.map(|it| made_file(&it.name, with_main(&text_of_file(it)))));
    // Without the framework it does not compile, which is the host's fault and no student's.
    let main = main
        .lines()
        .filter(|it| runner.is_empty() || it.starts_with("#include"));
    let main = with_main(&String::from_iter(main.flat_map(|it| [it, "\n"])));
    runner.extend([
        finished_source("finished.cpp"),
        runner_file("main.cpp", &main),
    ]);
    Suite {
        language,
        runner,
        entry: None,
        reserved: Vec::new(),
    }
}

/// The jury's file that a compiler knew by this path.
pub fn jury_file(path: &str, jury: &[ProgramFile]) -> Option<String> {
    let path = Path::new(path.trim_start_matches("./"));
    let found = jury.iter().find(|it| it.name == path);
    found.map(|it| crate::input::names::text_of(&it.name))
}

/// The headers that the jury's files include, and that a submission is to supply.
fn missing_headers(jury: &[ProgramFile], language: &Language) -> Vec<PathBuf> {
    let family = family(language);
    let is_code = |it: &&ProgramFile| {
        (family.is_header(&it.name) || language.is_source(&it.name)) && !is_framework(&it.name)
    };
    let mut missing = BTreeSet::new();
    for file in jury.iter().filter(is_code) {
        let outline = family.outline(text_of_file(file).as_bytes()).ok().flatten();
        for import in outline
            .iter()
            .flat_map(|it| &it.imports)
            .filter(|it| it.is_local)
        {
            let path = Path::new(
                import
                    .path
                    .trim_start_matches("./")
                    .trim_start_matches("../"),
            );
            if !is_framework(path) && !jury.iter().any(|it| it.name.ends_with(path)) {
                missing.insert(path.to_owned());
            }
        }
    }
    missing.into_iter().collect()
}
