//! Which of the files and folders of one contestant are programs, and for which problem.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::entries::{Age, Entry};
use crate::formats::problems::{Match, ProblemIndex};
use crate::input::files::paths_in;
use crate::input::names::{folded, folder_name, shown, stem_of, suggestion};
use crate::language::rust::cargo::MANIFEST;
use crate::language::{is_build_file, is_header};
use crate::model::{Content, Contest, InvalidSubmission, Problem, Program, Submission};
use crate::program::{
    Role, contestants_program, draft_marks, is_packed, is_tool, loose_program, needed_neighbours,
};

pub struct HandIn<'a> {
    pub problem: &'a Problem,
    pub path: PathBuf,
    pub program: Result<Program, InvalidSubmission>,
    /// The entries that it is made of.
    parts: Vec<PathBuf>,
}

impl<'a> HandIn<'a> {
    pub fn new(
        problem: &'a Problem,
        path: &Path,
        program: Result<Program, InvalidSubmission>,
    ) -> Self {
        let (path, parts) = (path.to_owned(), vec![path.to_owned()]);
        Self {
            problem,
            path,
            program,
            parts,
        }
    }

    /// The entries directly in a contestant's folder that it is made of, or takes files from.
    pub fn entries_in(&self, dir: &Path) -> BTreeSet<PathBuf> {
        let files = self.program.iter().flat_map(|it| &it.files);
        let own = files.filter_map(|file| match &file.content {
            Content::OnDisk(path) if !file.included => Some(path),
            _ => None,
        });
        // A link's target is copied in its place.
        let own = own.filter(|_| self.path.is_dir());
        let paths = self.parts.iter().chain(own);
        paths.filter_map(|it| entry_of(it, dir)).collect()
    }

    /// The entry that it is known by, unless it is known by the contestant's whole folder.
    pub fn main_entry(&self, dir: &Path) -> Option<PathBuf> {
        entry_of(&self.path, dir)
    }

    fn of_parts(mut self, parts: &[&Path]) -> Self {
        self.parts = parts.iter().map(|it| it.to_path_buf()).collect();
        self
    }
}

#[derive(Default)]
pub struct HandIns<'a> {
    pub attempts: Vec<HandIn<'a>>,
    /// Each with the reason.
    pub not_judged: Vec<(PathBuf, String)>,
    /// The programs whose problem is not known, each with those that its name may mean.
    pub unassigned: Vec<(Entry, Vec<&'a Problem>)>,
}

/// The first that a contestant has for a problem is judged.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Source(Name),
    Binary(Name),
    Draft,
    Library,
    /// A file with the problem's name that is no program, or a draft that starts nothing.
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Name {
    Exact,
    Near,
    /// It says nothing, and there is one problem.
    Any,
}

pub struct Assigner<'a> {
    pub contest: &'a Contest,
    pub problems: ProblemIndex<'a>,
}

impl<'a> Assigner<'a> {
    pub fn new(contest: &'a Contest) -> Self {
        let problems = ProblemIndex::new(&contest.problems);
        Self { contest, problems }
    }

