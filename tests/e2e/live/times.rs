//! No time is invented, and the jury's corrections hold.

use std::fs;

use jiff::Timestamp;
use serde_json::{Value, json};

use super::{RIGHT, WRONG, icpc, in_seconds};
use crate::common::{Contest, Report, wait_until};

const SETTINGS: &str = "ranking = 'icpc'\nstart = 2026-01-01T10:00:00Z";

/// Solved, penalty and pending.
fn standing(report: &Report, contestant: &str) -> Value {
    let row = report.row(contestant);
    json!([row["solved"], row["penalty_minutes"], row["pending"]])
}

#[test]
fn a_version_that_was_never_recorded_is_pending_until_it_has_a_time() {
    let contest = Contest::expecting_ok("");
    contest.write("judge.toml", SETTINGS);
    for (who, name) in [("ada", "p"), ("bo", "p_final")] {
        contest.write(format!("attempts/{who}/2026-01-01T10-10-00.000Z/p"), WRONG);
        contest.submit(who, "p", WRONG).submit(who, name, RIGHT);
    }
    contest.submit("cy", "p", RIGHT);
    let report = contest.grade();
    for who in ["ada", "bo", "cy"] {
        assert_eq!(standing(&report, who), json!([0, 0, true]), "{who}");
    }
    assert!(report.warns("this version has no recorded time"));

    contest.write(
        "submissions.csv",
        "contestant,problem,time\nada,p,30\ncy,p,\n",
    );
    contest.write("attempts/bo/2026-01-01T11:40+01:00/p_final", RIGHT);
    let report = contest.grade();
    assert_eq!(standing(&report, "ada"), json!([1, 50, false]));
    assert_eq!(standing(&report, "bo"), json!([1, 60, false]));
    assert_eq!(standing(&report, "cy"), json!([0, 0, true]));
}

#[test]
fn an_unrecorded_change_to_a_helper_is_pending_too() {
    let contest = Contest::expecting_ok("deadline = 2026-01-02T00:00:00Z");
    let main = "#include <stdio.h>\n#include \"word.h\"\nint main(void) { puts(WORD); }";
    let attempt = "attempts/ada/2026-01-01T10-10-00.000Z";
    contest
        .write(format!("{attempt}/p.c"), main)
        .write(format!("{attempt}/word.h"), "#define WORD \"no\"");
    contest
        .submit("ada", "p.c", main)
        .submit("ada", "word.h", "#define WORD \"ok\"");
    let report = contest.grade();
    let row = report.row("ada");
    assert_eq!(json!([row["score"], row["pending"]]), json!([0.0, true]));
}

#[test]
fn a_folder_that_is_no_time_is_pending_and_attempts_outlive_their_contestants_folder() {
    let contest = Contest::expecting_ok("");
    contest.write("judge.toml", SETTINGS);
    contest.write("attempts/ada/2026-01-01T10-30-00.000Z/p", RIGHT);
    contest
        .write("attempts/bo/five past/p", RIGHT)
        .submit("bo", ".keep", "");
    let report = contest.grade();
    assert_eq!(standing(&report, "ada"), json!([1, 30, false]));
    assert_eq!(standing(&report, "bo"), json!([0, 0, true]));
    assert!(
        report.warns("submissions/ada is gone")
            && report.warns("five past is not named after a time")
    );
}

#[test]
fn withdrawing_and_correcting_hold_while_the_watch_runs_and_after_it_starts_again() {
    let contest = Contest::expecting_ok("");
    contest.write("judge.toml", SETTINGS);
    let watch = contest.watch(&[]);
    contest
        .submit("ada", "p", WRONG)
        .submit("bo", "p", RIGHT)
        .submit("cy", "p", RIGHT);
    watch.shows("ada WA, bo AC, cy AC");
    contest.submit("ada", "p", RIGHT);
    watch.shows("ada WA, ada AC, bo AC, cy AC");

    let earlier = contest.path("attempts/ada/2026-01-01T11:05:00Z");
    fs::rename(contest.path(&contest.attempts("ada")[1]), earlier).unwrap();
    fs::remove_dir_all(contest.path("attempts/bo")).unwrap();
    fs::remove_file(contest.path(&contest.attempts("cy")[0]).join("p")).unwrap();
    let board = watch.shows("ada AC, ada WA");
    assert_eq!(standing(&board, "ada"), json!([1, 65, false]));
    assert_eq!(standing(&board, "bo"), json!([0, 0, false]));
    assert!(board.warns("submissions/bo/p is not judged: the jury has withdrawn it"));
    drop(watch);
    assert_eq!(contest.grade().outcome(), board.outcome());

    contest.submit("cy", "p", format!("{RIGHT}\n"));
    contest.watch(&[]).shows("ada AC, ada WA, cy AC");
}

#[test]
fn what_an_earlier_release_recorded_and_the_jury_deleted_is_not_recorded_again() {
    let contest = Contest::expecting_ok("");
    contest
        .write("judge.toml", SETTINGS)
        .submit("ada", "p", RIGHT);
    fs::create_dir_all(contest.path("attempts/ada")).unwrap();
    for _ in 0..2 {
        let board = contest.watch(&[]).shows("ada AC");
        assert_eq!(standing(&board, "ada"), json!([0, 0, true]));
        fs::remove_file(contest.path("board.json")).unwrap();
    }
    assert!(contest.attempts("ada").is_empty());
}

