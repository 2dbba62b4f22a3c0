use std::time::Duration;

use super::*;
use crate::model::Verdict::{self, Accepted, CompileError, JudgeError, TimeLimit, WrongAnswer};
use crate::report::fixture;

/// Contestant, problem, verdict, points out of 100, and seconds since the start.
pub type Attempt = (&'static str, &'static str, Verdict, f64, Option<u64>);

pub fn result(&(contestant, problem, verdict, points, seconds): &Attempt) -> SubmissionResult {
    SubmissionResult {
        path: format!("{verdict}-{points}"),
        verdict,
        score: (verdict != JudgeError).then_some(Score::new(points).settled()),
        solved: verdict == Accepted,
        time: seconds.map(Duration::from_secs),
        ..fixture::judged(contestant, problem, Vec::new())
    }
}

pub fn problem(id: &str) -> ProblemSummary {
    ProblemSummary {
        unit_tests: false,
        points: (id != "open").then_some(Score::new(100.0)),
        ..fixture::problem(id, 0)
    }
}

/// Everyone's standing, `idle` included. Problem `open` has no best possible score.
pub fn board(ranking: Ranking, attempts: &[Attempt]) -> Vec<Standing> {
    let rules = Rules {
        ranking,
        penalty_minutes: 20,
        ..Rules::default()
    };
    let problems = ["a", "b", "c", "open"].map(problem);
    let results: Vec<_> = attempts.iter().map(result).collect();
    standings(&rules, &problems, &[Contestant::with_id("idle")], &results)
}

fn ranks(board: &[Standing]) -> Vec<(usize, &str)> {
    let rows = board.iter();
    rows.map(|row| (row.rank, &*row.contestant)).collect()
}

#[test]
fn the_best_attempt_counts_and_ties_leave_a_gap() {
    let third = 100.0 / 3.0;
    let board = board(
        Ranking::Points,
        &[
            ("w", "a", WrongAnswer, 10.0, Some(60)),
            ("w", "a", TimeLimit, 75.0, Some(120)),
            ("w", "a", WrongAnswer, 75.0, Some(180)),
            ("w", "b", WrongAnswer, 50.0, None),
            ("y", "a", Accepted, 100.0, None),
            ("x", "a", WrongAnswer, third, None),
            ("x", "b", WrongAnswer, third, None),
            ("x", "c", WrongAnswer, third, None),
        ],
    );
    assert_eq!(ranks(&board), [(1, "w"), (2, "x"), (2, "y"), (4, "idle")]);
    let cell = &board[0].problems[0];
    assert_eq!((cell.verdict, cell.minute), (TimeLimit, Some(2)));
    assert_eq!(serde_json::to_string(&board[1].score).unwrap(), "100.0");
}

#[test]
fn tied_names_are_in_unicode_order() {
    let names = [
        "ada", "Bo", "Émile", "Eva", "Li Wei", "Lian", "Łukasz", "Max", "Øre", "Zoë", "Яна",
    ];
    let attempts = names.map(|name| (name, "a", Accepted, 100.0, None));
    let board = board(Ranking::Points, &attempts);
    assert_eq!(ranks(&board)[..names.len()], names.map(|name| (1, name)));
}

#[test]
fn an_unbounded_score_can_improve_after_a_solution() {
    let attempts = [
        ("x", "open", Accepted, 5.0, Some(1)),
        ("x", "open", Accepted, 9.0, Some(2)),
        ("x", "open", JudgeError, 0.0, Some(3)),
    ];
    let row = &board(Ranking::Points, &attempts)[0];
    assert_eq!((row.score, row.pending), (Score::new(9.0), true));
}

#[test]
fn only_rejections_before_the_first_solution_cost() {
    let row = &board(
        Ranking::Icpc,
        &[
            ("x", "a", WrongAnswer, 0.0, Some(900)),
            ("x", "a", Accepted, 100.0, Some(659)),
            ("x", "a", CompileError, 0.0, Some(120)),
            ("x", "a", WrongAnswer, 0.0, Some(60)),
            ("x", "a", Accepted, 100.0, Some(1200)),
            ("x", "b", WrongAnswer, 90.0, Some(60)),
        ],
    )[0];
    assert_eq!((row.solved, row.penalty_minutes), (1, Some(30)));
    assert_eq!(row.problems[0].attempts, 3);
}

#[test]
fn icpc_sorts_by_solved_then_penalty_then_last_solve() {
    let solves = |name, first: u64, second: u64| {
        [("a", first), ("b", second)]
            .map(|(problem, seconds)| (name, problem, Accepted, 100.0, Some(seconds)))
    };
    let mut attempts = [
        solves("late", 600, 3000),
        solves("even", 1800, 1859),
        solves("also", 1859, 1800),
        solves("slow", 1800, 1860),
    ]
    .concat();
    attempts.push(("one", "a", Accepted, 100.0, Some(0)));
    let board = board(Ranking::Icpc, &attempts);
    let (ranks, names): (Vec<_>, Vec<_>) = ranks(&board).into_iter().unzip();
    assert_eq!(names, ["also", "even", "late", "slow", "one", "idle"]);
    assert_eq!(ranks, [1, 1, 3, 4, 5, 6]);
}

#[test]
fn attempts_without_times_bring_no_penalty() {
    let attempts = [
        ("x", "a", WrongAnswer, 0.0, None),
        ("x", "a", Accepted, 100.0, None),
    ];
    assert_eq!(board(Ranking::Icpc, &attempts)[0].penalty_minutes, Some(0));
}

#[test]
fn a_judge_error_is_pending_while_it_can_matter() {
    let attempts = [
        ("x", "a", JudgeError, 0.0, Some(60)),
        ("x", "a", Accepted, 100.0, Some(120)),
        ("x", "a", JudgeError, 0.0, Some(180)),
        ("x", "b", JudgeError, 0.0, Some(60)),
    ];
    let icpc = &board(Ranking::Icpc, &attempts)[0];
    assert_eq!((icpc.penalty_minutes, icpc.pending), (Some(2), true));
    assert_eq!(icpc.problems[0].pending, 1);
    let points = &board(Ranking::Points, &attempts)[0];
    assert_eq!(points.problems[0].pending, 0);
    let cell = &points.problems[1];
    assert_eq!(
        (cell.verdict, cell.score, cell.attempts, cell.pending),
        (JudgeError, None, 0, 1)
    );
}
