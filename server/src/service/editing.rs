//! Changes made directly, without a plan.

use chalkline_agents::{Inspector, dry_run, filter_misfit, follow_meanings, summarise};
use chalkline_datasets::check;
use chalkline_spec::api::{Activity, Actor, EditRequest};
use chalkline_spec::{
    ApplyError, BlockKind, Correction, Dashboard, DashboardId, Definition, Entry, Filter, Model, Operation, Permission,
    Selection, WriteKind,
};

use super::Service;
use super::jobs::spawn;
use crate::merge::merged;
use crate::ports::Authority;
use crate::{ServiceError, blocks};

impl Service {
    /// Applies all the operations as one undo step, or none of them.
    pub async fn edit(&self, id: &DashboardId, actor: Actor, operations: &[Operation]) -> Result<(), ServiceError> {
        self.edit_from(id, actor, &EditRequest { operations: operations.to_vec(), ..EditRequest::default() }).await
    }

    /// The same, unless it would wipe out a change that was made since its author saw the dashboard.
    pub async fn edit_from(&self, id: &DashboardId, actor: Actor, request: &EditRequest) -> Result<(), ServiceError> {
        let session = self.session(id)?;
        let applied = |dashboard: &Dashboard| {
            let operations = up_to_date(request, dashboard)?;
            let after = dry_run(dashboard, &operations).map_err(|error| ServiceError::Invalid(error.to_string()))?;
            Ok::<_, ServiceError>((operations, after))
        };
        let start = session.snapshot();
        let authority = (actor == Actor::Agent).then(|| Authority::of(&start)).transpose()?;
        let dashboard = &start.record.work.dashboard;
        let inspector = self.inspector_at(&session, &start, &dashboard.model).await;
        let (_, edited) = applied(dashboard)?;
        let tried = try_on_data(dashboard, &edited, &inspector).await?;
        let mut followed = edited.clone();
        if edited.model != dashboard.model {
            let catalog = self.adapt(&mut followed, inspector.catalog(), &start.stock).await;
            follow_meanings(&mut followed, inspector.catalog(), &catalog);
        }
        let is_about_meaning = |correction: &Correction| {
            let Correction { nature, units_in, totals, separator, spellings, .. } = correction;
            let is_said = nature.is_some()
                || units_in.is_some()
                || totals.is_some()
                || separator.is_some()
                || spellings.is_some();
            is_said && !dashboard.model.corrections().any(|earlier| earlier == correction)
        };
        let is_fresh = |plan| blocks::of(plan, &start).iter().all(|block| block.kind != BlockKind::Stale);
        let replans =
            edited.model.corrections().any(is_about_meaning) && start.pending.as_deref().is_some_and(is_fresh);
        session.change(|change| {
            authority.map_or(Ok(()), |authority| authority.check(&change.next))?;
            let is_waiting = actor == Actor::Agent && change.next.pending.is_some();
            if is_waiting || change.next.record.activity == Activity::Building {
                return Err(ServiceError::Busy);
            }
            let before = &change.next.record.work.dashboard;
            let (operations, mut after) = applied(before)?;
            let mut withheld = WriteKind::among(&operations, before);
            withheld
                .retain(|kind| actor == Actor::Agent && change.next.settings.permission(*kind) != Permission::Allow);
            if !withheld.is_empty() {
                return Err(ServiceError::NotPermitted(withheld));
            }

            if after == *before {
                return Ok(());
            }
            let summary = summarise(&operations, before, &after, tried.catalog());
            after.note_chosen_formats(before, tried.catalog());
            if after == edited {
                after = followed;
            } else if after.model != before.model {
                after.follow_formats(inspector.catalog(), tried.catalog());
            }
            let author = self.author(actor);
            change.remember(&author, summary.clone(), Vec::new())?;
            change.next.record.work.dashboard = after;
            change.say(Entry::Edited { summary: author.signed(summary) })
        })?;
        if replans {
            let (service, waiting) = (self.clone(), session.clone());
            spawn(session, async move { service.plan_again(&waiting).await });
        }
        Ok(())
    }
}

