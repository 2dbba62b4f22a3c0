//! Checkers, in the Kattis and the testlib protocol.

use crate::common::{Contest, c, have, printing, sandboxes};

/// The problem `p` asks for any proper divisor of a number; its answers hold the least.
fn divisors(settings: &str, checker: &str) -> Contest {
    let contest = Contest::new();
    contest
        .problem("p", settings, &[("1", "12\n", "2\n"), ("2", "18\n", "2\n")])
        .write("problems/p/checker.c", checker);
    contest
}

const KATTIS: &str = "[checker]\nprotocol = 'kattis'\n";
const TESTLIB: &str = "[checker]\nprotocol = 'testlib'\n";

/// `body` has the input as `n`, the answer as `least`, the output as `got`, and `FEEDBACK(file, format, ...)`.
fn kattis(body: &str) -> String {
    c(&format!(
        r#"
#define FEEDBACK(name, ...) {{ char path[999]; sprintf(path, "%s%s", argv[3], name); fprintf(fopen(path, "w"), __VA_ARGS__); }}
        int n, least, got = -1;
        fscanf(fopen(argv[1], "r"), "%d", &n); fscanf(fopen(argv[2], "r"), "%d", &least); scanf("%d", &got);
        {body}"#
    ))
}

/// As [`kattis`], with `QUIT(code, format, ...)`.
fn testlib(body: &str) -> String {
    c(&format!(
        r#"
#define QUIT(code, ...) {{ fprintf(stderr, __VA_ARGS__); return code; }}
        int n, least, got = -1;
        fscanf(fopen(argv[1], "r"), "%d", &n); fscanf(fopen(argv[2], "r"), "%d", &got); fscanf(fopen(argv[3], "r"), "%d", &least);
        {body}"#
    ))
}

/// Each number is handed in by a contestant called `n<number>`, whose program prints it.
fn hand_in(contest: &Contest, numbers: &[i32]) {
    for number in numbers {
        contest.submit(&format!("n{number}"), "p", printing(&number.to_string()));
    }
}

#[test]
fn a_kattis_checker_decides_and_its_messages_are_shown() {
    let checker = kattis(
        r#"if (least != 2) return 1;
        if (got == 7) return 43;
        if (n % got == 0) return 42;
        FEEDBACK("judgemessage.txt", "%d does not\ndivide %d\n", got, n); FEEDBACK("teammessage.txt", "try again \033[2J"); return 43;"#,
    );
    let contest = divisors(KATTIS, &checker);
    hand_in(&contest, &[3, 4, 7]);
    let report = contest.grade();
    report
        .has("n3", "AC", &[])
        .has("n4", "WA", &["4 does not divide 18", "try again"])
        .has("n7", "WA", &["no reason"]);
    assert_eq!(report.cases("n4"), "AC WA");
    let shown = contest
        .judge(&["check", "submissions/n4/p"])
        .expect(1)
        .says(&["4 does not divide 18"]);
    assert!(!shown.stdout.contains('\x1b'));
}

#[test]
fn a_testlib_checker_gets_the_output_before_the_answer_and_has_its_exit_codes() {
    let checker = testlib(
        r#"if (least != 2) QUIT(3, "FAIL the files are swapped");
        if (got == 6) QUIT(0, "ok a divisor");
        if (got == 13) QUIT(3, "FAIL better than the jury");
        if (got == 12) QUIT(2, "wrong output format");
        QUIT(got - 10, "wrong answer %d", got);"#,
    );
    let contest = divisors(TESTLIB, &checker);
    hand_in(&contest, &[6, 11, 12, 13, 14, 18, 52]);
    (contest.judge(&["grade", "--json"]).expect(3).report())
        .has("n6", "AC", &["ok a divisor"])
        .has("n11", "WA", &["wrong answer 11"])
        .has("n12", "WA", &["wrong output format"])
        .has("n13", "JE", &["better than the jury"])
        .has("n14", "WA", &[])
        .has("n18", "WA", &[])
        .has("n52", "JE", &["exit code 42"]);
}

#[test]
fn a_kattis_checker_gives_partial_scores() {
    let checker = kattis(
        r#"if (got == 2) FEEDBACK("score_multiplier.txt", "0.25") else if (got == 3) FEEDBACK("score.txt", "many") else if (got != 4) FEEDBACK("score.txt", "%d\n", got);
        return 42;"#,
    );
    let contest = divisors(&format!("{KATTIS}full_score = 10"), &checker);
    hand_in(&contest, &[2, 3, 4, 7, 11]);
    let report = contest.judge(&["grade", "--json"]).expect(3).report();
    for (contestant, score) in [("n2", 25.0), ("n4", 100.0), ("n7", 70.0)] {
        report.has(contestant, "AC", &[]);
        assert_eq!(report.of(contestant)["score"], score);
        assert_eq!(report.of(contestant)["solved"], score == 100.0);
    }
    report
        .has("n3", "JE", &["no number"])
        .has("n11", "JE", &["full_score = 10"]);
}

