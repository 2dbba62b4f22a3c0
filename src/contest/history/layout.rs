//! The names of the files and folders in `attempts/`.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use jiff::Timestamp;
use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::input::files::paths_in;
use crate::input::names::folder_name;

pub const HISTORY_DIR: &str = "attempts";

/// Whether the contest is one that records its attempts.
pub fn exists(root: &Path) -> bool {
    root.join(HISTORY_DIR).is_dir()
}

pub fn folder_of(root: &Path, contestant: &str) -> PathBuf {
    root.join(HISTORY_DIR).join(contestant)
}

/// Those of whom something is recorded, among the ids that `is_wanted`.
pub fn contestants(root: &Path, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = String> {
    let has_any = |dir: &Path| paths_in(dir).is_ok_and(|it| !it.is_empty());
    let folders = paths_in(&root.join(HISTORY_DIR)).into_iter().flatten();
    folders
        .filter_map(move |dir| Some(folder_name(&dir)).filter(|id| is_wanted(id) && has_any(&dir)))
}

/// In UTC, so that the names sort by time.
pub fn time_name(at: Timestamp) -> String {
    at.strftime("%Y-%m-%dT%H-%M-%S%.3fZ").to_string()
}

/// Someone who corrects a time may leave out the seconds, write colons, or give another offset.
pub fn time_of(name: &str) -> Option<Timestamp> {
    static TIME: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?i)^([\d-]{10})[T _](\d\d)[-:](\d\d)(?:[-:](\d\d(?:\.\d+)?))?(Z|\+\d\d[-:]?\d\d|-\d\d:?\d\d)$";
        Regex::new(pattern).expect("the pattern is valid")
    });
    let found = TIME.captures(name)?;
    let second = found.get(4).map_or("00", |it| it.as_str());
    let (sign, offset) = found[5].split_at(1);
    let offset = offset.replace(['-', ':'], "");
    let text = format!(
        "{}T{}:{}:{second}{sign}{offset}",
        &found[1], &found[2], &found[3]
    );
    text.parse().ok()
}

/// What an attempt's folder says of the files that were around it. It lies there hidden, and only
/// where it has anything to say.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Context {
    /// The names in the folder that are there only because its program uses them.
    pub helpers: Vec<String>,
    /// The names of earlier attempts that the contestant had deleted by then.
    pub deleted: Vec<String>,
    /// The problems whose programs are in the folder too, and had not changed.
    pub unchanged: Vec<String>,
}

impl Context {
    pub const FILE: &str = ".context.json";

    pub(super) fn read(attempt: &Path) -> Self {
        let json = fs::read(attempt.join(Self::FILE)).unwrap_or_default();
        serde_json::from_slice(&json).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_read_as_people_write_it_but_never_without_its_offset() {
        let at: Timestamp = "2026-01-01T11:05:00Z".parse().unwrap();
        for name in [
            &time_name(at),
            "2026-01-01T11:05:00Z",
            "2026-01-01t11-05z",
            "2026-01-01 12:05+01:00",
            "2026-01-01T12-05-00+01-00",
            "2026-01-01T06-05-00-05:00",
        ] {
            assert_eq!(time_of(name), Some(at), "{name}");
        }
        for name in [
            "2026-01-01T11-05-00",
            "2026-01-01T11-05-00.000Z.old",
            "2026-13-01T11-05Z",
            "65",
        ] {
            assert_eq!(time_of(name), None, "{name}");
        }
    }
}
