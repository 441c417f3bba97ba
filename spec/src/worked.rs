//! Columns that one query works out, and what can be told of a value before any row is read.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Aggregate, Calculation, Catalog, Column, Condition, DataType, Dataset, Length, Pick, Profile, Query, Role,
    RowValue, TimeUnit, Value,
};

/// Columns that use each other twice over would otherwise grow without bound.
const MOST_READS: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct QueryColumn {
    /// One that no column of the dataset has.
    pub name: String,
    pub value: RowValue,
}

/// A query's column, described like a dataset's. Its profile holds only the bounds that follow from its definition.
#[derive(Clone, Debug, PartialEq)]
pub struct Worked {
    pub column: Column,
    pub value: RowValue,
    /// How many stored columns it reads, with repeats.
    reads: usize,
}

/// What a value takes from its own row.
#[derive(Default)]
pub(crate) struct Reads<'a> {
    /// Stored or looked up.
    pub columns: Vec<&'a str>,
    /// The keys of each figure of other rows.
    pub grains: Vec<&'a [String]>,
    pub needs_own_row: bool,
}

impl Catalog {
    /// With the query's own columns added to its dataset. The first is left out whose name is taken, which reads a
    /// column that is not there or which is too long, and so are those after it.
    pub fn extended(&self, query: &Query) -> Cow<'_, Self> {
        let position = self.datasets.iter().position(|dataset| dataset.id == query.dataset);
        let Some(position) = position.filter(|_| !query.columns.is_empty()) else { return Cow::Borrowed(self) };
        let mut catalog = self.clone();
        let mut query = query.clone();
        self.today.into_iter().for_each(|today| query.pin_to(today));
        catalog.datasets[position] = self.datasets[position].extended(&query.columns).into_owned();
        Cow::Owned(catalog)
    }
}

