//! `judge stress --accepted`, and what its `--save` adds in each format.

use serde_json::{Value, json};

use crate::common::cluster::{finish, names, press_ctrl_c, start};
use crate::common::{Contest, Ran, c, have};

const READ: &str = r#"int n; static int a[200000]; scanf("%d", &n); for (int i = 0; i < n; i++) scanf("%d", a + i);"#;
const LARGEST: &str = r#"int best = a[0]; for (int i = 0; i < n; i++) if (a[i] > best) best = a[i]; printf("%d\n", best);"#;
const FORGETS_THE_LAST: &str = "if (n > 1) n--;";
const TESTS: [(&str, &str, &str); 2] = [("1", "3\n5 9 7\n", "9\n"), ("2", "4\n12 4 8 6\n", "12\n")];
const VALIDATOR: &str = r#"int n, a; if (scanf("%d", &n) != 1 || n < 1 || n > 100000 || getchar() != '\n') return 1;
    while (n--) if (scanf("%d", &a) != 1 || a < 1 || a > 999 || getchar() != (n ? ' ' : '\n')) return 1;
    if (getchar() != EOF) return 1;"#;

/// It does this between reading the list and printing its largest number.
fn largest(mistake: &str) -> String {
    c(&format!("{READ} {mistake} {LARGEST}"))
}

/// The problem `max`, with a submission for each mistake.
fn contest(mistakes: &[(&str, &str)]) -> Contest {
    let contest = Contest::new();
    contest.problem("max", "time_limit = 0.3", &TESTS);
    contest.write("problems/max/reference.c", largest(""));
    for (who, mistake) in mistakes {
        contest.submit(who, "max.c", largest(mistake));
    }
    contest
}

/// The search ends by itself once an input near the tests breaks every program.
fn stress(contest: &Contest, seconds: &str, more: &[&str]) -> Ran {
    contest.judge(
        &[
            &["stress", "--accepted", "--seed", "1", "--time", seconds],
            more,
        ]
        .concat(),
    )
}

#[track_caller]
fn found(contest: &Contest, seconds: &str, more: &[&str]) -> Vec<Value> {
    let report = stress(contest, seconds, &[more, &["--json"]].concat())
        .expect(1)
        .report();
    report.0["problems"][0]["counterexamples"]
        .as_array()
        .unwrap()
        .clone()
}

fn breaking<'a>(found: &'a [Value], who: &str) -> Option<&'a Value> {
    let is_own = |path: &Value| path.as_str().unwrap().contains(&format!("/{who}/"));
    found
        .iter()
        .find(|it| it["breaks"].as_array().unwrap().iter().any(is_own))
}

#[test]
fn wrong_programs_are_found_and_lose_marks_only_once_the_inputs_are_saved() {
    let contest = contest(&[
        ("right", ""),
        ("sorts", "a[n] = a[0];"),
        ("last", FORGETS_THE_LAST),
        ("copy", FORGETS_THE_LAST),
        ("zero", "a[n++] = 0;"),
        ("fails", "a[1] = 0;"),
    ]);
    contest.grade();
    let marks = || contest.read(".judge/grading.json");
    let before = marks();
    let report = stress(&contest, "8", &["--json", "--save", "found"])
        .expect(1)
        .report();
    let problem = &report.0["problems"][0];
    assert_eq!(
        [&problem["id"], &problem["accepted"]],
        [&json!("max"), &json!(5)]
    );
    let found = problem["counterexamples"].as_array().unwrap();
    let last = breaking(found, "last").unwrap();
    assert_eq!(Some(last), breaking(found, "copy"));
    assert_eq!(
        [&last["validated"], &last["doubt"]],
        [&json!(false), &Value::Null]
    );
    assert!(
        breaking(found, "zero").unwrap()["input"]
            .as_str()
            .unwrap()
            .contains('-')
    );
    assert_eq!(
        ["right", "sorts", "fails"].map(|it| breaking(found, it)),
        [None; 3]
    );
    assert!(
        found.len() <= 2
            && found
                .iter()
                .all(|it| it["input"].as_str().unwrap().len() < 16),
        "{found:?}"
    );
    assert_eq!(marks(), before);
    let graded = contest
        .judge(&["grade"])
        .expect(0)
        .says(&["last, max: AC 100 -> WA", "zero, max: AC 100 -> WA"]);
    assert!(!graded.stdout.contains("right, max"));
}

