//! Which of two lines of a result comes first.

use std::cmp::{Ordering, Reverse};

use chalkline_spec::{Sort, Value};

/// Keys, then measures.
pub type Line = (Vec<Value>, Vec<Value>);

/// Lines pile up to this many, or to twice those wanted, before the others are dropped.
const LEAST_PILE: usize = 1000;

/// Where a value stands in a column that is sorted.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Falling(Reverse<Value>),
    Rising(Value),
}

impl Place {
    /// Other and blanks keep their place at the end.
    fn descending(value: Value) -> Self {
        if matches!(value, Value::Other(_) | Value::Null) { Self::Rising(value) } else { Self::Falling(Reverse(value)) }
    }
}

/// The first lines by `sort`, in order.
pub fn first(lines: impl IntoIterator<Item = Line>, sort: Sort, most: usize) -> Vec<Line> {
    let place = |(keys, measures): &Line| {
        let has_other = keys.iter().any(|key| matches!(key, Value::Other(_)));
        match sort {
            Sort::KeysAscending => (false, None),
            Sort::KeysDescending => (false, keys.first().cloned().map(Place::descending)),
            Sort::Largest => (has_other, measures.first().map(twelve_digits).map(Place::descending)),
            Sort::Smallest => (has_other, measures.first().map(twelve_digits).map(Place::Rising)),
        }
    };
    let compare = |(a, line): &(_, Line), (b, other): &(_, Line)| Ord::cmp(a, b).then_with(|| line.0.cmp(&other.0));
    let mut placed = Vec::new();
    for line in lines {
        placed.push((place(&line), line));
        if placed.len() > most.saturating_mul(2).max(LEAST_PILE) {
            placed.select_nth_unstable_by(most, compare);
            placed.truncate(most);
        }
    }
    placed.sort_unstable_by(compare);
    placed.into_iter().take(most).map(|(_, line)| line).collect()
}

pub fn descending(a: Value, b: Value) -> Ordering {
    Place::descending(a).cmp(&Place::descending(b))
}

/// Measures that agree this far are tied.
pub fn twelve_digits(measure: &Value) -> Value {
    let Value::Float(number) = measure else { return measure.clone() };
    // Sums of money are whole cents but for rounding error, and spelling out millions of them is slow.
    let cents = (number * 100.0).round() / 100.0;
    if number.abs() < 1e9 && (number - cents).abs() <= number.abs() * 1e-14 {
        return Value::Float(cents);
    }
    Value::Float(format!("{number:.11e}").parse().unwrap_or(*number))
}
