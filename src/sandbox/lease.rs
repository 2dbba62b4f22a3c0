//! Asks the kernel whether anybody has a file open for writing; see "Leases" in fcntl(2).

use std::path::Path;

/// `None` where it does not say: for another user's file, or on a file system without leases. NFS
/// and SMB say yes whenever their server has not delegated the file.
#[cfg(target_os = "linux")]
pub fn is_open_for_writing(path: &Path) -> Option<bool> {
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::OpenOptionsExt;
    const F_SETSIG: i32 = 10;
    let mut options = std::fs::File::options();
    let file = options
        .read(true)
        .custom_flags(libc::O_NONBLOCK)
        .open(path)
        .ok()?;
    // SAFETY: both calls take a number and an open descriptor. A writer that comes before the file
    // is closed again breaks the lease with SIGURG, which is ignored, in place of SIGIO.
    let result = unsafe {
        libc::fcntl(file.as_raw_fd(), F_SETSIG, libc::SIGURG);
        libc::fcntl(file.as_raw_fd(), libc::F_SETLEASE, libc::F_RDLCK)
    };
    let is_busy = std::io::Error::last_os_error().kind() == std::io::ErrorKind::WouldBlock;
    (result == 0 || is_busy).then_some(result != 0)
}

#[cfg(not(target_os = "linux"))]
pub fn is_open_for_writing(_: &Path) -> Option<bool> {
    None
}
