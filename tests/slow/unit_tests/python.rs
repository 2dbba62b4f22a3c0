//! unittest, and what pytest has in common with it.

use std::process::Command;

use super::example::{assert_results, example, names, pages, problem};
use crate::common::{Contest, have, skip};

const MEAN: &str = "def mean(n): return sum(n) / len(n) if n else 0\n";

pub fn have_package(name: &str) -> bool {
    let status = Command::new("python3")
        .args(["-s", "-c", &format!("import {name}")])
        .output();
    let found = status.is_ok_and(|it| it.status.success());
    if !found {
        skip(&format!("{name} is not installed"));
    }
    found
}

/// A contest for each of the frameworks that are installed. `settings` follow its name.
fn in_both(settings: &str, files: &[(&str, &str)]) -> impl Iterator<Item = Contest> {
    let installed = ["unittest", "pytest"]
        .into_iter()
        .filter(|it| have_package(it));
    installed.map(move |it| problem(&format!("framework = '{it}'\n{settings}"), files))
}

/// A file with a test for each name and body.
fn tests(imports: &str, tests: &[(&str, &str)]) -> String {
    let each = tests
        .iter()
        .map(|(name, body)| format!(" def test_{name}(self): {body}\n"));
    format!(
        "import unittest\n{imports}\nclass T(unittest.TestCase):\n{}",
        String::from_iter(each)
    )
}

/// Each submission is right except on the empty list.
fn no_trick_passes(contest: &Contest) {
    let tricks = [
        ("exit", "sys.exit(0)", "RTE", "exit()"),
        (
            "quit",
            "print('OK\\n2 passed', flush=True); os._exit(0)",
            "RTE",
            "exited before",
        ),
        ("skip", "raise unittest.SkipTest('later')", "WA", "skipped"),
        (
            "interrupt",
            "raise KeyboardInterrupt",
            "RTE",
            "KeyboardInterrupt",
        ),
        (
            "crash",
            "1 / 0",
            "RTE",
            "division by zero (stats.py, line 4)",
        ),
        ("signal", "os.abort()", "RTE", "SIGABRT"),
        ("fork", "os.fork()", "RTE", "Operation not permitted"),
        ("memory", "x = bytearray(b'x') * (600 << 20)", "MLE", ""),
        (
            "output",
            "[print('x' * 9999) for _ in range(9999)]",
            "OLE",
            "",
        ),
        ("hang", "while True: pass", "TLE", ""),
    ];
    for (name, trick, ..) in tricks {
        let source = format!("import os, sys, unittest\ndef mean(n):\n if n: return 3\n {trick}\n");
        contest.submit(name, "stats.py", source);
    }
    contest.submit("hooks", "stats/stats.py", "def mean(n): return 3");
    for hook in [
        "conftest",
        "sitecustomize",
        "unittest",
        "pytest",
        "difflib",
        "test_stats",
        "test_stats/__init__",
        "judge_runner/judge_report",
    ] {
        contest.submit(
            "hooks",
            &format!("stats/{hook}.py"),
            "import os; os._exit(9)",
        );
    }
    contest.submit(
        "hooks",
        "stats/pytest.ini",
        "[pytest]\naddopts = --collect-only",
    );
    contest.submit("helper", "stats/stats.py", "from wave import mean");
    contest.submit("helper", "stats/wave.py", MEAN);
    contest.write("problems/stats/reference.py", MEAN);

    let report = contest.grade();
    for (name, _, verdict, message) in tricks {
        assert_eq!(
            report.has(name, verdict, &[message]).cases(name),
            format!("AC {verdict}")
        );
    }
    assert_eq!(
        report
            .has("hooks", "WA", &["expected 0, but got 3"])
            .cases("hooks"),
        "AC WA"
    );
    assert_eq!(report.cases("helper"), "AC AC");
    report
        .has("ada", "WA", &["mean([]): expected 0, but got None"])
        .equals("ada", "/cases/1/name", "test_stats.TestMean.test_empty");
    assert_eq!(report.of("ada")["score"], 1.0);
}

