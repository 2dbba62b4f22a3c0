//! What the normal form of a program is made of.

use std::borrow::Cow;
use std::ops::Range;

/// A simple statement, or the head of a compound one.
#[derive(Debug)]
pub struct Statement<'a> {
    /// An index into the outlines.
    pub file: usize,
    /// It is empty for a declaration that was split from the next statement.
    pub range: Range<usize>,
    pub words: Vec<Word<'a>>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Word<'a> {
    /// A keyword, an operator or punctuation.
    Syntax(&'a str),
    /// A number, or the name of a function that the program does not define.
    Constant(&'a str),
    /// What a string holds, without what is filled in.
    Text(Cow<'a, str>),
    /// Any other name. The number is the same for the same name within one function.
    Name(usize),
}
