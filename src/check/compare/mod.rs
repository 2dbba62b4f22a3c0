//! Pure comparison of an output with the expected one, and its explanation.

mod explain;
mod hint;
mod lines;
mod number;
mod relaxed;
mod window;
mod words;

use std::io::{BufWriter, Write};

use crate::model::{Comparison, Digest};

pub use explain::explain;

/// An offset into each of the two texts.
#[derive(Debug, Clone, Copy)]
struct Offsets {
    expected: usize,
    actual: usize,
}

pub fn matches(comparison: &Comparison, expected: &[u8], actual: &[u8]) -> bool {
    first_difference(comparison, expected, actual).is_none()
}

fn first_difference(comparison: &Comparison, expected: &[u8], actual: &[u8]) -> Option<Offsets> {
    if expected == actual {
        return None;
    }
    match comparison {
        Comparison::Exact => lines::first_difference(expected, actual),
        Comparison::Tokens(rules) => words::first_difference(rules, expected, actual),
        Comparison::WordsByLine => words::first_difference_by_line(expected, actual),
        // `explain` has made the others into one of these, and patterns are matched apart.
        _ => {
            let at = lines::common_prefix(expected, actual);
            Some(Offsets {
                expected: at,
                actual: at,
            })
        }
    }
}

/// Equal for outputs with the same words.
pub fn fingerprint(output: &[u8]) -> Digest {
    let mut hasher = blake3::Hasher::new();
    // BLAKE3 is only fast on long runs of bytes.
    let mut buffer = BufWriter::with_capacity(output.len().min(1 << 16) + 1, &mut hasher);
    for word in words::words(output) {
        _ = buffer.write_all(word);
        _ = buffer.write_all(b" ");
    }
    drop(buffer);
    let mut digest = [0; 16];
    hasher.finalize_xof().fill(&mut digest);
    digest.into()
}

/// Whether the tolerance would let a wrong integer pass for one in this expected output.
pub fn has_large_integer(comparison: &Comparison, expected: &[u8]) -> bool {
    let Comparison::Tokens(rules) = comparison else {
        return false;
    };
    let integers = words::words(expected).filter(|word| number::is_integer(word));
    let mut integers = integers.filter_map(number::parse);
    (rules.tolerance.filter(|_| !rules.exact_integers))
        .is_some_and(|tolerance| integers.any(|it| number::within(&tolerance, it, it + 1.0)))
}

#[cfg(test)]
mod tests;
