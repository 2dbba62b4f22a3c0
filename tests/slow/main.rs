//! The slow end-to-end tests. `cargo test` leaves them out; `cargo test --test slow` runs them.

#[path = "../common/mod.rs"]
mod common;

mod browser;
mod bundled;
mod diagnosis;
mod kills;
mod languages;
mod layouts;
mod live;
mod projects;
mod slurm;
mod slurm_faults;
mod stress;
mod stress_accepted;
mod stress_fair;
mod unit_tests;
mod walkthroughs;
