//! Runs an executable of tests, which is cheap enough to start for each. See `runners/finished.c`.

use std::path::Path;

use super::adapter::runner_file;
use super::records::new_marker;
use super::{Ended, Outcome, Report};
use crate::error::Result;
use crate::model::ProgramFile;
use crate::run::{Arg, Collect, Input, Run, RunOutput, Worker};
use crate::sandbox::{Contents, Exit};

/// Where a framework is told to write its report.
pub const REPORT: &str = ".report.xml";

pub fn finished_source(name: &str) -> ProgramFile {
    runner_file(name, include_str!("runners/finished.c"))
}

pub struct Started {
    pub ran: RunOutput,
    /// Whether the framework's `main` returned 0, if it did return.
    pub has_passed: Option<bool>,
}

pub fn start(worker: &mut Worker, run: &Run, args: &[&str]) -> Result<Started> {
    let marker = format!("judge-marker-{}", new_marker());
    let mut ran = worker.run(&Run {
        args: args.iter().map(|it| Arg::Text(it)).collect(),
        stdin: Input::Bytes(marker.as_bytes()),
        collect: Collect::Named(vec![Path::new(REPORT)]),
        ..run.clone()
    })?;
    let at = memchr::memmem::find(&ran.stdout, marker.as_bytes());
    let code = at.and_then(|at| ran.stdout.get(at + marker.len()).copied());
    if let Some(at) = at.filter(|_| code.is_some()) {
        let printed = [&ran.stdout[..at], &ran.stdout[at + marker.len() + 1..]];
        ran.stdout = Contents::Copied(printed.concat());
    }
    let has_passed = code.map(|it| it == b'0');
    Ok(Started { ran, has_passed })
}

impl Started {
    pub fn report_file(&self) -> String {
        String::from_utf8_lossy(self.ran.file(REPORT).unwrap_or_default()).into_owned()
    }

    /// `report` is from a file or an output, which the submission could have written. So it can
    /// fail a test and say why, but it cannot pass one.
    pub fn ended(self, report: Option<Report>) -> Vec<(usize, Ended)> {
        let Self {
            mut ran,
            has_passed,
        } = self;
        let report = match (has_passed, report) {
            (Some(true), report) => Some(report.unwrap_or_else(Report::not_found)),
            (_, Some(report)) if report.outcome != Outcome::Passed => Some(report),
            (Some(false), _) => Some(Report::new(Outcome::Failed, "the test failed")),
            (None, _) => None,
        };
        // The exit code then says no more than the report.
        if let (Some(Report { outcome, .. }), Exit::Code(_)) = (&report, ran.stats.exit)
            && *outcome != Outcome::Passed
        {
            ran.stats.exit = Exit::Code(0);
        }
        vec![(0, Ended::new(ran.stats, &ran.stdout, report))]
    }
}
