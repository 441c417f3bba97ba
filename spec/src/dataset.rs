use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{DatasetId, Grain, NumberFormat, Value};

/// One table that was read from a file, described without its rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Dataset {
    pub id: DatasetId,
    /// The file's name without its extension or, in a workbook of several sheets, the sheet's name.
    pub name: String,
    /// The name of the file it came from.
    pub file: String,
    /// Names the stored rows, which never change. Other rows are another version.
    pub version: String,
    /// Whether Chalkline generated the rows as a sample.
    #[serde(default)]
    pub synthetic: bool,
    pub rows: u64,
    /// In file order.
    pub columns: Vec<Column>,
    /// Each guess that the reader made, and each row that it left out.
    pub notes: Vec<String>,
}

impl Dataset {
    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name == name)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Column {
    pub name: String,
    #[serde(rename = "type")]
    pub data_type: DataType,
    pub role: Role,
    pub format: NumberFormat,
    pub profile: Profile,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DataType {
    Integer,
    Float,
    Text,
    Boolean,
    Date,
    DateTime,
}

impl DataType {
    pub fn is_number(self) -> bool {
        matches!(self, Self::Integer | Self::Float)
    }

    pub fn is_date(self) -> bool {
        matches!(self, Self::Date | Self::DateTime)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Integer => "integer",
            Self::Float => "float",
            Self::Text => "text",
            Self::Boolean => "boolean",
            Self::Date => "date",
            Self::DateTime => "datetime",
        }
    }
}

/// What a column is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// A quantity to add up or average.
    Measure,
    /// A category to group and filter by. It may be a number, such as a level from 1 to 5.
    Dimension,
    /// A date, a date-time, or a year held as a plain number.
    Time,
    /// A key or a code. It can be counted, and is never added up.
    Identifier,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Measure => "measure",
            Self::Dimension => "dimension",
            Self::Time => "time",
            Self::Identifier => "identifier",
        }
    }
}

/// Statistics of a whole column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Profile {
    pub nulls: u64,
    /// Leaves out blanks.
    pub distinct: u64,
    pub min: Value,
    pub max: Value,
    /// For numbers only.
    pub sum: Option<f64>,
    /// Up to 50 of the most frequent values, most frequent first, without blanks.
    pub common: Vec<ValueCount>,
    /// For dates only: the period that each value stands for. `month` when all are the first, or all the last,
    /// of a month.
    pub cadence: Option<Grain>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ValueCount {
    pub value: Value,
    pub count: u64,
}
