use std::time::Duration;

use super::first_solvers;
use crate::model::Verdict::{Accepted, JudgeError, WrongAnswer};
use crate::model::{Grading, Ranking};
use crate::report::fixture::*;
use crate::report::index::Index;
use crate::report::{Freeze, public};

fn first(grading: &Grading) -> String {
    let mut ids = Vec::from_iter(first_solvers(&grading.problems[0], &Index::new(grading)));
    ids.sort();
    ids.join(" ")
}

#[test]
fn the_exact_time_decides_and_ties_share_it() {
    let mut grading = timed_icpc(&[
        ("a", 62, Accepted),
        ("b", 10, WrongAnswer),
        ("b", 61, Accepted),
        ("c", 61, Accepted),
    ]);
    assert_eq!(first(&grading), "b c");
    grading.rules.ranking = Ranking::Points;
    assert_eq!(first(&ranked(grading)), "b c");
}

#[test]
fn an_attempt_must_have_a_time_and_count_and_not_be_frozen() {
    let mut grading = timed_icpc(&[("a", 0, Accepted), ("b", 60, Accepted)]);
    grading.results[0].time = None;
    let mut grading = ranked(grading);
    assert_eq!(first(&grading), "b");
    grading.rules.freeze = Some(Duration::from_secs(60));
    assert_eq!(first(&public(&grading, Freeze::Keep)), "");
    grading.rules.duration = Some(Duration::from_secs(60));
    assert_eq!(first(&ranked(grading)), "");
}

#[test]
fn only_an_earlier_pending_attempt_holds_it_back() {
    for (second, expected) in [(59, ""), (61, "a")] {
        let grading = timed_icpc(&[
            ("a", 60, Accepted),
            ("b", 10, WrongAnswer),
            ("b", second, JudgeError),
        ]);
        assert_eq!(first(&grading), expected);
        assert_eq!(first(&with_ungraded(grading, second)), expected);
    }
}

#[test]
fn an_ungraded_attempt_that_the_grading_does_not_list_may_be_earlier() {
    let grading = timed_icpc(&[("a", 60, Accepted), ("b", 90, Accepted)]);
    let mut grading = with_ungraded(grading, 90);
    grading.standings[1].ungraded_attempts.clear();
    assert_eq!(first(&grading), "");
}
