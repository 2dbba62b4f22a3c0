//! When two hand-ins are the same program, and so one attempt.

use std::path::Path;

use crate::contest::hand_ins::HandIn;
use crate::formats::problems::ProblemIndex;
use crate::input::names::{extension_of, folder_name, stem_of};
use crate::language::is_installed_package;
use crate::model::{Binary, Digest, ProgramFile, ProgramKind};
use crate::program::content_of;

/// What people keep beside a program, or get by running it.
pub fn is_note(path: &Path) -> bool {
    ["txt", "md", "pdf", "in", "out", "ans", "log"].contains(&&*extension_of(path))
        && !crate::language::is_build_file(path)
}

/// Of the files that can matter to it. Notes, executables and other problems' sources count only
/// where another file names them. It is stored, so it must stay what it is.
pub fn program_digest(hand_in: &HandIn, problems: &ProblemIndex) -> Option<Digest> {
    let program = hand_in.program.as_ref().ok()?;
    let own = (program.files.iter()).filter(|it| !it.included && !is_installed_package(&it.name));
    let read = |file| Some((file, content_of(file, usize::MAX).ok()?));
    let files: Vec<(&ProgramFile, Vec<u8>)> = own.map(read).collect::<Option<_>>()?;
    let is_foreign = |name: &Path| {
        problems
            .of_file(name)
            .is_some_and(|it| it.id != hand_in.problem.id)
    };
    let is_aside = |(file, bytes): &(&ProgramFile, Vec<u8>)| {
        let is_built =
            Binary::of(bytes).is_some() && ["", "exe", "out"].contains(&&*extension_of(&file.name));
        matches!(program.kind, ProgramKind::Source(_))
            && (is_note(&file.name) || is_built || is_foreign(&file.name))
    };
    let (mut aside, mut used): (Vec<_>, Vec<_>) = files.into_iter().partition(is_aside);
    if used.is_empty() {
        used = std::mem::take(&mut aside);
    }
    let jurys = program.files.iter().filter(|it| it.included);
    let mut texts = Vec::from_iter(jurys.filter_map(|it| content_of(it, usize::MAX).ok()));
    texts.extend(used.iter().map(|it| it.1.clone()));
    while let Some(text) = texts.pop() {
        let is_named = |(file, bytes): &mut (&ProgramFile, Vec<u8>)| match is_note(&file.name) {
            true => memchr::memmem::find(&text, folder_name(&file.name).as_bytes()).is_some(),
            false => Binary::of(bytes).is_none() && has_word(&text, &stem_of(&file.name)),
        };
        for named in Vec::from_iter(aside.extract_if(.., is_named)) {
            texts.push(named.1.clone());
            used.push(named);
        }
    }
    used.sort_by_key(|it| &it.0.name);
    // The jury's code, or a class, may depend on what a lone file is called.
    let has_free_name = used.len() == 1
        && program.files.iter().all(|it| !it.included)
        && program.language().is_none_or(|it| !it.starts_from_class())
        && !matches!(program.kind, ProgramKind::Outputs);
    let mut hasher = blake3::Hasher::new();
    hasher.update(program.kind.language_id().as_bytes());
    for (file, bytes) in &used {
        let name = if has_free_name {
            Path::new("")
        } else {
            &file.name
        };
        hasher
            .update(&[0])
            .update(name.as_os_str().as_encoded_bytes());
        hasher
            .update(&[0])
            .update(Digest::of_bytes(bytes).as_bytes());
    }
    Some(hasher.finalize().into())
}

/// On a line that may bring in another file.
fn has_word(text: &[u8], word: &str) -> bool {
    let text = String::from_utf8_lossy(text);
    let is_class = word.len() > 1 && word.starts_with(char::is_uppercase);
    text.lines().any(|line| {
        let words = || line.split(|it: char| !it.is_alphanumeric() && it != '_');
        let is_import = || words().any(|it| ["import", "require", "mod", "include"].contains(&it));
        line.contains(word) && words().any(|it| it == word) && (is_class || is_import())
    })
}
