//! Finds the prompts in the output of a program in any language.
//!
//! Only two things are taken for one: words that end as a question does, and text that stands in
//! the program's source as it is printed.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

const MOST_PROMPTS: usize = 16;
/// Every choice among these is tried.
const MOST_TEXTS: usize = 6;
/// A program that talks to a person prints less.
const LONGEST_OUTPUT: usize = 1 << 20;

/// Each is an output with some of what may be its prompts left out.
type Readings = Box<dyn Iterator<Item = Vec<u8>>>;

/// For a comparison of numbers, with those in prompts blanked. `texts` stand in the source. One
/// may also be a fixed answer, so each is tried both ways.
pub fn without_numbers_of_prompts(output: &[u8], texts: &[&[u8]]) -> Readings {
    let has_both = |it: &[u8]| has_letter(it) && it.iter().any(u8::is_ascii_digit);
    let places = |text: &&[u8]| {
        let is_digit = |at: Option<usize>| {
            at.and_then(|it| output.get(it))
                .is_some_and(u8::is_ascii_digit)
        };
        let found = memchr::memmem::find_iter(output, text).map(|at| at..at + text.len());
        // `to 10` is no part of `to 100`.
        let splits_number = |it: &Range<usize>| {
            [it.start, it.end]
                .iter()
                .any(|&at| is_digit(Some(at)) && is_digit(at.checked_sub(1)))
        };
        let begins_answer =
            |it: &Range<usize>| is_labelled_number(text) && output.get(it.end) != Some(&b'\n');
        Vec::from_iter(found.filter(|it| !splits_number(it) && !begins_answer(it)))
    };
    if output.len() > LONGEST_OUTPUT {
        return Box::new(std::iter::empty());
    }
    let mut choices = Vec::from_iter(texts.iter().filter(|it| has_both(it)).map(places));
    choices.insert(
        0,
        questions(output)
            .filter(|it| has_both(&output[it.clone()]))
            .collect(),
    );
    choices.retain(|it| !it.is_empty());
    let rest = choices.split_off(choices.len().min(MOST_TEXTS));
    choices.extend((!rest.is_empty()).then(|| rest.concat()));
    let output = output.to_vec();
    Box::new((1..1usize << choices.len()).map(move |chosen| {
        let mut reading = output.clone();
        let places = choices
            .iter()
            .enumerate()
            .filter(|it| chosen >> it.0 & 1 == 1)
            .flat_map(|it| it.1);
        for place in places {
            reading[place.clone()]
                .iter_mut()
                .filter(|it| it.is_ascii_digit())
                .for_each(|it| *it = b'_');
        }
        reading
    }))
}

/// As `Primes: 1` is.
fn is_labelled_number(text: &[u8]) -> bool {
    let number = text
        .rsplit(|&it| it == b':')
        .next()
        .unwrap_or_default()
        .trim_ascii();
    !number.is_empty() && number.iter().all(u8::is_ascii_digit)
}

/// Whether each of its words stands in the source, and no line is a lone word or number, as a fixed
/// answer may be.
fn is_greeting(output: &[u8], texts: &[&[u8]]) -> bool {
    let is_fixed = |word: &[u8]| {
        texts
            .iter()
            .any(|it| memchr::memmem::find(it, word).is_some())
    };
    output
        .split(|&it| it == b'\n')
        .map(<[u8]>::trim_ascii)
        .all(|line| {
            let is_lone = line.iter().all(u8::is_ascii_alphanumeric);
            let mut words = line
                .split(|it| !it.is_ascii_alphanumeric())
                .filter(|it| !it.is_empty());
            words.clone().next().is_none() || (has_letter(line) && !is_lone && words.all(is_fixed))
        })
}

/// For any other comparison. `texts` stand in the source.
pub fn without_prompts(output: &[u8], texts: &[&[u8]]) -> Readings {
    let all = Vec::from_iter(questions(if output.len() <= LONGEST_OUTPUT {
        output
    } else {
        &[]
    }));
    let follows = |pair: &[Range<usize>]| is_greeting(&output[pair[0].end..pair[1].start], texts);
    let leading = all.len().min(
        1 + all
            .windows(2)
            .take(MOST_PROMPTS)
            .take_while(|it| follows(it))
            .count(),
    );
    let without = |start: usize, places: &mut dyn Iterator<Item = &Range<usize>>| {
        let (mut reading, mut at) = (Vec::new(), start);
        for place in places.filter(|it| it.start >= start) {
            reading.extend(&output[at..place.start]);
            at = place.end;
        }
        [&reading, &output[at..]].concat()
    };
    let mut readings = Vec::new();
    for last in 0..leading {
        // A loop asks again between its results.
        let is_again = |it: &&Range<usize>| {
            all[..=last]
                .iter()
                .any(|first| output[first.clone()] == output[(*it).clone()])
        };
        let greeting = &output[..all[0].start];
        for kept in [greeting]
            .into_iter()
            .chain(is_greeting(greeting, texts).then_some(&[][..]))
        {
            let rest = [
                without(all[last].end, &mut std::iter::empty()),
                without(all[last].end, &mut all.iter().filter(is_again)),
                without(all[last].end, &mut all.iter()),
            ];
            readings.extend(rest.map(|it| [kept, &it].concat()));
        }
    }
    readings.dedup();
    Box::new(readings.into_iter())
}

