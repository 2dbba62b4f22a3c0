//! How cases' results add up to a submission's: a tree of groups.

use serde::{Deserialize, Serialize};

use super::{Case, CheckerScore, Score};

#[derive(Debug, Clone, Default, Serialize)]
pub struct Group {
    /// The folder's path among the tests; empty for the root and for groups that only organise.
    pub name: String,
    /// In the order of judging: a group comes after those it requires.
    pub members: Vec<Member>,
    /// The members after the first one that fails are skipped.
    pub stop_at_failure: bool,
    /// Unless every case of these groups passed, this one is skipped and scores nothing.
    pub requires: Vec<String>,
    pub verdict: VerdictRule,
    /// One accepted member makes the group accepted.
    pub accept_if_any: bool,
    pub score: ScoreRule,
    /// Judged and shown, but left out of its parent's verdict and score.
    pub ignored: bool,
    /// The least and the most that a checker's scores may add up to in an accepted group.
    pub range: Option<(f64, f64)>,
    /// Multiplies its score. Its cases are then worth 1, and can be in other groups too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<Score>,
    /// None of its cases earns a larger share than the least in the groups that it requires.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub capped: bool,
    /// The problem's `grader` is run with these, in place of `verdict` and `score`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grader_args: Option<Vec<String>>,
}

/// Whether a checker's higher score or its lower one is the better.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Objective {
    #[default]
    Max,
    Min,
}

#[derive(Debug, Clone, Serialize)]
pub enum Member {
    /// An index into the problem's cases.
    Case(usize),
    Group(Group),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize)]
pub enum VerdictRule {
    /// The failure that comes first in case order.
    #[default]
    FirstFailure,
    /// Worst first: JE, RTE, MLE, TLE, OLE, WA.
    WorstFailure,
    AlwaysAccept,
}

/// Applied to the members that were judged; with none, the score is zero.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize)]
pub enum ScoreRule {
    #[default]
    Sum,
    Average,
    Min,
    Max,
    Product,
    /// These points if every member is accepted, else none.
    AllOrNothing(Score),
}

impl Group {
    /// Whether the first case to fail gives the verdict, whatever the later ones do.
    pub fn is_decided_by_first_failure(&self) -> bool {
        let is_decided = |member: &Member| match member {
            Member::Case(_) => true,
            Member::Group(inner) => inner.ignored || inner.is_decided_by_first_failure(),
        };
        self.verdict == VerdictRule::FirstFailure
            && !self.accept_if_any
            && self.grader_args.is_none()
            && self.members.iter().all(is_decided)
    }
}

impl Member {
    pub fn case(&self) -> Option<usize> {
        match self {
            Self::Case(index) => Some(*index),
            Self::Group(_) => None,
        }
    }
}

impl ScoreRule {
    fn apply(self, scores: &[Score], all_accepted: bool) -> Score {
        let each = || scores.iter().copied();
        match self {
            _ if scores.is_empty() => Score::ZERO,
            Self::Sum => each().sum(),
            Self::Average => each().sum::<Score>().times(1.0 / scores.len() as f64),
            Self::Min => each().min().unwrap_or_default(),
            Self::Max => each().max().unwrap_or_default(),
            Self::Product => Score::new(each().map(Score::exact).product()),
            Self::AllOrNothing(points) if all_accepted => points,
            Self::AllOrNothing(_) => Score::ZERO,
        }
    }
}

impl Group {
    /// Its score with every case accepted; `None` where a checker's points have no bound.
    pub fn best_score(&self, cases: &[Case]) -> Option<Score> {
        if self.grader_args.is_some() {
            return self
                .range
                .map(|(_, high)| high)
                .filter(|it| it.is_finite())
                .map(Score::new);
        }
        if let ScoreRule::AllOrNothing(points) = self.score {
            return Some(points);
        }
        let mut scores = Vec::new();
        for member in &self.members {
            match member {
                Member::Case(index)
                    if cases[*index].scoring.checker_score == CheckerScore::Required =>
                {
                    return None;
                }
                Member::Case(index) => scores.push(cases[*index].scoring.accepted),
                Member::Group(inner) if inner.ignored => {}
                Member::Group(inner) => scores.push(inner.best_score(cases)?),
            }
        }
        Some(self.combine(&scores, true))
    }

    /// Its score, given those of its members.
    pub fn combine(&self, scores: &[Score], all_accepted: bool) -> Score {
        let score = self.score.apply(scores, all_accepted);
        self.scale.map_or(score, |scale| scale.times(score.exact()))
    }

    /// Its own name and those of all groups beneath it.
    pub fn names(&self) -> Vec<&str> {
        let of_member = |member| match member {
            &Member::Case(_) => Vec::new(),
            Member::Group(group) => group.names(),
        };
        let own = Some(self.name.as_str()).filter(|name| !name.is_empty());
        own.into_iter()
            .chain(self.members.iter().flat_map(of_member))
            .collect()
    }
}
