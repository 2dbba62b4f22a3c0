//! Arguments, one file a command, and exit codes.

mod check;
mod clean;
mod completions;
mod context;
mod doctor;
mod exit;
mod grade;
mod gradebook;
mod import;
mod init;
mod kit;
mod man;
mod merge;
mod new;
mod output;
mod progress;
mod publish;
mod report;
mod rubric;
mod similar;
mod stress;
mod target;
mod terminal;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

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
    /// Search for small inputs that break one submission, or the accepted ones
    Stress(stress::Arguments),
    /// Render the last grading, running nothing
    Report(report::Arguments),
    /// List the submissions whose sources are alike
    Similar(similar::Arguments),
    /// Unpack a course platform's download into submissions/
    Import(import::Arguments),
    /// Write a contest with the public tests alone, to hand out
    Kit(kit::Arguments),
    /// Make shard files the contest's last grading
    Merge(merge::Arguments),
    /// Test a problem: its inputs, its answers and its example solutions
    Verify(verify::Arguments),
    /// Add a small working problem to the contest, to be edited
    New(new::Arguments),
    /// Write a new contest with two problems and example submissions
    Init(init::Arguments),
    /// Show the toolchains and the sandboxes found, and how to fix what is missing
    Doctor(doctor::Arguments),
    /// Free the space that stored builds and runs take
    Clean(clean::Arguments),
    /// Print a completion script for a shell
    Completions(completions::Arguments),
    /// Print the manual page
    Man(man::Arguments),
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    if let Some(code) = crate::sandbox::serve_if_helper().or_else(crate::language::serve_if_parser)
    {
        return code;
    }
    crate::sandbox::init_process();
    let Arguments { context, command } = Arguments::parse();
    let ended = match command {
        Command::Grade(arguments) => grade::run(&context, &arguments),
        Command::Check(arguments) => check::run(&context, &arguments),
        Command::Report(arguments) => report::run(&context, &arguments),
        Command::Similar(arguments) => similar::run(&context, &arguments),
        Command::Import(arguments) => import::run(&context, &arguments),
        Command::Stress(arguments) => stress::run(&context, &arguments),
        Command::Kit(arguments) => kit::run(&context, &arguments),
        Command::Merge(arguments) => merge::run(&context, &arguments),
        Command::Verify(arguments) => verify::run(&context, &arguments),
        Command::New(arguments) => new::run(&context, &arguments),
        Command::Completions(arguments) => completions::run(Arguments::command(), &arguments),
        Command::Man(arguments) => man::run(Arguments::command(), &arguments),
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
