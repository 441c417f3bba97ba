//! A dashboard's period, and the stretches of days that it comes to on the data as it is now.

use chrono::{Datelike, Days, Months, NaiveDate};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Calendar, Column, Grain};

/// The data may start this share of an earlier stretch late, and still be compared.
const LATE_START: f64 = 0.02;

/// The dates that a dashboard's figures cover, and those that they are compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Period {
    pub span: Span,
    #[serde(default)]
    pub against: Against,
}

/// All but `days` count back from today or, where the data ends earlier, from its last date. So they roll on with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Span {
    All,
    /// The period that holds the last date.
    Latest {
        grain: Grain,
    },
    /// The one before that.
    Previous {
        grain: Grain,
    },
    /// The latest periods that have ended.
    Whole {
        count: u16,
        grain: Grain,
    },
    /// So long a time, up to the last date.
    Past {
        count: u16,
        grain: Grain,
    },
    /// Both are included. One that is left out is the data's own end.
    Days {
        first: Option<NaiveDate>,
        last: Option<NaiveDate>,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Against {
    /// The stretch just before it.
    #[default]
    Previous,
    YearBefore,
    Nothing,
}

/// Some days, both ends included, and what people call them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Stretch {
    pub days: [NaiveDate; 2],
    pub label: String,
}

/// The days that a column of dates speaks for, up to today.
#[derive(Clone, Copy, Debug)]
pub struct Timeline {
    pub first: NaiveDate,
    pub now: NaiveDate,
    pub calendar: Calendar,
    /// Whether many days have no rows, so that one more says nothing.
    pub is_sparse: bool,
}

impl Timeline {
    /// A row that is dated by its month stands for all of that month.
    pub fn of(column: &Column, today: NaiveDate, calendar: Calendar) -> Option<Self> {
        let (first, last) = (column.profile.min.as_date()?, column.profile.max.as_date()?);
        let now = if today < first { last } else { last.min(today) };
        Some(match column.profile.cadence.filter(|cadence| *cadence >= Grain::Month) {
            Some(cadence) => Self { first: cadence.start(first), now: cadence.end(now), calendar, is_sparse: false },
            None => {
                let is_sparse =
                    now < today && (column.profile.distinct as f64) < 0.8 * (last - first).num_days() as f64;
                Self { first, now, calendar, is_sparse }
            }
        })
    }

    /// The days of a span that have come. All dates are no stretch, since rows without a date are among them.
    pub fn stretch(self, span: Span) -> Option<Stretch> {
        let [first, last] = span.days(self)?;
        let is_quiet_eve =
            self.is_sparse && span == Span::Latest { grain: Grain::Year } && self.now.succ_opt() == Some(last);
        let is_cut = first <= self.now && self.now < last && !is_quiet_eve;
        Some(self.named([first, if is_cut { self.now } else { last }]))
    }

    /// As many days, earlier. There are none unless the data covers them.
    pub fn earlier(self, period: Period) -> Option<Stretch> {
        let ([first, end], [_, last]) = (period.span.days(self)?, self.stretch(period.span)?.days);
        let months = (first.day() == 1 && Grain::Month.end(end) == end)
            .then(|| (end.year() - first.year()) * 12 + end.month() as i32 - first.month() as i32 + 1);
        let length = (end - first).num_days() + 1;
        let is_by_weeks = months.is_none() && length % 7 == 0 && length < 364;
        let by_days = |days: i64| {
            let back = |day: NaiveDate| day.checked_sub_days(Days::new(days.try_into().ok()?));
            Some([back(first)?, back(last)?])
        };
        let by_months = |months: i32| {
            let back = |day: NaiveDate| day.checked_sub_months(Months::new(months.try_into().ok()?));
            Some([
                back(first)?,
                if Grain::Month.end(last) == last { Grain::Month.end(back(last)?) } else { back(last)? },
            ])
        };
        let days = match (period.against, months) {
            (Against::Nothing, _) => None,
            (Against::YearBefore, _) if is_by_weeks => by_days(364),
            (Against::YearBefore, _) => by_months(12),
            (Against::Previous, Some(months)) => by_months(months),
            (Against::Previous, None) => by_days(length),
        }?;
        let is_covered = (self.first - days[0]).num_days() as f64 <= LATE_START * (last - first).num_days() as f64;
        (is_covered && days[1] < first && first <= self.now).then(|| self.named(days))
    }

