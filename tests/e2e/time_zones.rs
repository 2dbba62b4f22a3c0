//! Times without an offset, across a change of the clocks: New York's go back on 2026-11-01.

use serde_json::{Value, json};

use crate::common::{Contest, Report, printing};

const ZONE: &str = "time_zone = 'America/New_York'\n";

/// Each student has a name, a time of handing in, and maybe an extension.
fn course(settings: &str, deadline: &str, students: &[(&str, &str, &str)]) -> Contest {
    let contest = Contest::expecting_ok(&format!(
        "deadline = {deadline}\n[late]\npercent_per_day = 10\nmax_days = 1"
    ));
    let (mut times, mut extensions) = (
        "student,problem,time\n".to_owned(),
        "student,deadline\n".to_owned(),
    );
    for (who, time, extension) in students {
        contest.submit(who, "p", printing("ok"));
        times += &format!("{who},p,{time}\n");
        extensions += &format!("{who},{extension}\n");
    }
    contest
        .write("judge.toml", settings)
        .write("submissions.csv", times)
        .write("adjustments.csv", extensions);
    contest
}

fn marks(report: &Report) -> Value {
    let ids = report.0["contestants"].as_array().unwrap().iter();
    ids.map(|it| report.row(it["id"].as_str().unwrap())["problems"][0]["score"].clone())
        .collect()
}

const STUDENTS: [(&str, &str, &str); 7] = [
    ("a", "2026-11-01T19:30:00-05:00", ""),
    ("b", "2026-11-04T11:30:00-05:00", "2026-11-04 12:00"),
    ("c", "2026-11-01 19:30", ""),
    ("d", "2026-10-31 19:30", ""),
    ("e", "2026-11-01 12:00", ""),
    ("f", "2026-11-04 11:30", "2026-11-04 12:00"),
    ("g", "2026-11-01 18:30", ""),
];

#[test]
fn with_a_zone_times_are_read_and_shown_as_the_class_lives_them() {
    let contest = course(ZONE, "2026-10-31T20:00:00", &STUDENTS);
    assert_eq!(
        marks(&contest.grade()),
        json!([90.0, 100.0, 90.0, 100.0, 90.0, 100.0, 90.0])
    );
    contest
        .judge(&["report"])
        .expect(0)
        .says(&["Extension to 2026-11-04 12:00 EST"]);
    contest.judge(&["report", "--feedback", "pages"]).expect(0);
    assert!(
        contest
            .read("pages/d.html")
            .contains("handed in 2026-10-31 19:30 EDT · due 2026-10-31 20:00 EDT")
    );
    assert!(
        contest
            .read("pages/b.html")
            .contains("handed in 2026-11-04 11:30 EST · due 2026-11-04 12:00 EST")
    );
}

#[test]
fn without_one_a_mark_that_an_hour_would_change_is_pending() {
    let report = course("", "2026-10-31T20:00:00-04:00", &STUDENTS).grade();
    assert_eq!(
        marks(&report),
        json!([0.0, null, null, 100.0, 90.0, 100.0, 90.0])
    );
    assert!(
        report.warns("submissions/b/p, submissions/c/p: pending") && report.warns("time_zone = ")
    );
}

#[test]
fn the_hour_that_comes_twice_is_never_guessed() {
    let students = [("a", "2026-11-01 01:30", ""), ("b", "2026-11-01 00:30", "")];
    let report = course(ZONE, "2026-11-01T01:45:00-04:00", &students).grade();
    assert_eq!(marks(&report), json!([null, 100.0]));
    let unclear = course(ZONE, "2026-11-01T01:45:00", &[]).judge(&["grade"]);
    unclear
        .expect(2)
        .says(&["problem.toml:1", "the clocks change"]);
    let unknown = course("time_zone = 'New York'", "2026-11-01T12:00:00Z", &[]).judge(&["grade"]);
    unknown.expect(2).says(&["judge.toml:1", "Europe/Berlin"]);
}

#[test]
fn minutes_since_the_start_count_the_hour_that_the_clocks_add() {
    let contest = Contest::expecting_ok("");
    contest.write(
        "judge.toml",
        format!("{ZONE}ranking = 'icpc'\nstart = 2026-11-01T00:00:00"),
    );
    contest
        .submit("a", "p", printing("ok"))
        .write("submissions.csv", "team,problem,time\na,p,2026-11-01 03:00");
    assert_eq!(contest.grade().row("a")["penalty_minutes"], 240);
}

#[test]
fn a_date_alone_is_pending_where_the_hour_decides() {
    let students = [
        ("a", "2026-03-07", ""),
        ("b", "2026-03-08", ""),
        ("c", "2026-03-09", ""),
        ("d", "2026-03-10", ""),
        ("e", "2026-03-20", "2026-03-20 12:00"),
        ("f", "2026-03-08", "2026-03-20 23:59"),
    ];
    let noon = course(ZONE, "2026-03-08T12:00:00", &students).grade();
    assert_eq!(marks(&noon), json!([100.0, null, null, 0.0, null, 100.0]));
    assert!(noon.warns("has no time of day"));
    let midnight = course(ZONE, "2026-03-08T23:59:00", &students).grade();
    assert_eq!(
        marks(&midnight),
        json!([100.0, 100.0, 90.0, 0.0, null, 100.0])
    );
}

#[test]
fn a_date_alone_gives_no_minute_and_no_order_within_its_day() {
    let start = "start = 2026-03-07T10:00:00Z\n";
    // The rules; the times of a wrong and of a right attempt; whether the mark is pending.
    for (rules, wrong, right, is_pending) in [
        ("attempt = 'last'", "2026-03-08 09:00", "2026-03-08", true),
        ("attempt = 'last'", "2026-03-08 09:00", "2026-03-09", false),
        ("attempt = 'last'", "2026-03-09 00:00", "2026-03-08", false),
        ("ranking = 'icpc'", "2026-03-07 11:00", "2026-03-08", true),
        ("duration = '24:00'", "2026-03-07 11:00", "2026-03-08", true),
        (
            "duration = '38:00'",
            "2026-03-07 11:00",
            "2026-03-08",
            false,
        ),
    ] {
        let contest = Contest::expecting_ok("");
        let rows = format!("contestant,problem,time,file\na,p,{wrong},x/p\na,p,{right},y/p\n");
        contest
            .write("judge.toml", format!("{start}{rules}"))
            .write("submissions.csv", rows)
            .submit("a", "x/p", "#!/bin/sh\necho no")
            .submit("a", "y/p", "#!/bin/sh\necho ok");
        assert_eq!(
            contest.grade().row("a")["pending"],
            is_pending,
            "{rules} {wrong}"
        );
    }
}
