//! A page of `judge grade --watch` that is left open.

use std::fs;
use std::process::{Child, Stdio};

use fantoccini::key::Key::{Down, Enter};
use serde_json::json;

use super::driver::{Brand, Browser};
use super::server::Server;
use crate::common::{Contest, SUM, c, wait_until};

const PAGE: &str = "board.html";
const NAMES: &str = ".board tbody th bdi";

/// Counts the timers that a page sets from now on. A page that polls sets one for each poll.
const COUNT_TIMERS: &str = "{ const set = setTimeout; window.timers = 0;
    window.setTimeout = (...all) => { window.timers++; return set(...all) };
    window.pause = () => new Promise(done => {
        window.timers = 0;
        set(() => done(window.timers), 4000);
    }) }";

pub struct Watch(Child);

impl Watch {
    pub fn start(contest: &Contest, flags: &[&str]) -> Self {
        let mut command =
            contest.command(&[&["grade", "--watch", "--output", PAGE], flags].concat());
        let watch = Self(
            command
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        );
        wait_until("the page is written", || contest.path(PAGE).exists());
        watch
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// It has the teams `s10` to `s69`, and began an hour ago.
fn contest(settings: &str) -> Contest {
    let start = jiff::Timestamp::now() - jiff::SignedDuration::from_hours(1);
    let roster: String = (10..70).map(|it| format!("s{it},Team {it}\n")).collect();
    let contest = Contest::sum();
    contest
        .write(
            "judge.toml",
            format!("ranking = \"icpc\"\nstart = {start:.0}\n{settings}"),
        )
        .write("contestants.csv", format!("id,name\n{roster}"));
    contest
}

#[track_caller]
fn wait_for(browser: &Browser, selector: &str, count: usize) {
    wait_until(selector, || browser.texts(selector).len() == count);
}

#[test]
fn a_page_follows_its_file_in_chromium() {
    follow(Brand::Chromium, false);
}

#[test]
fn a_page_follows_its_file_in_firefox() {
    follow(Brand::Firefox, false);
}

#[test]
fn a_page_follows_its_server_in_chromium() {
    follow(Brand::Chromium, true);
}

#[test]
fn a_page_follows_its_server_in_firefox() {
    follow(Brand::Firefox, true);
}

fn follow(brand: Brand, is_served: bool) {
    let Some(browser) = Browser::start(brand) else {
        return;
    };
    let contest = contest("");
    let watch = Watch::start(&contest, &["--public"]);
    let server = is_served.then(|| Server::start(contest.path(PAGE)));
    match &server {
        Some(server) => browser.visit(&server.url()),
        None => browser.open(&contest.path(PAGE)),
    }
    browser.click("#theme");
    browser.click("th.name button");
    browser.click("th.name button");
    browser.type_text("/team");
    browser.eval("document.querySelector('.scroller').scrollTop = 700; window.mark = 1");
    let state = "[search.value, document.activeElement.id, window.mark, history.length,
        document.querySelector('.scroller').scrollTop, getComputedStyle(document.body).color]";
    let place = || (browser.eval(state), browser.texts(NAMES));
    let left = place();
    assert_eq!((&left.0[4], &*left.1[0]), (&json!(700), "Team 69"));

    contest.submit("s20", "sum.c", SUM);
    wait_for(&browser, ".cell.first", 1);
    contest.submit("s21", "sum.c", c("puts(\"3\");"));
    wait_for(&browser, ".cell.WA", 1);
    if let Some(server) = &server {
        server.let_time_pass();
        wait_until("the page revalidates", || server.not_modified() > 0);
    }
    contest.submit("s22", "sum.c", SUM);
    wait_for(&browser, ".cell.AC", 2);
    assert_eq!(place(), left);

    drop(watch);
    fs::rename(contest.path(PAGE), contest.path("away.html")).unwrap();
    wait_for(&browser, ".stale", 1);
    assert_eq!(place(), left);
    fs::rename(contest.path("away.html"), contest.path(PAGE)).unwrap();
    wait_for(&browser, ".stale", 0);
    browser.forget_errors();

    assert_eq!(browser.texts(".live"), ["Live"]);
    browser.eval(COUNT_TIMERS);
    wait_until("it polls", || browser.eval("window.timers") != 0);
    contest
        .judge(&["report", "--public", "--output", PAGE])
        .expect(0);
    wait_for(&browser, ".live", 0);
    assert_eq!(place(), left);
    assert_eq!(browser.eval("pause()"), 0);
}

#[test]
fn the_freeze_shows_and_a_finished_report_lifts_it() {
    let Some(browser) = Browser::start(Brand::Chromium) else {
        return;
    };
    let contest = contest("freeze = \"0:30\"");
    let watch = Watch::start(&contest, &["--public"]);
    browser.open(&contest.path(PAGE));
    assert!(browser.texts(".frozen")[0].contains("frozen since minute 30 ("));
    contest.submit("s20", "sum.c", SUM);
    wait_for(&browser, ".cell", 1);
    assert_eq!(browser.texts(".cell small"), ["1 pending"]);
    assert_eq!(browser.texts(".solves, .first"), ["0 of 0 solved"]);
    assert_eq!(browser.texts("a, kbd"), ["Scoreboard", "Problems", "/"]);

    drop(watch);
    contest.grade();
    contest
        .judge(&["report", "--public", "--unfreeze", "--output", PAGE])
        .expect(0);
    wait_for(&browser, ".cell.first", 1);
    assert!(browser.texts(".frozen").is_empty());
    browser.follow("findings");
    assert!(browser.texts("#findings")[0].contains("leaves out"));
}

#[test]
fn the_jury_keeps_the_view_that_is_open() {
    let Some(browser) = Browser::start(Brand::Chromium) else {
        return;
    };
    let contest = contest("");
    let _watch = Watch::start(&contest, &[]);
    browser.open(&contest.path(PAGE));
    contest.submit("s30", "sum.c", c("puts(\"3\");"));
    wait_for(&browser, ".cell.WA", 1);
    browser.click(".solves");
    browser.click(".cause summary");
    browser.type_text("/team");
    contest.submit("s20", "sum.c", SUM);
    wait_for(&browser, ".grid tbody th", 2);
    assert_eq!(browser.texts(".cause[open]").len(), 1);
    browser.type_text(" 20");
    assert_eq!(browser.texts(".grid tbody th"), ["Team 20"]);
    browser.press(&[Down, Enter]);
    browser.wait_for_title("Team 20 on ");
}

#[test]
fn a_feedback_page_shows_a_new_verdict_and_keeps_its_place() {
    let Some(browser) = Browser::start(Brand::Chromium) else {
        return;
    };
    let contest = contest("");
    contest.problem("zero", "", &[("1", "", "0\n")]);
    let _watch = contest.watch(&["--feedback", "pages"]);
    contest.submit("s20", "sum.c", c(&("\n".repeat(100) + "puts(\"3\");")));
    let page = contest.path("pages/s20.html");
    wait_until("the page is written", || page.exists());
    browser.resize(360, 640);
    browser.open(&page);
    wait_for(&browser, ".latest.WA", 1);
    wait_for(&browser, ".waiting", 0);
    browser.click(".cases summary");
    browser.eval(
        "{ const source = document.querySelector('.source');
        source.focus(); source.scrollTop = 500; scrollTo(0, 400); window.mark = 1 }",
    );
    let state = "[scrollY, document.querySelector('.source:focus')?.scrollTop, window.mark,
        [...document.querySelectorAll('#problem-1 .cases')].map(it => it.open)]";
    let left = json!([400, 500, 1, [true, false]]);
    assert_eq!(browser.eval(state), left);

    contest.submit("s20", "zero.c", c("puts(\"0\");"));
    wait_for(&browser, ".latest.AC", 1);
    assert_eq!(browser.texts(".latest a"), ["zero, attempt 1"]);
    assert_eq!(browser.eval(state), left);
}

