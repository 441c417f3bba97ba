//! Reads a Parquet file a few row groups at a time, so that its length does not decide the memory needed.

mod writer;

use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use polars::io::parquet::metadata::{FileMetadata, FileMetadataRef};
use polars::prelude::{Column, DataFrame, ParallelStrategy, ParquetReader, PolarsResult, SerReader, polars_err};

pub use self::writer::Writer;

const LEAST_ROWS_AT_ONCE: usize = 200_000;

pub struct RowGroups {
    path: PathBuf,
    metadata: FileMetadataRef,
    /// The same without its row groups, so that it is cheap to copy.
    outline: FileMetadata,
    pub rows: usize,
    pub width: usize,
}

impl RowGroups {
    pub fn open(path: &Path) -> PolarsResult<Self> {
        Ok(Self::described(path, ParquetReader::new(File::open(path)?).get_metadata()?.clone()))
    }

    pub fn described(path: &Path, metadata: FileMetadataRef) -> Self {
        let (rows, width) = (metadata.num_rows, metadata.schema().fields().len());
        let outline = FileMetadata { row_groups: Vec::new(), ..FileMetadata::clone(&metadata) };
        Self { path: path.to_owned(), metadata, outline, rows, width }
    }

    pub fn metadata(&self) -> &FileMetadata {
        &self.metadata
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

    pub fn frame(&self, positions: &[usize], rows: &Range<usize>) -> PolarsResult<DataFrame> {
        self.reader(rows)?.with_projection(Some(positions.to_vec())).finish()
    }

    pub fn column(&self, position: usize, rows: &Range<usize>) -> PolarsResult<Column> {
        let frame = self.frame(&[position], rows)?;
        frame.columns().first().map(Column::rechunk).ok_or_else(|| polars_err!(NoData: "a column is missing"))
    }

    fn reader(&self, rows: &Range<usize>) -> PolarsResult<ParquetReader<File>> {
        // polars would open every group above a slice too, so it is told only of those that hold the rows.
        let (mut wanted, mut end, mut above) = (self.outline.clone(), 0, 0);
        for group in &self.metadata.row_groups {
            end += group.num_rows();
            if end <= rows.start {
                above = end;
            } else if end - group.num_rows() < rows.end {
                wanted.row_groups.push(group.clone());
            }
        }
        wanted.num_rows = wanted.row_groups.iter().map(|group| group.num_rows()).sum();
        let mut reader = ParquetReader::new(File::open(&self.path)?).with_slice(Some((rows.start - above, rows.len())));
        reader.set_metadata(Arc::new(wanted));
        // Callers read short stretches side by side.
        let is_short = rows.len() < LEAST_ROWS_AT_ONCE * 2;
        Ok(if is_short { reader.read_parallel(ParallelStrategy::None) } else { reader })
    }
}

#[cfg(test)]
mod tests {
    use polars::prelude::{ParquetWriter, df};

    use super::*;

    #[test]
    fn a_stretch_is_read_from_its_own_row_groups_alone() {
        let (file, mut bytes) = (tempfile::NamedTempFile::new().unwrap(), Vec::new());
        let mut numbers = df!("n" => Vec::from_iter(0..40_i64)).unwrap();
        ParquetWriter::new(&mut bytes).with_row_group_size(Some(10)).finish(&mut numbers).unwrap();
        // The header of the first group's first page.
        bytes[4..12].fill(0xff);
        std::fs::write(&file, bytes).unwrap();

        let groups = RowGroups::open(file.path()).unwrap();
        assert!(groups.column(0, &(0..10)).is_err());
        for rows in [10..20, 13..31, 39..40, 20..20, 40..40] {
            let read = groups.column(0, &rows).unwrap();
            assert!(read.i64().unwrap().iter().eq(rows.map(|row| Some(row as i64))));
        }
    }
}
