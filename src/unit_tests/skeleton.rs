//! Makes tests compile with no submission, so that their framework can list them.
//!
//! The bodies of the tests are emptied, and then whatever else the compiler rejects. Nothing that
//! may define a test is ever removed.

use std::ops::Range;
use std::path::PathBuf;

use crate::language::messages::missing_name;
use crate::language::{Outline, Token};
use crate::model::{Language, ProgramFile, Trace};

pub struct Skeleton {
    /// By the words before its body.
    pub is_test: fn(&[&str]) -> bool,
    /// What is left between the braces of a test, and of another function.
    pub empty_test: &'static str,
    pub empty_function: &'static str,
    /// Takes the place of the submission's types where a test's own header names them.
    pub unknown_type: Option<&'static str>,
    /// The empty files that stand in for a submission's, given the jury's.
    pub files: fn(&[ProgramFile], &Language) -> Vec<PathBuf>,
}

const SCOPES: [&str; 10] = [
    "class",
    "struct",
    "interface",
    "enum",
    "record",
    "namespace",
    "mod",
    "impl",
    "trait",
    "extern",
];

/// A declaration, as indices of tokens.
struct Item {
    tokens: Range<usize>,
    /// Where the brace that opens its body is.
    body: Option<usize>,
    /// Its body holds further declarations.
    is_scope: bool,
}

/// Bytes to replace. Line ends stay, so that the compiler's lines are those of the jury's file.
type Edit = (Range<usize>, &'static str);

struct Reader<'a> {
    outline: &'a Outline,
    /// Without the preprocessor's lines.
    tokens: Vec<&'a Token>,
    words: Vec<&'a str>,
}

impl Skeleton {
    /// The source with every test emptied.
    pub fn without_bodies(&self, outline: &Outline) -> Vec<u8> {
        let reader = Reader::new(outline);
        // A macro may hold tests, so this looks at any depth.
        let mut edits = Vec::new();
        let mut waiting = reader.items(0..reader.words.len());
        while let Some(item) = waiting.pop() {
            match item.body {
                Some(_) if !item.is_scope && (self.is_test)(reader.header(&item)) => {
                    edits.extend(reader.emptied(&item, self.empty_test));
                }
                _ => waiting.extend(reader.groups(&item).flat_map(|it| reader.items(it))),
            }
        }
        edited(outline, edits)
    }

    /// The source without what the errors are about. Each has its line in this source, unless it is
    /// the linker's.
    pub fn without(&self, outline: &Outline, errors: &[(&Trace, Option<usize>)]) -> Vec<u8> {
        let reader = Reader::new(outline);
        let edits = errors
            .iter()
            .flat_map(|&(error, line)| self.edits(&reader, error, line));
        edited(outline, edits.collect())
    }

    fn edits(&self, reader: &Reader, error: &Trace, line: Option<usize>) -> Vec<Edit> {
        let name = missing_name(error);
        let is_meant = |tokens: &Range<usize>| {
            let has_line = |line| tokens.clone().any(|it| reader.tokens[it].line == line);
            let has_name = |name| reader.words[tokens.clone()].contains(&name);
            line.is_none_or(has_line) && name.map_or(line.is_some(), has_name)
        };
        let (mut edits, mut removable) = (Vec::new(), Vec::new());
        let mut waiting = reader.items(0..reader.words.len());
        while let Some(item) = waiting.pop() {
            let header = item.tokens.start..item.body.unwrap_or(item.tokens.end);
            let body = header.end..item.tokens.end;
            let is_in_header = line.is_some() && is_meant(&header);
            let is_helper = !item.is_scope && !(self.is_test)(reader.header(&item));
            let emptied = (reader.emptied(&item, self.empty_function)).filter(|_| is_helper);
            if is_meant(&body) && item.is_scope && !(name.is_some() && is_in_header) {
                waiting.extend(reader.items(body.start + 1..body.end - 1));
            } else if is_meant(&body) && emptied.is_some() {
                edits.extend(emptied);
            } else if is_in_header && !Self::may_define_tests(reader, &item) {
                removable.push(item);
            } else if let Some(unknown) =
                self.unknown_type.filter(|_| is_in_header && !item.is_scope)
            {
                let is_type = |&it: &usize| {
                    Some(reader.words[it]) == name && reader.words[it.saturating_sub(1)] != "@"
                };
                edits.extend(
                    header
                        .filter(is_type)
                        .map(|it| (reader.bytes(it..it + 1), unknown)),
                );
            }
        }
        // Of several on one line, it is the one that the message says most about.
        let said = Vec::from_iter(
            error
                .headline
                .split(|it: char| !it.is_alphanumeric() && it != '_'),
        );
        let likeness = |item: &Item| {
            reader
                .header(item)
                .iter()
                .filter(|it| said.contains(it))
                .count()
        };
        removable.retain(|it| reader.words[it.tokens.start] != "package");
        let removed = removable.into_iter().max_by_key(likeness);
        edits.extend(removed.map(|it| (reader.bytes(it.tokens), "")));
        edits
    }

