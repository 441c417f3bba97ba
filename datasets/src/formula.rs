//! Works out a row formula on polars columns, one whole column for each part of it.
//!
//! Parts are worked out eagerly, because whether whole numbers stay whole depends on their values.

mod date;
mod meaning;
mod number;
mod sql;
mod text;

use chalkline_spec::formula::{Expression, Function, Infix, Node, Relation, Type, row_formula};
use chalkline_spec::{self as spec, Aggregate, Operator, Value, wording};
use chrono::Datelike;
use polars::prelude::{
    BooleanChunked, ChunkCompareEq, ChunkCompareIneq, Column, DataType, IntoColumn, PlSmallStr, PolarsResult,
};

pub use self::date::from_parts as dates_from_parts;
pub use self::number::scaled;
pub use self::sql::common;
pub use self::text::written;
use crate::draft::{self, Draft, Fault, unfit};
use crate::remote::Remote;
use crate::values;

/// A formula's text, and whether it takes date-times by their day alone.
#[derive(Clone, Copy)]
pub struct Formula<'a> {
    pub text: &'a str,
    pub whole_days: bool,
}

impl Formula<'_> {
    /// What names its rows. One of whole days goes by its text alone, and so keeps the version that format 1 gave it.
    pub fn identity(self) -> String {
        let tells_times = !self.whole_days && spec::formula::can_tell_times(self.text);
        format!("{}{}", self.text, if tells_times { "\0with times" } else { "" })
    }
}

/// Adds a calculated column to the draft, or puts it in the place of another. Gives a note of what it is.
pub fn calculate(draft: &mut Draft, name: &str, formula: Formula, replaced: Option<usize>) -> Result<String, Fault> {
    let Formula { text: formula, whole_days } = formula;
    let (expression, result) = row_formula(formula, &draft.dataset.columns)?;
    let is_moment = |name: &&str| draft.dataset.column(name).is_some_and(|it| it.data_type == spec::DataType::DateTime);
    let drops_times = whole_days && expression.names().iter().any(is_moment);
    let format = meaning::format(&expression, &draft.dataset);
    let role = meaning::role(&expression, &draft.dataset).filter(|_| result == Type::Number);
    let position = replaced.unwrap_or(draft.cells.len());
    let old = replaced.map(|position| draft.dataset.columns[position].clone());
    let succeeding = |new: spec::Column| match old {
        Some(old) => {
            let role = if old.data_type == new.data_type { old.role } else { new.role };
            spec::Column { name: old.name, aliases: old.aliases, synonyms: old.synonyms, role, ..new }
        }
        None => new,
    };
    if let Some(remote) = draft.remote.clone() {
        let compiled = sql(draft, &remote, &expression, whole_days)?;
        let data_type = compiled.data_type.unwrap_or(spec::DataType::Text);
        let sql = compiled.to(data_type);
        let sql = if data_type == spec::DataType::Text { remote.dialect().as_text(&sql) } else { sql };
        let column = succeeding(draft.describe_in_database(&remote, &sql, (name, data_type, format), role)?);
        draft.put_in_database(&remote, position, column, sql)?;
    } else {
        let cells = cells(draft, &expression, whole_days)?;
        let cells = if cells.dtype().is_null() { as_type(&cells, &DataType::String)? } else { cells };
        let column = succeeding(draft::describe(name, &cells, format, role)?);
        match replaced {
            Some(position) => (draft.dataset.columns[position], draft.cells[position]) = (column, cells),
            None => draft.add(column, cells)?,
        }
    }
    let blanks = match draft.dataset.columns[position].profile.nulls {
        0 => String::new(),
        blanks => {
            format!(" It is blank in {} of {}.", wording::number(blanks), wording::counted(draft.height(), "row"))
        }
    };
    let days = if drops_times { ", in whole days" } else { "" };
    Ok(format!("“{name}” is worked out as {}{days}.{blanks}", formula.trim().trim_start_matches('=')))
}

pub fn sql(draft: &Draft, remote: &Remote, expression: &Expression, whole_days: bool) -> Result<sql::Sql, Fault> {
    sql::Compiler { draft, dialect: remote.dialect(), whole_days }.compile(expression)
}

