//! Reads the names, sizes and times of files, which is enough to see that one has changed.

use std::fs::{self, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use crate::contest::history::{is_log, is_note};
use crate::input::files::is_ignored;
use crate::language::{is_build_product, is_build_product_among, is_installed_package};

/// More than a program may have, so a change beyond it cannot matter.
const MOST_OF_CONTESTANT: usize = 5_000;
const MOST_OF_JURY: usize = 1_000_000;

#[derive(Debug, Default)]
pub struct Scan {
    /// Differs when anything has changed.
    pub(super) stamp: u64,
    /// The latest `ctime`, which the kernel sets at every change and no user can set.
    pub(super) changed_at: Timestamp,
    /// The latest `mtime`, which a user can set, of a file that is no note.
    pub(super) written_at: Timestamp,
    /// Each with its `ctime`.
    pub(super) files: Vec<(PathBuf, Timestamp)>,
    /// Those in which an event may mean a change.
    pub(super) folders: Vec<PathBuf>,
}

struct Walk<'a> {
    scan: Scan,
    left: usize,
    /// For a contestant's files: the folder that no link may leave.
    within: Option<&'a Path>,
    /// The folders that the walk is in, since a link may lead back to one.
    above: Vec<(u64, u64)>,
}

impl Scan {
    /// Of the user's own files and folders, which need not exist. Links are followed.
    pub fn of(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let mut walk = Walk::new(MOST_OF_JURY, None);
        for path in paths {
            let path = path.as_ref();
            walk.scan.folders.extend(path.parent().map(Path::to_owned));
            if let Ok(metadata) = path.symlink_metadata() {
                walk.visit(path.to_owned(), metadata);
            }
        }
        walk.scan
    }

    /// Of each file and folder in a contestant's folder, apart. Logs are passed over.
    pub(super) fn of_entries(dir: &Path) -> Vec<(PathBuf, Self)> {
        let scan = |(path, metadata): (PathBuf, Metadata)| {
            let mut walk = Walk::new(MOST_OF_CONTESTANT, Some(dir));
            walk.visit(path.clone(), metadata);
            (path, walk.scan)
        };
        match dir.is_symlink() {
            true => Vec::new(),
            false => listing(dir, true).map(scan).collect(),
        }
    }
}

fn listing(dir: &Path, skips_logs: bool) -> impl Iterator<Item = (PathBuf, Metadata)> + use<> {
    let entries = fs::read_dir(dir)
        .into_iter()
        .flatten()
        .map_while(Result::ok);
    entries.filter_map(move |entry| {
        let path = Some(entry.path()).filter(|it| !(is_ignored(it) || skips_logs && is_log(it)))?;
        Some((path, entry.metadata().ok()?))
    })
}

pub(super) fn changed_at(metadata: &Metadata) -> Timestamp {
    Timestamp::new(metadata.ctime(), metadata.ctime_nsec() as i32).unwrap_or_default()
}

impl<'a> Walk<'a> {
    fn new(left: usize, within: Option<&'a Path>) -> Self {
        Self {
            scan: Scan::default(),
            left,
            within,
            above: Vec::new(),
        }
    }

    fn visit(&mut self, path: PathBuf, metadata: Metadata) {
        let at = changed_at(&metadata);
        self.left = self.left.saturating_sub(1);
        self.scan.changed_at = self.scan.changed_at.max(at);
        // A folder's own time changes with every swap file in it.
        let version = (!metadata.is_dir()).then_some((at, metadata.len()));
        let mut hasher = DefaultHasher::new();
        (
            path.as_os_str(),
            metadata.ino(),
            metadata.mode(),
            metadata.uid(),
            version,
        )
            .hash(&mut hasher);
        // The order of a listing may change, and a sum has none.
        self.scan.stamp = self.scan.stamp.wrapping_add(hasher.finish());
        if metadata.is_symlink() {
            self.follow(&path);
        } else if metadata.is_dir() {
            self.enter(path, &metadata);
        } else if metadata.is_file() {
            let written = Timestamp::new(metadata.mtime(), metadata.mtime_nsec() as i32);
            let written = written.ok().filter(|_| !is_note(&path));
            self.scan.written_at = self.scan.written_at.max(written.unwrap_or_default());
            self.scan.files.push((path, at));
        }
    }

    fn follow(&mut self, link: &Path) {
        let is_allowed = |target: &PathBuf| {
            (self.within)
                .is_none_or(|dir| dir.canonicalize().is_ok_and(|it| target.starts_with(it)))
        };
        if let Some(target) = link.canonicalize().ok().filter(is_allowed)
            && let Ok(metadata) = target.symlink_metadata()
        {
            self.scan
                .folders
                .extend(target.parent().map(Path::to_owned));
            self.visit(target, metadata);
        }
    }

    fn enter(&mut self, dir: PathBuf, metadata: &Metadata) {
        const DEEPEST: usize = 200;
        let id = (metadata.dev(), metadata.ino());
        if self.above.contains(&id) || self.above.len() == DEEPEST {
            return;
        }
        self.above.push(id);
        let mut entries = Vec::from_iter(listing(&dir, self.within.is_some()).take(self.left));
        let is_installed = |it: &Path| {
            it.file_name()
                .is_some_and(|it| is_installed_package(it.as_ref()))
        };
        // Installed packages may use up all that is left.
        entries.sort_by_key(|it| is_installed(&it.0));
        for (path, metadata) in entries {
            let is_made = match metadata.is_dir() {
                true => is_build_product(&path) || (self.within.is_none() && is_installed(&path)),
                false => is_build_product_among(&path, &|_| false),
            };
            if !is_made && self.left > 0 {
                self.visit(path, metadata);
            }
        }
        self.above.pop();
        self.scan.folders.push(dir);
    }
}
