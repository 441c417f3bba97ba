//! A summary of some rows, which merges with that of others.

use chalkline_spec::{Aggregate, DataType, Value};

use super::need::Kind;
use crate::query::summary;
use crate::values;

/// Aligned so that none lies across two lines of the cache.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Partial {
    /// The sum, the lowest or the highest.
    main: f64,
    /// What rounding has taken from the sum.
    lost: f64,
    size: f64,
    pub count: f64,
}

impl Partial {
    pub fn of(number: f64) -> Self {
        Self { main: number, lost: -0.0, size: number.abs(), count: 1.0 }
    }

    pub fn of_ones(count: f64) -> Self {
        Self { count, ..Self::of(count) }
    }

    #[inline]
    pub fn merge(&mut self, kind: Kind, other: &Self) {
        match kind {
            Kind::Sum => {
                // Knuth's two-sum gives the exact error of an addition.
                let sum = self.main + other.main;
                let added = sum - self.main;
                self.lost += (self.main - (sum - added)) + (other.main - added) + other.lost;
                (self.main, self.size) = (sum, self.size + other.size);
            }
            Kind::Min | Kind::Max if other.count == 0.0 => {}
            Kind::Min | Kind::Max if self.count == 0.0 => self.main = other.main,
            Kind::Min => self.main = self.main.min(other.main),
            Kind::Max => self.main = self.main.max(other.main),
        }
        self.count += other.count;
    }

    pub fn value(&self, function: Aggregate, data_type: DataType) -> Value {
        let (count, number) = (Value::Int(self.count as i64), self.main + self.lost);
        if function == Aggregate::Count {
            return count;
        }
        let main = match data_type {
            DataType::Integer => Value::Int(number as i64),
            DataType::Date => values::date(number as i32),
            _ => values::float(number),
        };
        summary::of_sum(function, main, &count, &values::float(self.size))
    }
}
