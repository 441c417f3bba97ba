//! Stores and profiles a long file as it is read, so that it is never in memory whole.

use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use chalkline_spec::{Dataset, Reading};
use polars::prelude::{PolarsResult, Schema};
use rayon::prelude::{IndexedParallelIterator, IntoParallelIterator, IntoParallelRefMutIterator, ParallelIterator};
use tempfile::NamedTempFile;

use super::{as_read, dataset, profiled, unstored};
use crate::piece::Piece;
use crate::profile::{Profiler, Spill};
use crate::read::{self, Part, ReadColumn};
use crate::row_groups::{RowGroups, Writer};
use crate::store::Store;
use crate::{ReadFault, values};

/// Between all the columns' profilers, before they turn to the disk.
const KEYS_IN_MEMORY: usize = 4 << 20;
const LEAST_KEYS_OF_A_COLUMN: usize = 1 << 15;
/// The bytes that the profilers share, for numbers that are many but lie close together.
const MOST_FOR_COUNTS: u64 = 48 << 20;
/// Reading gets this far ahead of storing.
const PARTS_WAITING: usize = 2;

struct Stored {
    file: NamedTempFile,
    writer: Writer,
    profilers: Vec<Profiler>,
}

/// Nothing, if the file is short or has to be seen whole.
pub fn import(
    store: &Store,
    (path, file_name): (&Path, &str),
    reading: &Reading,
    version: &str,
) -> Result<Option<Dataset>, ReadFault> {
    let (sender, parts) = mpsc::sync_channel(PARTS_WAITING);
    let (sample, stored) = thread::scope(|threads| {
        let storing = threads.spawn(|| store_all(store, parts));
        let sample = read::in_parts((path, file_name), reading, &store.memory, &mut move |part| {
            if let Part::Rows(rows) = &part {
                rows.iter().try_for_each(|piece| read::check_cells(&piece.values))?;
            }
            sender.send(part).map_err(unstored)
        });
        (sample, storing.join())
    });
    let stored = stored.map_err(|_| unstored("the writer stopped"))?.map_err(unstored)?;
    let Some((sample, Stored { file, writer, profilers })) = sample?.zip(stored) else { return Ok(None) };
    let checksum = writer.finish().map_err(unstored)?;

    let stored = RowGroups::open(file.path())?;
    let (rows, spans) = (stored.rows as u64, &stored.spans(stored.rows));
    let describe = |(position, (profiler, ReadColumn { values, format, .. })): (usize, (Profiler, &ReadColumn))| {
        let statistics = profiler.finish(spans.iter().map(|span| stored.column(position, span)))?;
        Ok(profiled((values.name(), values::data_type(values), format.clone()), position, rows, statistics))
    };
    let (columns, sealed) = thread::scope(|threads| {
        let sealing = threads.spawn(|| store.synced(&file, &checksum));
        let each = profilers.into_par_iter().zip(&sample.columns).enumerate().with_max_len(1);
        (each.map(describe).collect::<PolarsResult<_>>(), sealing.join())
    });
    let (columns, checksum) = (columns?, sealed.map_err(|_| unstored("the writer stopped"))?.map_err(unstored)?);
    store.commit_with(file, checksum, version).map_err(unstored)?;
    Ok(Some(as_read(&sample, dataset(file_name, version, rows, columns, sample.notes.clone()))))
}

fn store_all(store: &Store, parts: Receiver<Part>) -> PolarsResult<Option<Stored>> {
    // The readers block on this thread, so it cannot wait for theirs.
    let threads = rayon::ThreadPoolBuilder::new().build().map_err(std::io::Error::other)?;
    let mut stored = None;
    for part in parts {
        match part {
            Part::Start => stored = None,
            Part::Rows(rows) if rows.iter().all(|piece| piece.height() == 0) => {}
            Part::Rows(rows) => {
                let mut all = stored.take().map_or_else(|| Stored::for_rows_like(&rows, store), Ok)?;
                threads.install(|| all.add(&rows))?;
                stored = Some(all);
            }
        }
    }
    Ok(stored)
}

impl Stored {
    fn for_rows_like(rows: &[Piece], store: &Store) -> PolarsResult<Self> {
        let (file, keys) = (store.scratch()?, (KEYS_IN_MEMORY / rows.len()).max(LEAST_KEYS_OF_A_COLUMN));
        let spill = Spill::new(store.nameless_scratch()?, keys, MOST_FOR_COUNTS.min(store.memory.budget() / 32));
        let profiler = |piece: &Piece| Profiler::new(values::data_type(&piece.values), Some(spill.clone()));
        let profilers = rows.iter().map(profiler).collect();
        let schema: Schema = rows.iter().map(|piece| piece.values.field().into_owned()).collect();
        Ok(Self { writer: Writer::new(file.reopen()?, &schema)?, file, profilers })
    }

    fn add(&mut self, rows: &[Piece]) -> PolarsResult<()> {
        let each = self.profilers.par_iter_mut().zip(rows).enumerate().with_max_len(1);
        let pages = each.map(|(position, (profiler, piece))| {
            let piece = &if profiler.has_few_values() { piece.coded()? } else { piece.clone() };
            profiler.add(piece)?;
            self.writer.pages(position, piece, profiler.has_few_values())
        });
        let pages: Vec<_> = pages.collect::<PolarsResult<_>>()?;
        self.writer.write(rows[0].height(), &pages)
    }
}
