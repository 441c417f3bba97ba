//! How alike two columns of two files are, by their names and their values. Their places count for nothing.

use chalkline_spec::wording::{clipped, name_parts};
use chalkline_spec::{Column, NumberFormat, Value};
use serde::{Deserialize, Serialize};

use super::Heading;

const VALUES_KEPT: usize = 20;
const STRONG: f64 = 0.6;

/// Enough of a column's profile to know it again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Values {
    ends: [Value; 2],
    mean: Option<f64>,
    common: Vec<Value>,
    format: NumberFormat,
}

impl Values {
    pub fn of(column: &Column, rows: u64) -> Self {
        let profile = &column.profile;
        Self {
            ends: [profile.min.clone(), profile.max.clone()],
            mean: profile.sum.filter(|_| rows > profile.nulls).map(|sum| sum / (rows - profile.nulls) as f64),
            common: profile.common.iter().take(VALUES_KEPT).map(|common| common.value.clone()).collect(),
            format: column.format.clone(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.ends[0].is_null()
    }

    /// "10 to 20", or "North, South".
    pub fn describe(&self) -> Option<String> {
        let text =
            |value: &Value| value.as_f64().map_or_else(|| clipped(&value.to_string(), 20), |it| self.format.full(it));
        match &self.ends {
            [Value::Null, _] => None,
            [Value::Text(_), _] => Some(self.common.iter().take(2).map(text).collect::<Vec<_>>().join(", ")),
            [min, max] if min == max => Some(text(min)),
            [min, max] => Some(format!("{} to {}", text(min), text(max))),
        }
    }

    fn likeness(&self, other: &Self) -> f64 {
        let shared = self.common.iter().filter(|value| other.common.contains(value)).count();
        let overlap = shared as f64 / self.common.len().min(other.common.len()).max(1) as f64;
        let close = |a: Option<f64>, b: Option<f64>| a.zip(b).map_or(0.0, |(a, b)| ratio(a, b));
        if self.mean.is_some() {
            let highest = close(self.ends[1].as_f64(), other.ends[1].as_f64());
            0.55 * close(self.mean, other.mean)
                + 0.2 * highest
                + 0.1 * overlap
                + 0.15 * f64::from(self.format == other.format)
        } else if let Some((a, b)) = self.ends[1].as_date().zip(other.ends[1].as_date()) {
            overlap.max(1.0 / (1.0 + (b - a).num_days().abs() as f64 / 365.0))
        } else {
            // Codes that never recur are still written alike.
            let shape = |values: &Self| -> Vec<_> {
                let text = values.ends[1].to_string();
                text.chars().map(|letter| (letter.is_alphabetic(), letter.is_numeric())).collect()
            };
            overlap.max(0.4 * f64::from(shape(self) == shape(other)))
        }
    }
}

/// From 0 to 1.
fn ratio(a: f64, b: f64) -> f64 {
    if a == b { 1.0 } else { (a / b).min(b / a).max(0.0) }
}

/// Each from 0 to 1.
#[derive(Clone, Copy)]
pub(super) struct Likeness {
    names: f64,
    values: f64,
}

impl Likeness {
    pub fn between(old: &Heading, new: &Heading) -> Self {
        let [a, b] = [old, new].map(|heading| name_parts(&heading.name.clone()).join(" ").to_lowercase());
        let (ours, theirs): (Vec<&str>, Vec<&str>) = (a.split(' ').collect(), b.split(' ').collect());
        let words =
            2.0 * ours.iter().filter(|word| theirs.contains(word)).count() as f64 / (ours.len() + theirs.len()) as f64;
        // Unrelated words score about a half.
        let letters = (2.0 * strsim::jaro_winkler(&a, &b) - 1.0).max(0.0);
        let values = old.values.as_ref().zip(new.values.as_ref()).map_or(0.0, |(old, new)| old.likeness(new));
        Self { names: words.max(letters), values }
    }

    /// A name may be changed for any other, so the values weigh more.
    pub fn score(self) -> f64 {
        self.values + 0.75 * self.names
    }

    pub fn is_strong(self) -> bool {
        self.values >= STRONG || (self.names >= STRONG && self.values >= STRONG / 2.0)
    }
}
