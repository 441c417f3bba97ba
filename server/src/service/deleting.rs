//! Deleting for good: from the database, from the disk and from memory.

use std::collections::BTreeSet;

use chalkline_spec::api::Activity;
use chalkline_spec::wording::counted;
use chalkline_spec::{DashboardId, DatasetId, Entry, document};

use super::{Actor, Service};
use crate::ServiceError;
use crate::store::Shelf;

impl Service {
    /// With every version of its rows, and all that draws on it. No undo brings it back.
    pub async fn delete_dataset(&self, id: &DashboardId, dataset: &DatasetId) -> Result<(), ServiceError> {
        let session = self.session(id)?;
        let (inspector, needed) = (self.inspector(&session).await, self.store.files()?);
        session.change(|change| {
            change.require_idle().and_then(|()| change.require_no_plan())?;
            let name = change.next.stock.source(dataset).ok_or(ServiceError::NotFound("dataset"))?.dataset.name.clone();
            let widgets_before = change.next.record.work.dashboard.widgets.len();
            change.erase(dataset, inspector.catalog())?;
            change.next.record.unfinished = None;
            let widgets = counted(widgets_before - change.next.record.work.dashboard.widgets.len(), "widget");
            let summary = format!("Deleted “{name}” with its files and {widgets}");
            change.say(Entry::DataChanged { summary: self.author(Actor::Person).signed(summary) })
        })?;
        session.catalogs.clear();
        self.remove_unneeded(&needed)
    }

    /// With its data, its conversation, its history and its link.
    pub fn delete_dashboard(&self, id: &DashboardId) -> Result<(), ServiceError> {
        let (session, mut needed) = (self.session(id)?, self.store.files()?);
        self.store.with(|connection| {
            if session.snapshot().record.activity != Activity::Idle {
                return Err(ServiceError::Busy);
            }
            let transaction = connection.transaction()?;
            Shelf { connection: &transaction, dashboard: &session.id }.delete()?;
            Ok(transaction.commit().map(|()| session.close())?)
        })?;
        self.sessions.remove(&session.id);
        needed.extend(session.snapshot().standings().iter().map(|plan| format!("plans/{}", document::file_name(plan))));
        self.remove_unneeded(&needed)
    }

    /// Of the files that were needed before a change.
    pub(super) fn remove_unneeded(&self, before: &BTreeSet<String>) -> Result<(), ServiceError> {
        self.remove(before.difference(&self.store.files()?))?;
        self.store.empty_log()
    }

    /// Clears away what a process that was killed left behind.
    pub(super) fn sweep(&self) -> Result<(), ServiceError> {
        let leftovers = self.folder.leftovers(&self.store.files()?)?;
        if leftovers.is_empty() { Ok(()) } else { self.remove(&leftovers) }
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
