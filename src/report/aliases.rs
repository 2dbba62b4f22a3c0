//! Stand-ins for ids, for places that allow only some characters.

use std::collections::{HashMap, HashSet};

use crate::model::Digest;

/// What an alias may add to the cleaned id.
pub const SUFFIX_LENGTH: usize = 9;

/// An id that `clean` leaves alone stands for itself. Any other is cleaned and gets a hash of the
/// id, so that it does not depend on who else takes part. No two aliases have the same `key`.
pub fn assign<'a>(
    ids: impl Iterator<Item = &'a str>,
    clean: impl Fn(&str) -> String,
    key: impl Fn(&str) -> String,
) -> HashMap<&'a str, String> {
    let mut taken = HashSet::new();
    let (kept, changed): (Vec<_>, Vec<_>) =
        ids.partition(|&id| !id.is_empty() && clean(id) == id && taken.insert(key(id)));
    let mut aliases: HashMap<_, _> = kept.into_iter().map(|id| (id, id.to_owned())).collect();
    for id in changed {
        let alias = |attempt: u32| {
            let hash = Digest::of(&(id, attempt)).to_string();
            let alias = format!("{}-{}", clean(id), &hash[..SUFFIX_LENGTH - 1]);
            alias.trim_start_matches('-').to_owned()
        };
        let free = (0..).map(alias).find(|alias| taken.insert(key(alias)));
        aliases.extend(free.map(|alias| (id, alias)));
    }
    aliases
}

#[cfg(test)]
mod tests {
    use super::assign;

    #[test]
    fn nobody_can_take_the_alias_of_another() {
        let aliases = |ids: &[&str]| {
            let clean = |id: &str| id.replace(' ', "_");
            let aliases = assign(ids.iter().copied(), clean, str::to_lowercase);
            ids.iter().map(|id| aliases[id].clone()).collect::<Vec<_>>()
        };
        let alone = aliases(&["a b"]).remove(0);
        assert!(alone.starts_with("a_b-"));
        assert_eq!(aliases(&["a b", "a_b"]), [&alone, "a_b"]);
        let contested = aliases(&["a b", &alone, "A", "a"]);
        assert_ne!(contested[0], alone);
        assert_eq!(contested[1..3], [&alone, "A"]);
        assert!(contested[3].starts_with("a-"));
    }
}
