//! Unpacks a course platform's download, or contestants' folders, into `submissions/`.
//!
//! Everything is unpacked and decided in a scratch folder, so a refusal or Ctrl-C leaves the
//! contest as it was.

mod ambiguity;
mod attempts;
mod classify;
mod classroom;
mod ids;
mod install;
mod names;
mod project;
mod select;
mod submitters;
#[cfg(test)]
mod tests;
mod times;
mod transaction;
mod versions;

use std::path::Path;

use super::platform::Platform;
use super::record::{ContestantRecord, ImportRecord, RECORD_FILE};
use crate::contest::roster::Roster;
use crate::contest::submissions::SUBMISSIONS_DIR;
use crate::formats::{problem_named, problems, settings};
use crate::input::LoadError;
use crate::input::archive::{Layout, SkippedFile, Unpacker, is_archive};
use crate::input::names::{folder_name, some_of, text_of};
use crate::model::Contestant;
use crate::sandbox::Cancel;
use classify::FileClassifier;
use ids::MoodleAssignment;
use install::Installer;
use submitters::Submitter;
use transaction::Transaction;

pub use install::{ImportStatus, ImportedWork};
pub use transaction::is_unfinished;

pub struct ImportOptions<'a> {
    /// An archive or a folder.
    pub source: &'a Path,
    pub problem: Option<&'a str>,
    /// A Moodle worksheet to take hand-in times from.
    pub worksheet: Option<&'a Path>,
    pub overwrite: bool,
    pub cancel: &'a Cancel,
}

#[derive(Debug, Default)]
pub struct ImportSummary {
    /// `None` for plain folders.
    pub platform: Option<Platform>,
    pub contestants: usize,
    pub work: Vec<ImportedWork>,
    pub skipped: Vec<SkippedFile>,
    pub warnings: Vec<String>,
}

/// If the source holds no submission, nothing is written. `notices` is filled even on an error.
pub fn import(
    root: &Path,
    options: &ImportOptions,
    notices: &mut Vec<String>,
) -> Result<ImportSummary, LoadError> {
    let settings = settings(Some(root))?;
    let problems = problems(root, &settings, &mut Vec::new())?;
    let chosen = options.problem.map(|id| problem_named(id, &problems));
    let chosen = chosen
        .transpose()
        .map_err(|why| LoadError::new(root, why))?;
    let classifier = &FileClassifier::new(&problems, chosen, &settings.languages);
    let transaction = Transaction::begin(root, notices)?;
    let (mut roster, mut record) = (Roster::read(root)?, ImportRecord::read(root)?);
    let before = (roster.listed.clone(), record.clone());
    let check_cancel = || match options.cancel.is_cancelled() {
        true => Err(LoadError::new(options.source, "interrupted")),
        false => Ok(()),
    };

    let (source, mut warnings) = (options.source, Vec::new());
    let unpacker = &mut Unpacker::new(Layout::Submissions, transaction.scratch(), options.cancel);
    let files = unpacker.unpack(source)?;
    let listed = roster.listed.iter().filter_map(|it| it.lms_id.as_deref());
    let mut download = submitters::group(files, unpacker, listed, classifier, &mut warnings)
        .map_err(|cause| LoadError::new(source, cause))?;
    let is_known =
        |name: &str| record.of(name).is_some() || roster.listed.iter().any(|it| it.id == name);
    classroom::drop_prefix(&mut download, &folder_name(source), is_known);
    let folders = root.join(SUBMISSIONS_DIR);
    let assignment = (download.platform == Some(Platform::Moodle)).then(|| MoodleAssignment {
        record: &record,
        problem: classifier.chosen.map(|it| &*it.id),
    });
    let ids = ids::assign(
        &download.submitters,
        assignment,
        &folders,
        &mut roster,
        &mut warnings,
    )?;
    let mut summary = ImportSummary {
        platform: download.platform,
        contestants: ids.len(),
        skipped: download.skipped,
        ..ImportSummary::default()
    };
    let mut installer = Installer {
        root,
        classifier,
        transaction,
        warnings,
    };
    let mut people = Vec::new();
    for (submitter, id) in download.submitters.into_iter().zip(ids) {
        check_cancel()?;
        let (name, lms_id) = (submitter.name.clone(), submitter.lms_id.clone());
        let own = record.contestants.entry(id.clone()).or_default();
        stage(submitter, &id, own, &mut installer, &mut summary)?;
        people.push(Contestant {
            name,
            lms_id,
            ..Contestant::with_id(&id)
        });
    }
    summary.skipped.sort_by(|a, b| a.name.cmp(&b.name));
    summary.skipped.dedup_by(|a, b| a.name == b.name);
    let (mut transaction, mut warnings) = (installer.transaction, installer.warnings);
    if summary.work.is_empty() {
        return Ok(summary);
    }
    if !options.overwrite {
        refuse_to_overwrite(root, &summary.work)?;
    }

    if let Some(worksheet) = options.worksheet {
        let identity = |it| record.identity(it, Platform::Moodle, None, true);
        let people: Vec<_> = people.iter().map(identity).collect();
        times::read_worksheet(worksheet, &people, &mut summary.work, &mut warnings)?;
    }
    if let Some(table) = times::merge(root, &roster.listed, &summary.work, &mut warnings)? {
        transaction.write(table.path(), &table.to_text())?;
        // A new time can change a mark as a new file does.
        for work in summary.work.iter().filter(|it| it.has_time()) {
            let own = record.contestants.get_mut(&work.contestant);
            if let Some(own) = own.and_then(|it| it.problems.get_mut(&work.problem)) {
                own.changed_at = Some(jiff::Timestamp::now());
            }
        }
    }
    if roster.listed != before.0 {
        transaction.write(roster.table.path(), &roster.table.to_text())?;
    }
    if record != before.1 {
        transaction.write(&root.join(RECORD_FILE), &record.to_text())?;
    }
    check_cancel()?;
    transaction.commit()?;
    summary.warnings = warnings;
    Ok(summary)
}

