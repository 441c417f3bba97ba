//! Turns a file into stored, described datasets.

mod long;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use chalkline_spec::{AsFiled, Column, DataType, Dataset, DatasetId, NumberFormat, Reading, Role, Value};
use polars::prelude::{DataFrame, PolarsResult};

use crate::profile::{self, Statistics};
use crate::read::{self, ReadColumn, Sheet};
use crate::store::Store;
use crate::{Engine, ReadError, ReadFault, role, values};

impl Engine {
    /// Reads `path` without changing it. `file_name` is the name that the user knows, and gives the extension.
    ///
    /// Each sheet that holds a table becomes a dataset, whose id and version are `{key}-1`, `{key}-2` and so on.
    /// Its rows are on disk when this returns, and a failure leaves nothing behind.
    pub async fn import(&self, path: &Path, file_name: &str, key: &str) -> Result<Vec<Dataset>, ReadError> {
        let (path, name, key) = (path.to_owned(), file_name.to_owned(), key.to_owned());
        self.run_import(ReadFault::Failed, move |shared| import(&shared.store, &path, &name, &key))
            .await
            .map_err(|fault| ReadError { file: file_name.to_owned(), fault })
    }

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
        self.run_import(ReadFault::Failed, move |shared| {
            let file = (path.as_path(), name.as_str());
            if let Some(dataset) = long::import(&shared.store, file, &reading, &version)? {
                return Ok(dataset);
            }
            let sheet = read::one(file, &reading, sheet.as_deref(), &shared.store.memory)?;
            let (dataset, frame) = described(sheet, &name, &version)?;
            shared.store.write(vec![(version, frame)]).map_err(unstored)?;
            Ok(dataset)
        })
        .await
        .map_err(|fault| ReadError { file: file_name.to_owned(), fault })
    }

    /// None, unless the file is a workbook that opens.
    pub async fn sheet_names(&self, path: &Path, file_name: &str) -> Vec<String> {
        let (path, name) = (path.to_owned(), file_name.to_owned());
        self.run_import(ReadFault::Failed, move |shared| read::sheet_names(&path, &name, &shared.store.memory))
            .await
            .unwrap_or_default()
    }
}

/// Gives the columns of a table in a database other names. Its statements name them by position.
pub fn rename_columns(table: &mut Dataset, renames: &BTreeMap<String, String>) {
    let mut names: Vec<String> = table.columns.iter().map(|column| column.name.clone()).collect();
    read::rename(&mut names, renames, &mut table.notes);
    table.columns.iter_mut().zip(names).for_each(|(column, name)| column.name = name);
}

fn unstored(cause: impl ToString) -> ReadFault {
    ReadFault::Unstored(cause.to_string())
}

fn import(store: &Store, path: &Path, file_name: &str, key: &str) -> Result<Vec<Dataset>, ReadFault> {
    if let Some(dataset) = long::import(store, (path, file_name), &Reading::default(), &format!("{key}-1"))? {
        return Ok(vec![dataset]);
    }
    let (mut datasets, mut versions) = (Vec::new(), Vec::new());
    for (number, sheet) in (1..).zip(read::all(path, file_name, &store.memory)?) {
        let (dataset, frame) = described(sheet, file_name, &format!("{key}-{number}"))?;
        versions.push((dataset.version.clone(), frame));
        datasets.push(dataset);
    }
    store.write(versions).map_err(unstored)?;
    Ok(datasets)
}

fn described(sheet: Sheet, file_name: &str, version: &str) -> Result<(Dataset, DataFrame), ReadFault> {
    sheet.columns.iter().try_for_each(|column| read::check_cells(&column.values))?;
    let columns = describe_all(&sheet.columns)?;
    let frame = DataFrame::new_infer_height(sheet.columns.iter().map(|column| column.values.clone()).collect())?;
    let dataset = as_read(&sheet, dataset(file_name, version, frame.height() as u64, columns, sheet.notes.clone()));
    let name = sheet.dataset_name(&dataset.name);
    Ok((Dataset { name, sheet: sheet.name, ..dataset }, frame))
}

fn as_read(sheet: &Sheet, dataset: Dataset) -> Dataset {
    let doubts = sheet.columns.iter().flat_map(|column| &column.doubts).chain(&sheet.doubts).cloned().collect();
    let notation = |column: &ReadColumn| Some((column.values.name().to_string(), column.notation?));
    let named = || sheet.columns.iter().map(|column| (column.values.name().to_string(), column));
    let as_filed = AsFiled {
        totals: named().filter_map(|(name, column)| Some((name, column.stated?))).collect(),
        unread: named()
            .filter(|(_, column)| column.unread.count > 0)
            .map(|(name, column)| (name, column.unread.clone()))
            .collect(),
        figures_as_text: named().filter(|(_, column)| column.has_figures_as_text).map(|(name, _)| name).collect(),
    };
    Dataset { doubts, notations: sheet.columns.iter().filter_map(notation).collect(), as_filed, ..dataset }
}

pub fn dataset(file_name: &str, version: &str, rows: u64, columns: Vec<Column>, notes: Vec<String>) -> Dataset {
    Dataset {
        id: DatasetId(version.to_owned()),
        name: read::stem(file_name).to_owned(),
        file: file_name.to_owned(),
        version: version.to_owned(),
        sheet: None,
        doubts: Vec::new(),
        notations: BTreeMap::new(),
        as_filed: AsFiled::default(),
        related: Vec::new(),
        measures: Vec::new(),
        meaning: Default::default(),
        worked: Vec::new(),
        synthetic: false,
        live: false,
        sql: None,
        rows,
        notes: notes.into_iter().chain(columns.iter().filter_map(rival_spellings)).collect(),
        columns,
    }
}

pub fn describe_all(columns: &[ReadColumn]) -> PolarsResult<Vec<Column>> {
    columns.iter().enumerate().map(describe).collect()
}

pub fn describe(
    (position, ReadColumn { values, format, are_years, .. }): (usize, &ReadColumn),
) -> PolarsResult<Column> {
    let heading = (values.name().as_str(), values::data_type(values), format.clone());
    let column = profiled(heading, position, values.len() as u64, profile::statistics(values)?);
    Ok(if *are_years { Column { role: Role::Time, ..column } } else { column })
}

pub fn profiled(
    (name, data_type, format): (&str, DataType, NumberFormat),
    position: usize,
    rows: u64,
    Statistics { profile, are_whole }: Statistics,
) -> Column {
    let (name, (aliases, synonyms, meaning)) = (name.to_owned(), Default::default());
    let column = Column { name, data_type, role: Role::Dimension, format, profile, aliases, synonyms, meaning };
    Column { role: role::infer(&column, position, rows, are_whole), ..column }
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
