//! Gives one spelling to the statements that have several.

use super::word::{Statement, Word};

const LOOPS: [&str; 2] = ["for", "while"];
const ARITHMETIC: [&str; 5] = ["+", "-", "*", "/", "%"];

/// It may become none, or two.
pub(super) fn respelled(mut statement: Statement) -> impl Iterator<Item = Statement> {
    remove_loop_head(&mut statement.words);
    let declaration = split_declaration(&mut statement);
    respell_update(&mut statement.words);
    (declaration.into_iter().chain([statement])).filter(|it| !it.words.is_empty())
}

/// The three parts of a `for` are then the same statements as in the equal `while`.
fn remove_loop_head(words: &mut Vec<Word>) {
    if matches!(words[..], [Word::Syntax(first), ..] if LOOPS.contains(&first)) {
        let has_bracket = words.get(1) == Some(&Word::Syntax("("));
        words.drain(..=usize::from(has_bracket));
    }
    let count = |bracket| {
        words
            .iter()
            .filter(|it| **it == Word::Syntax(bracket))
            .count()
    };
    if count(")") > count("(") {
        words.pop_if(|it| *it == Word::Syntax(")"));
    }
}

/// `int x = 1` becomes `int x` and `x = 1`.
fn split_declaration<'a>(statement: &mut Statement<'a>) -> Option<Statement<'a>> {
    let is_word = |it: &&Word| match it {
        Word::Syntax(text) => text.starts_with(char::is_alphabetic),
        other => matches!(other, Word::Name(_)),
    };
    let words = &mut statement.words;
    let name = words.iter().take_while(is_word).count().checked_sub(1)?;
    if name == 0 || !matches!(words[name..], [Word::Name(_), Word::Syntax("="), ..]) {
        return None;
    }
    let declared = words[..=name].to_vec();
    words.drain(..name);
    Some(Statement {
        file: statement.file,
        range: statement.range.start..statement.range.start,
        words: declared,
    })
}

/// `x++`, `++x`, `x += 1` and `x = x + 1` become the same.
fn respell_update(words: &mut Vec<Word>) {
    use Word::{Constant, Name, Syntax};
    let (name, operator, operand) = match &words[..] {
        [Name(name), Syntax(step @ ("++" | "--"))] | [Syntax(step @ ("++" | "--")), Name(name)] => {
            (name, &step[1..], &[Constant("1")][..])
        }
        [
            Name(name),
            Syntax("="),
            Name(same),
            Syntax(operator),
            operand @ ..,
        ] if name == same => (name, *operator, operand),
        [Name(name), Syntax(operator), operand @ ..] => (
            name,
            operator.strip_suffix('=').unwrap_or_default(),
            operand,
        ),
        _ => return,
    };
    if ARITHMETIC.contains(&operator) {
        *words = [&[Name(*name), Syntax(operator), Syntax("=")], operand].concat();
    }
}
