//! Finds the problems of a contest.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::settings::Settings;
use super::{detect, native, problem_name, variants, zipped};
use crate::input::LoadError;
use crate::input::files::{paths_in, read_start};
use crate::input::names::{folded, folder_name, shortened, shown, stem_of, suggestion, text_of};
use crate::model::Problem;

/// Sorted by id.
pub fn problems(
    root: &Path,
    settings: &Settings,
    warnings: &mut Vec<String>,
) -> Result<Vec<Problem>, LoadError> {
    problems_for(&[], root, settings, warnings)
}

/// As [`problems`], but one that is not `wanted` and cannot be loaded is a warning, and stands in
/// the list without cases. Its earlier results can then be kept, as out of date.
pub fn problems_for(
    wanted: &[String],
    root: &Path,
    settings: &Settings,
    warnings: &mut Vec<String>,
) -> Result<Vec<Problem>, LoadError> {
    let wanted: HashSet<String> = wanted.iter().map(|name| folded(name)).collect();
    let load = |(dir, error): (PathBuf, Option<LoadError>)| {
        let loaded = error.map_or_else(|| problem(&dir, settings, warnings), Err);
        let id = id_of(&dir);
        if wanted.is_empty() || wanted.contains(&folded(&id)) {
            return loaded;
        }
        Ok(loaded
            .and_then(with_readable_tests)
            .unwrap_or_else(|error| {
                warnings.push(format!(
                    "problem {} cannot be loaded, so its results are pending: {error}",
                    shown(&id)
                ));
                native::empty_problem(&dir.with_file_name(&id), &settings.defaults, settings)
            }))
    };
    listing(root)?.into_iter().map(load).collect()
}

fn with_readable_tests(problem: Problem) -> Result<Problem, LoadError> {
    for case in &problem.cases {
        for path in case.answer.iter().chain(case.input_file()) {
            read_start(path, 0).map_err(|error| LoadError::new(path, error))?;
        }
    }
    Ok(problem)
}

/// Folders and zips, sorted by id; there is at least one.
pub fn problem_folders(root: &Path) -> Result<Vec<PathBuf>, LoadError> {
    let folders = listing(root)?.into_iter();
    folders
        .map(|(dir, error)| error.map_or(Ok(dir), Err))
        .collect()
}

/// What [`problem`] can load at a path: one problem's folder, its zip, or a folder of those.
pub fn problems_at(path: &Path) -> Result<Vec<PathBuf>, LoadError> {
    std::fs::metadata(path).map_err(|error| LoadError::new(path, error))?;
    let is_problem = |path: &Path| zipped::is_zip(path) || detect::is_problem(path);
    if is_problem(path) {
        return Ok(vec![path.to_owned()]);
    }
    let dirs = [path.to_owned(), path.join("problems")];
    for dir in dirs.iter().filter(|it| it.is_dir()) {
        let found = candidates(dir, is_problem)?;
        if !found.is_empty() {
            return Ok(found);
        }
    }
    let cause = "no problem here: expected a folder with a problem.toml, problem.yaml, problem.xml \
         or task.yaml, a zip of one, or a folder of those";
    Err(LoadError::new(path, cause))
}

fn id_of(path: &Path) -> String {
    match zipped::is_zip(path) {
        true => stem_of(path),
        false => folder_name(path),
    }
}

/// Sorted by id. A zip is passed over where it has been unzipped beside itself.
fn candidates(dir: &Path, is_wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>, LoadError> {
    let mut paths = paths_in(dir)?;
    paths.retain(|it| is_wanted(it) && !(zipped::is_zip(it) && it.with_extension("").is_dir()));
    paths.sort_by_cached_key(|path| id_of(path));
    Ok(paths)
}

/// Each problem's folder or zip, with the reason if it is not there.
fn listing(root: &Path) -> Result<Vec<(PathBuf, Option<LoadError>)>, LoadError> {
    let dir = root.join("problems");
    let is_dangling = |path: &Path| path.is_symlink() && !path.exists();
    let is_wanted = |path: &Path| path.is_dir() || zipped::is_zip(path) || is_dangling(path);
    let mut ids = BTreeMap::new();
    let mut problems = Vec::new();
    for path in candidates(&dir, is_wanted)? {
        let id = id_of(&path);
        if let Some(other) = ids.insert(folded(&id), id.clone()) {
            let cause = match other == id {
                true => format!("another zip is called {other} too: keep one"),
                false => format!("its name differs from {other} only in letter case: rename one"),
            };
            return Err(LoadError::new(&path, cause));
        }
        let error = is_dangling(&path).then(|| LoadError::new(&path, "this link leads nowhere"));
        problems.push((path, error));
    }
    if problems.is_empty() {
        let cause = "no problems: each is a folder in here";
        return Err(LoadError::new(&dir, cause));
    }
    Ok(problems)
}

/// `path` is a folder in any format, or a zip of one.
pub fn problem(
    path: &Path,
    settings: &Settings,
    warnings: &mut Vec<String>,
) -> Result<Problem, LoadError> {
    let id = shown(id_of(path));
    let mut seen = HashSet::new();
    let mut warn = |warning: String| {
        let warning = shortened(format!("problem {id}: {warning}"));
        if seen.insert(warning.clone()) {
            warnings.push(warning);
        }
    };
    let dir = match zipped::is_zip(path) {
        true => zipped::unpacked(path)?,
        false => path.to_owned(),
    };
    let mut problem = detect::load(&dir, settings, &mut warn)?;
    variants::fall_back(
        &mut problem,
        &settings.languages,
        variants::is_installed,
        &mut warn,
    );
    (problem.language_policy.languages).get_or_insert_with(|| settings.languages.clone());
    Ok(problem)
}

/// Matches without regard to letter case. The error suggests the nearest id.
pub fn problem_named<'a>(name: &str, problems: &'a [Problem]) -> Result<&'a Problem, String> {
    named(name, problems, |problem| problem.id.clone())
}