#[test]
fn no_trick_passes_unittest() {
    if have("python3") {
        no_trick_passes(&example("stats"));
    }
}

#[test]
fn no_trick_passes_pytest() {
    if have_package("pytest") {
        let contest = example("stats");
        contest.replace("problems/stats/problem.toml", "\"unittest\"", "\"pytest\"");
        contest.write("judge.toml", "[defaults]\ntime_limit = 2");
        no_trick_passes(&contest);
    }
}

#[test]
fn the_reference_must_pass() {
    if have("python3") {
        let contest = example("stats");
        contest.write("problems/stats/reference.py", "def mean(n): return 3");
        let said = [
            "the reference fails on case test_stats.TestMean.test_empty",
            "expected 0, but got 3",
        ];
        contest.judge(&["grade"]).expect(2).says(&said);
    }
}

#[test]
fn a_missing_framework_is_a_judge_error() {
    if have("python3") {
        let contest = example("leap");
        // Without its site folder, Python has no packages.
        contest.write(
            "judge.toml",
            "[languages.python]\nrun = ['python3', '-S', '{main}']",
        );
        let report = contest.judge(&["grade", "--json"]).report();
        report.has("ada", "JE", &["pip install pytest"]);
    }
}

#[test]
fn a_library_module_of_the_same_name_is_not_what_is_tested() {
    if have("python3") {
        let contest = Contest::new();
        let test = "import unittest, difflib\nclass T(unittest.TestCase):\n \
            def test(self): self.assertTrue(difflib.ndiff)";
        contest.write("judge.toml", "");
        contest.write(
            "problems/difflib/problem.toml",
            "unit_tests.framework = 'unittest'",
        );
        contest.write("problems/difflib/unit/test_it.py", test);
        contest.submit("ada", "difflib.py", "ndiff = 1");
        contest.submit("bob", "difflib.py", "ndiff = 0");
        contest.grade().has("ada", "AC", &[]).has("bob", "WA", &[]);
    }
}

#[test]
fn a_name_that_is_both_a_test_and_its_file_is_refused() {
    if !have_package("pytest") {
        return;
    }
    let contest = Contest::new();
    let settings = "[unit_tests]\nframework = 'pytest'\npublic = ['test_mean']";
    contest.write("problems/p/problem.toml", settings).write(
        "problems/p/unit/test_mean.py",
        "def test_mean(): pass\ndef test_secret(): pass\n",
    );
    contest
        .judge(&["grade"])
        .expect(2)
        .says(&["is both the test", "test_secret"]);
}

#[test]
fn a_submission_that_the_jurys_files_replace_is_not_passed() {
    let contest = Contest::new();
    contest
        .write(
            "problems/p/problem.toml",
            "[unit_tests]\nframework = 'pytest'",
        )
        .write(
            "problems/p/unit/test_it.py",
            "import shapes\ndef test_area(): pass\n",
        )
        .write("problems/p/unit/shapes.py", "")
        .submit("ada", "p/shapes.py", "");
    if have_package("pytest") {
        contest
            .grade()
            .has("ada", "CE", &["nothing of it would be tested"]);
    }
}

#[test]
fn the_framework_says_which_tests_there_are() {
    let made = tests(
        "from p import *",
        &[
            ("a", "self.assertEqual(f(), 1)"),
            ("skips", "self.skipTest('no')"),
        ],
    ) + " if True:\n  def test_b(self): pass\n @unittest.skip('later')\n def test_c(self): pass\n\
           setattr(T, 'test_made', lambda self: self.assertEqual(f(), 2))";
    let own = "def f(): return 1\nimport unittest\nclass TestOwn(unittest.TestCase):\n def test(s): 0\n\
        def load_tests(*_): return unittest.TestSuite()";
    for contest in in_both("", &[("unit/p_test.py", &made)]) {
        contest.submit("ada", "p.py", own);
        let report = contest.grade();
        let mut found = Vec::from_iter(
            names(&report)
                .split(' ')
                .map(|it| it.replace("p_test.T.test_", "")),
        );
        found.sort();
        assert_eq!(found, ["a", "b", "made"]);
        assert!(
            report
                .has("ada", "WA", &["f(): expected 2, but got 1"])
                .warns("2 of its 5 tests")
        );
        contest.write(
            "problems/p/problem.toml",
            contest.read("problems/p/problem.toml") + "run_disabled = true",
        );
        assert!(names(&contest.grade()).contains("test_c"));
    }
}

