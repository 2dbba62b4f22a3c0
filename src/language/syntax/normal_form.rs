//! A program without what is cheap to change: its own names, comments, layout, imports, dead code,
//! and the choice between equal spellings of a statement.

use std::collections::{HashMap, HashSet};

use super::outline::unquoted;
use super::spelling::respelled;
use super::statements::{RawStatement, names, placeholder, short_name, statements};
use super::word::{Statement, Word};
use super::{Outline, TokenKind, dead_code};

const BEFORE_MEMBER: [&str; 3] = [".", "->", "::"];

/// The statements of a program's files. `used_outside` are the names that the jury's code mentions.
pub fn normal_form<'a>(
    outlines: &'a [Outline],
    used_outside: &HashSet<String>,
) -> Vec<Statement<'a>> {
    let files = outlines.iter().enumerate();
    let mut all: Vec<_> = (files.flat_map(|(file, it)| statements(file, it))).collect();
    // A string that stands alone, as a docstring does, is a comment.
    all.retain(|it| {
        it.tokens
            .iter()
            .any(|token| token.kind != TokenKind::String)
    });
    dead_code::remove(&mut all, outlines, used_outside);
    let definitions = outlines.iter().flat_map(|it| &it.definitions);
    let defined: HashSet<_> = definitions.filter_map(short_name).collect();
    let variables: HashSet<_> = all.iter().flat_map(variables).collect();
    let mut numbers = HashMap::new();
    let normalise = |raw: &RawStatement<'a>| {
        let word = |index: usize| {
            let text = raw.text(index);
            let is_member = index > 0 && BEFORE_MEMBER.contains(&raw.text(index - 1));
            let is_library = || {
                raw.is_call(index)
                    && !defined.contains(text)
                    && (is_member || !variables.contains(text))
            };
            match raw.tokens[index].kind {
                TokenKind::String => Word::Text(placeholder().replace_all(unquoted(text), "{}")),
                TokenKind::Identifier if !is_library() => {
                    let next = numbers.len();
                    let key = (raw.file, raw.definition, text);
                    Word::Name(*numbers.entry(key).or_insert(next))
                }
                TokenKind::Identifier | TokenKind::Number => Word::Constant(text),
                _ => Word::Syntax(text),
            }
        };
        Statement {
            file: raw.file,
            range: raw.tokens[0].range.start..raw.tokens[raw.tokens.len() - 1].range.end,
            words: (0..raw.tokens.len()).map(word).collect(),
        }
    };
    all.iter().map(normalise).flat_map(respelled).collect()
}

pub fn mentioned_names(outline: &Outline) -> impl Iterator<Item = &str> {
    names(outline, &outline.tokens)
}

/// A name that is both called and used otherwise is the program's own, as a closure or a macro is.
fn variables<'a>(raw: &RawStatement<'a>) -> impl Iterator<Item = &'a str> {
    let is_variable = |&index: &usize| {
        raw.tokens[index].kind == TokenKind::Identifier
            && (!raw.is_call(index) || (index == 1 && raw.text(0) == "#define"))
    };
    ((0..raw.tokens.len()).filter(is_variable)).map(|index| raw.text(index))
}