/// As [`problem_named`], for looking up many names.
pub struct ProblemIndex<'a> {
    pub problems: &'a [Problem],
    by_folded_id: HashMap<String, &'a Problem>,
    /// Indices, by the key of an id or a title.
    by_key: HashMap<String, Vec<usize>>,
}

/// What the name of a file or a folder says.
pub enum Match<'a> {
    Exact(&'a Problem),
    /// The problems that it may mean, if any.
    Near(Vec<&'a Problem>),
}

impl<'a> Match<'a> {
    pub fn problem(&self) -> Option<&'a Problem> {
        match self {
            Self::Exact(problem) => Some(problem),
            Self::Near(some) => some.first().copied().filter(|_| some.len() == 1),
        }
    }
}

impl<'a> ProblemIndex<'a> {
    pub fn new(problems: &'a [Problem]) -> Self {
        let by_folded_id = problems.iter().map(|it| (folded(&it.id), it)).collect();
        let mut by_key: HashMap<_, Vec<_>> = HashMap::new();
        for (index, problem) in problems.iter().enumerate() {
            by_key
                .entry(problem_name::key(&problem.id))
                .or_default()
                .push(index);
        }
        let ids: HashSet<String> = by_key.keys().cloned().collect();
        for (index, problem) in problems.iter().enumerate() {
            let key = problem_name::key(&problem.title);
            if !ids.contains(&key) {
                by_key.entry(key).or_default().push(index);
            }
        }
        Self {
            problems,
            by_folded_id,
            by_key,
        }
    }

    pub fn get(&self, name: &str) -> Option<&'a Problem> {
        self.by_folded_id.get(&folded(name)).copied()
    }

    pub fn only(&self) -> Option<&'a Problem> {
        self.problems.first().filter(|_| self.problems.len() == 1)
    }

    /// The problem that a file or a folder is named after.
    pub fn of_file(&self, path: &Path) -> Option<&'a Problem> {
        self.matching(path).problem()
    }

    pub fn matching(&self, path: &Path) -> Match<'a> {
        let whole = text_of(path.file_name().unwrap_or_default());
        let Some(stem) = program_name(path) else {
            return Match::Near(Vec::new());
        };
        if let Some(problem) = [&whole, &stem].iter().find_map(|it| self.get(it.trim())) {
            return Match::Exact(problem);
        }
        let with_key = |key: &str| self.by_key.get(key).cloned().unwrap_or_default();
        let meant = problem_name::meant(&stem, with_key).into_iter();
        Match::Near(meant.map(|it| &self.problems[it]).collect())
    }

    pub fn named(&self, name: &str) -> Result<&'a Problem, String> {
        self.get(name)
            .map_or_else(|| problem_named(name, self.problems), Ok)
    }
}

/// As [`problem_named`], for problems that are not loaded.
pub fn problem_folder_named<'a>(name: &str, dirs: &'a [PathBuf]) -> Result<&'a PathBuf, String> {
    named(name, dirs, |dir| id_of(dir))
}

/// The one of these problems that a file's name plainly means.
pub fn problem_folder_meant<'a>(file: &Path, dirs: &'a [PathBuf]) -> Option<&'a PathBuf> {
    let has = |key: &str| {
        Vec::from_iter(
            dirs.iter()
                .filter(|it| problem_name::key(&id_of(it)) == key),
        )
    };
    let meant = problem_name::meant(&program_name(file)?, has);
    meant.first().copied().filter(|_| meant.len() == 1)
}

/// `None` for a compiler's default, which does not mean problem A.
fn program_name(path: &Path) -> Option<String> {
    (!path.ends_with("a.out")).then(|| stem_of(path))
}

fn named<'a, T>(name: &str, problems: &'a [T], id: fn(&T) -> String) -> Result<&'a T, String> {
    let ids: Vec<String> = problems.iter().map(id).collect();
    let found = ids.iter().position(|id| folded(id) == folded(name));
    found.map(|index| &problems[index]).ok_or_else(|| {
        let advice = suggestion(name, ids.iter().map(String::as_str));
        format!("no problem is called `{}`; {advice}", shown(name))
    })
}