/// The request's operations, with whatever others have changed since in the definitions that they replace.
fn up_to_date(request: &EditRequest, now: &Dashboard) -> Result<Vec<Operation>, ServiceError> {
    let EditRequest { operations, seen, seen_title, seen_model } = request;
    let conflict = |name: &str| ServiceError::EditConflict(name.to_owned());
    let revised = |operation: &Operation| {
        let overwritten =
            seen.iter().find(|seen| now.widget(&seen.id).is_some_and(|now| operation.overwrites(seen, now)));
        match (operation, seen_model) {
            _ if let Some(widget) = overwritten => Err(conflict(&widget.title)),
            (Operation::SetTitle { title }, _)
                if seen_title.as_ref().is_some_and(|seen| ![seen, title].contains(&&now.title)) =>
            {
                Err(conflict(&now.title))
            }
            (Operation::Define { definition }, Some(seen)) => {
                let definition =
                    merged_definition(definition, seen, &now.model).ok_or_else(|| conflict(&name_of(definition)))?;
                Ok(Operation::Define { definition: Box::new(definition) })
            }
            (Operation::Undefine { key }, Some(seen)) => match now.model.get(key) {
                Some(present) if seen.get(key) != Some(present) => Err(conflict(&name_of(present))),
                _ => Ok(operation.clone()),
            },
            _ => Ok(operation.clone()),
        }
    };
    operations.iter().map(revised).collect()
}

fn merged_definition(wanted: &Definition, seen: &Model, now: &Model) -> Option<Definition> {
    // These two are in force even where nobody has defined them.
    let usual = match wanted {
        Definition::Correction(it) => Some(Definition::Correction(Correction::of(it.dataset.clone(), &it.column))),
        Definition::Calendar(_) => Some(Definition::Calendar(Default::default())),
        Definition::Derived(_)
        | Definition::Column(_)
        | Definition::Measure(_)
        | Definition::Relationship { .. }
        | Definition::Rows { .. } => None,
    };
    let [seen, now] = [seen, now].map(|model| model.get(&wanted.key()).cloned().or(usual.clone()));
    merged(&seen, &Some(wanted.clone()), &now)?
}

fn name_of(definition: &Definition) -> String {
    match definition {
        Definition::Derived(derived) => &derived.name,
        Definition::Correction(correction) => &correction.column,
        Definition::Column(column) => &column.name,
        Definition::Measure(measure) => &measure.name,
        Definition::Relationship { relationship, .. } => &relationship.from_column,
        Definition::Calendar(_) => "Calendar",
        Definition::Rows { .. } => "Rows",
    }
    .to_owned()
}

/// Refuses an edit that would not work on the data, or would stop something that works now.
pub(super) async fn try_on_data(
    before: &Dashboard,
    after: &Dashboard,
    old: &Inspector,
) -> Result<Inspector, ServiceError> {
    let new = old.under(&after.model).await;
    let (was, is) = (old.catalog(), new.catalog());
    let is_removed = |old: &&Definition| matches!(old, Definition::Column(_)) && after.model.get(&old.key()).is_none();
    // To say that the column is missing would be true only of a change that is not made.
    let needed_by = |user: &str| {
        let needed = before.model.0.iter().find(is_removed)?.noun();
        Some(ApplyError::Needed { user: user.to_owned(), needed }.to_string())
    };
    let problem = is.problems.iter().find(|problem| !was.problems.contains(problem)).map(|problem| {
        let user = after.model.get(&problem.definition).map(name_of);
        user.and_then(|user| needed_by(&user)).unwrap_or_else(|| problem.message.clone())
    });
    let broken = is.links.iter().filter(|link| !was.links.contains(link)).find_map(|link| link.broken.clone());
    let worked = |filter: &Filter| !before.filters.contains(filter) || filter_misfit(filter, old).is_none();
    let misfit = after.filters.iter().filter(|filter| worked(filter)).find_map(|filter| {
        let why = filter_misfit(filter, &new)?;
        needed_by(&format!("{} filter", filter.column)).or(Some(why))
    });
    if let Some(why) = problem.or(broken).or(misfit) {
        return Err(ServiceError::Invalid(why));
    }
    for widget in &after.widgets {
        let query = widget.drawn_query(&Selection::default());
        let was_stopped =
            before.widget(&widget.id).is_some_and(|old| old.query == widget.query) && check(was, &query).is_err();
        if let (false, Err(error)) = (was_stopped, check(is, &query)) {
            let why = || format!("“{}” would not work, so nothing was changed. {error}", widget.title);
            return Err(ServiceError::Invalid(needed_by(&widget.title).unwrap_or_else(why)));
        }
    }
    Ok(new)
}
