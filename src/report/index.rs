//! Joins the parts of a grading, which name each other by id.

use std::collections::HashMap;

use crate::model::text::visible;
use crate::model::{Grading, ProblemStanding, Standing, SubmissionResult};

pub struct Index<'a> {
    pub grading: &'a Grading,
    names: HashMap<&'a str, String>,
    attempts: HashMap<(&'a str, &'a str), Vec<&'a SubmissionResult>>,
}

impl<'a> Index<'a> {
    pub fn new(grading: &'a Grading) -> Self {
        let mut attempts = HashMap::<_, Vec<_>>::new();
        for result in &grading.results {
            let key = (result.contestant.as_str(), result.problem.as_str());
            attempts.entry(key).or_default().push(result);
        }
        let mut bearers = HashMap::<_, usize>::new();
        for contestant in &grading.contestants {
            *bearers.entry(&contestant.name).or_default() += 1;
        }
        let names = grading.contestants.iter().map(|contestant| {
            let (id, name) = (&contestant.id, &contestant.name);
            let shown = if bearers[name] > 1 && name != id {
                format!("{name} ({id})")
            } else {
                name.clone()
            };
            (id.as_str(), visible(shown))
        });
        Self {
            grading,
            names: names.collect(),
            attempts,
        }
    }

    /// Made visible, and with the id added where two contestants share a name.
    pub fn name(&self, contestant: &str) -> String {
        let known = self.names.get(contestant).cloned();
        known.unwrap_or_else(|| visible(contestant))
    }

    /// Earliest first.
    pub fn attempts(&self, contestant: &'a str, problem: &'a str) -> &[&'a SubmissionResult] {
        self.attempts
            .get(&(contestant, problem))
            .map_or(&[], Vec::as_slice)
    }

    /// One for each problem of the contest; `None` where nothing was handed in.
    pub fn cells(&self, row: &'a Standing) -> impl Iterator<Item = Option<&'a ProblemStanding>> {
        let problems = self.grading.problems.iter();
        problems.map(|problem| row.problems.iter().find(|cell| cell.problem == problem.id))
    }

    /// The attempt behind a cell of the scoreboard.
    pub fn counted(
        &self,
        row: &'a Standing,
        cell: &'a ProblemStanding,
    ) -> Option<&'a SubmissionResult> {
        let attempts = self.attempts(&row.contestant, &cell.problem);
        attempts.iter().copied().find(|it| it.path == cell.path)
    }

    /// The attempts that count, in the order of the scoreboard.
    pub fn entries(&self) -> impl Iterator<Item = &'a SubmissionResult> {
        self.grading.standings.iter().flat_map(move |row| {
            let cells = row.problems.iter();
            cells.filter_map(move |cell| self.counted(row, cell))
        })
    }
}
