//! No output goes where the contest is read from.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use super::course;
use crate::common::Contest;

/// Each path with what it holds, but for the store's database.
fn contents(contest: &Contest) -> Vec<(PathBuf, Option<Vec<u8>>)> {
    let entries = walkdir::WalkDir::new(contest.root()).sort_by_file_name();
    let paths = entries.into_iter().map(|it| it.unwrap().into_path());
    let paths = paths.filter(|it| !it.to_string_lossy().contains("sqlite"));
    paths.map(|it| (it.clone(), fs::read(it).ok())).collect()
}

#[test]
fn no_command_writes_to_an_input() {
    let contest = course("");
    contest
        .write("elsewhere/marks.csv", "contestant,add\nada,1\n")
        .write("elsewhere/input.txt", "")
        .write("problems/p/tests/2.ans", "ok\n")
        .write("pages/bo.html", "");
    for (link, target) in [
        ("adjustments.csv", "elsewhere/marks.csv"),
        ("problems/p/tests/2.in", "../../../elsewhere/input.txt"),
        ("roster.csv", "contestants.csv"),
        ("dangling.csv", "submissions.csv"),
        ("work", "submissions/ada"),
        ("pages/ada.html", "../judge.toml"),
    ] {
        symlink(target, contest.path(link)).unwrap();
    }
    contest.grade();
    let before = contents(&contest);
    let refuses = |args: &[&str]| {
        let ran = contest.judge(args).expect(2);
        ran.says(&["the judge reads the contest from there"]);
    };
    for file in [
        "adjustments.csv",
        "Submissions.CSV",
        "imported.json",
        ".judge/grading.json",
        "problems/p/statement.md",
        "elsewhere/marks.csv",
        "elsewhere/input.txt",
        "roster.csv",
        "dangling.csv",
        "work/report.txt",
        "work/../../contestants.csv",
    ] {
        refuses(&["report", "--output", file]);
        refuses(&["check", "submissions/ada/p", "--output", file]);
        refuses(&["grade", "--shard=1/1", "--output", file]);
        refuses(&["grade", "--watch", "--output", file]);
    }
    for folder in ["submissions/new", "new/../attempts/x", "work", "pages"] {
        refuses(&["report", "--feedback", folder]);
        refuses(&["grade", "--watch", "--feedback", folder]);
        refuses(&["kit", folder]);
        refuses(&["init", folder]);
    }
    refuses(&["report", "--format=canvas", "--feedback=judge.toml"]);
    assert_eq!(contents(&contest), before);
    contest
        .judge(&["report", "--output", "elsewhere/adjustments.csv"])
        .expect(0);
}