/// `expression` must have been checked against the draft's columns.
pub fn cells(draft: &Draft, expression: &Expression, whole_days: bool) -> Result<Column, Fault> {
    let part = |part: &Expression| cells(draft, part, whole_days);
    match &expression.node {
        Node::Literal(value) => Ok(literal(value, draft.height())),
        Node::Name(name) => Ok(draft.cells[draft.position(name)?].clone()),
        Node::Binary(infix, left, right) => {
            let (left, right) = (part(left)?, part(right)?);
            match infix {
                Infix::Arithmetic(operator) => Ok(arithmetic(*operator, &left, &right, whole_days)?),
                Infix::Compare(relation) => Ok(compare(*relation, &left, &right, whole_days)?.into_column()),
                Infix::Join => text::join(&left, &right),
            }
        }
        Node::Call(function, arguments) => {
            let arguments: Vec<Column> = arguments.iter().map(part).collect::<Result<_, _>>()?;
            call(*function, &arguments, draft.height(), whole_days)
        }
    }
}

fn literal(value: &Value, height: usize) -> Column {
    let scalar = match value {
        Value::Bool(flag) => (*flag).into(),
        Value::Int(number) => (*number).into(),
        Value::Float(number) => (*number).into(),
        Value::Text(text) => PlSmallStr::from(text.as_str()).into(),
        // A formula writes dates with DATE.
        Value::Date(_) | Value::DateTime(_) | Value::Other(_) | Value::Null => {
            return Column::full_null("".into(), height, &DataType::Null);
        }
    };
    Column::new_scalar("".into(), scalar, height)
}

/// The type checker has seen to the number of arguments.
fn call(function: Function, arguments: &[Column], height: usize, whole_days: bool) -> Result<Column, Fault> {
    let blank = literal(&Value::Null, height);
    let at = |index: usize| arguments.get(index).unwrap_or(&blank);
    let combine = |both: fn(&BooleanChunked, &BooleanChunked) -> BooleanChunked| {
        arguments.iter().try_fold(truths(at(0))?, |all, next| PolarsResult::Ok(both(&all, &truths(next)?)))
    };
    Ok(match function {
        Function::If => choose(&truths(at(0))?, at(1), at(2))?,
        Function::And => combine(|a, b| a & b)?.into_column(),
        Function::Or => combine(|a, b| a | b)?.into_column(),
        Function::Not => (!truths(at(0))?).into_column(),
        Function::IsBlank => at(0).is_null().into_column(),
        // The date has taken the place of `TODAY()` by now.
        Function::Coalesce | Function::Blank | Function::Today => {
            arguments.iter().try_fold(blank.clone(), |first, next| choose(&first.is_not_null(), &first, next))?
        }
        Function::Summary(which @ (Aggregate::Min | Aggregate::Max)) => {
            let relation = if which == Aggregate::Min { Relation::AtMost } else { Relation::AtLeast };
            choose(&(compare(relation, at(0), at(1), whole_days)? | at(1).is_null()), at(0), at(1))?
        }
        Function::Abs => number::absolute(at(0))?,
        Function::Round => number::round(at(0), arguments.get(1).unwrap_or(&literal(&Value::Int(0), height)))?,
        Function::Int => number::floor(at(0))?,
        Function::Mod => number::remainder(at(0), at(1))?,
        Function::Power => number::power(at(0), at(1))?,
        Function::Value => number::spelt(at(0))?,
        Function::Upper => text::map(at(0), str::to_uppercase)?,
        Function::Lower => text::map(at(0), str::to_lowercase)?,
        Function::Trim => text::map(at(0), |text| text.split_whitespace().collect::<Vec<_>>().join(" "))?,
        Function::Length => text::length(at(0))?,
        Function::Left => text::middle(at(0), &literal(&Value::Int(1), height), at(1))?,
        Function::Right => text::right(at(0), at(1))?,
        Function::Mid => text::middle(at(0), at(1), at(2))?,
        Function::Substitute => text::substitute(at(0), at(1), at(2))?,
        Function::Contains => text::search(at(0), at(1), |text, part| text.contains(part))?,
        Function::StartsWith => text::search(at(0), at(1), |text, part| text.starts_with(part))?,
        Function::EndsWith => text::search(at(0), at(1), |text, part| text.ends_with(part))?,
        Function::Hour => date::hour(at(0))?,
        Function::Between(unit) => date::between(at(0), at(1), unit)?,
        Function::Year => date::part(at(0), |date| date.year().into())?,
        Function::Quarter => date::part(at(0), |date| date.quarter().into())?,
        Function::Month => date::part(at(0), |date| date.month().into())?,
        Function::Day => date::part(at(0), |date| date.day().into())?,
        Function::Weekday => date::part(at(0), |date| date.weekday().number_from_sunday().into())?,
        Function::Date => date::from_parts(at(0), at(1), at(2))?,
        Function::Days => date::days_between(at(0), at(1))?,
        Function::Summary(_)
        | Function::Percentile
        | Function::Last
        | Function::CountRows
        | Function::From
        | Function::InMeasure(_) => {
            return unfit("It summarises many rows. Define a measure instead.");
        }
    })
}

