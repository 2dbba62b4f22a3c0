//! The ways in which a problem's checker or comparison can pass wrong outputs.

use super::compare;
use crate::model::{Comparison, TokenRules};
use crate::text::has_digit;

#[derive(Clone, Copy, PartialEq, Eq, thiserror::Error, Debug)]
pub enum BrokenCheck {
    #[error("some answers differ only in words, which mode = \"numbers\" ignores")]
    NoNumbers,
    #[error("the checker accepts garbage by its exit code, though its words may reject it")]
    SaysWrong,
    #[error("the checker accepts garbage, as it judges the answer file in its place")]
    SwapsFiles,
    #[error("the checker accepts garbage on every case tried, though the answers differ")]
    AcceptsAll,
    #[error("the checker accepts garbage, and rejects the answer")]
    Inverted,
    #[error("the checker accepts an empty output on every case tried")]
    AcceptsEmpty,
}

impl BrokenCheck {
    /// The answer itself is right, if there is one and the checker takes it.
    pub fn may_have_passed(self, answer: &[u8], output: &[u8]) -> bool {
        let words = |text: &[u8]| {
            text.split(u8::is_ascii_whitespace)
                .filter(|it| !it.is_empty())
                .count()
        };
        match self {
            // Such a checker stops where the output ends.
            Self::AcceptsEmpty => words(output) < words(answer),
            Self::Inverted => true,
            Self::SaysWrong if words(answer) == 0 => true,
            Self::NoNumbers if has_digit(answer) || words(answer) == 0 => false,
            _ => !compare::matches(&Comparison::Tokens(TokenRules::default()), answer, output),
        }
    }
}
