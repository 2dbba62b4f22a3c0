//! Reads and parses the files of a submission that its author wrote.

use bytesize::ByteSize;

use crate::input::names::shown;
use crate::language::{Grammar, Outline, family, parse_once};
use crate::model::{Language, ProgramFile, ProgramKind, Submission};
use crate::program::content_of;
use crate::text::{clean_text, is_binary};

/// For each submission. This bounds the time and the memory that one can take.
const MOST_BYTES: ByteSize = ByteSize::kib(512);
const MOST_FILES: usize = 200;

pub struct Sources {
    /// Only programs that agree in this are compared.
    pub syntax: &'static str,
    pub names: Vec<String>,
    /// One for each name.
    pub outlines: Vec<Outline>,
    /// Why each of the other sources was left out.
    pub left_out: Vec<String>,
}

/// The error says why nothing of it can be compared.
pub fn of_submission(submission: &Submission) -> Result<Sources, String> {
    let program = (submission.program.as_ref()).map_err(|it| it.reason.clone())?;
    let language = match &program.kind {
        ProgramKind::Source(language) => language,
        ProgramKind::Outputs => return Err("it is output, with no source".into()),
        _ => return Err("it is an executable, with no source".into()),
    };
    let sources = read(language, program.files.iter().filter(|it| !it.included))?;
    match (sources.outlines.is_empty(), sources.left_out.first()) {
        (true, Some(reason)) => Err(reason.clone()),
        (true, None) => Err("it has no source of its own".into()),
        (false, _) => Ok(sources),
    }
}

/// Takes the sources and headers among the files, and leaves data alone.
pub fn read<'a>(
    language: &Language,
    files: impl IntoIterator<Item = &'a ProgramFile>,
) -> Result<Sources, String> {
    let family = family(language);
    let (grammar, syntax) = (family.grammar().zip(family.syntax_name()))
        .ok_or_else(|| format!("the judge has no grammar for {}", language.id))?;
    let mut files: Vec<_> = files.into_iter().collect();
    // A lone script may have no ending, or another one than its language's.
    if files.len() > 1 {
        files.retain(|it| language.is_source(&it.name) || family.is_header(&it.name));
    }
    let mut sources = Sources {
        syntax,
        names: Vec::new(),
        outlines: Vec::new(),
        left_out: Vec::new(),
    };
    if files.len() > MOST_FILES {
        let reason = format!("only the first {MOST_FILES} of its sources are read");
        sources.left_out.push(reason);
    }
    let mut room = MOST_BYTES.as_u64() as usize;
    for file in files.into_iter().take(MOST_FILES) {
        let name = shown(&file.name).to_string();
        let text = text_of(file, &mut room);
        match text.and_then(|it| outline(grammar, &it, &mut room)) {
            Ok(outline) => {
                sources.names.push(name);
                sources.outlines.push(outline);
            }
            Err(reason) => sources.left_out.push(format!("{name} {reason}")),
        }
    }
    Ok(sources)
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

/// A source with syntax errors has an outline. One that stops the parser takes all the room that is
/// left, so that a submission costs the parser's time limit only once.
fn outline(grammar: &Grammar, text: &[u8], room: &mut usize) -> Result<Outline, String> {
    parse_once(grammar, text).map_err(|cause| {
        *room = 0;
        format!("cannot be parsed: {cause}")
    })
}