fn arithmetic(operator: Operator, left: &Column, right: &Column, whole_days: bool) -> PolarsResult<Column> {
    let tells_times = !whole_days && [left, right].iter().any(|side| *side.dtype() == values::MOMENT);
    let shift = if tells_times { date::shift_exactly } else { date::shift };
    match (left.dtype().is_temporal(), right.dtype().is_temporal()) {
        (true, true) if tells_times => date::time_between(left, right),
        (true, true) => date::days_between(left, right),
        (true, false) => shift(left, right, if operator == Operator::Subtract { -1 } else { 1 }),
        (false, true) => shift(right, left, 1),
        (false, false) => number::arithmetic(operator, left, right),
    }
}

fn compare(relation: Relation, left: &Column, right: &Column, whole_days: bool) -> PolarsResult<BooleanChunked> {
    let common = common_type(left, right);
    let (left, right) = match common {
        DataType::Null => return truths(left),
        DataType::Float64 => (number::order(left, right)?, literal(&Value::Int(0), left.len())),
        DataType::Datetime(..) if whole_days || left.dtype() != right.dtype() => {
            (as_type(left, &DataType::Date)?, as_type(right, &DataType::Date)?)
        }
        _ => (as_type(left, &common)?, as_type(right, &common)?),
    };
    let (left, right) = (left.as_materialized_series(), right.as_materialized_series());
    match relation {
        Relation::Equal => left.equal(right),
        Relation::NotEqual => left.not_equal(right),
        Relation::Less => left.lt(right),
        Relation::AtMost => left.lt_eq(right),
        Relation::Greater => left.gt(right),
        Relation::AtLeast => left.gt_eq(right),
    }
}

/// A blank condition is false.
fn choose(condition: &BooleanChunked, then: &Column, otherwise: &Column) -> PolarsResult<Column> {
    match common_type(then, otherwise) {
        DataType::Null => Ok(then.clone()),
        common => as_type(then, &common)?.zip_with(condition, &as_type(otherwise, &common)?),
    }
}

/// For two columns of the same kind. An untyped blank takes the other's type.
fn common_type(left: &Column, right: &Column) -> DataType {
    match (left.dtype(), right.dtype()) {
        (DataType::Null, only) | (only, DataType::Null) => only.clone(),
        (left, right) if left == right => left.clone(),
        (left, _) if left.is_temporal() => values::MOMENT,
        _ => DataType::Float64,
    }
}

/// A column of blanks takes any type.
pub fn as_type(cells: &Column, wanted: &DataType) -> PolarsResult<Column> {
    if cells.null_count() == cells.len() {
        Ok(Column::full_null("".into(), cells.len(), wanted))
    } else {
        cells.cast(wanted)
    }
}

pub fn truths(cells: &Column) -> PolarsResult<BooleanChunked> {
    as_type(cells, &DataType::Boolean)?.bool().cloned()
}
