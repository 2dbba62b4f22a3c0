//! Problems with unit tests as rules version 2 had them. Its fingerprints cover the cases, which it
//! found in the sources, and its own runner. The stored cases give the one, and digests the other.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use crate::input::names::{folded, folder_name, stem_of, text_of};
use crate::language::{Definition, DefinitionKind};
use crate::model::{
    Digest, Framework, Problem, ProblemSummary, Program, ProgramFile, Score, TEST_RUNNER_FOLDER,
    TestList, UnitTest,
};
use crate::program::{content_of, outline_of};
use crate::store::keys;
use crate::unit_tests::{TestSource, made_file};

#[rustfmt::skip]
const RUNNER: [(&str, &str); 11] = [
    ("Engine.java", "d7d6897867c05abd5a00f316040e1c92"),
    ("JUnit4.java", "8ca62e5693e30f8c62cd178a854c7c92"),
    ("JUnit5.java", "5a84bddaae99dfeb90429c633e49416a"),
    ("Main.java", "032c9c672595da8dc610a2d7ac96c049"),
    ("Report.java", "64e7dbb3c7f29a2a8a0a3106f6cd58f8"),
    ("judge_imports.py", "449e031f6bac988c937f57a8c1298b2e"),
    ("judge_main.py", "f708a507c5b1dc2e2438ff0841dcea6a"),
    ("judge_pytest.py", "0c3ffec11f7223da719efb336d2bf9ff"),
    ("judge_report.py", "8daae55a7c277efccaec1b37f6224ab2"),
    ("judge_settings.py", "99d91a962ff1d1257696fa3ddc8faff3"),
    ("judge_unittest.py", "9c2954cc178520aca3d4cacdca245365"),
];

/// `None` for any other problem, and where the settings no longer fit the stored cases.
pub fn problem(today: &Problem, stored: &ProblemSummary) -> Option<Problem> {
    let runner = today.language_policy.test_runner.as_ref()?;
    let language = &runner.language;
    let mut jury = today.language_policy.included_for(language).to_vec();
    jury.retain(|it| !it.name.starts_with(TEST_RUNNER_FOLDER));
    let source = |file: &ProgramFile| {
        let outline = outline_of(file, language)
            .ok()
            .flatten()
            .filter(|_| language.is_source(&file.name))?;
        Some(TestSource {
            name: text_of(&file.name),
            outline,
        })
    };
    let sources = Vec::from_iter(jury.iter().filter_map(source));
    let test = |name: &str| UnitTest {
        name: name.split('#').next().unwrap_or(name).into(),
        weight: sources.iter().find_map(|it| weight(it, name)),
        ..UnitTest::default()
    };
    let tests = Vec::from_iter(stored.cases.iter().map(|it| test(&it.name)));
    let mut ids = Vec::from_iter(tests.iter().map(|it| it.name.clone()));
    let (mut problem, data) = (today.clone(), Vec::new());
    (runner
        .case_rules
        .add_cases(&mut problem, TestList { tests, data }))
    .ok()?;
    for (index, case) in problem.cases.iter_mut().enumerate() {
        let count = |ids_so_far: &[String]| {
            ids_so_far
                .iter()
                .filter(|it| **it == ids[index])
                .count()
                .to_string()
        };
        case.args = vec![ids[index].clone(), count(&ids[..index]), count(&ids)];
    }
    ids.dedup();

    let (mut files, entry) = match runner.framework {
        Framework::Junit => (junit(&sources), Some("judge_runner.Main".into())),
        Framework::Cargo => (cargo(&sources), None),
        framework => (
            python(today, framework, &jury, &sources, &ids),
            runner.entry.clone(),
        ),
    };
    let list = serde_json::json!({ "ids": ids, "is_strict": today.reference.is_some() });
    let list = runner_file("cases.json", list.to_string());
    if let Some(reference) = &mut problem.reference {
        reference
            .files
            .retain(|it| !it.name.starts_with(TEST_RUNNER_FOLDER));
        reference.files.extend(files.iter().cloned().chain([list]));
        reference.files.sort_by_key(|it| it.name.clone());
        reference.entry.clone_from(&entry);
    } else {
        files.push(list);
    }
    let policy = &mut problem.language_policy;
    policy.included = [(language.id.clone(), [jury, files].concat())].into();
    let runner = policy.test_runner.as_mut()?;
    (runner.entry, runner.settings) = (entry, String::new());
    Some(problem)
}

/// Of each file. Those of the runner hold only their digests.
pub fn contents(program: &Program) -> io::Result<Vec<Digest>> {
    let mut digests = keys::content_digests(&program.files)?;
    for (file, digest) in program.files.iter().zip(&mut digests) {
        if file.name.starts_with(TEST_RUNNER_FOLDER)
            && RUNNER.iter().any(|it| file.name.ends_with(it.0))
        {
            let text = String::from_utf8_lossy(&content_of(file, 64)?).into_owned();
            *digest = serde_json::from_value(text.into()).unwrap_or(*digest);
        }
    }
    Ok(digests)
}

