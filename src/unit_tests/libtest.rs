//! Reads what the harness of `cargo test` prints.

use super::outcome::frame;
use super::{Outcome, Report};

/// The names in a list, or in a list of the ignored ones.
pub fn names(printed: &str) -> impl Iterator<Item = &str> {
    printed.lines().filter_map(|it| it.strip_suffix(": test"))
}

/// Of a run of one test. `None` if the harness did not get to its last line.
pub fn report(stdout: &str, stderr: &str) -> Option<Report> {
    let (before, result) = stdout.rsplit_once("\ntest result: ")?;
    if result.starts_with("ok. 1 passed") {
        return Some(Report::new(Outcome::Passed, ""));
    } else if result.starts_with("ok.") {
        return Some(Report::not_found());
    }
    // This is how it says that a test which should panic did not, or with other words.
    let note = before
        .rsplit_once("\nfailures:\n\n---- ")
        .and_then(|it| it.1.split_once("\nnote: "));
    Some(match note {
        Some((_, note)) => Report::new(Outcome::Failed, note.split("\nfailures:").next()?),
        None => failure(stderr),
    })
}

/// What the test itself printed.
pub fn printed(stdout: &str) -> &str {
    let own = stdout.split_once(" ... ").map_or(stdout, |it| it.1);
    let ends = ["FAILED\n\nfailures:\n", "ok\n\ntest result: "];
    ends.iter()
        .find_map(|it| own.rsplit_once(it))
        .map_or(own, |it| it.0)
}

/// A panic in the submission's own files is a crash, and one in a test is a failed assertion.
fn failure(stderr: &str) -> Report {
    let panic = stderr
        .rsplit_once(" panicked at ")
        .and_then(|it| it.1.split_once(":\n"));
    let Some((place, message)) = panic else {
        let last_line = stderr.lines().rfind(|it| it.starts_with("Error: "));
        return Report::new(Outcome::Failed, last_line.unwrap_or("the test failed"));
    };
    let message = message
        .split("\nnote: run with")
        .next()
        .unwrap_or_default()
        .trim();
    let report = match place.starts_with("src/") {
        true => Report::new(Outcome::Error, format!("panicked: {message}")),
        false => Report::new(Outcome::Failed, message),
    };
    Report {
        frames: Vec::from_iter(place.rsplit_once(':').and_then(|it| frame(it.0))),
        ..report
    }
}
