//! What the report's template shows without any script.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::link;
use super::notes::{self, NoteList};
use crate::model::{Grading, ProblemSummary, Ranking, Standing, Verdict};
use crate::report::cell::{self, Cell};
use crate::report::first_solves::first_solvers;
use crate::report::index::Index;
use crate::report::{freeze, phrases};
use crate::text::{count, duration, visible};

/// A screen shows this many rows until asked for all: a long table is slow to lay out.
pub const FIRST_ROWS: usize = 100;

/// With more problems than this, the scoreboard takes the whole width of the window.
const FEW_PROBLEMS: usize = 6;

pub struct Overview<'a> {
    pub grading: &'a Grading,
    pub title: String,
    pub summary: String,
    pub freeze_notice: Option<String>,
    pub total_headings: &'static [&'static str],
    pub problems: Vec<ProblemCard>,
    pub rows: Vec<ScoreboardRow>,
    pub note_lists: Vec<NoteList>,
}

#[cfg_attr(test, derive(Default))]
pub struct ProblemCard {
    pub id: String,
    /// Empty in a public report.
    pub link: String,
    pub title: String,
    pub facts: String,
    pub solved: usize,
    pub attempted: usize,
    pub verdicts: BTreeMap<Verdict, usize>,
}

pub struct ScoreboardRow {
    pub rank: usize,
    pub name: String,
    /// Empty where it is the name.
    pub id: String,
    /// Each with the number that it is sorted on, least first.
    pub totals: Vec<(String, f64)>,
    pub cells: Vec<Option<ScoreboardCell>>,
}

pub struct ScoreboardCell {
    /// Empty where there is nothing more to see.
    pub link: String,
    pub verdict: Verdict,
    pub lead: String,
    pub rest: String,
    pub pending: String,
    pub is_first_solve: bool,
    /// How much of the cell is filled, in percent.
    pub share: u8,
    /// Least first.
    pub order: f64,
}

impl<'a> Overview<'a> {
    pub fn new(index: &Index<'a>) -> Self {
        let grading = index.grading;
        let summary = [
            count(grading.standings.len(), "contestant"),
            count(grading.problems.len(), "problem"),
            count(grading.results.len(), "submission"),
            format!(
                "graded {}",
                phrases::time(grading.graded_at, &grading.rules)
            ),
        ];
        let problems = grading.problems.iter();
        let first_solvers =
            Vec::from_iter(problems.clone().map(|it| match grading.rules.unranked {
                true => HashSet::new(),
                false => first_solvers(it, index),
            }));
        let rows = index.rows();
        Self {
            grading,
            freeze_notice: freeze::notice(index),
            title: visible(&grading.title),
            summary: summary.join(" · "),
            total_headings: phrases::total_headings(grading.rules.ranking),
            problems: problems.map(|it| problem(it, index)).collect(),
            rows: rows.map(|it| row(it, &first_solvers, index)).collect(),
            note_lists: notes::lists(index),
        }
    }

    pub fn is_wide(&self) -> bool {
        self.problems.len() > FEW_PROBLEMS
    }

    pub fn has_first_solve(&self) -> bool {
        let cells = self.rows.iter().flat_map(|row| &row.cells);
        cells.flatten().any(|cell| cell.is_first_solve)
    }

    pub fn notes(&self) -> usize {
        let lists = self.note_lists.iter().filter(|list| !list.minor);
        lists.map(|list| list.notes.len()).sum()
    }

    pub fn verdicts(&self) -> BTreeSet<Verdict> {
        let tallies = self.problems.iter().map(|problem| &problem.verdicts);
        tallies.flat_map(BTreeMap::keys).copied().collect()
    }
}

impl ProblemCard {
    /// Of the entries that could be judged. Rounding never makes it none or all.
    pub fn solve_rate(&self) -> String {
        let percent = match (self.solved, self.attempted) {
            (_, 0) => return "–".into(),
            (0, _) => 0,
            (solved, attempted) if solved == attempted => 100,
            (solved, attempted) => ((solved * 100 + attempted / 2) / attempted).clamp(1, 99),
        };
        format!("{percent}%")
    }
}

