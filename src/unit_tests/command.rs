//! Any other framework, through a command that writes JUnit XML or prints TAP.

use std::collections::HashMap;
use std::path::Path;

use super::adapter::{Adapter, SETUP_TIME, Suite, TestFolder, runner_file};
use super::outcome::failure;
use super::{Ended, Listing, Outcome, Report, Wanted, junit_xml, tap};
use crate::error::{Error, Result};
use crate::model::{BuildSystem, TEST_RUNNER_FOLDER, TestList, UnitTest};
use crate::run::{Collect, Executable, Run, RunOutput, Worker, exit};
use crate::sandbox::{Exit, KillReason};
use crate::text;

/// A shell, a build tool and a compiler need several.
const PROCESSES: u32 = 32;
/// What the command is given for the list, in tests' time limits.
const LISTING_FACTOR: u32 = 100;
/// The shell's exit code for a program that is not there.
const NOT_INSTALLED: Exit = Exit::Code(127);
/// The data of a list that no reference has vouched for.
const UNVOUCHED: &[u8] = b"no reference";

pub struct Command;

impl Adapter for Command {
    fn language_ids(&self) -> &'static [&'static str] {
        &[]
    }

    fn suite(&self, folder: &TestFolder) -> Suite {
        let mut language = folder.language.clone();
        // The command finds the language's own programs first.
        let programs = [language.compile.first(), language.run.first()]
            .into_iter()
            .flatten();
        let cargo = folder
            .command
            .contains(BuildSystem::Cargo.command())
            .then(|| BuildSystem::Cargo.command().into());
        let programs = Vec::from_iter(
            programs
                .filter(|it| !it.contains('{'))
                .cloned()
                .chain(cargo),
        );
        language.installation.needs.extend(programs);
        language.compile.clear();
        let start = "export COMPILER_PATH=\"$0/.judge/bin\"; PATH=$COMPILER_PATH:$PATH exec sh \"$0/command\"";
        language.run = ["sh", "-c", start, &format!("{{dir}}/{TEST_RUNNER_FOLDER}")]
            .map(String::from)
            .into();
        // In the sandbox a file keeps the mode that it was made with. These let a build run what it links.
        let (chmod, linker) = (
            include_str!("../build/scripts/chmod.sh"),
            include_str!("../build/scripts/ld.sh"),
        );
        let runner = [
            ("command", folder.command),
            (".judge/bin/chmod", chmod),
            (".judge/bin/ld", linker),
            (".judge/bin/ld.bfd", linker),
        ];
        Suite {
            language,
            runner: runner.map(|(name, text)| runner_file(name, text)).into(),
            entry: None,
            reserved: Vec::new(),
        }
    }

    fn list(&self, worker: &mut Worker, run: &Run, listing: &Listing) -> Result<TestList> {
        let (ran, found) = start(worker, run, LISTING_FACTOR)?;
        if listing.has_reference && (found.is_empty() || ran.stats.killed.is_some()) {
            let cause = format!(
                "the command gave no whole report in JUnit XML or TAP: it {}",
                failure(&ran)
            );
            return Err(if ran.stats.exit == NOT_INSTALLED {
                Error::Host(cause)
            } else {
                Error::Input(cause)
            });
        }
        let mut counts = HashMap::new();
        let test = |(name, report): (String, Report)| {
            let count: &mut usize = counts.entry(name.clone()).or_default();
            *count += 1;
            UnitTest {
                selector: format!("{name}#{count}"),
                name,
                is_disabled: report.outcome == Outcome::Skipped && listing.has_reference,
                ..UnitTest::default()
            }
        };
        Ok(TestList {
            tests: found.into_iter().map(test).collect(),
            data: if listing.has_reference {
                Vec::new()
            } else {
                UNVOUCHED.into()
            },
        })
    }

    /// The command reads them.
    fn hiding_tests(&self, program: &Executable, _: &[&Path]) -> Executable {
        program.hiding(|_| false)
    }

    fn starts_once(&self) -> bool {
        true
    }

    fn run(
        &self,
        worker: &mut Worker,
        run: &Run,
        tests: &[Wanted],
        list: &TestList,
    ) -> Result<Vec<(usize, Ended)>> {
        let count = list.tests.len().max(1) as u32;
        let (ran, found) = start(worker, run, count)?;
        let listed = |name: &str| list.tests.iter().filter(|it| it.name == name).count();
        // Where nothing has passed, the mark is the same whichever tests there are.
        let has_passed = found.iter().any(|it| it.1.outcome == Outcome::Passed);
        let is_unlisted =
            |it: &&(String, Report)| it.1.outcome != Outcome::Skipped && listed(&it.0) == 0;
        let unlisted = found.iter().find(is_unlisted).filter(|_| has_passed);
        let is_whole = list
            .tests
            .iter()
            .all(|test| test.is_disabled || found.iter().any(|it| it.0 == test.name));
        let is_clean = found
            .iter()
            .all(|it| matches!(it.1.outcome, Outcome::Passed | Outcome::Skipped));
        let report = |test: &Wanted| {
            let (name, number) = test
                .selector
                .rsplit_once('#')
                .unwrap_or((test.selector, "1"));
            let mut own = Vec::from_iter(
                found
                    .iter()
                    .filter(|it| it.0 == name)
                    .map(|it| it.1.clone()),
            );
            // The submission may have printed more. Then the failures come first.
            if own.len() > listed(name) {
                own.sort_by_key(|it| it.outcome == Outcome::Passed);
            }
            match unlisted {
                Some((name, _)) if list.data == UNVOUCHED => Some(Report::new(
                    Outcome::Unknown,
                    format!(
                        "the command reports the test `{}`, which it does not with nothing handed in: add a reference",
                        text::visible(name)
                    ),
                )),
                _ if is_whole && is_clean && ran.stats.exit != Exit::Code(0) => None,
                _ => own.into_iter().nth(number.parse::<usize>().ok()? - 1),
            }
        };
        let ended = |test: &Wanted| {
            let (mut stats, mut report) = (ran.stats.clone(), report(test));
            if report.is_none() && stats.killed.is_none() {
                let ending = exit::describe(stats.exit);
                let said = if is_whole {
                    "reported no failure, but"
                } else {
                    "did not report this test, and"
                };
                report = Some(Report::new(
                    Outcome::Error,
                    format!("the command {said} {ending}"),
                ));
            }
            if report.is_some() {
                (stats.exit, stats.killed) = (Exit::Code(0), None);
                stats.memory = stats.memory.min(run.limits.memory);
            }
            // The tests share the time, and none is known to have taken more than its part.
            if stats.killed != Some(KillReason::Cpu) {
                stats.cpu = (stats.cpu.saturating_sub(SETUP_TIME) / count).min(run.limits.cpu / 2);
            }
            let printed = if found.is_empty() || report.is_none() {
                &ran.stdout[..]
            } else {
                &[]
            };
            Ended::new(stats, printed, report)
        };
        Ok(tests.iter().map(ended).enumerate().collect())
    }
}

