mod size;

use bytesize::ByteSize;
use serde_json::json;

use super::overview::ProblemCard;
use crate::model::{Exchange, Speaker, Verdict};
use crate::report::fixture::*;
use crate::report::{Format, feedback_pages, render_live};

#[test]
fn text_from_outside_never_becomes_markup() {
    let grading = with_source(hostile(), &HOSTILE_NAMES.concat());
    let report = rendered(&grading, Format::Html);
    assert_eq!(report.matches("<script").count(), 4);
    let data = json_block(&report, "data");
    let names = data["submissions"].as_array().unwrap().iter();
    assert!(names.map(|it| &it["name"]).any(|it| it == HOSTILE_NAMES[3]));
    let pages = feedback_pages(&grading).map(|page| page.unwrap().1);
    for page in pages.chain([report]) {
        for raw in ["<b>x", "<i>|", "<script>alert", "\x1b", "\0", "\u{202e}"] {
            assert!(!page.contains(raw), "{raw:?}");
        }
    }
}

#[test]
fn a_finding_links_to_the_case_that_it_names() {
    let mut cases = vec![passed(); 3];
    cases[1].memory = ByteSize::mib(500);
    let grading = grading(vec![problem("p", 3)], vec![judged("a b", "p", cases)]);
    let report = rendered(&grading, Format::Html);
    assert!(report.contains("a b passed secret/1 with 500 MiB"));
    assert!(report.contains(r##"href="#submission/a%20b/p?case=secret/1""##));
}

#[test]
fn a_failure_has_its_transcript_and_its_place_in_the_source() {
    let mut case = diagnosed(crashed(""), "p.rs", 2);
    let messages = [(Speaker::Submission, "? 5\n"), (Speaker::Interactor, "<\n")];
    let transcript = messages.map(|(from, text)| Exchange {
        from,
        text: text.into(),
    });
    evidence(&mut case).transcript = transcript.into();
    let grading = grading(vec![problem("p", 1)], vec![judged("a", "p", vec![case])]);
    let grading = with_source(grading, "one\ntwo\n");
    let values = &json_block(&rendered(&grading, Format::Html), "details")["values"];
    assert_eq!(
        values[0]["transcript"],
        json!([["submission", "? 5"], ["interactor", "<"]])
    );
    assert_eq!(values[0]["place"], json!(["p.rs", 2]));
    assert_eq!(values[1], json!([["p.rs", "one\ntwo\n"]]));
    let page = feedback_pages(&grading).next().unwrap().unwrap().1;
    assert!(page.contains("<span>submission</span><span>? 5</span>"));
}

#[test]
fn an_attempt_after_the_end_says_when_that_was() {
    let mut grading = timed_icpc(&[
        ("a", 3599, Verdict::Accepted),
        ("b", 3720, Verdict::Accepted),
    ]);
    grading.rules.duration = Some(std::time::Duration::from_secs(3600));
    let data = json_block(&rendered(&ranked(grading), Format::Html), "data");
    assert_eq!(data["submissions"][0]["times"], "minute 59");
    let late = "minute 62 · the contest ended at minute 60";
    assert_eq!(data["submissions"][1]["times"], late);
}

#[test]
fn a_solve_rate_is_rounded_but_never_to_none_or_all() {
    let rate = |(solved, attempted)| {
        let problem = ProblemCard {
            solved,
            attempted,
            ..ProblemCard::default()
        };
        problem.solve_rate()
    };
    let counts = [(0, 0), (0, 6), (1, 1000), (1, 6), (999, 1000), (6, 6)];
    assert_eq!(counts.map(rate), ["–", "0%", "1%", "17%", "99%", "100%"]);
}

#[test]
fn only_a_live_page_may_make_requests_and_its_version_follows_its_content() {
    let live = |grading| {
        let mut page = Vec::new();
        render_live(&grading, Format::Html, &mut page).unwrap();
        String::from_utf8(page).unwrap()
    };
    let finished = rendered(&small(), Format::Html);
    for text in [
        "connect-src 'self'; frame-src file:",
        "fetch(",
        "data-version=",
    ] {
        assert!(
            live(small()).contains(text) && !finished.contains(text),
            "{text}"
        );
    }
    let first_tag = |source| {
        live(with_source(small(), source))
            .lines()
            .nth(1)
            .map(String::from)
    };
    assert_eq!(first_tag("one"), first_tag("one"));
    assert_ne!(first_tag("one"), first_tag("two"));
}
