//! Runs a plan's downloads, then plans the words that waited for them.

use std::sync::Arc;

use chalkline_agents::Master;
use chalkline_spec::api::Activity;
use chalkline_spec::wording::listed;
use chalkline_spec::{Entry, Fetch, Outcome, Plan, Report};

use super::requests::situation;
use super::running::offer_or_decline;
use super::{Arrival, Service};
use crate::ports::Authority;
use crate::session::Session;
use crate::{ServiceError, fetch};

impl Service {
    pub(super) async fn fetch(
        &self,
        session: &Arc<Session>,
        plan: &Plan,
        authority: Authority,
    ) -> Result<(), ServiceError> {
        let steps = plan.steps.iter().map(|step| step.title.clone()).collect();
        session.change(|change| change.say(Entry::PassStarted { steps }))?;
        for (one, done) in plan.fetches().zip(1..) {
            if let Err(error) = self.fetch_one(session, one, authority).await {
                let summary = format!("{} was not added. {error}", one.file);
                return session.change(|change| change.finish(Report::plain(Outcome::Stopped, summary)));
            }
            session.change(|change| change.say(Entry::StepDone { done }))?;
        }
        self.find_relationships(session).await?;
        let snapshot = session.snapshot();
        let (dashboard, inspector) = (&snapshot.record.work.dashboard, self.inspector(session).await);
        let master = Master { planner: &*self.planner(session), inspector: &inspector };
        let has_new_rows = !dashboard.widgets.is_empty() && plan.fetches().any(|one| one.replaces.is_some());
        let ending = if has_new_rows { Some(master.review_again(dashboard, &**session).await?) } else { None };
        session.change(|change| {
            ending.iter().for_each(|ending| change.next.record.work.note_review(ending, inspector.catalog()));
            let fetched = format!("Fetched {}.", listed(plan.fetches().map(|one| &one.file), "and"));
            change.finish(ending.map_or_else(|| Report::plain(Outcome::Done, fetched), |ending| ending.report))?;
            change.next.record.activity = if plan.deferred.is_empty() { Activity::Idle } else { Activity::Planning };
            Ok(())
        })?;
        if plan.deferred.is_empty() {
            return Ok(());
        }
        // The approval covered the download alone, so this waits in either mode.
        let next = master.resume(plan, &situation(&snapshot, None)).await?;
        session.change(|change| offer_or_decline(change, next))
    }

    async fn fetch_one(&self, session: &Arc<Session>, one: &Fetch, authority: Authority) -> Result<(), ServiceError> {
        let (snapshot, download) = (session.snapshot(), self.upload_file()?);
        authority.check(&snapshot)?;
        let outcome = fetch::download(&one.url, download.path(), &snapshot.settings).await;
        outcome.map_err(|error| ServiceError::UnreadableFile(format!("{error} {}", error.remedy())))?;
        let file = Arrival { path: download.path(), name: &one.file };
        let Some(dataset) = &one.replaces else {
            return self.add_file(session, file, false, Some(authority)).await.map(drop);
        };
        let update = self.replacement(session, dataset, file).await?;
        self.swap_rows(session, update, Some(authority)).await.map(drop)
    }
}
