//! Writes to `attempts/`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, DirBuilder, File, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use jiff::{SignedDuration, Timestamp};
use tempfile::TempDir;

use super::copy::{self, Contents};
use super::scan::Scan;
use crate::contest::AttemptTime;
use crate::contest::history::{self, Context, HISTORY_DIR, History, LastSeen, Seen, SeenProgram};
use crate::contest::submissions::SUBMISSIONS_DIR;
use crate::input::names::folder_name;

const MOST_ATTEMPTS: usize = 1000;
const MOST_BYTES: ByteSize = ByteSize::mib(256);
const UNFINISHED: &str = ".unfinished-";
/// The names of the attempts' folders tell no finer times apart.
const MILLISECOND: SignedDuration = SignedDuration::from_millis(1);

/// A file or folder directly in the contestant's, in which nothing is changing.
#[derive(Clone, Copy)]
pub struct Whole {
    pub stamp: u64,
    pub at: Timestamp,
    /// Its content may have been there since then, with only its rights or its name changed at `at`.
    pub earliest: Timestamp,
    /// It was like this when the watch started.
    pub is_older_than_watch: bool,
    /// The time that `submissions.csv` gave it before it changed.
    pub row: Option<AttemptTime>,
}

/// The entries to copy into one folder.
#[derive(Default)]
pub struct Attempt {
    at: Timestamp,
    pub parts: BTreeSet<PathBuf>,
    /// Those that make it an attempt. The others are helpers.
    pub main: BTreeSet<PathBuf>,
    pub changed: BTreeSet<PathBuf>,
    /// Those that differ from the last ones.
    pub programs: Vec<SeenProgram>,
    pub context: Context,
    /// Without a new program, or without a time, its entries are only noted as seen.
    pub is_new: bool,
    pub is_undated: bool,
}

impl Attempt {
    /// `paths` are all that the contestant has now.
    pub fn new(at: Timestamp, paths: &[PathBuf], history: &History) -> Self {
        let mut deleted = BTreeSet::from_iter(history.copies().map(|it| folder_name(it.1)));
        paths
            .iter()
            .for_each(|it| _ = deleted.remove(&folder_name(it)));
        let context = Context {
            deleted: deleted.into_iter().collect(),
            ..Context::default()
        };
        Self {
            at,
            context,
            ..Self::default()
        }
    }

    /// It appears whole or not at all. Returns false if something in it changed meanwhile.
    pub fn write(
        &self,
        root: &Path,
        contestant: &str,
        dir: &Path,
        whole: &BTreeMap<PathBuf, Whole>,
        history: &History,
    ) -> io::Result<bool> {
        let mut seen = history.seen.clone().unwrap_or_default();
        if history.seen.is_none() {
            seen.write(root, contestant)?;
        }
        let folder = history::folder_of(root, contestant);
        let copied = (self.is_new && !self.is_undated).then(|| self.copy(&folder, dir, history));
        let digests = Vec::from_iter(self.changed.iter().map(|it| (it, history::digest(it))));
        let now = BTreeMap::from_iter(Scan::of_entries(dir));
        let is_same =
            |it: &PathBuf| now.get(it).map(|it| it.stamp) == whole.get(it).map(|it| it.stamp);
        if !self.parts.iter().all(is_same) {
            return Ok(false);
        }
        let copied = copied.transpose()?;
        for (path, digest) in digests {
            let digest = digest.ok_or_else(|| io::Error::other("it cannot be read"))?;
            let outdated_row = whole[path].row.filter(|_| self.is_new);
            let outdated_row =
                outdated_row.or(history.last_seen(path).and_then(|it| it.outdated_row));
            seen.entries.insert(
                folder_name(path),
                Seen {
                    digest,
                    undated: self.is_undated,
                    outdated_row,
                },
            );
        }
        if let Some(mut unfinished) = copied {
            let mut times =
                std::iter::successors(Some(self.at), |it| it.checked_add(MILLISECOND).ok());
            let free = times
                .find_map(|it| Some(folder.join(history::time_name(it))).filter(|it| !it.exists()));
            fs::rename(unfinished.path(), free.unwrap_or_default())?;
            unfinished.disable_cleanup(true);
            File::open(&folder)?.sync_all()?;
            seen.entries
                .retain(|name, _| !self.context.deleted.contains(name));
        }
        for program in &self.programs {
            seen.programs.retain(|it| !it.is_followed_by(program, dir));
            seen.programs.push(SeenProgram {
                undated: self.is_undated,
                ..program.clone()
            });
        }
        seen.write(root, contestant).map(|()| true)
    }

    fn copy(&self, folder: &Path, dir: &Path, history: &History) -> io::Result<TempDir> {
        let contents = Contents::of(&self.parts)?;
        if history.count() >= MOST_ATTEMPTS
            || copy::size_of(folder) + contents.size() > MOST_BYTES.as_u64()
        {
            return Err(io::Error::other(format!(
                "a contestant's attempts may take {MOST_BYTES} and {MOST_ATTEMPTS} folders, so delete some"
            )));
        }
        create_like(dir, folder)?;
        let mut builder = tempfile::Builder::new();
        let unfinished = builder
            .prefix(UNFINISHED)
            .permissions(Permissions::from_mode(0o755))
            .tempdir_in(folder)?;
        contents.copy(dir, unfinished.path())?;
        let helpers = self
            .parts
            .difference(&self.main)
            .map(|it| folder_name(it))
            .collect();
        let context = Context {
            helpers,
            ..self.context.clone()
        };
        if context != Context::default() {
            let mut file = File::create(unfinished.path().join(Context::FILE))?;
            serde_json::to_writer(&mut file, &context)?;
            file.sync_all()?;
        }
        Ok(unfinished)
    }
}

/// The copies are no more open to others than what they are made from.
fn create_like(original: &Path, folder: &Path) -> io::Result<()> {
    let mode = original.metadata().map_or(0o755, |it| it.mode() & 0o755) | 0o700;
    DirBuilder::new().recursive(true).mode(mode).create(folder)
}

/// Makes the contest one that records its attempts, and removes what a killed watch left half made.
pub fn begin(root: &Path) -> io::Result<()> {
    create_like(&root.join(SUBMISSIONS_DIR), &root.join(HISTORY_DIR))?;
    fs::create_dir_all(LastSeen::folder(root))?;
    let walk = walkdir::WalkDir::new(root.join(HISTORY_DIR))
        .min_depth(2)
        .max_depth(2);
    for entry in walk.into_iter().flatten() {
        if folder_name(entry.path()).starts_with(UNFINISHED) {
            _ = fs::remove_dir_all(entry.path()).or_else(|_| fs::remove_file(entry.path()));
        }
    }
    Ok(())
}

/// A contestant whose folder gets another name keeps what is recorded of them.
pub fn rename(root: &Path, old: &str, new: &str) {
    for folder in [LastSeen::folder(root), root.join(HISTORY_DIR)] {
        if !folder.join(new).exists() {
            _ = fs::rename(folder.join(old), folder.join(new));
        }
    }
}
