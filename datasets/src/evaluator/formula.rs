//! A row formula, worked out for one row. It shares nothing with `crate::formula`, which works on whole columns.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use chalkline_spec::formula::{Expression, Function, Infix, Node, Relation};
use chalkline_spec::{Aggregate, DataType, Operator, Value};
use chrono::{Datelike, NaiveDate, NaiveDateTime, TimeDelta, Timelike};

/// Numbers that differ by no more than this share of their size are one number, as in a spreadsheet.
const NOISE: f64 = 4.0 * f64::EPSILON;

pub struct Row<'a> {
    /// By the names that the formula uses.
    pub columns: &'a BTreeMap<&'a str, (DataType, Vec<Value>)>,
    pub index: usize,
    pub whole_days: bool,
}

impl Row<'_> {
    /// A blank is `None`.
    pub fn evaluate(&self, expression: &Expression) -> Option<Value> {
        let value = match &expression.node {
            Node::Literal(value) => value.clone(),
            Node::Name(name) => self.columns.get(name.as_str())?.1.get(self.index)?.clone(),
            Node::Call(function, parts) => {
                let parts: Vec<_> = parts.iter().map(|part| self.evaluate(part)).collect();
                call(*function, &parts, |a, b| self.order(a, b))?
            }
            Node::Binary(infix, left, right) => self.combine(*infix, self.evaluate(left), self.evaluate(right))?,
        };
        match value {
            Value::Date(date) if self.has_times(expression) => Some(Value::DateTime(date.into())),
            _ => Some(value).filter(|value| !value.is_null()),
        }
    }

    fn combine(&self, infix: Infix, left: Option<Value>, right: Option<Value>) -> Option<Value> {
        match infix {
            Infix::Join => text(written(left) + &written(right)),
            Infix::Compare(relation) => {
                let order = self.order(&left?, &right?);
                Some(Value::Bool(match relation {
                    Relation::Equal => order.is_eq(),
                    Relation::NotEqual => order.is_ne(),
                    Relation::Less => order.is_lt(),
                    Relation::AtMost => order.is_le(),
                    Relation::Greater => order.is_gt(),
                    Relation::AtLeast => order.is_ge(),
                }))
            }
            Infix::Arithmetic(operator) => self.arithmetic(operator, &left?, &right?),
        }
    }

    fn arithmetic(&self, operator: Operator, left: &Value, right: &Value) -> Option<Value> {
        let counted = |days: f64| if self.whole_days { days.trunc() } else { days };
        let instant = |date: &Value| if self.whole_days { moment(&by_day(date)) } else { moment(date) };
        match (left.as_f64(), operator, right.as_f64()) {
            (None, _, None) => number((instant(left)? - instant(right)?).num_microseconds()? as f64 / 86_400e6),
            (None, _, Some(days)) => shifted(left, counted(if operator == Operator::Add { days } else { -days })),
            (Some(days), _, None) => shifted(right, counted(days)),
            (Some(a), Operator::Add, Some(b)) => number(less(a, -b)),
            (Some(a), Operator::Subtract, Some(b)) => number(less(a, b)),
            (Some(a), Operator::Multiply, Some(b)) => number(a * b),
            (Some(a), Operator::Divide, Some(b)) => number(a / b),
        }
    }

    fn order(&self, left: &Value, right: &Value) -> Ordering {
        match (left, right, left.as_f64().zip(right.as_f64())) {
            (_, _, Some((a, b))) => (less(a, b) + 0.0).total_cmp(&0.0),
            (Value::DateTime(_), Value::DateTime(_), _) if !self.whole_days => left.cmp(right),
            _ => by_day(left).cmp(&by_day(right)),
        }
    }

    /// Whether it gives date-times. If it does in one row, it does in all.
    fn has_times(&self, expression: &Expression) -> bool {
        self.date_type(expression) == Some(DataType::DateTime)
    }

    /// Nothing, unless it gives dates or date-times.
    fn date_type(&self, expression: &Expression) -> Option<DataType> {
        match &expression.node {
            Node::Name(name) => self.columns.get(name.as_str()).map(|(kind, _)| *kind).filter(|kind| kind.is_date()),
            Node::Binary(Infix::Arithmetic(_), left, right) => self.date_type(left).xor(self.date_type(right)),
            Node::Call(Function::If | Function::Coalesce | Function::Summary(_), parts) => {
                parts.iter().filter_map(|part| self.date_type(part)).max_by_key(|kind| *kind == DataType::DateTime)
            }
            Node::Call(function, _) => (*function == Function::Date).then_some(DataType::Date),
            Node::Literal(_) | Node::Binary(Infix::Compare(_) | Infix::Join, ..) => None,
        }
    }
}

fn less(a: f64, b: f64) -> f64 {
    if (a - b).abs() <= NOISE * a.abs().max(b.abs()) { 0.0 } else { a - b }
}

fn floor(number: f64) -> f64 {
    if less(number, number.round()) == 0.0 { number.round() } else { number.floor() }
}

/// Halves go away from zero, even those that a float holds as a little less.
fn round(number: f64, decimals: f64) -> f64 {
    let unit = 10_f64.powi(decimals.abs().min(300.0) as i32);
    let shifted = if decimals < 0.0 { number / unit } else { number * unit };
    let whole = (shifted * (1.0 + NOISE)).round();
    match () {
        () if shifted.abs() >= 1e14 => number,
        () if decimals < 0.0 => whole * unit,
        () => whole / unit,
    }
}

