//! Puts new results together with those that are kept into a grading.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::Duration;

use super::{Fingerprints, PartialGrading, legacy_fingerprints};
use crate::judge::PreparedProblem;
use crate::model::{
    AttemptRule, Case, CheckerScore, Contest, Digest, GRADING_FORMAT, Grading, PreviousGrading,
    Problem, ProblemRules, ProblemSummary, Rules, ScoreAtFreeze, Submission, SubmissionResult,
};
use crate::{report, score, text};

/// The contest as it was when a grading began. It is taken before anything runs, so that an edit
/// made meanwhile shows as a change.
#[derive(Default)]
pub struct Baseline<'a> {
    previous: Option<PreviousGrading>,
    fingerprints: Fingerprints<'a>,
    /// Empty unless some result may have been made under rules version 1 or 2.
    legacy: Vec<Fingerprints<'a>>,
}

impl<'a> Baseline<'a> {
    /// For results that were all made by this release.
    pub fn known(previous: Option<PreviousGrading>, fingerprints: Fingerprints<'a>) -> Self {
        Self {
            previous,
            fingerprints,
            legacy: Vec::new(),
        }
    }

    /// `problems` are all of the contest's. `merged` is what shards have made.
    pub fn new(
        contest: &'a Contest,
        problems: &[PreparedProblem],
        previous: Option<PreviousGrading>,
        merged: Option<&PartialGrading>,
    ) -> Self {
        let submissions = Vec::from_iter(&contest.submissions);
        let fingerprints = Fingerprints::new(problems, &submissions);
        let results = previous.iter().flat_map(|it| &it.results);
        let results = results.chain(merged.iter().flat_map(|it| &it.results));
        let stored = merged.iter().flat_map(|it| &it.problems);
        let stored = Vec::from_iter(stored.chain(previous.iter().flat_map(|it| &it.problems)));
        let is_any_other = (results.filter(|it| it.rules_version.is_none()))
            .any(|it| it.made_from != fingerprints.of_result(&it.problem, &it.path));
        let legacy = ([1, 2].into_iter().filter(|_| is_any_other))
            .filter_map(|rules| {
                legacy_fingerprints(rules, contest, problems, &stored, &submissions)
            })
            .flatten()
            .collect();
        Self {
            previous,
            fingerprints,
            legacy,
        }
    }
}