#[test]
fn right_programs_give_no_alarm_where_the_reference_has_undefined_behaviour() {
    let contest = contest(&[("right", "")]);
    // It is wrong beyond four numbers, and above 46340, with no crash.
    let reference = r#"int n, a[8] = {0}, few[4], best = -2147483647 - 1; scanf("%d", &n);
        for (int i = 0; i < n; i++) { scanf("%d", a); few[i] = *a; if (i < 4 && *a > best) best = *a; }
        volatile int square = best * best; printf("%d\n", square < 0 ? few[0] : best);"#;
    contest.write("problems/max/reference.c", c(reference));
    stress(&contest, "3", &[])
        .expect(0)
        .says(&["max: 0 of 1 accepted submission failed on"]);
}

#[test]
fn an_input_that_breaks_most_programs_is_shown_apart_and_saved_only_when_asked() {
    let contest = contest(&[("a", ""), ("b", "a[n] = 1;"), ("c", "a[n] = 2;")]);
    contest.write("problems/max/reference.c", largest(FORGETS_THE_LAST));
    stress(&contest, "3", &["--save", "found"])
        .expect(1)
        .says(&[
            "Doubtful: it breaks most programs",
            "not validated",
            "Breaks 3",
        ]);
    assert!(!contest.path("problems/max/tests/found").exists());
    let found = found(&contest, "3", &["--save", "found", "--save-doubtful"]);
    assert_eq!(found[0]["doubt"], "breaks_most");
    assert_eq!(
        found[0]["input"],
        contest.read("problems/max/tests/found/01.in")
    );
}

