//! A contest folder, loaded and checked.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::units::optional_millis;
use super::{Adjustment, Deadline, Languages, Problem, Program};

#[derive(Debug, Clone)]
pub struct Contest {
    pub root: PathBuf,
    pub title: String,
    pub rules: Rules,
    pub languages: Languages,
    /// Sorted by id.
    pub problems: Vec<Problem>,
    /// Sorted by id; includes those who handed in nothing.
    pub contestants: Vec<Contestant>,
    /// Sorted by contestant, problem, time and path.
    pub submissions: Vec<Submission>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Rules {
    pub ranking: Ranking,
    /// `ranking` is not set, as in a course. Pages then list people by name, and show no ranks.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unranked: bool,
    /// What a rejected attempt costs under ICPC rules.
    pub penalty_minutes: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<jiff::Timestamp>,
    /// Times are shown in it, or else in UTC.
    #[serde(with = "jiff::fmt::serde::tz::optional")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_zone: Option<jiff::tz::TimeZone>,
    /// From this long after the start, attempts do not count.
    #[serde(rename = "duration_ms", with = "optional_millis")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub duration: Option<Duration>,
    /// From this long after the start, public reports show attempts as pending.
    #[serde(rename = "freeze_ms", with = "optional_millis")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub freeze: Option<Duration>,
    #[serde(default, skip_serializing_if = "AttemptRule::is_best")]
    pub attempt: AttemptRule,
    /// Sorted by contestant and problem, and then in the order of their rows.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub adjustments: Vec<Adjustment>,
}

impl Rules {
    pub fn adjustments_of(&self, contestant: &str, problem: &str) -> &[Adjustment] {
        let (all, cell) = (&self.adjustments, (contestant, problem));
        let first = all.partition_point(|it| it.cell() < cell);
        &all[first..all.partition_point(|it| it.cell() <= cell)]
    }

    /// The row with the latest deadline.
    pub fn extension_of(&self, contestant: &str, problem: &str) -> Option<&Adjustment> {
        let own = self.adjustments_of(contestant, problem).iter();
        own.filter(|it| it.deadline.is_some())
            .max_by_key(|it| it.deadline)
    }

    /// Whether the time since the start decides anything.
    pub fn has_clock(&self) -> bool {
        self.ranking == Ranking::Icpc || self.duration.is_some() || self.freeze.is_some()
    }

    /// Whether a mark depends on when an attempt was made, at a problem with this deadline.
    pub fn needs_times(&self, deadline: Option<Deadline>) -> bool {
        self.ranking == Ranking::Icpc || self.duration.is_some() || deadline.is_some()
    }

    /// An attempt without a time may have been made after the freeze.
    pub fn is_frozen(&self, time: Option<Duration>) -> bool {
        (self.freeze).is_some_and(|freeze| time.is_none_or(|time| time >= freeze))
    }
}

/// Which of a contestant's attempts at a problem give the mark.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AttemptRule {
    #[default]
    Best,
    Last,
    /// The IOI's rule: each group's best score over all attempts.
    BestPerGroup,
}

impl AttemptRule {
    pub fn is_best(&self) -> bool {
        *self == Self::Best
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ranking {
    #[default]
    Points,
    Icpc,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Contestant {
    /// The name of their folder under `submissions/`.
    pub id: String,
    /// For display; the id unless `contestants.csv` gives another.
    pub name: String,
    /// What the course platform calls them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lms_id: Option<String>,
    /// The files and folders of theirs that are part of no submission.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub not_judged: Vec<NotJudged>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct NotJudged {
    /// Relative to the contest, with `/`.
    pub path: String,
    pub reason: String,
}

impl Contestant {
    /// Someone of whom only the id is known.
    pub fn with_id(id: &str) -> Self {
        Self {
            id: id.into(),
            name: id.into(),
            lms_id: None,
            not_judged: Vec::new(),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Submission {
    pub contestant: String,
    pub problem: String,
    /// Relative to the contest, with `/`.
    pub path: String,
    /// Since the contest's start, where that is known.
    pub time: Option<Duration>,
    /// When it was handed in, where that is known.
    pub submitted_at: Option<jiff::Timestamp>,
    /// The course platform says that it was handed in late.
    pub flagged_late: bool,
    /// The contest records its attempts, and this version is not among them.
    pub unrecorded: bool,
    /// The day of a time that may be an hour off, since the clocks may have changed.
    pub offset_unknown_on: Option<jiff::civil::Date>,
    /// It may have been handed in at any time on that day.
    pub date_only: bool,
    pub program: Result<Program, InvalidSubmission>,
}

/// Why a submission cannot be built at all.
#[derive(Debug, Clone)]
pub struct InvalidSubmission {
    pub language: Option<String>,
    pub reason: String,
    /// True for an excluded language or a folder without sources (CE); false where the host could
    /// not read it (JE).
    pub contestants_fault: bool,
}
