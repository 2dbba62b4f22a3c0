//! `judge report`.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::gradebook::FormatChoice;
use super::{Context, Failure, Status, gradebook, terminal};
use crate::contest::adjustments;
use crate::model::Grading;
use crate::report::{self, EventFeed, Format, Freeze, Style};
use crate::store;
use crate::text;

#[derive(Args)]
pub struct Arguments {
    /// What to render [default: what the extension of --output says, or text]
    #[arg(long, value_enum)]
    format: Option<FormatChoice>,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Write a page for each contestant into this folder, with nothing of the secret cases; with
    /// --format canvas or moodle, into this zip
    #[arg(long, value_name = "PATH", conflicts_with = "output")]
    feedback: Option<PathBuf>,
    /// Leave out every case, source, message and comment, and keep the contest's freeze
    #[arg(long, conflicts_with = "feedback")]
    public: bool,
    /// With --public: also show the results of the attempts after the freeze
    #[arg(long, requires = "public")]
    unfreeze: bool,
    #[command(flatten)]
    gradebook: gradebook::Options,
}

impl Arguments {
    fn file(&self) -> Option<&Path> {
        self.output
            .as_deref()
            .filter(|&path| path != Path::new("-"))
    }

    /// `None` for a course platform's file.
    fn format(&self) -> Result<Option<Format>, Failure> {
        match (self.format, self.file()) {
            (Some(FormatChoice::Report(format)), _) => Ok(Some(format)),
            (Some(FormatChoice::Platform(_)), _) => Ok(None),
            (None, None) => Ok(Some(Format::Text)),
            (None, Some(file)) => Format::from_extension(file).map(Some).ok_or_else(|| {
                Failure::bad_input(format!(
                    "{}: the name tells no format: end it in .txt, .json, .html, .csv, .md or \
                     .xml, or give --format",
                    file.display()
                ))
            }),
        }
    }
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<Status, Failure> {
    let format = arguments.format()?;
    if arguments.public && matches!(format, None | Some(Format::EventFeed)) {
        let cause = "--public cannot be used with this --format, which holds the final results";
        return Err(Failure::bad_input(cause));
    }
    let root = context.root()?;
    let grading = store::last_grading(&store::folder(&root))?;
    let mut grading = grading.ok_or_else(|| {
        Failure::bad_input("this contest has not been graded yet: run `judge grade`")
    })?;
    if adjustments::changed_since(&root, grading.graded_at) {
        let warning = "adjustments.csv has changed since the last grading: run `judge grade`";
        grading.warnings.push(warning.into());
    }
    let feedback = arguments.feedback.as_deref();
    let upload =
        (arguments.gradebook).file(&root, &mut grading, arguments.format, feedback.is_some())?;
    let holds_warnings = matches!(
        format,
        Some(Format::Text | Format::Markdown | Format::Html | Format::Json)
    );
    if arguments.feedback.is_some() || arguments.public || !holds_warnings {
        terminal::warnings(&grading.warnings);
    }
    if arguments.public {
        let freeze = match arguments.unfreeze {
            true => Freeze::Lift,
            false => Freeze::Keep,
        };
        grading = report::public(&grading, freeze);
    } else if holds_warnings && feedback.is_none() && format != Some(Format::Json) {
        crate::similar::add_to_grading(&root, &mut grading);
    }
    match (upload, feedback, format) {
        (Some(bytes), zip, _) => deliver(zip.or(arguments.file()), |_, out| out.write_all(&bytes))?,
        (None, Some(folder), _) => write_feedback(&grading, folder)?,
        (None, None, Some(Format::EventFeed)) => {
            let feed = EventFeed::new(&grading).map_err(Failure::bad_input)?;
            deliver(arguments.file(), |_, out| feed.write(out))?
        }
        (None, None, format) => deliver(arguments.file(), |style, out| {
            report::render(&grading, format.unwrap_or(Format::Text), style, out)
        })?,
    }
    Ok(Status::Done)
}

/// To a file, whole or not at all, or else to standard output.
pub(super) fn deliver(
    file: Option<&Path>,
    write: impl FnOnce(Style, &mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    match file {
        None => terminal::print_with(|out| write(terminal::stdout_style(), out)),
        Some(file) => store::write_atomically(file, |out| write(Style::PLAIN, out))
            .map_err(|cause| unwritable(file, cause)),
    }
}

fn write_feedback(grading: &Grading, folder: &Path) -> Result<(), Failure> {
    std::fs::create_dir_all(folder).map_err(|cause| unwritable(folder, cause))?;
    let found = std::fs::read_dir(folder).map_err(|cause| unwritable(folder, cause))?;
    let mut others: BTreeSet<PathBuf> = found.flatten().map(|entry| entry.path()).collect();
    for page in report::feedback_pages(grading) {
        let (name, page) = page.map_err(Failure::host)?;
        let file = folder.join(name);
        others.remove(&file);
        deliver(Some(&file), |_, out| out.write_all(page.as_bytes()))?;
    }
    others.retain(|file| file.extension().is_some_and(|ending| ending == "html"));
    for file in others.iter().map(|it| it.display()) {
        terminal::warning(&format!(
            "{file} is not of this grading, and was left as it is"
        ));
    }
    let pages = text::count(grading.standings.len(), "page");
    terminal::note(&format!("wrote {pages} to {}", folder.display()));
    Ok(())
}

/// A path that leads nowhere is the user's mistake; a full disk is the host's failure.
fn unwritable(path: &Path, cause: io::Error) -> Failure {
    use io::ErrorKind::*;
    let refusal = |why: &str| format!("cannot write {}: {why}", path.display());
    match cause.kind() {
        NotFound => Failure::bad_input(refusal("its folder does not exist")),
        AlreadyExists => Failure::bad_input(refusal("it is a file, not a folder")),
        kind @ (NotADirectory | IsADirectory | InvalidFilename | PermissionDenied) => {
            Failure::bad_input(refusal(&kind.to_string()))
        }
        _ => Failure::host(refusal(&cause.to_string())),
    }
}
