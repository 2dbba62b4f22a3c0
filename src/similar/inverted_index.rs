//! Who has each fingerprint among one problem's programs, and what it so weighs.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use rayon::prelude::*;

use super::fingerprints::Fingerprint;
use super::weights;
use crate::model::Similarity;

pub struct Document<'a> {
    pub contestant: &'a str,
    pub syntax: &'static str,
    /// No two are equal.
    pub fingerprints: Vec<Fingerprint>,
}

pub struct Author {
    /// Their attempts, earliest first.
    pub documents: Range<usize>,
    syntaxes: HashSet<&'static str>,
}

/// A fingerprint that several authors have.
struct Posting {
    fingerprint: Fingerprint,
    syntax: &'static str,
    weight: u32,
    /// In their order.
    documents: Box<[u32]>,
    /// The other documents, where they are fewer. It makes a skeleton that all have cost no time.
    lacking: Option<Box<[u32]>>,
}

/// What the index knows of a document.
struct Entry {
    author: usize,
    syntax: &'static str,
    /// How many of its fingerprints no other author has.
    unshared: u32,
    /// The others, as indices into the postings.
    shared: Vec<u32>,
    /// The weight of them all.
    total: u32,
    least_total: u32,
}

pub struct InvertedIndex {
    pub authors: Vec<Author>,
    entries: Vec<Entry>,
    postings: Vec<Posting>,
}

impl InvertedIndex {
    /// A contestant's documents must be next to each other.
    pub fn new(documents: Vec<Document>) -> Self {
        let mut index = Self::unweighted(documents);
        index.weigh(&vec![1.0; index.authors.len()]);
        let last_attempts: Vec<_> = (index.authors.iter().map(|it| it.documents.end - 1)).collect();
        let votes = last_attempts.par_iter().map(|&own| {
            let shared = index.shared_weights(own);
            let is_copy = |&&other: &&usize| {
                other == own || weights::is_near_copy(shared[other], index.totals(own, other))
            };
            weights::vote(last_attempts.iter().filter(is_copy).count())
        });
        index.weigh(&votes.collect::<Vec<_>>());
        index
    }

    fn unweighted(documents: Vec<Document>) -> Self {
        let (mut authors, mut entries) = (Vec::new(), Vec::new());
        for own in documents.chunk_by(|a, b| a.contestant == b.contestant) {
            let first = entries.len();
            entries.extend(own.iter().map(|it| Entry {
                author: authors.len(),
                unshared: it.fingerprints.len() as u32,
                shared: Vec::new(),
                total: 0,
                least_total: 0,
                syntax: it.syntax,
            }));
            authors.push(Author {
                documents: first..entries.len(),
                syntaxes: own.iter().map(|it| it.syntax).collect(),
            });
        }
        let mut all = Vec::with_capacity(documents.iter().map(|it| it.fingerprints.len()).sum());
        for (document, number) in documents.into_iter().zip(0u32..) {
            all.extend(document.fingerprints.into_iter().map(|it| (it, number)));
        }
        all.par_sort_unstable();
        let mut postings = Vec::new();
        for holders in all.chunk_by(|a, b| a.0 == b.0) {
            let [first, last] = [0, holders.len() - 1].map(|it| holders[it].1 as usize);
            if entries[first].author != entries[last].author {
                for &(_, document) in holders {
                    let entry = &mut entries[document as usize];
                    entry.shared.push(postings.len() as u32);
                    entry.unshared -= 1;
                }
                let documents: Box<[u32]> = holders.iter().map(|it| it.1).collect();
                let lacking =
                    (0..entries.len() as u32).filter(|it| documents.binary_search(it).is_err());
                postings.push(Posting {
                    fingerprint: holders[0].0,
                    syntax: entries[first].syntax,
                    weight: 0,
                    lacking: (documents.len() > entries.len() / 2).then(|| lacking.collect()),
                    documents,
                });
            }
        }
        Self {
            authors,
            entries,
            postings,
        }
    }

    /// `votes` has one for each author.
    fn weigh(&mut self, votes: &[f64]) {
        // What is usual in a language is not rare because few use that language.
        let mut classes = HashMap::<_, f64>::new();
        for (author, vote) in self.authors.iter().zip(votes) {
            (author.syntaxes.iter()).for_each(|it| *classes.entry(*it).or_default() += vote);
        }
        let author = |document: &u32| self.entries[*document as usize].author;
        for posting in &mut self.postings {
            let holders = posting.documents.chunk_by(|a, b| author(a) == author(b));
            let holders = holders.map(|own| votes[author(&own[0])]).sum();
            posting.weight = weights::weight(holders, classes[posting.syntax]);
        }
        for entry in &mut self.entries {
            let shared = (entry.shared.iter()).map(|&it| self.postings[it as usize].weight);
            entry.total = entry.unshared * weights::FULL + shared.sum::<u32>();
            entry.least_total = weights::least_total(classes[entry.syntax]);
        }
    }

    /// For each document of another author, the weight of what it shares with this one.
    pub fn shared_weights(&self, own: usize) -> Vec<u32> {
        let postings = (self.entries[own].shared.iter()).map(|&it| &self.postings[it as usize]);
        let most_have = postings.clone().filter(|it| it.lacking.is_some());
        let mut shared = vec![most_have.map(|it| it.weight).sum(); self.entries.len()];
        for posting in postings {
            let (documents, change) = match &posting.lacking {
                Some(lacking) => (lacking, -(posting.weight as i32)),
                None => (&posting.documents, posting.weight as i32),
            };
            for &other in documents {
                let sum: &mut u32 = &mut shared[other as usize];
                *sum = sum.wrapping_add_signed(change);
            }
        }
        shared
    }

    pub fn similarity(&self, own: usize, other: usize, shared: u32) -> Similarity {
        weights::similarity(
            shared,
            self.totals(own, other),
            self.entries[own].least_total,
        )
    }

    fn totals(&self, left: usize, right: usize) -> [u32; 2] {
        [self.entries[left].total, self.entries[right].total]
    }

    /// The fingerprints that much of the class has.
    pub fn common(&self) -> HashSet<Fingerprint> {
        let common = (self.postings.iter()).filter(|it| it.weight < weights::COMMON);
        common.map(|it| it.fingerprint).collect()
    }
}
