use std::time::Duration;

use super::cells;
use crate::model::Grading;
use crate::model::Verdict::{Accepted, CompileError, JudgeError, WrongAnswer};
use crate::report::fixture::*;
use crate::report::index::Index;
use crate::report::{Format, Freeze, public};

/// Each row's one cell, in the order of rank.
fn texts(grading: &Grading) -> Vec<String> {
    let index = Index::new(grading);
    let rows = grading.standings.iter();
    let cells = rows.flat_map(|row| cells(row, &index)).flatten();
    cells.map(|it| it.to_string()).collect()
}

fn with_compile_errors() -> Grading {
    timed_icpc(&[
        ("a", 60, CompileError),
        ("a", 600, Accepted),
        ("b", 60, WrongAnswer),
        ("b", 120, CompileError),
        ("b", 659, Accepted),
        ("b", 700, WrongAnswer),
        ("c", 60, CompileError),
        ("c", 120, WrongAnswer),
        ("d", 60, CompileError),
    ])
}

#[test]
fn the_counts_add_up_to_the_penalty() {
    let grading = with_compile_errors();
    assert_eq!(texts(&grading), ["+ (10)", "+1 (10)", "WA -1", "CE"]);
    let penalties = grading.standings.iter().flat_map(|it| it.penalty_minutes);
    assert_eq!(Vec::from_iter(penalties), [10, 30, 0, 0]);
    assert_eq!(grading.standings[1].problems[0].attempts, 3);
    for format in [Format::Text, Format::Markdown, Format::Html] {
        assert!(rendered(&grading, format).contains("× 20"), "{format:?}");
    }
}

#[test]
fn a_grading_of_an_earlier_release_has_the_same_counts() {
    let grading = with_compile_errors();
    let json = rendered(&grading, Format::Json);
    assert!(json.contains(r#""rejections":1"#));
    let earlier = serde_json::from_str(&json.replace("rejections", "unknown")).unwrap();
    assert_eq!(texts(&earlier), texts(&grading));
    assert_eq!(texts(&public(&earlier, Freeze::Lift)), texts(&grading));
}

#[test]
fn frozen_attempts_are_counted_and_look_like_those_that_wait() {
    let mut grading = timed_icpc(&[
        ("a", 60, Accepted),
        ("a", 601, WrongAnswer),
        ("b", 60, WrongAnswer),
        ("b", 602, CompileError),
        ("b", 603, Accepted),
        ("c", 604, Accepted),
        ("d", 60, JudgeError),
    ]);
    grading.rules.freeze = Some(Duration::from_secs(600));
    let expected = ["+ (1)", "WA -1, 2 pending", "1 pending", "JE pending"];
    assert_eq!(texts(&public(&grading, Freeze::Keep)), expected);
    for second in 601..=604 {
        let waiting = with_ungraded(grading.clone(), second);
        assert_eq!(texts(&public(&waiting, Freeze::Keep)), expected, "{second}");
    }
}

#[test]
fn an_ungraded_attempt_before_the_solution_may_change_the_cell() {
    let grading = timed_icpc(&[("a", 30, WrongAnswer), ("a", 60, Accepted)]);
    assert_eq!(texts(&with_ungraded(grading, 30)), ["+ (1), 1 pending"]);
}
