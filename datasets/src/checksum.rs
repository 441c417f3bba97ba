//! A checksum beside each file of rows. Parquet has none of its own here, and a flipped bit can decode as another number.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use crate::row_groups::RowGroups;

/// A failing disk changes a file without changing its time.
const TRUSTED_FOR: Duration = Duration::from_secs(10 * 60);
const EXTENSION: &str = "blake3";

/// The file that holds a Parquet file's checksum.
pub fn checksum_name(rows: &str) -> Option<String> {
    rows.strip_suffix(".parquet").map(|version| format!("{version}.{EXTENSION}"))
}

pub fn beside(rows: &Path) -> PathBuf {
    rows.with_extension(EXTENSION)
}

pub fn of(rows: &Path) -> io::Result<String> {
    Ok(blake3::Hasher::new().update_reader(File::open(rows)?)?.finalize().to_hex().to_string())
}

/// Takes the checksum of what is written through it, which spares reading a long file back.
pub struct Summed<W> {
    pub file: W,
    pub sum: Sum,
}

#[derive(Clone, Default)]
pub struct Sum(Arc<Mutex<blake3::Hasher>>);

impl Sum {
    pub fn so_far(&self) -> String {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).finalize().to_hex().to_string()
    }
}

impl<W: Write> Write for Summed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes)?;
        self.sum.0.lock().unwrap_or_else(PoisonError::into_inner).update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Whether a Parquet file is as it was written or, where it has no checksum, at least ends as one should.
pub fn is_intact(rows: &Path) -> io::Result<bool> {
    Ok(matches_checksum(rows)?.unwrap_or_else(|| RowGroups::open(rows).is_ok()))
}

/// Nothing, if it has no checksum, as in format 1.
fn matches_checksum(rows: &Path) -> io::Result<Option<bool>> {
    match fs::read(beside(rows)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        kept => Ok(Some(kept? == of(rows)?.as_bytes())),
    }
}

struct Verdict {
    /// The file's length and time, when it was read.
    stamp: (u64, SystemTime),
    reached_at: Instant,
    matches: bool,
}

/// Reads a file through only when it is new, has changed, or was last read long ago.
#[derive(Clone, Default)]
pub struct Verdicts(Arc<Mutex<HashMap<PathBuf, Verdict>>>);

impl Verdicts {
    pub fn on(&self, rows: &Path) -> io::Result<Option<bool>> {
        let stamp = stamp(rows)?;
        let is_fresh = |verdict: &&Verdict| verdict.stamp == stamp && verdict.reached_at.elapsed() < TRUSTED_FOR;
        let known =
            self.0.lock().unwrap_or_else(PoisonError::into_inner).get(rows).filter(is_fresh).map(|it| it.matches);
        if known.is_some() {
            return Ok(known);
        }
        Ok(matches_checksum(rows)?.inspect(|matches| self.keep(rows, stamp, *matches)))
    }

    /// For a file whose checksum has just been taken.
    pub fn trust(&self, rows: &Path) -> io::Result<()> {
        stamp(rows).map(|stamp| self.keep(rows, stamp, true))
    }

    pub fn clear(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }

    fn keep(&self, rows: &Path, stamp: (u64, SystemTime), matches: bool) {
        let mut verdicts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        verdicts.retain(|_, verdict| verdict.reached_at.elapsed() < TRUSTED_FOR);
        verdicts.insert(rows.to_owned(), Verdict { stamp, reached_at: Instant::now(), matches });
    }
}

fn stamp(rows: &Path) -> io::Result<(u64, SystemTime)> {
    fs::metadata(rows).and_then(|file| Ok((file.len(), file.modified()?)))
}
