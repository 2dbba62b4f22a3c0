//! Parses each source in a process of its own. The parsers are C, and a source is a stranger's input.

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
    let parsed = ask_parser(grammar, source)?.map(Arc::new);
    let mut known = KNOWN.lock();
    if known.len() == REMEMBERED {
        known.clear();
    }
    known.entry(key).or_insert(parsed).clone()
}

/// As [`parse`], for a source that is asked for once, so that its outline takes no memory afterwards.
pub fn parse_once(grammar: &Grammar, source: &[u8]) -> Result<Outline, Unreadable> {
    ask_parser(grammar, source)?
}

/// The outer error is the host's, and may pass. The inner one is the source's.
fn ask_parser(grammar: &Grammar, source: &[u8]) -> Result<Result<Outline, Unreadable>, Unreadable> {
    let outline = match cfg!(test) {
        // A unit test's executable is not the judge.
        true => walk::outline(grammar, source),
        false => {
            let output = call_isolated(&[PARSER_ARGUMENT, grammar.name], source)
                .map_err(|cause| Unreadable(format!("the parser did not start: {cause}")))?;
            postcard::from_bytes(&output.stdout).ok()
        }
    };
    let source = source.to_vec();
    let parsed = outline.map(|it| Outline { source, ..it });
    Ok(parsed.ok_or_else(|| {
        let seconds = TIME_LIMIT.as_secs();
        Unreadable(format!(
            "the parser crashed, or needed more than {seconds} s or {MEMORY_LIMIT}"
        ))
    }))
}

/// The other process's side of [`parse`].
pub fn serve(grammar: &Grammar) -> ExitCode {
    let answer = || {
        let mut source = Vec::new();
        io::stdin().read_to_end(&mut source).ok()?;
        isolate(TIME_LIMIT, MEMORY_LIMIT);
        let bytes = postcard::to_stdvec(&walk::outline(grammar, &source)?).ok()?;
        io::stdout().write_all(&bytes).ok()
    };
    answer().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
