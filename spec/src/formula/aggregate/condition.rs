//! Compiles the condition of a summary.
//!
//! As in a calculated column, a test on a blank is unknown, and so is its opposite. A `Condition` knows only true and
//! false, so each `NOT` is carried down to the tests themselves.

use std::ops::Bound;

use chrono::NaiveDate;

use super::{MAKE_A_COLUMN, Scope};
use crate::formula::row::{Type, mismatch};
use crate::formula::{Expression, FormulaError, Function, Infix, MeasureOnly, Node, error};
use crate::{Clause, Condition, DatePart, Dimension, Grain, Relation, Test, Value};

impl Scope<'_> {
    /// Those of a summary's last argument, if it has one. They must all hold.
    pub(super) fn only(&self, rest: &[Expression]) -> Result<Vec<Condition>, FormulaError> {
        Ok(match rest.first().map(|condition| self.condition(condition, true)).transpose()? {
            Some(Condition::All(parts)) => parts,
            other => Vec::from_iter(other),
        })
    }

    /// What holds where the expression comes out as `truth`.
    pub(super) fn condition(&self, expression: &Expression, truth: bool) -> Result<Condition, FormulaError> {
        match &expression.node {
            Node::Name(_) => self.comparison(expression, Relation::Equal, Value::Bool(truth), expression),
            Node::Binary(Infix::Compare(relation), left, right) => {
                self.relation(left, if truth { *relation } else { relation.opposite() }, right)
            }
            Node::Call(function @ (Function::And | Function::Or), parts) => {
                let parts = parts.iter().map(|part| self.condition(part, truth)).collect::<Result<Vec<_>, _>>()?;
                Ok(if (*function == Function::And) == truth { all_of(parts) } else { any_of(parts) })
            }
            Node::Call(Function::Not, inner) => self.condition(&inner[0], !truth),
            Node::Call(Function::IsBlank, column) => Ok(blank(self.column(&column[0])?.0, truth)),
            Node::Call(function @ (Function::Contains | Function::StartsWith | Function::EndsWith), arguments) => {
                self.search(*function, [&arguments[0], &arguments[1]], truth)
            }
            Node::Call(Function::InMeasure(MeasureOnly::HasRows), arguments) => {
                let (dataset, there) = self.other_dataset(&arguments[0])?;
                let found = Condition::HasRows { dataset, filters: there.only(&arguments[1..])? };
                Ok(if truth { found } else { found.negated() })
            }
            Node::Literal(_) | Node::Binary(..) | Node::Call(..) => {
                let forms = "A condition here compares or searches columns, and can use AND, OR, NOT and ISBLANK.";
                error(&expression.span, format!("{forms} {MAKE_A_COLUMN}"))
            }
        }
    }

    fn search(
        &self,
        function: Function,
        [column, part]: [&Expression; 2],
        truth: bool,
    ) -> Result<Condition, FormulaError> {
        let (name, found) = self.column(column)?;
        if let Some(found) = found.filter(|found| *found != Type::Text) {
            return mismatch(&column.span, found, Type::Text);
        }
        let Some(Value::Text(text)) = literal(part) else {
            return error(&part.span, format!("This must be text in quotes. {MAKE_A_COLUMN}"));
        };
        let test = match function {
            Function::StartsWith => Test::StartsWith(text),
            Function::EndsWith => Test::EndsWith(text),
            _ => Test::Contains(text),
        };
        let finds = Condition::from(Clause { field: Dimension::of(&name), test });
        Ok(if truth { finds } else { Condition::All(vec![finds.negated(), blank(name, false)]) })
    }

    fn relation(&self, left: &Expression, is: Relation, right: &Expression) -> Result<Condition, FormulaError> {
        let is_field =
            |side: &Expression| matches!(side.node, Node::Name(_) | Node::Call(Function::Hour | Function::Month, _));
        match (literal(left), literal(right)) {
            (_, Some(value)) if !value.is_null() && is_field(left) => self.comparison(left, is, value, right),
            (Some(value), _) if !value.is_null() && is_field(right) => {
                self.comparison(right, mirrored(is), value, left)
            }
            _ => {
                let [(left, first), (value, second)] = [self.value(left)?, self.value(right)?];
                match first.zip(second).filter(|(first, second)| first != second) {
                    Some((wanted, found)) => mismatch(&right.span, found, wanted),
                    None => Ok(Condition::Compare { left, is, right: value }),
                }
            }
        }
    }

    fn comparison(
        &self,
        subject: &Expression,
        relation: Relation,
        value: Value,
        place: &Expression,
    ) -> Result<Condition, FormulaError> {
        let found = Type::of_value(&value);
        let (field, wanted) = if let Node::Call(function, date) = &subject.node {
            let part = if *function == Function::Hour { DatePart::Hour } else { DatePart::MonthOfYear };
            (Dimension::Part { column: self.column(&date[0])?.0, part }, Some(Type::Number))
        } else {
            let (column, wanted) = self.column(subject)?;
            (if found == Type::Date { Dimension::period(column, Grain::Day) } else { Dimension::of(column) }, wanted)
        };
        if let Some(wanted) = wanted.filter(|wanted| *wanted != found) {
            return mismatch(&place.span, found, wanted);
        }
        let test = match relation {
            Relation::Equal => Test::OneOf(vec![value]),
            Relation::NotEqual => Test::NoneOf(vec![value, Value::Null]),
            Relation::Less => Test::Range { from: Bound::Unbounded, to: Bound::Excluded(value) },
            Relation::AtMost => Test::Range { from: Bound::Unbounded, to: Bound::Included(value) },
            Relation::Greater => Test::Range { from: Bound::Excluded(value), to: Bound::Unbounded },
            Relation::AtLeast => Test::Range { from: Bound::Included(value), to: Bound::Unbounded },
        };
        Ok(Clause { field, test }.into())
    }
}

fn blank(column: String, is_blank: bool) -> Condition {
    let test = if is_blank { Test::OneOf } else { Test::NoneOf };
    Clause { field: Dimension::of(column), test: test(vec![Value::Null]) }.into()
}

/// The relation with its sides exchanged.
pub(super) fn mirrored(relation: Relation) -> Relation {
    match relation {
        Relation::Equal | Relation::NotEqual => relation,
        Relation::Less => Relation::Greater,
        Relation::AtMost => Relation::AtLeast,
        Relation::Greater => Relation::Less,
        Relation::AtLeast => Relation::AtMost,
    }
}

fn all_of(parts: Vec<Condition>) -> Condition {
    let inner = |part| if let Condition::All(inner) = part { inner } else { vec![part] };
    match <[Condition; 1]>::try_from(parts.into_iter().flat_map(inner).collect::<Vec<_>>()) {
        Ok([only]) => only,
        Err(several) => Condition::All(several),
    }
}

/// Several lists of values in the same column become one.
fn any_of(parts: Vec<Condition>) -> Condition {
    let one_list = || {
        let (field, mut keys) = (&parts.first()?.clause()?.field, Vec::new());
        for part in &parts {
            let Clause { field: other, test: Test::OneOf(more) } = part.clause()? else { return None };
            keys.extend((other == field).then_some(more)?.iter().cloned());
        }
        Some(Clause::one_of(field.clone(), keys).into())
    };
    one_list().unwrap_or(Condition::Any(parts))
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
