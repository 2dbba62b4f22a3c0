//! Undoes what editors on Windows do to a text file.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use memchr::{memchr, memmem};

/// Drops a byte order mark, and turns UTF-16 that has one into UTF-8.
pub fn clean_source(bytes: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(bytes) {
        None => Cow::Borrowed(bytes),
        Some((encoding, mark)) if encoding == UTF_8 => Cow::Owned(bytes[mark..].to_vec()),
        Some((encoding, _)) => Cow::Owned(encoding.decode(bytes).0.into_owned().into_bytes()),
    }
}

/// Whether it has a NUL byte, and is not UTF-16 with a byte order mark.
pub fn is_binary(bytes: &[u8]) -> bool {
    memchr(0, bytes).is_some() && Encoding::for_bom(bytes).is_none()
}

/// As [`clean_source`], and every line, the last one too, ends in a plain newline.
/// Borrowed exactly when there was nothing to change.
pub fn clean_text(bytes: &[u8]) -> Cow<'_, [u8]> {
    let mut text = clean_source(bytes);
    // DOS marks the end of a text file with Ctrl-Z.
    let trimmed = text.trim_ascii_end();
    if let marks @ 1.. = trimmed.iter().rev().take_while(|&&it| it == 0x1a).count() {
        text = Cow::Owned(trimmed[..trimmed.len() - marks].to_vec());
    }
    // Only where no line ends otherwise is a lone CR a line's end, as old Mac programs write it.
    if memchr(b'\n', &text).is_none() && memchr(b'\r', &text).is_some() {
        let ends = text.to_mut().iter_mut().filter(|byte| **byte == b'\r');
        ends.for_each(|byte| *byte = b'\n');
    }
    if text.last().is_some_and(|&last| last != b'\n') {
        text = Cow::Owned([&text[..], b"\n"].concat());
    }
    if memmem::find(&text, b"\r\n").is_none() {
        return text;
    }
    let mut clean = Vec::with_capacity(text.len());
    for &byte in text.iter() {
        while byte == b'\n' && clean.last() == Some(&b'\r') {
            clean.pop();
        }
        clean.push(byte);
    }
    Cow::Owned(clean)
}
