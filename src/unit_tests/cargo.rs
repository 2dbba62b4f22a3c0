//! `cargo test`. Each file of tests is an integration test, and so a crate of its own.

use std::path::{Path, PathBuf};

use super::adapter::{Adapter, Suite, TestFolder, made_file, text_of_file};
use super::outcome::unlisted;
use super::skeleton::Skeleton;
use super::{Ended, Listing, TestSource, Wanted, libtest, native};
use crate::error::Result;
use crate::input::names::text_of;
use crate::language::rust::{self, cargo::MANIFEST};
use crate::model::{Language, ProgramFile, TestList, UnitTest};
use crate::run::{Run, Worker};
use crate::sandbox::Contents;

const LIBRARY: &str = "src/lib.rs";
/// `runners/cargo.sh` puts each executable here, under its source's name and this ending.
const EXECUTABLES: &str = "judge_runner/bin";
const ENDING: &str = ".bin";

static SKELETON: Skeleton = Skeleton {
    // No function is run for the list, so all are emptied.
    is_test: |header| header.contains(&"fn"),
    empty_test: "loop {}",
    empty_function: "loop {}",
    unknown_type: None,
    files: |_, _| vec![LIBRARY.into()],
};

pub struct Cargo;

impl Adapter for Cargo {
    fn language_ids(&self) -> &'static [&'static str] {
        &[rust::ID]
    }

    fn expected_files(&self, _: &str, _: &[TestSource]) -> Vec<PathBuf> {
        vec![LIBRARY.into()]
    }

    fn is_support(&self, name: &Path) -> bool {
        name == Path::new(MANIFEST)
    }

    /// Loose sources move to `src/`, where a lone one is the library. Beside `src/` they would be tests.
    fn arrange(&self, files: &mut Vec<ProgramFile>, language: &Language) -> bool {
        let is_loose =
            |it: &ProgramFile| language.is_source(&it.name) && !it.name.starts_with("src");
        if files.iter().any(|it| it.name.starts_with("src")) {
            files.retain(|it| !is_loose(it) || it.name.iter().count() > 1);
            return true;
        }
        let mut sources = Vec::from_iter(files.iter_mut().filter(|it| is_loose(it)));
        if let [lone] = &mut sources[..] {
            lone.name = "lib.rs".into();
        }
        for file in sources {
            file.name = Path::new("src").join(&file.name);
        }
        true
    }

    fn suite(&self, folder: &TestFolder) -> Suite {
        let mut runner = vec![native::finished_source("finished.c")];
        if !folder.has(MANIFEST) {
            let manifest = format!(
                "[package]\nname = {:?}\nversion = \"0.1.0\"\nedition = \"EDITION\"\nautobins = false\n\n\
                 [lib]\npath = \"{LIBRARY}\"\n\n[workspace]\n",
                crate_name(folder.problem_id)
            );
            runner.push(made_file(MANIFEST, manifest));
        }
        // The jury's `crates` reach the compiler by themselves, and Cargo could not fetch them.
        let own = folder
            .files
            .iter()
            .find(|it| it.name == Path::new(MANIFEST));
        let own = own.filter(|_| folder.language.installation.crates.is_some());
        if let Some(mut manifest) = own.and_then(|it| text_of_file(it).parse::<toml::Table>().ok())
        {
            manifest.retain(|key, _| !["dependencies", "dev-dependencies"].contains(&key));
            runner.push(made_file(MANIFEST, manifest.to_string()));
        }
        let mut language = folder.language.clone();
        let script = include_str!("runners/cargo.sh");
        language.compile = ["sh", "-c", script, "sh", rust::NEWER_EDITION]
            .map(String::from)
            .into();
        let folder = format!("{{dir}}/{EXECUTABLES}");
        language.run = ["sh", "-c", "exec \"$0/$@\"", &folder]
            .map(String::from)
            .into();
        let installation = &mut language.installation;
        installation
            .needs
            .extend(["rustc", "cargo"].map(String::from));
        installation.advice =
            "install Rust with Cargo, for example with rustup, and a C compiler".into();
        Suite {
            language,
            runner,
            entry: None,
            reserved: ["tests", "build.rs", "Cargo.lock", ".cargo"]
                .map(PathBuf::from)
                .into(),
        }
    }

    fn skeleton(&self) -> Option<&'static Skeleton> {
        Some(&SKELETON)
    }

    fn list(&self, worker: &mut Worker, run: &Run, listing: &Listing) -> Result<TestList> {
        let mut list = TestList::default();
        let built =
            (run.program.files.iter()).filter_map(|it| it.name.strip_prefix(EXECUTABLES).ok());
        let mut executables = Vec::from_iter(built.map(text_of));
        executables.sort();
        for executable in &executables {
            let mut ask = |more: &[&str]| {
                let args = [&[&**executable, "--list", "--format=terse"], more].concat();
                let started = native::start(worker, run, &args)?;
                match started.has_passed {
                    Some(true) => Ok(String::from_utf8_lossy(&started.ran.stdout).into_owned()),
                    _ => Err(unlisted(&started.ran)),
                }
            };
            let (all, ignored) = (ask(&[])?, ask(&["--ignored"])?);
            let file = executable.strip_suffix(ENDING).unwrap_or(executable);
            let inside = file.strip_prefix("tests/").unwrap_or(file);
            let stem = (inside.strip_suffix("/main.rs")).or(inside.rsplit_once('.').map(|it| it.0));
            list.tests.extend(libtest::names(&all).map(|name| UnitTest {
                name: format!("{}::{name}", crate_name(stem.unwrap_or(inside))),
                file: file.into(),
                selector: name.into(),
                weight: None,
                is_disabled: !listing.run_disabled && libtest::names(&ignored).any(|it| it == name),
            }));
        }
        Ok(list)
    }

    fn run(
        &self,
        worker: &mut Worker,
        run: &Run,
        tests: &[Wanted],
        _: &TestList,
    ) -> Result<Vec<(usize, Ended)>> {
        let executable = format!("{}{ENDING}", tests[0].file);
        let options = [
            "--exact",
            "--include-ignored",
            "--nocapture",
            "--test-threads=1",
        ];
        let args = [&[&*executable, tests[0].selector], &options[..]].concat();
        let mut started = native::start(worker, run, &args)?;
        let stdout = String::from_utf8_lossy(&started.ran.stdout).into_owned();
        let stderr = &mut started.ran.stats.stderr;
        let report = libtest::report(&stdout, &String::from_utf8_lossy(&stderr.tail));
        if report.is_some() {
            // The report has the panic. What comes before it is the submission's own.
            for part in [&mut stderr.head, &mut stderr.tail] {
                part.truncate(memchr::memmem::rfind(part, b"\nthread '").unwrap_or(part.len()));
            }
        }
        started.ran.stdout = Contents::Copied(libtest::printed(&stdout).into());
        Ok(started.ended(report))
    }
}

pub fn crate_name(name: &str) -> String {
    let name = name.replace(|sign: char| !sign.is_ascii_alphanumeric(), "_");
    match name.starts_with(|sign: char| sign.is_ascii_digit()) {
        true => format!("_{name}"),
        false => name,
    }
}
