//! What a scan asks of a cube, with its columns named so that two scans can be compared.

use std::collections::HashSet;
use std::ops::RangeBounds;

use chalkline_spec::{Aggregate, DataType, DatePart, Grain, Operator, Test, Value};
use chrono::Datelike;

use super::columns::Columns;
use crate::Shortcuts;
use crate::query::scan::{Condition, Input, Key, Operand, Scan, Step, Working};

/// Up to here a float holds every whole number.
const MAX_EXACT: f64 = (1_u64 << 53) as f64;

pub struct Need {
    /// Names the rows.
    pub table: String,
    pub height: usize,
    pub keys: Vec<Field>,
    pub filters: Vec<Filter>,
    pub summaries: Vec<Summary>,
}

#[derive(Clone, PartialEq)]
pub struct Field {
    pub column: String,
    pub step: Step,
    pub data_type: DataType,
}

#[derive(Clone, PartialEq)]
pub struct Filter {
    pub field: Field,
    pub test: Test,
}

pub struct Summary {
    pub tally: Tally,
    pub function: Aggregate,
    /// Of the values that its floats stand for.
    pub data_type: DataType,
}

/// What is kept in each cell. One serves a sum, a mean and a count.
#[derive(Clone, PartialEq)]
pub struct Tally {
    pub kind: Kind,
    pub of: Amount,
    pub only: Vec<Filter>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Sum,
    Min,
    Max,
}

#[derive(Clone, PartialEq)]
pub enum Amount {
    Number(f64),
    /// Dates are days since 1970. Any other value that is not a number is 1.
    Column(String),
    Formula(Operator, Box<Amount>, Box<Amount>),
}

impl Kind {
    /// Nothing, if two such summaries cannot be merged.
    pub fn of(function: Aggregate) -> Option<Self> {
        match function {
            Aggregate::Sum | Aggregate::Mean | Aggregate::Count => Some(Self::Sum),
            Aggregate::Min => Some(Self::Min),
            Aggregate::Max => Some(Self::Max),
            Aggregate::Median
            | Aggregate::Percentile(_)
            | Aggregate::DistinctCount
            | Aggregate::StandardDeviation
            | Aggregate::Correlation
            | Aggregate::WeightedMean => None,
        }
    }
}

impl Tally {
    pub const ROWS: Self = Self { kind: Kind::Sum, of: Amount::Number(1.0), only: Vec::new() };
}

impl Need {
    pub fn of<'a>(scan: &'a Scan<'a>, filters: &[&Condition], columns: &mut Columns<'a>) -> Option<Self> {
        if columns.shared.shortcuts == Shortcuts::None || scan.dataset.live || !scan.bridges.is_empty() {
            return None;
        }
        let names: Vec<String> = scan.inputs.iter().map(|input| columns.name(input)).collect();
        let (field, filter) = (|key| Field::of(key, &names), |condition| Filter::of(condition, &names));
        let summaries = scan.summaries.iter().map(|summary| {
            let kind = Kind::of(summary.function)?;
            let is_count = summary.function == Aggregate::Count;
            let data_type = if is_count { DataType::Integer } else { data_type(scan, &summary.of)? };
            let tally =
                Tally { kind, of: amount(&summary.of, &names)?, only: summary.only.iter().map(filter).collect() };
            let merges = summary.once_for.is_none() && summary.at_latest.is_none();
            merges.then_some(Summary { tally, function: summary.function, data_type })
        });
        Some(Self {
            table: format!("cubes of {}, {} rows", scan.dataset.version, scan.height),
            height: scan.height,
            keys: scan.keys.iter().map(field).collect(),
            filters: filters.iter().copied().map(filter).collect(),
            summaries: summaries.collect::<Option<_>>()?,
        })
    }
}

/// Nothing, where floats cannot stand for the values.
fn data_type(scan: &Scan, operand: &Operand) -> Option<DataType> {
    let Operand::Column(input) = operand else { return Some(DataType::Float) };
    let input = &scan.inputs[*input];
    let is_exact = match (input.data_type(), input) {
        (DataType::Float, _) => true,
        // The figures of finer groups are merged as plain numbers.
        (DataType::Date, _) => scan.nest.is_none(),
        (DataType::Integer, Input::Values(_, source)) => {
            let profile = &source.described().profile;
            let mut ends = [&profile.min, &profile.max].into_iter().filter_map(Value::as_f64);
            ends.all(|end| end.abs() * (scan.height as f64) < MAX_EXACT)
        }
        // Whole days and months between dates are far too few to lose a digit.
        (DataType::Integer, Input::Worked(worked)) => matches!(worked.working, Working::Between(..)),
        (DataType::Integer | DataType::Text | DataType::Boolean | DataType::DateTime, _) => false,
    };
    is_exact.then(|| input.data_type())
}

