//! Stores a long file as it is read, and profiles it from the store, so that it is never in memory whole.

use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use chalkline_spec::Dataset;
use polars::prelude::{DataFrame, ParquetCompression, ParquetWriter, PolarsResult, StatisticsOptions};
use rayon::prelude::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};
use tempfile::NamedTempFile;

use super::{as_read, dataset, profiled, unstored};
use crate::profile::Parts;
use crate::read::{self, ReadColumn};
use crate::row_groups::RowGroups;
use crate::store::Store;
use crate::{ReadFault, values};

/// Each column holds up to eight bytes a row while it is profiled.
const COLUMNS_AT_ONCE: usize = 2;

/// Nothing, if the file is short or has to be seen whole.
pub fn import(store: &Store, path: &Path, file_name: &str, version: &str) -> Result<Option<Dataset>, ReadFault> {
    let (sender, parts) = mpsc::sync_channel(rayon::current_num_threads());
    let (sample, written) = thread::scope(|threads| {
        let writing = threads.spawn(|| write(store, parts));
        let sample = read::in_parts(path, file_name, &mut move |part| {
            part.columns().iter().try_for_each(read::check_cells)?;
            sender.send(part).map_err(unstored)
        });
        (sample, writing.join())
    });
    let file = written.map_err(|_| unstored("the writer stopped"))?.map_err(unstored)?;
    let Some((sample, file)) = sample?.zip(file) else { return Ok(None) };

    let stored = RowGroups::open(file.path())?;
    let (rows, spans) = (stored.rows as u64, &stored.spans(stored.rows));
    let describe = |(position, ReadColumn { values, format, .. }): (usize, &ReadColumn)| {
        let data_type = values::data_type(values);
        let statistics = Parts { data_type, spans, read: &|span| stored.column(position, span) }.statistics()?;
        Ok(profiled((values.name(), data_type, format.clone()), position, rows, statistics))
    };
    let each = sample.columns.par_iter().enumerate().with_min_len(sample.columns.len() / COLUMNS_AT_ONCE);
    let (columns, synced) = thread::scope(|threads| {
        let syncing = threads.spawn(|| file.as_file().sync_all());
        (each.map(describe).collect::<PolarsResult<_>>(), syncing.join())
    });
    let columns = columns?;
    synced.map_err(|_| unstored("the writer stopped"))?.map_err(unstored)?;
    store.commit(file, version).map_err(unstored)?;
    Ok(Some(as_read(&sample, dataset(file_name, version, rows, columns, sample.notes.clone()))))
}

fn write(store: &Store, parts: Receiver<DataFrame>) -> PolarsResult<Option<NamedTempFile>> {
    let Ok(first) = parts.recv() else { return Ok(None) };
    let file = store.scratch()?;
    let writer = ParquetWriter::new(file.reopen()?).with_compression(ParquetCompression::Lz4Raw);
    let mut writer = writer.with_statistics(StatisticsOptions::empty()).batched(first.schema())?;
    [first].into_iter().chain(parts).try_for_each(|part| writer.write_batch(&part))?;
    writer.finish().map(|_| Some(file))
}
