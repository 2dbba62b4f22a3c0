//! Parses dates as people and spreadsheets write them.

use std::sync::LazyLock;

use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::strtime;
use jiff::tz::{Offset, TimeZone};
use regex::Regex;

pub const OUT_OF_RANGE: &str = "is too far from today";

/// A date and a time of day, with the offset from UTC if one was written.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ParsedDate {
    pub wall: DateTime,
    pub offset: Option<Offset>,
}

impl ParsedDate {
    /// `None` unless the order of day and month is clear from the text alone.
    pub fn parse(text: &str) -> Option<Self> {
        let [day_first, month_first] = in_both_orders(text)?;
        day_first.filter(|_| day_first == month_first)
    }

    /// With the offset that the zone has on that date, unless it has one of its own.
    pub fn in_zone(self, zone: Option<&TimeZone>) -> Self {
        let zoned = zone
            .and_then(|it| self.wall.to_zoned_datetime(it.clone()).ok())
            .filter(|_| self.offset.is_none());
        zoned.map_or(self, |it| Self {
            wall: it.datetime(),
            offset: Some(it.offset()),
        })
    }

    /// `clock` serves if the date has no offset of its own, and failing that UTC.
    pub fn timestamp(self, clock: Option<Offset>) -> Result<jiff::Timestamp, String> {
        let offset = self.offset.or(clock).unwrap_or(Offset::UTC);
        (offset.to_timestamp(self.wall)).map_err(|_| OUT_OF_RANGE.into())
    }
}

/// The date with the day first, and with the month first. They differ only for `3/4/26` and its
/// like.
pub fn in_both_orders(text: &str) -> Option<[Option<ParsedDate>; 2]> {
    let text = text.to_lowercase();
    // The time of day begins with the digits before the first colon.
    let date = text.split_once(':').map_or(&*text, |(before, _)| {
        before.trim_end_matches(|c: char| c.is_ascii_digit())
    });
    let (time, offset) = match &text[date.len()..] {
        "" => (Time::midnight(), None),
        time => time_of_day(time)?,
    };
    let is_weekday = |word| {
        ["%A", "%a"]
            .iter()
            .any(|format| strtime::parse(format, word).is_ok())
    };
    let words = date.split(|c: char| !c.is_alphanumeric());
    let words = words.filter(|&word| !["", "at", "t"].contains(&word) && !is_weekday(word));
    let [first, second, third] = words.collect::<Vec<_>>()[..] else {
        return None;
    };
    let parsed = |year, month, day| {
        let wall = calendar_date(year, month, day)?.to_datetime(time);
        Some(ParsedDate { wall, offset })
    };
    let is_name = |word: &str| word.starts_with(char::is_alphabetic);
    let (day_first, month_first) = (parsed(third, second, first), parsed(third, first, second));
    Some(if first.len() == 4 && first.parse::<u16>().is_ok() {
        [parsed(first, second, third); 2]
    } else if is_name(first) || is_name(second) {
        [day_first.or(month_first); 2]
    } else if date.contains('.') {
        // Where dates are written with dots, the day comes first.
        [day_first; 2]
    } else {
        [day_first, month_first]
    })
}

fn calendar_date(year: &str, month: &str, day: &str) -> Option<Date> {
    let century = match year.len() {
        2 => "20",
        4 => "",
        _ => return None,
    };
    let month = if month == "sept" { "sep" } else { month };
    // A day may end in `st`, `nd`, `rd` or `th`, and in the `t` that ISO 8601 puts before the time.
    let day = day.trim_end_matches(['s', 't', 'n', 'd', 'r', 'h']);
    let text = format!("{century}{year} {month} {day}");
    let formats = ["%Y %m %d", "%Y %B %d", "%Y %b %d"];
    formats
        .iter()
        .find_map(|format| Date::strptime(format, &text).ok())
}

/// `13:05`, `1:05:30 p.m.`, `13:05:30.5Z` or `13:05 UTC+1`.
pub fn time_of_day(text: &str) -> Option<(Time, Option<Offset>)> {
    static FORM: LazyLock<Regex> = LazyLock::new(|| {
        let time = r"0*([0-9]+):0*([0-9]+)(?::([0-5]?[0-9])(\.[0-9]+)?\.?)?([ap]\.?m\.?)?";
        let zone = r"(z|utc|gmt)?(?:([+-])([0-9][0-9]?):?([0-9][0-9])?)?";
        Regex::new(&format!(r"^{time}{zone}\.?$")).expect("the pattern is valid")
    });
    let text = text.to_lowercase().replace(char::is_whitespace, "");
    let parts = FORM.captures(&text)?;
    let part = |index| parts.get(index).map_or("", |part| part.as_str());
    let (hour, meridiem) = (part(1), part(5).replace('.', ""));
    let (format, hour) = match (&*meridiem, hour) {
        ("", _) => ("%H:%M:%S%.f", hour),
        (_, "0") => ("%I:%M:%S%.f%p", "12"),
        _ => ("%I:%M:%S%.f%p", hour),
    };
    let time = format!("{hour}:{}:{:0>2}{:.4}{meridiem}", part(2), part(3), part(4));
    let offset = match (part(6), part(7)) {
        ("", "") => None,
        (_, "") => Some(Offset::UTC),
        (_, sign) => strtime::parse("%z", format!("{sign}{:0>2}{:0>2}", part(8), part(9)))
            .ok()?
            .offset(),
    };
    Some((Time::strptime(format, time).ok()?, offset))
}
