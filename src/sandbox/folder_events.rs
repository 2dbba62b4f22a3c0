//! What the kernel says of changes in folders. It may say nothing, so these are only hints.
#![cfg_attr(not(target_os = "linux"), allow(dead_code))]

use std::ffi::OsString;

/// A watched folder, whatever path it was reached by.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct FolderId(pub(super) i32);

#[derive(Debug)]
pub enum FolderEvent {
    Changed {
        folder: FolderId,
        /// Empty for the folder itself.
        name: OsString,
        /// Whether a writer has the file open now, if the event says.
        is_open: Option<bool>,
    },
    /// The folder is gone.
    Dropped(FolderId),
    /// The kernel's queue was full.
    Overflow,
}
