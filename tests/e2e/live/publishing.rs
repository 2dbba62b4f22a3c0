//! Who learns of a verdict, and when.

use rustix::process::{Pid, Signal, kill_process};

use super::{RIGHT, WRONG, icpc, in_seconds};
use crate::common::{Contest, c, wait_until};

/// So many cases that running out of time on all of them outlasts any wait of a test.
fn with_many_cases(contest: &Contest) {
    for case in 2..=300 {
        contest.problem(
            "p",
            "time_limit = 0.2",
            &[(&case.to_string(), &case.to_string(), "ok\n")],
        );
    }
}

#[test]
fn an_endless_loop_holds_up_nobody_even_on_one_core() {
    let contest = Contest::expecting_ok("");
    with_many_cases(&contest);
    contest.submit("slow", "p.c", c("for (;;) {}"));
    let watch = contest.watch(&["--jobs", "1"]);
    contest.submit("quick", "p", RIGHT);
    let board = watch.board("quick has a verdict", |it| !it.results().is_empty());
    board.has("quick", "AC", &[]);
    assert_eq!(board.row("slow")["ungraded"][0], "p");
}

#[test]
fn under_icpc_rules_the_first_failure_is_published_at_once_and_the_rest_is_run_later() {
    let contest = icpc();
    contest
        .problem("p", "", &[("2", "2", "no\n")])
        .submit("ada", "p", WRONG);
    let board = contest.watch(&[]).shows("ada WA");
    assert_eq!(board.cases("ada"), "WA AC");

    with_many_cases(&contest);
    contest.submit("slow", "p.c", c("for (;;) {}"));
    let watch = contest.watch(&["--jobs", "1"]);
    watch
        .board("slow has a verdict", |it| it.results().len() == 2)
        .has("slow", "TLE", &[]);
}

#[test]
fn the_terminal_has_one_line_for_each_new_verdict() {
    let contest = Contest::expecting_ok("");
    contest
        .submit("ada", "p", WRONG)
        .submit("ada", "notes.txt", "x");
    let mut watch = contest.watch(&[]);
    watch.shows("ada WA");
    contest.submit("bo\x1b", "p", RIGHT);
    wait_until("two lines", || contest.read("out").lines().count() == 2);
    kill_process(Pid::from_child(&watch.process), Signal::INT).unwrap();
    assert_eq!(watch.process.wait().unwrap().code(), Some(130));
    let out = contest.read("out");
    assert!(
        out.starts_with("WA        0  ada/p\nAC      100  bo") && !out.contains('\x1b'),
        "{out}"
    );
    assert_eq!(contest.read("log").matches("notes.txt").count(), 1);
    let stored = contest
        .judge(&["report", "--format", "json"])
        .expect(0)
        .report();
    assert_eq!(stored.results().len(), 2);

    let _watch = contest.watch(&[]);
    contest.submit("ada", "p", RIGHT);
    wait_until("a line", || !contest.read("out").is_empty());
    assert_eq!(contest.read("out"), "AC      100  ada/p\n");
}

#[test]
fn a_changed_test_is_judged_again_and_a_broken_list_stops_nobody() {
    let contest = Contest::expecting_ok("");
    contest.submit("ada", "p", WRONG);
    let watch = contest.watch(&[]);
    watch.shows("ada WA");
    contest.write("problems/p/tests/1.ans", "no\n");
    watch.shows("ada AC");
    contest.write("Adjustments.csv", "contestant,score\nada,70\n");
    watch.board("the mark by hand counts", |it| {
        it.row("ada")["score"] == 70.0
    });
    contest.write("submissions.csv", "contestant,problem\nnobody,p\n");
    watch.says("no contestant is called `nobody`");
    contest.submit("bo", "p", RIGHT);
    watch.shows("ada AC, bo WA");
}

#[test]
fn a_team_sees_its_own_verdicts_and_errors_while_the_board_is_frozen() {
    let contest = icpc();
    let settings = contest.read("judge.toml") + "duration = '5:00'\nfreeze = '0:30'";
    contest.write("judge.toml", settings);
    let watch = contest.watch(&["--public", "--feedback", "pages"]);
    let page = |who: &str| {
        std::fs::read_to_string(contest.path(format!("pages/{who}.html"))).unwrap_or_default()
    };
    contest.submit("ada", "p.c", "int main(void) { return nowhere; }");
    wait_until("the compiler's message", || {
        page("ada").contains("undeclared")
    });
    contest
        .submit("ada", "p.c", c("puts(\"ok\");"))
        .submit("bo", "p", WRONG);
    wait_until("the verdicts", || {
        page("ada").contains("<strong>solved") && page("bo").contains("not accepted")
    });
    assert!(!page("bo").contains("nowhere"));
    let board = watch.board("two are pending", |it| {
        it.row("ada")["problems"][0]["pending"] == 2
    });
    assert!(board.results().is_empty() && board.row("ada")["solved"] == 0);
}

#[test]
fn the_board_is_written_again_when_the_freeze_begins() {
    let contest = Contest::expecting_ok("");
    let freeze = in_seconds(3);
    let start = freeze - jiff::SignedDuration::from_mins(1);
    contest.write(
        "judge.toml",
        format!("start = {start}\nduration = '1:00'\nfreeze = '0:01'"),
    );
    contest
        .watch(&["--public"])
        .board("it is from the freeze", |it| {
            it.0["graded_at"]
                .as_str()
                .unwrap()
                .parse::<jiff::Timestamp>()
                .unwrap()
                >= freeze
        });
}

#[test]
fn an_output_among_what_the_watch_reads_is_refused() {
    let contest = icpc();
    contest.submit("ada", "p", RIGHT);
    for arguments in [
        ["--output", "adjustments.csv"],
        ["--feedback", "submissions/pages"],
        ["--output", "no/board.html"],
    ] {
        let ran = contest.judge(&[&["grade", "--watch"], &arguments[..]].concat());
        ran.expect(2).says(&[arguments[1]]);
    }
}

#[test]
fn a_problem_is_published_when_it_opens_and_not_before() {
    let contest = Contest::expecting_ok("title = 'HUSH'\nopens = 2999-01-01T00:00:00Z");
    contest.submit("ada", "p", RIGHT);
    let watch = contest.watch(&["--public", "--feedback", "pages"]);
    let page = || std::fs::read_to_string(contest.path("pages/ada.html")).unwrap_or_default();
    wait_until("the verdict and the page", || {
        contest.read("out").contains("AC") && !page().is_empty()
    });
    assert!(!(page() + &contest.read("board.json")).contains("HUSH"));

    let opens = in_seconds(4);
    contest.replace(
        "problems/p/problem.toml",
        "2999-01-01T00:00:00Z",
        &opens.to_string(),
    );
    watch.shows("ada AC");
    assert!(jiff::Timestamp::now() >= opens);
    wait_until("the page shows it", || page().contains("HUSH"));

    // What the watch has yet to grade does not stop a report.
    contest
        .submit("bo", "p", RIGHT)
        .judge(&["report"])
        .expect(0);
}