/// What `graded` leaves out is kept from the previous grading, as far as it is still handed in.
pub fn assemble(contest: &Contest, graded: PartialGrading, baseline: Baseline) -> Grading {
    let Baseline {
        previous,
        fingerprints,
        legacy,
    } = baseline;
    let graded_at = jiff::Timestamp::now();
    let compares = previous.is_some();
    let previous = previous.unwrap_or_default();
    let earlier_changes = score::earlier_changes(&previous);
    let mut now: HashMap<_, _> = previous.problems.iter().map(|it| (&*it.id, it)).collect();
    now.extend(graded.problems.iter().map(|it| (&*it.id, it)));
    let problems: Vec<ProblemSummary> = (contest.problems.iter())
        .filter_map(|it| {
            let summary = now.get(&*it.id).copied()?.clone();
            let rules = problem_rules(it, &summary, &contest.rules, graded_at);
            Some(ProblemSummary { rules, ..summary })
        })
        .collect();

    let (mut new, mut old) = (by_place(graded.results), by_place(previous.results));
    let (mut results, mut ungraded, mut stale) = (Vec::new(), Vec::new(), Vec::new());
    // The digests that today's problems have now, and had under older fingerprints.
    let mut current_digests: HashSet<Digest> = problems.iter().map(|it| it.digest).collect();
    for submission in &contest.submissions {
        let Submission { problem, path, .. } = submission;
        let (place, current) = (
            (problem.clone(), path.clone()),
            fingerprints.of_result(problem, path),
        );
        let Some(mut result) = new.remove(&place).or_else(|| old.remove(&place)) else {
            ungraded.push(submission);
            continue;
        };
        if result.made_from == Digest::default() {
            result.made_from = current;
        }
        let is_legacy = result.rules_version.is_none()
            && result.made_from != current
            && (legacy.iter()).any(|it| it.of_result(problem, path) == result.made_from);
        // An old digest cannot be compared, but with the same files only an inferred limit can differ.
        let is_outdated = |now: &&ProblemSummary| match is_legacy {
            true => {
                let language = submission
                    .program
                    .as_ref()
                    .ok()
                    .and_then(|it| it.language());
                let limit = now
                    .time_limit
                    .mul_f64(language.map_or(1.0, |it| it.allowance.time_factor));
                result.source_digest.is_some()
                    && limit.abs_diff(result.time_limit) > Duration::from_micros(10)
            }
            false => now.digest != result.problem_digest,
        };
        let summary = now
            .get(&**problem)
            .filter(|_| !graded.unavailable.contains_key(problem));
        if !(is_legacy || result.made_from == current) || summary.is_some_and(is_outdated) {
            stale.push(submission);
        } else if is_legacy {
            current_digests.insert(result.problem_digest);
        }
        results.push(SubmissionResult {
            contestant: submission.contestant.clone(),
            time: submission.time,
            submitted_at: submission.submitted_at,
            flagged_late: submission.flagged_late,
            unrecorded: submission.unrecorded,
            date_only: submission.date_only,
            offset_unknown_on: submission.offset_unknown_on,
            ..result
        });
    }

    let mut scores_at_freeze = Vec::new();
    for problem in contest.problems.iter().filter(|it| is_relative(it)) {
        if let Some(summary) = problems.iter().find(|it| it.id == problem.id) {
            scores_at_freeze.extend(score_relative(
                problem,
                summary,
                &current_digests,
                &contest.rules,
                &mut results,
            ));
        }
    }

    let mut standings = score::standings(&contest.rules, &problems, &contest.contestants, &results);
    let mut open: HashMap<&str, BTreeSet<&String>> = HashMap::new();
    for submission in ungraded.iter().chain(&stale) {
        open.entry(&submission.contestant)
            .or_default()
            .insert(&submission.problem);
    }
    for row in contest
        .rules
        .adjustments
        .iter()
        .filter(|it| it.score.or(it.add).is_some())
    {
        if problems.iter().all(|it| it.id != row.problem) {
            open.entry(&row.contestant)
                .or_default()
                .insert(&row.problem);
        }
    }
    // Whoever is still to be graded may set a better standard for everyone's relative score.
    let relative = contest.problems.iter().filter(|it| is_relative(it));
    let unsettled =
        Vec::from_iter(relative.filter(|it| open.values().any(|ids| ids.contains(&it.id))));
    for result in results
        .iter()
        .filter(|it| unsettled.iter().any(|problem| problem.id == it.problem))
    {
        open.entry(&result.contestant)
            .or_default()
            .insert(&result.problem);
    }
    let unopened = contest
        .problems
        .iter()
        .filter(|it| it.opens_after(graded_at).is_some());
    let unopened: HashSet<&String> = unopened.map(|it| &it.id).collect();
    for row in &mut standings {
        row.ungraded = open
            .remove(&*row.contestant)
            .into_iter()
            .flatten()
            .filter(|id| !unopened.contains(id))
            .filter(|&id| !(row.problems.iter()).any(|it| it.problem == *id && it.is_set_by_hand()))
            .cloned()
            .collect();
        row.pending |= !row.ungraded.is_empty();
        row.ungraded_attempts = (ungraded.iter())
            .filter(|it| it.contestant == row.contestant && row.ungraded.contains(&it.problem))
            .map(|it| crate::model::UngradedAttempt {
                problem: it.problem.clone(),
                time: it.time,
                submitted_at: it.submitted_at,
            })
            .collect();
    }

    let mut warnings = [&contest.warnings[..], &graded.warnings].concat();
    warnings.extend(to_grade(&ungraded, "not graded yet"));
    warnings.extend(to_grade(
        &stale,
        "graded before the file or its problem last changed",
    ));
    warnings.extend(score::ask_for_zone(
        &contest.rules,
        &problems,
        &results,
        &standings,
    ));
    if results.iter().any(|result| result.cut_short) {
        warnings.push(
            "graded with --fail-fast: cases after a failure were not run, so scores may be too low"
                .into(),
        );
    }
    let mut sources = previous.sources;
    sources.extend(graded.sources);
    let judged: BTreeSet<Digest> = results.iter().filter_map(|it| it.source_digest).collect();
    sources.retain(|digest, _| judged.contains(digest));
    let weakest = results.iter().map(|result| result.sandbox).max();
    let mut grading = Grading {
        format: GRADING_FORMAT,
        title: contest.title.clone(),
        graded_at,
        sandbox: weakest.unwrap_or(graded.sandbox),
        rules: contest.rules.clone(),
        runs: graded.runs,
        warnings,
        run_warnings: Some(graded.warnings),
        changes: if compares {
            score::changes(&previous.standings, &standings)
        } else {
            Vec::new()
        },
        earlier_changes,
        standings,
        problems,
        contestants: contest.contestants.clone(),
        results,
        sources,
        scores_at_freeze,
        similar: Vec::new(),
        public: false,
    };
    grading.warnings.extend(report::setup_warnings(&grading));
    grading.warnings.extend(report::marking_warnings(&grading));
    grading
}

