//! A teacher's work after the tests: points by hand, and what is handed out.

mod opens;
mod outputs;
mod rubric;
mod stale;

use crate::common::{Contest, printing};

/// Ada solves `p`, Bo does not, and Cy hands in nothing.
fn course(settings: &str) -> Contest {
    let contest = Contest::expecting_ok(settings);
    contest
        .write("contestants.csv", "id,name\nada,Zed Ada\nbo,Bo\ncy,Cy\n")
        .submit("ada", "p", printing("ok"))
        .submit("bo", "p", printing("no"));
    contest
}

/// Each row of the file for Canvas, as `ada=98`.
#[track_caller]
fn grades(contest: &Contest, args: &[&str]) -> String {
    let ran = contest.judge(&[&["report", "--format=canvas"], args].concat());
    let file = ran.expect(0).stdout;
    let grade = |row: &str| {
        let cells = Vec::from_iter(row.split(','));
        format!("{}={}", cells[3], cells[5])
    };
    Vec::from_iter(file.lines().skip(2).map(grade)).join(" ")
}

#[test]
fn ranks_are_shown_only_where_a_ranking_is_set() {
    let contest = course("");
    contest.grade();
    contest.write("adjustments.csv", "contestant,score\ncy,50\n");
    let formats = [
        ("text", "#  Contestant"),
        ("md", "| Rank |"),
        ("html", ">Rank<"),
    ];
    for (settings, is_ranked) in [("", false), ("ranking = 'points'", true)] {
        contest.write("judge.toml", settings);
        for (format, heading) in formats {
            let page = contest
                .judge(&["report", "--format", format])
                .expect(0)
                .stdout;
            assert_eq!(page.contains(heading), is_ranked, "{page}");
            assert_eq!(page.contains("Changes of rank"), is_ranked, "{format}");
            let place = |name: &str| page.find(name).unwrap();
            let bo = place(if format == "html" { ">Bo<" } else { "Bo " });
            assert_eq!(place("Zed Ada") < bo, is_ranked, "{format}");
        }
        let table = contest.judge(&["report", "--format=csv"]).expect(0).stdout;
        assert!(table.lines().nth(1).unwrap().starts_with("1,ada,"));
    }
}

#[test]
fn a_title_that_canvas_would_drop_is_respelt() {
    let contest = course("");
    contest.grade();
    for (title, heading) in [
        ("Lab 3 Final Score", "Lab 3 Final score"),
        ("Section", "Section grade"),
        ("Final exam", "Final exam"),
    ] {
        contest.write("judge.toml", format!("title = '{title}'"));
        let ran = contest.judge(&["report", "--format=canvas"]).expect(0);
        assert_eq!(
            ran.stdout.lines().next().unwrap().rsplit(',').next(),
            Some(heading)
        );
        assert_eq!(ran.stderr.contains("Canvas would ignore"), title != heading);
    }
}
