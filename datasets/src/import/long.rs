//! Stores a long file as it is read, and profiles it from the store, so that it is never in memory whole.

use std::path::Path;

use chalkline_spec::Dataset;
use polars::prelude::{DataFrame, ParquetCompression, ParquetWriter, PolarsResult, StatisticsOptions};

use super::{dataset, surveyed, unstored};
use crate::profile::Parts;
use crate::read::{self, ReadColumn};
use crate::row_groups::RowGroups;
use crate::store::Store;
use crate::{ReadFault, values};

/// Nothing, if the file is short or has to be seen whole.
pub fn import(store: &Store, path: &Path, file_name: &str, version: &str) -> Result<Option<Dataset>, ReadFault> {
    let mut writing = None;
    let mut write = |frame: DataFrame| -> PolarsResult<()> {
        let (_, writer) = match &mut writing {
            Some(writing) => writing,
            unstarted => {
                let file = store.scratch()?;
                let writer = ParquetWriter::new(file.reopen()?).with_compression(ParquetCompression::Lz4Raw);
                unstarted.insert((file, writer.with_statistics(StatisticsOptions::empty()).batched(frame.schema())?))
            }
        };
        writer.write_batch(&frame)
    };
    let sample = read::in_parts(path, file_name, &mut |frame| write(frame).map_err(unstored))?;
    let Some((sample, (file, writer))) = sample.zip(writing) else { return Ok(None) };
    writer.finish().map_err(unstored)?;

    let stored = RowGroups::open(file.path())?;
    let (rows, spans) = (stored.rows as u64, &stored.spans(stored.rows));
    let describe = |(position, ReadColumn { values, format }): (usize, &ReadColumn)| {
        let data_type = values::data_type(values);
        let survey = Parts { data_type, spans, read: &|span| stored.column(position, span) }.survey()?;
        Ok(surveyed((values.name(), data_type, format.clone()), position, rows, survey))
    };
    let columns = sample.columns.iter().enumerate().map(describe).collect::<PolarsResult<_>>()?;
    store.commit(file, version).map_err(unstored)?;
    Ok(Some(dataset(file_name, version, rows, columns, sample.notes)))
}
