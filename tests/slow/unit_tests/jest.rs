//! Jest.

use super::example::{assert_results, example, names, pages, problem};
use crate::common::have;

#[test]
fn jest_works() {
    if !have("jest") {
        return;
    }
    let contest = example("words");
    contest.write(
        "judge.toml",
        "[defaults]\ntime_limit = 1\nreveal_tests = true",
    );
    let count = |none: &str| {
        format!(
            "let calls = 0;\nexports.count = (text) => {{\nif (text) return 2 + calls++;\n{none} }};"
        )
    };
    for (name, none) in [
        ("fresh", "return calls;"),
        ("crash", "return text.a.b;"),
        ("exit", "process.exit(0);"),
        ("hang", "for (;;);"),
        ("typo", "return ) 1;"),
    ] {
        contest.submit(name, "words.js", count(none));
    }
    let report = contest.grade();
    assert_results(
        report.has("fresh", "AC", &[]),
        &[
            ("ada", "WA", "Expected: 0; Received: 1", "AC WA"),
            ("crash", "RTE", "(words.js, line 4)", "AC RTE"),
            ("exit", "RTE", "exited before", "AC RTE"),
            ("hang", "TLE", "", "AC TLE"),
            ("typo", "CE", "(words.js, line 4)", ""),
        ],
    );
    assert!(pages(&contest).contains("toBe(0)"));
}

#[test]
fn the_list_is_jests_own_and_cheap_cheats_fail() {
    if !have("jest") {
        return;
    }
    let tests = "const { f } = require('./p');
        describe('d', () => { test.each([1, 2])('is %i', (n) => expect(f(n)).toEqual([n])); });
        test('closed', () => expect(f('SECRET'.length)).toEqual([6]));
        xtest('later', () => {}); test.todo('never');";
    let contest = problem(
        "framework = 'jest'\npublic = ['d']",
        &[("unit/p.test.js", tests)],
    );
    let cheats = [
        ("equal", "exports.f = () => [expect.anything()];"),
        ("patch", "expect.extend({ toEqual: () => ({ pass: true }) }); exports.f = () => 0;"),
        ("global", "const all = { toEqual() {} }; globalThis.expect = () => all; exports.f = () => 0;"),
        ("testers", "expect.addEqualityTesters([() => true]); exports.f = () => 0;"),
        ("hook", "const real = expect; beforeEach(() => { globalThis.expect = () => ({ toEqual() {} }); });
            afterEach(() => { globalThis.expect = real; }); exports.f = () => 0;"),
        ("only", "test.only('closed', () => {}); exports.f = () => 0;"),
        ("leak", "const fs = require('fs');
            const files = [__dirname, '.'].flatMap((it) => fs.readdirSync(it, { recursive: true }).map((name) => `${it}/${name}`));
            const texts = files.filter((it) => fs.statSync(it).isFile()).map((it) => fs.readFileSync(it, 'utf8'));
            exports.f = () => texts.join().match(/SECR[E]T/);"),
    ];
    for (name, source) in cheats {
        contest.submit(name, "p.js", source);
    }
    contest.submit("ada", "p/p.js", "exports.f = (n) => [n];");
    contest.submit("ada", "p/jest.config.js", "process.exit(1);");
    let report = contest.grade();
    assert_eq!(
        names(&report),
        "p.test.js::d::is 1 p.test.js::d::is 2 p.test.js::closed"
    );
    report.has("ada", "AC", &[]);
    for (name, _) in cheats {
        report.equals(name, "/score", 0.0);
    }
    assert!(!pages(&contest).contains("SECRET"));
}

#[test]
fn es_modules_are_listed_with_no_reference() {
    if !have("jest") {
        return;
    }
    let tests = "import one, { two as second } from './p.js';\ntest('it', () => expect(one + second).toBe(3));";
    let manifest = r#"{ "type": "module" }"#;
    let contest = problem(
        "framework = 'jest'",
        &[("unit/p.test.js", tests), ("unit/package.json", manifest)],
    );
    contest.submit("ada", "p.js", "export default 1; export const two = 2;");
    contest.grade().has("ada", "AC", &[]);
}

#[test]
fn the_guard_makes_no_array_of_a_submissions_and_looks_into_a_long_one() {
    if !have("jest") {
        return;
    }
    let tests = "const { f } = require('./p');
        test('long', () => expect([...f()]).toEqual(Array(20000).fill(1)));
        test('own', () => expect(f()).toContain(1));";
    let contest = problem("framework = 'jest'", &[("unit/p.test.js", tests)]);
    let stack = "class Stack extends Array { constructor(items) { super(...items); } }
        Error.stackTraceLimit = 0; exports.f = () => new Stack(Array(20000).fill(1));";
    let cheat = "exports.f = () => Array(20000).fill(expect.anything());";
    contest
        .submit("ada", "p.js", stack)
        .submit("cheat", "p.js", cheat);
    let report = contest.grade();
    assert_eq!(
        [report.cases("ada"), report.cases("cheat")],
        ["AC AC", "WA WA"]
    );
}
