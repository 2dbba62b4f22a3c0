//! `grade --watch`: the wait for a verdict in a burst, and what an idle watch costs.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use crate::common::{Contest, SUM, compile};
use crate::{median, timed};

const HAND_INS: usize = 200;
const CASES: usize = 12;

pub fn run() {
    for ranking in ["icpc", "points"] {
        let with_loops = burst(ranking, true);
        let without = burst(ranking, false);
        println!(
            "{ranking}: a right program's median wait in a burst of {HAND_INS} is {:.1} s (the last: {:.1} s) if a tenth never end, \
             and {:.1} s ({:.1} s) if all are right",
            with_loops.0, with_loops.1, without.0, without.1
        );
    }
    for files in [1, 13] {
        idle(1000, files);
    }
}

fn contest(ranking: &str, contestants: usize, problems: usize) -> Contest {
    let contest = Contest::new();
    contest.write(
        "judge.toml",
        format!("ranking = '{ranking}'\nstart = 2026-01-01T00:00:00Z"),
    );
    for (problem, case) in (0..problems).flat_map(|it| (0..CASES).map(move |case| (it, case))) {
        let (input, answer) = (format!("{case} 1\n"), format!("{}\n", case + 1));
        contest.problem(
            &format!("p{problem}"),
            "time_limit = 1",
            &[(&case.to_string(), &input, &answer)],
        );
    }
    (0..contestants).for_each(|it| _ = contest.submit(&format!("c{it}"), ".keep", ""));
    contest
}

/// The median and the longest time from writing a right C program to its verdict's line.
fn burst(ranking: &str, has_loops: bool) -> (f64, f64) {
    let contest = contest(ranking, HAND_INS, 1);
    let _watch = contest.watch_with(&["--public", "--output", "board.html"]);
    let (mut written, mut waits) = (HashMap::new(), Vec::new());
    for number in 0..HAND_INS {
        let loops = has_loops && number % 10 == 0;
        let source = if loops {
            "#include <unistd.h>\nint main(void) { alarm(20); for (;;); }"
        } else {
            SUM
        };
        contest.submit(
            &format!("c{number}"),
            "p0.c",
            format!("{source}\nint mark = {number};\n"),
        );
        written.extend((!loops).then(|| (format!("c{number}/p0"), Instant::now())));
    }
    while !written.is_empty() {
        std::thread::sleep(Duration::from_millis(20));
        for word in contest.read("out").split_whitespace() {
            waits.extend(written.remove(word).map(|it| it.elapsed().as_secs_f64()));
        }
    }
    let longest = waits.iter().copied().fold(0.0, f64::max);
    (median(waits), longest)
}

/// Each contestant has this many programs, all of them recorded and judged.
fn idle(contestants: usize, files: usize) {
    let (contest, program) = (
        contest("icpc", contestants, files),
        compile(SUM, &["-O2", "-s"]),
    );
    for (contestant, problem) in
        (0..contestants).flat_map(|it| (0..files).map(move |file| (it, file)))
    {
        contest.submit(&format!("c{contestant}"), &format!("p{problem}"), &program);
        contest.write(
            format!("attempts/c{contestant}/2026-01-01T01-{problem:02}-00.000Z/p{problem}"),
            &program,
        );
    }
    let watch = contest.watch_with(&["--public", "--output", "board.html"]);
    let lines = |count| {
        while contest.read("out").lines().count() < count {
            std::thread::sleep(Duration::from_millis(5));
        }
    };
    lines(contestants * files);
    std::thread::sleep(Duration::from_secs(10));
    let cpu_seconds = || {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", watch.process.id())).unwrap();
        let times = stat
            .rsplit_once(") ")
            .unwrap()
            .1
            .split(' ')
            .skip(11)
            .take(2);
        times.map(|it| it.parse::<f64>().unwrap()).sum::<f64>() / 100.0
    };
    let before = cpu_seconds();
    let seconds = timed(|| std::thread::sleep(Duration::from_secs(60))).as_secs_f64();
    let share = 100.0 * (cpu_seconds() - before) / seconds;
    let hand_in = |number: usize| {
        std::thread::sleep(Duration::from_secs(1));
        contest.submit(
            &format!("c{number}"),
            "p0",
            [&program[..], &number.to_le_bytes()].concat(),
        );
        timed(|| lines(contestants * files + number + 1)).as_secs_f64()
    };
    let wait = median((0..7).map(hand_in).collect());
    println!(
        "{contestants} contestants with {files} programs each: idle, {share:.2}% of a core; a new executable is on the board after {wait:.2} s"
    );
}
