//! Finds the one row, or the one order, that makes much of a change by itself.

use chalkline_spec::wording::phrase;
use chalkline_spec::{Aggregate, Calculation, Column, Dimension, Measure, Query, Role, Sort};

use super::Change;
use crate::PortError;

const LEAST_PART: f64 = 0.3;
/// It must dwarf the largest in the other stretch, or the next largest in its own, since each stretch has a largest.
const LEAST_LEAD: f64 = 2.0;
/// Of its stretch's total. Any row is much of a change that is next to nothing.
const LEAST_SHARE: f64 = 0.05;
const LEAST_THINGS: u64 = 8;
const MOST_KEYS: usize = 3;

pub(super) async fn dominant(change: &Change<'_>, figures: [f64; 2]) -> Result<Option<String>, PortError> {
    let (dataset, whole) = (change.dataset, figures[1] - figures[0]);
    let is_key = |column: &&Column| column.role == Role::Identifier && column.profile.distinct * 50 >= dataset.rows;
    let keys = dataset.columns.iter().filter(is_key).take(MOST_KEYS).map(Some);
    for key in keys.chain([None]) {
        // A large one that came, or a large loss that went; and the other way about for a fall.
        for (side, sign) in [(1, whole.signum()), (0, -whole.signum())] {
            let Some([(name, own), (_, next)]) = leaders(change, key, side, sign).await? else { continue };
            let rival = leaders(change, key, 1 - side, sign).await?;
            // One that is as large in both stretches is a regular, and no part of the change.
            let is_regular = rival.as_ref().is_some_and(|[(other, _), _]| key.is_some() && *other == name);
            let is_apart = rival.is_some_and(|[(_, largest), _]| own >= LEAST_LEAD * largest.min(next));
            if is_apart && !is_regular && own >= LEAST_PART * whole.abs() && own >= LEAST_SHARE * figures[side].abs() {
                let which = key
                    .map_or_else(|| "row".to_owned(), |key| format!("{}, {name},", phrase(&dataset.label(&key.name))));
                let (amount, when) = (change.measure.format.rounded(own * sign, false), &change.stretches[side].label);
                return Ok(Some(format!(
                    "A single {which} of {amount} in {when} is {}.",
                    change.part(own * whole.signum(), whole)
                )));
            }
        }
    }
    Ok(None)
}

/// The two that lie furthest in the direction of `sign`, by name and size. Without a key they are rows.
async fn leaders(
    change: &Change<'_>,
    key: Option<&Column>,
    side: usize,
    sign: f64,
) -> Result<Option<[(String, f64); 2]>, PortError> {
    let sort = if sign < 0.0 { Sort::Smallest } else { Sort::Largest };
    let query = match (key, &change.measure.calculation) {
        (Some(key), _) => change.scope.asking(vec![Dimension::of(&key.name)], vec![change.measure.clone()]),
        (None, Calculation::Aggregate { function: Aggregate::Sum, of, only })
            if change.dataset.meaning.series.is_none() =>
        {
            let Some(column) = of.column() else { return Ok(None) };
            let function = if sign < 0.0 { Aggregate::Min } else { Aggregate::Max };
            let calculation = Calculation::Aggregate { function, of: of.clone(), only: only.clone() };
            change.scope.asking(vec![Dimension::of(column)], vec![Measure { calculation, ..change.measure.clone() }])
        }
        (None, _) => return Ok(None),
    };
    let Ok(table) = change.ask(side, Query { sort, limit: Some(3), ..query }).await else { return Ok(None) };
    let named = table.rows.iter().filter(|row| table.groups >= LEAST_THINGS && !row[0].is_null());
    let name = |key: &chalkline_spec::Value| key.as_f64().map_or_else(|| key.to_string(), |number| number.to_string());
    let sized = named.filter_map(|row| Some((name(&row[0]), row[1].as_f64()? * sign)));
    Ok(sized.take(2).collect::<Vec<_>>().try_into().ok())
}
