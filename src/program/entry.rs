//! Finds the file or the class that a program starts from.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::choice::{Choice, Module, ambiguous, names_file};
use super::imports::{Imports, outline};
use super::needed::Uses;
use crate::input::names::{shown, stem_of, text_of};
use crate::language::jvm::Class;
use crate::language::{Unreadable, family, is_installed_package};
use crate::model::Language;
use crate::sandbox::File;
use crate::text;

pub enum EntryError {
    /// Nothing in it can be started.
    Missing(String),
    /// It is for the jury to say. The text names the candidates.
    Ambiguous(String),
    Unreadable(Unreadable),
}

impl From<Unreadable> for EntryError {
    fn from(cause: Unreadable) -> Self {
        Self::Unreadable(cause)
    }
}

/// A program as the compiler sees it.
pub struct Layout<'a> {
    pub language: &'a Language,
    /// Each with whether the jury supplied it.
    pub files: Vec<(&'a File, bool)>,
    /// Its folder's name.
    pub name: &'a str,
    /// A file, with or without its extension, or a class.
    pub stated: Option<&'a str>,
}

impl<'a> Layout<'a> {
    pub fn main_file(&self) -> Result<PathBuf, EntryError> {
        let mut sources = self
            .files
            .iter()
            .filter(|it| self.language.is_source(&it.0.name));
        let is_stated =
            |it: &&(&File, bool)| self.stated.is_some() && it.0.name.to_str() == self.stated;
        let lone = sources
            .clone()
            .next()
            .filter(|_| sources.clone().count() == 1);
        if let Some((file, _)) = lone.or_else(|| sources.find(is_stated)) {
            return Ok(file.name.clone());
        }
        let (imports, family) = (self.imports(), family(self.language));
        let mut modules = Vec::new();
        for &(file, included) in &self.files {
            let (can_start, outline) = (
                self.language.is_source(&file.name) && !is_installed_package(&file.name),
                outline(file, self.language)?,
            );
            let imported = outline.iter().flat_map(|it| imports.of(it));
            let found = Vec::from_iter(imported.map(|it| (imports.resolve(&file.name, &it), it)));
            // In `from a import b`, only `a` need be a file.
            let statements = found.chunk_by(|a, b| a.1.range == b.1.range);
            let mut missing = statements
                .filter(|it| it.iter().all(|it| it.0.is_none()))
                .map(|it| &it[0].1);
            modules.push(Module {
                name: shown(&file.name),
                stem: stem_of(&file.name),
                file: file.name.clone(),
                included,
                can_start,
                is_program: outline.as_ref().is_none_or(|it| it.is_program),
                is_unread: outline.is_none(),
                uses: found.iter().filter_map(|it| it.0).collect(),
                lacks_file: missing.clone().any(|it| it.is_local),
                imports_unknown: missing.any(|it| family.may_be_own_file(it)),
                loads_by_name: outline.is_some_and(|it| it.loads_by_name),
            });
        }
        let usual = self.language.source_extensions().next();
        let usual = format!("main.{}", usual.map_or("", String::as_str));
        let main = self.choose(
            &modules,
            &["__main__", self.name, "main"],
            &usual,
            "it has no source file",
        )?;
        Ok(self.files[main].0.name.clone())
    }

    /// The sources for `{sources}`. An interpreter needs only those that `main` imports.
    pub fn sources(&self, main: Option<&Path>) -> Result<Vec<PathBuf>, Unreadable> {
        let is_source = |it: &usize| self.language.is_source(&self.files[*it].0.name);
        let mut sources = Vec::from_iter((0..self.files.len()).filter(is_source));
        let grammar = family(self.language).grammar();
        if sources.len() > 1 && main.is_some() && grammar.is_some_and(|it| !it.starts_from_main) {
            let outline = |index: usize| outline(self.files[index].0, self.language);
            let is_start = |&it: &usize| main == Some(&self.files[it].0.name);
            let reached = self
                .imports()
                .reachable(sources.iter().copied().filter(is_start), outline)?;
            // A driver may load any.
            let loads_any = |&it: &usize| {
                self.files[it].1
                    && outline(it).is_ok_and(|it| it.is_some_and(|it| it.loads_by_name))
            };
            if !reached.iter().any(loads_any) {
                sources.retain(|it| reached.contains(it));
            }
        }
        let name = |index: usize| &self.files[index].0.name;
        let is_program = |index: usize| {
            outline(self.files[index].0, self.language)
                .is_ok_and(|it| it.is_some_and(|it| it.is_program))
        };
        if sources.len() > 1 && !family(self.language).headers().is_empty() {
            // A source that another includes is compiled as part of it. A test may include a program.
            let included = self.included_sources()?;
            sources.retain(|&it| !included.contains(&it) || is_program(it));
        }
        if sources.len() > 1
            && family(self.language).compiles_one_folder()
            && let Some(main) = sources.iter().copied().find(|&it| is_program(it))
        {
            sources.retain(|&it| name(it).parent() == name(main).parent());
        }
        Ok(sources.iter().map(|&it| name(it).clone()).collect())
    }

