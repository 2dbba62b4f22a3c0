//! A release's store, last grading and shard files still open, report, merge and regrade.

use std::fs;

use serde_json::Value;

use super::Release;
use crate::common::{Contest, Ran, Report, have};

/// Every value of `old` is in `new` at the same place. Objects may have gained fields.
#[track_caller]
fn assert_kept(old: &Value, new: &Value, place: &str) {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (key, old) in old {
                let place = format!("{place}.{key}");
                let new = new.get(key).unwrap_or_else(|| panic!("{place} is gone"));
                assert_kept(old, new, &place);
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                assert_kept(old, new, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(old, new, "at {place}"),
    }
}

#[track_caller]
fn assert_same_outcome(release: &Release, report: &Report) {
    assert_kept(&release.grading().outcome(), &report.outcome(), "outcome");
}

fn merge(release: &Release, contest: &Contest) -> Ran {
    let shards = ["shards/1.json", "shards/2.json"].map(|file| release.path(file));
    contest.judge(&["merge", "--json", &shards[0], &shards[1]])
}

fn pending(report: &Report) -> Vec<&str> {
    let rows = report.0["standings"].as_array().unwrap().iter();
    let rows = rows.filter(|row| row["pending"] == true);
    let mut ids = Vec::from_iter(rows.map(|row| row["contestant"].as_str().unwrap()));
    ids.sort_unstable();
    ids
}

#[test]
fn the_stored_grading_is_reported_in_every_format() {
    for release in Release::all() {
        let contest = release.contest();
        let report = |args: &[&str]| {
            let args = [&["report", "--format"], args].concat();
            contest.judge(&args).expect(0).stdout
        };
        for format in ["json", "clics"] {
            let [old, new] = [
                release.read(&format!("reports/{format}")),
                report(&[format]),
            ]
            .map(|text| serde_json::from_str(&text).unwrap());
            assert_kept(&old, &new, format);
        }
        let worksheet = release.path("worksheet.csv");
        for args in [
            &["csv"][..],
            &["canvas"],
            &["moodle", "--problem", "sum", "--worksheet", &worksheet],
        ] {
            report(&[args, &["--output", "table"]].concat());
            let old = release.read(&format!("reports/{}", args[0]));
            assert_eq!(contest.read("table"), old);
        }
        for format in ["text", "markdown", "html", "junit"] {
            let text = report(&[format]);
            for part in ["Frozen round", "not a proper divisor of 35"] {
                assert!(text.contains(part), "no {part:?} in the {format} report");
            }
        }
        contest.judge(&["report", "--feedback", "pages"]).expect(0);
        assert!(contest.read("pages/blue.html").contains("Blue, Größe"));

        contest.judge(&["clean"]).expect(0);
        let cleaned = serde_json::from_str(&report(&["json"])).unwrap();
        assert_kept(&release.grading().0, &cleaned, "json");
    }
}

#[test]
fn the_shards_merge_to_the_same_standings() {
    for release in Release::all() {
        let contest = release.contest();
        let over_the_stored_grading = merge(&release, &contest).expect(0).report();
        assert_same_outcome(&release, &over_the_stored_grading);
        assert_eq!(over_the_stored_grading.0["changes"], serde_json::json!([]));

        fs::remove_dir_all(contest.path(".judge")).unwrap();
        assert_same_outcome(&release, &merge(&release, &contest).expect(0).report());
    }
}

#[test]
fn the_shards_are_refused_after_an_edit() {
    for release in Release::all() {
        for (file, from, to) in [
            ("problems/sum/tests/small/2.ans", "0", "1"),
            ("problems/scored/data/secret/b/1.ans", "99", "90"),
            ("problems/divisor/tests/1.in", "6", "8"),
            ("problems/divisor/checker", "0.5", "0.6"),
            ("problems/halves/problem.toml", "1e-3", "2e-3"),
            ("problems/halves/include/python/step.py", "0.5", "0.6"),
            ("submissions/blue/sum.py", "a > 0", "a < 0"),
            ("submissions/red/tries/first.c", "50", "51"),
            ("judge.toml", "-O1", "-O2"),
            ("judge.toml", "time_factor = 2", "time_factor = 4"),
            (
                "problems/sum/problem.toml",
                "[groups.small]",
                "[build]\nsanitize = true\n[groups.small]",
            ),
            (
                "problems/sum/problem.toml",
                "[groups.small]",
                "[languages.c]\ntime_factor = 2\n[groups.small]",
            ),
            ("problems/sum/tests/large/3.toml", "7", "8"),
            ("problems/stats/unit/test_stats.py", "6", "9"),
            ("problems/double/problem.toml", "true", "false"),
            ("problems/double/problem.toml", "= 3", "= 4"),
            ("submissions/red/size/Makefile", "size.c", "size.o"),
        ] {
            let contest = release.contest();
            if !contest.path(file).exists() {
                continue;
            }
            contest.replace(file, from, to);
            let ran = merge(&release, &contest);
            assert_eq!(ran.code, Some(2), "after editing {file}: {}", ran.stderr);
            ran.says(&["1.json"]);
            let stored = contest.read(".judge/grading.json");
            assert_eq!(stored, release.read("contest/.judge/grading.json"));
        }
    }
}

#[test]
fn a_whole_regrade_changes_no_result_and_drops_no_field() {
    if !(have("python3") && have("javac")) {
        return;
    }
    for release in Release::all() {
        let regraded = release.contest().grade();
        assert_same_outcome(&release, &regraded);
        assert_eq!(regraded.0["changes"], serde_json::json!([]));

        let mut old = release.grading().0;
        old["changes"] = serde_json::json!([]);
        super::interface::assert_has_fields(&regraded.0, super::interface::fields(&old), "grade");
    }
}

#[test]
fn a_partial_regrade_keeps_the_other_results_unless_their_files_changed() {
    if !have("python3") {
        return;
    }
    for release in Release::all() {
        let contest = release.contest();
        let regraded = contest.grade_with(&["--contestant", "blue"]);
        assert_same_outcome(&release, &regraded);
        assert_kept(release.grading().of("green"), regraded.of("green"), "green");
        assert_kept(
            &release.grading().0["warnings"],
            &regraded.0["warnings"],
            "warnings",
        );

        // The results that the release stored have now been through today's build once.
        contest.replace("submissions/green/sum.java", "+", "-");
        assert_eq!(
            pending(&contest.grade_with(&["--contestant", "blue"])),
            ["green"]
        );

        // Here today's build first meets the stored grading after the edit.
        for (file, from, to, stale) in [
            ("submissions/green/sum.java", "+", "-", &["green"][..]),
            (
                "problems/divisor/tests/1.in",
                "6",
                "8",
                &["blue", "green", "red"],
            ),
        ] {
            let contest = release.contest();
            contest.replace(file, from, to);
            let regraded = contest.grade_with(&["--contestant", "red", "--problem", "echo"]);
            assert_eq!(pending(&regraded), stale, "after editing {file}");
        }
    }
}

#[test]
fn the_record_of_an_import_still_knows_its_files_and_ids() {
    let release = Release::with_courses();
    let contest = release.contest();
    let import = || {
        let args = ["import", &release.path("download"), "--problem", "stats"];
        contest.judge(&args).expect(0).stdout
    };
    assert_eq!(import().matches("unchanged").count(), 2);
    // Only the stored fingerprint tells an edit here from a new upload.
    contest.replace("submissions/blue/stats.py", "else 0", "else 1");
    assert!(import().contains("kept"));
    assert!(contest.read("submissions/blue/stats.py").contains("else 1"));
    let [old, new] = [
        release.read("contest/imported.json"),
        contest.read("imported.json"),
    ]
    .map(|text| serde_json::from_str(&text).unwrap());
    assert_kept(&old, &new, "imported.json");

    contest.replace("submissions/blue/stats.py", "else 1", "else 0");
    let zip = [
        "--format",
        "canvas",
        "--problem",
        "stats",
        "--feedback",
        "pages.zip",
    ];
    contest.judge(&[&["report"], &zip[..]].concat()).expect(0);
    let zip = fs::read(contest.path("pages.zip")).unwrap();
    assert!(String::from_utf8_lossy(&zip).contains("_103_5002_"));
}

/// Its projects, drafts, wrapping folders and packages are all read otherwise today.
#[test]
fn what_is_now_read_otherwise_still_merges_and_stands() {
    let release = Release::with_courses();
    let shard = release.path("read-otherwise/shard.json");
    let contest = Contest::new();
    contest.copy_from(release.path("read-otherwise/contest").as_ref());
    // Under its own name, `cargo install --git` would take it for a second package to install.
    let manifest = contest.path("submissions/cargo/sum/Cargo.toml");
    fs::rename(manifest.with_extension("toml.txt"), manifest).unwrap();
    let merged = contest
        .judge(&["merge", "--json", &shard])
        .expect(0)
        .report();
    // Only today's judge takes `Sum-final.py` for a submission.
    assert_eq!(pending(&merged), ["renamed"]);
    for name in [
        "cargo", "draft", "wrapped", "make", "pypy", "polygon", "included",
    ] {
        merged.has(name, "AC", &[]);
    }
    if have("python3") {
        let regraded = contest.grade_with(&["--contestant", "renamed"]);
        assert_eq!(pending(&regraded), [""; 0]);
    }
    for setting in ["exclude_languages = ['rust']", "files = ['other.c']"] {
        contest.write("problems/sum/problem.toml", setting);
        contest
            .judge(&["merge", &shard])
            .expect(2)
            .says(&["differs"]);
    }
    contest.write("problems/sum/problem.toml", "");
    contest.replace("submissions/cargo/sum/src/main.rs", "3", "4");
    let ran = contest.judge(&["merge", &shard]);
    ran.expect(2).says(&["submissions/cargo/sum differs"]);
}
