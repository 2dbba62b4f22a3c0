//! Sources that a language's tools treat in their own way.

use crate::common::{Contest, c, have};

#[test]
fn a_legacy_encoding_is_accepted_or_named() {
    // Each file, its comment sign, its code, and what a compile error says.
    #[rustfmt::skip]
    let table = [
        ("cc", "p.c", "//", &*c("puts(\"ok\");"), None),
        ("node", "p.js", "//", "console.log('ok')", None),
        ("python3", "p.py", "# coding: cp1252\n#", "print('ok')", None),
        ("python3", "p.py", "#", "print('ok')", Some("UTF-8")),
        ("javac", "p.java", "//", r#"class A { public static void main(String[] a) { System.out.println("ok"); } }"#, None),
        ("rustc", "p.rs", "//", "fn main() {}", Some("UTF-8")),
    ];
    let contest = Contest::expecting_ok("");
    let rows: Vec<_> = table.iter().filter(|row| have(row.0)).enumerate().collect();
    for (number, (_, file, comment, code, _)) in &rows {
        let source = [comment.as_bytes(), b" gr\xf6\xdfe\n", code.as_bytes()].concat();
        contest.submit(&format!("c{number}"), file, source);
    }
    let report = contest.grade();
    for (number, (.., refusal)) in rows {
        let verdict = if refusal.is_some() { "CE" } else { "AC" };
        report.has(&format!("c{number}"), verdict, refusal.as_slice());
    }
}

#[test]
fn python_integers_have_no_digit_limit() {
    if have("python3") {
        let contest = Contest::new();
        let nines = "9".repeat(5001);
        contest
            .problem("p", "", &[("1", &nines, &format!("{nines}\n"))])
            .submit("reads", "p.py", "print(int(input()))")
            .submit("literal", "p.py", format!("print({nines})"));
        contest
            .grade()
            .has("reads", "AC", &[])
            .has("literal", "AC", &[]);
    }
}

#[test]
fn a_syntax_error_in_a_javascript_module_is_a_compile_error() {
    if have("node") {
        let contest = Contest::expecting_ok("");
        contest
            .submit("typo", "p.js", "import fs from 'fs';\nlet a = = 1;")
            .submit(
                "fine",
                "p.mjs",
                "import fs from 'fs';\nconsole.log(await 'ok');",
            )
            .submit(
                "sloppy",
                "p.js",
                "#!/usr/bin/env node\nwith (console) log('ok');\nreturn;",
            );
        contest
            .grade()
            .has("typo", "CE", &["p.js:2"])
            .has("fine", "AC", &[])
            .has("sloppy", "AC", &[]);
    }
}

#[test]
fn a_local_array_beyond_the_stack_is_over_the_memory_limit() {
    let contest = Contest::expecting_ok("memory_limit = 32\ntime_limit = 10");
    let array = |size: &str| {
        c(&format!(
            "volatile char a[{size}]; a[0] = 1; if (a[0]) puts(\"ok\");"
        ))
    };
    contest
        .submit("fixed", "p.c", array("400 << 20"))
        .submit("variable", "p.c", array("argc * (400 << 20)"))
        .submit("fits", "p.c", array("20 << 20"));
    contest
        .grade()
        .has("fixed", "MLE", &[])
        .has("variable", "MLE", &[])
        .has("fits", "AC", &[]);
}

#[test]
fn a_source_that_builds_to_no_program_is_no_judge_error() {
    let contest = Contest::expecting_ok("");
    let loader = r#"const char loader[] __attribute__((section(".interp"))) = "";"#;
    contest
        .submit("library", "p.rs", "#![crate_type = \"lib\"]")
        .submit("loader", "p.c", format!("{loader}\n{}", c("")));
    for number in 0..400 {
        contest.submit("names", &format!("p/{number:0200}.c"), "");
    }
    let report = contest.grade();
    report
        .has("library", "CE", &["library"])
        .has("names", "CE", &["names"]);
    assert_ne!(report.of("loader")["verdict"], "JE");
}

#[test]
fn a_name_that_is_not_utf8_stops_nothing() {
    use std::os::unix::ffi::OsStrExt;
    let contest = Contest::expecting_ok("");
    let source = crate::common::c(r#"puts("ok");"#);
    for (folder, name) in [("data", &b"l\xe9ame.txt"[..]), ("source", b"\xe9.c")] {
        contest.submit(folder, "p/main.c", &source);
        let path = contest.path(format!("submissions/{folder}/p"));
        contest.write(path.join(std::ffi::OsStr::from_bytes(name)), "int unused;");
    }
    for _ in 0..2 {
        contest
            .grade()
            .has("data", "AC", &[])
            .has("source", "AC", &[]);
        contest.write("problems/p/problem.toml", "time_limit = 3");
    }
}

#[test]
fn only_a_main_that_is_compiled_makes_a_file_another_program() {
    let contest = Contest::expecting_ok("");
    let main = "#include <stdio.h>\nchar *ok(void);\nint main(void) // entry\n{ puts(ok()); }\n";
    let library = "char *ok(void) { return \"ok\"; }\n";
    let tested = format!("{library}#ifdef TEST\nint main(void) {{}}\n#endif\n");
    let commented = format!("{library}/*\nint main(void) {{}}\n*/\n");
    (contest.submit("ada", "p/p.c", main))
        .submit("ada", "p/util.c", tested)
        .submit("ada", "p/brute.c", "int main() {}")
        .submit("bob", "p/main.c", main)
        .submit("bob", "p/p.c", commented);
    contest.grade().has("ada", "AC", &[]).has("bob", "AC", &[]);
}

#[test]
fn what_may_compile_for_its_author_is_pending() {
    if !have("javac") || !have("python3") {
        return;
    }
    let contest = Contest::expecting_ok("");
    contest
        .submit("latin", "p.java", b"class A { String s = \"caf\xe9\"; }")
        .submit("old", "p.py", "for _ in xrange(1): print 'ok'")
        .submit("slip", "p.py", "print 'ok'");
    let grade = || contest.judge(&["grade", "--json"]).expect(3).report();
    grade()
        .has("latin", "JE", &["save it as UTF-8"])
        .has("old", "JE", &["Python 2"])
        .has("slip", "CE", &[]);
    contest.write("problems/p/problem.toml", "exclude_languages = ['python2']");
    grade().has("old", "CE", &[]);
}
