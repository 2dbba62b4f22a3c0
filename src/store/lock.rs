//! Lets one command at a time change a contest's grading. The kernel frees it however that ends.

use std::fs::{File, TryLockError};
use std::path::Path;

use super::{StoreError, files};

pub struct Lock {
    _file: File,
}

impl Lock {
    /// `None` while another command holds it.
    pub fn try_take(folder: &Path) -> Result<Option<Self>, StoreError> {
        files::create(folder)?;
        let path = folder.join("lock");
        let file = File::create(&path).map_err(|cause| StoreError::from_io(&path, cause))?;
        match file.try_lock() {
            Ok(()) => {
                files::remove_unfinished(folder);
                Ok(Some(Self { _file: file }))
            }
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(cause)) => Err(StoreError::from_io(&path, cause)),
        }
    }
}
