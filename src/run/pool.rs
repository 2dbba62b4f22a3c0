//! The threads that run programs, each with its own sandboxes.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use bytesize::ByteSize;
use parking_lot::Mutex;
use rayon::prelude::*;

use super::semaphore::MemorySemaphore;
use super::worker::Confinement;
use super::{Reservation, Run, RunOutput, Worker};
use crate::error::{Error, Result};
use crate::model::SandboxKind;
use crate::sandbox::{self, Cancel};

pub struct Pool {
    pub threads: rayon::ThreadPool,
    pub sandbox: SandboxKind,
    /// One for each thread.
    workers: Vec<Mutex<Worker>>,
    confinement: Mutex<Confinement>,
    memory: MemorySemaphore,
}

impl Pool {
    /// Without a `wanted` sandbox it takes the strongest that works, and never `None`.
    pub fn new(
        jobs: NonZeroUsize,
        wanted: Option<SandboxKind>,
        readable: Vec<PathBuf>,
        hidden: Vec<PathBuf>,
        cancel: &Cancel,
    ) -> Result<Self> {
        let threads = rayon::ThreadPoolBuilder::new()
            .num_threads(jobs.get())
            .stack_size(16 << 20)
            .build();
        let threads = threads
            .map_err(|cause| Error::Host(format!("cannot start {jobs} threads: {cause}")))?;
        let mut confinement = Confinement {
            kind: SandboxKind::None,
            readable,
            hidden,
            cancel: cancel.child(),
        };
        let mut causes = String::new();
        let strongest_first = [SandboxKind::Namespaces, SandboxKind::Landlock];
        for kind in wanted.map_or(strongest_first.into(), |it| vec![it]) {
            confinement.kind = kind;
            let mut workers: Vec<_> = (0..jobs.get())
                .map(|_| Worker::new(confinement.clone()))
                .collect();
            match workers[0].probe() {
                Err(Error::Cancelled) => return Err(Error::Cancelled),
                Err(cause) => causes += &format!("\n  {kind}: {cause}"),
                Ok(()) => {
                    return Ok(Self {
                        threads,
                        sandbox: kind,
                        workers: workers.into_iter().map(Mutex::new).collect(),
                        confinement: Mutex::new(confinement),
                        memory: MemorySemaphore::new(
                            sandbox::available_memory().unwrap_or(ByteSize::tib(1)),
                            jobs.get(),
                        ),
                    });
                }
            }
        }
        Err(Error::Host(format!(
            "no sandbox can be set up here:{causes}\n`judge doctor` says how to fix that. To run \
             trusted programs unconfined, give `--sandbox none`"
        )))
    }

    /// Ends every run, and refuses new ones.
    pub fn cancel(&self) {
        self.confinement.lock().cancel.cancel();
    }

    pub fn is_cancelled(&self) -> bool {
        self.confinement.lock().cancel.is_cancelled()
    }

    /// Makes a cancelled pool usable again, with new sandboxes.
    pub fn resume(&self, cancel: &Cancel) {
        let mut confinement = self.confinement.lock();
        confinement.cancel = cancel.child();
        for worker in &self.workers {
            *worker.lock() = Worker::new(confinement.clone());
        }
    }

    /// Lends a worker once one is free and there is memory for it. `work` must not use the pool.
    pub fn with_worker<T>(
        &self,
        reservation: Reservation,
        work: impl FnOnce(&mut Worker) -> Result<T>,
    ) -> Result<T> {
        let _permit = self.memory.acquire(reservation);
        if self.is_cancelled() {
            return Err(Error::Cancelled);
        }
        // A thread of the pool finds its own first. The permit says that one is free.
        let own = self.threads.current_thread_index().unwrap_or(0);
        let free = self
            .workers
            .iter()
            .cycle()
            .skip(own)
            .find_map(Mutex::try_lock);
        work(&mut free.expect("the cycle has no end"))
    }

    pub fn run(&self, run: &Run) -> Result<RunOutput> {
        self.with_worker(Reservation::Memory(run.limits.memory), |worker| {
            worker.run(run)
        })
    }

    /// Maps items in parallel, up to and including the first whose result `stops`, or to the first
    /// error. "First" is by the items' order, so the result is what one thread would give.
    pub fn map_until<Item, T: Send>(
        &self,
        items: impl Iterator<Item = Item> + Send,
        map: impl Fn(Item) -> Result<T> + Sync,
        stops: impl Fn(&T) -> bool + Sync,
    ) -> Result<Vec<T>> {
        let most = items.size_hint().1.unwrap_or(usize::MAX);
        let is_last = |result: &Result<T>| result.as_ref().map_or(true, &stops);
        // Items are handed out in order and each is finished, so none before a stop is left out.
        let queue = Mutex::new(Some(items.enumerate()));
        let work = |_| {
            let next = std::iter::from_fn(|| queue.lock().as_mut()?.next());
            let results = next.map(|(index, item)| {
                let result = map(item);
                if is_last(&result) {
                    *queue.lock() = None;
                }
                (index, result)
            });
            results.collect::<Vec<_>>()
        };
        let mut results: Vec<_> = (0..self.workers.len().min(most))
            .into_par_iter()
            .with_max_len(1)
            .flat_map_iter(work)
            .collect();
        results.sort_unstable_by_key(|result| result.0);
        let end = results.iter().position(|result| is_last(&result.1));
        results.truncate(end.map_or(usize::MAX, |end| end + 1));
        results.into_iter().map(|result| result.1).collect()
    }

    /// The first item, by their order, for which `test` gives something, with its index.
    pub fn find_first<Item, T: Send>(
        &self,
        items: impl Iterator<Item = Item> + Send,
        test: impl Fn(Item) -> Result<Option<T>> + Sync,
    ) -> Result<Option<(usize, T)>> {
        let mut results = self.map_until(items, test, Option::is_some)?;
        Ok(results.pop().flatten().map(|found| (results.len(), found)))
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        // This lets all sandboxes shut down at once, not one after another.
        self.cancel();
    }
}

/// Whether this host allows a kind of sandbox; the error names the step that it refuses.
pub fn try_sandbox(kind: SandboxKind) -> Result<()> {
    Worker::new(Confinement {
        kind,
        readable: Vec::new(),
        hidden: Vec::new(),
        cancel: Cancel::default(),
    })
    .probe()
}
