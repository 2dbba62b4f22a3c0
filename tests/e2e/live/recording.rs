//! What is recorded, and that nobody's folder gets in another's way.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};

use super::{RIGHT, WRONG, icpc};
use crate::common::{Contest, SUM, wait_until};

fn recorded_files(contest: &Contest, contestant: &str) -> Vec<String> {
    let mut names = Vec::new();
    for attempt in contest.attempts(contestant) {
        let walk = walkdir::WalkDir::new(contest.path(attempt)).sort_by_file_name();
        let files = walk
            .into_iter()
            .flatten()
            .filter(|it| it.file_type().is_file());
        names.extend(files.map(|it| it.relative_path().display().to_string()));
    }
    names.retain(|it| it != ".context.json");
    names
}

#[test]
fn every_version_is_an_attempt_and_none_is_lost() {
    let contest = icpc();
    let settings = contest.read("judge.toml");
    contest.submit("ada", "p", WRONG);
    let watch = contest.watch(&[]);
    watch.shows("ada WA");

    contest.submit("bob", "p/main.c", "");
    let mut half = File::create(contest.path("submissions/bob/p/main.c")).unwrap();
    half.write_all(b"int puts(const char *); int main(void) { puts(\"o")
        .unwrap();
    contest.submit("ada", "p", RIGHT);
    let board = watch.shows("ada WA, ada AC");
    assert_eq!(board.row("ada")["problems"][0]["attempts"], 2);
    half.write_all(b"k\"); }\n").unwrap();
    drop(half);
    let before = watch.shows("ada WA, ada AC, bob AC");

    contest.write("judge.toml", "rankin = 1");
    watch.says("unknown key `rankin`");
    contest.submit("cy", "p", WRONG);
    wait_until("the attempt is kept", || contest.attempts("cy").len() == 1);
    drop(watch);

    contest
        .write("judge.toml", settings)
        .submit("cy", "p", RIGHT);
    let after = contest
        .watch(&[])
        .shows("ada WA, ada AC, bob AC, cy WA, cy AC");
    assert_eq!(
        after.results()[1]["time_ms"],
        before.results()[1]["time_ms"]
    );
    assert_eq!(contest.grade().outcome(), after.outcome());
}

#[test]
fn links_and_pipes_hide_nothing_and_lead_to_nobody_elses_file() {
    let contest = icpc();
    contest
        .submit("ada", ".keep", "")
        .submit("zed", ".keep", "");
    let watch = contest.watch(&[]);
    fs::create_dir(contest.path("links")).unwrap();
    symlink(contest.path("submissions/ada"), contest.path("links/ada")).unwrap();
    symlink(".", contest.path("links/here")).unwrap();
    fs::rename(contest.path("links"), contest.path("submissions/zed/links")).unwrap();
    rustix::fs::mkfifoat(
        rustix::fs::CWD,
        contest.path("submissions/zed/pipe"),
        0o644.into(),
    )
    .unwrap();
    symlink("../ada/p", contest.path("submissions/zed/p")).unwrap();
    contest.submit("ada", "p", RIGHT);
    let board = watch.shows("ada AC, zed CE");
    assert!(contest.attempts("zed").is_empty());
    assert_eq!(contest.grade().outcome(), board.outcome());
}

#[test]
fn a_change_that_has_no_event_is_found_with_the_time_at_which_it_was_made() {
    let contest = icpc();
    contest
        .submit("ada", "p", WRONG)
        .write("far/away/.keep", "");
    // The kernel tells only those who watch the folder that a file was opened in.
    fs::hard_link(
        contest.path("submissions/ada/p"),
        contest.path("far/away/p"),
    )
    .unwrap();
    let watch = contest.watch(&[]);
    watch.shows("ada WA");
    contest.write("far/away/p", RIGHT);
    let written = jiff::Timestamp::now();
    let board = watch.shows("ada WA, ada AC");
    let at = board.results()[1]["submitted_at"].as_str().unwrap();
    assert!(at.parse::<jiff::Timestamp>().unwrap() <= written);
}

