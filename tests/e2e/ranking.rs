//! Rankings, rosters and attempts, through the binary.

use crate::common::{Contest, Report, SUM, Transcript, printing, snapshot};
use serde_json::{Value, json};

const ICPC: &str = "ranking = \"icpc\"\nstart = 2026-03-14T10:00:00+01:00\n";

/// `red` has a wrong, a broken and a right program; `zoë` has a right one.
fn contest() -> Contest {
    let contest = Contest::sum();
    let wrong = SUM.replace("a + b", "a - b");
    contest
        .write("judge.toml", ICPC)
        .submit("red", "tries/1.c", &wrong)
        .submit("red", "tries/2.c", "not C")
        .submit("red", "sum.c", SUM)
        .submit("red", "after.c", &wrong)
        .submit("zoe\u{308}", "sum.c", SUM);
    contest
}

/// Rank, contestant, solved and penalty.
fn board(report: &Report) -> Value {
    let rows = report.0["standings"].as_array().unwrap().iter();
    let fields = ["rank", "contestant", "solved", "penalty_minutes"];
    rows.map(|row| json!(fields.map(|field| &row[field])))
        .collect()
}

#[test]
fn attempts_rank_the_same_however_they_are_saved() {
    let contest = contest();
    contest.write(
        "contestants.csv",
        "id,name\nred,Red\u{a0}Team\nzoë,\nidle,Idle\n",
    );
    for attempts in [
        "contestant,problem,time,file\nred,sum,5,tries/1.c\nred,sum,0:06:00,tries/2.c\n\
         red,sum,0:10:59,sum.c\nred,sum,11,after.c\nzoë,sum,29,\n",
        "\u{feff}Round 1\r\n\r\nTeam;Task;Date;Time;Path\r\n\
         Red Team;SUM;14.03.2026;10:11;submissions\\red\\after.c\r\n;;;;\r\n\
         RED;Sum;14.03.2026;10:10:59;\r\nred;sum;14.03.2026;10:06;Tries/2.c\r\n\
         red;sum;3/14/26;10:05 AM;red/tries/1.c\r\nZOË;;2026-03-14;09:29Z;./sum.c\r\n",
    ] {
        let report = contest.write("submissions.csv", attempts).grade();
        let expected = json!([
            [1, "zoe\u{308}", 1, 29],
            [2, "red", 1, 30],
            [3, "idle", 0, 0]
        ]);
        assert_eq!(board(&report), expected);
        assert_eq!(report.0["warnings"], json!([]));
        assert_eq!(report.results().len(), 5);
    }
    contest
        .judge(&["report"])
        .expect(0)
        .says(&["Red Team", "Idle"]);
}

#[test]
fn by_points_the_best_attempt_counts_and_ties_share_a_rank() {
    let contest = contest();
    let attempts = "contestant,problem,file\nred,sum,tries/1.c\nred,sum,after.c\n";
    contest
        .write("judge.toml", "")
        .write("submissions.csv", attempts);
    let expected = json!([[1, "red", 1, null], [1, "zoe\u{308}", 1, null]]);
    assert_eq!(board(&contest.grade()), expected);
}

#[test]
fn what_is_not_listed_is_judged_or_named() {
    let mut transcript = Transcript::default();
    let contest = contest();
    let attempts = "contestant,problem,time,file\nred,sum,10:05,tries/1.c\n";
    contest.write("submissions.csv", attempts);
    contest.write("contestants.csv", "id\nred\nzoe\n");
    let ran = contest
        .judge(&["grade", "--json"])
        .expect(0)
        .record_stderr(&mut transcript);
    assert_eq!(board(&ran.report())[1], json!([2, "red", 1, 20]));
    snapshot!(transcript);
}

#[test]
fn a_bad_attempt_is_an_error_with_its_line() {
    let mut transcript = Transcript::default();
    let contest = contest();
    contest
        .submit("blue", "sum.c", SUM)
        .submit("blue", "sum.cpp", SUM);
    let link = contest.path("submissions/red/link");
    std::os::unix::fs::symlink("../blue", link).unwrap();
    for row in [
        "red,sum,03/04/2026 10:00,",
        "red,sum,2026-03-14 09:59,",
        "redd,sum,1,",
        "red,summ,1,",
        "red,sum,1,gone.c",
        "red,sum,1,../blue/sum.c",
        "red,sum,1,blue/sum.c",
        "red,sum,1,link/sum.c",
        "blue,sum,1,",
        "zoë,sum,2,sum.c",
    ] {
        transcript.given(row);
        let attempts = format!("contestant,problem,time,file\nzoë,sum,1,\n{row}\n");
        let ran = contest.write("submissions.csv", attempts).judge(&["grade"]);
        ran.expect(2).record(&mut transcript);
    }
    snapshot!(transcript);
}

#[test]
fn a_bad_roster_is_an_error_with_its_line() {
    let mut transcript = Transcript::default();
    let contest = contest();
    for row in ["RED,Other,", "blue,Blue,1.2E+11", "blue,Blue,7.0", ",Blue,"] {
        transcript.given(row);
        let roster = format!("id,name,lms_id\nred,Red,7\n{row}\n");
        let ran = contest.write("contestants.csv", roster).judge(&["grade"]);
        ran.expect(2).record(&mut transcript);
    }
    snapshot!(transcript);
}

