//! Turns a stretch of time into a condition on one column.

use std::ops::Bound;

use chalkline_spec::{Clause, Column, DataType, DatePart, Dimension, Grain, Relation, Rolling, Span, Test, Value};
use chrono::{Datelike, Months, NaiveDate};

use crate::builtin::grammar::tree::{Stretch, When};
use crate::builtin::link::{Days, Moment};

/// The days that one column covers.
pub struct Calendar<'c> {
    column: &'c Column,
    first: NaiveDate,
    last: NaiveDate,
    today: NaiveDate,
}

impl<'c> Calendar<'c> {
    pub fn of(column: &'c Column, today: NaiveDate) -> Option<Self> {
        let year = |value: &Value| value.as_f64().map(|year| if year < 100.0 { year + 1900.0 } else { year } as i32);
        let end =
            |value: &Value, month, day| value.as_date().or_else(|| NaiveDate::from_ymd_opt(year(value)?, month, day));
        Some(Self { column, first: end(&column.profile.min, 1, 1)?, last: end(&column.profile.max, 12, 31)?, today })
    }

    fn now(&self) -> NaiveDate {
        self.last.min(self.today)
    }

    /// Each time that a moment with no year comes round in the data, the latest first.
    fn occurrences(&self, moment: Moment) -> impl Iterator<Item = Days> {
        let all = (self.first.year()..=self.last.year()).rev().take(300).filter_map(move |year| moment.in_year(year));
        all.filter(|days| days.last >= Some(self.first) && days.first <= Some(self.last))
    }

    /// In "March to June 2024", the year belongs to both.
    fn days_of(&self, moment: Moment, when: &When) -> Option<Days> {
        let moments = when.stretches.iter().flat_map(|stretch| match *stretch {
            Stretch::At(moment) | Stretch::Beyond(_, moment) => vec![moment],
            Stretch::Range(first, last) => vec![last, first],
            _ => Vec::new(),
        });
        let year = moments
            .filter_map(|other| if let Moment::Days(days) = other { days.first } else { None })
            .next()
            .map(|day| day.year());
        match year {
            Some(year) => moment.in_year(year),
            None => self
                .occurrences(moment)
                .find(|days| days.first <= Some(self.now()))
                .or_else(|| moment.in_year(self.now().year())),
        }
    }

    /// Whether it is the same months of every year, of which the data has several.
    fn is_cyclic(&self, stretch: Stretch, when: &When) -> bool {
        let has_year = when.stretches.iter().any(|other| {
            matches!(
                other,
                Stretch::At(Moment::Days(_)) | Stretch::Range(Moment::Days(_), _) | Stretch::Range(_, Moment::Days(_))
            )
        });
        let is_repeated = |moment| self.occurrences(moment).count() != 1;
        !has_year
            && match stretch {
                Stretch::At(moment @ Moment::Months(..)) => {
                    when.stretches.iter().any(|other| matches!(other, Stretch::At(other) if is_repeated(*other)))
                        || is_repeated(moment)
                }
                Stretch::Range(first @ Moment::Months(from, _), last @ Moment::Months(_, to)) => {
                    is_repeated(first) || is_repeated(last) || from > to && self.first.year() == self.last.year()
                }
                _ => false,
            }
    }

    fn days(&self, stretch: Stretch, when: &When) -> Option<Days> {
        let now = self.now();
        Some(match stretch {
            Stretch::At(moment) => self.days_of(moment, when)?,
            Stretch::Range(first, last) => {
                let (first, last) = (self.days_of(first, when)?.first?, self.days_of(last, when)?.last?);
                Days::between(
                    if first > last { first.checked_sub_months(Months::new(12)) } else { Some(first) },
                    Some(last),
                )
            }
            Stretch::Beyond(is, moment) => {
                let Days { first, last, .. } = self.days_of(moment, when)?;
                match is {
                    Relation::Greater => Days::between(last?.succ_opt(), None),
                    Relation::AtLeast => Days::between(first, None),
                    Relation::Less => Days::between(None, first?.pred_opt()),
                    Relation::AtMost => Days::between(None, last),
                    Relation::Equal | Relation::NotEqual => return None,
                }
            }
            Stretch::Back(grain, 0) => Days::period(grain, now),
            Stretch::Back(grain, _) => Days::period(grain, grain.start(now).pred_opt()?),
            Stretch::ToDate(grain) => Days::between(Some(grain.start(now)), Some(now)),
            Stretch::Past(grain, count) => {
                let tomorrow = now.succ_opt()?;
                let first = match grain {
                    Grain::Day => tomorrow.checked_sub_days(chrono::Days::new(count.into())),
                    Grain::Week => tomorrow.checked_sub_days(chrono::Days::new(u64::from(count) * 7)),
                    Grain::Month => tomorrow.checked_sub_months(Months::new(count)),
                    Grain::Quarter => tomorrow.checked_sub_months(Months::new(count * 3)),
                    Grain::Year => tomorrow.checked_sub_months(Months::new(count * 12)),
                };
                Days::between(Some(first?), Some(now))
            }
        })
    }

