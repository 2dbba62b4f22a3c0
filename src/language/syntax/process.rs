//! Parses sources in a process of their own. The parsers are C, and a source is a stranger's input.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use bytesize::ByteSize;
use parking_lot::Mutex;

use super::{Grammar, Outline, walk};
use crate::error::Error;
use crate::model::Digest;
use crate::sandbox::{call_isolated, isolate};

pub const PARSER_ARGUMENT: &str = "--parse-source";

const TIME_LIMIT: Duration = Duration::from_secs(10);
const MEMORY_LIMIT: ByteSize = ByteSize::gib(2);

/// The jury's files are asked for with every submission, and a failing program's on every case.
const REMEMBERED: usize = 256;

/// Why the parser gave no outline.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unreadable(String);

impl From<Unreadable> for Error {
    fn from(Unreadable(cause): Unreadable) -> Self {
        Self::Host(format!("cannot parse a source: {cause}"))
    }
}

pub fn parse(grammar: &Grammar, source: &[u8]) -> Result<Arc<Outline>, Unreadable> {
    type Parsed = Result<Arc<Outline>, Unreadable>;
    static KNOWN: Mutex<BTreeMap<(&str, Digest), Parsed>> = Mutex::new(BTreeMap::new());
    let key = (grammar.name, Digest::of_bytes(source));
    if let Some(known) = KNOWN.lock().get(&key) {
        return known.clone();
    }
    let parsed = ask_parser(grammar, &[source])?.map(|mut it| Arc::new(it.remove(0)));
    let mut known = KNOWN.lock();
    if known.len() == REMEMBERED {
        known.clear();
    }
    known.entry(key).or_insert(parsed).clone()
}

/// As [`parse`], for sources that are asked for once, so that their outlines take no memory
/// afterwards. They share one process and its limits, since starting it costs more than a short source.
pub fn parse_together(grammar: &Grammar, sources: &[&[u8]]) -> Result<Vec<Outline>, Unreadable> {
    ask_parser(grammar, sources)?
}

/// The outer error is the host's, and may pass. The inner one is a source's.
fn ask_parser(
    grammar: &Grammar,
    sources: &[&[u8]],
) -> Result<Result<Vec<Outline>, Unreadable>, Unreadable> {
    let outlines = match cfg!(test) {
        // A unit test's executable is not the judge.
        true => outlines(grammar, sources),
        false => {
            let request = postcard::to_stdvec(sources).expect("bytes can be encoded");
            let output = call_isolated(&[PARSER_ARGUMENT, grammar.name], &request)
                .map_err(|cause| Unreadable(format!("the parser did not start: {cause}")))?;
            postcard::from_bytes(&output.stdout).ok()
        }
    };
    let Some(mut outlines) = outlines.filter(|it| it.len() == sources.len()) else {
        let seconds = TIME_LIMIT.as_secs();
        return Ok(Err(Unreadable(format!(
            "the parser crashed, or needed more than {seconds} s or {MEMORY_LIMIT}"
        ))));
    };
    for (outline, source) in outlines.iter_mut().zip(sources) {
        outline.source = source.to_vec();
    }
    Ok(Ok(outlines))
}

fn outlines(grammar: &Grammar, sources: &[&[u8]]) -> Option<Vec<Outline>> {
    (sources.iter().map(|it| walk::outline(grammar, it))).collect()
}

/// The other process's side of [`parse`].
pub fn serve(grammar: &Grammar) -> ExitCode {
    let answer = || {
        let mut request = Vec::new();
        io::stdin().read_to_end(&mut request).ok()?;
        isolate(TIME_LIMIT, MEMORY_LIMIT);
        let sources: Vec<&[u8]> = postcard::from_bytes(&request).ok()?;
        let bytes = postcard::to_stdvec(&outlines(grammar, &sources)?).ok()?;
        io::stdout().write_all(&bytes).ok()
    };
    answer().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
