//! `attempts/.seen/<contestant>`: what the watch last saw under each name. It outlives an attempt
//! that is deleted, which is how a withdrawn version differs from one that was never recorded.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::layout::HISTORY_DIR;
use crate::contest::times::AttemptTime;
use crate::model::Digest;
use crate::store::write_atomically;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct LastSeen {
    pub entries: BTreeMap<String, Seen>,
    /// By problem: the program of the last attempt.
    pub programs: BTreeMap<String, Digest>,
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
