//! Makes contests in temporary folders and runs the real binary on them.
#![allow(
    dead_code,
    unused_imports,
    unused_macros,
    reason = "each test file uses its own part of this"
)]

pub mod cluster;
pub mod made_up;
mod report;
pub mod sandbox;
mod shell;
pub mod sleeping;
mod snapshot;
mod transcript;
mod watch;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub use report::Report;
pub use sandbox::sandboxes;
pub(crate) use snapshot::snapshot;
pub use transcript::Transcript;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

/// Solves the problem of [`Contest::sum`].
pub const SUM: &str = "#include <stdio.h>\nint main(void) { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", a + b); }\n";

/// A C program with this body for `main`, and the usual headers. It ends itself after 20 s.
pub fn c(body: &str) -> String {
    let headers = "assert errno fcntl pthread signal stdio stdlib string time unistd sys/mman sys/resource sys/stat sys/wait";
    let includes: String = headers
        .split(' ')
        .map(|name| format!("#include <{name}.h>\n"))
        .collect();
    format!(
        "#define _GNU_SOURCE\n{includes}int main(int argc, char **argv) {{ alarm(20);\n{body}\n}}\n"
    )
}

/// An executable script that prints this line. Unlike a C program, it costs no compiler run.
pub fn printing(line: &str) -> String {
    format!("#!/bin/sh\necho '{line}'\n")
}

/// Says that a test is skipped, or fails it where nothing may be skipped.
pub fn skip(why: &str) {
    assert!(std::env::var_os("JUDGE_SKIP_NO_TESTS").is_none(), "{why}");
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    // Unlike `eprintln!`, this is not swallowed when the test passes.
    _ = writeln!(std::io::stderr(), "skipped {test}: {why}");
}

/// Whether an optional program is installed; if not, the test says that it is skipped.
pub fn have(program: &str) -> bool {
    let found = which::which(program).is_ok();
    if !found {
        skip(&format!("{program} is not installed"));
    }
    found
}

pub struct Contest {
    folder: tempfile::TempDir,
}

impl Contest {
    /// A contest with an empty `judge.toml` and nothing else.
    pub fn new() -> Self {
        Self::within(&std::env::temp_dir())
    }

    pub fn within(parent: &Path) -> Self {
        let contest = Self {
            folder: tempfile::tempdir_in(parent).unwrap(),
        };
        contest.write("judge.toml", "");
        contest
    }

    /// A contest with the problem `sum` (A + B): one sample and two other cases, all pinned.
    pub fn sum() -> Self {
        let contest = Self::new();
        contest.problem(
            "sum",
            "",
            &[
                ("sample/1", "1 2\n", "3\n"),
                ("main/1", "20 22\n", "42\n"),
                ("main/2", "-5 5\n", "0\n"),
            ],
        );
        contest
    }

    /// A contest with the problem `p`, whose one case has no input and expects `ok`.
    pub fn expecting_ok(settings: &str) -> Self {
        let contest = Self::new();
        contest.problem("p", settings, &[("1", "", "ok\n")]);
        contest
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.root().join(relative)
    }

    pub fn write(&self, relative: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn read(&self, relative: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// Replaces the first `from` in a file, which must contain it.
    #[track_caller]
    pub fn replace(&self, relative: &str, from: &str, to: &str) -> &Self {
        let text = self.read(relative);
        assert!(text.contains(from), "no {from:?} in {relative}");
        self.write(relative, text.replacen(from, to, 1))
    }

    /// Copies every file under `folder` into the contest.
    pub fn copy_from(&self, folder: &Path) -> &Self {
        for entry in walkdir::WalkDir::new(folder) {
            let path = entry.unwrap().into_path();
            if path.is_file() {
                self.write(path.strip_prefix(folder).unwrap(), fs::read(&path).unwrap());
            }
        }
        self
    }

    /// Each case is its name, input and pinned answer.
    pub fn problem(&self, id: &str, settings: &str, cases: &[(&str, &str, &str)]) -> &Self {
        self.write(format!("problems/{id}/problem.toml"), settings);
        for (name, input, answer) in cases {
            self.write(format!("problems/{id}/tests/{name}.in"), input);
            self.write(format!("problems/{id}/tests/{name}.ans"), answer);
        }
        self
    }

    pub fn submit(&self, contestant: &str, file: &str, source: impl AsRef<[u8]>) -> &Self {
        self.write(format!("submissions/{contestant}/{file}"), source)
    }

    /// Hands in a C source as an executable, without its run bit.
    pub fn submit_prebuilt(&self, contestant: &str, problem: &str, source: &str) -> &Self {
        self.submit(contestant, problem, compile(source, &[]))
    }

    /// `judge`, to be run in the contest's folder.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(JUDGE);
        command
            .args(args)
            .current_dir(self.root())
            .env_remove("COLUMNS")
            .env_remove("CLICOLOR_FORCE")
            .stdin(Stdio::null());
        command
    }

    pub fn judge(&self, args: &[&str]) -> Ran {
        Ran::of(&mut self.command(args))
    }

    /// `judge grade --json` with more arguments, which must exit with 0.
    pub fn grade_with(&self, args: &[&str]) -> Report {
        self.judge(&[&["grade", "--json"], args].concat())
            .expect(0)
            .report()
    }

    pub fn grade(&self) -> Report {
        self.grade_with(&[])
    }
}

/// Writes an executable file through a child process. If this process opened it for writing, a
/// child that another test is starting could inherit the descriptor, and running the file would
/// fail with ETXTBSY.
pub fn write_executable(path: &Path, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut writer = Command::new("sh")
        .args(["-c", r#"cat >"$0" && chmod 755 "$0""#])
        .arg(path)
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = writer.stdin.take().unwrap();
    input.write_all(contents.as_ref()).unwrap();
    drop(input);
    assert!(writer.wait().unwrap().success());
}

/// The executable that the C compiler makes of a source.
pub fn compile(source: &str, flags: &[&str]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.c"), source).unwrap();
    Ran::of(
        Command::new("cc")
            .args(["-O1", "-w", "-pthread", "a.c"])
            .args(flags)
            .current_dir(folder.path()),
    )
    .expect(0);
    fs::read(folder.path().join("a.out")).unwrap()
}

#[derive(Debug)]
pub struct Ran {
    /// The command line, where it is known.
    pub command: String,
    /// The exit code, or `None` after a signal.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let program = Path::new(command.get_program()).file_name();
        let words = program.into_iter().chain(command.get_args());
        let words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
        Self {
            command: words.join(" "),
            ..command.output().unwrap().into()
        }
    }

    #[track_caller]
    pub fn expect(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Each of the texts is on standard output or standard error.
    #[track_caller]
    pub fn says(self, texts: &[&str]) -> Self {
        for text in texts {
            assert!(
                self.stdout.contains(text) || self.stderr.contains(text),
                "no {text:?} in\n{}\n{}",
                self.stdout,
                self.stderr
            );
        }
        self
    }

    #[track_caller]
    pub fn report(&self) -> Report {
        Report(
            serde_json::from_str(&self.stdout).unwrap_or_else(|cause| panic!("{cause}: {self:?}")),
        )
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        Self {
            command: String::new(),
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

/// Fails the test after half a minute.
#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    for _ in 0..3000 {
        if condition() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("gave up waiting until {what}");
}
