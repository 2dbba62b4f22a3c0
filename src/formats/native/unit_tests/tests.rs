use std::fs;

use crate::formats::{problem, settings};
use crate::model::{Problem, Score, TestList, UnitTest};

/// A problem `p` of 100 points, with these tests listed. Paths are relative to its folder.
fn load(keys: &str, files: &[(&str, &str)], tests: &[UnitTest]) -> Result<Problem, String> {
    let root = tempfile::tempdir().unwrap();
    let (dir, keys) = (root.path().join("p"), format!("[unit_tests]\n{keys}"));
    for (name, text) in [("problem.toml", &*keys)].iter().chain(files) {
        fs::create_dir_all(dir.join(name).parent().unwrap()).unwrap();
        fs::write(dir.join(name), text).unwrap();
    }
    let loaded = problem(&dir, &settings(None).unwrap(), &mut Vec::new());
    let mut problem = loaded.map_err(|it| it.to_string())?;
    let rules = (problem.language_policy.test_runner.as_ref()).map(|it| it.case_rules.clone());
    let (tests, data) = (tests.to_vec(), Vec::new());
    rules
        .unwrap()
        .add_cases(&mut problem, TestList { tests, data })?;
    Ok(problem)
}

fn test(name: &str) -> UnitTest {
    UnitTest {
        name: name.into(),
        file: format!("{}.py", name.split('.').next().unwrap()),
        ..UnitTest::default()
    }
}

fn points(problem: &Problem) -> String {
    let cases = problem.cases.iter();
    Vec::from_iter(cases.map(|it| format!("{}={}", it.name, it.scoring.accepted))).join(" ")
}

const FILES: [(&str, &str); 3] = [
    (
        "unit/a.py",
        "def one(): 0\ndef one_more(): 0\nclass A:\n def two(s): 0",
    ),
    ("unit/b.py", "class B(A): pass"),
    ("unit/c.py", "def three(): 0"),
];

fn tests() -> [UnitTest; 6] {
    [
        "a.one",
        "a.one_more",
        "a.A.two",
        "b.B.two",
        "c.three",
        "c.three",
    ]
    .map(test)
}

#[test]
fn the_closest_name_gives_the_weight() {
    let keys = "framework = 'pytest'\npoints = { a = 2, one = 3, 'three#2' = 0, three = 2 }";
    assert_eq!(
        points(&load(keys, &FILES, &tests()).unwrap()),
        "a.one=30 a.one_more=20 a.A.two=20 b.B.two=10 c.three#1=20 c.three#2=0"
    );
}

#[test]
fn a_disabled_test_has_no_part_of_the_points_and_keeps_its_name() {
    let mut tests = tests();
    (tests[0].weight, tests[1].weight) = (Some(Score::new(3.0)), Some(Score::new(1.0)));
    tests[2..5].iter_mut().for_each(|it| it.is_disabled = true);
    let found = load("framework = 'pytest'\npoints.two = 9", &FILES, &tests).unwrap();
    assert_eq!(points(&found), "a.one=75 a.one_more=25 c.three#2=0");
}

#[test]
fn a_file_is_public_only_if_all_that_it_holds_is() {
    let public = |names: &str| {
        let keys = format!("framework = 'pytest'\npublic = {names}");
        let found = load(&keys, &FILES, &tests())
            .unwrap()
            .language_policy
            .test_runner;
        format!("{:?}", found.unwrap().public_files)
    };
    assert_eq!(public("['one', 'three']"), r#"["c.py"]"#);
    // A secret class inherits one of its tests.
    assert_eq!(public("['a']"), "[]");
    assert_eq!(public("['a', 'B']"), r#"["a.py", "b.py"]"#);
}

#[test]
fn mistakes_are_named() {
    let skeleton = [FILES[0], ("unit/p.py", "")];
    let java = [
        ("unit/x/List.java", ""),
        ("reference.java", "class List {}"),
    ];
    let table: [(&str, &[_], &str); 8] = [
        ("'pytest'\npoints.thre = 1", &FILES, "did you mean `three`"),
        ("'pytest'\npublic = ['c.new']", &FILES, "no test is called"),
        (
            "'pytest'\ncommand = 'make'",
            &FILES,
            "needs framework = \"command\"",
        ),
        ("'command'", &FILES, "needs a `command`"),
        ("'pytest'", &[], "needs this folder"),
        (
            "'pytest'",
            &skeleton,
            "would replace every submission's own p.py",
        ),
        (
            "'junit'",
            &java,
            "would replace every submission's own List.java",
        ),
        (
            "'cargo'",
            &[("unit/src/a.rs", "#[test] fn a() {}")],
            "only integration tests",
        ),
    ];
    for (keys, files, expected) in table {
        let error = load(&format!("framework = {keys}"), files, &tests()).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}
