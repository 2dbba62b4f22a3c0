//! Works out the marks of a stored grading again, under the contest's present rules. Nothing is run.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{Baseline, PartialGrading, assemble, read_problems};
use crate::error::Result;
use crate::model::{Change, Contest, Grading, PreviousGrading, Problem};

pub struct Rescored {
    pub grading: Grading,
    /// The contestants and problems that need a grading, because a submission or a
    /// problem has changed since, or a submission is new or gone.
    pub outdated: BTreeSet<(String, String)>,
}

/// Only the problems that `contest` has are kept.
pub fn rescore(contest: &Contest, mut stored: Grading) -> Result<Rescored> {
    let is_whole =
        (stored.problems.iter()).all(|old| contest.problems.iter().any(|it| it.id == old.id));
    let relisted = update_summaries(&mut stored, &contest.problems);
    if !is_whole {
        keep_problems(&mut stored, &contest.problems);
    }
    let left_open: HashSet<_> = ungraded(&stored).collect();
    // The grading has compared its results' digests, and it alone knew which of them could not be
    // compared. So that is done again only where it found a difference.
    let has_differed: HashSet<_> = left_open.iter().map(|it| &it.1).collect();
    let settled = stored
        .problems
        .iter()
        .filter(|it| !has_differed.contains(&it.id));
    let nothing_new = PartialGrading {
        sandbox: stored.sandbox,
        problems: Vec::new(),
        unavailable: settled.map(|it| (it.id.clone(), String::new())).collect(),
        results: Vec::new(),
        sources: Default::default(),
        runs: stored.runs,
        warnings: stored.run_warnings.clone().unwrap_or_default(),
    };
    // A folder that was moved away must not turn into zeros unnoticed.
    let present: HashSet<_> = contest
        .submissions
        .iter()
        .map(|it| (&it.problem, &it.path))
        .collect();
    let results = stored.results.iter();
    let changed = results
        .filter(|it| relisted.contains(&it.problem) || !present.contains(&(&it.problem, &it.path)));
    let mut outdated =
        BTreeSet::from_iter(changed.map(|it| (it.contestant.clone(), it.problem.clone())));
    let previous = PreviousGrading {
        graded_at: stored.graded_at,
        changes: stored.changes.clone(),
        earlier_changes: stored.earlier_changes.clone(),
        problems: stored.problems,
        results: stored.results,
        standings: stored.standings,
        sources: stored.sources,
    };
    let problems = read_problems(&Vec::from_iter(&contest.problems))?;
    let baseline = Baseline::new(contest, &problems, Some(previous), None);
    let mut grading = assemble(contest, nothing_new, baseline);

    grading.graded_at = stored.graded_at;
    // Ranks among fewer problems cannot be compared with the stored ones.
    grading
        .changes
        .retain(|it| is_whole || matches!(it, Change::Result { .. }));
    if grading.changes.is_empty() {
        (grading.changes, grading.earlier_changes) = (stored.changes, stored.earlier_changes);
    }
    if stored.run_warnings.is_none() {
        let mut new = std::mem::replace(&mut grading.warnings, stored.warnings);
        new.retain(|it| !grading.warnings.contains(it));
        grading.warnings.extend(new);
        grading.run_warnings = None;
    }
    outdated.retain(|(_, id)| grading.open_problems().any(|it| it.id == *id));
    outdated.extend(ungraded(&grading).filter(|it| !left_open.contains(it)));
    Ok(Rescored { grading, outdated })
}

fn ungraded(grading: &Grading) -> impl Iterator<Item = (String, String)> {
    let rows = grading.standings.iter();
    rows.flat_map(|row| (row.ungraded.iter()).map(|id| (row.contestant.clone(), id.clone())))
}

/// Drops the marks and the changes of any other problem.
fn keep_problems(grading: &mut Grading, problems: &[Problem]) {
    let kept: HashSet<_> = problems.iter().map(|it| &it.id).collect();
    for row in &mut grading.standings {
        row.problems.retain(|it| kept.contains(&it.problem));
    }
    let is_kept =
        |it: &Change| matches!(it, Change::Result { problem, .. } if kept.contains(problem));
    grading.changes.retain(is_kept);
    for earlier in &mut grading.earlier_changes {
        earlier.changes.retain(is_kept);
    }
}

/// Takes over the settings that reports show, and with which no result goes out of date. Returns
/// the problems whose unit tests must be listed again for that.
fn update_summaries(grading: &mut Grading, problems: &[Problem]) -> HashSet<String> {
    let mut relisted = HashSet::new();
    let judged: HashSet<_> = grading.results.iter().map(|it| &it.problem).collect();
    for summary in &mut grading.problems {
        let Some(problem) = problems.iter().find(|it| it.id == summary.id) else {
            continue;
        };
        summary.title.clone_from(&problem.title);
        // Unit tests have their cases and points only once a framework has listed them.
        if let Some(runner) = &problem.language_policy.test_runner {
            if (summary.rules.visibility).is_some_and(|then| then != runner.visibility) {
                summary
                    .cases
                    .iter_mut()
                    .for_each(|it| it.full_feedback = false);
                relisted.insert(summary.id.clone());
            }
            continue;
        }
        if !judged.contains(&summary.id) {
            summary.points = problem.points;
        }
        let cases: HashMap<_, _> = problem.cases.iter().map(|it| (&it.name, it)).collect();
        for case in &mut summary.cases {
            case.full_feedback = cases.get(&case.name).is_some_and(|it| it.full_feedback);
        }
    }
    relisted
}
