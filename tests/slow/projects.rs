//! Projects as IDEs leave them. The author's own command and the judge must agree.

use serde_json::json;

use crate::common::{Contest, Ran, have, skip};

type Files<'a> = &'a [(&'a str, &'a str)];

/// The command, run in a copy of the folder, prints `ok`, and the judge accepts the folder.
#[track_caller]
fn agrees(files: Files, command: &str, left_out: &[&str]) {
    let contest = Contest::expecting_ok("");
    let id = crate::common::cluster::names(contest.path("problems")).remove(0);
    for (name, text) in files {
        contest
            .write(format!("own/{name}"), text)
            .submit("ann", &format!("{id}/{name}"), text);
    }
    let own = Ran::of(&mut contest.shell(&format!("cd own && {command}"))).expect(0);
    assert_eq!(own.stdout, "ok\n");
    let report = contest.grade();
    report.has("ann", "AC", &[]);
    assert_eq!(
        report.of("ann").get("left_out").unwrap_or(&json!([])),
        &json!(left_out)
    );
}

#[test]
fn cpp_with_src_and_include() {
    let files = [
        (
            "hw/src/app.cpp",
            "#include <say/say.hpp>\n#include \"error.h\"\nint main() { say(WORD); }",
        ),
        (
            "hw/src/say.cpp",
            "#include \"say/say.hpp\"\n#include <cstring>\n#include <cstdio>\nvoid say(const char *s) { puts(s); }",
        ),
        ("hw/src/say2.cpp", "void say(const char *s) { unfinished"),
        ("hw/include/say/say.hpp", "void say(const char *);"),
        ("hw/include/error.h", "#define WORD \"ok\""),
        (
            "hw/tests/check.cpp",
            "#include <gtest/gtest.h>\nint main() {}",
        ),
    ];
    let command = "cd hw && c++ -Iinclude src/app.cpp src/say.cpp && ./a.out";
    agrees(&files, command, &["hw/tests/check.cpp", "src/say2.cpp"]);
}

#[test]
fn java_in_mavens_layout() {
    if !have("javac") {
        return;
    }
    let main = "package lab; public class App { public static void main(String[] a) throws Exception { Out.say(new String(App.class.getResourceAsStream(\"/word.txt\").readAllBytes())); } }";
    let files = [
        ("pom.xml", "<project/>"),
        ("src/main/java/module-info.java", "module lab {}"),
        ("src/main/java/lab/App.java", main),
        (
            "src/main/java/lab/Out.java",
            "package lab; class Out { static void say(String s) { System.out.println(s); } }",
        ),
        (
            "src/main/java/lab/Idea.java",
            "package lab; class Idea { int x = ; }",
        ),
        ("src/main/resources/word.txt", "ok"),
        (
            "src/test/java/lab/AppTest.java",
            "package lab; import org.testng.*; class AppTest {}",
        ),
        ("target/generated-sources/Old.java", "class"),
    ];
    let command =
        "javac -d out src/main/java/lab/{App,Out}.java && java -cp out:src/main/resources lab.App";
    let left_out = [
        "src/main/java/lab/Idea.java",
        "src/main/java/module-info.java",
        "src/test/java/lab/AppTest.java",
    ];
    agrees(&files, command, &left_out);
}

#[test]
fn a_cargo_project_serves_each_problem_that_has_a_binary() {
    let contest = Contest::new();
    contest
        .problem("one", "", &[("1", "", "1\n")])
        .problem("two", "", &[("1", "", "2\n")]);
    for (who, folder) in [("top", ""), ("inside", "contest/")] {
        let manifest = "[package]\nname = \"lib\"\nversion = \"0.1.0\"\nedition = \"2021\"";
        for (name, text) in [
            ("Cargo.toml", manifest),
            ("src/lib.rs", "pub fn say(n: u8) { println!(\"{n}\") }"),
            ("src/bin/one.rs", "fn main() { lib::say(1) }"),
            ("src/bin/two_v2.rs", "fn main() { lib::say(2) }"),
        ] {
            contest.submit(who, &format!("{folder}{name}"), text);
        }
    }
    let report = contest.grade();
    let verdicts = Vec::from_iter(report.results().iter().map(|it| &it["verdict"]));
    assert_eq!(verdicts, ["AC"; 4]);
    let own = "cd submissions/top && cargo run -q --offline --bin two_v2";
    assert_eq!(Ran::of(&mut contest.shell(own)).expect(0).stdout, "2\n");
}

