use chrono::{Datelike, Days, Month, Months, NaiveDate, Weekday};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The length of a period.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Grain {
    Day,
    Week,
    Month,
    Quarter,
    Year,
}

impl Grain {
    pub const ALL: [Self; 5] = [Self::Day, Self::Week, Self::Month, Self::Quarter, Self::Year];

    pub fn average_days(self) -> f64 {
        [1.0, 7.0, 365.25 / 12.0, 365.25 / 4.0, 365.25][self as usize]
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Day => "day",
            Self::Week => "week",
            Self::Month => "month",
            Self::Quarter => "quarter",
            Self::Year => "year",
        }
    }

    /// [`Calendar::start`] in the standard calendar.
    pub fn start(self, date: NaiveDate) -> NaiveDate {
        Calendar::default().start(self, date)
    }

    /// [`Calendar::next`] in the standard calendar.
    pub fn next(self, date: NaiveDate) -> Option<NaiveDate> {
        Calendar::default().next(self, date)
    }

    /// [`Calendar::end`] in the standard calendar.
    pub fn end(self, date: NaiveDate) -> NaiveDate {
        Calendar::default().end(self, date)
    }

    /// [`Calendar::label`] in the standard calendar.
    pub fn label(self, start: NaiveDate) -> String {
        Calendar::default().label(self, start)
    }
}

/// Where years and weeks begin. The standard calendar has January and Monday.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Calendar {
    /// The month in which the fiscal year, and its first quarter, starts: "April".
    #[schemars(with = "String")]
    pub year_start: Month,
    /// "Mon" or "Sunday".
    pub week_start: Weekday,
}

impl Default for Calendar {
    fn default() -> Self {
        Self { year_start: Month::January, week_start: Weekday::Mon }
    }
}

impl Calendar {
    pub fn is_standard(&self) -> bool {
        *self == Self::default()
    }

    fn months_into_year(self, date: NaiveDate) -> u32 {
        (date.month() + 12 - self.year_start.number_from_month()) % 12
    }

    /// The first day of the period that holds `date`.
    pub fn start(self, grain: Grain, date: NaiveDate) -> NaiveDate {
        let months_back = |months: u32| date.with_day(1)?.checked_sub_months(Months::new(months));
        match grain {
            Grain::Day => Some(date),
            Grain::Week => date.checked_sub_days(Days::new(date.weekday().days_since(self.week_start).into())),
            Grain::Month => months_back(0),
            Grain::Quarter => months_back(self.months_into_year(date) % 3),
            Grain::Year => months_back(self.months_into_year(date)),
        }
        .unwrap_or(NaiveDate::MIN)
    }

    /// The first day of the period after the one that holds `date`, unless the calendar ends first.
    pub fn next(self, grain: Grain, date: NaiveDate) -> Option<NaiveDate> {
        let start = self.start(grain, date);
        match grain {
            Grain::Day => start.succ_opt(),
            Grain::Week => start.checked_add_days(Days::new(7)),
            Grain::Month => start.checked_add_months(Months::new(1)),
            Grain::Quarter => start.checked_add_months(Months::new(3)),
            Grain::Year => start.checked_add_months(Months::new(12)),
        }
    }

    /// The last day of the period that holds `date`.
    pub fn end(self, grain: Grain, date: NaiveDate) -> NaiveDate {
        self.next(grain, date).and_then(|next| next.pred_opt()).unwrap_or(NaiveDate::MAX)
    }

    /// "March 2024", "Q1 2024", "Week of 4 Mar 2024". A fiscal year is named for the year it ends in: "Q1 FY2025".
    pub fn label(self, grain: Grain, start: NaiveDate) -> String {
        let prefix = if self.year_start == Month::January { "" } else { "FY" };
        let year = format!("{prefix}{}", self.end(Grain::Year, start).year());
        match grain {
            Grain::Day => start.format("%-d %b %Y").to_string(),
            Grain::Week => start.format("Week of %-d %b %Y").to_string(),
            Grain::Month => start.format("%B %Y").to_string(),
            Grain::Quarter => format!("Q{} {year}", self.months_into_year(start) / 3 + 1),
            Grain::Year => year,
        }
    }

    pub fn describe(self) -> String {
        let weekday = DatePart::Weekday.name(self.week_start.number_from_monday().into()).unwrap_or_default();
        format!("Start years in {} and weeks on {weekday}", self.year_start.name())
    }
}

const HOURS: &str = "00:00 01:00 02:00 03:00 04:00 05:00 06:00 07:00 08:00 09:00 10:00 11:00 \
    12:00 13:00 14:00 15:00 16:00 17:00 18:00 19:00 20:00 21:00 22:00 23:00";

/// A position in a repeating cycle. Its keys are whole numbers: 1 for Monday and for January, and 0 for midnight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DatePart {
    Weekday,
    MonthOfYear,
    /// Of a date-time.
    Hour,
}

impl DatePart {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Weekday => "weekday",
            Self::MonthOfYear => "month of year",
            Self::Hour => "hour of day",
        }
    }

    /// The English name of a key.
    pub fn name(self, key: i64) -> Option<&'static str> {
        let key = u8::try_from(key).ok()?;
        match self {
            Self::MonthOfYear => Month::try_from(key).ok().map(|month| month.name()),
            Self::Hour => HOURS.split(' ').nth(key.into()),
            Self::Weekday => Some(match Weekday::try_from(key.checked_sub(1)?).ok()? {
                Weekday::Mon => "Monday",
                Weekday::Tue => "Tuesday",
                Weekday::Wed => "Wednesday",
                Weekday::Thu => "Thursday",
                Weekday::Fri => "Friday",
                Weekday::Sat => "Saturday",
                Weekday::Sun => "Sunday",
            }),
        }
    }
}
