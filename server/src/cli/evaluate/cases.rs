//! A file of requests whose answers are known.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use chalkline_spec::Kind;
use serde::Deserialize;
use serde_json::Value as Json;

const ON_THE_SAMPLE: &str = include_str!("../../../../evaluation/sample.jsonl");

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Case {
    #[serde(default)]
    pub id: String,
    /// With none, it is about the synthetic sample.
    #[serde(default)]
    pub files: Vec<PathBuf>,
    /// A request, then any follow-ups.
    pub asks: Vec<String>,
    /// The kinds of widget that would do. None would, where the data cannot answer. If left out, any would.
    pub kinds: Option<Vec<Kind>>,
    /// The source columns that must be drawn.
    pub fields: Option<Vec<String>>,
    pub rows: Option<Vec<Vec<Json>>>,
    /// The column of `rows` whose order matters, from 0. -1 is the last.
    sorted_by: Option<isize>,
    /// Keys of rows that may be right in more than one way, such as a partial period.
    #[serde(default)]
    pub either: Vec<Json>,
    #[serde(default)]
    pub tags: Vec<String>,
    /// For the reader: how the answer was worked out.
    #[serde(rename = "sql", alias = "note")]
    _note: Option<String>,
}

impl Case {
    pub fn is_unanswerable(&self) -> bool {
        self.kinds.as_ref().is_some_and(Vec::is_empty)
    }

    pub fn sorted_column(&self) -> Option<usize> {
        let width = self.rows.as_ref()?.first()?.len();
        self.sorted_by
            .and_then(|at| if at < 0 { width.checked_add_signed(at) } else { Some(at.unsigned_abs()) })
            .filter(|at| *at < width)
    }

    /// Checked before any is run, since a run may cost money.
    fn read(line: &str, number: usize, folder: &Path) -> anyhow::Result<Self> {
        let mut case: Self = serde_json::from_str(line)?;
        ensure!(!case.asks.is_empty(), "`asks` is empty. Give it a request.");
        let can_fail = case.kinds.is_some() || case.fields.is_some() || case.rows.is_some();
        ensure!(can_fail, "Nothing is expected of it. Give its `rows`, `fields` or `kinds`.");
        let rows = case.rows.as_deref().unwrap_or_default();
        let has_order = rows.is_empty() || case.sorted_by.is_none() || case.sorted_column().is_some();
        let is_even = has_order && rows.iter().all(|row| !row.is_empty() && row.len() == rows[0].len());
        ensure!(is_even, "Its `rows` differ in length, or lack the column `sorted_by`. Give each the same columns.");
        case.files.iter_mut().for_each(|file| *file = folder.join(&*file));
        if let Some(missing) = case.files.iter().find(|file| !file.is_file()) {
            anyhow::bail!("There is no file {}. Its path starts from the folder of the cases.", missing.display());
        }
        if case.id.is_empty() {
            case.id = format!("line-{number}");
        }
        Ok(case)
    }
}

pub(super) fn read(path: Option<&Path>, only: &str) -> anyhow::Result<Vec<Case>> {
    let read =
        |path: &Path| std::fs::read_to_string(path).with_context(|| format!("{} cannot be read", path.display()));
    let text = path.map_or_else(|| Ok(ON_THE_SAMPLE.to_owned()), read)?;
    let folder = path.and_then(Path::parent).unwrap_or(Path::new(""));
    let lines = text.trim_start_matches('\u{feff}').lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let case = |(line, number)| Case::read(line, number, folder).with_context(|| format!("Line {number} is no case"));
    let mut cases = lines.map(case).collect::<anyhow::Result<Vec<_>>>()?;
    cases.retain(|case| case.tags.iter().chain([&case.id]).any(|word| word.contains(only)));
    ensure!(!cases.is_empty(), "There is no case to run. Put one on each line, and check --only.");
    Ok(cases)
}
