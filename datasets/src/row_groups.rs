//! Reads a Parquet file a few row groups at a time, so that its length does not decide the memory needed.

mod writer;

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use polars::io::parquet::metadata::{FileMetadata, FileMetadataRef};
use polars::prelude::{
    ArrowField, ArrowSchema, Column, DataFrame, DataType, ParquetReader, PolarsError, PolarsResult, SerReader, Series,
    polars_err,
};
use polars_parquet::read::{
    BasicDecompressor, ColumnChunkMetadata, Filter, PageReader, column_iter_to_arrays, infer_schema,
};
use rayon::prelude::{IndexedParallelIterator, IntoParallelIterator, IntoParallelRefIterator, ParallelIterator};

pub use self::writer::Writer;

const LEAST_ROWS_AT_ONCE: usize = 200_000;

pub struct RowGroups {
    path: PathBuf,
    metadata: FileMetadataRef,
    schema: ArrowSchema,
    /// The first row of each group, and last where they all end.
    starts: Vec<usize>,
    pub rows: usize,
    pub width: usize,
}

impl RowGroups {
    pub fn open(path: &Path) -> PolarsResult<Self> {
        Self::described(path, ParquetReader::new(File::open(path)?).get_metadata()?.clone())
    }

    pub fn described(path: &Path, metadata: FileMetadataRef) -> PolarsResult<Self> {
        let (rows, width) = (metadata.num_rows, metadata.schema().fields().len());
        let mut starts: Vec<usize> = vec![0];
        for group in &metadata.row_groups {
            starts.push(starts[starts.len() - 1].saturating_add(group.num_rows()));
        }
        Ok(Self { path: path.to_owned(), schema: infer_schema(&metadata)?, metadata, starts, rows, width })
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
        let columns = positions.par_iter().with_min_len(least_share(rows)).map(|position| self.pieces(*position, rows));
        DataFrame::new(rows.len(), columns.collect::<PolarsResult<_>>()?)
    }

    pub fn column(&self, position: usize, rows: &Range<usize>) -> PolarsResult<Column> {
        Ok(self.frame(&[position], rows)?[0].rechunk())
    }

    /// What the row groups that hold these rows take up in the file.
    pub fn bytes(&self, rows: &Range<usize>) -> usize {
        self.metadata.row_groups[self.holding(rows)].iter().map(|group| group.compressed_size()).sum()
    }

    fn holding(&self, rows: &Range<usize>) -> Range<usize> {
        let first = self.starts[1..].partition_point(|end| *end <= rows.start);
        first..first.max(self.starts[..self.starts.len() - 1].partition_point(|start| *start < rows.end))
    }

    fn pieces(&self, position: usize, rows: &Range<usize>) -> PolarsResult<Column> {
        let (name, field) = self.schema.get_at_index(position).ok_or_else(missing)?;
        let groups = self.holding(rows).into_par_iter().with_min_len(least_share(rows));
        let pieces = groups.map(|group| self.piece(field, group, rows)).collect::<PolarsResult<Vec<_>>>()?;
        let mut pieces = pieces.into_iter();
        let none = || Series::new_empty(name.clone(), &DataType::from_arrow_field(field));
        let mut all = pieces.next().unwrap_or_else(none);
        pieces.try_for_each(|piece| all.append_owned(piece).map(drop))?;
        Ok(all.into())
    }

    /// polars' own reader maps the whole file for each read, at a cost that grows with the file.
    fn piece(&self, field: &ArrowField, group: usize, rows: &Range<usize>) -> PolarsResult<Series> {
        let (mut pages, mut types) = (Vec::new(), Vec::new());
        for chunk in self.metadata.row_groups[group].columns_under_root_iter(&field.name).ok_or_else(missing)? {
            let packed = PageReader::new(Cursor::new(self.packed(chunk)?.into()), chunk, Vec::new(), usize::MAX);
            pages.push(BasicDecompressor::new(packed, Vec::new()));
            types.push(&chunk.descriptor().descriptor.primitive_type);
        }
        let (start, end) = (self.starts[group], self.starts[group + 1]);
        let wanted = Filter::new_ranged(rows.start.max(start) - start, rows.end.min(end) - start);
        Series::try_from((field, column_iter_to_arrays(pages, types, field.clone(), Some(wanted))?.0))
    }

    fn packed(&self, chunk: &ColumnChunkMetadata) -> io::Result<Vec<u8>> {
        let (mut file, place) = (File::open(&self.path)?, chunk.byte_range());
        // A damaged file may claim any length.
        let length = place.end.min(file.metadata()?.len()).saturating_sub(place.start);
        let mut bytes = Vec::with_capacity(length as usize);
        file.seek(SeekFrom::Start(place.start))?;
        file.take(length).read_to_end(&mut bytes).map(|_| bytes)
    }
}

/// A short stretch is not shared between cores, since callers read those side by side.
fn least_share(rows: &Range<usize>) -> usize {
    if rows.len() < LEAST_ROWS_AT_ONCE * 2 { usize::MAX } else { 1 }
}

fn missing() -> PolarsError {
    polars_err!(NoData: "a column is missing")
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
