//! What a plan builds on, and whether that has changed since.

use chalkline_spec::{Dashboard, Dataset, DatasetId, Dependency, Operation, Plan, Step, WidgetId, apply};

use crate::dry_run;

/// A plan held against the dashboard and the data as they are now.
pub struct Preview {
    /// The result of every step that still applies.
    pub dashboard: Dashboard,
    /// Each change under the plan, as a sentence. The plan can run only if there is none.
    pub stale: Vec<String>,
}

pub fn preview(plan: &Plan, dashboard: &Dashboard, datasets: &[Dataset]) -> Preview {
    let operations = || plan.steps.iter().flat_map(Step::operations);
    let mut stale: Vec<String> =
        plan.depends_on.iter().filter_map(|basis| change(basis, dashboard, datasets)).collect();
    if stale.is_empty() {
        match dry_run(dashboard, operations()) {
            Ok(dashboard) => return Preview { dashboard, stale },
            Err(error) => stale.push(format!("A step no longer fits the dashboard. {error}")),
        }
    }
    // The person's later edit outranks the plan's earlier step.
    let is_overtaken = |operation: &Operation| {
        plan.depends_on.iter().any(|basis| touches(operation, basis) && change(basis, dashboard, datasets).is_some())
    };
    let dashboard = operations()
        .filter(|operation| !is_overtaken(operation))
        .fold(dashboard.clone(), |dashboard, operation| apply(&dashboard, operation).unwrap_or(dashboard));
    Preview { dashboard, stale }
}

pub(crate) fn dependencies(operations: &[Operation], dashboard: &Dashboard, datasets: &[Dataset]) -> Vec<Dependency> {
    let data = datasets.iter().filter(|dataset| operations.iter().any(|operation| reads(operation, &dataset.id)));
    let data = data.map(|dataset| Dependency::Dataset {
        id: dataset.id.clone(),
        name: dataset.name.clone(),
        version: dataset.version.clone(),
    });
    let parts = [Dependency::Title { title: dashboard.title.clone() }]
        .into_iter()
        .chain(dashboard.widgets.iter().map(|widget| Dependency::Widget { widget: Box::new(widget.clone()) }))
        .chain(dashboard.filters.iter().map(|filter| Dependency::Filter { filter: filter.clone() }))
        .filter(|part| operations.iter().any(|operation| touches(operation, part)));
    data.chain(parts).collect()
}

fn reads(operation: &Operation, dataset: &DatasetId) -> bool {
    match operation {
        Operation::AddWidget { widget } => widget.query.dataset == *dataset,
        Operation::UpdateWidget { patch, .. } => patch.query.as_ref().is_some_and(|query| query.dataset == *dataset),
        Operation::AddFilter { filter } => filter.dataset == *dataset,
        Operation::SetTitle { .. }
        | Operation::RemoveWidget { .. }
        | Operation::Arrange { .. }
        | Operation::RemoveFilter { .. } => false,
    }
}

fn touches(operation: &Operation, basis: &Dependency) -> bool {
    let is_widget = |id: &WidgetId| matches!(basis, Dependency::Widget { widget } if widget.id == *id);
    match operation {
        Operation::SetTitle { .. } => matches!(basis, Dependency::Title { .. }),
        Operation::UpdateWidget { id, .. } | Operation::RemoveWidget { id } => is_widget(id),
        Operation::Arrange { placements } => placements.iter().any(|placement| is_widget(&placement.id)),
        Operation::RemoveFilter { id } => matches!(basis, Dependency::Filter { filter } if filter.id == *id),
        Operation::AddWidget { .. } | Operation::AddFilter { .. } => false,
    }
}

fn change(basis: &Dependency, dashboard: &Dashboard, datasets: &[Dataset]) -> Option<String> {
    let (subject, unchanged) = match basis {
        Dependency::Title { title } => ("The dashboard's title".to_owned(), Some(dashboard.title == *title)),
        Dependency::Dataset { id, name, version } => {
            let now = datasets.iter().find(|dataset| dataset.id == *id);
            (format!("The data in “{name}”"), now.map(|dataset| dataset.version == *version))
        }
        Dependency::Widget { widget } => {
            (format!("“{}”", widget.title), dashboard.widget(&widget.id).map(|now| *now == **widget))
        }
        Dependency::Filter { filter } => {
            (format!("The {} filter", filter.column), dashboard.filter(&filter.id).map(|now| now == filter))
        }
    };
    match unchanged {
        Some(true) => None,
        Some(false) => Some(format!("{subject} was changed after this plan was made.")),
        None => Some(format!("{subject} was removed after this plan was made.")),
    }
}
