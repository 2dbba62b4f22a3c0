//! What the threads of a watch tell its main loop, and what that tells the user.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::Sender;

use parking_lot::Mutex;

use crate::contest::{Folder, Lists, Setup};
use crate::error::Error;
use crate::model::{Digest, Grading, Ranking, RunCounts, SourceFile, SubmissionResult};

/// What every scanning thread has.
pub struct Shared {
    pub root: PathBuf,
    pub view: Mutex<Option<View>>,
    /// The settings or a problem have been broken since that view.
    pub is_broken: AtomicBool,
    pub messages: Sender<Message>,
}

/// The jury's files as they were last read without an error.
#[derive(Clone)]
pub struct View {
    pub setup: Arc<Setup>,
    pub lists: Arc<Lists>,
}

/// A contestant's submissions as they are now.
pub struct Loaded {
    /// What they were read with.
    pub setup: Arc<Setup>,
    pub folder: Folder,
    /// For each submission: its fingerprint, and that of its program.
    pub fingerprints: Vec<(Digest, Option<Digest>)>,
    /// Something could not be recorded. Judging it would give its author a free try.
    pub has_failed: bool,
}

pub enum Message {
    View(View),
    /// The settings or a problem cannot be read, so nothing is judged until the next view.
    Broken(String),
    Error(String),
    Loaded(Box<Loaded>),
    Judged(Box<Judged>),
    /// The session cannot go on.
    Failed(Error),
}

#[derive(Clone)]
pub struct Judged {
    pub result: SubmissionResult,
    pub sources: Vec<SourceFile>,
    pub runs: RunCounts,
    /// Its verdict is decided, and its other cases are still to be run.
    pub is_early: bool,
    pub warnings: Vec<String>,
}

pub enum Notice<'a> {
    /// What was there at the start has been recorded.
    Ready,
    Warning(&'a str),
    Error(&'a str),
    /// A verdict that is new, or has changed.
    Verdict(&'a SubmissionResult, Ranking),
    Published(&'a Grading),
}
