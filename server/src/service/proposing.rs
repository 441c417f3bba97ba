//! Plans that another program proposes.

use chalkline_agents::{Master, Proposal, ProposedPlanner};
use chalkline_spec::DashboardId;

use super::Service;
use super::jobs::{Job, spawn};
use super::requests::{accepted, situation};
use super::running::offer_or_decline;
use crate::ServiceError;

impl Service {
    /// In either mode it only ever waits for a person. If a plan is waiting already, this is its next version.
    pub fn propose(&self, id: &DashboardId, request: &str, proposal: Proposal) -> Result<Job, ServiceError> {
        let (session, request) = (self.session(id)?, accepted(request)?);
        if request.is_empty() {
            return Err(ServiceError::Invalid("The request is empty. Say what the plan is for.".to_owned()));
        }
        let start = session.change(|change| self.begin(change, &format!("From another program: {request}")))?;
        let service = self.clone();
        Ok(spawn(session.clone(), async move {
            let inspector = service.inspector_at(&session, &start, &start.record.work.dashboard.model).await;
            let (master, situation) =
                (Master { planner: &ProposedPlanner(proposal), inspector: &inspector }, situation(&start, None));
            match &start.pending {
                Some(earlier) => {
                    let plan = master.revise(earlier, &request, &situation).await?;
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