fn number(number: f64) -> Option<Value> {
    number.is_finite().then_some(Value::Float(number + 0.0))
}

fn text(text: String) -> Option<Value> {
    (!text.is_empty()).then_some(Value::Text(text))
}

fn written(value: Option<Value>) -> String {
    match value {
        None => String::new(),
        Some(Value::Bool(flag)) => if flag { "TRUE" } else { "FALSE" }.to_owned(),
        Some(Value::Float(number)) if number.fract() != 0.0 => {
            format!("{number:.14e}").parse().unwrap_or(number).to_string()
        }
        Some(value) => value.as_date().map_or(value.to_string(), |date| date.format("%Y-%m-%d").to_string()),
    }
}

fn by_day(value: &Value) -> Value {
    value.as_date().map_or(value.clone(), Value::Date)
}

fn moment(date: &Value) -> Option<NaiveDateTime> {
    if let Value::DateTime(at) = date { Some(*at) } else { date.as_date().map(Into::into) }
}

fn shifted(date: &Value, days: f64) -> Option<Value> {
    let has_time = matches!(date, Value::DateTime(_));
    let millis = (if has_time { days } else { days.trunc() } * 86_400_000.0).round();
    let at = moment(date)?.checked_add_signed(TimeDelta::try_milliseconds(millis as i64)?)?;
    (1..=9999).contains(&at.year()).then_some(if has_time { Value::DateTime(at) } else { Value::Date(at.date()) })
}

fn call(function: Function, parts: &[Option<Value>], order: impl Fn(&Value, &Value) -> Ordering) -> Option<Value> {
    let at = |index: usize| parts.get(index).cloned().flatten();
    let figure = |index| at(index)?.as_f64();
    let whole =
        |index| figure(index).filter(|figure| figure.fract() == 0.0 && *figure > 0.0).map(|figure| figure as u32);
    let count = |index| figure(index).map(f64::trunc).filter(|count| *count >= 0.0).map(|count| count as usize);
    let string = |index| at(index).map(|value| value.to_string());
    let letters = || Some(string(0)?.chars().collect::<Vec<_>>());
    let date = || at(0)?.as_date();
    let decided = |by: bool| match (parts.contains(&Some(Value::Bool(by))), parts.contains(&None)) {
        (true, _) => Some(Value::Bool(by)),
        (false, is_unknown) => (!is_unknown).then_some(Value::Bool(!by)),
    };
    match function {
        Function::If => at(if at(0) == Some(Value::Bool(true)) { 1 } else { 2 }),
        Function::And => decided(false),
        Function::Or => decided(true),
        Function::Not => Some(Value::Bool(at(0)? == Value::Bool(false))),
        Function::IsBlank => Some(Value::Bool(at(0).is_none())),
        Function::Coalesce | Function::Blank | Function::Today => parts.iter().flatten().next().cloned(),
        Function::Summary(Aggregate::Min) => parts.iter().flatten().cloned().min_by(order),
        Function::Summary(Aggregate::Max) => parts.iter().flatten().rev().cloned().max_by(order),
        Function::Abs => number(figure(0)?.abs()),
        Function::Round if parts.len() == 1 => number(round(figure(0)?, 0.0)),
        Function::Round => number(round(figure(0)?, figure(1)?)),
        Function::Int => number(floor(figure(0)?)),
        Function::Mod => number(less(figure(0)?, figure(1)? * floor(figure(0)? / figure(1)?))),
        Function::Power => number(figure(0)?.powf(figure(1)?)),
        Function::Value => number(string(0)?.trim().parse().ok()?),
        Function::Upper => text(string(0)?.to_uppercase()),
        Function::Lower => text(string(0)?.to_lowercase()),
        Function::Trim => text(string(0)?.split_whitespace().collect::<Vec<_>>().join(" ")),
        Function::Length => number(letters()?.len() as f64),
        Function::Left => text(letters()?.into_iter().take(count(1)?).collect()),
        Function::Right => text(letters()?.into_iter().rev().take(count(1)?).rev().collect()),
        Function::Mid => text(letters()?.get(count(1)?.checked_sub(1)?..)?.iter().take(count(2)?).collect()),
        Function::Substitute => text(string(0)?.replace(&string(1)?, &written(at(2)))),
        Function::Contains => Some(Value::Bool(string(0)?.to_lowercase().contains(&string(1)?.to_lowercase()))),
        Function::StartsWith => Some(Value::Bool(string(0)?.to_lowercase().starts_with(&string(1)?.to_lowercase()))),
        Function::EndsWith => Some(Value::Bool(string(0)?.to_lowercase().ends_with(&string(1)?.to_lowercase()))),
        Function::Hour => number(moment(&at(0)?)?.hour().into()),
        Function::Between(unit) => number(super::within_row::between(&at(0)?, &at(1)?, unit).as_f64()?),
        Function::Year => number(date()?.year().into()),
        Function::Quarter => number(date()?.month().div_ceil(3).into()),
        Function::Month => number(date()?.month().into()),
        Function::Day => number(date()?.day().into()),
        Function::Weekday => number((date()?.weekday().num_days_from_sunday() + 1).into()),
        Function::Days => number((date()? - at(1)?.as_date()?).num_days() as f64),
        Function::Date => NaiveDate::from_ymd_opt(whole(0)? as i32, whole(1)?, whole(2)?).map(Value::Date),
        Function::Summary(_)
        | Function::Percentile
        | Function::Last
        | Function::CountRows
        | Function::From
        | Function::InMeasure(_) => None,
    }
}
