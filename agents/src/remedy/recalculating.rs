//! Repairs that change what a widget works out. None of them runs without approval.

use chalkline_spec::wording::{capitalised, phrase};
use chalkline_spec::{
    Aggregate, Calculation, Catalog, Clause, Dashboard, Dataset, Dimension, Fault, Kind, Measure, NumberFormat, Role,
    RowValue, Sort, Test, Widget,
};

use super::Candidate;
use crate::builtin::{aggregate, refresh_comparisons, usual_title};

/// A count or an average, in place of a total that means nothing.
pub(super) fn summarised_soundly(widget: &Widget, dataset: &Dataset, name: &str) -> Option<Candidate> {
    let column = dataset.column(name)?;
    let function = if column.role == Role::Identifier { Aggregate::DistinctCount } else { Aggregate::Mean };
    remeasured(widget, dataset, |measure| {
        let Calculation::Aggregate { function: old, of: RowValue::Column(own), only } = &measure.calculation else {
            return None;
        };
        let is_it = matches!(old, Aggregate::Sum | Aggregate::Mean) && dataset.column(own) == Some(column);
        is_it.then(|| restricted(aggregate(dataset, function, column), only))
    })
}

pub(super) fn at_the_last_date(widget: &Widget, dataset: &Dataset, column: &str, time: &str) -> Option<Candidate> {
    let calculation =
        Calculation::Last { of: RowValue::Column(column.to_owned()), by: time.to_owned(), only: Vec::new() };
    remeasured(widget, dataset, |measure| {
        (measure.calculation == Calculation::of(Aggregate::Sum, column))
            .then(|| Measure::new(format!("Latest {}", phrase(column)), calculation.clone(), measure.format.clone()))
    })
}

pub(super) fn as_ratio_of_totals(widget: &Widget, dataset: &Dataset, part: &str, whole: &str) -> Option<Candidate> {
    let [measure] = widget.query.measures.as_slice() else { return None };
    let Calculation::Aggregate { function: Aggregate::Mean, only, .. } = &measure.calculation else { return None };
    let ratio = Calculation::of(Aggregate::Sum, part).divided_by(Calculation::of(Aggregate::Sum, whole));
    let filled =
        |name: &str| Clause { field: Dimension::of(name), test: Test::NoneOf(vec![chalkline_spec::Value::Null]) };
    let gappy = [part, whole].into_iter().filter(|name| dataset.column(name).is_some_and(|it| it.profile.nulls > 0));
    let only: Vec<Clause> = only.iter().cloned().chain(gappy.map(filled)).collect();
    let name = capitalised(&format!("{} ÷ {}", phrase(part), phrase(whole)));
    let ratio = restricted(Measure::new(name, ratio, measure.format.clone()), &only);
    remeasured(widget, dataset, |_| Some(ratio.clone()))
}

fn restricted(measure: Measure, only: &[Clause]) -> Measure {
    Measure { calculation: only.iter().fold(measure.calculation.clone(), Calculation::only), ..measure }
}

/// The new measure does not add up, so there is no repair where a share or a running total needs one that does.
fn remeasured(widget: &Widget, dataset: &Dataset, swap: impl Fn(&Measure) -> Option<Measure>) -> Option<Candidate> {
    let mut new = if widget.kind == Kind::Pie { super::as_bars(widget).0 } else { widget.clone() };
    for measure in &mut new.query.measures {
        if let Some(swapped) = swap(measure) {
            *measure = Some(swapped).filter(|_| measure.transform.is_none())?;
        }
    }
    new.style.stacked = false;
    new.title = usual_title(dataset, &new);
    let explanation = format!("In “{}”, show the {} instead.", widget.title, new.query.describe());
    (new.query != widget.query).then_some((new, explanation))
}

pub(super) fn without_totals(widget: &Widget, column: &str, label: &str) -> Candidate {
    let mut new = widget.clone();
    new.query.filters.push(Clause { field: Dimension::of(column), test: Test::NoneOf(vec![label.into()]) });
    (new, format!("Leave the rows where {column} is “{label}” out of “{}”, since they repeat the rest.", widget.title))
}

pub(super) fn split_by_currency(widget: &Widget, currency: &str) -> Option<Candidate> {
    let mut new = Widget { comparison: None, ..widget.clone() };
    new.query.dimensions.push(Dimension::of(currency));
    new.style.stacked = false;
    if widget.kind == Kind::Kpi {
        (new.kind, new.query.sort) = (Kind::Table, Sort::KeysAscending);
        let (_, h) = Kind::Table.least_size();
        new.layout.h = new.layout.h.max(h);
    }
    let is_plain = |measure: &Measure| measure.transform.is_none() && measure.format != NumberFormat::Percent;
    let fits = new.kind.misfit(&new.query).is_none() && new.query.limit.is_none();
    let explanation = format!("Split “{}” by {currency}, so that each currency is added up by itself.", widget.title);
    (fits && matches!(&new.query.measures[..], [only] if is_plain(only))).then_some((new, explanation))
}

pub(super) fn evenly_compared(widget: &Widget, catalog: &Catalog) -> Option<Candidate> {
    let mut alone = Dashboard { widgets: vec![widget.clone()], ..Dashboard::default() };
    refresh_comparisons(&mut alone, catalog, widget.comparison.as_ref()?.recent[1]);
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
            measure.name = aggregate(dataset, *function, column).name;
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
        Fault::Meaningless(_) | Fault::SummedBalance { .. } | Fault::UnweightedRatio { .. } | Fault::MixedCurrencies(_)
    )
}
