//! Refuses calculations that mean nothing.

use chalkline_spec::{
    Aggregate, Calculation, Catalog, Column, Dataset, Dimension, Measure, Pick, Query, Role, RowValue,
};

use super::value::Scope;
use super::{apart, condition, field, find, transform};
use crate::QueryError;

/// In SQL, each step of arithmetic inside another summary repeats the text of those before it.
const MOST_INNER_PARTS: usize = 15;

/// A measure, with the dataset that a part of it is worked out on and what the query asks of that dataset.
#[derive(Clone, Copy)]
struct Place<'a> {
    scope: Scope<'a>,
    query: &'a Query,
    measure: &'a Measure,
    asked: &'a Query,
    /// Outside every `overall` and `elsewhere`.
    is_outermost: bool,
}

pub fn measure(catalog: &Catalog, dataset: &Dataset, query: &Query, measure: &Measure) -> Result<(), QueryError> {
    let scope = Scope { catalog, dataset, name: &measure.name };
    let place = Place { scope, query, measure, asked: query, is_outermost: true };
    place.calculation(&measure.calculation, measure.transform.is_some())?;
    place.transform()
}

/// A calculation whose figures are summarised again, or given to each row.
pub fn inner(scope: Scope, calculation: &Calculation, must_be_number: bool) -> Result<(), QueryError> {
    if calculation.parts().is_empty() && calculation.other_datasets().is_empty() {
        return scope.refuse("the figure within it summarises no rows. Use a sum, a count or the like");
    }
    if calculation.all().len() > MOST_INNER_PARTS {
        return scope.refuse("the figure within it is too long. Move some of it into calculated columns");
    }
    for part in calculation.all() {
        match part {
            Calculation::Elsewhere { .. } | Calculation::Across { .. } | Calculation::Overall { .. } => {
                return scope.refuse(
                    "the figure within it must be of the rows themselves, and not of another grain or dataset. \
                     Aggregate them in a reshaping first",
                );
            }
            Calculation::If { .. } => {
                return scope.refuse("the figure within it cannot choose with IF. Aggregate it in a reshaping first");
            }
            _ => summary(scope, part, must_be_number || part != calculation)?,
        }
    }
    Ok(())
}

impl Place<'_> {
    fn calculation(self, checked: &Calculation, must_be_number: bool) -> Result<(), QueryError> {
        let Self { scope, query, .. } = self;
        match checked {
            Calculation::Number { .. }
            | Calculation::Rows { .. }
            | Calculation::Aggregate { .. }
            | Calculation::Last { .. } => {
                summary(scope, checked, must_be_number)?;
                checked.row_value().map_or(Ok(()), |of| self.adds_up_once(of))
            }
            Calculation::Formula { .. } | Calculation::If { .. } => {
                checked.operands().into_iter().try_for_each(|operand| self.calculation(operand, true))
            }
            Calculation::Across { function, each, of, keep, only } => {
                known_rank(scope, *function)?;
                if function.takes_pair() || *function == Aggregate::DistinctCount {
                    return scope.refuse("figures can be added, averaged, counted or ranged, but not that. Choose one");
                }
                if each.is_empty() {
                    return scope.refuse("it names nothing to work a figure out for. Give `each` a grouping");
                }
                if !keep.iter().all(|cutoff| cutoff.than.is_finite()) {
                    return scope.refuse("it holds a number that is too large. Use a smaller one");
                }
                field::dimensions(scope.dataset, each)?;
                condition::all(scope, only)?;
                inner(scope, of, true)
            }
            Calculation::Overall { .. } if !self.is_outermost => {
                scope.refuse("an overall figure stands inside another, or in another dataset. Put it around the whole")
            }
            Calculation::Overall { of, within, ignoring } => {
                within.iter().chain(ignoring).try_for_each(|name| find(scope.dataset, name).map(drop))?;
                let is_grouped = |name: &&String| query.dimensions.iter().any(|by| by.column() == *name);
                if let Some(name) = within.iter().find(|name| !is_grouped(name)) {
                    return scope.refuse(format!("it is worked out within each “{name}”. Group by that column too"));
                }
                Self { is_outermost: false, ..self }.calculation(of, must_be_number)
            }
            Calculation::Elsewhere { dataset, calculation } => {
                let other = apart::dataset_named(scope.catalog, dataset)?;
                let asked = apart::asked_of(scope.catalog, query, other)?;
                field::all(scope.catalog, other, &asked)?;
                apart::same_detail(super::dataset(scope.catalog, &query.dataset)?, query, other, &asked)?;
                let there =
                    Place { scope: Scope { dataset: other, ..scope }, asked: &asked, is_outermost: false, ..self };
                there.calculation(calculation, must_be_number)?;
                there.transform()
            }
        }
    }

    fn transform(self) -> Result<(), QueryError> {
        let Measure { transform, calculation, .. } = self.measure;
        transform.map_or(Ok(()), |transform| transform::check(self.scope, self.asked, transform, calculation))
    }

    fn adds_up_once(self, of: &RowValue) -> Result<(), QueryError> {
        let dataset = self.scope.dataset;
        let along = self.measure.transform.map(|it| transform::added_along(it, self.asked)).unwrap_or_default();
        let may_recur = |key: &&Dimension| match dataset.once_for_its_keys(of) {
            Some(RowValue::Once { keys, .. }) => keys.iter().all(|own| own != key.column()),
            _ => !dataset.counts_once(of, key.column()),
        };
        along.into_iter().find(may_recur).map_or(Ok(()), |key| {
            self.scope.refuse(format!(
                "a looked-up row can fall under several values of “{}”, and would be added again for each. \
                 Group by a column of its own dataset",
                key.column()
            ))
        })
    }
}

