use std::collections::HashSet;
use std::time::Duration;

use bytesize::ByteSize;

use crate::model::*;
use crate::report::fixture::*;
use crate::report::{feedback_pages, live_feedback_pages};

const SOURCE: &str = "one\ntwo\nthree <b>\nfour\n";

fn feedback(grading: &Grading) -> Vec<(String, String)> {
    feedback_pages(grading).map(Result::unwrap).collect()
}

/// The first page's body, line by line and without its markup.
fn text(grading: &Grading) -> String {
    text_of(&feedback(grading)[0].1)
}

fn text_of(page: &str) -> String {
    let body = page.split_once("<body>").unwrap().1;
    let body = body.split_once("</main>").unwrap().0;
    let text = regex::Regex::new("<[^>]*>").unwrap().replace_all(body, " ");
    let words = |line: &str| Vec::from_iter(line.split_whitespace()).join(" ") + "\n";
    text.lines().map(words).filter(|it| it != "\n").collect()
}

fn alone(result: SubmissionResult) -> Grading {
    let problem = problem("p", result.cases.len());
    with_source(grading(vec![problem], vec![result]), SOURCE)
}

#[test]
fn the_page_starts_with_the_mark_and_how_it_was_reached() {
    let skipped = CaseResult::new(Verdict::Skipped, "");
    let cases = vec![passed(), passed(), passed(), wrong("1", "2"), skipped];
    let mut result = judged("a", "p", cases);
    let names = ["sample/1", "small/1", "large/1", "large/2", "huge/1"];
    for (case, name) in result.cases.iter_mut().zip(names) {
        case.name = name.into();
    }
    result.groups = vec![
        group("sample", Verdict::Accepted, 100.0, 100.0),
        group("small", Verdict::Accepted, 30.0, 30.0),
        group("large", Verdict::WrongAnswer, 0.0, 60.0),
        group("huge", Verdict::Skipped, 0.0, 10.0),
    ];
    result.groups[0].counts = false;
    result.groups[3].skipped_for = Some("large/2".into());
    result.score = Some(Score::new(30.0));
    let mut grading = alone(result);
    grading.problems.push(problem("q", 1));
    let mut rejected = unbuilt("a", "p", Verdict::CompileError, "error: old");
    rejected.path = "submissions/a/first.rs".into();
    grading.results.insert(0, rejected);
    snapshot!(text(&grading));
}

#[test]
fn like_failures_are_folded_and_a_public_one_comes_first() {
    let mut cases = vec![passed(); 1];
    cases.extend(vec![diagnosed(crashed(""), "p.rs", 3); 42]);
    cases.extend([wrong("42", "41"), wrong("8", "7")]);
    let mut grading = alone(judged("a", "p", cases));
    for case in &mut grading.problems[0].cases[43..] {
        case.full_feedback = true;
    }
    snapshot!(text(&grading));
}

#[test]
fn one_crash_makes_one_list_whether_its_cases_are_public_secret_or_undiagnosed() {
    let lists = |cases| {
        let text = text(&alone(judged("a", "p", cases)));
        let titles = text.lines().filter(|it| it.contains(" failed: "));
        Vec::from_iter(titles.map(String::from))
    };
    let at = |line| diagnosed(crashed(""), "p.rs", line);
    let all = "RTE 2 of 2 cases failed: run-time error";
    let cause = "p.rs, line 3: the program runs off an array";
    assert_eq!(lists(vec![at(3), at(3)]), [format!("{all}; {cause}")]);
    let one_known = format!("{all}; on secret/1, {cause}");
    assert_eq!(lists(vec![crashed(""), at(3)]), [one_known]);
    assert_eq!(lists(vec![at(2), at(3)]).len(), 2);
}

#[test]
fn a_program_that_was_stopped_on_a_secret_case_is_not_said_to_stop() {
    for (verdict, words) in [
        (Verdict::TimeLimit, "running here when its time ran out"),
        (Verdict::OutputLimit, "printing here when it was stopped"),
    ] {
        let mut case = diagnosed(crashed(""), "p.rs", 3);
        case.verdict = verdict;
        evidence(&mut case).diagnosis.as_mut().unwrap().kind = DiagnosisKind::Stopped;
        let text = text(&alone(judged("a", "p", vec![passed(), case])));
        let sentence = format!("p.rs, line 3: the program was still {words}");
        assert!(text.contains(&sentence), "{text}");
    }
}

#[test]
fn the_source_is_shown_with_the_diagnosed_line_marked() {
    let case = diagnosed(crashed("panicked at p.rs:3:1"), "p.rs", 3);
    let page = feedback(&alone(judged("a", "p", vec![case]))).remove(0).1;
    snapshot!(page.split_once("<body>").unwrap().1.trim_start());
    assert!(!page.contains("twin"));
}

#[test]
fn a_checkers_message_for_the_jury_never_shows() {
    let checked = |team_message: &str| CaseResult {
        message: "for the jury".into(),
        team_message: Some(team_message.into()),
        ..wrong("1", "2")
    };
    let cases = vec![checked(""), checked("too long"), checked("a loop")];
    let mut grading = alone(judged("a", "p", cases));
    grading.problems[0].cases[2].full_feedback = true;
    let text = text(&grading);
    snapshot!(text);
    assert!(!text.contains("for the jury"));
}