fn problem(problem: &ProblemSummary, index: &Index) -> ProblemCard {
    let counted = index.counted_for(problem).iter();
    let cells: Vec<_> = counted.filter_map(|it| index.cell_of(it)).collect();
    let mut verdicts = BTreeMap::new();
    for cell in &cells {
        *verdicts.entry(cell.verdict).or_default() += 1;
    }
    let public = index.grading.public;
    let mut facts = Vec::from_iter((!public).then(|| count(problem.cases.len(), "case")));
    facts.extend([
        duration(problem.time_limit),
        phrases::memory(problem.memory_limit),
    ]);
    facts.extend(
        (problem.rules.deadline)
            .map(|it| format!("due {}", phrases::time(it.at, &index.grading.rules))),
    );
    if index.grading.rules.ranking == Ranking::Points {
        facts.extend(problem.maximum().map(|points| format!("{points} points")));
    }
    ProblemCard {
        id: visible(&problem.id),
        link: if public {
            String::new()
        } else {
            link::problem(&problem.id)
        },
        title: visible(&problem.title),
        facts: facts.join(" · "),
        solved: cells.iter().filter(|cell| cell.solved).count(),
        attempted: cells.len() - verdicts.get(&Verdict::JudgeError).unwrap_or(&0),
        verdicts,
    }
}

fn row<'a>(row: &'a Standing, first_solvers: &[HashSet<&str>], index: &Index<'a>) -> ScoreboardRow {
    let ranking = index.grading.rules.ranking;
    let orders = match ranking {
        // The rank follows the total, whichever way is better.
        Ranking::Points => vec![row.rank as f64],
        Ranking::Icpc => vec![
            -(row.solved as f64),
            row.penalty_minutes.unwrap_or(0) as f64,
        ],
    };
    let cell = |(column, shown): (usize, Option<Cell<'a>>)| {
        let shown = shown?;
        let link = match shown.standing.map(|it| index.counted(row, it)) {
            _ if index.grading.public => String::new(),
            Some(Some(result)) => link::submission(result, None, index),
            Some(None) => "#findings".into(),
            None => String::new(),
        };
        let (share, order) = share_and_order(&shown, &index.grading.problems[column], ranking);
        let (lead, rest) = shown.result.split_once(' ').unwrap_or((&shown.result, ""));
        Some(ScoreboardCell {
            link,
            verdict: shown.verdict(),
            lead: lead.into(),
            rest: rest.into(),
            pending: shown.pending_text(),
            is_first_solve: first_solvers[column].contains(&*row.contestant),
            share: (share.clamp(0.0, 1.0) * 100.0) as u8,
            order,
        })
    };
    let (name, id) = (index.name(&row.contestant), visible(&row.contestant));
    let totals = phrases::totals(row, ranking).into_iter();
    let cells = cell::cells(row, index).into_iter().enumerate();
    ScoreboardRow {
        rank: row.rank,
        id: if id == name { String::new() } else { id },
        name,
        totals: totals.zip(orders).collect(),
        cells: cells.map(cell).collect(),
    }
}

fn share_and_order(cell: &Cell, problem: &ProblemSummary, ranking: Ranking) -> (f64, f64) {
    let Some(cell) = cell.standing else {
        return (0.0, 0.0);
    };
    let score = cell.score.unwrap_or_default().points();
    match (ranking, problem.maximum()) {
        (Ranking::Icpc, _) if cell.solved => (1.0, -1.0 / (cell.minute.unwrap_or(0) as f64 + 1.0)),
        (Ranking::Icpc, _) => (0.0, cell.rejections.unwrap_or(cell.attempts) as f64),
        (Ranking::Points, _) if cell.solved && cell.steps.is_empty() => (1.0, -score),
        (Ranking::Points, points) => (points.map_or(0.0, |best| score / best.points()), -score),
    }
}
