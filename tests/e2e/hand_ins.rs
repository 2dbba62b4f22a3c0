//! Which problem a file is for, and what is taken from a folder.

use serde_json::json;

use crate::common::{Contest, Ran, SUM, c, have};

const PYTHON: &str = "print(sum(map(int, input().split())))\n";

fn printing(line: &str) -> String {
    c(&format!("puts({line:?});"))
}

fn two_problems() -> Contest {
    let contest = Contest::sum();
    contest.problem("pacman", "", &[("1", "", "ok\n")]);
    contest
}

/// `problem path verdict` for each of a contestant's results.
fn results(report: &crate::common::Report, contestant: &str) -> Vec<String> {
    let own = report.results().iter();
    let own = own.filter(|it| it["contestant"] == contestant);
    let line = |it: &serde_json::Value| {
        let [problem, path, verdict] =
            ["problem", "path", "verdict"].map(|key| it[key].as_str().unwrap());
        format!(
            "{problem} {} {verdict}",
            path.splitn(3, '/').nth(2).unwrap_or(".")
        )
    };
    own.map(line).collect()
}

#[test]
fn with_one_problem_any_program_is_for_it() {
    let contest = Contest::sum();
    contest
        .submit("named", "solution.c", SUM)
        .submit("named", "README", "My notes")
        .submit("named", "report.pdf", "%PDF")
        .submit_prebuilt("binary", "a.out", SUM)
        .submit(
            "loose",
            "app.py",
            "from lib.add import add\nprint(add(input()))",
        )
        .submit(
            "loose",
            "lib/add.py",
            "def add(s): return sum(map(int, s.split()))",
        )
        .submit("exact", "sum.c", SUM)
        .submit("exact", "other.c", printing("0"));
    let report = contest.grade();
    assert_eq!(results(&report, "named"), ["sum solution.c AC"]);
    assert_eq!(results(&report, "binary"), ["sum a.out AC"]);
    assert_eq!(results(&report, "loose"), ["sum . AC"]);
    assert_eq!(results(&report, "exact"), ["sum sum.c AC"]);
    assert!(report.warns("exact/other.c is not judged: sum.c is taken for sum"));
}

#[test]
fn a_name_that_plainly_means_a_problem_is_for_it_and_an_exact_name_wins() {
    let contest = two_problems();
    contest
        .submit("near", "sum (1).c", SUM)
        .submit("near", "Pac-Man.c", printing("ok"))
        .submit("near", "sum_notes.txt", "")
        .submit("exact", "sum.c", SUM)
        .submit("exact", "sum_final2.c", printing("0"))
        .submit("wrapped", "hw1/code/sum.c", SUM)
        .submit("wrapped", "hw1/code/pacman_v2.c", printing("ok"));
    let report = contest.grade();
    assert_eq!(
        results(&report, "near"),
        ["pacman Pac-Man.c AC", "sum sum (1).c AC"]
    );
    assert_eq!(results(&report, "exact"), ["sum sum.c AC"]);
    let wrapped = ["pacman hw1/code/pacman_v2.c AC", "sum hw1/code/sum.c AC"];
    assert_eq!(results(&report, "wrapped"), wrapped);
    contest
        .judge(&["check", "submissions/near/sum (1).c"])
        .expect(0);
}

#[test]
fn what_a_program_of_no_problem_may_be_for_is_pending_and_its_author_is_told() {
    let contest = two_problems();
    contest
        .submit("ann", "sum.c", SUM)
        .submit("ann", "Solution.c", printing("ok"))
        .submit("bo", "notes.txt", "");
    let report = contest.judge(&["grade", "--json"]).expect(3).report();
    assert_eq!(
        results(&report, "ann"),
        ["pacman Solution.c JE", "sum sum.c AC"]
    );
    assert_eq!(results(&report, "bo"), [""; 0]);
    report.equals("ann", "/score", json!(null));
    contest.judge(&["report", "--feedback", "pages"]);
    assert!(
        contest
            .read("pages/ann.html")
            .contains("submissions/ann/Solution.c</bdi> is not judged")
    );
    assert!(
        contest
            .read("pages/bo.html")
            .contains("notes.txt</bdi> is not judged")
    );
    let public = contest.judge(&["report", "--public", "--format", "json"]);
    assert!(public.stdout.contains("\"bo\"") && !public.stdout.contains("notes.txt"));

    contest.write(
        "submissions.csv",
        "contestant,problem,file\nann,pacman,Solution.c\n",
    );
    assert_eq!(
        results(&contest.grade(), "ann"),
        ["pacman Solution.c AC", "sum sum.c AC"]
    );
}

