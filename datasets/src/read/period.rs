//! Reads the names of quarters, half-years, weeks and fiscal years.

use chalkline_spec::period_label::{PeriodLabel, Span};
use chalkline_spec::wording;
use chrono::{Datelike, NaiveDateTime};
use polars::prelude::{Int64Chunked, IntoColumn, NewChunkedArray, PolarsResult};

use super::ReadColumn;
use super::typing::{Cells, Misfit, Typed};
use crate::{role, values};

pub fn read(cells: Cells, is_chosen: bool) -> Result<PolarsResult<Typed>, Misfit> {
    let periods = cells.parse(|_, text| PeriodLabel::parse(text))?;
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
            let years = periods.iter().map(|period| period.map(|period| i64::from(period.start.year())));
            let years = Int64Chunked::from_iter_options("".into(), years).into_column();
            let remarks = vec!["read each fiscal year as the year that it is named for".to_owned()];
            return Ok(Ok(Typed { column: ReadColumn { are_years: true, ..ReadColumn::plain(years) }, remarks }));
        }
    };
    let micros = periods.iter().map(|period| Some(NaiveDateTime::from((*period)?.start).and_utc().timestamp_micros()));
    let dates = values::dates_or_moments(Int64Chunked::from_iter_options("".into(), micros));
    Ok(dates.map(|dates| Typed { remarks: vec![format!("read each {noun} as its first day")], ..Typed::plain(dates) }))
}
