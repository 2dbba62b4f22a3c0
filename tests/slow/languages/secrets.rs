//! No compiler can be made to put the jury's secret code on a feedback page.

use crate::common::{Contest, have};

const SECRET: &str = "1522756";

/// Each contestant's page must have these words, and not the secret.
#[track_caller]
fn assert_pages(contest: &Contest, pages: &[(&str, &str)]) {
    let report = contest.grade();
    contest.judge(&["report", "--feedback", "pages"]).expect(0);
    for (name, words) in pages {
        report.has(name, "CE", &[]);
        let page = contest.read(format!("pages/{name}.html"));
        assert!(!page.contains(SECRET), "{name}: {}", report.of(name));
        assert!(page.contains(words), "{name}: {}", report.of(name));
    }
}

#[test]
fn a_drivers_assertions_stay_secret() {
    let contest = Contest::expecting_ok("");
    let driver = format!(
        "#include <assert.h>\n#include \"sq.h\"\nint main(void) {{ assert(sq(-1234) == {SECRET}); }}"
    );
    contest.write("problems/p/include/c/main.c", driver);
    for (name, header, source) in [
        (
            "signature",
            "int sq(int, int);",
            "int sq(int a, int b) { return a * b; }",
        ),
        (
            "missing",
            "int sq(int);",
            "int square(int a) { return a * a; }",
        ),
        (
            "typo",
            "int sq(int);",
            "int sq(int a) { return a * factor; }",
        ),
        (
            "macro",
            "#undef assert\n#define assert(x) _Static_assert(0, #x)",
            "int sq;",
        ),
        (
            "includes",
            "int sq(int);",
            "#define sq\n#define main 1\n#line 1 \"sq.c\"\n#include \"main.c\"",
        ),
    ] {
        contest
            .submit(name, "p/sq.h", header)
            .submit(name, "p/sq.c", source);
    }
    assert_pages(
        &contest,
        &[
            ("signature", "sq.h, line 1"),
            ("missing", "uses `sq`"),
            ("typo", "undeclared"),
            ("macro", "sq.h, line 2"),
            ("includes", "sq.h"),
        ],
    );
    contest.grade().contains("signature", "/message", SECRET);
    contest.write("problems/p/problem.toml", "reveal_tests = true");
    contest
        .judge(&["kit", "kit"])
        .expect(0)
        .says(&["included files of p (c/main.c)"]);
}

#[test]
fn a_makefile_cannot_print_the_driver() {
    if have("make") {
        let contest = Contest::expecting_ok("[build]\nsystem = 'make'");
        contest.write(
            "problems/p/include/checks.c",
            format!("int answer = {SECRET};"),
        );
        for (name, recipe) in [
            ("prints", "cat checks.c; false"),
            ("forges", "sed 's/^/own.c:1:1: error: /' checks.c; false"),
            ("honest", "cc -o p own.c checks.c"),
        ] {
            contest
                .submit(name, "p/Makefile", format!("p:\n\t{recipe}\n"))
                .submit(name, "p/own.c", "int main(void) { return nothing; }");
        }
        assert_pages(
            &contest,
            &[
                ("prints", "withheld"),
                ("forges", "withheld"),
                ("honest", "undeclared"),
            ],
        );
    }
}

#[test]
fn rusts_macros_cannot_quote_a_driver_or_a_test() {
    let test = format!("#[test]\nfn s() {{ assert_eq!(p::sum({SECRET}), 28); }}");
    let driver = format!("mod p;\nfn main() {{ assert_eq!(p::sum({SECRET}), 28); }}");
    for (settings, file, text, path, cheat) in [
        (
            "[unit_tests]\nframework = 'cargo'",
            "unit/count.rs",
            test,
            "../count.rs",
            // The file is empty while the library is compiled.
            "lib.rs, line 1",
        ),
        ("", "include/rust/check.rs", driver, "check.rs", "withheld"),
    ] {
        let contest = Contest::expecting_ok(settings);
        contest
            .write(format!("problems/p/{file}"), text)
            .submit(
                "cheat",
                "p.rs",
                format!("compile_error!(include_str!({path:?}));"),
            )
            .submit("signature", "p.rs", "pub fn sum() -> u32 { 1 }")
            .submit("missing", "p.rs", "pub fn total(n: u32) -> u32 { n }")
            .submit("typo", "p.rs", "pub fn sum(n: u32) -> u32 {\n    \"n\"\n}");
        assert_pages(
            &contest,
            &[
                ("cheat", cheat),
                ("signature", ".rs, line 1: the problem"),
                ("missing", "uses `sum`"),
                ("typo", ".rs, line 2: mismatched types"),
            ],
        );
    }
}

#[test]
fn a_java_driver_is_not_quoted() {
    if have("javac") {
        let contest = Contest::expecting_ok("");
        let driver = format!(
            "class Check {{ public static void main(String[] a) {{ assert Sq.of(1234) == {SECRET}; }} }}"
        );
        contest
            .write("problems/p/include/java/Check.java", driver)
            .submit("missing", "p.java", "class Sq {}")
            .submit(
                "typo",
                "p.java",
                "class Sq { static int of(int n) {\nreturn m; } }",
            );
        assert_pages(
            &contest,
            &[
                ("missing", "uses `of`"),
                ("typo", "p.java, line 2: cannot find symbol"),
            ],
        );
    }
}

#[test]
fn a_drivers_other_files_are_secret_and_its_declarations_keep_errors_readable() {
    let contest = Contest::expecting_ok("");
    let include = |name: &str, text: &str| {
        _ = contest.write(
            format!("problems/p/include/{name}"),
            text.replace("SECRET", SECRET),
        )
    };
    include(
        "rust/main.rs",
        "mod checks; mod p; pub struct Point(u8); fn main() { checks::run() }",
    );
    include(
        "rust/checks.rs",
        "const N: u32 = SECRET; pub fn run() { assert!(N == SECRET) }",
    );
    include("c/main.c", "int main(void) {\n#include \"cases.inc\"\n}");
    include("c/cases.inc", "CHECK(sq(1234) == SECRET);");
    contest
        .submit(
            "quotes",
            "p.rs",
            "compile_error!(include_str!(\"checks.rs\"));",
        )
        .submit(
            "mut",
            "p.rs",
            "pub fn f(_: crate::Point) { let a = 1; a = 2; }",
        )
        .submit(
            "includes",
            "p.c",
            "#define CHECK(x) _Static_assert(0, #x)\n#include \"cases.inc\"",
        );
    let mut pages = vec![
        ("quotes", "withheld"),
        ("mut", "cannot assign twice"),
        ("includes", "withheld"),
    ];
    if have("go") {
        include(
            "go/main.go",
            "package main\nimport \"fmt\"\nfunc main() { fmt.Println(f() == SECRET) }",
        );
        contest.submit("go", "p.go", "package main\nfunc f() int { return c }");
        pages.push(("go", "undefined: c"));
    }
    assert_pages(&contest, &pages);
}
