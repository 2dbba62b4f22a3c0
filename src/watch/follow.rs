//! Calls back whenever some files have changed and are whole again.

use std::time::Duration;

use super::scan::Scan;
use super::scanner::{Events, Target};
use super::settling::{Settling, State};

pub struct Follower {
    scan: Box<dyn Fn() -> Scan + Send>,
    on_change: Box<dyn FnMut() + Send>,
    quiet: Duration,
    last: Settling,
    is_watching: bool,
}

impl Follower {
    /// What `scan` finds now is no change. One is over when nothing has changed for `quiet`.
    pub fn new(
        quiet: Duration,
        scan: impl Fn() -> Scan + Send + 'static,
        on_change: impl FnMut() + Send + 'static,
    ) -> Self {
        Self {
            last: Settling::settled(scan()),
            scan: Box::new(scan),
            on_change: Box::new(on_change),
            quiet,
            is_watching: false,
        }
    }
}

impl Target for Follower {
    fn scan(&mut self, events: &Events) -> Option<Duration> {
        let scan = (self.scan)();
        if !std::mem::replace(&mut self.is_watching, true) {
            events.watch(scan.folders.iter().rev());
        }
        match self.last.update(scan, None, self.quiet, |_| false, events) {
            State::Unchanged => None,
            State::Changing(wait) | State::Stalled(wait) => Some(wait),
            State::Settled => {
                (self.on_change)();
                None
            }
        }
    }
}
