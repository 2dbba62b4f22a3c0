//! Runs a failed case again, in a build that shows where it fails.

mod choose;

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use bytesize::ByteSize;
use serde::{Deserialize, Serialize};

use self::choose::Ending;
use super::files::ProgramFiles;
use super::mistakes::with_file_advice;
use crate::build::{BuildError, Builder, Source};
use crate::error::{Error, Result};
use crate::language::c::sanitizer;
use crate::language::{Checks, Instrumented, Stop, Tool, family};
use crate::model::{
    BuildSystem, CaseResult, Content, Diagnosis, DiagnosisKind, Frame, Language, Program,
    ProgramFile, ProgramKind, RunLimits, ToolLimits, Toolchain, Verdict,
};
use crate::run::{Arg, Executable, Pool, Run, Runtime, tool};
use crate::sandbox::Excerpt;

/// The CPU time that a build with checks gets: this many times the limit, within these bounds.
const TIME_FACTOR: u32 = 2;
const SHORTEST_TIME: Duration = Duration::from_millis(500);
const LONGEST_TIME: Duration = Duration::from_secs(10);
/// For a checking tool to start, and for a report to be printed.
const SPARE_TIME: Duration = Duration::from_secs(5);
const SPARE_MEMORY: ByteSize = ByteSize::mib(256);

static VALGRIND: LazyLock<Option<PathBuf>> = LazyLock::new(|| installed("valgrind"));

/// A link on `PATH` may lie where the sandbox cannot read it.
fn installed(tool: &str) -> Option<PathBuf> {
    which::which(tool).ok()?.canonicalize().ok()
}

pub fn has_valgrind() -> bool {
    VALGRIND.is_some()
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Finding {
    /// It names the file as the compiler saw it.
    pub diagnosis: Option<Diagnosis>,
    /// What to install or change to find more.
    pub advice: Vec<String>,
    /// A tool failed, so another try may find more.
    pub is_incomplete: bool,
}

/// A program, and a case that it has failed.
pub struct Rerun<'a> {
    pub builder: &'a Builder,
    pub pool: &'a Pool,
    pub source: &'a Source,
    pub files: &'a ProgramFiles,
    /// The class that it starts from, where it has one.
    pub entry: Option<&'a str>,
    pub failed: &'a CaseResult,
    pub limits: RunLimits,
    /// Whether the problem has programs open files.
    pub uses_files: bool,
    /// Runs a program on that case, and gives its standard error.
    pub run: &'a dyn Fn(&Executable, RunLimits) -> Result<Excerpt>,
}

