//! Wording that the formats share, so that they say the same. All of it is safe to show.

use std::time::Duration;

use bytesize::ByteSize;

use super::index::Index;
use crate::model::{
    CaseResult, CheckerPoints, Diagnosis, Grading, GroupResult, NumericError, ProblemStanding,
    ProblemSummary, Ranking, Rules, SandboxKind, Score, Standing, SubmissionResult, Verdict,
    Window,
};
use crate::text::{at_most, count, duration, visible};

pub fn left_out(result: &SubmissionResult) -> Option<String> {
    let names = at_most(10, result.left_out.iter().map(visible));
    (!result.left_out.is_empty()).then(|| format!("left out: {names}"))
}

/// What a reader needs to be told about the scoreboard's signs.
pub fn legend(grading: &Grading) -> impl Iterator<Item = String> {
    let icpc = format!(
        "+2 (42): solved in minute 42 after 2 rejections, for a penalty of 42 + 2 × {}. \
         -2: unsolved after 2. A compile error is no rejection.",
        grading.rules.penalty_minutes
    );
    let pending = "? may change: a result is pending.";
    let adjusted = "* is not the tests' score: it is late, adjusted or made of several attempts.";
    let mut cells = grading.standings.iter().flat_map(|row| &row.problems);
    let by_points = grading.rules.ranking == Ranking::Points;
    [
        (!by_points).then_some(icpc),
        (grading.standings.iter().any(|row| row.pending)).then(|| pending.into()),
        (by_points && cells.any(is_adjusted)).then(|| adjusted.into()),
    ]
    .into_iter()
    .flatten()
    .chain(Vec::from_iter(
        grading
            .problems
            .iter()
            .filter_map(|it| unopened(it, &grading.rules)),
    ))
}

fn unopened(problem: &ProblemSummary, rules: &Rules) -> Option<String> {
    let (id, opens) = (visible(&problem.id), time(problem.rules.opens?, rules));
    Some(format!(
        "{id} opens {opens}, and is in no total until then."
    ))
}

pub fn name_heading(rules: &Rules) -> &'static str {
    if rules.unranked { "Name" } else { "Contestant" }
}

pub fn table_heading(rules: &Rules) -> &'static str {
    if rules.unranked {
        "Marks"
    } else {
        "Scoreboard"
    }
}

pub fn is_adjusted(cell: &ProblemStanding) -> bool {
    cell.score.is_some() && cell.score != cell.tests_score()
}

/// What a checker measured, before it is set against the best.
pub fn raw_score(case: &CaseResult) -> Option<String> {
    match case.award {
        Some(CheckerPoints::Raw(raw)) => Some(format!("raw score {raw}")),
        _ => None,
    }
}

/// `75 / 100`.
pub fn score(score: Option<Score>, points: Option<Score>) -> String {
    match (score, points) {
        (None, _) => "pending".into(),
        (Some(score), None) => score.to_string(),
        (Some(score), Some(points)) => format!("{score} / {points}"),
    }
}

/// Empty for a group that is worth nothing, such as the samples.
pub fn earned_score(group: &GroupResult) -> String {
    match group.points {
        _ if !group.counts => String::new(),
        Some(points) if points == Score::ZERO && group.score == points => String::new(),
        _ => group_score(group),
    }
}

pub fn group_score(group: &GroupResult) -> String {
    if !group.counts {
        return "does not count".into();
    }
    let judged = group.verdict != Verdict::JudgeError;
    score(judged.then_some(group.score), group.points)
}

/// The case's message, or else its verdict in words. Not safe to show.
pub fn case_message(case: &CaseResult) -> &str {
    match case.message.as_str() {
        "" => case.verdict.meaning(),
        message => message,
    }
}

/// A case's message without the place of its mismatch, for a line with little room. Not safe to show.
pub fn short_message(case: &CaseResult) -> &str {
    let mismatch = case.evidence.as_ref().and_then(|it| it.mismatch.as_ref());
    let place = mismatch.map(|it| format!("line {}, word {}: ", it.line, it.word));
    let rest = place.and_then(|place| case.message.strip_prefix(&place));
    rest.unwrap_or(case_message(case))
}

pub fn run_times(case: &CaseResult) -> String {
    let (cpu, wall) = (duration(case.cpu), duration(case.wall));
    let again = if case.rerun { ", run again alone" } else { "" };
    format!("CPU time {cpu}, wall-clock time {wall}{again}")
}

pub fn total_headings(ranking: Ranking) -> &'static [&'static str] {
    match ranking {
        Ranking::Points => &["Total"],
        Ranking::Icpc => &["Solved", "Penalty"],
    }
}

/// One for each of [`total_headings`].
pub fn totals(row: &Standing, ranking: Ranking) -> Vec<String> {
    let first = |total: String| match row.pending {
        true if all_pending(row) => "?".to_owned(),
        true => total + "?",
        false => total,
    };
    match ranking {
        Ranking::Points => vec![first(row.score.to_string())],
        Ranking::Icpc => vec![
            first(row.solved.to_string()),
            row.penalty_minutes.unwrap_or(0).to_string(),
        ],
    }
}