#[test]
fn only_programs_are_copied_and_a_growing_log_is_no_new_version() {
    let contest = Contest::sum();
    contest.problem("other", "", &[("1", "", "")]);
    for name in ["debug.log", "notes.txt", "sum/debug.log"] {
        contest.submit("ada", name, "x");
    }
    contest.submit("ada", "sum/main.c", SUM);
    let mut log = File::create(contest.path("submissions/ada/sum/debug.log")).unwrap();
    let watch = contest.watch(&[]);
    watch.board("it is judged", |board| {
        writeln!(&log, "more").unwrap();
        board.results().len() == 1
    });
    writeln!(log, "more").unwrap();
    drop((watch, log));
    contest.submit("bo", "sum.c", SUM);
    let board = contest.watch(&[]).shows("ada AC, bo AC");
    assert_eq!(recorded_files(&contest, "ada"), ["sum/main.c"]);
    assert_eq!(contest.grade().outcome(), board.outcome());
}

#[test]
fn an_attempt_has_its_helpers_and_waits_for_one_that_is_still_being_written() {
    let contest = Contest::sum();
    let program = |tail: &str| {
        format!(
            "#include \"extra.h\"\n{}{tail}",
            SUM.replace("a + b", "a + b + EXTRA")
        )
    };
    contest
        .submit("ada", "sum.c", program(""))
        .submit("ada", "extra.h", "#define EXTRA 1");
    let watch = contest.watch(&[]);
    watch.shows("ada WA");
    let mut header = File::create(contest.path("submissions/ada/extra.h")).unwrap();
    header.write_all(b"#define EXTRA ").unwrap();
    contest
        .submit("ada", "sum.c", program("\n"))
        .submit("bo", "sum.c", SUM);
    watch.shows("ada WA, bo AC");
    header.write_all(b"0").unwrap();
    drop(header);
    watch.shows("ada WA, ada AC, bo AC");
    contest.submit("ada", "sum.c", program("\n\n"));
    watch.shows("ada WA, ada AC, ada AC, bo AC");
    fs::remove_dir_all(contest.path(&contest.attempts("ada")[1])).unwrap();
    watch.shows("ada WA, ada AC, bo AC");
}

#[test]
fn a_project_keeps_its_empty_folders_and_hidden_files_and_no_copy_is_more_open() {
    if !crate::common::have("make") {
        return;
    }
    let contest = Contest::sum();
    contest.write("problems/sum/problem.toml", "[build]\nsystem = 'make'");
    let rules =
        "include .config\nsum: sum.c\n\tcc -c -o $(OUT)/sum.o sum.c && cc -o sum $(OUT)/sum.o\n";
    contest
        .submit("ada", "sum/Makefile", rules)
        .submit("ada", "sum/sum.c", SUM);
    contest.submit("ada", "sum/.config", "OUT = objects");
    fs::create_dir(contest.path("submissions/ada/sum/objects")).unwrap();
    let set_mode =
        |path, mode| fs::set_permissions(contest.path(path), PermissionsExt::from_mode(mode));
    set_mode("submissions/ada", 0o700).unwrap();
    set_mode("submissions/ada/sum/sum.c", 0o4644).unwrap();
    contest.watch(&[]).shows("ada AC");
    let mode = |path: &str| contest.path(path).metadata().unwrap().permissions().mode() & 0o7077;
    assert_eq!(mode("attempts/ada"), 0);
    assert_eq!(
        mode(&format!("{}/sum/sum.c", contest.attempts("ada")[0])) & 0o7000,
        0
    );
}

