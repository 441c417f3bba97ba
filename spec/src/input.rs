//! The data that a plan reads: loaded, still to be bound, or still to be fetched.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{DatasetId, Reading};

pub const MAX_FETCHED_MEGABYTES: u64 = 200;
pub const MAX_FETCH_SECONDS: u64 = 120;
const MAX_UPLOAD_GIGABYTES: u64 = 20;

/// A dataset from a file, as it was when the plan was made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Input {
    pub id: DatasetId,
    pub name: String,
    pub file: String,
    pub rows: u64,
    /// Those that the plan needs, by their names in the file.
    pub columns: Vec<String>,
    /// In a recipe: how its file was read, if a person overruled the reader.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reading: Option<Reading>,
}

/// An input that the person chooses the data for: a file that a request names, or an input of a recipe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Slot {
    pub name: String,
    /// The columns that it must have, where they are known.
    pub columns: Vec<String>,
    /// What is not built while it is unbound: words of the request, or titles of widgets.
    pub needed_for: Vec<String>,
    pub bound: Option<DatasetId>,
}

/// A download that happens only once it is approved. Until then its address is never contacted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Fetch {
    /// Exactly as the person gave it.
    pub url: String,
    /// The name that it is kept under.
    pub file: String,
    /// As the person stated it.
    pub licence: Option<String>,
    /// The dataset whose rows it replaces. Without one, it is added.
    pub replaces: Option<DatasetId>,
}

impl Slot {
    /// What approving the plan without it costs.
    pub fn risk(&self) -> String {
        let parts = crate::wording::listed(self.needed_for.iter().map(|part| format!("“{part}”")), "and");
        format!("“{}” is not bound to any data, so this is left out: {parts}.", self.name)
    }
}

impl Fetch {
    /// Its source, location, size and licence, each with its label.
    pub fn declaration(&self) -> [(&'static str, String); 4] {
        let size = format!("Unknown until it is fetched; at most {MAX_FETCHED_MEGABYTES} MB, in {MAX_FETCH_SECONDS} s");
        let unstated = || "Not stated; check that you may use it, or revise with “licence: …”".to_owned();
        [
            ("Source", self.url.clone()),
            ("Location", format!("Kept in Chalkline's data folder as {}", self.file)),
            ("Size", size),
            ("Licence", self.licence.clone().unwrap_or_else(unstated)),
        ]
    }
}

/// The refusal of an upload of so many bytes, if it is over the limit.
pub fn check_upload(name: &str, bytes: u64) -> Result<(), String> {
    if bytes <= MAX_UPLOAD_GIGABYTES * 1_000_000_000 {
        return Ok(());
    }
    Err(format!(
        "{name} is over the limit of {MAX_UPLOAD_GIGABYTES} GB for an upload. Save it as Parquet, or split it."
    ))
}
