//! A dashboard's colours, and a place among them for each key that no filter, sort or widget can change.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Column, Dataset, Dimension, Rgb, Value, Widget};

/// How many colours a chart can tell apart.
pub const PALETTE_SIZE: usize = 8;
const MOST_PERIODS: usize = 50;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Colouring {
    pub palette: Palette,
    /// Leads the palette, in place of the colour most like it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub brand: Option<Rgb>,
}

/// Each is the same eight colours in another order, so each is as safe for colour-blind readers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Palette {
    #[default]
    Chalk,
    Lagoon,
    Plum,
    Ember,
}

impl Colouring {
    pub fn is_usual(&self) -> bool {
        *self == Self::default()
    }
}

impl Palette {
    pub const ALL: [Self; 4] = [Self::Chalk, Self::Lagoon, Self::Plum, Self::Ember];

    pub fn name(self) -> &'static str {
        match self {
            Self::Chalk => "Chalk",
            Self::Lagoon => "Lagoon",
            Self::Plum => "Plum",
            Self::Ember => "Ember",
        }
    }
}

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