#[test]
fn a_lone_source_gets_the_files_beside_it_that_it_uses() {
    let contest = two_problems();
    let main = "#include <stdio.h>\n#include \"add.h\"\nint main(void) { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", add(a, b)); }";
    contest
        .submit("ann", "sum.c", main)
        .submit("ann", "add.h", "long add(long, long);")
        .submit(
            "ann",
            "sum_lib.c",
            "long add(long a, long b) { return a + b; }",
        )
        .submit("bo", "sum_v2.py", "import sum_lib\nsum_lib.go()")
        .submit("bo", "sum_lib.py", format!("def go(): {PYTHON}"));
    let report = contest.grade();
    assert_eq!(results(&report, "ann"), ["sum sum.c AC"]);
    assert_eq!(results(&report, "bo"), ["sum sum_v2.py AC"]);
    assert_eq!(report.0["warnings"], json!([]));

    contest.write("submissions.csv", "contestant,problem,time\nann,sum,5\n");
    let report = contest.submit("ann", "sum_old.c", SUM).grade();
    assert_eq!(results(&report, "ann"), ["sum sum.c AC"]);
    assert!(report.warns("sum_old.c is not judged: submissions.csv lists other files"));
}

#[test]
fn a_source_and_its_binary_are_one_attempt_and_a_later_name_is_another() {
    let contest = two_problems();
    contest.write(
        "judge.toml",
        "ranking = \"icpc\"\nstart = 2026-01-01T10:00:00Z\n",
    );
    let wrong = printing("0");
    let binary = crate::common::compile(&wrong, &[]);
    contest
        .write("attempts/ann/2026-01-01T10-01-00.000Z/sum", &binary)
        .write("attempts/ann/2026-01-01T10-01-00.300Z/sum.c", &wrong)
        .write("attempts/ann/2026-01-01T10-05-00.000Z/sum_v2.c", SUM)
        .submit("ann", "sum", &binary)
        .submit("ann", "sum.c", &wrong)
        .submit("ann", "sum_v2.c", SUM)
        .submit("bo", "sum.c", SUM)
        .submit_prebuilt("bo", "sum", SUM);
    let report = contest.grade();
    let attempts = [
        "sum 2026-01-01T10-01-00.300Z/sum.c WA",
        "sum 2026-01-01T10-05-00.000Z/sum_v2.c AC",
    ];
    assert_eq!(results(&report, "ann"), attempts);
    assert_eq!(results(&report, "bo"), ["sum sum.c AC"]);
    assert!(!report.warns("ann/sum_v2.c"));
}

#[test]
fn loose_files_that_were_recorded_one_by_one_are_one_program() {
    let contest = Contest::sum();
    let (main, wrong, right) = (
        "import lib\nlib.go()",
        "def go(): print(0)",
        format!("def go(): {PYTHON}"),
    );
    contest
        .write("attempts/ann/2026-01-01T10-01-00.000Z/app.py", main)
        .write("attempts/ann/2026-01-01T10-01-00.100Z/lib.py", wrong)
        .write("attempts/ann/2026-01-01T10-02-00.000Z/lib.py", &right)
        .submit("ann", "app.py", main)
        .submit("ann", "lib.py", &right);
    let attempts = [
        "sum 2026-01-01T10-01-00.100Z WA",
        "sum 2026-01-01T10-02-00.000Z AC",
    ];
    assert_eq!(results(&contest.grade(), "ann"), attempts);
}

