//! When an output counts as equal to the expected one.

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize)]
pub enum Comparison {
    /// The same lines, apart from blanks at a line's end, CRLF and blank lines at the end.
    #[default]
    Exact,
    Bytes,
    /// The same whitespace-separated words.
    Tokens(TokenRules),
}

#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize)]
pub struct TokenRules {
    /// Applies where the expected word is a finite decimal number.
    pub tolerance: Option<Tolerance>,
    /// An expected word made of digits alone gets no tolerance.
    pub exact_integers: bool,
    pub ignore_ascii_case: bool,
    /// All whitespace must match too.
    pub exact_spacing: bool,
}

/// Meeting either bound is enough; both are inclusive.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Tolerance {
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}
