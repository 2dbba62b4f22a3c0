//! When two hand-ins are the same program, and so one attempt. In doubt they are not.

use std::path::Path;

use crate::contest::hand_ins::HandIn;
use crate::formats::problems::ProblemIndex;
use crate::input::names::extension_of;
use crate::language::is_build_file;
use crate::language::rust::cargo::LOCK_FILE;
use crate::model::{Binary, Digest, ProgramFile, ProgramKind};
use crate::program::content_of;

/// What people keep beside a program, or get by running it.
pub fn is_note(path: &Path) -> bool {
    ["txt", "md", "pdf", "in", "out", "ans", "log"].contains(&&*extension_of(path))
        && !is_build_file(path)
}

/// Of the files that can matter to it: not executables beside its sources, a Cargo project's other
/// binaries or its lock file, or notes with an extension that no other file mentions. It is stored,
/// so it must stay what it is.
pub fn program_digest(hand_in: &HandIn, problems: &ProblemIndex) -> Option<Digest> {
    let program = hand_in.program.as_ref().ok()?;
    let read = |file| Some((file, content_of(file, usize::MAX).ok()?));
    let files: Vec<(&ProgramFile, Vec<u8>)> =
        program.files.iter().map(read).collect::<Option<_>>()?;
    let is_mentioned = |name: &Path| {
        // Quotes tell `"1.in"` from `System.in`.
        let extension = name.extension().unwrap_or_default().display();
        let signs = ['"', '\'', '`']
            .into_iter()
            .map(|it| format!(".{extension}{it}"));
        let signs = Vec::from_iter(
            signs.chain(["glob(", "listdir(", "scandir(", "readdir"].map(String::from)),
        );
        let mut texts = files
            .iter()
            .filter(|it| !is_note(&it.0.name) && Binary::of(&it.1).is_none());
        texts.any(|(file, text)| {
            let has = |sign: &str| memchr::memmem::find(text, sign.as_bytes()).is_some();
            signs.iter().any(|it| has(it))
                || (is_build_file(&file.name) && has(&format!(".{extension}")))
        })
    };
    let is_aside = |(file, bytes): &(&ProgramFile, Vec<u8>)| {
        let name = &file.name;
        let is_built = name.ends_with(LOCK_FILE)
            || (Binary::of(bytes).is_some() && ["", "exe", "out"].contains(&&*extension_of(name)));
        let is_others = name.parent() == Some("src/bin".as_ref())
            && problems
                .of_file(name)
                .is_some_and(|it| it.id != hand_in.problem.id);
        matches!(program.kind, ProgramKind::Source(_))
            && (is_built || is_others || (is_note(name) && !is_mentioned(name)))
    };
    let used = Vec::from_iter(files.iter().filter(|it| !it.0.included && !is_aside(it)));
    // The jury's code, or a class, may depend on what a lone file is called.
    let has_free_name = used.len() == 1
        && program.files.iter().all(|it| !it.included)
        && program.language().is_none_or(|it| !it.starts_from_class())
        && !matches!(program.kind, ProgramKind::Outputs);
    let mut hasher = blake3::Hasher::new();
    for (file, bytes) in used {
        let name = match has_free_name {
            true => file.name.extension().unwrap_or_default(),
            false => file.name.as_os_str(),
        };
        hasher.update(name.as_encoded_bytes()).update(&[0]);
        hasher.update(Digest::of_bytes(bytes).as_bytes());
    }
    Some(hasher.finalize().into())
}
