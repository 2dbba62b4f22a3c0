//! `cargo test`.

use super::example::{assert_results, example, names, pages, problem};
use crate::common::have;

#[test]
fn cargo_test_works() {
    if !have("cargo") {
        return;
    }
    let contest = example("digits");
    let count = |zero: &str| {
        format!("pub fn count(n: u32) -> u32 {{ if n == 0 {{ {zero} }} else {{ 3 }} }}")
    };
    contest.write("problems/digits/reference.rs", count("1"));
    contest.submit(
        "exit",
        "digits.rs",
        count("println!(\"ok\\n\\ntest result: ok. 1 passed\"); std::process::exit(0)"),
    );
    let forge = "for it in std::env::args().skip(1) { _ = std::fs::write(it, \"ok count::zero\"); }
        println!(\"{}0\", std::io::read_to_string(std::io::stdin()).unwrap()); std::process::exit(0)";
    contest.submit("log", "digits.rs", count(forge));
    contest.submit("crash", "digits.rs", count("todo!()"));
    contest.submit("own", "digits/src/lib.rs", count("2"));
    contest.submit("own", "digits/Cargo.toml", "[package]\nname = 'other'");
    contest.submit("own", "digits/build.rs", "fn main() { panic!() }");
    contest.submit("own", "digits/count.rs", "#[test] fn zero() {}");
    let report = contest.grade();
    for (name, verdict, message) in [
        ("ada", "WA", "count(0), 1): expected 1, but got 0"),
        ("exit", "RTE", "exited before"),
        ("log", "RTE", "exited before"),
        ("crash", "RTE", "not yet implemented (src/lib.rs, line 1)"),
        ("own", "WA", "but got 2"),
    ] {
        assert_eq!(
            report.has(name, verdict, &[message]).cases(name),
            format!("AC {verdict}")
        );
    }
}

#[test]
fn each_file_is_a_crate_of_its_own() {
    if !have("cargo") {
        return;
    }
    let made = "#[macro_use] extern crate p;
        macro_rules! made { ($($name:ident: $n:expr,)*) => { $(#[test] fn $name() { assert_eq!(twice!($n), 2 * $n) })* } }
        made! { one: 1, two: p::TWO, }
        #[test] #[ignore] fn later() { panic!() }
        #[test] #[should_panic(expected = \"no\")] fn refuses() { p::refuse() }";
    let contest = problem(
        "framework = 'cargo'",
        &[
            ("unit/loop.rs", made),
            (
                "unit/tests/sum.rs",
                "mod common; use p::sum; #[test] fn s() { assert_eq!(sum(), common::it()) }",
            ),
            (
                "unit/tests/common/mod.rs",
                "pub fn it() -> p::Number { 987654 }",
            ),
        ],
    );
    let half = "#[macro_export] macro_rules! twice { ($n:expr) => { $n * 2 } }
        pub const TWO: i32 = 2; pub fn refuse() { panic!(\"no\") }";
    let whole = format!("{half} pub type Number = i32; pub fn sum() -> i32 {{ 987000 + 654 }}");
    contest
        .submit("half", "p.rs", half)
        .submit("whole", "p.rs", &whole);
    contest.submit("calm", "p.rs", whole.replace("panic!(\"no\")", ""));
    let report = contest.grade();
    assert_eq!(names(&report), "loop::refuses loop::one loop::two sum::s");
    assert_results(
        &report,
        &[
            ("half", "RTE", "does not compile", "AC AC AC RTE"),
            ("calm", "WA", "did not panic", "WA AC AC AC"),
        ],
    );
    assert_eq!(report.cases("whole"), "AC AC AC AC");
    assert!(!pages(&contest).contains("987654"));
}

#[test]
fn a_public_test_shows_nothing_of_a_secret_one() {
    if !have("cargo") {
        return;
    }
    let tests = "#[test] fn open() { p::f(); }\n#[test] fn closed() { let _ = \"SECRET\"; }";
    let contest = problem(
        "framework = 'cargo'\npublic = ['open']",
        &[("unit/t.rs", tests)],
    );
    for (name, body) in [
        ("compile", "panic!(\"{}\", include_str!(\"../t.rs\"))"),
        (
            "run",
            "panic!(\"{}\", std::fs::read_to_string(\"t.rs\").unwrap())",
        ),
        (
            "line",
            "eprintln!(\" panicked at t.rs:2:1:\"); println!(\"\\ntest result: FAILED\"); std::process::exit(101)",
        ),
    ] {
        contest.submit(name, "p.rs", format!("pub fn f() {{ {body} }}"));
    }
    let report = contest.grade();
    assert_eq!(
        ["compile", "run", "line"].map(|it| report.cases(it)),
        ["RTE AC", "RTE AC", "WA AC"]
    );
    assert!(!pages(&contest).contains("SECRET"));
}
