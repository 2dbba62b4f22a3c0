//! The examples of `docs/unit-tests.md`, and what the tests of all frameworks share.

use crate::common::{Contest, Report};

/// A contest of the code blocks whose first line is the path of one of this problem's files.
pub fn example(problem: &str) -> Contest {
    let contest = Contest::new();
    contest.write("judge.toml", "");
    for block in include_str!("../../../docs/unit-tests.md")
        .split("```")
        .skip(1)
        .step_by(2)
    {
        let (_, text) = block.split_once('\n').unwrap();
        let path = text
            .lines()
            .next()
            .unwrap()
            .trim_start_matches(['#', '/', ' ']);
        if path.starts_with(&format!("problems/{problem}/"))
            || path.starts_with(&format!("submissions/ada/{problem}."))
        {
            contest.write(path, text);
        }
    }
    contest
}

/// A contest of the problem `p`, with these settings under `[unit_tests]` and these files in its folder.
pub fn problem(settings: &str, files: &[(&str, &str)]) -> Contest {
    let contest = Contest::new();
    contest.write("judge.toml", "");
    contest.write(
        "problems/p/problem.toml",
        format!("time_limit = 1\n[unit_tests]\n{settings}"),
    );
    for (name, text) in files {
        contest.write(format!("problems/p/{name}"), text);
    }
    contest
}

pub fn names(report: &Report) -> String {
    let cases = report.0["problems"][0]["cases"].as_array().unwrap();
    Vec::from_iter(cases.iter().map(|it| it["name"].as_str().unwrap())).join(" ")
}

/// Asserts each contestant's verdict, a part of the deciding message, and the verdicts of the cases.
#[track_caller]
pub fn assert_results(report: &Report, expected: &[(&str, &str, &str, &str)]) {
    for &(name, verdict, message, cases) in expected {
        assert_eq!(
            report.has(name, verdict, &[message]).cases(name),
            cases,
            "{name}"
        );
    }
}

/// All the feedback pages.
pub fn pages(contest: &Contest) -> String {
    contest.judge(&["report", "--feedback", "pages"]).expect(0);
    let files = std::fs::read_dir(contest.path("pages")).unwrap();
    String::from_iter(files.map(|it| std::fs::read_to_string(it.unwrap().path()).unwrap()))
}
