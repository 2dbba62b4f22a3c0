//! The reader keeps their place across Back, a reload and a regrade.

use fantoccini::key::Key::{Down, Enter, Escape, Right, Tab};

use super::driver::{Brand, Browser};
use crate::common::{Contest, SUM, c};

const NAMES: &str = ".board tbody th bdi";
const GRID_NAMES: &str = ".grid tbody th";

#[test]
fn the_reader_keeps_their_place_in_chromium() {
    navigate(Brand::Chromium);
}

#[test]
fn the_reader_keeps_their_place_in_firefox() {
    navigate(Brand::Firefox);
}

/// Starting a browser is slow, so one serves for all steps.
fn navigate(brand: Brand) {
    let Some(browser) = Browser::start(brand) else {
        return;
    };
    let contest = Contest::sum();
    contest.write("judge.toml", "ranking = 'points'");
    let others: String = (10..70).map(|it| format!("s{it},Student {it}\n")).collect();
    let roster = format!("id,name\nu1,Łukasz Nowak\nu 2?#%,Carl Friedrich Gauß\n{others}");
    contest
        .write("contestants.csv", roster)
        .submit("u1", "sum.c", SUM)
        .submit("u 2?#%", "sum.c", c("puts(\"3\");"))
        .submit("s11", "sum.c", c("puts(\"3\");"));
    publish(&contest);
    browser.open(&contest.path("r.html"));

    the_scoreboard_is_as_it_was_left(&browser);
    the_grid_searches_ids_and_takes_the_keyboard(&browser);
    a_link_survives_a_regrade(&browser, &contest);

    browser.resize(360, 640);
    contest.judge(&["report", "--feedback", "pages"]).expect(0);
    browser.open(&contest.path("pages/s11.html"));
    let overflow = "document.querySelectorAll('details').forEach(it => it.open = true);
        document.documentElement.scrollWidth - document.documentElement.clientWidth";
    assert_eq!(browser.eval(overflow), 0);
}

fn publish(contest: &Contest) {
    contest.grade();
    contest.judge(&["report", "--output", "r.html"]).expect(0);
}

fn the_scoreboard_is_as_it_was_left(browser: &Browser) {
    browser.click("#theme");
    browser.click("th.name button");
    browser.click("th.name button");
    browser.type_text("/stud");
    browser.eval("document.querySelector('.scroller').scrollTop = 700");
    let state = "[search.value, document.querySelector('.scroller').scrollTop,
        getComputedStyle(document.body).color]";
    let left = (browser.eval(state), browser.texts(NAMES));
    assert_eq!((left.0[1].as_u64(), &*left.1[0]), (Some(700), "Student 69"));

    let leave = || {
        browser.click(".board a[href$='s11/sum']");
        browser.wait_for_title("Student 11 on ");
        browser.eval("document.activeElement.blur()");
    };
    let ways_back: [&dyn Fn(); 4] = [
        &|| browser.back(),
        &|| browser.press(&[Escape]),
        &|| {
            browser.reload();
            browser.press(&[Escape]);
        },
        &|| {
            browser.click("nav a");
            browser.reload();
        },
    ];
    for (way, go_back) in ways_back.iter().enumerate() {
        leave();
        go_back();
        browser.wait_for_title("Scoreboard");
        assert_eq!((browser.eval(state), browser.texts(NAMES)), left, "{way}");
    }
}

fn the_grid_searches_ids_and_takes_the_keyboard(browser: &Browser) {
    browser.click(".board thead a");
    let causes = ["WA 2 entries print the same wrong answer on main/1"];
    assert_eq!(browser.texts(".cause summary"), causes);
    for (query, found) in [
        ("lukasz", "Łukasz Nowak"),
        ("gauss friedrich", "Carl Friedrich Gauß"),
        ("S11", "Student 11"),
        ("u1", "Łukasz Nowak"),
    ] {
        browser.eval("const box = drawn.querySelector('input'); box.focus(); box.select()");
        browser.type_text(query);
        assert_eq!(browser.texts(GRID_NAMES), [found]);
    }
    browser.reload();
    assert_eq!(browser.texts(GRID_NAMES), ["Łukasz Nowak"]);

    browser.follow("problem/sum");
    browser.type_text("/");
    browser.press(&[Tab, Down, Right, Right, Right, Enter]);
    browser.wait_for_title("Carl Friedrich Gauß on ");
    assert_eq!(browser.texts(".panel h3"), ["WA main/2: wrong answer"]);
    browser.press(&[Escape]);
    browser.wait_for_title("sum");
    assert_eq!(browser.texts(".grid a:focus"), ["W"]);
    browser.press(&[Enter]);
}

fn a_link_survives_a_regrade(browser: &Browser, contest: &Contest) {
    contest
        .submit("s10", "sum.c", SUM)
        .problem("first", "", &[("1", "", "")])
        .problem("sum", "", &[("main/0", "0 3\n", "3\n")]);
    publish(contest);
    browser.reload();
    browser.wait_for_title("Carl Friedrich Gauß on ");
    assert_eq!(browser.texts(".panel h3"), ["WA main/2: wrong answer"]);

    for (link, notice) in [
        ("submission/s12/sum", "no submission by s12 for sum"),
        ("submission/u1/sum?attempt=old.c", "no attempt old.c by u1"),
        ("submission/u1/sum?case=main/9", "no run on main/9"),
        ("problem/gone%", "no problem gone%"),
        ("entry-1-2", "leads to nothing"),
    ] {
        browser.follow(link);
        assert!(browser.texts("[role=alert]")[0].contains(notice), "{link}");
    }
}
