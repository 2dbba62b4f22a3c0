//! A large contest's scoreboard on a screen of 1920 by 1080.

use fantoccini::key::Key::{Down, Enter, Escape};
use serde_json::json;

use super::driver::{Brand, Browser};
use super::live::Watch;
use crate::common::{Contest, c, wait_until};

const TOP: &str = "document.querySelector('.scroller').scrollTop";

/// Notes each name that is wholly in view below the headings, and each return to the first row.
const RECORD: &str = "window.seen = new Set(); window.rounds = 0; let last = 0;
    setInterval(() => {
        const pane = document.querySelector('.scroller');
        const top = document.querySelector('.board th').getBoundingClientRect().bottom - 2;
        const bottom = Math.min(innerHeight, pane.getBoundingClientRect().bottom) + 2;
        for (const name of document.querySelectorAll('#rows th')) {
            const box = name.getBoundingClientRect();
            if (top > 0 && box.top >= top && box.bottom <= bottom) seen.add(name.textContent);
        }
        window.rounds += last > 0 && pane.scrollTop === 0;
        last = pane.scrollTop;
    }, 50)";

fn problem(number: usize) -> String {
    format!("evenlyspacedtelescopes{}", char::from(b'a' + number as u8))
}

/// It has 13 problems and 130 teams, and `t1` has solved every problem.
fn contest() -> Contest {
    let contest = Contest::new();
    let team = |it| format!("t{it},Massachusetts Institute of Technology: Team Alpha {it}\n");
    let roster: String = (1..=130).map(team).collect();
    let mut attempts = String::from("contestant,problem,time\n");
    for id in (0..13).map(problem) {
        contest.problem(&id, "", &[("1", "", "ok\n")]);
        contest.submit("t1", &format!("{id}.c"), c(r#"puts("ok");"#));
        attempts += &format!("t1,{id},288\n");
    }
    let start = jiff::Timestamp::now() - jiff::SignedDuration::from_hours(5);
    contest
        .write(
            "judge.toml",
            format!("ranking = \"icpc\"\nstart = {start:.0}"),
        )
        .write("contestants.csv", format!("id,name\n{roster}"))
        .write("submissions.csv", attempts);
    contest
}

fn assert_all_fits(browser: &Browser) {
    let cut = "[document.documentElement, ...document.querySelectorAll(
        '.scroller, .board th, .board td, .board button, .cell')]
        .filter(it => it.scrollWidth > it.clientWidth + 1).map(it => it.textContent.slice(0, 60))";
    assert_eq!(browser.eval(cut), json!([]));
    assert_eq!(browser.texts(".cell.first").len(), 13);
}

#[test]
fn all_fits_and_pages_in_chromium() {
    fit_and_page(Brand::Chromium);
}

#[test]
fn all_fits_and_pages_in_firefox() {
    fit_and_page(Brand::Firefox);
}

fn fit_and_page(brand: Brand) {
    let Some(browser) = Browser::start(brand) else {
        return;
    };
    let contest = contest();
    let _watch = Watch::start(&contest, &["--public"]);
    browser.resize(1920, 1080);
    browser.open(&contest.path("board.html"));
    wait_until("all is graded", || browser.texts(".cell.first").len() == 13);
    assert_all_fits(&browser);
    browser.click("#paging");
    assert_eq!(browser.eval("location.hash"), "#scoreboard?paging=10");
    assert_all_fits(&browser);
    assert_eq!(
        browser.eval("document.documentElement.scrollHeight - innerHeight"),
        0
    );

    browser.follow("scoreboard?paging=1000");
    browser.eval(&format!("{TOP} = 5000"));
    contest.submit("t130", &format!("{}.c", problem(0)), c(r#"puts("ok");"#));
    wait_until("it shows", || browser.texts(".cell.AC").len() == 14);
    assert_eq!(browser.eval(TOP), 5000);

    browser.follow("scoreboard?paging=0.5");
    browser.reload();
    browser.eval(RECORD);
    wait_until("it has shown every team and begun again", || {
        browser.eval("seen.size === 130 && rounds > 0") == true
    });
    browser.press(&[Escape]);
    assert_eq!(browser.texts("#paging"), ["Page through"]);
}

#[test]
fn sorting_starts_at_the_top_and_the_keys_lead_out_of_a_search() {
    let Some(browser) = Browser::start(Brand::Chromium) else {
        return;
    };
    let contest = contest();
    contest.grade();
    contest.judge(&["report", "--output", "r.html"]).expect(0);
    browser.open(&contest.path("r.html"));
    browser.eval(&format!("{TOP} = 700"));
    browser.click("th.name button");
    assert_eq!(browser.eval(TOP), 0);
    browser.type_text("/t1");
    browser.press(&[Down]);
    assert_eq!(browser.texts(".cell:focus"), ["★ + (288)"]);
    browser.type_text("/");
    browser.press(&[Enter]);
    browser.wait_for_title("Massachusetts Institute of Technology: Team Alpha 1 on ");
}
