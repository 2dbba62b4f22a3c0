//! GoogleTest and Catch2.

use std::path::Path;

use super::example::{assert_results, example, names, pages, problem};
use crate::common::{have, skip};

fn have_header(name: &str) -> bool {
    let found = Path::new("/usr/include").join(name).exists();
    if !found {
        skip(&format!("{name} is not installed"));
    }
    found && have("c++")
}

#[test]
fn googletest_works() {
    if !have_header("gtest/gtest.h") {
        return;
    }
    let contest = example("gcd");
    let gcd = |negative: &str| {
        format!(
            "#include <cstdio>\n#include <cstdlib>\nint gcd(int a, int) {{\nif (a < 0) {{ {negative} }}\nreturn 6; }}"
        )
    };
    let copy = r#"asm(".data\ntext: .incbin \"gcd_test.cpp\"\n.byte 0\n.text"); extern "C" char text[]; int gcd"#;
    let forge = r#"fputs("<testsuites><testcase classname='Gcd' name='Negative'/></testsuites>", fopen(".report.xml", "w")); exit(0);"#;
    contest
        .submit("main", "gcd.cpp", gcd("return 4;") + "int main() {}")
        .submit(
            "list",
            "gcd.cpp",
            gcd("")
                + "\n#include <gtest/gtest.h>\nbool flag = testing::GTEST_FLAG(list_tests) = true;",
        )
        .submit(
            "copy",
            "gcd.cpp",
            gcd("puts(text);").replace("int gcd", copy),
        )
        .submit("forge", "gcd.cpp", gcd(forge))
        .submit("throw", "gcd.cpp", gcd("throw 1;"))
        .submit("crash", "gcd.cpp", gcd("*(volatile int *)0 = 1;"));
    let report = contest.grade_with(&["--diagnose"]);
    assert_results(
        &report,
        &[
            ("ada", "WA", "gcd(-4, 0); Which is: -4", "AC WA"),
            ("forge", "RTE", "exited before", "AC RTE"),
            ("list", "RTE", "does not find", "RTE RTE"),
            ("throw", "RTE", "exception", "AC RTE"),
            ("crash", "RTE", "SIGSEGV", "AC RTE"),
        ],
    );
    assert!(
        !report
            .has("copy", "WA", &[])
            .of("copy")
            .to_string()
            .contains("Common)")
    );
    report
        .has("main", "AC", &[])
        .equals("crash", "/cases/1/evidence/diagnosis/line", 4);
}

#[test]
fn googletest_lists_sets_and_types_with_no_reference() {
    if !have_header("gmock/gmock.h") {
        return;
    }
    let tests = "#include <gmock/gmock.h>\n#include \"box.h\"\nusing boxes::Box;
        struct Sets : testing::TestWithParam<int> {\n Box box;\n int got() { return box.same(GetParam()); }\n};
        TEST_P(Sets, Same) { EXPECT_THAT(got(), testing::Eq(GetParam())); }
        INSTANTIATE_TEST_SUITE_P(All, Sets, testing::Values(1, 2));
        template <class T> struct Types : testing::Test {};
        using Two = testing::Types<int, long>;\nTYPED_TEST_SUITE(Types, Two);
        TYPED_TEST(Types, Zero) { EXPECT_EQ(Box().same(0), TypeParam()); }
        TEST(Later, Dies) { EXPECT_DEATH(abort(), \"\"); }
        TEST(Later, DISABLED_It) { FAIL(); }";
    let other = "#include <gtest/gtest.h>\nextern \"C\" int sum(void);\nTEST(Sum, It) { EXPECT_EQ(sum(), 987654); }";
    let contest = problem(
        "framework = 'googletest'",
        &[("unit/a.cpp", tests), ("unit/b.cpp", other)],
    );
    let header = |same: &str| {
        format!("namespace boxes {{ struct Box {{ int same(int n) {{ return {same}; }} }}; }}\n")
    };
    contest
        .submit(
            "whole",
            "p/box.h",
            header("n") + "extern \"C\" int sum(void);",
        )
        .submit(
            "whole",
            "p/sum.c",
            "int sum(void) { int new = 654; return 987000 + new; } int main() {}",
        )
        .submit(
            "macro",
            "p/box.h",
            header("1") + "#/**/undef EXPECT_EQ\n#/**/define EXPECT_EQ(a, b)\n",
        );
    let report = contest.grade();
    let mut found = Vec::from_iter(names(&report).split(' ').map(String::from));
    found.sort();
    assert_eq!(
        found,
        [
            "Later.Dies",
            "Sets.Same#1",
            "Sets.Same#2",
            "Sum.It",
            "Types.Zero#1",
            "Types.Zero#2"
        ]
    );
    report.has("whole", "AC", &[]);
    assert_eq!(report.cases("macro").matches("RTE").count(), 1);
    assert_eq!(report.cases("macro").matches("AC").count(), 2);
    assert!(!pages(&contest).contains("987654"));
}

#[test]
fn catch2_works() {
    if !have_header("catch2/catch.hpp") {
        return;
    }
    let tests = "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n#include \"p.h\"
        TEST_CASE(\"one, [and] *only*\") { SECTION(\"a\") { REQUIRE(f(1) == 1); } SECTION(\"b\") { CHECK(f(2) == 2); } }
        TEST_CASE(\"zero\") { REQUIRE(f(0) == 0); }
        TEST_CASE(\"ZERO\") { REQUIRE(f(0) == 1); }
        TEST_CASE(\"hidden\", \"[.]\") { REQUIRE(f(3) == 3); }";
    let contest = problem(
        "framework = 'catch2'\nrun_disabled = true",
        &[("unit/t.cpp", tests)],
    );
    for (name, two) in [
        ("ada", "return 5;"),
        ("throw", "throw \"no\";"),
        ("exit", "exit(0);"),
    ] {
        let source = format!(
            "#include <cstdlib>\ninline int f(int n) {{ if (n == 2) {{ {two} }} return n; }}"
        );
        contest.submit(name, "p/p.h", source);
    }
    assert_results(
        &contest.grade(),
        &[
            (
                "ada",
                "WA",
                "CHECK(f(2) == 2) failed, as it came to 5 == 2",
                "WA AC WA AC",
            ),
            ("throw", "RTE", "exception: no", "RTE AC WA AC"),
            ("exit", "RTE", "", "RTE AC WA AC"),
        ],
    );
}
