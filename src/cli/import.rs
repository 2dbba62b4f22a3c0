//! `judge import`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::context::interrupt;
use super::{Context, Failure, Status, terminal};
use crate::input::LoadError;
use crate::input::names::shown;
use crate::lms::import::{ImportOptions, ImportStatus, ImportSummary, ImportedWork, import};
use crate::text::{count, visible};

#[derive(Args)]
pub struct Arguments {
    /// A download from Moodle, Canvas or Brightspace, or contestants' folders: a zip, a tarball or a folder
    archive: PathBuf,
    /// The problem that the files are for [default: the one that each is named after, or the only one]
    #[arg(long, value_name = "ID")]
    problem: Option<String>,
    /// Moodle's grading worksheet, to take the hand-in times from
    #[arg(long, value_name = "FILE")]
    worksheet: Option<PathBuf>,
    /// Replace the submissions of those who have handed in something else since
    #[arg(long)]
    force: bool,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<Status, Failure> {
    let options = ImportOptions {
        source: &arguments.archive,
        problem: arguments.problem.as_deref(),
        worksheet: arguments.worksheet.as_deref(),
        overwrite: arguments.force,
        cancel: interrupt(),
    };
    let mut notices = Vec::new();
    let root = context.root()?;
    let import = import(&root, &options, &mut notices);
    terminal::warnings(&notices);
    if import.is_err() && interrupt().is_cancelled() {
        return Err(Failure {
            status: Status::Interrupted,
            message: "interrupted: nothing was imported".into(),
        });
    }
    let import = import?;
    for file in &import.skipped {
        let warning = format!("{} is not imported: {}", file.name, file.why);
        terminal::warning(&visible(warning));
    }
    if import.work.is_empty() {
        return Err(LoadError::new(&arguments.archive, "it holds no submission").into());
    }
    terminal::warnings(&import.warnings);
    warn_of_marks_by_hand(&root, &import);
    let lines: String = import.work.iter().flat_map(lines).collect();
    terminal::print(&(lines + &summary(&import)))?;
    Ok(Status::Done)
}

/// They stay, since most are still meant.
fn warn_of_marks_by_hand(root: &Path, import: &ImportSummary) {
    let replaced = Vec::from_iter(
        import
            .work
            .iter()
            .filter(|it| it.status == ImportStatus::Replaced),
    );
    let Some(Ok(contest)) = (!replaced.is_empty()).then(|| crate::contest::load(root)) else {
        return;
    };
    for work in replaced {
        let mut rows = contest
            .rules
            .adjustments_of(&work.contestant, &work.problem)
            .iter();
        if rows.any(|it| it.deadline.is_none()) {
            terminal::warning(&visible(format!(
                "{}/{} was marked by hand before this version: look at its rows in adjustments.csv again",
                work.contestant, work.problem
            )));
        }
    }
}

fn lines(work: &ImportedWork) -> impl Iterator<Item = String> {
    let (status, note) = match work.status {
        ImportStatus::New => ("new", ""),
        ImportStatus::Replaced => ("replaced", ""),
        ImportStatus::Unchanged => ("unchanged", ""),
        ImportStatus::Edited => ("kept", " (edited since it was imported)"),
    };
    let late = if work.late { " (late)" } else { "" };
    work.names.iter().map(move |name| {
        let path = shown(work.path(name));
        format!("{status:<9}  {path}{late}{note}\n")
    })
}

fn summary(import: &ImportSummary) -> String {
    let kind = match import.platform {
        Some(platform) => format!("{platform} download"),
        None => "Zip of folders".into(),
    };
    let submissions = import.work.iter().map(|it| it.names.len()).sum();
    format!(
        "{kind}: {}, {}, {} left out.\n",
        count(import.contestants, "contestant"),
        count(submissions, "submission"),
        count(import.skipped.len(), "file"),
    )
}