fn is_relative(problem: &Problem) -> bool {
    let is_relative = |case: &Case| case.scoring.checker_score == CheckerScore::Relative;
    problem.cases.iter().any(is_relative)
}

fn problem_rules(
    problem: &Problem,
    summary: &ProblemSummary,
    rules: &Rules,
    now: jiff::Timestamp,
) -> ProblemRules {
    ProblemRules {
        opens: problem.opens_after(now),
        rubric: problem.rubric.clone(),
        visibility: summary.rules.visibility,
        deadline: problem.deadline,
        groups: match rules.attempt {
            _ if summary.unit_tests => summary.rules.groups.clone(),
            AttemptRule::BestPerGroup => score::summed_groups(&problem.scoring),
            _ => Vec::new(),
        },
    }
}

/// Only the attempts that count set the standard for each other. Returns the scores that those
/// before the freeze had at that moment.
fn score_relative(
    problem: &Problem,
    summary: &ProblemSummary,
    current_digests: &HashSet<Digest>,
    rules: &Rules,
    results: &mut [SubmissionResult],
) -> Vec<ScoreAtFreeze> {
    let rescore = |results: &mut [SubmissionResult], takes: &dyn Fn(&SubmissionResult) -> bool| {
        // A raw score on other tests is no standard for these.
        let own = results.iter_mut().filter(|it| {
            it.problem == problem.id && current_digests.contains(&it.problem_digest) && takes(it)
        });
        score::relative_scores(problem, &mut own.collect::<Vec<_>>());
    };
    let counts = |it: &SubmissionResult| score::counts(rules, summary, it);
    let mut at_freeze = Vec::new();
    if rules.freeze.is_some() {
        let is_shown =
            |it: &SubmissionResult| it.problem == problem.id && !rules.is_frozen(it.time);
        rescore(results, &is_shown);
        rescore(results, &|it| is_shown(it) && counts(it));
        let shown = results.iter().enumerate().filter(|(_, it)| is_shown(it));
        at_freeze.extend(shown.map(|(result, it)| ScoreAtFreeze {
            result,
            score: it.score,
            solved: it.solved,
            groups: it.groups.clone(),
        }));
    }
    rescore(results, &|_| true);
    rescore(results, &counts);
    at_freeze
}

fn by_place(results: Vec<SubmissionResult>) -> HashMap<(String, String), SubmissionResult> {
    let entry = |result: SubmissionResult| ((result.problem.clone(), result.path.clone()), result);
    results.into_iter().map(entry).collect()
}

fn to_grade(submissions: &[&Submission], why: &str) -> Option<String> {
    let first = &submissions.first()?.path;
    let count = text::count(submissions.len(), "submission");
    let others = if submissions.len() > 1 { ", ..." } else { "" };
    Some(format!(
        "{count} {why} ({first}{others}): run `judge grade`"
    ))
}
