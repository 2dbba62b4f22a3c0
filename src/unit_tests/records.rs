//! Talks to a runner of the judge's own, which starts once for many tests.
//!
//! A record is a kind and its fields, with `\x1f` between them and `\x1e` after them. The runner
//! reads these from its input, which it then closes:
//!
//! | Kind | Fields |
//! |---|---|
//! | `J` | the marker, which is new for each run |
//! | `T` | a test's file and selector. With no such record it lists the tests |
//! | `D` | the list's data, in hexadecimal |
//! | `S` | a hidden file's name, and its content in hexadecimal |
//! | a word | a setting |
//!
//! It prints these among the tests' own output, each after the marker:
//!
//! | Kind | Fields |
//! |---|---|
//! | `L` | the file that it begins to import, or `*` for what all need |
//! | `T` | the index of the test that begins |
//! | `R` | a test's index, outcome, message, frames and score |
//! | `E` | a test's index, exit code, CPU time, wall time and memory |
//! | `F` | a listed test's name, file, selector, weight, and whether it is disabled |
//! | `D` | the list's data, which ends the list |
//! | `M`, `X` | what to install, or else what is wrong with the tests |

use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

use bytesize::ByteSize;

use super::adapter::{SETUP_TIME, runner_file};
use super::outcome::{failure, frame, unlisted};
use super::{Ended, Listing, Outcome, Report, Wanted};
use crate::error::{Error, Result};
use crate::input::names::text_of;
use crate::model::{ProgramFile, Score, TEST_RUNNER_FOLDER, TestList, UnitTest};
use crate::run::{Input, Run, RunOutput, Worker};
use crate::sandbox::{Excerpt, Exit, KillReason, RunStats, Steps};

const SETTINGS: &str = "settings";
const MOST_LISTED: u32 = 100_000;
/// Room in the output for the records of one test, and for the list's data.
const RECORDS_SIZE: ByteSize = ByteSize::kib(32);
const LIST_SIZE: ByteSize = ByteSize::mib(256);

/// The records that a runner reads.
#[derive(Default)]
pub struct Records(String);

impl Records {
    pub fn add(&mut self, fields: &[&str]) {
        self.0 += &(fields.join("\x1f") + "\x1e");
    }

    pub fn flag(&mut self, name: &str, is_set: bool) {
        if is_set {
            self.add(&["flag", name]);
        }
    }

    pub fn jury_files(&mut self, files: &[ProgramFile]) {
        for file in files {
            self.add(&["jury", &text_of(&file.name)]);
        }
    }

    pub fn hidden_files(&mut self, run: &Run) {
        for file in &run.program.hidden {
            self.add(&["S", &text_of(&file.name), &hexadecimal(&file.bytes)]);
        }
    }

    /// As a file of the program, so that its stored results depend on them.
    pub fn settings_file(&self) -> ProgramFile {
        runner_file(SETTINGS, &self.0)
    }

    /// `forks` is whether the runner has a second process. Also returns the marker.
    fn start(
        mut self,
        worker: &mut Worker,
        mut run: Run,
        forks: bool,
        most: u32,
    ) -> Result<(RunOutput, String)> {
        let marker = new_marker();
        self.add(&["J", &marker]);
        self.flag("processes", run.limits.processes.is_some());
        let program = run.program;
        self.flag(
            "copied",
            program.working_files().count() == program.submitted.len(),
        );
        let settings = Path::new(TEST_RUNNER_FOLDER).join(SETTINGS);
        for file in run.program.files.iter().filter(|it| it.name == settings) {
            self.0 += &String::from_utf8_lossy(&file.bytes);
        }
        if forks {
            run.limits.processes = Some(run.limits.processes.unwrap_or(1) + 1);
        }
        run.limits.steps = Some(Steps {
            marker: marker.as_bytes().try_into().expect("it has that length"),
            setup: SETUP_TIME,
            most,
        });
        let stdin = Input::Bytes(self.0.as_bytes());
        Ok((worker.run(&Run { stdin, ..run })?, marker))
    }