#[test]
fn a_testlib_checker_gives_partial_scores_and_a_group_takes_the_least() {
    let checker = testlib(
        r#"if (got == 1) QUIT(1, "partially correct (1) barely");
        if (got == 2) QUIT(7, "points %s close", n == 12 ? "0.5" : "0.75");
        QUIT(7, "points 0");"#,
    );
    let contest = divisors(TESTLIB, &checker);
    hand_in(&contest, &[1, 2, 3]);
    let report = contest.grade();
    report
        .has("n1", "AC", &[])
        .has("n2", "AC", &["close"])
        .has("n3", "WA", &[]);
    assert_eq!(report.of("n1")["score"], 1.0);
    assert_eq!(report.of("n2")["score"], 62.5);

    std::fs::remove_dir_all(contest.path("problems/p/tests")).unwrap();
    let cases = [("g/1", "12\n", "2\n"), ("g/2", "18\n", "2\n")];
    contest.problem("p", &format!("{TESTLIB}[groups.g]\npoints = 100"), &cases);
    assert_eq!(contest.grade().of("n2")["score"], 50.0);
}

#[test]
fn a_checker_that_fails_is_a_judge_error_and_the_batch_goes_on() {
    let checker = kattis(
        r#"if (got == 1) abort();
        if (got == 2) pause();
        if (got == 3) for (;;);
        if (got == 4) { volatile char *big = malloc(200 << 20); for (int i = 0; i < 200 << 20; i += 4096) big[i] = 1; }
        return got == 5 ? 0 : 42;"#,
    );
    let contest = divisors(
        &format!("{KATTIS}time_limit = 1\nmemory_limit = 64"),
        &checker,
    );
    hand_in(&contest, &[1, 2, 3, 4, 5, 6]);
    let report = contest
        .judge(&["grade", "--json", "--fail-fast"])
        .expect(3)
        .report();
    report
        .has("n1", "JE", &["the checker was killed by SIGABRT"])
        .has("n2", "JE", &["the checker passed its time limit"])
        .has("n3", "JE", &["the checker passed its time limit"])
        .has("n4", "JE", &["the checker passed its memory limit"])
        .has("n5", "JE", &["exit code 0"])
        .has("n6", "AC", &[]);
    assert!(report.of("n1")["score"].is_null());
}

#[test]
fn a_python_checker_that_raises_is_no_wrong_answer() {
    if !have("python3") {
        return;
    }
    let contest = Contest::new();
    let checker = "import sys\nn, got = (int(open(path).read()) for path in sys.argv[1:3])\nsys.exit('wrong answer' if n % got else 0)\n";
    contest
        .problem("p", TESTLIB, &[("1", "12\n", "2\n")])
        .write("problems/p/checker.py", checker);
    hand_in(&contest, &[0, 3, 5]);
    (contest.judge(&["grade", "--json"]).expect(3).report())
        .has("n0", "JE", &["ZeroDivisionError"])
        .has("n3", "AC", &[])
        .has("n5", "WA", &[]);
}

#[test]
fn a_checker_is_sandboxed_and_gets_a_new_folder_for_each_case() {
    for sandbox in sandboxes() {
        let contest = divisors(KATTIS, "");
        let (secret, planted) = (
            contest.path("problems/p/tests/2.ans"),
            contest.path("planted"),
        );
        let checker = kattis(&format!(
            r#"char mark[999]; sprintf(mark, "%smark", argv[3]);
            if (fopen({secret:?}, "r") || fopen(mark, "r")) return 43;
            fopen({planted:?}, "w");
            return fopen(mark, "w") ? 42 : 1;"#
        ));
        contest.write("problems/p/checker.c", checker);
        hand_in(&contest, &[3]);
        contest
            .grade_with(&["--sandbox", sandbox, "--jobs", "1"])
            .has("n3", "AC", &[]);
        assert!(!planted.exists());
    }
}

#[test]
fn a_checker_is_not_run_after_a_failed_run() {
    let contest = divisors(KATTIS, &c("abort();"));
    contest.submit("ada", "p.c", c("puts(\"2\"); return 1;"));
    contest.grade().has("ada", "RTE", &[]);
}

#[test]
fn a_checker_that_does_not_compile_is_the_problems_fault() {
    let contest = divisors(KATTIS, "not C");
    hand_in(&contest, &[3]);
    contest
        .judge(&["grade"])
        .expect(2)
        .says(&["checker.c: does not compile"]);
}

