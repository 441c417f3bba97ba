//! Compiles what a summary takes from each row.

use super::condition::literal;
use super::{MAKE_A_COLUMN, Scope};
use crate::formula::row::{Type, mismatch};
use crate::formula::{Expression, FormulaError, Function, Infix, MeasureOnly, Node, error};
use crate::{Calendar, Case, Grain, Operator, RowValue, TimeUnit, Value};

impl Scope<'_> {
    /// Refuses a value that is known to be of another type.
    pub(super) fn typed(&self, expression: &Expression, wanted: Type) -> Result<RowValue, FormulaError> {
        match self.value(expression)? {
            (_, Some(found)) if found != wanted => mismatch(&expression.span, found, wanted),
            (value, _) => Ok(value),
        }
    }

    /// With its type, if that is known.
    pub(super) fn value(&self, expression: &Expression) -> Result<(RowValue, Option<Type>), FormulaError> {
        let (span, date) = (&expression.span, |part| self.typed(part, Type::Date).map(Box::new));
        let start = |part, grain| Ok(RowValue::Start { of: date(part)?, grain, calendar: Calendar::default() });
        let (value, kind) = match (&expression.node, literal(expression)) {
            (Node::Name(_), _) => return self.column(expression).map(|(name, kind)| (RowValue::Column(name), kind)),
            _ if let Some(days) = days_from_today(expression) => (RowValue::Today(days), Type::Date),
            (_, Some(Value::Text(text))) => (RowValue::Text(text), Type::Text),
            (_, Some(Value::Date(day))) => (RowValue::Date(day), Type::Date),
            (_, Some(other)) => match other.as_f64() {
                Some(number) => (RowValue::Number(number), Type::Number),
                None => return mismatch(span, Type::of_value(&other), Type::Number),
            },
            (Node::Binary(Infix::Arithmetic(operator), left, right), _) => {
                if [left, right].iter().any(|side| matches!(self.value(side), Ok((_, Some(Type::Date))))) {
                    return error(
                        span,
                        "In a measure, write the time between dates like DATEDIFF([Start], [End], \"day\").",
                    );
                }
                let [left, right] = [left, right].map(|side| self.typed(side, Type::Number).map(Box::new));
                (RowValue::Formula { operator: *operator, left: left?, right: right? }, Type::Number)
            }
            (Node::Call(Function::Between(unit), ends), _) => {
                (RowValue::Between { from: date(&ends[0])?, to: date(&ends[1])?, unit: *unit }, Type::Number)
            }
            (Node::Call(Function::Days, ends), _) => {
                let [from, to] = [&ends[1], &ends[0]].map(|end| start(end, Grain::Day).map(Box::new));
                (RowValue::Between { from: from?, to: to?, unit: TimeUnit::Day }, Type::Number)
            }
            (Node::Call(Function::InMeasure(MeasureOnly::Period), parts), _) => {
                (start(&parts[0], grain(&parts[1])?)?, Type::Date)
            }
            (Node::Call(Function::InMeasure(MeasureOnly::Fixed), parts), _) => return self.fixed(parts),
            (Node::Call(Function::If, parts), _) => return self.cases(parts),
            (Node::Call(Function::Date, _), _) => {
                let forms = "There is no such date. Write it in figures, like DATE(2025, 3, 31).";
                return error(span, format!("{forms} For one from columns: {}", MAKE_A_COLUMN.to_lowercase()));
            }
            _ => {
                let forms = "Inside a summary, use + − * /, IF, DATEDIFF, DAYS, TODAY, PERIOD or FIXED.";
                return error(span, format!("{forms} For anything else: {}", MAKE_A_COLUMN.to_lowercase()));
            }
        };
        Ok((value, Some(kind)))
    }

    fn fixed(&self, arguments: &[Expression]) -> Result<(RowValue, Option<Type>), FormulaError> {
        let each = arguments[1..].iter().map(|key| Ok(self.column(key)?.0)).collect::<Result<_, _>>()?;
        let value = RowValue::Per { each, of: self.calculation(&arguments[0], true)?.into() };
        let kind = self.dataset().map(|dataset| Type::of(dataset.type_of(&value)));
        Ok((value, kind))
    }

    fn cases(&self, arguments: &[Expression]) -> Result<(RowValue, Option<Type>), FormulaError> {
        let (when, (then, kind)) = (self.condition(&arguments[0], true)?, self.value(&arguments[1])?);
        let is_blank =
            |rest: &&Expression| matches!(rest.node, Node::Literal(Value::Null) | Node::Call(Function::Blank, _));
        let otherwise = arguments.get(2).filter(|rest| !is_blank(rest)).map(|rest| match kind {
            Some(kind) => self.typed(rest, kind),
            None => self.value(rest).map(|(value, _)| value),
        });
        Ok((
            RowValue::Cases { cases: vec![Case { when, then }], otherwise: otherwise.transpose()?.map(Box::new) },
            kind,
        ))
    }
}

pub(super) fn grain(name: &Expression) -> Result<Grain, FormulaError> {
    let unit = if let Some(Value::Text(word)) = literal(name) { TimeUnit::named(&word) } else { None };
    let grain = Grain::ALL.into_iter().find(|grain| Some(grain.noun()) == unit.map(TimeUnit::noun));
    grain.map_or_else(|| error(&name.span, "This must be \"day\", \"week\", \"month\", \"quarter\" or \"year\"."), Ok)
}

/// For `TODAY()`, with or without whole days added or taken away.
fn days_from_today(expression: &Expression) -> Option<i16> {
    match &expression.node {
        Node::Call(Function::Today, _) => Some(0),
        Node::Binary(Infix::Arithmetic(operator @ (Operator::Add | Operator::Subtract)), day, count) => {
            let Value::Int(count) = literal(count)? else { return None };
            let shift = if *operator == Operator::Add { i16::checked_add } else { i16::checked_sub };
            shift(days_from_today(day)?, count.try_into().ok()?)
        }
        Node::Literal(_) | Node::Name(_) | Node::Binary(..) | Node::Call(..) => None,
    }
}
