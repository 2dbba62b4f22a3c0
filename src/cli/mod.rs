//! Arguments, one file a command, and exit codes.

mod check;
mod clean;
mod context;
mod doctor;
mod exit;
mod grade;
mod gradebook;
mod import;
mod init;
mod progress;
mod report;
mod target;
mod terminal;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use context::Context;
use exit::{Failure, Status};

/// A batch judge for programming contests and courses
#[derive(Parser)]
#[command(name = "judge", version, after_help = exit::HELP, max_term_width = 100)]
struct Arguments {
    #[command(flatten)]
    context: Context,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Grade the contest and print its scoreboard
    Grade(grade::Arguments),
    /// Judge one submission and explain its first failure
    Check(check::Arguments),
    /// Render the last grading, running nothing
    Report(report::Arguments),
    /// Unpack a course platform's download into submissions/
    Import(import::Arguments),
    /// Write a new contest with two problems and example submissions
    Init(init::Arguments),
    /// Show the toolchains and the protections found, and how to mend what is missing
    Doctor(doctor::Arguments),
    /// Free the space that stored builds and runs take
    Clean(clean::Arguments),
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    if let Some(code) = crate::sandbox::serve_if_helper() {
        return code;
    }
    let Arguments { context, command } = Arguments::parse();
    let ended = match command {
        Command::Grade(arguments) => grade::run(&context, &arguments),
        Command::Check(arguments) => check::run(&context, &arguments),
        Command::Report(arguments) => report::run(&context, &arguments),
        Command::Import(arguments) => import::run(&context, &arguments),
        Command::Init(arguments) => init::run(&arguments),
        Command::Doctor(arguments) => doctor::run(&context, &arguments),
        Command::Clean(arguments) => clean::run(&context, &arguments),
    };
    let status = ended.unwrap_or_else(|failure| {
        terminal::error(&failure.message);
        failure.status
    });
    ExitCode::from(status as u8)
}
