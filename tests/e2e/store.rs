//! Regrading, resuming, and a store that is damaged, full or shared.

use std::fs;

use crate::common::sleeping::{slow_contest, start_grading};
use crate::common::{Contest, Ran, SUM, Transcript, c, snapshot};
use rustix::process::{Pid, Signal, kill_process};

const DATABASE: &str = ".judge/store.sqlite";

fn graded_pair() -> Contest {
    let contest = Contest::sum();
    contest
        .submit("ada", "sum.c", SUM)
        .submit("bob", "sum.c", c(r#"puts("42");"#));
    assert_eq!(contest.grade().runs(), (6, 0));
    contest
}

#[test]
fn only_what_a_change_touches_is_run() {
    let contest = graded_pair();
    let before = contest.judge(&["report", "--format", "json"]).report();
    let again = contest.grade();
    assert_eq!((again.runs(), again.results()), ((0, 6), before.results()));

    fs::rename(
        contest.path("submissions/ada"),
        contest.path("submissions/eve"),
    )
    .unwrap();
    contest
        .write("problems/sum/tests/main/1.in", "20 22\r\n")
        .write("problems/sum/problem.toml", "points = 10");
    assert_eq!(
        contest.grade().runs(),
        (0, 6),
        "names, dates, line ends and points change no run"
    );

    assert_eq!(
        contest
            .write("problems/sum/tests/main/1.in", "21 21\n")
            .grade()
            .runs(),
        (2, 4)
    );
    assert_eq!(
        contest
            .write("problems/sum/tests/main/2.ans", "42\n")
            .grade()
            .runs(),
        (2, 4)
    );
    assert_eq!(
        contest
            .submit("bob", "sum.c", c(r#"puts("3");"#))
            .grade()
            .runs(),
        (3, 3)
    );
    assert_eq!(contest.grade_with(&["--fresh"]).runs(), (6, 0));
}

#[test]
fn every_setting_that_can_change_a_result_is_part_of_its_key() {
    let contest = graded_pair();
    for settings in [
        "time_limit = 3",
        "memory_limit = 100",
        "output_limit = 1",
        "[compare]\nmode = 'tokens'",
        "[compare]\nmode = 'float'\ntolerance = 1e-3",
    ] {
        assert_eq!(
            contest
                .write("problems/sum/problem.toml", settings)
                .grade()
                .runs(),
            (6, 0),
            "{settings}"
        );
    }
    for settings in [
        "time_factor = 2",
        "compile = 'cc -O0 -o {output} {sources}'",
        "environment = { A = 'b' }",
        "version = 'echo another version'",
    ] {
        assert_eq!(
            contest
                .write("judge.toml", format!("[languages.c]\n{settings}"))
                .grade()
                .runs(),
            (6, 0),
            "{settings}"
        );
    }
}

#[test]
fn an_edit_is_seen_even_with_the_same_size_and_date() {
    let contest = Contest::expecting_ok("");
    contest
        .submit(
            "ada",
            "p/main.c",
            format!("#include \"word.h\"\n{}", c("puts(WORD);")),
        )
        .submit("ada", "p/word.h", "#define WORD \"ok\"");
    contest.grade().has("ada", "AC", &[]);
    let header = contest.path("submissions/ada/p/word.h");
    let date = fs::metadata(&header).unwrap().modified().unwrap();
    contest.submit("ada", "p/word.h", "#define WORD \"no\"");
    fs::File::open(header).unwrap().set_modified(date).unwrap();
    contest.grade().has("ada", "WA", &[]);
}

#[test]
fn skipped_cases_and_judge_errors_are_not_stored() {
    let contest = Contest::sum();
    contest.submit("bob", "sum.c", c(r#"puts("42");"#));
    assert_eq!(
        contest
            .grade_with(&["--fail-fast", "--jobs", "1"])
            .cases("bob"),
        "WA SKIP SKIP"
    );
    let whole = contest.grade();
    assert_eq!(
        (whole.cases("bob").as_str(), whole.runs()),
        ("WA AC WA", (2, 1))
    );

    let broken =
        "[languages.sh]\nextensions = ['sh']\nprobe = 'true'\nrun = 'sh --no-such-option {main}'";
    contest
        .write("judge.toml", broken)
        .submit("eve", "sum.sh", "");
    for _ in 0..2 {
        assert_eq!(
            contest
                .judge(&["grade", "--json"])
                .expect(3)
                .report()
                .has("eve", "JE", &["even an empty"])
                .runs(),
            (3, 3)
        );
    }
}

#[test]
fn a_partial_grading_keeps_the_rest_and_says_what_changed() {
    let contest = graded_pair();
    contest
        .problem("p", "", &[("1", "", "ok\n")])
        .submit("bob", "p.c", c(r#"puts("ok");"#));
    contest
        .submit("ada", "sum.c", "broken")
        .judge(&["grade", "--problem", "P"])
        .expect(0)
        .says(&["1 run executed"]);
    let report = contest.judge(&["report", "--format", "json"]).report();
    assert_eq!(report.has("ada", "AC", &[]).results().len(), 3);
    assert_eq!(report.0["standings"][0]["contestant"], "bob");

    let report = contest.grade_with(&["--contestant", "ada"]);
    let expected = serde_json::json!([{"kind": "result", "contestant": "ada", "problem": "sum",
        "before": {"verdict": "AC", "score": 100.0}, "after": {"verdict": "CE", "score": 0.0}}]);
    assert_eq!(
        (&report.0["changes"], report.results().len()),
        (&expected, 3)
    );

    contest.write("problems/sum/tests/main/1.ans", "41\n");
    for _ in 0..2 {
        contest
            .judge(&["grade", "--contestant", "ada"])
            .expect(0)
            .says(&["graded before the file or its problem last changed (submissions/bob/"]);
    }
}

fn stored_runs(contest: &Contest) -> u64 {
    let count = || {
        rusqlite::Connection::open_with_flags(
            contest.path(DATABASE),
            rusqlite::OpenFlags::SQLITE_OPEN_READ_WRITE,
        )?
        .query_row("SELECT count(*) FROM runs", [], |row| row.get(0))
    };
    count().map_or(0, |runs: i64| runs as u64)
}

#[test]
fn a_grading_resumes_after_an_interrupt_or_a_kill() {
    for (signal, code) in [(Signal::INT, Some(130)), (Signal::KILL, None)] {
        let contest = slow_contest(1, 40, 50_000);
        let judge = start_grading(&contest);
        crate::common::wait_until("runs are stored while the grading goes on", || {
            stored_runs(&contest) >= 40 + 4
        });
        kill_process(Pid::from_child(&judge), signal).unwrap();
        let ran = Ran::from(judge.wait_with_output().unwrap());
        assert_eq!((ran.code, ran.stdout.as_str()), (code, ""));
        // The first 40 are the reference's.
        let kept = stored_runs(&contest) - 40;
        assert_eq!(contest.grade().runs(), (40 - kept, kept));
    }
}

#[test]
fn concurrent_gradings_wait_for_each_other() {
    let contest = slow_contest(3, 10, 20_000);
    let reports = [(); 3].map(|()| start_grading(&contest)).map(|judge| {
        Ran::from(judge.wait_with_output().unwrap())
            .expect(0)
            .report()
    });
    assert_eq!(
        reports.iter().map(|report| report.runs().0).sum::<u64>(),
        30
    );
    assert!(
        reports
            .iter()
            .all(|report| report.outcome() == reports[0].outcome())
    );
}

#[test]
fn a_damaged_cache_is_rebuilt_and_a_damaged_grading_names_the_way_out() {
    let forge_a_verdict = |bytes: &mut Vec<u8>| {
        let place = memchr::memmem::find(bytes, b"\"verdict\":\"WA\"").unwrap() + 11;
        bytes[place..place + 2].copy_from_slice(b"AC");
    };
    let damages: [fn(&mut Vec<u8>); 3] = [
        |bytes| bytes.fill(b'x'),
        |bytes| bytes.truncate(5000),
        forge_a_verdict,
    ];
    let contest = graded_pair();
    for damage in damages {
        let mut bytes = fs::read(contest.path(DATABASE)).unwrap();
        damage(&mut bytes);
        contest
            .write(DATABASE, bytes)
            .judge(&["report"])
            .expect(0)
            .says(&["ada"]);
        let ran = contest
            .judge(&["grade", "--json"])
            .expect(0)
            .says(&["damaged", "rebuilt"]);
        ran.report().has("ada", "AC", &[]).has("bob", "WA", &[]);
        contest.judge(&["clean"]).expect(0).says(&["Freed"]);
        assert_eq!(contest.grade().runs(), (6, 0));
    }
    contest
        .write(".judge/grading.json", "{\"format\": 1, \"resu")
        .judge(&["report"])
        .expect(3)
        .says(&["damaged", "judge grade"]);
    contest
        .judge(&["grade", "--contestant", "ada"])
        .expect(3)
        .says(&["whole contest"]);
    contest.grade();
    contest.write(".judge/slurm-abc/1.log", "kept after a failure");
    contest.judge(&["clean", "--all"]).expect(0);
    assert!(!contest.path(".judge/slurm-abc").exists());
    contest.judge(&["report"]).expect(2);
}

#[test]
fn a_damaged_expected_output_is_made_again() {
    let contest = Contest::new();
    let program = c(r#"for (int i = 0; i < 9999; i++) puts("ok");"#);
    contest
        .write("problems/p/reference.c", &program)
        .write("problems/p/tests/1.in", "")
        .submit("ada", "p.c", &program)
        .grade();
    let stored = fs::read_dir(contest.path(".judge/expected"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    contest
        .write(stored, "no\n".repeat(9999))
        .submit("bob", "p.c", program + "// bob")
        .grade()
        .has("bob", "AC", &[]);
}

#[test]
fn a_newer_format_is_refused_and_left_as_it_is() {
    let mut transcript = Transcript::default();
    let contest = graded_pair();
    rusqlite::Connection::open(contest.path(DATABASE))
        .unwrap()
        .pragma_update(None, "user_version", 99)
        .unwrap();
    let before = fs::read(contest.path(DATABASE)).unwrap();
    contest.judge(&["grade"]).expect(2).record(&mut transcript);
    assert_eq!(fs::read(contest.path(DATABASE)).unwrap(), before);
    contest
        .write(".judge/grading.json", "{\"format\": 99}")
        .judge(&["report"])
        .expect(2)
        .record(&mut transcript);
    snapshot!(transcript);
}

#[test]
fn a_full_disk_names_the_fix_and_keeps_the_last_grading() {
    let contest = graded_pair();
    let mount = "cp -r .judge kept && mount -t tmpfs -o size=1m tmpfs .judge && cp kept/* kept/.gitignore .judge";
    let script = r#"judge report >/dev/null || exit 1
        head -c 2000000 /dev/zero >.judge/filler
        judge grade --fresh; echo "grade: $?"
        judge report --format json >last.json; echo "report: $?"
        judge clean; echo "clean: $?"
        rm .judge/filler; judge grade; echo "again: $?""#;
    let Some(ran) = contest.unshared(mount, script) else {
        return;
    };
    ran.says(&[
        "grade: 3",
        "the disk is full",
        "report: 0",
        "clean: 0",
        "again: 0",
    ]);
    assert_eq!(
        contest.read("last.json").trim(),
        contest.read("kept/grading.json")
    );
}

#[test]
fn what_a_partial_grading_leaves_out_or_keeps_stale_is_pending_in_every_report() {
    let contest = Contest::sum();
    contest.problem("p", "", &[("1", "", "ok\n")]);
    contest
        .submit("ada", "sum.c", SUM)
        .submit("bob", "sum.c", SUM)
        .submit("cy", "p.c", c(r#"puts("ok");"#));
    let ungraded = |args: &[&str]| {
        let report = contest.grade_with(args);
        let rows = report.0["standings"].as_array().unwrap().iter();
        let pending = rows.filter(|row| row["pending"] == true);
        let mut open: Vec<_> = pending
            .map(|row| format!("{} {}", row["contestant"], row["ungraded"]).replace('"', ""))
            .collect();
        open.sort();
        open
    };
    assert_eq!(ungraded(&["--contestant", "ada"]), ["bob [sum]", "cy [p]"]);
    let grades = contest.judge(&["report", "--format", "canvas", "--problem", "sum"]);
    let grades = grades
        .says(&["1 submission not graded yet", "no grade, because", "bob"])
        .stdout;
    assert!(
        grades.contains("ada") && !grades.contains("bob"),
        "{grades}"
    );
    contest.judge(&["report", "--feedback", "pages"]).expect(0);
    assert!(contest.read("pages/bob.html").contains("yet to be graded"));

    assert!(ungraded(&[]).is_empty());
    assert!(ungraded(&["--contestant", "ada"]).is_empty());
    contest.submit("bob", "sum.c", c(""));
    assert_eq!(ungraded(&["--contestant", "ada"]), ["bob [sum]"]);
    contest.write("problems/p/tests/1.ans", "no\n");
    assert_eq!(ungraded(&["--problem", "sum"]), ["cy [p]"]);
    contest.write("problems/sum/problem.toml", "exclude_languages = ['c']");
    assert_eq!(ungraded(&["--problem", "p"]), ["ada [sum]", "bob [sum]"]);

    // Two files, because `files` does not apply to a lone one.
    contest
        .submit("cy", "sum/main.c", SUM)
        .submit("cy", "sum/util.c", "int unused;\n");
    contest.write("problems/sum/problem.toml", "");
    assert!(ungraded(&[]).is_empty());
    contest.write("problems/sum/problem.toml", "files = ['other.c']");
    assert_eq!(ungraded(&["--problem", "p"]), ["cy [sum]"]);
}

#[test]
fn making_a_folder_readable_runs_its_languages_programs_again() {
    let (contest, library) = (Contest::expecting_ok(""), tempfile::tempdir().unwrap());
    let library = library.path().display();
    std::fs::write(format!("{library}/ok.h"), "#define OK \"ok\"\n").unwrap();
    contest.submit(
        "a",
        "p.c",
        format!("#include \"{library}/ok.h\"\n{}", c("puts(OK);")),
    );
    contest.grade().has("a", "CE", &[]);
    assert!(
        !contest.judge(&["grade"]).stderr.contains("a/p"),
        "a cached result is not printed again"
    );
    contest.write(
        "judge.toml",
        format!("[languages.c]\nreadable = ['{library}']"),
    );
    contest.grade().has("a", "AC", &[]);
}

#[test]
fn a_stack_overflow_under_a_hard_ulimit_is_pending_and_not_reused() {
    let contest = Contest::expecting_ok("memory_limit = 64");
    contest.submit_prebuilt(
        "a",
        "p",
        &c(r#"volatile char deep[9 << 20]; deep[0] = 1; puts("ok");"#),
    );
    let ran =
        Ran::of(&mut contest.shell("ulimit -s 4096 && judge grade --json")).says(&["ulimit -Hs"]);
    ran.report().has("a", "JE", &["ulimit -Hs"]);
    contest.grade().has("a", "AC", &[]);
}
