//! Reads and parses the files of a submission that its author wrote.

use bytesize::ByteSize;

use crate::input::names::shown;
use crate::language::{Grammar, Outline, family, parse_together};
use crate::model::{Language, ProgramFile, ProgramKind, Submission};
use crate::program::content_of;
use crate::text::{clean_text, is_binary};

/// For each submission. This bounds the time and the memory that one can take.
const MOST_BYTES: ByteSize = ByteSize::kib(512);
const MOST_FILES: usize = 200;
/// A submission up to this size shares a parser with others.
const SHORT_BYTES: usize = 16 << 10;

pub struct Sources {
    /// Only programs that agree in this are compared.
    pub syntax: &'static str,
    pub names: Vec<String>,
    /// One for each name.
    pub outlines: Vec<Outline>,
    /// Why each of the other sources was left out.
    pub left_out: Vec<String>,
}

/// Sources that are read, and not yet parsed.
struct Texts {
    grammar: &'static Grammar,
    syntax: &'static str,
    /// Each name with its text.
    files: Vec<(String, Vec<u8>)>,
    left_out: Vec<String>,
    /// One for each file, if they were parsed together with those of other submissions.
    outlines: Vec<Outline>,
}

/// One for each submission. An error says why nothing of it can be compared.
pub fn of_submissions(
    submissions: &[&Submission],
) -> impl Iterator<Item = Result<Sources, String>> + use<> {
    let mut all: Vec<_> = submissions.iter().map(|it| own_texts(it)).collect();
    let is_short =
        |it: &&mut Texts| it.files.iter().map(|it| it.1.len()).sum::<usize>() <= SHORT_BYTES;
    let mut short: Vec<_> = all.iter_mut().flatten().filter(is_short).collect();
    short.sort_by_key(|it| it.grammar.name);
    for batch in short.chunk_by_mut(|a, b| a.grammar.name == b.grammar.name) {
        let texts: Vec<_> = (batch.iter().flat_map(|it| &it.files).map(|it| &it.1[..])).collect();
        // After a failure each is parsed alone, so that only the one at fault is left out.
        let mut outlines = parse_together(batch[0].grammar, &texts)
            .into_iter()
            .flatten();
        for texts in batch {
            texts.outlines = outlines.by_ref().take(texts.files.len()).collect();
        }
    }
    all.into_iter().map(|texts| parsed(texts?))
}

pub fn of_file(language: &Language, file: &ProgramFile) -> Result<Sources, String> {
    parsed(read(language, vec![file])?)
}

fn own_texts(submission: &Submission) -> Result<Texts, String> {
    let program = (submission.program.as_ref()).map_err(|it| it.reason.clone())?;
    match &program.kind {
        ProgramKind::Source(language) => read(
            language,
            program.files.iter().filter(|it| !it.included).collect(),
        ),
        ProgramKind::Outputs => Err("it is output, with no source".into()),
        _ => Err("it is an executable, with no source".into()),
    }
}

/// Takes the sources and headers among the files, and leaves data alone.
fn read(language: &Language, mut files: Vec<&ProgramFile>) -> Result<Texts, String> {
    let family = family(language);
    let (grammar, syntax) = (family.grammar().zip(family.syntax_name()))
        .ok_or_else(|| format!("the judge has no grammar for {}", language.id))?;
    // A lone script may have no ending, or another one than its language's.
    if files.len() > 1 {
        files.retain(|it| language.is_source(&it.name) || family.is_header(&it.name));
    }
    let mut texts = Texts {
        grammar,
        syntax,
        files: Vec::new(),
        left_out: Vec::new(),
        outlines: Vec::new(),
    };
    if files.len() > MOST_FILES {
        let reason = format!("only the first {MOST_FILES} of its sources are read");
        texts.left_out.push(reason);
    }
    let mut room = MOST_BYTES.as_u64() as usize;
    for file in files.into_iter().take(MOST_FILES) {
        let name = shown(&file.name);
        match text_of(file, &mut room) {
            Ok(text) => texts.files.push((name, text)),
            Err(reason) => texts.left_out.push(format!("{name} {reason}")),
        }
    }
    Ok(texts)
}

fn text_of(file: &ProgramFile, room: &mut usize) -> Result<Vec<u8>, String> {
    let bytes = content_of(file, *room + 1).map_err(|cause| format!("cannot be read: {cause}"))?;
    if is_binary(&bytes) {
        return Err("is not text".into());
    }
    *room = (room.checked_sub(bytes.len()))
        .ok_or_else(|| format!("is beyond the {MOST_BYTES} that are read of a submission"))?;
    Ok(clean_text(&bytes).into_owned())
}

/// A source with syntax errors has an outline too.
fn parsed(mut texts: Texts) -> Result<Sources, String> {
    if texts.files.is_empty() {
        let reason = texts.left_out.into_iter().next();
        return Err(reason.unwrap_or_else(|| "it has no source of its own".into()));
    }
    if texts.outlines.is_empty() {
        let own: Vec<_> = texts.files.iter().map(|it| &it.1[..]).collect();
        texts.outlines = parse_together(texts.grammar, &own).map_err(|cause| cause.to_string())?;
    }
    Ok(Sources {
        syntax: texts.syntax,
        names: texts.files.into_iter().map(|it| it.0).collect(),
        outlines: texts.outlines,
        left_out: texts.left_out,
    })
}
