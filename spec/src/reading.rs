use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{DataType, Dataset};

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
    /// For numbers that read with either mark, such as 1.250.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decimal_mark: Option<DecimalMark>,
    /// From a name in the file to the name to read it under. A name that the file lacks is ignored.
    pub renames: BTreeMap<String, String>,
    /// By column name, after `renames`. Cells that do not fit become blank, and a note counts and quotes them.
    pub types: BTreeMap<String, DataType>,
    /// By column name: whether a number such as -999 stands for no value there.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub stand_ins: BTreeMap<String, bool>,
    /// By a row's label: whether it totals other rows, and so is left out.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub totals: BTreeMap<String, bool>,
    /// Columns that later files no longer have, under any name.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub retired: BTreeSet<String>,
    /// By column name: how an earlier file wrote it. That holds wherever a file reads either way.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub earlier: BTreeMap<String, Notation>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DateOrder {
    DayMonthYear,
    MonthDayYear,
    YearMonthDay,
}

/// The other mark may group thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DecimalMark {
    Point,
    Comma,
}

/// How a column's numbers or dates are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Notation {
    Numbers(DecimalMark),
    Dates(DateOrder),
}

/// The notation that a column was read in, and on what grounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct NotationUsed {
    pub notation: Notation,
    pub grounds: Grounds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Grounds {
    /// The file shows it, or a person chose it.
    Known,
    EarlierFile,
    Guessed,
}

/// Something that the reader could not settle, and that changes numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Doubt {
    /// The column in doubt. Without one it is about rows, and so about every column.
    pub column: Option<String>,
    pub message: String,
    /// The other reading, then the one that was taken. There are none if only the file can mend it.
    pub rulings: Vec<Ruling>,
}

/// One way to settle a doubt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ruling {
    Notation(Notation),
    StandIn { column: String, is_blank: bool },
    Totals { labels: Vec<String>, are_totals: bool },
}

/// What an append does with rows that are already there, by the table's key or else by all their values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Repeats {
    /// Appends nothing, and says how many there are.
    #[default]
    Refuse,
    /// Keeps the earlier row.
    Skip,
    /// Keeps the newer row.
    Update,
    /// Keeps both.
    Keep,
}

impl Reading {
    /// Which of two notations an earlier file had in a column or, failing that, in all its others.
    pub fn earlier_among<T: Copy>(&self, column: &str, rivals: [T; 2], notation: fn(T) -> Notation) -> Option<T> {
        let rival = |used: &Notation| rivals.into_iter().find(|rival| notation(*rival) == *used);
        let mut all = self.earlier.values().filter_map(rival);
        let shared = all.next().filter(|first| all.all(|other| notation(other) == notation(*first)));
        self.earlier.get(column).and_then(rival).or(shared)
    }

    /// For the file that comes after a dataset's.
    pub fn following(&self, earlier: &Dataset) -> Self {
        let known = earlier.notations.iter().filter(|(_, used)| used.grounds != Grounds::Guessed);
        let mut reading = self.clone();
        reading.earlier.extend(known.map(|(column, used)| (column.clone(), used.notation)));
        reading
    }
    pub fn with(&self, ruling: &Ruling) -> Self {
        let mut reading = self.clone();
        match ruling {
            Ruling::Notation(Notation::Numbers(mark)) => reading.decimal_mark = Some(*mark),
            Ruling::Notation(Notation::Dates(order)) => reading.date_order = Some(*order),
            Ruling::StandIn { column, is_blank } => reading.stand_ins.extend([(column.clone(), *is_blank)]),
            Ruling::Totals { labels, are_totals } => {
                reading.totals.extend(labels.iter().map(|label| (label.clone(), *are_totals)));
            }
        }
        reading
    }
}

impl Notation {
    /// Follows "read as".
    pub fn name(self) -> &'static str {
        match self {
            Self::Numbers(DecimalMark::Point) => "numbers with a decimal point",
            Self::Numbers(DecimalMark::Comma) => "numbers with a decimal comma",
            Self::Dates(DateOrder::DayMonthYear) => "day, month, year",
            Self::Dates(DateOrder::MonthDayYear) => "month, day, year",
            Self::Dates(DateOrder::YearMonthDay) => "year, month, day",
        }
    }

    /// The one that the same cells could be in.
    pub fn rival(self) -> Self {
        match self {
            Self::Numbers(DecimalMark::Point) => Self::Numbers(DecimalMark::Comma),
            Self::Numbers(DecimalMark::Comma) => Self::Numbers(DecimalMark::Point),
            Self::Dates(DateOrder::DayMonthYear) => Self::Dates(DateOrder::MonthDayYear),
            Self::Dates(DateOrder::MonthDayYear | DateOrder::YearMonthDay) => Self::Dates(DateOrder::DayMonthYear),
        }
    }
}

impl Doubt {
    /// `doubt` follows the column's name: "“1.250” was read as 1.25, but could be 1,250".
    pub fn of_notation(column: &str, taken: Notation, doubt: &str) -> Self {
        let rulings = [taken.rival(), taken].map(Ruling::Notation).to_vec();
        Self { column: Some(column.to_owned()), message: format!("In “{column}”, {doubt}."), rulings }
    }

    pub fn of_stand_in(column: &str, number: f64) -> Self {
        let ruling = |is_blank| Ruling::StandIn { column: column.to_owned(), is_blank };
        let message = format!("In “{column}”, {number} was read as a number, but could stand for no value.");
        Self { column: Some(column.to_owned()), message, rulings: [true, false].map(ruling).to_vec() }
    }
}

impl Ruling {
    /// Short enough for a button.
    pub fn action(&self) -> String {
        match self {
            Self::Notation(Notation::Numbers(DecimalMark::Point)) => "Read with a decimal point",
            Self::Notation(Notation::Numbers(DecimalMark::Comma)) => "Read with a decimal comma",
            Self::Notation(dates @ Notation::Dates(_)) => return format!("Read as {}", dates.name()),
            Self::StandIn { is_blank: true, .. } => "Read it as blank",
            Self::StandIn { is_blank: false, .. } => "Keep it as a number",
            Self::Totals { are_totals: true, .. } => "Leave out as a total",
            Self::Totals { are_totals: false, .. } => "Keep as data",
        }
        .to_owned()
    }
}