#[test]
fn a_changed_checker_or_header_invalidates_stored_runs() {
    let with_header = |body| format!("#include \"rule.h\"\n{}", kattis(body));
    let contest = divisors(KATTIS, &with_header("return got == WANTED ? 42 : 43;"));
    contest.write("problems/p/rule.h", "#define WANTED 3\n");
    hand_in(&contest, &[3]);
    assert_eq!(contest.grade().has("n3", "AC", &[]).runs(), (2, 0));
    assert_eq!(contest.grade().has("n3", "AC", &[]).runs(), (0, 2));
    contest.write("problems/p/rule.h", "#define WANTED 2\n");
    assert_eq!(contest.grade().has("n3", "WA", &[]).runs(), (2, 0));
    contest.write(
        "problems/p/checker.c",
        with_header("return got >= WANTED ? 42 : 43;"),
    );
    assert_eq!(contest.grade().has("n3", "AC", &[]).runs(), (2, 0));
}

#[test]
fn a_testlib_result_is_found_among_debug_lines_and_a_crash_is_never_taken_for_one() {
    let checker = testlib(
        r#"if (got == 2) QUIT(7, "1 queries used\npoints 0.25 x\npoints 1");
        if (got == 3) QUIT(2, "debug\npartially correct (2) x");
        if (got == 4) QUIT(1, "wrong answer got\npartially correct (100)\nNode.js v20");
        if (got == 5) QUIT(0, "Exception in thread \"c\" java.lang.Error");
        if (got == 6) QUIT(1, "%900s\nTraceback (most recent call last):", "log");
        if (got == 7) QUIT(2, "panic: x\n\ngoroutine 5 [running]:");
        if (got == 8) QUIT(1, "throw 'x'\n\nNode.js v20.1.0");
        QUIT(7, "1 queries used");"#,
    );
    let contest = divisors(TESTLIB, &checker);
    hand_in(&contest, &[2, 3, 4, 5, 6, 7, 8, 9]);
    let report = contest.judge(&["grade", "--json"]).expect(3).report();
    assert_eq!(report.of("n2")["score"], 25.0);
    assert_eq!(report.of("n3")["score"], 2.0);
    report.has("n4", "WA", &[]).has("n9", "JE", &["points X"]);
    for crashed in ["n5", "n6", "n7", "n8"] {
        report.has(crashed, "JE", &["crashed"]);
    }
}

#[test]
fn a_kattis_checker_writes_one_message_for_the_jury_and_one_for_the_contestant() {
    let contest = Contest::sum();
    let checker = "#!/bin/sh\necho 'the answer is 3' >$3/judgemessage.txt\necho 'try again' >$3/teammessage.txt\nexit 43";
    contest.write("problems/sum/checker", checker);
    contest.write(
        "problems/sum/problem.toml",
        "[checker]\nprotocol = 'kattis'",
    );
    contest
        .submit("ada", "sum", crate::common::printing("0"))
        .grade()
        .has("ada", "WA", &["the answer is 3"]);
    contest.judge(&["report", "--feedback", "pages"]).expect(0);
    let page = contest.read("pages/ada.html");
    assert!(!page.contains("the answer is 3"));
    assert_eq!(page.matches("try again").count(), 3);
}

#[test]
fn a_rejected_output_comes_with_the_jurys_answer_which_is_as_secret_as_its_case() {
    let contest = Contest::new();
    let cases = [("sample/1", "1\n", "OPEN\n"), ("main/1", "2\n", "HUSH\n")];
    contest
        .problem("p", KATTIS, &cases)
        .write("problems/p/checker", "#!/bin/sh\nexit 43")
        .submit("ada", "p", printing("0"));
    let report = contest.grade();
    let cases = report.of("ada")["cases"].as_array().unwrap();
    let answers = Vec::from_iter(cases.iter().map(|it| &it["evidence"]["answer"]));
    assert_eq!(answers, ["OPEN\n", "HUSH\n"]);
    let shown = |flags: &[&str], file| {
        contest.judge(&[&["report"], flags].concat()).expect(0);
        ["OPEN", "HUSH"].map(|it| contest.read(file).contains(it))
    };
    assert_eq!(shown(&["--output", "r.html"], "r.html"), [true, true]);
    assert_eq!(shown(&["--feedback", "to"], "to/ada.html"), [true, false]);
    let public = shown(&["--public", "--output", "r.json"], "r.json");
    assert_eq!(public, [false, false]);
}

#[test]
fn prompts_are_left_out_in_any_language_and_a_failure_names_the_result() {
    let contest = Contest::new();
    contest.problem(
        "double",
        "[compare]\nmode = 'numbers'\nignore_prompts = true",
        &[("1", "21\n", "42\n")],
    );
    for (who, factor) in [("right", 2), ("wrong", 3)] {
        let body = format!(
            r#"int n; printf("From 1 to 100: "); scanf("%d", &n); printf("That is %d\n", {factor} * n);"#
        );
        contest.submit(who, "double.c", crate::common::c(&body));
    }
    contest
        .grade()
        .has("right", "AC", &[])
        .has("wrong", "WA", &[r#"expected "42", got "63""#]);
    contest.replace("problems/double/problem.toml", "true", "false");
    contest.grade().has("right", "WA", &[]);
}