impl Dataset {
    /// See [`Catalog::extended`].
    pub fn extended(&self, columns: &[QueryColumn]) -> Cow<'_, Self> {
        if columns.is_empty() && self.worked.is_empty() {
            return Cow::Borrowed(self);
        }
        let mut dataset = Self { worked: Vec::new(), ..self.clone() };
        for QueryColumn { name, value } in columns {
            let weight = |read: &&str| dataset.column(read).map(|_| dataset.worked(read).map_or(1, |it| it.reads));
            let reads = value.all_columns().iter().map(weight).sum::<Option<usize>>();
            let is_free = !name.trim().is_empty() && dataset.column(name).is_none();
            let Some(reads) = reads.filter(|reads| is_free && *reads <= MOST_READS) else { break };
            let column = dataset.described(name, value);
            dataset.worked.push(Worked { column, value: value.clone(), reads: reads.max(1) });
        }
        Cow::Owned(dataset)
    }

    pub fn worked(&self, name: &str) -> Option<&Worked> {
        let column = self.column(name).filter(|_| !self.worked.is_empty())?;
        self.worked.iter().find(|worked| std::ptr::eq(&worked.column, column))
    }

    fn described(&self, name: &str, value: &RowValue) -> Column {
        let (data_type, source) = (self.type_of(value), self.source_of(value));
        let role = match (source, data_type) {
            (_, DataType::Date | DataType::DateTime) => Role::Time,
            (Some(source), _) => source.role,
            (None, DataType::Text | DataType::Boolean) => Role::Dimension,
            (None, DataType::Integer | DataType::Float) => Role::Measure,
        };
        let bounds = source.filter(|source| source.data_type.is_date() == data_type.is_date());
        let [min, max] =
            bounds.map_or([Value::Null, Value::Null], |it| [&it.profile.min, &it.profile.max].map(Value::clone));
        let (nulls, distinct, sum, common, cadence, histogram) = Default::default();
        let (aliases, synonyms, meaning) = Default::default();
        Column {
            name: name.to_owned(),
            data_type,
            role,
            format: self.format_of(value).unwrap_or_default(),
            profile: Profile { nulls, distinct, min, max, sum, common, cadence, histogram },
            aliases,
            synonyms,
            meaning,
        }
    }

    /// The column among whose values, or at the starts of whose periods, a value lies.
    fn source_of(&self, value: &RowValue) -> Option<&Column> {
        match value {
            RowValue::Column(name) => self.column(name),
            RowValue::Start { of, .. } => self.source_of(of),
            RowValue::Per { of, .. } => match &**of {
                Calculation::Aggregate { function: Aggregate::Min | Aggregate::Max, of, .. } => self.source_of(of),
                _ => None,
            },
            _ => None,
        }
    }

    /// Of a value that is not sound, this is only a guess.
    pub fn type_of(&self, value: &RowValue) -> DataType {
        match value {
            RowValue::Column(name) => self.column(name).map_or(DataType::Float, |column| column.data_type),
            RowValue::Text(_) => DataType::Text,
            RowValue::Date(_) | RowValue::Today(_) | RowValue::Start { .. } => DataType::Date,
            RowValue::Between { from, to, unit } => {
                let are_days = [from, to].iter().all(|end| self.type_of(end) == DataType::Date);
                let is_whole = matches!(unit.length(), Length::Months(_)) || are_days && *unit == TimeUnit::Day;
                if is_whole { DataType::Integer } else { DataType::Float }
            }
            RowValue::Per { of, .. } => self.type_of_figure(of),
            RowValue::Cases { .. } => {
                let types = value.operands().into_iter().map(|result| self.type_of(result));
                let wider = |all: DataType, next: DataType| match all {
                    _ if all == next => all,
                    _ if all.is_date() => DataType::DateTime,
                    _ => DataType::Float,
                };
                types.reduce(wider).unwrap_or(DataType::Float)
            }
            RowValue::Once { of, .. } | RowValue::EveryRow(of) => self.type_of(of),
            RowValue::Number(_)
            | RowValue::Formula { .. }
            | RowValue::OrZero(_)
            | RowValue::Converted { .. }
            | RowValue::Pair(..) => DataType::Float,
        }
    }

    /// Sums count as floats, since they may outgrow whole numbers.
    pub fn type_of_figure(&self, calculation: &Calculation) -> DataType {
        match calculation {
            Calculation::Rows { .. } => DataType::Integer,
            Calculation::Aggregate { function, .. } if function.is_count() => DataType::Integer,
            Calculation::Aggregate { function: Aggregate::Min | Aggregate::Max, of, .. } => self.type_of(of),
            Calculation::Overall { of, .. } => self.type_of_figure(of),
            _ => DataType::Float,
        }
    }

    /// The value, counted once for its keys if it is made of nothing but figures for those keys.
    pub fn once_for_its_keys(&self, value: &RowValue) -> Option<RowValue> {
        let reads = self.reads(value);
        let mut keys: Vec<String> = reads.grains.iter().flat_map(|each| each.iter().cloned()).collect();
        keys.sort();
        keys.dedup();
        let is_decided = reads.columns.iter().all(|name| keys.iter().any(|key| self.column(key) == self.column(name)));
        let is_open = !matches!(value, RowValue::Once { .. } | RowValue::EveryRow(_));
        (is_open && !reads.grains.is_empty() && is_decided && !reads.needs_own_row).then(|| RowValue::Once {
            of: value.clone().into(),
            keys,
            pick: Pick::Lowest,
        })
    }

    pub(crate) fn reads<'a>(&'a self, value: &'a RowValue) -> Reads<'a> {
        let mut reads = Reads::default();
        self.gather(value, &mut reads);
        reads
    }

    fn gather<'a>(&'a self, value: &'a RowValue, reads: &mut Reads<'a>) {
        match value {
            RowValue::Column(name) | RowValue::OrZero(name) => self.gather_column(name, reads),
            RowValue::Converted { column, by, .. } => [column, by].iter().for_each(|it| self.gather_column(it, reads)),
            RowValue::Per { each, .. } => reads.grains.push(each),
            RowValue::Cases { cases, .. } => {
                for leaf in cases.iter().flat_map(|case| case.when.leaves()) {
                    match leaf {
                        Condition::Compare { left, right, .. } => {
                            [left, right].iter().for_each(|it| self.gather(it, reads))
                        }
                        Condition::Clause(clause) => self.gather_column(clause.field.column(), reads),
                        _ => reads.needs_own_row = true,
                    }
                }
            }
            _ => {}
        }
        value.operands().into_iter().for_each(|operand| self.gather(operand, reads));
    }

    fn gather_column<'a>(&'a self, name: &'a str, reads: &mut Reads<'a>) {
        match self.worked(name) {
            Some(worked) => self.gather(&worked.value, reads),
            None => reads.columns.push(name),
        }
    }
}
