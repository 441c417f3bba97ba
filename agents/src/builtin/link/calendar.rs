//! Links words to days, months, quarters, years and hours.

use chalkline_spec::Grain;
use chalkline_spec::period_label::{PeriodLabel, Span};
use chrono::{Month, NaiveDate, Weekday};

use super::{Lattice, Sense};
use crate::builtin::evidence::{Evidence, Feature};

/// A stretch of the calendar, which may be open at one end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Days {
    pub first: Option<NaiveDate>,
    pub last: Option<NaiveDate>,
    /// Present if the stretch is exactly one period.
    pub grain: Option<Grain>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    Days(Days),
    /// The first and the last, from 1, in a year that was not named.
    Months(u32, u32),
    /// Likewise a month, and a day of it.
    Day(u32, u32),
    /// From 1.
    Weekday(u32),
    Hour(u32),
}

impl Days {
    pub fn period(grain: Grain, day: NaiveDate) -> Self {
        Self { first: Some(grain.start(day)), last: Some(grain.end(day)), grain: Some(grain) }
    }

    pub fn between(first: Option<NaiveDate>, last: Option<NaiveDate>) -> Self {
        Self { first, last, grain: None }
    }
}

impl Moment {
    pub fn in_year(self, year: i32) -> Option<Days> {
        let start = |month| NaiveDate::from_ymd_opt(year, month, 1);
        Some(match self {
            Self::Days(days) => days,
            Self::Months(first, last) if first == last => Days::period(Grain::Month, start(first)?),
            Self::Months(first, last) if first % 3 == 1 && last == first + 2 => {
                Days::period(Grain::Quarter, start(first)?)
            }
            Self::Months(first, last) => Days::between(Some(start(first)?), Some(Grain::Month.end(start(last)?))),
            Self::Day(month, day) => Days::period(Grain::Day, NaiveDate::from_ymd_opt(year, month, day)?),
            Self::Weekday(_) | Self::Hour(_) => return None,
        })
    }
}

pub(super) fn link(lattice: &mut Lattice) {
    for start in 0..lattice.tokens.len() {
        let mut found = yearless(lattice, start);
        for (end, moment) in found.clone() {
            let next = end + usize::from(matches!(lattice.word(end), "of" | "," | "in"));
            let dated = year(lattice, next).and_then(|year| moment.in_year(year));
            found.extend(dated.map(|days| (next + 1, Moment::Days(days))));
        }
        if let Some(year) = year(lattice, start) {
            let later =
                yearless(lattice, start + 1).into_iter().filter_map(|(end, moment)| Some((end, moment.in_year(year)?)));
            let whole = NaiveDate::from_ymd_opt(year, 1, 1).map(|day| (start + 1, Days::period(Grain::Year, day)));
            found.extend(later.chain(whole).map(|(end, days)| (end, Moment::Days(days))));
        }
        found.extend(lattice.tokens[start].date().map(|day| (start + 1, Moment::Days(Days::period(Grain::Day, day)))));
        found.extend(
            (start + 1..=lattice.tokens.len().min(start + 4))
                .filter_map(|end| Some((end, label(lattice, lattice.typed(start..end))?))),
        );
        let word = lattice.word(start);
        let weekday = word
            .trim_end_matches('s')
            .parse::<Weekday>()
            .ok()
            .filter(|_| word.len() > 3 || lattice.is_capitalised(start) && lattice.touches[start].is_empty());
        found.extend(weekday.map(|day| (start + 1, Moment::Weekday(day.number_from_monday()))));
        found.extend(hour(lattice, start));
        let is_verb = word == "may" && matches!(lattice.word(start + 1), "i" | "we" | "be" | "have");
        for (end, moment) in found {
            lattice.add(
                start..end,
                Sense::Moment(moment),
                Evidence::default().with(Feature::WeakCue, 5.0 * f32::from(is_verb)),
            );
        }
    }
}

