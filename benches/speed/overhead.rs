//! A whole cold `judge grade` against a bare spawn-and-wait loop over the same runs.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use crate::common::{self, Contest, Ran};
use crate::{median, sums, timed};

const PROGRAMS: usize = 8;
const CASES: usize = 500;
const ROUNDS: usize = 15;

pub fn run() {
    let contest = sums(PROGRAMS, 1, CASES);
    let tests = contest.path("problems/p0/tests");
    let programs: Vec<PathBuf> = (0..PROGRAMS)
        .map(|number| contest.path(format!("submissions/c{number}/p0")))
        .collect();
    contest.write("floor", common::compile(include_str!("floor.c"), &["-O2"]));
    for program in programs.iter().chain([&contest.path("floor")]) {
        fs::set_permissions(program, Permissions::from_mode(0o755)).unwrap();
    }
    let floor = || {
        timed(|| {
            _ = Ran::of(
                Command::new(contest.path("floor"))
                    .args(["2", &CASES.to_string()])
                    .arg(&tests)
                    .args(&programs),
            )
            .expect(0)
        })
        .as_secs_f64()
    };

    println!(
        "{PROGRAMS} programs x {CASES} cases, 2 workers; medians of {ROUNDS} rounds, each beside its own bare loop"
    );
    for sandbox in ["namespaces", "landlock"] {
        if contest.judge(&["grade", "--sandbox", sandbox]).code != Some(0) {
            println!("judge, {sandbox}: not available here");
            continue;
        }
        let rounds: Vec<(f64, f64)> = (0..ROUNDS)
            .map(|_| (floor(), grade_cold(&contest, sandbox)))
            .collect();
        let of_rounds =
            |figure: fn(&(f64, f64)) -> f64| median(rounds.iter().map(figure).collect());
        let (bare, judge, ratio) = (
            of_rounds(|round| round.0),
            of_rounds(|round| round.1),
            of_rounds(|round| round.1 / round.0),
        );
        println!("judge, {sandbox}: {judge:.3} s against {bare:.3} s bare: {ratio:.2} times");
    }

    let Ok(peer) = which::which("oj") else {
        return println!("oj: not on PATH (pip install online-judge-tools)");
    };
    let test = |program: &PathBuf| {
        let mut command = Command::new(&peer);
        // It would ask its registry for a newer version unless it has done so lately.
        command
            .env("XDG_CACHE_HOME", contest.path("cache"))
            .args(["test", "--jobs", "2", "--directory"])
            .arg(&tests)
            .arg("--command")
            .arg(program);
        Ran::of(&mut command).expect(0).says(&["test success"]);
    };
    let checked = format!(
        r#"{{"time": {}, "version": "0.0.0"}}"#,
        jiff::Timestamp::now().as_second()
    );
    contest.write(
        "cache/online-judge-tools/pypi.json",
        format!(r#"{{"online-judge-tools": {checked}, "online-judge-api-client": {checked}}}"#),
    );
    let (bare, seconds) = (
        floor(),
        timed(|| programs.iter().for_each(test)).as_secs_f64(),
    );
    println!(
        "oj test, no sandbox, one round: {seconds:.1} s against {bare:.3} s bare: {:.1} times",
        seconds / bare
    );
}

fn grade_cold(contest: &Contest, sandbox: &str) -> f64 {
    fs::remove_dir_all(contest.path(".judge")).unwrap();
    let executed = format!("{} runs executed", PROGRAMS * CASES);
    let time = timed(|| {
        _ = contest
            .judge(&["grade", "--jobs", "2", "--sandbox", sandbox])
            .expect(0)
            .says(&[&executed])
    });
    assert!(
        contest
            .judge(&["report", "--format", "json"])
            .report()
            .results()
            .iter()
            .all(|result| result["verdict"] == "AC")
    );
    time.as_secs_f64()
}
