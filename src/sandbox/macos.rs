//! What the sandbox needs of macOS beyond POSIX. Only `--sandbox none` works there.

use std::convert::Infallible;
use std::ffi::CStr;
use std::fs::{File, Metadata};
use std::io::{self, PipeWriter};
use std::os::fd::BorrowedFd;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bytesize::ByteSize;
use rustix::fs::{AtFlags, Mode, chmodat};
use rustix::process::Pid;

pub use libc::execve;

use super::folder_events::{FolderEvent, FolderId};
use super::process::{Spawned, Usage};
use super::protocol::Paths;
use super::signals;
use super::types::{Command, Error, Policy, RunStats};

/// The error of `execve` for a damaged executable or loader.
pub const ELIBBAD: i32 = libc::EBADMACHO;

pub const OWN_DESCRIPTORS: &str = "/dev/fd";

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn reset_signal_actions() {
    for signal in 1..=libc::SIGUSR2 {
        signals::set_action(signal, libc::SIG_DFL);
    }
}

pub fn anonymous_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub fn make_readable(parent: BorrowedFd, name: &CStr) -> io::Result<()> {
    Ok(chmodat(
        parent,
        name,
        Mode::RWXU,
        AtFlags::SYMLINK_NOFOLLOW,
    )?)
}

pub fn allows_exec(folder: &Path) -> bool {
    rustix::fs::statfs(folder).is_ok_and(|disk| disk.f_flags & libc::MNT_NOEXEC as u32 == 0)
}

pub fn children() -> Vec<Pid> {
    list(libc::proc_listchildpids, rustix::process::getpid())
}

/// Of the process group. Pages that its processes share count once for each.
pub fn tree_usage(leader: Pid, _peak: ByteSize) -> Usage {
    let mut usage = Usage::default();
    for id in list(libc::proc_listpgrppids, leader) {
        // SAFETY: all zeroes is a valid struct, and the call is told its size.
        let (task, filled) = unsafe {
            let mut task: libc::proc_taskinfo = std::mem::zeroed();
            let size = size_of_val(&task) as i32;
            let filled = libc::proc_pidinfo(
                id.as_raw_pid(),
                libc::PROC_PIDTASKINFO,
                0,
                (&raw mut task).cast(),
                size,
            );
            (task, filled == size)
        };
        if filled {
            usage.processes.push(id);
            usage.cpu += from_mach_time(task.pti_total_user + task.pti_total_system);
            usage.memory += ByteSize(task.pti_resident_size);
            usage.tasks += task.pti_threadnum as u64;
            usage.busy |= task.pti_numrunning > 0;
        }
    }
    usage
}

type ListCall = unsafe extern "C" fn(libc::pid_t, *mut libc::c_void, libc::c_int) -> libc::c_int;

fn list(call: ListCall, id: Pid) -> Vec<Pid> {
    let mut ids = [0; 1024];
    // SAFETY: the call is told the buffer's size in bytes.
    unsafe {
        call(
            id.as_raw_pid(),
            ids.as_mut_ptr().cast(),
            size_of_val(&ids) as i32,
        )
    };
    ids.into_iter().filter_map(Pid::from_raw).collect()
}

fn from_mach_time(ticks: u64) -> Duration {
    unsafe extern "C" {
        fn mach_timebase_info(ratio: &mut [u32; 2]) -> libc::c_int;
    }
    let mut ratio = [1, 1];
    // SAFETY: the C struct is two 32-bit numbers, a numerator and a denominator.
    unsafe { mach_timebase_info(&mut ratio) };
    Duration::from_nanos(ticks * u64::from(ratio[0]) / u64::from(ratio[1]))
}

// Confinement is refused.

fn needs_linux<T>() -> Result<T, Error> {
    Err(Error::Failed("this sandbox needs Linux".into()))
}

pub fn enter_namespaces() -> Result<(), Error> {
    needs_linux()
}

pub fn mount_root(_: &Policy) -> Result<(Paths, [File; 2]), Error> {
    needs_linux()
}

pub struct Spawner(Infallible);

impl Spawner {
    pub fn confine(_: &Policy, _: &Paths) -> Result<Self, Error> {
        needs_linux()
    }

    pub fn take_used_tmp(&self, _: &RunStats) -> bool {
        match self.0 {}
    }

    pub fn spawn(&mut self, _: &Command, _: [BorrowedFd; 3]) -> Result<Spawned, Error> {
        match self.0 {}
    }
}

// macOS has no counterpart of the rest, and an unconfined run works without it.

pub fn become_subreaper() -> io::Result<()> {
    Ok(())
}

pub fn fix_addresses() -> bool {
    false
}

pub fn own_runqueue_waits() -> [Duration; 2] {
    [Duration::ZERO; 2]
}

pub fn die_with_parent() -> io::Result<()> {
    Ok(())
}

pub const CAN_SEAL: bool = false;

pub fn seal(_: &File) -> io::Result<()> {
    Ok(())
}

pub fn allow_only_computing() {}

pub fn prefault(_: &memmap2::MmapMut) {}

pub fn enlarge_pipe(_: &PipeWriter) -> Option<usize> {
    None
}

pub fn available_memory() -> Option<ByteSize> {
    None
}

pub fn open_files(_: Pid) -> Vec<Metadata> {
    Vec::new()
}

pub fn blocked_threads(_: &[(Pid, bool)], _: &[super::types::PipeId]) -> Option<Vec<(Pid, u64)>> {
    None
}

/// There are none here, so a watch only scans.
pub struct FolderEvents(Infallible);

impl FolderEvents {
    pub fn new() -> Option<Self> {
        None
    }

    pub fn watch(&self, _: &Path) -> Option<FolderId> {
        match self.0 {}
    }

    pub fn wait(&self, _: Duration) -> Vec<FolderEvent> {
        match self.0 {}
    }
}
