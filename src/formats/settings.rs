//! `judge.toml`.

use std::path::Path;
use std::time::Duration;

use bytesize::ByteSize;
use jiff::tz::TimeZone;
use serde::Deserialize;
use toml::Spanned;
use toml::value::Datetime;

use crate::formats::problem_toml::{ProblemKeys, ProblemOptions, instant};
use crate::input::LoadError;
use crate::input::toml_file::TomlFile;
use crate::input::values::{Memory, OutputSize, Seconds, Setting};
use crate::language::settings::{LanguageTables, languages};
use crate::model::{AttemptRule, Languages, Ranking, ToolLimits};

pub const SETTINGS_FILE: &str = "judge.toml";
const LARGEST_PENALTY: i64 = 100_000;
const MOST_HOURS: u32 = 10_000;

#[derive(Debug, Clone)]
pub struct Settings {
    pub title: Option<String>,
    pub ranking: Option<Ranking>,
    pub penalty_minutes: u32,
    pub time_zone: Option<TimeZone>,
    /// A date and a time, which lack an offset if neither they nor `time_zone` give one.
    pub start: Option<String>,
    pub duration: Option<Duration>,
    pub freeze: Option<Duration>,
    pub attempt: AttemptRule,
    pub languages: Languages,
    pub compiler: ToolLimits,
    pub(super) defaults: ProblemOptions,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ContestKeys {
    title: Option<String>,
    ranking: Option<Ranking>,
    penalty: Option<Spanned<i64>>,
    time_zone: Option<Spanned<String>>,
    start: Option<Spanned<Datetime>>,
    duration: Option<Spanned<toml::Value>>,
    freeze: Option<Spanned<toml::Value>>,
    attempt: Option<Spanned<AttemptRule>>,
    #[serde(default)]
    defaults: ProblemKeys,
    #[serde(default)]
    compiler: CompilerKeys,
    #[serde(default)]
    languages: LanguageTables,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
struct CompilerKeys {
    time_limit: Option<Seconds>,
    memory_limit: Option<Memory>,
    output_limit: Option<OutputSize>,
}

/// Without a folder, or without a `judge.toml` in it, the defaults.
pub fn settings(root: Option<&Path>) -> Result<Settings, LoadError> {
    let file = match root {
        Some(root) => TomlFile::read(root, SETTINGS_FILE)?,
        None => TomlFile::default(),
    };
    let keys: ContestKeys = file.parse()?;
    let languages = languages(keys.languages, &file)?;
    if let Some(start) = &keys.start
        && (start.get_ref().date.is_none() || start.get_ref().time.is_none())
    {
        let cause = "`start` needs a date and a time, such as 2026-03-14T09:00:00+01:00";
        return Err(file.error(start, cause));
    }
    if let Some(minutes) = &keys.penalty
        && !(0..=LARGEST_PENALTY).contains(minutes.get_ref())
    {
        let cause = format!("`penalty` must be from 0 to {LARGEST_PENALTY} minutes");
        return Err(file.error(minutes, cause));
    }
    let duration = time_since_start("duration", &keys.duration, &file)?;
    let freeze = time_since_start("freeze", &keys.freeze, &file)?;
    if let Some(written) = keys.duration.filter(|_| duration == Some(Duration::ZERO)) {
        return Err(file.error(&written, "`duration` must be above 0:00"));
    }
    if let Some(written) = keys
        .freeze
        .filter(|_| duration.is_some() && freeze > duration)
    {
        let cause = "`freeze` counts from the start, so it cannot be more than `duration`";
        return Err(file.error(&written, cause));
    }
    if let Some(rule) = &keys.attempt
        && keys.ranking == Some(Ranking::Icpc)
        && !rule.get_ref().is_best()
    {
        let cause =
            "`attempt` needs ranking = \"points\": under ICPC rules the first solution counts";
        return Err(file.error(rule, cause));
    }
    keys.defaults.check_fit_for_defaults(&file)?;
    let time_zone = keys.time_zone.map(|name| {
        let cause = "`time_zone` needs the name of a region and a city, such as \"Europe/Berlin\"";
        TimeZone::get(name.get_ref().trim()).map_err(|_| file.error(&name, cause))
    });
    let time_zone = time_zone.transpose()?;
    let start = keys
        .start
        .map(|start| match (start.get_ref().offset, &time_zone) {
            (None, Some(zone)) => {
                let at = instant(&start, Some(zone), &file)?;
                Ok(at.display_with_offset(zone.to_offset(at)).to_string())
            }
            _ => Ok::<_, LoadError>(start.get_ref().to_string()),
        });
    let compiler = keys.compiler;
    Ok(Settings {
        title: keys.title.filter(|title| !title.trim().is_empty()),
        ranking: keys.ranking,
        penalty_minutes: keys.penalty.map_or(20, |it| it.into_inner() as u32),
        start: start.transpose()?,
        duration,
        freeze,
        attempt: keys.attempt.map(Spanned::into_inner).unwrap_or_default(),
        compiler: ToolLimits {
            time: compiler.time_limit.value_or(Duration::from_secs(30)),
            memory: compiler.memory_limit.value_or(ByteSize::mib(2048)),
            output: compiler.output_limit.value_or(ByteSize::mib(256)),
        },
        defaults: ProblemOptions::in_zone(time_zone.clone()).with(
            &keys.defaults,
            &file,
            &languages,
        )?,
        languages,
        time_zone,
    })
}

/// `"5:00"` or `"4:59:30"`. TOML's own time of day, `05:00:00`, is read alike.
fn time_since_start(
    key: &str,
    written: &Option<Spanned<toml::Value>>,
    file: &TomlFile,
) -> Result<Option<Duration>, LoadError> {
    let Some(written) = written else {
        return Ok(None);
    };
    let text = match written.get_ref() {
        toml::Value::String(text) => text.clone(),
        toml::Value::Datetime(time) => time.to_string(),
        _ => String::new(),
    };
    let parts: Option<Vec<u32>> = text.trim().split(':').map(|it| it.parse().ok()).collect();
    let (hours, seconds) = match parts.as_deref() {
        Some(&[hours, minutes @ 0..60]) => (hours, minutes * 60),
        Some(&[hours, minutes @ 0..60, seconds @ 0..60]) => (hours, minutes * 60 + seconds),
        _ => (u32::MAX, 0),
    };
    if hours > MOST_HOURS {
        let cause =
            format!("`{key}` needs hours and minutes, such as \"5:00\", up to {MOST_HOURS} hours");
        return Err(file.error(written, cause));
    }
    Ok(Some(Duration::from_secs(u64::from(hours * 3600 + seconds))))
}
