//! How fast 100 MB of output is compared.

use std::fmt::Write;
use std::hint::black_box;

use crate::model::{Comparison, TokenRules, Tolerance};
use crate::{compare, median, timed};

const SIZE: usize = 100_000_000;

pub fn run() {
    let tolerance = Some(Tolerance {
        absolute: Some(1e-6),
        relative: Some(1e-6),
    });
    let float = Comparison::Tokens(TokenRules {
        tolerance,
        ..TokenRules::default()
    });
    let (mut expected, mut spaced, mut respelt) = (String::new(), String::new(), String::new());
    let mut random = fastrand::Rng::with_seed(1);
    while expected.len() < SIZE {
        let number = random.f64() * 1e4;
        _ = writeln!(expected, "{number:.9}");
        _ = writeln!(spaced, "{number:.9} \r");
        _ = writeln!(respelt, "{:.8}", number + 1e-7);
    }
    let same = expected.clone();
    let rows = [
        ("exact, the same bytes", Comparison::Exact, same.as_str()),
        ("exact, no last newline", Comparison::Exact, same.trim_end()),
        (
            "exact, a blank and CRLF on every line",
            Comparison::Exact,
            &spaced,
        ),
        ("float, a blank and CRLF on every line", float, &spaced),
        ("float, every number different", float, &respelt),
    ];
    for (name, comparison, actual) in rows {
        let once = |_| {
            timed(|| {
                assert!(
                    compare::explain(
                        &comparison,
                        black_box(expected.as_bytes()),
                        black_box(actual.as_bytes())
                    )
                    .is_none()
                )
            })
            .as_secs_f64()
        };
        println!(
            "{name}: {:.0} MB/s",
            expected.len() as f64 / 1e6 / median((0..5).map(once).collect())
        );
    }
}
