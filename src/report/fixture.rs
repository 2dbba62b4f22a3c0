//! Made-up gradings for the tests of every format.

use std::sync::Arc;
use std::time::Duration;

use bytesize::ByteSize;

use super::format::{Format, render};
use super::text::Style;
use crate::model::*;

#[path = "../../tests/common/snapshot.rs"]
mod snapshot;
pub(crate) use snapshot::snapshot;

pub const HOSTILE_NAMES: [&str; 9] = [
    "<b>x",
    "=1+1",
    "a,\"b\"",
    "</script><script>alert(1)</script>",
    "\x1b[2J\x07\r\n\u{202e}",
    "| [a](b) *c* `d` &amp;",
    "]]>\u{0}\u{ffff}",
    "../../up",
    "山田太郎さんのとても長いチームの名前 👩‍💻 ❤️ e\u{301} and a good deal more",
];

pub fn rendered(grading: &Grading, format: Format) -> String {
    let mut bytes = Vec::new();
    render(grading, format, Style::PLAIN, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// Has the cases `sample/1`, `secret/1`, `secret/2` and so on.
pub fn problem(id: &str, cases: usize) -> ProblemSummary {
    let case = |number: usize| CaseSummary {
        points: None,
        full_feedback: false,
        input_path: String::new(),
        input_size: ByteSize(0),
        name: case_name(number),
        sample: number == 0,
        input: format!("input {number}\n"),
    };
    ProblemSummary {
        unit_tests: false,
        id: id.into(),
        title: id.to_uppercase(),
        points: Some(Score::new(100.0)),
        time_limit: Duration::from_secs(2),
        memory_limit: ByteSize::mib(512),
        cases: (0..cases).map(case).collect(),
        digest: Digest::of(&id),
        rules: Default::default(),
    }
}

fn case_name(number: usize) -> Arc<str> {
    match number {
        0 => "sample/1".into(),
        _ => format!("secret/{number}").into(),
    }
}

pub fn passed() -> CaseResult {
    CaseResult {
        cpu: Duration::from_millis(12),
        wall: Duration::from_millis(13),
        memory: ByteSize::kib(2150),
        ..CaseResult::new(Verdict::Accepted, "")
    }
}

pub fn wrong(expected: &str, actual: &str) -> CaseResult {
    let window = |focus: &str| Window {
        line: 10,
        above: vec!["above".into()],
        before: "1 ".into(),
        focus: focus.into(),
        after: String::new(),
        below: vec!["below".into()],
    };
    let mismatch = Mismatch {
        line: 10,
        word: 2,
        expected: window(expected),
        actual: window(actual),
        error: None,
        hint: None,
    };
    CaseResult {
        verdict: Verdict::WrongAnswer,
        message: format!("expected {expected}, got {actual}"),
        evidence: Some(Arc::new(Evidence {
            mismatch: Some(mismatch),
            output_digest: Some(Digest::of(&actual)),
            ..Evidence::default()
        })),
        ..passed()
    }
}

pub fn crashed(stderr: &str) -> CaseResult {
    CaseResult {
        verdict: Verdict::RuntimeError,
        message: "ended with exit code 1".into(),
        evidence: Some(Arc::new(Evidence {
            stderr: stderr.into(),
            error: (stderr.lines().last().filter(|it| it.contains("Error")))
                .map(crate::language::messages::error_line),
            ..Evidence::default()
        })),
        ..passed()
    }
}

/// The evidence of a failure, to be changed.
pub fn evidence(case: &mut CaseResult) -> &mut Evidence {
    Arc::make_mut(case.evidence.as_mut().unwrap())
}

/// Adds a diagnosis of an index out of bounds, which quotes the case's message.
pub fn diagnosed(mut case: CaseResult, file: &str, line: usize) -> CaseResult {
    evidence(&mut case).diagnosis = Some(Diagnosis {
        kind: DiagnosisKind::OutOfBounds,
        message: format!("bad index, {}", case.message),
        file: Some(file.into()),
        line: Some(line),
    });
    case
}

/// Gives every submission this source, under the name of another contestant's identical file.
pub fn with_source(mut grading: Grading, text: &str) -> Grading {
    let file = || SourceFile {
        name: "twin.rs".into(),
        text: text.into(),
    };
    let digests = grading.results.iter().filter_map(|it| it.source_digest);
    grading.sources = digests.map(|digest| (digest, vec![file()])).collect();
    grading
}

pub fn judged(contestant: &str, problem: &str, mut cases: Vec<CaseResult>) -> SubmissionResult {
    for (number, case) in cases.iter_mut().enumerate() {
        case.name = case_name(number);
    }
    let verdicts = || cases.iter().map(|case| case.verdict);
    let verdict = (verdicts().find(|it| it.is_failure())).unwrap_or(Verdict::Accepted);
    let share =
        verdicts().filter(|&it| it == Verdict::Accepted).count() as f64 / cases.len().max(1) as f64;
    SubmissionResult {
        contestant: contestant.into(),
        problem: problem.into(),
        path: format!("submissions/{contestant}/{problem}.rs"),
        language: "rust".into(),
        verdict,
        score: (verdict != Verdict::JudgeError).then(|| Score::new(100.0 * share)),
        solved: verdict == Verdict::Accepted,
        message: String::new(),
        time: None,
        submitted_at: None,
        flagged_late: false,
        unrecorded: false,
        date_only: false,
        offset_unknown_on: None,
        time_limit: Duration::from_secs(2),
        memory_limit: ByteSize::mib(512),
        source_digest: Some(Digest::of(&(contestant, problem))),
        left_out: Vec::new(),
        main_class: None,
        diagnosis: None,
        errors: Vec::new(),
        problem_digest: Default::default(),
        made_from: Default::default(),
        rules_version: None,
        cut_short: false,
        host: "host".into(),
        sandbox: SandboxKind::Namespaces,
        groups: Vec::new(),
        cases,
    }
}

/// A CE or a JE.
pub fn unbuilt(contestant: &str, problem: &str, verdict: Verdict, why: &str) -> SubmissionResult {
    SubmissionResult {
        verdict,
        score: (verdict != Verdict::JudgeError).then_some(Score::ZERO),
        solved: false,
        message: why.into(),
        diagnosis: (why.lines().find(|it| it.starts_with("error: ")))
            .map(crate::diagnose::plain_error),
        errors: Vec::from_iter(
            (verdict == Verdict::CompileError).then(|| crate::diagnose::plain_error(why)),
        ),
        ..judged(contestant, problem, Vec::new())
    }
}

/// It counts, and is all or nothing.
pub fn group(name: &str, verdict: Verdict, score: f64, points: f64) -> GroupResult {
    GroupResult {
        name: name.into(),
        verdict,
        score: Score::new(score),
        points: Some(Score::new(points)),
        counts: true,
        all_or_nothing: true,
        skipped_for: None,
    }
}

/// Ranked by points.
pub fn grading(problems: Vec<ProblemSummary>, mut results: Vec<SubmissionResult>) -> Grading {
    results.sort_by(|a, b| (&a.contestant, &a.problem).cmp(&(&b.contestant, &b.problem)));
    let ids = results.iter().map(|it| Contestant::with_id(&it.contestant));
    let mut contestants = Vec::from_iter(ids);
    contestants.dedup();
    let rules = Rules {
        penalty_minutes: 20,
        ..Rules::default()
    };
    let standings = crate::score::standings(&rules, &problems, &contestants, &results);
    Grading {
        sources: Default::default(),
        format: GRADING_FORMAT,
        title: "Spring round".into(),
        graded_at: "2026-03-01T15:00:00Z".parse().unwrap(),
        sandbox: SandboxKind::Namespaces,
        rules,
        runs: RunCounts {
            executed: 4,
            reused: 2,
        },
        warnings: Vec::new(),
        problems,
        contestants,
        results,
        standings,
        run_warnings: None,
        changes: Vec::new(),
        earlier_changes: Vec::new(),
        scores_at_freeze: Vec::new(),
        similar: Vec::new(),
        public: false,
    }
}

/// Three contestants who have AC, WA, CE and JE between them.
pub fn small() -> Grading {
    let compiler = "warning: unused\nerror: expected `;`\n --> sum.rs:1:9";
    grading(
        vec![problem("max", 2), problem("sum", 2)],
        vec![
            judged("exact", "max", vec![passed(), passed()]),
            judged("exact", "sum", vec![passed(), passed()]),
            judged("greedy", "max", vec![passed(), wrong("42", "41")]),
            unbuilt("greedy", "sum", Verdict::CompileError, compiler),
            unbuilt("unlucky", "sum", Verdict::JudgeError, "javac is missing"),
        ],
    )
}

/// As [`small`]; the winner solved `max` at the third attempt in minute 42, and `sum` in minute 7.
pub fn icpc() -> Grading {
    let mut grading = small();
    grading.rules.ranking = Ranking::Icpc;
    grading.rules.start = "2026-03-01T10:00:00Z".parse().ok();
    for row in &mut grading.standings {
        row.penalty_minutes = Some(0);
    }
    let winner = &mut grading.standings[0];
    winner.penalty_minutes = Some(89);
    winner.problems[0].attempts = 3;
    winner.problems[0].rejections = Some(2);
    winner.problems[0].minute = Some(42);
    winner.problems[1].minute = Some(7);
    grading
}

/// Attempts at the one problem `p` under ICPC rules: who, in which second, and the verdict.
pub fn timed_icpc(attempts: &[(&str, u64, Verdict)]) -> Grading {
    let result = |&(who, second, verdict): &(&str, u64, Verdict)| SubmissionResult {
        time: Some(Duration::from_secs(second)),
        path: format!("attempts/{who}/{second}/p.rs"),
        ..match verdict {
            Verdict::Accepted => judged(who, "p", vec![passed()]),
            Verdict::WrongAnswer => judged(who, "p", vec![wrong("1", "2")]),
            _ => unbuilt(who, "p", verdict, "error: expected `;`"),
        }
    };
    let mut grading = grading(vec![problem("p", 1)], attempts.iter().map(result).collect());
    grading.rules.ranking = Ranking::Icpc;
    ranked(grading)
}

/// Makes the standings anew, after a change to the rules or the results.
pub fn ranked(mut grading: Grading) -> Grading {
    let (rules, results) = (&grading.rules, &grading.results);
    grading.standings =
        crate::score::standings(rules, &grading.problems, &grading.contestants, results);
    grading
}

/// Takes out the attempt that was made in this second, as if it were yet to be graded.
pub fn with_ungraded(mut grading: Grading, second: u64) -> Grading {
    let time = Some(Duration::from_secs(second));
    let position = grading.results.iter().position(|it| it.time == time);
    let result = grading.results.remove(position.unwrap());
    let mut grading = ranked(grading);
    let mut rows = grading.standings.iter_mut();
    let row = rows.find(|it| it.contestant == result.contestant).unwrap();
    (row.pending, row.ungraded) = (true, vec![result.problem.clone()]);
    row.ungraded_attempts.push(UngradedAttempt {
        problem: result.problem,
        time,
        submitted_at: None,
    });
    grading
}

/// Has one of [`HOSTILE_NAMES`] in every place that takes text from outside.
pub fn hostile() -> Grading {
    let mut results = Vec::new();
    for name in HOSTILE_NAMES {
        let mut case = wrong(name, name);
        let evidence = evidence(&mut case);
        evidence.stderr = name.into();
        evidence.output = name.into();
        evidence.mismatch.as_mut().unwrap().hint = Some(name.into());
        results.push(judged(name, "<i>|", vec![case, passed()]));
        results.push(unbuilt(name, "=a", Verdict::CompileError, name));
        results.push(unbuilt(name, "b\x1b", Verdict::JudgeError, name));
    }
    let mut problems = Vec::from(["<i>|", "=a", "b\x1b"].map(|id| problem(id, 2)));
    problems[0].cases[0].input = HOSTILE_NAMES.concat();
    Grading {
        title: HOSTILE_NAMES.concat(),
        warnings: HOSTILE_NAMES.map(String::from).into(),
        ..grading(problems, results)
    }
}

/// The JSON that an HTML report embeds under this id.
pub fn json_block(page: &str, id: &str) -> serde_json::Value {
    let (_, rest) = page.split_once(&format!(r#"id="{id}">"#)).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}