fn amount(operand: &Operand, names: &[String]) -> Option<Amount> {
    match operand {
        Operand::Row => Some(Amount::Number(1.0)),
        Operand::Number(number) => number.is_finite().then_some(Amount::Number(*number)),
        Operand::Column(input) => Some(Amount::Column(names[*input].clone())),
        Operand::WideColumn(_) | Operand::Constant(_) | Operand::OrZero(_) | Operand::Factor(..) => None,
        Operand::Formula(operator, left, right) => {
            Some(Amount::Formula(*operator, amount(left, names)?.into(), amount(right, names)?.into()))
        }
    }
}

impl Field {
    /// `names` has one for each of the scan's inputs.
    fn of(key: &Key, names: &[String]) -> Self {
        Self { column: names[key.input].clone(), step: key.step, data_type: key.data_type }
    }

    /// What is coded for it. Every period and part of a date but its hour comes from the days.
    pub fn base(&self) -> Self {
        match self.step {
            Step::Itself | Step::Bins(_) | Step::Part(DatePart::Hour) => self.clone(),
            Step::Period(..) | Step::Part(_) => Self { step: Step::DAY, data_type: DataType::Date, ..self.clone() },
        }
    }

    /// Whether a row's key here decides its key there.
    pub fn gives(&self, other: &Self) -> bool {
        self.column == other.column
            && match (self.step, other.step) {
                (own, Step::Part(DatePart::Hour)) => own == other.step,
                (Step::Itself | Step::Period(Grain::Day, _), Step::Period(..) | Step::Part(_)) => true,
                (Step::Period(Grain::Month, _), Step::Period(grain, _)) => grain >= Grain::Month,
                (Step::Period(Grain::Month, _), Step::Part(part)) => part == DatePart::MonthOfYear,
                (own, other) => own == other,
            }
    }

    /// `finer` must give this field.
    pub fn key_from(&self, finer: &Self, key: &Value) -> Value {
        match (self.step, key.as_date().filter(|_| self.step != finer.step)) {
            (Step::Period(grain, calendar), Some(date)) => Value::Date(calendar.start(grain, date)),
            (Step::Part(DatePart::Weekday), Some(date)) => Value::Int(date.weekday().number_from_monday().into()),
            (Step::Part(DatePart::MonthOfYear), Some(date)) => Value::Int(date.month().into()),
            (Step::Itself | Step::Bins(_) | Step::Part(DatePart::Hour), _) | (_, None) => key.clone(),
        }
    }
}

impl Filter {
    pub fn of(condition: &Condition, names: &[String]) -> Self {
        Self { field: Field::of(&condition.key, names), test: condition.test.clone() }
    }

    /// Whether each key passes.
    pub fn passing(&self, keys: impl Iterator<Item = Value>) -> Vec<bool> {
        let lowered = |key: Value| if let Value::Text(text) = key { Some(text.to_lowercase()) } else { None };
        let sought = self.test.text().unwrap_or_default().to_lowercase();
        match &self.test {
            Test::Contains(_) => keys.map(|key| lowered(key).is_some_and(|it| it.contains(&sought))).collect(),
            Test::StartsWith(_) => keys.map(|key| lowered(key).is_some_and(|it| it.starts_with(&sought))).collect(),
            Test::EndsWith(_) => keys.map(|key| lowered(key).is_some_and(|it| it.ends_with(&sought))).collect(),
            Test::OneOf(listed) | Test::NoneOf(listed) => {
                let listed: HashSet<&Value> = listed.iter().collect();
                keys.map(|key| listed.contains(&key) == matches!(self.test, Test::OneOf(_))).collect()
            }
            Test::Range { from, to } => {
                keys.map(|key| !key.is_null() && (from.as_ref(), to.as_ref()).contains(&key)).collect()
            }
        }
    }

    /// Such a filter stands for one that a viewer is about to set.
    pub fn passes_all(&self) -> bool {
        self.test == Test::NoneOf(Vec::new())
    }
}
