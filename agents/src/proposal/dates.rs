//! Dates that count back from today, and move on with the data.

use chalkline_spec::{Against, Clause, Column, Grain, Period, Rolling, Span, Timeline};
use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::Deserialize;

use super::numbers::{Context, given};

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Dates {
    /// latest: this `unit`. previous: the one before. whole: the last `count` that have ended. past: so long up to now. days: `first` to `last`. Now is the data's last day, if that is before today.
    span: Spanning,
    unit: Option<Grain>,
    count: Option<u16>,
    first: Option<String>,
    last: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Spanning {
    All,
    Latest,
    Previous,
    Whole,
    Past,
    Days,
}

impl Dates {
    pub fn span(&self) -> Result<Span, String> {
        let grain = self.unit.ok_or("That `span` needs a `unit`, such as month. Give one.");
        let count = self.count.filter(|count| *count > 0).ok_or("That `span` needs a `count`. Give one.");
        let day = |text: &Option<String>| {
            let refusal = |text: &str| format!("{text:?} is no date. Write it like 2024-03-31.");
            given(text).map(|text| text.parse::<NaiveDate>().map_err(|_| refusal(text))).transpose()
        };
        let (first, last) = (day(&self.first)?, day(&self.last)?);
        Ok(match self.span {
            Spanning::Days if first.zip(last).is_some_and(|(first, last)| first > last) => {
                return Err("`first` is after `last`. Exchange them.".to_owned());
            }
            Spanning::Days => Span::Days { first, last },
            _ if first.or(last).is_some() => {
                return Err("`first` and `last` are for the `span` days. Use that.".to_owned());
            }
            Spanning::Whole => Span::Whole { count: count?, grain: grain? },
            Spanning::Past => Span::Past { count: count?, grain: grain? },
            _ if count.is_ok_and(|count| count > 1) => {
                return Err("`count` is for the `span` whole or past. Use one.".to_owned());
            }
            Spanning::All => Span::All,
            Spanning::Latest => Span::Latest { grain: grain? },
            Spanning::Previous => Span::Previous { grain: grain? },
        })
    }

    pub fn period(&self, against: Option<Against>) -> Result<Period, String> {
        Ok(Period { span: self.span()?, against: against.unwrap_or_default() })
    }

    /// The rows of these days. All dates narrow nothing.
    pub fn on(&self, column: &Column, context: &Context) -> Result<Option<Rolling>, String> {
        let timeline = Timeline::of(column, context.today, context.model.calendar());
        let timeline =
            timeline.ok_or_else(|| format!("{:?} does not hold dates. Name a column that does.", column.name))?;
        let span = self.span()?;
        let days = Timeline { is_sparse: false, ..timeline }.stretch(span).map(|stretch| stretch.days);
        Ok(days.map(|[first, last]| Rolling { clause: Clause::days(&column.name, Some(first), Some(last)), span }))
    }
}
