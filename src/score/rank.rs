//! Turns results into a ranked scoreboard.

use std::cmp::{Ordering, Reverse};
use std::collections::{BTreeMap, HashMap};

use feruca::{Collator, Tailoring};

use super::cell::{Cell, cell};
use crate::model::{Contestant, ProblemSummary, Ranking, Rules, Score, Standing, SubmissionResult};

/// One row for everyone in `contestants` or `results`, best first. Ties share a rank and are
/// listed by name, in Unicode's collation order.
pub fn standings(
    rules: &Rules,
    problems: &[ProblemSummary],
    contestants: &[Contestant],
    results: &[SubmissionResult],
) -> Vec<Standing> {
    let mut names: BTreeMap<&str, &str> = contestants
        .iter()
        .map(|contestant| (&*contestant.id, &*contestant.name))
        .collect();
    let mut attempts: HashMap<(&str, &str), Vec<&SubmissionResult>> = HashMap::new();
    for result in results {
        let contestant = &*result.contestant;
        names.entry(contestant).or_insert(contestant);
        let cell = (contestant, &*result.problem);
        attempts.entry(cell).or_default().push(result);
    }

    let mut rows: Vec<(RankKey, &str, Standing)> = names
        .into_iter()
        .map(|(id, name)| {
            let cells = problems.iter().filter_map(|problem| {
                let own = attempts.remove(&(id, &*problem.id)).unwrap_or_default();
                Some((cell(rules, problem, id, &own)?, problem.is_open()))
            });
            let (key, standing) = row(rules, id, cells.collect());
            (key, name, standing)
        })
        .collect();
    let mut by_name = name_order();
    rows.sort_by(|a, b| a.0.cmp(&b.0).then_with(|| by_name(a.1, b.1)));

    let mut ranked = Vec::with_capacity(rows.len());
    for tied in rows.chunk_by(|a, b| a.0 == b.0) {
        let rank = ranked.len() + 1;
        ranked.extend(tied.iter().map(|(_, _, standing)| Standing {
            rank,
            ..standing.clone()
        }));
    }
    ranked
}

/// Unicode's collation order. A space counts, so that "Li Wei" comes before "Lian".
pub fn name_order() -> impl FnMut(&str, &str) -> Ordering {
    let mut collator = Collator::new(Tailoring::default(), false, true);
    move |left, right| collator.collate(left, right)
}

/// What rows are sorted on: the least is the best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum RankKey {
    Points(Reverse<Score>),
    Icpc {
        solved: Reverse<usize>,
        penalty_minutes: u64,
        last_solve_minute: u64,
    },
}

/// Each cell comes with whether its problem is open. Only those make the totals.
fn row(rules: &Rules, contestant: &str, cells: Vec<(Cell, bool)>) -> (RankKey, Standing) {
    let open = || cells.iter().filter(|it| it.1).map(|it| &it.0);
    let penalty_minutes = open().map(|cell| cell.penalty_minutes).sum();
    let counted = || open().map(|cell| &cell.shown);
    let score: Score = counted().filter_map(|cell| cell.score).sum();
    let solves = || counted().filter(|cell| cell.solved);
    let solved = solves().count();
    let key = match rules.ranking {
        Ranking::Points => RankKey::Points(Reverse(score)),
        Ranking::Icpc => RankKey::Icpc {
            solved: Reverse(solved),
            penalty_minutes,
            last_solve_minute: solves().filter_map(|cell| cell.minute).max().unwrap_or(0),
        },
    };
    let standing = Standing {
        rank: 0,
        contestant: contestant.to_owned(),
        score: score.rounded(),
        solved,
        penalty_minutes: (rules.ranking == Ranking::Icpc).then_some(penalty_minutes),
        pending: counted().any(|cell| cell.pending > 0 || cell.awaits_rubric()),
        ungraded: Vec::new(),
        ungraded_attempts: Vec::new(),
        problems: cells.into_iter().map(|it| it.0.shown).collect(),
    };
    (key, standing)
}

#[cfg(test)]
mod rules_tests;
#[cfg(test)]
pub(super) mod tests;
