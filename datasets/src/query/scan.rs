//! What is asked of one dataset, with names turned into typed inputs.

mod working;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use chalkline_spec::{
    self as spec, Aggregate, Calendar, Catalog, Clause, Cutoff, DataType, Dataset, DatePart, Dimension, Grain,
    Operator, Pick, Query, Relationship, Role, RowValue, Test, Value,
};
use chrono::{Month, Weekday};

pub use self::working::{Logic, Worked, Working};
use super::resolve::Term;
use crate::look_up::{self, Hop, Stored};
use crate::{QueryError, check, memory};

pub struct Scan<'a> {
    catalog: &'a Catalog,
    pub dataset: &'a Dataset,
    /// How many of its first rows are read.
    pub height: usize,
    pub is_slice: bool,
    pub inputs: Vec<Input<'a>>,
    pub filters: Vec<Condition>,
    pub bridges: Vec<Bridge<'a>>,
    pub keys: Vec<Key>,
    /// Each is worked out once, however many measures use it.
    pub summaries: Vec<Summary>,
    /// With one, the scan gives a single figure for each group, in place of its summaries.
    pub nest: Option<Nest>,
    /// Whether a column of time other than the first key's narrows or splits the rows. Finding none in an earlier
    /// period then proves nothing.
    pub may_hide_earlier: bool,
}

/// Summarises the figures of finer groups.
pub struct Nest {
    /// The scan's last keys, which split each group further.
    pub keys: Range<usize>,
    /// A row must pass these as well as the scan's filters.
    pub only: Vec<Condition>,
    pub figure: Term,
    pub keep: Vec<Cutoff>,
    pub function: Aggregate,
}

/// A value for each row.
#[derive(PartialEq)]
pub enum Input<'a> {
    /// A stored column at the end of some look-ups, or of none.
    Values(Vec<Hop<'a>>, Stored<'a>),
    /// The number of the row at the end of some look-ups.
    RowNumbers(Vec<Hop<'a>>),
    Worked(Box<Worked<'a>>),
}

impl Input<'_> {
    pub fn data_type(&self) -> DataType {
        match self {
            Self::Values(_, source) => source.described().data_type,
            Self::RowNumbers(_) => DataType::Integer,
            Self::Worked(worked) => worked.data_type,
        }
    }

    pub fn cell_bytes(&self) -> u64 {
        if let Self::Values(_, source) = self {
            memory::cell_bytes(source.described())
        } else {
            size_of::<u128>() as u64
        }
    }

    /// Two inputs of one name have the same values.
    pub fn name(&self) -> String {
        match self {
            Self::Values(path, source) => look_up::column_key(path, *source),
            Self::RowNumbers(path) => {
                format!("row of {}", path.last().map(|hop| look_up::column_key(path, hop.to)).unwrap_or_default())
            }
            Self::Worked(worked) => worked.name.clone(),
        }
    }
}

/// Keeps the rows that the rows of another scan look up.
pub struct Bridge<'a> {
    pub scan: Scan<'a>,
    /// Its inputs that hold the numbers of those rows.
    pub ends: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key {
    pub input: usize,
    /// The type of the key, which need not be the column's.
    pub data_type: DataType,
    pub step: Step,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Itself,
    Period(Grain, Calendar),
    Part(DatePart),
    /// Until the result is final, a bin's key is its whole number of widths from zero.
    Bins(f64),
}

impl Step {
    pub const DAY: Self = Self::Period(Grain::Day, Calendar { year_start: Month::January, week_start: Weekday::Mon });
}

/// One of the query's keys, as it is grouped by.
#[derive(Clone)]
pub struct Grouping {
    pub key: usize,
    /// The keys that stay, and how many go into Other.
    pub fold: Option<(Vec<Value>, u64)>,
}

impl Grouping {
    /// The key, or Other in its place.
    pub fn folded(&self, key: Value) -> Value {
        match &self.fold {
            Some((kept, others)) if !kept.contains(&key) => Value::Other(*others),
            Some(_) | None => key,
        }
    }

