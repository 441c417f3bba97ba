//! Checks the names and types of a formula that is worked out in each row.

use super::parse::parse;
use super::{CHECK_THE_NAME, Expression, FormulaError, Function, Infix, Node, Span, error, reference, suggestion};
use crate::{Aggregate, Column, DataType, Operator, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Number,
    Text,
    Boolean,
    /// With or without a time of day.
    Date,
    /// `BLANK()`, which fits anywhere.
    Blank,
}

impl Type {
    pub(super) fn of(data_type: DataType) -> Self {
        match data_type {
            DataType::Integer | DataType::Float => Self::Number,
            DataType::Text => Self::Text,
            DataType::Boolean => Self::Boolean,
            DataType::Date | DataType::DateTime => Self::Date,
        }
    }

    pub(super) fn of_value(value: &Value) -> Self {
        match value {
            Value::Int(_) | Value::Float(_) => Self::Number,
            Value::Text(_) => Self::Text,
            Value::Bool(_) => Self::Boolean,
            Value::Date(_) | Value::DateTime(_) => Self::Date,
            Value::Other(_) | Value::Null => Self::Blank,
        }
    }

    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Text => "text",
            Self::Boolean => "true or false",
            Self::Date => "a date",
            Self::Blank => "blank",
        }
    }

    pub(super) fn example(self) -> &'static str {
        match self {
            Self::Number | Self::Blank => "100",
            Self::Text => "\"North\"",
            Self::Boolean => "[Amount] > 0",
            Self::Date => "DATE(2025, 3, 31)",
        }
    }
}

/// A well-typed formula, with each name replaced by its column's current one, and the type of its result.
/// It holds no function that summarises rows.
pub fn row_formula(text: &str, columns: &[Column]) -> Result<(Expression, Type), FormulaError> {
    let mut expression = parse(text)?;
    let result = check(&mut expression, columns)?;
    Ok((expression, result))
}

pub(super) fn find<'a>(
    name: &str,
    span: &Span,
    columns: impl Iterator<Item = &'a Column> + Clone,
) -> Result<&'a Column, FormulaError> {
    // A spreadsheet table writes [@Units].
    let bare = || Column::find(columns.clone(), name.trim().trim_start_matches('@'));
    Column::find(columns.clone(), name).or_else(bare).map_or_else(
        || {
            let call = name.eq_ignore_ascii_case("today").then(|| " For today's date, write TODAY().".to_owned());
            let hint = call
                .or_else(|| suggestion(name, columns.map(|column| column.name.as_str()), reference))
                .unwrap_or(CHECK_THE_NAME.to_owned());
            error(span, format!("There is no column {}.{hint}", reference(name)))
        },
        Ok,
    )
}

pub(super) fn mismatch<T>(span: &Span, found: Type, wanted: Type) -> Result<T, FormulaError> {
    error(span, format!("This is {}, where {} is needed, such as {}.", found.noun(), wanted.noun(), wanted.example()))
}

fn check(expression: &mut Expression, columns: &[Column]) -> Result<Type, FormulaError> {
    let Expression { span, node } = expression;
    match node {
        Node::Literal(value) => Ok(Type::of_value(value)),
        Node::Name(name) => {
            let column = find(name, span, columns.iter()).map_err(|mut error| {
                if name.contains('.') {
                    error.message += " To use another dataset's column in each row, first look it up in a reshaping.";
                }
                error
            })?;
            name.clone_from(&column.name);
            Ok(Type::of(column.data_type))
        }
        Node::Binary(infix, left, right) => {
            let operands = [(check(left, columns)?, &left.span), (check(right, columns)?, &right.span)];
            binary(*infix, &operands)
        }
        Node::Call(function, arguments) => {
            let types = arguments.iter_mut().map(|argument| check(argument, columns)).collect::<Result<Vec<_>, _>>()?;
            let typed: Vec<Typed> = types.into_iter().zip(arguments.iter().map(|argument| &argument.span)).collect();
            call(*function, &typed, span)
        }
    }
}

type Typed<'a> = (Type, &'a Span);

/// Holds each argument to its wanted type. The last one wanted serves for any further arguments.
fn expect(arguments: &[Typed], wanted: &[Type], result: Type) -> Result<Type, FormulaError> {
    for ((found, span), wanted) in arguments.iter().zip(wanted.iter().chain(wanted.last().into_iter().cycle())) {
        if found != wanted && *found != Type::Blank {
            return mismatch(span, *found, *wanted);
        }
    }
    Ok(result)
}

/// The one type that all the arguments have.
fn common(arguments: &[Typed]) -> Result<Type, FormulaError> {
    let first = arguments.iter().map(|(found, _)| *found).find(|found| *found != Type::Blank).unwrap_or(Type::Blank);
    expect(arguments, &[first], first)
}

fn binary(infix: Infix, operands: &[Typed; 2]) -> Result<Type, FormulaError> {
    use Type::{Date, Number};
    match (infix, operands[0].0, operands[1].0) {
        (Infix::Join, ..) => Ok(Type::Text),
        (Infix::Compare(_), Type::Blank, _) | (Infix::Compare(_), _, Type::Blank) => {
            error(&(operands[0].1.start..operands[1].1.end), "Nothing equals a blank. Use ISBLANK([column]).")
        }
        (Infix::Compare(_), ..) => common(operands).map(|_| Type::Boolean),
        (Infix::Arithmetic(Operator::Subtract), Date, Date) => Ok(Number),
        (Infix::Arithmetic(Operator::Add | Operator::Subtract), Date, _) => expect(operands, &[Date, Number], Date),
        (Infix::Arithmetic(Operator::Add), _, Date) => expect(operands, &[Number, Date], Date),
        (Infix::Arithmetic(_), ..) => expect(operands, &[Number], Number),
    }
}

fn call(function: Function, arguments: &[Typed], span: &Span) -> Result<Type, FormulaError> {
    use Type::{Boolean, Date, Number, Text};
    match function {
        Function::If => {
            let (condition, branches) = arguments.split_at(1);
            expect(condition, &[Boolean], Boolean).and_then(|_| common(branches))
        }
        Function::And | Function::Or | Function::Not => expect(arguments, &[Boolean], Boolean),
        Function::IsBlank => Ok(Boolean),
        Function::Coalesce | Function::Blank => common(arguments),
        Function::Abs | Function::Round | Function::Int | Function::Mod | Function::Power => {
            expect(arguments, &[Number], Number)
        }
        Function::Upper | Function::Lower | Function::Trim | Function::Substitute => expect(arguments, &[Text], Text),
        Function::Length | Function::Value => expect(arguments, &[Text], Number),
        Function::Left | Function::Right | Function::Mid => expect(arguments, &[Text, Number], Text),
        Function::Contains | Function::StartsWith | Function::EndsWith => expect(arguments, &[Text], Boolean),
        Function::Year
        | Function::Month
        | Function::Day
        | Function::Quarter
        | Function::Weekday
        | Function::Days
        | Function::Hour
        | Function::Between(_) => expect(arguments, &[Date], Number),
        Function::Date | Function::Today => expect(arguments, &[Number], Date),
        Function::Summary(Aggregate::Min | Aggregate::Max) if arguments.len() == 2 => common(arguments),
        Function::InMeasure(_) => {
            error(span, "This works only in a measure. Define one, or work the column out in the widget editor.")
        }
        Function::Summary(_) | Function::Percentile | Function::Last | Function::CountRows | Function::From => {
            error(span, "This summarises many rows, but a column is worked out in one. Define a measure instead.")
        }
    }
}
