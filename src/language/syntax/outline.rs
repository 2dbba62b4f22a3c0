//! What is known of a source without its toolchain. Every range counts bytes.

use std::ops::Range;

use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    #[serde(skip)]
    pub source: Vec<u8>,
    /// In their order, without comments.
    pub tokens: Vec<Token>,
    /// The simple statements, any of which [`super::Grammar::empty_statement`] can replace.
    pub statements: Vec<Range<usize>>,
    /// Where statements and declarations of any kind start and end, in no order.
    pub boundaries: Vec<usize>,
    /// What stands under a condition that is plainly false, with that condition.
    pub unreachable: Vec<Range<usize>>,
    /// In their order, so each comes after the one that holds it.
    pub definitions: Vec<Definition>,
    pub imports: Vec<Import>,
    /// That of Java or Kotlin. It is empty for the default package.
    pub package: String,
    /// Starting it may do something: it has a `main` function, or a call outside any function.
    pub is_program: bool,
    /// It loads code whose name is known only when it runs.
    pub loads_by_name: bool,
    /// The grammar did not understand all of it, which the compiler still may.
    pub has_errors: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Token {
    pub kind: TokenKind,
    pub range: Range<usize>,
    /// From 1.
    pub line: usize,
    pub in_loop: bool,
    /// It is part of an `if` statement, or stands under an `#if`.
    pub in_branch: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum TokenKind {
    Identifier,
    Keyword,
    Number,
    /// Or a character, with its quotes.
    String,
    /// Of a binary expression, an assignment, an increment or a decrement.
    Operator,
    UnaryOperator,
    Punctuation,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Definition {
    pub kind: DefinitionKind,
    pub name: String,
    /// With its decorators, annotations or attributes.
    pub range: Range<usize>,
    /// Where its body begins, or its end if it has none.
    pub body_start: usize,
    /// The index of the definition that holds it.
    pub parent: Option<usize>,
    /// It is part of an `if` statement, or stands under an `#if`.
    pub in_branch: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum DefinitionKind {
    Function,
    Type,
    /// Or a namespace.
    Module,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Import {
    /// With `/` between its parts, and with an extension only where the source spells one out.
    pub path: String,
    /// Its form says that it is one of the program's own files, and no installed library.
    pub is_local: bool,
    pub range: Range<usize>,
}

impl Outline {
    /// It is empty where the token is not UTF-8.
    pub fn text(&self, token: &Token) -> &str {
        str::from_utf8(&self.source[token.range.clone()]).unwrap_or_default()
    }

    /// What a string holds between its quotes, as it is written.
    pub fn string(&self, token: &Token) -> Option<&str> {
        (token.kind == TokenKind::String).then(|| unquoted(self.text(token)))
    }

    pub fn tokens_in(&self, range: Range<usize>) -> &[Token] {
        let at = |offset| self.tokens.partition_point(|it| it.range.start < offset);
        &self.tokens[at(range.start)..at(range.end)]
    }

    /// The tokens before its body.
    pub fn header(&self, definition: &Definition) -> &[Token] {
        self.tokens_in(definition.range.start..definition.body_start)
    }

    pub fn top_level(&self, kind: DefinitionKind) -> impl Iterator<Item = &Definition> {
        (self.definitions.iter()).filter(move |it| it.parent.is_none() && it.kind == kind)
    }

    pub fn main(&self) -> Option<&Definition> {
        let mains = (self.top_level(DefinitionKind::Function)).filter(|it| it.name == "main");
        mains.min_by_key(|it| it.in_branch)
    }
}

pub(super) fn unquoted(literal: &str) -> &str {
    let prefix = |it: char| it.is_ascii_alphanumeric();
    (literal.trim_start_matches(prefix)).trim_matches(['"', '\'', '`', '<', '>'])
}
