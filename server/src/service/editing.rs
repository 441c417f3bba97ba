//! Changes made directly, without a plan.

use chalkline_agents::{Inspector, dry_run, filter_misfit, summarise};
use chalkline_spec::api::Activity;
use chalkline_spec::{Dashboard, DashboardId, Entry, Operation, Selection};
use serde::Deserialize;

use super::Service;
use crate::ServiceError;
use crate::ports::Authority;

/// On whose behalf an edit is made. Only an agent's is locked by Plan mode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Actor {
    #[default]
    Person,
    Agent,
}

impl Service {
    /// Applies all the operations as one undo step, or none of them.
    pub async fn edit(&self, id: &DashboardId, actor: Actor, operations: &[Operation]) -> Result<(), ServiceError> {
        let session = self.session(id)?;
        let applied = |dashboard: &Dashboard| {
            dry_run(dashboard, operations).map_err(|error| ServiceError::Invalid(error.to_string()))
        };
        let start = session.snapshot();
        let authority = (actor == Actor::Agent).then(|| Authority::of(&start)).transpose()?;
        let dashboard = &start.record.work.dashboard;
        try_on_data(dashboard, &applied(dashboard)?, &self.inspector(&session)).await?;
        session.change(|change| {
            authority.map_or(Ok(()), |authority| authority.check(&change.next))?;
            let is_waiting = actor == Actor::Agent && change.next.pending.is_some();
            if is_waiting || change.next.record.activity == Activity::Building {
                return Err(ServiceError::Busy);
            }
            let before = &change.next.record.work.dashboard;
            let after = applied(before)?;
            if after == *before {
                return Ok(());
            }
            let summary = summarise(operations, before, &after);
            change.remember(summary.clone())?;
            change.next.record.work.dashboard = after;
            change.say(Entry::Edited { summary })
        })
    }

    /// Takes back the last edit, or the last request together with its repairs.
    pub fn undo(&self, id: &DashboardId) -> Result<(), ServiceError> {
        self.session(id)?.change(|change| {
            change.require_idle()?;
            change.undo()
        })
    }
}

async fn try_on_data(before: &Dashboard, after: &Dashboard, inspector: &Inspector) -> Result<(), ServiceError> {
    for widget in after.widgets.iter().filter(|widget| !before.widgets.contains(widget)) {
        inspector.query(&widget.drawn_query(&Selection::default())).await?;
    }
    let mut new_filters = after.filters.iter().filter(|filter| !before.filters.contains(filter));
    new_filters
        .find_map(|filter| filter_misfit(filter, inspector))
        .map_or(Ok(()), |why| Err(ServiceError::Invalid(why)))
}
