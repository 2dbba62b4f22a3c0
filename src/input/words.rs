//! Splits the name of a file into words, however it joins them, and finds it in a text.

use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

/// What a browser adds to the name of a second download.
static COPY: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\s*\(\d+\)").unwrap());
/// Numbers and words, also within `camelCase`.
static WORD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\d+|\p{Lu}?[\p{L}\p{M}--\p{Lu}]+|\p{Lu}").unwrap());

pub struct Word {
    /// In lower case. A number has no leading zeros.
    pub text: String,
    /// It is a capital after another, so a name can neither start at it nor end before it.
    pub continues: bool,
}

pub fn words(name: &str) -> Vec<Word> {
    let name: String = COPY.replace_all(name, "").nfc().collect();
    let is_capital = |text: &str| text.chars().all(char::is_uppercase);
    let mut last = None;
    let word = |found: regex::Match| {
        let (text, is_lone) = (found.as_str(), is_capital(found.as_str()));
        let continues = is_lone && last == Some(found.start());
        last = is_lone.then_some(found.end());
        let text = text
            .parse::<u64>()
            .map_or(text.to_lowercase(), |it| it.to_string());
        Word { text, continues }
    };
    WORD.find_iter(&name).map(word).collect()
}

/// Each place where a text has this name of a file, and not a part of a longer one.
pub fn mentions<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_in_name = |it: char| it.is_alphanumeric() || "_-.".contains(it);
    let starts = text.match_indices(name).map(|it| it.0);
    starts.filter(move |&at| {
        !text[..at].ends_with(is_in_name) && !text[at + name.len()..].starts_with(is_in_name)
    })
}
