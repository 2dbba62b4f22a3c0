//! The figures of `docs/performance.md`. `cargo bench` runs all; `cargo bench -- NAME` runs one.

#[path = "../../tests/common/mod.rs"]
mod common;
#[allow(
    dead_code,
    unused_imports,
    reason = "the library's own module, which it keeps private"
)]
#[path = "../../src/check/compare/mod.rs"]
mod compare;
#[allow(
    dead_code,
    unused_imports,
    reason = "the library's own module, which it keeps private"
)]
#[path = "../../src/model/mod.rs"]
mod model;
#[allow(
    dead_code,
    unused_imports,
    reason = "the library's own module, which it keeps private"
)]
#[path = "../../src/text/mod.rs"]
mod text;

mod comparing;
mod crates;
mod live;
mod load;
mod overhead;
mod plain;
mod real;
mod scale;
mod similar;
mod stress;
mod unit_tests;
mod watch;

use std::time::{Duration, Instant};

use common::Contest;

fn main() {
    let wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    let benchmarks: [(&str, fn()); _] = [
        ("overhead", overhead::run),
        ("compare", comparing::run),
        ("scale", scale::run),
        ("load", load::run),
        ("similar", similar::run),
        ("stress", stress::run),
        ("watch", watch::run),
        ("live", live::run),
        ("edit", real::edit),
        ("crates", crates::run),
        ("cold", real::cold),
        ("jury", real::jury),
        ("course", real::course),
        ("given", real::given),
        ("unit", unit_tests::run),
    ];
    for (name, run) in benchmarks {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            println!("\n== {name}");
            run();
        }
    }
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Prebuilt A + B programs on tiny cases. No two programs or cases are equal, so no run is shared.
fn sums(contestants: usize, problems: usize, cases: usize) -> Contest {
    let contest = Contest::new();
    let program = common::compile(common::SUM, &["-O2"]);
    for problem in 0..problems {
        for case in 0..cases {
            contest.write(
                format!("problems/p{problem}/tests/{case}.in"),
                format!("{problem} {case}\n"),
            );
            contest.write(
                format!("problems/p{problem}/tests/{case}.out"),
                format!("{}\n", problem + case),
            );
        }
        for contestant in 0..contestants {
            let marked = [&program, format!("{contestant} {problem}").as_bytes()].concat();
            contest.submit(&format!("c{contestant}"), &format!("p{problem}"), marked);
        }
    }
    contest
}
