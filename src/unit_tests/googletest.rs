//! GoogleTest, with GoogleMock.

use std::path::Path;

use super::adapter::{Adapter, Suite, TestFolder};
use super::junit_xml::{self, TestCase};
use super::native::{self, REPORT};
use super::outcome::{frame, unlisted};
use super::skeleton::Skeleton;
use super::{Ended, Listing, Outcome, Report, TestSource, Wanted, cpp};
use crate::error::Result;
use crate::model::{Language, ProgramFile, TestList, UnitTest};
use crate::run::{Run, Worker};
use crate::sandbox::Contents;

pub struct GoogleTest;

impl Adapter for GoogleTest {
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
        let (header, name, flags): (_, _, &[_]) = match folder.imports("gmock/") {
            true => ("gmock", "Mock", &["-lgmock", "-lgtest"]),
            false => ("gtest", "Test", &["-lgtest"]),
        };
        let main = format!(
            "#include <{header}/{header}.h>\nint main(int count, char **args) {{\n\
             testing::InitGoogle{name}(&count, args);\nreturn RUN_ALL_TESTS();\n}}"
        );
        cpp::suite(folder, &main, flags, &format!("lib{header}-dev"))
    }

    /// A death test runs its statement in a second process.
    fn processes(&self, folder: &TestFolder) -> Option<u32> {
        let mut words = folder.sources.iter().flat_map(TestSource::words);
        let is_death_test =
            |word: &str| word.contains("_DEATH") || ["EXPECT_EXIT", "ASSERT_EXIT"].contains(&word);
        words.any(is_death_test).then_some(2)
    }

    fn skeleton(&self) -> Option<&'static Skeleton> {
        Some(&cpp::SKELETON)
    }

    fn list(&self, worker: &mut Worker, run: &Run, listing: &Listing) -> Result<TestList> {
        let listed = start(worker, run, "--gtest_list_tests")?;
        let found =
            junit_xml::read(&listed.report_file()).filter(|_| listed.has_passed == Some(true));
        let found = found.ok_or_else(|| unlisted(&listed.ran))?;
        // Only running them shows those that skip themselves.
        let tried = junit_xml::read(&start(worker, run, "--gtest_filter=*")?.report_file());
        let skips = |id: &str| {
            let mut tried = tried.iter().flatten();
            tried.any(|it| it.name() == id && it.report.outcome == Outcome::Skipped)
        };
        let test = |case: TestCase| {
            // Before version 1.12 it does not always say where a test is.
            let file = match &case.file {
                Some(path) => cpp::jury_file(path, listing.jury)?,
                None => String::new(),
            };
            // A set is `Prefix/Suite.Test/0`, and a type is `Suite/0.Test` or `Prefix/Suite/0.Test`.
            let mut parts = case.class.rsplit('/');
            let is_typed = case.class.contains('/') && !case.title.contains('/');
            let suite = parts.nth(usize::from(is_typed))?;
            let is_marked =
                (case.class.split('/').chain([&*case.title])).any(|it| it.starts_with("DISABLED_"));
            Some(UnitTest {
                name: format!("{suite}.{}", case.title.split('/').next()?),
                file,
                weight: None,
                is_disabled: (is_marked && !listing.run_disabled) || skips(&case.name()),
                selector: case.name(),
            })
        };
        Ok(TestList {
            tests: found.into_iter().filter_map(test).collect(),
            data: Vec::new(),
        })
    }

    fn run(
        &self,
        worker: &mut Worker,
        run: &Run,
        tests: &[Wanted],
        _: &TestList,
    ) -> Result<Vec<(usize, Ended)>> {
        let id = tests[0].selector;
        let mut started = start(worker, run, &format!("--gtest_filter={id}"))?;
        // A report that only lists the tests gives them no status.
        let text = Some(started.report_file()).filter(|it| it.contains(" status="));
        let found = text.and_then(|it| junit_xml::read(&it)).unwrap_or_default();
        let report = found
            .into_iter()
            .find(|it| it.name() == id)
            .map(|it| explained(it.report));
        let stdout = String::from_utf8_lossy(&started.ran.stdout).into_owned();
        let own = stdout
            .split_once(&format!("[ RUN      ] {id}\n"))
            .map_or("", |it| it.1);
        let is_own = |line: &&str| !line.ends_with(": Failure\n") && !line.starts_with("[  ");
        started.ran.stdout = Contents::Copied(
            String::from_iter(own.split_inclusive('\n').take_while(is_own)).into(),
        );
        Ok(started.ended(report))
    }
}

fn start(worker: &mut Worker, run: &Run, option: &str) -> Result<native::Started> {
    let output = format!("--gtest_output=xml:{REPORT}");
    let mut args = vec![option, &output];
    // The list says itself which are disabled, and a disabled test may never end.
    args.extend((!option.ends_with('*')).then_some("--gtest_also_run_disabled_tests"));
    native::start(worker, run, &args)
}

/// The first line of a message is its place.
fn explained(mut report: Report) -> Report {
    if let Some((place, rest)) = report.message.clone().split_once('\n') {
        (report.frames, report.message) = (Vec::from_iter(frame(place)), rest.into());
        if place == "unknown file" {
            report.outcome = Outcome::Error;
        }
    }
    report
}
