//! Writes a Parquet file a row group at a time, with each column packed on whichever core is free.

use std::fs::File;
use std::io::BufWriter;

use polars::io::parquet::write::BatchedWriter;
use polars::prelude::{Column, CompatLevel, ParquetCompression, ParquetWriter, PolarsResult, Schema};
use polars_arrow::array::DictionaryArray;
use polars_parquet::write::{
    CompressedPage, CompressionOptions, Compressor, Encoding, ParquetType, StatisticsOptions, Version, WriteOptions,
    array_to_columns,
};

use crate::checksum::{Sum, Summed};
use crate::passing::Passing;
use crate::piece::Piece;

const OPTIONS: WriteOptions = WriteOptions {
    statistics: StatisticsOptions {
        min_value: false,
        max_value: false,
        distinct_count: false,
        null_count: false,
        binary_statistics_truncate_length: None,
    },
    version: Version::V1,
    compression: CompressionOptions::Lz4Raw,
    data_page_size: None,
};

pub struct Writer {
    file: BatchedWriter<BufWriter<Summed<Passing>>>,
    sum: Sum,
    types: Vec<ParquetType>,
}

impl Writer {
    pub fn new(file: File, schema: &Schema) -> PolarsResult<Self> {
        let sum = Sum::default();
        let file = Summed { file: Passing::from(file), sum: sum.clone() };
        let writer = ParquetWriter::new(BufWriter::with_capacity(1 << 16, file));
        let writer = writer.with_compression(ParquetCompression::Lz4Raw).with_statistics(OPTIONS.statistics);
        let mut file = writer.batched(schema)?;
        Ok(Self { types: file.parquet_schema().fields().to_vec(), file, sum })
    }

    /// Left to itself, polars tries a dictionary for each column of each group, which is most of its work.
    pub fn pages(&self, position: usize, piece: &Piece, has_few_values: bool) -> PolarsResult<Vec<CompressedPage>> {
        let (values, is_truth) = (&piece.values, piece.values.dtype().is_bool());
        let arrow = |column: &Column| column.as_materialized_series().rechunk().to_arrow(0, CompatLevel::newest());
        let (cells, encoding) = match piece.codes.as_ref().filter(|_| !is_truth && !values.is_empty()) {
            Some(codes) => {
                let coded = DictionaryArray::try_from_keys(codes.downcast_as_array().clone(), arrow(values), false)?;
                (coded.boxed(), Encoding::RleDictionary)
            }
            None if values.dtype().to_physical().is_integer() => (arrow(&piece.cells()?), Encoding::DeltaBinaryPacked),
            None => (arrow(&piece.cells()?), Encoding::Plain),
        };
        // Numbers that seldom repeat are slow to compress, and shrink little once they are differences.
        let is_packed = has_few_values || values.dtype().is_string();
        let options =
            if is_packed { OPTIONS } else { WriteOptions { compression: CompressionOptions::Uncompressed, ..OPTIONS } };
        let pages = array_to_columns(cells, self.types[position].clone(), options, &[encoding])?.into_iter().flatten();
        let pages = pages.collect::<PolarsResult<Vec<_>>>()?.into_iter().map(Ok);
        Ok(Compressor::new_from_vec(pages, options.compression, Vec::new()).collect::<Result<_, _>>()?)
    }

    pub fn write(&mut self, rows: usize, columns: &[Vec<CompressedPage>]) -> PolarsResult<()> {
        self.file.write_row_group(rows as u64, columns)
    }

    /// Gives the file's checksum.
    pub fn finish(self) -> PolarsResult<String> {
        self.file.finish().map(|_| self.sum.so_far())
    }
}

#[cfg(test)]
mod tests {
    use polars::prelude::{DataType, IdxCa};

    use super::*;
    use crate::row_groups::RowGroups;
    use crate::values::MOMENT;

    #[test]
    fn any_stretch_reads_back_as_it_was_written_in_every_encoding() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut whole = |reach: i64| {
            let number =
                |_| [None, Some(reach), Some(-1 - reach), Some(random.i64(-reach..reach))][random.usize(..9).min(3)];
            Column::new("x".into(), Vec::from_iter((0..700).map(number)))
        };
        let (vast, small) = (whole(i64::MAX), whole(30_000));
        let kinds = [DataType::Int64, DataType::Float64, DataType::Boolean, DataType::String, DataType::Date, MOMENT];
        let mut pieces: Vec<Piece> = vec![vast.into(), Column::full_null("x".into(), 700, &DataType::Int64).into()];
        for values in kinds.iter().map(|kind| small.cast(kind).unwrap()) {
            let codes: IdxCa = (0..700).map(|row| (row % 11 > 0).then_some(row * row % 300)).collect();
            pieces.push(Piece { values: values.drop_nulls().head(Some(300)), codes: Some(codes) });
            pieces.push(Piece { values: values.clear(), codes: Some(vec![None; 700].into_iter().collect()) });
            let coded = Piece::from(values.clone()).coded().unwrap();
            assert!(coded.codes.is_some() && coded.cells().unwrap().equals_missing(&values));
            pieces.extend([coded, values.into()]);
        }
        for (piece, has_few_values) in pieces.iter().flat_map(|piece| [(piece, true), (piece, false)]) {
            let (file, mut cells) = (tempfile::NamedTempFile::new().unwrap(), piece.cells().unwrap());
            let schema = Schema::from_iter([cells.field().into_owned()]);
            let mut writer = Writer::new(file.reopen().unwrap(), &schema).unwrap();
            // A column is written one way until it is found to have many values.
            for has_few_values in [true, has_few_values] {
                writer.write(700, &[writer.pages(0, piece, has_few_values).unwrap()]).unwrap();
            }
            assert_eq!(writer.finish().unwrap(), crate::checksum::of(file.path()).unwrap());
            cells.append(&cells.clone()).unwrap();
            for rows in [0..1400, 699..701, 833..1101, 1399..1400] {
                let read = RowGroups::open(file.path()).unwrap().column(0, &rows).unwrap();
                assert_eq!(read.dtype(), cells.dtype());
                assert!(read.equals_missing(&cells.slice(rows.start as i64, rows.len())), "{cells:?} {rows:?}");
            }
        }
    }
}
