//! What one stored value stands for. Text is a number or a date only in a form that can mean nothing else.

use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};
use rusqlite::types::ValueRef;

use crate::read::is_missing;

#[derive(Clone, Copy)]
pub enum Cell {
    Blank,
    /// Text like n/a, which is blank among numbers and dates.
    Missing,
    Whole(i64),
    Fraction(f64),
    Truth(bool),
    Day(NaiveDate),
    Moment(NaiveDateTime),
    /// Written with an offset, and now in UTC.
    ZonedMoment(NaiveDateTime),
    Words,
    /// A blob, or text that is not UTF-8.
    Bytes,
}

impl Cell {
    pub fn of(value: ValueRef) -> Self {
        match value {
            ValueRef::Null | ValueRef::Text(b"") | ValueRef::Blob(b"") => Self::Blank,
            ValueRef::Integer(number) => Self::Whole(number),
            ValueRef::Real(number) if number.is_finite() => Self::Fraction(number),
            ValueRef::Real(_) => Self::Blank,
            ValueRef::Text(bytes) => str::from_utf8(bytes).map_or(Self::Bytes, Self::written),
            ValueRef::Blob(_) => Self::Bytes,
        }
    }

    fn written(text: &str) -> Self {
        dated(text).or_else(|| number(text.trim_matches(' '))).unwrap_or_else(|| match text {
            "true" | "True" | "TRUE" => Self::Truth(true),
            "false" | "False" | "FALSE" => Self::Truth(false),
            _ if text.trim().is_empty() || is_missing(text) => Self::Missing,
            _ => Self::Words,
        })
    }

    pub fn moment(self) -> Option<NaiveDateTime> {
        match self {
            Self::Day(day) => Some(day.into()),
            Self::Moment(moment) | Self::ZonedMoment(moment) => Some(moment),
            _ => None,
        }
    }
}

fn are_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// 007, +4412 and 12E3 are codes, and so is a whole number that 64 bits cannot hold.
fn number(text: &str) -> Option<Cell> {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (whole, rest) = unsigned.split_at(unsigned.find(|sign: char| !sign.is_ascii_digit()).unwrap_or(unsigned.len()));
    if whole.is_empty() || (whole.len() > 1 && whole.starts_with('0')) {
        None
    } else if rest.is_empty() {
        text.parse().ok().map(Cell::Whole)
    } else if rest.strip_prefix('.').is_some_and(|digits| digits.starts_with(|sign: char| sign.is_ascii_digit()))
        || rest.starts_with("e-")
        || rest.starts_with("e+")
    {
        text.parse().ok().filter(|number: &f64| number.is_finite()).map(Cell::Fraction)
    } else {
        None
    }
}

fn digits(text: &str, from: usize, to: usize) -> Option<u32> {
    text.get(from..to).filter(|part| are_digits(part))?.parse().ok()
}

/// `2024-02-29`, then perhaps `23:59`, seconds, their fraction, and `Z` or an offset.
fn dated(text: &str) -> Option<Cell> {
    let [_, _, _, _, b'-', _, _, b'-', ..] = text.as_bytes() else { return None };
    let day = NaiveDate::from_ymd_opt(digits(text, 0, 4)? as i32, digits(text, 5, 7)?, digits(text, 8, 10)?)?;
    let Some(rest) = text[10..].strip_prefix([' ', 'T']) else { return (text.len() == 10).then_some(Cell::Day(day)) };
    let (clock, zone) = rest.split_at(rest.find(['Z', '+', '-', ' ']).unwrap_or(rest.len()));
    let moment = day.and_time(time(clock)?);
    let east = match zone.trim_start_matches(' ') {
        "" => return Some(Cell::Moment(moment)),
        "Z" | "UTC" => 0,
        offset => {
            let minutes = match offset.len() {
                3 => 0,
                5 => digits(offset, 3, 5)?,
                6 if offset.get(3..4) == Some(":") => digits(offset, 4, 6)?,
                _ => return None,
            };
            let size = i64::from(digits(offset, 1, 3).filter(|hours| *hours < 24 && minutes < 60)? * 60 + minutes);
            offset.strip_prefix('+').map(|_| size).or(offset.strip_prefix('-').map(|_| -size))?
        }
    };
    moment.checked_sub_signed(TimeDelta::minutes(east)).filter(has_four_digits).map(Cell::ZonedMoment)
}

fn time(text: &str) -> Option<NaiveTime> {
    let (clock, fraction) = text.split_once('.').unwrap_or((text, "0"));
    let second = match clock.as_bytes() {
        [_, _, b':', _, _] if clock == text => 0,
        [_, _, b':', _, _, b':', _, _] => digits(clock, 6, 8)?,
        _ => return None,
    };
    let kept = fraction.len().min(6);
    let micros = digits(fraction, 0, kept).filter(|_| are_digits(fraction))? * 10_u32.pow(6 - kept as u32);
    NaiveTime::from_hms_micro_opt(digits(clock, 0, 2)?, digits(clock, 3, 5)?, second, micros)
}

/// Only then does it sort as text.
pub fn has_four_digits(moment: &NaiveDateTime) -> bool {
    (0..=9999).contains(&moment.year())
}
