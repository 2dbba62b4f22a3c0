//! `check`, `stress` and `verify` where the files are, with no contest around them.

use crate::common::{Contest, SUM, Transcript, snapshot};

const ADD: &str = "#!/bin/sh\nread a b; echo $((a + b))\n";

fn folder(files: &[(&str, &str)]) -> Contest {
    let folder = Contest::new();
    std::fs::remove_file(folder.path("judge.toml")).unwrap();
    for (name, text) in files.iter().chain(&[("sol", ADD)]) {
        folder.write(name, text);
    }
    folder
}

#[test]
fn check_finds_the_tests_and_says_which() {
    let pairs = [
        ("1.in", "1.out", "./"),
        ("test/sample-1.in", "test/sample-1.out", "./test/"),
        ("input1.txt", "output1.txt", "./"),
        ("tests/1.in.txt", "tests/1.out.txt", "./tests/"),
        ("in/1.txt", "out/1.txt", "./"),
        ("tests/01", "tests/01.a", "./tests/"),
        ("SUM.INP", "SUM.OUT", "./"),
        ("Test01/SUM.INP", "Test01/SUM.OUT", "./"),
        ("input.txt", "expected.txt", "./"),
        ("tests/input.txt", "tests/output.txt", "./tests/"),
        ("sum.in.1", "sum.out.1", "./"),
    ];
    for (input, answer, place) in pairs {
        let folder = folder(&[
            (input, "1 2\n"),
            (answer, "3\n"),
            ("Cargo.toml", "[package]"),
            ("try.in", ""),
        ]);
        folder
            .judge(&["check", "sol"])
            .expect(0)
            .says(&[&format!("Using 1 test in {place}")]);
        folder
            .write(answer, "3.1\n")
            .judge(&["check", "sol"])
            .expect(1);
        folder
            .judge(&["check", "sol", "--tolerance", "0.1"])
            .expect(0);
    }
}

#[test]
fn what_is_ambiguous_is_refused_with_the_candidates() {
    let mut transcript = Transcript::default();
    let twice = folder(&[
        ("1.in", ""),
        ("1.out", ""),
        ("tests/2.in", ""),
        ("tests/2.out", ""),
    ]);
    twice
        .judge(&["check", "sol"])
        .expect(2)
        .record(&mut transcript);
    let rivals = folder(&[("input1.txt", ""), ("output1.txt", ""), ("answer1.txt", "")]);
    rivals
        .judge(&["check", "sol"])
        .expect(2)
        .record(&mut transcript);
    folder(&[])
        .judge(&["check", "sol"])
        .expect(2)
        .record(&mut transcript);
    snapshot!(transcript);
}

#[test]
fn a_folder_of_several_problems_gives_each_its_own_tests() {
    let folder = folder(&[
        ("sol1.in", "1 2\n"),
        ("sol1.out", "3\n"),
        ("b.c", ""),
        ("b1.in", "1 2\n"),
        ("b1.out", "2\n"),
    ]);
    folder
        .judge(&["check", "sol"])
        .expect(0)
        .says(&["Using 1 test"]);
}

#[test]
fn a_folder_for_each_test_may_serve_several_problems() {
    let mut transcript = Transcript::default();
    let folder = folder(&[
        ("Test01/SOL.INP", "1 2\n"),
        ("Test01/SOL.OUT", "3\n"),
        ("product.c", ""),
        ("Test01/PRODUCT.INP", "1 2\n"),
        ("Test01/PRODUCT.OUT", "2\n"),
    ]);
    folder
        .judge(&["check", "sol"])
        .expect(0)
        .record(&mut transcript);
    snapshot!(transcript);
}

#[test]
fn a_contest_pairs_the_same_names() {
    let contest = Contest::new();
    contest
        .write("problems/p/tests/input/input00.txt", "1 2\n")
        .write("problems/p/tests/output/output00.txt", "3\n");
    let report = contest.submit("ada", "p", ADD).grade();
    report
        .has("ada", "AC", &[])
        .equals("ada", "/cases/0/name", "00");
    assert_eq!(report.0["warnings"], serde_json::json!([]));
}

