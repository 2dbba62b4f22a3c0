//! Finds the runs of statements that two programs share, to be marked for a reader.

use std::collections::{HashMap, HashSet, VecDeque};

use super::fingerprints::{self, Fingerprint};
use super::sources::Sources;
use crate::language::{Statement, normal_form};
use crate::model::{MarkedFile, MatchedRange};

/// How many equal statements are tried as the start of a passage. It keeps the time linear.
const MOST_STARTS: usize = 32;

struct Passage {
    starts: [usize; 2],
    length: usize,
}

pub fn marked(
    pair: [Sources; 2],
    used_outside: &HashSet<String>,
    is_common: impl Fn(&Fingerprint) -> bool,
) -> [Vec<MarkedFile>; 2] {
    let statements = (pair.each_ref()).map(|it| normal_form(&it.outlines, used_outside));
    let [left, right] = [0, 1].map(|it| fingerprints::of(pair[it].syntax, &statements[it]));
    let right: HashSet<_> = right.iter().map(|it| it.fingerprint).collect();
    let rare =
        (left.iter()).filter(|it| right.contains(&it.fingerprint) && !is_common(&it.fingerprint));
    let rare: HashSet<_> = rare.map(|it| it.statement).collect();

    let mut marks = (pair.each_ref()).map(|it| vec![Vec::new(); it.outlines.len()]);
    let mut number = 0;
    for Passage { starts, length } in passages(&statements) {
        let is_rare = |offset| rare.contains(&(starts[0] + offset));
        number += usize::from((0..length).any(is_rare));
        for (side, offset) in (0..length).flat_map(|offset| [(0, offset), (1, offset)]) {
            let statement = &statements[side][starts[side] + offset];
            marks[side][statement.file].push(MatchedRange {
                bytes: statement.range.clone(),
                passage: is_rare(offset).then_some(number),
            });
        }
    }
    let files = |sources: Sources, marks: Vec<Vec<MatchedRange>>| {
        let files = sources.names.into_iter().zip(sources.outlines).zip(marks);
        let file = files.map(|((name, outline), mut marks)| {
            marks.retain(|it| !it.bytes.is_empty());
            marks.sort_by_key(|it| it.bytes.start);
            let text = outline.source;
            MarkedFile { name, text, marks }
        });
        file.collect()
    };
    let ([left, right], [left_marks, right_marks]) = (pair, marks);
    [files(left, left_marks), files(right, right_marks)]
}

/// In the first program's order. Long passages are taken first, so that a statement that is found
/// everywhere does not break one up.
fn passages(statements: &[Vec<Statement>; 2]) -> Vec<Passage> {
    let shapes = |all: &Vec<Statement>| {
        Vec::from_iter(all.iter().map(|it| Some(fingerprints::shape(&it.words))))
    };
    // A statement becomes `None` when a passage takes it.
    let [mut left, mut right] = statements.each_ref().map(shapes);
    let mut places = HashMap::<_, VecDeque<_>>::new();
    for (index, &shape) in right.iter().enumerate() {
        places.entry(shape).or_default().push_back(index);
    }
    let mut found = Vec::new();
    for shortest in [8, 3, 1] {
        for start in 0..left.len() {
            let Some(places) = places.get_mut(&left[start]) else {
                continue;
            };
            while places.front().is_some_and(|&it| right[it].is_none()) {
                places.pop_front();
            }
            let passage = |&other: &usize| {
                let both = left[start..].iter().zip(&right[other..]);
                Passage {
                    starts: [start, other],
                    length: both.take_while(|(a, b)| a.is_some() && a == b).count(),
                }
            };
            let tried = places.iter().take(MOST_STARTS).rev().map(passage);
            if let Some(longest) =
                (tried.max_by_key(|it| it.length)).filter(|it| it.length >= shortest)
            {
                left[start..][..longest.length].fill(None);
                right[longest.starts[1]..][..longest.length].fill(None);
                found.push(longest);
            }
        }
    }
    found.sort_by_key(|it| it.starts);
    found
}
