//! Follows what the jury edits: the settings, the problems, the CSV files, who has a folder, and
//! the recorded attempts.

use std::collections::{BTreeMap, HashMap};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::Sender;
use std::time::{Duration, SystemTime};

use jiff::Timestamp;
use parking_lot::Mutex;

use super::attempt;
use super::contestant::{Contestant, QUIET};
use super::follow::Follower;
use super::message::{Message, Shared, View};
use super::scan::Scan;
use super::scanner::{Events, Scanner, Target, TargetId};
use crate::contest::history::{self, HISTORY_DIR};
use crate::contest::submissions::{Folders, SUBMISSIONS_DIR};
use crate::contest::{LISTS, Setup, folders};
use crate::formats::settings::SETTINGS_FILE;
use crate::input::files::paths_in;
use crate::input::names::folder_name;

/// However many events come, a folder is scanned no more often than this.
const REST: Duration = Duration::from_millis(50);

struct Jury {
    shared: Arc<Shared>,
    scanner: Scanner,
    /// `None` while it cannot be loaded. Held while the view is made anew.
    setup: Mutex<Option<Arc<Setup>>>,
    /// Each with the stamp of their recorded attempts.
    contestants: Mutex<BTreeMap<String, (TargetId, Arc<AtomicU64>)>>,
}

/// Finds the contestants' folders.
struct FolderList {
    jury: Arc<Jury>,
    /// With the warnings about what else lies among them.
    last: Option<(Folders, Vec<String>)>,
    last_scan: Option<Timestamp>,
    /// By the inode and the birth of each folder.
    ids: HashMap<(u64, SystemTime), String>,
}

/// Finds the changes deep inside `attempts/`, which are rare and cost most to look for.
struct Recorded(Arc<Jury>);

/// Returns once the first view, or why there is none, has been sent.
pub fn start(root: &Path, messages: Sender<Message>) {
    let jury = Arc::new(Jury {
        shared: Arc::new(Shared {
            root: root.to_owned(),
            view: Mutex::default(),
            is_broken: Default::default(),
            messages,
        }),
        scanner: Scanner::start(REST),
        setup: Mutex::default(),
        contestants: Mutex::default(),
    });
    let (paths, own) = (
        [root.join(SETTINGS_FILE), root.join("problems")],
        jury.clone(),
    );
    let setup = Follower::new(QUIET, move || Scan::of(&paths), move || own.load_setup());
    let (root, own) = (root.to_owned(), jury.clone());
    let scan_lists = move || {
        let is_list = |it: &PathBuf| {
            LISTS
                .iter()
                .any(|name| folder_name(it).eq_ignore_ascii_case(name))
        };
        let found = paths_in(&root).into_iter().flatten().filter(is_list);
        // A file that is not there yet makes the scan name its folder.
        Scan::of(found.chain([root.join(LISTS[0])]))
    };
    let lists = Follower::new(QUIET, scan_lists, move || own.load_lists());
    jury.load_setup();
    jury.scanner.add(setup);
    jury.scanner.add(lists);
    jury.scanner.add(FolderList {
        jury: jury.clone(),
        last: None,
        last_scan: None,
        ids: HashMap::new(),
    });
    jury.scanner.add(Recorded(jury.clone()));
}

impl Jury {
    fn load_setup(&self) {
        let loaded = Setup::load(&[], &self.shared.root);
        let mut setup = self.setup.lock();
        *setup = match loaded {
            Ok(loaded) => Some(Arc::new(loaded)),
            Err(error) => {
                _ = self
                    .shared
                    .messages
                    .send(Message::Broken(error.to_string()));
                None
            }
        };
        self.shared.is_broken.store(setup.is_none(), Relaxed);
        drop(setup);
        self.load_lists();
    }

    /// After an error the lists stay as they were, since a contestant can cause one by deleting a file.
    fn load_lists(&self) {
        let locked = self.setup.lock();
        let Some(setup) = locked.clone() else { return };
        let last = self.shared.view.lock().clone();
        let lists = match setup.lists() {
            Ok(lists) => Arc::new(lists),
            Err(error) => {
                _ = self.shared.messages.send(Message::Error(error.to_string()));
                let Some(last) = &last else { return };
                let folders = folders(&self.shared.root, &mut Vec::new())
                    .unwrap_or_else(|_| last.lists.folders.clone());
                Arc::new(last.lists.with_folders(folders))
            }
        };
        let view = View { setup, lists };
        _ = self.shared.messages.send(Message::View(view.clone()));
        *self.shared.view.lock() = Some(view.clone());
        for (id, (target, _)) in self.contestants.lock().iter() {
            let is_same = |last: &View| {
                Arc::ptr_eq(&last.setup, &view.setup)
                    && last.lists.attempts_of(id) == view.lists.attempts_of(id)
            };
            if !last.as_ref().is_some_and(is_same) {
                self.scanner.wake(*target);
            }
        }
    }
}

impl Target for FolderList {
    fn scan(&mut self, events: &Events) -> Option<Duration> {
        let (jury, root) = (&self.jury, &self.jury.shared.root);
        let tops = [
            root.clone(),
            root.join(SUBMISSIONS_DIR),
            root.join(HISTORY_DIR),
        ];
        events.watch(&tops);
        let (last_scan, mut warnings) = (self.last_scan.replace(Timestamp::now()), Vec::new());
        let now = (folders(root, &mut warnings).unwrap_or_default(), warnings);
        if self.last.as_ref() == Some(&now) {
            return None;
        }
        let mut has_renamed = false;
        for (id, dir) in &now.0 {
            // A new folder may get the inode of a deleted one, but not its time of birth.
            let identity = dir
                .metadata()
                .ok()
                .and_then(|it| Some((it.ino(), it.created().ok()?)));
            if let Some(old) = identity
                .and_then(|it| self.ids.insert(it, id.clone()))
                .filter(|it| it != id)
            {
                attempt::rename(root, &old, id);
                has_renamed = true;
            }
        }
        if has_renamed {
            self.last_scan = last_scan;
            return Some(Duration::ZERO);
        }
        for (id, dir) in &self.last.insert(now).0 {
            jury.contestants
                .lock()
                .entry(id.clone())
                .or_insert_with(|| {
                    let stamp = Arc::<AtomicU64>::default();
                    let contestant =
                        Contestant::new(jury.shared.clone(), id, dir, stamp.clone(), last_scan);
                    (jury.scanner.add(contestant), stamp)
                });
        }
        jury.load_lists();
        None
    }
}

impl Target for Recorded {
    fn scan(&mut self, _: &Events) -> Option<Duration> {
        let Self(jury) = self;
        let contestants = jury.contestants.lock().clone();
        for (id, (target, last)) in contestants {
            let stamp = Scan::of([history::folder_of(&jury.shared.root, &id)]).stamp;
            if last.swap(stamp, Relaxed) != stamp {
                jury.scanner.wake(target);
            }
        }
        None
    }
}
