use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Calendar, DatePart, Grain, NumberFormat, Value, wording};

/// Gives each row a key to group or filter by. A blank cell has a blank key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "by", rename_all = "snake_case")]
pub enum Dimension {
    /// The column's own value.
    Column { column: String },
    /// The first day of the period that holds the row's date.
    Period {
        column: String,
        grain: Grain,
        /// In a widget, always its dashboard's.
        #[serde(default, skip_serializing_if = "Calendar::is_standard")]
        calendar: Calendar,
    },
    /// The row's weekday or month of the year, as a number from 1, or its hour of the day, from 0.
    Part { column: String, part: DatePart },
    /// The lower edge of the row's bin. Edges are multiples of `width`, and a bin holds its lower edge.
    Bins { column: String, width: f64 },
}

impl Dimension {
    pub fn of(column: impl Into<String>) -> Self {
        Self::Column { column: column.into() }
    }

    /// In the standard calendar.
    pub fn period(column: impl Into<String>, grain: Grain) -> Self {
        Self::Period { column: column.into(), grain, calendar: Calendar::default() }
    }

    /// The same grouping of another column.
    pub fn on(mut self, name: &str) -> Self {
        name.clone_into(self.column_mut());
        self
    }

    pub(crate) fn column_mut(&mut self) -> &mut String {
        match self {
            Self::Column { column }
            | Self::Period { column, .. }
            | Self::Part { column, .. }
            | Self::Bins { column, .. } => column,
        }
    }

    pub fn column(&self) -> &str {
        match self {
            Self::Column { column }
            | Self::Period { column, .. }
            | Self::Part { column, .. }
            | Self::Bins { column, .. } => column,
        }
    }

    /// What follows "by" in a title: "region", "month", "weekday".
    pub fn noun(&self) -> String {
        match self {
            Self::Column { column } | Self::Bins { column, .. } => wording::phrase(column),
            Self::Period { grain, .. } => grain.noun().to_owned(),
            Self::Part { part, .. } => part.noun().to_owned(),
        }
    }

    /// The dimension with its column's exact name: "Region", "month of Order Date".
    pub fn describe(&self) -> String {
        match self {
            Self::Column { column } => column.clone(),
            Self::Period { column, grain, .. } => format!("{} of {column}", grain.noun()),
            Self::Part { column, part } => format!("{column} ({})", part.noun()),
            Self::Bins { column, width } => format!("{column} in steps of {}", NumberFormat::Plain.full(*width)),
        }
    }

    /// One key in full: "West", "March 2024", "Monday", "10 to under 20".
    pub fn label(&self, key: &Value) -> String {
        let label = match self {
            Self::Column { .. } => None,
            Self::Period { grain, calendar, .. } => key.as_date().map(|start| calendar.label(*grain, start)),
            Self::Part { part, .. } => key.as_f64().and_then(|key| part.name(key as i64)).map(str::to_owned),
            Self::Bins { width, .. } => key.as_f64().map(|edge| {
                format!("{} to under {}", NumberFormat::Plain.full(edge), NumberFormat::Plain.full(edge + width))
            }),
        };
        label.unwrap_or_else(|| key.to_string())
    }
}
