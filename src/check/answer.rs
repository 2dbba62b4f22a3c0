//! Gives the verdict of an output that is compared with the answer.

use std::cmp::Reverse;

use super::protocol::{self, CheckerResult};
use super::{compare, prompts};
use crate::error::Result;
use crate::input::files::SEARCHED_BYTES;
use crate::language::{PrintedText, printed_texts};
use crate::model::{Comparison, Verdict};
use crate::sandbox::File;
use crate::store::TestCase;
use crate::text;

pub const NOT_UTF8: &str = "a test file is not UTF-8, which may have caused a failure";
pub const PROMPT_OR_ANSWER: &str =
    "the judge cannot tell whether some of the output is a prompt or an answer";

/// `sources` are those of the program that printed it.
pub(super) fn compare_output(
    case: &TestCase,
    sources: &[File],
    output: &[u8],
) -> Result<CheckerResult> {
    let compare = |expected: &[u8], output: &[u8]| match case.ignores_prompts {
        true if expected != output => {
            let heads = sources
                .iter()
                .map(|it| text::head(&it.bytes, SEARCHED_BYTES as usize));
            let texts = Vec::from_iter(heads.flat_map(printed_texts));
            (case.input).with_bytes(|input| {
                compare_without_prompts(&case.comparison, &texts, [input, expected, output])
            })
        }
        _ => Ok(compare_with(&case.comparison, expected, output)),
    };
    case.answer().with_bytes(|expected| {
        let result = compare(expected, output)?;
        let may_be_encoding = result.verdict == Verdict::WrongAnswer
            && (case.input.is_not_utf8 || case.answer().is_not_utf8)
            && compare(&masked(expected), &masked(output))?.verdict == Verdict::Accepted;
        Ok(match may_be_encoding {
            true => CheckerResult::new(Verdict::JudgeError, NOT_UTF8.into()),
            false => result,
        })
    })?
}

/// With one sign for each run of bytes beyond ASCII, so that it reads alike in most encodings.
fn masked(text: &[u8]) -> Vec<u8> {
    let runs = text.chunk_by(|a, b| !a.is_ascii() && !b.is_ascii());
    Vec::from_iter(runs.map(|it| if it.is_ascii() { it[0] } else { 0x7f }))
}

/// A failure is explained on the reading that gets furthest in the answer.
fn compare_without_prompts(
    comparison: &Comparison,
    texts: &[PrintedText],
    [input, expected, output]: [&[u8]; 3],
) -> CheckerResult {
    let progress = |result: &CheckerResult| {
        let (wanted, found) = (result.mismatch.as_ref()).map(|it| (&it.expected, &it.actual))?;
        Some((wanted.line, wanted.before.len(), !found.focus.is_empty()))
    };
    let takes_numbers = matches!(comparison, Comparison::Numbers(_));
    // A menu may be all that the reference prints too, but a lone number is a result.
    let has_one_number = || {
        expected
            .split(|it| !it.is_ascii_digit())
            .filter(|it| !it.is_empty())
            .count()
            == 1
    };
    let pending = || CheckerResult::new(Verdict::JudgeError, PROMPT_OR_ANSWER.into());
    let mut best = compare_with(comparison, expected, output);
    if takes_numbers
        && has_one_number()
        && !compare::matches(&Comparison::Exact, expected, output)
        && let Some(rest) = prompts::without_result(output, texts)
    {
        if rest.is_certain {
            return compare_with(comparison, expected, &rest.text);
        } else if best.verdict == Verdict::Accepted {
            return pending();
        }
        return best;
    } else if best.verdict != Verdict::WrongAnswer {
        return best;
    }
    let left = |text: &[u8]| Reverse(text.iter().filter(|it| it.is_ascii_alphanumeric()).count());
    let mut furthest = (progress(&best), left(output));
    let readings: Box<dyn Iterator<Item = _>> = match takes_numbers {
        true => Box::new(prompts::without_numbers_of_prompts(output, input, texts)),
        false => Box::new(prompts::without_prompts(output, expected, texts)),
    };
    for reading in readings {
        let result = compare_with(comparison, expected, &reading.text);
        let reach = (progress(&result), left(&reading.text));
        match (result.verdict, reading.is_certain) {
            (Verdict::WrongAnswer, true) if reach > furthest => {
                (best, furthest) = (result, reach);
                if reading.text.len() < output.len() {
                    best.message += " (with the prompts left out)";
                }
            }
            (Verdict::WrongAnswer, _) => {}
            (Verdict::Accepted, false) => return pending(),
            _ => return result,
        }
    }
    best
}

