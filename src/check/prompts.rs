//! Finds the prompts in the output of a program in any language.
//!
//! A prompt is a text that the source prints before it reads, or words that end as a question does.
//! Any other text of the source may be a prompt or a wrong answer, and nothing here can tell which.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::echoes::echoes;
use crate::language::{PrintedText, TextKind};
use crate::text::{has_digit, has_letter, head};

const MOST_PROMPTS: usize = 40;
const MOST_TEXTS: usize = 500;
/// Every choice among this many is tried, of the certain ones and of the others.
const MOST_CHOICES: usize = 4;
/// Prompts are looked for in this many bytes at the start of an output.
const LONGEST: usize = 1 << 20;

/// How many readings of one kind are tried, so that a long output takes no more than a few seconds.
fn most_readings(output: &[u8]) -> usize {
    (16 * LONGEST / output.len().max(1)).max(4)
}

/// An output with some of what may be its prompts left out.
pub struct Reading {
    pub text: Vec<u8>,
    /// Whether it counts, if it is the answer.
    pub is_certain: bool,
}

type Places = Vec<Range<usize>>;

/// Where one text of the source stands in an output.
struct Found<'a> {
    text: &'a PrintedText,
    places: Places,
}

fn find<'a>(output: &[u8], texts: &'a [PrintedText]) -> Vec<Found<'a>> {
    let splits_word = |at: usize| {
        let pair = at.checked_sub(1).and_then(|it| output.get(it..=at));
        pair.is_some_and(|it| {
            it.iter().all(u8::is_ascii_digit) || it.iter().all(u8::is_ascii_lowercase)
        })
    };
    let found = |text: &'a PrintedText| {
        let escaped =
            |part: &Vec<u8>| String::from_iter(part.iter().map(|it| format!(r"\x{it:02x}")));
        let parts = Vec::from_iter(text.parts.iter().map(escaped));
        let pattern = Regex::new(&format!("(?-u){}", parts.join(r" ?[\w.-]*\s*?"))).ok()?;
        let places = pattern.find_iter(output).map(|it| it.range());
        let places =
            Vec::from_iter(places.filter(|it| !splits_word(it.start) && !splits_word(it.end)));
        (!places.is_empty()).then_some(Found { text, places })
    };
    let is_printed = |text: &&PrintedText| {
        (text.parts.iter()).all(|it| memchr::memmem::find(output, it).is_some())
    };
    let printed = texts.iter().filter(is_printed).take(MOST_TEXTS);
    printed.filter_map(found).collect()
}

/// For a comparison of numbers: the output with more and more numbers blanked.
pub fn without_numbers_of_prompts(
    output: &[u8],
    input: &[u8],
    texts: &[PrintedText],
) -> impl Iterator<Item = Reading> + use<> {
    let searched = head(output, LONGEST);
    let counts = |place: &Range<usize>| has_digit(&output[place.clone()]);
    let questions = questions(searched).filter(|it| has_letter(&output[it.clone()]));
    // A text with a value in it may be a result that a loop prints before it reads again.
    let (mut fixed, mut certain, mut doubtful) = (Places::new(), Vec::new(), Vec::new());
    let mut before_results = Places::new();
    for Found { text, mut places } in find(searched, texts) {
        places.retain(counts);
        if text.kind == TextKind::Prompt {
            before_results.extend(places.iter().filter_map(|it| open_line(output, it)));
        }
        match (text.kind, &text.parts[..]) {
            (TextKind::Prompt, [_]) => fixed.extend(places),
            (TextKind::Prompt, _) => certain.push(places),
            (_, parts) if parts.iter().any(|it| has_letter(it) && has_digit(it)) => {
                doubtful.push(places);
            }
            _ => {}
        }
    }
    let sentences = blanked(searched, before_results.iter());
    let echoes = echoes(&sentences, head(input, LONGEST), texts);
    let mut choices = vec![fixed, questions.filter(counts).collect(), echoes.certain];
    choices.retain(|it| !it.is_empty());
    choices.extend(at_most(certain));
    let certain = choices.len();
    let repeated = [echoes.heads, echoes.tails, echoes.quotes];
    choices.extend(repeated.into_iter().filter(|it| !it.is_empty()));
    choices.extend(at_most(doubtful));
    let output = output.to_vec();
    (0..most_readings(&output).min(1 << choices.len())).map(move |chosen| {
        let places = choices
            .iter()
            .enumerate()
            .filter(|it| chosen >> it.0 & 1 == 1);
        Reading {
            text: blanked(&output, places.flat_map(|it| it.1)),
            is_certain: chosen >> certain == 0,
        }
    })
}

