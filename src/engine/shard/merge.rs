//! Puts shards together into what one machine would have made of the contest.

use std::collections::HashSet;

use super::agreement::differences;
use super::{ShardFile, Survey, checks, limits};
use crate::engine::{Batch, EngineError};
use crate::model::{Problem, ProblemSummary, Shard, Verdict};

/// `survey` is of the files' [`super::scope_of`].
pub fn merge(survey: &Survey, mut files: Vec<ShardFile>) -> Result<Batch, EngineError> {
    drop_failed_attempts(&mut files);
    checks::require_one_grading(survey, &files)?;
    limits::require_same_limits(survey, &files)?;
    checks::require_same_answers(survey, &files)?;

    // Of two files for one shard the same one counts, in whatever order they are given.
    files.sort_by_cached_key(|ShardFile { shard, path }| {
        let newest_first = std::cmp::Reverse(shard.graded_at);
        (shard.share.number, newest_first, path.clone())
    });
    files.dedup_by_key(|file| file.shard.share);
    files
        .iter()
        .try_for_each(|file| checks::require_whole(survey, file))?;

    let shards = || files.iter().map(|file| &file.shard);
    let mut seen = HashSet::new();
    let mut warnings: Vec<String> = shards()
        .flat_map(|shard| &shard.warnings)
        .filter(|warning| seen.insert(*warning))
        .cloned()
        .collect();
    let processors = differences(&files, |shard| Some(shard.processor.clone()));
    warnings.extend(processors.map(|lines| {
        format!(
            "the shards ran on different processors, so a run near the time limit may pass \
             on one and fail on another:{lines}"
        )
    }));
    let first = &files[0].shard;
    let retitled = |problem: &&Problem| {
        first.problem(&problem.id).map(|summary| ProblemSummary {
            title: problem.title.clone(),
            ..summary.clone()
        })
    };
    Ok(Batch {
        sandbox: first.sandbox,
        problems: survey.problems.iter().filter_map(retitled).collect(),
        unavailable: first.unavailable.clone(),
        runs: shards().map(|shard| shard.runs).sum(),
        warnings,
        results: files
            .into_iter()
            .flat_map(|file| file.shard.entries)
            .map(|entry| entry.result)
            .collect(),
    })
}

fn judge_errors(shard: &Shard) -> usize {
    let results = shard.entries.iter().map(|entry| &entry.result);
    results
        .filter(|it| it.verdict == Verdict::JudgeError)
        .count()
}

/// A shard that lacked a toolchain and was graded again must not stand in the way of its retry.
fn drop_failed_attempts(files: &mut Vec<ShardFile>) {
    let outline = |file: &ShardFile| (file.shard.share, judge_errors(&file.shard));
    let outlines: Vec<_> = files.iter().map(outline).collect();
    files.retain(|file| {
        let (share, errors) = outline(file);
        !outlines
            .iter()
            .any(|other| other.0 == share && other.1 < errors)
    });
}
