//! The scoreboard and the notes beneath it.

use super::layout::{Style, Tone, keep_ends, keep_start, pad, widest};
use super::table::table;
use crate::model::{Grading, SandboxKind, SubmissionResult, Verdict};
use crate::report::changes::{self, ChangeKind, ChangeList};
use crate::report::findings::{self, Finding};
use crate::report::index::Index;
use crate::report::{causes, freeze, phrases, steps};
use crate::text::{visible, visible_lines};

const LEAST_ROOM_FOR_A_REASON: usize = 36;
const MOST_FAILURES: usize = 30;
const MOST_CHANGES: usize = 20;
const MOST_RANK_CHANGES: usize = 3;
const MOST_CAUSES: usize = 20;
const MOST_FINDINGS_OF_A_KIND: usize = 8;

/// What `grade` prints: without the warnings, which go to standard error, and without the changes
/// of earlier gradings.
pub fn scoreboard(grading: &Grading, style: Style) -> String {
    compose(grading, false, style)
}

/// The scoreboard with the warnings and the earlier changes.
pub fn report(grading: &Grading, style: Style) -> String {
    compose(grading, true, style)
}

fn compose(grading: &Grading, in_full: bool, style: Style) -> String {
    let index = Index::new(grading);
    let section = |title: &str, body: String| match &*body {
        "" => body,
        _ => style.wrap(0, Tone::Strong, title) + &body,
    };
    let failed: Vec<_> = (index.failures())
        .filter(|result| result.verdict != Verdict::JudgeError)
        .collect();
    let most_steps = if in_full { usize::MAX } else { MOST_CHANGES };
    let mut parts = vec![
        style.wrap(0, Tone::Strong, &visible(&grading.title)),
        freeze::notice(&index).map_or_else(String::new, |it| style.wrap(0, Tone::Caution, &it)),
        standings(&index, style),
        section(
            steps::TITLE,
            first_lines(&steps::lines(&index), most_steps, style),
        ),
        section("Failures", failures(&failed, &index, style)),
    ];
    if failed.len() > MOST_FAILURES {
        let causes = first_lines(&causes::lines(&index), MOST_CAUSES, style);
        parts.push(section("Failures by cause", causes));
    }
    parts.push(section("Judge errors", judge_errors(&index, style)));
    for ChangeList { title, kind, lines } in changes::lists(&index) {
        let most = match kind {
            ChangeKind::EarlierMarks if !in_full => continue,
            ChangeKind::Ranks => MOST_RANK_CHANGES,
            _ => MOST_CHANGES,
        };
        parts.push(section(&title, first_lines(&lines, most, style)));
    }
    let findings = findings::find(&index);
    parts.push(section("Findings", finding_lines(&findings, style)));
    if in_full {
        let warnings = findings::other_warnings(grading, &findings);
        let warnings = warnings.map(|it| style.wrap(2, Tone::Plain, &visible_lines(it)));
        parts.push(section("Warnings", warnings.collect()));
    }
    parts.extend((!grading.public).then(|| footer(grading, style)));
    parts.retain(|part| !part.trim().is_empty());
    parts.join("\n")
}

fn standings(index: &Index, style: Style) -> String {
    let grading = index.grading;
    if grading.standings.is_empty() {
        return "No submissions. They go in submissions/<contestant>/, named after their problem.\n".into();
    }
    let legend = phrases::legend(grading).map(|note| style.wrap(0, Tone::Faint, &note));
    table(index, style) + &legend.collect::<String>()
}

fn failures(failed: &[&SubmissionResult], index: &Index, style: Style) -> String {
    let shown = &failed[..failed.len().min(MOST_FAILURES)];
    let columns = style.columns();
    let name_width = widest(shown.iter().map(|it| index.name(&it.contestant))).min(columns / 5);
    let problem_width = widest(shown.iter().map(|it| visible(&it.problem))).min(columns / 6);
    let mut text = String::new();
    for result in shown {
        let name = keep_ends(&index.name(&result.contestant), name_width);
        let problem = keep_ends(&visible(&result.problem), problem_width);
        let (name, problem) = (pad(&name, name_width), pad(&problem, problem_width));
        let start = format!(
            "  {name}  {problem}  {}  ",
            style.verdict(result.verdict, 3)
        );
        let room = columns - console::measure_text_width(&start);
        let reason = phrases::reason(result);
        text += &if room >= LEAST_ROOM_FOR_A_REASON {
            format!("{start}{}\n", keep_start(&reason, room))
        } else {
            let reason = style.wrap(4, Tone::Plain, &keep_start(&reason, 2 * columns));
            format!("{}\n{reason}", start.trim_end())
        };
    }
    text + &more(failed.len() - shown.len(), style)
}

/// Every cause is shown in full, once, with the submissions that it stopped.
fn judge_errors(index: &Index, style: Style) -> String {
    let mut text = String::new();
    for (cause, results) in findings::judge_errors(index.grading) {
        let paths: Vec<_> = results.iter().map(|it| visible(&it.path)).collect();
        text += &style.wrap(2, Tone::Alarm, &cause.replace('\t', "    "));
        text += &style.wrap(4, Tone::Plain, &phrases::list(&paths, 5));
    }
    text
}

fn finding_lines(findings: &[Finding], style: Style) -> String {
    let of_kind = |findings: &[Finding]| {
        let lines: Vec<_> = findings.iter().map(Finding::line).collect();
        first_lines(&lines, MOST_FINDINGS_OF_A_KIND, style)
    };
    let kinds = findings.chunk_by(|a, b| a.kind == b.kind);
    kinds.map(of_kind).collect()
}

fn first_lines(lines: &[String], most: usize, style: Style) -> String {
    let shown = lines.iter().take(most);
    let text: String = shown.map(|line| style.wrap(2, Tone::Plain, line)).collect();
    text + &more(lines.len().saturating_sub(most), style)
}

fn more(hidden: usize, style: Style) -> String {
    if hidden == 0 {
        return String::new();
    }
    let line = format!("and {hidden} more: see `judge report --output report.html`");
    style.wrap(2, Tone::Faint, &line)
}

fn footer(grading: &Grading, style: Style) -> String {
    let (runs, sandbox) = (phrases::runs(grading), phrases::sandbox(grading.sandbox));
    if grading.sandbox == SandboxKind::None {
        let alarm = format!("WARNING! {sandbox} See `judge doctor`.");
        style.wrap(0, Tone::Faint, &runs) + &style.wrap(0, Tone::Alarm, &alarm)
    } else {
        style.wrap(0, Tone::Faint, &format!("{runs} {sandbox}"))
    }
}
