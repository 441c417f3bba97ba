//! Gives each key of a column a place in the palette that no filter, sort or widget can change.

use crate::{Column, Dataset, Dimension, Value, Widget};

/// How many colours a chart can tell apart.
pub const PALETTE_SIZE: usize = 8;
const MOST_PERIODS: usize = 50;

impl Widget {
    /// The widget with [`Style::colour_keys`](crate::Style) taken from the profile of its dataset.
    pub fn with_colours(mut self, dataset: Option<&Dataset>) -> Self {
        let dimension = self.colour_dimension().and_then(|place| self.query.dimensions.get(place));
        let column = dimension.and_then(|dimension| dataset?.column(dimension.column()));
        self.style.colour_keys = dimension.zip(column).map(|(by, column)| keys(by, column)).unwrap_or_default();
        self
    }
}

fn keys(dimension: &Dimension, column: &Column) -> Vec<Value> {
    let profile = &column.profile;
    let mut keys: Vec<Value> = match dimension {
        Dimension::Column { .. } => profile.common.iter().map(|common| common.value.clone()).collect(),
        Dimension::Part { part, .. } => (1..).take_while(|key| part.name(*key).is_some()).map(Value::Int).collect(),
        Dimension::Period { grain, calendar, .. } => {
            let first = profile.min.as_date().map(|date| calendar.start(*grain, date));
            let starts = std::iter::successors(first, |start| calendar.next(*grain, *start));
            starts
                .take_while(|start| Some(*start) <= profile.max.as_date())
                .take(MOST_PERIODS)
                .map(Value::Date)
                .collect()
        }
        Dimension::Bins { .. } => Vec::new(),
    };
    // Their own order outlasts new data, which may change what is commonest.
    if keys.len() <= PALETTE_SIZE {
        keys.sort();
    }
    keys.extend((profile.nulls > 0).then_some(Value::Null));
    keys
}