#[test]
fn a_folder_for_several_problems_is_a_new_attempt_only_at_those_that_changed() {
    let contest = two_problems();
    for (minute, word) in [(1, "no"), (2, "ok")] {
        let folder = format!("attempts/ann/2026-01-01T10-0{minute}-00.000Z/hw");
        contest.write(format!("{folder}/sum.py"), "print(0)");
        contest.write(format!("{folder}/pacman.py"), format!("print('{word}')"));
    }
    contest
        .submit("ann", "hw/sum.py", "print(0)")
        .submit("ann", "hw/pacman.py", "print('ok')");
    let report = contest.grade();
    let verdicts = Vec::from_iter(report.results().iter().map(|it| &it["verdict"]));
    assert_eq!(verdicts, ["WA", "AC", "WA"]);
}

#[test]
fn a_handed_in_file_never_stands_in_for_the_output_file() {
    let contest = Contest::new();
    contest
        .problem("p", "[io]\noutput = \"p.out\"", &[("1", "", "8\n")])
        .submit("idle", "p/main.py", "pass")
        .submit("idle", "p/p.out", "8\n")
        .submit("appends", "p/main.py", "open('p.out', 'a').write('8\\n')")
        .submit("appends", "p/p.out", "2\n");
    contest
        .grade()
        .has("idle", "WA", &[])
        .has("appends", "AC", &[]);
}

#[test]
fn files_says_what_is_taken() {
    let contest = Contest::new();
    contest
        .problem(
            "p",
            "files = [\"answer.py\", \"lib/**/*.py\"]",
            &[("1", "", "1\n")],
        )
        .submit("ann", "p/hw/Answer.py", "import lib.a.one")
        .submit("ann", "p/hw/lib/a/one.py", "print(1)")
        .submit("ann", "p/hw/main.py", "print(2)")
        .submit("bo", "p/main.py", "print(1)")
        .submit("bo", "p/notes.txt", "");
    (contest.grade())
        .has("ann", "AC", &[])
        .equals("ann", "/left_out", json!(["hw/main.py"]))
        .has("bo", "CE", &["none of the files", "answer.py"]);
    (contest.judge(&["check", "submissions/ann/p"]).expect(0)).says(&["left out: hw/main.py"]);
    for pattern in ["../x.py", "a[", ""] {
        contest.write("problems/p/problem.toml", format!("files = [{pattern:?}]"));
        contest.judge(&["grade"]).expect(2).says(&["problem.toml"]);
    }
}

#[test]
fn an_archive_is_judged_as_its_folder_and_a_bad_one_costs_its_owner_alone() {
    if !have("tar") {
        return;
    }
    let contest = two_problems();
    contest
        .write("work/hw/main.py", "import lib\nlib.go()")
        .write("work/hw/lib.py", format!("def go(): {PYTHON}"))
        .write("work/__MACOSX/hw/._main.py", "\0")
        .submit("cut", "sum.zip", "PK\u{3}\u{4}cut short");
    let pack = "mkdir submissions/{zip,tar} && cd work && tar czf ../submissions/tar/sum.tar.gz * && \
        python3 -m zipfile -c '../submissions/zip/Sum final.zip' *";
    Ran::of(&mut contest.shell(pack)).expect(0);
    (contest.grade())
        .has("zip", "AC", &[])
        .has("tar", "AC", &[])
        .has("cut", "CE", &["sum.zip"]);
}

/// Each contestant hands in these files, and has one attempt, which is accepted.
fn all_accepted(contest: &Contest, hand_ins: &[&[(&str, &str)]]) {
    for (number, files) in hand_ins.iter().enumerate() {
        for (name, text) in *files {
            contest.submit(&number.to_string(), name, text);
        }
    }
    let report = contest.judge(&["grade", "--json"]).report();
    for (number, files) in hand_ins.iter().enumerate() {
        let own = results(&report, &number.to_string());
        let own = Vec::from_iter(own.iter().filter(|it| it.starts_with("sum ")));
        assert!(
            own.len() == 1 && own[0].ends_with(" AC"),
            "{files:?}: {own:?}"
        );
    }
}

