//! Decides when each thing is scanned. One that is slow gets a thread to itself, and delays no other.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsString;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};
use rustix::time::{ClockId, clock_gettime};

use crate::input::files::is_ignored;
use crate::sandbox::{FolderEvent, FolderEvents, FolderId};

const SHORTEST_PERIOD: Duration = Duration::from_secs(1);
/// Scanning everything may take one part in this many of a core's time.
const IDLE_SHARE: u32 = 200;
/// What costs more than this slows down only its own scans.
const USUAL_COST: Duration = Duration::from_micros(300);
/// Periodic scans are made in batches, which saves waking up for each.
const BATCH: Duration = Duration::from_millis(250);
/// A scan that takes longer gives up its place to another thread.
const TICK: Duration = Duration::from_millis(50);
/// The kernel's watches are few, so no target may take them all.
const MOST_FOLDERS: usize = 256;

pub trait Target: Send + 'static {
    /// Returns when to look again, if it has seen a change that is not over.
    fn scan(&mut self, events: &Events) -> Option<Duration>;
}

/// Its threads run until the process ends.
#[derive(Clone)]
pub struct Scanner(Arc<Shared>);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TargetId(usize);

/// The kernel's events, as a target may use them while it scans.
pub struct Events<'a> {
    shared: &'a Shared,
    target: TargetId,
}

struct Shared {
    kernel: Option<FolderEvents>,
    started: Instant,
    /// However many events come, a target rests this long between scans.
    rest: Duration,
    state: Mutex<State>,
    due_sooner: Condvar,
}

#[derive(Default)]
struct State {
    slots: Vec<Slot>,
    /// Of the targets that are not being scanned.
    schedule: BTreeSet<(Instant, TargetId)>,
    /// The sum of the costs, each up to the usual.
    cost: Duration,
    idle_threads: usize,
    last_start: Option<Instant>,
    targets_of: HashMap<FolderId, HashSet<TargetId>>,
    /// The folders by device and inode, and the files in them that were written to and not closed.
    folders: HashMap<(u64, u64), FolderId>,
    open: HashSet<(FolderId, OsString)>,
}

struct Slot {
    target: Option<Box<dyn Target>>,
    due: Instant,
    rested: Instant,
    /// An event came while it was being scanned.
    is_woken: bool,
    /// The CPU time of a scan, as the least of the last two, since one may have found work to do.
    costs: [Duration; 2],
}

impl Scanner {
    pub fn start(rest: Duration) -> Self {
        let shared = Arc::new(Shared {
            kernel: FolderEvents::new(),
            started: Instant::now(),
            rest,
            state: Mutex::default(),
            due_sooner: Condvar::new(),
        });
        let own = shared.clone();
        thread::spawn(move || own.listen());
        Self(shared)
    }

    /// Its first scan is at once.
    pub fn add(&self, target: impl Target) -> TargetId {
        let (mut state, now) = (self.0.state.lock(), Instant::now());
        let id = TargetId(state.slots.len());
        state.slots.push(Slot {
            target: Some(Box::new(target)),
            due: now,
            rested: now,
            is_woken: false,
            costs: [Duration::ZERO; 2],
        });
        state.schedule.insert((now, id));
        self.0.due_sooner.notify_one();
        id
    }

    pub fn wake(&self, id: TargetId) {
        self.0.state.lock().wake(id);
        self.0.due_sooner.notify_one();
    }
}

impl Events<'_> {
    /// An event in one of these folders makes this target's next scan come sooner.
    pub fn watch<'p>(&self, folders: impl IntoIterator<Item = &'p PathBuf>) {
        for folder in folders.into_iter().take(MOST_FOLDERS) {
            let id = self.shared.kernel.as_ref().and_then(|it| it.watch(folder));
            if let Some((id, inode)) = id.zip(inode_of(folder)) {
                let mut state = self.shared.state.lock();
                state.folders.insert(inode, id);
                if state.targets_of.entry(id).or_default().insert(self.target) {
                    // What changed before the kernel was asked has had no event.
                    state.wake(self.target);
                }
            }
        }
    }

    /// Whether a write was seen, and no close after it.
    pub fn seems_open(&self, file: &Path) -> bool {
        let Some((inode, name)) = file.parent().and_then(inode_of).zip(file.file_name()) else {
            return false;
        };
        let state = self.shared.state.lock();
        (state.folders.get(&inode)).is_some_and(|&it| state.open.contains(&(it, name.to_owned())))
    }
}

fn inode_of(folder: &Path) -> Option<(u64, u64)> {
    folder.metadata().ok().map(|it| (it.dev(), it.ino()))
}

impl State {
    fn wake(&mut self, id: TargetId) {
        let slot = &mut self.slots[id.0];
        slot.is_woken = true;
        if self.schedule.remove(&(slot.due, id)) {
            slot.due = slot.due.min(slot.rested.max(Instant::now()));
            self.schedule.insert((slot.due, id));
        }
    }

