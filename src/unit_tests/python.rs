//! unittest and pytest.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::adapter::{Adapter, Suite, TestFolder, runner_files};
use super::records::Records;
use super::{Ended, Listing, TestSource, Wanted};
use crate::error::Result;
use crate::input::names::{extension_of, folded, folder_name, stem_of, text_of};
use crate::language::python;
use crate::model::{Language, ProgramFile, TEST_RUNNER_FOLDER, TestList};
use crate::run::{Executable, Run, Worker};

const SETTINGS_FILES: [&str; 5] = [
    "pytest.ini",
    "pytest.toml",
    "pyproject.toml",
    "tox.ini",
    "setup.cfg",
];

/// What Python or a test framework would load without being asked.
const HOOKS: [&str; 6] = [
    "conftest.py",
    "sitecustomize.py",
    "usercustomize.py",
    "unittest.py",
    "pytest.py",
    "gradescope_utils.py",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Python {
    Unittest,
    Pytest,
}

impl Adapter for Python {
    fn language_ids(&self) -> &'static [&'static str] {
        &[python::ID]
    }

    fn expected_files(&self, problem_id: &str, reference: &[TestSource]) -> Vec<PathBuf> {
        match reference
            .iter()
            .all(|it| folded(&it.name) == "reference.py")
        {
            true => vec![format!("{}.py", problem_id.replace(['-', ' '], "_")).into()],
            false => reference.iter().map(|it| PathBuf::from(&it.name)).collect(),
        }
    }

    fn is_support(&self, name: &Path) -> bool {
        SETTINGS_FILES.contains(&&*folder_name(name))
    }

    fn arrange(&self, files: &mut Vec<ProgramFile>, _: &Language) -> bool {
        files.retain(|it| !is_hook(&it.name));
        false
    }

    fn suite(&self, folder: &TestFolder) -> Suite {
        let top = |path: &Path| path.iter().next().map(|it| stem_of(it.as_ref()));
        let of_jury: HashSet<String> = folder.files.iter().filter_map(|it| top(&it.name)).collect();
        let imports = |module: &str| {
            let mut imports = folder.sources.iter().flat_map(|it| &it.outline.imports);
            imports.any(|it| it.path.split('/').next() == Some(module)) && !of_jury.contains(module)
        };
        let mut runner = runner_files!("python/":
            "judge_main.py", "judge_job.py", "judge_guard.py", "judge_report.py", "judge_imports.py",
            "judge_process.py", "judge_state.py", "judge_framework.py", "judge_run.py", "judge_list.py",
            "judge_compile.py", "judge_stand_in.py", "judge_typos.py"
        );
        let (name, own) = match self {
            Self::Pytest => ("pytest", runner_files!("python/": "judge_pytest.py")),
            Self::Unittest => ("unittest", runner_files!("python/": "judge_unittest.py")),
        };
        let mut settings = Records::default();
        settings.add(&["framework", name]);
        settings.flag("gradescope", imports("gradescope_utils"));
        settings.flag("run_disabled", folder.run_disabled);
        settings.jury_files(folder.files);
        for module in folder
            .expected
            .iter()
            .filter_map(|it| top(it))
            .filter(|it| imports(it))
        {
            settings.add(&["module", &module]);
        }
        runner.extend(own.into_iter().chain([settings.settings_file()]));

        // A module of the submission's would win over a folder of tests without `__init__.py`.
        let names = folder.sources.iter().map(|it| Path::new(&it.name));
        let is_test =
            |it: &&Path| stem_of(it).starts_with("test") || stem_of(it).ends_with("_test");
        let folders = names
            .filter(is_test)
            .filter_map(|it| it.parent()?.iter().next());
        let reserved = folders.flat_map(|it| [it.into(), format!("{}.py", text_of(it)).into()]);
        Suite {
            // A syntax error then costs only the tests that import its file.
            language: Language {
                compile: Vec::new(),
                ..folder.language.clone()
            },
            runner,
            entry: Some(format!("{TEST_RUNNER_FOLDER}/judge_main.py")),
            reserved: reserved.collect(),
        }
    }

    fn list(&self, worker: &mut Worker, run: &Run, listing: &Listing) -> Result<TestList> {
        Records::default().list(worker, run, listing, true)
    }

    /// pytest reads a file of doctests itself.
    fn hiding_tests(&self, program: &Executable, tests: &[&Path]) -> Executable {
        let language = program.runtime.language();
        program.hiding(|file| {
            tests.contains(&&*file.name) && language.is_some_and(|it| it.is_source(&file.name))
        })
    }

    fn starts_once(&self) -> bool {
        true
    }

    fn run(
        &self,
        worker: &mut Worker,
        run: &Run,
        tests: &[Wanted],
        list: &TestList,
    ) -> Result<Vec<(usize, Ended)>> {
        Records::default().run(worker, run, tests, list, true)
    }
}

fn is_hook(name: &Path) -> bool {
    let top = Path::new(name.iter().next().unwrap_or_default());
    let is_it = |it: &&str| name.ends_with(it) || format!("{}.py", stem_of(top)) == *it;
    name == Path::new("__init__.py")
        || HOOKS.iter().chain(&SETTINGS_FILES).any(is_it)
        // These announce plugins, and a compiled module wins over a source of the same name.
        || ["dist-info", "egg-info", "so"].contains(&&*extension_of(top))
}