fn runner_file(name: &str, text: impl AsRef<[u8]>) -> ProgramFile {
    made_file(Path::new(TEST_RUNNER_FOLDER).join(name), text)
}

fn runner(is_used: impl Fn(&str) -> bool) -> Vec<ProgramFile> {
    let used = RUNNER.iter().filter(|it| is_used(it.0));
    used.map(|it| runner_file(it.0, it.1)).collect()
}

fn weight(source: &TestSource, test: &str) -> Option<Score> {
    let tokens = source.outline.tokens_in(source.span(test)?).iter();
    let words = Vec::from_iter(
        tokens
            .map(|it| source.outline.text(it))
            .take_while(|it| !["def", "void"].contains(it)),
    );
    let at = words
        .iter()
        .position(|it| ["weight", "partial_credit", "max_score"].contains(it));
    let written = at
        .and_then(|it| words.get(it + 2))
        .or(words.contains(&"GradedTest").then_some(&"1"))?;
    Some(Score::new(
        written
            .trim_end_matches(['d', 'D', 'f', 'F'])
            .parse()
            .ok()?,
    ))
}

fn python(
    problem: &Problem,
    framework: Framework,
    jury: &[ProgramFile],
    sources: &[TestSource],
    ids: &[String],
) -> Vec<ProgramFile> {
    let is_pytest = framework == Framework::Pytest;
    let (name, other) = if is_pytest {
        ("pytest", "unittest")
    } else {
        ("unittest", "pytest")
    };
    let is_test = |file: &&String| match (is_pytest, folder_name(file.as_ref())) {
        (true, name) => name.starts_with("test_") || name.ends_with("_test.py"),
        (false, name) => name.starts_with("test"),
    };
    let top = |path: &Path| path.iter().next().map(|it| stem_of(it.as_ref()));
    let is_wanted = |module: &str| {
        sources
            .iter()
            .flat_map(|it| &it.outline.imports)
            .any(|it| it.path == module)
            && jury
                .iter()
                .all(|it| top(&it.name).is_none_or(|it| it != module))
    };
    let own = problem
        .reference
        .iter()
        .flat_map(|it| &it.files)
        .filter(|it| !it.included);
    let mut expected = Vec::from_iter(
        own.map(|it| it.name.clone())
            .filter(|it| it.extension() == Some("py".as_ref())),
    );
    if problem
        .reference
        .as_ref()
        .is_none_or(|it| folded(&folder_name(&it.path)) == "reference.py")
    {
        expected = vec![PathBuf::from(format!("{}.py", problem.id))];
    }
    let settings = serde_json::json!({
        "framework": name,
        "packages": Vec::from_iter([name].into_iter().chain(Some("gradescope_utils").filter(|it| is_wanted(it)))),
        "jury_files": Vec::from_iter(jury.iter().map(|it| text_of(&it.name))),
        "test_files": Vec::from_iter(sources.iter().map(|it| &it.name).filter(is_test)),
        "test_ids": ids,
        "modules": BTreeSet::from_iter(expected.iter().filter_map(|it| top(it)).filter(|it| is_wanted(it))),
    });
    let mut files = runner(|it| it.ends_with(".py") && !it.contains(other));
    files.push(runner_file("settings.json", settings.to_string()));
    files
}

fn junit(sources: &[TestSource]) -> Vec<ProgramFile> {
    let mut classes = Vec::new();
    for TestSource { outline, .. } in sources {
        let dot = if outline.package.is_empty() { "" } else { "." };
        for class in &outline.definitions {
            let outer =
                std::iter::successors(Some(class), |it| Some(&outline.definitions[it.parent?]));
            if outer
                .clone()
                .all(|it: &Definition| it.kind == DefinitionKind::Type)
            {
                let mut names = Vec::from_iter(outer.map(|it| &*it.name));
                names.reverse();
                classes.push(format!("{}{dot}{}", outline.package, names.join("$")));
            }
        }
    }
    let engines = crate::unit_tests::junit_engines(sources);
    let mut files = runner(|it| {
        it.ends_with(".java")
            && (!it.starts_with("JUnit") || engines.contains(&&*stem_of(it.as_ref())))
    });
    files.extend(
        [
            ("classes.txt", classes.join("\n")),
            ("engines.txt", engines.join("\n")),
        ]
        .map(|it| runner_file(it.0, it.1)),
    );
    files
}

fn cargo(sources: &[TestSource]) -> Vec<ProgramFile> {
    let module = |name: &String| {
        let inside = name.strip_prefix("tests/").unwrap_or(name);
        let stem = inside
            .strip_suffix("/main.rs")
            .or(inside.strip_suffix(".rs"));
        let module = crate::unit_tests::crate_name(
            stem.filter(|it| !it.contains('/') && name != "build.rs")?,
        );
        Some(format!(
            "#[path = {:?}]\nmod {module};\n",
            format!("../{name}")
        ))
    };
    let root = String::from_iter(sources.iter().filter_map(|it| module(&it.name)));
    vec![made_file("tests/judge_tests.rs", root)]
}
