//! The options of `judge report` that make a course platform's grade file or feedback zip.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};

use super::{Failure, terminal};
use crate::input::LoadError;
use crate::input::table::Table;
use crate::lms::{self, FeedbackZip, Gradebook, ImportRecord, Platform};
use crate::model::{Grading, ProblemSummary};
use crate::report::Format;

/// What `--format` names: a report, a course platform's file, or the sheet for a rubric's points.
#[derive(Clone, Copy, PartialEq)]
pub enum FormatChoice {
    Report(Format),
    Platform(Platform),
    Rubric,
}

impl ValueEnum for FormatChoice {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<FormatChoice>> = LazyLock::new(|| {
            let reports = Format::value_variants()
                .iter()
                .map(|&it| FormatChoice::Report(it));
            let platforms = [Platform::Canvas, Platform::Moodle].map(FormatChoice::Platform);
            reports
                .chain(platforms)
                .chain([FormatChoice::Rubric])
                .collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Self::Report(format) => return format.to_possible_value(),
            Self::Platform(Platform::Canvas) => ("canvas", "Grades, for Canvas's gradebook"),
            Self::Platform(Platform::Moodle) => {
                ("moodle", "Grades, in a Moodle assignment's worksheet")
            }
            Self::Platform(Platform::Brightspace) => return None,
            Self::Rubric => (
                "rubric",
                "adjustments.csv, with a row to fill in for each criterion",
            ),
        };
        Some(PossibleValue::new(name).help(help))
    }
}

#[derive(Args)]
pub struct Options {
    /// For --format moodle: the assignment's grading worksheet, to be filled in
    #[arg(long, value_name = "FILE", conflicts_with = "feedback")]
    worksheet: Option<PathBuf>,
    /// For --format canvas, or a Moodle worksheet with no maximum: the points that grades are scaled to
    #[arg(long, value_name = "N", value_parser = parse_points, conflicts_with = "feedback")]
    points: Option<f64>,
    /// For --format moodle: also replace the grades that a person gave
    #[arg(long, requires = "worksheet", conflicts_with = "feedback")]
    force: bool,
    /// For --format moodle: write each result into the blank feedback comments
    #[arg(long, requires = "worksheet", conflicts_with = "feedback")]
    comments: bool,
}

fn parse_points(text: &str) -> Result<f64, &'static str> {
    let points = text.parse().ok().filter(|it| (0.01..=1e9).contains(it));
    points.ok_or("give a number above 0, such as 10 or 7.5")
}

impl Options {
    pub fn grade_file(
        &self,
        grading: &Grading,
        only: Option<&ProblemSummary>,
        record: &ImportRecord,
        platform: Platform,
    ) -> Result<Vec<u8>, Failure> {
        let book = Gradebook::new(grading, only, record, platform);
        book.adjusted.iter().for_each(|line| terminal::note(line));
        let options = lms::WorksheetOptions {
            points: self.points,
            overwrite: self.force,
            comment: self.comments,
        };
        let file = match &self.worksheet {
            Some(path) => lms::moodle(book, Table::open(path)?.grid(), options)
                .map_err(|cause| LoadError::new(path, cause))?,
            None => lms::canvas(book, self.points).map_err(Failure::bad_input)?,
        };
        terminal::warnings(&file.warnings);
        Ok(file.to_csv())
    }

    /// `None` for the other formats.
    pub fn platform(
        &self,
        format: Option<FormatChoice>,
        feedback: bool,
    ) -> Result<Option<Platform>, Failure> {
        let is_moodle = format == Some(FormatChoice::Platform(Platform::Moodle));
        Err(Failure::bad_input(match (format, &self.worksheet) {
            (_, None) if is_moodle && !feedback => "--format moodle needs --worksheet FILE",
            (_, Some(_)) if !is_moodle => "--worksheet needs --format moodle",
            (Some(FormatChoice::Platform(platform)), _) => return Ok(Some(platform)),
            (Some(_), _) if feedback => "--feedback cannot be used with this --format",
            _ if self.points.is_some() => "--points needs --format canvas or moodle",
            _ => return Ok(None),
        }))
    }
}

pub fn feedback_zip(
    grading: &Grading,
    only: Option<&ProblemSummary>,
    record: &ImportRecord,
    platform: Platform,
) -> Result<Vec<u8>, Failure> {
    let zip = FeedbackZip::new(grading, only, record, platform).map_err(Failure::host)?;
    terminal::warnings(&zip.warnings);
    if zip.pages == 0 {
        let cause = format!("the zip would be empty: import the {platform} download first");
        return Err(Failure::bad_input(cause));
    }
    Ok(zip.bytes)
}

/// Half of an import would give marks to some old files and some new ones.
pub fn refuse_unfinished_import(root: &Path) -> Result<(), Failure> {
    let cause = "an import was interrupted: run `judge import` again, and then `judge grade`";
    match lms::import::is_unfinished(root) {
        true => Err(Failure::bad_input(cause)),
        false => Ok(()),
    }
}
