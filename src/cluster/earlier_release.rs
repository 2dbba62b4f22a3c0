//! Shards of an earlier release, which may have taken other files for submissions than this one does.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::ShardFile;
use crate::grade::{Fingerprints, legacy_fingerprints};
use crate::judge::PreparedProblem;
use crate::model::{Contest, Digest, ShardEntry, Submission};
use crate::program::pending;
use crate::store::keys;

fn entries(files: &[ShardFile]) -> impl Iterator<Item = &ShardEntry> {
    files.iter().flat_map(|file| &file.shard.entries)
}

/// The submissions that they graded, which are then merged in place of today's. `None` for shards
/// of this release, and for a set that is not whole. There is at least one file.
pub fn graded_submissions(contest: &Contest, files: &[ShardFile]) -> Option<Vec<Submission>> {
    let first = Some(&files[0].shard).filter(|it| it.rules < keys::RULES_VERSION)?;
    let graded = entries(files).map(|it| ((&it.result.problem, &it.result.path), it));
    let graded = BTreeMap::from_iter(graded);
    let mut digests = Vec::from_iter(graded.values().map(|it| it.submission));
    digests.sort_unstable();
    if keys::joint_fingerprint(&digests) != first.made_from.submissions {
        return None;
    }
    let today = contest
        .submissions
        .iter()
        .map(|it| ((&it.problem, &it.path), it));
    let today = HashMap::<_, _>::from_iter(today);
    let submission = |(place @ (problem, path), entry): ((&String, &String), &ShardEntry)| {
        let is_here = contest.problems.iter().any(|it| it.id == *problem);
        (is_here && first.scope.has_problem(problem)).then_some(())?;
        Some(today.get(&place).map_or_else(
            || Submission {
                contestant: entry.result.contestant.clone(),
                problem: problem.clone(),
                path: path.clone(),
                time: None,
                submitted_at: None,
                flagged_late: false,
                unrecorded: false,
                date_only: false,
                offset_unknown_on: None,
                program: Err(pending("it is no submission now".into(), "unknown")),
            },
            |&it| it.clone(),
        ))
    };
    graded.into_iter().map(submission).collect()
}

/// What stands in for today's fingerprints, where the shards have others.
pub fn their_fingerprints<'a>(
    contest: &Contest,
    problems: &[PreparedProblem],
    submissions: &[&'a Submission],
    files: &[ShardFile],
) -> Option<Fingerprints<'a>> {
    let rules = files[0].shard.rules;
    let [mut chosen, other] = legacy_fingerprints(
        rules,
        contest,
        problems,
        &Vec::from_iter(&files[0].shard.problems),
        submissions,
    )?;
    let stored: HashSet<Digest> = entries(files).map(|it| it.submission).collect();
    for (place, digest) in other.submissions {
        if stored.contains(&digest) {
            chosen.submissions.insert(place, digest);
        }
    }
    Some(chosen)
}
