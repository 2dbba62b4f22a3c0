//! Runs the real binary on real programs.

#[path = "../common/mod.rs"]
mod common;

mod cache;
mod checkers;
mod contestant;
mod grading;
mod hand_ins;
mod help;
mod import;
mod interactive;
mod kit;
mod layers;
mod live;
mod loading;
mod local;
mod marking;
mod packages;
mod ranking;
mod references;
mod releases;
mod reports;
mod rules;
mod sandbox;
mod scaffold;
mod shards;
mod similar;
mod snapshots;
mod store;
mod tasks;
mod time_zones;
mod verdicts;
mod verify;
mod watch;
