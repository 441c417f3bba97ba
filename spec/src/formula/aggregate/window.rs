//! Compiles the function around a whole measure that sets each group against the others.

use super::condition::literal;
use super::value::grain;
use crate::formula::{Expression, FormulaError, Function, MeasureOnly, Node, Window, error};
use crate::{Positions, Transform, Value};

/// The formula without that function, and what it asks for.
pub(super) fn unwrapped(whole: &Expression) -> Result<(&Expression, Option<Transform>), FormulaError> {
    let Node::Call(Function::InMeasure(MeasureOnly::Window(window)), arguments) = &whole.node else {
        return Ok((whole, None));
    };
    let within = || match arguments.get(1) {
        Some(count) => self::count(count, 0..=8, "how many of the widget's first groupings it is within"),
        None => Ok(0),
    };
    let within = || within().map(|count| Positions::of(0..count.into()));
    let moving = |summed| {
        let periods = count(&arguments[1], 2..=1000, "how many periods it covers")?;
        let from_start = match arguments.get(2).map(|flag| (flag, literal(flag))) {
            None => false,
            Some((_, Some(Value::Bool(flag)))) => flag,
            Some((flag, _)) => {
                return error(&flag.span, "Write TRUE here to use the periods that there are at the start.");
            }
        };
        Ok(Transform::Moving { periods, summed, from_start })
    };
    let transform = match window {
        Window::RunningTotal => Transform::RunningTotal,
        Window::MovingAverage => moving(false)?,
        Window::MovingSum => moving(true)?,
        Window::ToDate => Transform::ToDate { grain: grain(&arguments[1])? },
        Window::Rank => Transform::Rank { within: within()?, lowest: false },
        Window::CumulativeShare => Transform::CumulativeShare { within: within()?, in_key_order: false },
    };
    Ok((&arguments[0], Some(transform)))
}

fn count(given: &Expression, range: std::ops::RangeInclusive<u16>, meaning: &str) -> Result<u16, FormulaError> {
    let count = if let Some(Value::Int(count)) = literal(given) { u16::try_from(count).ok() } else { None };
    let (least, most) = (range.start(), range.end());
    let unfit = || error(&given.span, format!("This must be a whole number from {least} to {most}: {meaning}."));
    count.filter(|count| range.contains(count)).map_or_else(unfit, Ok)
}
