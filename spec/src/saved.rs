//! An approved plan, saved to be run on other files. People call it a recipe.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Ask, Dashboard, DatasetId, Definition, Input, Relationship, Reshape};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SavedPlan {
    /// The version of this format.
    pub format: u32,
    pub name: String,
    /// The words that it was first planned from.
    pub request: String,
    /// Each is a slot for a file.
    pub inputs: Vec<Input>,
    /// Those between its inputs that it follows.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub relationships: Vec<Relationship>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub asks: Vec<Ask>,
    /// What it builds, on the ids of `inputs`.
    pub dashboard: Dashboard,
}

impl Dashboard {
    /// Every place that names a dataset by its id.
    pub fn dataset_ids_mut(&mut self) -> Vec<&mut DatasetId> {
        let Self { widgets, filters, model, .. } = self;
        let mut ids: Vec<&mut DatasetId> = filters.iter_mut().map(|filter| &mut filter.dataset).collect();
        for query in widgets.iter_mut().map(|widget| &mut widget.query) {
            ids.push(&mut query.dataset);
            ids.extend(query.within.iter_mut().map(|within| &mut within.dataset));
        }
        ids.extend(model.0.iter_mut().flat_map(Definition::dataset_ids_mut));
        ids
    }
}

impl Definition {
    /// Every dataset that it makes, reads or belongs to.
    pub fn dataset_ids_mut(&mut self) -> Vec<&mut DatasetId> {
        match self {
            Self::Derived(derived) => {
                let mut ids = vec![&mut derived.id, &mut derived.input];
                for step in &mut derived.steps {
                    if let Reshape::Stack { others, .. } = step {
                        ids.extend(others);
                    } else if let Reshape::LookUp { dataset, .. } = step {
                        ids.push(dataset);
                    }
                }
                ids
            }
            Self::Correction(correction) => vec![&mut correction.dataset],
            Self::Column(column) => vec![&mut column.dataset],
            Self::Measure(measure) => vec![&mut measure.dataset],
            Self::Relationship { relationship, .. } => vec![&mut relationship.from, &mut relationship.to],
            Self::Rows { dataset, .. } => vec![dataset],
            Self::Calendar(_) => Vec::new(),
        }
    }
}