const WRONG: &str = "print(0)\n";
const C_USER: &str = "#include <stdio.h>\n#include \"sum.h\"\nint main(void) { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", add(a, b) + zero); }";
const C_HEADER: &str = "long add(long, long); extern long zero;";
const C_LIBRARY: &str = "long add(long a, long b) { return a + b; }";

#[test]
#[rustfmt::skip]
fn nothing_beside_the_only_problems_program_is_judged_in_its_place() {
    let notebook = json!({"cells": [{"cell_type": "code", "source": "import lib\nlib.go()"}]}).to_string();
    let library = format!("def go(): {PYTHON}");
    let binary = "#!/bin/sh\nread a b; echo $((a + b))";
    all_accepted(&Contest::sum(), &[
        &[("main.py", PYTHON), ("test_sum.py", WRONG)],
        &[("main.py", PYTHON), ("sum_old.py", WRONG)],
        &[("main.py", "import sum_utils\nsum_utils.go()"), ("sum_utils.py", &library)],
        &[("main.c", C_USER), ("sum.h", C_HEADER), ("sum.c", C_LIBRARY), ("data.c", "long zero;")],
        &[("main.c", SUM), ("sum", "#!/bin/sh\necho 0")],
        &[("main.c", SUM), ("sum.exe", "MZ\0\0")],
        &[("hw/main.py", WRONG), ("hw/sum.py", PYTHON)],
        &[("hw/app.c", &C_USER.replace("sum.h", "add.c")), ("hw/add.c", &format!("long zero; {C_LIBRARY}"))],
        &[("sum/work.ipynb", &notebook), ("sum/lib.py", &library)],
        &[("sum.ipynb", &notebook), ("lib.py", &library)],
        &[("sum.py.txt", PYTHON)],
        &[("sum", binary), ("run_sum.sh", ""), ("sum_check.py", WRONG), ("check.c", "int main(void) {}")],
        &[("main.py", "import sum_utils\nsum_utils.go()"), ("sum_utils.py", &format!("{library}\nlen('')"))],
    ]);
}

#[test]
#[rustfmt::skip]
fn among_several_problems_a_program_gets_what_it_needs_and_no_old_version() {
    let contest = two_problems();
    let library = format!("def go(): {PYTHON}\nif __name__ == '__main__': print('ok')");
    all_accepted(&contest, &[
        &[("sum_final.py", PYTHON), ("old/sum.py", WRONG), ("sum_gen.py", WRONG)],
        &[("Sum homework/sum.py", PYTHON), ("Sum homework/pacman.py", "print('ok')")],
        &[("hw/src/main/python/sum.py", PYTHON)],
        &[("sum.py", "import pacman\npacman.go()"), ("pacman.py", &library)],
        &[("sum.py", "exec(open('code.dat').read())"), ("code.dat", PYTHON)],
        &[("sum.py", &format!("import os\nassert not os.path.exists('input.txt')\n{PYTHON}")), ("input.txt", "")],
        &[("main.c", C_USER), ("sum.h", C_HEADER), ("sum.c", C_LIBRARY), ("data.c", "long zero;")],
        &[("sum/main.py", PYTHON), ("sum.zip", "PK")],
        &[("sum.py", &format!("import os\nassert not os.path.exists('sum.txt')\n{PYTHON}")), ("sum.txt", "")],
        &[("sum_v2.py", PYTHON), ("starter/sum.py", WRONG)],
    ]);
    contest.submit("wrong", "sum.py", WRONG).submit("wrong", "old/sum.py", PYTHON);
    contest.submit("tests", "test_sum.py", WRONG);
    let report = contest.judge(&["grade", "--json"]).report();
    assert!(results(&report, "wrong").contains(&"sum sum.py WA".into()));
    assert!(!results(&report, "wrong").iter().any(|it| it.ends_with("AC")));
    assert_eq!(results(&report, "tests"), ["sum test_sum.py JE"]);
}