#[test]
fn what_passes_a_contestants_limit_is_pending_until_there_is_room() {
    let contest = icpc();
    let old = "attempts/ada/2020-01-01T00-00-00.000Z";
    contest.write(format!("{old}/junk.bin"), "");
    let junk = File::create(contest.path(old).join("junk.bin")).unwrap();
    junk.set_len(256 << 20).unwrap();
    let watch = contest.watch(&[]);
    contest.submit("ada", "p", RIGHT).submit("bo", "p", RIGHT);
    watch.says("submissions/ada/p is not recorded yet: a contestant's attempts may take 256");
    let board = watch.board("ada is pending", |it| {
        it.results().len() == 1 && it.row("ada")["pending"] == true
    });
    board.has("bo", "AC", &[]);
    fs::remove_dir_all(contest.path(old)).unwrap();
    watch.shows("ada AC, bo AC");
}

#[test]
fn a_second_watch_is_refused() {
    let contest = icpc();
    let _first = contest.watch(&[]);
    let second = contest.judge(&["grade", "--watch"]);
    second
        .expect(2)
        .says(&["another `judge grade --watch` is running"]);
}

#[test]
fn a_full_disk_is_reported_and_what_came_meanwhile_keeps_its_time() {
    let contest = icpc();
    contest.write("right", RIGHT);
    let mount =
        "mkdir disk && mount -t tmpfs -o size=4m tmpfs disk && cp -r judge.toml problems disk";
    let script = r#"mkdir -p disk/submissions/ada && touch disk/submissions/ada/p
        head -c 4096 /dev/zero >disk/spare
        judge -C disk grade --watch --output disk/board.txt >out 2>log & watch=$!
        until_true() { for _ in $(seq 600); do "$@" 2>/dev/null && return; sleep 0.05; done; kill $watch; cat log; exit 1; }
        until_true test -e disk/board.txt
        head -c 5000000 /dev/zero >disk/filler 2>/dev/null
        cat right >disk/spare && mv disk/spare disk/submissions/ada/p
        until_true grep -q 'ada/p is not recorded yet: No space left' log
        date -u +%Y-%m-%dT%H-%M-%S.%3NZ >full
        rm disk/filler
        until_true grep -q '+ (' disk/board.txt
        kill $watch; ls disk/attempts/ada >recorded"#;
    if let Some(ran) = contest.unshared(mount, script) {
        ran.expect(0);
        assert_eq!(contest.read("recorded").lines().count(), 1);
        assert!(contest.read("recorded") < contest.read("full"));
    }
}

#[test]
fn only_a_change_of_the_program_is_another_attempt() {
    let contest = Contest::sum();
    let wrong = SUM.replace("a + b", "0L") + "// System.in.txt_reader\n";
    contest
        .submit("ada", "sum/main.c", &wrong)
        .submit("bo", "sum.c", &wrong);
    let watch = contest.watch(&[]);
    watch.shows("ada WA, bo WA");
    contest.submit("ada", "sum/Cargo.lock", "version = 4");
    contest.submit("ada", "sum/notes.txt", "to do").submit(
        "ada",
        "sum/main",
        crate::common::compile(&wrong, &[]),
    );
    let _output = File::create(contest.path("submissions/ada/sum/out.txt")).unwrap();
    fs::rename(
        contest.path("submissions/bo/sum.c"),
        contest.path("submissions/bo/sum_v1.c"),
    )
    .unwrap();
    assert_eq!(contest.grade().results().len(), 2);
    contest.submit("cy", "sum/main.c", SUM);
    watch.shows("ada WA, bo WA, cy AC");
    contest.submit("ada", "sum/main.c", SUM);
    let board = watch.shows("ada WA, ada AC, bo WA, cy AC");
    assert_eq!(contest.grade().outcome(), board.outcome());
}

