//! Finds the prompts in the output of a program in any language.
//!
//! A prompt is a text that the source prints before it reads, or words that end as a question does.
//! Any other text of the source may be a prompt or a wrong answer, and nothing here can tell which.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::language::PrintedText;

const MOST_PROMPTS: usize = 40;
const MOST_TEXTS: usize = 500;
/// Every choice among this many is tried, of the certain ones and of the others.
const MOST_CHOICES: usize = 4;
/// A program that talks to a person reads and prints less.
const LONGEST: usize = 1 << 20;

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
    let searched = if output.len() <= LONGEST { output } else { &[] };
    let counts = |place: &Range<usize>| has_digit(&output[place.clone()]);
    let questions = questions(searched).filter(|it| has_letter(&output[it.clone()]));
    // A text with a value in it may be a result that a loop prints before it reads again.
    let (mut fixed, mut certain, mut doubtful) = (Places::new(), Vec::new(), Vec::new());
    for Found { text, mut places } in find(searched, texts) {
        places.retain(counts);
        match (text.precedes_read, &text.parts[..]) {
            (true, [_]) => fixed.extend(places),
            (true, _) => certain.push(places),
            (false, parts) if parts.iter().any(|it| has_letter(it) && has_digit(it)) => {
                doubtful.push(places);
            }
            (false, _) => {}
        }
    }
    let mut choices = vec![
        fixed,
        questions.filter(counts).collect(),
        echoes(searched, input, texts),
    ];
    choices.retain(|it| !it.is_empty());
    choices.extend(at_most(certain));
    let certain = choices.len();
    choices.extend(at_most(doubtful));
    let output = output.to_vec();
    (0..1usize << choices.len()).map(move |chosen| {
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

/// The output without its numbers, if it has some and each stands in a fixed prompt.
pub fn without_result(output: &[u8], texts: &[PrintedText]) -> Option<Vec<u8>> {
    let found = find(Some(output).filter(|it| it.len() <= LONGEST)?, texts);
    let fixed = (found.iter()).filter(|it| it.text.precedes_read && it.text.parts.len() == 1);
    let rest = blanked(output, fixed.flat_map(|it| &it.places));
    (has_digit(output) && !has_digit(&rest)).then_some(rest)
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

/// Numbers of the input or the source in a sentence before its result, as in `2 times 21 is 42`.
fn echoes(output: &[u8], input: &[u8], texts: &[PrintedText]) -> Places {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[0-9]+(?:\.[0-9]+)?").expect("the pattern is valid"));
    let value = |text: &[u8]| Some(str::from_utf8(text).ok()?.parse::<f64>().ok()?.to_bits());
    let fixed = texts.iter().flat_map(|it| &it.parts).map(Vec::as_slice);
    let given =
        (fixed.chain([crate::text::head(input, LONGEST)])).flat_map(|it| NUMBER.find_iter(it));
    let given = HashSet::<_>::from_iter(given.filter_map(|it| value(it.as_bytes())));
    let numbers = Vec::from_iter(NUMBER.find_iter(output).map(|it| it.range()));
    let between = |left: &Range<usize>, right: &Range<usize>| &output[left.end..right.start];
    let mut echoes = Places::new();
    for line in numbers.chunk_by(|left, right| !between(left, right).contains(&b'\n')) {
        let is_given = |it: &&Range<usize>| {
            value(&output[(*it).clone()]).is_some_and(|it| given.contains(&it))
        };
        let has_words = |pair: &[Range<usize>]| {
            let text = between(&pair[0], &pair[1]);
            has_letter(text) || text.contains(&b'=')
        };
        let before_result = line.windows(2).rposition(has_words).map_or(0, |it| it + 1);
        echoes.extend(line[..before_result].iter().filter(is_given).cloned());
    }
    echoes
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
    let searched = if output.len() <= LONGEST { output } else { &[] };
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
        match (text.precedes_read, &text.parts[..]) {
            (true, _) => asked.extend(prompts),
            // A lone word or number is a fixed answer.
            (false, [whole]) if !whole.trim_ascii().iter().all(u8::is_ascii_alphanumeric) => {
                others.extend(prompts);
            }
            (false, _) => {}
        }
    }
    let questions = Vec::from_iter(questions(searched).map(|place| Prompt {
        kind: &output[place.clone()],
        place,
        has_value: false,
    }));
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
        selections(prompts).map(move |places| Reading {
            text: without(output, &places),
            is_certain,
        })
    })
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
        text.extend(output.get(at..place.start).unwrap_or_default());
        at = at.max(place.end + blank_lines(&output[place.end..]));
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

/// Bytes beyond ASCII are taken for letters.
fn has_letter(text: &[u8]) -> bool {
    text.iter()
        .any(|it| it.is_ascii_alphabetic() || !it.is_ascii())
}

fn has_digit(text: &[u8]) -> bool {
    text.iter().any(u8::is_ascii_digit)
}