    fn may_define_tests(reader: &Reader, item: &Item) -> bool {
        let words = &reader.words[item.tokens.clone()];
        let mut marks = words.split_inclusive(|it| ["@", "#"].contains(it)).skip(1);
        let is_about_tests = |it: &&str| it.to_lowercase().contains("test");
        let has_mark = marks.any(|mark| {
            mark.iter()
                .take_while(|it| !["]", "(", "{"].contains(it))
                .take(6)
                .any(is_about_tests)
        });
        let is_macro_call = matches!(words, [_, "!", ..])
            || matches!(words, [name, "(", ..] if *name == name.to_uppercase());
        has_mark
            || is_macro_call
            || words
                .iter()
                .any(|it| it.starts_with("TEST") || *it == "TestCase")
    }
}

impl<'a> Reader<'a> {
    fn new(outline: &'a Outline) -> Self {
        let lines = Vec::from_iter(
            outline
                .source
                .split(|it| *it == b'\n')
                .map(<[u8]>::trim_ascii),
        );
        let is_directive = |line: usize| {
            let continued = lines[..line - 1]
                .iter()
                .rev()
                .take_while(|it| it.ends_with(b"\\"))
                .count();
            let first = lines[line - 1 - continued];
            first.starts_with(b"#") && !first.starts_with(b"#[") && !first.starts_with(b"#![")
        };
        let tokens = Vec::from_iter(outline.tokens.iter().filter(|it| !is_directive(it.line)));
        let words = tokens.iter().map(|it| outline.text(it)).collect();
        Self {
            outline,
            tokens,
            words,
        }
    }

    /// The index after the bracket that closes the one at `open`.
    fn after_group(&self, open: usize) -> usize {
        let mut depth = 0;
        let closes = |word: &&str| {
            depth += i32::from(["(", "[", "{"].contains(word))
                - i32::from([")", "]", "}"].contains(word));
            depth <= 0
        };
        self.words[open..]
            .iter()
            .position(closes)
            .map_or(self.words.len(), |it| open + it + 1)
    }

    fn items(&self, range: Range<usize>) -> Vec<Item> {
        let (mut items, mut start, mut at) = (Vec::new(), range.start, range.start);
        let (mut is_scope, mut is_value) = (false, false);
        while at < range.end {
            let (word, next) = (self.words[at], self.after_group(at).min(range.end));
            let body = (word == "{" && !is_value).then_some(at);
            if word == ";" || body.is_some() || next == range.end {
                items.push(Item {
                    tokens: start..next,
                    body,
                    is_scope,
                });
                (start, is_scope, is_value) = (next, false, false);
            } else if SCOPES.contains(&word) {
                is_scope = !self.words[start..at].contains(&"fn");
            } else if word == "fn" || (word == "(" && !self.words[start..at].contains(&"record")) {
                is_scope = false;
            } else if ["=", "use"].contains(&word) {
                is_value = !self.words[start..at]
                    .iter()
                    .any(|it| ["fn", "operator", "template"].contains(it));
            }
            at = next;
        }
        items
    }

    /// What each of its outermost brackets holds.
    fn groups(&self, item: &Item) -> impl Iterator<Item = Range<usize>> {
        let starts = std::iter::successors(Some(item.tokens.start), |&it| {
            Some(self.after_group(it)).filter(|it| *it < item.tokens.end)
        });
        starts
            .map(|it| it + 1..self.after_group(it) - 1)
            .filter(|it| !it.is_empty())
    }

    fn header(&self, item: &Item) -> &[&'a str] {
        &self.words[item.tokens.start..item.body.unwrap_or(item.tokens.end)]
    }

    fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].range.start..self.tokens[tokens.end - 1].range.end
    }

    /// `None` if it has no body, or has this one already.
    fn emptied(&self, item: &Item, body: &'static str) -> Option<Edit> {
        let whole = self.bytes(item.body?..item.tokens.end);
        let inside = whole.start + 1..(whole.end - 1).max(whole.start + 1);
        (self.outline.source[inside.clone()].trim_ascii() != body.as_bytes())
            .then_some((inside, body))
    }
}

fn edited(outline: &Outline, mut edits: Vec<Edit>) -> Vec<u8> {
    edits.sort_by_key(|it| (it.0.start, std::cmp::Reverse(it.0.end)));
    edits.dedup();
    let (mut text, mut copied) = (Vec::new(), 0);
    for (range, replacement) in edits {
        if range.start >= copied {
            text.extend(
                outline.source[copied..range.start]
                    .iter()
                    .chain(replacement.as_bytes()),
            );
            text.extend(
                outline.source[range.clone()]
                    .iter()
                    .filter(|it| **it == b'\n'),
            );
            copied = range.end;
        }
    }
    text.extend(&outline.source[copied..]);
    text
}
