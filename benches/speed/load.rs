//! Whether verdicts hold on a machine with four times more work than cores.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::common::{self, Contest, Report};

const RUNS: usize = 100;
const LIMIT: f64 = 0.5;

pub fn run() {
    let cores = std::thread::available_parallelism().unwrap().get();
    let contest = Contest::new();
    contest.write(
        "problems/p/problem.toml",
        format!("time_limit = {LIMIT}\nmemory_limit = 64\n"),
    );
    for case in 0..RUNS {
        contest
            .write(format!("problems/p/tests/{case}.in"), format!("{case}\n"))
            .write(format!("problems/p/tests/{case}.ans"), "ok\n");
    }
    let steps_a_second = calibrate();
    for (name, share) in [("70", 0.7), ("150", 1.5)] {
        contest.submit_prebuilt(name, "p", &program((steps_a_second * LIMIT * share) as u64));
    }

    let jobs = (4 * cores).to_string();
    print(
        &format!("{jobs} jobs on {cores} cores"),
        &contest.grade_with(&["--jobs", &jobs]),
    );

    let (done, start) = (AtomicBool::new(false), Instant::now());
    std::thread::scope(|scope| {
        for _ in 0..4 * cores {
            scope.spawn(|| {
                while !done.load(Ordering::Relaxed) && start.elapsed() < Duration::from_secs(1800) {
                    std::hint::spin_loop();
                }
            });
        }
        let ran = contest.judge(&["grade", "--json", "--fresh"]);
        done.store(true, Ordering::Relaxed);
        print(
            &format!("{jobs} busy threads beside the judge"),
            &ran.report(),
        );
    });
}

/// A fixed amount of work, which is slowed as a real program would be.
fn program(steps: u64) -> String {
    common::c(&format!(
        "volatile unsigned long x = 1; for (long i = 0; i < {steps}; i++) x = x * x % 1000000007 + 1; puts(\"ok\");"
    ))
}

fn calibrate() -> f64 {
    const STEPS: u64 = 30_000_000;
    let contest = Contest::expecting_ok("time_limit = 10");
    contest.submit_prebuilt("a", "p", &program(STEPS));
    let seconds = |_| {
        contest.grade_with(&["--fresh"]).of("a")["cases"][0]["cpu_ms"]
            .as_f64()
            .unwrap()
            / 1e3
    };
    STEPS as f64 / crate::median((0..5).map(seconds).collect())
}

fn print(condition: &str, report: &Report) {
    let tally = |name: &str, verdict: &str| {
        let cases = report.of(name)["cases"].as_array().unwrap();
        let count = |key: &str, value: serde_json::Value| {
            cases.iter().filter(|case| case[key] == value).count()
        };
        format!(
            "{name}% of the limit: {} of {RUNS} {verdict} ({} run again)",
            count("verdict", verdict.into()),
            count("rerun", true.into())
        )
    };
    println!(
        "{condition}: {}; {}",
        tally("70", "AC"),
        tally("150", "TLE")
    );
}
