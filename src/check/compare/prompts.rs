//! Finds the prompts in the output of a program in any language.
//!
//! A prompt is text with a letter that comes before the answer, and ends as prompts do. Nothing that
//! looks like one more result is taken for one, or a program could pass by printing too much.

use std::sync::LazyLock;

use regex::bytes::Regex;

const MOST_PROMPTS: usize = 32;
/// A program that talks to a person prints less.
const LONGEST_OUTPUT: usize = 1 << 20;

/// The output without its first prompt, without its first two, and so on. Where `only_numbers`
/// count, a whole line of words may be a prompt too.
pub fn without_prompts(output: &[u8], only_numbers: bool) -> impl Iterator<Item = Vec<u8>> {
    static PIECE: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?s-u)[^\n]*?(?:[:?>]+[ \t\r]*\n?|[.!)\]][ \t]+|\n|\z)";
        Regex::new(pattern).expect("the pattern is valid")
    });
    let text = if output.len() <= LONGEST_OUTPUT {
        output
    } else {
        &[]
    };
    let pieces = Vec::from_iter(PIECE.find_iter(text).map(|it| it.as_bytes()));
    let is_prompt = |piece: &[u8]| asks(piece) || (only_numbers && has_letter(piece));
    // The ends of the prompts. One may be several sentences, or have a range in brackets.
    let (mut ends, mut has_words) = (Vec::new(), false);
    for (index, piece) in pieces.iter().enumerate().take(4 * MOST_PROMPTS) {
        has_words |= has_letter(piece);
        let is_bare = !piece.iter().any(u8::is_ascii_alphanumeric);
        if is_prompt(piece) && (has_words || is_bare) {
            ends.push(index + 1);
            has_words = false;
        } else if piece.ends_with(b"\n") && !piece.trim_ascii().is_empty() {
            break;
        }
    }
    let shapes = Vec::from_iter(pieces.iter().map(|it| shape(it)));
    ends.into_iter().take(MOST_PROMPTS).flat_map(move |end| {
        let is_asked = |at: usize| asks(pieces[at]);
        // A loop asks again between its results.
        let is_repeated = |at: usize| {
            has_letter(pieces[at])
                && (0..end).any(|it| {
                    pieces[it] == pieces[at] || (is_asked(it) && shapes[it] == shapes[at])
                })
        };
        let is_result = |&at: &usize| {
            shapes[at].contains(&b'0')
                && (0..end).any(|it| shapes[it] == shapes[at] && pieces[it] != pieces[at])
        };
        let all = Vec::from_iter(end..pieces.len());
        let mut readings = vec![
            all.clone(),
            all.into_iter().filter(|&it| !is_repeated(it)).collect(),
        ];
        readings.dedup();
        readings.retain(|kept| !kept.iter().any(is_result));
        let joined =
            |kept: Vec<usize>| Vec::from_iter(kept.into_iter().flat_map(|it| pieces[it]).copied());
        Vec::from_iter(readings.into_iter().map(joined))
    })
}

fn asks(piece: &[u8]) -> bool {
    piece
        .trim_ascii_end()
        .last()
        .is_some_and(|it| b":?>".contains(it))
}

/// Bytes beyond ASCII are taken for letters.
fn has_letter(piece: &[u8]) -> bool {
    piece
        .iter()
        .any(|it| it.is_ascii_alphabetic() || !it.is_ascii())
}

/// With `0` for each number.
fn shape(piece: &[u8]) -> Vec<u8> {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)-?\d+(\.\d+)?").expect("the pattern is valid"));
    NUMBER
        .replace_all(piece.trim_ascii(), &b"0"[..])
        .into_owned()
}

#[cfg(test)]
mod tests {
    use super::super::explain;
    use super::*;
    use crate::model::{Comparison, TokenRules};

    fn passes(only_numbers: bool, expected: &str, output: &str) -> bool {
        let comparison = if only_numbers {
            Comparison::Numbers(TokenRules::default())
        } else {
            Comparison::Exact
        };
        without_prompts(output.as_bytes(), only_numbers)
            .any(|it| explain(&comparison, expected.as_bytes(), &it).is_none())
    }

    #[test]
    fn prompts_are_left_out() {
        for (only_numbers, expected, output) in [
            (true, "42", "A number from 1 to 100: Doubled, that is 42\n"),
            (true, "42", "Lab 3\nEnter a number from 1 to 100\n42\n"),
            (true, "42", "Number (1-100) 42"),
            (true, "5", "Number 1: Number 2: The sum is 5"),
            (
                true,
                "4 8",
                "Number 1 (0 ends): 4\nNumber 2 (0 ends): 8\nNumber 3 (0 ends): ",
            ),
            (
                true,
                "4 8",
                "Type 1 number\nIt is 4\nType 1 number\nIt is 8\n",
            ),
            (false, "Result: 42\n", "Hello. Your number?\nResult: 42\n"),
            (false, "YES\nNO\n", "Word: YES\nWord: NO\n"),
            (false, "3\n", "> 3\n"),
        ] {
            assert!(passes(only_numbers, expected, output), "{output}");
        }
    }

    #[test]
    fn one_result_too_many_is_no_prompt() {
        for (only_numbers, expected, output) in [
            (true, "2 3", "Limit: 1 2 3\n"),
            (true, "2 3", "Limit: 1\n2\n3\n"),
            (true, "2 3", "Prime: 1\nPrime: 2\nPrime: 3\n"),
            (true, "2 3", "Limit: 1 is prime\n2 is prime\n3 is prime\n"),
            (true, "2 3", "1: prime\n2: prime\n3: prime\n"),
            (true, "2 3", "Prime 1: yes\nPrime 2: yes\nPrime 3: yes\n"),
            (true, "42", "From 1 to 100: 142"),
            (false, "YES\n", "Word: NO\nYES\n"),
            (false, "YES\n", "Answer: NO\nAnswer: YES\n"),
            (false, "prime\n", "Number: not prime\n"),
        ] {
            assert!(!passes(only_numbers, expected, output), "{output}");
        }
    }
}
