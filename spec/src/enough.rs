//! How many rows a figure needs before it is more than chance.

use crate::{Column, Dataset, Grain};

/// For a change, a rate or an average.
pub const ENOUGH_ROWS: f64 = 20.0;

impl Dataset {
    /// Whether each row is already a total for its day or its month, so that one is enough.
    pub fn is_summed_up(&self, time: Option<&Column>) -> bool {
        self.meaning.series.is_some() || time.is_some_and(|time| time.profile.cadence > Some(Grain::Day))
    }
}
