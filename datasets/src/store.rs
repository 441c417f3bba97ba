//! The folder of Parquet files, one for each dataset version.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;

use chalkline_spec::Dataset;
use polars::prelude::{Column, DataFrame, ParquetReader, ParquetWriter, PolarsResult, SerReader};
use tempfile::NamedTempFile;

use crate::QueryError;

pub struct Store {
    folder: PathBuf,
}

impl Store {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// Writes every version or none, and never replaces one.
    pub fn write(&self, versions: Vec<(String, DataFrame)>) -> io::Result<()> {
        let mut written = Vec::new();
        let outcome = versions.into_iter().try_for_each(|(version, mut frame)| {
            let mut file = NamedTempFile::new_in(&self.folder)?;
            ParquetWriter::new(file.as_file_mut()).finish(&mut frame).map_err(io::Error::other)?;
            file.as_file().sync_all()?;
            file.persist_noclobber(self.path(&version))?;
            written.push(self.path(&version));
            // A rename lasts only once its folder is synced, which Windows neither needs nor allows.
            if cfg!(unix) { File::open(&self.folder)?.sync_all() } else { Ok(()) }
        });
        if outcome.is_err() {
            for path in written {
                // The first failure is the one to report.
                let _ = fs::remove_file(path);
            }
        }
        outcome
    }

    /// Reads the column at `position` from disk.
    pub fn column(&self, dataset: &Dataset, position: usize) -> Result<Column, QueryError> {
        let lost = |cause: String| QueryError::RowsLost { dataset: dataset.name.clone(), cause };
        let read = || -> PolarsResult<DataFrame> {
            let mut reader = ParquetReader::new(File::open(self.path(&dataset.version))?);
            if position >= reader.schema()?.len() {
                return Ok(DataFrame::empty());
            }
            reader.with_projection(Some(vec![position])).finish()
        };
        let frame = read().map_err(|error| lost(error.to_string()))?;
        let column = frame.columns().first().filter(|column| column.len() as u64 == dataset.rows);
        column.map(Column::rechunk).ok_or_else(|| lost("they are not the rows that were imported".to_owned()))
    }

    fn path(&self, version: &str) -> PathBuf {
        self.folder.join(format!("{version}.parquet"))
    }
}
