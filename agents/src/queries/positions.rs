//! Keeps a query's tests, ranks and order pointing at the same things while its measures and groupings change.

use chalkline_spec::{
    Calculation, Dataset, Dimension, Figure, Form, Kind, Measure, Query, QueryColumn, RowValue, Sorted, Style,
    Transform,
};

use crate::queries::contents::Contents;

/// Has each test and order hold its own measure, so that the shown ones can change.
pub(crate) fn detached(mut query: Query) -> Query {
    let shown = query.measures.clone();
    for figure in query.figures_mut() {
        if let Some(measure) = figure.measure(&shown) {
            *figure = Figure::Hidden(measure.clone().into());
        }
    }
    query
}

/// Has each test and order point at its measure, where that is shown.
pub(crate) fn attached(mut query: Query) -> Query {
    let shown = query.measures.clone();
    for figure in query.figures_mut() {
        let Figure::Hidden(own) = &*figure else { continue };
        let is_it = |it: &Measure| (&it.calculation, it.transform) == (&own.calculation, own.transform);
        if let Some(position) = shown.iter().position(is_it) {
            *figure = Figure::Shown(position);
        }
    }
    query
}

/// Puts its groupings in the order of their keys. Equal ones stay as they were.
pub(crate) fn sort_groupings<K: Ord>(query: &mut Query, key: impl Fn(&Dimension) -> K) {
    let before = query.dimensions.clone();
    query.dimensions.sort_by_key(key);
    let after = query.dimensions.clone();
    let follow = |measure: &mut Measure| {
        measure.transform.iter_mut().filter_map(Transform::within_mut).for_each(|it| *it = it.moved(&before, &after));
    };
    query.measures.iter_mut().for_each(follow);
    for figure in query.figures_mut() {
        if let Figure::Hidden(measure) = figure {
            follow(measure);
        }
    }
    query.top.iter_mut().for_each(|top| top.within = top.within.moved(&before, &after));
    for order in &mut query.order {
        if let Sorted::Key(at) = &mut order.by {
            *at = after.iter().position(|by| Some(by) == before.get(*at)).unwrap_or(*at);
        }
    }
}

/// Whether a named measure is within its query's first groupings, whichever they are.
pub(crate) fn has_fixed_positions(query: &Query) -> bool {
    let named = query.all_measures().filter(|measure| measure.named.is_some());
    named.filter_map(|measure| measure.transform?.within()).any(|within| !within.is_empty())
}

/// Whether a figure depends on those before it in the first grouping.
pub(crate) fn is_sequence(query: &Query) -> bool {
    query.all_measures().any(|measure| measure.transform.is_some_and(Transform::is_sequence))
}

/// Whether its figures say where a group stands among all the others, so that the leaders have the lowest.
pub(crate) fn is_placing(measure: &Measure) -> bool {
    matches!(measure.transform, Some(Transform::Rank { .. } | Transform::CumulativeShare { in_key_order: false, .. }))
}

/// Whether folding some groups into Other would change the figures of those that stay.
pub(crate) fn needs_every_group(query: &Query) -> bool {
    let mut transforms = query.all_measures().filter_map(|measure| measure.transform);
    transforms.any(|transform| matches!(transform, Transform::Rank { .. } | Transform::CumulativeShare { .. }))
}

/// Whether a fold would take effect, keep the groups that lead its order, and change no figure.
pub(crate) fn can_fold(query: &Query) -> bool {
    let is_ignored = query.top.is_some() || query.keeps_some() && is_sequence(query);
    !is_ignored && query.order.is_empty() && !needs_every_group(query) && !has_overall(query)
}

fn has_overall(query: &Query) -> bool {
    query.all_measures().flat_map(|it| it.calculation.all()).any(|part| matches!(part, Calculation::Overall { .. }))
}

