//! The operations that lead from one dashboard to another.

use chalkline_spec::{ApplyError, Dashboard, Definition, Operation, Placement, WidgetPatch, apply};

/// Removals and moves come before additions, so that each new widget finds its place free.
pub(crate) fn operations(from: &Dashboard, to: &Dashboard) -> Vec<Operation> {
    let mut operations = Vec::new();
    if from.title != to.title {
        operations.push(Operation::SetTitle { title: to.title.clone() });
    }
    if from.theme != to.theme {
        operations.push(Operation::SetTheme { theme: to.theme });
    }
    if from.colouring != to.colouring {
        operations.push(Operation::SetColouring { colouring: to.colouring });
    }
    for definition in to.model.0.iter().filter(|definition| !from.model.0.contains(definition)) {
        operations.push(Operation::Define { definition: Box::new(definition.clone()) });
    }
    for filter in from.filters.iter().filter(|filter| !to.filters.contains(filter)) {
        operations.push(Operation::RemoveFilter { id: filter.id.clone() });
    }
    let mut placements = Vec::new();
    for old in &from.widgets {
        let id = old.id.clone();
        let Some(new) = to.widget(&id) else {
            operations.push(Operation::RemoveWidget { id });
            continue;
        };
        if new.layout != old.layout {
            placements.push(Placement { id: id.clone(), layout: new.layout });
        }
        let patch = WidgetPatch::between(old, new);
        if patch != WidgetPatch::default() {
            operations.push(Operation::UpdateWidget { id, patch: Box::new(patch) });
        }
    }
    if !placements.is_empty() {
        operations.push(Operation::Arrange { placements });
    }
    for widget in to.widgets.iter().filter(|widget| from.widget(&widget.id).is_none()) {
        operations.push(Operation::AddWidget { widget: Box::new(widget.clone()) });
    }
    for filter in to.filters.iter().filter(|filter| !from.filters.contains(filter)) {
        operations.push(Operation::AddFilter { filter: filter.clone() });
    }
    // Last and in reverse, so that nothing still needs what is being removed.
    let keys = from.model.0.iter().rev().map(Definition::key);
    operations.extend(keys.filter(|key| to.model.get(key).is_none()).map(|key| Operation::Undefine { key }));
    operations
}

/// A copy of the dashboard after all the operations.
pub fn dry_run<'a>(
    dashboard: &Dashboard,
    operations: impl IntoIterator<Item = &'a Operation>,
) -> Result<Dashboard, ApplyError> {
    operations.into_iter().try_fold(dashboard.clone(), |dashboard, operation| apply(&dashboard, operation))
}
