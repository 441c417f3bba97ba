use chrono::{Datelike, Days, Month, Months, NaiveDate, Weekday};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The length of a period. Weeks start on Monday.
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

    pub fn noun(self) -> &'static str {
        match self {
            Self::Day => "day",
            Self::Week => "week",
            Self::Month => "month",
            Self::Quarter => "quarter",
            Self::Year => "year",
        }
    }

    /// The first day of the period that holds `date`.
    pub fn start(self, date: NaiveDate) -> NaiveDate {
        let first_of = |month: u32| NaiveDate::from_ymd_opt(date.year(), month, 1);
        match self {
            Self::Day => Some(date),
            Self::Week => date.checked_sub_days(Days::new(date.weekday().num_days_from_monday().into())),
            Self::Month => first_of(date.month()),
            Self::Quarter => first_of(date.month0() / 3 * 3 + 1),
            Self::Year => first_of(1),
        }
        .unwrap_or(NaiveDate::MIN)
    }

    /// The first day of the period after the one that holds `date`, unless the calendar ends first.
    pub fn next(self, date: NaiveDate) -> Option<NaiveDate> {
        let start = self.start(date);
        match self {
            Self::Day => start.succ_opt(),
            Self::Week => start.checked_add_days(Days::new(7)),
            Self::Month => start.checked_add_months(Months::new(1)),
            Self::Quarter => start.checked_add_months(Months::new(3)),
            Self::Year => start.checked_add_months(Months::new(12)),
        }
    }

    /// The last day of the period that holds `date`.
    pub fn end(self, date: NaiveDate) -> NaiveDate {
        self.next(date).and_then(|next| next.pred_opt()).unwrap_or(NaiveDate::MAX)
    }

    /// "March 2024", "Q1 2024", "Week of 4 Mar 2024".
    pub fn label(self, start: NaiveDate) -> String {
        match self {
            Self::Day => start.format("%-d %b %Y").to_string(),
            Self::Week => start.format("Week of %-d %b %Y").to_string(),
            Self::Month => start.format("%B %Y").to_string(),
            Self::Quarter => format!("Q{} {}", start.month0() / 3 + 1, start.year()),
            Self::Year => start.year().to_string(),
        }
    }
}

/// A position in a repeating cycle. Its keys are whole numbers from 1: Monday, January.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DatePart {
    Weekday,
    MonthOfYear,
}

impl DatePart {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Weekday => "weekday",
            Self::MonthOfYear => "month of year",
        }
    }

    /// The English name of a key.
    pub fn name(self, key: i64) -> Option<&'static str> {
        let key = u8::try_from(key).ok()?;
        match self {
            Self::MonthOfYear => Month::try_from(key).ok().map(|month| month.name()),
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
