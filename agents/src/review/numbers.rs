mod calculated;
mod filed;

use async_trait::async_trait;
use chalkline_spec::wording::{counted, number};
use chalkline_spec::{
    Calculation, Clause, Condition, Dashboard, Fault, Measure, Operation, Query, Reviewer, RowValue, SQL_NOT_CHECKED,
    Table, Value, Widget,
};

use super::{Case, Check, Doubts, Extent, agreement, title};
use crate::queries::doubts::Reach;
use crate::queries::positions;
use crate::{Inspector, PortError, Viewing, reads_own_sql};

/// Past this many, the groups in Other are checked by their number and their figure together, and not one by one.
const MOST_UNFOLDED: u64 = 100_000;

/// Works every widget out again with the plain row loop, as the dashboard opens: as drawn, before folding, and for
/// the days that it is compared with.
pub(super) struct Numbers;

#[async_trait]
impl Check for Numbers {
    fn reviewer(&self) -> Reviewer {
        Reviewer::Numbers
    }

    async fn run(&self, case: &Case<'_>, doubts: &mut Doubts) -> String {
        for widget in &case.built.widgets {
            if let Err(error) = check(widget, case, doubts).await {
                doubts.fail(Some(&widget.id), Fault::WrongNumbers, format!("{}: {error}", widget.title));
            }
            if reads_own_sql(widget, &widget.query, case.inspector.catalog(), &case.built.model) {
                doubts.not_checked(Some(&widget.id), format!("{}: {SQL_NOT_CHECKED}", widget.title));
            }
        }
        let reach = |widget| (widget, Reach::of(widget, case.inspector.catalog(), &case.built.model));
        let reaches: Vec<_> = case.built.widgets.iter().map(reach).collect();
        calculated::check(&reaches, case, doubts).await;
        reaches.iter().for_each(|(widget, reach)| filed::check(widget, reach, case, doubts));
        all_clear(case.built)
    }
}

pub(super) fn all_clear(built: &Dashboard) -> String {
    format!("{} recomputed from the rows", counted(built.widgets.len(), "widget"))
}

pub(super) async fn recompute_all_rows(widget: &Widget, case: &Case<'_>, doubts: &mut Doubts) {
    if let Err(error) = recompute(widget, None, case, doubts).await {
        doubts.fail(Some(&widget.id), Fault::WrongNumbers, format!("{}: {error}", widget.title));
    }
}

