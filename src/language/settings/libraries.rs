//! The keys that give a language third-party libraries: `venv`, `classpath` and `crates`.

use std::path::{Path, PathBuf};

use toml::Spanned;

use crate::input::LoadError;
use crate::input::files::paths_in;
use crate::input::names::{extension_of, shown};
use crate::input::toml_file::TomlFile;
use crate::language::rust;
use crate::model::{Crates, Language};

pub fn venv(
    written: &Spanned<PathBuf>,
    root: &Path,
    language: &Language,
    file: &TomlFile,
) -> Result<PathBuf, LoadError> {
    let interpreter = language.run.first().and_then(|it| it.rsplit('/').next());
    if !interpreter.is_some_and(|name| name.starts_with("py")) {
        return Err(file.error(written, "`venv` is for a language that Python runs"));
    }
    // Every program may read this folder, so it must not be just any.
    let found = root.join(written.get_ref()).canonicalize().ok();
    found
        .filter(|it| it.join("pyvenv.cfg").is_file())
        .ok_or_else(|| {
            let path = shown(written.get_ref());
            let cause =
                format!("{path} is no virtual environment: make one with `python3 -m venv`");
            file.error(written, cause)
        })
}

pub fn crates(
    written: &Spanned<PathBuf>,
    root: &Path,
    language: &Language,
    file: &TomlFile,
) -> Result<Crates, LoadError> {
    if !rust::calls_rustc(&language.compile) {
        return Err(file.error(written, "`crates` is for a language that rustc compiles"));
    }
    rust::crates::vendored(&root.join(written.get_ref()))
        .map_err(|cause| file.error(written, format!("{} {cause}", shown(written.get_ref()))))
}

/// What an entry of `classpath` names. A folder stands for the jars in it.
pub fn jars_at(path: &Path) -> Result<Vec<PathBuf>, LoadError> {
    let mut paths = match path.is_dir() {
        true => paths_in(path)?,
        false => vec![path.to_owned()],
    };
    paths.retain(|it| extension_of(it) == "jar" && it.is_file());
    Ok(paths)
}

pub fn jars(
    written: &[Spanned<PathBuf>],
    root: &Path,
    language: &Language,
    file: &TomlFile,
) -> Result<Vec<PathBuf>, LoadError> {
    let mut all = Vec::new();
    for entry in written {
        if !language.uses("{classpath}") {
            let cause = format!("no command of {} has `{{classpath}}`", language.id);
            return Err(file.error(entry, cause));
        }
        let jars = jars_at(&root.join(entry.get_ref()))?;
        let jars: Vec<_> = jars
            .iter()
            .filter_map(|jar| jar.canonicalize().ok())
            .collect();
        if jars.is_empty() {
            let path = shown(entry.get_ref());
            return Err(file.error(entry, format!("{path} is no jar, nor a folder with jars")));
        }
        all.extend(jars);
    }
    Ok(all)
}
