//! Runs one program under limits and measures it. Knows no verdicts, and holds all `unsafe` and all
//! that depends on the operating system.
//!
//! A [`Sandbox`] is the judge's end of three processes:
//!
//! - the *supervisor* (this binary, executed again) makes the namespaces or the folders, and cleans
//!   up after everything below it;
//! - the *helper*, its child, confines itself once, then starts and monitors one program at a time;
//! - the *program* inherits that confinement, so a run costs little more than a bare spawn.
//!
//! The helper lives as long as its socket to the judge, so nothing outlives the judge.
//!
//! The files in this folder use POSIX alone. The rest is behind `os`, which is `linux` or `macos`.
#![allow(unsafe_code)]

mod cancel;
mod client;
mod contents;
mod exec;
mod fifo;
mod folder;
mod folder_events;
mod helper;
mod host;
mod isolated;
mod lease;
mod memory_file;
mod monitor;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod os;
mod output;
mod posix;
mod process;
mod protocol;
mod scratch;
mod signals;
mod startup;
mod steps;
mod types;

pub use cancel::Cancel;
pub use client::{FirstEvent, Sandbox, pipe};
pub use contents::Contents;
pub use fifo::Fifo;
pub use folder::File;
pub use folder_events::{FolderEvent, FolderId};
pub use helper::serve_if_helper;
pub use host::{Ulimits, has_fixed_addresses, largest_reservation, largest_stack};
pub use isolated::{call_isolated, isolate};
pub use lease::is_open_for_writing;
pub use memory_file::MemoryFile;
pub use os::{ELIBBAD, FolderEvents, available_memory};
pub use signals::on_termination;
pub use startup::init_process;
pub use types::*;
