//! The report's Findings view: the lists of things for the organiser to look at.

use super::link;
use crate::model::SubmissionResult;
use crate::report::changes::{self, ChangeKind, ChangeList};
use crate::report::index::Index;
use crate::report::{findings, steps};
use crate::text::{clipped, visible_lines};

const MOST_LINKS: usize = 12;
const MOST_CAUSES: usize = 100;
const CAUSE_BYTES: usize = 600;
/// A longer list starts closed.
const MOST_OPEN: usize = 50;

pub struct NoteList {
    pub title: String,
    /// It is background: it starts closed, and is not counted on the tab.
    pub minor: bool,
    pub notes: Vec<Note>,
}

pub struct Note {
    pub text: String,
    /// Target and label.
    pub links: Vec<(String, String)>,
    pub unlinked: usize,
}

impl NoteList {
    pub fn is_open(&self) -> bool {
        !self.minor && self.notes.len() <= MOST_OPEN
    }
}

pub fn lists<'a>(index: &Index<'a>) -> Vec<NoteList> {
    let note = |text: String, results: &[&'a SubmissionResult], case: Option<&str>| {
        let link = |it: &&'a SubmissionResult| {
            let label = index.name(&it.contestant);
            (link::submission(it, case, index), label)
        };
        Note {
            text,
            links: results.iter().take(MOST_LINKS).map(link).collect(),
            unlinked: results.len().saturating_sub(MOST_LINKS),
        }
    };
    let mut lists = Vec::new();
    let mut add = |title: &str, minor, notes| {
        lists.push(NoteList {
            title: title.into(),
            minor,
            notes,
        });
    };

    let causes = findings::judge_errors(index.grading);
    let shown = causes.iter().take(MOST_CAUSES);
    let mut notes: Vec<_> = shown
        .map(|(cause, results)| note(clipped(cause.as_bytes(), CAUSE_BYTES), results, None))
        .collect();
    let others: Vec<_> = causes.into_values().skip(MOST_CAUSES).flatten().collect();
    notes.extend((!others.is_empty()).then(|| note("Other causes".into(), &others, None)));
    add("Judge errors", false, notes);

    let findings = findings::find(index);
    for kind in findings.chunk_by(|a, b| a.kind == b.kind) {
        let notes = kind
            .iter()
            .map(|it| note(it.text.clone(), &it.results, it.case));
        add(kind[0].kind.title(), false, notes.collect());
    }
    let plain = |lines: Vec<String>| lines.into_iter().map(|it| note(it, &[], None)).collect();
    add(steps::TITLE, false, plain(steps::lines(index)));
    let warnings = findings::other_warnings(index.grading, &findings).map(visible_lines);
    add("Warnings", false, plain(warnings.collect()));
    for ChangeList { title, kind, lines } in changes::lists(index) {
        add(&title, kind != ChangeKind::Marks, plain(lines));
    }
    // The other lists rest on cases and messages, which a public grading lacks.
    lists.retain(|it| !it.notes.is_empty() && (!index.grading.public || it.title == steps::TITLE));
    lists
}
