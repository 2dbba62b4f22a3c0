//! 100,000 runs against a tenth of that: time a run, memory, descriptors, disk, and the regrade.

use std::fs;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use walkdir::WalkDir;

use crate::common::Contest;
use crate::sums;

pub struct Measured {
    pub seconds: f64,
    pub memory: ByteSize,
    descriptors: usize,
}

pub fn run() {
    let mut per_run = Vec::new();
    for contestants in [20, 200] {
        let (contest, runs) = (sums(contestants, 10, 50), contestants as u64 * 500);
        fs::create_dir(contest.path("tmp")).unwrap();
        let (cold, again) = (grade(&contest, (runs, 0)), grade(&contest, (0, runs)));
        per_run.push(cold.seconds / runs as f64);
        let stored: u64 = WalkDir::new(contest.path(".judge"))
            .into_iter()
            .map(|entry| entry.unwrap().metadata().unwrap().len())
            .sum();
        println!(
            "{runs} runs: {:.1} s, {:.3} ms a run, {} resident, {} descriptors at most, {} stored, {} temporary files left; regrade {:.2} s, {} resident",
            cold.seconds,
            cold.seconds / runs as f64 * 1e3,
            cold.memory,
            cold.descriptors,
            ByteSize(stored),
            fs::read_dir(contest.path("tmp")).unwrap().count(),
            again.seconds,
            again.memory,
        );
    }
    println!(
        "time a run, large against small: {:.2} times",
        per_run[1] / per_run[0]
    );
}

fn grade(contest: &Contest, executed_and_reused: (u64, u64)) -> Measured {
    let mut command = contest.command(&["grade", "--jobs", "2"]);
    command
        .env("TMPDIR", contest.path("tmp"))
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let measured = measure(&mut command);
    assert_eq!(
        contest
            .judge(&["report", "--format", "json"])
            .report()
            .runs(),
        executed_and_reused
    );
    measured
}

pub fn measure(command: &mut Command) -> Measured {
    let start = Instant::now();
    let mut judge = command.spawn().unwrap();
    let (mut peak_kib, mut descriptors) = (0, 0);
    while judge.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", judge.id())).unwrap_or_default();
        let high_water_mark = status
            .split_whitespace()
            .skip_while(|word| *word != "VmHWM:")
            .nth(1);
        peak_kib = high_water_mark.map_or(peak_kib, |kib| kib.parse().unwrap());
        descriptors = descriptors
            .max(fs::read_dir(format!("/proc/{}/fd", judge.id())).map_or(0, Iterator::count));
        std::thread::sleep(Duration::from_millis(10));
    }
    let seconds = start.elapsed().as_secs_f64();
    assert!(judge.wait().unwrap().success());
    Measured {
        seconds,
        memory: ByteSize::kib(peak_kib),
        descriptors,
    }
}
