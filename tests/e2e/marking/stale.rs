//! A report has the marks that the contest's files give now, or asks for a grading.

use std::fs;

use super::{course, grades};
use crate::common::{Contest, have, printing};

#[test]
fn a_report_follows_every_edit_that_needs_no_run() {
    let contest = course("");
    assert!(
        contest
            .write("judge.toml", "[defaults]\ndeadline = 2026-03-14T12:00:00Z")
            .grade()
            .warns("submissions.csv")
    );
    let stored = contest.read(".judge/grading.json");
    for (file, text, expected) in [
        (
            "adjustments.csv",
            "contestant,score\nada,0\n",
            "ada=0 bo=0 cy=0",
        ),
        (
            "adjustments.csv",
            "contestant,score\nbo,7\n",
            "ada=100 bo=7 cy=0",
        ),
        (
            "submissions.csv",
            "contestant,problem,time\nada,p,2026-03-14 15:00\nbo,p,2026-03-14 11:00\n",
            "ada=0 bo=7 cy=0",
        ),
        (
            "problems/p/problem.toml",
            "[late]\npercent_per_day = 10",
            "ada=90 bo=7 cy=0",
        ),
        ("contestants.csv", "id\nada\nbo\ndi\n", "ada=90 bo=7 di=0"),
    ] {
        // The date of a file must play no part.
        let edited = fs::File::open(contest.write(file, text).path(file)).unwrap();
        edited.set_modified(std::time::UNIX_EPOCH).unwrap();
        assert_eq!(grades(&contest, &[]), expected, "after {text}");
    }
    fs::remove_file(contest.path("adjustments.csv")).unwrap();
    let report = contest.judge(&["report", "--format=json"]).report();
    assert_eq!(contest.read(".judge/grading.json"), stored);
    let graded = contest.grade();
    for field in ["standings", "warnings", "rules", "changes"] {
        assert_eq!(report.0[field], graded.0[field]);
    }
}

#[test]
fn an_edit_that_needs_a_run_is_exit_code_two() {
    for (file, text) in [
        ("problems/p/problem.toml", "points = 50".to_owned()),
        ("problems/p/tests/1.ans", "no\n".to_owned()),
        ("submissions/bo/p", printing("ok")),
        ("submissions/cy/p", printing("ok")),
    ] {
        let contest = course("");
        contest.problem("q", "", &[("1", "", "ok\n")]).grade();
        contest.write(file, text);
        for output in ["--output=out.csv", "--feedback=out", "--format=canvas"] {
            let ran = contest.judge(&["report", output]).expect(2);
            assert_eq!(ran.says(&["run `judge grade`"]).stdout, "");
        }
        assert!(!contest.path("out.csv").exists() && !contest.path("out").exists());
        assert_eq!(grades(&contest, &["--problem=q"]), "ada=0 bo=0 cy=0");
    }
}

#[test]
fn a_submission_that_is_gone_is_no_zero() {
    let contest = course("");
    contest.grade();
    fs::remove_dir_all(contest.path("submissions/ada")).unwrap();
    let ran = contest.judge(&["report", "--format=canvas"]);
    ran.expect(2).says(&["ada/p", "run `judge grade`"]);
}

#[test]
fn a_total_is_not_scaled_without_a_new_problem() {
    let contest = course("");
    contest.grade();
    contest.problem("q", "", &[("1", "", "ok\n")]);
    let ran = contest.judge(&["report", "--format=canvas", "--points=10"]);
    ran.expect(2).says(&["no problem `q`", "judge grade"]);
}

#[test]
fn a_case_that_was_made_secret_is_not_quoted() {
    let contest = Contest::new();
    contest
        .problem("p", "reveal_tests = true", &[("1", "HUSH\n", "ok\n")])
        .submit("bo", "p", printing("no"))
        .grade();
    for is_revealed in [true, false] {
        contest.write(
            "problems/p/problem.toml",
            format!("reveal_tests = {is_revealed}"),
        );
        contest.judge(&["report", "--feedback=pages"]).expect(0);
        assert_eq!(contest.read("pages/bo.html").contains("HUSH"), is_revealed);
    }
}

#[test]
fn a_unit_test_that_was_made_secret_needs_a_grading() {
    if !have("python3") {
        return;
    }
    let (contest, settings) = (Contest::new(), "[unit_tests]\nframework = 'unittest'\n");
    let test = "import unittest, p\nclass T(unittest.TestCase):\n  def test(self): self.assertEqual(p.f(), 1)\n";
    contest
        .write(
            "problems/p/problem.toml",
            format!("{settings}public = ['test_p']"),
        )
        .write("problems/p/unit/test_p.py", test)
        .submit("bo", "p.py", "def f(): return 2\n")
        .grade();
    contest.judge(&["report", "--feedback=pages"]).expect(0);
    contest.write("problems/p/problem.toml", settings);
    contest.judge(&["report", "--feedback=pages"]).expect(2);
    contest.grade();
    contest.judge(&["report", "--feedback=pages"]).expect(0);
}
