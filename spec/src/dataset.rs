use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::meaning::{ColumnMeaning, RowMeaning};
use crate::wording::counted;
use crate::{
    AsFiled, DatasetId, Doubt, Grain, Measure, NotationUsed, NumberFormat, Relationship, RowValue, Value, Worked,
};

/// One table, read from a file or derived, described without its rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Dataset {
    pub id: DatasetId,
    /// The file's name without its extension or, in a workbook of several sheets, the sheet's name.
    pub name: String,
    /// The name of the file it came from.
    pub file: String,
    /// The sheet it came from, in a workbook.
    #[serde(default)]
    pub sheet: Option<String>,
    /// Names the stored rows, which never change. Other rows are another version.
    pub version: String,
    /// Whether Chalkline generated the rows as a sample.
    #[serde(default)]
    pub synthetic: bool,
    /// Whether the rows stay in a database. `file` is then its address and `sheet` the table, and `rows` and the
    /// profiles are as of the last refresh.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub live: bool,
    /// The `SELECT` that a person wrote for it, in place of a table. A dataset that is derived from it has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sql: Option<String>,
    pub rows: u64,
    /// In file order, then the calculated ones. These are the stored columns.
    pub columns: Vec<Column>,
    /// Each guess that the reader made, and each row that it left out.
    pub notes: Vec<String>,
    /// Those of the guesses that change numbers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<Doubt>,
    /// By column name, for those whose cells have a decimal mark or a date order.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub notations: BTreeMap<String, NotationUsed>,
    /// In a catalog, a dataset that a formula, a reshaping, a scale or a new name has changed keeps only `figures_as_text`.
    #[serde(default, skip_serializing_if = "AsFiled::is_empty")]
    pub as_filed: AsFiled,
    /// In a catalog: the columns of other datasets that each row looks up, nearest first.
    #[serde(default)]
    pub related: Vec<Related>,
    /// In a catalog: its named measures that work.
    #[serde(default)]
    pub measures: Vec<Measure>,
    /// In a catalog: what its rows are.
    #[serde(default, skip_serializing_if = "RowMeaning::is_empty")]
    pub meaning: RowMeaning,
    /// In [`Catalog::extended`](crate::Catalog::extended): the columns that one query works out.
    #[serde(skip)]
    pub worked: Vec<Worked>,
}

impl Dataset {
    /// "420 rows, 7 columns".
    pub fn size(&self) -> String {
        format!("{}, {}", counted(self.rows, "row"), counted(self.columns.len(), "column"))
    }

    /// Its own columns, then the related ones, then those of a query.
    pub fn all_columns(&self) -> impl Iterator<Item = &Column> + Clone {
        let related = self.related.iter().map(|related| &related.column);
        self.columns.iter().chain(related).chain(self.worked.iter().map(|worked| &worked.column))
    }

    /// An own or a related column, by any name that it answers to.
    pub fn column(&self, name: &str) -> Option<&Column> {
        Column::find(self.all_columns(), name)
    }

    /// Whether the reader kept a column as text, though most of its cells are figures.
    pub fn has_figures_as_text(&self, column: &Column) -> bool {
        column.data_type == DataType::Text && self.as_filed.figures_as_text.contains(column.original_name())
    }

    /// The look-up behind a column, unless it is the dataset's own.
    pub fn look_up(&self, name: &str) -> Option<&Related> {
        let column = self.column(name)?;
        self.related.iter().find(|related| std::ptr::eq(&related.column, column))
    }

    /// The dataset that stores a column, and its name there.
    pub fn origin(&self, name: &str) -> Option<(&DatasetId, &str)> {
        match self.look_up(name) {
            Some(related) => Some((&related.dataset, &related.source)),
            None => Some((&self.id, &self.column(name)?.name)),
        }
    }

