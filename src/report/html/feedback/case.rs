//! What a contestant may see of one run. This file alone decides what is secret.
//!
//! Of a secret case that is its name, its verdict, a rough share of each limit, the kind and place
//! of a diagnosis, and what a checker wrote for the contestant. The judge's message can quote the
//! test, and a program can spell its input in an exit code, a signal or an exact time or size.

use crate::model::{
    CaseResult, CheckerPoints, Diagnosis, DiagnosisKind, SandboxKind, Score, SubmissionResult,
    Verdict,
};
use crate::report::html::detail::{Detail, InputPreview, LONGEST_TEXT};
use crate::report::index::Index;
use crate::report::source::Listing;
use crate::report::{diagnosis, phrases, skipped};
use crate::text::{duration, visible, visible_lines};

pub struct CaseFeedback {
    pub name: String,
    pub verdict: Verdict,
    pub time: String,
    pub memory: String,
    /// Of a unit test: what it has earned, and out of how much.
    pub points: Option<String>,
    /// Of a public case.
    pub raw_score: Option<String>,
    /// It is a sample, or the problem gives full feedback on it.
    pub is_public: bool,
    /// Why it failed or was not run. The words are the same for a public and a secret case.
    pub cause: Option<String>,
    /// Empty unless it failed, or a checker wrote to the contestant.
    pub detail: Detail,
    /// Of a public case that failed.
    pub input: Option<InputPreview>,
}

/// Without a sandbox, the compiler or a run on a public case could have read a secret file.
pub fn may_quote(result: &SubmissionResult) -> bool {
    result.sandbox != SandboxKind::None
}

/// Why it was not built. The compiler's own text is never shown, as it may quote secret files.
pub fn build_errors(result: &SubmissionResult, listings: &[Listing]) -> Vec<Detail> {
    let explained = |error: &Diagnosis, message: &str| {
        let (first, notes) = message.split_once('\n').unwrap_or((message, ""));
        let mut detail = Detail {
            message: visible_lines(notes),
            ..Detail::default()
        };
        detail.explain(error, first, listings, LONGEST_TEXT);
        detail
    };
    match (&result.errors[..], &result.diagnosis) {
        _ if !may_quote(result) => Vec::new(),
        // An earlier release stored only the compiler's text.
        ([], Some(it)) if it.line.is_some() => vec![explained(it, "this does not compile")],
        (errors, _) => errors.iter().map(|it| explained(it, &it.message)).collect(),
    }
}

impl CaseFeedback {
    pub fn new(
        case: &CaseResult,
        result: &SubmissionResult,
        listings: &[Listing],
        index: &Index,
    ) -> Self {
        let public = (index.case(result, case))
            .filter(|it| (it.sample || it.full_feedback) && may_quote(result));
        let has_failed = case.verdict.is_failure() && case.verdict != Verdict::JudgeError;
        let mut detail = match public {
            // A unit test that gives a part of its points may say why.
            Some(it) if !has_failed && it.points.is_some() && case.award.is_some() => Detail {
                message: visible_lines(&case.message),
                ..Detail::default()
            },
            _ if !has_failed => Detail::default(),
            Some(_) => Detail::new(result, Some(case), listings, LONGEST_TEXT),
            None => secret_detail(case, result, listings),
        };
        // A diagnosis often quotes the message, and one crash should not read as two.
        if (detail.diagnosis.as_ref()).is_some_and(|it| it.contains(&detail.message)) {
            detail.message.clear();
        }
        // Where there is a message for the contestant, the case's own is the one for the jury.
        if let Some(message) = &case.team_message
            && case.verdict != Verdict::JudgeError
            && may_quote(result)
        {
            detail.message = visible_lines(message.trim());
        }
        let time = case.cpu.div_duration_f64(result.time_limit);
        let memory = case.memory.as_mib() / result.memory_limit.as_mib();
        let (time, memory) = match case.verdict {
            Verdict::Skipped | Verdict::JudgeError => Default::default(),
            _ if public.is_some() => (duration(case.cpu), phrases::memory(case.memory)),
            verdict => (
                rough(time, verdict == Verdict::TimeLimit),
                rough(memory, verdict == Verdict::MemoryLimit),
            ),
        };
        Self {
            name: visible(&*case.name),
            verdict: case.verdict,
            time,
            memory,
            points: (index.case(result, case).and_then(|it| it.points)).map(|full| {
                let earned = match (case.verdict, case.award) {
                    (Verdict::JudgeError, _) => return format!("? of {full}"),
                    (Verdict::Accepted, Some(CheckerPoints::Fraction(it))) => full.times(it),
                    (Verdict::Accepted, _) => full,
                    _ => Score::ZERO,
                };
                format!("{earned} of {full}")
            }),
            raw_score: public.and_then(|_| phrases::raw_score(case)),
            is_public: public.is_some(),
            cause: match has_failed {
                true => secret_detail(case, result, listings).diagnosis,
                false => skipped::reason(result, case),
            },
            detail,
            input: (public.filter(|_| has_failed)).map(|it| InputPreview::new(it, LONGEST_TEXT)),
        }
    }

    pub fn has_failed(&self) -> bool {
        self.verdict.is_failure() && self.verdict != Verdict::JudgeError
    }

    /// Whether there is more to show than its row in a table and the heading of its list.
    pub fn has_explanation(&self) -> bool {
        self.input.is_some() || !self.detail.message.is_empty()
    }
}

/// The kind of a diagnosis in fixed words, and its place if that is in the contestant's source.
fn secret_detail(case: &CaseResult, result: &SubmissionResult, listings: &[Listing]) -> Detail {
    let mut detail = Detail::default();
    let Some(diagnosis) = diagnosis::of(result, Some(case)) else {
        return detail;
    };
    detail.mark_source(diagnosis, listings, LONGEST_TEXT);
    let kind = diagnosis::kind_in_words(diagnosis).map(phrases::singular);
    detail.diagnosis = match (&detail.place, kind) {
        (Some((file, line)), kind) => {
            let kind = kind.as_deref().unwrap_or(match diagnosis.kind {
                DiagnosisKind::Stopped if case.verdict == Verdict::OutputLimit => {
                    "was still printing here when it was stopped"
                }
                DiagnosisKind::Stopped => "was still running here when its time ran out",
                DiagnosisKind::CompileError => "does not compile with the tests",
                _ => "fails here",
            });
            Some(format!("{file}, line {line}: the program {kind}"))
        }
        (None, kind) => kind.map(|kind| format!("the program {kind}")),
    };
    detail
}

/// A share of a limit, as one of four bands.
fn rough(share: f64, exceeded: bool) -> String {
    let mut bands = [10, 50, 100].into_iter();
    let band = bands.find(|&it| !exceeded && share * 100.0 <= f64::from(it));
    band.map_or("over".into(), |band| format!("≤ {band}%"))
}