    pub fn is_outside(&self, stretch: Stretch, when: &When) -> bool {
        self.days(stretch, when).is_some_and(|days| {
            days.first.is_some_and(|first| first > self.last) || days.last.is_some_and(|last| last < self.first)
        })
    }

    pub fn guess(&self, stretch: Stretch, when: &When, typed: &str) -> Option<String> {
        if self.is_cyclic(stretch, when) {
            return Some(format!("“{typed}” covers every year in the data."));
        }
        let (days, label) = (self.days(stretch, when)?, |day| Grain::Day.label(day));
        match stretch {
            Stretch::Back(..) | Stretch::Past(..) | Stretch::ToDate(_) => {
                let origin = if self.now() < self.today { "the data's last date" } else { "today" };
                Some(format!(
                    "“{typed}” is {} to {}, counted from {origin}, {}.",
                    label(days.first?),
                    label(days.last?),
                    label(self.now())
                ))
            }
            Stretch::At(moment) | Stretch::Beyond(_, moment) | Stretch::Range(moment, Moment::Day(..))
                if !matches!(moment, Moment::Days(_))
                    && self.occurrences(moment).count() > 1
                    && when.stretches.len() == 1 =>
            {
                Some(format!("“{typed}” is taken to be in {}.", days.first.or(days.last)?.year()))
            }
            _ => None,
        }
    }

    pub fn clause(&self, stretch: Stretch, when: &When) -> Option<Clause> {
        let name = &self.column.name;
        let part = |part, first: u32, last: u32, cycle: std::ops::RangeInclusive<u32>| {
            let keys = cycle
                .filter(|key| if first <= last { (first..=last).contains(key) } else { *key >= first || *key <= last });
            let fits = self.column.data_type == DataType::DateTime
                || self.column.data_type == DataType::Date && part != DatePart::Hour;
            fits.then(|| {
                Clause::one_of(
                    Dimension::Part { column: name.clone(), part },
                    keys.map(|key| Value::Int(key.into())).collect(),
                )
            })
        };
        let hours = |first: u32, end: u32| part(DatePart::Hour, first, (end + 23) % 24, 0..=23);
        match stretch {
            Stretch::At(Moment::Weekday(day)) => return part(DatePart::Weekday, day, day, 1..=7),
            Stretch::Range(Moment::Weekday(first), Moment::Weekday(last)) => {
                return part(DatePart::Weekday, first, last, 1..=7);
            }
            Stretch::At(Moment::Hour(hour)) => return hours(hour, hour + 1),
            Stretch::Range(Moment::Hour(first), Moment::Hour(end)) => return hours(first, end),
            Stretch::Beyond(Relation::Greater | Relation::AtLeast, Moment::Hour(hour)) => return hours(hour, 24),
            Stretch::Beyond(_, Moment::Hour(hour)) => return hours(0, hour),
            Stretch::At(Moment::Months(first, last))
            | Stretch::Range(Moment::Months(first, _), Moment::Months(_, last))
                if self.is_cyclic(stretch, when) =>
            {
                return part(DatePart::MonthOfYear, first, last, 1..=12);
            }
            _ => {}
        }
        match self.days(stretch, when)? {
            days if !self.column.data_type.is_date() => self.years(days),
            Days { first: Some(first), grain: Some(grain), .. } => {
                Some(Clause::one_of(Dimension::period(name, grain), vec![Value::Date(first)]))
            }
            Days { first, last, .. } => Some(Clause::days(name, first, last)),
        }
    }

    /// Whole years, in a column of plain numbers that may leave out the century.
    fn years(&self, days: Days) -> Option<Clause> {
        let is_whole =
            days.first.is_none_or(|day| day.ordinal() == 1) && days.last.is_none_or(|day| Grain::Year.end(day) == day);
        let is_short = self.column.profile.max.as_f64()? < 100.0;
        let key = |day: NaiveDate| Value::Int(i64::from(day.year() - if is_short { 1900 } else { 0 }));
        let bound = |day: Option<NaiveDate>| day.map_or(Bound::Unbounded, |day| Bound::Included(key(day)));
        let test = match days {
            Days { first: Some(first), grain: Some(_), .. } => Test::OneOf(vec![key(first)]),
            Days { first, last, .. } => Test::Range { from: bound(first), to: bound(last) },
        };
        is_whole.then(|| Clause { field: Dimension::of(&self.column.name), test })
    }
}

/// What moves the clause on with the data, if the stretch counts back from its end.
pub fn rolling(stretch: Stretch, clause: &Clause) -> Option<Rolling> {
    let span = match stretch {
        Stretch::Back(grain, 0) | Stretch::ToDate(grain) => Span::Latest { grain },
        Stretch::Back(grain, _) => Span::Previous { grain },
        Stretch::Past(grain, count) => Span::Past { count: count.try_into().ok()?, grain },
        Stretch::At(_) | Stretch::Range(..) | Stretch::Beyond(..) => return None,
    };
    Some(Rolling { clause: clause.clone(), span })
}