    /// The look-ups that all the columns of a value share. It is summarised once for each row at their end.
    pub fn grain_of(&self, value: &RowValue) -> &[Relationship] {
        if matches!(value, RowValue::Once { .. } | RowValue::EveryRow(_)) {
            return &[];
        }
        let reads = self.reads(value);
        let paths = reads.columns.iter().map(|name| self.look_up(name).map_or(&[][..], |found| &found.path));
        let paths = paths.chain((reads.needs_own_row || !reads.grains.is_empty()).then_some(&[][..]));
        paths.reduce(|a, b| &a[..a.iter().zip(b).take_while(|(a, b)| a == b).count()]).unwrap_or_default()
    }

    /// Whether each row that holds `value` falls in just one group of the column `key`, so that the groups add up.
    pub fn counts_once(&self, value: &RowValue, key: &str) -> bool {
        if let RowValue::Once { keys, .. } = value {
            // A parent such as an order has one date.
            return keys.iter().any(|own| own == key) || self.column(key).is_some_and(|key| key.role == Role::Time);
        }
        let grain = self.grain_of(value);
        let path = self.look_up(key).map_or(&[][..], |found| &found.path);
        let is_its_key = |(last, before): (&Relationship, &[Relationship])| {
            let named =
                |name: &str| self.column(key).is_some_and(|own| own.name == name || own.original_name() == name);
            // All the rows that look up one row agree on each column of its key.
            before == path && last.pairs().any(|(own, _)| self.look_up(key).map_or(named(own), |it| it.source == own))
        };
        path.starts_with(grain) || grain.split_last().is_some_and(is_its_key)
    }

    /// The look-ups that lead from each of its rows to a row of another dataset.
    pub fn path_to(&self, other: &DatasetId) -> Option<&[Relationship]> {
        self.related.iter().find(|related| related.dataset == *other).map(|related| related.path.as_slice())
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
    /// If it was renamed: its original name, then any others that it has had. They all go on naming it.
    #[serde(default)]
    pub aliases: Vec<String>,
    /// The person's other words for it.
    #[serde(default)]
    pub synonyms: Vec<String>,
    /// In a catalog: what its values are, and how they add up.
    #[serde(default, skip_serializing_if = "ColumnMeaning::is_empty")]
    pub meaning: ColumnMeaning,
}

impl Column {
    /// `number` is its place in the file, from 1.
    pub fn name_for_unheaded(number: usize) -> String {
        format!("Column {number}")
    }

    /// Whether the file gave it no name.
    pub fn is_unheaded(&self) -> bool {
        let number = self.name.rsplit(' ').next().and_then(|last| last.parse().ok());
        number.is_some_and(|number| self.name == Self::name_for_unheaded(number))
    }

    pub fn original_name(&self) -> &str {
        self.aliases.first().unwrap_or(&self.name)
    }

    /// By a name that it had before, else by its current name, else by either in any case.
    /// Earlier names come first, so that giving one to another column can never repoint a widget.
    pub fn find<'a>(columns: impl Iterator<Item = &'a Self> + Clone, name: &str) -> Option<&'a Self> {
        let lowered = name.to_lowercase();
        let is_alike =
            |column: &&Self| column.aliases.iter().chain([&column.name]).any(|own| own.to_lowercase() == lowered);
        (columns.clone().find(|column| column.aliases.iter().any(|alias| alias == name)))
            .or_else(|| columns.clone().find(|column| column.name == name))
            .or_else(|| columns.clone().find(is_alike))
    }
}

/// A column of another dataset, which queries use like one of their own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Related {
    /// Named `products.Price`, with its aliases named likewise. The profile is of its own dataset's rows.
    pub column: Column,
    pub dataset: DatasetId,
    /// Its current name in that dataset.
    pub source: String,
    /// The shortest chain of look-ups that leads there.
    pub path: Vec<Relationship>,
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

    /// Whether values of the two types can be compared, or stand in one column.
    pub fn is_like(self, other: Self) -> bool {
        self == other || self.is_number() && other.is_number() || self.is_date() && other.is_date()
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
    /// For numbers and dates: how many values fall in each of up to 20 equal steps from `min` to `max`.
    #[serde(default)]
    pub histogram: Vec<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ValueCount {
    pub value: Value,
    pub count: u64,
}
