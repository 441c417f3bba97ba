//! A dashboard's files, and the datasets that were read from them.

use chalkline_agents::{Drift, Heading};
use chalkline_spec::{Dataset, DatasetId, Model, Reading, Relationship, Repeats};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Stock {
    pub sources: Vec<Source>,
    /// Found when files were added, and kept, so that one which later data breaks is reported and not forgotten.
    pub proposed: Vec<Relationship>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Source {
    pub dataset: Dataset,
    /// The first file, then each one appended. Reading them again gives `dataset`.
    pub parts: Vec<Part>,
    pub reading: Reading,
    /// The columns that the widgets were built on.
    pub expected: Vec<Heading>,
    /// The columns of the newest file.
    pub arrived: Vec<Heading>,
    /// Columns that an appended file seems to have renamed. They hold only the earlier rows, so they go by another
    /// name, and what uses them stops instead of showing an old total as new.
    #[serde(default)]
    pub withheld: Vec<String>,
    /// When its newest file came, in milliseconds since 1970.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub read_at: Option<i64>,
    /// Whether a routine read it. Its rows then go with the next refresh, or they would fill the disk.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_refreshed: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Part {
    pub file: String,
    /// Of the file's bytes. It also names the kept copy.
    pub fingerprint: String,
    pub sheet: Option<String>,
    pub repeats: Repeats,
}

impl Source {
    pub fn new(dataset: Dataset, fingerprint: &str, reading: Reading) -> Self {
        let part = Part {
            file: dataset.file.clone(),
            fingerprint: fingerprint.to_owned(),
            sheet: dataset.sheet.clone(),
            repeats: Repeats::Keep,
        };
        Self {
            parts: vec![part],
            reading,
            expected: Heading::all_of(&dataset),
            arrived: Heading::all_of(&dataset),
            withheld: Vec::new(),
            read_at: Some(chrono::Utc::now().timestamp_millis()),
            is_refreshed: false,
            dataset,
        }
    }

    pub fn drift(&self) -> Drift<'_> {
        let Self { dataset, expected, arrived, reading, parts, .. } = self;
        let file = self.parts.last().map_or(&dataset.file, |part| &part.file);
        Drift { dataset, file, is_appended: parts.len() > 1, expected, arrived, reading }
    }

    fn offered(&self) -> Dataset {
        let mut dataset = self.dataset.clone();
        for column in dataset.columns.iter_mut().filter(|column| self.withheld.contains(&column.name)) {
            column.name += " (earlier rows only)";
        }
        dataset
    }

    pub fn is_from(&self, fingerprint: &str) -> bool {
        self.parts.iter().any(|part| part.fingerprint == fingerprint)
    }
}

impl Stock {
    pub fn datasets(&self) -> Vec<Dataset> {
        self.sources.iter().map(Source::offered).collect()
    }

    pub fn source(&self, id: &DatasetId) -> Option<&Source> {
        self.sources.iter().find(|source| source.dataset.id == *id)
    }

    /// Swaps in other states of some sources, and returns the states that they had.
    pub fn exchange(&mut self, mut others: Vec<Source>) -> Vec<Source> {
        for other in &mut others {
            if let Some(source) = self.sources.iter_mut().find(|source| source.dataset.id == other.dataset.id) {
                std::mem::swap(source, other);
            }
        }
        others
    }

    pub fn erase(&mut self, id: &DatasetId) {
        self.sources.retain(|source| source.dataset.id != *id);
        self.proposed.retain(|relationship| relationship.from != *id && relationship.to != *id);
    }

    /// The same for exactly the same catalog.
    pub fn stamp(&self, model: &Model) -> String {
        let versions: Vec<_> = self
            .sources
            .iter()
            .map(|source| (&source.dataset.version, &source.dataset.name, &source.withheld))
            .collect();
        digest(&(versions, &self.proposed, model))
    }
}

pub(crate) fn digest(value: &impl Serialize) -> String {
    hex::encode(&Sha256::digest(serde_json::to_vec(value).unwrap_or_default())[..12])
}
