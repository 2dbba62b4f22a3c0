//! Finds a test that the framework has listed in its source, to put it in order or to quote it.

use std::ops::Range;
use std::sync::Arc;

use crate::language::{Definition, Outline, Token, TokenKind};

/// The most lines of a test that are quoted.
const MOST_LINES: usize = 15;

/// A source file of `unit/` or of the reference.
#[derive(Debug)]
pub struct TestSource {
    /// Relative to that folder.
    pub name: String,
    pub outline: Arc<Outline>,
}

/// Where a test has failed.
pub struct Quote {
    /// On one line.
    pub statement: String,
    /// Of `assert_eq!`, the side that holds the expected value, where that is plain to see.
    pub expected_side: Option<&'static str>,
    /// The test, up to the end of that statement.
    pub lines: String,
}

impl TestSource {
    /// The texts of its tokens.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.outline.tokens.iter().map(|it| self.outline.text(it))
    }

    /// Of a test or a class, by the end of its full name.
    pub fn span(&self, name: &str) -> Option<Range<usize>> {
        let (outline, name) = (&self.outline, name.rsplit_once('#').map_or(name, |it| it.0));
        let ends_with = |name: &str, last: &str| {
            name.strip_suffix(last)
                .is_some_and(|it| it.is_empty() || it.ends_with(['.', ':', '$']))
        };
        let named = Vec::from_iter(
            outline
                .definitions
                .iter()
                .filter(|it| ends_with(name, &it.name)),
        );
        let is_in_its_class = |it: &&&Definition| {
            let class = name[..name.len() - it.name.len()].trim_end_matches(['.', ':', '$']);
            named.len() == 1
                || it
                    .parent
                    .is_some_and(|parent| ends_with(class, &outline.definitions[parent].name))
        };
        let titled = || {
            let is_title = |it: &[Token]| {
                outline.text(&it[0]) == "("
                    && outline
                        .string(&it[1])
                        .is_some_and(|title| name.ends_with(&format!("::{title}")))
            };
            let mut titles = outline.tokens.windows(2).filter(|it| is_title(it));
            let title = titles.next().filter(|_| titles.next().is_none())?;
            (outline.statements.iter())
                .rfind(|it| it.contains(&title[1].range.start))
                .cloned()
        };
        let defined = named
            .iter()
            .rfind(is_in_its_class)
            .map(|it| it.range.clone());
        defined.or_else(titled)
    }

    /// `None` unless the line is in that test. A submission can name any line, and the other tests
    /// may be secret.
    pub fn quote(&self, test: &str, line: usize) -> Option<Quote> {
        let (outline, span) = (&self.outline, self.span(test)?);
        let tokens = outline.tokens_in(span.clone());
        let on_line = tokens.iter().filter(|it| it.line == line);
        let holder = |token: &Token| {
            let mut statements = outline
                .statements
                .iter()
                .filter(|it| span.start < it.start && it.end <= span.end);
            statements
                .rfind(|it| it.contains(&token.range.start))
                .cloned()
        };
        let whole_line =
            on_line.clone().next()?.range.start..on_line.clone().next_back()?.range.end;
        let statement = on_line.clone().rev().find_map(holder).unwrap_or(whole_line);
        let text = |range: Range<usize>| String::from_utf8_lossy(&outline.source[range]);
        let indentation = text(0..span.start)
            .rsplit('\n')
            .next()
            .unwrap_or_default()
            .to_owned();
        let lines = text(span.start..statement.end);
        let lines = Vec::from_iter(
            lines
                .lines()
                .map(|it| it.strip_prefix(&indentation).unwrap_or(it)),
        );
        Some(Quote {
            expected_side: self.expected_side(outline.tokens_in(statement.clone())),
            statement: on_one_line(&text(statement)),
            lines: lines[lines.len().saturating_sub(MOST_LINES)..].join("\n"),
        })
    }

    fn expected_side(&self, tokens: &[Token]) -> Option<&'static str> {
        let text = |it: &Token| self.outline.text(it);
        let start = tokens.iter().position(|it| text(it) == "assert_eq")? + 3;
        let mut depth = 0;
        let mut sides = tokens.get(start..)?.split(|it| {
            depth += i32::from(["(", "[", "{"].contains(&text(it)))
                - i32::from([")", "]", "}"].contains(&text(it)));
            depth < 0 || (depth == 0 && text(it) == ",")
        });
        let is_expected = |side: &[Token]| {
            let values = [
                "Some",
                "None",
                "Ok",
                "Err",
                "vec",
                "true",
                "false",
                "to_string",
                "String",
                "from",
            ];
            let mut names = side
                .iter()
                .filter(|it| it.kind == TokenKind::Identifier)
                .map(text);
            names.clone().any(|it| it.contains("expect")) || names.all(|it| values.contains(&it))
        };
        match (is_expected(sides.next()?), is_expected(sides.next()?)) {
            (true, false) => Some("left"),
            (false, true) => Some("right"),
            _ => None,
        }
    }
}

fn on_one_line(statement: &str) -> String {
    let mut joined = String::new();
    for line in statement.lines().map(str::trim) {
        let is_tight =
            joined.is_empty() || joined.ends_with(['(', '[']) || line.starts_with([')', ']', '.']);
        joined += if is_tight { "" } else { " " };
        joined += line;
    }
    joined.trim_end_matches(';').into()
}
