//! Joins the parts of a grading, which name each other by id. Every lookup takes constant time.

use std::collections::HashMap;
use std::ptr;

use crate::model::{
    CaseResult, CaseSummary, Contestant, Grading, ProblemStanding, ProblemSummary, Score, Standing,
    SubmissionResult,
};
use crate::score;
use crate::text::visible;

pub struct Index<'a> {
    pub grading: &'a Grading,
    rows: Vec<&'a Standing>,
    /// Each contestant's name as the roster spells it, and as it is shown.
    names: HashMap<&'a str, (&'a str, String)>,
    contestants: HashMap<&'a str, &'a Contestant>,
    positions: HashMap<*const SubmissionResult, usize>,
    columns: HashMap<&'a str, usize>,
    /// By problem and name.
    cases: HashMap<(&'a str, &'a str), &'a CaseSummary>,
    /// By contestant and problem.
    attempts: HashMap<(&'a str, &'a str), Vec<&'a SubmissionResult>>,
    /// By contestant and problem: the scoreboard's cell, and the attempt that counts in it.
    cells: HashMap<(&'a str, &'a str), (&'a ProblemStanding, &'a SubmissionResult)>,
    counted_by_problem: HashMap<&'a str, Vec<&'a SubmissionResult>>,
}

impl<'a> Index<'a> {
    pub fn new(grading: &'a Grading) -> Self {
        let mut attempts = HashMap::<_, Vec<_>>::new();
        for result in &grading.results {
            let key = (result.contestant.as_str(), result.problem.as_str());
            attempts.entry(key).or_default().push(result);
        }
        let (mut cells, mut counted_by_problem) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        let (names, mut rows) = (names(grading), Vec::from_iter(&grading.standings));
        if grading.rules.unranked {
            let mut by_name = score::name_order();
            let name = |row: &'a Standing| {
                names
                    .get(&*row.contestant)
                    .map_or(&*row.contestant, |it| it.0)
            };
            rows.sort_by(|a, b| by_name(name(a), name(b)).then(a.contestant.cmp(&b.contestant)));
        }
        for &row in &rows {
            for cell in &row.problems {
                let key = (row.contestant.as_str(), cell.problem.as_str());
                let mut attempts = attempts.get(&key).into_iter().flatten();
                if let Some(&result) = attempts.find(|it| it.path == cell.path) {
                    cells.insert(key, (cell, result));
                    counted_by_problem.entry(key.1).or_default().push(result);
                }
            }
        }
        let cases = grading.problems.iter().flat_map(|problem| {
            (problem.cases.iter()).map(|case| ((&*problem.id, &*case.name), case))
        });
        Self {
            grading,
            rows,
            names,
            contestants: (grading.contestants.iter().map(|it| (&*it.id, it))).collect(),
            positions: (grading.results.iter().map(ptr::from_ref).zip(0..)).collect(),
            columns: (grading.problems.iter().map(|it| &*it.id).zip(0..)).collect(),
            cases: cases.collect(),
            attempts,
            cells,
            counted_by_problem,
        }
    }

    /// In the order in which a page lists them: best first, or by name where it shows no ranks.
    pub fn rows(&self) -> impl Iterator<Item = &'a Standing> + Clone {
        self.rows.iter().copied()
    }

    /// Made visible, and with the id added where two contestants share a name.
    pub fn name(&self, contestant: &str) -> String {
        let known = self.names.get(contestant);
        known.map_or_else(|| visible(contestant), |(_, shown)| shown.clone())
    }

    pub fn contestant(&self, id: &str) -> Option<&'a Contestant> {
        self.contestants.get(id).copied()
    }

    /// As the roster spells it: not safe to show.
    pub fn given_name(&self, contestant: &'a str) -> &'a str {
        let known = self.names.get(contestant);
        known.map_or(contestant, |(given, _)| given)
    }

    /// The index of a result in `Grading::results`.
    pub fn position(&self, result: &SubmissionResult) -> usize {
        self.positions[&ptr::from_ref(result)]
    }

    /// The index of a problem in `Grading::problems`.
    pub fn column(&self, problem: &str) -> Option<usize> {
        self.columns.get(problem).copied()
    }

    pub fn problem(&self, id: &str) -> Option<&'a ProblemSummary> {
        Some(&self.grading.problems[self.column(id)?])
    }

    pub fn maximum(&self, problem: &str) -> Option<Score> {
        self.problem(problem)?.maximum()
    }

    /// Of its tests alone.
    pub fn points(&self, problem: &str) -> Option<Score> {
        self.problem(problem)?.points
    }

    pub fn case(&self, result: &SubmissionResult, case: &CaseResult) -> Option<&'a CaseSummary> {
        let key = (&*self.problem(&result.problem)?.id, &*case.name);
        self.cases.get(&key).copied()
    }

    /// Earliest first.
    pub fn attempts(&self, contestant: &'a str, problem: &'a str) -> &[&'a SubmissionResult] {
        self.attempts
            .get(&(contestant, problem))
            .map_or(&[], Vec::as_slice)
    }

    /// One for each problem of the contest; `None` where nothing was handed in.
    pub fn cells<'r>(&self, row: &'r Standing) -> std::vec::IntoIter<Option<&'r ProblemStanding>> {
        let mut cells = vec![None; self.grading.problems.len()];
        for cell in &row.problems {
            if let Some(column) = self.column(&cell.problem) {
                cells[column] = Some(cell);
            }
        }
        cells.into_iter()
    }

    /// The attempt behind a cell of the scoreboard.
    pub fn counted(
        &self,
        row: &'a Standing,
        cell: &'a ProblemStanding,
    ) -> Option<&'a SubmissionResult> {
        Some(self.cells.get(&(&*row.contestant, &*cell.problem))?.1)
    }

    /// The cell of the scoreboard that an attempt counts in; `None` if another attempt counts.
    pub fn cell_of(&self, result: &'a SubmissionResult) -> Option<&'a ProblemStanding> {
        let &(cell, counted) = self.cells.get(&(&*result.contestant, &*result.problem))?;
        ptr::eq(counted, result).then_some(cell)
    }

    /// The attempts that count and are not solved, in the order of the scoreboard. A public grading
    /// has nothing to explain them with.
    pub fn failures(&self) -> impl Iterator<Item = &'a SubmissionResult> {
        let counted = self.rows().flat_map(move |row| {
            (row.problems.iter()).filter_map(move |cell| self.counted(row, cell))
        });
        counted.filter(|it| !it.solved && !self.grading.public)
    }

    /// The attempts at one problem that count, in the order of the scoreboard.
    pub fn counted_for(&self, problem: &ProblemSummary) -> &[&'a SubmissionResult] {
        let results = self.counted_by_problem.get(&*problem.id);
        results.map_or(&[], Vec::as_slice)
    }
}

fn names(grading: &Grading) -> HashMap<&str, (&str, String)> {
    let mut name_counts = HashMap::<_, usize>::new();
    for contestant in &grading.contestants {
        *name_counts.entry(&contestant.name).or_default() += 1;
    }
    let names = grading.contestants.iter().map(|contestant| {
        let (id, name) = (&contestant.id, &contestant.name);
        let shown = if name_counts[name] > 1 && name != id {
            format!("{name} ({id})")
        } else {
            name.clone()
        };
        (id.as_str(), (name.as_str(), visible(shown)))
    });
    names.collect()
}