#[test]
fn a_finished_report_makes_no_requests() {
    let Some(browser) = Browser::start(Brand::Chromium) else {
        return;
    };
    let contest = contest("");
    contest.submit("s20", "sum.c", SUM).grade();
    contest
        .judge(&["report", "--public", "--output", PAGE])
        .expect(0);
    let server = Server::start(contest.path(PAGE));
    browser.visit(&server.url());
    browser.eval(COUNT_TIMERS);
    assert_eq!(browser.eval("pause()"), 0);
    let requests = "performance.getEntriesByType('resource').length + frames.length";
    assert_eq!(browser.eval(requests), 0);
    let attempt = "fetch(location.href).then(() => 'allowed', () => 'forbidden')";
    assert_eq!(browser.eval(attempt), "forbidden");
}

#[test]
fn another_local_file_cannot_read_the_jurys_page() {
    let Some(browser) = Browser::start(Brand::Chromium) else {
        return;
    };
    let contest = contest("");
    let _watch = Watch::start(&contest, &[]);
    let other = format!(
        "<script>onmessage = it => window.answer = it.data</script>
        <iframe name='guess 1' src='{PAGE}?poll'></iframe>"
    );
    browser.open(&contest.write("other.html", other).path("other.html"));
    wait_until("it answers", || !browser.eval("window.answer").is_null());
    assert_eq!(browser.eval("answer"), json!({"refused": true}));
}
