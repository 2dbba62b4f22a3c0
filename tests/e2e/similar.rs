//! `judge similar`, and its finding in the jury's report.

use serde_json::{Value, json};

use crate::common::made_up::{Disguise, Syntax, program};
use crate::common::{Contest, Ran, snapshot};

fn original(seed: u64) -> String {
    program(Syntax::C, seed, 3, Disguise::default(), 0)
}

fn copy(seed: u64, salt: u64) -> String {
    program(Syntax::C, seed, 3, Disguise::ALL, salt)
}

/// Bob has copied from Ada.
fn class() -> Contest {
    let contest = Contest::expecting_ok("time_limit = 0.1");
    contest.submit("ada", "p.c", original(1));
    contest.submit("bob", "p.c", copy(1, 1));
    contest.submit("cy", "p.c", original(2));
    contest
}

fn similar(contest: &Contest, args: &[&str]) -> Value {
    let ran = contest.judge(&[&["similar", "--json"], args].concat());
    serde_json::from_str(&ran.expect(0).stdout).unwrap()
}

fn paths(found: &Value) -> Vec<String> {
    let pairs = found["pairs"].as_array().unwrap().iter();
    let short = |it: &Value| it.as_str().unwrap().replace("submissions/", "");
    (pairs.map(|it| format!("{} {}", short(&it["paths"][0]), short(&it["paths"][1])))).collect()
}

#[test]
fn lists_groups_with_no_grading_and_no_toolchain() {
    let contest = class();
    contest.submit("di", "p.c", program(Syntax::C, 2, 4, Disguise::ALL, 2));
    contest.submit("ed", "p.cpp", copy(1, 3));
    contest.submit("flo", "p.rb", "puts 'ok'\n");
    contest.submit_prebuilt("gus", "p", crate::common::SUM);
    contest.submit("hal", "p.c", "int x;\n".repeat(100_000));
    snapshot!(
        Ran::of(contest.command(&["similar"]).env("PATH", ""))
            .expect(0)
            .stdout
    );
    assert!(!contest.path(".judge").exists());

    let found = similar(&contest, &[]);
    let first = json!({
        "problem": "p",
        "paths": ["submissions/ada/p.c", "submissions/bob/p.c"],
        "contestants": ["ada", "bob"],
        "similarity": 1.0,
    });
    assert_eq!(found["pairs"][0], first);
    assert_eq!(found["groups"][1]["contestants"], json!(["cy", "di"]));
    assert_eq!(found["not_compared"].as_array().unwrap().len(), 3);
}

#[test]
fn two_contestants_make_one_pair_unless_every_pair_is_asked_for() {
    let contest = Contest::expecting_ok("");
    let mut rows = String::from("contestant,problem,time,file\n");
    for (contestant, time, seed) in [("ada", 1, 1), ("ada", 2, 1), ("bob", 3, 1), ("bob", 4, 2)] {
        contest.submit(contestant, &format!("{time}.c"), copy(seed, time));
        rows += &format!("{contestant},p,{time},{contestant}/{time}.c\n");
    }
    contest.write("submissions.csv", rows);
    assert_eq!(paths(&similar(&contest, &[])), ["ada/2.c bob/3.c"]);
    let every = [
        "ada/1.c bob/3.c",
        "ada/2.c bob/3.c",
        "ada/1.c bob/4.c",
        "ada/2.c bob/4.c",
    ];
    assert_eq!(paths(&similar(&contest, &["--min-similarity", "0"])), every);
}

#[test]
fn problems_are_compared_apart() {
    let contest = class();
    contest.problem("q", "", &[("1", "", "ok\n")]);
    contest.submit("cy", "q.c", original(1));
    contest.submit("di", "q.c", copy(1, 1));
    assert_eq!(
        paths(&similar(&contest, &[])),
        ["ada/p.c bob/p.c", "cy/q.c di/q.c"]
    );
    assert_eq!(
        paths(&similar(&contest, &["--problem", "q"])),
        ["cy/q.c di/q.c"]
    );
    contest.judge(&["similar", "--problem", "r"]).expect(2);
    for bad in ["80", "nan", "much"] {
        let ran = contest.judge(&["similar", "--min-similarity", bad]);
        ran.expect(2).says(&["from 0 to 1"]);
    }
}

