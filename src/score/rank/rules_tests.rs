//! Deadlines, the attempt that counts, and adjustments.

use jiff::{SignedDuration, Timestamp};

use super::tests::{problem, result};
use super::*;
use crate::model::AttemptRule::{Best, BestPerGroup, Last};
use crate::model::Verdict::{Accepted, JudgeError, WrongAnswer};
use crate::model::{Adjustment, AttemptRule, Deadline, Group, LatePolicy, Member, ScoreRule};
use crate::score::summed_groups;

const DAY: i64 = 86_400;
/// In place of the seconds after the deadline: no time, without and with a platform's late flag.
const UNTIMED: i64 = i64::MAX;
const FLAGGED: i64 = i64::MIN;
/// In place of a score.
const JE: f64 = -1.0;

fn after_deadline(seconds: i64) -> Option<Timestamp> {
    let is_known = ![UNTIMED, FLAGGED].contains(&seconds);
    is_known.then(|| Timestamp::UNIX_EPOCH + SignedDuration::from_secs(seconds))
}

fn attempt(&(points, seconds): &(f64, i64)) -> SubmissionResult {
    let verdict = match points {
        JE => JudgeError,
        100.0 => Accepted,
        _ => WrongAnswer,
    };
    SubmissionResult {
        submitted_at: after_deadline(seconds),
        flagged_late: seconds == FLAGGED,
        ..result(&("x", "a", verdict, points, None))
    }
}

/// It loses 10% a day, for three days.
fn homework() -> ProblemSummary {
    let mut problem = problem("a");
    let late = LatePolicy {
        percent_per_day: 10.0,
        max_days: Some(3),
    };
    problem.rules.deadline = Some(Deadline {
        at: Timestamp::UNIX_EPOCH,
        late: Some(late),
    });
    problem.rules.groups = vec!["s1".into(), "s2".into()];
    problem
}

/// The mark, `?` if it is pending, and the kinds of its steps.
fn mark(rules: &Rules, problem: &ProblemSummary, results: &[SubmissionResult]) -> String {
    let Some(cell) = cell(rules, problem, "x", &Vec::from_iter(results)) else {
        return "no cell".into();
    };
    let cell = cell.shown;
    assert!(cell.steps.last().is_none_or(|it| it.score == cell.score));
    let mut text = cell.score.map(|it| it.to_string()).unwrap_or_default();
    text += if cell.pending > 0 { "?" } else { "" };
    for step in &cell.steps {
        text += &format!(" {}", serde_json::json!(step)["kind"].as_str().unwrap());
    }
    text
}

fn rules(attempt: AttemptRule) -> Rules {
    Rules {
        attempt,
        ..Rules::default()
    }
}

#[test]
fn lateness_and_the_attempt_that_counts() {
    #[rustfmt::skip]
    let table: &[(_, &[_], _)] = &[
        (Best, &[(100.0, 0)], "100"),
        (Best, &[(100.0, 1)], "90 tests late"),
        (Best, &[(100.0, DAY)], "90 tests late"),
        (Best, &[(50.0, DAY + 1)], "40 tests late"),
        (Best, &[(100.0, 3 * DAY)], "70 tests late"),
        (Best, &[(100.0, 3 * DAY + 1)], "0 tests too-late"),
        (Best, &[(95.0, -5), (100.0, 5)], "95"),
        (Best, &[(85.0, -5), (100.0, 5)], "90 tests late"),
        (Best, &[(0.0, -5), (100.0, 9 * DAY)], "0"),
        (Best, &[(50.0, -5), (JE, 9 * DAY)], "50"),
        (Best, &[(JE, 5)], "? tests late"),
        (Best, &[(100.0, UNTIMED)], "100"),
        (Best, &[(100.0, FLAGGED)], "? tests time-unknown"),
        (Best, &[(50.0, -5), (100.0, FLAGGED)], "50?"),
        (Best, &[(100.0, -5), (100.0, FLAGGED)], "100"),
        (Last, &[(100.0, -9), (40.0, -5)], "40"),
        (Last, &[(100.0, -9), (40.0, 5)], "36 tests late"),
        (Last, &[(60.0, -9), (100.0, 9 * DAY)], "60"),
        (Last, &[(JE, -9), (40.0, -5)], "40"),
        (Last, &[(100.0, -9), (JE, -5)], "?"),
        (Last, &[(100.0, UNTIMED), (40.0, UNTIMED)], "40?"),
        (Last, &[(40.0, -9), (40.0, UNTIMED)], "40"),
    ];
    for (rule, attempts, expected) in table {
        let results: Vec<_> = attempts.iter().map(attempt).collect();
        assert_eq!(
            mark(&rules(*rule), &homework(), &results),
            *expected,
            "{rule:?} {attempts:?}"
        );
    }
}

