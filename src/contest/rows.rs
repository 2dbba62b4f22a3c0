//! Finds the contestant, problem and file that a row of `submissions.csv` names.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use super::hand_ins::why_no_program;
use super::roster::Ids;
use super::submissions::{SUBMISSIONS_DIR, SubmittedPath};
use crate::formats::problems::{Match, ProblemIndex};
use crate::input::files::paths_in;
use crate::input::names::{folded, folder_name, relative};
use crate::model::{Contest, Contestant, Problem};

pub struct RowResolver<'a> {
    contest: &'a Contest,
    contestants: &'a [Contestant],
    pub problems: ProblemIndex<'a>,
    ids: Ids<'a>,
    ids_by_name: HashMap<String, Vec<&'a str>>,
    entries: HashMap<&'a str, Vec<&'a SubmittedPath>>,
}

impl<'a> RowResolver<'a> {
    pub fn new(
        contest: &'a Contest,
        contestants: &'a [Contestant],
        entries: &'a [SubmittedPath],
    ) -> Self {
        let (mut ids_by_name, mut own) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for Contestant { id, name, .. } in contestants {
            ids_by_name.entry(folded(name)).or_default().push(&**id);
        }
        for entry in entries {
            own.entry(&*entry.contestant).or_default().push(entry);
        }
        Self {
            contest,
            contestants,
            problems: ProblemIndex::new(&contest.problems),
            ids: Ids::new(contestants.iter().map(|one| &*one.id)),
            ids_by_name,
            entries: own,
        }
    }

    pub fn attempt(
        &self,
        who: &str,
        problem: &str,
        file: &str,
    ) -> Result<(SubmittedPath, &'a Problem), String> {
        let id = self.contestant(who)?;
        let Some(own) = self.entries.get(id) else {
            return Err(format!("there is nothing in {SUBMISSIONS_DIR}/{id}"));
        };
        if file.is_empty() {
            let problem = self.problems.named(problem)?;
            return Ok((self.entry_named_after(own, problem)?.clone(), problem));
        }
        let entry = SubmittedPath {
            path: self.path(own[0], file)?,
            ..own[0].clone()
        };
        let problem = match problem {
            "" => (self.problems.of_file(&entry.path).or(self.problems.only()))
                .ok_or_else(|| format!("say in a `problem` column which problem `{file}` is for")),
            problem => self.problems.named(problem),
        };
        Ok((entry, problem?))
    }

    /// For a row that names a contestant and a problem, and no file that is there. The path leads nowhere.
    pub fn gone(
        &self,
        who: &str,
        problem: &str,
        file: &str,
        line: impl Display,
    ) -> Option<(SubmittedPath, &'a Problem)> {
        let contestant = self.contestant(who).ok()?.to_owned();
        let problem = match problem {
            "" => self
                .problems
                .of_file(file.as_ref())
                .or(self.problems.only())?,
            problem => self.problems.named(problem).ok()?,
        };
        let contestant_dir = self.contest.root.join(SUBMISSIONS_DIR).join(&contestant);
        let path = contestant_dir.join(format!("(the file of row {line})"));
        Some((
            SubmittedPath {
                contestant,
                contestant_dir,
                path,
                problem: None,
            },
            problem,
        ))
    }

    pub fn contestant(&self, typed: &str) -> Result<&'a str, String> {
        if let Some(id) = self.ids.find(typed) {
            return Ok(id);
        }
        match self.ids_by_name.get(&folded(typed)).map(Vec::as_slice) {
            Some([only]) => Ok(only),
            Some(ids) => Err(format!("`{typed}` may be {}", ids.join(" or "))),
            None if typed.is_empty() => Err("this row names no contestant".into()),
            None => {
                let start = format!("{typed:.100}");
                let ids = self.contestants.iter().map(|one| &one.id);
                let nearest = ids.min_by_key(|id| strsim::levenshtein(id, &start));
                let advice = nearest.map(|id| format!("; the nearest id is `{id}`"));
                let advice = advice.unwrap_or_default();
                Err(format!("no contestant is called `{typed}`{advice}"))
            }
        }
    }

    fn entry_named_after(
        &self,
        own: &[&'a SubmittedPath],
        problem: &Problem,
    ) -> Result<&'a SubmittedPath, String> {
        let (root, id) = (&self.contest.root, &problem.id);
        let mut named = own.to_vec();
        named.retain(|entry| entry.problem.as_ref() == Some(id));
        if named.is_empty() && self.problems.only().is_some() {
            named = own.to_vec();
        }
        let is_exact =
            |it: &&SubmittedPath| matches!(self.problems.matching(&it.path), Match::Exact(_));
        if named.len() > 1 {
            // A report or a test file may lie beside the program.
            named.retain(|entry| why_no_program(&entry.program(self.contest, problem)).is_none());
        }
        if named.iter().any(is_exact) {
            named.retain(is_exact);
        }
        let contestant_dir = relative(root, &own[0].contestant_dir);
        match named[..] {
            [only] => Ok(only),
            [] => Err(format!(
                "{contestant_dir} has no program named after {id}: name the file in a `file` column"
            )),
            _ => Err(format!(
                "{contestant_dir} has several programs for {id}: say which in a `file` column"
            )),
        }
    }

    /// `typed` may start from the contestant's folder, from `submissions/` or from the contest.
    fn path(&self, neighbour: &SubmittedPath, typed: &str) -> Result<PathBuf, String> {
        let (root, contestant_dir) = (&self.contest.root, &neighbour.contestant_dir);
        let typed_path = PathBuf::from(typed.replace('\\', "/"));
        let bases = [contestant_dir, &root.join(SUBMISSIONS_DIR), root];
        let found = bases.iter().filter_map(|base| descend(base, &typed_path));
        let inside =
            found.filter(|path| path.starts_with(contestant_dir) && path != contestant_dir);
        // A path that is known to exist wins, and then the shortest guess.
        let doubt = |it: &PathBuf| {
            it.symlink_metadata()
                .is_err()
                .then(|| it.components().count())
        };
        let dir = relative(root, contestant_dir);
        inside
            .min_by_key(doubt)
            .ok_or_else(|| format!("there is no `{typed}` in {dir}"))
    }
}

/// Follows `path` down from `base`, forgiving letter case and how accents are encoded.
fn descend(base: &Path, path: &Path) -> Option<PathBuf> {
    path.components().try_fold(base.to_owned(), |dir, part| {
        let name = match part {
            Component::CurDir => return Some(dir),
            Component::Normal(name) if !dir.is_symlink() || dir == base => name,
            _ => return None,
        };
        // What lies in a closed folder cannot be known, so it is taken to be there, and unreadable.
        let error = dir.join(name).symlink_metadata().err();
        if error.is_none_or(|it| it.kind() == ErrorKind::PermissionDenied) {
            return Some(dir.join(name));
        }
        let paths = paths_in(&dir).ok()?;
        let names: Vec<_> = paths.iter().map(|path| folder_name(path)).collect();
        let found = Ids::new(names.iter().map(String::as_str)).find(name.to_str()?)?;
        Some(dir.join(found))
    })
}