    pub fn list(
        mut self,
        worker: &mut Worker,
        run: &Run,
        listing: &Listing,
        forks: bool,
    ) -> Result<TestList> {
        self.flag("reference", listing.has_reference);
        let mut run = run.clone();
        run.limits.output = LIST_SIZE;
        let (ran, marker) = self.start(worker, run, forks, MOST_LISTED)?;
        let mut tests = Vec::new();
        for (fields, _) in read(&ran.stdout, &marker) {
            match &Vec::from_iter(fields.split('\x1f'))[..] {
                ["M", advice] => return Err(Error::Host((*advice).into())),
                ["X", cause] => return Err(Error::Input((*cause).into())),
                &["F", name, file, selector, weight, disabled] => tests.push(UnitTest {
                    name: name.into(),
                    file: file.into(),
                    selector: selector.into(),
                    weight: weight_of(name, weight)?,
                    is_disabled: disabled == "1",
                }),
                ["D", data] => {
                    let data = data.as_bytes().into();
                    return Ok(TestList { tests, data });
                }
                _ => {}
            }
        }
        Err(unlisted(&without_records(ran, &marker)))
    }

    pub fn run(
        mut self,
        worker: &mut Worker,
        run: &Run,
        tests: &[Wanted],
        list: &TestList,
        forks: bool,
    ) -> Result<Vec<(usize, Ended)>> {
        if !list.data.is_empty() {
            self.add(&["D", &String::from_utf8_lossy(&list.data)]);
        }
        for test in tests {
            self.add(&["T", test.file, test.selector]);
        }
        let mut run = run.clone();
        run.limits.output += RECORDS_SIZE * tests.len() as u64;
        let (ran, marker) = self.start(worker, run, forks, 5 * tests.len() as u32 + 100)?;
        let ended = results(&ran, &marker, tests);
        if ended.is_empty() {
            let cause = failure(&without_records(ran, &marker));
            return Err(Error::Host(format!("the test framework {cause}")));
        }
        Ok(ended)
    }
}

pub fn new_marker() -> String {
    use std::hash::{BuildHasher, RandomState};
    format!("{:016x}", RandomState::new().hash_one(()))
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut text, byte| {
        _ = write!(text, "{byte:02x}");
        text
    })
}

fn weight_of(test: &str, written: &str) -> Result<Option<Score>> {
    match written.parse::<f64>() {
        _ if written.is_empty() => Ok(None),
        Ok(weight) if weight.is_finite() && weight >= 0.0 => Ok(Some(Score::new(weight))),
        _ => Err(Error::Input(format!(
            "the weight of {test} is `{written}`, not a number from 0 up"
        ))),
    }
}

/// Each record, with what was printed after it.
fn read<'a>(output: &'a [u8], marker: &str) -> Vec<(String, &'a [u8])> {
    let starts = Vec::from_iter(memchr::memmem::find_iter(output, marker));
    let ends = starts.iter().skip(1).copied().chain([output.len()]);
    let record = |(&start, end): (&usize, usize)| {
        let rest = &output[start + marker.len()..end];
        let length = memchr::memchr(0x1e, rest)?;
        let fields = String::from_utf8_lossy(&rest[..length]).into_owned();
        Some((fields, &rest[length + 1..]))
    };
    starts.iter().zip(ends).filter_map(record).collect()
}

fn without_records(ran: RunOutput, marker: &str) -> RunOutput {
    let last = read(&ran.stdout, marker).pop();
    let printed = last.map_or(&ran.stdout[..], |it| it.1).to_vec();
    RunOutput {
        stdout: crate::sandbox::Contents::Copied(printed),
        ..ran
    }
}

