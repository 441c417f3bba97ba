//! Reviews on demand, and a person's answer to their findings.

use std::sync::Arc;

use chalkline_agents::{Master, Stated, dry_run};
use chalkline_spec::api::{Activity, KeepRequest};
use chalkline_spec::{DashboardId, Entry, Finding, Operation, Placement, Review, WidgetPatch, wording};

use super::Service;
use super::jobs::{Job, spawn};
use crate::ServiceError;
use crate::session::{Session, Snapshot};

impl Service {
    /// Has the dashboard reviewed as it is, in either mode. Any repairs wait as a plan, unless one is waiting already.
    ///
    /// A fact about the data is no failure if it is `accepted`, or if an earlier run stated it.
    pub fn review(&self, id: &DashboardId, accepted: &[String]) -> Result<Job, ServiceError> {
        let session = self.session(id)?;
        let start = session.change(|change| {
            change.require_idle()?;
            if change.next.record.work.dashboard.widgets.is_empty() {
                return Err(ServiceError::Invalid("There is nothing to review. Add a widget first.".to_owned()));
            }
            self.sponsor(change, false);
            change.next.record.activity = Activity::Planning;
            Ok(change.next.clone())
        })?;
        let (service, accepted) = (self.clone(), accepted.to_vec());
        Ok(spawn(session.clone(), async move { service.audit(&session, &start, &accepted).await }))
    }

    pub(super) async fn audit(
        &self,
        session: &Arc<Session>,
        start: &Snapshot,
        accepted: &[String],
    ) -> Result<(), ServiceError> {
        let findings =
            reviews(session)?.into_iter().flat_map(|review| review.findings).filter(Finding::is_remark).collect();
        let stated = Stated { findings, sentences: accepted.to_vec() };
        let dashboard = &start.record.work.dashboard;
        let inspector = self.inspector_at(session, start, &dashboard.model).await;
        let master = Master { planner: &*self.planner(session), inspector: &inspector };
        let ending = master.audit(dashboard, &stated, start.pending.is_none(), &**session).await?;
        session.change(|change| {
            change.next.record.work.note_review(&ending, inspector.catalog());
            change.finish(ending.report)?;
            ending.amendment.map_or(Ok(()), |repairs| change.offer(repairs))
        })
    }

    /// Takes some findings as the person's own choice, drops any repair that waits, and has the dashboard reviewed again.
    pub fn keep(&self, id: &DashboardId, request: KeepRequest) -> Result<Job, ServiceError> {
        let KeepRequest { kept, restore } = request;
        self.session(id)?.change(|change| {
            change.require_idle()?;
            let built = change.next.record.work.dashboard.clone();
            let titles = kept.iter().map(|one| built.widget(&one.widget).filter(|_| one.fault.is_a_choice()));
            let titles: Option<Vec<String>> = titles.map(|widget| Some(format!("“{}”", widget?.title))).collect();
            let mut titles = titles.filter(|titles| !titles.is_empty()).ok_or_else(|| {
                let why = "Only a matter of choice on a widget that is there can be kept. Repair or remove the rest.";
                ServiceError::Invalid(why.to_owned())
            })?;
            titles.dedup();
            let mut operations = Vec::new();
            for earlier in restore {
                let now = built.widget(&earlier.id).filter(|now| now.means_the_same(&earlier)).ok_or_else(|| {
                    ServiceError::Invalid(format!(
                        "“{}” has changed since that repair. Say how it should be.",
                        earlier.title
                    ))
                })?;
                let patch = Box::new(WidgetPatch::between(now, &earlier));
                operations.push(Operation::UpdateWidget { id: earlier.id.clone(), patch });
                operations.push(Operation::Arrange {
                    placements: vec![Placement { id: earlier.id, layout: earlier.layout }],
                });
            }
            if let Some(repair) = change.next.pending.clone().filter(|plan| plan.amendment) {
                change.abandon(repair.version)?;
            }
            let summary = format!("Kept {} as you chose", wording::listed(titles, "and"));
            change.remember(&self.author(super::Actor::Person), summary.clone(), Vec::new())?;
            let work = &mut change.next.record.work;
            work.dashboard = dry_run(&built, &operations).map_err(|error| ServiceError::Invalid(error.to_string()))?;
            work.kept.retain(|earlier| !kept.contains(earlier));
            work.kept.extend(kept);
            change.say(Entry::Edited { summary })
        })?;
        self.review(id, &[])
    }
}

pub(super) fn reviews(session: &Session) -> Result<Vec<Review>, ServiceError> {
    let entries = session.events_after(0)?.into_iter().map(|event| event.entry);
    Ok(entries.filter_map(|entry| if let Entry::Review(review) = entry { Some(review) } else { None }).collect())
}
