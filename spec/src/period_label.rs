//! The names of quarters, half-years, weeks and fiscal years, as a file or a request writes them.

use chrono::{Months, NaiveDate, Weekday};

use crate::Grain;

/// Two-digit years below this are in the 2000s, and the rest in the 1900s.
pub const CENTURY_PIVOT: u32 = 50;

#[derive(Clone, Copy, PartialEq)]
pub enum Span {
    Quarter,
    Half,
    Week,
    FiscalYear,
}

#[derive(Clone, Copy)]
pub struct PeriodLabel {
    pub span: Span,
    pub start: NaiveDate,
    /// H1-23 and W07-12 are as likely to be places in a warehouse.
    pub is_doubtful: bool,
}

impl PeriodLabel {
    pub fn parse(text: &str) -> Option<Self> {
        if text.len() > 20 {
            return None;
        }
        let lower = text.to_lowercase();
        let runs = lower.split([' ', '-', '/', '_', ',', '\'', '’']).flat_map(|word| {
            word.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(str::from_utf8)
        });
        let runs: Vec<&str> = runs.collect::<Result<_, _>>().ok()?;
        let span = |word: &str| match word {
            "q" | "qtr" | "quarter" => Some(Span::Quarter),
            "h" | "hy" => Some(Span::Half),
            "w" | "wk" | "week" | "cw" | "kw" => Some(Span::Week),
            _ => None,
        };
        let (span, number, year) = match runs[..] {
            ["fy", year] => (Span::FiscalYear, "1", year),
            [word, number, year] if let Some(span) = span(word) => (span, number, year),
            [year, word, number] if year.len() == 4 => (span(word)?, number, year),
            [number, word, year] if number.len() == 1 => (span(word)?, number, year),
            _ => return None,
        };
        let is_doubtful = year.len() == 2 && matches!(span, Span::Half | Span::Week) && !text.contains(['\'', '’']);
        let year = match (year.len(), year.parse::<u32>().ok()?) {
            (2, year) => year + if year < CENTURY_PIVOT { 2000 } else { 1900 },
            (4, year @ 1900..=2100) => year,
            _ => return None,
        };
        let (year, number) = (year as i32, u32::from(number.parse::<u8>().ok()?));
        let after_months = |months: u32| NaiveDate::from_ymd_opt(year, number.checked_sub(1)? * months + 1, 1);
        let start = match span {
            Span::Quarter => after_months(3),
            Span::Half => after_months(6),
            Span::Week => NaiveDate::from_isoywd_opt(year, number, Weekday::Mon),
            Span::FiscalYear => NaiveDate::from_ymd_opt(year, 1, 1),
        }?;
        Some(Self { span, start, is_doubtful })
    }

    /// Its last day.
    pub fn end(self) -> NaiveDate {
        match self.span {
            Span::Week => Grain::Week.end(self.start),
            Span::Quarter => Grain::Quarter.end(self.start),
            Span::Half => Grain::Quarter.end(self.start + Months::new(3)),
            Span::FiscalYear => Grain::Year.end(self.start),
        }
    }
}
