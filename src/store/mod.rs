//! What is kept under `.judge/`: builds, expected outputs and runs by content, and the last grading.

mod database;
mod error;
mod files;
mod last_grading;
mod lock;
pub mod shard;

pub use database::Store;
pub use error::StoreError;
pub use files::{clean, folder, write_atomically};
pub use last_grading::{last_grading, save_grading};
pub use lock::Lock;
