//! One dashboard's outbox, which is also its log.

use chalkline_spec::RoutineId;
use chalkline_spec::api::{Sending, SendingStatus};
use rusqlite::params;

use super::{Shelf, decode, encode};
use crate::ServiceError;
use crate::outbox::{Parcel, Purpose};

/// For each routine.
const MOST_KEPT: u32 = 500;

impl Shelf<'_> {
    /// Gives its id, unless it is for a scheduled time that has had its turn.
    pub fn post(&self, parcel: &Parcel) -> Result<Option<i64>, ServiceError> {
        let Sending { routine, due_at, recipient, at, .. } = &parcel.sending;
        let occasion = (parcel.purpose == Purpose::Scheduled).then(|| format!("{due_at} {recipient}"));
        let sql =
            "INSERT OR IGNORE INTO sendings (dashboard, routine, occasion, next_at, document) VALUES (?, ?, ?, ?, ?)";
        let is_new =
            self.connection.execute(sql, params![self.dashboard.0, routine.0, occasion, at, encode(parcel)?])? > 0;
        let id = self.connection.last_insert_rowid();
        let sql = "DELETE FROM sendings WHERE next_at IS NULL AND id IN
                   (SELECT id FROM sendings WHERE dashboard = ? AND routine = ? ORDER BY id DESC LIMIT -1 OFFSET ?)";
        self.connection.execute(sql, params![self.dashboard.0, routine.0, MOST_KEPT])?;
        Ok(is_new.then_some(id))
    }

    /// `next_at` is when one that waits is tried.
    pub fn repost(&self, parcel: &Parcel, next_at: i64) -> Result<(), ServiceError> {
        let next_at =
            matches!(parcel.sending.status, SendingStatus::Waiting | SendingStatus::Sending).then_some(next_at);
        let sql = "UPDATE sendings SET next_at = ?, document = ? WHERE id = ?";
        Ok(self.connection.execute(sql, params![next_at, encode(parcel)?, parcel.sending.id]).map(drop)?)
    }

    /// Those that have not ended, oldest first, each with when it is next tried.
    pub fn in_hand(&self) -> Result<Vec<(Parcel, i64)>, ServiceError> {
        self.parcels("AND next_at IS NOT NULL ORDER BY id")
    }

    /// Newest first.
    pub fn log(&self) -> Result<Vec<Parcel>, ServiceError> {
        Ok(self.parcels("ORDER BY id DESC")?.into_iter().map(|(parcel, _)| parcel).collect())
    }

    /// Ends those of [`Self::in_hand`] that wait, and are one routine's own.
    pub fn withdraw(&self, in_hand: Vec<(Parcel, i64)>, routine: &RoutineId, why: &str) -> Result<(), ServiceError> {
        let is_its = |parcel: &Parcel| {
            parcel.purpose != Purpose::Notice
                && parcel.sending.routine == *routine
                && parcel.sending.status == SendingStatus::Waiting
        };
        in_hand.into_iter().filter(|(parcel, _)| is_its(parcel)).try_for_each(|(mut parcel, at)| {
            (parcel.sending.status, parcel.sending.detail) = (SendingStatus::Failed, why.to_owned());
            self.repost(&parcel, at)
        })
    }

    fn parcels(&self, rest: &str) -> Result<Vec<(Parcel, i64)>, ServiceError> {
        let sql = format!("SELECT id, next_at, document FROM sendings WHERE dashboard = ? {rest}");
        let mut statement = self.connection.prepare_cached(&sql)?;
        let rows = statement.query_and_then([&self.dashboard.0], |row| {
            let mut parcel: Parcel = decode(&row.get::<_, String>(2)?)?;
            parcel.sending.id = row.get(0)?;
            Ok((parcel, row.get::<_, Option<i64>>(1)?.unwrap_or_default()))
        })?;
        rows.collect()
    }
}