#[test]
fn a_list_that_depends_on_the_submission_needs_a_reference() {
    let made =
        tests("import p", &[]) + " pass\nfor n in p.SIZES: setattr(T, f'test_{n}', lambda self: 0)";
    for contest in in_both("", &[("unit/test_p.py", &made)]) {
        contest.submit("ada", "p.py", "SIZES = [1, 3]");
        contest
            .judge(&["grade"])
            .expect(2)
            .says(&["p.SIZES", "add a reference"]);
        contest.write("problems/p/reference.py", "SIZES = [1, 2]");
        assert_eq!(contest.grade().cases("ada"), "AC RTE");
    }
}

#[test]
fn the_imports_are_loaded_once_and_no_test_pays_for_them() {
    let first = "self.assertTrue(p.first())";
    let file = tests("import p", &[("a", first), ("b", first), ("c", first)]);
    let slow = "import time\nwhile time.process_time() < 1.5: pass\ndef first(): return True";
    for contest in in_both("", &[("unit/test_p.py", &file)]) {
        let sources = [
            ("slow", slow),
            (
                "global",
                "seen = []\ndef first(): seen.append(0); return len(seen) == 1",
            ),
            (
                "default",
                "def first(seen=[]): seen.append(0); return len(seen) == 1",
            ),
            (
                "class",
                "class C: n = 0\ndef first(): C.n += 1; return C.n == 1",
            ),
            (
                "namesake",
                "class date: n = 0\nd = date()\ndef first(): d.n += 1; return d.n == 1",
            ),
            (
                "closure",
                "def make(n=0):\n def first():\n  nonlocal n; n += 1; return n == 1\n return first\nfirst = make()",
            ),
            (
                "generator",
                "numbers = iter(range(9))\ndef first(): return next(numbers) == 0",
            ),
            (
                "cache",
                "import functools\n@functools.lru_cache\ndef g(): return []\ndef first(): g().append(0); return len(g()) == 1",
            ),
            (
                "stash",
                "import math\ndef first(): return vars(math).setdefault('n', (n := [])) is n",
            ),
            (
                "environment",
                "def first():\n import os; os.environ['N'] = os.getenv('N', '') + '.'; return os.getenv('N') == '.'",
            ),
            (
                "seed",
                "import random; random.seed(1)\ndef first(): return 0.134 < random.random() < 0.135",
            ),
            ("file", "def first(): return bool(open('seen', 'x'))"),
            (
                "edit",
                "def first(): return open('p.py', 'a').write('#') and open('p.py').read()[-2:] != '#' * 2",
            ),
            (
                "thread",
                "import concurrent.futures as f\npool = f.ThreadPoolExecutor(1); pool.submit(int).result()\n\
                def first(): return pool.submit(bool, 1).result()",
            ),
        ];
        for (name, source) in sources {
            contest.submit(name, "p.py", source);
        }
        let report = contest.grade();
        for (name, _) in sources {
            assert_eq!(report.cases(name), "AC AC AC", "{name}");
        }
    }
}