#[test]
fn a_late_policy_may_be_missing_or_have_no_last_day() {
    let endless = Some(LatePolicy {
        percent_per_day: 30.0,
        max_days: None,
    });
    for (late, seconds, expected) in [
        (None, 1, "0 tests too-late"),
        (endless, 3 * DAY, "10 tests late"),
        (endless, 4 * DAY, "0 tests too-late"),
    ] {
        let mut problem = homework();
        problem.rules.deadline.as_mut().unwrap().late = late;
        assert_eq!(
            mark(&rules(Best), &problem, &[attempt(&(100.0, seconds))]),
            expected
        );
    }
}

#[test]
fn adjustments_follow_lateness() {
    let row = |score: Option<f64>, add: Option<f64>, days: Option<i64>| Adjustment {
        offset_unknown_on: None,
        contestant: "x".into(),
        problem: "a".into(),
        score: score.map(Score::new),
        add: add.map(Score::new),
        deadline: days.and_then(|days| after_deadline(days * DAY)),
        comment: "why".into(),
        ..Adjustment::default()
    };
    let set = |score| row(Some(score), None, None);
    let add = |points| row(None, Some(points), None);
    let extend = |days| row(None, None, Some(days));
    #[rustfmt::skip]
    let table: [(&[_], _, _); 12] = [
        (&[(100.0, DAY)], vec![extend(1)], "100 tests extension"),
        (&[(100.0, 5 * DAY)], vec![extend(3), extend(1)], "80 tests extension extension late"),
        (&[(100.0, 5)], vec![add(5.0), add(-2.5)], "92.5 tests late add add"),
        (&[(100.0, 5)], vec![add(5.0), set(50.0)], "55 tests late set-by-hand add"),
        (&[(100.0, 0)], vec![add(5.0)], "105 tests add"),
        (&[(10.0, 0)], vec![add(-20.0)], "0 tests add"),
        (&[(JE, 0)], vec![add(5.0)], "? tests add"),
        (&[(JE, 0)], vec![set(70.0)], "70 tests set-by-hand"),
        (&[(100.0, FLAGGED)], vec![set(70.0)], "70 tests time-unknown set-by-hand"),
        (&[(40.0, 0)], vec![row(None, None, None)], "40 tests comment"),
        (&[], vec![set(70.0)], "70 set-by-hand"),
        (&[], vec![extend(1)], "no cell"),
    ];
    for (attempts, adjustments, expected) in table {
        let results: Vec<_> = attempts.iter().map(attempt).collect();
        let rules = Rules {
            adjustments,
            ..Rules::default()
        };
        assert_eq!(mark(&rules, &homework(), &results), expected);
    }
}

#[test]
fn each_group_counts_at_its_best() {
    // The scores of `s1`, `s2` and the cases in no group.
    let grouped = |&(scores, seconds): &([f64; 3], i64)| {
        let group = |(name, score)| crate::report::fixture::group(name, WrongAnswer, score, 100.0);
        SubmissionResult {
            groups: ["s1", "s2"].into_iter().zip(scores).map(group).collect(),
            ..attempt(&(scores.iter().sum(), seconds))
        }
    };
    let (first, second) = ([30.0, 0.0, 0.0], [0.0, 60.0, 0.0]);
    #[rustfmt::skip]
    let table: [(&[_], _); 5] = [
        (&[(first, -9), (second, -5)], "90 tests best-per-group"),
        (&[(first, -9), (second, 5)], "84 tests late best-per-group"),
        (&[(first, -9), (second, 9 * DAY)], "30"),
        (&[(first, -9), ([30.0, 60.0, 0.0], -5)], "90"),
        (&[([30.0, 0.0, 10.0], -9), ([0.0, 60.0, 5.0], -5)], "100 tests best-per-group"),
    ];
    for (attempts, expected) in table {
        let results: Vec<_> = attempts.iter().map(grouped).collect();
        assert_eq!(mark(&rules(BestPerGroup), &homework(), &results), expected);
    }
}

#[test]
fn only_groups_that_are_added_up_are_combined() {
    let group = |name: &str, score, members: Vec<Group>| Group {
        name: name.into(),
        score,
        members: match members.is_empty() {
            true => vec![Member::Case(0)],
            false => members.into_iter().map(Member::Group).collect(),
        },
        ..Group::default()
    };
    let leaf = |name| group(name, ScoreRule::Min, Vec::new());
    for (outer, inner, expected) in [
        (ScoreRule::Sum, ScoreRule::Sum, "sample a b"),
        (ScoreRule::Sum, ScoreRule::Min, "sample secret"),
        (ScoreRule::Min, ScoreRule::Sum, ""),
    ] {
        let secret = group("secret", inner, vec![leaf("a"), leaf("b")]);
        let root = group("", outer, vec![leaf("sample"), secret]);
        assert_eq!(summed_groups(&root).join(" "), expected);
    }
}