/// It gets the time of this many tests. Also returns each test that it reports, by name.
fn start(worker: &mut Worker, run: &Run, tests: u32) -> Result<(RunOutput, Vec<(String, Report)>)> {
    let mut run = run.clone();
    let limits = &mut run.limits;
    (limits.cpu, limits.wall) = (
        limits.cpu * tests + SETUP_TIME,
        limits.cpu * tests + limits.wall + SETUP_TIME,
    );
    limits.processes = limits.processes.max(Some(PROCESSES));
    run.collect = Collect::WithExtension("xml");
    // A report that was handed in is not copied, so the jury's own files are given again.
    let given = Vec::from_iter(run.program.submitted.iter().filter(|it| {
        it.name.extension() == Some("xml".as_ref())
            && junit_xml::read(&String::from_utf8_lossy(&it.bytes)).is_none()
    }));
    run.files.extend(
        given
            .iter()
            .map(|it| (&*it.name, crate::run::Input::Bytes(&it.bytes))),
    );
    let mut ran = worker.run(&run)?;
    ran.files.sort_by(|a, b| a.name.cmp(&b.name));
    let printed = String::from_utf8_lossy(&ran.stdout);
    let in_output = ["<?xml", "<testsuite"].iter().find_map(|it| {
        Some(&printed[printed.find(it)?..=printed.rfind('>')?.max(printed.find(it)?)])
    });
    let texts = ran
        .files
        .iter()
        .map(|it| String::from_utf8_lossy(&it.bytes))
        .chain(in_output.map(Into::into));
    let cases = Vec::from_iter(texts.filter_map(|it| junit_xml::read(&it)).flatten());
    let found = match cases.is_empty() {
        true => tap::read(&printed),
        false => cases.into_iter().map(|it| (it.name(), it.report)).collect(),
    };
    drop(printed);
    Ok((ran, found))
}
