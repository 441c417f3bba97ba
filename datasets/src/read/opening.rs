//! Gets at a file's bytes, whole or as a stream, and unpacks them if they are gzipped.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use super::format::{self, Format};
use super::limits;
use crate::ReadFault;
use crate::memory::Memory;
use crate::passing::Passing;

pub const READING_WHOLE: &str = "reading it whole";
const LONG_BYTES: u64 = 4 << 20;
/// Tables shrink several times.
const LONG_PACKED_BYTES: u64 = 1 << 19;
const PASTED: &str = "Pasted table.tsv";
/// Known by its bytes, because browsers unpack some downloads and keep the name.
const GZIP: &[u8] = b"\x1f\x8b";

/// A whole file, and the memory that reading it is counted against.
pub struct Contents<'a> {
    pub bytes: Vec<u8>,
    pub memory: &'a Memory,
}

impl Contents<'_> {
    /// For a format of text: its decoded copy and its grid, then so much for each of the bytes that end a cell.
    pub fn hold_for_text(&self, ends_cell: impl Fn(u8) -> bool, cell_bytes: u64) -> Result<(), ReadFault> {
        let cells = self.bytes.iter().filter(|byte| ends_cell(**byte)).count() as u64;
        Ok(self.memory.hold(self.bytes.len() as u64 * 2 + cells * cell_bytes, READING_WHOLE)?)
    }
}

/// A file that is worth reading a part at a time.
pub struct LongFile<'a> {
    pub path: &'a Path,
    pub is_packed: bool,
    pub memory: &'a Memory,
}

impl<'a> LongFile<'a> {
    /// Nothing if the file is short, or has a fault that [`whole`] will name.
    pub fn open(path: &'a Path, file_name: &str, memory: &'a Memory) -> Option<(&'static dyn Format, Self)> {
        let length = path.metadata().ok().filter(|about| about.is_file())?.len();
        let (file, mut start) = (Self { path, is_packed: starts_with(path, GZIP), memory }, [0; 512]);
        (length >= if file.is_packed { LONG_PACKED_BYTES } else { LONG_BYTES }).then_some(())?;
        (!file.is_packed || !limits::starts_overgrown(BufReader::new(File::open(path).ok()?))).then_some(())?;
        file.stream().ok()?.read_exact(&mut start).ok()?;
        Some((format::confirmed(format::named(file_name).ok()?, &start).ok()?, file))
    }

    /// From its start, unpacked.
    pub fn stream(&self) -> io::Result<Box<dyn Read>> {
        let (file, packed) = (Passing::from(File::open(self.path)?), self.path.metadata()?.len());
        if !self.is_packed {
            return Ok(Box::new(file));
        }
        Ok(Box::new(limits::bounded(MultiGzDecoder::new(BufReader::with_capacity(1 << 18, file)), packed)))
    }
}

pub fn whole<'a>(
    path: &Path,
    file_name: &str,
    memory: &'a Memory,
) -> Result<(&'static dyn Format, Contents<'a>), ReadFault> {
    if starts_with(path, b"SQLite format 3\0") {
        return Err(ReadFault::Database);
    }
    let named = format::named(file_name)?;
    memory.hold(path.metadata().map_err(ReadFault::Unopened)?.len(), READING_WHOLE)?;
    let mut bytes = std::fs::read(path).map_err(ReadFault::Unopened)?;
    if bytes.starts_with(GZIP) {
        bytes = limits::gunzip(&bytes, memory)?;
    }
    if bytes.is_empty() {
        return Err(ReadFault::Empty);
    }
    // Pasted text has lost its last tabs and line end, and would seem cut short.
    if file_name == PASTED {
        bytes.push(b'\n');
    }
    Ok((format::confirmed(named, &bytes)?, Contents { bytes, memory }))
}

/// Only a plain file is tried, since a pipe can be read only once.
fn starts_with(path: &Path, opening: &[u8]) -> bool {
    let mut start = vec![0; opening.len()];
    path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == opening
}
