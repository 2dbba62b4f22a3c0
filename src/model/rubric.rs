//! The points of a problem that a person gives, on top of those of its tests.

use serde::{Deserialize, Serialize};

use super::Score;

/// Its criteria are in the order in which they were written.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Rubric(pub Vec<Criterion>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Criterion {
    pub name: String,
    /// The most that may be given.
    pub points: Score,
}

impl Rubric {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The best mark for a problem whose tests give up to `tests` points.
    pub fn maximum(&self, tests: Option<Score>) -> Option<Score> {
        Some(tests? + self.0.iter().map(|it| it.points).sum())
    }
}
