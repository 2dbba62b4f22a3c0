//! `judge report`, through the binary.

use std::fs;

use crate::common::{Contest, SUM, Transcript, c, snapshot};
use serde_json::Value;

const FORMATS: [&str; 7] = ["text", "json", "html", "csv", "markdown", "junit", "clics"];

/// `right` is accepted; `crash` is wrong on the sample, and then prints its input and aborts.
fn graded() -> Contest {
    let contest = Contest::new();
    let cases = [
        ("sample/1", "1 2\n", "3\n"),
        ("main/1", "70707070 1\n", "70707071\n"),
        ("main/2", "80808080 1\n", "80808081\n"),
    ];
    let crash = c(r#"long a; scanf("%ld", &a);
        printf("%ld\n", a); fflush(stdout); fprintf(stderr, "read %ld\n", a);
        if (a > 8e7) abort();"#);
    contest
        .problem("sum", "", &cases)
        .submit("right", "sum.c", SUM)
        .submit("crash", "sum.c", crash)
        .grade();
    contest
}

fn rendered(contest: &Contest, format: &str) -> String {
    let ran = contest.judge(&["report", "--format", format]);
    ran.expect(0).stdout
}

#[test]
fn every_format_tells_the_same_result_and_runs_nothing() {
    let contest = graded();
    let database = contest.path(".judge/store.sqlite");
    fs::remove_file(&database).unwrap();
    contest.write("judge.toml", "ranking = 'points'");
    let json: Value = serde_json::from_str(&rendered(&contest, "json")).unwrap();
    assert_eq!(json["results"][0]["verdict"], "WA");
    let sandbox = json["sandbox"].as_str().unwrap();
    for (format, result) in [
        ("text", "2  crash           0  WA 0\n"),
        ("html", "<b>WA</b> 0<"),
        ("csv", "\n2,crash,crash,0,0,WA,0,no,"),
        ("markdown", "| 2 | crash | 0 | WA 0 |"),
        ("junit", r#"<property name="verdict" value="WA"/>"#),
    ] {
        let report = rendered(&contest, format);
        assert!(report.contains(result), "{report}");
        assert!(report.contains(sandbox), "{format}");
    }
    let clics: Value = serde_json::from_str(&rendered(&contest, "clics")).unwrap();
    assert_eq!(clics["rows"][0]["team_id"], "right");
    assert_eq!(clics["rows"][0]["score"]["score"], 100.0);
    assert_eq!(clics["rows"][1]["score"]["score"], 0.0);
    assert!(!database.exists());
}

#[test]
fn the_extension_picks_the_format_unless_one_is_given() {
    let contest = graded();
    let files = ["r.txt", "r.json", "r.HTML", "r.csv", "r.md", "r.xml"];
    for (file, format) in files.into_iter().zip(FORMATS) {
        let ran = contest.judge(&["report", "--output", file]).expect(0);
        assert_eq!(ran.stdout, "");
        assert_eq!(contest.read(file), rendered(&contest, format), "{file}");
    }
    let overriding = ["report", "--output", "r.json", "--format", "clics"];
    contest.judge(&overriding).expect(0);
    assert_eq!(contest.read("r.json"), rendered(&contest, "clics"));
}

#[test]
fn a_report_replaces_a_file_whole() {
    let contest = graded();
    contest.write("r.csv", "old");
    let reader = fs::File::open(contest.path("r.csv")).unwrap();
    contest.judge(&["report", "--output", "r.csv"]).expect(0);
    assert_eq!(std::io::read_to_string(reader).unwrap(), "old");
    assert!(contest.read("r.csv").starts_with("rank,"));
}

#[test]
fn mistakes_in_usage_are_named() {
    let mut transcript = Transcript::default();
    let ungraded = Contest::sum();
    ungraded
        .judge(&["report"])
        .expect(2)
        .record(&mut transcript);
    let contest = graded();
    for args in [
        &["--output", "r.pdf"][..],
        &["--output", "no/r.csv"],
        &["--output", "problems", "--format", "csv"],
        &["--feedback", "judge.toml"],
        &["--feedback", "f", "--format", "csv"],
    ] {
        let ran = contest.judge(&[&["report"], args].concat());
        ran.expect(2).record(&mut transcript);
    }
    snapshot!(transcript);
}

#[test]
fn feedback_explains_samples_and_keeps_the_rest_secret() {
    let contest = graded();
    let ran = contest.judge(&["report", "--feedback", "out/pages"]);
    ran.expect(0).says(&["2 pages"]);
    assert_eq!(fs::read_dir(contest.path("out/pages")).unwrap().count(), 2);
    let page = contest.read("out/pages/crash.html");
    for own in ["WA on sample/1", "read 1", "main/2", ">RTE<"] {
        assert!(page.contains(own), "{own}");
    }
    let whole = rendered(&contest, "html");
    for secret in ["7070707", "8080808", "SIGABRT", "submissions/right"] {
        assert!(whole.contains(secret) && !page.contains(secret), "{secret}");
    }
}

#[test]
fn names_and_output_stay_text() {
    let contest = Contest::sum();
    let hostile = c(r#"fputs("\033[2J</script><b>y", stdout); fputs("\033]0;t\a", stderr);"#);
    for name in ["<b>x", "=1+1", "a,\"b\""] {
        contest.submit(name, "sum.c", &hostile);
    }
    contest.grade();
    for format in FORMATS {
        assert!(!rendered(&contest, format).contains('\x1b'), "{format}");
    }
    let html = rendered(&contest, "html");
    assert!(!html.contains("<b>x") && !html.contains("<b>y"));
    let csv = rendered(&contest, "csv");
    assert!(csv.contains(",'=1+1,") && csv.contains(r#","a,""b""","#));
    assert!(rendered(&contest, "markdown").contains(r"| \<b\>x |"));
    let xml = rendered(&contest, "junit");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let mut values = document.descendants().map(|it| it.attribute("value"));
    assert!(values.any(|value| value == Some("<b>x")));
}

/// Builds and runs are shared between equal programs, and their messages must not say whose they were.
#[test]
fn feedback_names_no_twin_and_quotes_no_checker_or_exit_code() {
    let contest = graded();
    let checker = c(r#"long a; fscanf(fopen(argv[1], "r"), "%ld", &a);
        fprintf(stderr, "checker saw %ld", a); return 1;"#);
    let telling = c(r#"long a; scanf("%ld", &a);
        fprintf(stderr, "%s %s", argv[0], __FILE__); return a > 8e7 ? 173 : 0;"#);
    contest
        .write("problems/sum/problem.toml", "checker.protocol = 'testlib'")
        .write("problems/sum/checker.c", checker);
    for twin in ["castor", "pollux"] {
        contest.submit(twin, "sum.c", &telling);
        contest.submit(&format!("{twin}-ce"), "sum.c", "int main( {");
    }
    contest.grade();
    contest.judge(&["report", "--feedback", "pages"]).expect(0);
    let whole = rendered(&contest, "html");
    for (own, other) in [("castor", "pollux"), ("pollux", "castor")] {
        let pages = ["", "-ce"].map(|kind| contest.read(format!("pages/{own}{kind}.html")));
        assert!(pages[0].contains("checker saw 1") && pages[1].contains("error"));
        for secret in [other, "saw 70707070", "code 173", "same files"] {
            assert!(whole.contains(secret), "{secret}");
            assert!(!pages.concat().contains(secret), "{secret}");
        }
    }
}

#[test]
fn findings_point_at_a_wrong_test_and_at_copies() {
    let contest = Contest::sum();
    contest.write("problems/sum/tests/main/1.ans", "41\n");
    for (name, comment) in [("a", ""), ("b", ""), ("c", "// mine")] {
        contest.submit(name, "sum.c", format!("{SUM}{comment}"));
    }
    contest.grade();
    for format in ["text", "html", "markdown"] {
        let report = rendered(&contest, format);
        for finding in [
            "sum: 3 of 3 entries give the same wrong answer on main/1",
            "sum: a and b handed in the same files",
        ] {
            assert!(report.contains(finding), "{format}: {finding}");
        }
    }
}

#[test]
fn a_failure_that_nearly_all_share_is_quoted_wherever_marks_go_out() {
    let contest = Contest::sum();
    for name in ["a", "b", "c", "d"] {
        let source = format!("// {name}\n#include \"course.h\"\n{SUM}");
        contest.submit(name, "sum.c", source);
    }
    contest.submit("e", "sum.c", SUM);
    let finding = "sum: 4 of 5 entries fail to compile in the same way (course.h";
    contest.judge(&["grade"]).expect(0).says(&[finding]);
    for format in ["json", "html", "markdown"] {
        let report = rendered(&contest, format);
        assert_eq!(report.matches(finding).count(), 1, "{format}");
    }
    let csv = contest.judge(&["report", "--format", "csv"]).expect(0);
    assert!(csv.stderr.contains(finding));
}

#[test]
fn a_changed_mark_stays_in_the_report_after_further_gradings() {
    let contest = graded();
    contest.submit("crash", "sum.c", SUM).grade();
    for _ in 0..2 {
        assert_eq!(contest.grade().0["changes"], serde_json::json!([]));
        for format in ["text", "html", "markdown"] {
            let report = rendered(&contest, format);
            assert_eq!(report.matches("crash, sum: WA 0 -").count(), 1, "{format}");
        }
    }
}

#[test]
fn pages_show_the_source_and_no_points_for_samples() {
    let contest = graded();
    contest.judge(&["report", "--feedback", "pages"]).expect(0);
    let (right, crash) = (
        contest.read("pages/right.html"),
        contest.read("pages/crash.html"),
    );
    assert!(crash.contains("fflush(stdout)") && !right.contains("fflush(stdout)"));
    assert!(rendered(&contest, "html").contains("fflush(stdout)"));
    let sample = right
        .lines()
        .find(|line| line.contains("<bdi>sample</bdi>"));
    assert!(
        sample.is_none_or(|row| row.ends_with("<td></td></tr>")),
        "{right}"
    );
}

#[test]
fn feedback_shows_a_packages_message_for_the_team_and_not_the_one_for_the_jury() {
    let contest = Contest::new();
    let validator = c(r#"chdir(argv[3]);
        fputs("for the jury", fopen("judgemessage.txt", "w"));
        fputs("for the team", fopen("teammessage.txt", "w"));
        return 43;"#);
    contest
        .write("problems/p/problem.yaml", "name: P\nvalidation: custom\n")
        .write("problems/p/.timelimit", "1\n")
        .write("problems/p/output_validators/v/v.c", validator)
        .submit("a", "p.c", SUM);
    for file in ["sample/1.in", "sample/1.ans", "secret/1.in", "secret/1.ans"] {
        contest.write(format!("problems/p/data/{file}"), "1 2\n");
    }
    contest.grade().has("a", "WA", &["for the jury"]);
    contest.judge(&["report", "--feedback", "pages"]).expect(0);
    let page = contest.read("pages/a.html");
    assert!(page.contains("for the team") && !page.contains("for the jury"));
}
