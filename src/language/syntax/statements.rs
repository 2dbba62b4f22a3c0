//! Cuts an outline's tokens into statements, wherever its lines happen to end.

use std::ops::Range;

use super::{Definition, Outline, Token, TokenKind};
use crate::language::messages::pattern;

/// They end a statement and are no part of one, since most of them may be left out.
const SEPARATORS: [&str; 3] = [";", "{", "}"];

/// A simple statement, or the head of a compound one.
pub(super) struct RawStatement<'a> {
    pub file: usize,
    pub outline: &'a Outline,
    /// It is never empty.
    pub tokens: &'a [Token],
    /// The index of the innermost definition that holds it.
    pub definition: Option<usize>,
}

impl<'a> RawStatement<'a> {
    /// It is empty beyond the last token.
    pub fn text(&self, index: usize) -> &'a str {
        (self.tokens.get(index)).map_or("", |it| self.outline.text(it))
    }

    pub fn is_call(&self, index: usize) -> bool {
        self.tokens[index].kind == TokenKind::Identifier && self.text(index + 1) == "("
    }
}

/// In their order, without imports and without what stands under a false condition.
pub(super) fn statements(file: usize, outline: &Outline) -> Vec<RawStatement<'_>> {
    let mut boundaries = outline.boundaries.clone();
    boundaries.sort_unstable();
    let imports = outline.imports.iter().map(|it| &it.range);
    let mut skipped: Vec<&Range<usize>> = imports.chain(&outline.unreachable).collect();
    skipped.sort_unstable_by_key(|it| it.start);
    let mut definitions: Vec<_> = outline.definitions.iter().enumerate().collect();
    definitions.sort_by_key(|it| it.1.range.start);

    let mut boundaries = boundaries.into_iter().peekable();
    let mut skipped = skipped.into_iter().peekable();
    let mut definitions = definitions.into_iter().peekable();
    let (mut found, mut open) = (Vec::<RawStatement>::new(), Vec::new());
    let (mut first, mut skip_until) = (None, 0);
    for (index, token) in outline.tokens.iter().enumerate() {
        let start = token.range.start;
        while boundaries.next_if(|&it| it <= start).is_some() {
            first = None;
        }
        while let Some(range) = skipped.next_if(|it| it.start <= start) {
            skip_until = skip_until.max(range.end);
        }
        open.extend(std::iter::from_fn(|| {
            definitions.next_if(|it| it.1.range.start <= start)
        }));
        while open.pop_if(|it| it.1.range.end <= start).is_some() {}
        if start < skip_until || SEPARATORS.contains(&outline.text(token)) {
            first = None;
        } else if let Some((first, last)) = first.zip(found.last_mut()) {
            last.tokens = &outline.tokens[first..=index];
        } else {
            first = Some(index);
            found.push(RawStatement {
                file,
                outline,
                tokens: &outline.tokens[index..=index],
                definition: open.last().map(|it| it.0),
            });
        }
    }
    found
}

/// The word by which it is called, without its class or receiver. An operator has none.
pub(super) fn short_name(definition: &Definition) -> Option<&str> {
    let last = definition.name.rsplit(|it| !is_in_name(it)).next();
    last.filter(|it| !it.is_empty())
}

/// The names among some tokens, with those that are filled into strings.
pub(super) fn names<'a>(
    outline: &'a Outline,
    tokens: &'a [Token],
) -> impl Iterator<Item = &'a str> {
    tokens.iter().flat_map(|token| {
        let text = outline.text(token);
        let filled = (token.kind == TokenKind::String).then(|| placeholder().find_iter(text));
        let filled = filled.into_iter().flatten();
        let words = filled.flat_map(|it| it.as_str().split(|it| !is_in_name(it)));
        let own = (token.kind == TokenKind::Identifier).then_some(text);
        words.filter(|it| !it.is_empty()).chain(own)
    })
}

/// A part of a string that may name a variable.
pub(super) fn placeholder() -> &'static regex::Regex {
    pattern!(r"\{[^{}]*\}|\$[A-Za-z0-9_]+")
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
