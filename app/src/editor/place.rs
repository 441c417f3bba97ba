//! Where in the form a measure stands.

use chalkline_spec::{Calculation, Dataset, Measure, NumberFormat};

use super::controls::numbered;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// One of the widget's measures.
    Shown,
    /// The column of a box plot.
    Box,
    /// Decides which groups are kept.
    Deciding,
    /// Within another measure.
    Part,
    /// On the right of an operator.
    Operand,
    /// The figure of a worked-out column.
    Column,
}

#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub dataset: &'a Dataset,
    pub purpose: Purpose,
    /// Among the widget's measures.
    pub position: usize,
}

impl Place<'_> {
    pub fn label(self, field: &str) -> String {
        let is_other = self.purpose == Purpose::Operand;
        numbered(&if is_other { format!("Other {}", field.to_lowercase()) } else { field.to_owned() }, self.position)
    }

    pub fn is_whole(self) -> bool {
        matches!(self.purpose, Purpose::Shown | Purpose::Deciding)
    }
}

/// Its name and format are given once the whole measure is known.
pub fn unnamed(calculation: Calculation) -> Measure {
    Measure::new("", calculation, NumberFormat::Plain)
}