#[test]
fn a_raw_score_shows_on_a_public_case() {
    let raw = |raw| CaseResult {
        award: Some(CheckerPoints::Raw(raw)),
        ..passed()
    };
    let grading = alone(judged("a", "p", vec![raw(12.5), raw(777.0)]));
    let text = text(&grading);
    assert!(text.contains("raw score 12.5") && !text.contains("777"));
    assert!(rendered(&grading, crate::report::Format::Html).contains("raw score 777"));
}

/// Whatever a secret run said or measured, the page is the same.
#[test]
fn feedback_depends_on_nothing_secret_and_on_nobody_else() {
    let page = |secret: &str, micros: u64, sandbox| {
        let mut failure = diagnosed(wrong(secret, secret), "p.rs", 2);
        let evidence = evidence(&mut failure);
        (evidence.stderr, evidence.output) = (secret.into(), secret.into());
        evidence.answer = secret.into();
        evidence.transcript.push(Exchange {
            from: Speaker::Interactor,
            text: secret.into(),
        });
        failure.cpu = Duration::from_micros(micros);
        failure.memory = ByteSize::kib(micros);
        let crash = CaseResult::new(Verdict::RuntimeError, format!("exit code {secret}"));
        let false_file = diagnosed(crashed(secret), secret, 1);
        let false_line = diagnosed(crashed(secret), "p.rs", micros as usize);
        let is_confined = sandbox != SandboxKind::None;
        let leak = if is_confined { "41" } else { secret };
        let cases = vec![wrong("42", leak), failure, crash, false_file, false_line];
        let judge_error = CaseResult::new(Verdict::JudgeError, secret);
        let mut results = vec![
            judged("a", "p", cases),
            unbuilt("a", "q", Verdict::JudgeError, secret),
            unbuilt("a", "r", Verdict::CompileError, &format!("error: {leak}")),
            judged("a", "s", vec![judge_error]),
            judged(secret, "p", vec![passed(); micros as usize % 3]),
        ];
        results.iter_mut().for_each(|it| it.sandbox = sandbox);
        let mut problems = Vec::from(["p", "q", "r", "s"].map(|id| problem(id, 5)));
        problems[0].cases[1].input = secret.into();
        let mut grading = with_source(grading(problems, results), SOURCE);
        grading.warnings.push(secret.into());
        let mut pages = feedback(&grading).into_iter();
        pages.find(|(name, _)| name == "a.html").unwrap().1
    };
    for sandbox in [SandboxKind::Namespaces, SandboxKind::None] {
        let (one, other) = (page("one", 1000, sandbox), page("other", 9002, sandbox));
        assert_eq!(one, other);
        for public in ["expected 42, got 41", "input 0", "error: 41"] {
            assert_eq!(one.contains(public), sandbox != SandboxKind::None);
        }
        assert!(one.contains("p.rs, line 2: the program runs off an array"));
    }
}

#[test]
fn feedback_files_have_safe_and_distinct_names() {
    let long = "é".repeat(127);
    let awkward = [
        "a", "A", "é", "e\u{301}", "a b", "a_b", "..", "NUL", "com1.x", &long,
    ];
    let ids = HOSTILE_NAMES.into_iter().chain(awkward);
    let results: Vec<_> = ids.map(|id| judged(id, "p", vec![passed()])).collect();
    let contestants = results.len();
    let pages = feedback(&grading(vec![problem("p", 1)], results));
    let names: HashSet<_> = pages.iter().map(|(name, _)| name.to_lowercase()).collect();
    assert_eq!(names.len(), contestants);
    assert!(names.contains("a_b.html") && names.contains("é.html"));
    for name in names {
        let is_safe = |it: char| it.is_alphanumeric() || "-_.".contains(it);
        assert!(name.chars().all(is_safe) && name.len() < 150, "{name}");
        for unsafe_start in [".", "-", "nul", "com1"] {
            assert!(!name.starts_with(unsafe_start), "{name}");
        }
    }
}

#[test]
fn a_live_page_starts_with_what_waits_and_the_latest_result() {
    let grading = timed_icpc(&[
        ("a", 60, Verdict::Accepted),
        ("a", 120, Verdict::CompileError),
        ("a", 180, Verdict::Accepted),
    ]);
    let grading = with_ungraded(grading, 180);
    let page = live_feedback_pages(&grading, |_| true).next().unwrap();
    snapshot!(text_of(&page.unwrap().1));
    assert!(!feedback(&grading)[0].1.contains("<script"));
}

#[test]
fn a_live_page_has_the_name_that_the_whole_grading_gives_it() {
    let grading = timed_icpc(&[("A", 1, Verdict::Accepted), ("a", 60, Verdict::Accepted)]);
    for (id, (name, _)) in ["A", "a"].into_iter().zip(feedback(&grading)) {
        let live = live_feedback_pages(&grading, |it| it == id);
        assert_eq!(Vec::from_iter(live.map(|it| it.unwrap().0)), [name]);
    }
}
