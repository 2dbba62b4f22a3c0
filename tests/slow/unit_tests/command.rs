//! `framework = "command"`.

use super::example::{assert_results, example, names, problem};
use super::python::have_package;
use crate::common::have;

#[test]
fn a_test_that_the_report_lacks_has_failed() {
    let contest = example("square");
    contest.write("judge.toml", "[defaults]\nreveal_tests = true");
    let square = |negative: &str| {
        format!(
            "#include <stdio.h>\n#include <stdlib.h>\nint square(int n) {{ if (n < 0) {{ {negative} }} return 9; }}"
        )
    };
    contest
        .submit("exit", "square.c", square("exit(0);"))
        .submit(
            "print",
            "square.c",
            square("puts(\"ok - negative\"); return 0;"),
        )
        .submit("typo", "square.c", square("}"));
    assert_results(
        &contest.grade(),
        &[
            ("ada", "WA", "the test failed", "AC WA"),
            ("exit", "RTE", "did not report this test", "AC RTE"),
            ("print", "WA", "", "AC WA"),
            ("typo", "RTE", "exit code 1", "RTE RTE"),
        ],
    );
    // The kit has no reference.
    contest.judge(&["kit", "kit"]).expect(0);
    let check = ["-C", "kit", "check", "--json", "submissions/ada/square.c"];
    assert_eq!(
        contest.judge(&check).expect(1).report().of("local")["score"],
        50.0
    );
}

#[test]
fn junit_xml_is_read_and_a_forged_one_is_not() {
    if !have_package("pytest") {
        return;
    }
    let tests = "import p, pytest\ndef test_a(): assert p.N == 1\ndef test_b(): pass\n\
        @pytest.mark.skip\ndef test_c(): pass";
    let settings = "framework = 'command'\ncommand = 'python3 -m pytest --junitxml=out/r.xml'";
    let contest = problem(settings, &[("unit/test_p.py", tests)]);
    let forged = "<testsuite><testcase classname='test_p' name='test_a'/><testcase classname='test_p' name='test_b'/></testsuite>";
    contest
        .submit("ada", "p.py", "N = 2")
        .submit("file", "p/p.py", "import os; os._exit(0)")
        .submit("file", "p/r.xml", forged)
        .submit("exit", "p.py", format!("N = 2\nimport atexit\natexit.register(lambda: print({forged:?}, file=open('out/r.xml', 'w')))"));
    // With nothing handed in, pytest reports only that it cannot import the tests.
    contest
        .judge(&["grade", "--json"])
        .report()
        .has("ada", "JE", &["add a reference"]);
    contest.write("problems/p/reference.py", "N = 1");
    let report = contest.grade();
    assert_eq!(names(&report), "test_p.test_a test_p.test_b");
    assert_eq!(
        ["ada", "file", "exit"].map(|it| report.cases(it)),
        ["WA AC", "RTE RTE", "RTE RTE"]
    );
}

#[test]
fn the_tap_of_nodes_own_runner_is_read() {
    if !have("node") {
        return;
    }
    let tests = "const { describe, it } = require('node:test'), assert = require('assert');
        describe('d', () => { it('a', () => assert.equal(require('./p'), 1)); it('b', () => {}); });";
    let settings = "framework = 'command'\ncommand = 'node --test-reporter=tap t.js'";
    let contest = problem(settings, &[("unit/t.js", tests)]);
    let report = contest.submit("ada", "p.js", "module.exports = 2").grade();
    assert_eq!(names(&report), "d.a d.b");
    assert_results(&report, &[("ada", "WA", "2 == 1", "WA AC")]);
}
