//! Compiles the condition of a summary to clauses.

use std::ops::Bound;

use chrono::NaiveDate;

use super::{MAKE_A_COLUMN, Scope};
use crate::formula::row::{Type, mismatch};
use crate::formula::{Expression, FormulaError, Function, Infix, Node, Relation, error};
use crate::{Clause, Dimension, Grain, Test, Value};

impl Scope<'_> {
    /// Clauses that must all hold.
    pub(super) fn condition(&self, expression: &Expression) -> Result<Vec<Clause>, FormulaError> {
        let blank = |column: &Expression, test: fn(Vec<Value>) -> Test| {
            Ok(vec![Clause { field: Dimension::of(self.column(column)?.0), test: test(vec![Value::Null]) }])
        };
        let unsupported = || {
            let forms =
                "A condition here compares a [column] with a value, and can use AND, ISBLANK, and OR on one column.";
            error(&expression.span, format!("{forms} {MAKE_A_COLUMN}"))
        };
        match &expression.node {
            Node::Name(_) => Ok(vec![self.comparison(expression, Relation::Equal, Value::Bool(true), expression)?]),
            Node::Binary(Infix::Compare(relation), left, right) => match (literal(left), literal(right)) {
                (_, Some(value)) if !value.is_null() => Ok(vec![self.comparison(left, *relation, value, right)?]),
                (Some(value), _) if !value.is_null() => {
                    Ok(vec![self.comparison(right, mirrored(*relation), value, left)?])
                }
                _ if matches!(right.node, Node::Call(Function::Date, _)) => {
                    error(&right.span, "There is no such date. Write it in figures, like DATE(2025, 3, 31).")
                }
                _ => unsupported(),
            },
            Node::Call(Function::And, parts) => {
                Ok(parts.iter().map(|part| self.condition(part)).collect::<Result<Vec<_>, _>>()?.concat())
            }
            Node::Call(Function::Or, parts) => {
                let parts = parts.iter().map(|part| self.condition(part)).collect::<Result<Vec<_>, _>>()?;
                any_of(&parts).map_or_else(unsupported, |clause| Ok(vec![clause]))
            }
            Node::Call(Function::IsBlank, column) => blank(&column[0], Test::OneOf),
            Node::Call(Function::Not, inner) => {
                if let Node::Call(Function::IsBlank, column) = &inner[0].node {
                    return blank(&column[0], Test::NoneOf);
                }
                Ok(vec![self.comparison(&inner[0], Relation::Equal, Value::Bool(false), expression)?])
            }
            Node::Literal(_) | Node::Binary(..) | Node::Call(..) => unsupported(),
        }
    }

    fn comparison(
        &self,
        column: &Expression,
        relation: Relation,
        value: Value,
        place: &Expression,
    ) -> Result<Clause, FormulaError> {
        let (column, wanted) = self.column(column)?;
        let found = Type::of_value(&value);
        if let Some(wanted) = wanted.filter(|wanted| *wanted != found) {
            return mismatch(&place.span, found, wanted);
        }
        let field = if found == Type::Date { Dimension::period(column, Grain::Day) } else { Dimension::of(column) };
        let test = match relation {
            Relation::Equal => Test::OneOf(vec![value]),
            // As in a calculated column, a blank compares with nothing.
            Relation::NotEqual => Test::NoneOf(vec![value, Value::Null]),
            Relation::Less => Test::Range { from: Bound::Unbounded, to: Bound::Excluded(value) },
            Relation::AtMost => Test::Range { from: Bound::Unbounded, to: Bound::Included(value) },
            Relation::Greater => Test::Range { from: Bound::Excluded(value), to: Bound::Unbounded },
            Relation::AtLeast => Test::Range { from: Bound::Included(value), to: Bound::Unbounded },
        };
        Ok(Clause { field, test })
    }
}

/// The relation with its sides exchanged.
fn mirrored(relation: Relation) -> Relation {
    match relation {
        Relation::Equal | Relation::NotEqual => relation,
        Relation::Less => Relation::Greater,
        Relation::AtMost => Relation::AtLeast,
        Relation::Greater => Relation::Less,
        Relation::AtLeast => Relation::AtMost,
    }
}

/// One list from several lists of values in the same column.
fn any_of(parts: &[Vec<Clause>]) -> Option<Clause> {
    let field = &parts.first()?.first()?.field;
    let mut keys = Vec::new();
    for part in parts {
        let [Clause { field: other, test: Test::OneOf(more) }] = part.as_slice() else { return None };
        keys.extend((other == field).then_some(more)?.iter().cloned());
    }
    Some(Clause::one_of(field.clone(), keys))
}

pub(super) fn literal(expression: &Expression) -> Option<Value> {
    match &expression.node {
        Node::Literal(value) => Some(value.clone()),
        Node::Call(Function::Date, parts) => {
            let part = |index: usize| {
                if let Value::Int(number) = literal(parts.get(index)?)? { u16::try_from(number).ok() } else { None }
            };
            NaiveDate::from_ymd_opt(part(0)?.into(), part(1)?.into(), part(2)?.into()).map(Value::Date)
        }
        Node::Name(_) | Node::Binary(..) | Node::Call(..) => None,
    }
}
