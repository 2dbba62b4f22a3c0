//! Finds the functions, variables and macros that nothing uses. It goes by names alone, so a name
//! that is used anywhere keeps all that bears it.

use std::collections::{HashMap, HashSet};

use super::statements::{RawStatement, names, short_name};
use super::{DefinitionKind, Outline, TokenKind};

const STARTED_BY_RUNTIME: [&str; 2] = ["main", "init"];
/// A method without one of these may override another, and be called by a library.
const NOT_INHERITED: [&str; 2] = ["static", "private"];
const COMPARISONS: [&str; 6] = ["==", "!=", "<=", ">=", "===", "!=="];

/// `used_outside` are the names that code beyond these outlines mentions.
pub(super) fn remove<'a>(
    statements: &mut Vec<RawStatement<'a>>,
    outlines: &'a [Outline],
    used_outside: &HashSet<String>,
) {
    // Any function of a library may be the one that is asked for.
    let is_program = outlines.iter().any(|it| it.is_program);
    let functions: Vec<_> = outlines.iter().map(removable_functions).collect();
    let mut mentions = HashMap::<&str, usize>::new();
    for name in (statements.iter()).flat_map(|it| names(it.outline, it.tokens)) {
        *mentions.entry(name).or_default() += 1;
    }
    // A statement is live once the function that holds it and the name that it sets are both used.
    let needs = |it: &RawStatement<'a>| {
        let function = it.definition.and_then(|index| functions[it.file][index]);
        let needs = [function.filter(|_| is_program), target(it, &mentions)];
        needs.map(|name| name.filter(|&name| !used_outside.contains(name)))
    };
    let needs: Vec<_> = statements.iter().map(needs).collect();
    let (mut used, mut waiting) = (HashSet::new(), HashMap::<&str, Vec<usize>>::new());
    let mut is_live = vec![false; statements.len()];
    let mut pending: Vec<usize> = (0..statements.len()).collect();
    while let Some(index) = pending.pop() {
        if let Some(unused) = needs[index].iter().flatten().find(|it| !used.contains(*it)) {
            waiting.entry(unused).or_default().push(index);
            continue;
        }
        is_live[index] = true;
        for name in names(statements[index].outline, statements[index].tokens) {
            used.insert(name);
            pending.extend(waiting.remove(name).into_iter().flatten());
        }
    }
    let mut is_live = is_live.into_iter();
    statements.retain(|_| is_live.next() == Some(true));
}

/// For each definition, the function that holds it and that only a mention of its name can start.
fn removable_functions(outline: &Outline) -> Vec<Option<&str>> {
    let mut found = Vec::<Option<&str>>::new();
    for definition in &outline.definitions {
        let mut header = outline.header(definition).iter();
        let is_removable = definition.kind == DefinitionKind::Function
            && short_name(definition) == Some(&definition.name)
            && !STARTED_BY_RUNTIME.contains(&&*definition.name)
            && (definition.parent.is_none()
                || header.any(|it| NOT_INHERITED.contains(&outline.text(it))));
        let outer = definition.parent.and_then(|it| *found.get(it)?);
        found.push(outer.or(is_removable.then_some(&definition.name)));
    }
    found
}

/// The name that a statement declares or sets, if it does nothing else.
fn target<'a>(statement: &RawStatement<'a>, mentions: &HashMap<&str, usize>) -> Option<&'a str> {
    let (tokens, text) = (statement.tokens, |index| statement.text(index));
    if text(0) == "#define" {
        return Some(text(1));
    }
    let is_word = |kind| matches!(kind, TokenKind::Keyword | TokenKind::Identifier);
    let words = tokens.iter().take_while(|it| is_word(it.kind)).count();
    let last = words.checked_sub(1)?;
    let sets = |index| {
        let text: &str = text(index);
        ["++", "--"].contains(&text) || (text.ends_with('=') && !COMPARISONS.contains(&text))
    };
    let does_more = |index| sets(index) || statement.is_call(index) || text(index) == ",";
    let is_all = match words == tokens.len() {
        // `int x` and `return x` look alike, but the second needs another mention.
        true => words > 1 && mentions.get(text(last)) == Some(&1),
        false => sets(words) && !(words + 1..tokens.len()).any(does_more),
    };
    (is_all && tokens[last].kind == TokenKind::Identifier).then(|| text(last))
}
