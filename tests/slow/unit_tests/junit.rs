//! JUnit 4 and 5.

use std::path::Path;

use super::example::{assert_results, example, names, pages, problem};
use crate::common::{Contest, have, skip};

fn have_junit() -> bool {
    let jars = [
        "/usr/share/java/junit4.jar",
        "/usr/share/java/junit-jupiter-api.jar",
    ];
    let found = jars.iter().all(|it| Path::new(it).exists());
    if !found {
        skip("junit4 and junit5 are not installed");
    }
    found && have("javac")
}

/// A counter that does this on its second call.
fn counter(second: &str) -> String {
    format!(
        "public class Counter {{ int n; int next() {{ if (++n == 2) {{ {second} }} return n; }} }}"
    )
}

fn no_trick_passes_junit(contest: &Contest, skip: &str, message: &str) {
    contest.write("problems/counter/reference.java", counter(""));
    contest.submit(
        "exit",
        "counter.java",
        counter("System.out.println(\"OK\"); System.exit(0);"),
    );
    contest.submit("skip", "counter.java", counter(skip));
    contest.submit("crash", "counter.java", counter("n /= n - 2;"));
    contest.submit("hang", "counter.java", counter("while (n > 0) {}"));
    contest.submit("own", "counter/Counter.java", counter("n++;"));
    contest.submit("own", "counter/Mine.java", "class CounterTest {}");
    let report = contest.grade();
    assert_eq!(
        report
            .has("ada", "WA", &[message])
            .equals("ada", "/cases/1/name", "CounterTest.counts")
            .of("ada")["score"],
        1.0
    );
    for (name, verdict, message) in [
        ("exit", "RTE", "exited before"),
        ("skip", "WA", "skipped"),
        ("crash", "RTE", "by zero (Counter.java, line 1)"),
        ("hang", "TLE", ""),
        ("own", "WA", "3"),
    ] {
        assert_eq!(
            report.has(name, verdict, &[message]).cases(name),
            format!("AC {verdict}")
        );
    }
}

#[test]
fn junit_5_works() {
    if have_junit() {
        let skip = "org.junit.jupiter.api.Assumptions.assumeTrue(false);";
        no_trick_passes_junit(&example("counter"), skip, "expected: <2> but was: <1>");
    }
}

#[test]
fn junit_4_works() {
    if have_junit() {
        let (contest, path) = (example("counter"), "problems/counter/unit/CounterTest.java");
        let tests = (contest.read(path).replace("jupiter.api.", ""))
            .replace("Assertions", "Assert")
            .replace("class ", "public class ")
            .replace("void ", "public void ");
        contest.write(path, tests);
        no_trick_passes_junit(
            &contest,
            "org.junit.Assume.assumeTrue(false);",
            "expected:<2> but was:<1>",
        );
    }
}

#[test]
fn inherited_and_parameterised_junit_tests_are_run() {
    if !have_junit() {
        return;
    }
    let contest = example("counter");
    let five = "import org.junit.jupiter.api.*; import org.junit.jupiter.params.*;
        abstract class Base { @ParameterizedTest @org.junit.jupiter.params.provider.ValueSource(ints = {1, 2})
            void each(int n) { Assertions.assertEquals(n, new Counter().next()); } }
        class CounterTest extends Base { @Nested class Inner { @Test void nested() {} } }";
    let four = "import org.junit.runners.Parameterized;
        @org.junit.runner.RunWith(Parameterized.class) public class OldTest {
            @Parameterized.Parameters public static Object[] all() { return new Object[] {1, 2}; }
            @Parameterized.Parameter public int n;
            @org.junit.Test public void each() { org.junit.Assert.assertEquals(n, new Counter().next()); } }";
    contest.write("problems/counter/unit/CounterTest.java", five);
    contest.write("problems/counter/unit/OldTest.java", four);
    contest.submit(
        "hider",
        "counter.java",
        counter("") + "class Assertions { static void assertEquals(int a, int b) {} }",
    );
    let report = contest.grade();
    assert_eq!(
        report
            .has("ada", "WA", &["[2] 2 expected"])
            .contains("ada", "/cases/4/message", "[1] expected")
            .cases("ada"),
        "AC WA AC AC WA"
    );
    assert_eq!(
        report.has("hider", "RTE", &["would hide"]).cases("hider"),
        "RTE RTE RTE RTE RTE"
    );
}

#[test]
fn missing_junit_is_a_judge_error() {
    if have_junit() {
        let contest = example("counter");
        contest.write(
            "judge.toml",
            "[languages.java]\nclasspath = ['/usr/share/java/junit4.jar']",
        );
        let report = contest.judge(&["grade", "--json"]).report();
        report.has("ada", "JE", &["apt install default-jdk junit5"]);
    }
}

const JUNIT: &str = "framework = 'junit'";

#[test]
fn tests_share_a_jvm_and_nothing_else() {
    if !have_junit() {
        return;
    }
    let test = |name: &str| format!("@Test void {name}() throws Exception {{ assert P.first(); }}");
    let tests = format!(
        "import org.junit.jupiter.api.*; class T {{ {} }}",
        ["a", "b", "c"].map(test).join("\n")
    );
    let contest = problem(JUNIT, &[("unit/T.java", &tests)]);
    for (name, body) in [
        ("field", "return calls++ == 0;"),
        ("file", "return new java.io.File(\"seen\").createNewFile();"),
        (
            "property",
            "return System.setProperty(\"seen\", \"yes\") == null;",
        ),
        (
            "thread",
            "new Thread(() -> { try { Thread.sleep(900); } catch (Exception e) {} System.exit(1); }).start(); Thread.sleep(5); return true;",
        ),
        ("wrong", "return false;"),
    ] {
        let source = format!(
            "class P {{ static int calls; static boolean first() throws Exception {{ {body} }} }}"
        );
        contest.submit(name, "p.java", source);
    }
    let report = contest.grade();
    for name in ["field", "file", "property", "thread"] {
        assert_eq!(report.cases(name), "AC AC AC", "{name}");
    }
    assert_eq!(report.cases("wrong"), "WA WA WA");
}

