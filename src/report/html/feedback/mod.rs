//! A page for each contestant, fit to hand out. The templates see only what is copied into the
//! types here, and `case.rs` decides what that is.

mod attempt;
mod case;
mod latest;
#[cfg(test)]
mod tests;

use std::io;

use askama::Template;
use unicode_normalization::UnicodeNormalization;

use super::{Updates, assets, live};
use crate::model::{Grading, ProblemSummary, Ranking, Score, Standing};
use crate::report::index::Index;
use crate::report::mark::{self, MarkStep};
use crate::report::{aliases, phrases};
use crate::text::{head, visible};
use attempt::AttemptFeedback;
use latest::LatestAttempt;

const LONGEST_NAME: usize = 120;

/// File name and content. The names are safe and distinct on any file system.
pub fn pages(grading: &Grading) -> impl Iterator<Item = io::Result<(String, String)>> {
    pages_of(grading, |_| true, Updates::Never)
}

/// As [`pages`] for the contestants wanted, but an open page follows its file as it is replaced,
/// and puts the latest attempt first.
pub fn live_pages(
    grading: &Grading,
    is_wanted: impl Fn(&str) -> bool,
) -> impl Iterator<Item = io::Result<(String, String)>> {
    pages_of(grading, is_wanted, Updates::Live)
}

fn pages_of(
    grading: &Grading,
    is_wanted: impl Fn(&str) -> bool,
    updates: Updates,
) -> impl Iterator<Item = io::Result<(String, String)>> {
    let index = Index::new(grading);
    let ids = grading.standings.iter().map(|row| row.contestant.as_str());
    let stems = aliases::assign(ids, file_stem, |it| {
        it.to_uppercase().to_lowercase().nfkd().collect()
    });
    let rows = grading.standings.iter();
    rows.filter(move |row| is_wanted(&row.contestant))
        .map(move |row| {
            let mut page = FeedbackPage::new(row, updates, &index);
            let mut text = page.render().map_err(io::Error::other)?;
            if updates == Updates::Live {
                page.version = Some(live::version(&[&text]));
                text = page.render().map_err(io::Error::other)?;
            }
            Ok((format!("{}.html", stems[row.contestant.as_str()]), text))
        })
}

fn file_stem(id: &str) -> String {
    let stem = id.replace(|it: char| !it.is_alphanumeric() && !"-_.".contains(it), "_");
    let stem = stem.trim_start_matches(['-', '.']);
    let stem = &stem[..head(stem.as_bytes(), LONGEST_NAME).len()];
    // Windows takes these for devices, whatever follows the first dot.
    let first = stem.split('.').next().unwrap_or_default().to_lowercase();
    let is_device = ["con", "prn", "aux", "nul"].contains(&&*first)
        || first.len() == 4 && ["com", "lpt"].contains(&first.trim_end_matches(char::is_numeric));
    format!("{}{stem}", if is_device { "_" } else { "" })
}

#[derive(Template)]
#[template(path = "feedback.html")]
struct FeedbackPage {
    token: String,
    /// Only a live page has these two.
    version: Option<String>,
    latest: Option<LatestAttempt>,
    title: String,
    name: String,
    graded_at: String,
    /// Heading and value.
    totals: Vec<(&'static str, String)>,
    pending: bool,
    /// Path and reason.
    not_judged: Vec<(String, String)>,
    problems: Vec<ProblemFeedback>,
}

struct ProblemFeedback {
    title: String,
    /// Such as `40 / 100`, or under ICPC rules whether it was solved.
    mark: String,
    ungraded: bool,
    counted: Option<AttemptFeedback>,
    /// On a live page, the latest attempt if another one counts.
    latest: Option<AttemptFeedback>,
    /// Of a mark or a comment that was given although nothing was handed in.
    steps: Vec<MarkStep>,
    others: Vec<AttemptFeedback>,
}

impl FeedbackPage {
    fn new<'a>(row: &'a Standing, updates: Updates, index: &Index<'a>) -> Self {
        let grading = index.grading;
        let ranking = grading.rules.ranking;
        let mut totals = phrases::totals(row, ranking);
        let maximum = match ranking {
            Ranking::Points => (grading.open_problems().map(|it| it.maximum()))
                .sum::<Option<Score>>()
                .map(|points| points.to_string()),
            Ranking::Icpc => Some(grading.open_problems().count().to_string()),
        };
        totals[0].extend(maximum.map(|maximum| format!(" / {maximum}")));
        let problems =
            (grading.open_problems()).map(|it| ProblemFeedback::new(it, row, updates, index));
        let own = index.contestant(&row.contestant);
        let not_judged = own.into_iter().flat_map(|it| &it.not_judged);
        let headings = phrases::total_headings(ranking).iter().copied();
        Self {
            token: live::token(grading, Some(&row.contestant)),
            version: None,
            latest: LatestAttempt::new(row, index).filter(|_| updates == Updates::Live),
            title: visible(&grading.title),
            name: visible(index.given_name(&row.contestant)),
            graded_at: phrases::time(grading.graded_at, &grading.rules),
            totals: headings.zip(totals).collect(),
            pending: row.pending,
            not_judged: not_judged
                .map(|it| (visible(&it.path), visible(&it.reason)))
                .collect(),
            problems: problems.collect(),
        }
    }
}

impl ProblemFeedback {
    fn new<'a>(
        problem: &'a ProblemSummary,
        row: &'a Standing,
        updates: Updates,
        index: &Index<'a>,
    ) -> Self {
        let ungraded = row.ungraded.contains(&problem.id);
        let cell = row.problems.iter().find(|it| it.problem == problem.id);
        let (mut counted, mut latest, mut others) = (None, None, Vec::new());
        let attempts = index.attempts(&row.contestant, &problem.id);
        for (result, number) in attempts.iter().zip(1..) {
            let attempt = AttemptFeedback::new(number, result, index);
            match index.cell_of(result) {
                Some(_) => counted = Some(attempt),
                None if updates == Updates::Live && number == attempts.len() => {
                    latest = Some(attempt)
                }
                None => others.push(attempt),
            }
        }
        let score = cell.map_or((!ungraded).then_some(Score::ZERO), |cell| cell.score);
        let mark = match (index.grading.rules.ranking, cell) {
            (Ranking::Icpc, Some(cell)) if cell.solved => "solved".into(),
            (Ranking::Icpc, _) if score.is_some() => "not solved".into(),
            _ => phrases::score(score, problem.maximum()),
        };
        Self {
            title: visible(&problem.title),
            mark,
            ungraded,
            steps: (cell.filter(|_| counted.is_none()))
                .map_or(Vec::new(), |it| mark::of_cell(it, index)),
            counted,
            latest,
            others,
        }
    }
}
