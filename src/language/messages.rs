//! The forms of message that several tools share.

use regex::{Captures, Regex};

use crate::model::{ErrorLine, Frame, Trace};
use crate::text;

const LONGEST_QUOTE: usize = 200;

/// A regular expression that is compiled once, when it is first used. It is for text, or for `bytes`.
macro_rules! pattern {
    (bytes $pattern:expr) => {
        pattern!(@ regex::bytes::Regex, $pattern)
    };
    (@ $kind:ty, $pattern:expr) => {{
        static COMPILED: std::sync::LazyLock<$kind> =
            std::sync::LazyLock::new(|| <$kind>::new($pattern).expect("the pattern is valid"));
        &*COMPILED
    }};
    ($pattern:expr) => {
        pattern!(@ regex::Regex, $pattern)
    };
}
pub(super) use pattern;

/// From the groups `path` and `line`.
pub(super) fn frame(found: &Captures) -> Option<Frame> {
    Some(Frame {
        path: found.name("path")?.as_str().to_owned(),
        line: found.name("line")?.as_str().parse().ok()?,
    })
}

pub(super) fn frames(pattern: &Regex, text: &str) -> Vec<Frame> {
    let found = pattern.captures_iter(text);
    found.filter_map(|it| frame(&it)).collect()
}

/// One for each match. The group `words` is the headline, and any further lines of it are notes.
pub(super) fn traces(pattern: &Regex, text: &str) -> Vec<Trace> {
    let trace = |found: Captures| {
        let mut lines = found.name("words")?.as_str().trim().lines().map(str::trim);
        let trace = Trace::new(lines.next()?, frame(&found));
        let notes = lines.map(str::to_owned).collect();
        Some(Trace { notes, ..trace })
    };
    pattern.captures_iter(text).filter_map(trace).collect()
}

/// `file:line:column: error: words`, as in the GNU coding standards, and a linker's complaints.
///
/// GCC has JSON too, but that lacks the line from which a template was used, which is the only line
/// of the contestant's in such an error. Nor can it be had through a Makefile.
pub(super) fn gnu_errors(text: &str) -> Vec<Trace> {
    let place = pattern!(
        r"^(?:In file included from | +from )?(?<path>[^ ].*?):(?<line>[0-9]+)[:,](?:(?:[0-9]+:)? (?:fatal )?(?<kind>error|warning|note): (?<words>.*))?"
    );
    let linker = pattern!(
        r"^[^ ].*?((?:undefined reference to|multiple definition of|undefined symbol:) [^;]*)"
    );
    let javac_note = pattern!(r"^ +(symbol|location|required|found|reason): +(.*)");
    let (mut errors, mut context, mut in_error) = (Vec::<Trace>::new(), Vec::new(), false);
    for line in text.lines() {
        let found = place.captures(line);
        let said = found
            .as_ref()
            .and_then(|it| it.name("kind").zip(it.name("words")));
        let frame = found.as_ref().and_then(frame);
        let open = errors.last_mut().filter(|_| in_error);
        match (said.map(|it| (it.0.as_str(), it.1.as_str())), open) {
            (Some(("error", words)), _) => {
                let frames = frame.into_iter().chain(context.drain(..).rev());
                errors.push(Trace::new(words, frames));
                in_error = true;
            }
            (Some(("note", words)), Some(error)) => {
                error.frames.extend(frame);
                error.notes.push(words.to_owned());
                context.clear();
            }
            (Some(_), _) => (context, in_error) = (Vec::new(), false),
            (None, open) => match (linker.captures(line), javac_note.captures(line).zip(open)) {
                (Some(found), _) => errors.push(Trace::new(&found[1], frame)),
                (_, Some((note, error))) if &note[1] == "symbol" => {
                    error.headline += &format!(": {}", &note[2]);
                }
                (_, Some((note, error))) => error.notes.push(note[0].trim().to_owned()),
                _ => context.extend(frame),
            },
        }
    }
    // A template's context can fill all of the text that is kept.
    if errors.is_empty() && text.contains("required from here") {
        let frames = context.into_iter().rev();
        errors.push(Trace::new(
            "a template cannot be used with these types",
            frames,
        ));
    }
    errors
}

