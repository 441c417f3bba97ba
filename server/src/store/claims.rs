//! Which files belong to this database. One that it neither needs nor has claimed is somebody's, and is left alone.

use std::collections::BTreeSet;

use chalkline_spec::DashboardId;
use rusqlite::Connection;

use super::{Store, decode, folder};
use crate::ServiceError;
use crate::stock::Stock;

impl Store {
    /// Every file that a dashboard or its history needs, by its path within the data folder.
    pub fn files(&self) -> Result<BTreeSet<String>, ServiceError> {
        self.with(|connection| files(connection, |_| true))
    }

    /// Those that no other dashboard needs.
    pub fn files_only_of(&self, dashboard: &DashboardId) -> Result<BTreeSet<String>, ServiceError> {
        self.with(|connection| {
            Ok(&files(connection, |id| id == dashboard.0)? - &files(connection, |id| id != dashboard.0)?)
        })
    }

    /// Before files whose paths start so are written, or when they are given up.
    pub fn claim<'a>(&self, prefixes: impl IntoIterator<Item = &'a String>) -> Result<(), ServiceError> {
        self.with(|connection| {
            let transaction = connection.transaction()?;
            claim(&transaction, prefixes)?;
            Ok(transaction.commit()?)
        })
    }

    pub fn claims(&self) -> Result<Vec<String>, ServiceError> {
        self.with(|connection| {
            Ok(connection
                .prepare("SELECT prefix FROM claims")?
                .query_map([], |row| row.get(0))?
                .collect::<Result<_, _>>()?)
        })
    }

    pub fn release<'a>(&self, files: impl IntoIterator<Item = &'a String>) -> Result<(), ServiceError> {
        self.with(|connection| {
            let transaction = connection.transaction()?;
            release(&transaction, files)?;
            Ok(transaction.commit()?)
        })
    }
}

/// Those of some dashboards, picked by their ids.
pub(super) fn files(
    connection: &Connection,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<BTreeSet<String>, ServiceError> {
    let (mut statement, mut files) = (connection.prepare("SELECT dashboard, document FROM stocks")?, BTreeSet::new());
    for row in statement.query_map([], |row| Ok((row.get::<_, String>(0)?, row.get::<_, String>(1)?)))? {
        let (dashboard, text) = row?;
        if is_wanted(&dashboard) {
            files.extend(decode::<Stock>(&text)?.sources.iter().flat_map(folder::files_of));
        }
    }
    Ok(files)
}

pub(super) fn claim<'a>(
    connection: &Connection,
    prefixes: impl IntoIterator<Item = &'a String>,
) -> Result<(), ServiceError> {
    let mut statement = connection.prepare("INSERT OR IGNORE INTO claims VALUES (?)")?;
    Ok(prefixes.into_iter().try_for_each(|prefix| statement.execute([prefix]).map(drop))?)
}

/// Ends the claims on files that are now needed, or gone.
pub(super) fn release<'a>(
    connection: &Connection,
    files: impl IntoIterator<Item = &'a String>,
) -> Result<(), ServiceError> {
    let mut statement = connection.prepare("DELETE FROM claims WHERE substr(?, 1, length(prefix)) = prefix")?;
    Ok(files.into_iter().try_for_each(|file| statement.execute([file]).map(drop))?)
}
