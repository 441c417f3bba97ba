//! Repairs that change what a widget works out. None of them runs without approval.

use chalkline_spec::meaning::{Nature, Totals, UnitKind};
use chalkline_spec::wording::{capitalised, phrase};
use chalkline_spec::{
    Aggregate, Calculation, Catalog, Clause, Column, Condition, Dashboard, Dataset, Dimension, Fault, Kind, Measure,
    NumberFormat, Pick, Role, RowValue, Sort, Test, Widget,
};

use super::Candidate;
use crate::builtin::{aggregate, is_wrapped, literal, usual, usual_title};
use crate::queries::positions;

/// A count or an average, in place of a total that means nothing.
pub(super) fn summarised_soundly(widget: &Widget, dataset: &Dataset, name: &str) -> Option<Candidate> {
    let column = dataset.column(name)?;
    let function = if column.role == Role::Identifier { Aggregate::DistinctCount } else { Aggregate::Mean };
    remeasured(widget, dataset, |measure| {
        let Calculation::Aggregate { function: old, of, only } = &measure.calculation else { return None };
        let is_it = matches!(old, Aggregate::Sum | Aggregate::Mean) && dataset.column(of.column()?) == Some(column);
        is_it.then(|| restricted(aggregate(dataset, function, column), only))
    })
}

pub(super) fn totalled(widget: &Widget, dataset: &Dataset, name: &str) -> Option<Candidate> {
    let column = dataset.column(name)?;
    remeasured(widget, dataset, |measure| {
        (measure.summary() == Some((Aggregate::Mean, name))).then(|| aggregate(dataset, Aggregate::Sum, column))
    })
}

pub(super) fn at_the_last_date(
    widget: &Widget,
    dataset: &Dataset,
    name: &str,
    time: &str,
    members: &[String],
) -> Option<Candidate> {
    let column = dataset.column(name)?;
    let each = RowValue::Once { of: column.row_value().into(), keys: members.to_vec(), pick: Pick::Lowest };
    let last = match column.total() {
        last @ Calculation::Last { .. } => last,
        _ => Calculation::Last { of: each, by: time.to_owned(), only: Vec::new() },
    };
    let is_running = matches!(column.meaning.nature(), Some(Nature::RunningTotal { .. }));
    let is_it = |part: &Calculation| {
        let Calculation::Aggregate { function, of, .. } = part else { return false };
        of.column() == Some(name) && (*function == Aggregate::Sum || *function == Aggregate::Mean && is_running)
    };
    let mut new = with_parts(widget, dataset, |part| {
        is_it(part).then(|| part.conditions().into_iter().fold(last.clone(), Calculation::only_where))
    })?;
    let renamed = new
        .query
        .measures
        .iter_mut()
        .zip(&widget.query.measures)
        .filter(|(_, old)| is_it(&old.calculation) && old.transform.is_none());
    renamed.for_each(|(measure, _)| measure.name = format!("Latest {}", phrase(name)));
    new.title = usual_title(dataset, &new);
    Some(instead(widget, new))
}

/// Once for each parent, or once in every row, as the semantic model has it.
pub(super) fn counted_rightly(widget: &Widget, dataset: &Dataset, name: &str) -> Option<Candidate> {
    let column = dataset.column(name)?;
    Some(instead(widget, with_parts(widget, dataset, |part| revalued(part, column))?))
}

pub(super) fn converted(widget: &Widget, dataset: &Dataset, by: &str) -> Option<Candidate> {
    let converts = |column: &&Column| {
        column.meaning.units().is_some_and(|units| units.by == by && matches!(units.kind, UnitKind::Convertible { .. }))
    };
    let column = widget.query.columns_read().into_iter().filter_map(|name| dataset.column(name)).find(converts)?;
    let mut new = with_parts(widget, dataset, |part| revalued(part, column))?;
    let plain =
        new.query.measures.iter_mut().filter(|measure| measure.summary().is_some_and(|(_, name)| name == column.name));
    plain.for_each(|measure| measure.format = column.summary_format());
    Some(instead(widget, new))
}