    /// "2024", "Jan–Aug 2024", "1 Jan – 14 Sep 2024".
    pub fn named(self, days @ [first, last]: [NaiveDate; 2]) -> Stretch {
        let is_whole = |grain: &Grain| [self.calendar.start(*grain, first), self.calendar.end(*grain, first)] == days;
        let are_months = first.day() == 1 && Grain::Month.end(last) == last;
        let label = match (Grain::ALL.into_iter().find(is_whole), are_months, first.year() == last.year()) {
            (Some(grain), ..) => self.calendar.label(grain, first),
            (None, true, true) => format!("{}–{}", first.format("%b"), last.format("%b %Y")),
            (None, true, false) => format!("{} – {}", first.format("%b %Y"), last.format("%b %Y")),
            (None, false, true) => format!("{} – {}", first.format("%-d %b"), last.format("%-d %b %Y")),
            (None, false, false) => format!("{} – {}", first.format("%-d %b %Y"), last.format("%-d %b %Y")),
        };
        Stretch { days, label }
    }
}

impl Span {
    /// Its first and last days. The last may be still to come.
    pub fn days(self, Timeline { first: earliest, now, calendar, .. }: Timeline) -> Option<[NaiveDate; 2]> {
        let around = |grain, day| [calendar.start(grain, day), calendar.end(grain, day)];
        let up_to =
            |last: NaiveDate, count: u16, grain| Some([grain_back(last.succ_opt()?, grain, count.max(1))?, last]);
        match self {
            Self::All => None,
            Self::Latest { grain } => Some(around(grain, now)),
            Self::Previous { grain } => Some(around(grain, calendar.start(grain, now).pred_opt()?)),
            Self::Whole { count, grain } => up_to(calendar.start(grain, now.succ_opt()?).pred_opt()?, count, grain),
            Self::Past { count, grain } => up_to(now, count, grain),
            Self::Days { first, last } => Some([first.unwrap_or(earliest), last.unwrap_or(now)]),
        }
    }

    /// What it is called whatever the date: "the latest year".
    pub fn describe(self) -> String {
        match self {
            Self::All => "all dates".to_owned(),
            Self::Latest { grain } => format!("the latest {}", grain.noun()),
            Self::Previous { grain } => format!("the {} before the latest", grain.noun()),
            Self::Whole { count: 1, grain } => format!("the last whole {}", grain.noun()),
            Self::Whole { count, grain } => format!("the last {count} whole {}s", grain.noun()),
            Self::Past { count, grain } => format!("the last {}", crate::wording::counted(count, grain.noun())),
            Self::Days { first, last } => crate::Clause::days("", first, last).describe_test(),
        }
    }
}

impl Period {
    pub const ALL_DATES: Self = Self { span: Span::All, against: Against::Previous };

    pub fn describe(self) -> String {
        let against = match self.against {
            _ if self.span == Span::All => "",
            Against::Previous => ", against the period before",
            Against::YearBefore => ", against a year before",
            Against::Nothing => "",
        };
        self.span.describe() + against
    }
}

/// So many periods before a day.
pub(crate) fn grain_back(day: NaiveDate, grain: Grain, count: u16) -> Option<NaiveDate> {
    let count = u32::from(count);
    match grain {
        Grain::Day => day.checked_sub_days(Days::new(count.into())),
        Grain::Week => day.checked_sub_days(Days::new((count * 7).into())),
        Grain::Month => day.checked_sub_months(Months::new(count)),
        Grain::Quarter => day.checked_sub_months(Months::new(count * 3)),
        Grain::Year => day.checked_sub_months(Months::new(count * 12)),
    }
}
