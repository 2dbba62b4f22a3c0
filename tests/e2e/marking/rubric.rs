//! `[rubric]`, its sheet, and comments at a line.

use super::{course, grades};
use crate::common::{Contest, Transcript, printing, snapshot};

const STYLE: &str = "points = 80\n[rubric]\nstyle = 20\n";
const TWO_CRITERIA: &str = "points = 70\n[rubric]\nstyle = 20\nDesign = 10\n";
const SHEET: [&str; 4] = ["report", "--format=rubric", "--output", "adjustments.csv"];

#[test]
fn points_by_hand_add_to_the_maximum_and_are_pending_until_given() {
    let contest = course(STYLE);
    let graded = contest.judge(&["grade"]).expect(0);
    graded.says(&["AC 80+ pending", "the rubric lacks points for ada, bo"]);
    assert_eq!(grades(&contest, &[]), "cy=0");

    let rows = "contestant,criterion,score\nada,Style,18\nbo,style,\n";
    contest.write("adjustments.csv", rows);
    assert_eq!(grades(&contest, &["--points", "100"]), "ada=98 cy=0");
    assert_eq!(
        grades(&contest, &["--problem", "p", "--points", "10"]),
        "ada=9.8 cy=0"
    );
    let table = contest.judge(&["report", "--format=csv"]).expect(0).stdout;
    for row in ["ada,Zed Ada,98,1,AC,98,no", "bo,Bo,,,WA,,yes"] {
        assert!(table.contains(row), "{table}");
    }
    let sheet = "Identifier,Full name,Grade,Maximum Grade\nParticipant 1,Zed Ada,,50\nParticipant 2,Bo,,50\n";
    let moodle = ["report", "--format=moodle", "--worksheet=w.csv"];
    let filled = contest.write("w.csv", sheet).judge(&moodle).expect(0);
    assert_eq!(filled.stdout, sheet.replace("Ada,,", "Ada,49,"));
    contest.judge(&["report", "--feedback", "pages"]).expect(0);
    let page = contest.read("pages/ada.html");
    for text in ["80 / 80", "18 of 20 for style", "98 / 100"] {
        assert!(page.contains(text), "{text}");
    }

    contest.replace("problems/p/problem.toml", "20", "40");
    assert_eq!(grades(&contest, &["--points", "12"]), "ada=9.8 cy=0");
    assert_eq!(contest.grade().runs().0, 0);
    let checked = contest.judge(&["check", "submissions/ada/p"]).expect(0);
    assert!(!checked.stderr.contains("rubric"));
}

#[test]
fn a_bonus_above_the_maximum_is_warned_of() {
    let contest = course("points = 80");
    contest
        .write("adjustments.csv", "contestant,add\nada,18\n")
        .grade();
    let ran = contest.judge(&["report", "--format=canvas", "--points=100"]);
    ran.expect(0)
        .says(&["122.5", "above the maximum", "[rubric]: ada"]);
}

#[test]
fn lateness_absence_and_a_whole_mark_meet_the_rubric() {
    let contest = course(TWO_CRITERIA);
    let settings = "[defaults]\ndeadline = 2026-03-14T12:00:00Z\n[defaults.late]\npercent_per_day = 10\nmax_days = 1";
    let times = "contestant,problem,time\nada,p,2026-03-14 18:00\nbo,p,2026-03-16 18:00\n";
    contest
        .write("judge.toml", settings)
        .write("submissions.csv", times)
        .grade();
    for (rows, expected) in [
        ("", "bo=0 cy=0"),
        ("ada,style,20,\ncy,style,5,\n", "bo=0"),
        (
            "ada,style,20,\nada,design,0,\nbo,style,20,\n",
            "ada=81 bo=0 cy=0",
        ),
        (
            "ada,,,-1\nada,style,10,\nada,design,10,\ncy,style,5,\ncy,design,1,\n",
            "ada=80 bo=0 cy=6",
        ),
        ("ada,style,20,\nada,,30,\n", "ada=30 bo=0 cy=0"),
    ] {
        contest.write(
            "adjustments.csv",
            format!("contestant,criterion,score,add\n{rows}"),
        );
        assert_eq!(grades(&contest, &[]), expected, "{rows}");
    }
}

#[test]
fn the_sheet_keeps_what_is_given_and_adds_what_is_missing() {
    let contest = course(TWO_CRITERIA);
    contest.write("contestants.csv", "id,name\nada,=1;=2\nbo,Bo\n");
    contest.judge(&SHEET).expect(0).says(&["added 4 rows"]);
    assert_eq!(
        contest.read("adjustments.csv"),
        "contestant,name,problem,criterion,score,maximum,comment,file,line\n\
         ada,\"'=1,=2\",p,style,,20,,,\nada,\"'=1,=2\",p,Design,,10,,,\n\
         bo,Bo,p,style,,20,,,\nbo,Bo,p,Design,,10,,,\n"
    );
    contest.judge(&SHEET).expect(0).says(&["added 0 rows"]);
    assert!(!contest.grade().warns("is not read"));

    let own = "Week 1\r\nid;Criterion;Mark;add;note\r\nada;STYLE;17,5;;=) good\r\nbo;;;+2;\r\n";
    contest
        .write("adjustments.csv", own)
        .judge(&SHEET)
        .expect(0);
    let sheet = "Week 1\r\nid;Criterion;Mark;add;note;problem;maximum;file;line\r\n\
                 ada;STYLE;17,5;;'=) good;;20;;\r\nbo;;;+2;;;;;\r\n\
                 ada;Design;;;;p;10;;\r\nbo;style;;;;p;20;;\r\nbo;Design;;;;p;10;;\r\n";
    assert_eq!(contest.read("adjustments.csv"), sheet);
    contest.replace("adjustments.csv", "ada;Design;", "ada;Design;10");
    assert_eq!(grades(&contest, &[]), "ada=97.5");

    let copy = ["report", "--format=rubric", "--output=copy.csv"];
    contest.judge(&copy).expect(0);
    assert_eq!(contest.read("copy.csv"), contest.read("adjustments.csv"));
    contest
        .write("copy.csv", "half marked")
        .judge(&copy)
        .expect(2);
    assert_eq!(contest.read("copy.csv"), "half marked");
}

