//! What a follow-up must leave alone in a widget that holds more than this planner can word.

use chalkline_spec::{
    Calculation, Dataset, Dimension, Figure, Kind, Measure, Order, Query, RowValue, Sort, Sorted, Top, Transform,
    Widget,
};

use super::chart;
use super::outline::Outline;
use crate::builtin::schema::{Refusal, measures};
use crate::queries::positions::is_placing;

/// Whether a person or a model gave it something that this planner never makes.
pub fn is_intricate(widget: &Widget) -> bool {
    let query = &widget.query;
    !(query.columns.is_empty() && query.among.is_empty() && query.order.is_empty())
        || query.keeps_some()
        || query.filters.iter().any(|condition| condition.clause().is_none())
        || query.measures.iter().any(is_wrapped)
        || has_own_transforms(widget)
}

/// Whether it is worked out at another grain, on another dataset, or from a value that no column holds.
pub fn is_wrapped(measure: &Measure) -> bool {
    let wraps = |part: &Calculation| {
        let is_worked =
            |of: &RowValue| matches!(of, RowValue::Between { .. } | RowValue::Per { .. } | RowValue::Cases { .. });
        matches!(part, Calculation::Across { .. } | Calculation::Overall { .. } | Calculation::Elsewhere { .. })
            || part.row_value().map(RowValue::in_each_row).is_some_and(is_worked)
    };
    measure.named.is_none() && measure.calculation.all().into_iter().any(wraps)
}

/// Whether its transforms are other than a look gives: a share of the first measure, or one running total or change
/// for all of them. Such measures are carried through a change as they are.
pub fn has_own_transforms(widget: &Widget) -> bool {
    let Query { dimensions, measures, .. } = &widget.query;
    let are_plain = |rest: &[Measure]| rest.iter().all(|measure| measure.transform.is_none());
    let is_share = |measure: &Measure| measure.transform == Some(Transform::ShareOfTotal) && !dimensions.is_empty();
    match &measures[..] {
        all if are_plain(all) => false,
        // Under its own name, a named measure has the window of its formula.
        all if all.iter().any(|it| it.transform.is_some() && it.named.as_ref() == Some(&it.name)) => true,
        [first, share, rest @ ..] if first.transform.is_none() && is_share(share) && are_plain(rest) => {
            share.calculation != first.calculation || !matches!(widget.kind, Kind::Pie | Kind::Table)
        }
        [share, rest @ ..] if is_share(share) && are_plain(rest) => !measures::has_shares(share),
        [first, rest @ ..] if matches!(first.transform, Some(Transform::RunningTotal | Transform::Change { .. })) => {
            rest.iter().any(|measure| measure.transform != first.transform)
        }
        _ => true,
    }
}

/// `why` follows the widget's title.
pub fn refusal(old: &Widget, why: &str) -> Refusal {
    format!("“{}” {why}. Choose Edit in its menu to change that, or ask for a new chart", old.title)
}

/// The dataset with the widget's own columns.
pub fn extended(dataset: &Dataset, old: &Widget) -> Result<Dataset, Refusal> {
    let extended = dataset.extended(&old.query.columns);
    let is_whole = extended.worked.len() == old.query.columns.len();
    is_whole
        .then(|| extended.into_owned())
        .ok_or_else(|| refusal(old, "works out a column that cannot be followed here"))
}

/// Refuses new measures that would lose a part of the old ones, or choose other groups unasked.
pub fn check_measures(dataset: &Dataset, old: &Widget, new: &[Measure], asked: &Outline) -> Result<(), Refusal> {
    let own = chart::plain_measures(dataset, old);
    let is_transformed = asked.look.share || asked.look.transform.is_some();
    let is_lost = |measure: &&Measure| match measure.transform {
        Some(_) => is_transformed || !new.contains(measure),
        None => is_wrapped(measure) && !new.contains(measure),
    };
    if let Some(lost) = own.iter().find(is_lost) {
        return Err(refusal(
            old,
            &format!("shows the {}, which this would lose", lost.describe_in(&old.query.dimensions)),
        ));
    }
    let is_boxed = old.kind == Kind::Box && asked.look.kind.is_some();
    if old.query.top.is_some() && (is_boxed || asked.look.transform.is_some()) {
        return Err(refusal(old, "keeps the groups that lead by its first measure, and this would keep others"));
    }
    Ok(())
}

