//! The result of a grading. Its JSON is the public report format and the stored one.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use bytesize::ByteSize;
use serde::{Deserialize, Serialize};

use super::units::{bytes, kib, millis, optional_millis};
use super::{
    Change, Contestant, Deadline, Diagnosis, Digest, EarlierChanges, Evidence, Rubric, Rules,
    Score, SimilarGroup, Sources, Standing, Verdict,
};

pub const GRADING_FORMAT: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Grading {
    pub format: u32,
    pub title: String,
    pub graded_at: jiff::Timestamp,
    /// The weakest that any result was made under.
    pub sandbox: SandboxKind,
    pub rules: Rules,
    pub runs: RunCounts,
    pub warnings: Vec<String>,
    /// Those of `warnings` that only running the programs again could find. Earlier releases did
    /// not tell them apart.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run_warnings: Option<Vec<String>>,
    pub problems: Vec<ProblemSummary>,
    pub contestants: Vec<Contestant>,
    /// Sorted by contestant, problem and time.
    pub results: Vec<SubmissionResult>,
    /// Best first.
    pub standings: Vec<Standing>,
    /// Against the grading before this one.
    pub changes: Vec<Change>,
    /// The marks that earlier gradings changed, newest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier_changes: Vec<EarlierChanges>,
    #[serde(default)]
    pub sources: Sources,
    /// Where scores are relative, later attempts change those of earlier ones. These are the scores
    /// that a frozen scoreboard must show.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scores_at_freeze: Vec<ScoreAtFreeze>,
    /// It is found when the jury's report is rendered, and never stored.
    #[serde(skip)]
    pub similar: Vec<SimilarGroup>,
    /// It holds only what anyone may see.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub public: bool,
}

impl Grading {
    /// Those that contestants may see, and that make the totals.
    pub fn open_problems(&self) -> impl Iterator<Item = &ProblemSummary> + Clone {
        self.problems.iter().filter(|it| it.is_open())
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ScoreAtFreeze {
    /// An index into the grading's results.
    pub result: usize,
    pub score: Option<Score>,
    pub solved: bool,
    pub groups: Vec<GroupResult>,
}

/// What a regrade needs of the grading before it.
#[derive(Default, Deserialize)]
pub struct PreviousGrading {
    pub graded_at: jiff::Timestamp,
    pub changes: Vec<Change>,
    #[serde(default)]
    pub earlier_changes: Vec<EarlierChanges>,
    pub problems: Vec<ProblemSummary>,
    pub results: Vec<SubmissionResult>,
    pub standings: Vec<Standing>,
    #[serde(default)]
    pub sources: Sources,
}

/// Strongest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SandboxKind {
    Namespaces,
    Landlock,
    None,
}

impl fmt::Display for SandboxKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Namespaces => "namespaces",
            Self::Landlock => "landlock",
            Self::None => "none",
        })
    }
}

/// Counts the submissions' runs on cases.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct RunCounts {
    pub executed: u64,
    pub reused: u64,
}

impl std::iter::Sum for RunCounts {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::default(), |total, more| Self {
            executed: total.executed + more.executed,
            reused: total.reused + more.reused,
        })
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ProblemSummary {
    pub id: String,
    pub title: String,
    /// Of its tests, without the rubric.
    pub points: Option<Score>,
    #[serde(rename = "time_limit_ms", with = "millis")]
    pub time_limit: Duration,
    #[serde(rename = "memory_limit_kib", with = "kib")]
    pub memory_limit: ByteSize,
    pub cases: Vec<CaseSummary>,
    /// Its cases are unit tests, with no input or output.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unit_tests: bool,
    /// Of everything about the problem that can change a result.
    pub digest: Digest,
    #[serde(default, skip_serializing_if = "ProblemRules::is_default")]
    pub rules: ProblemRules,
}

impl ProblemSummary {
    /// The best mark, with the rubric; `None` where the tests' scores have no bound.
    pub fn maximum(&self) -> Option<Score> {
        self.rules.rubric.maximum(self.points)
    }

    pub fn is_open(&self) -> bool {
        self.rules.opens.is_none()
    }
}

/// What ranking needs to know of a problem. None of it changes a result.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ProblemRules {
    /// When it opens, if that was still to come when the standings were made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opens: Option<jiff::Timestamp>,
    #[serde(skip_serializing_if = "Rubric::is_empty")]
    pub rubric: Rubric,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deadline: Option<Deadline>,
    /// Under `best-per-group`: the groups whose scores add up to a result's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<String>,
    /// For unit tests: of the settings from which the cases have their `full_feedback`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub visibility: Option<Digest>,
}