    fn included_sources(&self) -> Result<HashSet<usize>, Unreadable> {
        let (imports, mut included) = (self.imports(), HashSet::new());
        for (file, _) in &self.files {
            let outline = outline(file, self.language)?;
            let all = outline.iter().flat_map(|it| &it.imports);
            let sources = all.filter(|it| self.language.is_source(it.path.as_ref()));
            included.extend(sources.filter_map(|it| imports.resolve(&file.name, it)));
        }
        Ok(included)
    }

    /// The contestant's sources that no start uses, in a language whose sources are compiled together.
    pub fn unused_sources(&self) -> Result<Vec<usize>, Unreadable> {
        let language = self.language;
        if language.uses("{main}") || family(language).grammar().is_none() {
            return Ok(Vec::new());
        }
        let read = |(file, _): &(&'a File, bool)| Ok((&*file.name, outline(file, language)?));
        let uses = Uses::new(
            language,
            self.files.iter().map(read).collect::<Result<_, _>>()?,
        );
        let sources =
            (0..self.files.len()).filter(|&it| language.is_source(&self.files[it].0.name));
        let (jurys, own): (Vec<_>, Vec<_>) = sources.partition(|&it| self.files[it].1);
        let has_driver = jurys.iter().any(|&it| uses.is_program(it));
        let programs = own
            .iter()
            .copied()
            .filter(|&it| !has_driver && uses.is_program(it));
        let named = |name: &str| {
            let is_named = |it: &usize| names_file(name, &self.files[*it].0.name);
            Some(Vec::from_iter(programs.clone().filter(is_named))).filter(|it| !it.is_empty())
        };
        let named = self
            .stated
            .into_iter()
            .chain([self.name, "main"])
            .find_map(named);
        let starts = named.unwrap_or_else(|| programs.collect());
        let needed = uses.needed(jurys.into_iter().chain(starts));
        let has_own = own.iter().any(|it| needed.contains(it));
        Ok(own
            .into_iter()
            .filter(|it| has_own && !needed.contains(it))
            .collect())
    }

    pub fn main_class(&self, classes: &[Class]) -> Result<String, EntryError> {
        let mut jury_sources = HashSet::new();
        for (file, _) in
            (self.files.iter()).filter(|it| it.1 && self.language.is_source(&it.0.name))
        {
            let package = outline(file, self.language)?.map(|it| it.package.clone());
            jury_sources.insert((package, text_of(file.name.file_name().unwrap_or_default())));
        }
        let indices: HashMap<&String, usize> = classes.iter().map(|it| &it.name).zip(0..).collect();
        let module = |class: &Class| {
            let (package, name) = class.name.rsplit_once('.').unwrap_or(("", &class.name));
            let is_from = |package| jury_sources.contains(&(package, class.source.clone()));
            Module {
                name: text::visible(&class.name),
                // Kotlin puts a file's functions in a class with this ending.
                stem: name.strip_suffix("Kt").unwrap_or(name).to_owned(),
                file: Path::new(&package.replace('.', "/")).join(&class.source),
                included: is_from(Some(package.to_owned())) || is_from(None),
                can_start: class.has_main,
                is_program: class.has_main,
                uses: class
                    .uses
                    .iter()
                    .filter_map(|it| indices.get(it).copied())
                    .collect(),
                loads_by_name: class.loads_by_name,
                ..Module::default()
            }
        };
        let mut modules = Vec::from_iter(classes.iter().map(module));
        // A helper's `void main()` is no rival to the usual form.
        let is_classic = |(class, module): (&Class, &Module)| {
            !module.included && class.has_main && !class.has_short_main
        };
        if classes.iter().zip(&modules).any(is_classic) {
            for (class, module) in classes.iter().zip(&mut modules) {
                module.is_program &= module.included || class.is_public || !class.has_short_main;
            }
        }
        // A lone file is run by the name of its public class.
        let own = classes
            .iter()
            .zip(&modules)
            .filter(|it| it.0.has_main && !it.1.included);
        let public = Vec::from_iter(own.filter(|it| it.0.is_public).map(|it| &*it.1.stem));
        let public = public.first().filter(|_| public.len() == 1).copied();
        let names = [self.name, "main", public.unwrap_or("main")];
        let missing = "no class has a method `public static void main(String[] args)`";
        Ok(classes[self.choose(&modules, &names, "Main", missing)?]
            .name
            .clone())
    }

    fn choose(
        &self,
        modules: &[Module],
        names: &[&str],
        usual: &str,
        missing: &str,
    ) -> Result<usize, EntryError> {
        let candidates = Choice::new(modules).candidates(self.stated, names);
        let named = Vec::from_iter(
            candidates
                .iter()
                .map(|&it| (&*modules[it].name, modules[it].included)),
        );
        match candidates[..] {
            [] => Err(EntryError::Missing(missing.into())),
            [only] => Ok(only),
            _ => Err(EntryError::Ambiguous(ambiguous(&named, self.stated, usual))),
        }
    }

    fn imports(&self) -> Imports<'_> {
        Imports::new(self.language, self.files.iter().map(|it| &*it.0.name))
    }
}