/// Takes "top 5" or "sort it" out of what was asked, where it is about the widget's own ranking or order.
pub fn take_order(old: &mut Widget, asked: &mut Outline) -> Result<(), Refusal> {
    if asked.look.limit.is_none() && asked.look.sort.is_none() || !is_intricate(old) {
        return Ok(());
    }
    take_measure_from_groupings(old, asked);
    let (limit, sort) = (asked.look.limit, asked.look.sort);
    let is_ranking = matches!(sort, None | Some(Sort::Largest | Sort::Smallest));
    let is_turned = asked.measures.is_empty() && old.query.measures.first().is_some_and(is_placing);
    let lowest = (sort == Some(Sort::Smallest)) != is_turned;
    let by = |figure: Figure| vec![Order { by: Sorted::Measure(figure), descending: !lowest }];
    if let Some(keep) = limit.filter(|_| is_ranking)
        && let Some(top) = ranking(old, asked)?
    {
        *top = Top { keep, lowest: if sort.is_some() { lowest } else { top.lowest }, ..*top };
        (asked.look.limit, asked.look.sort) = (None, None);
        return Ok(());
    }
    let is_cut_by_order = old.query.limit.is_some() && !old.query.order.is_empty();
    if is_cut_by_order && limit.is_none() {
        return Err(refusal(old, "shows the first rows of its order, so another order would show other rows"));
    }
    let query = &mut old.query;
    query.order = match (&asked.measures[..], query.order.first().map(|first| &first.by)) {
        ([named], _) if is_ranking && limit.is_none() && asked.groupings.is_empty() => {
            let named = Figure::Hidden(named.clone().into());
            asked.measures.clear();
            by(named)
        }
        ([], Some(_)) if is_cut_by_order && sort.is_none() => query.order.clone(),
        ([], Some(Sorted::Measure(own))) if is_cut_by_order && is_ranking => {
            let descending = (sort == Some(Sort::Smallest)) == own.measure(&query.measures).is_some_and(is_placing);
            [Order { descending, ..query.order[0].clone() }].into_iter().chain(query.order[1..].to_vec()).collect()
        }
        _ if is_ranking && (is_turned || query.top.is_some()) => by(Figure::Shown(0)),
        _ if query.top.is_some() => {
            let named = query.dimensions.iter().position(|by| asked.groupings.contains(by));
            vec![Order { by: Sorted::Key(named.unwrap_or(0)), descending: sort == Some(Sort::KeysDescending) }]
        }
        _ => Vec::new(),
    };
    asked.look.sort = sort.filter(|_| query.order.is_empty());
    Ok(())
}

/// After "sort by", a quantity with few values is read as a grouping, though the widget measures it.
fn take_measure_from_groupings(old: &Widget, asked: &mut Outline) {
    let ([by], [], None) = (&asked.groupings[..], &asked.measures[..], asked.look.limit) else { return };
    let own = old.query.measures.iter().find(|measure| measure.calculation.columns() == [by.column()]);
    let Some(own) = own.filter(|_| !old.query.dimensions.contains(by)) else { return };
    let is_upwards = matches!(asked.look.sort, Some(Sort::KeysAscending | Sort::Smallest));
    asked.look.sort = Some(if is_upwards { Sort::Smallest } else { Sort::Largest });
    (asked.measures, asked.groupings) = (vec![own.clone()], Vec::new());
}

/// The one that a new number is for, unless that is the widget's limit.
fn ranking<'a>(old: &'a mut Widget, asked: &mut Outline) -> Result<Option<&'a mut Top>, Refusal> {
    let unclear = refusal(old, "takes only the rows of some leaders, so it is not clear what to rank");
    let Query { top, limit, among, dimensions, .. } = &mut old.query;
    if top.is_some() || limit.is_some() {
        return Ok(top.as_mut());
    }
    let mut ranked = among.iter_mut().filter(|among| among.top.is_some());
    let Some(among) = ranked.next() else { return Ok(None) };
    let is_its_own = |by: &Dimension| among.dimensions.contains(by);
    let is_named = !asked.groupings.is_empty() && asked.groupings.iter().all(is_its_own);
    if !asked.groupings.is_empty() && !is_named {
        return Ok(None);
    }
    let has_rival = dimensions.iter().any(|by| matches!(by, Dimension::Column { .. }) && !is_its_own(by));
    if ranked.next().is_some() || has_rival && !is_named || !asked.measures.is_empty() {
        return Err(unclear);
    }
    asked.groupings.clear();
    Ok(among.top.as_mut())
}
