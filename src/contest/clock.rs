//! Which offset from UTC a date is read with, if it has none. The machine's own plays no part.

use std::collections::HashMap;
use std::path::Path;

use jiff::civil::Date;
use jiff::tz::{Offset, TimeZone};
use serde::Deserialize;
use toml::value::Datetime;

use super::dates::ParsedDate;
use crate::formats::settings::SETTINGS_FILE;
use crate::input::toml_file::TomlFile;
use crate::model::{Contest, Problem};

pub struct Clocks {
    pub start: Option<ParsedDate>,
    /// The offset that each deadline is written with, by problem.
    deadlines: HashMap<String, Offset>,
    pub zone: Option<TimeZone>,
}

impl Clocks {
    pub fn new(contest: &Contest, start: Option<ParsedDate>) -> Self {
        let offset = |problem: &Problem| {
            problem.deadline?;
            let offset = deadline_offset(&problem.dir, "problem.toml")
                .or_else(|| deadline_offset(&contest.root, SETTINGS_FILE))?;
            Some((problem.id.clone(), offset))
        };
        let deadlines = contest.problems.iter().filter_map(offset).collect();
        let zone = contest.rules.time_zone.clone();
        Self {
            start,
            deadlines,
            zone,
        }
    }

    /// The day of a date that may be read an hour wrong against the problem's deadline.
    pub fn doubt(&self, written: ParsedDate, problem: &Problem) -> Option<Date> {
        let (deadline, day) = (problem.deadline?.at, written.wall.date());
        let is_in_doubt = match &self.zone {
            Some(zone) => zone.to_ambiguous_timestamp(written.wall).is_ambiguous(),
            None => self
                .offset(problem)
                .is_none_or(|it| it.to_datetime(deadline).date() != day),
        };
        (is_in_doubt && written.offset.is_none()).then_some(day)
    }

    /// The deadline's comes first, since summer time may begin between the start and the deadline.
    pub fn offset(&self, problem: &Problem) -> Option<Offset> {
        let own = self.deadlines.get(&problem.id).copied();
        own.or(self.start.and_then(|start| start.offset))
    }
}

fn deadline_offset(dir: &Path, name: &str) -> Option<Offset> {
    #[derive(Deserialize)]
    struct Keys {
        deadline: Option<Datetime>,
        defaults: Option<Box<Keys>>,
    }
    let keys: Keys = TomlFile::read(dir, name).ok()?.parse().ok()?;
    let deadline = keys.deadline.or(keys.defaults.and_then(|it| it.deadline))?;
    ParsedDate::parse(&deadline.to_string())?.offset
}
