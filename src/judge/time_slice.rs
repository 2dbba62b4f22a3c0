//! A share of the cores' time for one program, after which it gives way to others.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::model::Verdict;

/// It ends between runs, so it never changes a result.
#[derive(Debug)]
pub struct TimeSlice {
    end: Instant,
    stored: AtomicU64,
    timed_out: AtomicBool,
}

impl TimeSlice {
    pub fn new(length: Duration) -> Self {
        Self {
            end: Instant::now() + length,
            stored: AtomicU64::new(0),
            timed_out: AtomicBool::new(false),
        }
    }

    /// How many runs it has added to the store.
    pub fn runs(&self) -> u64 {
        self.stored.load(Relaxed)
    }

    pub fn has_timed_out(&self) -> bool {
        self.timed_out.load(Relaxed)
    }

    /// Never before it has stored a run, or the next slice would start at the same place.
    pub(super) fn is_over(&self) -> bool {
        self.runs() > 0 && (self.has_timed_out() || Instant::now() >= self.end)
    }

    pub(super) fn note(&self, verdict: Verdict) {
        self.timed_out
            .fetch_or(verdict == Verdict::TimeLimit, Relaxed);
        self.stored
            .fetch_add(u64::from(verdict != Verdict::JudgeError), Relaxed);
    }
}
