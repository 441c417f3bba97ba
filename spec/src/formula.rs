//! The spreadsheet-like language of calculated columns and named measures. `docs/formulas.md` is its manual.
//!
//! [`row_formula`] checks a formula for one row, and [`measure`] compiles one over groups of rows.

mod aggregate;
mod function;
mod parse;
mod row;
mod token;

use std::collections::BTreeSet;
use std::ops::Range;

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use crate::Relation;
use crate::{Operator, Value};
pub use aggregate::{conditions, measure, row_value};
pub use function::{Function, MeasureOnly, Window};
pub use row::{Type, row_formula};

/// The share of its letters that a mistyped name still has right.
const LEAST_LIKENESS: f64 = 0.7;
const CHECK_THE_NAME: &str = " Check its name in the Data view.";

/// A position in a formula, in characters from 0.
pub type Span = Range<usize>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("At character {}: {message}", .span.start + 1)]
pub struct FormulaError {
    pub span: Span,
    /// The cause and the remedy.
    pub message: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expression {
    pub span: Span,
    pub node: Node,
}

/// Unless a function says otherwise, anything with a blank operand is blank, and so is a division by zero.
/// Empty text is blank.
#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Literal(Value),
    /// A column or, outside a summary in a measure, another measure.
    Name(String),
    Binary(Infix, Box<Expression>, Box<Expression>),
    Call(Function, Vec<Expression>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Infix {
    /// On numbers. Also date − date and date ± days, where a time of day is a fraction of a day.
    Arithmetic(Operator),
    /// Text is compared exactly. A date-time is compared with a date by its day.
    Compare(Relation),
    /// `&`: joins values as text. A blank is empty text, and a date is written as 2024-03-01.
    Join,
}

fn error<T>(span: &Span, message: impl Into<String>) -> Result<T, FormulaError> {
    Err(FormulaError { span: span.clone(), message: message.into() })
}

/// " Did you mean [Sales]?", with the most similar of `names` dressed by `write`. Only a slip of the keys, or a name
/// that is part of the other, is worth that: any other would pass for advice.
fn suggestion<'a>(name: &str, names: impl Iterator<Item = &'a str>, write: fn(&str) -> String) -> Option<String> {
    let name = name.to_lowercase();
    let likeness = |other: &str| strsim::normalized_damerau_levenshtein(&name, &other.to_lowercase());
    let holds = |whole: &str, part: &str| {
        part.len() > 2 && (whole.starts_with(part) || whole.split([' ', '.', '_']).any(|word| word == part))
    };
    let letters = |text: &str| text.chars().collect::<BTreeSet<char>>();
    let is_near = |other: &&str| {
        let lowered = other.to_lowercase();
        likeness(other) > LEAST_LIKENESS
            || letters(&name) == letters(&lowered)
            || holds(&name, &lowered)
            || holds(&lowered, &name)
    };
    let nearest = names.filter(is_near).max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?;
    Some(format!(" Did you mean {}?", write(nearest)))
}

/// A column's or a measure's name as it is written in a formula.
pub fn reference(name: &str) -> String {
    format!("[{}]", name.replace(']', "]]"))
}

/// The columns and measures that a formula names, in order. One that cannot be read names none.
pub fn names(text: &str) -> Vec<String> {
    parse::parse(text).map(|expression| expression.names().into_iter().map(str::to_owned).collect()).unwrap_or_default()
}

/// The other datasets that a formula reads. One that cannot be read names none.
pub fn datasets(text: &str) -> Vec<String> {
    parse::parse(text).map(|expression| expression.datasets()).unwrap_or_default()
}

/// The formula, with each text that a column is to equal or not to equal passed through `change` with that column's
/// name. One that cannot be read stays as it is.
pub fn with_compared_texts(text: &str, change: &mut dyn FnMut(&str, &str) -> String) -> String {
    let (mut letters, Ok(expression)) = (text.chars().collect::<Vec<_>>(), parse::parse(text)) else {
        return text.to_owned();
    };
    for (column, own, span) in expression.compared_texts().into_iter().rev() {
        let new = change(column, own);
        if new != own {
            letters.splice(span.clone(), format!("\"{}\"", new.replace('"', "\"\"")).chars());
        }
    }
    letters.into_iter().collect()
}

/// The formula with this day written in the place of each `TODAY()`. One that cannot be read stays as it is.
pub fn on_day(text: &str, today: NaiveDate) -> String {
    let (mut letters, Ok(expression)) = (text.chars().collect::<Vec<_>>(), parse::parse(text)) else {
        return text.to_owned();
    };
    for span in expression.todays().into_iter().rev() {
        letters.splice(span.clone(), today.format("DATE(%Y, %-m, %-d)").to_string().chars());
    }
    letters.into_iter().collect()
}

/// Whether a row formula has a part whose result would depend on the time of day, were it given date-times.
pub fn can_tell_times(text: &str) -> bool {
    parse::parse(text).is_ok_and(|expression| expression.can_tell_times())
}

impl Expression {
    fn todays(&self) -> Vec<&Span> {
        match &self.node {
            Node::Literal(_) | Node::Name(_) => Vec::new(),
            Node::Call(Function::Today, _) => vec![&self.span],
            Node::Binary(_, left, right) => [left.todays(), right.todays()].concat(),
            Node::Call(_, arguments) => arguments.iter().flat_map(Self::todays).collect(),
        }
    }

