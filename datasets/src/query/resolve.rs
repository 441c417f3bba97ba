//! `Query` → `ResolvedQuery`: names become typed positions, and measures become formulas over shared aggregates.

use std::collections::BTreeSet;

use chalkline_spec::{
    Aggregate, Calculation, Clause, DataType, Dataset, DatePart, Dimension, Grain, Operator, Query, RowValue, Test,
    Transform, Value,
};

use crate::QueryError;
use crate::check::find;

#[derive(Default)]
pub struct ResolvedQuery {
    /// The position of every column that is read.
    pub columns: BTreeSet<usize>,
    pub filters: Vec<Condition>,
    pub keys: Vec<Key>,
    /// Each is worked out once, however many measures use it.
    pub summaries: Vec<Summary>,
    pub measures: Vec<ResolvedMeasure>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Key {
    pub column: usize,
    /// The type of the key, which need not be the column's.
    pub data_type: DataType,
    pub step: Step,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    Itself,
    Period(Grain),
    Part(DatePart),
    /// Until the result is final, a bin's key is its whole number of widths from zero.
    Bins(f64),
}

#[derive(PartialEq)]
pub struct Condition {
    pub key: Key,
    pub test: Test,
}

#[derive(PartialEq)]
pub struct Summary {
    pub function: Aggregate,
    pub of: Operand,
    pub only: Vec<Condition>,
}

#[derive(PartialEq)]
pub enum Operand {
    /// Never blank, so its count is the number of rows.
    Row,
    Column(usize),
    /// Whole numbers so large that their sum may not fit in 64 bits.
    WideColumn(usize),
    Number(f64),
    Formula(Operator, Box<Operand>, Box<Operand>),
}

pub struct ResolvedMeasure {
    pub term: Term,
    pub is_share: bool,
}

pub enum Term {
    /// A position in [`ResolvedQuery::summaries`].
    Summary(usize),
    Formula(Operator, Box<Term>, Box<Term>),
}

pub fn resolve(dataset: &Dataset, query: &Query) -> Result<ResolvedQuery, QueryError> {
    let mut resolved = ResolvedQuery::default();
    resolved.filters = resolved.conditions(dataset, &query.filters)?;
    resolved.keys = query.dimensions.iter().map(|key| resolved.key(dataset, key)).collect::<Result<_, _>>()?;
    for measure in &query.measures {
        let term = resolved.term(dataset, &measure.calculation)?;
        let is_share = match measure.transform {
            Some(Transform::ShareOfTotal) => true,
            Some(_) => return Err(QueryError::Failed("not supported".into())),
            None => false,
        };
        resolved.measures.push(ResolvedMeasure { term, is_share });
    }
    Ok(resolved)
}

impl ResolvedQuery {
    fn key(&mut self, dataset: &Dataset, dimension: &Dimension) -> Result<Key, QueryError> {
        let (position, column) = find(dataset, dimension.column())?;
        self.columns.insert(position);
        let (step, data_type) = match *dimension {
            Dimension::Column { .. } => (Step::Itself, column.data_type),
            Dimension::Period { grain, .. } => (Step::Period(grain), DataType::Date),
            Dimension::Part { part, .. } => (Step::Part(part), DataType::Integer),
            Dimension::Bins { width, .. } => (Step::Bins(width), DataType::Integer),
        };
        Ok(Key { column: position, data_type, step })
    }

    fn conditions(&mut self, dataset: &Dataset, clauses: &[Clause]) -> Result<Vec<Condition>, QueryError> {
        let mut conditions = Vec::new();
        for clause in clauses {
            let key = self.key(dataset, &clause.field)?;
            let test =
                if let Step::Bins(width) = key.step { in_widths(&clause.test, width) } else { clause.test.clone() };
            conditions.push(Condition { key, test });
        }
        Ok(conditions)
    }

    fn term(&mut self, dataset: &Dataset, calculation: &Calculation) -> Result<Term, QueryError> {
        let (function, of, only) = match calculation {
            Calculation::Last { .. } | Calculation::Number { .. } | Calculation::Elsewhere { .. } => {
                return Err(QueryError::Failed("not supported".into()));
            }
            Calculation::Rows { only } => (Aggregate::Count, Operand::Row, only),
            Calculation::Aggregate { function, of, only } => {
                let adds = matches!(function, Aggregate::Sum | Aggregate::Mean);
                (*function, self.operand(dataset, of, adds)?, only)
            }
            Calculation::Formula { operator, left, right } => {
                return Ok(Term::Formula(
                    *operator,
                    self.term(dataset, left)?.into(),
                    self.term(dataset, right)?.into(),
                ));
            }
        };
        let summary = Summary { function, of, only: self.conditions(dataset, only)? };
        Ok(Term::Summary(self.summaries.iter().position(|known| *known == summary).unwrap_or_else(|| {
            self.summaries.push(summary);
            self.summaries.len() - 1
        })))
    }

    fn operand(&mut self, dataset: &Dataset, value: &RowValue, is_added: bool) -> Result<Operand, QueryError> {
        Ok(match value {
            RowValue::Column(name) => {
                let (position, column) = find(dataset, name)?;
                self.columns.insert(position);
                let may_overflow = [&column.profile.min, &column.profile.max]
                    .into_iter()
                    .any(|end| matches!(end, Value::Int(end) if end.checked_mul(dataset.rows as i64).is_none()));
                if is_added && may_overflow { Operand::WideColumn(position) } else { Operand::Column(position) }
            }
            RowValue::Number(number) => Operand::Number(*number),
            RowValue::Formula { operator, left, right } => {
                let (left, right) = (self.operand(dataset, left, false)?, self.operand(dataset, right, false)?);
                Operand::Formula(*operator, left.into(), right.into())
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
    }
}
