//! The queries and plans of another program.

use chalkline_agents::{Definitions, Master, Numbers, Proposal, ProposedPlanner, Queried, preview, run_query};
use chalkline_spec::{DashboardId, Plan};

use super::Service;
use super::jobs::{Job, spawn};
use super::requests::{accepted, situation};
use super::running::offer_or_decline;
use crate::ServiceError;

impl Service {
    /// On the data as it is built or, if it names what only the waiting plan defines, as that plan makes it.
    pub async fn query_as_worded(
        &self,
        id: &DashboardId,
        numbers: &Numbers,
        definitions: Option<&Definitions>,
        most_rows: u32,
    ) -> Result<Queried, ServiceError> {
        let session = self.session(id)?;
        let (snapshot, inspector) = (session.snapshot(), self.inspector(&session).await);
        let built = &snapshot.record.work.dashboard;
        let planned = snapshot.pending.as_ref().map(|plan| preview(plan, built, &snapshot.stock.datasets()).dashboard);
        let queried = match (run_query(numbers, definitions, most_rows, built, &inspector).await, planned) {
            (Err(_), Some(planned)) if planned.model != built.model => {
                run_query(numbers, definitions, most_rows, &planned, &inspector).await.map(|mut queried| {
                    queried.notes.push("It uses the definitions of the waiting plan.".to_owned());
                    queried
                })
            }
            (queried, _) => queried,
        };
        queried.map_err(ServiceError::Invalid)
    }

    /// In either mode it only ever waits for a person. If a plan is waiting already, this is its next version.
    pub fn propose(&self, id: &DashboardId, request: &str, proposal: Proposal) -> Result<Job, ServiceError> {
        let (session, request) = (self.session(id)?, accepted(request)?);
        if request.is_empty() {
            return Err(ServiceError::Invalid("The request is empty. Say what the plan is for.".to_owned()));
        }
        let start = session.change(|change| self.begin(change, &format!("From another program: {request}")))?;
        let (service, mends_unmet) = (self.clone(), proposal.mends_unmet);
        Ok(spawn(session.clone(), async move {
            let inspector = service.inspector_at(&session, &start, &start.record.work.dashboard.model).await;
            let (master, situation) =
                (Master { planner: &ProposedPlanner(proposal), inspector: &inspector }, situation(&start, None));
            match &start.pending {
                Some(earlier) => {
                    let unmet = if mends_unmet { Vec::new() } else { earlier.unmet.clone() };
                    let plan = master.revise(&Plan { unmet, ..(**earlier).clone() }, &request, &situation).await?;
                    session.change(|change| change.offer(plan))
                }
                None => {
                    let plan = master.plan(&request, &situation).await?;
                    session.change(|change| offer_or_decline(change, plan))
                }
            }
        }))
    }
}