impl Rerun<'_> {
    /// Whether running it again could show more than is known.
    pub fn is_worthwhile(&self) -> bool {
        use Verdict::{MemoryLimit, OutputLimit, RuntimeError, TimeLimit, WrongAnswer};
        let known = (self.failed.evidence.as_ref()).and_then(|it| it.diagnosis.as_ref());
        let verdict = self.failed.verdict;
        let (has_checks, can_stop) = match self.files.checks() {
            None => return false,
            _ if self.source.is_archive => return false,
            Some(Checks::Timer {
                counts_wall_time, ..
            }) => (false, counts_wall_time || !self.failure().is_idle),
            Some(Checks::Sanitizers | Checks::Assertions) => (true, true),
        };
        known.is_none_or(|it| it.line.is_none())
            && can_stop
            && (matches!(verdict, TimeLimit | OutputLimit | MemoryLimit)
                || (has_checks && matches!(verdict, WrongAnswer | RuntimeError)))
    }

    /// Only cancellation and a broken store are errors; any other failure becomes advice.
    pub fn find(&self) -> Result<Finding> {
        let mut finding = Finding::default();
        let searched = match self.files.checks() {
            Some(Checks::Sanitizers) => self.c_or_cpp(&mut finding),
            Some(Checks::Assertions) => (self.build(Tool::Plain))
                .and_then(|program| Ok(self.native(program)?))
                .map(|found| finding.diagnosis = found),
            _ => self.stack_dump().map(|found| finding.diagnosis = found),
        };
        finding.diagnosis = (finding.diagnosis).map(|it| with_file_advice(it, self.uses_files));
        let cause = match searched {
            Ok(()) => return Ok(finding),
            Err(BuildError::Rejected(rejection)) => {
                let first = rejection.errors.first().map(|it| &*it.headline);
                let line = first
                    .or(rejection.message.lines().next())
                    .unwrap_or_default();
                format!("the program does not build with checks: {line}")
            }
            Err(BuildError::Invalid(cause) | BuildError::Ambiguous(cause)) => cause,
            Err(BuildError::Other(Error::Host(cause))) => cause,
            Err(BuildError::Other(error)) => return Err(error),
        };
        (finding.advice).push(format!("cannot look for the line at fault: {cause}"));
        finding.is_incomplete = true;
        Ok(finding)
    }

    fn c_or_cpp(&self, finding: &mut Finding) -> Result<(), BuildError> {
        let program = match self.build(Tool::Sanitizers) {
            Err(BuildError::Rejected(rejection)) => {
                let plain = self.build(Tool::Plain)?;
                if sanitizer::is_missing(&rejection.message) {
                    finding.advice.push(
                        "to find bad indexes and overflows, install the compiler's sanitizers: \
                         libasan and libubsan for gcc, or compiler-rt for clang"
                            .into(),
                    );
                }
                finding.is_incomplete = true;
                plain
            }
            built => built?,
        };
        finding.diagnosis = self.native(program)?;

        use DiagnosisKind::{ExitCode, InvalidPointer, NullPointer, Stopped};
        let kind = finding.diagnosis.as_ref().map(|it| it.kind);
        // Each of these may come of a value that was never set.
        if !matches!(
            kind,
            None | Some(Stopped | InvalidPointer | NullPointer | ExitCode)
        ) {
            return Ok(());
        }
        let Some(valgrind) = &*VALGRIND else {
            let advice = "to find uses of uninitialised values, install valgrind";
            finding.advice.extend(kind.is_none().then(|| advice.into()));
            return Ok(());
        };
        let program = self.build(Tool::Valgrind(valgrind))?;
        let stderr = (self.run)(&program, self.run_limits())?;
        let found = choose::of_valgrind(self.files, &stderr.text())
            .filter(|it| kind.is_none() || it.kind == DiagnosisKind::Uninitialised);
        finding.diagnosis = found.or(finding.diagnosis.take());
        Ok(())
    }

    fn native(&self, program: Executable) -> Result<Option<Diagnosis>> {
        let stderr = (self.run)(&program, self.run_limits())?;
        let stderr = stderr.text();
        let failure = self.failure();
        let mut reports = sanitizer::reports(&stderr);
        if let Some(said) = sanitizer::failure_to_start(&stderr).map(super::files::one_line) {
            return Err(Error::Host(format!(
                "AddressSanitizer does not run here: {said}"
            )));
        }
        reports.retain(|it| failure.has_exited || it.event != sanitizer::Event::Exit);
        let addresses = reports.iter().flat_map(|it| &it.addresses);
        let lines = self.lines_of(program, addresses.copied().collect())?;
        Ok(choose::of_reports(
            self.files, failure, &stderr, &reports, &lines,
        ))
    }

    /// The executable comes from a contestant, so even reading it is done in the sandbox.
    fn lines_of(
        &self,
        mut program: Executable,
        addresses: BTreeSet<u64>,
    ) -> Result<HashMap<u64, Vec<Frame>>> {
        if addresses.is_empty() {
            return Ok(HashMap::new());
        }
        let addr2line = installed("addr2line")
            .ok_or_else(|| Error::Host("`addr2line` is not on PATH; install binutils".into()))?;
        let command = [&addr2line.to_string_lossy(), "-a", "-i", "-e", "{output}"];
        program.command = command.map(str::to_owned).into();
        let addresses: Vec<String> = addresses.iter().map(|it| format!("{it:#x}")).collect();
        let output = self.pool.run(&Run {
            args: Arg::texts(&addresses),
            ..tool::run(&program, self.source.limits)
        })?;
        Ok(sanitizer::frames_by_address(&String::from_utf8_lossy(
            &output.stdout,
        )))
    }

    fn stack_dump(&self) -> Result<Option<Diagnosis>, BuildError> {
        let stderr = (self.run)(&self.build(Tool::Plain)?, self.run_limits())?;
        Ok(choose::of_stack_dump(
            self.files,
            self.failure(),
            &stderr.text(),
        ))
    }

    fn failure(&self) -> Ending {
        let CaseResult {
            verdict,
            cpu,
            message,
            ..
        } = self.failed;
        Ending {
            verdict: *verdict,
            is_idle: *verdict == Verdict::TimeLimit && *cpu < self.limits.time / 2,
            has_exited: *verdict == Verdict::RuntimeError && message.contains("exit code"),
        }
    }

    fn stop(&self) -> Stop {
        let (failure, stated) = (self.failure(), self.limits.stated_memory);
        let checks = self.files.checks();
        let is_native = !matches!(checks, Some(Checks::Timer { .. }));
        let after = match failure.verdict {
            _ if failure.is_idle => SHORTEST_TIME * 2 + self.failed.cpu * 10,
            // A full heap has named its line already, so this is a stack that must get to overflow.
            Verdict::MemoryLimit
                if matches!(
                    checks,
                    Some(Checks::Timer {
                        reports_full_heap: true,
                        ..
                    })
                ) =>
            {
                self.limits.time.max(SHORTEST_TIME)
            }
            // The same program is run again, so it is caught shortly before it would fail.
            _ if !is_native => self.failed.cpu.min(self.limits.time) * 2 / 3,
            Verdict::OutputLimit => (self.failed.cpu * 10).max(SHORTEST_TIME / 5),
            Verdict::TimeLimit => self.limits.time.max(SHORTEST_TIME),
            _ => (self.limits.time * TIME_FACTOR).max(SHORTEST_TIME * 4),
        };
        let is_too_large = failure.verdict == Verdict::MemoryLimit;
        Stop {
            after: after.min(LONGEST_TIME),
            is_idle: failure.is_idle,
            at_memory: is_too_large.then(|| stated * 2_u64),
            // Checks make frames larger, so a deep recursion that fitted gets more room.
            stack: match is_too_large {
                true => stated,
                false => (self.failed.memory * 8_u64).clamp(stated, stated * 2_u64),
            },
            discards_output: failure.verdict == Verdict::OutputLimit,
        }
    }

    fn run_limits(&self) -> RunLimits {
        RunLimits {
            time: self.stop().after + SPARE_TIME,
            memory: self.limits.memory * 3_u64 + SPARE_MEMORY,
            // Valgrind needs a temporary file.
            read_only: false,
            ..self.limits
        }
    }

    fn build(&self, tool: Tool) -> Result<Executable, BuildError> {
        let Some(toolchain) = self.source.runtime.toolchain() else {
            return Err(Error::Host("the language is not known".into()).into());
        };
        // Only Cargo can be given more flags, so another project's sources are compiled directly.
        let mut language = Language::clone(&toolchain.language);
        (language.project).take_if(|it| it.system != BuildSystem::Cargo);
        language.sanitize = false;
        // The toolchain is known to work, so the probe is needed only to fill a compiler's cache.
        if language.probe.cache.is_none() {
            language.probe.source.clear();
        }
        let Instrumented { language, added } = family(&language).instrument(language, tool, self.stop())
        .ok_or_else(|| {
            Error::Host(format!(
                "the commands of [languages.{}] do not start the compiler or interpreter directly",
                toolchain.language.id
            ))
        })?;
        let toolchain = Arc::new(Toolchain {
            language: Arc::new(language),
            ..toolchain.clone()
        });
        let read = |comment: &str| {
            let file = |name: PathBuf, bytes: &[u8], included| ProgramFile {
                name,
                content: Content::InMemory(bytes.into()),
                included,
            };
            let own = (self.source.files.iter().zip(&self.files.files))
                .map(|(it, named)| file(it.name.clone(), &it.bytes, named.included));
            let added = (added.iter()).map(|(name, text)| {
                file(name.into(), format!("{text}{comment}").as_bytes(), false)
            });
            let program = Program {
                path: PathBuf::new(),
                kind: ProgramKind::Source(toolchain.language.clone()),
                files: own.chain(added).collect(),
                may_stand_alone: false,
                data_beside: Vec::new(),
                name: None,
                left_out: Vec::new(),
                entry: (self.entry.map(str::to_owned))
                    .or_else(|| Some(self.source.main.as_ref()?.to_str()?.to_owned())),
            };
            let limits = ToolLimits {
                time: self.source.limits.time * TIME_FACTOR,
                ..self.source.limits
            };
            Source::read(&program, Runtime::Language(toolchain.clone()), None, limits)
                .map(|it| it.named_like(self.source))
        };
        let source = read("")?;
        let was_cached = self.builder.is_cached(&source)?;
        let mut program = match self.builder.load(source) {
            // What was missing may have been installed since, so a comment makes it a new build.
            Err(BuildError::Rejected(_)) if was_cached => {
                (self.builder).load(read(&format!("/* {} */\n", jiff::Timestamp::now()))?)
            }
            built => built,
        }?;
        // The working folder must hold what it held in the first run.
        let added = added.map(|(name, _)| PathBuf::from(name));
        program
            .submitted
            .retain(|file| Some(&file.name) != added.as_ref());
        Ok(program)
    }
}
