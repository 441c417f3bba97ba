//! Turns a file into stored, described datasets.

use std::collections::HashMap;
use std::path::Path;

use chalkline_spec::{Column, Dataset, DatasetId, Reading, Role, Value};
use polars::prelude::{DataFrame, PolarsResult};

use crate::read::{self, ReadColumn, Sheet};
use crate::store::Store;
use crate::{Engine, ReadError, ReadFault, profile, role, values};

impl Engine {
    /// Like [`Self::import`], for one table and with a person's overrides.
    /// It takes the sheet of that name, or else the file's only table.
    pub async fn import_as(
        &self,
        path: &Path,
        file_name: &str,
        key: &str,
        reading: &Reading,
        sheet: Option<&str>,
    ) -> Result<Dataset, ReadError> {
        let (path, name, version) = (path.to_owned(), file_name.to_owned(), format!("{key}-1"));
        let (reading, sheet) = (reading.clone(), sheet.map(str::to_owned));
        self.run(ReadFault::Failed, move |shared| {
            let (dataset, frame) = described(read::one(&path, &name, &reading, sheet.as_deref())?, &name, &version)?;
            shared.store.write(vec![(version, frame)]).map_err(|error| ReadFault::Unstored(error.to_string()))?;
            Ok(dataset)
        })
        .await
        .map_err(|fault| ReadError { file: file_name.to_owned(), fault })
    }
}

pub fn import(store: &Store, path: &Path, file_name: &str, key: &str) -> Result<Vec<Dataset>, ReadFault> {
    let (mut datasets, mut versions) = (Vec::new(), Vec::new());
    for (number, sheet) in (1..).zip(read::all(path, file_name)?) {
        let (dataset, frame) = described(sheet, file_name, &format!("{key}-{number}"))?;
        versions.push((dataset.version.clone(), frame));
        datasets.push(dataset);
    }
    store.write(versions).map_err(|error| ReadFault::Unstored(error.to_string()))?;
    Ok(datasets)
}

fn described(sheet: Sheet, file_name: &str, version: &str) -> PolarsResult<(Dataset, DataFrame)> {
    let columns = describe_all(&sheet.columns)?;
    let notes = sheet.notes.into_iter().chain(columns.iter().filter_map(rival_spellings)).collect();
    let frame = DataFrame::new_infer_height(sheet.columns.into_iter().map(|column| column.values).collect())?;
    let dataset = Dataset {
        id: DatasetId(version.to_owned()),
        name: sheet
            .name
            .clone()
            .filter(|_| sheet.is_one_of_several)
            .unwrap_or_else(|| read::stem(file_name).to_owned()),
        file: file_name.to_owned(),
        version: version.to_owned(),
        sheet: sheet.name,
        related: Vec::new(),
        measures: Vec::new(),
        synthetic: false,
        rows: frame.height() as u64,
        columns,
        notes,
    };
    Ok((dataset, frame))
}

pub fn describe_all(columns: &[ReadColumn]) -> PolarsResult<Vec<Column>> {
    columns.iter().enumerate().map(describe).collect()
}

pub fn describe((position, read): (usize, &ReadColumn)) -> PolarsResult<Column> {
    let profile = profile::profile(&read.values)?;
    Ok(Column {
        name: read.values.name().to_string(),
        data_type: values::data_type(&read.values),
        role: role::infer(&read.values, position, &read.format, &profile),
        format: read.format.clone(),
        profile,
        aliases: Vec::new(),
        synonyms: Vec::new(),
    })
}

/// Two spellings of one category split its total, and only a person can say that they are one.
pub fn rival_spellings(column: &Column) -> Option<String> {
    let mut seen = HashMap::new();
    column.profile.common.iter().filter(|_| column.role == Role::Dimension).find_map(|common| {
        let Value::Text(text) = &common.value else { return None };
        let plain = text.trim_end_matches('.').to_lowercase().split_whitespace().collect::<String>();
        let rival = seen.insert(plain, text)?;
        Some(format!("“{}”: “{rival}” and “{text}” are counted as different values.", column.name))
    })
}
