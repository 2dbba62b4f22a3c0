//! Why one case failed: everything that is known, in the order in which one would debug it.

use unicode_width::UnicodeWidthStr;

use super::diagnosis::sentence;
use super::layout::{Style, Tone, keep_end, keep_start};
use crate::model::{CaseResult, Evidence, Exchange, FailedRun, Mismatch, Speaker, Verdict, Window};
use crate::report::phrases;
use crate::text::{clipped, visible, visible_lines};

const MOST_LINES: usize = 16;
const MOST_BYTES: usize = 1000;
const INDENT: usize = 4;

/// `input` is the case's input, or the start of it; empty leaves it out.
pub fn explanation(case: &CaseResult, input: &str, style: Style) -> String {
    evidence(case, input, style) + &line_at_fault(case, style)
}

/// Like [`explanation`], for where the diagnosis is shown apart.
pub(super) fn evidence(case: &CaseResult, input: &str, style: Style) -> String {
    explain(case, excerpt(input, style), None, style)
}

fn line_at_fault(case: &CaseResult, style: Style) -> String {
    let diagnosis = case.evidence.as_ref().and_then(|it| it.diagnosis.as_ref());
    let line = diagnosis.map(|it| format!("\n{}", style.wrap(2, Tone::Strong, &sentence(it))));
    line.unwrap_or_default()
}

/// Like [`explanation`], but shows more of the input, and the expected output even after a crash.
pub(super) fn failed_run(run: &FailedRun, style: Style) -> String {
    let input = match &run.input[..] {
        [] => quoted("(empty)", INDENT),
        input => show_edge_spaces(&clipped(input, MOST_BYTES), style),
    };
    explain(&run.result, input, Some(run), style) + &line_at_fault(&run.result, style)
}

fn explain(case: &CaseResult, input: String, run: Option<&FailedRun>, style: Style) -> String {
    let place = match &*case.name {
        "" => String::new(),
        name => format!(" on {}", visible(name)),
    };
    let heading = format!("{}{place}: {}", case.verdict, case.verdict.meaning());
    let mut text = style.wrap(0, Tone::of(case.verdict), &heading);
    if !case.message.is_empty() {
        text += &style.wrap(2, Tone::Plain, &visible(&case.message));
    }
    if case.verdict == Verdict::TimeLimit {
        text += &style.wrap(2, Tone::Plain, &phrases::run_times(case));
    }
    let mut section = |title: &str, body: String| {
        if !body.is_empty() {
            text += &format!("\n{}{body}", style.wrap(2, Tone::Strong, title));
        }
    };
    section("Input", input);
    let nothing = Evidence::default();
    let evidence = case.evidence.as_deref().unwrap_or(&nothing);

    if let Some(expected) = run.and_then(|run| run.expected.as_deref())
        && evidence.mismatch.is_none()
    {
        section("Expected", excerpt(&clipped(expected, MOST_BYTES), style));
    } else {
        section("The jury's answer", excerpt(&evidence.answer, style));
    }
    if let Some(mismatch) = &evidence.mismatch {
        let (expected, actual) = (&mismatch.expected, &mismatch.actual);
        let last_line = |window: &Window| window.line.saturating_add(window.below.len());
        let gutter = last_line(expected).max(last_line(actual)).to_string().len();
        let room = style.columns().saturating_sub(INDENT + gutter + 3);
        // Both windows keep as much before the mismatch, so that they line up.
        let needed = |window: &Window| window.focus.width().max(20) + window.after.width().min(8);
        let lead = room - needed(expected).max(needed(actual)).min(room * 2 / 3);
        let layout = DiffLayout {
            gutter,
            room,
            lead,
            style,
        };
        section("Expected", layout.draw(expected, Tone::Good));
        let (line, word) = (mismatch.line, mismatch.word);
        section(
            &format!("Output, first different at line {line}, word {word}"),
            layout.draw(actual, Tone::Bad) + &hints(mismatch, style),
        );
    }
    section("The test", quoted(&evidence.test, INDENT));
    section("Transcript", transcript(&evidence.transcript, style));
    section("Output", excerpt(&evidence.output, style));
    section("End of standard error", quoted(&evidence.stderr, INDENT));
    text
}

/// The start and the end of a dialogue, with the speaker beside the first line of each turn.
fn transcript(exchanges: &[Exchange], style: Style) -> String {
    const FIRST_LINES: usize = 6;
    let turns = exchanges.iter().enumerate();
    let lines: Vec<_> = turns
        .flat_map(|(turn, it)| it.text.lines().map(move |line| (turn, it.from, line)))
        .collect();
    let left_out = FIRST_LINES..lines.len().saturating_sub(MOST_LINES);
    let (mut text, mut last_turn) = (String::new(), None);
    for (index, &(turn, from, line)) in lines.iter().enumerate() {
        if left_out.contains(&index) {
            if last_turn.take().is_some() {
                text += &style.wrap(INDENT, Tone::Faint, "…");
            }
            continue;
        }
        let speaker = match from {
            _ if last_turn.replace(turn) == Some(turn) => "",
            Speaker::Submission => "submission",
            Speaker::Interactor => "interactor",
        };
        let margin = format!("{:INDENT$}{speaker:10} │", "");
        let line = keep_start(&visible(line), style.columns() - margin.width() - 1);
        text += format!("{} {line}", style.paint(Tone::Faint, &margin)).trim_end();
        text.push('\n');
    }
    text
}

