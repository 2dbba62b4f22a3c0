//! Each case is one of the jury's unit tests. Its arguments are its file, its selector and its name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytesize::ByteSize;

use super::{Job, Task, TaskOutput, TestEvidence};
use crate::check::CheckerResult;
use crate::error::Result;
use crate::judge::verdict::run_verdict;
use crate::language::{c, family};
use crate::model::{CaseResult, CheckerPoints, TestList, TestRunner, Trace, Verdict};
use crate::run::{Executable, Run, Worker};
use crate::text;
use crate::unit_tests::{Adapter, Ended, Outcome, Quote, Report, TestSource, Wanted, adapter};

pub const BROKEN_TEST: &str = "a test of the jury's has a mistake";
const MESSAGE_LIMIT: usize = 600;
const STATEMENT_LIMIT: usize = 200;

pub struct UnitTests {
    adapter: &'static dyn Adapter,
    list: Arc<TestList>,
    files: Vec<PathBuf>,
}

impl UnitTests {
    pub fn new(runner: &TestRunner) -> Self {
        Self {
            adapter: adapter(runner.framework),
            list: runner.list.clone().expect("the tests are listed first"),
            files: runner.test_files.clone(),
        }
    }

    fn output(&self, job: &Job, ended: Ended) -> TaskOutput {
        let mut result = run_verdict(&job.facts(&ended.stats, ByteSize(ended.printed_size)));
        let mut evidence = TestEvidence {
            printed: ended.printed,
            ..TestEvidence::default()
        };
        match (result.verdict, ended.report) {
            (Verdict::Accepted, Some(mut report)) => {
                let headline = report.message.lines().next().unwrap_or_default();
                evidence.trace = Some(Trace::new(headline, report.frames.clone()));
                evidence.is_uncompiled = report.outcome == Outcome::Uncompiled;
                if let Some(quote) = quote(job, &report) {
                    report.message = with_statement(&report.message, &quote);
                    evidence.source = quote.lines;
                }
                result = result_of(report);
            }
            (Verdict::Accepted, None) => {
                let message = "it exited before the test had finished";
                result = CheckerResult::new(Verdict::RuntimeError, message.into());
            }
            _ => {}
        }
        if ended.is_unloaded {
            result.message = format!("while it was being imported: {}", result.message);
        }
        TaskOutput {
            test: Some(evidence),
            ..TaskOutput::new(job, ended.stats, result)
        }
    }
}

impl Task for UnitTests {
    fn run(&self, worker: &mut Worker, job: &Job) -> Result<TaskOutput> {
        Ok(self.run_many(worker, &[*job])?.remove(0).1)
    }

    fn shares_runs(&self) -> bool {
        self.adapter.starts_once()
    }

    fn run_many(&self, worker: &mut Worker, jobs: &[Job]) -> Result<Vec<(usize, TaskOutput)>> {
        let tests = Vec::from_iter(jobs.iter().map(|job| Wanted {
            file: &job.case.args[0],
            selector: &job.case.args[1],
        }));
        let run = Run {
            args: Vec::new(),
            ..jobs[0].run()
        };
        let ended = self.adapter.run(worker, &run, &tests, &self.list)?;
        let output = |(index, ended)| (index, self.output(&jobs[index], ended));
        Ok(ended.into_iter().map(output).collect())
    }

    fn adapt(&self, program: &Executable) -> Option<Executable> {
        let files = Vec::from_iter(self.files.iter().map(PathBuf::as_path));
        Some(self.adapter.hiding_tests(program, &files))
    }

    fn has_answers(&self) -> bool {
        false
    }

    fn uses_files(&self) -> bool {
        true
    }

    /// The other frameworks say themselves where a test has crashed.
    fn can_rerun(&self, failed: &CaseResult) -> bool {
        let is_built = failed.team_message.is_none();
        self.adapter.language_ids() == c::PREFERRED
            && failed.verdict == Verdict::RuntimeError
            && is_built
    }
}

/// The innermost statement of the test itself that the failure came through.
fn quote(job: &Job, report: &Report) -> Option<Quote> {
    let language = job.program.runtime.language()?;
    report.frames.iter().find_map(|frame| {
        let file = job
            .program
            .hidden
            .iter()
            .find(|it| it.name.ends_with(Path::new(&frame.path)))
            .filter(|it| it.name == Path::new(&job.case.args[0]))?;
        let source = TestSource {
            name: frame.path.clone(),
            outline: family(language).outline(&file.bytes).ok()??,
        };
        source.quote(&job.case.args[2], frame.line)
    })
}

fn with_statement(message: &str, quote: &Quote) -> String {
    let statement = text::clipped(quote.statement.as_bytes(), STATEMENT_LIMIT);
    let sides = message
        .strip_prefix("assertion `left == right` failed")
        .and_then(|it| {
            let (note, values) = it.split_once("\n  left: ")?;
            Some((
                note.trim_start_matches(':'),
                values.split_once("\n right: ")?,
            ))
        });
    match (sides, quote.expected_side) {
        (Some((note, (left, right))), Some(side)) => {
            let (expected, got) = if side == "left" {
                (left, right)
            } else {
                (right, left)
            };
            format!("{statement}: expected {expected}, but got {got}\n{note}")
        }
        _ if message.contains(": expected ") || message.contains(" gave ") => message.into(),
        _ => format!("{statement}: {message}"),
    }
}

fn result_of(report: Report) -> CheckerResult {
    let lines = report
        .message
        .lines()
        .map(str::trim)
        .filter(|it| !it.is_empty());
    let said = text::clipped(Vec::from_iter(lines).join("; ").as_bytes(), MESSAGE_LIMIT);
    let (verdict, message) = match (report.outcome, report.score) {
        (Outcome::Skipped, _) => (
            Verdict::WrongAnswer,
            format!("the test was skipped, which is no pass: {said}"),
        ),
        (Outcome::Broken, _) => (Verdict::JudgeError, format!("{BROKEN_TEST}: {said}")),
        // As on Gradescope, a score that was set stays, whatever happens after it.
        (_, Some(fraction)) if fraction > 0.0 => {
            return CheckerResult {
                award: Some(CheckerPoints::Fraction(fraction.min(1.0))),
                ..CheckerResult::new(Verdict::Accepted, said)
            };
        }
        (Outcome::Passed, Some(_)) => (Verdict::WrongAnswer, "the test gave no points".into()),
        (Outcome::Passed, None) => return CheckerResult::accepted(),
        (Outcome::Failed, _) if said.is_empty() => (Verdict::WrongAnswer, "the test failed".into()),
        (Outcome::Failed, _) => (Verdict::WrongAnswer, said),
        (Outcome::Error | Outcome::Uncompiled, _) => (Verdict::RuntimeError, said),
        (Outcome::Unknown, _) => (Verdict::JudgeError, said),
    };
    CheckerResult::new(verdict, message)
}
