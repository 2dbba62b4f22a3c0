//! What regrading changed, as titled lists. Ranks have a list of their own, since one changed mark
//! can move everyone.

use super::index::Index;
use super::phrases;
use crate::model::{Change, Mark};
use crate::text::visible;

/// Safe to show.
pub struct ChangeList {
    pub title: String,
    pub kind: ChangeKind,
    pub lines: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChangeKind {
    Marks,
    Ranks,
    EarlierMarks,
}

/// The last grading's lists, then those of earlier gradings. None is empty.
pub fn lists(index: &Index) -> Vec<ChangeList> {
    let list = |title: &str, kind, changes: &[Change]| {
        let belongs =
            |it: &&Change| matches!(it, Change::Rank { .. }) == (kind == ChangeKind::Ranks);
        let lines = changes.iter().filter(belongs).map(|it| line(it, index));
        let (title, lines) = (title.into(), lines.collect());
        ChangeList { title, kind, lines }
    };
    let last = &index.grading.changes;
    let mut lists = vec![
        list("Changes since the last grading", ChangeKind::Marks, last),
        list("Changes of rank", ChangeKind::Ranks, last),
    ];
    for earlier in &index.grading.earlier_changes {
        let time = phrases::time(earlier.graded_at, &index.grading.rules);
        let title = format!("Changes in the grading of {time}");
        lists.push(list(&title, ChangeKind::EarlierMarks, &earlier.changes));
    }
    lists.retain(|list| !list.lines.is_empty());
    lists.retain(|list| !(index.grading.rules.unranked && list.kind == ChangeKind::Ranks));
    lists
}

fn line(change: &Change, index: &Index) -> String {
    let mark = |mark: &Option<Mark>, absent: &str| match mark {
        None => absent.to_owned(),
        Some(Mark { verdict, score }) => match score {
            Some(score) => format!("{verdict} {score}"),
            None => verdict.to_string(),
        },
    };
    match change {
        Change::Result {
            contestant,
            problem,
            before,
            after,
        } => format!(
            "{}, {}: {} -> {}",
            index.name(contestant),
            visible(problem),
            mark(before, "nothing"),
            mark(after, "removed"),
        ),
        Change::Penalty {
            contestant,
            before,
            after,
        } => format!("{}: penalty {before} -> {after}", index.name(contestant)),
        Change::Rank {
            contestant,
            before,
            after,
        } => format!("{}: rank {before} -> {after}", index.name(contestant)),
    }
}
