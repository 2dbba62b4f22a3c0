//! The kind of an error, and plain words for it, by what a runtime or a compiler calls it.

use super::messages::pattern;
use crate::model::DiagnosisKind::{self, *};
use crate::model::Trace;

pub const END_OF_INPUT: &str = "it reads past the end of the input";
pub const PROCESS_REFUSED: &str = "a submission may start threads, but no other process";
pub const RECURSION: &str = "the recursion is endless or too deep";
const MISSING_MODULE: &str = "it needs a module or header that is not installed here; use the standard library, or \
    put your own files in one folder and hand in that";
pub const WAITS_FOR_KEY: &str =
    "it waits for a key to be pressed, and nobody is there to press one; remove this";

/// A kind, its plain words, and the signs of which one is in the error's line.
type Cause = (DiagnosisKind, &'static str, &'static [&'static str]);

/// The first that fits counts.
#[rustfmt::skip]
const AT_RUN_TIME: &[Cause] = &[
    (OutOfBounds, "an index is outside the container", &[
        "Assertion '__n < ", "Assertion '__pos <", "Assertion '__idx < ",
    ]),
    (OutOfBounds, "it takes an element from an empty container", &[
        "Assertion '!this->empty()", "Assertion '!empty()", "IndexError: pop from", "EmptyStackException",
        ": empty list",
    ]),
    (Assertion, "an assertion failed", &["AssertionError", "Assertion ", "panicked: assertion"]),
    (StackOverflow, RECURSION, &[
        "RecursionError", "StackOverflowError", "Maximum call stack size", "error: stack overflow",
        "StackOverflowException", "SystemStackError", "Runtime error 202",
    ]),
    (OutOfMemory, "it ran out of memory", &[
        "MemoryError", "std::bad_alloc", "memory allocation of", "out of memory",
    ]),
    (OutOfBounds, "an index is out of range", &[
        "IndexError", "IndexOutOfBoundsException", "index out of bounds", "index out of range",
        "slice bounds out of range", "out of range for slice", "is out of bounds of", "std::out_of_range",
        "requires that the index is within", "IndexOutOfRangeException", "index too large", "Error in array index",
        "Runtime error 201", "ERangeError",
    ]),
    (OutOfBounds, "it wrote outside an array", &["stack smashing", "buffer overflow detected"]),
    (InvalidPointer, "it uses memory that is not its own", &["Runtime error 216", "EAccessViolation"]),
    (UseAfterFree, "it frees the same memory twice, or wrote outside an allocated block", &["double free"]),
    (InvalidPointer, "it frees a bad pointer, or wrote outside an allocated block", &[
        "free(): ", "malloc(): ", "realloc(): ", "munmap_chunk(): ",
    ]),
    (DivisionByZero, "division by zero", &[
        "ZeroDivisionError", "/ by zero", "divide by zero", "ivision by zero", "divisor of zero", "Runtime error 200",
    ]),
    (Overflow, "a number overflows", &["with overflow", "OverflowError", "integer overflow", "long overflow"]),
    (NullPointer, "it uses a value that is null or missing", &[
        "NullPointerException", "nil pointer dereference", "entry in nil map", "'NoneType' object",
        "properties of undefined", "properties of null", "null pointer dereference", "NullReferenceException",
        " for nil",
    ]),
    (Uninitialised, "it uses a variable before giving it a value", &[
        "UnboundLocalError", "before initialization", "UninitializedPropertyAccessException",
    ]),
    (MissingModule, MISSING_MODULE, &[
        "ModuleNotFoundError", "Cannot find module", "ERR_MODULE_NOT_FOUND", "(LoadError)",
    ]),
    (ProcessRefused, PROCESS_REFUSED, &[
        "Cannot run program", "fork/exec", "spawn EPERM", "Error: spawnSync",
    ]),
    (MissingFile, "it opens a file that is not there", &[
        "FileNotFound", "NoSuchFileException", "ENOENT", "No such file or directory", "no such file or directory",
    ]),
    (InputMismatch, END_OF_INPUT, &[
        "EOFError", "EOFException", "No line found", "ReadAfterEOFException", "panic: EOF", "end of file",
    ]),
    (InputMismatch, "a text is not the number that it expects", &[
        "invalid literal for int", "could not convert string to float", "NumberFormatException",
        "InputMismatchException", "ParseIntError", "ParseFloatError", "panic: strconv.", "invalid_argument: sto",
        "System.FormatException", "read: no parse", "Runtime error 106",
    ]),
    (InputMismatch, "a line or sequence has more or fewer values than it expects", &["values to unpack"]),
];

#[rustfmt::skip]
const AT_COMPILE_TIME: &[Cause] = &[
    (VoidMain, "`main` must return `int`: write `int main`", &[
        "main' must return 'int'", "return type of 'main' is not 'int'",
    ]),
    (WaitsForKey, "`conio.h` and `getch` exist only on Windows, and nobody is there to press a key; remove them", &[
        "conio.h", "'getch'", "`getch'", "'_getch'",
    ]),
    (MissingModule, MISSING_MODULE, &[
        "No such file or directory", "file not found", "can't find crate", "unresolved import",
        "undeclared crate or module", "unlinked crate", "cannot find package", "is not in GOROOT", "is not in std",
    ]),
];

fn find(causes: &[Cause], headline: &str) -> Option<(DiagnosisKind, &'static str)> {
    let headline = headline.replace(['‘', '’'], "'");
    let fits = |cause: &&Cause| cause.2.iter().any(|sign| headline.contains(sign));
    causes.iter().find(fits).map(|cause| (cause.0, cause.1))
}

pub fn is_missing_file(line: &str) -> bool {
    find(AT_RUN_TIME, line).is_some_and(|it| it.0 == MissingFile)
}

/// `code` is the contestant's line at which it happened.
pub fn at_run_time(error: &Trace, code: &str) -> Option<(DiagnosisKind, &'static str)> {
    let Trace {
        headline, frames, ..
    } = error;
    let starts_process = || {
        let signs = pattern!("fork|subprocess|multiprocessing|[pP]open|spawn|Command|process");
        signs.is_match(code) || frames.iter().any(|it| signs.is_match(&it.path))
    };
    let scans = || pattern!(r"\.next(?:Int|Long|Double|Big|Token)").is_match(code);
    match find(AT_RUN_TIME, headline) {
        None if headline.contains("Operation not permitted") && starts_process() => {
            Some((ProcessRefused, PROCESS_REFUSED))
        }
        None if headline.ends_with("NoSuchElementException") && scans() => {
            Some((InputMismatch, END_OF_INPUT))
        }
        cause => cause,
    }
}

/// The kind of an error that has no cause above.
pub fn plain_kind(error: &Trace) -> DiagnosisKind {
    match pattern!("^(?:panic|fatal )").is_match(&error.headline) {
        true => Panic,
        false => Exception,
    }
}

pub fn at_compile_time(headline: &str) -> Option<(DiagnosisKind, &'static str)> {
    let lacks_package = headline.starts_with("package ") && headline.ends_with(" does not exist");
    find(AT_COMPILE_TIME, headline).or(lacks_package.then_some((MissingModule, MISSING_MODULE)))
}