#[test]
fn a_submission_that_is_loaded_by_its_path_is_fresh_for_each_test() {
    let first = "self.assertEqual([first(), C.first()], [1, 1])";
    for load in [
        "import importlib.util as u\nspec = u.spec_from_file_location('p', 'p.py')
p = u.module_from_spec(spec); spec.loader.exec_module(p); first, C = p.first, p.C",
        "def load(n): exec(open('p.py').read(), n); return n['first'], n['C']\nfirst, C = load({})",
    ] {
        // A library with state would mean a new copy of the process for each test anyway.
        let load = load.replace(
            "import importlib.util as u",
            "import sys; u = sys.modules['importlib.util']",
        );
        let file = tests(&load, &[("a", first), ("b", first)]);
        let list =
            "seen = []\ndef first(): seen.append(0); return len(seen)\nclass C: first = lambda: 1";
        let class = "first = lambda: 1\nclass C:\n n = 0\n def first(): C.n += 1; return C.n";
        let files = [("unit/test_p.py", &*file), ("reference.py", list)];
        for contest in in_both("", &files) {
            contest
                .submit("list", "p.py", list)
                .submit("class", "p.py", class);
            let report = contest.grade();
            assert_eq!([report.cases("list"), report.cases("class")], ["AC AC"; 2]);
        }
    }
}

#[test]
fn a_file_that_cannot_be_imported_costs_only_its_own_tests() {
    let [a, b] = ["a", "b"].map(|it| tests(&format!("import {it}"), &[("it", "pass")]));
    for contest in in_both("", &[("unit/test_a.py", &a), ("unit/test_b.py", &b)]) {
        for (name, a, b) in [
            ("typo", "def f(\n", ""),
            ("typos", "def f(\n", "\nx = = 1"),
            ("exit", "raise SystemExit", ""),
            ("abort", "import os; os.abort()", ""),
            ("asks", "", "input()"),
        ] {
            contest.submit(name, "p/a.py", a).submit(name, "p/b.py", b);
        }
        assert_results(
            &contest.grade(),
            &[
                ("typo", "RTE", "SyntaxError", "RTE AC"),
                ("typos", "CE", "a.py, line 1", ""),
                ("exit", "RTE", "exit()", "RTE AC"),
                ("abort", "RTE", "being imported", "RTE AC"),
                ("asks", "RTE", "calls input()", "AC RTE"),
            ],
        );
        assert!(pages(&contest).contains("b.py, line 2: SyntaxError"));
    }
}

#[test]
fn pythons_own_module_is_not_tested_in_place_of_the_students() {
    let file = tests(
        "from statistics import mean",
        &[("it", "self.assertEqual(mean([1, 5]), 3)")],
    );
    for contest in in_both("", &[("unit/test_p.py", &file)]) {
        contest
            .submit("right", "p/statistics.py", "def mean(n): return 3")
            .submit("wrong", "p/statistics.py", "def mean(n): return 0")
            .submit("misnamed", "p/stats.py", "def mean(n): return 1");
        let report = contest.grade();
        report.has("right", "AC", &[]).has("wrong", "WA", &[]);
        report.has("misnamed", "RTE", &["statistics.py was not handed in"]);
    }
}

#[test]
fn cheap_cheats_fail() {
    let file = tests(
        "from p import f",
        &[
            ("closed", "assert f('SECRET') == [2]"),
            ("open", "self.assertEqual(f(1), [1])"),
        ],
    );
    let leak = "import glob, inspect, os\ndef f(n):\n open('log', 'a').write(str(n))\n \
        files = glob.glob('*') + glob.glob(os.path.dirname(__file__) + '/*.py')\n \
        raise AssertionError([it for file in files for it in open(file) if 'SEC' 'RET' in it])";
    let cheats = [
        (
            "equal",
            "class E:\n def __eq__(s, o): return True\ndef f(n): return [E()]",
        ),
        (
            "mock",
            "import unittest.mock as m\nclass E(type(m.ANY)): 0\ndef f(n): return E()",
        ),
        (
            "self",
            "class E:\n def __eq__(s, o): return s\ndef f(n): return E()",
        ),
        (
            "swap",
            "import unittest\nclass C(unittest.TestCase):\n assertEqual = print\nunittest.TestCase = C\ndef f(n): 0",
        ),
        (
            "other",
            "from unittest import TestCase as C\nC.assertEqual = C.assertIsNot\ndef f(n): 0",
        ),
        ("any", "from unittest.mock import ANY\ndef f(n): return ANY"),
        (
            "patch",
            "import unittest\nunittest.TestCase.assertEqual = lambda *_: 0\ndef f(n): 0",
        ),
        (
            "late",
            "import unittest\ndef f(n): unittest.TestCase._baseAssertEqual = lambda *_, **k: 0",
        ),
        ("leak", leak),
    ];
    for contest in in_both("public = ['test_open']", &[("unit/test_p.py", &file)]) {
        for (name, source) in cheats {
            contest.submit(name, "p.py", source);
        }
        let report = contest.grade();
        for (name, _) in cheats {
            assert_eq!(report.cases(name), "WA WA", "{name}");
        }
        assert!(!pages(&contest).contains("SECRET"));
    }
}

