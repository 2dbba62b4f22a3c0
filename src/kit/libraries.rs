//! The libraries that settings name by a path. A kit holds its own copies, so it works anywhere.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::error::{Error, Result};
use crate::input::files::{paths_in, walk};
use crate::input::names::{extension_of, folder_name, stem_of, text_of};
use crate::language::settings::libraries::jars_at;

pub const REQUIREMENTS: &str = "requirements.txt";
const FOLDER: &str = "libraries";

#[derive(Default)]
pub struct Libraries {
    /// By their paths from the folder of the settings.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    pub had_venv: bool,
}

/// Makes the `settings` that were read from `dir` name the copies. A virtual environment works only
/// where it was made, so the list of its packages takes its place.
pub fn take(settings: &mut Table, dir: &Path) -> Result<Libraries> {
    let (mut libraries, mut packages) = (Libraries::default(), BTreeSet::new());
    let languages = settings.get_mut("languages").and_then(Value::as_table_mut);
    for (id, keys) in languages.into_iter().flatten() {
        let Some(keys) = keys.as_table_mut() else {
            continue;
        };
        let source = |value: &Value| dir.join(value.as_str().unwrap_or_default());
        let target = Path::new(FOLDER).join(id);
        if let Some(venv) = keys.remove("venv") {
            packages.extend(installed_packages(&source(&venv)));
            libraries.had_venv = true;
        }
        if let Some(crates) = keys.get_mut("crates") {
            *crates = libraries.copy_crates(&source(crates), &target.join("crates"))?;
        }
        let classpath = keys.get_mut("classpath").and_then(Value::as_array_mut);
        // Two entries may hold jars of one name, and their order matters.
        for (entry, number) in classpath.into_iter().flatten().zip(1..) {
            *entry = libraries.copy_jars(&source(entry), &target.join(number.to_string()))?;
        }
    }
    if libraries.had_venv {
        let list = String::from_iter(packages);
        libraries.files.push((REQUIREMENTS.into(), list.into()));
    }
    Ok(libraries)
}

impl Libraries {
    fn copy_crates(&mut self, project: &Path, target: &Path) -> Result<Value> {
        let is_local = |it: &Path| {
            ["target", ".git"]
                .iter()
                .any(|name| it == project.join(name))
        };
        for file in walk(project, is_local)
            .flatten()
            .filter(|it| it.file_type().is_file())
        {
            self.copy(file.path(), target.join(file.relative_path()))?;
        }
        Ok(text_of(target).into())
    }

    fn copy_jars(&mut self, source: &Path, target: &Path) -> Result<Value> {
        for jar in &jars_at(source).map_err(|it| Error::Input(it.to_string()))? {
            self.copy(jar, target.join(folder_name(jar)))?;
        }
        Ok(text_of(target).into())
    }

    fn copy(&mut self, source: &Path, target: PathBuf) -> Result<()> {
        let unreadable = |cause| Error::Input(format!("{}: {cause}", source.display()));
        self.files
            .push((target, fs::read(source).map_err(unreadable)?));
        Ok(())
    }
}

/// As lines for pip. Each package has a folder called `NAME-VERSION.dist-info`.
fn installed_packages(venv: &Path) -> impl Iterator<Item = String> + use<> {
    let versions = paths_in(&venv.join("lib")).into_iter().flatten();
    let paths = versions.flat_map(|it| paths_in(&it.join("site-packages")).unwrap_or_default());
    paths
        .filter(|it| extension_of(it) == "dist-info")
        .filter_map(|it| {
            let stem = stem_of(&it);
            let (name, version) = stem.split_once('-')?;
            (!["pip", "setuptools"].contains(&name)).then(|| format!("{name}=={version}\n"))
        })
}
