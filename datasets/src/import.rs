//! Turns a file into stored, described datasets.

use std::collections::HashMap;
use std::path::Path;

use chalkline_spec::{Column, Dataset, DatasetId, Role, Value};
use polars::prelude::DataFrame;

use crate::read::{self, ReadColumn};
use crate::store::Store;
use crate::{ReadFault, profile, role, values};

pub fn import(store: &Store, path: &Path, file_name: &str, key: &str) -> Result<Vec<Dataset>, ReadFault> {
    let sheets = read::read(path, file_name)?;
    let stem = Path::new(file_name).file_stem().and_then(|stem| stem.to_str()).unwrap_or(file_name);
    let is_one_of_several = sheets.len() > 1;
    let (mut datasets, mut versions) = (Vec::new(), Vec::new());
    for (number, sheet) in (1..).zip(sheets) {
        let version = format!("{key}-{number}");
        let columns: Vec<_> = sheet.columns.iter().enumerate().map(describe).collect::<Result<_, _>>()?;
        let notes = sheet.notes.into_iter().chain(columns.iter().filter_map(rival_spellings)).collect();
        let frame = DataFrame::new_infer_height(sheet.columns.into_iter().map(|column| column.values).collect())?;
        datasets.push(Dataset {
            id: DatasetId(version.clone()),
            name: sheet.name.filter(|_| is_one_of_several).unwrap_or_else(|| stem.to_owned()),
            file: file_name.to_owned(),
            version: version.clone(),
            sheet: None,
            related: Vec::new(),
            measures: Vec::new(),
            synthetic: false,
            rows: frame.height() as u64,
            columns,
            notes,
        });
        versions.push((version, frame));
    }
    store.write(versions).map_err(|error| ReadFault::Unstored(error.to_string()))?;
    Ok(datasets)
}

fn describe((position, read): (usize, &ReadColumn)) -> Result<Column, ReadFault> {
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
fn rival_spellings(column: &Column) -> Option<String> {
    let mut seen = HashMap::new();
    column.profile.common.iter().filter(|_| column.role == Role::Dimension).find_map(|common| {
        let Value::Text(text) = &common.value else { return None };
        let plain = text.trim_end_matches('.').to_lowercase().split_whitespace().collect::<String>();
        let rival = seen.insert(plain, text)?;
        Some(format!("“{}”: “{rival}” and “{text}” are counted as different values.", column.name))
    })
}