/// The name that an error says is not defined, or is defined twice.
pub fn missing_name(error: &Trace) -> Option<&str> {
    let forms = pattern!(concat!(
        r"^(?:undefined reference to|multiple definition of|undefined symbol:|undefined:",
        r"|[uU]nresolved reference:?|cannot find symbol: \w+|cannot find \w+|unresolved import",
        r"|no method named|implicit declaration of function) [`‘']?(?:\w+::)*(\w+)",
        r"|^[‘'](\w+)[’'] was not declared",
        r"|Cannot find (?:module|package) '([^']+)",
    ));
    Some(forms.captures(&error.headline)?.extract::<1>().1[0])
}

/// The last line that has the text of a failed system call.
pub fn system_error(stderr: &str) -> Option<&str> {
    let words = pattern!(concat!(
        "Operation not permitted|Permission denied|No such file or directory|Cannot fork",
        "|Function not implemented|Read-only file system",
    ));
    stderr.lines().rfind(|line| words.is_match(line))
}

/// An exception is known by its type, and any other error by its words.
pub fn error_line(headline: &str) -> ErrorLine {
    let exception = pattern!(r"^[A-Za-z0-9_.$]*(?:Error|Exception)(?-u:\b)").find(headline);
    let quote = text::visible(text::clipped(headline.trim().as_bytes(), LONGEST_QUOTE));
    ErrorLine::new(quote, exception.map_or(headline, |it| it.as_str()))
}

/// Whether a line names a place in one of these files, as every runtime does for an uncaught error.
pub fn names_place(stderr: &str, files: &[&str]) -> bool {
    let line_number = pattern!(r#"^"?(?:,? (?:on )?line |: ?(?:line )?|\()[0-9]"#);
    let mut ends = (files.iter()).flat_map(|name| stderr.match_indices(name));
    ends.any(|(start, name)| line_number.is_match(&stderr[start + name.len()..]))
}

/// Whether this compile error could go away without any change to the source or the settings.
pub fn may_depend_on_host(message: &str) -> bool {
    let signs = pattern!(
        ": not found|cannot find -l|killed by SIG|Killed signal|files that cannot be read"
    );
    // A header in quotes is the program's own.
    let lacks_header = pattern!("No such file or directory|file not found").is_match(message);
    (lacks_header && message.contains('<')) || signs.is_match(message)
}

/// What the loader says of a library or an interpreter that an executable needs in vain.
pub fn missing_dependency(stderr: &str) -> Option<&str> {
    let signs = pattern!(
        r": error while loading shared libraries: |/usr/bin/env: |' not found \(required by "
    );
    stderr.lines().next().filter(|_| signs.is_match(stderr))
}

/// The words with which a tool says that it got no memory, or no stack for a thread.
pub fn refused_memory(text: &str) -> Option<&str> {
    let signs = pattern!(concat!(
        "(?i)out ?of ?memory|MemoryError|bad_alloc|memory exhausted|insufficient memory",
        "|allocation (?:of .* )?fail|(?:cannot|could not|unable to|failed to) (?:allocate|reserve|map|mmap)",
    ));
    let found = signs.find(text).map(|it| it.as_str());
    found.or_else(|| refused_thread(text))
}

/// The words with which a tool says that it got no thread or process, for lack of resources.
pub fn refused_thread(text: &str) -> Option<&str> {
    let signs = pattern!(
        "(?i)(?:new|native|spawn|create|OS) thread|pthread_create|Resource temporarily unavailable"
    );
    signs.find(text).map(|it| it.as_str())
}

/// Python's `RecursionError` is not among these, as it counts calls and not bytes.
pub fn reports_full_stack(text: &str) -> bool {
    pattern!("StackOverflow|SystemStackError|overflowed its stack|call stack size|stack-overflow")
        .is_match(text)
}

pub fn reports_no_descriptor(text: &str) -> bool {
    pattern!("(?i)too many open files").is_match(text)
}

/// How Rust and Haskell refuse bytes that are not UTF-8.
pub fn reports_bad_encoding(text: &str) -> bool {
    pattern!("valid UTF-8|Utf8Error|invalid byte sequence").is_match(text)
}

pub fn reports_refused_process(stderr: &str) -> bool {
    pattern!("fork|subprocess|multiprocessing|Cannot run program|spawn").is_match(stderr)
        && pattern!("not permitted|Cannot fork|EPERM").is_match(stderr)
}

/// The JVM and Python say this, and go on to exit with 0.
pub fn reports_dead_thread(stderr: &str) -> bool {
    stderr.contains("Exception in thread ")
}
