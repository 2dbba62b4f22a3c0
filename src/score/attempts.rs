//! Chooses among one contestant's attempts at a problem.

use std::cmp::Reverse;

use super::lateness::{DAY, lateness, penalised};
use crate::model::{
    BestGroup, Group, Member, ProblemSummary, Rules, Score, ScoreRule, StepKind, SubmissionResult,
};

/// A result, and what its time makes of it.
pub(super) struct Attempt<'a> {
    pub result: &'a SubmissionResult,
    pub lateness: Option<StepKind>,
    /// After any late penalty; `None` if the score or the penalty is not known.
    pub mark: Option<Score>,
    /// The late penalty, in percent.
    pub penalty: f64,
}

impl<'a> Attempt<'a> {
    pub fn new(rules: &Rules, problem: &ProblemSummary, result: &'a SubmissionResult) -> Self {
        let lateness = lateness(rules, problem, result);
        let (mark, penalty) = match lateness {
            None => (result.score, 0.0),
            Some(StepKind::Late { percent, .. }) => {
                (result.score.map(|it| penalised(it, percent)), percent)
            }
            Some(StepKind::TimeUnknown | StepKind::OffsetUnknown) => (None, 0.0),
            Some(_) => (Some(Score::ZERO), 100.0),
        };
        Self {
            result,
            lateness,
            mark,
            penalty,
        }
    }

    pub fn counts(&self) -> bool {
        !self.lateness.as_ref().is_some_and(StepKind::is_too_late)
    }

    pub fn is_solved(&self) -> bool {
        self.result.solved && self.counts() && self.mark.is_some()
    }

    pub fn is_timed(&self) -> bool {
        self.result.time.is_some() || self.result.submitted_at.is_some()
    }

    /// Whether it has a date alone, and `other` has a time of that day.
    pub fn may_follow(&self, other: &Self) -> bool {
        let times = self.result.submitted_at.zip(other.result.submitted_at);
        let gap = times.map(|(own, others)| others.duration_since(own).unsigned_abs());
        self.result.date_only && !other.result.date_only && gap.is_some_and(|it| it < DAY)
    }
}

/// The first attempt to reach the best mark or, where none earned anything, the latest.
/// `by_hand` are the rubric's points, which lose the same late penalty.
pub(super) fn best<'a, 'b>(judged: &[&'b Attempt<'a>], by_hand: Score) -> Option<&'b Attempt<'a>> {
    // A late solution may be worth less than a punctual attempt that fails a case.
    let by_mark = judged.iter().any(|it| it.penalty > 0.0);
    let mark = |it: &Attempt| match by_mark {
        true => it
            .mark
            .map(|mark| (mark + penalised(by_hand, it.penalty)).settled()),
        false => it.mark,
    };
    let best = (judged.iter().copied())
        .filter(|it| it.is_solved() || mark(it) > Some(Score::ZERO))
        .min_by_key(|it| Reverse((it.is_solved() && !by_mark, mark(it), it.is_solved())));
    best.or(judged.last().copied())
}

/// The sum of each group's best score.
pub(super) struct GroupUnion {
    pub score: Score,
    /// What it would be with no late penalty.
    pub unpenalised: Score,
    /// The groups in which another attempt beats the one that counts.
    pub groups: Vec<BestGroup>,
}

/// `None` unless the attempts together earn more than `counted`, the best of them, does alone.
pub(super) fn best_per_group(
    problem: &ProblemSummary,
    counted: &Attempt,
    judged: &[&Attempt],
) -> Option<GroupUnion> {
    let names = &problem.rules.groups;
    // The cases that are in no group make one more part.
    let parts = |attempt: &Attempt| {
        let groups = &attempt.result.groups;
        let score = |name: &String| Some(groups.iter().find(|it| it.name == *name)?.score);
        let mut scores: Vec<Score> = names.iter().map(score).collect::<Option<_>>()?;
        scores.push(attempt.result.score? - scores.iter().copied().sum());
        Some(scores)
    };
    // The attempt that counts comes first, so that it wins a tie.
    let all = [counted].into_iter().chain(judged.iter().copied());
    let all: Vec<_> = all.filter_map(|it| Some((it, parts(it)?))).collect();
    let mut union = GroupUnion {
        score: Score::ZERO,
        unpenalised: Score::ZERO,
        groups: Vec::new(),
    };
    for (at, name) in names.iter().chain([&String::new()]).enumerate() {
        let marks = all.iter().map(|(attempt, parts)| {
            let mark = penalised(parts[at], attempt.penalty);
            (mark, parts[at], &attempt.result.path)
        });
        let (score, unpenalised, path) = marks.min_by_key(|it| Reverse(it.0))?;
        union.score = (union.score + score).settled();
        union.unpenalised = union.unpenalised + unpenalised;
        if *path != counted.result.path {
            let (name, path) = (name.clone(), path.clone());
            union.groups.push(BestGroup { name, path, score });
        }
    }
    (Some(union.score) > counted.mark).then_some(union)
}

/// The names of the innermost groups whose scores are simply added up to that of `root`.
pub fn summed_groups(root: &Group) -> Vec<String> {
    let is_ignored = |it: &&Member| matches!(it, Member::Group(group) if group.ignored);
    let members: Vec<_> = root.members.iter().filter(|it| !is_ignored(it)).collect();
    let adds = match root.score {
        _ if root.scale.is_some() || root.grader_args.is_some() => false,
        ScoreRule::Sum => true,
        ScoreRule::AllOrNothing(_) => false,
        _ => members.len() == 1,
    };
    let mut names = Vec::new();
    for member in members.into_iter().filter(|_| adds) {
        if let Member::Group(group) = member {
            let inner = summed_groups(group);
            let has_cases = group.members.iter().any(|it| it.case().is_some());
            if group.name.is_empty() || !(has_cases || inner.is_empty()) {
                names.extend(inner);
            } else {
                names.push(group.name.clone());
            }
        }
    }
    names
}