/// Nothing that they handed in could be judged, so their total is unknown rather than zero.
pub fn all_pending(row: &Standing) -> bool {
    let unjudged = |cell: &ProblemStanding| cell.score.is_none();
    row.pending && row.problems.iter().all(unjudged)
}

/// One line on why a submission was not accepted.
pub fn reason(result: &SubmissionResult) -> String {
    match result.decisive_case() {
        Some(case) if result.message.is_empty() => {
            visible(format!("{}: {}", case.name, short_message(case)))
        }
        _ if !result.message.is_empty() => visible(match &result.diagnosis {
            Some(Diagnosis {
                message,
                file: Some(file),
                line: Some(line),
                ..
            }) => format!("{file}:{line}: {message}"),
            Some(diagnosis) => diagnosis.message.clone(),
            None => result.message.trim().lines().take(1).collect(),
        }),
        _ if result.verdict == Verdict::Accepted => "accepted, short of full marks".into(),
        _ => result.verdict.meaning().into(),
    }
}

pub fn sandbox(kind: SandboxKind) -> String {
    match kind {
        SandboxKind::None => "Sandbox: none. Submissions ran without isolation.".into(),
        _ => format!("Sandbox: {kind}."),
    }
}

pub fn runs(grading: &Grading) -> String {
    let executed = count(grading.runs.executed as usize, "run");
    format!("{executed} executed, {} reused.", grading.runs.reused)
}

pub fn time(time: jiff::Timestamp, rules: &Rules) -> String {
    let zone = rules.time_zone.clone().unwrap_or(jiff::tz::TimeZone::UTC);
    time.to_zoned_datetime(zone)
        .strftime("%Y-%m-%d %H:%M %Z")
        .to_string()
}

/// When an attempt was made, and when it was due from this contestant, as far as that is known.
pub fn hand_in_times(result: &SubmissionResult, index: &Index) -> Vec<String> {
    let rules = &index.grading.rules;
    let minute = |time: Duration| format!("minute {}", time.as_secs() / 60);
    let end = rules.duration.filter(|&end| result.time >= Some(end));
    let deadline = (index.problem(&result.problem)).and_then(|it| it.rules.deadline);
    let extension = rules.extension_of(&result.contestant, &result.problem);
    let due = (deadline.map(|it| it.at)).max(extension.and_then(|it| it.deadline));
    // Otherwise the offset from UTC may not be known.
    let at = (result.submitted_at).filter(|_| due.is_some() || rules.time_zone.is_some());
    let facts = [
        result.time.map(minute),
        end.map(|end| format!("the contest ended at {}", minute(end))),
        at.map(|at| format!("handed in {}", time(at, rules))),
        due.map(|at| format!("due {}", time(at, rules))),
    ];
    facts.into_iter().flatten().collect()
}

/// `2.1 MiB` or `512 MiB`: always one unit, so that a column can be compared at a glance.
pub fn memory(size: ByteSize) -> String {
    match size.as_mib() {
        mib if mib < 99.95 && mib.fract() != 0.0 => format!("{mib:.1} MiB"),
        mib => format!("{mib:.0} MiB"),
    }
}

/// Rounded down, so that a run within its limit never shows as over it.
pub fn percent(used: Duration, limit: Duration) -> u128 {
    used.as_nanos() * 100 / limit.as_nanos().max(1)
}

pub fn numeric_error(error: NumericError) -> String {
    let absolute = format!("absolute error {}", number(error.absolute));
    match error.relative {
        Some(relative) => format!("{absolute}, relative error {}", number(relative)),
        None => absolute,
    }
}

/// Three significant digits, with an exponent where that is easier to read.
fn number(value: f64) -> String {
    let rounded: f64 = format!("{value:.2e}").parse().unwrap_or(value);
    if rounded == 0.0 || (1e-3..1e6).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

/// The label for a mismatch where the line or the output has ended, so that no text can be marked.
pub fn missing_text_label(window: &Window) -> Option<&'static str> {
    if !window.focus.is_empty() || !window.after.is_empty() {
        None
    } else if window.below.is_empty() {
        Some("ends here")
    } else if window.before.is_empty() {
        Some("empty line")
    } else {
        Some("the line ends here")
    }
}

/// Turns `run off an array` into `runs off an array`. The verb must be one that just takes an `s`.
pub fn singular(predicate: &str) -> String {
    predicate.replacen(' ', "s ", 1)
}

/// `a, b and c`, or `a, b, c and 7 more`.
pub fn list(items: &[String], shown: usize) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        _ if items.len() > shown.saturating_add(1) => {
            let rest = items.len() - shown;
            format!("{} and {rest} more", items[..shown].join(", "))
        }
        [most @ .., last] => format!("{} and {last}", most.join(", ")),
    }
}