#[test]
fn a_go_module_with_packages() {
    if !have("go") {
        return;
    }
    let files = [
        ("go.mod", "module hw\n\ngo 1.19\n"),
        (
            "main.go",
            "package main\nimport \"hw/say\"\nfunc main() { say.Say() }",
        ),
        (
            "say/say.go",
            "package say\nimport \"fmt\"\nfunc Say() { fmt.Println(\"ok\") }",
        ),
        ("main_test.go", "package main\nimport \"testing\""),
    ];
    agrees(&files, "go run .", &["main_test.go"]);
}

#[test]
fn a_program_may_be_called_test_and_use_a_file_called_old() {
    let files = [
        ("test.py", "import lib\nlib.go()"),
        ("lib.py", "from old import *"),
        ("old.py", "def go(): print('ok')"),
    ];
    agrees(&files, "python3 test.py", &[]);
}

#[test]
fn the_jurys_tests_find_a_module_in_a_folder_but_keep_a_package() {
    for (import, files) in [
        ("rect", &["hw/rect.py"][..]),
        ("rect", &["hw/src/rect.py", "hw/setup.py"]),
        ("rect", &["rect/rect.py"]),
        ("shapes.rect", &["hw/shapes/rect.py"]),
    ] {
        let contest = Contest::new();
        let test = format!(
            "import unittest\nfrom {import} import one\nclass T(unittest.TestCase):\n  def test_a(self): self.assertEqual(one(), 1)\n"
        );
        contest.write(
            "problems/p/problem.toml",
            "[unit_tests]\nframework = \"unittest\"",
        );
        contest.write("problems/p/unit/test_a.py", test);
        for file in files {
            contest.submit("ann", &format!("p/{file}"), "def one(): return 1");
        }
        contest.grade().has("ann", "AC", &[]);
    }
}

#[test]
fn a_notebook_prints_what_jupyters_script_of_it_does() {
    let code = |text: &str| json!({"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": null, "source": text.split_inclusive('\n').collect::<Vec<_>>()});
    let cells = [
        json!({"cell_type": "markdown", "metadata": {}, "source": "print('no')"}),
        code("%autocall 0\n!true\nword = '''\n%ok\n'''"),
        code("%%bash\ntrue"),
        code("if (7\n% 2):\n    !true\n    print(word.strip()[1:])"),
    ];
    let notebook = json!({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4});
    let contest = Contest::expecting_ok("");
    contest.submit("ann", "Untitled.ipynb", notebook.to_string());
    contest.submit("cut", "Untitled.ipynb", "{\"cells\": [");
    contest
        .grade()
        .has("ann", "AC", &[])
        .has("cut", "CE", &["no Jupyter notebook"]);
    if Ran::of(&mut contest.shell("/usr/bin/python3 -c 'import IPython, nbformat'")).code != Some(0)
    {
        return skip("IPython is not installed");
    }
    let own = "IPYTHONDIR=$PWD/.ipython /usr/bin/python3 -m IPython submissions/ann/Untitled.ipynb";
    assert!(
        Ran::of(&mut contest.shell(own))
            .expect(0)
            .stdout
            .ends_with("ok\n")
    );
}