fn revalued(part: &Calculation, column: &Column) -> Option<Calculation> {
    let Calculation::Aggregate { function, of, only } = part else { return None };
    (of.column() == Some(&column.name)).then(|| only.iter().fold(column.summary(*function), Calculation::only_where))
}

/// Nothing, unless a part changes. A named measure would change back, so the widget stops following it.
fn with_parts(
    widget: &Widget,
    dataset: &Dataset,
    swap: impl Fn(&Calculation) -> Option<Calculation>,
) -> Option<Widget> {
    let mut new = widget.clone();
    let mut change = |part: &mut Calculation| *part = swap(part).unwrap_or_else(|| part.clone());
    let shown = widget.query.measures.len();
    for (place, measure) in new.query.every_measure_mut().enumerate() {
        let old = measure.calculation.clone();
        measure.calculation.change_parts(&mut change);
        if measure.calculation != old {
            measure.named = None;
            if is_wrapped(measure) || place >= shown {
                measure.name = measure.headed(&widget.query.dimensions, dataset, &Catalog::default()).name;
            }
        }
    }
    for own in &mut new.query.columns {
        if let RowValue::Per { of, .. } = &mut own.value {
            of.change_parts(&mut change);
        }
    }
    (new.query != widget.query).then_some(new)
}

fn instead(old: &Widget, new: Widget) -> Candidate {
    let explanation = format!("In “{}”, show the {} instead.", old.title, new.query.describe());
    (new, explanation)
}

pub(super) fn as_ratio_of_totals(widget: &Widget, dataset: &Dataset, part: &str, whole: &str) -> Option<Candidate> {
    let [measure] = widget.query.measures.as_slice() else { return None };
    let Calculation::Aggregate { function: Aggregate::Mean, of, only } = &measure.calculation else { return None };
    if let Some(column) = of.column().and_then(|name| dataset.column(name)) {
        return remeasured(widget, dataset, |_| Some(restricted(usual(dataset, column), only)));
    }
    let ratio = Calculation::of(Aggregate::Sum, part).divided_by(Calculation::of(Aggregate::Sum, whole));
    let filled =
        |name: &str| Clause { field: Dimension::of(name), test: Test::NoneOf(vec![chalkline_spec::Value::Null]) };
    let gappy = [part, whole].into_iter().filter(|name| dataset.column(name).is_some_and(|it| it.profile.nulls > 0));
    let only: Vec<Condition> = only.iter().cloned().chain(gappy.map(filled).map(Into::into)).collect();
    let name = capitalised(&format!("{} ÷ {}", phrase(part), phrase(whole)));
    let ratio = restricted(Measure::new(name, ratio, measure.format.clone()), &only);
    remeasured(widget, dataset, |_| Some(ratio.clone()))
}

fn restricted(measure: Measure, only: &[Condition]) -> Measure {
    Measure { calculation: only.iter().fold(measure.calculation.clone(), Calculation::only_where), ..measure }
}

/// The new measure does not add up, so there is no repair where a share or a running total needs one that does.
fn remeasured(widget: &Widget, dataset: &Dataset, swap: impl Fn(&Measure) -> Option<Measure>) -> Option<Candidate> {
    let mut new = if widget.kind == Kind::Pie { super::as_bars(widget).0 } else { widget.clone() };
    let (tested, first) = (positions::detached(new.query.clone()), new.query.measures.first().cloned());
    // A threshold was set for the old figure, and the leaders by it need not lead by the new one.
    let mut judges =
        tested.every_measure().skip(tested.measures.len()).chain(first.iter().filter(|_| tested.top.is_some()));
    if judges.any(|measure| swap(measure).is_some()) {
        return None;
    }
    for measure in &mut new.query.measures {
        if let Some(swapped) = swap(measure) {
            *measure = Some(swapped).filter(|_| measure.transform.is_none())?;
        }
    }
    new.style.stacked = false;
    new.title = usual_title(dataset, &new);
    (new.query != widget.query).then(|| instead(widget, new))
}

