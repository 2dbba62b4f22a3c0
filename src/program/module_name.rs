//! Gives a submission's file the name that the jury's driver imports.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::files::content_of;
use super::imports::{Imports, outline_of};
use crate::input::names::{extension_of, folded, stem_of};
use crate::language::{Import, family, imported_words};
use crate::model::{Language, ProgramFile, TEST_RUNNER_FOLDER};

/// What a driver may call the contestant's module, besides the problem's id.
const USUAL_MODULES: [&str; 3] = ["solution", "submission", "student"];

/// What the included sources import from beside them and do not supply: a library, or the
/// contestant's file.
pub fn wanted_modules(included: &[ProgramFile], language: &Language) -> Vec<Import> {
    let imports = Imports::new(language, included.iter().map(|it| &*it.name));
    let mut wanted = Vec::new();
    for file in included
        .iter()
        .filter(|it| !it.name.starts_with(TEST_RUNNER_FOLDER))
    {
        if family(language).grammar().is_none() && language.is_source(&file.name) {
            wanted.extend(imported_words(
                &content_of(file, 1 << 20).unwrap_or_default(),
            ));
        }
        // A source that cannot be parsed fails each build, with the cause.
        let outline = outline_of(file, language).ok().flatten();
        for mut import in outline.iter().flat_map(|it| imports.of(it)) {
            let is_missing = imports.resolve(&file.name, &import).is_none();
            import.path = import.path.trim_start_matches(['.', '/']).to_owned();
            let path = Path::new(&import.path);
            let is_source = path.extension().is_none() || language.is_source(path);
            wanted
                .extend((is_missing && is_source && !import.path.contains('/')).then_some(import));
        }
    }
    wanted
}

/// Where the driver imports the contestant's module, the program's only source, or the one that is
/// named after the problem, is given the driver's name for it.
pub fn rename_for_driver(
    files: &mut [ProgramFile],
    problem_id: &str,
    included: &[ProgramFile],
    language: &Language,
) {
    let (wanted, id) = (wanted_modules(included, language), folded(problem_id));
    // A module cannot have a hyphen in its name.
    let is_id = |stem: &str| folded(stem).replace('-', "_") == id.replace(['-', ' '], "_");
    lift_wanted(files, &wanted, language);
    let stem = |import: &Import| stem_of(import.path.as_ref());
    let local = Vec::from_iter(wanted.iter().filter(|it| it.is_local));
    let import = (wanted.iter().find(|it| is_id(&stem(it))))
        .or_else(|| wanted.iter().find(|it| USUAL_MODULES.contains(&&*stem(it))))
        .or_else(|| {
            (wanted.iter()).find(|it| files.iter().any(|own| is_copy_of(&own.name, &stem(it))))
        })
        .or_else(|| {
            local
                .first()
                .copied()
                .filter(|first| local.iter().all(|it| it.path == first.path))
        });
    let module = import.map(|it| Path::new(&it.path));
    let Some(module) = module.filter(|_| !language.starts_from_class()) else {
        return;
    };
    let is_candidate = |file: &&mut ProgramFile| {
        language.is_source(&file.name) && file.name.components().count() == 1
    };
    let mut sources: Vec<_> = files.iter_mut().filter(is_candidate).collect();
    if sources.len() > 1 {
        let is_there = sources
            .iter()
            .any(|it| stem_of(&it.name) == stem_of(module));
        let is_exact = |file: &ProgramFile| is_id(&stem_of(&file.name));
        let has_exact = sources.iter().any(|it| is_exact(it));
        sources.retain(|file| {
            let is_near = !has_exact && is_copy_of(&file.name, &stem_of(module));
            !is_there && (is_exact(file) || is_near)
        });
    }
    let [file] = &mut sources[..] else {
        return;
    };
    let own = stem_of(&file.name);
    let is_other_module =
        folded(&own) != folded(&stem_of(module)) && wanted.iter().any(|it| stem(it) == own);
    // An import finds only the usual extension, unless it spells another out.
    let usual = language.source_extensions().next().cloned();
    let name: PathBuf = match language.is_source(module) {
        true => module.into(),
        false => format!(
            "{}.{}",
            module.display(),
            usual.unwrap_or(extension_of(&file.name))
        )
        .into(),
    };
    let is_taken = |jurys: &ProgramFile| jurys.name == name || jurys.name == file.name;
    if !is_other_module && !included.iter().any(is_taken) {
        file.name = name;
    }
}

/// Whether it stands for a module that the driver imports, and that the program lacks otherwise.
pub(super) fn is_wanted_copy(
    file: &Path,
    files: &[ProgramFile],
    included: &[ProgramFile],
    language: &Language,
) -> bool {
    wanted_modules(included, language).iter().any(|import| {
        let module = stem_of(import.path.as_ref());
        is_copy_of(file, &module) && files.iter().all(|it| stem_of(&it.name) != module)
    })
}

/// Whether a browser has numbered the file of this module, as in `stats (1).py`.
fn is_copy_of(file: &Path, module: &str) -> bool {
    let stem = folded(&stem_of(file));
    let number = (stem.strip_prefix(&folded(module)))
        .and_then(|it| it.trim_start().strip_prefix('(')?.strip_suffix(')'));
    number.is_some_and(|it| it.parse::<u32>().is_ok())
}

/// Where the one file or package that the driver imports lies in a folder, such as `src/`, what is in that
/// folder moves to the top.
fn lift_wanted(files: &mut [ProgramFile], wanted: &[Import], language: &Language) {
    let imports = Imports::new(language, files.iter().map(|it| &*it.name));
    if !language.uses("{main}")
        || wanted
            .iter()
            .any(|it| imports.resolve("a".as_ref(), it).is_some())
    {
        return;
    }
    let is_wanted = |name: &Path| {
        wanted
            .iter()
            .any(|it| stem_of(it.path.as_ref()) == stem_of(name))
    };
    let index_stem = family(language).grammar().and_then(|it| it.index_stem);
    let is_index = |name: &Path| Some(&*stem_of(name)) == index_stem;
    let names = files.iter().map(|it| &*it.name);
    let sources = (names.filter(|it| language.is_source(it)))
        .filter_map(|it| if is_index(it) { it.parent() } else { Some(it) })
        .filter(|it| is_wanted(it));
    let folders = BTreeSet::from_iter(sources.filter_map(Path::parent).map(Path::to_owned));
    let Some(folder) = folders.first().filter(|_| folders.len() == 1) else {
        return;
    };
    let taken = BTreeSet::from_iter(files.iter().map(|it| it.name.clone()));
    for file in files {
        let lifted = file.name.strip_prefix(folder).ok();
        if let Some(name) = lifted.filter(|name| {
            !taken
                .iter()
                .any(|it| it.starts_with(name) || name.starts_with(it))
        }) {
            file.name = name.to_owned();
        }
    }
}
