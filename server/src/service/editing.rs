//! Changes made directly, without a plan.

use chalkline_agents::{Inspector, dry_run, filter_misfit, summarise};
use chalkline_datasets::check;
use chalkline_spec::api::{Activity, Actor, Revision};
use chalkline_spec::{Dashboard, DashboardId, Entry, Filter, Operation, Permission, Selection, Widget, WriteKind};

use super::Service;
use crate::ServiceError;
use crate::ports::Authority;

impl Service {
    /// Applies all the operations as one undo step, or none of them.
    pub async fn edit(&self, id: &DashboardId, actor: Actor, operations: &[Operation]) -> Result<(), ServiceError> {
        self.edit_from(id, actor, operations, &[]).await
    }

    /// The same, unless it would wipe out a change that was made to one of these widgets since they were seen.
    pub async fn edit_from(
        &self,
        id: &DashboardId,
        actor: Actor,
        operations: &[Operation],
        seen: &[Widget],
    ) -> Result<(), ServiceError> {
        let session = self.session(id)?;
        let applied = |dashboard: &Dashboard| {
            dry_run(dashboard, operations).map_err(|error| ServiceError::Invalid(error.to_string()))
        };
        let start = session.snapshot();
        let authority = (actor == Actor::Agent).then(|| Authority::of(&start)).transpose()?;
        let dashboard = &start.record.work.dashboard;
        let inspector = self.inspector_at(&session, &start, &dashboard.model).await;
        let tried = try_on_data(dashboard, &applied(dashboard)?, &inspector).await?;
        session.change(|change| {
            authority.map_or(Ok(()), |authority| authority.check(&change.next))?;
            let is_waiting = actor == Actor::Agent && change.next.pending.is_some();
            if is_waiting || change.next.record.activity == Activity::Building {
                return Err(ServiceError::Busy);
            }
            let before = &change.next.record.work.dashboard;
            let is_overwritten = |seen: &&Widget| {
                before
                    .widget(&seen.id)
                    .is_some_and(|now| operations.iter().any(|operation| operation.overwrites(seen, now)))
            };
            if let Some(widget) = seen.iter().find(is_overwritten) {
                return Err(ServiceError::EditConflict(widget.title.clone()));
            }
            let mut withheld = WriteKind::among(operations, before);
            withheld
                .retain(|kind| actor == Actor::Agent && change.next.settings.permission(*kind) != Permission::Allow);
            if !withheld.is_empty() {
                return Err(ServiceError::NotPermitted(withheld));
            }
            let after = applied(before)?;
            if after == *before {
                return Ok(());
            }
            let summary = summarise(operations, before, &after, tried.catalog());
            let author = self.author(actor);
            change.remember(&author, summary.clone(), Vec::new())?;
            change.next.record.work.dashboard = after;
            change.say(Entry::Edited { summary: author.signed(summary) })
        })
    }

    /// Takes back the last edit, or the last request together with its repairs.
    pub fn undo(&self, id: &DashboardId) -> Result<(), ServiceError> {
        self.session(id)?.change(|change| {
            change.require_idle()?;
            change.undo(&self.author(Actor::Person))
        })
    }

    pub fn redo(&self, id: &DashboardId) -> Result<(), ServiceError> {
        self.session(id)?.change(|change| change.require_idle().and_then(|()| change.redo(&self.author(Actor::Person))))
    }

    /// Oldest first. Version N is the dashboard after the first N.
    pub fn history(&self, id: &DashboardId) -> Result<Vec<Revision>, ServiceError> {
        self.session(id)?.history()
    }

    pub fn restore(&self, id: &DashboardId, version: u64) -> Result<(), ServiceError> {
        self.session(id)?
            .change(|change| change.require_idle().and_then(|()| change.restore(&self.author(Actor::Person), version)))
    }
}

/// Refuses an edit that would not work on the data, or would stop something that works now.
async fn try_on_data(before: &Dashboard, after: &Dashboard, old: &Inspector) -> Result<Inspector, ServiceError> {
    let new = old.under(&after.model).await;
    let (was, is) = (old.catalog(), new.catalog());
    let problem =
        is.problems.iter().find(|problem| !was.problems.contains(problem)).map(|problem| problem.message.clone());
    let broken = is.links.iter().filter(|link| !was.links.contains(link)).find_map(|link| link.broken.clone());
    let worked = |filter: &Filter| !before.filters.contains(filter) || filter_misfit(filter, old).is_none();
    let misfit = after.filters.iter().filter(|filter| worked(filter)).find_map(|filter| filter_misfit(filter, &new));
    if let Some(why) = problem.or(broken).or(misfit) {
        return Err(ServiceError::Invalid(why));
    }
    for widget in &after.widgets {
        let query = widget.drawn_query(&Selection::default());
        let was_stopped =
            before.widget(&widget.id).is_some_and(|old| old.query == widget.query) && check(was, &query).is_err();
        if let (false, Err(error)) = (was_stopped, check(is, &query)) {
            return Err(ServiceError::Invalid(format!(
                "“{}” would not work, so nothing was changed. {error}",
                widget.title
            )));
        }
    }
    Ok(new)
}