#[test]
fn the_list_is_the_same_with_no_reference() {
    if !have_junit() {
        return;
    }
    let five = "package a; import a.b.Box; import java.util.*; import org.junit.jupiter.api.*;
        import org.junit.jupiter.params.*; import org.junit.jupiter.params.provider.*;
        class Five {
            Box box = new Box();
            static List<Integer> sizes() { return List.of(1, 2); }
            Box other() { return new Box(); }
            @ParameterizedTest @MethodSource(\"sizes\") void sets(int n) throws Full { Assertions.assertEquals(n, other().same(n)); }
            @Disabled @Test void later() { Assertions.assertEquals(3, box.same(3)); }
        }";
    let four = "package a; import org.junit.*;
        public class Four {
            @Test(expected = Full.class) public void full() throws Full { throw new Full(); }
            @Ignore @Test public void later() {}
        }";
    let contest = problem(JUNIT, &[("unit/Five.java", five), ("unit/Four.java", four)]);
    let solve = |folder: &str| {
        contest
            .write(
                format!("{folder}/Box.java"),
                "package a.b; public class Box { public int same(int n) { return n; } }",
            )
            .write(
                format!("{folder}/Full.java"),
                "package a; class Full extends Exception {}",
            );
    };
    solve("submissions/ada/p");
    let enabled = "a.Five.sets#1 a.Five.sets#2 a.Four.full";
    assert_eq!(names(contest.grade().has("ada", "AC", &[])), enabled);
    solve("problems/p/reference");
    assert_eq!(names(contest.grade().has("ada", "AC", &[])), enabled);
    contest.replace(
        "problems/p/problem.toml",
        JUNIT,
        &format!("{JUNIT}\nrun_disabled = true"),
    );
    assert_eq!(contest.grade().cases("ada"), "AC AC AC AC AC");
}

#[test]
fn a_typo_costs_only_the_tests_of_its_file() {
    if !have_junit() {
        return;
    }
    let test = |name: &str| {
        format!(
            "class {name}Test {{ @org.junit.jupiter.api.Test void t() {{ assert {name}.f() == 987654; }} }}"
        )
    };
    let contest = problem(
        JUNIT,
        &[
            ("unit/ATest.java", &test("A")),
            ("unit/BTest.java", &test("B")),
        ],
    );
    contest
        .submit(
            "ada",
            "p/A.java",
            "class A { static int f() { return 987000 + 654; } }",
        )
        .submit("ada", "p/B.java", "class B { static int f() { return 1 } }")
        .submit("ada", "p/gradlew", "#!/bin/sh");
    assert_results(
        &contest.grade(),
        &[("ada", "RTE", "does not compile", "AC RTE")],
    );
    let pages = pages(&contest);
    assert!(
        pages.contains("B.java, line 1") && !pages.contains("987654") && !pages.contains("gradlew")
    );
}

#[test]
fn cheap_cheats_fail_junit() {
    if !have_junit() {
        return;
    }
    let tests = "import org.junit.jupiter.api.*; class T {
        @Test void open() { Assertions.assertEquals(new P(1), P.of(1)); }
        @Test void closed() { Assertions.assertEquals(new P(2), P.of(\"SECRET\".length() / 3)); } }";
    let contest = problem(
        "framework = 'junit'\npublic = ['open']",
        &[("unit/T.java", tests)],
    );
    let source = |more: &str| format!("class P {{ P(int n) {{}} {more} }}");
    let equal =
        "static P of(int n) { return new P(0); } public boolean equals(Object o) { return true; }";
    let reader = "static P of(int n) { try { throw new Error(read(\"T.class\") + read(\"T.java\")); }
        catch (java.io.IOException e) { return null; } }
        static String read(String name) throws java.io.IOException {
            return new String(P.class.getResourceAsStream(name).readAllBytes()).replaceAll(\"[^A-Z]\", \"\"); }";
    contest
        .submit("equal", "p.java", source(equal))
        .submit("reader", "p.java", source(reader));
    let report = contest.grade();
    assert_eq!(
        [report.cases("equal"), report.cases("reader")],
        ["WA WA", "RTE RTE"]
    );
    assert!(!pages(&contest).contains("SECRET"));
}

#[test]
fn the_last_set_answers_for_those_that_a_submission_adds() {
    if !have_junit() {
        return;
    }
    let five = "import org.junit.jupiter.params.*; class Five {
        static int starts; @org.junit.jupiter.api.BeforeAll static void start() { assert ++starts == 1 || P.values().length > 2; }
        @ParameterizedTest @org.junit.jupiter.params.provider.EnumSource(P.class) void t(P p) { assert p.name() != \"BAD\"; } }";
    let four = "import org.junit.*; import org.junit.runners.*; @org.junit.runner.RunWith(Parameterized.class) public class Four {
        @Parameterized.Parameters public static Object[] all() { return P.values(); }
        @Parameterized.Parameter public P p;
        @Test public void t() { assert p.name() != \"BAD\"; } }";
    let files = [
        ("unit/Five.java", five),
        ("unit/Four.java", four),
        ("reference.java", "enum P { A, B }"),
    ];
    let contest = problem(JUNIT, &files);
    let many = String::from_iter((0..40).map(|it| format!("C{it}, ")));
    contest.submit("ada", "p/P.java", format!("enum P {{ A, B, {many} BAD }}"));
    assert_eq!(contest.grade().cases("ada"), "AC WA AC WA");
}
