//! Finds what lies under `submissions/`.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::hand_ins::HandIn;
use crate::formats::problems::ProblemIndex;
use crate::input::LoadError;
use crate::input::files::{entries, paths_in};
use crate::input::names::{extension_of, relative, shown, some_of, text_of};
use crate::language::is_build_product;
use crate::model::{Contest, InvalidSubmission, Problem, Program, Submission};
use crate::program::{contestants_program, missing_driver};

pub const SUBMISSIONS_DIR: &str = "submissions";

/// Each contestant's folder, by id.
pub type Folders = BTreeMap<String, PathBuf>;

/// A file or folder directly inside a contestant's folder.
#[derive(Debug, Clone)]
pub struct SubmittedPath {
    pub contestant: String,
    /// The contestant's folder, which no link may leave.
    pub contestant_dir: PathBuf,
    pub path: PathBuf,
    /// The id of the problem that it is named after.
    pub problem: Option<String>,
}

impl SubmittedPath {
    pub fn program(
        &self,
        contest: &Contest,
        problem: &Problem,
    ) -> Result<Program, InvalidSubmission> {
        contestants_program(
            &self.path,
            &self.contestant_dir,
            problem,
            &contest.languages,
        )
    }
}

pub fn folders(root: &Path, warnings: &mut Vec<String>) -> Result<Folders, LoadError> {
    let mut folders = Folders::new();
    for folder in entries(&root.join(SUBMISSIONS_DIR))? {
        let (dir, id) = (folder.path(), text_of(folder.file_name()));
        let mut skip = |why: &str| warnings.push(not_judged(root, dir, why));
        if folder.path_is_symlink() {
            skip("it is a link, and could lead to someone else's files");
        } else if !folder.file_type().is_dir() {
            if extension_of(dir) != "md" {
                skip("it is not in a contestant's folder");
            }
        } else if let std::collections::btree_map::Entry::Vacant(place) = folders.entry(id) {
            place.insert(dir.to_owned());
        } else {
            skip("its name is not UTF-8, and reads like that of another folder: rename it");
        }
    }
    Ok(folders)
}

/// What is in a contestant's folder, sorted, without what was built from a source beside it.
pub fn entries_in(dir: &Path) -> Result<Vec<PathBuf>, LoadError> {
    if dir.is_symlink() {
        return Ok(Vec::new());
    }
    let (products, mut paths): (Vec<_>, Vec<_>) = paths_in(dir)?
        .into_iter()
        .partition(|it| is_build_product(it));
    let stems: HashSet<_> = paths
        .iter()
        .map(|it| it.file_stem().map(ToOwned::to_owned))
        .collect();
    let is_lone = |it: &PathBuf| !stems.contains(&it.file_stem().map(ToOwned::to_owned));
    paths.extend(products.into_iter().filter(is_lone));
    paths.sort();
    Ok(paths)
}

/// A folder that cannot be read may hold any problem. Reading each fails, which is a judge error.
pub fn possible_entries(contest: &Contest, dir: &Path) -> Vec<PathBuf> {
    contest.problems.iter().map(|it| dir.join(&it.id)).collect()
}

pub fn all_entries(contest: &Contest, folders: &Folders) -> Vec<SubmittedPath> {
    let problems = ProblemIndex::new(&contest.problems);
    let mut all = Vec::new();
    for (id, dir) in folders {
        let paths = entries_in(dir).unwrap_or_else(|_| possible_entries(contest, dir));
        all.extend(paths.into_iter().map(|path| SubmittedPath {
            contestant: id.clone(),
            contestant_dir: dir.clone(),
            problem: problems.of_file(&path).map(|it| it.id.clone()),
            path,
        }));
    }
    all
}

/// One warning for each problem and language that is judged without the driver that others get.
pub fn warn_of_missing_drivers(contest: &Contest, warnings: &mut Vec<String>) {
    let mut paths: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for submission in &contest.submissions {
        if let Ok(program) = &submission.program {
            let key = (&submission.problem, program.kind.language_id());
            paths.entry(key).or_default().push(submission.path.clone());
        }
    }
    let problems = ProblemIndex::new(&contest.problems);
    for ((id, language), paths) in paths {
        if let Some(problem) = problems.get(id)
            && let Some(cause) = missing_driver(language, problem, &contest.languages)
        {
            let (id, paths) = (shown(id), some_of(&paths));
            warnings.push(format!(
                "problem {id}: {cause}; judged without one: {paths}"
            ));
        }
    }
}

pub fn not_judged(root: &Path, path: &Path, why: &str) -> String {
    format!("{} is not judged: {why}", shown(relative(root, path)))
}

pub fn submission(contest: &Contest, contestant: &str, hand_in: HandIn) -> Submission {
    Submission {
        contestant: contestant.to_owned(),
        problem: hand_in.problem.id.clone(),
        path: relative(&contest.root, &hand_in.path),
        time: None,
        submitted_at: None,
        flagged_late: false,
        unrecorded: false,
        date_only: false,
        offset_unknown_on: None,
        program: hand_in.program,
    }
}

/// One warning for each problem at which a contestant has several attempts that no row lists.
pub fn warn_of_several(by_name: &[Submission], warnings: &mut Vec<String>) {
    for attempts in by_name.chunk_by(same_problem).filter(|it| it.len() > 1) {
        let paths: Vec<String> = attempts.iter().map(|it| it.path.clone()).collect();
        warnings.push(format!(
            "{} has {} submissions for {}, each judged as an attempt: {}",
            shown(&attempts[0].contestant),
            paths.len(),
            shown(&attempts[0].problem),
            some_of(&paths)
        ));
    }
}

pub fn same_problem(left: &Submission, right: &Submission) -> bool {
    left.contestant == right.contestant && left.problem == right.problem
}

/// By contestant, problem and time. Those with one time keep their order; those with none go by path.
pub fn sort(submissions: &mut [Submission]) {
    fn key(one: &Submission) -> impl Ord {
        let time = (one.submitted_at, one.time);
        let path = (time == (None, None)).then_some(&one.path);
        (&one.contestant, &one.problem, time, path)
    }
    submissions.sort_by(|left, right| key(left).cmp(&key(right)));
}
