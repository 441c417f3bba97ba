use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::DataType;

/// Where a person overrules the reader. Whatever is left out is worked out from the file.
/// It is remembered, and applies to later files of the same dataset too.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Reading {
    /// The row of the file that holds the column names, counted from 1. 0 means that there is none.
    pub header_row: Option<u32>,
    pub separator: Option<char>,
    /// A label of the WHATWG Encoding Standard, such as `windows-1250`.
    pub encoding: Option<String>,
    /// For dates written in numbers alone.
    pub date_order: Option<DateOrder>,
    /// From a name in the file to the name to read it under. A name that the file lacks is ignored.
    pub renames: BTreeMap<String, String>,
    /// By column name, after `renames`. Cells that do not fit become blank, and a note counts and quotes them.
    pub types: BTreeMap<String, DataType>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DateOrder {
    DayMonthYear,
    MonthDayYear,
    YearMonthDay,
}

/// What an append does with rows that are already there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Repeats {
    /// Appends nothing, and says how many there are.
    #[default]
    Refuse,
    Skip,
    Keep,
}
