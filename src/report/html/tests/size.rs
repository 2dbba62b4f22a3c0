//! The page's size, for contests of 10 problems with 50 cases each.

use std::time::Duration;

use bytesize::ByteSize;
use fastrand::Rng;
use serde_json::json;

use crate::model::{CaseResult, Change, Grading, GroupResult, Mark, Score, Verdict};
use crate::report::Format;
use crate::report::fixture::*;
use crate::report::html::data::PageData;
use crate::report::html::{PAGE_BYTES, Updates, budget, write_within};
use crate::report::index::Index;

/// What a page must spend most bytes on to show as text.
fn markup(random: &mut Rng, length: usize) -> String {
    let character = |_| char::from(br#"<"&abc "#[random.usize(..7)]);
    (0..length).map(character).collect()
}

/// Each text is as long as the judge ever keeps it, and no two failures are alike.
fn long_failure(random: &mut Rng) -> CaseResult {
    let mut case = wrong(&random.f64().to_string(), &random.f64().to_string());
    let evidence = evidence(&mut case);
    evidence.stderr = markup(random, 1000);
    let mismatch = evidence.mismatch.as_mut().unwrap();
    for window in [&mut mismatch.expected, &mut mismatch.actual] {
        window.above = vec![markup(random, 80); 2];
        window.below = window.above.clone();
        (window.before, window.after) = (markup(random, 24), markup(random, 24));
    }
    case
}

/// A submission that fails does so on its last case and on a tenth of the others.
fn contest(contestants: usize, failing_percent: u32, slowest: Duration) -> Grading {
    let mut random = Rng::with_seed(1);
    let problems: Vec<_> = (0..10).map(|it| problem(&format!("p{it}"), 50)).collect();
    let mut results = Vec::new();
    for contestant in 0..contestants {
        for problem in &problems {
            let fails = random.u32(..100) < failing_percent;
            let case = |position: usize| {
                let mut case = passed();
                if fails && (position == 49 || random.u32(..10) == 0) {
                    case = long_failure(&mut random);
                }
                case.cpu = slowest.mul_f64(random.f64());
                case.memory = ByteSize::kib(random.u64(1000..400_000));
                case
            };
            let name = format!("contestant-number-{contestant}");
            let mut result = judged(&name, &problem.id, (0..50).map(case).collect());
            let group = |number| GroupResult {
                all_or_nothing: false,
                ..group(&format!("subtask-{number}"), result.verdict, 20.0, 20.0)
            };
            result.groups = (1..=5).map(group).collect();
            results.push(result);
        }
    }
    let mut grading = with_source(grading(problems, results), "");
    for file in grading.sources.values_mut().flatten() {
        file.text = markup(&mut random, 2000);
    }
    grading
}

/// Every submission fails, comes close to the time limit, and has changed since the last grading.
fn worst(contestants: usize) -> Grading {
    let mut grading = contest(contestants, 100, Duration::from_secs(2));
    let mark = |verdict, score| Some(Mark { verdict, score });
    let changes = grading.results.iter().map(|result| Change::Result {
        contestant: result.contestant.clone(),
        problem: result.problem.clone(),
        before: mark(Verdict::Accepted, Some(Score::new(100.0))),
        after: mark(result.verdict, result.score),
    });
    grading.changes = changes.collect();
    grading
}

/// A tenth of the contestants that the page is made for, in a tenth of the bytes.
#[test]
fn large_failures_are_cut_to_fit_and_each_submission_is_explained() {
    let grading = worst(100);
    let mut page = Vec::new();
    write_within(
        PAGE_BYTES / 10,
        &Index::new(&grading),
        Updates::Never,
        &mut page,
    )
    .unwrap();
    assert!(page.len() < 2_000_000, "{}", page.len());
    let failures = json_block(&String::from_utf8(page).unwrap(), "details");
    for (number, result) in grading.results.iter().enumerate() {
        let first = (result.cases.iter()).position(|case| case.verdict.is_failure());
        let reference = &failures["references"][number][first.unwrap().to_string()];
        let detail = &failures["values"][reference.as_u64().unwrap() as usize];
        assert_eq!(detail["message"], result.first_failure().unwrap().message);
        assert!(detail["diff"].is_array());
    }
}

#[test]
fn sources_and_inputs_are_whole_while_there_is_room() {
    let results = vec![
        judged("right", "p", vec![passed()]),
        judged("wrong", "p", vec![wrong("1", "2")]),
    ];
    let mut grading = with_source(grading(vec![problem("p", 1)], results), "");
    for (number, file) in grading.sources.values_mut().flatten().enumerate() {
        file.text = number.to_string().repeat(6000);
    }
    let case = &mut grading.problems[0].cases[0];
    case.input = "7".repeat(4000);
    (case.input_path, case.input_size) = ("tests/1.in".into(), ByteSize(4000));
    let index = Index::new(&grading);
    let within = |room| -> serde_json::Value {
        let json = budget::within(room, &PageData::new(&index), &grading);
        assert!(json.len() <= room);
        serde_json::from_str(&json).unwrap()
    };
    let has_source = |details: &serde_json::Value| {
        [0, 1].map(|number| details["references"][number]["source"].is_number())
    };
    let (roomy, tight) = (within(100_000), within(10_000));
    assert_eq!(roomy["inputs"][0][0], json!({"text": "7".repeat(4000)}));
    let note = "The whole input is in tests/1.in (3.9 KiB).";
    assert_eq!(tight["inputs"][0][0]["note"], note);
    assert_eq!(has_source(&roomy), [true, true]);
    assert_eq!(has_source(&tight), [false, true]);
}

#[test]
fn each_further_attempt_adds_the_same_number_of_bytes() {
    let [one, few, many] = [1, 51, 501].map(|attempts| {
        let mut grading = grading(
            vec![problem("p", 1)],
            vec![judged("a", "p", vec![passed()])],
        );
        for number in 1..attempts {
            let mut attempt = grading.results[0].clone();
            attempt.path += &format!("{number:04}");
            grading.results.push(attempt);
        }
        rendered(&grading, Format::Html).len()
    });
    assert!(many - one < 11 * (few - one), "{one} {few} {many}");
}

#[test]
#[ignore = "a benchmark: docs/reports.md says how to run it"]
fn a_thousand_contestants_fit_in_20_mb() {
    std::fs::create_dir_all("target/large-reports").unwrap();
    let save = |name: &str, grading: Grading| {
        let page = rendered(&grading, Format::Html);
        assert!(page.len() < 20_000_000, "{}", page.len());
        std::fs::write(format!("target/large-reports/{name}.html"), page).unwrap();
    };
    save("usual", contest(1000, 40, Duration::from_millis(1500)));
    save("worst", worst(1000));
}
