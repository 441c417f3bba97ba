//! Reads a Parquet file a few row groups at a time, so that its length does not decide the memory needed.

use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};

use polars::io::parquet::metadata::FileMetadataRef;
use polars::prelude::{Column, DataFrame, ParallelStrategy, ParquetReader, PolarsResult, SerReader, polars_err};

const LEAST_ROWS_AT_ONCE: usize = 200_000;

pub struct RowGroups {
    path: PathBuf,
    metadata: FileMetadataRef,
    pub rows: usize,
    pub width: usize,
}

impl RowGroups {
    pub fn open(path: &Path) -> PolarsResult<Self> {
        let mut reader = ParquetReader::new(File::open(path)?);
        let (rows, width) = (reader.num_rows()?, reader.schema()?.len());
        Ok(Self { path: path.to_owned(), metadata: reader.get_metadata()?.clone(), rows, width })
    }

    /// Stretches that cover the first `height` rows, and start where row groups do. There is always one.
    pub fn spans(&self, height: usize) -> Vec<Range<usize>> {
        let (mut spans, mut next) = (Vec::new(), 0..0);
        for group in &self.metadata.row_groups {
            if next.len() >= LEAST_ROWS_AT_ONCE && next.end < height {
                spans.push(next.clone());
                next.start = next.end;
            }
            next.end = height.min(next.end + group.num_rows());
        }
        spans.push(next);
        spans
    }

    pub fn frame(&self, rows: &Range<usize>) -> PolarsResult<DataFrame> {
        self.reader(rows)?.finish()
    }

    pub fn column(&self, position: usize, rows: &Range<usize>) -> PolarsResult<Column> {
        let frame = self.reader(rows)?.with_projection(Some(vec![position])).finish()?;
        frame.columns().first().map(Column::rechunk).ok_or_else(|| polars_err!(NoData: "a column is missing"))
    }

    fn reader(&self, rows: &Range<usize>) -> PolarsResult<ParquetReader<File>> {
        let mut reader = ParquetReader::new(File::open(&self.path)?).with_slice(Some((rows.start, rows.len())));
        reader.set_metadata(self.metadata.clone());
        // Callers read short stretches side by side.
        let is_short = rows.len() < LEAST_ROWS_AT_ONCE * 2;
        Ok(if is_short { reader.read_parallel(ParallelStrategy::None) } else { reader })
    }
}