async fn check(widget: &Widget, case: &Case<'_>, doubts: &mut Doubts) -> Result<(), PortError> {
    let (id, title, inspector) = (Some(&widget.id), &widget.title, case.inspector);
    if positions::is_sequence(&widget.query) && widget.style.folds.iter().any(|fold| fold.dimension == 0) {
        let why = "Other has no place in the order that a running total or a change follows";
        doubts.fail(id, Fault::FoldedSequence, format!("{title}: {why}"));
        return Ok(());
    }
    // Where it keeps only some groups, the engine folds none.
    if positions::needs_every_group(&widget.query) && !widget.query.keeps_some() && !widget.style.folds.is_empty() {
        let why = "a rank or a cumulative share would pass over the groups that are folded into Other";
        doubts.fail(id, Fault::FoldedSequence, format!("{title}: {why}"));
        return Ok(());
    }
    let viewing = Viewing::at_first(case.built, inspector);
    let seen = viewing.widget(widget);
    let drawn = viewing.drawn_query(&seen);
    let shown = inspector.query(&drawn).await?;
    let is_dated = seen.query.filters.len() > widget.query.filters.len();
    if is_dated && is_empty(&drawn, &shown) && !is_empty(&widget.query, &inspector.query(&widget.query).await?) {
        doubts.remark(&widget.id, format!("{title}: it has too few rows in the dashboard's period, so it is empty."));
    } else if is_empty(&drawn, &shown) {
        if !finds_none(&widget.query, inspector).await? {
            doubts.fail(id, Fault::NoNumbers, format!("{title}: no row gives it a value, so it would be empty"));
            return Ok(());
        }
        doubts.remark(&widget.id, format!("{title}: nothing in the data passes its tests, so it is empty."));
    }
    let dataset = inspector.dataset(&drawn.dataset)?;
    // The plan says so where new numbers go under a title that the person chose.
    let is_stated = case.plan.operations().any(|operation| {
    matches!(operation, Operation::UpdateWidget { id, patch } if *id == widget.id && patch.query.is_some() && patch.title.is_none())
}) && !case.plan.amendment;
    if let Some(why) = title::contradiction(widget, &dataset.extended(&drawn.columns), &shown).filter(|_| !is_stated) {
        doubts.fail(id, Fault::WrongTitle, format!("{title}: {why}"));
    }
    let extent = Extent::of(dataset, inspector);
    let (Extent::AtFirst(slice) | Extent::Only(slice)) = extent else {
        return recompute(widget, Some(shown), case, doubts).await;
    };
    let sliced = Query { slice: Some(slice), ..drawn };
    let (slice, rows) = (number(slice), number(dataset.rows));
    let shown = inspector.query(&sliced).await?;
    let recomputed = inspector.recompute(&sliced).await;
    let difference = recomputed.as_ref().ok().and_then(|recomputed| agreement::difference(&sliced, &shown, recomputed));
    let difference = difference.map(|difference| format!("in the first {slice} rows, {difference}"));
    let so_far = format!("{title}: right on the first {slice} of {rows} rows");
    match (difference, recomputed, extent) {
        (Some(why), ..) => doubts.fail(id, Fault::WrongNumbers, format!("{title}: {why}")),
        (None, Ok(_), Extent::AtFirst(_)) => doubts.pending(id, format!("{so_far}; the rest are being recomputed")),
        (None, recomputed, _) => match (broken_identity(&widget.query, inspector).await?, recomputed) {
            (Some(why), _) => doubts.fail(id, Fault::WrongNumbers, format!("{title}: {why}")),
            (None, Err(error)) => doubts.not_checked(id, format!("{title}: could not be recomputed. {error}")),
            (None, Ok(_)) => doubts.not_checked(id, format!("{so_far}; the rest were not recomputed")),
        },
    }
    Ok(())
}

/// From every row. `shown` is its result as it is drawn, if that is to hand.
async fn recompute(
    widget: &Widget,
    shown: Option<Table>,
    case: &Case<'_>,
    doubts: &mut Doubts,
) -> Result<(), PortError> {
    let (id, title, inspector) = (Some(&widget.id), &widget.title, case.inspector);
    let viewing = Viewing::at_first(case.built, inspector);
    let seen = viewing.widget(widget);
    let mut queries = viewing.queries(&seen);
    let shown = match shown {
        Some(shown) => shown,
        None => inspector.query(&queries[0]).await?,
    };
    let has_vast_other =
        shown.rows.iter().flatten().any(|key| matches!(key, Value::Other(keys) if *keys > MOST_UNFOLDED));
    let unfolded = (!widget.style.folds.is_empty() && !has_vast_other).then(|| seen.query.clone());
    queries.splice(1..1, revealed(&queries[0]).into_iter().chain(unfolded));
    let mut shown = Some(shown);
    for query in &queries {
        // What is not drawn may be too much for the memory, which is no fault in the numbers.
        let difference = async {
            let shown = match shown.take() {
                Some(shown) => shown,
                None => inspector.query(query).await?,
            };
            Ok::<_, PortError>(agreement::difference(query, &shown, &inspector.recompute(query).await?))
        };
        match difference.await {
            Ok(None) => continue,
            Ok(Some(difference)) => doubts.fail(id, Fault::WrongNumbers, format!("{title}: {difference}")),
            Err(error) => doubts.not_checked(id, format!("{title}: could not be recomputed. {error}")),
        }
        return Ok(());
    }
    let mut added = widget.query.clone();
    added.folds.extend(widget.style.folds.iter().filter(|_| has_vast_other));
    if let Some(why) = broken_identity(&added, inspector).await? {
        doubts.fail(id, Fault::WrongNumbers, format!("{title}: {why}"));
    }
    Ok(())
}

fn is_empty(query: &Query, table: &Table) -> bool {
    table.rows.iter().all(|row| row.iter().skip(query.dimensions.len()).all(Value::is_null))
}

