//! Keeps a restore from bringing back what has since been revoked, or from sending again what has since been sent.

use std::collections::BTreeSet;
use std::path::Path;

use rusqlite::{Connection, OpenFlags};

use crate::ServiceError;
use crate::session::Record;
use crate::store::{DATABASE, Shelf, Store};

const KINDS: [(&str, &str); 2] = [("passes", "digest"), ("links", "link")];

/// What became of a backup's tokens and links.
pub(crate) enum Revival {
    /// These many were left out, since the data folder no longer has them.
    Revoked(usize),
    /// These many were left out, since no folder could say.
    Unknown(usize),
    /// These many were kept, as a backup that does not name its folder has always had them.
    Unchecked(usize),
}

fn keys(connection: &Connection) -> rusqlite::Result<BTreeSet<String>> {
    let sql = KINDS.map(|(table, key)| format!("SELECT {key} FROM {table}")).join(" UNION ");
    connection.prepare(&sql)?.query_map([], |row| row.get(0))?.collect()
}

/// The tokens and links that hold in a folder now, if it is in use and can be read.
fn in_force(folder: &Path) -> Option<BTreeSet<String>> {
    let connection = Connection::open_with_flags(folder.join(DATABASE), OpenFlags::SQLITE_OPEN_READ_WRITE).ok()?;
    let is_in_use =
        connection.prepare("SELECT 1 FROM events UNION ALL SELECT 1 FROM accounts").ok()?.exists([]).ok()?;
    keys(&connection).ok().filter(|_| is_in_use)
}

/// `folder` is the one that is restored into, and `origin` the one that the backup was taken of.
pub(super) fn drop_revoked(backup: &Store, folder: &Path, origin: Option<&Path>) -> Result<Revival, ServiceError> {
    let known = in_force(folder).or_else(|| in_force(origin?));
    backup.with(|connection| {
        let held = keys(connection)?;
        if known.is_none() && origin.is_none() {
            return Ok(Revival::Unchecked(held.len()));
        }
        let gone = &held - known.as_ref().unwrap_or(&BTreeSet::new());
        for ((table, key), value) in KINDS.iter().flat_map(|kind| gone.iter().map(move |value| (kind, value))) {
            connection.execute(&format!("DELETE FROM {table} WHERE {key} = ?"), [value])?;
        }
        Ok(if known.is_some() { Revival::Revoked(gone.len()) } else { Revival::Unknown(gone.len()) })
    })
}

/// Schedules go on from now, since what was due after the backup has probably gone out.
pub(super) fn skip_to_the_present(backup: &Store) -> Result<(), ServiceError> {
    let now = chrono::Utc::now().timestamp_millis();
    for (id, mut record) in
        backup.dashboards::<Record>()?.into_iter().filter(|(_, record)| !record.duties.all.is_empty())
    {
        backup.with(|connection| {
            let shelf = Shelf { connection, dashboard: &id };
            record.duties.all.iter_mut().for_each(|duty| duty.done_until = now);
            for (mut parcel, at) in shelf.in_hand()? {
                parcel.sending.status = chalkline_spec::api::SendingStatus::InDoubt;
                "It had not gone when the backup was taken, and may have since.".clone_into(&mut parcel.sending.detail);
                shelf.repost(&parcel, at)?;
            }
            shelf.save_in_place(&record)
        })?;
    }
    Ok(())
}
