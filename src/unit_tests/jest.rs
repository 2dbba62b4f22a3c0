//! Jest.

use std::path::{Path, PathBuf};

use super::adapter::{Adapter, Suite, TestFolder, runner_files, text_of_file};
use super::records::Records;
use super::{Ended, Listing, Wanted};
use crate::error::Result;
use crate::input::names::{folder_name, text_of};
use crate::language::javascript;
use crate::model::{Content, Digest, Language, ProgramFile, TEST_RUNNER_FOLDER, TestList};
use crate::run::{Run, Worker};

const PACKAGES: &str = "node_modules";
const MANIFEST: &str = "package.json";

pub struct Jest;

impl Adapter for Jest {
    fn language_ids(&self) -> &'static [&'static str] {
        &[javascript::ID]
    }

    fn is_support(&self, name: &Path) -> bool {
        let name = folder_name(name);
        name == MANIFEST
            || ["jest.config.", "babel.config.", ".babelrc"]
                .iter()
                .any(|it| name.starts_with(it))
    }

    fn arrange(&self, files: &mut Vec<ProgramFile>, _: &Language) -> bool {
        let is_loaded = |name: &Path| {
            name.iter().any(|it| {
                [PACKAGES, "__mocks__", "__snapshots__"]
                    .map(Some)
                    .contains(&it.to_str())
            })
        };
        files.retain(|it| !self.is_support(&it.name) && !is_loaded(&it.name));
        false
    }

    fn suite(&self, folder: &TestFolder) -> Suite {
        let mut runner = runner_files!("jest/":
            "main.cjs", "job.cjs", "steps.cjs", "runner.cjs", "sequencer.cjs", "reporter.cjs",
            "guard.cjs", "files.cjs", "stand_in.cjs"
        );
        let (mut language, mut settings) = (folder.language.clone(), Records::default());
        // Jest parses the sources itself, and they may be in a dialect that Node.js does not know.
        language.compile.clear();
        if let Some(packages) = packages(folder.dir) {
            let path = language.environment.entry("NODE_PATH".into());
            path.or_insert_with(|| text_of(&packages));
            // With these, stored results are made again once other versions are installed.
            for name in ["jest/package.json", ".package-lock.json"] {
                let text = std::fs::read(packages.join(name)).unwrap_or_default();
                settings.add(&["installed", &Digest::of_bytes(&text).to_string()]);
            }
            language.installation.readable.push(packages);
        }
        let manifest = folder
            .files
            .iter()
            .find(|it| it.name == Path::new(MANIFEST));
        let manifest = manifest
            .and_then(|it| serde_json::from_str::<serde_json::Value>(&text_of_file(it)).ok());
        if manifest.is_some_and(|it| it["type"] == "module") {
            language.run.splice(
                1..1,
                ["--experimental-vm-modules", "--no-warnings"].map(String::from),
            );
        }
        // Hidden files are no part of a program otherwise.
        let hidden = [".babelrc", ".babelrc.json"]
            .into_iter()
            .filter(|it| folder.dir.join(it).is_file());
        runner.extend(hidden.map(|name| ProgramFile {
            name: name.into(),
            content: Content::OnDisk(folder.dir.join(name)),
            included: true,
        }));
        settings.flag("run_disabled", folder.run_disabled);
        settings.jury_files(folder.files);
        runner.push(settings.settings_file());
        Suite {
            language,
            runner,
            entry: Some(format!("{TEST_RUNNER_FOLDER}/main.cjs")),
            reserved: Vec::new(),
        }
    }

    fn list(&self, worker: &mut Worker, run: &Run, listing: &Listing) -> Result<TestList> {
        Records::default().list(worker, run, listing, false)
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
        let mut records = Records::default();
        records.hidden_files(run);
        records.run(worker, run, tests, list, false)
    }
}

/// The folder of packages that has Jest: the one that Node.js would find, or else that of the
/// command `jest`.
fn packages(dir: &Path) -> Option<PathBuf> {
    let has_jest = |it: &PathBuf| it.join("jest").join(MANIFEST).is_file();
    let dir = dir.canonicalize().ok()?;
    let near = dir.ancestors().map(|it| it.join(PACKAGES)).find(has_jest);
    let installed = || {
        let command = which::which("jest").ok()?.canonicalize().ok()?;
        command.ancestors().map(Path::to_owned).find(has_jest)
    };
    near.or_else(installed)?.canonicalize().ok()
}