#[test]
fn attempts_in_the_same_minute_follow_the_row_order_in_either_direction() {
    let contest = contest();
    for (rows, penalty) in [
        (
            "red,sum,1,tries/2.c\nred,sum,5,sum.c\nred,sum,5,after.c\n",
            5,
        ),
        (
            "red,sum,1,tries/2.c\nred,sum,5,after.c\nred,sum,5,sum.c\n",
            25,
        ),
        (
            "red,sum,5,after.c\nred,sum,5,sum.c\nred,sum,1,tries/2.c\n",
            5,
        ),
    ] {
        contest.write(
            "submissions.csv",
            format!("contestant,problem,time,file\n{rows}"),
        );
        assert_eq!(board(&contest.grade())[1], json!([2, "red", 1, penalty]));
    }
    contest.judge(&["report"]).says(&["red: penalty 25 -> 5"]);
}

#[test]
fn a_date_beside_a_bare_number_is_not_silently_dropped() {
    let mut transcript = Transcript::default();
    let contest = contest();
    contest.write(
        "submissions.csv",
        "contestant,problem,date,time\nred,sum,2026-03-14,10.30\n",
    );
    contest.judge(&["grade"]).record_stderr(&mut transcript);
    snapshot!(transcript);
}

/// The cell of a contestant's first problem.
fn cell<'a>(report: &'a Report, contestant: &str) -> &'a Value {
    let mut rows = report.0["standings"].as_array().unwrap().iter();
    &rows.find(|row| row["contestant"] == contestant).unwrap()["problems"][0]
}

const COURSE: &str = "[defaults]\ndeadline = 2026-03-14T23:59:00+01:00\n\
                      [defaults.late]\npercent_per_day = 10\nmax_days = 3\n";

fn course() -> Contest {
    let contest = Contest::sum();
    for who in ["ada", "bo", "cy", "di", "ed"] {
        contest.submit(who, "sum.c", SUM);
    }
    contest
        .write("judge.toml", COURSE)
        .write(
            "contestants.csv",
            "id,name\nada,\nbo,\ncy,\ndi,\ned,\nflo,Flo Absent\n",
        )
        .write(
            "submissions.csv",
            "contestant,problem,time,handed_in\nada,sum,2026-03-14 23:59,\n\
             bo,sum,2026-03-15 00:04+01:00,\ncy,sum,2026-03-16 12:00,\ndi,sum,,late\n",
        );
    contest
}

#[test]
fn deadlines_and_adjustments_reach_every_report_and_run_nothing() {
    let contest = course();
    let marks = |report: &Report| {
        json!(["ada", "bo", "cy", "di", "ed", "flo"].map(|it| &cell(report, it)["score"]))
    };
    let ran = contest.judge(&["grade", "--json"]).expect(0).says(&[
        "submissions/di/sum.c: it may be late",
        "submissions/ed/sum.c: such an attempt counts as made before",
    ]);
    assert_eq!(
        marks(&ran.report()),
        json!([100.0, 90.0, 80.0, null, 100.0, null])
    );
    for adjustments in [
        "contestant,problem,score,add,deadline,comment\nbo,sum,,-2.5,,<b>Style\n\
         cy,,,,2026-03-16 12:00,Ill\nflo,sum,60,,,Oral exam\n",
        "\u{feff}Marks\r\nStudent;Comment;Add;Score;Deadline\r\nBO;<b>Style;−2,5;;\r\n;;;;\r\n\
         cy;Ill;;;16.03.2026 13:00Z\r\nFlo Absent;Oral exam;;60,0;\r\n",
    ] {
        let report = contest.write("adjustments.csv", adjustments).grade();
        assert_eq!(
            marks(&report),
            json!([100.0, 87.5, 100.0, null, 100.0, 60.0])
        );
        assert_eq!(
            (report.runs().0, &report.of("bo")["score"]),
            (0, &json!(100.0))
        );
    }
    for format in ["text", "markdown", "csv", "html", "canvas"] {
        let ran = contest.judge(&["report", "--format", format]).expect(0);
        ran.says(&["Tests: 100", "Late by 5 min", "87.5", "Oral exam"]);
    }
    contest.judge(&["report", "--feedback", "pages"]).expect(0);
    let [bo, flo] = ["bo", "flo"].map(|it| contest.read(format!("pages/{it}.html")));
    for text in [
        "100 / 100",
        "10% penalty",
        "90 / 100",
        "Style",
        "87.5 / 100",
    ] {
        assert!(bo.contains(text) && !bo.contains("<b>Style"), "{text}");
    }
    assert!(flo.contains("60 / 100") && flo.contains("Oral exam"));
    let sheet = "Identifier,Full name,Grade,Maximum Grade,Feedback comments\n\
                 Participant 1,bo,,100,\nParticipant 2,Flo Absent,,100,\nParticipant 3,di,,100,\n";
    let moodle = [
        "report",
        "--format=moodle",
        "--worksheet=w.csv",
        "--comments",
    ];
    let filled = contest
        .write("w.csv", sheet)
        .judge(&moodle)
        .expect(0)
        .stdout;
    for text in ["bo,87.5,", "Late by 5 min", "Flo Absent,60,", "di,,100,\n"] {
        assert!(filled.contains(text), "{text}: {filled}");
    }
}

