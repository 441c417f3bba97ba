//! The clock's rounds: what is due is refreshed, then watched, then sent.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use chalkline_agents::{Master, Silence};
use chalkline_spec::api::Activity;
use chalkline_spec::wording::{counted, lowered};
use chalkline_spec::{Entry, Finding, Review};
use chrono::{DateTime, Utc};
use futures::future::join_all;

use super::Service;
use super::scheduling::describe;
use crate::ServiceError;
use crate::outbox::{Parcel, Purpose};
use crate::routines::clock::{Clock, Due};
use crate::routines::{Duty, Round};
use crate::session::{Change, Record, Session};

const MOST_FAILURES_QUOTED: usize = 3;
const TICK: Duration = Duration::from_millis(500);

impl Service {
    /// Until the service closes. A slow dashboard holds up no other.
    pub(crate) async fn keep_time(self) {
        while tokio::time::timeout(TICK, self.closing()).await.is_err() {
            let service = self.clone();
            tokio::spawn(async move { service.attend(Utc::now()).await });
        }
    }

    /// One round, as if it were `now`. A dashboard whose last round goes on is passed over.
    pub async fn attend(&self, now: DateTime<Utc>) {
        let era = self.store.era() + 1;
        if self.attended_era.swap(era, Ordering::SeqCst) != era
            && let Err(error) = self.load_routines()
        {
            tracing::error!(%error, "could not load the routines");
        }
        let round = async |session: Arc<Session>| {
            let Ok(mut round) = session.round.try_lock() else { return };
            if let Err(error) = self.attend_to(&session, &mut round, now.timestamp_millis()).await {
                tracing::error!(code = error.code(), "a round of routines failed");
            }
        };
        let busy = self.live_sessions().into_iter().filter(|session| !session.snapshot().record.duties.all.is_empty());
        join_all(busy.map(round)).await;
    }

    fn load_routines(&self) -> Result<(), ServiceError> {
        let all = self.store.dashboards::<Record>()?.into_iter().filter(|(_, record)| !record.duties.all.is_empty());
        all.map(|(id, _)| self.session(&id).map(drop)).fold(Ok(()), Result::and)
    }

    async fn attend_to(&self, session: &Arc<Session>, round: &mut Round, now: i64) -> Result<(), ServiceError> {
        // A half-built dashboard is neither refreshed nor sent.
        if session.snapshot().record.activity == Activity::Building {
            return Ok(());
        }
        let duties = || session.snapshot().record.duties.all.clone();
        if duties().iter().any(|duty| duty.done_until > now + 1000) {
            // The clock was put back, perhaps from years ahead. The outbox knows which times have had their turn.
            session.change_quietly(|change| {
                change.next.record.duties.all.iter_mut().for_each(|duty| duty.done_until = duty.done_until.min(now));
                Ok(())
            })?;
        }
        for duty in duties() {
            self.follow_up(session, round, &duty, now).await?;
        }
        for duty in duties() {
            self.watch(session, round, &duty, now).await?;
            self.post_if_due(session, &duty, now)?;
        }
        self.dispatch(session, now).await
    }

    /// Runs the reviewers with no word in the conversation, unless they have seen everything as it is. Rows in a database
    /// can have changed unseen. Gives what fails.
    pub(super) async fn failures(&self, session: &Arc<Session>) -> Result<Vec<Finding>, ServiceError> {
        // Nothing is sent on the strength of a slice, and nobody waits at a screen.
        self.finish_checks(session).await?;
        let (start, unhurried) = (session.snapshot(), Self { defers_long_checks: false, ..self.clone() });
        let (work, inspector) =
            (&start.record.work, unhurried.inspector_at(session, &start, &start.record.work.dashboard.model).await);
        let failed = |review: Option<&Review>| review.into_iter().flat_map(Review::failures).cloned().collect();
        let is_there = |finding: &Finding| finding.widget.as_ref().is_none_or(|id| work.dashboard.widget(id).is_some());
        let is_seen = work.still_reviewed(inspector.catalog()).len() == work.dashboard.widgets.len()
            && work
                .review
                .iter()
                .flat_map(Review::failures)
                .all(|finding| finding.widget.is_some() && is_there(finding));
        if work.dashboard.widgets.is_empty() {
            return Ok(Vec::new());
        } else if is_seen && inspector.datasets().iter().all(|dataset| !dataset.live) {
            return Ok(failed(work.review.as_ref()));
        }
        let master = Master { planner: &chalkline_agents::BuiltInPlanner, inspector: &inspector };
        let ending = master.review_again(&work.dashboard, &Silence).await?;
        session.change_quietly(|change| {
            if Arc::ptr_eq(&change.next.stock, &start.stock) && change.next.record.work.dashboard == work.dashboard {
                change.next.record.work.note_review(&ending, inspector.catalog());
            }
            Ok(())
        })?;
        Ok(failed(ending.review.as_ref().map(|(review, _)| review)))
    }

    /// Marks a routine as not working, and tells its owner, unless they have been told just that.
    pub(super) fn report_trouble(
        &self,
        change: &mut Change,
        duty: &Duty,
        [what, why]: [&str; 2],
        owner: Option<String>,
        now: i64,
    ) -> Result<(), ServiceError> {
        let mut is_news = false;
        change
            .next
            .record
            .duties
            .amend(duty, |duty| is_news = duty.trouble.replace(why.to_owned()).as_deref() != Some(why));
        if !is_news {
            return Ok(());
        }
        change.say(Entry::DataChanged { summary: format!("{what}. {why}") })?;
        let Some(address) = owner else { return Ok(()) };
        let subject = format!("{}: {}", change.next.record.work.dashboard.title, lowered(what));
        let notice = Parcel {
            lines: vec![why.to_owned(), format!("It is this: {}.", describe(&duty.routine, &change.next))],
            ..Parcel::new(&duty.id, Purpose::Notice, address, subject, now)
        };
        change.shelf.post(&notice).map(drop)
    }

    /// Where a routine's owner is emailed, if they can be. One who has lost their access is told nothing more.
    pub(super) fn owners_address(&self, session: &Session, duty: &Duty) -> Option<String> {
        self.server_settings().ok()?.mail?;
        self.address_of(duty.owner.as_deref().filter(|_| self.as_owner(&session.id, duty).is_ok()))
    }
}

pub(super) fn due(duty: &Duty, now: i64) -> Option<Due> {
    Clock::of(&duty.schedule()?).ok()?.due(duty.done_until, now)
}

/// "2 checks failed.", and why the first few did.
pub(super) fn in_brief(failures: &[Finding]) -> String {
    let mut quoted: Vec<&str> = failures.iter().map(|finding| &*finding.message).collect();
    quoted.dedup();
    quoted.truncate(MOST_FAILURES_QUOTED);
    format!("{} failed. {}", counted(failures.len(), "check"), quoted.join(" "))
}
