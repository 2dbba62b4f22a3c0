//! The order in which submissions get the cores, one time slice after another.
//!
//! Contestants take turns, and whoever has had a timeout waits for all who have not. So one
//! contestant's endless loops cost another at most one run.

use std::collections::VecDeque;

use crate::model::Digest;

/// The first is served first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    Normal,
    TimedOut,
    /// Nobody waits for its verdict.
    Background,
}

pub struct Entry<T> {
    pub contestant: String,
    /// Identical programs must get identical results, so they never run at the same time.
    pub program: Option<Digest>,
    pub priority: Priority,
    pub job: T,
}

pub struct Queue<T> {
    waiting: VecDeque<Entry<T>>,
    running: Vec<Option<Digest>>,
}

impl<T> Default for Queue<T> {
    fn default() -> Self {
        Self {
            waiting: VecDeque::new(),
            running: Vec::new(),
        }
    }
}

impl<T> Queue<T> {
    pub fn push(&mut self, entry: Entry<T>) {
        self.waiting.push_back(entry);
    }

    pub fn retain(&mut self, keep: impl FnMut(&Entry<T>) -> bool) {
        self.waiting.retain(keep);
    }

    pub fn running(&self) -> usize {
        self.running.len()
    }

    /// Whether anybody waits for a verdict that is not being worked on.
    pub fn has_waiting(&self) -> bool {
        self.waiting
            .iter()
            .any(|it| it.priority < Priority::Background)
    }

    /// Each entry that is taken must be given to [`Self::finish`].
    pub fn take(&mut self) -> Option<Entry<T>> {
        let is_free = |it: &Entry<T>| it.program.is_none() || !self.running.contains(&it.program);
        let free = self.waiting.iter().enumerate().filter(|it| is_free(it.1));
        let (index, _) = free.min_by_key(|it| it.1.priority)?;
        let entry = self.waiting.remove(index)?;
        self.running.push(entry.program);
        self.send_back(&entry.contestant, Priority::Normal);
        Some(entry)
    }

    /// Ends a time slice. The entry waits for another, unless it `is_done`.
    pub fn finish(&mut self, entry: Entry<T>, has_timed_out: bool, is_done: bool) {
        if let Some(index) = self.running.iter().position(|it| *it == entry.program) {
            self.running.swap_remove(index);
        }
        let is_to_blame = has_timed_out && entry.priority < Priority::Background;
        let least = if is_to_blame {
            Priority::TimedOut
        } else {
            Priority::Normal
        };
        let contestant = entry.contestant.clone();
        self.waiting.extend((!is_done).then_some(entry));
        self.send_back(&contestant, least);
    }

    /// Puts a contestant's entries behind all others, and gives them no priority above `least`.
    fn send_back(&mut self, contestant: &str, least: Priority) {
        let all = self.waiting.make_contiguous();
        all.sort_by_key(|it| it.contestant == contestant);
        for own in all
            .iter_mut()
            .rev()
            .take_while(|it| it.contestant == contestant)
        {
            own.priority = own.priority.max(least);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The contestant of each slice on one core. Each job is its contestant, its number of slices,
    /// whether each times out, and the slice before which it arrives.
    fn slices(jobs: &[(char, u32, bool, usize)]) -> String {
        let (mut queue, mut order) = (Queue::default(), String::new());
        loop {
            for &(who, slices, loops, _) in jobs.iter().filter(|it| it.3 == order.len()) {
                queue.push(entry(&who.to_string(), None, (slices, loops)));
            }
            let Some(mut entry) = queue.take() else {
                return order;
            };
            order += &entry.contestant;
            entry.job.0 -= 1;
            let (left, loops) = entry.job;
            queue.finish(entry, loops, left == 0);
        }
    }

    fn entry<T>(contestant: &str, program: Option<Digest>, job: T) -> Entry<T> {
        let (contestant, priority) = (contestant.to_owned(), Priority::Normal);
        Entry {
            contestant,
            program,
            priority,
            job,
        }
    }

    #[test]
    fn endless_loops_cost_another_contestant_one_run() {
        let [first, second, third] = [('L', 3, true, 0); 3];
        assert_eq!(
            slices(&[first, second, third, ('a', 3, false, 0)]),
            "LaaaLLLLLLLL"
        );
        assert_eq!(slices(&[first, ('a', 2, false, 2)]), "LLaaL");
    }

    #[test]
    fn contestants_take_turns_however_much_each_hands_in() {
        let [first, second, third] = [('a', 1, false, 0); 3];
        assert_eq!(slices(&[first, second, third, ('b', 2, false, 0)]), "ababa");
        assert_eq!(slices(&[('L', 2, true, 0), ('M', 2, true, 0)]), "LMLM");
    }

    #[test]
    fn a_copy_waits_for_the_program_that_it_is_a_copy_of() {
        let mut queue = Queue::default();
        for (who, program) in [("a", b"x"), ("b", b"x"), ("c", b"y")] {
            queue.push(entry(who, Some(Digest::of_bytes(program)), ()));
        }
        let first = queue.take().unwrap();
        assert_eq!(queue.take().unwrap().contestant, "c");
        assert!(queue.take().is_none());
        queue.finish(first, false, true);
        assert_eq!(queue.take().unwrap().contestant, "b");
    }
}
