use super::sh;
use crate::common::{Contest, Transcript, have, snapshot};

#[test]
fn what_a_broken_checker_accepts_is_pending() {
    let contest = Contest::expecting_ok("[checker]\nprotocol = 'testlib'");
    contest
        .submit("right", "p", sh("echo ok"))
        .submit("wrong", "p", sh("true"));
    let read = r#"read out <"$2"; read answer <"$3";"#;
    for (checker, cause) in [
        (
            r#"[ "$out" = ok ] && echo 1.0 || echo 0.0"#,
            "its words may reject",
        ),
        (
            r#"[ "$out" = ok ] && echo OK || echo Output differs"#,
            "its words may reject",
        ),
        (r#"[ "$answer" = ok ]"#, "judges the answer file"),
        (r#"[ "${out:-ok}" = ok ]"#, "accepts an empty output"),
    ] {
        contest.write("problems/p/checker", sh(&format!("{read} {checker}")));
        let report = contest.judge(&["grade", "--json"]).expect(3).report();
        report.has("right", "AC", &[]).has("wrong", "JE", &[cause]);
        contest.judge(&["verify"]).expect(1).says(&[cause]);
    }
    let inverted = format!(r#"{read} [ "$out" != ok ]"#);
    contest.write("problems/p/checker", sh(&inverted));
    let report = contest.judge(&["grade", "--json"]).expect(3).report();
    for name in ["right", "wrong"] {
        report.has(name, "JE", &["rejects the answer"]);
    }
    contest.write("problems/p/checker", sh("true"));
    assert!((contest.grade().has("wrong", "AC", &[])).warns("the checker accepts garbage"));
    contest.judge(&["verify"]).expect(1);
    contest
        .write("problems/p/tests/other.in", "2\n")
        .write("problems/p/tests/other.ans", "no\n");
    let report = contest.judge(&["grade", "--json"]).expect(3).report();
    report.has("wrong", "JE", &["though the answers differ"]);
    let compares = format!("{read} [ x$out = x$answer ]");
    contest.write("problems/p/checker", sh(&compares));
    contest.grade().has("wrong", "WA", &[]);
    contest.judge(&["verify"]).expect(0);
}

#[test]
fn answers_that_differ_only_in_words_prove_nothing_as_numbers() {
    let contest = Contest::new();
    let cases = [
        ("1", "1\n", "odd\n"),
        ("2", "2\n", "even\n"),
        ("3", "0\n", "0 is odd\n"),
    ];
    contest
        .problem("p", "[compare]\nmode = 'numbers'", &cases)
        .submit(
            "ada",
            "p",
            sh("read n; [ $n = 0 ] && echo Zero: 0 || echo odd"),
        );
    let report = contest.judge(&["grade", "--json"]).expect(3).report();
    assert_eq!(report.cases("ada"), "AC JE AC");
    report.has("ada", "JE", &["differ only in words"]);
}

#[test]
fn a_failure_that_a_test_files_encoding_may_have_caused_is_pending() {
    if !have("python3") {
        return;
    }
    let contest = Contest::expecting_ok("");
    contest
        .write("problems/p/tests/1.in", b"caf\xe9\n")
        .write("problems/p/tests/1.ans", b"th\xe9\r\n\x1a\x1a")
        .submit("bytes", "p", sh(r"printf 'th\351\n'"))
        .submit("prints", "p.py", "print('thé')")
        .submit("reads", "p.py", "open(0, encoding='utf-8').read()")
        .submit("utf8", "p", sh("echo thé"))
        .submit("wrong", "p", sh("echo the"))
        .submit("crashes", "p", sh("exit 1"));
    let report = contest.judge(&["grade", "--json"]).expect(3).report();
    assert!(report.warns("problems/p/tests/1.in, problems/p/tests/1.ans"));
    report
        .has("bytes", "AC", &[])
        .has("prints", "JE", &["is not UTF-8"])
        .has("reads", "JE", &["is not UTF-8"])
        .has("utf8", "JE", &["is not UTF-8"])
        .has("wrong", "WA", &[])
        .has("crashes", "RTE", &[]);
    contest.write("problems/p/problem.toml", "binary = true");
    let report = contest.grade();
    report.has("prints", "WA", &[]).has("reads", "RTE", &[]);
    assert!(!report.warns("UTF-8"));
}

#[test]
fn a_function_in_a_language_with_no_driver_is_pending() {
    if !have("python3") {
        return;
    }
    let contest = Contest::expecting_ok("");
    contest
        .write(
            "problems/p/include/c/main.c",
            "void f(void); int main() { f(); }",
        )
        .submit(
            "c",
            "p.c",
            "#include <stdio.h>\nvoid f(void) { puts(\"ok\"); }",
        )
        .submit("function", "p.py", "def f():\n    print('ok')")
        .submit("whole", "p.py", "print('no')");
    (contest.judge(&["grade", "--json"]).expect(3).report())
        .has("c", "AC", &[])
        .has("function", "JE", &["no driver for python"])
        .has("whole", "WA", &[]);
    // A library is no driver.
    contest.write("problems/p/include/c/main.c", "void g(void) {}");
    contest.grade().has("function", "WA", &[]);
}

#[test]
fn the_reference_is_not_held_to_the_source_limit() {
    let contest = Contest::expecting_ok("source_limit = 10");
    let source = "#include <stdio.h>\nint main(void) { return puts(\"ok\") < 0; }";
    contest
        .write("problems/p/reference.c", source)
        .submit("ada", "p.c", source);
    contest.judge(&["verify"]).expect(0);
    contest.grade().has("ada", "CE", &["the limit is 10"]);
}

#[test]
fn a_packages_validators_find_the_files_that_the_format_gives_them() {
    let contest = Contest::new();
    let checker = r#"read banned <"${0%/*}/banned"; [ -f extra.txt ] || exit 1; read out; [ "$out" = ok ] || exit 43
        while read line; do case $line in *$banned*) echo for the jury >"$3/judgemessage.txt"
        echo for the team >"$3/teammessage.txt"; exit 43;; esac; done <p; exit 42"#;
    contest
        .write(
            "problems/p/problem.yaml",
            "problem_format_version: 2025-09\nlimits: {time_limit: 2}",
        )
        .write("problems/p/data/secret/1.in", "\n")
        .write("problems/p/data/secret/1.ans", "ok\n")
        .write("problems/p/data/secret/1.files/extra.txt", "x")
        .write("problems/p/output_validator/run", sh(checker))
        .write("problems/p/output_validator/banned", "printf\n")
        .write(
            "problems/p/input_validators/v/run",
            sh("[ -f extra.txt ] && [ -f own.txt ] && exit 42"),
        )
        .write("problems/p/input_validators/v/own.txt", "x")
        .submit("clean", "p", sh("echo ok"))
        .submit("banned", "p", sh("printf ok"));
    let report = contest.grade();
    report
        .has("clean", "AC", &[])
        .has("banned", "WA", &[])
        .equals("banned", "/cases/0/team_message", "for the team");
    contest
        .judge(&["verify"])
        .expect(0)
        .says(&["accepts 1 input"]);
}

#[test]
fn a_pipe_or_a_device_in_place_of_a_stored_file_is_refused() {
    let mut transcript = Transcript::default();
    let contest = Contest::expecting_ok("");
    contest
        .judge(&["merge", "/dev/zero"])
        .expect(2)
        .record(&mut transcript);
    for name in ["grading.json", "store.sqlite", "lock"] {
        contest.write(".judge/.gitignore", "*\n");
        let path = contest.path(".judge").join(name);
        _ = std::fs::remove_file(&path);
        assert!(
            std::process::Command::new("mkfifo")
                .arg(&path)
                .status()
                .unwrap()
                .success()
        );
        contest.judge(&["grade"]).expect(3).record(&mut transcript);
        std::fs::remove_file(path).unwrap();
    }
    snapshot!(transcript);
}

#[test]
fn a_reference_is_linked_with_the_driver_unless_it_is_a_whole_program() {
    let contest = Contest::new();
    let main =
        |body: &str| format!("#include <stdio.h>\nint f(void);\nint main(void) {{ {body} }}\n");
    let function = "int f(void) { return 3; }\n";
    contest
        .write("problems/p/tests/1.in", "")
        .write(
            "problems/p/include/c/grader.c",
            main(r#"printf("%d", f());"#),
        )
        .submit("ada", "p.c", function);
    for reference in [
        main(r#"puts("self-test");"#) + function,
        main(r#"puts("3");"#),
    ] {
        contest.write("problems/p/reference.c", reference);
        contest.grade().has("ada", "AC", &[]);
    }
}

#[test]
fn a_driver_may_import_the_submission_as_solution() {
    if !crate::common::have("python3") {
        return;
    }
    let contest = Contest::new();
    contest
        .write("problems/p/tests/1.in", "")
        .write(
            "problems/p/include/python/check.py",
            "from solution import f\nif __name__: print(f())",
        )
        .write("problems/p/reference.py", "def f(): return 3")
        .submit("ada", "p.py3", "def f(): return 1 + 2")
        .submit("bob", "p.py", "pass");
    contest.grade().has("ada", "AC", &[]).has("bob", "RTE", &[]);
}

#[test]
fn a_reference_need_not_use_the_included_library() {
    let contest = Contest::new();
    let program =
        |text| format!("int puts(const char *);\n{text}\nint main(void) {{ puts(f()); }}");
    let function = r#"char *f(void) { return "3"; }"#;
    contest
        .write("problems/p/tests/1.in", "")
        .write("problems/p/include/c/library.c", function)
        .write("problems/p/reference.c", program(function))
        .submit("ada", "p.c", program("char *f(void);"));
    contest.grade().has("ada", "AC", &[]);
}

#[test]
fn an_answer_that_is_no_text_is_compared_byte_for_byte() {
    let contest = Contest::new();
    contest.problem("p", "", &[("1", "", "\r\0a")]);
    for (name, printed) in [
        ("right", r"\r\0a"),
        ("other", r"\n\0a"),
        ("longer", r"\r\0a\n"),
    ] {
        contest.submit(name, "p", sh(&format!("printf '{printed}'")));
    }
    (contest.grade().has("right", "AC", &[]))
        .has("other", "WA", &[])
        .has("longer", "WA", &[]);
}

#[test]
fn an_interactor_may_close_its_output_before_it_reads() {
    let contest = Contest::expecting_ok("[interactor]\nprotocol = 'kattis'");
    let interactor = r#"puts("7"); fclose(stdout); return getchar() == '7' ? 42 : 43;"#;
    contest
        .write("problems/p/interactor.c", crate::common::c(interactor))
        .submit("ada", "p", sh("while read n; do last=$n; done; echo $last"));
    contest.grade().has("ada", "AC", &[]);
}

#[test]
fn a_command_is_shown_with_its_failure_and_keeps_its_removals_in_the_kit() {
    let contest = Contest::new();
    let case = "args = ['a b']\npublic = true\nremoved = ['a b']";
    contest
        .write("problems/p/tests/1.toml", case)
        .write("problems/p/tests/1.files/a b", "given\n")
        .write("p", sh(""));
    contest.judge(&["kit", "kit"]).expect(0);
    let ran = contest.judge(&["-C", "kit", "check", contest.path("p").to_str().unwrap()]);
    ran.expect(1)
        .says(&["$ p 'a b'", "given", "should be gone"]);
}