    pub fn whole(key: usize) -> Self {
        Self { key, fold: None }
    }
}

#[derive(Debug, PartialEq)]
pub struct Condition {
    pub key: Key,
    pub test: Test,
}

#[derive(Debug, PartialEq)]
pub struct Summary {
    pub function: Aggregate,
    pub of: Operand,
    /// The second value of a correlation. A row counts only if it has both.
    pub with: Option<Operand>,
    pub only: Vec<Condition>,
    pub once_for: Option<Owner>,
    /// An input whose highest value in a group picks the rows that count.
    pub at_latest: Option<usize>,
}

/// What gives one value in a group, however many rows it has there.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Owner {
    /// They tell one owner from another.
    pub inputs: Vec<usize>,
    pub pick: Pick,
    /// Whether the latest rows are each owner's own, and not the group's.
    pub has_own_latest: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    /// Never blank, so its count is the number of rows.
    Row,
    Column(usize),
    /// Whole numbers so large that their sum may not fit in 64 bits.
    WideColumn(usize),
    OrZero(usize),
    /// The number that goes with an input's text.
    Factor(usize, BTreeMap<String, f64>),
    Number(f64),
    /// Text or a date.
    Constant(Value),
    Formula(Operator, Box<Operand>, Box<Operand>),
}

impl Operand {
    fn reads(&self, input: usize) -> bool {
        match self {
            Self::Row | Self::Number(_) | Self::Constant(_) => false,
            Self::Column(own) | Self::WideColumn(own) | Self::OrZero(own) | Self::Factor(own, _) => *own == input,
            Self::Formula(_, left, right) => left.reads(input) || right.reads(input),
        }
    }
}

impl<'a> Scan<'a> {
    /// Whether a key or a summary needs an input.
    pub fn reads_past_filters(&self, input: usize) -> bool {
        self.keys.iter().any(|key| key.input == input)
            || self.summaries.iter().any(|summary| {
                summary.of.reads(input)
                    || summary.with.as_ref().is_some_and(|with| with.reads(input))
                    || summary.only.iter().any(|condition| condition.key.input == input)
                    || summary.at_latest == Some(input)
                    || summary.once_for.as_ref().is_some_and(|owner| owner.inputs.contains(&input))
            })
    }

    /// Adds each row's own number as an input.
    pub fn own_row_numbers(&mut self) -> usize {
        self.inputs.push(Input::RowNumbers(Vec::new()));
        self.inputs.len() - 1
    }

    /// With no summaries yet.
    pub fn of(catalog: &'a Catalog, query: &Query) -> Result<Self, QueryError> {
        let dataset = check::dataset(catalog, &query.dataset)?;
        let height = query.slice.map_or(dataset.rows, |slice| slice.min(dataset.rows)) as usize;
        let mut scan = Self::over(catalog, dataset, height, query.slice.is_some());
        scan.filters = scan.conditions(&query.filters)?;
        scan.keys = query.dimensions.iter().map(|key| scan.key(key)).collect::<Result<_, _>>()?;
        for within in &query.within {
            scan.bridges.push(scan.bridge(check::dataset(catalog, &within.dataset)?, &within.filters)?);
        }
        let picked = query.filters.iter().flat_map(spec::Condition::leaves).filter_map(spec::Condition::clause);
        let mut names = query.dimensions.iter().chain(picked.map(|clause| &clause.field)).map(Dimension::column);
        let first = names.next();
        scan.may_hide_earlier =
            names.any(|name| Some(name) != first && dataset.column(name).is_some_and(|it| it.role == Role::Time));
        Ok(scan)
    }

    fn over(catalog: &'a Catalog, dataset: &'a Dataset, height: usize, is_slice: bool) -> Self {
        let (inputs, filters, bridges, keys, summaries, nest, may_hide_earlier) = Default::default();
        Self { catalog, dataset, height, is_slice, inputs, filters, bridges, keys, summaries, nest, may_hide_earlier }
    }

