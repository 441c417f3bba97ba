//! Reads the names of quarters, half-years, weeks and fiscal years.

use chalkline_spec::wording;
use chrono::{NaiveDate, NaiveDateTime, Weekday};
use polars::prelude::{Int64Chunked, IntoColumn, NewChunkedArray, PolarsResult};

use super::ReadColumn;
use super::date::CENTURY_PIVOT;
use super::typing::{Cells, Misfit, Typed};
use crate::{role, values};

#[derive(Clone, Copy, PartialEq)]
enum Span {
    Quarter,
    Half,
    Week,
    FiscalYear,
}

#[derive(Clone, Copy)]
struct Period {
    span: Span,
    year: i32,
    number: u32,
    /// H1-23 and W07-12 are as likely to be places in a warehouse.
    is_doubtful: bool,
}

pub fn read(cells: Cells, is_chosen: bool) -> Result<PolarsResult<Typed>, Misfit> {
    let periods = cells.parse(|_, text| parse(text).filter(|period| period.start().is_some()))?;
    let known = || periods.iter().flatten();
    let span = known().next().ok_or(Misfit::Unrelated)?.span;
    let words: Vec<String> = wording::name_parts(cells.name).iter().map(|word| word.to_lowercase()).collect();
    let says = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
    let could_be_codes = role::is_named_code(cells.name)
        || (known().all(|period| period.is_doubtful) && !says(&["quarter", "qtr", "half", "week", "period"]));
    // Nothing says in which month a fiscal year starts.
    let is_fiscal = span != Span::FiscalYear && says(&["fiscal", "financial", "fy", "fq"]);
    // Only text is repeated down a group.
    let heads_groups =
        cells.column == 0 && cells.iter().filter(|(_, text)| text.is_empty()).count() * 3 >= periods.len();
    if known().any(|period| period.span != span) || (!is_chosen && (could_be_codes || is_fiscal || heads_groups)) {
        return Err(Misfit::Unrelated);
    }
    let noun = match span {
        Span::Quarter => "calendar quarter",
        Span::Half => "calendar half-year",
        Span::Week => "ISO week",
        Span::FiscalYear => {
            let years = periods.iter().map(|period| period.map(|period| i64::from(period.year)));
            let years = Int64Chunked::from_iter_options("".into(), years).into_column();
            let remarks = vec!["read each fiscal year as the year that it is named for".to_owned()];
            return Ok(Ok(Typed { column: ReadColumn { are_years: true, ..ReadColumn::plain(years) }, remarks }));
        }
    };
    let micros =
        periods.iter().map(|period| Some(NaiveDateTime::from((*period)?.start()?).and_utc().timestamp_micros()));
    let dates = values::dates_or_moments(Int64Chunked::from_iter_options("".into(), micros));
    Ok(dates.map(|dates| Typed { remarks: vec![format!("read each {noun} as its first day")], ..Typed::plain(dates) }))
}

impl Period {
    fn start(self) -> Option<NaiveDate> {
        let after_months =
            |months: u32| NaiveDate::from_ymd_opt(self.year, self.number.checked_sub(1)? * months + 1, 1);
        match self.span {
            Span::Quarter => after_months(3),
            Span::Half => after_months(6),
            Span::Week => NaiveDate::from_isoywd_opt(self.year, self.number, Weekday::Mon),
            Span::FiscalYear => NaiveDate::from_ymd_opt(self.year, 1, 1),
        }
    }
}

fn parse(text: &str) -> Option<Period> {
    if text.len() > 20 {
        return None;
    }
    let lower = text.to_lowercase();
    let runs = lower
        .split([' ', '-', '/', '_', ',', '\'', '’'])
        .flat_map(|word| word.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(str::from_utf8));
    let runs: Vec<&str> = runs.collect::<Result<_, _>>().ok()?;
    let span = |word: &str| match word {
        "q" | "qtr" | "quarter" => Some(Span::Quarter),
        "h" | "hy" => Some(Span::Half),
        "w" | "wk" | "week" | "cw" | "kw" => Some(Span::Week),
        _ => None,
    };
    let (span, number, year) = match runs[..] {
        ["fy", year] => (Span::FiscalYear, "1", year),
        [year, word, number] if year.len() == 4 => (span(word)?, number, year),
        [word, number, year] if let Some(span) = span(word) => (span, number, year),
        [number, word, year] if number.len() == 1 => (span(word)?, number, year),
        _ => return None,
    };
    let is_doubtful = year.len() == 2 && matches!(span, Span::Half | Span::Week) && !text.contains(['\'', '’']);
    let year = match (year.len(), year.parse::<u32>().ok()?) {
        (2, year) => year + if year < CENTURY_PIVOT { 2000 } else { 1900 },
        (4, year @ 1900..=2100) => year,
        _ => return None,
    };
    Some(Period { span, year: year as i32, number: number.parse::<u8>().ok()?.into(), is_doubtful })
}
