//! Decides when a run may start: only as many as cores and memory can hold, and some with no other at all.

use bytesize::ByteSize;
use parking_lot::{Condvar, Mutex};

pub struct MemorySemaphore {
    memory: ByteSize,
    jobs: usize,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Debug, Clone, Copy)]
pub enum Reservation {
    /// The most that the run may use.
    Memory(ByteSize),
    Exclusive,
}

/// Runs are admitted in order, so a large or exclusive one cannot starve.
#[derive(Default)]
struct State {
    next_ticket: u64,
    serving: u64,
    running: usize,
    reserved: u64,
}

pub struct Permit<'a> {
    semaphore: &'a MemorySemaphore,
    reserved: u64,
}

impl MemorySemaphore {
    pub fn new(memory: ByteSize, jobs: usize) -> Self {
        Self {
            memory,
            jobs,
            state: Mutex::default(),
            changed: Condvar::new(),
        }
    }

    /// A run that needs more than there is still starts, alone.
    pub fn acquire(&self, reservation: Reservation) -> Permit<'_> {
        let reserved = match reservation {
            Reservation::Memory(memory) => memory.as_u64().max(1),
            Reservation::Exclusive => u64::MAX,
        };
        let mut state = self.state.lock();
        let ticket = state.next_ticket;
        state.next_ticket += 1;
        let must_wait = |state: &mut State| {
            state.serving != ticket
                || state.running == self.jobs
                || (state.running > 0
                    && state.reserved.saturating_add(reserved) > self.memory.as_u64())
        };
        self.changed.wait_while(&mut state, must_wait);
        state.serving += 1;
        state.running += 1;
        state.reserved += reserved;
        self.wake(&state);
        Permit {
            semaphore: self,
            reserved,
        }
    }

    fn wake(&self, state: &State) {
        if state.serving != state.next_ticket {
            self.changed.notify_all();
        }
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        let mut state = self.semaphore.state.lock();
        state.running -= 1;
        state.reserved -= self.reserved;
        self.semaphore.wake(&state);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use super::*;

    /// The most that were inside at once, as seen by the runs with each reservation.
    fn most_at_once(memory: u64, reservations: &[Reservation]) -> Vec<usize> {
        let semaphore = MemorySemaphore::new(ByteSize::mib(memory), 4);
        let inside = AtomicUsize::new(0);
        let visit = |reservation| {
            let _permit = semaphore.acquire(reservation);
            let on_entry = inside.fetch_add(1, SeqCst) + 1;
            std::thread::sleep(std::time::Duration::from_micros(200));
            on_entry.max(inside.fetch_sub(1, SeqCst))
        };
        let visits = |it| (0..50).map(|_| visit(it)).max().unwrap();
        std::thread::scope(|scope| {
            let spawn = |&it: &Reservation| scope.spawn(move || visits(it));
            let threads: Vec<_> = reservations.iter().map(spawn).collect();
            threads.into_iter().map(|it| it.join().unwrap()).collect()
        })
    }

    #[test]
    fn admits_only_what_memory_holds() {
        let reservations = [Reservation::Memory(ByteSize::mib(400)); 6];
        assert!(most_at_once(1000, &reservations).into_iter().max() <= Some(2));
        assert_eq!(most_at_once(100, &reservations), [1; 6]);
        assert!(most_at_once(9000, &reservations).into_iter().max() <= Some(4));
    }

    #[test]
    fn admits_several_that_fit() {
        let semaphore = MemorySemaphore::new(ByteSize::mib(1000), 2);
        let _both = [(); 2].map(|()| semaphore.acquire(Reservation::Memory(ByteSize::mib(500))));
        assert_eq!(semaphore.state.lock().running, 2);
    }

    #[test]
    fn an_exclusive_run_is_alone() {
        let small = Reservation::Memory(ByteSize::mib(1));
        assert_eq!(
            most_at_once(1000, &[Reservation::Exclusive, small, small, small])[0],
            1
        );
    }
}