    fn bridge(&self, from: &'a Dataset, filters: &[spec::Condition]) -> Result<Bridge<'a>, QueryError> {
        let mut scan = Self::over(self.catalog, from, from.rows as usize, false);
        scan.filters = scan.conditions(filters)?;
        let leading_here = from.related.iter().filter(|related| related.dataset == self.dataset.id);
        let mut ends = leading_here.map(|related| scan.row_numbers(&related.path)).collect::<Result<Vec<_>, _>>()?;
        ends.dedup();
        Ok(Bridge { scan, ends })
    }

    /// `filters`, with whatever else a row must pass.
    pub fn all_filters<'s>(&'s self, filters: impl IntoIterator<Item = &'s Condition>) -> Vec<&'s Condition> {
        filters.into_iter().chain(self.nest.iter().flat_map(|nest| &nest.only)).collect()
    }

    pub fn type_of(&self, operand: &Operand) -> DataType {
        match operand {
            Operand::Row => DataType::Integer,
            Operand::Column(input) | Operand::WideColumn(input) => self.inputs[*input].data_type(),
            Operand::Constant(Value::Date(_)) => DataType::Date,
            Operand::Constant(_) => DataType::Text,
            Operand::OrZero(_) | Operand::Factor(..) | Operand::Number(_) | Operand::Formula(..) => DataType::Float,
        }
    }

    fn input(&mut self, input: Input<'a>) -> usize {
        self.inputs.iter().position(|known| *known == input).unwrap_or_else(|| {
            self.inputs.push(input);
            self.inputs.len() - 1
        })
    }

    fn hops(&self, path: &[Relationship]) -> Result<Vec<Hop<'a>>, QueryError> {
        path.iter().map(|relationship| Hop::of(&self.catalog.datasets, relationship)).collect()
    }

    fn row_numbers(&mut self, path: &[Relationship]) -> Result<usize, QueryError> {
        Ok(self.input(Input::RowNumbers(self.hops(path)?)))
    }

    pub fn column(&mut self, name: &str) -> Result<usize, QueryError> {
        if let Some(worked) = self.dataset.worked(name) {
            return self.worked_value(&worked.value);
        }
        Ok(self.input(match self.dataset.look_up(name) {
            None => Input::Values(Vec::new(), Stored::named(self.dataset, name)?),
            Some(related) => {
                let source = Stored::named(check::dataset(self.catalog, &related.dataset)?, &related.source)?;
                Input::Values(self.hops(&related.path)?, source)
            }
        }))
    }

    pub fn key(&mut self, dimension: &Dimension) -> Result<Key, QueryError> {
        let (step, data_type) = match *dimension {
            Dimension::Column { .. } => (Step::Itself, check::find(self.dataset, dimension.column())?.data_type),
            Dimension::Period { grain, calendar, .. } => (Step::Period(grain, calendar), DataType::Date),
            Dimension::Part { part, .. } => (Step::Part(part), DataType::Integer),
            Dimension::Bins { width, .. } => (Step::Bins(width), DataType::Integer),
        };
        Ok(Key { input: self.column(dimension.column())?, data_type, step })
    }

    pub fn conditions(&mut self, conditions: &[spec::Condition]) -> Result<Vec<Condition>, QueryError> {
        conditions.iter().map(|condition| self.condition(condition)).collect()
    }

    /// Anything more than a clause becomes an input that is true or false, so each way of answering needs only clauses.
    fn condition(&mut self, condition: &spec::Condition) -> Result<Condition, QueryError> {
        let Some(Clause { field, test }) = condition.clause() else {
            let key = Key { input: self.worked_test(condition)?, data_type: DataType::Boolean, step: Step::Itself };
            return Ok(Condition { key, test: Test::OneOf(vec![Value::Bool(true)]) });
        };
        let key = self.key(field)?;
        Ok(Condition {
            key,
            test: if let Step::Bins(width) = key.step { in_widths(test, width) } else { test.clone() },
        })
    }

    /// Its position among the summaries.
    pub fn add(&mut self, summary: Summary) -> usize {
        self.summaries.iter().position(|known| *known == summary).unwrap_or_else(|| {
            self.summaries.push(summary);
            self.summaries.len() - 1
        })
    }

