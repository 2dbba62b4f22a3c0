//! The flags of `judge grade`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgGroup, Args};

use crate::cli::context::Running;
use crate::judge::Options;
use crate::model::{MAX_SHARDS, ShardIndex};
use crate::score::StopPolicy;

/// The limit that solutions are timed under is a minute, so no inferred one comes near this.
const LONGEST_LIMIT: Duration = Duration::from_secs(86_400);

const MANY_MACHINES: &str = "On many machines";

#[derive(Args)]
#[command(group(ArgGroup::new("divided").args(["shard", "slurm"])))]
#[command(group(ArgGroup::new("writes").args(["shard", "watch"])))]
pub struct Arguments {
    /// Grade only this problem, and keep the rest of the scoreboard; may be repeated
    #[arg(long, value_name = "ID")]
    pub problem: Vec<String>,
    /// Grade only this contestant, and keep the rest of the scoreboard; may be repeated
    #[arg(long, value_name = "NAME")]
    pub contestant: Vec<String>,
    /// Stop each submission at its first failing case; scores may then be too low
    #[arg(long)]
    pub fail_fast: bool,
    /// Run each submission's deciding failure again, with checks, to find the line at fault
    #[arg(long)]
    pub diagnose: bool,
    /// Build and run everything again, whatever is stored
    #[arg(long)]
    pub fresh: bool,
    /// Print the results as JSON
    #[arg(long)]
    pub json: bool,
    /// Keep grading whatever arrives or changes; each version of a file is an attempt
    #[arg(long, conflicts_with_all = ["slurm", "problem", "contestant", "fresh"])]
    pub watch: bool,
    /// Keep secrets and sources out of the --output of --watch, and keep the freeze
    #[arg(long, requires = "watch", requires = "output", conflicts_with_all = ["shard", "slurm"])]
    pub public: bool,
    /// With --watch: also keep each contestant's own page up to date in this folder
    #[arg(long, value_name = "DIR", requires = "watch", conflicts_with_all = ["shard", "slurm"])]
    pub feedback: Option<PathBuf>,
    #[command(flatten)]
    pub running: Running,
    /// Grade only shard K of N, for `judge merge`; K runs from 1
    #[arg(long, value_name = "K/N", requires = "output", conflicts_with = "json", help_heading = MANY_MACHINES)]
    pub shard: Option<ShardIndex>,
    /// The report that --watch keeps up to date, or where the results of --shard go
    #[arg(short, long, value_name = "FILE", requires = "writes", conflicts_with_all = ["slurm", "json"])]
    pub output: Option<PathBuf>,
    /// The time limit that another shard inferred for a problem that states none; may be repeated
    #[arg(long, value_name = "ID=SECONDS", value_parser = parse_measured_limit, requires = "shard", conflicts_with_all = ["slurm", "json"], help_heading = MANY_MACHINES)]
    pub measured_limit: Vec<(String, Duration)>,
    /// How a Slurm job tells its progress
    #[arg(long, requires = "shard", hide = true)]
    pub progress_file: Option<PathBuf>,
    /// Grade the shards as a Slurm job array, and merge them
    #[arg(long, help_heading = MANY_MACHINES)]
    pub slurm: bool,
    /// How many shards Slurm is given [default: 16, or one for each submission if that is fewer]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=i64::from(MAX_SHARDS)), requires = "slurm", conflicts_with = "shard", help_heading = MANY_MACHINES)]
    pub shards: Option<u16>,
    /// A folder on the node's own disk for the shards' builds and runs [default: $TMPDIR, or /tmp]
    #[arg(long, value_name = "DIR", requires = "divided", help_heading = MANY_MACHINES)]
    pub store: Option<PathBuf>,
    /// Options for sbatch, such as --partition=short --exclusive
    #[arg(last = true, requires = "slurm", conflicts_with = "shard", help_heading = MANY_MACHINES)]
    pub sbatch_args: Vec<OsString>,
}

impl Arguments {
    pub fn options(&self) -> Options<'static> {
        Options {
            stop: if self.fail_fast {
                StopPolicy::FailFast
            } else {
                StopPolicy::ByGroup
            },
            diagnose: self.diagnose,
            ..Options::default()
        }
    }
}

fn parse_measured_limit(text: &str) -> Result<(String, Duration), &'static str> {
    let parse = |(id, seconds): (&str, &str)| {
        let limit = Duration::try_from_secs_f64(seconds.parse().ok()?).ok()?;
        (!limit.is_zero() && limit <= LONGEST_LIMIT).then(|| (id.to_owned(), limit))
    };
    text.rsplit_once('=')
        .and_then(parse)
        .ok_or("give a problem and its seconds, up to a day, such as hello=2")
}
