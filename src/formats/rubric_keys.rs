//! `[rubric]`: each criterion, with the most that it can earn.

use std::collections::BTreeMap;

use toml::Spanned;

use crate::input::LoadError;
use crate::input::names::folded;
use crate::input::toml_file::TomlFile;
use crate::input::values::Points;
use crate::model::{Criterion, Rubric};

pub type RubricKeys = BTreeMap<Spanned<String>, Points>;

pub fn rubric(keys: &RubricKeys, file: &TomlFile) -> Result<Rubric, LoadError> {
    let mut written = Vec::from_iter(keys);
    written.sort_by_key(|(name, _)| name.span().start);
    let mut criteria: Vec<Criterion> = Vec::new();
    for (key, &Points(points)) in written {
        // A cell of adjustments.csv is trimmed, and matches in any letter case.
        let name = key.get_ref().trim();
        if name.is_empty() {
            return Err(file.error(key, "a criterion needs a name, as in `style = 20`"));
        }
        if name.ends_with("_limit") || ["points", "processes"].contains(&name) {
            return Err(file.error(
                key,
                "this setting would be read as a criterion: move it above `[rubric]`",
            ));
        }
        if criteria.iter().any(|it| folded(&it.name) == folded(name)) {
            return Err(file.error(key, "another criterion has this name too: rename one"));
        }
        let name = name.to_owned();
        criteria.push(Criterion { name, points });
    }
    Ok(Rubric(criteria))
}
