//! What every form of a comparison of sources says, and its JSON.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::index::Index;
use super::phrases;
use crate::model::{NotCompared, SimilarGroup, Similarities, Similarity, SubmissionResult};
use crate::text::{count, visible};

pub(super) const CAUTION: &str =
    "Alike is not copied: people who work alone can write the same code. No mark is changed.";

/// A finding's text and submissions for each group that is more than identical files.
pub(super) fn findings<'a>(
    index: &Index<'a>,
) -> impl Iterator<Item = (String, Vec<&'a SubmissionResult>)> {
    let results = index.grading.results.iter();
    let by_path: HashMap<_, _> = results.map(|it| ((&it.problem, &it.path), it)).collect();
    index.grading.similar.iter().filter_map(move |group| {
        let results = (group.paths.iter()).filter_map(|path| by_path.get(&(&group.problem, path)));
        let results: Vec<_> = results.copied().collect();
        let digests: HashSet<_> = results.iter().map(|it| it.source_digest).collect();
        let names: Vec<_> = group.contestants.iter().map(|it| index.name(it)).collect();
        let text = format!("{}; see `judge similar`", heading(group, &names));
        (digests.len() > 1).then_some((text, results))
    })
}

/// The names must be safe to show.
pub(super) fn heading(group: &SimilarGroup, names: &[String]) -> String {
    let bound = if group.pairs > 1 { "up to " } else { "" };
    let (problem, names) = (visible(&group.problem), phrases::list(names, 8));
    format!(
        "{problem}: {names} have sources that are {bound}{} alike",
        group.similarity
    )
}

pub(super) fn summary(found: &Similarities) -> String {
    let compared = count(found.compared.len(), "submission");
    let least = format!("at {} or more", found.least);
    match found.pairs.len() {
        0 => format!("Compared {compared}: no pair {least}."),
        pairs => {
            let (pairs, groups) = (count(pairs, "pair"), count(found.groups.len(), "group"));
            format!("Compared {compared}: {pairs} {least}, in {groups}.")
        }
    }
}

/// A line for each reason, safe to show.
pub(super) fn not_compared(found: &Similarities) -> Vec<String> {
    let mut by_reason = BTreeMap::<_, Vec<_>>::new();
    for it in &found.not_compared {
        (by_reason.entry(&it.reason).or_default()).push(visible(&it.path));
    }
    let line =
        |(reason, paths): (_, Vec<_>)| format!("{}: {}", phrases::list(&paths, 5), visible(reason));
    by_reason.into_iter().map(line).collect()
}

pub fn json(found: &Similarities, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Document<'a> {
        compared: usize,
        #[serde(serialize_with = "pairs")]
        pairs: &'a Similarities<'a>,
        groups: &'a [SimilarGroup],
        not_compared: &'a [NotCompared],
    }
    let document = Document {
        compared: found.compared.len(),
        pairs: found,
        groups: &found.groups,
        not_compared: &found.not_compared,
    };
    let mut out = io::BufWriter::with_capacity(1 << 16, out);
    serde_json::to_writer(&mut out, &document)?;
    writeln!(out).and_then(|()| out.flush())
}

/// They are written one by one, since there may be millions.
fn pairs<S: Serializer>(found: &Similarities, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Pair<'a> {
        problem: &'a str,
        paths: [&'a str; 2],
        contestants: [&'a str; 2],
        similarity: Similarity,
    }
    serializer.collect_seq(found.pairs.iter().map(|pair| {
        let both = found.submissions(pair);
        Pair {
            problem: &both[0].problem,
            paths: both.map(|it| &*it.path),
            contestants: both.map(|it| &*it.contestant),
            similarity: pair.similarity,
        }
    }))
}
