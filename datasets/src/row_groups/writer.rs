//! Writes a Parquet file a row group at a time, with each column packed on whichever core is free.

use std::fs::File;
use std::io::BufWriter;

use polars::io::parquet::write::BatchedWriter;
use polars::prelude::{Column, CompatLevel, DataType, ParquetCompression, ParquetWriter, PolarsResult, Schema};
use polars_parquet::write::{
    CompressedPage, CompressionOptions, Compressor, Encoding, ParquetType, StatisticsOptions, Version, WriteOptions,
    array_to_columns,
};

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
    file: BatchedWriter<BufWriter<File>>,
    types: Vec<ParquetType>,
}

impl Writer {
    pub fn new(file: File, schema: &Schema) -> PolarsResult<Self> {
        let writer = ParquetWriter::new(BufWriter::with_capacity(1 << 16, file));
        let writer = writer.with_compression(ParquetCompression::Lz4Raw).with_statistics(OPTIONS.statistics);
        let mut file = writer.batched(schema)?;
        Ok(Self { types: file.parquet_schema().fields().to_vec(), file })
    }

    /// Left to itself, polars tries a dictionary for each column of each group, which is most of its work.
    pub fn pages(&self, position: usize, column: &Column, has_few_values: bool) -> PolarsResult<Vec<CompressedPage>> {
        let suits_dictionary = has_few_values && !matches!(column.dtype(), DataType::Float64 | DataType::Boolean);
        let encoding = if suits_dictionary { Encoding::RleDictionary } else { Encoding::Plain };
        let cells = column.as_materialized_series().rechunk().to_arrow(0, CompatLevel::newest());
        let pages = array_to_columns(cells, self.types[position].clone(), OPTIONS, &[encoding])?.into_iter().flatten();
        let pages = pages.collect::<PolarsResult<Vec<_>>>()?.into_iter().map(Ok);
        Ok(Compressor::new_from_vec(pages, OPTIONS.compression, Vec::new()).collect::<Result<_, _>>()?)
    }

    pub fn write(&mut self, rows: usize, columns: &[Vec<CompressedPage>]) -> PolarsResult<()> {
        self.file.write_row_group(rows as u64, columns)
    }

    pub fn finish(self) -> PolarsResult<()> {
        self.file.finish().map(drop)
    }
}