impl ProblemRules {
    fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CaseSummary {
    pub name: Arc<str>,
    pub sample: bool,
    /// Made visible, and clipped if it is large. For an interactive sample, its example dialogue.
    pub input: String,
    /// From the contest's folder.
    #[serde(default)]
    pub input_path: String,
    #[serde(default, rename = "input_bytes", with = "bytes")]
    pub input_size: ByteSize,
    /// Contestants may see its input, its answer and their output, as with a sample.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub full_feedback: bool,
    /// What a unit test earns, where the points of the tests add up to the mark.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points: Option<Score>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SubmissionResult {
    pub contestant: String,
    pub problem: String,
    pub path: String,
    pub language: String,
    pub verdict: Verdict,
    /// `None` for JE, which is never a zero.
    pub score: Option<Score>,
    /// Accepted with full marks.
    pub solved: bool,
    /// The compiler's message for CE, the cause for JE; else empty.
    pub message: String,
    /// Of a compile error.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diagnosis: Option<Diagnosis>,
    /// Why it was not built, as its author may see it. Unlike `message` and `diagnosis`, this
    /// quotes no secret file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<Diagnosis>,
    /// Since the contest's start.
    #[serde(
        rename = "time_ms",
        with = "optional_millis",
        default,
        skip_serializing_if = "Option::is_none"
    )]
    pub time: Option<Duration>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub submitted_at: Option<jiff::Timestamp>,
    /// The course platform says that it was handed in late.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub flagged_late: bool,
    /// The contest records its attempts, and this version is not among them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unrecorded: bool,
    /// The day of a time that may be an hour off, since the clocks may have changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offset_unknown_on: Option<jiff::civil::Date>,
    /// It may have been handed in at any time on that day.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub date_only: bool,
    /// With the language's factor.
    #[serde(rename = "time_limit_ms", with = "millis")]
    pub time_limit: Duration,
    /// With the language's allowance.
    #[serde(rename = "memory_limit_kib", with = "kib")]
    pub memory_limit: ByteSize,
    /// Of the files' contents, so equal for identical submissions; `None` if they were not read.
    pub source_digest: Option<Digest>,
    /// The files that were handed in with the program, and are not part of it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<String>,
    /// The class that a Java program starts from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub main_class: Option<String>,
    /// That of its problem when it was judged.
    #[serde(default)]
    pub problem_digest: Digest,
    /// Of its own and its problem's files and settings, by which a later partial grading sees a change.
    #[serde(default)]
    pub made_from: Digest,
    /// Of the release that judged it. Results of versions 1 and 2 do not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules_version: Option<u32>,
    /// `--fail-fast` left cases out, so the score may be too low.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cut_short: bool,
    pub host: String,
    pub sandbox: SandboxKind,
    /// The named groups, in the order of judging.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupResult>,
    /// In case order; empty where nothing could be run.
    pub cases: Vec<CaseResult>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    pub score: Score,
    /// The best possible score, where it is bounded.
    pub points: Option<Score>,
    /// False for samples that add nothing to the score. Their `score` and `points` are zero.
    #[serde(default = "yes", skip_serializing_if = "Clone::clone")]
    pub counts: bool,
    /// One failed case costs all of its points.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub all_or_nothing: bool,
    /// The failed case because of which it was not run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skipped_for: Option<Arc<str>>,
}

fn yes() -> bool {
    true
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    /// Empty in the store, which knows cases by their content alone.
    pub name: Arc<str>,
    pub verdict: Verdict,
    #[serde(rename = "cpu_ms", with = "millis")]
    pub cpu: Duration,
    #[serde(rename = "wall_ms", with = "millis")]
    pub wall: Duration,
    #[serde(rename = "memory_kib", with = "kib")]
    pub memory: ByteSize,
    /// One line. It may quote the answer or the output, so it is as secret as the case.
    pub message: String,
    /// Where a checker wrote `message` for the jury: what it wrote for the contestant.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub team_message: Option<String>,
    /// The first run was too close to call, and this is the result of a second one, run alone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rerun: bool,
    /// What a checker awarded, before the case's own points are applied.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub award: Option<CheckerPoints>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Arc<Evidence>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CheckerPoints {
    Points(Score),
    /// From 0 to 1.
    #[serde(rename = "share")]
    Fraction(f64),
    /// To be set against the best that anyone has on the case.
    Raw(f64),
}

impl CaseResult {
    /// A result with nothing measured and no name yet.
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            name: Arc::default(),
            verdict,
            cpu: Duration::ZERO,
            wall: Duration::ZERO,
            memory: ByteSize(0),
            message: message.into(),
            team_message: None,
            rerun: false,
            award: None,
            evidence: None,
        }
    }
}

impl SubmissionResult {
    pub fn first_failure(&self) -> Option<&CaseResult> {
        self.cases.iter().find(|case| case.verdict.is_failure())
    }

    /// The first failure that has the submission's verdict, or else the first failure.
    pub fn decisive_case(&self) -> Option<&CaseResult> {
        let mut failures = self.cases.iter().filter(|it| it.verdict.is_failure());
        (failures.find(|case| case.verdict == self.verdict)).or(self.first_failure())
    }
}
