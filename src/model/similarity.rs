//! Which submissions have sources that are alike.

use std::fmt;
use std::ops::Range;

use serde::{Serialize, Serializer};

use super::Submission;

/// From 0 to 1, in steps of a ten-thousandth.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Similarity(u16);

impl Similarity {
    pub const ZERO: Self = Self(0);
    const STEPS: f64 = 10_000.0;

    pub const fn new(fraction: f64) -> Self {
        Self((fraction.clamp(0.0, 1.0) * Self::STEPS + 0.5) as u16)
    }

    pub fn fraction(self) -> f64 {
        f64::from(self.0) / Self::STEPS
    }
}

/// Rounded down, so that 100% means that nothing differs.
impl fmt::Display for Similarity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}%", self.0 / 100))
    }
}

impl Serialize for Similarity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(self.fraction())
    }
}

/// What `judge similar` found.
#[derive(Debug)]
pub struct Similarities<'a> {
    pub least: Similarity,
    /// The submissions that were compared.
    pub compared: Vec<&'a Submission>,
    /// Most alike first.
    pub pairs: Vec<SimilarPair>,
    /// In the order of their first pairs.
    pub groups: Vec<SimilarGroup>,
    /// For each compared submission that is in a pair, the index of its group.
    pub group_of: Vec<Option<usize>>,
    pub not_compared: Vec<NotCompared>,
}

impl<'a> Similarities<'a> {
    pub fn submissions(&self, pair: &SimilarPair) -> [&'a Submission; 2] {
        pair.indices.map(|it| self.compared[it as usize])
    }

    /// For each group, at most this many of its pairs, most alike first.
    pub fn pairs_by_group(&self, most: usize) -> Vec<Vec<&SimilarPair>> {
        let mut lists = vec![Vec::new(); self.groups.len()];
        for pair in &self.pairs {
            let list = self.group_of[pair.indices[0] as usize].map(|it| &mut lists[it]);
            if let Some(list) = list.filter(|it| it.len() < most) {
                list.push(pair);
            }
        }
        lists
    }
}

/// It is small, since a contest may have millions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SimilarPair {
    /// Into [`Similarities::compared`].
    pub indices: [u32; 2],
    pub similarity: Similarity,
    /// No pairs that are more alike lead from one of its contestants to the other.
    pub joins_group: bool,
}

/// The submissions to one problem by contestants whom a chain of pairs connects.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct SimilarGroup {
    pub problem: String,
    pub contestants: Vec<String>,
    pub paths: Vec<String>,
    /// That of its most alike pair.
    pub similarity: Similarity,
    /// How many it has.
    pub pairs: usize,
}

/// A submission, or a file of one.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct NotCompared {
    pub problem: String,
    pub path: String,
    pub reason: String,
}

/// A source, with the parts that the other submission of a pair has too.
#[derive(Debug)]
pub struct MarkedFile {
    pub name: String,
    pub text: Vec<u8>,
    /// In their order. They do not overlap.
    pub marks: Vec<MatchedRange>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct MatchedRange {
    pub bytes: Range<usize>,
    /// From 1, and the same on both sides. What the jury's code or much of the class has gets none.
    pub passage: Option<usize>,
}
