//! Finds what a map can place.

use chalkline_charts::atlas;
use chalkline_spec::meaning::Place;
use chalkline_spec::{Atlas, Column, DataType, Dataset, Dimension, Query};

use crate::builtin::english::vocabulary::Trait;
use crate::builtin::schema::{Refusal, columns};

/// The atlas that has at least half of a column's commonest values. Among some of the rows, a few will do.
fn atlas_of(column: &Column, is_narrowed: bool) -> Option<Atlas> {
    let (atlas, found) = atlas::best_for(column.profile.common.iter().map(|common| &common.value));
    (found > 0 && found * 2 >= column.profile.common.len() || found >= 3 && is_narrowed).then_some(atlas)
}

/// Gives a query the groupings of a map. For areas, says which atlas has them.
pub fn locate(dataset: &Dataset, query: &mut Query) -> Result<Option<Atlas>, Refusal> {
    let is = |column: &Column, place| column.meaning.place == Some(place);
    let shared = |one: &Column, other: &Column| {
        let own = columns::stems(&one.name);
        columns::stems(&other.name).iter().filter(|stem| own.contains(stem)).count()
    };
    // Of two pairs of coordinates, the one that is named like the grouping.
    let nearest = |place, to: Option<&Column>| {
        dataset
            .columns
            .iter()
            .rev()
            .filter(|column| is(column, place))
            .max_by_key(|column| to.map(|to| shared(column, to)))
    };
    let named: Vec<&Column> = query.dimensions.iter().filter_map(|by| dataset.column(by.column())).collect();
    let is_degrees = |column: &&Column| is(column, Place::Latitude) || is(column, Place::Longitude);
    let areas = dataset.columns.iter().filter(|column| column.meaning.place.is_some() && !is_degrees(column));
    let label = match named.iter().copied().filter(|column| !is_degrees(column)).collect::<Vec<_>>()[..] {
        [] if named.is_empty() => {
            areas.min_by_key(|column| (column.profile.distinct < 5, columns::hops(dataset, column)))
        }
        [] => None,
        [only] => Some(only),
        _ => return Err("A map has one grouping. Name one column of places".to_owned()),
    };
    if let Some((column, atlas)) = label
        .and_then(|column| Some((column, atlas_of(column, !query.filters.is_empty())?)))
        .filter(|_| named.len() < 2)
    {
        query.dimensions = vec![Dimension::of(&column.name)];
        return Ok(Some(atlas));
    }
    let north = named.iter().copied().find(|it| is(it, Place::Latitude)).or_else(|| nearest(Place::Latitude, label));
    let Some((north, east)) = north.and_then(|north| Some((north, nearest(Place::Longitude, Some(north))?))) else {
        let what = label.map_or_else(
            || format!("{} has none", dataset.name),
            |column| format!("most of {} is none of those", column.name),
        );
        return Err(format!(
            "A map needs countries, US states, or latitude and longitude, and {what}. Narrow it to some that are, or ask for bars"
        ));
    };
    let names_points = |column: &&Column| {
        column.data_type == DataType::Text
            && column.profile.distinct.abs_diff(north.profile.distinct) * 10 <= north.profile.distinct
            && !columns::is(&column.name, Trait::Key)
    };
    let label =
        label.or_else(|| dataset.columns.iter().rev().filter(names_points).max_by_key(|column| shared(column, north)));
    query.dimensions = label.into_iter().chain([north, east]).map(|column| Dimension::of(&column.name)).collect();
    Ok(None)
}