#[test]
fn odd_sources_stop_nothing() {
    let contest = class();
    let nested = format!("int x = {}1{};", "(".repeat(20_000), ")".repeat(20_000));
    let repeated = format!(
        "int main() {{ int x; {} return x; }}",
        "x++;\n".repeat(5000)
    );
    let sources: [&[u8]; 5] = [
        b"",
        b"\xff\xfe\xfd }{ \"",
        nested.as_bytes(),
        repeated.as_bytes(),
        repeated.as_bytes(),
    ];
    for (number, source) in sources.iter().enumerate() {
        contest.submit(&format!("odd{number}"), "p.c", source);
    }
    let found = similar(
        &contest,
        &["--min-similarity", "0", "--output", "page.html"],
    );
    assert_eq!(paths(&found)[..2], ["ada/p.c bob/p.c", "odd3/p.c odd4/p.c"]);
    assert_eq!(paths(&found).len(), 8 * 7 / 2);
    assert!(
        contest
            .read("page.html")
            .contains("The rest is too long to show.")
    );
}

#[test]
fn the_page_marks_passages_and_keeps_text_as_text() {
    let contest = class();
    let markup = "</pre><script>alert(1)</script><img src=x>";
    contest.submit("bob", "p.c", format!("// {markup}\n{}", copy(1, 1)));
    contest.write("contestants.csv", format!("id,name\nbob,{markup}\n"));
    // The second run replaces the first one's page.
    for _ in 0..2 {
        contest
            .judge(&["similar", "--output", "page.html"])
            .expect(0);
    }
    let page = contest.read("page.html");
    assert_eq!(page.matches("alert(1)").count(), 3);
    assert!(page.contains("data-passage=\"1\">int f0(int v0,"));
    for absent in ["<script", "<img", "<link", "url(", "submissions/cy"] {
        assert!(!page.contains(absent), "{absent}");
    }
}

#[test]
fn the_page_of_thousands_of_pairs_stays_small_and_shows_everyone() {
    let contest = Contest::expecting_ok("");
    for salt in 0..100 {
        contest.submit(&format!("s{salt}"), "p.c", copy(1, salt));
    }
    contest.submit("x", "p.c", original(2));
    contest.submit("y", "p.c", program(Syntax::C, 2, 4, Disguise::ALL, 2));
    assert_eq!(
        paths(&similar(&contest, &["--output", "page.html"])).len(),
        4951
    );
    let page = contest.read("page.html");
    assert!(page.len() < 10_000_000, "{}", page.len());
    assert!(page.contains("no room for 1951 more pairs"));
    assert!(page.contains("<bdi>x</bdi> and <bdi>y</bdi></summary>"));
}

#[test]
fn the_page_replaces_no_input() {
    let contest = class();
    contest.write("problems/p/statement.html", "the statement");
    contest.write("elsewhere/2.in", "linked");
    for (target, link) in [
        ("submissions/ada/p.c", "link.html"),
        ("elsewhere/2.in", "problems/p/tests/2.in"),
    ] {
        std::os::unix::fs::symlink(contest.path(target), contest.path(link)).unwrap();
    }
    contest.write("problems/p/tests/2.ans", "ok\n");
    let inputs = [
        "judge.toml",
        "problems/p/statement.html",
        "problems/p/tests/1.in",
        "submissions/ada/p.c",
        "link.html",
        "elsewhere/2.in",
    ];
    for input in inputs {
        let before = contest.read(input);
        let ran = contest.judge(&["similar", "--output", input]);
        ran.expect(2)
            .says(&["the judge reads the contest from there"]);
        assert_eq!(contest.read(input), before);
    }
}

#[test]
fn only_the_jurys_report_has_the_finding() {
    let contest = class();
    contest.grade();
    let stored = contest.read(".judge/grading.json");
    let report = |args: &[&str]| {
        contest
            .judge(&[&["report", "--format"], args].concat())
            .expect(0)
            .stdout
    };
    for format in ["text", "markdown", "html"] {
        let jurys = report(&[format]);
        assert!(jurys.contains("Similar submissions"), "{format}");
        assert!(
            jurys.contains("ada and bob have sources that are 100% alike"),
            "{format}"
        );
    }
    contest.judge(&["report", "--feedback", "pages"]).expect(0);
    let public =
        ["text", "markdown", "html", "json", "csv", "junit"].map(|it| report(&[it, "--public"]));
    let pages = ["ada", "bob"].map(|it| contest.read(format!("pages/{it}.html")));
    for text in public.iter().chain(&pages) {
        assert!(!text.to_lowercase().contains("similar") && !text.contains("% alike"));
    }
    assert_eq!(contest.read(".judge/grading.json"), stored);
}
