//! The dashboard as code: its definition and the files that it reads, without their rows.

use std::collections::BTreeMap;

use anyhow::{bail, ensure};
use chalkline_spec::{
    Dashboard, DatasetId, Kept, Layout, Operation, Reading, Relationship, Repeats, Widget, apply, wording,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::yaml;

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
    /// Findings that are a matter of choice, and are wanted so. These do not fail a review.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub kept: Vec<Kept>,
    pub dashboard: Dashboard,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DataFile {
    /// What widgets, filters and definitions call it.
    pub id: DatasetId,
    pub name: String,
    /// Its path, from the folder of the dashboard file, or the URL of its database.
    pub file: String,
    /// In a workbook, or the table in a database.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
    /// In a database: one's own `SELECT`, in place of a table. `review` runs it only with `--allow-sql`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sql: Option<String>,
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
        yaml::write(self)
    }

    /// Refuses what cannot be a dashboard. What is only wrong with one, such as an overlap, is left to the reviewers.
    pub fn from_yaml(text: &str) -> anyhow::Result<Self> {
        let file: Self = yaml::read(text, "dashboard", "--out")?;
        let known: Vec<(DatasetId, String)> =
            file.datasets.iter().map(|data| (data.id.clone(), data.name.clone())).collect();
        validate(&file.dashboard, &known, &file.relationships).map(|()| file)
    }

    /// Swaps generated ids for ones made from the datasets' names, so that the same dashboard gives the same text.
    pub fn with_readable_ids(mut self) -> Self {
        let mut readable: BTreeMap<DatasetId, DatasetId> = BTreeMap::new();
        let derived = self.dashboard.model.derived().map(|derived| (&derived.id, &derived.name));
        for (id, name) in self.datasets.iter().map(|data| (&data.id, &data.name)).chain(derived) {
            let slug = wording::slug(name, "data");
            let mut candidates = [slug.clone()].into_iter().chain((2..).map(|n| format!("{slug}-{n}"))).map(DatasetId);
            let free = candidates.find(|candidate| readable.values().all(|taken| taken != candidate));
            readable.extend(free.map(|free| (id.clone(), free)));
        }
        let linked = self.relationships.iter_mut().flat_map(|link| [&mut link.from, &mut link.to]);
        for id in
            self.datasets.iter_mut().map(|data| &mut data.id).chain(linked).chain(self.dashboard.dataset_ids_mut())
        {
            *id = readable.get(id).unwrap_or(id).clone();
        }
        self
    }
}

/// `files` are the id and the name of each dataset that the dashboard does not derive.
pub(super) fn validate(
    dashboard: &Dashboard,
    files: &[(DatasetId, String)],
    links: &[Relationship],
) -> anyhow::Result<()> {
    let derived = dashboard.model.derived().map(|derived| (derived.id.clone(), derived.name.clone()));
    let names: Vec<(DatasetId, String)> = files.iter().cloned().chain(derived).collect();
    for (index, (id, name)) in names.iter().enumerate() {
        let is_taken = |(other, its): &(DatasetId, String)| other == id || its.to_lowercase() == name.to_lowercase();
        ensure!(
            !names[..index].iter().any(is_taken),
            "“{name}” repeats another dataset's id or name. Give it its own."
        );
    }
    let mut copy = dashboard.clone();
    let linked = links.iter().flat_map(|link| [&link.from, &link.to]);
    let mut used = copy.dataset_ids_mut().into_iter().map(|id| &*id).chain(linked);
    if let Some(id) = used.find(|id| names.iter().all(|(known, _)| known != *id)) {
        bail!("No dataset has the id “{id}”. Use one that the file lists, or add it there.");
    }
    let Dashboard { title, widgets, filters, model, .. } = dashboard.clone();
    let anywhere = |widget| Box::new(Widget { layout: Layout { x: 0, y: 0, w: 1, h: 1 }, ..widget });
    let mut operations = ([Operation::SetTitle { title }].into_iter())
        .chain(widgets.into_iter().map(|widget| Operation::AddWidget { widget: anywhere(widget) }))
        .chain(filters.into_iter().map(|filter| Operation::AddFilter { filter }));
    operations.try_fold(Dashboard { model, ..Dashboard::default() }, |so_far, next| apply(&so_far, &next))?;
    Ok(())
}
