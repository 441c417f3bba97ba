//! Moves a widget that uses a column of several answers to a dataset with one row for each answer. Planners see it as
//! it was before, so they need not know.

use chalkline_spec::wording::{phrase, slug};
use chalkline_spec::{
    Aggregate, Calculation, Catalog, Condition, Dashboard, DatasetId, Definition, Derived, Model, Pick, Relationship,
    Reshape, RowValue, Test, Widget,
};

const NUMBER: &str = "Row number";

fn id_of(input: &DatasetId, column: &str) -> DatasetId {
    DatasetId(format!("{input}-answers-{}", slug(column, "column")))
}

/// The dataset that one was split from here, and its column of row numbers.
fn origin<'a>(id: &DatasetId, model: &'a Model) -> Option<(&'a DatasetId, &'a str)> {
    let derived = model.derived().find(|derived| derived.id == *id)?;
    let [Reshape::Split { column, number, .. }] = &derived.steps[..] else { return None };
    (*id == id_of(&derived.input, column)).then_some((&derived.input, number))
}

pub(crate) fn is_split(id: &DatasetId, model: &Model) -> bool {
    origin(id, model).is_some()
}

pub(crate) fn unsplit(dashboard: &Dashboard) -> Dashboard {
    let mut whole = dashboard.clone();
    for query in whole.widgets.iter_mut().map(|widget| &mut widget.query) {
        let Some((input, number)) = origin(&query.dataset, &dashboard.model) else { continue };
        query.dataset.clone_from(input);
        for measure in &mut query.measures {
            measure.calculation.change_parts(&mut |part| match part {
                Calculation::Aggregate { of, only, .. } if of.column() == Some(number) => {
                    *part = Calculation::Rows { only: only.clone() }
                }
                Calculation::Aggregate { of, .. } if of.guides().first() == Some(&number) => {
                    *of = of.in_each_row().clone()
                }
                _ => {}
            });
        }
    }
    whole
}

/// Gives the line that says so, if it was moved.
pub(crate) fn split(widget: &mut Widget, model: &mut Model, catalog: &Catalog) -> Result<Option<String>, String> {
    let query = &mut widget.query;
    let Some(dataset) = catalog.dataset(&query.dataset).filter(|dataset| !dataset.live) else { return Ok(None) };
    let tested = query.filters.iter().flat_map(Condition::leaves).filter_map(Condition::clause);
    // A search finds an answer wherever in its cell it stands.
    let picked = tested.filter(|clause| clause.test.text().is_none()).map(|clause| clause.field.column());
    let used = query.fields().into_iter().chain(picked);
    let mut lists =
        used.filter_map(|name| dataset.column(name)).filter_map(|column| Some((column, column.meaning.list()?)));
    let Some((column, list)) = lists.next() else { return Ok(None) };
    let (name, title) = (&column.name, &widget.title);
    if let Some((other, _)) = lists.find(|(other, _)| *other != column) {
        return Err(format!(
            "“{title}” needs both {name} and {} split into their answers. Ask about one at a time.",
            other.name
        ));
    }
    let mut conditions =
        query.filters.iter().chain(query.measures.iter().flat_map(|measure| measure.calculation.conditions()));
    let may_exclude = |condition: &Condition| {
        condition
            .clause()
            .is_none_or(|it| matches!(&it.test, Test::NoneOf(keys) if keys.iter().any(|key| !key.is_null())))
    };
    if conditions.any(|condition| condition.picks_by(name) && may_exclude(condition)) {
        return Err(format!(
            "“{title}” cannot leave an answer out, because a cell of {name} may hold several. Ask for those who gave it."
        ));
    }
    if query.fields().iter().any(|name| dataset.look_up(name).is_some()) {
        return Err(format!(
            "“{title}” needs {name} split into its answers, and another table too. Ask about one at a time."
        ));
    }
    // Only the shown measures are made to count each row once.
    if !query.columns.is_empty() || query.every_measure().count() > query.measures.len() {
        return Err(format!(
            "“{title}” needs {name} split into its answers, which would repeat its rows. Split it in a reshaping."
        ));
    }
    let id = id_of(&dataset.id, name);
    let is_free = |number: &String| dataset.column(number).is_none();
    let number = (1..)
        .map(|count| if count == 1 { NUMBER.to_owned() } else { format!("{NUMBER} {count}") })
        .find(is_free)
        .unwrap_or_default();
    let steps =
        vec![Reshape::Split { column: name.clone(), separator: list.separator.clone(), number: number.clone() }];
    let derived = Derived {
        id: id.clone(),
        name: format!("{} by {}", dataset.name, phrase(name)),
        input: dataset.id.clone(),
        steps,
    };
    model.define(Definition::Derived(derived));
    // So that the dashboard's filters reach it.
    if let [key] = dataset.meaning.key() {
        let relationship = Relationship {
            from: id.clone(),
            from_column: key.clone(),
            to: dataset.id.clone(),
            to_column: key.clone(),
            also: Vec::new(),
        };
        model.define(Definition::Relationship { relationship, enabled: true });
    }
    query.dataset = id;
    for measure in &mut query.measures {
        measure.named = None;
        measure.calculation.change_parts(&mut |part| match part {
            Calculation::Rows { only } => {
                let of = RowValue::Column(number.clone());
                *part = Calculation::Aggregate { function: Aggregate::DistinctCount, of, only: only.clone() };
            }
            Calculation::Aggregate {
                function: Aggregate::Sum | Aggregate::Mean | Aggregate::Median | Aggregate::Percentile(_),
                of,
                ..
            } if !matches!(of, RowValue::Once { .. }) => {
                *of = RowValue::Once {
                    of: of.in_each_row().clone().into(),
                    keys: vec![number.clone()],
                    pick: Pick::Lowest,
                };
            }
            _ => {}
        });
    }
    widget.style.stacked &= widget.query.dimensions.get(1).is_none_or(|by| by.column() != name);
    let row = dataset.meaning.noun().unwrap_or("row");
    Ok(Some(format!(
        "A cell of {name} may hold several answers. Each {row} counts under each of its answers, and once in any total."
    )))
}
