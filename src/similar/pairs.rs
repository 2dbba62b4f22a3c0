//! Chooses the pairs to list among one problem's programs.

use rayon::prelude::*;

use super::inverted_index::InvertedIndex;
use crate::model::{SimilarPair, Similarity};

/// Of two contestants' attempts it takes the most alike pair, unless `least` is zero. `first` is
/// added to each index.
pub fn find(
    index: &InvertedIndex,
    least: Similarity,
    first: usize,
) -> impl ParallelIterator<Item = SimilarPair> {
    (index.authors.par_iter().enumerate()).flat_map_iter(move |(number, author)| {
        let others = &index.authors[number + 1..];
        let (mut every, mut best) = (Vec::new(), vec![None::<SimilarPair>; others.len()]);
        for own in author.documents.clone() {
            let shared = index.shared_weights(own);
            for (other, best) in others.iter().zip(&mut best) {
                for other in other.documents.clone() {
                    let pair = SimilarPair {
                        indices: [(first + own) as u32, (first + other) as u32],
                        similarity: index.similarity(own, other, shared[other]),
                        joins_group: false,
                    };
                    if least == Similarity::ZERO {
                        every.push(pair);
                    } else if pair.similarity >= best.map_or(least, |it| it.similarity) {
                        // Of equal pairs, the later attempts are the ones to read.
                        *best = Some(pair);
                    }
                }
            }
        }
        every.into_iter().chain(best.into_iter().flatten())
    })
}