#[test]
#[rustfmt::skip]
fn a_recorded_file_is_an_attempt_only_if_it_changes_the_program() {
    let contest = Contest::sum();
    let library = format!("def go(): {PYTHON}");
    let binary = "#!/bin/sh\necho 0";
    let histories: [(&[_], &str); 4] = [
        (&[("00-00", "sum.py", "import lib\nlib.go()"), ("00-01", "lib.py", "def go(): pass"), ("00-09", "lib.py", &library)], "WA AC"),
        (&[("00-00", "main.py", WRONG), ("00-09", "sol.py", PYTHON)], "WA AC"),
        (&[("00-00", "sum.py", WRONG), ("00-09", "test_sum.py", WRONG), ("00-19", "lib.py", &library)], "WA"),
        (&[("00-00", "sum.c", "int main(void) {}"), ("00-09", "sum", binary), ("05-00", "sum", binary)], "WA WA"),
    ];
    for (number, (versions, _)) in histories.iter().enumerate() {
        for (time, name, text) in *versions {
            contest.write(format!("attempts/{number}/2026-01-01T10-{time}.000Z/{name}"), text);
        }
        contest.submit(&number.to_string(), ".keep", "");
    }
    let report = contest.grade();
    for (number, (_, expected)) in histories.iter().enumerate() {
        let own = results(&report, &number.to_string());
        let verdicts = Vec::from_iter(own.iter().map(|it| &it[it.len() - 2..]));
        assert_eq!(verdicts.join(" "), *expected, "{own:?}");
        assert!(own.windows(2).all(|it| it[0][..it[0].len() - 3] != it[1][..it[1].len() - 3]));
    }
}

#[test]
fn an_empty_program_borrows_no_other_and_two_that_may_be_meant_are_both_judged() {
    let contest = Contest::sum();
    contest
        .submit("empty", "sum.py", "")
        .submit("empty", "other.py", PYTHON)
        .submit("two", "solution.py", PYTHON)
        .submit("two", "sum_check.py", WRONG);
    let report = contest.grade();
    assert_eq!(results(&report, "empty"), ["sum sum.py WA"]);
    assert_eq!(
        results(&report, "two"),
        ["sum solution.py AC", "sum sum_check.py WA"]
    );
}

#[test]
fn ordinary_clutter_leaves_nothing_pending_and_another_problem_hides_no_library() {
    let contest = Contest::sum();
    contest
        .problem("queue", "", &[("1", "", "0\n")])
        .problem("other", "", &[("1", "", "0\n")])
        .submit(
            "ann",
            "sum.py",
            format!("from queue import Queue\n{PYTHON}"),
        )
        .submit("ann", "queue.py", WRONG)
        .submit("ann", "template.py", WRONG)
        .submit("ann", "utils.py", "def unused(): pass")
        .submit("ann", "run.sh", "")
        .submit("ann", "a.out", "#!/bin/sh\n");
    assert_eq!(
        results(&contest.grade(), "ann"),
        ["queue queue.py AC", "sum sum.py AC"]
    );
}

#[test]
fn a_failure_for_want_of_a_file_that_was_left_out_is_pending() {
    let contest = Contest::expecting_ok("");
    let reading = |name: &str| format!("print(open('{name}').read(2))");
    contest
        .submit("beside", "p.py", reading("p.txt"))
        .submit("beside", "p.txt", "ok")
        .submit("forgot", "p.py", reading("p.txt"))
        .submit("other", "p.py", reading("map.txt"))
        .submit("other", "p.txt", "ok")
        .submit("trial", "p.py", reading("input.txt"))
        .submit("trial", "input.txt", "ok")
        .submit("large", "p/main.py", reading("table.bin"))
        .submit("large", "p/table.bin", vec![0; 33 << 20]);
    for _ in ["run", "stored"] {
        let report = contest.judge(&["grade", "--json"]).expect(3).report();
        report
            .has("beside", "JE", &["left out", "p.txt"])
            .contains("beside", "/errors/0/message", "left out")
            .has("large", "JE", &["table.bin"])
            .has("forgot", "RTE", &[])
            .has("other", "RTE", &[])
            .has("trial", "RTE", &[]);
    }
}
