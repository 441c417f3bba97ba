//! Which of two lines of a result comes first.

use std::cmp::{Ordering, Reverse};

use chalkline_spec::{Sort, Value};

/// Keys, then measures.
pub type Line = (Vec<Value>, Vec<Value>);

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
pub fn first(lines: Vec<Line>, sort: Sort, most: usize) -> Vec<Line> {
    let place = |(keys, measures): &Line| {
        let has_other = keys.iter().any(|key| matches!(key, Value::Other(_)));
        match sort {
            Sort::KeysAscending => (false, None),
            Sort::KeysDescending => (false, keys.first().cloned().map(Place::descending)),
            Sort::Largest => (has_other, measures.first().map(twelve_digits).map(Place::descending)),
            Sort::Smallest => (has_other, measures.first().map(twelve_digits).map(Place::Rising)),
        }
    };
    let mut places: Vec<_> = lines.iter().map(place).zip(0..).collect();
    let compare =
        |(a, at): &(_, usize), (b, other): &(_, usize)| Ord::cmp(a, b).then_with(|| lines[*at].0.cmp(&lines[*other].0));
    if most < places.len() {
        places.select_nth_unstable_by(most, compare);
        places.truncate(most);
    }
    places.sort_unstable_by(compare);
    let mut lines = lines;
    places.into_iter().map(|(_, at)| std::mem::take(&mut lines[at])).collect()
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
