//! Tells from one scan after another when a change is over, and when it was made.

use std::path::Path;
use std::time::{Duration, Instant};

use jiff::Timestamp;

use super::scan::Scan;
use super::scanner::Events;
use crate::{sandbox, store};

/// A file that is held open is looked at this often, in case its closing has no event.
const WHILE_OPEN: Duration = Duration::from_secs(1);
/// A write that no close follows may be a call such as `truncate`, so it is not believed for ever.
const LONGEST_STALL: Duration = Duration::from_secs(120);
/// Where the file system keeps whole seconds, two changes within this time may look like one.
const COARSE: Duration = Duration::from_secs(2);

pub struct Settling {
    scan: Scan,
    since: Instant,
    /// When the change was made.
    at: Timestamp,
    /// When the content may have been there already.
    earliest: Timestamp,
    /// Files that changed before this were closed already.
    closed_before: Timestamp,
    is_settled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Unchanged,
    /// It is to be scanned again after this time.
    Changing(Duration),
    /// Somebody has it open, and has not written for a while.
    Stalled(Duration),
    /// This is said once for each change.
    Settled,
}

impl Settling {
    /// For what is there now, and is no change.
    pub fn settled(scan: Scan) -> Self {
        let closed_before = scan.changed_at;
        Self {
            is_settled: true,
            closed_before,
            ..Self::new(scan, None)
        }
    }

    /// `absent_at` is when the last scan began that did not find this.
    pub fn new(scan: Scan, absent_at: Option<Timestamp>) -> Self {
        // A file server's clock may be wrong, but the change came between the two scans.
        let at = scan.changed_at.max(absent_at.unwrap_or_default());
        let at = at.min(Timestamp::now());
        Self {
            at,
            earliest: if absent_at.is_some() {
                at
            } else {
                at.min(scan.written_at)
            },
            scan,
            since: Instant::now(),
            closed_before: Timestamp::MIN,
            is_settled: false,
        }
    }

    pub fn stamp(&self) -> u64 {
        self.scan.stamp
    }

    pub fn at(&self) -> Timestamp {
        self.at
    }

    pub fn earliest(&self) -> Timestamp {
        self.earliest
    }

    /// How long ago the change was seen.
    pub fn age(&self) -> Duration {
        self.since.elapsed()
    }

    pub fn is_settled(&self) -> bool {
        self.is_settled
    }

    /// It settles when nothing has changed for `quiet`, and nobody has it open for writing.
    pub fn update(
        &mut self,
        scan: Scan,
        last_scan: Option<Timestamp>,
        quiet: Duration,
        may_stay_open: impl Fn(&Path) -> bool,
        events: &Events,
    ) -> State {
        if scan.stamp != self.scan.stamp {
            events.watch(scan.folders.iter().rev());
            *self = Self {
                closed_before: self.closed_before,
                ..Self::new(scan, last_scan)
            };
        }
        if self.is_settled {
            return State::Unchanged;
        }
        let is_coarse =
            !self.scan.files.is_empty() && self.scan.changed_at.subsec_nanosecond() == 0;
        let quiet = if is_coarse { quiet.max(COARSE) } else { quiet };
        if let Some(left) = quiet.checked_sub(self.since.elapsed()) {
            return State::Changing(left);
        }
        let recent = self
            .scan
            .files
            .iter()
            .filter(|it| it.1 > self.closed_before);
        for (file, _) in recent.filter(|it| !may_stay_open(&it.0)) {
            match is_open_for_writing(file) {
                Some(true) => self.at = Timestamp::now(),
                None if self.since.elapsed() < LONGEST_STALL && events.seems_open(file) => {}
                _ => continue,
            }
            return State::Stalled(WHILE_OPEN);
        }
        (self.is_settled, self.closed_before) = (true, self.scan.changed_at);
        State::Settled
    }
}

/// The kernel knows best, but tells only a file's owner, and only of a local file.
fn is_open_for_writing(file: &Path) -> Option<bool> {
    sandbox::is_open_for_writing(file)
        .filter(|&is_open| !is_open || store::network_file_system(file).is_none())
}
