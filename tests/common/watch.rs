//! A running `judge grade --watch`.

use std::fs::{self, File};
use std::process::Child;

use super::{Contest, Report, wait_until};

/// It is killed when this is dropped. Its report is `board.json`, and it prints to `out` and `log`.
pub struct Watch<'a> {
    contest: &'a Contest,
    pub process: Child,
}

impl Contest {
    pub fn watch(&self, arguments: &[&str]) -> Watch<'_> {
        self.watch_with(&[&["--output", "board.json"], arguments].concat())
    }

    /// Returns once the watch has seen what is there.
    pub fn watch_with(&self, arguments: &[&str]) -> Watch<'_> {
        let [out, log] = ["out", "log"].map(|it| File::create(self.path(it)).unwrap());
        let mut command = self.command(&[&["grade", "--watch"], arguments].concat());
        let process = command.stdout(out).stderr(log).spawn().unwrap();
        let watch = Watch {
            contest: self,
            process,
        };
        watch.says("Watching");
        watch
    }

    /// The folders of a contestant's recorded attempts, oldest first.
    pub fn attempts(&self, contestant: &str) -> Vec<String> {
        let folder = format!("attempts/{contestant}");
        let entries = fs::read_dir(self.path(&folder)).into_iter().flatten();
        let names = entries.map(|it| it.unwrap().file_name().into_string().unwrap());
        let mut paths = Vec::from_iter(names.filter(|it| !it.starts_with('.')));
        paths.sort();
        paths.iter().map(|it| format!("{folder}/{it}")).collect()
    }
}

impl Watch<'_> {
    #[track_caller]
    pub fn says(&self, text: &str) {
        wait_until(text, || self.contest.read("log").contains(text));
    }

    #[track_caller]
    pub fn board(&self, what: &str, is_right: impl Fn(&Report) -> bool) -> Report {
        let mut board = None;
        wait_until(what, || {
            let text = fs::read(self.contest.path("board.json")).ok();
            board = text.map(|it| Report(serde_json::from_slice(&it).expect("it is always whole")));
            board.as_ref().is_some_and(&is_right)
        });
        board.unwrap()
    }

    /// Waits until the results are exactly these, such as `ada WA, ada AC`, and all are final.
    #[track_caller]
    pub fn shows(&self, verdicts: &str) -> Report {
        self.board(&format!("the board shows {verdicts:?}"), |board| {
            let text = |it: &serde_json::Value| it.as_str().unwrap().to_owned();
            let results = board.results().iter();
            let shown = results.map(|it| text(&it["contestant"]) + " " + &text(&it["verdict"]));
            let mut rows = board.0["standings"].as_array().unwrap().iter();
            Vec::from_iter(shown).join(", ") == verdicts
                && rows.all(|it| it["ungraded"].is_null())
                && board.results().iter().all(|it| it["cut_short"].is_null())
        })
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
        if std::thread::panicking() {
            eprintln!("{}{}", self.contest.read("out"), self.contest.read("log"));
        }
    }
}