#[test]
fn in_a_folder_for_several_problems_each_follows_the_files_that_it_uses() {
    if !crate::common::have("python3") {
        return;
    }
    let contest = Contest::new();
    for id in ["first", "second", "third"] {
        contest.problem(id, "", &[("1", "", "ok\n")]);
    }
    let first = |word: &str| format!("WORD = '{word}'\nif __name__ == '__main__': print(WORD)");
    contest.submit("ada", "code/first.py", first("no")).submit(
        "ada",
        "code/third.py",
        "print('ok')",
    );
    contest.submit("ada", "code/second.py", "import first\nprint(first.WORD)");
    let watch = contest.watch(&[]);
    watch.shows("ada WA, ada WA, ada AC");
    fs::remove_dir_all(contest.path(&contest.attempts("ada")[0])).unwrap();
    watch.shows("");
    contest.submit("ada", "code/first.py", first("ok"));
    let board = watch.shows("ada AC, ada AC");
    assert!(board.warns("third.py is not judged: the jury has withdrawn it"));
}

#[test]
fn a_helper_that_comes_just_after_its_program_costs_no_attempt() {
    let contest = Contest::sum();
    let main = format!("#include \"extra.h\"\n{SUM}");
    contest.write("attempts/ada/2026-01-01T10-00-00.000Z/sum.c", &main);
    let second = "attempts/ada/2026-01-01T10-00-00.800Z";
    contest
        .write(format!("{second}/sum.c"), &main)
        .write(format!("{second}/extra.h"), "\n");
    let report = contest.grade();
    assert_eq!(report.has("ada", "AC", &[]).results().len(), 1);
}

#[test]
fn attempts_at_a_problem_that_does_not_load_yet_are_kept() {
    let contest = Contest::sum();
    let watch = contest.watch(&[]);
    contest.write("problems/p/tests/1.in", "");
    watch.says("error: ");
    contest.submit("ada", "p", WRONG);
    wait_until("it is recorded", || contest.attempts("ada").len() == 1);
    contest
        .submit("ada", "p", RIGHT)
        .write("problems/p/tests/1.ans", "ok\n");
    watch.shows("ada WA, ada AC");
}

#[test]
fn a_fix_counts_in_whatever_file_it_is_made_and_so_does_going_back() {
    let contest = Contest::expecting_ok("");
    contest
        .problem("other", "", &[("1", "", "")])
        .write("judge.toml", "attempt = 'last'");
    let reader = crate::common::c(
        r#"char name[9]; sprintf(name, "t%d.txt", 5); printf("%s", fgets(name, 9, fopen(name, "r")));"#,
    );
    let caller = "int puts(const char *); char *word(void); int main(void) { puts(word()); }";
    let helper = |word: &str| format!("char *word(void) {{ return \"{word}\"; }}");
    contest
        .submit("data", "p/main.c", reader)
        .submit("data", "p/t5.txt", "no\n");
    contest
        .submit("named", "p/main.c", caller)
        .submit("named", "p/other.c", helper("no"));
    contest.submit("back", "p", RIGHT);
    let watch = contest.watch(&[]);
    watch.shows("back AC, data WA, named WA");
    contest
        .submit("data", "p/t5.txt", "ok\n")
        .submit("named", "p/other.c", helper("ok"));
    fs::remove_file(contest.path("submissions/back/p")).unwrap();
    contest.submit("back", "p.c", "int main(void) {}");
    watch.shows("back AC, back WA, data WA, data AC, named WA, named AC");
    fs::remove_file(contest.path("submissions/back/p.c")).unwrap();
    contest.submit("back", "p", RIGHT);
    watch.shows("back AC, back WA, back AC, data WA, data AC, named WA, named AC");
}

#[test]
fn a_kill_between_a_copy_and_its_note_loses_no_later_attempt() {
    let contest = icpc();
    contest.submit("ada", "p", RIGHT);
    contest.watch(&[]).shows("ada AC");
    let note = contest.read("attempts/.seen/ada");
    contest.submit("ada", "p", WRONG);
    contest.watch(&[]).shows("ada AC, ada WA");
    let watch = contest.write("attempts/.seen/ada", note).watch(&[]);
    contest.submit("ada", "p", RIGHT);
    watch.shows("ada AC, ada WA, ada AC");
}
