//! What a file may hold. A small file can hide any amount, so archives are measured before they are opened.

use std::io::{self, BufRead, Cursor, Read};

use flate2::bufread::MultiGzDecoder;
use polars::prelude::Column;
use zip::ZipArchive;

use super::grid::quoted;
use super::opening::READING_WHOLE;
use crate::ReadFault;
use crate::memory::Memory;

pub const MAX_COLUMNS: usize = 2_000;
const MAX_CELL_BYTES: usize = 1_000_000;
const MAX_UNPACKED_MEGABYTES: u64 = 4_000;
/// Real tables shrink some 3 to 30 times.
const MAX_GROWTH: u64 = 200;
const MEGABYTES_ALWAYS_ALLOWED: u64 = 100;
const SAMPLED_PACKED_BYTES: u64 = 1 << 14;

pub fn check_width(columns: usize) -> Result<(), ReadFault> {
    if columns > MAX_COLUMNS { Err(ReadFault::TooWide(MAX_COLUMNS)) } else { Ok(()) }
}

pub fn check_cells(column: &Column) -> Result<(), ReadFault> {
    let chunks = column.try_str().into_iter().flat_map(|cells| cells.downcast_iter());
    let longest = chunks.filter_map(|chunk| chunk.len_iter().max()).max().unwrap_or(0) as usize;
    if longest.max(column.name().len()) > MAX_CELL_BYTES {
        return Err(ReadFault::LongCell { column: quoted(column.name()), most: MAX_CELL_BYTES as u64 });
    }
    Ok(())
}

pub fn gunzip(packed: &[u8], memory: &Memory) -> Result<Vec<u8>, ReadFault> {
    let size = Room::for_file(packed.len() as u64).take(MultiGzDecoder::new(packed))?;
    memory.hold(size, READING_WHOLE)?;
    let mut bytes = Vec::with_capacity(size as usize);
    MultiGzDecoder::new(packed).read_to_end(&mut bytes).map_err(damaged)?;
    Ok(bytes)
}

/// Whether its start shrank more than a real table's does. Such a file is measured before any of it is read as rows.
pub fn starts_overgrown(packed: impl BufRead) -> bool {
    let most = SAMPLED_PACKED_BYTES * MAX_GROWTH;
    let mut start = MultiGzDecoder::new(packed.take(SAMPLED_PACKED_BYTES)).take(most);
    io::copy(&mut start, &mut io::sink()).is_ok_and(|size| size == most)
}

/// What a file of `packed` bytes unpacks to. It fails past what such a file may hold.
pub fn bounded(unpacked: impl Read, packed: u64) -> impl Read {
    struct Bounded<R>(R, u64);
    impl<R: Read> Read for Bounded<R> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let length = self.0.read(buffer)?;
            self.1 = self.1.checked_sub(length as u64).ok_or(io::ErrorKind::FileTooLarge)?;
            Ok(length)
        }
    }
    Bounded(unpacked, Room::for_file(packed).bytes_left)
}

/// The size of an archive's parts. Those that it declares can be false, so they are counted. One that does not open is
/// left to its reader.
pub fn unzipped_size(packed: &[u8]) -> Result<u64, ReadFault> {
    let Ok(mut archive) = ZipArchive::new(Cursor::new(packed)) else { return Ok(0) };
    let mut room = Room::for_file(packed.len() as u64);
    (0..archive.len()).map(|index| archive.by_index(index).map_or(Ok(0), |part| room.take(part))).sum()
}

/// For a file that is read whole, at eight bytes a cell. Parquet can say "a trillion zeros" in a few bytes.
pub fn check_parquet(cells: usize) -> Result<(), ReadFault> {
    let is_small_enough = cells as u64 <= MAX_UNPACKED_MEGABYTES * 1_000_000 / 8;
    is_small_enough.then_some(()).ok_or(ReadFault::TooLarge(MAX_UNPACKED_MEGABYTES))
}

struct Room {
    megabytes: u64,
    bytes_left: u64,
}

impl Room {
    fn for_file(packed: u64) -> Self {
        let megabytes = (packed * MAX_GROWTH / 1_000_000).clamp(MEGABYTES_ALWAYS_ALLOWED, MAX_UNPACKED_MEGABYTES);
        Self { megabytes, bytes_left: megabytes * 1_000_000 }
    }

    /// Gives the part's size, and keeps none of it.
    fn take(&mut self, part: impl Read) -> Result<u64, ReadFault> {
        let size = io::copy(&mut part.take(self.bytes_left + 1), &mut io::sink()).map_err(damaged)?;
        self.bytes_left = self.bytes_left.checked_sub(size).ok_or(ReadFault::TooLarge(self.megabytes))?;
        Ok(size)
    }
}

fn damaged(error: io::Error) -> ReadFault {
    ReadFault::Damaged(error.to_string())
}