    fn note(&mut self, event: FolderEvent) {
        let targets: Vec<TargetId> = match event {
            FolderEvent::Changed { name, .. } if is_ignored(name.as_ref()) => return,
            FolderEvent::Changed {
                folder,
                name,
                is_open,
            } => {
                match is_open {
                    Some(true) => _ = self.open.insert((folder, name)),
                    Some(false) => _ = self.open.remove(&(folder, name)),
                    None => {}
                }
                self.targets_of
                    .get(&folder)
                    .into_iter()
                    .flatten()
                    .copied()
                    .collect()
            }
            FolderEvent::Dropped(folder) => self
                .targets_of
                .remove(&folder)
                .into_iter()
                .flatten()
                .collect(),
            FolderEvent::Overflow => {
                self.open.clear();
                (0..self.slots.len()).map(TargetId).collect()
            }
        };
        targets.into_iter().for_each(|it| self.wake(it));
    }
}

impl Shared {
    /// Takes in the events, and starts a thread whenever something is due and all are stuck.
    fn listen(self: Arc<Self>) {
        let mut is_stuck = true;
        loop {
            if is_stuck {
                let own = self.clone();
                _ = thread::Builder::new()
                    .stack_size(8 << 20)
                    .spawn(move || own.work());
            }
            // Events that come in a flood are taken in batches.
            thread::sleep(if self.kernel.is_some() {
                self.rest / 10
            } else {
                TICK
            });
            let events = self.kernel.as_ref().map_or(Vec::new(), |it| it.wait(TICK));
            let mut state = self.state.lock();
            if !events.is_empty() {
                events.into_iter().for_each(|it| state.note(it));
                self.due_sooner.notify_one();
            }
            is_stuck = state.idle_threads == 0
                && state.last_start.is_some_and(|it| it.elapsed() >= TICK)
                && state
                    .schedule
                    .first()
                    .is_some_and(|it| it.0 <= Instant::now());
        }
    }

    fn work(&self) {
        let mut state = self.state.lock();
        loop {
            let now = Instant::now();
            match state.schedule.first().copied() {
                Some((due, id)) if due <= now => {
                    state.schedule.pop_first();
                    state.last_start = Some(now);
                    self.scan(id, &mut state);
                }
                _ if state.idle_threads > 0 => return,
                next => {
                    state.idle_threads += 1;
                    let due = next.map_or(now + SHORTEST_PERIOD, |it| it.0);
                    self.due_sooner.wait_until(&mut state, due);
                    state.idle_threads -= 1;
                }
            }
        }
    }

    fn scan(&self, id: TargetId, state: &mut MutexGuard<State>) {
        let slot = &mut state.slots[id.0];
        let mut target = slot.target.take().expect("it was scheduled");
        slot.is_woken = false;
        let (again, cost) = MutexGuard::unlocked(state, || {
            let before = cpu_time();
            let again = target.scan(&Events {
                shared: self,
                target: id,
            });
            (again, cpu_time().saturating_sub(before))
        });
        let (now, state) = (Instant::now(), &mut **state);
        let slot = &mut state.slots[id.0];
        let least = |costs: [Duration; 2]| costs[0].min(costs[1]);
        state.cost -= least(slot.costs).min(USUAL_COST);
        slot.costs = [slot.costs[1], cost];
        let cost = least(slot.costs);
        state.cost += cost.min(USUAL_COST);
        let period = (IDLE_SHARE * state.cost.max(2 * cost)).max(SHORTEST_PERIOD);
        let batches = (now + period - self.started)
            .div_duration_f64(BATCH)
            .floor();
        slot.rested = now + self.rest.max(4 * cost);
        slot.due = match again {
            _ if slot.is_woken => slot.rested,
            Some(wait) => now + wait.max(4 * cost),
            None => self.started + BATCH.mul_f64(batches),
        };
        slot.target = Some(target);
        state.schedule.insert((slot.due, id));
        self.due_sooner.notify_one();
    }
}

fn cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime)
        .try_into()
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::{self, Receiver, Sender};

    use super::*;

    struct Reporting(Sender<()>, Option<Receiver<()>>);

    impl Target for Reporting {
        fn scan(&mut self, _: &Events) -> Option<Duration> {
            _ = self.0.send(());
            self.1.iter().for_each(|stall| _ = stall.recv());
            None
        }
    }

    #[test]
    fn scans_come_again_with_no_event_however_many_others_are_stuck() {
        let scanner = Scanner::start(Duration::from_millis(1));
        let (stuck, stuck_scans) = mpsc::channel();
        let _stalls = [(); 5].map(|()| {
            let (stall, stalled) = mpsc::channel();
            scanner.add(Reporting(stuck.clone(), Some(stalled)));
            stall
        });
        let (free, free_scans) = mpsc::channel();
        scanner.add(Reporting(free, None));
        for _ in 0..2 {
            free_scans.recv_timeout(Duration::from_secs(30)).unwrap();
        }
        assert_eq!(stuck_scans.try_iter().count(), 5);
    }
}