#[test]
fn a_skeleton_from_before_the_start_is_no_attempt() {
    let contest = Contest::expecting_ok("");
    contest.submit("ada", "p", WRONG).submit("bo", "p", WRONG);
    let start = in_seconds(1);
    contest.write("judge.toml", format!("ranking = 'icpc'\nstart = {start}"));
    wait_until("the start", || Timestamp::now() > start);
    let watch = contest.watch(&[]);
    contest.submit("ada", "p", RIGHT);
    let board = watch.shows("ada AC");
    assert_eq!(standing(&board, "ada"), json!([1, 0, false]));
    assert_eq!(standing(&board, "bo"), json!([0, 0, false]));
}

#[test]
fn what_came_while_the_watch_was_down_has_its_own_time_and_no_forged_one() {
    let contest = Contest::expecting_ok("");
    drop(contest.watch(&[]));
    contest.submit("ada", "p", RIGHT);
    let deadline = in_seconds(0);
    contest.write("problems/p/problem.toml", format!("deadline = {deadline}"));
    wait_until("the deadline", || {
        Timestamp::now().duration_since(deadline).as_millis() > 1100
    });
    contest.submit("bo", "p", RIGHT);
    let forged = fs::File::open(contest.path("submissions/bo/p")).unwrap();
    forged.set_modified(std::time::UNIX_EPOCH).unwrap();
    contest.submit("cy", "p", RIGHT);
    let board = contest.watch(&[]).shows("ada AC, bo AC, cy AC");
    let marks = ["ada", "bo", "cy"].map(|it| &board.row(it)["problems"][0]["score"]);
    // Bo's may as well be an old file whose rights were changed.
    assert_eq!(json!(marks), json!([100.0, null, 0.0]));
}

#[test]
fn a_row_of_submissions_csv_does_not_date_a_version_that_came_after_it() {
    let contest = icpc();
    contest
        .submit("ada", "p", WRONG)
        .write("submissions.csv", "contestant,problem,time\nada,p,5\n");
    let watch = contest.watch(&[]);
    watch.shows("ada WA");
    contest.submit("ada", "p", RIGHT);
    let board = watch.shows("ada AC");
    assert_eq!(standing(&board, "ada"), json!([0, 0, true]));
    assert!(board.warns("has changed since submissions.csv gave it a time"));
    fs::remove_file(contest.path("submissions.csv")).unwrap();
    assert_eq!(watch.shows("ada WA, ada AC").row("ada")["solved"], 1);
}

#[test]
fn neither_starting_the_watch_nor_an_import_makes_anybody_late() {
    let contest = Contest::expecting_ok("deadline = 2020-01-01T00:00:00Z");
    contest.submit("ada", "p", RIGHT);
    let ran = contest.judge(&["grade", "--watch"]);
    ran.expect(2).says(&["submissions/ada/p", "which is late"]);
    contest
        .write("contestants.csv", "id\nada\nada")
        .judge(&["grade", "--watch"])
        .expect(2);
    fs::remove_file(contest.path("contestants.csv")).unwrap();
    assert!(!contest.path("attempts").exists());

    fs::remove_dir_all(contest.path("submissions/ada")).unwrap();
    let watch = contest.watch(&[]);
    let program = "#include <stdio.h>\nint main(void) { puts(\"ok\"); }";
    contest.write("download/Bo Berg_7_assignsubmission_file/p.c", program);
    contest.judge(&["import", "download"]).expect(0);
    let board = watch.board("it is judged", |it| it.results().len() == 1);
    assert_eq!(
        board.0["standings"][0]["problems"][0]["steps"][1]["kind"],
        "time-unknown"
    );
}

#[test]
fn a_renamed_contestant_keeps_their_attempts_and_a_deleted_file_stops_nobody() {
    let contest = icpc();
    contest.submit("old", "p", WRONG).submit("bo", "p", RIGHT);
    let watch = contest.watch(&[]);
    let before = watch.shows("bo AC, old WA");
    fs::rename(
        contest.path("submissions/old"),
        contest.path("submissions/new"),
    )
    .unwrap();
    let after = watch.shows("bo AC, new WA");
    assert_eq!(after.of("new")["time_ms"], before.of("old")["time_ms"]);
    drop(watch);

    contest
        .write(
            "submissions.csv",
            "contestant,problem,time,file\nbo,p,5,gone.c\n",
        )
        .submit("new", "p", RIGHT);
    let board = contest.watch(&[]).shows("bo JE, bo AC, new WA, new AC");
    assert_eq!(board.row("bo")["pending"], true);
}

#[test]
fn a_late_note_makes_no_program_late() {
    let contest = Contest::sum();
    drop(contest.watch(&[]));
    contest
        .submit("ada", "sum/main.c", crate::common::SUM)
        .submit("ada", "sum/out.txt", "3");
    let program = fs::File::open(contest.path("submissions/ada/sum/main.c")).unwrap();
    program.set_modified(std::time::UNIX_EPOCH).unwrap();
    contest.write(
        "problems/sum/problem.toml",
        "deadline = 2026-01-01T00:00:00Z",
    );
    let watch = contest.watch(&[]);
    assert_eq!(watch.shows("ada AC").row("ada")["pending"], true);
    contest
        .submit("ada", "sum/notes.txt", "to do")
        .submit("bo", "sum/main.c", crate::common::SUM);
    assert_eq!(watch.shows("ada AC, bo AC").row("ada")["pending"], true);
    assert!(contest.attempts("ada").is_empty());
}
