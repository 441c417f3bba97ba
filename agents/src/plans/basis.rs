//! What a plan builds on, and whether that has changed since.

use chalkline_spec::wording::capitalised;
use chalkline_spec::{
    Catalog, Correction, Dashboard, Dataset, DatasetId, Definition, Dependency, Model, Operation, Plan, WidgetId, apply,
};

use crate::{dry_run, lineage};

/// A plan held against the dashboard and the data as they are now.
pub struct Preview {
    /// The result of every step that still applies.
    pub dashboard: Dashboard,
    /// Each change under the plan, as a sentence. The plan can run only if there is none.
    pub stale: Vec<String>,
}

/// `datasets` are those read from files.
pub fn preview(plan: &Plan, dashboard: &Dashboard, datasets: &[Dataset]) -> Preview {
    let operations = || plan.operations();
    let mut stale: Vec<String> =
        plan.depends_on.iter().filter_map(|basis| change(basis, dashboard, datasets)).collect();
    if stale.is_empty() {
        let overwriting = operations().filter_map(|operation| overwriting_synonyms(operation, plan, &dashboard.model));
        stale
            .extend(overwriting.map(|it| format!("{} was changed after this plan was made.", capitalised(&it.noun()))));
    }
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

/// `catalog` is the data as the plan leaves it.
pub(crate) fn dependencies(
    operations: &[Operation],
    [before, after]: [&Dashboard; 2],
    catalog: &Catalog,
    sources: &[Dataset],
) -> Vec<Dependency> {
    let datasets = lineage(operations.iter().flat_map(|operation| reads(operation, catalog)).collect(), &after.model);
    let files = sources.iter().filter(|source| datasets.contains(&source.id)).map(|source| Dependency::Dataset {
        id: source.id.clone(),
        name: source.name.clone(),
        version: source.version.clone(),
    });
    let parts = [Dependency::Title { title: before.title.clone() }, Dependency::Theme { theme: before.theme }]
        .into_iter()
        .chain(before.widgets.iter().map(|widget| Dependency::Widget { widget: Box::new(widget.clone()) }))
        .chain(before.filters.iter().map(|filter| Dependency::Filter { filter: filter.clone() }))
        .filter(|part| operations.iter().any(|operation| touches(operation, part)));
    let mut dependencies: Vec<Dependency> = files.chain(parts).collect();
    if !datasets.is_empty() {
        let definitions = before.model.0.iter().filter(|definition| concerns(definition, &datasets)).cloned().collect();
        dependencies.push(Dependency::Definitions { datasets, definitions });
    }
    dependencies
}

fn concerns(definition: &Definition, datasets: &[DatasetId]) -> bool {
    definition.dataset().is_none_or(|dataset| datasets.contains(dataset))
}

fn reads(operation: &Operation, catalog: &Catalog) -> Vec<DatasetId> {
    match operation {
        Operation::AddWidget { widget } => catalog.datasets_read(&widget.query),
        Operation::UpdateWidget { patch, .. } => {
            patch.query.iter().flat_map(|query| catalog.datasets_read(query)).collect()
        }
        Operation::AddFilter { filter } => vec![filter.dataset.clone()],
        Operation::Define { definition } => definition.dataset().into_iter().cloned().collect(),
        Operation::SetTitle { .. }
        | Operation::SetTheme { .. }
        | Operation::SetColouring { .. }
        | Operation::RemoveWidget { .. }
        | Operation::Arrange { .. }
        | Operation::RemoveFilter { .. }
        | Operation::Undefine { .. } => Vec::new(),
    }
}

/// A new column or measure beside the others changes nothing that a plan already used, and nor does a synonym.
fn redefined(then: &[Definition], datasets: &[DatasetId], now: &Model) -> Option<Definition> {
    let [then, now] = [then, &now.0].map(|all| all.iter().filter_map(without_synonyms).collect::<Vec<_>>());
    let changes_meaning = |definition: &&Definition| {
        !matches!(definition, Definition::Column(_) | Definition::Measure(_) | Definition::Derived(_))
            && concerns(definition, datasets)
            && !then.contains(definition)
    };
    then.iter().find(|definition| !now.contains(definition)).or_else(|| now.iter().find(changes_meaning)).cloned()
}

fn without_synonyms(definition: &Definition) -> Option<Definition> {
    let Definition::Correction(correction) = definition else { return Some(definition.clone()) };
    let rest = Correction { synonyms: Vec::new(), ..correction.clone() };
    (rest != Correction::of(rest.dataset.clone(), &rest.column)).then_some(Definition::Correction(rest))
}

/// The correction that a step makes, if it would wipe out a later change to that column's synonyms.
fn overwriting_synonyms(operation: &Operation, plan: &Plan, now: &Model) -> Option<Definition> {
    let Operation::Define { definition } = operation else { return None };
    let Definition::Correction(_) = **definition else { return None };
    let then = plan.depends_on.iter().find_map(|basis| {
        if let Dependency::Definitions { definitions, .. } = basis { Some(Model(definitions.clone())) } else { None }
    })?;
    let synonyms = |model: &Model| match model.get(&definition.key()) {
        Some(Definition::Correction(correction)) => correction.synonyms.clone(),
        Some(_) | None => Vec::new(),
    };
    (synonyms(&then) != synonyms(now)).then(|| (**definition).clone())
}

fn touches(operation: &Operation, basis: &Dependency) -> bool {
    let is_widget = |id: &WidgetId| matches!(basis, Dependency::Widget { widget } if widget.id == *id);
    match operation {
        Operation::SetTitle { .. } => matches!(basis, Dependency::Title { .. }),
        Operation::SetTheme { .. } | Operation::SetColouring { .. } => matches!(basis, Dependency::Theme { .. }),
        Operation::UpdateWidget { id, .. } | Operation::RemoveWidget { id } => is_widget(id),
        Operation::Arrange { placements } => placements.iter().any(|placement| is_widget(&placement.id)),
        Operation::RemoveFilter { id } => matches!(basis, Dependency::Filter { filter } if filter.id == *id),
        Operation::AddWidget { .. }
        | Operation::AddFilter { .. }
        | Operation::Define { .. }
        | Operation::Undefine { .. } => false,
    }
}

fn change(basis: &Dependency, dashboard: &Dashboard, datasets: &[Dataset]) -> Option<String> {
    let (subject, unchanged) = match basis {
        Dependency::Title { title } => ("The dashboard's title".to_owned(), Some(dashboard.title == *title)),
        Dependency::Theme { theme } => ("The theme".to_owned(), Some(dashboard.theme == *theme)),
        Dependency::Dataset { id, name, version } => {
            let now = datasets.iter().find(|dataset| dataset.id == *id);
            (format!("The data in “{name}”"), now.map(|dataset| dataset.version == *version))
        }
        Dependency::Definitions { datasets, definitions } => {
            (capitalised(&redefined(definitions, datasets, &dashboard.model)?.noun()), Some(false))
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
