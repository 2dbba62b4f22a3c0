//! A batch judge for programming contests and courses.
//!
//! The command line is the interface; `docs/architecture.md` describes the layers.

mod cli;
mod compare;
mod engine;
mod judging;
mod load;
mod model;
mod report;
mod sandbox;
mod shrink;
mod slurm;
mod store;

pub use cli::main;