/// The output without its numbers, if it has some and each stands in a fixed text before a read.
/// Only a question is certain to be no result.
pub fn without_result(output: &[u8], texts: &[PrintedText]) -> Option<Reading> {
    let found = find(head(output, LONGEST), texts);
    let fixed =
        (found.iter()).filter(|it| it.text.kind == TextKind::Prompt && it.text.parts.len() == 1);
    let places = fixed
        .flat_map(|it| &it.places)
        .filter(|it| has_digit(&output[(*it).clone()]));
    let text = blanked(output, places.clone());
    (has_digit(output) && !has_digit(&text)).then(|| Reading {
        is_certain: places.clone().all(|it| waits_for_reply(output, it)),
        text,
    })
}

/// The last line of a text, if more follows on that line.
fn open_line(output: &[u8], place: &Range<usize>) -> Option<Range<usize>> {
    let start = memchr::memrchr(b'\n', &output[place.clone()]).map_or(0, |it| it + 1);
    let is_open = !matches!(output.get(place.end), None | Some(b'\r' | b'\n'));
    is_open.then_some(place.start + start..place.end)
}

/// Whether it ends as a question does, or leaves its line open.
fn waits_for_reply(output: &[u8], place: &Range<usize>) -> bool {
    let text = &output[place.clone()];
    let ends_line = text.ends_with(b"\n") || matches!(output.get(place.end), Some(b'\r' | b'\n'));
    !ends_line || matches!(text.trim_ascii_end().last(), Some(b':' | b'?' | b'>'))
}

/// The last choice stands for all that are too many.
fn at_most(mut choices: Vec<Places>) -> Vec<Places> {
    choices.retain(|it| !it.is_empty());
    let rest = choices.split_off(choices.len().min(MOST_CHOICES - 1));
    choices.extend((!rest.is_empty()).then(|| rest.concat()));
    choices
}

fn blanked<'a>(output: &[u8], places: impl Iterator<Item = &'a Range<usize>>) -> Vec<u8> {
    let mut text = output.to_vec();
    for place in places {
        let digits = text[place.clone()]
            .iter_mut()
            .filter(|it| it.is_ascii_digit());
        digits.for_each(|it| *it = b'_');
    }
    text
}

/// One prompt in an output.
#[derive(Clone, PartialEq)]
struct Prompt<'a> {
    place: Range<usize>,
    /// It is the same for the prompts that a loop repeats.
    kind: &'a [u8],
    /// Only a text that is always the same can be both a prompt and a part of the answer.
    has_value: bool,
}

