//! Reads folders into checked types.

mod error;

pub use error::LoadError;