/// The query under other groupings, or what it has that would not hold for them. `dataset` has its columns.
pub(crate) fn regrouped(dataset: &Dataset, mut query: Query, new: Vec<Dimension>) -> Result<Query, &'static str> {
    let old = query.dimensions.clone();
    // A grouping that was just asked for has yet to get the dashboard's calendar.
    let place = |by: &Dimension, all: &[Dimension]| all.iter().position(|it| it.describe() == by.describe());
    let gone: Vec<&Dimension> = old.iter().filter(|by| place(by, &new).is_none()).collect();
    let transforms = || query.all_measures().filter_map(|measure| measure.transform);
    let is_placed = query.keeps_some()
        || !query.order.is_empty()
        || has_overall(&query)
        || transforms().any(|transform| transform.within().is_some() || new.is_empty());
    let is_in_place =
        old.len() == new.len() && old.iter().enumerate().all(|(at, by)| place(by, &new).is_none_or(|to| to == at));
    let is_led_anew = old.first().is_some_and(|first| place(first, &new) != Some(0));
    if is_led_anew && transforms().any(|transform| matches!(transform, Transform::Moving { .. })) {
        return Err("has a moving figure, whose length is counted in its present periods");
    }
    if is_led_anew && is_sequence(&query) && !is_in_place {
        return Err("has a figure that runs along its first grouping");
    }
    let unfit = "has a test, a rank, a share, an order or a column that is set for its present groups";
    if gone.is_empty() && old.len() == new.len() && (is_in_place || !has_fixed_positions(&query)) {
        sort_groupings(&mut query, |by| place(by, &new));
    } else if is_in_place {
        query = replaced(dataset, &query, &new).ok_or(unfit)?;
    } else if is_placed {
        return Err(unfit);
    } else {
        query.dimensions.clone_from(&new);
    }
    if gone.iter().any(|by| is_tied_to(&query, by)) {
        return Err("has a part that is worked out for its present groups");
    }
    Ok(query)
}

/// The editor's form follows each grouping to its successor. Nothing, if it would drop something on the way.
fn replaced(dataset: &Dataset, query: &Query, new: &[Dimension]) -> Option<Query> {
    let mut form = Form {
        kind: Kind::Table,
        query: query.clone(),
        style: Style::default(),
        title: None,
        comparison: None,
        dated_by: None,
    };
    for (at, by) in new.iter().enumerate().filter(|(at, by)| query.dimensions.get(*at) != Some(by)) {
        form.set_grouping(at, by.clone(), dataset);
    }
    let outline = |query: &Query| {
        let transforms: Vec<_> = query.all_measures().map(|measure| measure.transform).collect();
        (transforms, query.having.len(), query.order.len(), query.top)
    };
    // A column called "Months since" must not come to count quarters.
    let is_misnamed = |(now, was): (&QueryColumn, &QueryColumn)| {
        let mut periods = query.dimensions.iter().filter(|by| matches!(by, Dimension::Period { .. }));
        now.value != was.value && periods.any(|by| now.name.to_lowercase().contains(&by.noun()))
    };
    let is_whole =
        outline(&form.query) == outline(query) && !form.query.columns.iter().zip(&query.columns).any(is_misnamed);
    is_whole.then_some(Query { sort: query.sort, limit: query.limit, ..form.query })
}

/// As "new this month" is to months, and the average of the cities to cities.
fn is_tied_to(query: &Query, by: &Dimension) -> bool {
    let contents = Contents::of(query);
    let counts_its_periods = |value: &RowValue| matches!((value, by), (RowValue::Start { grain, .. }, Dimension::Period { grain: own, .. }) if grain == own);
    let averages_its_groups = |whole: &Calculation| {
        let is_over_them = |part: &&Calculation| matches!(part, Calculation::Across { each, .. } if each.iter().any(|it| it.describe() == by.describe()));
        matches!(whole, Calculation::Overall { .. }) && whole.all().iter().any(is_over_them)
    };
    contents.values.iter().any(|(_, value)| counts_its_periods(value))
        || query.all_measures().flat_map(|measure| measure.calculation.all()).any(averages_its_groups)
}