fn year(lattice: &Lattice, index: usize) -> Option<i32> {
    lattice.word(index).parse().ok().filter(|year| (1800..2200).contains(year))
}

/// "March", "4 March", "March 4th", "Q1", "second half", with where each ends.
fn yearless(lattice: &Lattice, start: usize) -> Vec<(usize, Moment)> {
    let month = |index: usize| {
        lattice
            .word(index)
            .strip_suffix("t")
            .filter(|short| *short == "sep")
            .unwrap_or(lattice.word(index))
            .parse::<Month>()
            .ok()
            .map(|month| month.number_from_month())
    };
    let day = |index: usize| {
        lattice
            .tokens
            .get(index)?
            .number()
            .filter(|day| day.fract() == 0.0 && (1.0..=31.0).contains(day))
            .map(|day| day as u32)
    };
    let word = lattice.word(start);
    let ordinal = ["first 1st", "second 2nd", "third 3rd", "fourth 4th"]
        .into_iter()
        .zip(1..)
        .find(|(words, _)| words.split(' ').any(|own| own == word));
    let numbered =
        |letter: char, noun: &str| match word.strip_prefix(letter).and_then(|digit| digit.parse::<u32>().ok()) {
            Some(number) => Some((start + 1, number)),
            None => ordinal.filter(|_| lattice.word(start + 1) == noun).map(|(_, number)| (start + 2, number)),
        };
    let part = |letter, noun, months: u32| {
        let (end, number) = numbered(letter, noun).filter(|(_, number)| (1..=12 / months).contains(number))?;
        Some((end, Moment::Months((number - 1) * months + 1, number * months)))
    };
    let after_of = start + 1 + usize::from(lattice.word(start + 1) == "of");
    let found = [
        month(start).map(|month| (start + 1, Moment::Months(month, month))),
        month(start).zip(day(start + 1)).map(|(month, day)| (start + 2, Moment::Day(month, day))),
        day(start).zip(month(after_of)).map(|(day, month)| (after_of + 1, Moment::Day(month, day))),
        part('q', "quarter", 3),
        part('h', "half", 6),
    ];
    found.into_iter().flatten().collect()
}

/// A period as files label it.
fn label(lattice: &Lattice, typed: &str) -> Option<Moment> {
    let label = PeriodLabel::parse(typed).filter(|label| !label.is_doubtful)?;
    let grain = match label.span {
        // Among dates, nothing says on which of them a fiscal year starts.
        Span::FiscalYear if lattice.highlights.time.is_some_and(|time| time.data_type.is_date()) => return None,
        Span::FiscalYear => Some(Grain::Year),
        Span::Week => Some(Grain::Week),
        Span::Quarter => Some(Grain::Quarter),
        Span::Half => None,
    };
    Some(Moment::Days(Days { first: Some(label.start), last: Some(label.end()), grain }))
}

/// "5pm", "5 pm", "17:00", "noon".
fn hour(lattice: &Lattice, start: usize) -> Option<(usize, Moment)> {
    let word = lattice.word(start);
    let digits = word.trim_end_matches(['a', 'p', 'm']);
    let is_on_the_hour = lattice.word(start + 1) == ":" && lattice.word(start + 2) == "00";
    let next = start + if is_on_the_hour { 3 } else { 1 };
    let (end, half) = if digits == word { (next + 1, lattice.word(next)) } else { (next, &word[digits.len()..]) };
    let (end, hour) = match (digits.parse::<u32>().ok().filter(|hour| *hour <= 24), half) {
        _ if matches!(word, "noon" | "midday") => (start + 1, 12),
        _ if word == "midnight" => (start + 1, 0),
        (Some(hour), "am") => (end, hour % 12),
        (Some(hour), "pm") => (end, hour % 12 + 12),
        (Some(hour), _) if is_on_the_hour => (next, hour),
        _ => return None,
    };
    Some((end, Moment::Hour(hour)))
}
