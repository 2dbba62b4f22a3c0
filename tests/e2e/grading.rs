//! What `grade`, `check`, `report` and `init` do with a contest.

use crate::common::{Contest, Ran, SUM, Transcript, c, snapshot};

/// A solution that is wrong where the first number is one of these.
fn sum_wrong_on(numbers: &[i32]) -> String {
    let wrong: String = numbers
        .iter()
        .map(|number| format!(" || a == {number}"))
        .collect();
    c(&format!(
        r#"long a, b; scanf("%ld %ld", &a, &b); printf("%ld\n", a + b + (0{wrong}));"#
    ))
}

/// Case number `n`, counted from 1, adds 0 to `n`.
fn numbered(settings: &str, names: &[&str]) -> Contest {
    let contest = Contest::new();
    for (number, name) in (1..).zip(names) {
        contest.problem(
            "sum",
            settings,
            &[(name, &format!("{number} 0\n"), &format!("{number}\n"))],
        );
    }
    contest
}

#[test]
fn the_score_is_the_share_of_non_sample_cases_passed() {
    let contest = numbered("points = 58", &["sample/1", "a/1", "a/2", "b/1", "b/2"]);
    contest
        .submit("all", "sum.c", SUM)
        .submit("sample", "sum.c", sum_wrong_on(&[1]))
        .submit("most", "sum.c", sum_wrong_on(&[3]));
    let report = contest.grade();
    report
        .has("all", "AC", &[])
        .equals("all", "/score", 58.0)
        .has("sample", "WA", &[])
        .equals("sample", "/score", 58.0)
        .has("most", "WA", &[])
        .equals("most", "/score", 43.5);
    assert_eq!(report.cases("most"), "AC AC WA AC AC");

    let only_samples = numbered("", &["sample/1", "sample/2"]);
    only_samples
        .submit("ada", "sum.c", sum_wrong_on(&[2]))
        .grade()
        .has("ada", "WA", &[])
        .equals("ada", "/score", 50.0);
}

#[test]
fn a_subtask_stops_at_its_first_failure_and_needs_its_prerequisites() {
    let groups = "[groups.a]\npoints = 50\nrequires = ['c']\n[groups.b]\npoints = 30\n[groups.c]\npoints = 20";
    let contest = numbered(groups, &["a/1", "a/2", "b/1", "b/2", "b/3", "c/1", "c/2"]);
    contest
        .submit("b", "sum.c", sum_wrong_on(&[4]))
        .submit("c", "sum.c", sum_wrong_on(&[6]));
    let report = contest.grade_with(&["--jobs", "4"]);
    report.has("b", "WA", &[]).has("c", "WA", &[]);
    assert_eq!(
        (report.cases("b").as_str(), report.of("b")["score"].as_f64()),
        ("AC AC AC WA SKIP AC AC", Some(70.0))
    );
    assert_eq!(
        (report.cases("c").as_str(), report.of("c")["score"].as_f64()),
        ("SKIP SKIP AC AC AC WA SKIP", Some(30.0))
    );
    assert_eq!(contest.grade_with(&["--jobs", "4"]).runs(), (0, 10));
}

#[test]
fn a_problem_can_be_all_or_nothing() {
    let contest = numbered("scoring = 'all'", &["1", "2", "3"]);
    let report = contest
        .submit("all", "sum.c", SUM)
        .submit("most", "sum.c", sum_wrong_on(&[3]))
        .grade();
    assert_eq!(
        [&report.of("all")["score"], &report.of("most")["score"]],
        [100.0, 0.0]
    );
}

