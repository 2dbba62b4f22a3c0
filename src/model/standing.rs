//! The scoreboard, and what a regrade changed on it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::units::optional_millis;
use super::{Score, Step, StepKind, Verdict};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    /// Ties share a rank and leave a gap: 1, 2, 2, 4.
    pub rank: usize,
    pub contestant: String,
    pub score: Score,
    pub solved: usize,
    /// Under ICPC rules.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub penalty_minutes: Option<u64>,
    /// A judge error, points by hand or something in `ungraded` may yet change this row.
    pub pending: bool,
    /// The problems for which a partial grading left a submission out, or kept a stale result.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ungraded: Vec<String>,
    /// The attempts at those problems that have no result at all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ungraded_attempts: Vec<UngradedAttempt>,
    /// One for each problem attempted, in the order of the problems.
    pub problems: Vec<ProblemStanding>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct UngradedAttempt {
    pub problem: String,
    /// Since the contest's start.
    #[serde(rename = "time_ms", with = "optional_millis")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time: Option<Duration>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub submitted_at: Option<jiff::Timestamp>,
}

/// One cell of the scoreboard.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ProblemStanding {
    pub problem: String,
    /// The path of the attempt that counts; empty if nothing was handed in, or it is frozen.
    pub path: String,
    pub verdict: Verdict,
    /// The mark that counts; `None` while it is not known.
    pub score: Option<Score>,
    pub solved: bool,
    /// Judged attempts, through the one that solved it.
    pub attempts: usize,
    /// Under ICPC rules, those of `attempts` that cost penalty minutes once it is solved. Earlier
    /// releases did not store it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rejections: Option<usize>,
    /// Attempts that could still change this cell, and whose score or time is not known.
    pub pending: usize,
    /// The minute of the attempt that counts, where times are known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub minute: Option<u64>,
    /// From the tests' score to `score`; empty where the tests alone gave it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
}

impl ProblemStanding {
    /// `None` too if nothing was handed in.
    pub fn tests_score(&self) -> Option<Score> {
        match self.steps.first() {
            None => self.score,
            Some(step) => step.score.filter(|_| step.kind == StepKind::Tests),
        }
    }

    pub fn is_set_by_hand(&self) -> bool {
        self.steps.iter().any(|it| it.kind == StepKind::SetByHand)
    }

    /// Whether a criterion of the rubric has no points yet.
    pub fn awaits_rubric(&self) -> bool {
        self.steps.iter().any(|it| it.kind.is_missing_criterion())
    }

    /// Whether the mark rests on an attempt or on a person's decision, and not on an empty folder.
    pub fn is_marked(&self) -> bool {
        !self.path.is_empty() || self.is_set_by_hand()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct EarlierChanges {
    pub graded_at: jiff::Timestamp,
    pub changes: Vec<Change>,
}

/// What a regrade changed. `None` stands for "not there".
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Change {
    Result {
        contestant: String,
        problem: String,
        before: Option<Mark>,
        after: Option<Mark>,
    },
    /// In minutes, under ICPC rules.
    Penalty {
        contestant: String,
        before: u64,
        after: u64,
    },
    Rank {
        contestant: String,
        before: usize,
        after: usize,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub verdict: Verdict,
    pub score: Option<Score>,
}
