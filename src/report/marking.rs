//! What a teacher has yet to do about the marks by hand.

use super::index::Index;
use super::{comments, source, steps};
use crate::model::Grading;
use crate::text::{at_most, visible};

/// For `Grading::warnings`.
pub fn warnings(grading: &Grading) -> Vec<String> {
    let mut warnings = missing_points(grading);
    if (grading.rules.adjustments.iter()).any(|it| it.place.line.is_some()) {
        warnings.extend(misplaced_comments(&Index::new(grading)));
    }
    warnings
}

fn missing_points(grading: &Grading) -> Vec<String> {
    let warning = |id: &String| {
        let rows = grading.standings.iter();
        let waiting = rows
            .filter(|row| (row.problems.iter()).any(|it| it.problem == *id && it.awaits_rubric()));
        let mut names = Vec::from_iter(waiting.map(|row| visible(&row.contestant)));
        names.sort();
        (!names.is_empty()).then(|| {
            format!(
                "{}: the rubric lacks points for {}. `judge report --format rubric --output \
                 adjustments.csv` adds the rows to fill in",
                visible(id),
                at_most(5, names)
            )
        })
    };
    grading
        .open_problems()
        .filter_map(|it| warning(&it.id))
        .collect()
}

fn misplaced_comments(index: &Index) -> Vec<String> {
    let mut warnings = Vec::new();
    for row in &index.grading.standings {
        for cell in &row.problems {
            let counted = index.counted(row, cell);
            let listings = counted.map_or_else(Vec::new, |it| source::listings(it, index.grading));
            let lost =
                comments::at_lines(cell).filter(|it| comments::locate(it, &listings).is_none());
            warnings.extend(lost.map(|step| {
                let why = match (&step.place.file, listings.len()) {
                    (None, 2..) => "needs a `file`",
                    _ => "is not in the source that their page shows",
                };
                format!(
                    "{}, {}: {} {why}, so its comment stands with the mark alone",
                    visible(&row.contestant),
                    visible(&cell.problem),
                    steps::place(&step.place)
                )
            }));
        }
    }
    warnings
}