/// One part, without those that it is made of.
fn summary(scope: Scope, part: &Calculation, must_be_number: bool) -> Result<(), QueryError> {
    match part {
        Calculation::Number { value } if !value.is_finite() => {
            scope.refuse("it holds a number that is too large. Use a smaller one")
        }
        Calculation::Rows { only } => condition::all(scope, only),
        Calculation::Aggregate { function, of, only } => {
            aggregate(scope, *function, of, must_be_number)?;
            condition::all(scope, only)
        }
        Calculation::Last { of, by, only } => {
            let order = find(scope.dataset, by)?;
            if !order.data_type.is_date() && !order.data_type.is_number() {
                let holds = field::contents(order.data_type);
                return scope.refuse(format!("“{by}” holds {holds}, which has no latest. Use dates or numbers"));
            }
            if scope.dataset.once_for_its_keys(of).is_some() {
                return scope.refuse("its value is the same at every date, so it has no last one. Use its sum");
            }
            aggregate(scope, Aggregate::Sum, of, true)?;
            condition::all(scope, only)
        }
        _ => Ok(()),
    }
}

fn known_rank(scope: Scope, function: Aggregate) -> Result<(), QueryError> {
    match function {
        Aggregate::Percentile(101..) => scope.refuse("there is no such percentile. Choose one from 0 to 100"),
        _ => Ok(()),
    }
}

fn aggregate(scope: Scope, function: Aggregate, of: &RowValue, must_be_number: bool) -> Result<(), QueryError> {
    known_rank(scope, function)?;
    let is_picked = matches!(of, RowValue::Once { .. });
    if let RowValue::Once { keys, pick, .. } = of {
        keys.iter().try_for_each(|key| find(scope.dataset, key).map(drop))?;
        if scope.dataset.live && *pick != Pick::Lowest {
            return scope.refuse("a table in a database has no first or last row. Pick the lowest value");
        }
    }
    let value = of.in_each_row();
    match (function, value) {
        (Aggregate::Correlation | Aggregate::WeightedMean, RowValue::Pair(first, second)) if !is_picked => {
            [first, second].into_iter().try_for_each(|side| scope.number(side, "averaged"))
        }
        (Aggregate::Correlation | Aggregate::WeightedMean, _) => {
            scope.refuse("it needs two numbers from each row. Give it a `pair`")
        }
        (Aggregate::Sum, _) => {
            scope.number(value, "added up")?;
            addable(scope, value, true)
        }
        (Aggregate::Mean | Aggregate::Median | Aggregate::Percentile(_) | Aggregate::StandardDeviation, _) => {
            scope.number(value, "averaged")
        }
        (Aggregate::Min | Aggregate::Max, _) if !is_picked && !must_be_number => scope.value(value).map(drop),
        (Aggregate::Count | Aggregate::DistinctCount, _) if !is_picked => scope.value(value).map(drop),
        (Aggregate::Min | Aggregate::Max | Aggregate::Count | Aggregate::DistinctCount, _) => {
            scope.number(value, "used in arithmetic")
        }
    }
}

/// Years can be added up only within a formula, such as the difference of two.
fn addable(scope: Scope, value: &RowValue, is_bare: bool) -> Result<(), QueryError> {
    let Some(Column { name, role, .. }) = value.column().and_then(|name| scope.dataset.column(name)) else {
        let is_arithmetic = matches!(value, RowValue::Formula { .. });
        let mut added = value.operands().into_iter().filter(|it| scope.dataset.type_of(it).is_number());
        return added.try_for_each(|operand| addable(scope, operand, is_bare && !is_arithmetic));
    };
    let holds = match role {
        Role::Identifier => "identifiers",
        Role::Time if is_bare && matches!(value, RowValue::Column(_)) => "years",
        Role::Time | Role::Measure | Role::Dimension => return Ok(()),
    };
    Err(QueryError::NotAdditive { column: name.clone(), holds })
}
