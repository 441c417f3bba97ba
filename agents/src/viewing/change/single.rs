//! Finds the one row, or the one order, that makes much of a change by itself.

use chalkline_spec::{Aggregate, Calculation, Column, Dimension, Measure, Query, Role, Sort, Value};

use super::Change;
use crate::PortError;
use crate::builtin::is_deal;

const LEAST_PART: f64 = 0.3;
/// It must dwarf every other in both stretches, since each stretch has a largest.
const LEAST_LEAD: f64 = 2.0;
/// Of its stretch's total. Any row is much of a change that is next to nothing.
const LEAST_SHARE: f64 = 0.05;
const LEAST_THINGS: u64 = 8;
const MOST_KEYS: usize = 3;

pub(super) struct Single<'a> {
    pub sentence: String,
    /// Its column and its value there, unless it is only a row.
    pub key: Option<(&'a Column, Value)>,
}

pub(super) async fn dominant<'a>(change: &Change<'a>, figures: [f64; 2]) -> Result<Option<Single<'a>>, PortError> {
    let (dataset, whole) = (change.dataset, figures[1] - figures[0]);
    let is_key = |column: &&Column| {
        is_deal(column) || dataset.meaning.key() == [column.name.clone()] && column.role == Role::Identifier
    };
    let mut keys: Vec<&Column> = dataset.columns.iter().filter(is_key).collect();
    keys.sort_by_key(|key| !is_deal(key));
    for key in keys.into_iter().take(MOST_KEYS).map(Some).chain([None]) {
        // A large one that came, or a large loss that went; and the other way about for a fall.
        for (side, sign) in [(1, whole.signum()), (0, -whole.signum())] {
            let Some([(name, own), (_, next)]) = leaders(change, key, side, sign).await? else { continue };
            let rival = leaders(change, key, 1 - side, sign).await?;
            // One that is as large in both stretches is a regular, and no part of the change.
            let is_regular = rival.as_ref().is_some_and(|[(other, _), _]| key.is_some() && *other == name);
            let is_apart = rival.is_some_and(|[(_, largest), _]| own >= LEAST_LEAD * largest.max(next));
            if is_apart && !is_regular && own >= LEAST_PART * whole.abs() && own >= LEAST_SHARE * figures[side].abs() {
                let written = name.as_f64().map_or_else(|| name.to_string(), |number| number.to_string());
                let which = key
                    .filter(|key| is_deal(key))
                    .map_or("row".to_owned(), |key| format!("{}, {written},", change.thing(key)));
                let (amount, when) = (change.measure.format.rounded(own * sign, false), &change.stretches[side].label);
                let sentence =
                    format!("A single {which} of {amount} in {when} is {}.", change.part(own * whole.signum(), whole));
                return Ok(Some(Single { sentence, key: key.filter(|key| is_deal(key)).map(|key| (key, name)) }));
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
) -> Result<Option<[(Value, f64); 2]>, PortError> {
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
    let sized = named.filter_map(|row| Some((row[0].clone(), row[1].as_f64()? * sign)));
    Ok(sized.take(2).collect::<Vec<_>>().try_into().ok())
}
