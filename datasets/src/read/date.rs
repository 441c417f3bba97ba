//! Reads one date, with or without a time, as people write it.

use chalkline_spec::period_label::CENTURY_PIVOT;
use chalkline_spec::{DateOrder, Notation};
use chrono::{NaiveDate, NaiveDateTime, TimeDelta};

use super::{clock, stamp};

/// In English, German, French, Spanish, Italian, Portuguese and Dutch. Three letters or more may stand for a name.
const MONTHS: [&str; 12] = [
    "january januar janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
];
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";

/// The order of day, month and year in a date in figures that does not start with a four-digit year.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Dmy,
    Mdy,
    Ymd,
}

impl Order {
    pub const ALL: [Self; 3] = [Self::Dmy, Self::Mdy, Self::Ymd];

    pub fn name(self) -> &'static str {
        Notation::Dates(self.into()).name()
    }
}

impl From<Order> for DateOrder {
    fn from(order: Order) -> Self {
        match order {
            Order::Dmy => Self::DayMonthYear,
            Order::Mdy => Self::MonthDayYear,
            Order::Ymd => Self::YearMonthDay,
        }
    }
}

impl From<DateOrder> for Order {
    fn from(order: DateOrder) -> Self {
        match order {
            DateOrder::DayMonthYear => Self::Dmy,
            DateOrder::MonthDayYear => Self::Mdy,
            DateOrder::YearMonthDay => Self::Ymd,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Moment {
    /// In UTC, if the text gives an offset.
    pub at: NaiveDateTime,
    pub has_offset: bool,
    pub has_short_year: bool,
    /// It would be another date, or none, in another order.
    pub needs_order: bool,
    /// `20240301`, `Mar-24` and `2011-12` might as well be codes or seasons.
    pub is_doubtful: bool,
}

#[derive(Clone, Copy)]
enum Piece {
    /// A value and its number of digits.
    Figure(u32, usize),
    Month(u32),
}

pub fn parse(text: &str, order: Order) -> Option<Moment> {
    if !(5..=60).contains(&text.len()) || !text.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    iso(text).or_else(|| day_and_time(text, order)).or_else(|| day_and_time(stamp::respelt(text)?.trim_end(), order))
}

fn day_and_time(text: &str, order: Order) -> Option<Moment> {
    let Some(colon) = text.find(':') else { return day(text, order) };
    let hour = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).len();
    let date = text[..hour].strip_suffix([' ', 'T'])?;
    let date = day(date.trim_end_matches(" at").trim_end_matches([' ', ',']), order)?;
    let (time, offset) = clock::time(&text[hour..])?;
    let at = date.at.date().and_time(time).checked_sub_signed(offset.unwrap_or_default())?;
    Some(Moment { at, has_offset: offset.is_some(), ..date })
}

/// `2024-03-01` or `2024-03-01 16:30:00` by position alone, because a large file may hold millions.
#[inline]
pub fn iso(text: &str) -> Option<Moment> {
    let text @ [_, _, _, _, b'-', _, _, b'-', _, _, clock @ ..] = text.as_bytes() else { return None };
    let figure = |start: usize, end: usize| {
        text[start..end]
            .iter()
            .try_fold(0, |sum, byte| byte.is_ascii_digit().then(|| sum * 10 + u32::from(byte - b'0')))
    };
    let date = NaiveDate::from_ymd_opt(figure(0, 4)? as i32, figure(5, 7)?, figure(8, 10)?)?;
    let at = match clock {
        [] => date.into(),
        [b' ' | b'T', _, _, b':', _, _, b':', _, _] => {
            date.and_hms_opt(figure(11, 13)?, figure(14, 16)?, figure(17, 19)?)?
        }
        _ => return None,
    };
    Some(Moment { at, has_offset: false, has_short_year: false, needs_order: false, is_doubtful: false })
}

/// A spreadsheet's count of days, from 1954 to 2064, whose format was lost.
pub fn from_serial(text: &str, counts_from_1904: bool) -> Option<Moment> {
    let days = text.parse().ok().filter(|days: &f64| (20_000.0..60_000.0).contains(days))?;
    let epoch =
        if counts_from_1904 { NaiveDate::from_ymd_opt(1904, 1, 1) } else { NaiveDate::from_ymd_opt(1899, 12, 30) };
    let at = NaiveDateTime::from(epoch?) + TimeDelta::seconds((days * 86_400.0).round() as i64);
    Some(Moment { at, has_offset: false, has_short_year: false, needs_order: false, is_doubtful: false })
}

fn day(text: &str, order: Order) -> Option<Moment> {
    use Piece::{Figure, Month};
    let (mut pieces, mut count) = ([Month(0); 3], 0);
    for word in text.split([' ', '-', '/', '.', ',', '\'', '’', '年', '月', '日']).filter(|word| !word.is_empty())
    {
        if let Some(piece) = piece(word) {
            *pieces.get_mut(count)? = piece;
            count += 1;
        } else if !matches!(word, "of" | "de") && (count > 0 || !abbreviates(word, WEEKDAYS)) {
            return None;
        }
    }
    let (mut needs_order, mut is_doubtful) = (false, false);
    let (year, month, day) = match pieces[..count] {
        [Figure(year, 4), Figure(month, 1..=2) | Month(month), Figure(day, 1..=2)] => ((year, 4), month, day),
        [Figure(day, 1..=2), Month(month), Figure(year, digits @ (2 | 4))]
        | [Month(month), Figure(day, 1..=2), Figure(year, digits @ (2 | 4))] => ((year, digits), month, day),
        [Figure(a, a_digits @ 1..=2), Figure(b, b_digits @ 1..=2), Figure(c, digits @ (2 | 4))] => {
            needs_order = true;
            // 1.2.10 is as likely to be a version.
            is_doubtful =
                digits == 2 && a_digits + b_digits < 4 && text.contains('.') || !text.contains(['/', '-', '.']);
            match order {
                Order::Dmy => ((c, digits), b, a),
                Order::Mdy => ((c, digits), a, b),
                Order::Ymd if digits == 2 && a_digits == 2 => ((a, 2), b, c),
                Order::Ymd => return None,
            }
        }
        [Month(month), Figure(year, 4)] | [Figure(year, 4), Month(month)] => ((year, 4), month, 1),
        [Figure(year, 4), Figure(month, 2)] | [Figure(month, 1..=2), Figure(year, 4)] if text.contains(['-', '/']) => {
            is_doubtful = !(1900..=2100).contains(&year) || (year + 1) % 100 == month;
            ((year, 4), month, 1)
        }
        [Month(month), Figure(year, 2)] => {
            is_doubtful = true;
            ((year, 2), month, 1)
        }
        [Figure(packed @ 19_000_101..=21_001_231, 8)] if text.len() == 8 => {
            is_doubtful = true;
            ((packed / 10_000, 4), packed / 100 % 100, packed % 100)
        }
        _ => return None,
    };
    let (year, has_short_year) = match year {
        (year, 2) => (year + if year < CENTURY_PIVOT { 2000 } else { 1900 }, true),
        (year, _) => (year, false),
    };
    let at = NaiveDate::from_ymd_opt(year as i32, month, day)?.into();
    (!text.starts_with('-')).then_some(Moment { at, has_offset: false, has_short_year, needs_order, is_doubtful })
}

fn piece(word: &str) -> Option<Piece> {
    if !word.starts_with(|c: char| c.is_ascii_digit()) {
        return (1..).zip(MONTHS).find(|(_, names)| abbreviates(word, names)).map(|(month, _)| Piece::Month(month));
    }
    let digits = ["st", "nd", "rd", "th", "er"].iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(word);
    Some(Piece::Figure(digits.parse().ok()?, digits.len()))
}

fn abbreviates(word: &str, names: &str) -> bool {
    word.len() >= 3
        && names.split(' ').any(|name| {
            let mut letters = name.chars();
            word.chars().flat_map(char::to_lowercase).all(|letter| letters.next() == Some(letter))
        })
}
