//! Makes cases of the listed tests, with the weights and the visibility that `[unit_tests]` gives them.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use toml::Spanned;

use super::secret_data::secret_data;
use crate::formats::native::assemble::add_cases;
use crate::formats::native::case_file::CaseOptions;
use crate::formats::problem_toml::{ProblemKeys, ProblemOptions, UnitTestKeys};
use crate::input::LoadError;
use crate::input::names::{shown, suggestion};
use crate::input::toml_file::TomlFile;
use crate::model::{Case, CaseRules, Comparison, Framework, Problem, Score, TestList, UnitTest};
use crate::text;
use crate::unit_tests::TestSource;

const SEPARATORS: [char; 5] = ['.', '/', ':', '$', '#'];

pub struct Settings {
    pub file: TomlFile,
    pub options: ProblemOptions,
    pub sources: Vec<TestSource>,
    /// The files of `unit/` that are neither code nor settings.
    pub data: Vec<PathBuf>,
}

impl fmt::Debug for Settings {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.file.path.fmt(out)
    }
}

impl CaseRules for Settings {
    fn add_cases(&self, problem: &mut Problem, list: TestList) -> Result<Vec<String>, String> {
        let (mut warnings, id) = (Vec::new(), shown(&problem.id));
        let added = self.add(problem, list, &mut |it| {
            warnings.push(format!("problem {id}: {it}"))
        });
        added.map(|()| warnings).map_err(|it| it.to_string())
    }
}

impl Settings {
    fn add(
        &self,
        problem: &mut Problem,
        mut list: TestList,
        warn: &mut dyn FnMut(String),
    ) -> Result<(), LoadError> {
        let all_keys: ProblemKeys = self.file.parse()?;
        let keys = all_keys
            .unit_tests
            .as_ref()
            .expect("it has these settings")
            .get_ref();
        if keys.framework == Framework::Command && problem.reference.is_none() {
            take_stated_names(&mut list.tests, keys);
        }
        self.sort(&mut list.tests, keys.framework);
        let names = case_names(&list.tests);
        self.check_names(&names, keys)?;

        // As on Gradescope, a test without a weight counts for nothing where others have one.
        let default = list
            .tests
            .iter()
            .any(|it| it.weight.is_some())
            .then_some(Score::ZERO);
        let (disabled, enabled): (Vec<_>, Vec<_>) = list
            .tests
            .iter()
            .zip(&names)
            .partition(|it| it.0.is_disabled);
        if enabled.is_empty() {
            let cause = match (keys.framework, disabled.len()) {
                (Framework::Command, 0) => {
                    "the command reports no tests with nothing handed in: add a reference, or name each test under [unit_tests.points]"
                }
                (_, 0) => "the framework finds no tests here",
                _ => {
                    "every test is disabled: enable some, or set `run_disabled = true` under [unit_tests]"
                }
            };
            return Err(LoadError::new(&problem.dir.join("unit"), cause));
        } else if !disabled.is_empty() {
            warn(format!(
                "{} of its {} are disabled or skip themselves, and are left out: {}",
                disabled.len(),
                text::count(names.len(), "test"),
                text::at_most(3, disabled.iter().map(|it| text::visible(it.1)))
            ));
        }
        let case = |&(test, name): &(&UnitTest, &String)| {
            let closeness =
                |key: &Spanned<String>| Some((end_in(name, key.get_ref())?, key.get_ref().len()));
            let stated = keys
                .points
                .iter()
                .filter_map(|(key, it)| Some((closeness(key)?, it.0)));
            let weight = stated
                .max_by_key(|it| it.0)
                .map(|it| it.1)
                .or(test.weight)
                .or(default);
            let mut case = Case::new(name, PathBuf::new(), Comparison::default());
            case.args = vec![test.file.clone(), test.selector.clone(), test.name.clone()];
            case.full_feedback = keys.public.iter().any(|it| closeness(it).is_some());
            (
                case,
                CaseOptions {
                    weight,
                    generate: None,
                },
            )
        };
        let mut cases = Vec::from_iter(enabled.iter().map(case));
        let is_secret = |case: &Case| !case.full_feedback && !self.options.reveal_tests;
        if keys.framework == Framework::Command
            && !keys.public.is_empty()
            && cases.iter().any(|it| is_secret(&it.0))
        {
            warn("`public` is not used, since a command's message can quote any test: `reveal_tests = true` shows them all".into());
            cases.iter_mut().for_each(|it| it.0.full_feedback = false);
        }
        let is_public = |name: &String| {
            let named = |key: &Spanned<String>| end_in(name, key.get_ref()).is_some();
            self.options.reveal_tests
                || (keys.framework != Framework::Command && keys.public.iter().any(named))
        };
        let (mut files, mut secret) = (BTreeSet::new(), BTreeSet::new());
        for (test, name) in list.tests.iter().zip(&names) {
            let homes = self.homes(test);
            // A disabled test is as secret as the others of its problem.
            if !is_public(name) && (!test.is_disabled || cases.iter().any(|it| is_secret(&it.0))) {
                secret.extend(homes.clone());
            }
            files.extend(homes);
        }
        let (shown, mut withheld): (Vec<_>, Vec<_>) =
            (list.tests.iter().zip(&names)).partition(|it| is_public(it.1));
        // The sets of a parametrised test share their source.
        withheld.retain(|it| shown.iter().all(|other| other.0.name != it.0.name));
        let withheld = Vec::from_iter(withheld.iter().map(|it| it.0));
        let homes = Vec::from_iter(shown.iter().flat_map(|it| self.homes(it.0)));
        let data = match self.options.reveal_tests {
            true => Vec::new(),
            false => secret_data(&self.data, &self.sources, &homes, &withheld),
        };
        add_cases(
            problem,
            cases,
            &all_keys,
            &self.file,
            &self.options,
            None,
            warn,
        )?;

        let runner = problem
            .language_policy
            .test_runner
            .as_mut()
            .expect("it has unit tests");
        runner.public_files = files.difference(&secret).cloned().collect();
        runner.secret_data = data;
        runner.test_files = files.into_iter().collect();
        runner.list = Some(Arc::new(list));
        Ok(())
    }

