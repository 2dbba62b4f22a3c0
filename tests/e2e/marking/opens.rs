//! One assignment at a time.

use std::fs;

use super::{course, grades};
use crate::common::{Contest, printing};

const UNOPENED: &str = "title = 'Exam: Dijkstra'\nopens = 2999-06-01T09:00:00+02:00";

/// Ada has tried the exam, and a file of Bo's is named after no problem.
fn with_exam(settings: &str) -> Contest {
    let contest = course("");
    contest
        .problem("p", "", &[("sample/1", "", "ok\n")])
        .problem("exam", settings, &[("sample/1", "", "ok\n")])
        .submit("ada", "exam", printing("ok") + "# again\n")
        .submit("bo", "zzzz.pdf", "%PDF")
        .grade();
    contest
}

/// The names and the text of all that is in a folder, in lower case.
fn all_text(contest: &Contest, folder: &str) -> String {
    let entries = walkdir::WalkDir::new(contest.path(folder)).into_iter();
    let text = |it: walkdir::DirEntry| {
        let text = fs::read_to_string(it.path()).unwrap_or_default();
        format!("{:?}{text}", it.file_name())
    };
    String::from_iter(entries.flatten().map(text)).to_lowercase()
}

fn names_exam(text: &str) -> bool {
    text.to_lowercase().replace("example", "").contains("exam")
}

#[test]
fn a_problem_is_handed_out_and_counted_only_once_it_opens() {
    let contest = with_exam(UNOPENED);
    contest
        .judge(&["report"])
        .expect(0)
        .says(&["exam opens 2999-06-01"]);
    for (opens, is_open, total) in [("2999", false, "100 / 100"), ("2001", true, "200 / 200")] {
        contest.write(
            "problems/exam/problem.toml",
            UNOPENED.replace("2999", opens),
        );
        contest.judge(&["kit", opens]).expect(0);
        assert_eq!(names_exam(&all_text(&contest, opens)), is_open);
        contest.judge(&["report", "--feedback=pages"]).expect(0);
        assert_eq!(names_exam(&all_text(&contest, "pages")), is_open);
        assert!(contest.read("pages/ada.html").contains(total));
        for format in ["text", "json", "html", "csv", "md", "clics", "junit"] {
            let ran = contest.judge(&["report", "--public", "--format", format]);
            assert_eq!(names_exam(&ran.expect(0).stdout), is_open, "{format}");
        }
        assert_eq!(grades(&contest, &["--points=10"]), "ada=10 bo=0 cy=0");
        let code = if is_open { 0 } else { 2 };
        contest
            .judge(&["kit", "alone", "--problem=exam"])
            .expect(code);
        contest
            .judge(&["report", "--feedback=alone", "--problem=exam"])
            .expect(code);
    }
}

#[test]
fn work_on_an_unopened_problem_holds_up_no_grade() {
    let contest = with_exam(&format!("{UNOPENED}\n[rubric]\nstyle = 5"));
    contest.write("problems/exam/tests/sample/1.ans", "other\n");
    assert_eq!(grades(&contest, &[]), "ada=100 bo=0 cy=0");
    contest.replace("problems/exam/problem.toml", "2999", "2001");
    contest.judge(&["report"]).expect(2).says(&["ada/exam"]);
}

#[test]
fn one_problem_is_handed_out_alone_even_if_another_is_broken() {
    let contest = with_exam("[rubric]\nstyle = 5");
    contest
        .write(
            "adjustments.csv",
            "contestant,problem,criterion,score\nada,exam,style,5\n",
        )
        .write("problems/exam/problem.toml", "half written");
    fs::remove_file(contest.path("submissions/bo/zzzz.pdf")).unwrap();
    contest.judge(&["kit", "out/kit", "--problem=P"]).expect(0);
    contest
        .judge(&["report", "--feedback=out/pages", "--problem=P"])
        .expect(0);
    assert!(!names_exam(&all_text(&contest, "out")));
    assert!(contest.read("out/pages/ada.html").contains("100 / 100"));
    contest.judge(&["report", "--feedback=all"]).expect(2);
}

#[test]
fn a_kit_names_no_path_that_it_lacks() {
    let contest = Contest::new();
    let settings = "[languages.python]\nvenv = 'env'\n[languages.java]\nclasspath = ['lib']";
    contest
        .write("judge.toml", settings)
        .write("env/pyvenv.cfg", "")
        .write(
            "env/lib/python3.12/site-packages/numpy-2.1.0.dist-info/RECORD",
            "",
        )
        .write("lib/a.jar", "jar")
        .problem(
            "p",
            "[languages.java]\nclasspath = ['../../lib/a.jar']",
            &[("sample/1", "", "ok\n")],
        );
    let student = Contest::new();
    let kit = student.path("kit");
    let ran = contest.judge(&["kit", kit.to_str().unwrap()]).expect(0);
    ran.says(&["requirements.txt"]);
    drop(contest);
    assert_eq!(student.read("kit/requirements.txt"), "numpy==2.1.0\n");
    student
        .write("p", printing("ok"))
        .judge(&["-C", "kit", "check", "p"])
        .expect(0);
}