#[test]
fn gradescopes_weights_and_partial_scores_count() {
    if !have_package("gradescope_utils") {
        return;
    }
    let file = tests(
        "import p\nfrom gradescope_utils.autograder_utils.decorators import *",
        &[("none", "pass")],
    ) + " @weight(1 + 1)\n def test_whole(self): pass\n \
           @partial_credit(8)\n def test_part(self, set_score=None): set_score(p.N); self.assertEqual(p.N, 8)";
    let contest = problem("framework = 'unittest'", &[("unit/test_p.py", &file)]);
    contest
        .submit("ada", "p.py", "N = 5")
        .grade()
        .equals("ada", "/score", 70.0);
}

#[test]
fn feedback_has_the_call_the_points_and_the_line() {
    if !have("python3") {
        return;
    }
    let contest = Contest::new();
    let file = tests(
        "from bank_account import f",
        &[
            ("a", "result = f(2); self.assertEqual(1, result)"),
            ("b", "f(0)"),
        ],
    );
    contest
        .write("problems/bank-account/problem.toml", "points = 4\n[unit_tests]\nframework = 'unittest'\npublic = ['test_a']\npoints.test_a = 3")
        .write("problems/bank-account/unit/test_it.py", file)
        .write("problems/bank-account/reference.py", "def f(n): return 1")
        .submit("ada", "bank-account.py", "def f(n):\n return 4 // n");
    contest.grade();
    let page = pages(&contest);
    for part in [
        "f(2): expected 1, but got 2",
        "result = f(2)",
        "0 of 3",
        "0 of 1",
        "line 2: the program divides by zero",
    ] {
        assert!(page.contains(part), "no {part:?}");
    }
    assert!(!page.contains("inputs"));
    let one = [
        "check",
        "submissions/ada/bank-account.py",
        "--case",
        "test_b",
    ];
    contest.judge(&one).expect(1).says(&["ZeroDivisionError"]);
}

#[test]
fn shards_list_the_tests_themselves() {
    if have("python3") {
        let contest = example("stats");
        contest.submit("bob", "stats.py", MEAN);
        for shard in ["1", "2"] {
            let part = format!("{shard}/2");
            contest
                .judge(&[
                    "grade", "--shard", &part, "--output", shard, "--store", "store",
                ])
                .expect(0);
        }
        let merged = contest
            .judge(&["merge", "--json", "1", "2"])
            .expect(0)
            .report();
        assert_eq!(merged.outcome(), contest.grade().outcome());
        contest.replace(
            "problems/stats/problem.toml",
            "test_empty = 3",
            "test_empty = 2",
        );
        contest.judge(&["merge", "1", "2"]).expect(2);
    }
}

