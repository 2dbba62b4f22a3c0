//! `attempts/.seen/<contestant>`: what the watch last saw under each name. It outlives an attempt
//! that is deleted, which is how a withdrawn version differs from one that was never recorded.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::layout::HISTORY_DIR;
use super::program::program_digest;
use crate::contest::hand_ins::HandIn;
use crate::contest::times::AttemptTime;
use crate::formats::problems::ProblemIndex;
use crate::input::names::folder_name;
use crate::model::Digest;
use crate::store::write_atomically;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct LastSeen {
    pub entries: BTreeMap<String, Seen>,
    /// The last for each problem and name.
    pub programs: Vec<SeenProgram>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SeenProgram {
    pub problem: String,
    /// The entry that it is known by; empty for loose files.
    pub name: String,
    /// `None` for one that is no valid program, and so equals no other.
    pub digest: Option<Digest>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub undated: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Seen {
    pub digest: Digest,
    /// It was not recorded, as nothing showed when it came.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub undated: bool,
    /// The time that `submissions.csv` gave this name already before this version came.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outdated_row: Option<AttemptTime>,
}

impl SeenProgram {
    /// `dir` is the contestant's folder.
    pub fn of(hand_in: &HandIn, dir: &Path, problems: &ProblemIndex) -> Self {
        Self {
            problem: hand_in.problem.id.clone(),
            name: hand_in
                .main_entry(dir)
                .map_or(String::new(), |it| folder_name(&it)),
            digest: program_digest(hand_in, problems),
            undated: false,
        }
    }

    /// Whether `later` stands in its place: under its name, or under another now that it is gone.
    pub fn is_followed_by(&self, later: &Self, dir: &Path) -> bool {
        self.problem == later.problem && (self.name == later.name || !dir.join(&self.name).exists())
    }
}

impl LastSeen {
    pub fn folder(root: &Path) -> PathBuf {
        root.join(HISTORY_DIR).join(".seen")
    }

    pub(super) fn read(root: &Path, contestant: &str) -> Option<Self> {
        serde_json::from_slice(&fs::read(Self::folder(root).join(contestant)).ok()?).ok()
    }

    pub fn write(&self, root: &Path, contestant: &str) -> io::Result<()> {
        let folder = Self::folder(root);
        fs::create_dir_all(&folder)?;
        write_atomically(&folder.join(contestant), |out| {
            Ok(serde_json::to_writer(out, self)?)
        })
    }
}
