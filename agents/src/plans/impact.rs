//! Names everything that is built on a dataset or a definition, before a plan changes it.

use chalkline_spec::wording::{capitalised, listed};
use chalkline_spec::{Catalog, Dashboard, DatasetId, Definition, NamedMeasure, Operation, Widget, formula};

use crate::lineage;

/// A sentence for each operation that changes something which is in use.
pub(crate) fn of_operations(operations: &[Operation], before: &Dashboard, catalog: &Catalog) -> Vec<String> {
    let changed = |operation: &Operation| {
        if let Operation::Define { definition } = operation {
            let is_addition =
                matches!(**definition, Definition::Derived(_) | Definition::Column(_) | Definition::Measure(_));
            before.model.get(&definition.key()).cloned().or_else(|| (!is_addition).then(|| (**definition).clone()))
        } else if let Operation::Undefine { key } = operation {
            before.model.get(key).cloned()
        } else {
            None
        }
    };
    let told = |definition: Definition| {
        let users = match (&definition, definition.dataset()) {
            (Definition::Measure(measure), _) => on_measure(measure, before),
            (_, Some(dataset)) => on_dataset(dataset, before, catalog),
            (_, None) => before.widgets.iter().map(widget_noun).collect(),
        };
        sentence(&definition.noun(), users)
    };
    operations.iter().filter_map(changed).filter_map(told).collect()
}

pub(crate) fn of_new_rows(dataset: &DatasetId, name: &str, before: &Dashboard, catalog: &Catalog) -> Option<String> {
    sentence(&format!("the data in “{name}”"), on_dataset(dataset, before, catalog))
}

fn sentence(subject: &str, users: Vec<String>) -> Option<String> {
    (!users.is_empty()).then(|| format!("{} changes. Built on it: {}.", capitalised(subject), listed(users, "and")))
}

fn widget_noun(widget: &Widget) -> String {
    format!("“{}”", widget.title)
}

fn on_measure(changed: &NamedMeasure, dashboard: &Dashboard) -> Vec<String> {
    let mut affected = vec![changed];
    let is_among =
        |name: &str, all: &[&NamedMeasure]| all.iter().any(|it| it.name.to_lowercase() == name.to_lowercase());
    let uses = |measure: &NamedMeasure, all: &[&NamedMeasure]| {
        let is_near =
            all.iter().any(|it| it.dataset == measure.dataset) || measure.formula.to_uppercase().contains("FROM");
        is_near && !all.contains(&measure) && formula::names(&measure.formula).iter().any(|name| is_among(name, all))
    };
    while let Some(user) = dashboard.model.measures().find(|measure| uses(measure, &affected)) {
        affected.push(user);
    }
    let shows_one = |widget: &&Widget| {
        let named = widget.query.every_measure().filter_map(|measure| measure.named.as_deref());
        named.filter_map(|name| dashboard.model.measure(&widget.query.dataset, name)).any(|it| affected.contains(&it))
    };
    let measures = affected.iter().skip(1).map(|measure| format!("the measure “{}”", measure.name));
    measures.chain(dashboard.widgets.iter().filter(shows_one).map(widget_noun)).collect()
}

fn on_dataset(changed: &DatasetId, dashboard: &Dashboard, catalog: &Catalog) -> Vec<String> {
    let draws_on_it = |read: Vec<DatasetId>| lineage(read, &dashboard.model).contains(changed);
    let is_built_on_it = |definition: &&Definition| match definition {
        Definition::Derived(derived) => derived.id != *changed && draws_on_it(vec![derived.id.clone()]),
        Definition::Column(_) | Definition::Measure(_) => {
            draws_on_it(definition.dataset().into_iter().cloned().collect())
        }
        Definition::Correction(_)
        | Definition::Rows { .. }
        | Definition::Relationship { .. }
        | Definition::Calendar(_) => false,
    };
    let widgets = dashboard.widgets.iter().filter(|widget| draws_on_it(catalog.datasets_read(&widget.query)));
    let filters = dashboard.filters.iter().filter(|filter| draws_on_it(vec![filter.dataset.clone()]));
    (dashboard.model.0.iter().filter(is_built_on_it).map(Definition::noun))
        .chain(widgets.map(widget_noun))
        .chain(filters.map(|filter| format!("the {} filter", filter.column)))
        .collect()
}
