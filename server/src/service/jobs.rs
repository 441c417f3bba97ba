//! Work that goes on after the call that began it, and how it is stopped.

use std::sync::Arc;

use chalkline_spec::DashboardId;
use chalkline_spec::api::Activity;
use tokio::task::JoinHandle;

use super::Service;
use crate::ServiceError;
use crate::session::Session;

/// Work that has begun. It goes on whether or not anyone waits for it.
pub struct Job(JoinHandle<()>);

impl Job {
    pub async fn finished(self) {
        if self.0.await.is_err() {
            tracing::error!("a request ended without a report");
        }
    }
}

impl Service {
    /// Ends the work in hand. No commit follows this one, so a step is either whole or not there.
    pub fn stop(&self, id: &DashboardId) -> Result<(), ServiceError> {
        self.session(id)?.change(|change| {
            change.next.stop_count += u64::from(change.next.record.activity != Activity::Idle);
            Ok(())
        })
    }

    /// Ends the event streams, which would otherwise keep a server from ever stopping.
    pub(crate) fn begin_closing(&self) {
        self.is_closing.send_replace(true);
    }

    pub(crate) async fn closing(&self) {
        self.is_closing.subscribe().wait_for(|is_closing| *is_closing).await.ok();
    }

    /// Waits until no dashboard has work in hand.
    pub(crate) async fn idle(&self) {
        for session in self.live_sessions() {
            session.watch().wait_for(|snapshot| snapshot.record.activity == Activity::Idle).await.ok();
            drop(session.round.lock().await);
        }
    }
}

/// However the work ends, the session hears of it and is free again.
pub(super) fn spawn(
    session: Arc<Session>,
    work: impl Future<Output = Result<(), ServiceError>> + Send + 'static,
) -> Job {
    let (mut changes, stop_count) = (session.watch(), session.snapshot().stop_count);
    Job(tokio::spawn(async move {
        let mut task = tokio::spawn(work);
        let stopped = async { changes.wait_for(|snapshot| snapshot.stop_count != stop_count).await.map(drop) };
        let ending = tokio::select! {
            ending = &mut task => ending,
            Ok(()) = stopped => {
                task.abort();
                task.await
            }
        };
        match ending {
            Ok(Ok(())) => {}
            Ok(Err(error)) => session.give_up(&error.to_string()),
            Err(error) if error.is_panic() => {
                session.give_up("Chalkline met a fault of its own on this request; try other words.")
            }
            // With no press of Stop the process is ending, and the next one says so.
            Err(_) if session.snapshot().stop_count == stop_count => {}
            Err(_) => session.give_up(&ServiceError::Stopped.to_string()),
        }
    }))
}
