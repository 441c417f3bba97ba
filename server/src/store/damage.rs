//! Finds out whether a database is damaged, and sets one aside.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::PoisonError;
use std::sync::atomic::Ordering;
use std::time::SystemTime;

use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::{Store, claims, connect};
use crate::ServiceError;

/// Starts the name of the folder that a damaged database is moved to.
pub(crate) const SET_ASIDE: &str = "damaged-";

/// The length and the time of the database and of its log.
pub(super) type Stamp = [Option<(u64, SystemTime)>; 2];

impl Store {
    /// Reads the file afresh, since what is in memory can be sound when the disk is not. It does so again only once
    /// the file has changed.
    pub fn check(&self) -> Result<(), ServiceError> {
        let Some(path) = &self.path else { return Ok(()) };
        tokio::task::block_in_place(|| {
            let mut last_sound = self.last_sound.lock().unwrap_or_else(PoisonError::into_inner);
            let stamp = ["", "-wal"].map(|part| {
                let file = fs::metadata(with_suffix(path, part)).ok()?;
                Some((file.len(), file.modified().ok()?))
            });
            if *last_sound != Some(stamp) {
                match self.is_alone.load(Ordering::SeqCst) {
                    true => self.with(|connection| check_open(connection))?,
                    false => check_file(path)?,
                }
            }
            *last_sound = Some(stamp);
            Ok(())
        })
    }

    /// Moves the database into a new folder beside it, which this gives, and starts an empty one.
    pub fn set_aside(&self) -> Result<Option<PathBuf>, ServiceError> {
        let Some(path) = &self.path else { return Ok(None) };
        let aside = path.with_file_name(format!("{SET_ASIDE}{}", chrono::Local::now().format("%Y-%m-%d-%H%M%S%.3f")));
        self.with(|connection| {
            fs::create_dir(&aside)?;
            *connection = Connection::open_in_memory()?;
            for part in ["", "-wal", "-shm"].map(|part| with_suffix(path, part)) {
                move_if_there(&part, &aside.join(part.file_name().unwrap_or_default()))?;
            }
            *connection = connect(Some(path), false)?;
            Ok(Some(aside))
        })
    }
}

/// It fails with [`ServiceError::Damaged`] only if the fault is the file's own.
pub(crate) fn check_file(path: &Path) -> Result<(), ServiceError> {
    if fs::metadata(path).map_or_else(|error| error.kind() == ErrorKind::NotFound, |file| file.len() == 0) {
        return Err(ServiceError::Damaged("it is missing or empty".to_owned()));
    }
    let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    check_open(&connection)?;
    super::migrations_after(connection.pragma_query_value(None, "user_version", |row| row.get(0))?).map(drop)
}

fn check_open(connection: &Connection) -> Result<(), ServiceError> {
    let verdict: String = connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0)).map_err(|error| {
        match error.sqlite_error_code() {
            None | Some(ErrorCode::Unknown) => ServiceError::Damaged(error.to_string()),
            Some(_) => error.into(),
        }
    })?;
    if verdict != "ok" {
        return Err(ServiceError::Damaged("some of its pages are not as they were written".to_owned()));
    }
    claims::files(connection, |_| true)
        .map(drop)
        .map_err(|_| ServiceError::Damaged("its list of files cannot be read".to_owned()))
}

pub(crate) fn move_if_there(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to).or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
