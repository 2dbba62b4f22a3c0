//! Says which attempts lack a time that a rule needs.

use std::collections::HashSet;

use super::attempts::ATTEMPTS_FILE;
use super::history::{self, HISTORY_DIR};
use super::submissions;
use crate::input::names::some_of;
use crate::model::{AttemptRule, Contest, Ranking, Submission};

pub fn warn(contest: &Contest, warnings: &mut Vec<String>) {
    let rules = &contest.rules;
    let is_watched = history::exists(&contest.root);
    let paths_of = |lacks: &dyn Fn(&Submission) -> bool| {
        let is_set_by_hand = |it: &Submission| {
            let own = rules.adjustments_of(&it.contestant, &it.problem);
            own.iter().any(|it| it.replaces_mark())
        };
        // The watch records programs alone.
        let is_none = |it: &Submission| is_watched && it.program.is_err() && !it.unrecorded;
        let all = contest.submissions.iter();
        let found = all.filter(|it| lacks(it) && !is_set_by_hand(it) && !is_none(it));
        let paths = Vec::from_iter(found.map(|it| it.path.clone()));
        (!paths.is_empty()).then(|| some_of(&paths))
    };
    let timed = (contest.problems.iter()).filter(|it| rules.needs_times(it.deadline));
    let timed: HashSet<_> = timed.map(|it| &it.id).collect();
    let is_pending = |it: &Submission| it.unrecorded && timed.contains(&it.problem);
    warnings.extend(paths_of(&is_pending).map(|paths| {
        format!(
            "{paths}: pending, as this version has no recorded time. Copy it into \
             {HISTORY_DIR}/<contestant>/<time>/, or give its time in {ATTEMPTS_FILE}"
        )
    }));
    let mut warn = |lacks: &dyn Fn(&Submission) -> bool, cause: &str, effect: &str| {
        let paths = paths_of(&|it| lacks(it) && !is_pending(it));
        warnings.extend(paths.map(|paths| format!("{cause} for {paths}: {effect}")));
    };
    let no_time = format!("{ATTEMPTS_FILE} gives no time");
    let effects = [
        (rules.ranking == Ranking::Icpc).then_some("a solution without a time counts as minute 0"),
        (rules.duration).and(Some(
            "an attempt without a time counts as made before the end",
        )),
        (rules.freeze).and(Some(
            "an attempt without a time is pending while the scoreboard is frozen",
        )),
    ];
    let effects = Vec::from_iter(effects.into_iter().flatten()).join("; ");
    if !effects.is_empty() {
        warn(&|it| !is_timed(it), &no_time, &effects);
        let cause =
            "judge.toml has no `start` with an offset or a `time_zone`, so there is no time";
        warn(&|it| it.time.is_none() && is_timed(it), cause, &effects);
    }

    let due = contest.problems.iter().filter(|it| it.deadline.is_some());
    let due: HashSet<_> = due.map(|it| &it.id).collect();
    let is_undated = |it: &Submission| it.submitted_at.is_none() && due.contains(&it.problem);
    let no_date = format!("{ATTEMPTS_FILE} gives no date and time");
    warn(
        &|it| is_undated(it) && it.flagged_late,
        &no_date,
        "it may be late, so its mark is pending until `time` is filled in",
    );
    warn(
        &|it| is_undated(it) && !it.flagged_late,
        &no_date,
        "such an attempt counts as made before the deadline",
    );

    if rules.attempt == AttemptRule::Last {
        let cells = contest.submissions.chunk_by(submissions::same_problem);
        let several = cells.filter(|attempts| attempts.len() > 1).flatten();
        let several: HashSet<_> = several.map(|it| (&it.problem, &it.path)).collect();
        warn(
            &|it| !is_timed(it) && several.contains(&(&it.problem, &it.path)),
            &no_time,
            "the last attempt is not known, so the mark is pending if the scores differ",
        );
    }
}

fn is_timed(attempt: &Submission) -> bool {
    attempt.time.is_some() || attempt.submitted_at.is_some()
}
