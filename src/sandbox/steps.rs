//! Gives each step of a run, such as one of its unit tests, a time limit of its own.

use std::io;
use std::time::Duration;

use super::output::Sink;
use super::types::{MARKER_LENGTH, Steps};

/// Counts the markers in an output on its way to another sink.
pub struct StepCounter<S> {
    pub inner: S,
    steps: Option<Steps>,
    /// The end of the output, in which a marker may have begun.
    unread: Vec<u8>,
    pub count: u32,
    is_timed: bool,
}

impl<S> StepCounter<S> {
    pub fn new(inner: S, steps: Option<Steps>) -> Self {
        Self {
            inner,
            steps,
            unread: Vec::new(),
            count: 0,
            is_timed: false,
        }
    }

    /// What the current step gets beyond the run's limits.
    pub fn extra_time(&self) -> Duration {
        let steps = self.steps.filter(|_| !self.is_timed);
        steps.map_or(Duration::ZERO, |it| it.setup)
    }
}

impl<S: Sink> Sink for StepCounter<S> {
    fn push(&mut self, bytes: &[u8]) -> io::Result<()> {
        if let Some(steps) = &self.steps {
            self.unread.extend(bytes);
            for at in memchr::memmem::find_iter(&self.unread, &steps.marker) {
                let kind = self.unread.get(at + MARKER_LENGTH);
                if let Some(&kind) = kind.filter(|_| self.count < steps.most) {
                    (self.count, self.is_timed) = (self.count + 1, kind == Steps::TIMED);
                }
            }
            (self.unread).drain(..self.unread.len().saturating_sub(MARKER_LENGTH));
        }
        self.inner.push(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sandbox::Excerpt;

    #[test]
    fn a_marker_counts_once_however_the_output_is_cut() {
        let output = b"x0123456789abcdefL0123456789abcdefT..0123456789abcdefL";
        for size in 1..=output.len() {
            let steps = Steps {
                marker: *b"0123456789abcdef",
                setup: Duration::from_secs(1),
                most: 2,
            };
            let mut counter = StepCounter::new(Excerpt::default(), Some(steps));
            output.chunks(size).for_each(|it| counter.push(it).unwrap());
            assert_eq!((counter.count, counter.extra_time()), (2, Duration::ZERO));
        }
    }
}