#[test]
fn a_zero_that_means_nothing_to_the_reference_is_doubtful() {
    let contest = Contest::new();
    let counting = |each: &str| {
        c(&format!(
            r#"int n, i = 1; scanf("%d", &n); if (n > 99) n = 99; {each}"#
        ))
    };
    contest
        .problem("count", "", &[("1", "2\n", "1\n2\n"), ("2", "1\n", "1\n")])
        .write(
            "problems/count/reference.c",
            counting(r#"while (i <= n) printf("%d\n", i++);"#),
        )
        .submit(
            "once",
            "count.c",
            counting(r#"do printf("%d\n", i++); while (i <= n);"#),
        );
    let found = found(&contest, "5", &[]);
    assert_eq!(
        Vec::from_iter(found.iter().map(|it| &it["doubt"])),
        ["unlike_tests"]
    );
}

#[test]
fn fractions_are_tried_where_the_reference_reads_them() {
    let contest = Contest::new();
    let sum = |kind, format| {
        c(&format!(
            r#"{kind} a = 0, b = 0; scanf("{format} {format}", &a, &b); printf("%.2f\n", (double)a + b);"#
        ))
    };
    contest
        .problem(
            "sum",
            "",
            &[("1", "2 5\n", "7.00\n"), ("2", "10 3\n", "13.00\n")],
        )
        .write("problems/sum/reference.c", sum("double", "%lf"))
        .submit("whole", "sum.c", sum("int", "%d"));
    assert_eq!(
        found(&contest, "5", &[])[0]["departures"],
        json!(["fraction"])
    );
    contest
        .write("problems/sum/reference.c", sum("int", "%d"))
        .submit("whole", "sum.c", sum("double", "%lf"));
    stress(&contest, "2", &[]).expect(0);
}

#[test]
fn a_validator_decides_what_is_fair_and_lets_the_largest_sizes_be_reached() {
    let slow = "for (int i = 0; i < n; i++) for (volatile int j = 0; j < n; j++);";
    for (mistake, verdict) in [("if (n > 5000) return 1;", "RTE"), (slow, "TLE")] {
        let contest = contest(&[("large", mistake)]);
        contest.write("problems/max/validator.c", c(VALIDATOR));
        let found = found(&contest, "20", &[]);
        assert_eq!(
            [&found[0]["validated"], &found[0]["run"]["verdict"]],
            [&json!(true), &json!(verdict)]
        );
    }
    let contest = contest(&[("zero", "a[n++] = 0;")]);
    contest.write("problems/max/validator.c", c(VALIDATOR));
    stress(&contest, "2", &[]).expect(0);
}

#[test]
fn a_generator_gives_what_no_edit_would() {
    let contest = contest(&[("odd", "if (n == 2 && a[1] - a[0] == 8675309) return 1;")]);
    contest.write(
        "problems/max/generator.c",
        c(r#"puts(atoi(argv[2]) > 50 ? "2\n5 8675314" : "1\n5");"#),
    );
    assert_eq!(found(&contest, "300", &[])[0]["run"]["verdict"], "RTE");
}

#[test]
fn a_checker_accepts_other_answers_and_named_files_are_used() {
    let contest = Contest::new();
    let place = |comparison| {
        c(&format!(
            r#"freopen("in.txt", "r", stdin); freopen("out.txt", "w", stdout); {READ}
            int best = 0; for (int i = 0; i < n; i++) if ({comparison}) best = i; printf("%d\n", best);"#
        ))
    };
    let checker = format!(
        r#"freopen(argv[1], "r", stdin); {READ} int got = -1, best; fscanf(fopen(argv[2], "r"), "%d", &got);
        fscanf(fopen(argv[3], "r"), "%d", &best); return got < 0 || got >= n || a[got] != a[best];"#
    );
    let settings =
        "[io]\ninput = \"in.txt\"\noutput = \"out.txt\"\n[checker]\nprotocol = \"testlib\"";
    contest
        .problem(
            "max",
            settings,
            &[("1", TESTS[0].1, "1\n"), ("2", TESTS[1].1, "0\n")],
        )
        .write("problems/max/reference.c", place("a[i] > a[best]"))
        .write("problems/max/checker.c", c(&checker))
        .submit("later", "max.c", place("a[i] >= a[best]"))
        .submit("last", "max.c", place("a[i] > a[best] && i < n - 1"));
    let found = found(&contest, "5", &[]);
    assert!(
        breaking(&found, "last").is_some() && breaking(&found, "later").is_none(),
        "{found:?}"
    );
}

#[test]
fn a_commands_arguments_and_files_are_edited_and_saved() {
    let contest = Contest::new();
    let grep = |test| {
        c(&format!(
            r#"char line[999]; int found = 0; FILE *file = fopen(argv[3], "r"); if (strcmp(argv[1], "-F")) abort();
            while (fgets(line, 999, file)) if ({test}) found = fputs(line, stdout) >= 0; return !found;"#
        ))
    };
    contest
        .write("problems/grep/problem.toml", "")
        .write(
            "problems/grep/tests/1.toml",
            r#"args = ["-F", "one", "a.txt"]"#,
        )
        .write("problems/grep/tests/1.files/a.txt", "one line\nand more\n")
        .write("problems/grep/reference.c", grep("strstr(line, argv[2])"))
        .submit("start", "grep.c", grep("strstr(line, argv[2]) == line"));
    let found = found(&contest, "300", &["--save", "found"]);
    assert_eq!(
        [&found[0]["args"][0], &found[0]["args"][2]],
        ["-F", "a.txt"]
    );
    assert_eq!(
        found[0]["files"]["a.txt"],
        contest.read("problems/grep/tests/found/01.files/a.txt")
    );
    assert_eq!(contest.grade().cases("start"), "AC WA");
}

/// The package's files are relative to `problems/max`, and a wrong program is handed in.
fn package(files: &[(&str, &str)]) -> Contest {
    let contest = Contest::new();
    for (name, text) in files {
        contest.write(format!("problems/max/{name}"), text);
    }
    contest.submit("last", "max.c", largest(FORGETS_THE_LAST));
    contest
}

#[track_caller]
fn saving_fails_the_program(contest: &Contest, input: &str) {
    let found = found(contest, "300", &["--save", "found"]);
    assert_eq!(
        found[0]["input"],
        contest.read(format!("problems/max/{input}"))
    );
    assert_eq!(contest.grade().of("last")["verdict"], "WA");
}

#[test]
fn inputs_are_saved_in_an_icpc_package() {
    let contest = package(&[
        ("problem.yaml", "name: Max\n"),
        ("data/secret/1.in", TESTS[0].1),
        ("data/secret/1.ans", TESTS[0].2),
        (
            "input_validators/check.c",
            &c(&format!("{VALIDATOR} return 42;")),
        ),
        ("submissions/accepted/right.c", &largest("")),
    ]);
    saving_fails_the_program(&contest, "data/secret/found/01.in");
}

#[test]
fn inputs_are_saved_in_a_polygon_package() {
    let xml = r#"<problem><judging><testset name="tests"><time-limit>2000</time-limit>
        <memory-limit>268435456</memory-limit><test-count>1</test-count>
        <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests><test method="manual"/></tests></testset></judging>
        <assets><checker><source path="check.c"/></checker>
        <solutions><solution tag="main"><source path="main.c"/></solution></solutions></assets></problem>"#;
    let checker = r#"int a = 0, b; fscanf(fopen(argv[2], "r"), "%d", &a); fscanf(fopen(argv[3], "r"), "%d", &b); return a != b;"#;
    let contest = package(&[
        ("problem.xml", xml),
        ("tests/01", TESTS[0].1),
        ("check.c", &c(checker)),
        ("main.c", &largest("")),
    ]);
    saving_fails_the_program(&contest, "tests/02");
}

#[test]
fn inputs_are_saved_in_a_cms_task_with_a_grader() {
    let function = |end| {
        format!(
            "int largest(int *a, int n) {{ int best = *a; for (int i = 0; i < {end}; i++) if (a[i] > best) best = a[i]; return best; }}"
        )
    };
    let contest = package(&[
        (
            "task.yaml",
            "name: max\ntime_limit: 2\nmemory_limit: 256\nn_input: 1\ninfile: ''\noutfile: ''\n",
        ),
        ("gen/GEN", "#ST: 100\n1"),
        ("input/input0.txt", TESTS[0].1),
        ("output/output0.txt", TESTS[0].2),
        (
            "sol/grader.c",
            &c(&format!(
                r#"int largest(int *, int); {READ} printf("%d\n", largest(a, n));"#
            )),
        ),
        ("sol/solution.c", &function("n")),
    ]);
    contest.submit("last", "max.c", function("n - 1"));
    saving_fails_the_program(&contest, "input/input1.txt");
}

#[test]
fn saving_adds_all_or_nothing_and_overwrites_nothing() {
    let contest = contest(&[("last", FORGETS_THE_LAST)]);
    for name in ["../up", "/tmp", ".hidden", ""] {
        stress(&contest, "300", &["--save", name])
            .expect(2)
            .says(&["expected the name of a folder"]);
    }
    contest.write("problems/max/tests/found/01.in", "1\n4\n");
    found(&contest, "300", &["--save", "found"]);
    assert_eq!(
        names(contest.path("problems/max/tests/found")),
        ["01.in", "02.ans", "02.in"]
    );

    // An .in file would hide tests that are named in another way.
    let other = package(&[
        ("tests/input1.txt", TESTS[0].1),
        ("tests/output1.txt", TESTS[0].2),
        ("reference.c", &largest("")),
    ]);
    stress(&other, "300", &["--save", "found"])
        .expect(2)
        .says(&["nothing was added to max"]);
    assert_eq!(
        names(other.path("problems/max/tests")),
        ["input1.txt", "output1.txt"]
    );
}

/// Its wrong program fails only on negative numbers, which `small` does not have.
fn subtasks(settings: &str) -> Contest {
    let contest = Contest::new();
    let tests = [
        ("small/1", TESTS[0].1, TESTS[0].2),
        ("large/1", "3\n-5 8 -7\n", "8\n"),
    ];
    contest
        .problem("max", settings, &tests)
        .write("problems/max/reference.c", largest(""))
        .submit("zero", "max.c", largest("a[n++] = 0;"));
    contest
}

/// It rejects negative numbers if its last argument is `small`.
fn subtask_validator(valid: i32) -> String {
    let limit = r#"a < (strcmp(argv[argc - 1], "small") ? -999 : 0)"#;
    c(&format!(
        "{} return {valid};",
        VALIDATOR.replace("a < 1", limit)
    ))
}

#[test]
fn saving_leaves_out_what_is_invalid_in_the_group() {
    let native = subtasks("[groups.small]\npoints = 30\n[groups.large]\npoints = 70");
    stress(&native, "300", &["--save", "small"])
        .expect(2)
        .says(&["no validator can tell", "--save-doubtful"]);
    native.write("problems/max/validator.c", subtask_validator(0));
    let icpc = package(&[
        ("problem.yaml", "name: Max\n"),
        (
            "data/secret/small/testdata.yaml",
            "input_validator_flags: small\n",
        ),
        ("data/secret/small/1.in", TESTS[0].1),
        ("data/secret/small/1.ans", TESTS[0].2),
        ("data/secret/large/1.in", "3\n-5 8 -7\n"),
        ("data/secret/large/1.ans", "8\n"),
        ("input_validators/check.c", &subtask_validator(42)),
        ("submissions/accepted/right.c", &largest("")),
    ]);
    icpc.submit("last", "max.c", largest("a[n++] = 0;"));
    for (contest, tests) in [(native, "tests"), (icpc, "data/secret")] {
        let files = |group| names(contest.path(format!("problems/max/{tests}/{group}")));
        let before = files("small");
        let ran = stress(&contest, "20", &["--save", "small"])
            .expect(1)
            .says(&["is not added to max", "rejects it"]);
        assert!(!ran.stdout.contains("--save GROUP"));
        assert_eq!(files("small"), before);
        stress(&contest, "20", &["--save", "large"]).expect(1);
        assert!(files("large").contains(&"01.in".into()));
    }
}

#[test]
fn saving_is_refused_at_once_where_a_groups_points_would_change() {
    for settings in [
        "[groups.small]\n[groups.large]",
        "[groups.small]\npoints = 30\n[groups.large]",
    ] {
        let contest = subtasks(settings);
        let ran = stress(&contest, "300", &["--save", "found"])
            .expect(2)
            .says(&["`large` would no longer have"]);
        assert_eq!(ran.stdout, "");
        assert_eq!(
            names(contest.path("problems/max/tests")),
            ["large", "small"]
        );
    }
}

#[test]
fn a_command_with_a_wrong_file_shows_no_empty_outputs() {
    let contest = Contest::new();
    let writing = |number| {
        c(&format!(
            r#"int n = 0; scanf("%d", &n); fprintf(fopen(argv[1], "w"), "%d\n", {number});"#
        ))
    };
    contest
        .write("problems/copy/tests/1.toml", r#"args = ["b.txt"]"#)
        .write("problems/copy/tests/1.in", "5\n")
        .write("problems/copy/reference.c", writing("n"))
        .submit("five", "copy.c", writing("5"));
    let ran = stress(&contest, "20", &[]).expect(1).says(&["WA        │"]);
    assert!(!ran.stdout.contains("(empty)"), "{}", ran.stdout);
}

#[test]
fn ctrl_c_among_mutants_prints_the_report() {
    let contest = contest(&[]);
    contest.write("problems/max/validator.c", c(VALIDATOR));
    let first = std::time::Instant::now();
    contest.judge(&["verify", "--mutate", "--time", "2"]);
    let child = start(&mut contest.command(&["verify", "--mutate", "--time", "300"]));
    std::thread::sleep(first.elapsed());
    press_ctrl_c(&child);
    finish(child)
        .expect(130)
        .says(&["accepts 2 inputs", "nothing was saved"]);
}

#[test]
fn what_cannot_be_searched_is_named() {
    let contest = contest(&[("fails", "a[1] = 0;")]);
    contest
        .problem("bare", "", &TESTS)
        .submit("right", "bare.c", largest(""))
        .problem("silent", "", &[("1", "", "ok\n")])
        .write("problems/silent/reference.c", c(r#"puts("ok");"#))
        .submit("right", "silent.c", c(r#"puts("ok");"#));
    stress(&contest, "1", &[]).expect(0).says(&[
        "bare: not searched: bare has no reference",
        "max: not searched: no submission is accepted",
        "silent: not searched: its tests have no text to edit",
    ]);
    stress(&contest, "1", &["--problem", "nax"])
        .expect(2)
        .says(&["no problem is called `nax`"]);
    stress(&contest, "1", &["max.c"]).expect(2);
}

#[test]
fn ctrl_c_prints_what_was_found_and_saves_nothing() {
    // The right program keeps the search going.
    let contest = contest(&[("last", FORGETS_THE_LAST), ("right", "")]);
    // Once all is built, the same seed finds the same in about the same time.
    let first = std::time::Instant::now();
    stress(&contest, "3", &[]).expect(1);
    let args = [
        "stress",
        "--accepted",
        "--seed",
        "1",
        "--time",
        "300",
        "--save",
        "found",
    ];
    let child = start(&mut contest.command(&args));
    std::thread::sleep(first.elapsed());
    press_ctrl_c(&child);
    finish(child)
        .expect(130)
        .says(&["Breaks 1: submissions/last/max.c", "nothing was saved"]);
    assert!(!contest.path("problems/max/tests/found").exists());
}

#[test]
fn slow_helpers_reach_a_size_that_overflows() {
    if !have("python3") {
        return;
    }
    let contest = Contest::new();
    contest
        .write(
            "gen.py",
            "import sys\nn = int(sys.argv[2])\nprint(n)\nprint(*[500000] * n)",
        )
        .write("slow.py", "input()\nprint(sum(map(int, input().split())))")
        .write(
            "sum.c",
            c(&format!(
                r#"{READ} unsigned sum = 0; while (n--) sum += a[n]; printf("%d\n", sum);"#
            )),
        );
    let args = [
        "stress",
        "-j1",
        "sum.c",
        "--reference",
        "slow.py",
        "--generator",
        "gen.py",
        "--json",
    ];
    let report = contest.judge(&args).expect(1).report();
    assert!(report.0["largest_size"].as_u64().unwrap() > 4000);
}

#[test]
fn what_many_programs_do_not_allow_for_is_doubtful() {
    let sources = (0..10).map(|number| {
        let start = if number < 4 { "0" } else { "a[0]" };
        (
            format!("c{number}"),
            format!("a[n + 1] = {number}; a[n] = {start}; n++;"),
        )
    });
    let sources = Vec::from_iter(sources);
    let contest = contest(&Vec::from_iter(sources.iter().map(|it| (&*it.0, &*it.1))));
    let found = found(&contest, "8", &[]);
    assert_eq!(breaking(&found, "c0").unwrap()["doubt"], "unlike_tests");
}
