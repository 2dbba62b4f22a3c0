//! Plans the runs, drives the thread pool, and sends events to one collector.

mod assemble;
mod confinement;
mod contest;
mod error;
mod expected;
mod gate;
mod host;
mod pool;
mod prepare;
mod programs;
mod runs;
pub mod shard;
pub mod stress;
mod submission;
mod time_limit;
mod toolchains;
pub mod verify;

pub use assemble::{Outset, assemble};
pub use confinement::{hidden_paths, try_backend};
pub use contest::{Batch, Selection};
pub use error::EngineError;
pub use pool::{Engine, Entry, Event, Setup};
pub use prepare::Prepared;
pub use programs::programs_to_grade;
pub use runs::{Options, Reuse};