    /// The file that a test runs from, and any that it may be inherited from.
    fn homes(&self, test: &UnitTest) -> Vec<PathBuf> {
        let defining = (self.sources.iter()).filter(|it| it.span(&test.name).is_some());
        let defining = Vec::from_iter(defining.map(|it| &it.name));
        let files = match defining.contains(&&test.file) {
            true => vec![&test.file],
            false => [defining, vec![&test.file]].concat(),
        };
        let named = files.into_iter().filter(|it| !it.is_empty());
        named.map(PathBuf::from).collect()
    }

    /// These frameworks list some tests by name, or in no order. A reader expects that of the source.
    fn sort(&self, tests: &mut [UnitTest], framework: Framework) {
        if tests.iter().all(|it| !it.file.is_empty())
            && matches!(
                framework,
                Framework::Unittest | Framework::Pytest | Framework::Junit | Framework::Cargo
            )
        {
            tests.sort_by_cached_key(|test| {
                let source = self.sources.iter().find(|it| it.name == test.file);
                let start = |name| source.and_then(|it| it.span(name)).map(|it| it.start);
                let class = test.name.rsplit_once('.').map_or("", |it| it.0);
                let own = start(&test.name).unwrap_or(usize::MAX);
                (test.file.clone(), start(class).unwrap_or(own), own)
            });
        }
    }

    fn check_names(&self, names: &[String], keys: &UnitTestKeys) -> Result<(), LoadError> {
        for key in keys.points.keys().chain(&keys.public) {
            let name = key.get_ref();
            let is_test = |case: &&String| {
                end_in(case, name)
                    .is_some_and(|end| end == case.len() || case[end..].starts_with('#'))
            };
            let is_around = |case: &&String| end_in(case, name).is_some() && !is_test(case);
            let cause = match (names.iter().find(is_test), names.iter().find(is_around)) {
                (None, None) => {
                    let parts = names.iter().flat_map(|it| it.split(SEPARATORS));
                    let parts: BTreeSet<&str> = parts.filter(|it| !it.is_empty()).collect();
                    format!("no test is called `{name}`; {}", suggestion(name, parts))
                }
                (Some(test), Some(other)) => {
                    format!(
                        "`{name}` is both the test {test} and what holds {other}: write more of the name"
                    )
                }
                _ => continue,
            };
            return Err(self.file.error(key, cause));
        }
        Ok(())
    }
}

/// With nothing handed in, a command may get to none of its tests. Those in `points` are then the list.
fn take_stated_names(tests: &mut Vec<UnitTest>, keys: &UnitTestKeys) {
    let mut stated = Vec::from_iter(keys.points.keys());
    stated.sort_by_key(|it| it.span().start);
    if stated.iter().any(|name| {
        tests
            .iter()
            .all(|it| end_in(&it.name, name.get_ref()).is_none())
    }) {
        let test = |key: &&Spanned<String>| {
            let numbered = key
                .get_ref()
                .rsplit_once('#')
                .filter(|it| it.1.parse::<u32>().is_ok_and(|it| it > 0));
            let (name, number) = numbered.unwrap_or((key.get_ref(), "1"));
            UnitTest {
                name: name.into(),
                selector: format!("{name}#{number}"),
                ..UnitTest::default()
            }
        };
        *tests = stated.iter().map(test).collect();
    }
}

/// Tests that share a name are numbered.
fn case_names(tests: &[UnitTest]) -> Vec<String> {
    let (mut totals, mut counts) = (HashMap::<_, usize>::new(), HashMap::<_, usize>::new());
    tests
        .iter()
        .for_each(|it| *totals.entry(&it.name).or_default() += 1);
    let mut names = Vec::new();
    for UnitTest { name, .. } in tests {
        let count = counts.entry(name).and_modify(|it| *it += 1).or_insert(1);
        names.push(if totals[name] == 1 {
            name.clone()
        } else {
            format!("{name}#{count}")
        });
    }
    names
}

/// Where `name` ends in the case's name, if it is a run of that name's whole parts.
fn end_in(case: &str, name: &str) -> Option<usize> {
    let is_whole = |&(start, _): &(usize, &str)| {
        let (before, after) = (&case[..start], &case[start + name.len()..]);
        (before.is_empty() || before.ends_with(SEPARATORS))
            && (after.is_empty() || after.starts_with(SEPARATORS))
    };
    let (start, _) = case.rmatch_indices(name).find(is_whole)?;
    Some(start + name.len()).filter(|_| !name.is_empty())
}
