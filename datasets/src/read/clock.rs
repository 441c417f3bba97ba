//! Reads a time of day and its zone.

use chrono::{NaiveTime, TimeDelta};

/// Hours from UTC. CST, BST and IST are not here, because each names several zones.
const ZONES: [(&str, i64); 12] = [
    ("EST", -5),
    ("EDT", -4),
    ("MST", -7),
    ("MDT", -6),
    ("PST", -8),
    ("PDT", -7),
    ("CET", 1),
    ("CEST", 2),
    ("EET", 2),
    ("EEST", 3),
    ("JST", 9),
    ("AEST", 10),
];

/// The time on the clock, and its offset from UTC if it has one.
pub fn time(text: &str) -> Option<(NaiveTime, Option<TimeDelta>)> {
    let end = text.find(|c: char| !c.is_ascii_digit() && !matches!(c, ':' | '.' | ',')).unwrap_or(text.len());
    let (clock, fraction) = text[..end].split_once(['.', ',']).unwrap_or((&text[..end], ""));
    let mut figures = clock.split(':').map(|figure| figure.parse::<u32>().ok());
    let (mut hour, minute, second) = (figures.next()??, figures.next()??, figures.next().unwrap_or(Some(0))?);
    let places = fraction.chars().chain(std::iter::repeat('0')).take(6);
    let micros = places.map(|digit| digit.to_digit(10)).try_fold(0, |micros, digit| Some(micros * 10 + digit?))?;

    let mut rest = text[end..].trim_start();
    for (marker, added) in [("am", 0), ("pm", 12), ("a.m.", 0), ("p.m.", 12)] {
        if rest.get(..marker.len()).is_some_and(|start| start.eq_ignore_ascii_case(marker)) && hour <= 12 {
            hour = hour % 12 + added;
            rest = rest[marker.len()..].trim_start();
        }
    }
    let offset = if rest.is_empty() { None } else { Some(offset(rest)?) };
    Some((NaiveTime::from_hms_micro_opt(hour, minute, second, micros).filter(|_| figures.next().is_none())?, offset))
}

fn offset(text: &str) -> Option<TimeDelta> {
    // A zone's name after its offset adds nothing.
    let text = text.split(['[', '(']).next().unwrap_or(text).trim_end();
    if let Some((_, hours)) = ZONES.iter().find(|(name, _)| *name == text) {
        return Some(TimeDelta::hours(*hours));
    }
    let text = text.strip_suffix(" UTC").unwrap_or(text);
    let text = ["Z", "UTC", "GMT"].iter().find_map(|zone| text.strip_prefix(zone)).unwrap_or(text);
    if text.is_empty() {
        return Some(TimeDelta::zero());
    }
    let figures = text.strip_prefix(['+', '-'])?;
    let (hours, minutes) = figures
        .split_once(':')
        .or(figures.split_at_checked(2).filter(|_| figures.len() == 4))
        .unwrap_or((figures, "0"));
    let (hours, minutes) = (hours.parse::<u8>().ok()?, minutes.parse::<u8>().ok()?);
    let size = TimeDelta::minutes(i64::from(hours) * 60 + i64::from(minutes));
    (hours <= 14 && minutes < 60).then_some(if text.starts_with('-') { -size } else { size })
}
