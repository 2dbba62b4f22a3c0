//! The attempt that a contestant made last, which heads their live page.

use super::attempt::AttemptFeedback;
use crate::model::Standing;
use crate::report::first_solves::handed_in;
use crate::report::index::Index;
use crate::text::visible;

pub struct LatestAttempt {
    /// The position of its problem on the page, from 1.
    pub section: usize,
    pub problem: String,
    pub attempt: AttemptFeedback,
}

impl LatestAttempt {
    /// Of those that have been graded, at any problem.
    pub fn new<'a>(row: &'a Standing, index: &Index<'a>) -> Option<Self> {
        let problems = index.grading.open_problems().zip(1..);
        let lasts = problems.filter_map(|(problem, section)| {
            let attempts = index.attempts(&row.contestant, &problem.id);
            Some((*attempts.last()?, attempts.len(), problem, section))
        });
        let (result, number, problem, section) =
            lasts.max_by_key(|(it, ..)| handed_in(it.time, it.submitted_at))?;
        Some(Self {
            section,
            problem: visible(&problem.title),
            attempt: AttemptFeedback::new(number, result, index),
        })
    }
}
