//! `judge kit`.

use crate::common::{Contest, Transcript, snapshot};

#[test]
fn a_kit_checks_the_public_tests_and_holds_nothing_secret() {
    let mut transcript = Transcript::default();
    let contest = Contest::new();
    contest
        .write("judge.toml", "# SECRET\n[defaults]\ntime_limit = 3")
        .write(
            "problems/p/problem.toml",
            "[groups.SECRET]\npoints = 10\n[compare]\nignore_case = true",
        )
        .write(
            "problems/p/reference",
            "#!/bin/sh\nread a; echo $a$1 # SECRET\n",
        )
        .write("problems/p/statement.md", "Echo.")
        .write("problems/p/tests/sample/1.in", "a\n")
        .write("problems/p/tests/open.toml", "args = ['b']\npublic = true")
        .write("problems/p/tests/SECRET/1.in", "SECRET\n")
        .problem("closed", "", &[("1", "SECRET", "SECRET")])
        .write(
            "problems/k/problem.yaml",
            "validator_flags: float_tolerance 0.1",
        )
        .write("problems/k/.timelimit", "1")
        .submit("ada", "p", "SECRET");
    for (case, answer) in [("sample/1", "1.0 yes"), ("secret/1", "SECRET")] {
        contest
            .write(format!("problems/k/data/{case}.in"), "")
            .write(format!("problems/k/data/{case}.ans"), answer);
    }
    contest
        .judge(&["kit", "kit"])
        .expect(0)
        .record(&mut transcript);
    for entry in walkdir::WalkDir::new(contest.path("kit")) {
        let path = entry.unwrap().into_path();
        let text = std::fs::read_to_string(&path).unwrap_or_default();
        assert!(!format!("{path:?}{text}").contains("SECRET"), "{path:?}");
    }
    let check = |name: &str, body: &str| {
        contest
            .write(name, format!("#!/bin/sh\n{body}\n"))
            .judge(&["-C", "kit", "check", name])
    };
    check("p", "read a; echo ${a:+A}$1")
        .expect(0)
        .record(&mut transcript);
    check("p", "echo a").expect(1);
    check("k", "echo 1.05 YES").expect(0);
    contest
        .judge(&["kit", "kit"])
        .expect(2)
        .record(&mut transcript);
    snapshot!(transcript);
}

#[test]
fn a_kit_holds_the_files_of_public_unit_tests() {
    if !crate::common::have("python3") {
        return;
    }
    let contest = Contest::new();
    let test = |value: &str| {
        format!(
            "import unittest, p\nclass T(unittest.TestCase):\n  def test(self): self.assertEqual(p.f(), {value})\n"
        )
    };
    contest
        .write("judge.toml", "")
        .write(
            "problems/p/problem.toml",
            "[unit_tests]\nframework = 'unittest'\npublic = ['test_open']",
        )
        .write("problems/p/unit/test_open.py", test("1"))
        .write("problems/p/unit/test_closed.py", test("1 or 'SECRET'"))
        .write("p.py", "def f(): return 2\n");
    contest
        .judge(&["kit", "kit"])
        .expect(0)
        .says(&["test_closed.py"]);
    assert!(!contest.path("kit/problems/p/unit/test_closed.py").exists());
    contest
        .judge(&["-C", "kit", "check", "p.py"])
        .expect(1)
        .says(&["p.f(): expected 1, but got 2"]);
}
