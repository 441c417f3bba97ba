//! Turns a file into stored, described datasets.

use std::path::Path;

use chalkline_spec::{Column, Dataset, DatasetId};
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
        let columns = sheet.columns.iter().enumerate().map(describe).collect::<Result<_, _>>()?;
        let frame = DataFrame::new_infer_height(sheet.columns.into_iter().map(|column| column.values).collect())?;
        datasets.push(Dataset {
            id: DatasetId(version.clone()),
            name: sheet.name.filter(|_| is_one_of_several).unwrap_or_else(|| stem.to_owned()),
            file: file_name.to_owned(),
            version: version.clone(),
            synthetic: false,
            rows: frame.height() as u64,
            columns,
            notes: sheet.notes,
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
    })
}