    fn datasets(&self) -> Vec<String> {
        match &self.node {
            Node::Literal(_) | Node::Name(_) => Vec::new(),
            Node::Binary(_, left, right) => [left.datasets(), right.datasets()].concat(),
            Node::Call(function, arguments) => {
                let reads_one = matches!(function, Function::From | Function::InMeasure(MeasureOnly::HasRows));
                let own = arguments.first().filter(|_| reads_one).and_then(|first| match &first.node {
                    Node::Literal(Value::Text(name)) | Node::Name(name) => Some(name.clone()),
                    Node::Literal(_) | Node::Binary(..) | Node::Call(..) => None,
                });
                own.into_iter().chain(arguments.iter().flat_map(Self::datasets)).collect()
            }
        }
    }

    /// In order: a column, the text, and where the text stands.
    fn compared_texts(&self) -> Vec<(&str, &str, &Span)> {
        match &self.node {
            Node::Literal(_) | Node::Name(_) => Vec::new(),
            Node::Binary(infix, left, right) => {
                let is_test = matches!(infix, Infix::Compare(Relation::Equal | Relation::NotEqual));
                match (&left.node, &right.node) {
                    (Node::Name(column), Node::Literal(Value::Text(text))) if is_test => {
                        vec![(column, text, &right.span)]
                    }
                    (Node::Literal(Value::Text(text)), Node::Name(column)) if is_test => {
                        vec![(column, text, &left.span)]
                    }
                    _ => [left.compared_texts(), right.compared_texts()].concat(),
                }
            }
            Node::Call(_, arguments) => arguments.iter().flat_map(Self::compared_texts).collect(),
        }
    }

    fn can_tell_times(&self) -> bool {
        match &self.node {
            Node::Literal(_) | Node::Name(_) => false,
            Node::Binary(Infix::Arithmetic(Operator::Add | Operator::Subtract) | Infix::Compare(_), ..)
            | Node::Call(Function::Summary(_), _) => true,
            Node::Binary(_, left, right) => left.can_tell_times() || right.can_tell_times(),
            Node::Call(_, arguments) => arguments.iter().any(Self::can_tell_times),
        }
    }
    /// In order, with repeats.
    pub fn names(&self) -> Vec<&str> {
        match &self.node {
            Node::Literal(_) => Vec::new(),
            Node::Name(name) => vec![name],
            Node::Binary(_, left, right) => [left.names(), right.names()].concat(),
            Node::Call(_, arguments) => arguments.iter().flat_map(Self::names).collect(),
        }
    }
}
