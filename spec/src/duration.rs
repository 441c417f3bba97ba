//! Lengths of time: their units, and how they are written.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{NumberFormat, wording};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TimeUnit {
    Second,
    Minute,
    Hour,
    Day,
    Week,
    Month,
    Quarter,
    Year,
}

/// How long a unit is.
#[derive(Clone, Copy)]
pub enum Length {
    Seconds(u32),
    Months(u32),
}

impl TimeUnit {
    pub const ALL: [Self; 8] =
        [Self::Second, Self::Minute, Self::Hour, Self::Day, Self::Week, Self::Month, Self::Quarter, Self::Year];

    pub fn noun(self) -> &'static str {
        match self {
            Self::Second => "second",
            Self::Minute => "minute",
            Self::Hour => "hour",
            Self::Day => "day",
            Self::Week => "week",
            Self::Month => "month",
            Self::Quarter => "quarter",
            Self::Year => "year",
        }
    }

    /// In any case, singular or plural.
    pub fn named(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|unit| unit.noun() == wording::singular(&word.trim().to_lowercase()))
    }

    /// What follows a number on an axis.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Second => "s",
            Self::Minute => "min",
            Self::Hour => "h",
            Self::Day => "d",
            Self::Week => "wk",
            Self::Month => "mo",
            Self::Quarter => "qtr",
            Self::Year => "yr",
        }
    }

    pub fn length(self) -> Length {
        match self {
            Self::Second => Length::Seconds(1),
            Self::Minute => Length::Seconds(60),
            Self::Hour => Length::Seconds(3_600),
            Self::Day => Length::Seconds(86_400),
            Self::Week => Length::Seconds(604_800),
            Self::Month => Length::Months(1),
            Self::Quarter => Length::Months(3),
            Self::Year => Length::Months(12),
        }
    }

    /// "33 h 12 min", "4 min 30 s", "12.40 days". `size` is not negative.
    pub(crate) fn write(self, size: f64) -> String {
        let number = |count: f64| NumberFormat::Plain.full(count);
        let seconds = match self.length() {
            Length::Seconds(length) if self <= Self::Hour => size * f64::from(length),
            Length::Seconds(_) | Length::Months(_) => {
                return format!("{} {}{}", number(size), self.noun(), if size == 1.0 { "" } else { "s" });
            }
        };
        let (smaller, [large, small]) = match seconds {
            0.0 => return format!("0 {}", self.symbol()),
            ..59.995 => return format!("{} s", number((seconds * 1e6).round() / 1e6)),
            ..3_599.5 => (seconds.round(), ["min", "s"]),
            _ => ((seconds / 60.0).round(), ["h", "min"]),
        };
        match (number((smaller / 60.0).floor()), smaller % 60.0) {
            (whole, 0.0) => format!("{whole} {large}"),
            (whole, rest) => format!("{whole} {large} {rest} {small}"),
        }
    }
}

/// The seconds in “90”, “90 s” or “2 minutes”. There is at least one.
pub fn seconds_in(text: &str) -> Option<u32> {
    let (count, word) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let word = word.trim().to_lowercase();
    let is_meant = |unit: &TimeUnit| unit.symbol() == word || unit.noun().starts_with(word.trim_end_matches('s'));
    let Length::Seconds(each) = TimeUnit::ALL.into_iter().find(is_meant).filter(|_| word != "ms")?.length() else {
        return None;
    };
    let seconds = (count.trim().parse::<f64>().ok()? * f64::from(each)).round();
    (1.0..=f64::from(u32::MAX)).contains(&seconds).then_some(seconds as u32)
}