pub(super) fn compare_with(
    comparison: &Comparison,
    expected: &[u8],
    output: &[u8],
) -> CheckerResult {
    if let Comparison::Regex { ignore_case } = *comparison {
        return match text::pattern(expected, ignore_case) {
            Ok(pattern) if text::matches_pattern(&pattern, output) => CheckerResult::accepted(),
            Ok(_) => {
                let pattern = text::visible(text::head(expected.trim_ascii_end(), 200));
                CheckerResult::wrong(format!("the output does not match the pattern `{pattern}`"))
            }
            Err(cause) => {
                CheckerResult::new(Verdict::JudgeError, protocol::one_line(cause.as_bytes()))
            }
        };
    }
    // Blanks and line ends mean nothing in an answer that is no text.
    let comparison = match comparison {
        Comparison::Exact if expected != output && text::is_binary(expected) => &Comparison::Bytes,
        other => other,
    };
    compare::explain(comparison, expected, output).map_or_else(CheckerResult::accepted, |it| {
        CheckerResult {
            mismatch: Some(it.mismatch),
            ..CheckerResult::new(Verdict::WrongAnswer, it.summary)
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::TokenRules;

    /// In `program`, `?` is a read, `!` makes the next text depend on a condition, and each other
    /// part between bars is a text that it prints.
    fn verdict(comparison: &Comparison, expected: &str, program: &str, output: &str) -> String {
        let statement = |part: &str| match part {
            "?" => "cin >> n;".to_owned(),
            "!" => "if (n)".to_owned(),
            text => format!("printf({text:?});"),
        };
        let source = format!(
            "{{ {} }}",
            String::from_iter(program.split('|').map(statement))
        );
        let texts = printed_texts(source.as_bytes());
        let given = ["21 1 3 9\n", expected, output].map(str::as_bytes);
        (compare_without_prompts(comparison, &texts, given).verdict).to_string()
    }

    #[test]
    fn numbers_of_prompts_do_not_count() {
        #[rustfmt::skip]
        let table = [
            ("AC", "42", "", "A number from 1 to 100: Doubled, that is 42\n"),
            ("AC", "42", "Lab 3\n|Enter 1 to 100\n|?", "Lab 3\nEnter 1 to 100\n42\n"),
            ("AC", "42", "From 1 to 100 |?", "From 1 to 100 42\nAgain (1/0)? "),
            ("AC", "0", "Up to 9\n|?|It is 0\n", "Up to 9\nIt is 0\n"),
            ("AC", "5", "a[%d] = |?", "a[0] = a[1] = 5"),
            ("AC", "5", "Enter number %d\n|?", "Enter number 1\nEnter number 2\n5"),
            ("AC", "4 8", "", "Number 1 (0 ends): 4\nNumber 2 (0 ends): 8\nNumber 3 (0 ends): "),
            ("AC", "4 8", "Sum %d\n|Type 0 or 1\n|?", "Sum 4\nType 0 or 1\nSum 8\nType 0 or 1\n"),
            ("AC", "42", "?|2 times %d is %d", "2 times 21 is 42"),
            ("AC", "22", "", "21 + 1 = 22"),
            ("AC", "9", "?|Sum of 2 numbers is %d", "Sum of 2 numbers is 9"),
            ("JE", "9", "?|%d is the sum of 2 numbers", "9 is the sum of 2 numbers"),
            ("AC", "0", "?|The remainder of %d is 0", "The remainder of 9 is 0"),
            ("JE", "4", "", "You gave 1 and 3\nSum 4"),
            ("JE", "3 0", "", "9 divided by 3 is 3 remainder 0"),
            ("JE", "12", "", "The sum is 12 (3 + 9)"),
            ("JE", "9", "", "Of 21, 1, 9 and 3, 3 is larger than 9"),
            ("AC", "9", "Number %d: |?", "Number 1: Number 2: The larger of 3 and 9 is 9"),
            ("JE", "42", "", "You gave 21\nTwice that is 42"),
            ("AC", "42", "", "42 is twice 21"),
            ("AC", "9", "", "The larger of 3 and 9 is 9"),
            ("WA", "9", "", "The larger of 9 and 3 is 3"),
            ("JE", "9", "", "3 is larger than 9"),
            ("JE", "9", "", "9 is larger than 3"),
            ("JE", "12", "", "You gave 3 and 9\nSum 12"),
            ("JE", "1", "?|It is 1\n|?", "It is 1\n"),
            ("JE", "42", "?|!|At least 5\n|?", "At least 5\n42"),
            ("WA", "42", "", "Twice 20 is 42"),
            ("WA", "2 3", "", "Limit 9: 1 2 3\n"),
            ("WA", "2 6", "?|!|At least 5", "5 and 2 6\n"),
            ("WA", "2 3", "", "1 is prime\n2 is prime\n3 is prime\n"),
            ("WA", "2 3", "", "1: prime\n2: prime\n3: prime\n"),
            ("WA", "2 3", "", "Prime 1: yes\nPrime 2: yes\nPrime 3: yes\n"),
            ("WA", "9", "", "Give 2: 5 is larger\nThe largest is 9\n"),
            ("WA", "100", "Up to 100: |?", "Up to 100: The result is 7\n"),
            ("WA", "0", "How many (more than 0)? |?", "How many (more than 0)? "),
            ("WA", "0", "Up to 10|?", "Up to 100"),
            ("WA", "02:05", "", "Time 7:02:05"),
            ("JE", "2 3", "?|!|Prime: 1\n", "Prime: 1\nPrime: 2\nPrime: 3\n"),
            ("JE", "2 3", "?|1 is prime\n", "1 is prime\n2 is prime\n3 is prime\n"),
        ];
        let numbers = Comparison::Numbers(TokenRules::default());
        for (right, expected, program, output) in table {
            assert_eq!(
                verdict(&numbers, expected, program, output),
                right,
                "{output}"
            );
        }
    }

    #[test]
    fn prompts_are_left_out_and_results_are_not() {
        #[rustfmt::skip]
        let table = [
            ("AC", "Sum: 7\n", "Calculator\n|Two numbers\n\n|?", "Calculator\nTwo numbers\n\nSum: 7\n"),
            ("AC", "Sum: 7\n", "a = |?|b = |?", "a = b = Sum: 7\n"),
            ("AC", "Sum: 7\n", "Two (>0) :- |?", "Two (>0) :- Sum: 7\n"),
            ("AC", "Sum: 7\n", "", "\nSum: 7\n"),
            ("AC", "Name: Bo\n", "Name: |?", "Name: Name: Bo\n"),
            ("AC", " *\n***\n", "Rows: |?", "Rows:  *\n***\n"),
            ("AC", "Hi!\n42\n", "Hi!\n|Number |?", "Hi!\nNumber 42\n"),
            ("AC", "Sum: 4\nSum: 8\n", "", "Number: Sum: 4\nNumber: Sum: 8\n"),
            ("AC", "4\n9\n", "", "First number: 4\nSecond number: 9\n"),
            ("AC", "42\n", "", "请输入：42\n"),
            ("AC", "42\n", "Enter no. %d:|?", "Enter no. 1:Enter no. 2:42\n"),
            ("AC", "3\n", "", "> 3\n"),
            ("WA", "YES\n", "?|NO\n", "Word: NO\nYES\n"),
            ("WA", "YES\n", "", "Answer: NO\nAnswer: YES\n"),
            ("WA", "2\n3\n", "", "0\n1\nPrimes:\n2\n3\n"),
            ("WA", "prime\n", "?|not |prime", "Number: not prime\n"),
            ("WA", "02:05\n", "", "Time 1:02:05\n"),
            ("WA", "Sum 4\n", "Sum %d\n|?", "Sum 0\nSum 4\n"),
            ("WA", "No leap\n", "?|!|A leap\n", "Result: A leap\nResult: No leap\n"),
            ("JE", "not prime\n", "?|!|not prime\n|prime\n|?", "not prime\nprime\n"),
            ("JE", "42\n", "!|Welcome\n|?", "Welcome\n42\n"),
            ("AC", "42\n", "Doubler|?", "    Doubler    \n42\n"),
            ("JE", "42\n", "?|Good day!\n", "Good day!\n42\n"),
        ];
        for (right, expected, program, output) in table {
            assert_eq!(
                verdict(&Comparison::Exact, expected, program, output),
                right,
                "{output}"
            );
        }
    }
}
