//! Which of two lines of a result comes first.

use std::cmp::Ordering;

use chalkline_spec::{Sort, Value};

/// Keys, then measures.
pub type Line = (Vec<Value>, Vec<Value>);

pub fn compare(sort: Sort, (a_keys, a_measures): &Line, (b_keys, b_measures): &Line) -> Ordering {
    let has_other = |keys: &[Value]| keys.iter().any(|key| matches!(key, Value::Other(_)));
    let leading = match sort {
        Sort::KeysAscending => Ordering::Equal,
        Sort::KeysDescending => descending(a_keys.first(), b_keys.first()),
        Sort::Largest | Sort::Smallest => has_other(a_keys).cmp(&has_other(b_keys)).then_with(|| {
            let (a, b) = (a_measures.first().map(twelve_digits), b_measures.first().map(twelve_digits));
            if sort == Sort::Largest { descending(a.as_ref(), b.as_ref()) } else { a.cmp(&b) }
        }),
    };
    leading.then_with(|| a_keys.cmp(b_keys))
}

/// Other and blanks keep their place at the end.
pub fn descending(a: Option<&Value>, b: Option<&Value>) -> Ordering {
    let stays_last = |value: Option<&Value>| matches!(value, Some(Value::Other(_) | Value::Null));
    if stays_last(a) || stays_last(b) { a.cmp(&b) } else { b.cmp(&a) }
}

/// Measures that agree this far are tied.
pub fn twelve_digits(measure: &Value) -> Value {
    let Value::Float(number) = measure else { return measure.clone() };
    Value::Float(format!("{number:.11e}").parse().unwrap_or(*number))
}
