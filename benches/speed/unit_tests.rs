//! Unit tests, against the framework's own tool run once for each student on two workers.

use std::process::Command;

use crate::common::Contest;
use crate::{median, timed};

const ROUNDS: usize = 5;
const TESTS: usize = 30;

const JUNIT_4: &str = "junit4 hamcrest";
const JUNIT_5: &str = "junit-jupiter-api junit-jupiter-engine junit-platform-commons \
    junit-platform-engine junit-platform-launcher junit-platform-console junit-platform-reporting \
    opentest4j apiguardian-api picocli open-test-reporting-events open-test-reporting-schema";

struct Class {
    name: &'static str,
    framework: &'static str,
    students: usize,
    /// Each file's name and text.
    tests: (&'static str, String),
    solution: (&'static str, &'static str),
    /// Grades the solution beside the tests.
    tool: String,
}

pub fn run() {
    // The shim of a version manager would slow the tool, and not the judge.
    let python = Command::new("python3")
        .args(["-c", "import sys; print(sys.executable)"])
        .output();
    let python = String::from_utf8(python.unwrap().stdout)
        .unwrap()
        .trim()
        .to_owned();
    let each = |test: &dyn Fn(usize) -> String| String::from_iter((0..TESTS).map(test));
    let double = ("lab.py", "def double(n): return 2 * n\n#");
    let lab = (
        "Lab.java",
        "class Lab { static int twice(int n) { return 2 * n; } }\n//",
    );
    let java = |package: &str, assertions: &str| {
        let tests = each(&|n| {
            format!(
                "@Test public void test{n}() {{ {assertions}.assertEquals({}, Lab.twice({n})); }}\n",
                2 * n
            )
        });
        (
            "LabTest.java",
            format!("import {package}.*;\npublic class LabTest {{\n{tests}}}"),
        )
    };
    let java_tool = |jars: &str, main: &str| {
        let path = String::from_iter(
            jars.split(' ')
                .map(|it| format!("/usr/share/java/{it}.jar:")),
        );
        format!("javac -cp {path}. *.java && java -ea -cp {path}. {main}")
    };
    let classes = [
        Class {
            name: "unittest",
            framework: "unittest",
            students: 100,
            tests: (
                "test_lab.py",
                "import unittest\nfrom lab import double\nclass T(unittest.TestCase):\n".to_owned()
                    + &each(&|n| {
                        format!(
                            " def test_{n}(self): self.assertEqual(double({n}), {})\n",
                            2 * n
                        )
                    }),
            ),
            solution: double,
            tool: format!("{python} -B -m unittest"),
        },
        Class {
            name: "pytest",
            framework: "pytest",
            students: 40,
            tests: (
                "test_lab.py",
                "from lab import double\n".to_owned()
                    + &each(&|n| format!("def test_{n}(): assert double({n}) == {}\n", 2 * n)),
            ),
            solution: double,
            tool: format!("{python} -B -m pytest -q -p no:cacheprovider"),
        },
        Class {
            name: "JUnit 4",
            framework: "junit",
            students: 20,
            tests: java("org.junit", "Assert"),
            solution: lab,
            tool: java_tool(JUNIT_4, "org.junit.runner.JUnitCore LabTest"),
        },
        Class {
            name: "JUnit 5",
            framework: "junit",
            students: 20,
            tests: java("org.junit.jupiter.api", "Assertions"),
            solution: lab,
            tool: java_tool(
                JUNIT_5,
                "org.junit.platform.console.ConsoleLauncher -c LabTest",
            ),
        },
    ];
    let only = std::env::var("FRAMEWORK").unwrap_or_default();
    classes
        .iter()
        .filter(|it| it.name.contains(&only))
        .for_each(measure);
}

fn measure(class: &Class) {
    let (contest, (name, solution)) = (Contest::new(), class.solution);
    let settings = format!("[unit_tests]\nframework = '{}'", class.framework);
    contest
        .write("problems/lab/problem.toml", settings)
        .write(
            format!("problems/lab/unit/{}", class.tests.0),
            &class.tests.1,
        )
        .write(format!("problems/lab/reference/{name}"), solution);
    for student in 0..class.students {
        let own = format!("{solution} {student}\n");
        contest
            .write(format!("submissions/s{student}/lab/{name}"), &own)
            .write(format!("plain/s{student}/{name}"), &own)
            .write(
                format!("plain/s{student}/{}", class.tests.0),
                &class.tests.1,
            );
    }
    let tool = || {
        let script = "ls | xargs -P 2 -I % sh -c \"cd % && $0\" >/dev/null 2>&1";
        let mut shell = Command::new("sh");
        let status = shell
            .args(["-c", script, &class.tool])
            .current_dir(contest.path("plain"))
            .status();
        assert!(status.unwrap().success());
    };
    let judge = || {
        let report = contest.grade_with(&["--fresh", "--jobs", "2"]);
        assert!(report.results().iter().all(|it| it["verdict"] == "AC"));
        assert_eq!(report.runs().0, (class.students * TESTS) as u64);
    };
    let rounds = Vec::from_iter(
        (0..ROUNDS).map(|_| (timed(judge).as_secs_f64(), timed(tool).as_secs_f64())),
    );
    let of_rounds = |figure: fn(&(f64, f64)) -> f64| median(rounds.iter().map(figure).collect());
    println!(
        "{}, {} students, {TESTS} tests: {:.2} s against {:.2} s: {:.2} times (medians of {ROUNDS})",
        class.name,
        class.students,
        of_rounds(|it| it.0),
        of_rounds(|it| it.1),
        of_rounds(|it| it.0 / it.1)
    );
}
