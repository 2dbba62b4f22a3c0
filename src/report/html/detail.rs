//! All that is known of one failure, cut to a given length. Every text is safe to show.

use serde::Serialize;

use crate::model::{
    CaseResult, CaseSummary, Diagnosis, Speaker, SubmissionResult, Verdict, Window,
};
use crate::report::source::{self, Listing};
use crate::report::{diagnosis, phrases};
use crate::text::{clipped, tail, visible, visible_lines};

pub const LONGEST_TEXT: usize = 16 * 1024;
/// The lines around a mismatch say little when cut shorter than this, and are left out.
const SHORTEST_NEIGHBOUR: usize = 64;
/// How many lines of source are shown on each side of a diagnosed line.
const SNIPPET_CONTEXT: usize = 2;
const LONGEST_SNIPPET_LINE: usize = 200;

#[derive(Serialize, Default)]
pub struct Detail {
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diagnosis: Option<String>,
    /// The diagnosed file and line, where the source has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<(String, usize)>,
    /// The source around that place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snippet: Option<NumberedLines>,
    /// Short lines beneath the message.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub facts: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// The expected output, then the submission's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<[NumberedLines; 2]>,
    /// Who wrote, and what.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub transcript: Vec<(&'static str, String)>,
    /// The source of a unit test.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub test: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub answer: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub output: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub stderr: String,
}

/// A line's number, the lines above it, the line before, at and after the mark, the lines below,
/// and a label for a mark with no text. A tuple takes fewer bytes of JSON.
pub type NumberedLines = (usize, Vec<String>, [String; 3], Vec<String>, &'static str);

impl Detail {
    /// Of a case or, without one, of the build. Each text is cut to about `limit` bytes.
    pub fn new(
        result: &SubmissionResult,
        case: Option<&CaseResult>,
        listings: &[Listing],
        limit: usize,
    ) -> Self {
        let mut detail = match case {
            Some(case) => Self::of_run(case, limit),
            None => Self {
                message: start(&result.message, limit),
                ..Self::default()
            },
        };
        if let Some(diagnosis) = diagnosis::of(result, case) {
            detail.explain(diagnosis, &diagnosis.message, listings, limit);
        }
        detail
    }

    /// Puts `text` at the diagnosed place.
    pub fn explain(&mut self, at: &Diagnosis, text: &str, listings: &[Listing], limit: usize) {
        let place = match (&at.file, at.line) {
            (Some(file), Some(line)) => format!("{}, line {line}: ", visible(file)),
            _ => String::new(),
        };
        self.diagnosis = Some(place + &start(text, limit * 4));
        self.mark_source(at, listings, limit);
    }

    /// Sets `place` and `snippet`, which come from the source alone.
    pub fn mark_source(&mut self, diagnosis: &Diagnosis, listings: &[Listing], limit: usize) {
        let Some((listing, line)) = source::locate(diagnosis, listings) else {
            return;
        };
        let first = line.saturating_sub(SNIPPET_CONTEXT + 1);
        let lines = listing.text.lines().take(line + SNIPPET_CONTEXT);
        let limit = limit.min(LONGEST_SNIPPET_LINE);
        let mut above: Vec<_> = lines.skip(first).map(|it| start(it, limit)).collect();
        let below = above.split_off(line - first);
        let parts = [above.pop(), None, None].map(Option::unwrap_or_default);
        self.place = Some((listing.name.clone(), line));
        self.snippet = Some((line, above, parts, below, ""));
    }

    fn of_run(case: &CaseResult, limit: usize) -> Self {
        let mut detail = Self {
            // The one line that sums a failure up is cut last.
            message: start(&case.message, limit * 4),
            ..Self::default()
        };
        if case.verdict == Verdict::TimeLimit {
            detail.facts.push(phrases::run_times(case));
        }
        let Some(evidence) = &case.evidence else {
            return detail;
        };
        detail.test = end(&evidence.test, limit);
        detail.answer = start(&evidence.answer, limit);
        detail.output = start(&evidence.output, limit);
        detail.stderr = end(evidence.stderr.trim_start_matches('\n'), limit);
        if let Some(mismatch) = &evidence.mismatch {
            (detail.facts).extend(mismatch.error.map(phrases::numeric_error));
            detail.hint = mismatch.hint.as_ref().map(|hint| start(hint, limit * 4));
            detail.diff = Some([&mismatch.expected, &mismatch.actual].map(|it| lines(it, limit)));
        }
        // The end of a transcript matters most.
        let mut room = limit * 2;
        for message in evidence.transcript.iter().rev() {
            if room == 0 {
                detail.transcript.push(("", "…".into()));
                break;
            }
            let from = match message.from {
                Speaker::Submission => "submission",
                Speaker::Interactor => "interactor",
            };
            let text = start(message.text.trim_end_matches('\n'), limit);
            room = room.saturating_sub(from.len() + text.len());
            detail.transcript.push((from, text));
        }
        detail.transcript.reverse();
        detail
    }
}

/// A case's input, or its start.
#[derive(Serialize)]
pub struct InputPreview {
    pub text: String,
    /// The file and its size, where the text is not all of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

impl InputPreview {
    pub fn new(case: &CaseSummary, limit: usize) -> Self {
        let text = start(&case.input, limit);
        let is_cut = text.ends_with('…');
        let note = (is_cut && !case.input_path.is_empty()).then(|| {
            let path = visible(&case.input_path);
            format!("The whole input is in {path} ({}).", case.input_size)
        });
        Self { text, note }
    }
}

fn lines(window: &Window, limit: usize) -> NumberedLines {
    let neighbours = |lines: &[String]| {
        let kept = lines.iter().filter(|_| limit >= SHORTEST_NEIGHBOUR);
        kept.map(|it| visible(start(it, limit))).collect()
    };
    let line = [
        end(&window.before, limit),
        start(&window.focus, limit * 2),
        start(&window.after, limit),
    ];
    let label = phrases::missing_text_label(window).unwrap_or_default();
    let (above, below) = (neighbours(&window.above), neighbours(&window.below));
    (window.line, above, line.map(visible), below, label)
}

fn start(text: &str, limit: usize) -> String {
    clipped(text.as_bytes(), limit)
}

fn end(text: &str, limit: usize) -> String {
    let kept = tail(text.as_bytes(), limit);
    let cut = if kept.len() < text.len() { "…" } else { "" };
    format!("{cut}{}", visible_lines(kept))
}