fn results(ran: &RunOutput, marker: &str, tests: &[Wanted]) -> Vec<(usize, Ended)> {
    let unused = RunStats {
        exit: Exit::Code(0),
        killed: None,
        cpu: Duration::ZERO,
        wall: Duration::ZERO,
        runqueue_wait: Duration::ZERO,
        memory: ByteSize(0),
        stderr: Excerpt::default(),
        used_tmp: ran.stats.used_tmp,
    };
    let mut ended: Vec<Option<Ended>> = tests.iter().map(|_| None).collect();
    let index = |text: &str| text.parse().ok().filter(|it: &usize| *it < tests.len());
    let (mut running, mut importing) = (None::<(usize, Ended)>, None);
    let mut has_run_any = false;
    for (fields, printed) in read(&ran.stdout, marker) {
        match (&Vec::from_iter(fields.split('\x1f'))[..], &mut running) {
            (["L", file], None) => importing = Some(((*file).to_owned(), printed)),
            (["T", test], None) => {
                running = index(test).map(|it| (it, Ended::new(unused.clone(), printed, None)));
                importing = None;
            }
            // A test whose file cannot be imported has a report, and never begins.
            (["R", test, rest @ ..], None) => {
                if let Some(test) = index(test) {
                    ended[test] = Some(Ended::new(unused.clone(), &[], report(rest, true)));
                }
            }
            (["R", _, rest @ ..], Some((_, test))) => test.report = report(rest, false),
            (["E", _, usage @ ..], Some((_, test))) => {
                if let Some(stats) = stats(usage, &unused) {
                    test.stats = stats;
                    let (index, test) = running.take().expect("it was matched");
                    (ended[index], has_run_any) = (Some(test), true);
                }
            }
            _ => {}
        }
    }
    // Earlier tests may have left memory or output that ended the run. The next starts with this one.
    let is_own_doing =
        !has_run_any || matches!(ran.stats.killed, Some(KillReason::Cpu | KillReason::Wall));
    match (running, importing) {
        _ if !is_own_doing => {}
        (Some((index, test)), _) => {
            let stats = ran.stats.clone();
            ended[index] = Some(Ended {
                stats,
                report: None,
                ..test
            });
        }
        (None, Some((file, printed))) => {
            let mut stats = ran.stats.clone();
            if stats.killed != Some(KillReason::Cpu) {
                stats.cpu = Duration::ZERO;
            }
            let waiting = ended.iter_mut().zip(tests).filter(|it| it.0.is_none());
            for (place, _) in waiting.filter(|it| file == "*" || it.1.file == file) {
                let test = Ended::new(stats.clone(), printed, None);
                *place = Some(Ended {
                    is_unloaded: true,
                    ..test
                });
            }
        }
        (None, None) => {}
    }
    let found = ended.into_iter().enumerate();
    found.filter_map(|(index, it)| Some((index, it?))).collect()
}

fn report(fields: &[&str], is_importing: bool) -> Option<Report> {
    let &[outcome, message, frames, score] = fields else {
        return None;
    };
    Some(Report {
        outcome: match outcome {
            "passed" if !is_importing => Outcome::Passed,
            "uncompiled" if is_importing => Outcome::Uncompiled,
            "broken" if !is_importing => Outcome::Broken,
            "failed" => Outcome::Failed,
            "skipped" => Outcome::Skipped,
            _ => Outcome::Error,
        },
        message: message.into(),
        frames: frames.lines().filter_map(frame).collect(),
        score: score.parse().ok(),
    })
}

fn stats(fields: &[&str], unused: &RunStats) -> Option<RunStats> {
    let &[code, cpu, wall, memory] = fields else {
        return None;
    };
    let time = |text: &str| Duration::try_from_secs_f64(text.parse().ok()?).ok();
    Some(RunStats {
        exit: match code.parse::<i32>().ok()? {
            signal @ ..0 => Exit::Signal(signal.saturating_neg()),
            code => Exit::Code(code),
        },
        cpu: time(cpu)?,
        wall: time(wall)?,
        memory: ByteSize(memory.parse().ok()?),
        ..unused.clone()
    })
}
