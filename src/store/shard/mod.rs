//! What a shard keeps: its file of results, and a store on the node's own disk.

mod file;
mod local;

pub use file::{check_writable, read, write};
pub use local::local_folder;
