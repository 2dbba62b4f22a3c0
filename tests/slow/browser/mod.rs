//! The HTML report, in headless Chromium and Firefox.

mod driver;
mod failures;
mod live;
mod navigation;
mod projector;
mod server;

use std::path::Path;
use std::time::Instant;

use crate::common::{Contest, SUM, c};
use driver::{Brand, Browser};
use fantoccini::key::Key::{Down, Enter, Escape, Tab};
use serde_json::json;

const MARKUP: &str = "<img src=x onerror=alert(1)>";
const NAMES: &str = ".board tbody th";

/// The contestants are the markup, `broken`, `crash`, `twin` and `zoë`.
fn opened(brand: Brand) -> Option<(Browser, Contest)> {
    let browser = Browser::start(brand)?;
    let contest = Contest::sum();
    contest.write("judge.toml", "ranking = 'points'");
    let markup = c(&format!(r#"puts("</script>{MARKUP}");"#));
    let crash = c(r#"long a, b; scanf("%ld %ld", &a, &b);
        if (a < 0) { fputs("negative!", stderr); abort(); }
        printf("%ld\n", a + b);"#);
    contest
        .submit(MARKUP, "sum.c", markup)
        .submit("broken", "sum.c", "int main(void) { return nowhere; }")
        .submit("crash", "sum.c", crash)
        .submit("twin", "sum.c", SUM)
        .submit("zoë", "sum.c", SUM)
        .grade();
    contest.judge(&["report", "--output", "r.html"]).expect(0);
    browser.open(&contest.path("r.html"));
    Some((browser, contest))
}

#[test]
fn the_keyboard_works_in_chromium() {
    sort_search_and_open_by_keyboard(Brand::Chromium);
}

#[test]
fn the_keyboard_works_in_firefox() {
    sort_search_and_open_by_keyboard(Brand::Firefox);
}

fn sort_search_and_open_by_keyboard(brand: Brand) {
    let Some((browser, _contest)) = opened(brand) else {
        return;
    };
    let ranked = ["twin", "zoë", "crash", MARKUP, "broken"];
    assert_eq!(browser.texts(NAMES), ranked);
    browser.type_text("/Zoe");
    assert_eq!(browser.texts(NAMES), ["zoë"]);
    assert_eq!(browser.texts("#matches"), ["1 of 5"]);
    browser.eval("search.value = ''; search.dispatchEvent(new Event('input'))");

    browser.press(&[Tab, Tab, Enter]);
    let by_name = [MARKUP, "broken", "crash", "twin", "zoë"];
    assert_eq!(browser.texts(NAMES), by_name);
    browser.press(&[Tab, Tab, Enter]);
    assert_eq!(browser.texts(NAMES), ranked);
    browser.press(&[Enter]);
    let worst_first = [MARKUP, "broken", "crash", "twin", "zoë"];
    assert_eq!(browser.texts(NAMES), worst_first);

    browser.press(&[Tab, Tab, Down, Down, Enter]);
    assert_eq!(browser.texts(".panel h3"), ["RTE main/2: run-time error"]);
    assert_eq!(browser.texts(".panel pre"), ["negative!", "-5 5\n"]);
    assert_eq!(browser.texts(".file"), ["sum.c"]);
    assert!(browser.texts(".source")[0].contains("fputs(\"negative!\""));
    browser.press(&[Escape]);
    browser.wait_for_title("Scoreboard");
    assert_eq!(browser.texts(".board a:focus"), ["RTE 50"]);
}

#[test]
fn without_a_ranking_the_page_lists_searches_and_sorts_by_name() {
    let Some((browser, contest)) = opened(Brand::Chromium) else {
        return;
    };
    let report = ["report", "--output", "class.html"];
    contest.write("judge.toml", "").judge(&report).expect(0);
    browser.open(&contest.path("class.html"));
    assert_eq!(
        browser.texts(NAMES),
        [MARKUP, "broken", "crash", "twin", "zoë"]
    );
    browser.click(".board th.total button");
    assert_eq!(
        browser.texts(NAMES),
        ["twin", "zoë", "crash", MARKUP, "broken"]
    );
    browser.type_text("/Zoe");
    assert_eq!(browser.texts(NAMES), ["zoë"]);
}

#[test]
fn a_cell_leads_to_the_diff_and_a_problem_to_its_grid_and_plot() {
    let Some((browser, _contest)) = opened(Brand::Chromium) else {
        return;
    };
    browser.click(".board a.WA");
    assert_eq!(browser.texts("#drawn h2 bdi"), [MARKUP]);
    assert_eq!(browser.texts(".diff mark"), ["3", "</script><img"]);
    browser.click(".cases tbody tr:nth-child(2) a");
    assert_eq!(browser.texts(".diff mark")[0], "42");
    browser.click(".back");
    browser.wait_for_title("Scoreboard");
    browser.click(".board a.CE");
    assert!(browser.texts("#drawn pre")[0].contains("nowhere"));

    browser.click("#drawn h2 a");
    assert_eq!(browser.texts(".figure"), ["40% 2 of 5 solved"]);
    let wrong = format!("{MARKUP}WWW");
    let grid = [
        "twin✓✓✓",
        "zoë✓✓✓",
        "crash✓✓R",
        &wrong,
        "brokencompile error",
    ];
    assert_eq!(browser.texts(".grid tbody tr"), grid);
    let points = "[...document.querySelectorAll('.plot .marks')]
        .map(marks => `${marks.classList[1]} ${marks.children.length}`)";
    assert_eq!(browser.eval(points), json!(["AC 8", "WA 3", "RTE 1"]));
    assert_eq!(browser.texts(".plot text.limit"), ["2 s"]);
    let point = browser.eval("document.querySelector('.plot .RTE title').textContent");
    assert!(
        point
            .as_str()
            .unwrap()
            .starts_with("crash, main/2: run-time error, ")
    );
    let causes = browser.texts(".cause summary");
    assert_eq!(causes.len(), 3);
    assert!(causes.contains(&"RTE 1 entry stops with a run-time error, first on main/2".into()));
    for link in [".cause:has(summary .RTE) a", ".grid tbody td.RTE a"] {
        browser.click(link);
        assert_eq!(browser.texts(".panel h3"), ["RTE main/2: run-time error"]);
        browser.back();
    }

    browser.click("nav [href='#findings']");
    let finding = "sum: twin and zoë handed in the same files";
    assert_eq!(browser.texts(".notes p"), [finding]);
    assert_eq!(browser.eval("document.images.length"), 0);
}

#[test]
fn the_page_suits_the_dark_a_printer_and_a_phone() {
    let Some((browser, contest)) = opened(Brand::Chromium) else {
        return;
    };
    let ink = "getComputedStyle(document.body).color";
    let in_light = browser.eval(ink);
    let dark = json!([{"name": "prefers-color-scheme", "value": "dark"}]);
    browser.emulate(json!({"features": dark}));
    assert_ne!(browser.eval(ink), in_light);
    browser.click("#theme");
    assert_eq!(browser.eval(ink), in_light);
    browser.click("#theme");
    assert_ne!(browser.eval(ink), in_light);

    browser.emulate(json!({"media": "print"}));
    assert_eq!(browser.eval(ink), in_light);
    assert!(browser.texts("nav, input").is_empty());
    assert_eq!(browser.texts(NAMES).len(), 5);
    browser.emulate(json!({"media": "screen"}));

    browser.resize(360, 640);
    let overflow = "document.documentElement.scrollWidth - document.documentElement.clientWidth";
    for view in [
        "nav [href='#problems']",
        "nav [href='#findings']",
        "nav [href='#scoreboard']",
        ".board a.WA",
        ".board a.CE",
        "#drawn h2 a",
        ".cause summary",
    ] {
        browser.click(view);
        assert_eq!(browser.eval(overflow), 0, "{view}");
    }
    contest.judge(&["report", "--feedback", "pages"]).expect(0);
    browser.open(&contest.path("pages/crash.html"));
    assert_eq!(browser.texts(".figure"), ["50 / 100 Total", "50 / 100"]);
    browser.press(&[Tab, Enter]);
    assert_eq!(browser.texts(".runs .badge"), ["RTE"]);
    browser.press(&[Tab, Enter]);
    assert_eq!(browser.texts(".source").len(), 1);
    assert_eq!(browser.texts(".runs .badge"), ["RTE", "AC", "AC"]);
    assert_eq!(browser.eval(overflow), 0);
}

#[test]
fn a_long_scoreboard_starts_short_but_sorts_searches_and_prints_whole() {
    let Some(browser) = Browser::start(Brand::Chromium) else {
        return;
    };
    let contest = Contest::sum();
    contest.write("judge.toml", "ranking = 'points'");
    let roster: String = (1..=120).map(|number| format!("c{number:03}\n")).collect();
    contest
        .write("contestants.csv", format!("id\n{roster}"))
        .grade();
    contest.judge(&["report", "--output", "r.html"]).expect(0);
    browser.open(&contest.path("r.html"));
    assert_eq!(browser.texts(NAMES).len(), 100);
    browser.emulate(json!({"media": "print"}));
    assert_eq!(browser.texts(NAMES).len(), 120);
    browser.emulate(json!({"media": "screen"}));

    browser.type_text("/119");
    assert_eq!(browser.texts(NAMES), ["c119"]);
    browser.eval("search.value = ''; search.dispatchEvent(new Event('input'))");
    browser.click("th.name button");
    browser.click("th.name button");
    assert_eq!(browser.texts(NAMES)[0], "c120");
    assert_eq!(browser.texts(".more"), ["Show all 120"]);
    browser.click(".more");
    assert_eq!(browser.texts(NAMES).len(), 120);
}

/// Opens the pages that the unit test `a_thousand_contestants_fit_in_20_mb` wrote.
#[test]
#[ignore = "a benchmark: docs/performance.md says how to run it"]
fn time_to_open_a_thousand_contestants() {
    let Some(browser) = Browser::start(Brand::Chromium) else {
        return;
    };
    let empty = tempfile::NamedTempFile::with_suffix(".html").unwrap();
    for name in ["usual", "worst"] {
        let page =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("target/large-reports/{name}.html"));
        let megabytes = page.metadata().unwrap().len() as f64 / 1e6;
        let mut times = [(); 3].map(|()| Vec::new());
        for _ in 0..5 {
            browser.open(empty.path());
            let steps: [&dyn Fn(&Browser); 3] = [
                &|browser| browser.open(&page),
                &|browser| browser.click(".board a.WA"),
                &|browser| browser.click("#drawn h2 a"),
            ];
            for (step, times) in steps.iter().zip(&mut times) {
                let start = Instant::now();
                step(&browser);
                times.push(start.elapsed());
            }
            assert_eq!(browser.texts(".more"), ["Show all 1000"]);
        }
        println!("{name}: {megabytes:.1} MB");
        for (view, mut times) in ["page", "submission", "problem"].into_iter().zip(times) {
            println!("  {view}: {:.2?}", times.select_nth_unstable(2).1);
        }
    }
}
