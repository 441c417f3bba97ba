//! The format and the role that a calculated number takes from its formula.

use chalkline_spec::formula::{Expression, Function, Infix, Node};
use chalkline_spec::{Aggregate, Dataset, NumberFormat, Operator, Role};

pub fn format(expression: &Expression, dataset: &Dataset) -> NumberFormat {
    use NumberFormat::{Currency, Percent, Plain};
    match &expression.node {
        Node::Name(name) => dataset.column(name).map(|column| column.format.clone()).unwrap_or_default(),
        Node::Binary(Infix::Arithmetic(Operator::Add | Operator::Subtract), left, right) => {
            shared_format([&**left, &**right], dataset)
        }
        Node::Binary(Infix::Arithmetic(operator), left, right) => match (format(left, dataset), format(right, dataset))
        {
            (money @ Currency(_), Plain | Percent) => money,
            (Plain | Percent, money @ Currency(_)) if *operator == Operator::Multiply => money,
            _ => Plain,
        },
        Node::Call(Function::Between(unit), _) => NumberFormat::Duration(*unit),
        Node::Call(function, arguments) => shared_format(passed_on(*function, arguments), dataset),
        Node::Literal(_) | Node::Binary(Infix::Compare(_) | Infix::Join, ..) => Plain,
    }
}

/// The one format of all the parts that read a column.
fn shared_format<'a>(parts: impl IntoIterator<Item = &'a Expression>, dataset: &Dataset) -> NumberFormat {
    let mut formats = parts.into_iter().filter(|part| !part.names().is_empty()).map(|part| format(part, dataset));
    formats.next().filter(|first| formats.all(|other| other == *first)).unwrap_or_default()
}

/// The arguments whose value a function gives back, or nearly.
fn passed_on(function: Function, arguments: &[Expression]) -> &[Expression] {
    if function == Function::If {
        &arguments[1..]
    } else if matches!(function, Function::Abs | Function::Round | Function::Int) {
        &arguments[..1]
    } else if matches!(function, Function::Coalesce | Function::Summary(Aggregate::Min | Aggregate::Max)) {
        arguments
    } else {
        &[]
    }
}

/// Where this has no answer, the name and the values decide.
pub fn role(expression: &Expression, dataset: &Dataset) -> Option<Role> {
    match &expression.node {
        Node::Name(name) => dataset.column(name).map(|column| column.role),
        Node::Binary(Infix::Arithmetic(operator), left, right) => {
            // A year moved by a fixed amount is still a year.
            let is_shifted_year = matches!(operator, Operator::Add | Operator::Subtract)
                && role(left, dataset) == Some(Role::Time)
                && matches!(right.node, Node::Literal(_));
            Some(if is_shifted_year { Role::Time } else { Role::Measure })
        }
        Node::Call(Function::Year, _) => Some(Role::Time),
        Node::Call(Function::Days | Function::Between(_), _) => Some(Role::Measure),
        Node::Call(Function::Quarter | Function::Month | Function::Day | Function::Weekday | Function::Hour, _) => {
            Some(Role::Dimension)
        }
        Node::Call(function, arguments) => passed_on(*function, arguments).iter().find_map(|part| role(part, dataset)),
        Node::Literal(_) | Node::Binary(Infix::Compare(_) | Infix::Join, ..) => None,
    }
}