#[test]
fn the_first_failure_is_first_in_natural_order_not_in_time() {
    let contest = numbered("", &["1", "2", "10"]);
    contest.submit(
        "ada",
        "sum.c",
        c(r#"int a; scanf("%d", &a); if (a == 3) abort(); if (a == 2) usleep(300000); puts("1");"#),
    );
    let report = contest.grade_with(&["--jobs", "3"]);
    assert_eq!(report.has("ada", "WA", &[]).cases("ada"), "AC WA RTE");
    let fast = contest.grade_with(&["--jobs", "3", "--fail-fast", "--fresh"]);
    assert_eq!(fast.cases("ada"), "AC WA SKIP");
    assert!(fast.warns("--fail-fast"));
}

#[test]
fn files_with_one_name_are_built_apart_and_identical_ones_once() {
    let contest = Contest::sum();
    contest
        .submit("a", "sum.c", SUM)
        .submit("b", "sum.c", sum_wrong_on(&[20]))
        .submit("c", "sum/main.c", SUM);
    let report = contest.grade();
    assert_eq!(
        report
            .has("a", "AC", &[])
            .has("b", "WA", &[])
            .has("c", "AC", &[])
            .runs(),
        (6, 3)
    );
}

#[test]
fn the_reference_gives_the_answers_and_must_match_the_answer_files() {
    let contest = Contest::sum();
    contest
        .write("problems/sum/reference.c", SUM)
        .write("problems/sum/tests/main/3.in", "7 8\r\n")
        .submit("ada", "sum.c", sum_wrong_on(&[7]));
    contest.grade().has("ada", "WA", &["expected \"15\""]);

    contest.write("problems/sum/reference.c", sum_wrong_on(&[20, -5]));
    contest.judge(&["grade"]).expect(2).says(&[
        "reference.c",
        "case main/1",
        "main/1.ans",
        "\"42\"",
        "\"43\"",
    ]);
    contest.write(
        "problems/sum/reference.c",
        c(r#"fputs("lost", stderr); abort();"#),
    );
    contest
        .judge(&["grade"])
        .expect(2)
        .says(&["reference.c", "case sample/1", "SIGABRT", "lost"]);
    contest.write("problems/sum/reference.c", "int main( {");
    contest
        .judge(&["grade"])
        .expect(2)
        .says(&["reference.c:1:", "does not compile"]);
    // The last grading is kept, but it is of another reference.
    contest.judge(&["report"]).expect(2).says(&["ada/sum"]);
}

#[test]
fn a_tolerance_that_lets_wrong_integers_pass_is_warned_of() {
    let mut transcript = Transcript::default();
    let contest = Contest::new();
    let settings = "[compare]\nmode = 'float'\ntolerance = 1e-6\n";
    contest
        .problem("p", settings, &[("1", "", "1000000000 0.1\n")])
        .submit("ada", "p.c", c(r#"puts("1000000001 0.100001");"#))
        .submit("nan", "p.c", c(r#"puts("1000000000 nan");"#));
    contest
        .judge(&["grade", "--json"])
        .expect(0)
        .record_stderr(&mut transcript)
        .report()
        .has("ada", "AC", &[])
        .has("nan", "WA", &[]);
    contest
        .write(
            "problems/p/problem.toml",
            format!("{settings}exact_integers = true"),
        )
        .grade()
        .has("ada", "WA", &[]);
    snapshot!(transcript);
}

#[test]
fn check_explains_the_first_failure_and_leaves_the_results_alone() {
    let contest = Contest::sum();
    let before = contest.submit("ada", "sum.c", SUM).grade();
    contest.write("elsewhere/sum.c", sum_wrong_on(&[20]));
    contest
        .judge(&["check", "elsewhere/sum.c"])
        .expect(1)
        .says(&["sample/1", "main/2", "20 22", "42", "43", "line 1, word 1"]);
    contest
        .judge(&["check", "submissions/ada/sum.c", "--json"])
        .expect(0)
        .report()
        .has("local", "AC", &[]);
    assert_eq!(
        contest.judge(&["report", "--format", "json"]).report().0,
        before.0
    );
    contest
        .judge(&["check", "missing.c"])
        .expect(2)
        .says(&["missing.c"]);
    contest
        .judge(&["check", "elsewhere/sum.c", "--problem", "sun"])
        .expect(2)
        .says(&["did you mean `sum`"]);
}

#[test]
fn check_needs_no_contest_and_names_near_misses() {
    let mut transcript = Transcript::default();
    let folder = Contest::new();
    std::fs::remove_file(folder.path("judge.toml")).unwrap();
    folder
        .write("tests/1.in", "")
        .write("tests/1.out", "0.333333333 2\n5\n");
    let check = |printed: &str, flags: &[&str]| {
        folder.write("a.c", c(&format!("fputs(\"{printed}\", stdout);")));
        folder.judge(
            &[
                &["check", "a.c", "--tests", "tests", "--no-diagnose"],
                flags,
            ]
            .concat(),
        )
    };
    let tolerance = ["--tolerance", "1e-6"];
    check(r"0.3333334 2.0\n5", &tolerance).expect(0);
    check(r"0.333 2\n5\n", &tolerance)
        .expect(1)
        .record(&mut transcript);
    check(r"0,333333333 2\n5\n", &tolerance)
        .expect(1)
        .record(&mut transcript);
    check(r"0.333333333  2\n5\n", &[])
        .expect(1)
        .record(&mut transcript);
    check("", &[]).expect(1).record(&mut transcript);
    check(r"0.333333333 2\n", &[])
        .expect(1)
        .record(&mut transcript);
    check(r"n = 3\n0.333333333 2\n5\n", &[])
        .expect(1)
        .record(&mut transcript);
    check(r"\033[2J\377", &[]).expect(1).record(&mut transcript);
    check("", &["--tolerance", "1e6"])
        .expect(2)
        .record(&mut transcript);
    assert!(!folder.path(".judge").exists());
    snapshot!(transcript);
}

#[test]
fn a_mismatch_deep_in_a_long_output_is_shown() {
    let mut transcript = Transcript::default();
    let contest = Contest::new();
    let lines: String = (1..=5000).map(|line| format!("{line}\n")).collect();
    contest.problem("p", "", &[("1", "", &lines)]).write(
        "p.c",
        c(r#"for (int i = 1; i <= 5000; i++) printf("%d\n", i == 3570 ? -7 : i);"#),
    );
    contest
        .judge(&["check", "p.c", "--no-diagnose"])
        .expect(1)
        .record(&mut transcript);
    snapshot!(transcript);
}

#[test]
fn the_scoreboard_fits_the_terminal_and_is_plain_off_one() {
    let contest = Contest::new();
    for number in 0..12 {
        let id = format!("a-long-problem-{number}");
        contest.problem(&id, "", &[("1", "", "ok\n")]).submit(
            "a contestant with a very long name indeed",
            &id,
            "#!/bin/sh\necho ok\n",
        );
    }
    let ran = Ran::of(contest.command(&["grade"]).env("COLUMNS", "60")).expect(0);
    assert!(
        ran.stdout.lines().all(|line| line.chars().count() <= 60),
        "{}",
        ran.stdout
    );
    assert!(!(ran.stdout + &ran.stderr).contains(['\x1b', '\r']));
}

#[test]
fn bad_usage_is_exit_code_two() {
    let mut transcript = Transcript::default();
    let contest = Contest::sum();
    contest.submit("ada", "sum.c", SUM);
    contest.judge(&["report"]).expect(2).record(&mut transcript);
    contest.judge(&["grade", "--jobs", "0"]).expect(2);
    contest
        .judge(&["grade", "--contestant", "adda"])
        .expect(2)
        .record(&mut transcript);
    contest
        .judge(&["-C", "nowhere", "grade"])
        .expect(2)
        .record(&mut transcript);
    Ran::of(
        contest
            .command(&["grade"])
            .current_dir(contest.path("problems/sum")),
    )
    .expect(0);
    snapshot!(transcript);
}

#[test]
fn a_reference_that_prints_nothing_is_warned_of() {
    let mut transcript = Transcript::default();
    let contest = Contest::new();
    contest
        .write("problems/p/tests/1.in", "1\n")
        .write("problems/p/reference.c", c(""));
    contest
        .judge(&["grade"])
        .expect(0)
        .record_stderr(&mut transcript);
    snapshot!(transcript);
}
