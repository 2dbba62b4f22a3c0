//! Lets one command at a time change a contest's grading. The kernel frees it however that ends.

use std::fs::{File, TryLockError};
use std::io::ErrorKind;
use std::path::Path;

use super::{StoreError, files};

const WATCH_LOCK: &str = "watch.lock";

pub struct Lock {
    _file: File,
}

impl Lock {
    /// `None` while another command holds it.
    pub fn try_take(folder: &Path) -> Result<Option<Self>, StoreError> {
        let lock = Self::try_named(folder, "lock")?;
        lock.iter().for_each(|_| files::remove_unfinished(folder));
        Ok(lock)
    }

    /// The lock that the one watch of a contest holds for as long as it runs.
    pub fn try_for_watch(folder: &Path) -> Result<Option<Self>, StoreError> {
        Self::try_named(folder, WATCH_LOCK)
    }

    /// Whether a watch holds its lock. This creates nothing.
    pub fn is_watched(folder: &Path) -> bool {
        let path = folder.join(WATCH_LOCK);
        let file = files::require_regular(&path).and_then(|()| File::open(&path));
        file.is_ok_and(|it| matches!(it.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    fn try_named(folder: &Path, name: &str) -> Result<Option<Self>, StoreError> {
        files::create(folder)?;
        let path = folder.join(name);
        let file = files::require_regular(&path)
            .and_then(|()| File::create(&path))
            .map_err(|cause| StoreError::from_io(&path, cause))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self { _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            // Lustre has no `flock` unless it is mounted with it. The last grading is replaced
            // whole, so two commands at once cannot damage it.
            Err(TryLockError::Error(cause)) if cause.kind() == ErrorKind::Unsupported => {
                Ok(Some(Self { _file: file }))
            }
            Err(TryLockError::Error(cause)) => Err(StoreError::from_io(&path, cause)),
        }
    }
}