    pub fn assign(&self, entries: &[Entry]) -> HandIns<'a> {
        let entries = Vec::from_iter(entries.iter().flat_map(|it| it.unwrapped(&self.problems)));
        let mut named: BTreeMap<_, (_, Vec<_>)> = BTreeMap::new();
        for entry in &entries {
            let (problem, name) = match self.problems.matching(&entry.path) {
                Match::Exact(problem) => (Some(problem), Name::Exact),
                near if near.problem().is_some() => (near.problem(), Name::Near),
                _ => (self.problems.only(), Name::Any),
            };
            if let Some(problem) = problem {
                named
                    .entry(&problem.id)
                    .or_insert((problem, Vec::new()))
                    .1
                    .push((entry, name));
            }
        }
        let mut found = HandIns::default();
        for (problem, own) in named.values() {
            found.attempts.extend(self.attempts(problem, own, &entries));
        }
        self.add_binaries_of_projects(&entries, &mut found);
        let used: HashSet<_> = found
            .attempts
            .iter()
            .flat_map(|it| it.parts.clone())
            .collect();
        for entry in entries
            .iter()
            .filter(|it| it.is_new() && !used.contains(&it.path))
        {
            self.explain(entry, &mut found);
        }
        found
    }

    /// Gives attempts whose problem is stated the entries that they use, and takes those away.
    pub fn add_neighbours(&self, attempts: &mut [Submission], entries: &mut Vec<Entry>) {
        let mut used = Vec::new();
        for attempt in attempts {
            if let (Some(other), Some(problem)) =
                (entries.first(), self.problems.get(&attempt.problem))
            {
                let path = self.contest.root.join(&attempt.path);
                let entry = Entry {
                    path,
                    ..other.clone()
                };
                let read = self.with_neighbours(&entry, entries, problem);
                match (read, &mut attempt.program) {
                    (Some(read), program) if read.parts.len() > 1 => {
                        *program = read.program;
                        used.extend(read.parts);
                    }
                    (
                        Some(HandIn {
                            program: Ok(read), ..
                        }),
                        Ok(program),
                    ) => {
                        program.data_beside = read.data_beside;
                    }
                    _ => {}
                }
            }
        }
        entries.retain(|it| !used.contains(&it.path) || self.is_named_source(it));
    }

    fn is_exact(&self, entry: &Entry) -> bool {
        matches!(self.problems.matching(&entry.path), Match::Exact(_))
    }

    /// It is some problem's program, and so no loose part of another.
    fn is_named_source(&self, entry: &Entry) -> bool {
        let is_source = self.contest.languages.of_file(&entry.path).is_some();
        self.is_exact(entry) && (is_source || entry.path.is_dir())
    }

    fn role(&self, entry: &Entry, problem: &Problem) -> Role {
        let languages = &self.contest.languages;
        let program = contestants_program(&entry.path, &entry.dir, problem, languages);
        Role::of(&entry.path, &program, problem, languages)
    }

    /// `own` are those of `all` that may be for this problem.
    fn attempts(
        &self,
        problem: &'a Problem,
        own: &[(&Entry, Name)],
        all: &[Entry],
    ) -> Vec<HandIn<'a>> {
        let read = |entry: &Entry| self.with_neighbours(entry, all, problem);
        if let [(entry, Name::Exact)] = own
            && all.iter().all(|it| self.is_exact(it))
        {
            return Vec::from_iter(read(entry));
        }
        let own = Vec::from_iter(
            own.iter()
                .map(|&(entry, name)| (entry, name, self.role(entry, problem))),
        );
        let ranks = self.ranks(problem, &own);
        let sources = ranks
            .iter()
            .filter(|it| matches!(it.0, Rank::Source(_)))
            .flat_map(|it| it.1);
        let source_age = sources.map(|it| it.age).min();
        let is_library = |entry: &Entry| {
            own.iter()
                .any(|it| it.0.path == entry.path && it.2 == Role::Library)
        };
        for (rank, entries) in &ranks {
            let read = |entry: &&Entry| match *rank == Rank::Source(Name::Near) || is_library(entry)
            {
                true => self.with_its_user(entry, all, problem),
                false => read(entry),
            };
            let mut attempts = match rank {
                Rank::Source(Name::Any) => Vec::from_iter(self.unnamed(problem, &ranks, all)),
                Rank::Binary(_) if source_age.is_some_and(|it| it < Age::Old) => continue,
                Rank::Draft | Rank::Library | Rank::Other if source_age.is_some() => continue,
                _ => entries.iter().filter_map(read).collect(),
            };
            // `sum_check.py` may well be a helper of `solution.py`, so that is judged too.
            let others = ranks.get(&Rank::Source(Name::Any)).into_iter().flatten();
            let mut unused =
                others.filter(|it| attempts.iter().all(|by| !by.parts.contains(&it.path)));
            if *rank == Rank::Source(Name::Near)
                && !attempts.is_empty()
                && unused.any(|it| it.is_new())
            {
                attempts.extend(self.unnamed(problem, &ranks, all));
            }
            drop_parts_of_others(&mut attempts);
            if !attempts.is_empty() {
                return attempts;
            }
        }
        Vec::new()
    }

    fn ranks<'e>(
        &self,
        problem: &Problem,
        own: &[(&'e Entry, Name, Role)],
    ) -> BTreeMap<Rank, Vec<&'e Entry>> {
        let is_draft = |entry: &Entry, name| {
            name != Name::Exact && draft_marks(&stem_of(&entry.path), &problem.id) > 0
        };
        let has_compiled_source = own.iter().any(|&(entry, name, role)| {
            role == Role::Source { makes_binary: true }
                && !is_draft(entry, name)
                && (name != Name::Any
                    || entry.path.is_dir()
                    || folded(&stem_of(&entry.path)) == "main")
        });
        let mut ranks: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &(entry, name, role) in own {
            let is_draft = is_draft(entry, name);
            let rank = match (role, name) {
                (Role::Other, Name::Exact) => Rank::Other,
                (Role::Other, _) => continue,
                // It is pending, unless there is nothing else that it could be for.
                _ if is_draft
                    && is_tool(&stem_of(&entry.path))
                    && self.problems.only().is_none() =>
                {
                    continue;
                }
                (Role::Library, _) if is_draft => Rank::Other,
                (Role::Library | Role::UnknownLanguage, Name::Exact) => Rank::Source(name),
                (Role::Library, _) => Rank::Library,
                (Role::UnknownLanguage | Role::ForeignBinary, _) => Rank::Draft,
                _ if is_draft => Rank::Draft,
                // A binary gives way only to what may be its source.
                (Role::Binary, _) if has_compiled_source || name == Name::Any => Rank::Binary(name),
                (Role::Binary | Role::Source { .. }, _) => Rank::Source(name),
            };
            ranks.entry(rank).or_default().push(entry);
        }
        ranks
    }

    /// `None` if nothing of it is new.
    fn with_neighbours(
        &self,
        entry: &Entry,
        all: &[Entry],
        problem: &'a Problem,
    ) -> Option<HandIn<'a>> {
        let (path, languages) = (&*entry.path, &self.contest.languages);
        let beside = all.iter().filter(|it| it.is_beside(entry));
        let (named, loose): (Vec<_>, Vec<_>) =
            beside.clone().partition(|it| self.is_named_source(it));
        let [named, loose] =
            [named, loose].map(|it| Vec::from_iter(it.into_iter().map(|it| &*it.path)));
        let mut parts = needed_neighbours(path, &loose, &named, problem, languages);
        if !entry.is_new()
            && !beside
                .clone()
                .any(|it| it.is_new() && parts.contains(&&*it.path))
        {
            return None;
        }
        parts.push(path);
        let mut program = match parts.len() {
            1 => contestants_program(path, &entry.dir, problem, languages),
            _ => loose_program(path, &parts, problem, languages),
        };
        if let (Ok(program), true) = (&mut program, path.is_file()) {
            let is_data = |it: &&&Path| !parts.contains(it) && languages.of_file(it).is_none();
            let data = loose.iter().filter(is_data);
            program.data_beside = data.map(|it| folder_name(it).into()).collect();
        }
        Some(HandIn::new(problem, path, program).of_parts(&parts))
    }

    /// The program beside a library that uses it, as `main.c` uses `sum.c`; or else the library.
    fn with_its_user(
        &self,
        library: &Entry,
        all: &[Entry],
        problem: &'a Problem,
    ) -> Option<HandIn<'a>> {
        let may_use = |it: &&Entry| {
            it.is_beside(library)
                && !self.is_exact(it)
                && self
                    .problems
                    .of_file(&it.path)
                    .is_none_or(|it| it.id == problem.id)
                && draft_marks(&stem_of(&it.path), "") == 0
                && self.role(it, problem).is_source()
        };
        let as_loose = |user: &Entry| {
            let others = all
                .iter()
                .filter(|it| it.is_beside(user) && !self.is_named_source(it));
            let others = Vec::from_iter(others.chain([library]).map(|it| &*it.path));
            let mut parts =
                needed_neighbours(&user.path, &others, &[], problem, &self.contest.languages);
            parts.contains(&&*library.path).then_some(())?;
            parts.push(&user.path);
            parts.sort();
            parts.dedup();
            let is_new = all
                .iter()
                .any(|it| it.is_new() && parts.contains(&&*it.path));
            let program = loose_program(&user.path, &parts, problem, &self.contest.languages);
            Some(is_new.then(|| HandIn::new(problem, &library.path, program).of_parts(&parts)))
        };
        let found = all.iter().filter(may_use).find_map(as_loose);
        found.unwrap_or_else(|| self.with_neighbours(library, all, problem))
    }

    /// The one source among entries whose names say nothing, or all the entries as one program.
    fn unnamed(
        &self,
        problem: &'a Problem,
        ranks: &BTreeMap<Rank, Vec<&Entry>>,
        all: &[Entry],
    ) -> Option<HandIn<'a>> {
        let of = |rank| ranks.get(&rank).into_iter().flatten().copied();
        let named = of(Rank::Source(Name::Exact)).chain(of(Rank::Source(Name::Near)));
        let mut sources = Vec::from_iter(of(Rank::Source(Name::Any)));
        let mut stale = Vec::from_iter(named);
        if sources.iter().any(|it| it.is_new()) {
            // A program under a new name replaces one that was left lying there.
            let is_used = |old: &Entry| {
                let mut new = sources.iter().filter(|it| it.is_new());
                new.any(|new| {
                    self.with_neighbours(new, all, problem)
                        .is_some_and(|it| it.parts.contains(&old.path))
                })
            };
            stale.extend(
                sources
                    .iter()
                    .filter(|it| !it.is_new() && it.path.is_file() && !is_used(it)),
            );
        } else if !stale.is_empty() {
            return None;
        }
        let is_current = |entry: &&Entry| stale.iter().all(|it| it.path != entry.path);
        sources.retain(is_current);
        let is_part = |it: &&Entry| is_header(&it.path) || is_build_file(&it.path);
        let code = Vec::from_iter(
            all.iter()
                .filter(is_part)
                .chain(of(Rank::Library))
                .chain(sources),
        );
        if let [only] = code[..] {
            return self.with_neighbours(only, all, problem);
        }
        let latest = &code
            .iter()
            .filter(|it| it.is_new())
            .max_by_key(|it| &it.dir)?
            .dir;
        let parts = Vec::from_iter(all.iter().filter(is_current).map(|it| &*it.path));
        let program = loose_program(latest, &parts, problem, &self.contest.languages);
        Some(HandIn::new(problem, latest, program).of_parts(&parts))
    }

    /// One Cargo project may have a binary for each problem.
    fn add_binaries_of_projects(&self, entries: &[Entry], found: &mut HandIns<'a>) {
        for manifest in entries.iter().filter(|it| it.path.ends_with(MANIFEST)) {
            let beside = entries
                .iter()
                .filter(|it| it.is_beside(manifest) && !self.is_named_source(it));
            let parts = Vec::from_iter(beside.chain([manifest]));
            let paths = Vec::from_iter(parts.iter().map(|it| &*it.path));
            let sources = paths
                .iter()
                .filter(|it| it.ends_with("src") && !it.is_symlink());
            for path in sources.flat_map(|it| paths_in(&it.join("bin")).unwrap_or_default()) {
                let is_open =
                    |it: &&Problem| found.attempts.iter().all(|own| own.problem.id != it.id);
                let problem = self.problems.of_file(&path).filter(is_open);
                let Some(problem) = problem.filter(|_| parts.iter().any(|it| it.is_new())) else {
                    continue;
                };
                let root = manifest.path.parent().unwrap_or(&manifest.dir);
                let mut program = loose_program(root, &paths, problem, &self.contest.languages);
                if let Ok(program) = &mut program
                    && program.language().is_some_and(|it| it.project.is_some())
                {
                    program.entry = Some(stem_of(&path));
                }
                found
                    .attempts
                    .push(HandIn::new(problem, &path, program).of_parts(&paths));
            }
        }
    }

    /// The contestant reads this, so it names no problem that is yet to open.
    fn why_unnamed(&self, name: &str) -> String {
        if self.problems.get(name).is_some() {
            return "its name does not say which problem it is for".into();
        }
        let now = jiff::Timestamp::now();
        let open = (self.problems.problems.iter()).filter(|it| it.opens_after(now).is_none());
        let advice = suggestion(name, open.map(|it| &*it.id));
        format!("no problem is called `{}`; {advice}", shown(name))
    }

    fn explain(&self, entry: &Entry, found: &mut HandIns<'a>) {
        let meant = self.problems.matching(&entry.path);
        let problem = meant.problem().or(self.problems.only());
        let candidates = match meant {
            Match::Exact(problem) => vec![problem],
            Match::Near(some) if !some.is_empty() => some,
            Match::Near(_) => Vec::from_iter(self.problems.problems),
        };
        // Problems seldom differ in what a program is.
        let role = self.role(entry, candidates[0]);
        let is_program = role != Role::Other;
        let judged =
            problem.and_then(|it| found.attempts.iter().find(|own| own.problem.id == it.id));
        let why = match (judged, problem) {
            (_, Some(_)) if !is_program => "it is no program that the judge knows".to_owned(),
            (Some(other), _) => format!(
                "{} is taken for {}",
                shown(folder_name(&other.path)),
                shown(&other.problem.id)
            ),
            (_, Some(_)) => "it is named like a test or a generator".to_owned(),
            _ => self.why_unnamed(&stem_of(&entry.path)),
        };
        let has_attempts = !found.attempts.is_empty();
        let is_aside = match role {
            Role::Library => {
                (self.problems.problems.iter()).all(|it| it.language_policy.included.is_empty())
            }
            Role::UnknownLanguage => has_attempts,
            Role::Binary | Role::ForeignBinary if stem_of(&entry.path) == "a" => has_attempts,
            _ => has_attempts && draft_marks(&folder_name(&entry.path), "") > 0,
        };
        if judged.is_none() && is_program && (problem.is_some() || !is_aside) {
            found.unassigned.push((entry.clone(), candidates));
        }
        found.not_judged.push((entry.path.clone(), why));
    }
}

/// What another program uses is no attempt, nor is an archive or a notebook beside its sources.
fn drop_parts_of_others(attempts: &mut Vec<HandIn>) {
    let name = |it: &HandIn| folded(folder_name(&it.path).split('.').next().unwrap_or_default());
    for index in (0..attempts.len()).rev() {
        let one = &attempts[index];
        let mut others = attempts.iter().filter(|it| it.path != one.path);
        if others.any(|it| {
            it.parts.contains(&one.path) || (is_packed(&one.path) && name(it) == name(one))
        }) {
            attempts.remove(index);
        }
    }
}

fn entry_of(path: &Path, dir: &Path) -> Option<PathBuf> {
    Some(dir.join(path.strip_prefix(dir).ok()?.iter().next()?))
}

pub fn why_no_program(program: &Result<Program, InvalidSubmission>) -> Option<&str> {
    let invalid = program.as_ref().err()?;
    (invalid.contestants_fault && invalid.language.is_none()).then_some(&invalid.reason)
}
