//! What changes a mark after the tests: a teacher's adjustments, and the steps that record them.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Score;

/// A row of `adjustments.csv`, for one problem.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Adjustment {
    pub contestant: String,
    pub problem: String,
    /// As the problem's rubric spells it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub criterion: Option<String>,
    /// The points for the criterion. Without one, it replaces the mark.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Score>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub add: Option<Score>,
    /// An extension.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deadline: Option<Timestamp>,
    /// The day of an extension that may be an hour off, since the clocks may have changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset_unknown_on: Option<jiff::civil::Date>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub comment: String,
    #[serde(flatten)]
    pub place: CommentPlace,
}

/// The part of the contestant's source that a comment is about, as the teacher typed it.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct CommentPlace {
    /// It may be left out for a program of one file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// From 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
}

impl Adjustment {
    pub fn replaces_mark(&self) -> bool {
        self.score.is_some() && self.criterion.is_none()
    }

    pub fn cell(&self) -> (&str, &str) {
        (&self.contestant, &self.problem)
    }
}

/// One step from the tests' score to the mark that counts.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    #[serde(flatten)]
    pub kind: StepKind,
    /// The mark after this step; `None` while it is pending.
    pub score: Option<Score>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub comment: String,
    #[serde(flatten)]
    pub place: CommentPlace,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum StepKind {
    Tests,
    Extension {
        deadline: Timestamp,
    },
    /// It loses `percent` of its score.
    Late {
        late_seconds: u64,
        percent: f64,
    },
    /// It scores nothing.
    TooLate {
        late_seconds: u64,
    },
    /// It was never recorded, it has only a date, or the course platform says that it is late but not by how much.
    TimeUnknown,
    /// Its time or its extension may be an hour off, and that would change its mark.
    OffsetUnknown,
    /// It was made after the contest's end, and scores nothing.
    AfterEnd,
    BestPerGroup {
        /// Those that another attempt did better.
        groups: Vec<BestGroup>,
    },
    /// The points for one criterion. They lose `percent`, as the attempt that counts does.
    Rubric {
        criterion: String,
        /// `None` until they are given.
        points: Option<Score>,
        maximum: Score,
        percent: f64,
    },
    SetByHand,
    Add {
        points: Score,
    },
    Comment,
}

impl StepKind {
    pub fn is_missing_criterion(&self) -> bool {
        matches!(self, Self::Rubric { points: None, .. })
    }

    pub fn is_too_late(&self) -> bool {
        matches!(self, Self::AfterEnd | Self::TooLate { .. })
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BestGroup {
    /// Empty for the cases that are in no group.
    pub name: String,
    /// Of the attempt that the score comes from.
    pub path: String,
    /// After any late penalty.
    pub score: Score,
}