pub(super) fn without_totals(widget: &Widget, dataset: &Dataset, name: &str, label: &str) -> Candidate {
    let (mut new, column) = (widget.clone(), dataset.column(name));
    let known = column.filter(|column| {
        column.meaning.totals().is_some_and(|totals| totals.members.iter().any(|member| member == label))
    });
    let alone = || Clause { field: Dimension::of(name), test: Test::NoneOf(vec![label.into()]) };
    let members = known.and_then(|column| column.meaning.totals()).map_or_else(|| format!("“{label}”"), Totals::named);
    let exclusion = known.and_then(Column::without_totals).unwrap_or_else(alone);
    // No filter reaches these.
    for own in &mut new.query.columns {
        if let RowValue::Per { each, of } = &mut own.value
            && !each.iter().any(|key| key == name)
            && !of.clauses().contains(&&exclusion)
        {
            **of = (**of).clone().only(&exclusion);
        }
    }
    if !new.query.clauses().any(|clause| *clause == exclusion) {
        new.query.filters.push(exclusion.into());
    }
    (new, format!("Leave the rows where {name} is {members} out of “{}”, since they repeat the rest.", widget.title))
}

pub(super) fn split_by_unit(widget: &Widget, by: &str) -> Option<Candidate> {
    let mut new = Widget { comparison: None, ..widget.clone() };
    new.query.dimensions.push(Dimension::of(by));
    new.style.stacked = false;
    if widget.kind == Kind::Kpi {
        (new.kind, new.query.sort) = (Kind::Table, Sort::KeysAscending);
        let (_, h) = Kind::Table.least_size();
        new.layout.h = new.layout.h.max(h);
    }
    let is_plain = |measure: &Measure| measure.transform.is_none() && measure.format != NumberFormat::Percent;
    let fits = new.kind.misfit(&new.query).is_none() && new.query.limit.is_none() && !new.query.keeps_some();
    let explanation = format!("Split “{}” by {by}, so that each is added up by itself.", widget.title);
    (fits && matches!(&new.query.measures[..], [only] if is_plain(only))).then_some((new, explanation))
}

pub(super) fn evenly_compared(widget: &Widget, catalog: &Catalog) -> Option<Candidate> {
    let mut alone = Dashboard { widgets: vec![widget.clone()], ..Dashboard::default() };
    crate::roll_dates(&mut alone, catalog, widget.comparison.as_ref()?.recent[1]);
    let new = alone.widgets.pop()?;
    let explanation = match &new.comparison {
        Some(comparison) => format!("In “{}”, compare equal stretches: {}.", widget.title, comparison.label),
        None => format!("Drop the comparison from “{}”, since the data has no two equal stretches.", widget.title),
    };
    Some((new, explanation))
}

/// Names the measures and the widget for what they work out.
pub(super) fn retitled(widget: &Widget, dataset: &Dataset) -> Candidate {
    let mut new = widget.clone();
    for measure in new.query.measures.iter_mut().filter(|one| one.named.is_none() && one.transform.is_none()) {
        if let Calculation::Aggregate { function, of: RowValue::Column(name), only } = &measure.calculation
            && let Some(column) = dataset.column(name).filter(|_| only.is_empty())
        {
            measure.name = literal(dataset, *function, column).name;
        }
    }
    new.title = usual_title(dataset, &new);
    let explanation = format!("Retitle “{}” as “{}”, which is what it shows.", widget.title, new.title);
    (new, explanation)
}

/// Whether the repair of a fault puts another number in place of the one shown.
pub(crate) fn swaps_the_number(fault: &Fault) -> bool {
    matches!(
        fault,
        Fault::Meaningless(_)
            | Fault::SummedBalance { .. }
            | Fault::UnweightedRatio { .. }
            | Fault::MixedCurrencies(_)
            | Fault::MixedUnits(_)
            | Fault::SummedRunningTotal { .. }
            | Fault::RepeatedAmount { .. }
            | Fault::PriceCountedOnce(_)
            | Fault::UnaskedAverage(_)
    )
}
