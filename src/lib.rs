//! A batch judge for programming contests and courses.
//!
//! The command line is the interface; `docs/architecture.md` describes the layers.

mod build;
mod check;
mod cli;
mod cluster;
mod contest;
mod diagnose;
mod error;
mod formats;
mod grade;
mod input;
mod judge;
mod kit;
mod language;
mod lms;
mod model;
mod program;
mod report;
mod run;
mod sandbox;
mod score;
mod similar;
mod store;
mod stress;
mod text;
mod unit_tests;
mod verify;
mod watch;

pub use cli::main;
