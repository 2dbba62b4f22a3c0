//! `check --watch`: from a save to the first verdict, against the compiler alone.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::common::{Contest, Ran, SUM};
use crate::{median, timed};

const SAVES: usize = 15;
/// As the built-in language compiles.
const COMPILE: &str = "-x c -std=gnu17 -O2 -pipe -s -DONLINE_JUDGE -o alone sum.c -lm -pthread";

pub fn run() {
    // The second sleeps on every case but the first, so that each save has a run to cancel.
    let sleeper = SUM.replace("printf", "if (a != 1) sleep(4); printf");
    measure("while idle", SUM);
    measure("during a run", &format!("#include <unistd.h>\n{sleeper}"));
}

fn measure(when: &str, source: &str) {
    let contest = Contest::sum();
    contest.write("sum.c", source);
    let mut command = contest.command(&["check", "sum.c", "--watch"]);
    command.stdout(Stdio::piped()).stderr(Stdio::null());
    let mut judge = command.spawn().unwrap();
    let mut lines = BufReader::new(judge.stdout.take().unwrap()).lines();
    let mut read_to = |text: &str| {
        lines
            .find(|line| line.as_ref().unwrap().contains(text))
            .unwrap()
            .unwrap();
    };
    read_to("sample/1");
    let (mut alone, mut watched) = (Vec::new(), Vec::new());
    for save in 0..SAVES {
        if source == SUM {
            read_to("AC (accepted)");
        }
        std::thread::sleep(Duration::from_millis(100));
        let mut compiler = Command::new("cc");
        compiler
            .args(COMPILE.split(' '))
            .current_dir(contest.root());
        alone.push(timed(|| _ = Ran::of(&mut compiler).expect(0)).as_secs_f64() * 1e3);
        let save_and_wait = || {
            contest.write("sum.c", format!("{source}int save = {save};\n"));
            read_to("sample/1");
        };
        watched.push(timed(save_and_wait).as_secs_f64() * 1e3);
    }
    judge.kill().unwrap();
    judge.wait().unwrap();
    let (alone, watched) = (median(alone), median(watched));
    println!(
        "a save {when}: first verdict after {watched:.0} ms, the compiler alone {alone:.0} ms: {:.0} ms more, {:.2} times",
        watched - alone,
        watched / alone
    );
}
