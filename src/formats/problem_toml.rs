//! The keys of `problem.toml`, some of which `[defaults]` in `judge.toml` has too.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde::Deserialize;
use toml::Spanned;
use toml::value::Datetime;

use crate::formats::build_keys::{BuildKeys, BuildOptions};
use crate::formats::entry_key::{EntryKey, entry_names, file_patterns};
use crate::formats::rubric_keys::{RubricKeys, rubric};
use crate::input::LoadError;
use crate::input::toml_file::TomlFile;
use crate::input::values::{
    Days, Epsilon, FullScore, Instances, Memory, OutputSize, Passes, Percent, Points, Processes,
    Seconds, Setting, SourceSize,
};
use crate::language::settings::{LanguageTables, excluded_id};
use crate::model::{
    Comparison, Deadline, Framework, Languages, LatePolicy, Objective, Protocol, Rubric, Score,
    TokenRules, Tolerance,
};

pub const PROBLEM_FILE: &str = "problem.toml";

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct ProblemKeys {
    pub title: Option<Spanned<String>>,
    time_limit: Option<Seconds>,
    memory_limit: Option<Memory>,
    output_limit: Option<OutputSize>,
    source_limit: Option<SourceSize>,
    pub points: Option<Spanned<Points>>,
    pub scoring: Option<Spanned<ScoringMode>>,
    binary: Option<bool>,
    exclude_languages: Option<Vec<Spanned<String>>>,
    files: Option<Vec<Spanned<String>>>,
    pub entry: Option<Spanned<EntryKey>>,
    pub compare: Option<CompareKeys>,
    #[serde(default)]
    pub groups: BTreeMap<Spanned<String>, GroupKeys>,
    pub checker: Option<CheckerKeys>,
    pub interactor: Option<CheckerKeys>,
    pub validator: Option<ValidatorKeys>,
    build: Option<BuildKeys>,
    #[serde(default)]
    pub languages: LanguageTables,
    #[serde(rename = "type")]
    pub kind: Option<Spanned<TaskKind>>,
    pub io: Option<Spanned<IoKeys>>,
    pub passes: Option<Spanned<Passes>>,
    pub manager: Option<Spanned<ManagerKeys>>,
    pub unit_tests: Option<Spanned<UnitTestKeys>>,
    pub relative: Option<Spanned<RelativeKeys>>,
    #[serde(default)]
    pub solutions: BTreeMap<Spanned<String>, SolutionKeys>,
    processes: Option<Processes>,
    reveal_tests: Option<bool>,
    opens: Option<Spanned<Datetime>>,
    deadline: Option<Spanned<Datetime>>,
    late: Option<LateKeys>,
    rubric: Option<RubricKeys>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TaskKind {
    Batch,
    OutputOnly,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct IoKeys {
    pub input: Option<Spanned<PathBuf>>,
    pub output: Option<Spanned<PathBuf>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct ManagerKeys {
    pub processes: Option<Instances>,
    #[serde(default)]
    pub fifos: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a `framework`")]
pub struct UnitTestKeys {
    pub framework: Framework,
    /// Weights, by test name.
    #[serde(default)]
    pub points: BTreeMap<Spanned<String>, Points>,
    /// The names of the tests that students may see.
    #[serde(default)]
    pub public: Vec<Spanned<String>>,
    /// For `framework = "command"`: a line for the shell.
    pub command: Option<Spanned<String>>,
    #[serde(default)]
    pub run_disabled: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with an `objective`")]
pub struct RelativeKeys {
    pub objective: Objective,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `groups`")]
pub struct SolutionKeys {
    pub groups: Vec<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `percent_per_day`")]
struct LateKeys {
    percent_per_day: Percent,
    max_days: Option<Days>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ScoringMode {
    Cases,
    All,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a table, such as [compare] with `mode` under it"
)]
pub struct CompareKeys {
    mode: Option<Mode>,
    tolerance: Option<Spanned<Epsilon>>,
    exact_integers: Option<bool>,
    ignore_case: Option<Spanned<bool>>,
    ignore_prompts: Option<bool>,
    stderr: Option<bool>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Mode {
    Exact,
    Tokens,
    Float,
    Bytes,
    Numbers,
    Regex,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct GroupKeys {
    pub points: Option<Points>,
    #[serde(default)]
    pub requires: Vec<Spanned<String>>,
    /// Other groups, whose cases are this one's too.
    #[serde(default)]
    pub includes: Vec<Spanned<String>>,
    pub score: Option<GroupScore>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GroupScore {
    Min,
    Product,
    Sum,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a `protocol`")]
pub struct CheckerKeys {
    pub program: Option<Spanned<PathBuf>>,
    pub protocol: Spanned<Protocol>,
    pub full_score: Option<FullScore>,
    pub time_limit: Option<Seconds>,
    pub memory_limit: Option<Memory>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a `protocol`")]
pub struct ValidatorKeys {
    pub protocol: Spanned<Protocol>,
}

impl ProblemKeys {
    pub fn check_fit_for_defaults(&self, file: &TomlFile) -> Result<(), LoadError> {
        let protocol = |keys: &CheckerKeys| keys.protocol.span();
        let misplaced = [
            ("title", self.title.as_ref().map(Spanned::span)),
            ("groups", self.groups.keys().next().map(Spanned::span)),
            ("solutions", self.solutions.keys().next().map(Spanned::span)),
            ("type", self.kind.as_ref().map(Spanned::span)),
            ("io", self.io.as_ref().map(Spanned::span)),
            ("passes", self.passes.as_ref().map(Spanned::span)),
            ("manager", self.manager.as_ref().map(Spanned::span)),
            ("unit_tests", self.unit_tests.as_ref().map(Spanned::span)),
            ("relative", self.relative.as_ref().map(Spanned::span)),
            ("languages", self.languages.keys().next().map(Spanned::span)),
            ("checker", self.checker.as_ref().map(protocol)),
            ("interactor", self.interactor.as_ref().map(protocol)),
            (
                "validator",
                self.validator.as_ref().map(|it| it.protocol.span()),
            ),
        ];
        for (key, span) in misplaced {
            if let Some(span) = span {
                let cause = format!("`{key}` belongs in a problem.toml, not in [defaults]");
                return Err(file.error_at(span.start, cause));
            }
        }
        Ok(())
    }
}

/// The settings that a problem inherits: first the built-in ones, then the contest's.
#[derive(Debug, Clone)]
pub struct ProblemOptions {
    pub time: Duration,
    pub memory: ByteSize,
    pub output: Option<ByteSize>,
    pub source: Option<ByteSize>,
    pub points: Score,
    pub scoring: ScoringMode,
    pub binary: bool,
    pub excluded: Vec<String>,
    pub files: Vec<String>,
    pub entry: Vec<String>,
    pub build: BuildOptions,
    pub processes: Option<u32>,
    pub reveal_tests: bool,
    pub checks_stderr: bool,
    pub ignore_prompts: bool,
    pub rubric: Rubric,
    pub opens: Option<Timestamp>,
    deadline: Option<Timestamp>,
    late: Option<LatePolicy>,
    time_zone: Option<TimeZone>,
    mode: Mode,
    ignore_case: bool,
    tolerance: Option<f64>,
    exact_integers: bool,
}

impl Default for ProblemOptions {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(2),
            memory: ByteSize::mib(512),
            output: None,
            source: None,
            points: Score::new(100.0),
            scoring: ScoringMode::Cases,
            binary: false,
            excluded: Vec::new(),
            files: Vec::new(),
            entry: Vec::new(),
            build: BuildOptions::default(),
            mode: Mode::Exact,
            processes: None,
            reveal_tests: false,
            checks_stderr: false,
            ignore_prompts: false,
            rubric: Rubric::default(),
            opens: None,
            deadline: None,
            late: None,
            time_zone: None,
            ignore_case: false,
            tolerance: None,
            exact_integers: false,
        }
    }
}

impl ProblemOptions {
    pub fn in_zone(time_zone: Option<TimeZone>) -> Self {
        Self {
            time_zone,
            ..Self::default()
        }
    }

    pub fn with(
        &self,
        keys: &ProblemKeys,
        file: &TomlFile,
        languages: &Languages,
    ) -> Result<Self, LoadError> {
        let id_of = |name: &Spanned<String>| {
            excluded_id(name.get_ref(), languages).map_err(|cause| file.error(name, cause))
        };
        let mut options = Self {
            time: keys.time_limit.value_or(self.time),
            memory: keys.memory_limit.value_or(self.memory),
            output: keys.output_limit.value().or(self.output),
            source: keys.source_limit.value().or(self.source),
            points: keys
                .points
                .clone()
                .map(Spanned::into_inner)
                .value_or(self.points),
            scoring: keys
                .scoring
                .clone()
                .map_or(self.scoring, Spanned::into_inner),
            processes: keys
                .processes
                .value()
                .or(self.processes)
                .filter(|&most| most > 1),
            reveal_tests: keys.reveal_tests.unwrap_or(self.reveal_tests),
            rubric: match &keys.rubric {
                Some(written) => rubric(written, file)?,
                None => self.rubric.clone(),
            },
            opens: (keys.opens.as_ref())
                .map(|it| instant(it, self.time_zone.as_ref(), file))
                .transpose()?
                .or(self.opens),
            deadline: keys
                .deadline
                .as_ref()
                .map(|it| instant(it, self.time_zone.as_ref(), file))
                .transpose()?
                .or(self.deadline),
            late: (keys.late.as_ref())
                .map(|it| LatePolicy {
                    percent_per_day: it.percent_per_day.0,
                    max_days: it.max_days.value(),
                })
                .or(self.late),
            binary: keys.binary.unwrap_or(self.binary),
            excluded: match &keys.exclude_languages {
                Some(names) => names.iter().map(id_of).collect::<Result<_, _>>()?,
                None => self.excluded.clone(),
            },
            files: match &keys.files {
                Some(written) => file_patterns(written, file)?,
                None => self.files.clone(),
            },
            entry: match &keys.entry {
                Some(written) => entry_names(written, languages, file)?,
                None => self.entry.clone(),
            },
            build: self.build.with(keys.build.as_ref(), file)?,
            time_zone: self.time_zone.clone(),
            ..*self
        };
        let Some(compare) = &keys.compare else {
            return Ok(options);
        };
        if let Some(tolerance) = &compare.tolerance {
            if compare
                .mode
                .is_some_and(|mode| !matches!(mode, Mode::Float | Mode::Numbers))
            {
                return Err(file.error(
                    tolerance,
                    "a tolerance needs mode = \"float\" or \"numbers\"",
                ));
            }
            options.set_tolerance(*tolerance.get_ref());
        }
        options.mode = compare.mode.unwrap_or(options.mode);
        options.exact_integers = compare.exact_integers.unwrap_or(self.exact_integers);
        options.checks_stderr = compare.stderr.unwrap_or(self.checks_stderr);
        options.ignore_prompts = compare.ignore_prompts.unwrap_or(self.ignore_prompts);
        if let Some(flag) = &compare.ignore_case {
            options.ignore_case = *flag.get_ref();
            if options.ignore_case && options.mode == Mode::Bytes {
                return Err(file.error(flag, "mode = \"bytes\" cannot ignore letter case"));
            }
        }
        Ok(options)
    }

    pub fn deadline(&self) -> Option<Deadline> {
        self.deadline.map(|at| Deadline {
            at,
            late: self.late,
        })
    }

    pub fn set_tolerance(&mut self, tolerance: Epsilon) {
        self.tolerance = Some(tolerance.0);
        if self.mode != Mode::Numbers {
            self.mode = Mode::Float;
        }
    }

    pub fn comparison(&self) -> Comparison {
        let ignore_case = self.ignore_case;
        let within = |tolerance| TokenRules {
            tolerance: Some(Tolerance {
                absolute: Some(tolerance),
                relative: Some(tolerance),
            }),
            exact_integers: self.exact_integers,
            ..TokenRules::default()
        };
        match self.mode {
            Mode::Exact if ignore_case => Comparison::ExactIgnoringCase,
            Mode::Exact => Comparison::Exact,
            Mode::Bytes => Comparison::Bytes,
            Mode::Tokens => Comparison::Tokens(TokenRules {
                ignore_case,
                ..TokenRules::default()
            }),
            Mode::Float => Comparison::Tokens(TokenRules {
                ignore_case,
                ..within(self.tolerance.unwrap_or(1e-6))
            }),
            Mode::Numbers => Comparison::Numbers(match self.tolerance {
                Some(tolerance) if tolerance > 0.0 => within(tolerance),
                _ => TokenRules {
                    tolerance: Some(Tolerance::SAME_VALUE),
                    ..TokenRules::default()
                },
            }),
            Mode::Regex => Comparison::Regex { ignore_case },
        }
    }
}

pub fn instant(
    written: &Spanned<Datetime>,
    zone: Option<&TimeZone>,
    file: &TomlFile,
) -> Result<Timestamp, LoadError> {
    let Datetime { date, time, offset } = written.get_ref();
    let text = written.get_ref().to_string();
    let local = text
        .parse::<DateTime>()
        .ok()
        .filter(|_| date.and(*time).is_some() && offset.is_none());
    match zone.zip(local) {
        Some((zone, local)) => zone.to_ambiguous_timestamp(local).unambiguous().map_err(|_| {
            file.error(written, "the clocks change at this time: add its offset from UTC, such as +01:00")
        }),
        None => text.parse().map_err(|_| {
            let cause = "this needs a date, a time and the offset from UTC, such as \
                         2026-03-14T23:59:00+01:00; with `time_zone` in judge.toml, the offset may be left out";
            file.error(written, cause)
        }),
    }
}
