//! Deleting for good: from the database, from the disk and from memory.

use std::collections::BTreeSet;

use chalkline_spec::api::Activity;
use chalkline_spec::wording::counted;
use chalkline_spec::{DashboardId, DatasetId, Entry, document};

use super::{Actor, Service};
use crate::ServiceError;
use crate::session::Change;
use crate::store::{Shelf, data_files};

impl Service {
    /// With every version of its rows, and all that draws on it. No undo brings it back.
    pub async fn delete_dataset(&self, id: &DashboardId, dataset: &DatasetId) -> Result<(), ServiceError> {
        let session = self.session(id)?;
        let (inspector, needed) = (self.inspector(&session).await, self.store.files()?);
        let erase = |change: &mut Change| {
            change.require_idle().and_then(|()| change.require_no_plan())?;
            change.shelf.claim_files()?;
            let name = change.next.stock.source(dataset).ok_or(ServiceError::NotFound("dataset"))?.dataset.name.clone();
            let widgets_before = change.next.record.work.dashboard.widgets.len();
            change.erase(dataset, inspector.catalog())?;
            change.next.record.unfinished = None;
            let widgets = counted(widgets_before - change.next.record.work.dashboard.widgets.len(), "widget");
            let summary = format!("Deleted “{name}” with its files and {widgets}");
            let author = self.author(Actor::Person);
            change.note(&author, summary.clone())?;
            change.say(Entry::DataChanged { summary: author.signed(summary) })
        };
        self.store.even_if_full(|| session.change(erase))?;
        session.catalogs.clear();
        self.remove_unneeded(&needed)
    }

    /// With its data, its conversation, its history and its link.
    pub fn delete_dashboard(&self, id: &DashboardId) -> Result<(), ServiceError> {
        let (session, mut needed) = (self.session(id)?, self.store.files()?);
        let delete = || {
            self.store.with(|connection| {
                if session.snapshot().record.activity != Activity::Idle {
                    return Err(ServiceError::Busy);
                }
                let transaction = connection.transaction()?;
                Shelf { connection: &transaction, dashboard: &session.id }.delete()?;
                Ok(transaction.commit().map(|()| session.close())?)
            })
        };
        match self.store.even_if_full(delete) {
            // The reserve was not enough, so the files go first and their space is used.
            Err(ServiceError::Storage(_)) => {
                self.remove(&self.store.files_only_of(&session.id)?)?;
                self.store.even_if_full(delete).or_else(|_| self.store.without_wiping(delete))?;
            }
            outcome => outcome?,
        }
        self.sessions.remove(&session.id);
        needed
            .extend(session.snapshot().plan_states().iter().map(|plan| format!("plans/{}", document::file_name(plan))));
        self.remove_unneeded(&needed)
    }

    /// Of the files that were needed before a change.
    pub(super) fn remove_unneeded(&self, before: &BTreeSet<String>) -> Result<(), ServiceError> {
        self.remove(before.difference(&self.store.files()?))?;
        // The deletion stands, whatever becomes of these.
        if let Err(error) = self.store.release(before).and_then(|()| self.store.empty_log()) {
            tracing::warn!(%error, "could not tidy the database");
        }
        self.store.refill_reserve();
        Ok(())
    }

    /// Clears away what a process that was killed left behind: only files that this very database had claimed.
    pub(super) fn sweep(&self) -> Result<(), ServiceError> {
        let (needed, claims) = (self.store.files()?, self.store.claims()?);
        let (mut leftovers, strangers): (Vec<String>, Vec<String>) = (data_files(self.folder.path())?.into_iter())
            .filter(|file| !needed.contains(file))
            .partition(|file| claims.iter().any(|prefix| file.starts_with(prefix)));
        if !strangers.is_empty() && !self.store.has_dashboards()? {
            return Err(ServiceError::NoDatabase(self.folder.path().to_owned()));
        } else if !strangers.is_empty() {
            tracing::warn!(files = strangers.len(), "the database does not know some data files, which are left alone");
        }
        leftovers.extend(self.folder.unfinished()?);
        if !leftovers.is_empty() {
            self.remove(&leftovers)?;
        }
        // A claim that stays, as on a full disk, is looked at again next time.
        let _ = self.store.release(&claims);
        Ok(())
    }

    /// The files go after their traces, so that a sweep finds any deletion that was cut short.
    fn remove<'a>(&self, files: impl IntoIterator<Item = &'a String>) -> Result<(), ServiceError> {
        let in_use: Vec<_> = self.live_sessions().iter().flat_map(|session| session.catalogs.kept()).collect();
        tokio::task::block_in_place(|| {
            self.engine.forget_traces(&in_use)?;
            self.folder.remove(files)?;
            Ok(self.engine.forget_unused_logins()?)
        })
    }
}
