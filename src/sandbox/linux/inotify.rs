//! Learns of changes in folders; see inotify(7).

use std::ffi::OsStr;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};

use crate::sandbox::folder_events::{FolderEvent, FolderId};

pub struct FolderEvents(OwnedFd);

impl FolderEvents {
    /// `None` at the kernel's limit.
    pub fn new() -> Option<Self> {
        (inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()).map(Self)
    }

    /// Reading is left out, so that a scan causes no event. `None` at the kernel's limit.
    pub fn watch(&self, folder: &Path) -> Option<FolderId> {
        let changes = WatchFlags::MODIFY | WatchFlags::ATTRIB | WatchFlags::CLOSE_WRITE;
        let names = WatchFlags::CREATE | WatchFlags::DELETE | WatchFlags::MOVE;
        let flags = changes | names | WatchFlags::ONLYDIR | WatchFlags::EXCL_UNLINK;
        inotify::add_watch(&self.0, folder, flags)
            .ok()
            .map(FolderId)
    }

    pub fn wait(&self, timeout: Duration) -> Vec<FolderEvent> {
        let timeout = timeout.try_into().ok();
        _ = poll(&mut [PollFd::new(&self.0, PollFlags::IN)], timeout.as_ref());
        let mut buffer = [MaybeUninit::uninit(); 1 << 14];
        let mut reader = inotify::Reader::new(&self.0, &mut buffer);
        let mut events = Vec::new();
        // One buffer at a time, so that a flood of events does not keep the caller here.
        while (events.is_empty() || !reader.is_buffer_empty())
            && let Ok(event) = reader.next()
        {
            events.push(read(&event));
        }
        events
    }
}

fn read(event: &inotify::Event) -> FolderEvent {
    let (flags, folder) = (event.events(), FolderId(event.wd()));
    if flags.contains(ReadFlags::QUEUE_OVERFLOW) {
        return FolderEvent::Overflow;
    } else if flags.contains(ReadFlags::IGNORED) {
        return FolderEvent::Dropped(folder);
    }
    FolderEvent::Changed {
        folder,
        name: OsStr::from_bytes(event.file_name().unwrap_or_default().to_bytes()).into(),
        is_open: (!flags.contains(ReadFlags::ATTRIB)).then(|| flags.contains(ReadFlags::MODIFY)),
    }
}