/// Whether it looks for rows or groups that may rightly not exist, among some that do.
async fn finds_none(query: &Query, inspector: &Inspector) -> Result<bool, PortError> {
    let is_a_search = |condition: &Condition| {
        let is_on_own = |clause: &Clause| query.works_out(clause.field.column());
        condition.leaves().iter().any(|leaf| leaf.clause().is_none_or(is_on_own))
    };
    let mut all = Query { having: Vec::new(), top: None, among: Vec::new(), ..query.clone() };
    all.filters.retain(|condition| !is_a_search(condition));
    for measure in &mut all.measures {
        measure.calculation.change_conditions(&mut |only| only.retain(|condition| !is_a_search(condition)));
        if let Calculation::Across { keep, .. } = &mut measure.calculation {
            keep.clear();
        }
    }
    Ok(all != *query && !is_empty(&all, &inspector.query(&all).await?))
}

/// The query with the figures that it is sorted by on show, since its order cannot be checked without them.
fn revealed(query: &Query) -> Option<Query> {
    let sorted = query.order.iter().filter_map(|order| order.figure()?.measure(&[]));
    let measures: Vec<Measure> = query.measures.iter().chain(sorted).cloned().collect();
    (measures.len() > query.measures.len()).then(|| positions::attached(Query { measures, ..query.clone() }))
}

/// What must hold whatever the rows are: a look-up keeps every row once, and groups add up to their total.
async fn broken_identity(query: &Query, inspector: &Inspector) -> Result<Option<String>, PortError> {
    let dataset = &inspector.dataset(&query.dataset)?.extended(&query.columns);
    if let Some(joined) = query.dimensions.iter().find(|by| dataset.look_up(by.column()).is_some()) {
        let count = Query::new(dataset.id.clone(), vec![joined.clone()], vec![Measure::row_count()]);
        let rows: f64 = inspector.query(&count).await?.rows.iter().filter_map(|row| row.last()?.as_f64()).sum();
        // A table in a database may have grown since it was profiled.
        let recount = Query { dimensions: Vec::new(), ..count };
        let before = if dataset.live {
            inspector.query(&recount).await?.figure().unwrap_or_default() as u64
        } else {
            dataset.rows
        };
        if rows as u64 != before {
            let (column, before) = (joined.column(), counted(before, "row"));
            return Ok(Some(format!("looking up {column} turns {before} into {}", number(rows as u64))));
        }
    }
    let adds_up = |measure: &&Measure| {
        let calculation = &measure.calculation;
        let is_own = calculation.columns().iter().all(|column| dataset.look_up(column).is_none());
        let is_counted_once = |of: &RowValue| {
            matches!(of, RowValue::Once { .. })
                || dataset.once_for_its_keys(of).is_some()
                || !dataset.grain_of(of).is_empty()
        };
        let may_recur = calculation.parts().iter().filter_map(|part| part.row_value()).any(is_counted_once);
        measure.transform.is_none()
            && calculation.is_additive()
            && is_own
            && !may_recur
            && calculation.other_datasets().is_empty()
    };
    let Some(measure) = query.measures.iter().find(adds_up).filter(|_| !query.dimensions.is_empty()) else {
        return Ok(None);
    };
    let parts = Query { folds: query.folds.clone(), ..query.asking(query.dimensions.clone(), vec![measure.clone()]) };
    let total = query.asking(Vec::new(), vec![measure.clone()]);
    let groups = inspector.query(&parts).await?.rows;
    let amounts: Vec<f64> = groups.iter().filter_map(|row| row.last()?.as_f64()).collect();
    // A group that lacks one operand is blank, though the total has its other.
    if amounts.len() < groups.len() && measure.calculation.parts().len() > 1 {
        return Ok(None);
    }
    let (sum, size) = (amounts.iter().sum::<f64>(), amounts.iter().map(|amount| amount.abs()).sum::<f64>());
    let total = inspector.query(&total).await?.figure().unwrap_or_default();
    Ok(((sum - total).abs() > 1e-9 * size).then(|| format!("its groups add up to {sum}, but its total is {total}")))
}
