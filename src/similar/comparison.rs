//! Compares a contest's submissions, one problem at a time.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use super::fingerprints::{self, Fingerprint};
use super::inverted_index::{Document, InvertedIndex};
use super::skeleton::Skeleton;
use super::sources::Sources;
use super::{groups, pairs, passages, sources};
use crate::language::normal_form;
use crate::model::{
    Contest, Languages, MarkedFile, NotCompared, Problem, SimilarPair, Similarities, Similarity,
    Submission,
};

/// How many submissions are read at once by each thread.
const BATCH: usize = 16;

pub struct Comparison<'a> {
    pub found: Similarities<'a>,
    /// By problem: the jury's code, and what much of the class has.
    discounted: HashMap<&'a str, (Skeleton, HashSet<Fingerprint>)>,
}

impl<'a> Comparison<'a> {
    pub fn new(
        contest: &'a Contest,
        least: Similarity,
        is_wanted: impl Fn(&Submission) -> bool,
    ) -> Self {
        let mut comparison = Self {
            found: Similarities {
                least,
                compared: Vec::new(),
                pairs: Vec::new(),
                groups: Vec::new(),
                group_of: Vec::new(),
                not_compared: Vec::new(),
            },
            discounted: HashMap::new(),
        };
        for problem in &contest.problems {
            let own =
                (contest.submissions.iter()).filter(|it| it.problem == problem.id && is_wanted(it));
            comparison.add(problem, own.collect(), &contest.languages);
        }
        let found = &mut comparison.found;
        (found.pairs).par_sort_unstable_by_key(|it| (Reverse(it.similarity), it.indices));
        (found.groups, found.group_of) = groups::find(&found.compared, &mut found.pairs);
        comparison
    }

    fn add(&mut self, problem: &'a Problem, submissions: Vec<&'a Submission>, known: &Languages) {
        let languages = submissions
            .iter()
            .filter_map(|it| it.program.as_ref().ok()?.language());
        let skeleton = Skeleton::of(problem, &Vec::from_iter(languages.map(|it| &**it)), known);
        let read = submissions.par_chunks(BATCH).flat_map_iter(|batch| {
            let sources = batch.iter().zip(sources::of_submissions(batch));
            sources.map(|(submission, sources)| document(submission, sources, &skeleton))
        });
        let read: Vec<_> = read.collect();
        let (found, mut documents) = (&mut self.found, Vec::new());
        let first = found.compared.len();
        for (submission, (document, reasons)) in submissions.into_iter().zip(read) {
            found
                .compared
                .extend(document.is_some().then_some(submission));
            documents.extend(document);
            (found.not_compared).extend(reasons.into_iter().map(|reason| NotCompared {
                problem: problem.id.clone(),
                path: submission.path.clone(),
                reason,
            }));
        }
        let index = InvertedIndex::new(documents);
        found
            .pairs
            .par_extend(pairs::find(&index, found.least, first));
        (self.discounted).insert(&problem.id, (skeleton, index.common()));
    }

    /// Both sources with what they share. They are read again, so `None` if one has gone.
    pub fn side_by_side(&self, pair: &SimilarPair) -> Option<[Vec<MarkedFile>; 2]> {
        let both = self.found.submissions(pair);
        let (skeleton, common) = &self.discounted[&*both[0].problem];
        let mut sources = sources::of_submissions(&both);
        let (left, right) = (sources.next()?, sources.next()?);
        let is_common =
            |it: &Fingerprint| common.contains(it) || skeleton.fingerprints.contains(it);
        Some(passages::marked(
            [left.ok()?, right.ok()?],
            &skeleton.names,
            is_common,
        ))
    }
}

/// With the reasons why it, or a part of it, is not compared.
fn document<'a>(
    submission: &'a Submission,
    sources: Result<Sources, String>,
    skeleton: &Skeleton,
) -> (Option<Document<'a>>, Vec<String>) {
    let sources = match sources {
        Ok(sources) => sources,
        Err(reason) => return (None, vec![reason]),
    };
    let statements = normal_form(&sources.outlines, &skeleton.names);
    let all = fingerprints::of(sources.syntax, &statements);
    let own =
        (all.iter().map(|it| it.fingerprint)).filter(|it| !skeleton.fingerprints.contains(it));
    let document = Document {
        contestant: &submission.contestant,
        syntax: sources.syntax,
        fingerprints: own.collect(),
    };
    (Some(document), sources.left_out)
}
