//! Writes numbers in the ways that axes and tables need, beyond a format's own `full` and `compact`.

use chalkline_spec::{NumberFormat, Value};

pub(crate) const BLANK: &str = "—";

/// A cell's number, if it has one that can be drawn.
pub(crate) fn number(value: &Value) -> Option<f64> {
    value.as_f64().filter(|number| number.is_finite())
}

/// A measure's cell in full. The lowest or highest of a column can be a date or text.
pub(crate) fn full(value: &Value, format: &NumberFormat) -> String {
    match value {
        // A float cannot hold every digit of a large whole number.
        Value::Int(whole) if !matches!(format, NumberFormat::Percent | NumberFormat::Duration(_)) => {
            dressed(&grouped(&whole.unsigned_abs().to_string()), *whole < 0, format)
        }
        Value::Int(_) | Value::Float(_) | Value::Null => {
            number(value).map_or_else(|| BLANK.to_owned(), |number| format.full(number))
        }
        Value::Bool(_) | Value::Date(_) | Value::DateTime(_) | Value::Text(_) | Value::Other(_) => value.to_string(),
    }
}

/// Puts the sign and the format's symbol around digits.
pub(crate) fn dressed(digits: &str, is_negative: bool, format: &NumberFormat) -> String {
    let sign = if is_negative { "−" } else { "" };
    match format {
        NumberFormat::Percent => format!("{sign}{digits}%"),
        NumberFormat::Unit(unit) => format!("{sign}{digits} {unit}"),
        NumberFormat::Duration(unit) => format!("{sign}{digits} {}", unit.symbol()),
        NumberFormat::Plain | NumberFormat::Currency(_) => {
            let zero = format.full(0.0);
            format!("{sign}{}{digits}", zero.strip_suffix('0').unwrap_or_default())
        }
    }
}

/// "1234.5" gives "1,234.5".
pub(crate) fn grouped(digits: &str) -> String {
    let whole = digits.find('.').unwrap_or(digits.len());
    let mut text = digits.to_owned();
    for index in (1..whole).rev().skip(2).step_by(3) {
        text.insert(index, ',');
    }
    text
}
