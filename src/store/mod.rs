//! What is kept under `.judge/`: builds, expected outputs and runs by content, and the last grading.

mod database;
mod error;
mod files;
mod last_grading;
mod lock;
pub mod shard;

pub use database::Store;
pub use error::StoreError;
pub use files::{CLUSTER_JOBS, clean, folder, write_atomically};
pub use last_grading::{earlier_grading, earlier_standings, last_grading, save_grading};
pub use lock::Lock;
