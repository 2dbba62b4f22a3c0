//! Finds the marks that a grading seems to know, but does not.

use super::gradebook::listing;
use super::record::ImportRecord;
use crate::model::{Grading, ProblemStanding};

/// Marks a problem as ungraded for whoever handed in work that could not be imported, or that was
/// imported after the grading. The grading's warnings say so.
pub fn mark_pending(grading: &mut Grading, record: &ImportRecord) {
    let (mut not_imported, mut newer) = (Vec::new(), Vec::new());
    for row in &mut grading.standings {
        let Some(record) = record.of(&row.contestant) else {
            continue;
        };
        for problem in grading.problems.iter().filter(|it| it.is_open()) {
            let id = &problem.id;
            let cell = row.problems.iter().find(|cell| cell.problem == *id);
            if cell.is_some_and(ProblemStanding::is_set_by_hand) {
                continue;
            }
            let has_result = cell.is_some_and(ProblemStanding::is_marked);
            let mut files = record.not_imported.iter();
            let file = files.find(|(_, of)| of.as_ref().is_none_or(|of| of == id));
            let changed_at = record.problems.get(id).and_then(|it| it.changed_at);
            if changed_at > Some(grading.graded_at) {
                newer.push(row.contestant.clone());
            } else if let Some((name, _)) = file.filter(|_| !has_result) {
                not_imported.push(format!("{} ({name})", row.contestant));
            } else {
                continue;
            }
            row.pending = true;
            if !row.ungraded.contains(id) {
                row.ungraded.push(id.clone());
            }
        }
    }
    not_imported.dedup();
    newer.dedup();
    let warnings = [
        listing(
            "handed in a file that was not imported, so put it in their folder or give a `score` in adjustments.csv",
            not_imported,
        ),
        listing(
            "imported after the last grading, so run `judge grade`",
            newer,
        ),
    ];
    for warning in warnings.into_iter().flatten() {
        if !grading.warnings.contains(&warning) {
            grading.warnings.push(warning);
        }
    }
}