#[test]
fn a_package_is_checked_and_verified_where_it_lies() {
    let folder = folder(&[
        ("set/add/problem.yaml", ""),
        ("set/add/.timelimit", "1"),
        ("set/add/data/secret/1.in", "1 2\n"),
        ("set/add/data/secret/1.ans", "3\n"),
        ("set/add/submissions/accepted/add.c", SUM),
    ]);
    folder
        .judge(&["check", "set/add/submissions/accepted/add.c"])
        .expect(0)
        .says(&["set/add/"]);
    for path in ["set/add", "set"] {
        folder
            .judge(&["verify", path])
            .expect(0)
            .says(&["accepted/add.c", "1 check passed"]);
    }
}

#[test]
fn stress_needs_only_a_reference_and_a_generator() {
    let folder = folder(&[
        (
            "wrong",
            "#!/bin/sh\nread a b; echo $((a > 2 ? 0 : a + b))\n",
        ),
        ("gen", "#!/bin/sh\necho $2 1\n"),
        ("valid", "#!/bin/sh\nread a b; [ \"$b\" -ge 0 ]\n"),
    ]);
    let flags = [
        "--reference",
        "sol",
        "--generator",
        "gen",
        "--validator",
        "valid",
    ];
    let ran = folder
        .judge(&[&["stress", "wrong", "--json"], &flags[..]].concat())
        .expect(1);
    assert_eq!(ran.report().0["input"], "3 0\n");
    ran.says(&["--reference sol --generator gen --validator valid"]);
}

#[test]
fn check_knows_the_problem_of_a_listed_file_and_passes_over_a_leftover_main() {
    let contest = Contest::sum();
    contest
        .problem("other", "", &[("1", "", "no\n")])
        .write("submissions.csv", "contestant,problem,file\nada,sum,try2\n")
        .submit("ada", "try2", ADD)
        .submit("bob", "sum/sum.c", SUM)
        .submit("bob", "sum/brute.c", "int main(void)\n{ return 1; }");
    contest.judge(&["check", "submissions/ada/try2"]).expect(0);
    contest.judge(&["check", "submissions/bob/sum"]).expect(0);
}

#[test]
fn a_source_named_by_a_number_takes_no_test_away() {
    let folder = folder(&[
        ("1.py", ""),
        ("1.in", "1 2\n"),
        ("1.out", "4\n"),
        ("2.in", "1 1\n"),
        ("2.out", "2\n"),
    ]);
    folder
        .judge(&["check", "sol"])
        .expect(1)
        .says(&["Using 2 tests"]);
}

#[test]
fn check_leaves_out_no_test_that_may_be_the_programs() {
    let mut transcript = Transcript::default();
    let folder = folder(&[
        ("sol1.in", "1 2\n"),
        ("sol1.out", "3\n"),
        ("test1.in", "1 2\n"),
        ("test1.out", "4\n"),
        ("test.py", ""),
        ("lone.in", ""),
        ("gen", "#!/bin/sh\necho 1 1\n"),
    ]);
    let ran = folder.judge(&["check", "sol"]).expect(1);
    ran.record(&mut transcript);
    let ran = folder.judge(&["check", "sol", "--reference", "sol", "--generator", "gen"]);
    ran.expect(2).record(&mut transcript);
    snapshot!(transcript);
}

#[test]
fn a_misnamed_answer_is_refused_with_both_names() {
    for (place, flags) in [("", &[][..]), ("tests/", &[]), ("t/", &["--tests", "t"])] {
        let folder = folder(&[("b.c", ""), ("b1.out", "")]);
        for (name, text) in [("1.in", "1 2\n"), ("1.out", "3\n"), ("3.in", "1 1\n")] {
            folder.write(format!("{place}{name}"), text);
        }
        let check = || folder.judge(&[&["check", "sol"], flags].concat());
        check().expect(0);
        folder.write(format!("{place}03.out"), "5\n");
        check()
            .expect(2)
            .says(&["no answer for 3.in", "no input for 03.out"]);
    }
}