/// Stages one submitter's work, and records what was and was not imported.
fn stage(
    submitter: Submitter,
    id: &str,
    record: &mut ContestantRecord,
    installer: &mut Installer,
    summary: &mut ImportSummary,
) -> Result<(), LoadError> {
    let is_moodle = summary.platform == Some(Platform::Moodle);
    let participant = submitter.lms_id.clone().filter(|_| is_moodle);
    if summary.platform.is_some() || record.platform.is_none() {
        // The roster keeps the number from the first assignment.
        if participant.is_none() || record.participants().next().is_none() {
            record.lms_id = submitter.lms_id;
        }
        (record.platform, record.name) = (summary.platform, submitter.name);
    }
    let mut selection = select::select(submitter.files, summary.platform, installer.classifier);
    let chosen = installer.classifier.chosen.map(|it| it.id.clone());
    let mut missed = selection.unplaced;
    // Beside a submission, typed text or a link is not another one. A damaged archive may be.
    let unusable = submitter.unusable.iter().map(|it| it.name.clone());
    missed.extend(
        unusable.filter(|name| selection.submissions.is_empty() || is_archive(name.as_ref())),
    );
    if selection.submissions.is_empty() {
        let mut warning = format!("{id} handed in nothing that can be judged");
        if (record.problems.keys()).any(|id| chosen.as_ref().is_none_or(|it| it == id)) {
            warning += ", so their earlier submission stays";
        }
        installer.warnings.push(warning);
        missed.extend(selection.skipped.iter().map(|it| it.name.clone()));
    }
    // This download supersedes what earlier ones held for the same problems.
    record
        .not_imported
        .retain(|_, problem| chosen.is_some() && *problem != chosen);
    for (problem, submissions) in selection.submissions {
        for (_, it) in submissions.iter().flat_map(|it| &it.files) {
            record.not_imported.remove(&it.file.name);
        }
        let mut work = installer.stage(id, problem, &submissions, record)?;
        work.late = submitter.late;
        let imported_at = record.problems.get(problem).and_then(|it| it.changed_at);
        work.may_be_late = summary.platform.is_some_and(|it| it != Platform::Canvas)
            && (installer.classifier)
                .is_due_before(problem, imported_at.unwrap_or_else(jiff::Timestamp::now));
        if let Some(own) = record.problems.get_mut(problem).filter(|_| is_moodle) {
            own.participant = participant.clone();
        }
        summary.work.push(work);
    }
    record
        .not_imported
        .extend(missed.into_iter().map(|name| (name, chosen.clone())));
    summary.skipped.append(&mut selection.skipped);
    summary.skipped.extend(submitter.unusable);
    Ok(())
}

fn refuse_to_overwrite(root: &Path, all: &[ImportedWork]) -> Result<(), LoadError> {
    let paths = all
        .iter()
        .flat_map(|it| it.replaced.iter().map(|name| text_of(it.path(name))));
    let paths: Vec<_> = paths.collect();
    if paths.is_empty() {
        return Ok(());
    }
    let cause = format!(
        "nothing was imported, since it would overwrite {}: --force allows that",
        some_of(&paths)
    );
    Err(LoadError::new(root, cause))
}