/// The last sentence before each `:`, `?` or `>`, with the blanks and the line end after it.
fn questions(output: &[u8]) -> impl Iterator<Item = Range<usize>> {
    static PIECE: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?s-u)[^\n]*?(?:((?:[:?>]|(?u:[：？]))+[ \t\r]*\n?)|[.!][ \t]+|\n|\z)";
        Regex::new(pattern).expect("the pattern is valid")
    });
    PIECE.captures_iter(output).filter_map(|found| {
        let piece = found.get(1).and(found.get(0))?;
        // In `3: prime` the number is a result, but not in `Enter no. 3:`.
        (has_letter(piece.as_bytes())
            || output[..piece.start()].ends_with(b". ")
            || !piece.as_bytes().iter().any(u8::is_ascii_digit))
        .then(|| piece.range())
    })
}

/// Bytes beyond ASCII are taken for letters.
fn has_letter(text: &[u8]) -> bool {
    text.iter()
        .any(|it| it.is_ascii_alphabetic() || !it.is_ascii())
}

#[cfg(test)]
mod tests {
    use super::super::explain;
    use super::*;
    use crate::model::{Comparison, TokenRules};

    /// The parts of the output in braces stand in the source.
    fn passes(only_numbers: bool, expected: &str, marked: &str) -> bool {
        let texts = Vec::from_iter(
            marked
                .split(['{', '}'])
                .skip(1)
                .step_by(2)
                .map(str::as_bytes),
        );
        let output = marked.replace(['{', '}'], "").into_bytes();
        let (comparison, mut readings) = match only_numbers {
            true => (
                Comparison::Numbers(TokenRules::default()),
                without_numbers_of_prompts(&output, &texts),
            ),
            false => (Comparison::Exact, without_prompts(&output, &texts)),
        };
        readings.any(|it| explain(&comparison, expected.as_bytes(), &it).is_none())
    }

    #[test]
    fn prompts_are_left_out() {
        for (only_numbers, expected, output) in [
            (true, "42", "A number from 1 to 100: Doubled, that is 42\n"),
            (
                true,
                "42",
                "{Lab 3}\n=====\n{Enter a number from 1 to 100}\n42\n",
            ),
            (true, "42", "{Number from 1 to 100 }42\nAgain (1/0)? "),
            (true, "0", "{Up to 9}\n{The answer is 0}\n"),
            (true, "5", "{x1 = }{x2 = }5"),
            (
                true,
                "4 8",
                "Number 1 (0 ends): 4\nNumber 2 (0 ends): 8\nNumber 3 (0 ends): ",
            ),
            (
                false,
                "Result: 42\n",
                "{Welcome!}\n{Hello. Your number?}\nResult: 42\n",
            ),
            (
                false,
                "Result: 4\nResult: 8\n",
                "Number: Result: 4\nNumber: Result: 8\n",
            ),
            (false, "4\n9\n", "First number: 4\nSecond number: 9\n"),
            (false, "42\n", "请输入：42\n"),
            (
                false,
                "42\n",
                "{==DOUBLER==}\n{1. Double}\n{2. Quit}\n{Choice: }42\n",
            ),
            (false, "42\n", "{Enter no. }1:{Enter no. }2:42\n"),
            (true, "42", "{Student ID: 12345}\n42\n"),
            (false, "3\n", "> 3\n"),
        ] {
            assert!(passes(only_numbers, expected, output), "{output}");
        }
    }

    #[test]
    fn what_the_program_computes_is_no_prompt() {
        for (only_numbers, expected, output) in [
            (true, "2 3", "Limit 9: 1 2 3\n"),
            (true, "2 3", "Limit 9: 1 is prime\n2 is prime\n3 is prime\n"),
            (true, "2 3", "1: prime\n2: prime\n3: prime\n"),
            (true, "2 3", "Prime 1: yes\nPrime 2: yes\nPrime 3: yes\n"),
            (true, "9", "Give 2: 5 is larger\nThe largest is 9\n"),
            (true, "100", "The result is 7\n{Enter a number up to 100: }"),
            (true, "0", "{Up to 10}0"),
            (false, "YES\n", "Word: NO\nYES\n"),
            (false, "YES\n", "Answer: NO\nAnswer: YES\n"),
            (true, "2 3", "{Primes: 1} 2 3\n"),
            (false, "2\n3\n", "0\n1\n{Primes:}\n2\n3\n"),
            (false, "YES\n", "{NO}\n{Answer: YES}\n"),
            (false, "prime\n", "Number: not prime\n"),
        ] {
            assert!(!passes(only_numbers, expected, output), "{output}");
        }
    }
}
