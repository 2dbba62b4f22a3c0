//! Parses when an attempt was made: minutes, `h:mm:ss`, or a date and a time of day.

use std::time::Duration;

use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::tz::{Offset, TimeZone};
use serde::{Deserialize, Serialize};

use super::dates::{OUT_OF_RANGE, ParsedDate, in_both_orders, time_of_day};

const LATEST_MINUTE: f64 = 1e6;
/// A spreadsheet counts days from 1900; these are the years 2009 to 2064.
const SPREADSHEET_DAYS: std::ops::Range<f64> = 40_000.0..60_000.0;
const SPREADSHEET_EPOCH: Date = Date::constant(1899, 12, 30);
const FORMS: &str = "write minutes (75), h:mm:ss (1:15:00) or a date and time (2026-03-14 10:15)";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct AttemptTime {
    pub at: Option<Timestamp>,
    /// Since the start.
    pub elapsed: Option<Duration>,
}

impl AttemptTime {
    pub fn is_known(&self) -> bool {
        *self != Self::default()
    }
}

/// Parses the times of one file, in which all dates are taken to be written in one order.
pub struct TimeParser {
    start: Option<ParsedDate>,
    /// Whether some date is valid only with the day first, and only with the month first.
    orders_seen: (bool, bool),
    pub zone: Option<TimeZone>,
}

impl TimeParser {
    pub fn new<'a>(start: Option<ParsedDate>, times: impl Iterator<Item = &'a str>) -> Self {
        let mut orders_seen = (false, false);
        for dates in times.filter_map(in_both_orders) {
            orders_seen.0 |= matches!(dates, [Some(_), None]);
            orders_seen.1 |= matches!(dates, [None, Some(_)]);
        }
        Self {
            start,
            orders_seen,
            zone: None,
        }
    }

    /// `clock` is the offset of a date that has none. With `needs_elapsed`, a date must follow a
    /// start. The error says how to fix the text, without quoting it.
    pub fn parse(
        &self,
        text: &str,
        clock: Option<Offset>,
        needs_elapsed: bool,
    ) -> Result<AttemptTime, String> {
        let is_numeral = |c: char| c.is_ascii_digit() || ".,E+".contains(c);
        let bare = text.trim_end_matches("min").trim_end();
        let elapsed = match bare.replace(',', ".").parse() {
            Ok(minutes) if bare.chars().all(is_numeral) => Some(self.minutes(bare, minutes)?),
            _ => hours_minutes_seconds(text),
        };
        if let Some(elapsed) = elapsed {
            let after = |start: ParsedDate| -> Result<_, String> {
                (start.timestamp(clock)?.checked_add(elapsed)).map_err(|_| OUT_OF_RANGE.into())
            };
            return Ok(AttemptTime {
                at: self.start.map(after).transpose()?,
                elapsed: Some(elapsed),
            });
        }
        let date = self.date(text)?.in_zone(self.zone.as_ref());
        if date.offset.is_some() && clock.is_none() && self.start.is_some() {
            let cause = "has a time zone, but `start` in judge.toml has none: add its offset \
                         there, such as Z or +01:00";
            return Err(cause.into());
        }
        let elapsed = match self.since_start(date, clock) {
            Err(cause) if needs_elapsed => return Err(cause),
            elapsed => elapsed.ok(),
        };
        let at = Some(date.timestamp(clock)?);
        Ok(AttemptTime { elapsed, at })
    }

    fn since_start(&self, date: ParsedDate, clock: Option<Offset>) -> Result<Duration, String> {
        let start = self.start.ok_or(
            "is a date, which needs the contest's start: add a line such as \
             `start = 2026-03-14T09:00:00` to judge.toml",
        )?;
        let clock = start.offset.or(clock);
        let elapsed = date
            .timestamp(clock)?
            .duration_since(start.timestamp(clock)?);
        Duration::try_from(elapsed)
            .map_err(|_| format!("is before the contest's start, {}", start.wall))
    }

    /// Whether an `h:mm` text, read as the time since the start, may have been meant as a time of
    /// day: it is no earlier than the start's, and later than a short contest lasts.
    pub fn resembles_time_of_day(&self, text: &str) -> bool {
        let times = self.start.zip(time_of_day(text));
        times.is_some_and(|(start, (time, _))| time >= start.wall.time() && time.hour() >= 6)
    }

    fn minutes(&self, text: &str, minutes: f64) -> Result<Duration, String> {
        if may_separate_thousands(text, &['.', ',']) {
            let cause = "is ambiguous, since the mark may separate thousands or decimals: \
                         write whole minutes without it, or h:mm:ss";
            return Err(cause.into());
        }
        let near_start = |start: ParsedDate| {
            let days = start.wall.date().duration_since(SPREADSHEET_EPOCH);
            (minutes - days.as_secs_f64() / 86_400.0).abs() < 30.0
        };
        if SPREADSHEET_DAYS.contains(&minutes)
            && (minutes.fract() != 0.0 || self.start.is_some_and(near_start))
        {
            let cause = "looks like a spreadsheet's number for a date: format the column as a \
                         date and time, or write h:mm:ss if minutes are meant";
            return Err(cause.into());
        }
        if minutes > LATEST_MINUTE {
            return Err(format!("is more than {LATEST_MINUTE} minutes: {FORMS}"));
        }
        Ok(Duration::from_millis((minutes * 60e3).round() as u64))
    }

    pub fn date(&self, text: &str) -> Result<ParsedDate, String> {
        match (in_both_orders(text).unwrap_or_default(), self.orders_seen) {
            ([None, None], _) => Err(format!("is not a time: {FORMS}")),
            ([Some(date), None] | [None, Some(date)], _)
            | ([Some(date), _], (true, false))
            | ([_, Some(date)], (false, true)) => Ok(date),
            ([Some(one), Some(other)], _) if one == other => Ok(one),
            ([Some(one), Some(other)], _) => {
                let [one, other] = [one, other].map(|date| date.wall.strftime("%F for %-d %B"));
                Err(format!("is an ambiguous date: write {one}, or {other}"))
            }
        }
    }
}

/// Whether the first of `marks` in a number stands where it would in `1,234`.
pub fn may_separate_thousands(number: &str, marks: &[char]) -> bool {
    number.split_once(marks).is_some_and(|(whole, rest)| {
        rest.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0')
    })
}

/// `1:05` or `26:05:30.5`.
fn hours_minutes_seconds(text: &str) -> Option<Duration> {
    let (hours, rest) = text.split_once(':')?;
    let is_plain = text
        .chars()
        .all(|c| matches!(c, '0'..='9' | ':' | '.' | ','));
    let (time, _) = time_of_day(&format!("0:{}", rest.replace(',', "."))).filter(|_| is_plain)?;
    let hours = Duration::from_secs(u64::from(hours.parse::<u32>().ok()?) * 3600);
    Some(hours + time.duration_since(Time::midnight()).unsigned_abs())
}

#[cfg(test)]
mod tests;
