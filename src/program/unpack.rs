//! Opens what is handed in packed: an archive of sources, or a notebook.

use std::collections::HashSet;
use std::path::Path;

use super::files::{content_of, invalid, unreadable};
use super::needed::Uses;
use super::selection::draft_marks;
use crate::input::archive::{is_archive, read_archive};
use crate::input::files::is_ignored;
use crate::input::names::{extension_of, shown, stem_of};
use crate::language::python::{is_notebook, notebook_script};
use crate::language::{is_build_product_among, is_jar};
use crate::model::{Binary, Content, InvalidSubmission, Languages, ProgramFile};

/// Only where no program lies beside it, since it is then data, notes or an old version.
pub fn unpack(
    files: &mut Vec<ProgramFile>,
    problem_id: &str,
    languages: &Languages,
) -> Result<(), InvalidSubmission> {
    let is_source = |it: &&ProgramFile| {
        languages.of_file(&it.name).is_some() && draft_marks(&stem_of(&it.name), problem_id) == 0
    };
    let is_built = |it: &ProgramFile| {
        is_jar(&it.name) || content_of(it, 256).is_ok_and(|it| Binary::of(&it).is_some())
    };
    let archives = Vec::from_iter(files.iter().filter(|it| is_archive(&it.name)));
    if let [archive] = &archives[..]
        && !files.iter().any(|it| is_source(&it) || is_built(it))
        && let Content::OnDisk(path) = &archive.content
    {
        let packed = read_archive(path)
            .map_err(|cause| refused(format!("{}: {cause}", shown(&archive.name))))?;
        let names = HashSet::<_>::from_iter(packed.iter().map(|it| it.path.clone()));
        let is_file = |path: &Path| names.contains(path);
        let is_clutter = |it: &Path| is_ignored(it) || is_build_product_among(it, &is_file);
        let kept = (packed.into_iter()).filter(|it| !it.path.ancestors().any(is_clutter));
        *files = Vec::from_iter(kept.map(|it| in_memory(&it.path, it.bytes)));
    }
    let starts = |file: &ProgramFile| {
        let uses = languages
            .of_file(&file.name)
            .map(|it| Uses::read(it, [file]));
        !uses.is_some_and(|it| it.is_ok_and(|it| it.is_library(0)))
    };
    let has_notebook = files.iter().any(|it| is_notebook(&it.name));
    let has_program = has_notebook && files.iter().filter(is_source).any(starts);
    let sources = HashSet::<_>::from_iter(
        files
            .iter()
            .filter(is_source)
            .map(|it| it.name.with_extension("")),
    );
    for file in files.iter_mut() {
        let inner = file.name.with_extension("");
        let is_named = stem_of(&file.name).eq_ignore_ascii_case(problem_id);
        if is_notebook(&file.name) && !sources.contains(&inner) && (is_named || !has_program) {
            let json = content_of(file, usize::MAX).map_err(|it| unreadable(&file.name, &it))?;
            match notebook_script(&json, sources.is_empty()) {
                Ok((extension, script)) => {
                    *file = in_memory(&file.name.with_extension(extension), script.into_bytes())
                }
                Err(_) if !sources.is_empty() && !is_named => {}
                Err(cause) => return Err(refused(format!("{}: {cause}", shown(&file.name)))),
            }
        } else if sources.is_empty()
            && extension_of(&file.name) == "txt"
            && languages.of_file(&inner).is_some()
        {
            // Notepad adds this.
            file.name = inner;
        }
    }
    files.sort_by(|left, right| left.name.cmp(&right.name));
    Ok(())
}

/// It was meant as a program, so it is an attempt.
fn refused(reason: String) -> InvalidSubmission {
    InvalidSubmission {
        language: Some("unknown".into()),
        ..invalid(reason)
    }
}

fn in_memory(name: &Path, bytes: Vec<u8>) -> ProgramFile {
    ProgramFile {
        name: name.to_owned(),
        content: Content::InMemory(bytes.into()),
        included: false,
    }
}
