//! `judge check --watch`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::common::{Contest, SUM, c};
use rustix::process::{Pid, Signal, kill_process};

/// Fails the last case of `Contest::sum` alone.
fn wrong_on_negatives() -> String {
    SUM.replace("a + b", "a < 0 ? 1 : a + b")
}

struct Watching {
    judge: Child,
    /// The lines of standard output and standard error.
    lines: Receiver<String>,
}

impl Watching {
    fn start(contest: &Contest, arguments: &[&str]) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let judge = (contest.command(&[&["check", "--watch"], arguments].concat()))
            .stdout(Stdio::from(writer.try_clone().unwrap()))
            .stderr(writer)
            .spawn()
            .unwrap();
        let (sender, lines) = mpsc::channel();
        let mut printed = BufReader::new(reader).lines().map_while(Result::ok);
        std::thread::spawn(move || printed.try_for_each(|line| sender.send(line)));
        Self { judge, lines }
    }

    /// Everything that is printed up to a line with this text.
    #[track_caller]
    fn until(&self, text: &str) -> String {
        let mut seen = String::new();
        while !seen.contains(text) {
            match self.lines.recv_timeout(Duration::from_secs(90)) {
                Ok(line) => seen += &(line + "\n"),
                Err(cause) => panic!("{cause}: no {text:?} in\n{seen}"),
            }
        }
        seen
    }

    /// Like [`Self::until`], but reads on until the judge waits for the next save.
    #[track_caller]
    fn round(&self, text: &str) -> String {
        self.until(text) + &self.until("Watching")
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        _ = self.judge.kill();
        _ = self.judge.wait();
    }
}

fn rename(contest: &Contest, from: &str, to: &str) {
    fs::rename(contest.path(from), contest.path(to)).unwrap();
}

#[test]
fn every_way_of_saving_is_judged_with_the_last_failure_first() {
    let contest = Contest::sum();
    contest.write("sum.c", wrong_on_negatives());
    let mut watching = Watching::start(&contest, &["sum.c"]);
    assert!(watching.round("WA (").starts_with("  AC    sample/1"));

    contest.write(".sum.c.tmp", SUM);
    rename(&contest, ".sum.c.tmp", "sum.c");
    let round = watching.round("AC (");
    assert!(round.trim_start().starts_with("AC    main/2"), "{round}");
    assert!(round.contains("3 of 3 cases passed"));

    rename(&contest, "sum.c", "sum.c~");
    watching.round("sum.c is gone");
    contest.write("sum.c", "int main( {");
    watching.round("CE (");
    contest.write("sum.c", wrong_on_negatives());
    watching.round("WA (");

    kill_process(Pid::from_child(&watching.judge), Signal::INT).unwrap();
    assert_eq!(watching.judge.wait().unwrap().code(), Some(130));
}

#[test]
fn a_save_cancels_a_run_that_is_out_of_date() {
    let contest = Contest::sum();
    // It passes the first case, and then sleeps for longer than this test waits.
    let sleeper = c(r#"int a; scanf("%d", &a); alarm(0); if (a != 1) sleep(120); puts("3");"#);
    contest.write("problems/sum/problem.toml", "time_limit = 60");
    contest.write("sum.c", sleeper);
    let watching = Watching::start(&contest, &["sum.c"]);
    watching.until("sample/1");
    contest.write("sum.c", SUM);
    let round = watching.round("score");
    assert!(round.contains("AC (accepted)"), "{round}");
    contest.write("sum.c", wrong_on_negatives());
    watching.round("WA (");
}

#[test]
fn a_watched_folder_may_gain_subfolders_or_change_language_and_swap_files_are_ignored() {
    let contest = Contest::sum();
    let main = SUM.replace("a + b", "a + b + EXTRA");
    contest.write("sum/main.c", format!("#include \"parts/extra.h\"\n{main}"));
    let watching = Watching::start(&contest, &["sum", "--json"]);
    watching.round(r#""verdict":"CE""#);
    contest.write("sum/parts/extra.h", "#define EXTRA 0");
    watching.round(r#""solved":true"#);
    contest.write("sum/parts/extra.h", "#define EXTRA 1");
    watching.round(r#""verdict":"WA""#);

    contest.write("sum/.main.c.swp", "").write("beside.c", "");
    let said = watching.lines.iter().next();
    assert_eq!(said.as_deref(), Some(""));
    assert!(
        watching
            .lines
            .recv_timeout(Duration::from_millis(500))
            .is_err()
    );

    contest.write("new/main.rs", r#"fn main() { println!("3") }"#);
    rename(&contest, "sum", "old");
    rename(&contest, "new", "sum");
    watching.round(r#""language":"rust","verdict":"WA""#);
    contest.write("sum/main.rs", "fn main() {");
    watching.round(r#""language":"rust","verdict":"CE""#);
}

#[test]
fn a_change_to_the_problem_is_judged_too_even_after_a_bad_one() {
    let contest = Contest::sum();
    contest.write("real/sum.c", SUM);
    std::os::unix::fs::symlink("real/sum.c", contest.path("sum.c")).unwrap();
    let watching = Watching::start(&contest, &["sum.c"]);
    watching.round("AC (");
    contest.write("problems/sum/problem.toml", "time_limt = 1");
    watching.round("time_limt");
    contest.problem("sum", "", &[("more/1", "1 1\n", "2\n")]);
    watching.round("4 of 4 cases");
    contest.write("real/sum.c", wrong_on_negatives());
    watching.round("3 of 4 cases");
}

#[test]
fn a_save_cancels_the_search_for_the_line_at_fault() {
    let contest = Contest::sum();
    // Only the build with checks is not optimised.
    let slow_with_checks = c("#ifndef __OPTIMIZE__\nsleep(15);\n#endif");
    contest.write("problems/sum/problem.toml", "time_limit = 60");
    contest.write("sum.c", slow_with_checks);
    let watching = Watching::start(&contest, &["sum.c"]);
    watching.until("WA (");
    // The search is not even begun for a file that has been saved by then.
    std::thread::sleep(Duration::from_millis(500));
    contest.write("sum.c", SUM);
    let between = watching.until("AC (");
    assert!(!between.contains("Watching"), "{between}");
}
