//! Reads the period that a column's whole name stands for.

use chalkline_spec::DatePart;
use chrono::{Datelike, Month, NaiveDate};

/// From the longest period to the shortest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Year,
    QuarterOfYear,
    Quarter,
    MonthOfYear,
    Month,
    Day,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Period {
    pub kind: Kind,
    /// A quarter or a month without a year is put in the year 1.
    pub start: NaiveDate,
}

#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Year(u32),
    /// A number that is not a year, with its count of digits.
    Figure(u32, usize),
    Month(u32),
    Quarter,
    /// The "M" of 2024M01.
    MonthMark,
}

pub fn period(name: &str) -> Option<Period> {
    use Piece::{Figure, Month, MonthMark, Quarter, Year};
    let lowered = name.to_lowercase();
    let lowered = [" 00:00:00", "t00:00:00", ".0"].iter().find_map(|end| lowered.strip_suffix(end)).unwrap_or(&lowered);
    let words = words(lowered)?.into_iter().filter(|word| !["fy", "cy", "y", "yr", "year", "x"].contains(word));
    let pieces: Vec<Piece> = words.map(piece).collect::<Option<_>>()?;
    let (kind, year, month, day) = match pieces[..] {
        [Year(year)] => (Kind::Year, year, 1, 1),
        [Year(year), Year(again)] if year == again => (Kind::Year, year, 1, 1),
        [Figure(year, 2)] if lowered.starts_with("fy") => (Kind::Year, in_century(year), 1, 1),
        [Month(month)] => (Kind::MonthOfYear, 1, month, 1),
        [Quarter, Figure(quarter @ 1..=4, 1)] => (Kind::QuarterOfYear, 1, quarter * 3 - 2, 1),
        // The months of a fiscal year's quarters are not known.
        _ if lowered.contains("fy") => return None,
        [Quarter, Figure(quarter @ 1..=4, 1), Year(year)] | [Year(year), Quarter, Figure(quarter @ 1..=4, 1)] => {
            (Kind::Quarter, year, quarter * 3 - 2, 1)
        }
        [Month(month), Year(year)]
        | [Year(year), Month(month) | Figure(month, _)]
        | [Figure(month, _), Year(year)]
        | [Year(year), MonthMark, Figure(month, _)] => (Kind::Month, year, month, 1),
        [Month(month), Figure(year, 2)] => (Kind::Month, in_century(year), month, 1),
        [Figure(packed @ 190_001..=210_012, 6)] => (Kind::Month, packed / 100, packed % 100, 1),
        [Year(year), Figure(month, _), Figure(day, _)]
        | [Figure(day, _), Month(month), Year(year)]
        | [Month(month), Figure(day, _), Year(year)] => (Kind::Day, year, month, day),
        _ => return None,
    };
    Some(Period { kind, start: NaiveDate::from_ymd_opt(year as i32, month, day)? })
}

/// The period of each name, where the others do not show it to be something else.
pub fn periods(names: &[&str]) -> Vec<Option<Period>> {
    let mut periods: Vec<_> = names.iter().map(|name| period(name)).collect();
    // Beside 2012-13, 2011-12 is a season and not December.
    let season = |name: &str| {
        let (year, next) = name.trim().split_once(['-', '/', '–'])?;
        let (year, next) = (year.parse::<u32>().ok().filter(|year| *year > 999)?, next.parse::<u32>().ok()?);
        (year % 100 + 1 == next).then_some(())
    };
    let has_months = names
        .iter()
        .zip(&periods)
        .any(|(name, period)| period.is_some_and(|period| period.kind == Kind::Month) && season(name).is_none());
    // Beside Mar 15, Mar 14 is a day and not March 2014. Mar-14 is how spreadsheets write a month.
    let short = |name: &str| match words(&name.to_lowercase())?.into_iter().map(piece).collect::<Vec<_>>()[..] {
        [Some(Piece::Month(month)), Some(Piece::Figure(figure, _))] if !name.contains(['-', '\'', '’']) => {
            Some((month, figure))
        }
        _ => None,
    };
    let shorts: Vec<(u32, u32)> = names.iter().filter_map(|name| short(name)).collect();
    let are_days = shorts.iter().all(|(_, figure)| *figure <= 31)
        && shorts.windows(2).any(|pair| pair[0].0 == pair[1].0 || pair[1].1 < pair[0].1);
    for (name, period) in names.iter().zip(&mut periods) {
        if (!has_months && season(name).is_some()) || (are_days && short(name).is_some()) {
            *period = None;
        }
    }
    periods
}

/// The periods of names such as "Sales 2023" and "Sales 2024", by the words in which they differ.
pub fn periods_within(names: &[&str]) -> Vec<Option<Period>> {
    let parts = |name: &str| name.split([' ', '_', '(', ')']).map(str::to_lowercase).collect::<Vec<_>>();
    let is_label = |part: &String| {
        piece(part).is_none()
            && !part.contains("fy")
            && part != "fiscal"
            && names.iter().all(|name| parts(name).contains(part))
    };
    let rest = |name: &&str| parts(name).into_iter().filter(|part| !is_label(part)).collect::<Vec<_>>().join(" ");
    let rests: Vec<String> = names.iter().map(rest).collect();
    periods(&rests.iter().map(String::as_str).collect::<Vec<_>>())
}

/// Runs of letters and runs of digits. Any sign but a separator, such as %, makes it more than a period.
fn words(name: &str) -> Option<Vec<&str>> {
    let mut words = Vec::new();
    for part in name.split([' ', '\n', '\u{a0}', '-', '_', '/', '.', ',', '\'', '’', '[', ']', '*']) {
        let mut rest = part;
        while let Some(first) = rest.chars().next() {
            let is_alike = |c: char| if first.is_ascii_digit() { c.is_ascii_digit() } else { c.is_alphabetic() };
            let (word, after) = rest.split_at(rest.find(|c| !is_alike(c)).unwrap_or(rest.len()));
            words.push(Some(word).filter(|word| !word.is_empty())?);
            rest = after;
        }
    }
    Some(words)
}

fn piece(word: &str) -> Option<Piece> {
    match (word, word.parse()) {
        (_, Ok(year @ 1700..=2200)) if word.len() == 4 => Some(Piece::Year(year)),
        (_, Ok(figure)) => Some(Piece::Figure(figure, word.len())),
        ("q" | "qtr" | "quarter", _) => Some(Piece::Quarter),
        ("m", _) => Some(Piece::MonthMark),
        ("sept", _) => Some(Piece::Month(9)),
        _ => word.parse().ok().map(|month: Month| Piece::Month(month.number_from_month())),
    }
}

fn in_century(year: u32) -> u32 {
    year + if year < 50 { 2000 } else { 1900 }
}

/// "03 Mar", which sorts in calendar order as text.
pub fn month_label(start: NaiveDate) -> String {
    let name = DatePart::MonthOfYear.name(start.month().into()).unwrap_or_default();
    format!("{:02} {name:.3}", start.month())
}

/// From "3", "March", "Mar." or a [`month_label`].
pub fn month_in_cell(text: &str) -> Option<u32> {
    match words(&text.to_lowercase())?.into_iter().map(piece).collect::<Option<Vec<_>>>()?[..] {
        [Piece::Month(month) | Piece::Figure(month, _)] | [Piece::MonthMark, Piece::Figure(month, _)] => Some(month),
        [Piece::Figure(figure, _), Piece::Month(month)] if figure == month => Some(month),
        _ => None,
    }
}
