//! Makes any bytes safe to show: nothing invisible, nothing that a terminal would obey.

mod newlines;
mod pattern;

use std::fmt::Write;
use std::time::Duration;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_width::UnicodeWidthChar;

pub use newlines::{clean_source, clean_text, is_binary};
pub use pattern::{matches_pattern, pattern};

/// One line: control characters (line ends too), invisible characters and invalid UTF-8 are
/// written as escapes such as `\t`, `\x1b` and `\u{a0}`.
pub fn visible(bytes: impl AsRef<[u8]>) -> String {
    escape(bytes.as_ref(), &[])
}

/// As [`visible`], but line ends and tabs stay.
pub fn visible_lines(bytes: impl AsRef<[u8]>) -> String {
    escape(bytes.as_ref(), &['\n', '\t'])
}

fn escape(bytes: &[u8], kept: &[char]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                _ if kept.contains(&character) || !is_invisible(character) => text.push(character),
                '\t' | '\r' | '\n' => text.extend(character.escape_default()),
                _ if character.is_ascii() => _ = write!(text, "\\x{:02x}", character as u8),
                _ => text.extend(character.escape_unicode()),
            }
        }
        for byte in chunk.invalid() {
            _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

fn is_invisible(character: char) -> bool {
    // Accents and vowel signs have no width of their own either, but they do show.
    let formats = || character.width() == Some(0) && !is_combining_mark(character);
    character.is_control() || (!character.is_ascii() && (character.is_whitespace() || formats()))
}

fn is_continuation(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

/// At most `limit` bytes from the start, never ending inside a character.
pub fn head(bytes: &[u8], limit: usize) -> &[u8] {
    let boundary = (limit.saturating_sub(3)..=limit)
        .rev()
        .find(|&end| bytes.get(end).is_none_or(|&byte| !is_continuation(byte)));
    &bytes[..boundary.unwrap_or(limit).min(bytes.len())]
}

/// At most `limit` bytes from the end, never starting inside a character.
pub fn tail(bytes: &[u8], limit: usize) -> &[u8] {
    if bytes.len() <= limit {
        return bytes;
    }
    let rest = &bytes[bytes.len() - limit..];
    let cut = rest.iter().take(3).take_while(|&&it| is_continuation(it));
    &rest[cut.count()..]
}

/// The start of a text, made visible, with `…` where the rest was cut.
pub fn clipped(bytes: &[u8], limit: usize) -> String {
    let start = head(bytes, limit);
    visible_lines(start) + if start.len() < bytes.len() { "…" } else { "" }
}

/// `12 ms` or `1.25 s`.
pub fn duration(time: Duration) -> String {
    match time.as_secs_f64() * 1e3 {
        millis if millis < 9.95 => format!("{millis:.1} ms"),
        millis if millis < 999.5 => format!("{millis:.0} ms"),
        millis => format!("{} s", millis.round() / 1e3),
    }
}

/// `512.0 KiB` or `1070.0 MiB`. Limits are set in MiB, and GiB would show different ones alike.
pub fn size(size: bytesize::ByteSize) -> String {
    match size.as_u64() as f64 / f64::from(1 << 20) {
        mebibytes if mebibytes >= 1.0 => format!("{mebibytes:.1} MiB"),
        _ => size.to_string(),
    }
}

/// `1 case`, `2 cases`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `a, b, c`, or `a, b, c and 7 more`.
pub fn at_most(named: usize, items: impl IntoIterator<Item = String>) -> String {
    let mut items = items.into_iter();
    let first = items.by_ref().take(named).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}

/// With `'` in front if a spreadsheet would run it as a formula.
pub fn formula_safe(cell: &str) -> String {
    format!("{}{cell}", if is_formula(cell) { "'" } else { "" })
}

/// Undoes [`formula_safe`].
pub fn without_formula_guard(cell: &str) -> &str {
    let guarded = cell.strip_prefix('\'').filter(|rest| is_formula(rest));
    guarded.unwrap_or(cell)
}

fn is_formula(cell: &str) -> bool {
    let is_figure = |rest: &str| rest.chars().all(|c| c.is_ascii_digit() || c == '.');
    let signs = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    cell.trim_start().starts_with(signs) && !cell.strip_prefix('-').is_some_and(is_figure)
}

/// Equal for names that differ only in letter case, spaces, punctuation or how accents are encoded.
pub fn name_key(name: &str) -> String {
    let is_letter = |&c: &char| c.is_alphanumeric() || is_combining_mark(c);
    name.to_lowercase().nfc().filter(is_letter).collect()
}

pub fn has_digit(text: &[u8]) -> bool {
    text.iter().any(u8::is_ascii_digit)
}

/// Bytes beyond ASCII are taken for letters.
pub fn has_letter(text: &[u8]) -> bool {
    (text.iter()).any(|it| it.is_ascii_alphabetic() || !it.is_ascii())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shows_what_cannot_be_seen() {
        assert_eq!(visible(b"a\t\x1b[2J\xff\r\n"), r"a\t\x1b[2J\xff\r\n");
        assert_eq!(
            visible("\u{feff}1\u{a0}2\u{202e}"),
            r"\u{feff}1\u{a0}2\u{202e}"
        );
        assert_eq!(visible("é e\u{301} 你好"), "é e\u{301} 你好");
        assert_eq!(visible_lines("a\n\tb\r"), "a\n\tb\\r");
    }

    #[test]
    fn guards_formulas_but_not_figures() {
        let cells = ["=1+1", " @a", "-1+1", "-2.5", "-", "'a"];
        let safe = cells.map(formula_safe);
        assert_eq!(safe, ["'=1+1", "' @a", "'-1+1", "-2.5", "-", "'a"]);
        assert_eq!(safe.each_ref().map(|it| without_formula_guard(it)), cells);
    }

    #[test]
    fn never_cuts_a_character() {
        assert_eq!(clipped("aé".as_bytes(), 2), "a…");
        assert_eq!(clipped("aé".as_bytes(), 3), "aé");
        assert_eq!(tail("éa".as_bytes(), 2), b"a");
    }
}