/// For any other comparison: the output with more and more left out.
pub fn without_prompts<'a>(
    output: &'a [u8],
    expected: &[u8],
    texts: &'a [PrintedText],
) -> impl Iterator<Item = Reading> + use<'a> {
    let searched = head(output, LONGEST);
    let (mut asked, mut others) = (Vec::new(), Vec::new());
    for Found { text, places } in find(searched, texts) {
        let prompts = places.into_iter().map(|place| Prompt {
            place,
            kind: text
                .parts
                .iter()
                .max_by_key(|it| it.len())
                .map_or(&[], |it| it),
            has_value: text.parts.len() > 1,
        });
        match text.kind {
            TextKind::Prompt => asked.extend(prompts),
            TextKind::Unknown if text.parts.len() == 1 => others.extend(prompts),
            _ => {}
        }
    }
    let questions = Vec::from_iter(questions(searched).map(|place| Prompt {
        kind: &output[place.clone()],
        place,
        has_value: false,
    }));
    // A whole line that first comes after a result may be one more, as where an `else` is missing.
    let opening = opening([&asked[..], &questions].concat(), output);
    let is_late =
        |it: &mut Prompt| !opening.contains(it.kind) && !waits_for_reply(output, &it.place);
    others.extend(asked.extract_if(.., is_late));
    let plain = [&asked[..], &questions].concat();
    // The reference may print a greeting too.
    let lines = HashSet::<_>::from_iter(expected.split(|&it| it == b'\n').map(<[u8]>::trim_ascii));
    let mut unexpected = plain.clone();
    unexpected.retain(|it| it.has_value || !lines.contains(output[it.place.clone()].trim_ascii()));
    let all = [&plain[..], &others].concat();
    let mut lists = vec![
        (asked, true),
        (plain, true),
        (unexpected, true),
        (all, false),
    ];
    lists.dedup_by(|later, earlier| later.0 == earlier.0);
    lists.into_iter().flat_map(move |(prompts, is_certain)| {
        selections(prompts)
            .take(most_readings(output))
            .map(move |places| Reading {
                text: without(output, &places),
                is_certain,
            })
    })
}

/// The kinds of those prompts that come before all other text.
fn opening<'a>(mut prompts: Vec<Prompt<'a>>, output: &[u8]) -> HashSet<&'a [u8]> {
    prompts.sort_by_key(|it| it.place.start);
    let mut end = 0;
    let is_next = |it: &Prompt| {
        let gap = output.get(end..it.place.start).unwrap_or_default();
        end = end.max(it.place.end);
        gap.trim_ascii().is_empty()
    };
    prompts
        .into_iter()
        .take_while(is_next)
        .map(|it| it.kind)
        .collect()
}

/// The first few prompts, the same with their repetitions, and all. Each is in order.
fn selections(mut prompts: Vec<Prompt<'_>>) -> impl Iterator<Item = Places> + use<'_> {
    prompts.sort_by_key(|it| (it.place.start, it.place.end));
    let counts = (0..prompts.len().min(MOST_PROMPTS)).flat_map(|it| [(it, false), (it, true)]);
    (counts.chain([(prompts.len(), true)])).map(move |(count, repeats)| {
        let (first, rest) = prompts.split_at(count);
        let kinds = HashSet::<_>::from_iter(first.iter().map(|it| it.kind));
        let again = (rest.iter()).filter(|it| (repeats || it.has_value) && kinds.contains(it.kind));
        Vec::from_iter(first.iter().chain(again).map(|it| it.place.clone()))
    })
}

/// The line ends after a place go with it, and so do empty lines before all else.
fn without(output: &[u8], places: &[Range<usize>]) -> Vec<u8> {
    let blank_lines = |text: &[u8]| {
        let blanks = &text[..text.len() - text.trim_ascii_start().len()];
        memchr::memrchr(b'\n', blanks).map_or(0, |it| it + 1)
    };
    let (mut text, mut at) = (Vec::new(), 0);
    for place in places {
        let before = output.get(at..place.start).unwrap_or_default();
        let after = blank_lines(&output[place.end..]);
        // A title may be centred.
        let indent = before
            .iter()
            .rev()
            .take_while(|&&it| after > 0 && it == b' ');
        text.extend(&before[..before.len() - indent.count()]);
        at = at.max(place.end + after);
    }
    text.extend(&output[at..]);
    text.split_off(blank_lines(&text))
}

/// The last sentence before each `:`, `?` or `>`, with the blanks after it.
fn questions(output: &[u8]) -> impl Iterator<Item = Range<usize>> {
    static PIECE: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?s-u)(?:[0-9]:[0-9]{2}\b|[^\n])*?(?:((?:[:?>]|(?u:[：？]))+[ \t]*)|[.!][ \t]+|\n|\z)";
        Regex::new(pattern).expect("the pattern is valid")
    });
    PIECE.captures_iter(output).filter_map(|found| {
        let piece = found.get(1).and(found.get(0))?;
        // In `3: prime` the number is a result.
        (has_letter(piece.as_bytes()) || !has_digit(piece.as_bytes())).then(|| piece.range())
    })
}
