//! Turns a program into small facts that survive a disguise.
//!
//! None depends on where a statement stands or on what stands beside it, so moving statements or
//! putting others between them loses little. The facts are each statement, each short run of words
//! within one, and the next statement that uses each name. Numbers, library calls and the words of
//! strings are facts by themselves, since they outlast any rewriting of the statements.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::language::{Statement, Word};

/// Two operands, their operator and one word around them.
const RUN_WORDS: usize = 4;
/// A name is known by how many words ago it last stood. The limit keeps the time linear.
const FARTHEST_REPEAT: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint(u64);

pub struct Occurrence {
    pub fingerprint: Fingerprint,
    /// An index into the statements.
    pub statement: usize,
}

/// No two are equal, because the second occurrence of a fact is another fact than the first.
pub fn of(syntax: &str, statements: &[Statement]) -> Vec<Occurrence> {
    let (mut found, mut counts) = (Vec::new(), HashMap::<u64, u32>::new());
    let mut last_uses = HashMap::new();
    for (index, statement) in statements.iter().enumerate() {
        let mut add = |fact: u64| {
            let count = counts.entry(fact).or_default();
            *count += 1;
            found.push(Occurrence {
                fingerprint: Fingerprint(hash((syntax, fact, *count))),
                statement: index,
            });
        };
        let whole = shape(&statement.words);
        add(hash(("statement", whole)));
        (statement.words.windows(RUN_WORDS)).for_each(|run| add(shape(run)));
        for (position, word) in statement.words.iter().enumerate() {
            match word {
                Word::Text(text) => {
                    let mut previous = "";
                    for word in text.split_inclusive(' ') {
                        add(hash((std::mem::replace(&mut previous, word), word)));
                    }
                }
                Word::Name(name) => {
                    let here = (whole, position);
                    let last = last_uses.insert(name, (index, here));
                    if let Some((_, there)) = last.filter(|it| it.0 != index) {
                        add(hash((there, here)));
                    }
                }
                Word::Constant(_) => add(hash(word)),
                Word::Syntax(_) => {}
            }
        }
    }
    found
}

/// It is equal for words that differ only in their strings and by a consistent renaming.
pub fn shape(words: &[Word]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for (position, word) in words.iter().enumerate() {
        std::mem::discriminant(word).hash(&mut hasher);
        match word {
            Word::Syntax(text) | Word::Constant(text) => text.hash(&mut hasher),
            Word::Name(_) => {
                let mut before = words[..position].iter().rev().take(FARTHEST_REPEAT);
                before.position(|it| it == word).hash(&mut hasher);
            }
            Word::Text(_) => {}
        }
    }
    hasher.finish()
}

/// Fingerprints are never stored, so the hash need not be the same in every release.
fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
