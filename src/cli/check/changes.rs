//! Learns of saves to a submission and to its problem.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use parking_lot::Mutex;

use crate::cli::Failure;
use crate::cli::context::interrupt;
use crate::cli::target::Loaded;
use crate::error::Error;
use crate::formats::settings::SETTINGS_FILE;
use crate::model::{Content, Submission};
use crate::program::Workspace;
use crate::sandbox::Cancel;
use crate::watch::{Follower, Scan, Scanner};

/// One save may be several renames and writes; it is over when there has been none for this long.
const QUIET: Duration = Duration::from_millis(10);
const LOOK_FOR_INTERRUPT: Duration = Duration::from_millis(50);

/// The later includes the earlier.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Submission,
    Problem,
}

pub struct Changes {
    scanner: Scanner,
    /// The submission's real path, and the headers outside it that it has included.
    followed: HashSet<PathBuf>,
    sender: Sender<Change>,
    arrivals: Receiver<Change>,
    work: Arc<Mutex<Work>>,
}

/// A change cancels work in progress, but leaves the sandboxes of an idle session as they are.
struct Work {
    cancel: Cancel,
    in_progress: bool,
}

impl Changes {
    pub fn of(file: &Path, loaded: &Loaded) -> Result<Self, Failure> {
        let cannot = |cause| Failure::host(format!("cannot watch {}: {cause}", file.display()));
        let project = Workspace::around(file).map(|it| it.root);
        let named = std::path::absolute(project.as_deref().unwrap_or(file)).map_err(cannot)?;
        let (sender, arrivals) = mpsc::channel();
        let changes = Self {
            scanner: Scanner::start(QUIET / 10),
            followed: [named.canonicalize().map_err(cannot)?].into(),
            sender,
            arrivals,
            work: Arc::new(Mutex::new(Work {
                cancel: interrupt().child(),
                in_progress: true,
            })),
        };
        let problem = std::path::absolute(&loaded.problem().dir).map_err(cannot)?;
        let settings = loaded.root.iter().map(|root| root.join(SETTINGS_FILE));
        changes.follow(vec![named], Change::Submission);
        changes.follow(settings.chain([problem]).collect(), Change::Problem);
        Ok(changes)
    }

    fn follow(&self, paths: Vec<PathBuf>, change: Change) {
        let (work, sender) = (self.work.clone(), self.sender.clone());
        let on_change = move || {
            // Under one lock, so that work never begins between the two.
            let outdated = work.lock();
            if outdated.in_progress {
                outdated.cancel.cancel();
            }
            _ = sender.send(change);
        };
        (self.scanner).add(Follower::new(QUIET, move || Scan::of(&paths), on_change));
    }

    /// Also watches the files that this version of a lone file includes.
    pub fn follow_files(&mut self, submission: &Submission) {
        for file in submission.program.iter().flat_map(|it| &it.files) {
            if let (Content::OnDisk(path), false) = (&file.content, file.included)
                && let Ok(header) = path.canonicalize()
                && !header.ancestors().any(|it| self.followed.contains(it))
            {
                self.followed.insert(header.clone());
                self.follow(vec![header], Change::Submission);
            }
        }
    }

    /// Is cancelled by Ctrl-C, and by a change that comes at any time but during [`Self::wait`].
    pub fn cancel(&self) -> Cancel {
        self.work.lock().cancel.clone()
    }

    pub fn wait(&mut self) -> Result<Change, Error> {
        self.work.lock().in_progress = false;
        let first = loop {
            if interrupt().is_cancelled() {
                return Err(Error::Cancelled);
            }
            if let Ok(change) = self.arrivals.recv_timeout(LOOK_FOR_INTERRUPT) {
                break change;
            }
        };
        let mut work = self.work.lock();
        work.in_progress = true;
        if work.cancel.is_cancelled() {
            work.cancel = interrupt().child();
        }
        Ok(self.arrivals.try_iter().fold(first, Change::max))
    }
}
