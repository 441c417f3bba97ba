//! Refuses tests and orders of groups that point at nothing, or compare what cannot be compared.

use chalkline_spec::{Calculation, Catalog, DataType, Dataset, Figure, Measure, Positions, Query, Sorted, Threshold};

use super::field;
use crate::QueryError;

/// Each is one more query, which repeats those before it.
const MOST_AMONG: usize = 4;

fn refuse<T>(reason: impl Into<String>) -> Result<T, QueryError> {
    Err(QueryError::Unkept(reason.into()))
}

pub fn all(catalog: &Catalog, dataset: &Dataset, query: &Query) -> Result<(), QueryError> {
    if query.keeps_some() && query.dimensions.is_empty() {
        return refuse("there are no groups to choose from. Add a grouping, or count the groups with `across`");
    }
    for figure in query.figures() {
        measure(figure, query)?;
    }
    for test in &query.having {
        let type_of = |figure| measure(figure, query).map(|it| (it, type_of(catalog, dataset, it)));
        let (tested, own) = type_of(&test.of)?;
        let other = match &test.than {
            Threshold::Number(number) if number.is_finite() => DataType::Float,
            Threshold::Number(_) => return refuse("a threshold is too large. Use a smaller number"),
            Threshold::Date(_) => DataType::Date,
            Threshold::Measure(figure) => type_of(figure)?.1,
        };
        if !own.is_like(other) {
            let [own, other] = [own, other].map(field::contents);
            return refuse(format!("“{}” gives {own}, and is set against {other}. Use two of one kind", tested.name));
        }
    }
    if let Some(top) = query.top {
        measure(&Figure::Shown(0), query)?;
        if top.keep == 0 {
            return refuse("it keeps the top 0. Keep at least one");
        }
        within(top.within, query).or_else(refuse)?;
    }
    for order in &query.order {
        if matches!(order.by, Sorted::Key(position) if position >= query.dimensions.len()) {
            return refuse("it is sorted by a grouping that the query does not have. Count its groupings from 0");
        }
    }
    if query.among.len() > MOST_AMONG {
        return refuse(format!("they are chosen in over {MOST_AMONG} stages. Use fewer"));
    }
    if query.among.iter().any(|among| among.having.is_empty() && among.top.is_none()) {
        return refuse("an `among` chooses nothing. Give it `having` or `top`");
    }
    Ok(())
}

/// What is worked out within some groupings needs another to tell its groups apart.
pub fn within(positions: Positions, query: &Query) -> Result<(), &'static str> {
    if positions.iter().any(|position| position >= query.dimensions.len()) {
        Err("it is within a grouping that the query does not have. Count its groupings from 0")
    } else if positions.iter().count() == query.dimensions.len() {
        Err("each group would be set against only itself. Add a grouping that it is not within")
    } else {
        Ok(())
    }
}

fn measure<'a>(figure: &'a Figure, query: &'a Query) -> Result<&'a Measure, QueryError> {
    let missing = || refuse("it goes by a measure that the query does not have. Count its measures from 0");
    figure.measure(&query.measures).map_or_else(missing, Ok)
}

fn type_of(catalog: &Catalog, dataset: &Dataset, measure: &Measure) -> DataType {
    let other = measure.calculation.other_datasets().last().and_then(|name| catalog.dataset_named(name));
    let mut figure = &measure.calculation;
    while let Calculation::Elsewhere { calculation: of, .. } | Calculation::Overall { of, .. } = figure {
        figure = of;
    }
    other.filter(|other| other.id != dataset.id).unwrap_or(dataset).type_of_figure(figure)
}
