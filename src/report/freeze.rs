//! The notice that a public scoreboard is frozen.

use super::index::Index;
use super::phrases;
use crate::model::Standing;

/// `None` until the freeze has begun.
pub fn notice(index: &Index) -> Option<String> {
    let grading = index.grading;
    let freeze = grading.rules.freeze.filter(|_| grading.public)?;
    let since = (grading.rules.start).and_then(|start| start.checked_add(freeze).ok());
    // An attempt without a time is held back too, so attempts are only the second-best sign.
    let has_begun = match since {
        Some(since) => since <= grading.graded_at,
        None => (grading.standings.iter()).any(|row| has_frozen_attempt(row, index)),
    };
    let minute = freeze.as_secs() / 60;
    let clock = since.map_or_else(String::new, |it| {
        format!(" ({})", phrases::time(it, &grading.rules))
    });
    has_begun.then(|| {
        format!(
            "The scoreboard is frozen since minute {minute}{clock}. Later attempts show as pending."
        )
    })
}

/// A frozen attempt is counted as pending, but is not among the results of a public grading.
fn has_frozen_attempt<'a>(row: &'a Standing, index: &Index<'a>) -> bool {
    let mut ungraded = row.ungraded_attempts.iter();
    ungraded.any(|it| index.grading.rules.is_frozen(it.time))
        || row.problems.iter().any(|cell| {
            let results = index.attempts(&row.contestant, &cell.problem).iter();
            cell.pending > results.filter(|it| it.score.is_none()).count()
        })
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use crate::model::{Grading, Verdict};
    use crate::report::fixture::*;
    use crate::report::{Format, Freeze, public};

    const NOTICE: &str = "frozen since minute 240";

    fn says(grading: &Grading, text: &str) -> [bool; 3] {
        let formats = [Format::Html, Format::Text, Format::Markdown];
        formats.map(|format| rendered(grading, format).replace('\\', "").contains(text))
    }

    fn contest(last_minute: u64) -> Grading {
        let mut grading = timed_icpc(&[
            ("ada", 60, Verdict::JudgeError),
            ("bo", last_minute * 60, Verdict::Accepted),
        ]);
        grading.rules.freeze = Some(Duration::from_secs(240 * 60));
        grading
    }

    #[test]
    fn the_notice_shows_from_the_moment_of_the_freeze() {
        let mut grading = contest(239);
        grading.rules.start = "2026-03-01T11:00:01Z".parse().ok();
        assert_eq!(says(&public(&grading, Freeze::Keep), NOTICE), [false; 3]);
        grading.rules.start = "2026-03-01T11:00:00Z".parse().ok();
        let in_full = format!("{NOTICE} (2026-03-01 15:00 UTC)");
        assert_eq!(says(&public(&grading, Freeze::Keep), &in_full), [true; 3]);
        assert_eq!(says(&public(&grading, Freeze::Lift), NOTICE), [false; 3]);
        assert_eq!(says(&grading, NOTICE), [false; 3]);
    }

    #[test]
    fn with_a_start_an_attempt_without_a_time_does_not_begin_it() {
        let mut grading = contest(10);
        grading.rules.start = "2026-03-01T14:00:00Z".parse().ok();
        let mut waiting = with_ungraded(grading.clone(), 600);
        let rows = waiting.standings.iter_mut();
        (rows.flat_map(|it| &mut it.ungraded_attempts)).for_each(|it| it.time = None);
        grading.results[1].time = None;
        for grading in [ranked(grading), waiting] {
            assert_eq!(says(&public(&grading, Freeze::Keep), NOTICE), [false; 3]);
        }
    }

    #[test]
    fn without_a_start_a_frozen_attempt_shows_that_it_has_begun() {
        let frozen = |minute| public(&contest(minute), Freeze::Keep);
        assert_eq!(says(&frozen(239), NOTICE), [false; 3]);
        assert_eq!(says(&frozen(240), NOTICE), [true; 3]);
    }
}
