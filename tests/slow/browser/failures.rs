//! What the report and a feedback page say of a failure, and how much of that is in sight.

use fantoccini::key::Key::{Down, Enter, Tab};

use super::driver::{Brand, Browser};
use crate::common::{Contest, c, printing};

const CRASH: &str = "*(volatile int *)0 = 1;";

/// Starting a browser is slow, so one serves for all steps.
#[test]
fn the_report_explains_each_kind_of_failure() {
    let Some(browser) = Browser::start(Brand::Chromium) else {
        return;
    };
    let contest = Contest::new();
    let groups = "[groups.a]\npoints = 30\n[groups.b]\npoints = 70\nrequires = ['a']";
    let grouped = ["a/1", "a/2", "b/1", "b/2"].map(|it| (it, it, "  2\n"));
    let checked = [("1", "1\n", "any\n"), ("2", "2\n", "any\n")];
    let checker = "#!/bin/sh\ngrep -q odd && grep -q 2 $1 && exit 1\nexit 43";
    let warnings = "#warning careful\n".repeat(10);
    contest
        .write("judge.toml", "time_zone = 'Europe/Berlin'")
        .problem(
            "p",
            &format!("deadline = 2026-03-01T12:00:00\n{groups}"),
            &grouped,
        )
        .problem("q", "[checker]\nprotocol = 'kattis'", &checked)
        .write("problems/q/checker", checker)
        .submit("ada", "p", printing(" 2"))
        .submit("ada", "q", printing("odd"))
        .submit("bo", "p.c", warnings + "int main(void) { return nowhere; }")
        .write(
            "submissions.csv",
            "student,problem,time\nada,p,2026-03-03 09:30\nbo,p,2026-03-01 09:30\n",
        )
        .write(
            "adjustments.csv",
            "student,problem,deadline\nada,p,2026-03-02 12:00\n",
        );
    contest.judge(&["grade"]).expect(3);
    contest.judge(&["report", "--output", "r.html"]);
    browser.open(&contest.path("r.html"));

    browser.follow("submission/ada/p");
    let message = browser.eval("document.querySelector('.panel p').innerText");
    let message = message.as_str().unwrap();
    assert!(message.contains(r#"expected "  2", got " 2""#), "{message}");
    let times = "handed in 2026-03-03 09:30 CET · due 2026-03-02 12:00 CET";
    assert!(browser.texts(".facts")[0].contains(times));

    browser.eval("document.querySelector('.panel').focus()");
    browser.press(&[Tab, Tab]);
    assert_eq!(browser.texts(".cases a:focus"), ["a/1"]);
    browser.press(&[Down, Down, Enter]);
    let skipped = "SKIP b/1: not run, because a/1 failed";
    assert_eq!(browser.texts(".panel h3"), [skipped]);
    assert_eq!(browser.texts(".cases a:not([tabindex='-1'])"), ["b/1"]);

    browser.follow("submission/ada/q?case=1");
    assert_eq!(
        browser.texts(".panel h4"),
        ["The jury's answer", "Output", "Input"]
    );
    assert_eq!(browser.texts(".panel pre"), ["any\n", "odd\n", "1\n"]);
    browser.follow("problem/q");
    assert_eq!(browser.texts(".grid tbody td"), ["W", "J"]);
    assert_eq!(browser.texts(".grid thead td"), ["1", "0"]);

    browser.follow("submission/bo/p");
    assert!(browser.texts("#drawn h3 + *")[0].starts_with("p.c, line 11: "));
    browser.eval("document.querySelector('.snippet + pre').focus()");
    assert!(browser.texts("pre:focus")[0].contains("careful"));
    browser.press(&[Tab]);
    assert_eq!(browser.texts(".source:focus").len(), 1);
}

#[test]
fn on_a_phone_a_grid_keeps_its_rows_and_the_marks_are_in_sight() {
    let Some(browser) = Browser::start(Brand::Chromium) else {
        return;
    };
    let row = "# ".repeat(29) + "#\n";
    let grid = row.repeat(3);
    let wrong = row.clone() + &"# ".repeat(29) + "?\n" + &row;
    let crash = "\n".repeat(100) + CRASH + &"\n".repeat(100);
    let contest = Contest::new();
    let cases = ["sample/1", "main/1", "main/2"].map(|it| (it, &*grid, &*grid));
    contest
        .problem("p", "", &cases)
        .submit("ada", "p", printing(wrong.trim_end()))
        .submit("bo", "p.c", c(&crash))
        .grade_with(&["--diagnose"]);
    contest.judge(&["report", "--output", "r.html"]).expect(0);
    contest.judge(&["report", "--feedback", "pages"]).expect(0);
    browser.resize(360, 640);

    for (page, view) in [("pages/ada.html", ""), ("r.html", "submission/ada/p")] {
        browser.open(&contest.path(page));
        browser.follow(view);
        // The input, the expected output and the output have three rows each.
        let rows = "[...document.querySelectorAll('.data, .panel pre, .diff pre')].slice(0, 3)
            .map(it => [it.clientHeight, getComputedStyle(it)])
            .map(([height, { paddingTop, lineHeight }]) =>
                Math.round((height - 2 * parseFloat(paddingTop)) / parseFloat(lineHeight)))";
        assert_eq!(browser.eval(rows), serde_json::json!([3, 3, 3]), "{page}");
        assert!(is_in_its_box(&browser, ".diff .WA mark"), "{page}");
        let overflow =
            "document.documentElement.scrollWidth - document.documentElement.clientWidth";
        assert_eq!(browser.eval(overflow), 0, "{page}");
    }
    for (page, view) in [("r.html", "submission/bo/p"), ("pages/bo.html", "")] {
        browser.open(&contest.path(page));
        browser.follow(view);
        assert!(browser.texts(".source .fault")[0].ends_with(CRASH));
        assert!(is_in_its_box(&browser, ".source .fault"), "{page}");
    }
    let lists = browser.texts(".cases > summary");
    assert_eq!(lists.len(), 1, "{lists:?}");
}

/// Whether the element shows without scrolling the text that it is in.
fn is_in_its_box(browser: &Browser, selector: &str) -> bool {
    let script = format!(
        "{{ const element = document.querySelector('{selector}');
        const [it, box] = [element, element.closest('pre')].map(it => it.getBoundingClientRect());
        it.top >= box.top && it.bottom <= box.bottom && it.left >= box.left && it.right <= box.right }}"
    );
    browser.eval(&script) == true
}