    pub fn summary(
        &mut self,
        function: Aggregate,
        of: &RowValue,
        only: &[spec::Condition],
    ) -> Result<Summary, QueryError> {
        let minds_repeats = function.minds_repeats();
        let counted_once = self.dataset.once_for_its_keys(of).filter(|_| minds_repeats);
        let of = counted_once.as_ref().unwrap_or(of);
        let path = self.dataset.grain_of(of);
        let once_for = if let RowValue::Once { keys, pick, .. } = of {
            let inputs: BTreeSet<usize> = keys.iter().map(|key| self.column(key)).collect::<Result<_, _>>()?;
            Some(Owner { inputs: inputs.into_iter().collect(), pick: *pick, has_own_latest: true })
        } else if minds_repeats && !path.is_empty() {
            Some(Owner { inputs: vec![self.row_numbers(path)?], pick: Pick::First, has_own_latest: false })
        } else {
            None
        };
        Ok(Summary {
            function,
            of: self.operand(of, matches!(function, Aggregate::Sum | Aggregate::Mean))?,
            with: match of.in_each_row() {
                RowValue::Pair(_, second) => Some(self.operand(second, false)?),
                _ => None,
            },
            only: self.conditions(only)?,
            once_for,
            at_latest: None,
        })
    }

    fn operand(&mut self, value: &RowValue, is_added: bool) -> Result<Operand, QueryError> {
        Ok(match value {
            RowValue::Column(name) => {
                let (input, profile) = (self.column(name)?, &check::find(self.dataset, name)?.profile);
                let may_overflow = [&profile.min, &profile.max]
                    .into_iter()
                    .any(|end| matches!(end, Value::Int(end) if end.checked_mul(self.height as i64).is_none()));
                if is_added && may_overflow { Operand::WideColumn(input) } else { Operand::Column(input) }
            }
            RowValue::Number(number) => Operand::Number(*number),
            RowValue::Text(text) => Operand::Constant(text.as_str().into()),
            RowValue::Date(date) => Operand::Constant(Value::Date(*date)),
            RowValue::Today(_) => return Err(QueryError::Failed("today's date is not known here".to_owned())),
            RowValue::Between { .. } | RowValue::Start { .. } | RowValue::Per { .. } | RowValue::Cases { .. } => {
                Operand::Column(self.worked_value(value)?)
            }
            RowValue::OrZero(name) => Operand::OrZero(self.column(name)?),
            RowValue::Converted { column, by, factors, .. } => {
                let (number, factor) =
                    (Operand::Column(self.column(column)?), Operand::Factor(self.column(by)?, factors.clone()));
                Operand::Formula(Operator::Multiply, number.into(), factor.into())
            }
            RowValue::Once { of, .. } | RowValue::EveryRow(of) | RowValue::Pair(of, _) => self.operand(of, is_added)?,
            RowValue::Formula { operator, left, right } => {
                Operand::Formula(*operator, self.operand(left, false)?.into(), self.operand(right, false)?.into())
            }
        })
    }
}

/// A test on the edges of bins, as a test on their numbers.
fn in_widths(test: &Test, width: f64) -> Test {
    let listed = |edges: &[Value]| {
        let bin = |edge: &Value| edge.as_f64().map_or(Value::Null, |edge| Value::Int((edge / width).round() as i64));
        edges.iter().map(bin).collect()
    };
    let end = |edge: &Value| {
        let widths = edge.as_f64().unwrap_or_default() / width;
        Value::Float(if (widths - widths.round()).abs() <= widths.abs() * 1e-14 { widths.round() } else { widths })
    };
    match test {
        Test::OneOf(edges) => Test::OneOf(listed(edges)),
        Test::NoneOf(edges) => Test::NoneOf(listed(edges)),
        Test::Range { from, to } => Test::Range { from: from.as_ref().map(end), to: to.as_ref().map(end) },
        Test::Contains(_) | Test::StartsWith(_) | Test::EndsWith(_) => test.clone(),
    }
}