fn hints(mismatch: &Mismatch, style: Style) -> String {
    let mut text = String::new();
    if let Some(error) = mismatch.error {
        let line = format!("Off by: {}", phrases::numeric_error(error));
        text += &style.wrap(2, Tone::Plain, &line);
    }
    if let Some(hint) = &mismatch.hint {
        text += &style.wrap(2, Tone::Caution, &format!("Hint: {}", visible(hint)));
    }
    if !text.is_empty() {
        text.insert(0, '\n');
    }
    text
}

/// The first lines of test data, each cut at the terminal's edge.
fn excerpt(data: &str, style: Style) -> String {
    let line = |line: &str| {
        let line = keep_start(&visible(line), style.columns() - INDENT);
        format!("{:INDENT$}{line}\n", "")
    };
    let mut lines = data.split_terminator('\n');
    let mut text: String = lines.by_ref().take(MOST_LINES).map(line).collect();
    if lines.next().is_some() {
        text += &line("…");
    }
    text
}

/// If any line starts or ends with a space, draws a bar on both sides of each line to show it.
fn show_edge_spaces(data: &str, style: Style) -> String {
    let has_blanks = data.lines().any(|line| line.trim() != line);
    let rule = style.paint(Tone::Faint, if has_blanks { "│" } else { "" });
    let line = |line| format!("{:INDENT$}{rule}{}{rule}\n", "", visible(line));
    data.lines().map(line).collect()
}

/// A tool's message, neither cut nor wrapped: it may point at its own columns.
pub(super) fn quoted(message: &str, indent: usize) -> String {
    let line = |line: &str| format!("{:indent$}{line}", "").trim_end().to_owned() + "\n";
    let message = visible_lines(message.trim_start_matches('\n').trim_end());
    message.lines().map(line).collect()
}

/// The column widths that the expected and the actual output are drawn in.
struct DiffLayout {
    /// Columns for line numbers.
    gutter: usize,
    /// Columns for a line.
    room: usize,
    /// Columns for the part of a line before the mismatch.
    lead: usize,
    style: Style,
}

impl DiffLayout {
    fn draw(&self, window: &Window, tone: Tone) -> String {
        let context = |lines: &[String], first: usize| -> String {
            let row = |(offset, line): (usize, &String)| {
                let line = keep_start(&visible(line), self.room);
                self.row(Some(first.saturating_add(offset)), &line)
            };
            lines.iter().enumerate().map(row).collect()
        };
        let before = keep_end(&visible(&window.before), self.lead);
        let room = self.room - before.width();
        let focus = keep_start(&visible(&window.focus), room);
        let after = keep_start(&visible(&window.after), room - focus.width());
        let marker = match phrases::missing_text_label(window) {
            Some(label) => keep_start(&format!("^ {label}"), room),
            None if !focus.is_empty() && focus.trim().is_empty() => {
                keep_start(&format!("{} blank", "^".repeat(focus.width())), room)
            }
            None => "^".repeat(focus.width().max(1)),
        };
        let line = format!("{before}{}{after}", self.style.paint(tone, &focus));
        let marker = " ".repeat(before.width()) + &self.style.paint(tone, &marker);
        let first = window.line.saturating_sub(window.above.len());
        context(&window.above, first)
            + &self.row(Some(window.line), &line)
            + &self.row(None, &marker)
            + &context(&window.below, window.line.saturating_add(1))
    }

    fn row(&self, number: Option<usize>, text: &str) -> String {
        let number = number.map(|it| it.to_string()).unwrap_or_default();
        let margin = format!("{number:>width$} │", width = INDENT + self.gutter);
        let gap = if text.is_empty() { "" } else { " " };
        format!("{}{gap}{text}\n", self.style.paint(Tone::Faint, &margin))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_transcript_keeps_its_start_and_its_last_exchange() {
        let turn = |number: usize| Exchange {
            from: [Speaker::Submission, Speaker::Interactor][number % 2],
            text: format!("{number}\n\x1b\n"),
        };
        let text = transcript(&Vec::from_iter((0..50).map(turn)), Style::PLAIN);
        assert!(text.starts_with("    submission │ 0\n"), "{text}");
        assert!(text.contains("    …\n    submission │ 42\n"), "{text}");
        assert!(
            text.ends_with("    interactor │ 49\n               │ \\x1b\n"),
            "{text}"
        );
        assert_eq!(text.lines().count(), 23);
    }
}
