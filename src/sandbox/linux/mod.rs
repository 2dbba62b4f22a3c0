//! What the sandbox needs of Linux beyond POSIX: both back ends, and `/proc`.

mod broker;
mod calls;
mod deadlock;
mod inotify;
mod landlock;
mod memory;
mod namespaces;
mod procfs;
mod readable;
mod seccomp;
mod spawn;
mod syscalls;
mod tracer;

pub use calls::*;
pub use deadlock::blocked_threads;
pub use inotify::FolderEvents;
pub use memory::available_memory;
pub use namespaces::{enter as enter_namespaces, mount_root};
pub use procfs::{children, open_files, own_runqueue_waits, tree_usage};
pub use seccomp::allow_only_computing;
pub use spawn::Spawner;