#[test]
fn a_comment_stands_at_its_line_and_in_no_public_report() {
    let contest = course(STYLE);
    let rows = "contestant,criterion,score,file,line,comment\n\
                ada,style,18,,2,<b>HUSH</b> quotes\nada,,,submissions/ada/P,1,HUSH shell\n\
                ada,,,,3,HUSH beyond\nada,,,HUSH.c,1,HUSH elsewhere\n";
    let report = contest.write("adjustments.csv", rows).grade();
    assert!(report.warns("ada, p: line 3 is not in the source"));
    assert!(report.warns("ada, p: HUSH.c, line 1 is not in the source"));
    contest.judge(&["report", "--feedback", "pages"]).expect(0);
    let page = contest.read("pages/ada.html");
    let (mark, source) = page.split_once("Your program:").unwrap();
    let places = ["#!/bin/sh", "HUSH shell", "echo", "HUSH&"].map(|it| source.find(it).unwrap());
    assert!(places.is_sorted() && !page.contains("<b>HUSH"));
    for lost in ["HUSH beyond", "HUSH elsewhere"] {
        assert!(mark.contains(lost) && !source.contains(lost));
    }
    assert!(!contest.read("pages/bo.html").contains("HUSH"));
    for format in ["text", "json", "html", "csv", "md"] {
        let public = contest.judge(&["report", "--public", "--format", format]);
        assert!(!public.expect(0).stdout.contains("HUSH"), "{format}");
    }
}

#[test]
fn a_bad_rubric_or_row_is_an_error_with_its_line() {
    let mut transcript = Transcript::default();
    let contest = Contest::expecting_ok(STYLE);
    contest.submit("ada", "p", printing("ok"));
    let mut refuse = |file: &str, text: &str| {
        contest
            .write(file, text)
            .judge(&["grade"])
            .expect(2)
            .record(&mut transcript);
    };
    for rows in [
        "ada,style,20.001,,,",
        "ada,stlye,1,,,",
        "ada,style,1,,,\nada,style,2,,,",
        "ada,style,,1,,",
        "ada,,,,0,Hm",
        "ada,,,,3,",
    ] {
        refuse(
            "adjustments.csv",
            &format!("contestant,criterion,score,add,line,comment\n{rows}"),
        );
    }
    refuse("judge.toml", "ranking = 'icpc'");
    for settings in [
        "[rubric]\nstyle = -1",
        "[rubric]\nstyle = 1\nStyle = 2",
        "opens = 2026-06-01",
    ] {
        refuse("problems/p/problem.toml", settings);
    }
    snapshot!(transcript);
}

#[test]
fn a_late_attempt_counts_only_if_it_is_better_with_the_points_by_hand_too() {
    let late = "deadline = 2026-03-28T23:59:00+01:00\nlate = { percent_per_day = 15 }\n";
    let contest = course(&format!("{late}points = 10\n[rubric]\nstyle = 90\n"));
    contest.submit("ada", "first", printing("no")).write(
        "adjustments.csv",
        "contestant,criterion,score\nada,style,90\nbo,style,40\n",
    );
    let rows = "ada,p,first,2026-03-28 12:00\nada,p,p,2026-03-29 12:00\nbo,p,p,2026-03-30 00:30\n";
    let report = contest
        .write(
            "submissions.csv",
            format!("contestant,problem,file,time\n{rows}"),
        )
        .grade();
    assert_eq!(grades(&contest, &[]), "ada=90 cy=0");
    assert!(report.warns("submissions/bo/p: pending, as a time has no offset"));
}

#[test]
fn a_slip_that_would_change_a_mark_is_refused() {
    let contest = course(STYLE);
    contest.write(
        "adjustments.csv",
        "contestant,criterion,score,maximum\nada,,5,20\n",
    );
    contest
        .judge(&["grade"])
        .expect(2)
        .says(&["adjustments.csv:2", "name its `criterion`"]);
    let contest = course(&format!("{STYLE}time_limit = 5"));
    contest
        .judge(&["grade"])
        .expect(2)
        .says(&["problem.toml:4", "move it above"]);

    let contest = course("");
    contest.grade();
    contest
        .problem("oral", "", &[("1", "", "")])
        .write("adjustments.csv", "contestant,problem,score\nada,oral,60\n");
    contest
        .judge(&["report", "--format=csv"])
        .expect(2)
        .says(&["ada/oral", "judge grade"]);
}

#[test]
fn importing_a_new_version_names_the_marks_that_were_given_for_the_old_one() {
    let contest = Contest::expecting_ok(STYLE);
    let import = |source: &str| {
        contest
            .write("download/ada/p.c", source)
            .judge(&["import", "download", "--force"])
            .expect(0)
    };
    assert!(
        !import("int main(void) {}")
            .stderr
            .contains("marked by hand")
    );
    contest.write(
        "adjustments.csv",
        "contestant,criterion,score\nada,style,2\n",
    );
    import("int main(void) { return 0; }").says(&["ada/p was marked by hand before this version"]);
}