/// Drafts, editors' files, old outputs, wrapping folders and new names change no result.
#[test]
fn clutter_changes_no_result() {
    let programs: [(&str, Files); 4] = [
        (
            "c",
            &[
                ("app.c", "#include \"say.h\"\nint main(void) { say(); }"),
                ("say.h", "void say(void);"),
                (
                    "say.c",
                    "#include <stdio.h>\nvoid say(void) { puts(\"WORD\"); }",
                ),
            ],
        ),
        (
            "py",
            &[
                ("app.py", "import say\nsay.say()"),
                ("say.py", "def say(): print('WORD')"),
            ],
        ),
        (
            "rs",
            &[
                ("app.rs", "mod say;\nfn main() { say::say() }"),
                ("say.rs", "pub fn say() { println!(\"WORD\") }"),
            ],
        ),
        (
            "java",
            &[
                (
                    "App.java",
                    "public class App { public static void main(String[] a) { Say.say(); } }",
                ),
                (
                    "Say.java",
                    "public class Say { static void say() { System.out.println(\"WORD\"); } }",
                ),
            ],
        ),
    ];
    let others = [
        ("README.md", "# Notes"),
        ("out.txt", "ok\n"),
        (".idea/workspace.xml", "<a/>"),
        ("hw.iml", "<a/>"),
        (".vscode/tasks.json", "{}"),
        ("gen.py", "print(5)"),
        ("a.out", "\u{7f}ELF\0"),
        ("old.zip", "PK"),
        ("cmake-build-debug/CMakeFiles/id.c", "int main() {}"),
        ("__pycache__/a.pyc", "\0"),
    ];
    let contest = Contest::new();
    contest
        .problem("word", "", &[("1", "", "ok\n")])
        .problem("other", "", &[("1", "", "\n")]);
    let mut random = fastrand::Rng::with_seed(20);
    let mut expected = Vec::new();
    let usable = programs.iter().filter(|it| it.0 != "java" || have("javac"));
    for (number, (extension, files)) in usable.flat_map(|it| [it; 8]).enumerate() {
        let (word, other, verdict) = [("ok", "no", "AC"), ("no", "ok", "WA")][number % 2];
        let name = random
            .choice(["word", "Word_final2", "word (1)", "my-word"])
            .unwrap();
        let wrapping = random
            .choice(["", "hw1/", "hw1/project/", "src/", "test run/"])
            .unwrap();
        let id = format!("{extension}{number}");
        let add = |file: &str, text: &str| {
            _ = contest.submit(&id, &format!("{name}/{wrapping}{file}"), text)
        };
        for (file, text) in *files {
            add(file, &text.replace("WORD", word));
            // An older version has the other result, so taking it would show.
            let (stem, ending) = file.split_once('.').unwrap();
            for draft in [
                format!("{stem}_old.{ending}"),
                format!("backup/{file}"),
                format!("{stem} (1).{ending}"),
                format!("{file}~"),
            ] {
                if random.u8(..4) == 0 {
                    add(&draft, &text.replace("WORD", other));
                }
            }
        }
        let broken = ["tempCodeRunnerFile", "scratch", "tests/check", "idea"];
        for stem in broken.iter().filter(|_| random.u8(..3) == 0) {
            add(&format!("{stem}.{extension}"), "x = = 1");
        }
        for (file, text) in others.iter().filter(|_| random.u8(..3) == 0) {
            add(file, text);
        }
        expected.push((id, verdict));
    }
    let report = contest.judge(&["grade", "--json"]).report();
    assert_eq!(report.results().len(), expected.len());
    for (id, verdict) in expected {
        report.has(&id, verdict, &[]);
    }
}

#[test]
fn a_notebook_that_prints_nothing_answers_with_its_last_value() {
    let contest = Contest::expecting_ok("");
    let notebooks = [
        ("value", ["x = 'o'\nx", "(x +\n 'k') # done"], "AC"),
        ("prints", ["print('ok')", "1 + 1"], "AC"),
        ("assigns", ["", "x = 'ok'"], "WA"),
        ("silenced", ["", "'ok';"], "WA"),
        ("nested", ["", "if True:\n  'ok'"], "WA"),
    ];
    for (name, cells, _) in notebooks {
        let cells = cells.map(|it| json!({"cell_type": "code", "source": it}));
        contest.submit(name, "p.ipynb", json!({"cells": cells}).to_string());
    }
    let report = contest.grade();
    for (name, _, verdict) in notebooks {
        report.has(name, verdict, &[]);
    }
}
