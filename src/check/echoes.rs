//! Finds the numbers that a sentence only repeats, as `2 times 21 is 42` does all but the last.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::language::PrintedText;
use crate::text::has_letter;

const MOST_TEXTS: usize = 50;

static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[0-9]+(?:\.[0-9]+)?").expect("the pattern is valid"));

#[derive(Default)]
pub struct Echoes {
    pub certain: Vec<Range<usize>>,
    /// Where any number of a line may be its result, as in `3 is larger than 9`: all but the last.
    pub heads: Vec<Range<usize>>,
    /// Of such lines, all but the first.
    pub tails: Vec<Range<usize>>,
    /// Where a sentence may quote a number: those of the source, and each of the input once.
    pub quotes: Vec<Range<usize>>,
}

/// The same for `4` and `4.0`.
fn value(number: &[u8]) -> Option<u64> {
    Some(str::from_utf8(number).ok()?.parse::<f64>().ok()?.to_bits())
}

/// Where the output has a number together with the source's own words, as `Sum of 2 numbers`.
fn worded(output: &[u8], texts: &[PrintedText]) -> Vec<Range<usize>> {
    let parts = texts.iter().flat_map(|it| &it.parts);
    let parts = parts.filter(|it| NUMBER.is_match(it) && value(it.trim_ascii()).is_none());
    let mut places = Vec::new();
    for part in parts.take(MOST_TEXTS) {
        places.extend(memchr::memmem::find_iter(output, part).map(|it| it..it + part.len()));
    }
    places.sort_by_key(|it| (it.start, it.end));
    places
}

/// Whether words lead up to the numbers of a line, or words or operators join them.
fn is_sentence(output: &[u8], numbers: Range<usize>) -> bool {
    let before = output[..numbers.start].rsplit(|&it| it == b'\n').next();
    let span = &output[numbers];
    before.is_some_and(has_letter)
        || has_letter(span)
        || span.iter().any(|it| b"+*/=>(".contains(it))
}

/// Only a number of the input or of the source can be an echo.
pub fn echoes(output: &[u8], input: &[u8], texts: &[PrintedText]) -> Echoes {
    let mut unechoed = HashMap::<_, usize>::new();
    for number in NUMBER.find_iter(input) {
        *unechoed.entry(value(number.as_bytes())).or_default() += 1;
    }
    let read = HashSet::<_>::from_iter(unechoed.keys().copied());
    let read_count: usize = unechoed.values().sum();
    let worded = worded(output, texts);
    let of = |number: &Range<usize>| value(&output[number.clone()]);
    let between = |left: &Range<usize>, right: &Range<usize>| &output[left.end..right.start];
    let is_list = |left: &Range<usize>, right: &Range<usize>| {
        !has_letter(between(left, right)) && !between(left, right).contains(&b'=')
    };
    let is_worded = |number: &Range<usize>| {
        let after = worded.partition_point(|it| it.start <= number.start);
        worded[..after]
            .last()
            .is_some_and(|it| number.end <= it.end)
    };
    let is_given = |it: &&Range<usize>| read.contains(&of(it)) || is_worded(it);
    let numbers = Vec::from_iter(NUMBER.find_iter(output).map(|it| it.range()));
    let mut echoes = Echoes::default();
    for line in numbers.chunk_by(|left, right| !between(left, right).contains(&b'\n')) {
        if is_sentence(output, line[0].start..line[line.len() - 1].end) {
            for number in line {
                if is_worded(number) {
                    echoes.quotes.push(number.clone());
                } else if let Some(left @ 1..) = unechoed.get_mut(&of(number)) {
                    *left -= 1;
                    echoes.quotes.push(number.clone());
                }
            }
        }
        let lists = Vec::from_iter(line.chunk_by(is_list));
        let [first, .., last] = lists[..] else {
            continue;
        };
        let (heads, tails) = (&line[..line.len() - last.len()], &line[first.len()..]);
        // The last is the result if it is no mere input, or if the sentence has named it already.
        let only_quotes = heads.iter().filter(|it| !is_worded(it)).count() <= read_count;
        let named = HashSet::<_>::from_iter(heads.iter().filter(|_| only_quotes).map(of));
        let concludes = |it: &Range<usize>| !read.contains(&of(it)) || named.contains(&of(it));
        let computed = (lists.iter()).rfind(|list| !list.iter().all(|it| is_given(&it)));
        let ends_in_result = heads.iter().all(is_worded) || last.iter().all(concludes);
        let result = computed.or(ends_in_result.then_some(&last));
        if let Some(result) = result {
            let others = lists.iter().filter(|it| *it != result).copied().flatten();
            echoes.certain.extend(others.filter(is_given).cloned());
        }
        // Compare `The factorial of 0 is 1` with `0 is the sum of 2 numbers`.
        if result.is_none() || (computed.is_none() && last.iter().all(is_worded)) {
            echoes.heads.extend_from_slice(heads);
            echoes.tails.extend_from_slice(tails);
        }
    }
    echoes
}
