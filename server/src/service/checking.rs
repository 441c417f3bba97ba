//! The checks on long tables that go on after a run has ended. Each widget's mark follows as its check ends.

use std::sync::Arc;

use chalkline_agents::{finish_check, next_pending};
use chalkline_spec::Entry;
use chalkline_spec::api::Activity;

use super::{Credential, Service};
use crate::ServiceError;
use crate::session::{Session, Snapshot};

impl Service {
    /// Reviewers then leave tables too long to wait for until a run has ended. Without this they go through them at once.
    pub fn with_background_checks(self) -> Self {
        Self { defers_long_checks: true, ..self }
    }

    /// Starts on any pending checks, unless that is in hand. So they go on after a restart, and after an undo.
    pub(super) fn resume_checks(&self, session: &Arc<Session>) {
        if can_go_on(&session.snapshot()) && session.checking.try_lock().is_ok() {
            let (service, session) = (self.clone(), session.clone());
            tokio::spawn(async move {
                if let Err(error) = service.finish_checks(&session).await {
                    tracing::warn!(%error, "could not finish the checks");
                }
            });
        }
    }

    pub(super) async fn finish_checks(&self, session: &Arc<Session>) -> Result<(), ServiceError> {
        // The reviewers see all the rows, whoever is looking.
        let (service, _alone) = (self.admit(Credential::Local)?, session.checking.lock().await);
        let mut changes = session.watch();
        loop {
            let start = session.snapshot();
            let work = &start.record.work;
            let Some(review) = work.review.as_ref().filter(|_| can_go_on(&start)) else { return Ok(()) };
            let inspector = service.inspector_at(session, &start, &work.dashboard.model).await;
            let as_reviewed = work.still_reviewed(inspector.catalog());
            let Some(pending) = next_pending(review, &as_reviewed) else { return Ok(()) };
            let is_overtaken = |now: &Snapshot| now.record.work.review.as_ref() != Some(review) || now.is_closed;
            let finished = tokio::select! {
                finished = finish_check(review, pending, &work.dashboard, &inspector) => finished,
                _ = async { changes.wait_for(|now| is_overtaken(now)).await.map(drop) } => continue,
                () = self.closing() => return Ok(()),
            };
            session.change_quietly(|change| {
                if is_overtaken(&change.next) || !Arc::ptr_eq(&change.next.stock, &start.stock) {
                    return Ok(());
                }
                change.next.record.work.review = Some(finished.clone());
                let is_last = next_pending(&finished, &as_reviewed).is_none();
                let is_idle = change.next.record.activity == Activity::Idle;
                if is_last && is_idle { change.say(Entry::Review(finished)) } else { Ok(()) }
            })?;
        }
    }
}

/// A run in hand is about to be reviewed anyway.
fn can_go_on(snapshot: &Snapshot) -> bool {
    let mut findings = snapshot.record.work.review.iter().flat_map(|review| &review.findings);
    !snapshot.is_closed && snapshot.record.activity != Activity::Building && findings.any(|finding| finding.is_pending)
}