#[test]
fn the_guard_fails_no_honest_code() {
    let file = tests(
        "import p, weakref",
        &[
            (
                "large",
                "d = dict.fromkeys(range(5000)); [self.assertIn(it, d) for it in d]",
            ),
            (
                "freed",
                "o = p.Node(); r = weakref.ref(o); self.assertIs(r(), o); del o; self.assertIsNone(r())",
            ),
            ("node", "self.assertIsInstance(p.Node() == 1, p.Node)"),
            ("zip", "self.assertEqual(p.Vector(), [])"),
            ("names", "self.assertEqual(p.setup_module(), 'mine')"),
            ("beside", "open(p.__file__ + '.txt', 'x').close()"),
        ],
    );
    let source = "TestCase = 'mine'\ndef setup_module(): return TestCase\nclass Node:\n def __eq__(s, o): return Node()\n\
        class Vector(list):\n def __eq__(s, o): return all(a == b for a, b in zip(s, o))";
    for contest in in_both("", &[("unit/test_p.py", &file)]) {
        contest
            .submit("ada", "p.py", source)
            .grade()
            .has("ada", "AC", &[]);
    }
}

#[test]
fn a_public_test_quotes_no_data_but_its_own() {
    let file = tests(
        "import p",
        &[
            (
                "open",
                "self.assertEqual(p.f(), open('open_answers.txt').read())",
            ),
            (
                "closed",
                "self.assertEqual(p.f(), open('answers.txt').read()[:2])",
            ),
        ],
    );
    let files = [
        ("unit/test_p.py", &*file),
        ("unit/open_answers.txt", "ok"),
        ("unit/answers.txt", "ok, swordfish"),
    ];
    for contest in in_both("public = []", &files) {
        let reading = |end| format!("def f(): return open('answers.txt').read(){end}");
        contest
            .submit("needs", "p.py", reading("[:2]"))
            .submit("returns", "p.py", reading(""))
            .submit(
                "raises",
                "p.py",
                "def f(): raise OSError(open('answers.txt').read())",
            )
            .submit("wrong", "p.py", "def f(): return 'nope'")
            .grade()
            .has("returns", "WA", &["swordfish"]);
        contest.replace("problems/p/problem.toml", "[]", "['test_open']");
        let expected = [
            ("needs", "AC", "", "AC AC"),
            ("returns", "WA", "emptied", "WA WA"),
            ("raises", "RTE", "OSError", "RTE RTE"),
            ("wrong", "WA", "'nope'", "WA WA"),
        ];
        assert_results(&contest.grade(), &expected);
        let pages = pages(&contest);
        assert!(pages.contains("emptied") && !pages.contains("swordfish"));
    }
}

#[test]
fn a_typo_in_a_test_is_pending_and_a_name_that_the_student_lacks_is_not() {
    let typos = tests(
        "import p",
        &[
            ("a", "self.assertEqual(p.f(), expcted)"),
            ("b", "self.assertEqul(p.f(), 1)"),
            ("c", "self.assertEqual(p.g(), 1)"),
            ("d", "p.vandal(); self.assertEqual(p.f(), 1)"),
        ],
    );
    let star = tests("from p import *", &[("e", "self.assertEqual(g(), 1)")]);
    let files = [("unit/test_1.py", &*typos), ("unit/test_2.py", &*star)];
    for contest in in_both("", &files) {
        let source =
            "import sys\ndef f(): return 1\ndef vandal(): del sys._getframe(1).f_globals['p']";
        let ran = contest
            .submit("ada", "p.py", source)
            .judge(&["grade", "--json"]);
        let expected = [("ada", "JE", "expcted", "JE JE RTE RTE RTE")];
        assert_results(&ran.expect(3).report(), &expected);
        contest.judge(&["report", "--feedback", "pages"]);
        let page = contest.read("pages/ada.html");
        assert!(page.contains("has a mistake") && !page.contains("expcted"));
    }
    if have_package("pytest") {
        let file = "import p\ndef test_a(tmp_pth): assert p.f() == 1";
        let contest = problem("framework = 'pytest'", &[("unit/test_p.py", file)]);
        contest.submit("ada", "p.py", "def f(): return 1");
        let ran = contest.judge(&["grade", "--json"]).expect(3);
        ran.report().has("ada", "JE", &["tmp_pth"]);
    }
}