#[test]
fn a_bad_adjustment_is_an_error_with_its_line() {
    let mut transcript = Transcript::default();
    let contest = course();
    for row in [
        "adda,sum,5,,",
        "bo,summ,5,,",
        "ADA,sum,6,,",
        "bo,sum,-5,,",
        "bo,sum,,10%,",
        "bo,sum,NaN,,",
        "bo,sum,\"1,234\",,",
        "bo,sum,,,2026-03-16",
        "bo,sum,,,03/04/2026 10:00",
        "bo,sum,,,2 days",
    ] {
        transcript.given(row);
        let text = format!("contestant,problem,score,add,deadline\nada,sum,5,,\n{row}\n");
        let ran = contest.write("adjustments.csv", text).judge(&["grade"]);
        ran.expect(2).record(&mut transcript);
    }
    let mixed = "contestant,problem,time\nada,sum,5\nbo,sum,2026-03-14 10:00\n";
    transcript.given(mixed);
    let ran = contest.write("submissions.csv", mixed).judge(&["grade"]);
    ran.expect(2).record(&mut transcript);
    for settings in [
        "duration = 300",
        "duration = \"5:60\"",
        "duration = \"0:00\"",
        "freeze = \"6:00\"\nduration = 05:00:00",
        "attempt = \"last\"\nranking = \"icpc\"",
    ] {
        transcript.given(settings);
        let ran = contest.write("judge.toml", settings).judge(&["grade"]);
        ran.expect(2).record(&mut transcript);
    }
    snapshot!(transcript);
}

#[test]
fn subtasks_solved_in_different_attempts_add_up() {
    let contest = Contest::new();
    let groups = "[groups.s1]\npoints = 40\n[groups.s2]\npoints = 60\n";
    contest
        .problem(
            "p",
            groups,
            &[("s1/1", "1\n", "1\n"), ("s2/1", "2\n", "2\n")],
        )
        .submit("a", "first", printing("2"))
        .submit("a", "second", printing("1"))
        .write(
            "submissions.csv",
            "contestant,problem,time,file\na,p,10,first\na,p,20,second\n",
        );
    for (rule, score) in [("best", 60.0), ("last", 40.0), ("best-per-group", 100.0)] {
        let report = contest
            .write("judge.toml", format!("attempt = \"{rule}\""))
            .grade();
        assert_eq!(cell(&report, "a")["score"], score, "{rule}");
    }
}

#[test]
fn a_contest_freezes_ends_and_is_resolved() {
    let contest = contest();
    let attempts = "contestant,problem,time,file\nred,sum,5,tries/1.c\nred,sum,6,tries/2.c\n\
                    red,sum,4:00,sum.c\nred,sum,4:30,after.c\nzoë,sum,5:00,sum.c\n";
    contest
        .write(
            "judge.toml",
            format!("{ICPC}duration = \"5:00\"\nfreeze = \"4:00\"\n"),
        )
        .write("submissions.csv", attempts);
    let last = json!([[1, "red", 1, 260], [2, "zoe\u{308}", 0, 0]]);
    assert_eq!(board(&contest.grade()), last);
    let public = ["report", "--format=json", "--public", "--unfreeze"];
    assert_eq!(board(&contest.judge(&public).report()), last);
    let frozen = contest.judge(&public[..3]).report();
    assert_eq!(board(&frozen)[0], json!([1, "red", 0, 0]));
    assert_eq!(
        (&cell(&frozen, "red")["pending"], frozen.results().len()),
        (&json!(2), 2)
    );

    let feed = contest
        .judge(&["report", "--format=event-feed"])
        .expect(0)
        .stdout;
    let events: Vec<Value> = feed.lines().map(|it| it.parse().unwrap()).collect();
    let all = |kind: &str, field: &str| -> Value {
        let events = events.iter().filter(|it| it["type"] == kind);
        events.map(|it| it["data"][field].clone()).collect()
    };
    assert_eq!(
        all("contest", "scoreboard_freeze_duration"),
        json!(["1:00:00"])
    );
    assert_eq!(
        all("judgements", "judgement_type_id"),
        json!(["WA", "CE", "AC", "WA"])
    );
    assert_eq!(all("submissions", "time")[2], "2026-03-14T13:00:00Z");
    assert_eq!(all("state", "ended"), json!([null, "2026-03-14T14:00:00Z"]));
    assert!(events.last().unwrap()["data"]["end_of_updates"].is_string());

    contest
        .write("submissions.csv", attempts.replace("5:00", ""))
        .grade();
    let ran = contest.judge(&["report", "--format=event-feed"]);
    ran.expect(2).says(&["gives no time for"]);
}
