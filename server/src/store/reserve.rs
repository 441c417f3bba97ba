//! Space that is held back, because starting, logging in and deleting all have to write first.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use rusqlite::Connection;

use super::{Store, connect, empty_log};
use crate::ServiceError;

const RESERVE_BYTES: usize = 2 << 20;

fn beside(database: &Path) -> PathBuf {
    database.with_extension("reserve")
}

pub(super) fn give_up(database: &Path) {
    // There may be none.
    let _ = fs::remove_file(beside(database));
}

impl Store {
    /// Work that has to go through on a full disk. It is tried again in the reserve's space.
    pub fn even_if_full<T>(&self, work: impl Fn() -> Result<T, ServiceError>) -> Result<T, ServiceError> {
        match work() {
            Err(ServiceError::Storage(_)) => {
                self.path.iter().for_each(|path| give_up(path));
                // An emptied log gives its space back. If it cannot be emptied, the work will say why.
                let _ = self.with(|connection| empty_log(connection));
                work()
            }
            outcome => outcome,
        }
    }

    /// Overwriting what is deleted takes as much space again in the log. This is for when there is none.
    pub fn without_wiping<T>(&self, work: impl Fn() -> Result<T, ServiceError>) -> Result<T, ServiceError> {
        let wipe = |how: &str| self.with(|connection| Ok(connection.pragma_update(None, "secure_delete", how)?));
        wipe("FAST")?;
        let outcome = work();
        wipe("ON").and(outcome)
    }

    /// Holds the space back again, and lets other processes in, if there is room for that.
    pub fn refill_reserve(&self) {
        let Some(path) = self.path.as_ref().filter(|path| !beside(path).exists()) else { return };
        if tokio::task::block_in_place(|| fill(&beside(path))).is_err() {
            return give_up(path);
        }
        if self.is_alone.swap(false, Ordering::SeqCst) {
            let reopened = self.with(|connection| {
                *connection = Connection::open_in_memory()?;
                connect(Some(path), false).or_else(|_| connect(Some(path), true)).map(|new| *connection = new)
            });
            reopened.unwrap_or_else(|error| tracing::error!(%error, "could not open the database again"));
        }
    }
}

/// Twice the size is written first, so that the reserve never takes the last of the space.
fn fill(path: &Path) -> io::Result<()> {
    // A file system that compresses would hold no space back for zeros.
    let mut noise = vec![0; 2 * RESERVE_BYTES];
    blake3::Hasher::new().finalize_xof().fill(&mut noise);
    let mut file = File::create(path)?;
    file.write_all(&noise).and_then(|()| file.set_len(RESERVE_BYTES as u64))
}
