//! Catch2, in versions 2 and 3.

use std::path::Path;

use roxmltree::{Document, Node};

use super::adapter::{Adapter, Suite, TestFolder, made_file, text_of_file};
use super::native::{self, REPORT};
use super::outcome::unlisted;
use super::skeleton::Skeleton;
use super::{Ended, Listing, Outcome, Report, Wanted, cpp};
use crate::error::Result;
use crate::input::names::{folder_name, text_of};
use crate::model::{Language, ProgramFile, TestList, UnitTest};
use crate::run::{Run, Worker};
use crate::sandbox::{Contents, Exit};

const MAKES_MAIN: &str = "CATCH_CONFIG_MAIN";
const MAIN: &str = "int main(int count, char **args) { return Catch::Session().run(count, args); }";

pub struct Catch2;

impl Adapter for Catch2 {
    fn language_ids(&self) -> &'static [&'static str] {
        cpp::LANGUAGES
    }

    fn is_support(&self, name: &Path) -> bool {
        cpp::is_framework(name)
    }

    fn arrange(&self, files: &mut Vec<ProgramFile>, language: &Language) -> bool {
        cpp::arrange(files, language)
    }

    fn suite(&self, folder: &TestFolder) -> Suite {
        let is_header = |it: &&ProgramFile| {
            ["catch.hpp", "catch_amalgamated.hpp"].contains(&&*folder_name(&it.name))
        };
        // A crash must reach the judge as a signal.
        let mut flags = vec![
            "-DCATCH_CONFIG_NO_POSIX_SIGNALS",
            "-DCATCH_AMALGAMATED_CUSTOM_MAIN",
        ];
        let header = match folder.files.iter().find(is_header) {
            Some(own) => format!("\"../{}\"", text_of(&own.name)),
            None if folder.imports("catch2/catch_") => {
                flags.push("-lCatch2");
                "<catch2/catch_session.hpp>".into()
            }
            None => {
                flags.push("-idirafter/usr/include/catch2");
                "<catch2/catch.hpp>".into()
            }
        };
        let main = format!("#define CATCH_CONFIG_RUNNER\n#include {header}\n{MAIN}");
        let mut suite = cpp::suite(folder, &main, &flags, "catch2");
        // A file of tests that also made the framework would take ten seconds with each submission.
        let sources = folder
            .files
            .iter()
            .filter(|it| folder.language.is_source(&it.name) && !cpp::is_framework(&it.name));
        for (file, text) in sources.map(|it| (it, text_of_file(it))) {
            if text.contains(MAKES_MAIN) {
                suite.runner.push(made_file(
                    &file.name,
                    text.replace(MAKES_MAIN, "JUDGE_MAKES_MAIN"),
                ));
            }
        }
        suite
    }

    fn skeleton(&self) -> Option<&'static Skeleton> {
        Some(&cpp::SKELETON)
    }

    /// Only a run says in the same form for both versions where each test is, and which skip.
    fn list(&self, worker: &mut Worker, run: &Run, listing: &Listing) -> Result<TestList> {
        let mut list = TestList::default();
        for (filter, is_hidden) in [("~[.]", false), ("[.]", true)] {
            // A hidden test may never end, and is left out anyway.
            if is_hidden && !listing.run_disabled {
                continue;
            }
            let started = start(worker, run, filter)?;
            let text = started.report_file();
            let document = Document::parse(&text)
                .ok()
                .filter(|_| started.has_passed.is_some());
            let document = document.ok_or_else(|| unlisted(&started.ran))?;
            list.tests.extend(test_cases(&document).filter_map(|case| {
                let name = case.attribute("name")?;
                Some(UnitTest {
                    name: name.into(),
                    file: cpp::jury_file(case.attribute("filename")?, listing.jury)?,
                    selector: name.into(),
                    weight: None,
                    is_disabled: report(case).outcome == Outcome::Skipped,
                })
            }));
        }
        Ok(list)
    }

    fn run(
        &self,
        worker: &mut Worker,
        run: &Run,
        tests: &[Wanted],
        list: &TestList,
    ) -> Result<Vec<(usize, Ended)>> {
        let name = tests[0].selector;
        let escaped = |sign: char| {
            (sign.is_ascii() && !sign.is_ascii_alphanumeric())
                .then_some('\\')
                .into_iter()
                .chain([sign])
        };
        let mut started = start(
            worker,
            run,
            &String::from_iter(name.chars().flat_map(escaped)),
        )?;
        // Catch2 also runs a test whose name differs only in letter case, and that one may be what fails.
        let is_twin = |it: &UnitTest| it.selector != name && it.selector.eq_ignore_ascii_case(name);
        if started.has_passed == Some(false) && list.tests.iter().any(is_twin) {
            (started.has_passed, started.ran.stats.exit) = (Some(true), Exit::Code(0));
        }
        let text = started.report_file();
        let document = Document::parse(&text).ok();
        let case = document
            .iter()
            .flat_map(test_cases)
            .find(|it| it.attribute("name") == Some(name));
        // Catch2 keeps for its report what goes to `std::cout`.
        if let Some(printed) =
            case.and_then(|it| it.descendants().find(|it| it.has_tag_name("StdOut")))
        {
            let printed = [&started.ran.stdout[..], words(printed).as_bytes()].concat();
            started.ran.stdout = Contents::Copied(printed);
        }
        Ok(started.ended(case.map(report)))
    }
}

fn start(worker: &mut Worker, run: &Run, filter: &str) -> Result<native::Started> {
    native::start(
        worker,
        run,
        &[
            filter,
            "--reporter",
            "xml",
            "--out",
            REPORT,
            "--order",
            "decl",
            "--rng-seed",
            "1",
        ],
    )
}

fn test_cases<'a>(document: &'a Document) -> impl Iterator<Item = Node<'a, 'a>> {
    document
        .descendants()
        .filter(|it| it.has_tag_name("TestCase"))
}

fn words<'a>(node: Node<'a, 'a>) -> &'a str {
    node.text().unwrap_or_default().trim()
}

fn report(case: Node) -> Report {
    let find = |name: &str| case.descendants().find(|it| it.has_tag_name(name));
    let is_passed = find("OverallResult").and_then(|it| it.attribute("success")) == Some("true");
    let failed = (case.descendants())
        .find(|it| it.has_tag_name("Expression") && it.attribute("success") == Some("false"));
    match (find("Skip"), find("Exception"), failed) {
        (Some(skip), ..) if is_passed => Report::new(Outcome::Skipped, words(skip)),
        _ if is_passed => Report::new(Outcome::Passed, ""),
        (_, Some(thrown), _) => Report::new(
            Outcome::Error,
            format!("it threw an exception: {}", words(thrown)),
        ),
        (_, _, Some(failed)) => {
            let [written, values] = ["Original", "Expanded"].map(|name| {
                failed
                    .children()
                    .find(|it| it.has_tag_name(name))
                    .map_or("", words)
            });
            let assertion = format!(
                "{}({written})",
                failed.attribute("type").unwrap_or_default()
            );
            let values = if values == written {
                String::new()
            } else {
                format!(", as it came to {values}")
            };
            Report::new(Outcome::Failed, format!("{assertion} failed{values}"))
        }
        _ => Report::new(
            Outcome::Failed,
            find("Failure").map_or("the test failed", words),
        ),
    }
}
