//! The dashboard as code: its definition and the files that it reads, without their rows.

use std::collections::BTreeMap;

use anyhow::{Context, anyhow, bail, ensure};
use chalkline_spec::{
    Dashboard, DatasetId, Definition, FORMAT_VERSION, Layout, Operation, Reading, Relationship, Repeats, Reshape,
    Widget, apply,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::schema;

/// A Chalkline dashboard, with the data files that it reads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DashboardFile {
    /// The version of this format.
    pub format: u32,
    pub datasets: Vec<DataFile>,
    /// Those found between the datasets. The dashboard's model can add others, or turn these down.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub relationships: Vec<Relationship>,
    /// Facts about the data that are known, in the reviewers' own words. These do not fail a review.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accepted: Vec<String>,
    pub dashboard: Dashboard,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DataFile {
    /// What widgets, filters and definitions call it.
    pub id: DatasetId,
    pub name: String,
    /// Its path, from the folder of the dashboard file.
    pub file: String,
    /// In a workbook.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
    #[serde(default, skip_serializing_if = "is_untouched")]
    pub reading: Reading,
    /// Files whose rows go beneath, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub appended: Vec<AppendedFile>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AppendedFile {
    pub file: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
    #[serde(default)]
    pub repeats: Repeats,
}

fn is_untouched(reading: &Reading) -> bool {
    *reading == Reading::default()
}

impl DashboardFile {
    pub fn to_yaml(&self) -> anyhow::Result<String> {
        let options = serde_saphyr::ser_options! { prefer_block_scalars: false };
        serde_saphyr::to_string_with_options(&serde_json::to_value(self)?, options)
            .context("Cannot write the dashboard as YAML")
    }

    /// Refuses what cannot be a dashboard. What is only wrong with one, such as an overlap, is left to the reviewers.
    pub fn from_yaml(text: &str) -> anyhow::Result<Self> {
        let options = || serde_saphyr::options! { strict_booleans: true, with_snippet: false };
        let untyped: Json = serde_saphyr::from_str_with_options(text, options())
            .map_err(|error| anyhow!("It is not valid YAML: {error}"))?;
        let Some(format) = untyped.get("format") else {
            bail!("It has no `format` key, so it is no dashboard file. `chalkline build --out NAME.yaml` writes one.");
        };
        ensure!(
            *format == FORMAT_VERSION,
            "It is in format {format}, and this Chalkline reads format {FORMAT_VERSION}. Use the version that wrote it."
        );
        schema::refuse_unknown_keys(&untyped)?;
        let file: Self = serde_saphyr::from_str_with_options(text, options()).map_err(|error| anyhow!("{error}"))?;
        file.validate().map(|()| file)
    }

    fn validate(&self) -> anyhow::Result<()> {
        let names = self.names();
        for (index, (id, name)) in names.iter().enumerate() {
            let is_taken =
                |(other, its): &(DatasetId, String)| other == id || its.to_lowercase() == name.to_lowercase();
            ensure!(
                !names[..index].iter().any(is_taken),
                "“{name}” repeats another dataset's id or name. Give it its own."
            );
        }
        if let Some(id) = self.clone().ids_mut().into_iter().find(|id| names.iter().all(|(known, _)| known != *id)) {
            bail!("No dataset has the id “{id}”. Use one from `datasets`, or add it there.");
        }
        let Dashboard { title, widgets, filters, model, .. } = self.dashboard.clone();
        let anywhere = |widget| Box::new(Widget { layout: Layout { x: 0, y: 0, w: 1, h: 1 }, ..widget });
        let mut operations = ([Operation::SetTitle { title }].into_iter())
            .chain(widgets.into_iter().map(|widget| Operation::AddWidget { widget: anywhere(widget) }))
            .chain(filters.into_iter().map(|filter| Operation::AddFilter { filter }));
        operations.try_fold(Dashboard { model, ..Dashboard::default() }, |so_far, next| apply(&so_far, &next))?;
        Ok(())
    }

    fn names(&self) -> Vec<(DatasetId, String)> {
        let derived = self.dashboard.model.derived().map(|derived| (derived.id.clone(), derived.name.clone()));
        self.datasets.iter().map(|data| (data.id.clone(), data.name.clone())).chain(derived).collect()
    }

    /// Swaps generated ids for ones made from the datasets' names, so that the same dashboard gives the same text.
    pub fn with_readable_ids(mut self) -> Self {
        let mut readable: BTreeMap<DatasetId, DatasetId> = BTreeMap::new();
        for (id, name) in self.names() {
            let name = name.to_lowercase();
            let words: Vec<&str> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
            let slug = if words.is_empty() { "data".to_owned() } else { words.join("-") };
            let mut candidates = [slug.clone()].into_iter().chain((2..).map(|n| format!("{slug}-{n}"))).map(DatasetId);
            let free = candidates.find(|candidate| readable.values().all(|taken| taken != candidate));
            readable.extend(free.map(|free| (id, free)));
        }
        for id in self.ids_mut() {
            *id = readable.get(id).unwrap_or(id).clone();
        }
        self
    }

    fn ids_mut(&mut self) -> Vec<&mut DatasetId> {
        let Dashboard { widgets, filters, model, .. } = &mut self.dashboard;
        let mut ids: Vec<&mut DatasetId> = self.datasets.iter_mut().map(|data| &mut data.id).collect();
        ids.extend(self.relationships.iter_mut().flat_map(|link| [&mut link.from, &mut link.to]));
        ids.extend(filters.iter_mut().map(|filter| &mut filter.dataset));
        for query in widgets.iter_mut().map(|widget| &mut widget.query) {
            ids.push(&mut query.dataset);
            ids.extend(query.within.iter_mut().map(|within| &mut within.dataset));
        }
        for definition in &mut model.0 {
            match definition {
                Definition::Derived(derived) => {
                    ids.extend([&mut derived.id, &mut derived.input]);
                    for step in &mut derived.steps {
                        if let Reshape::Stack { others, .. } = step {
                            ids.extend(others);
                        } else if let Reshape::LookUp { dataset, .. } = step {
                            ids.push(dataset);
                        }
                    }
                }
                Definition::Correction(correction) => ids.push(&mut correction.dataset),
                Definition::Column(column) => ids.push(&mut column.dataset),
                Definition::Measure(measure) => ids.push(&mut measure.dataset),
                Definition::Relationship { relationship: link, .. } => ids.extend([&mut link.from, &mut link.to]),
                Definition::Calendar(_) => {}
            }
        }
        ids
    }
}
