//! Columns that one widget works out, for its own groupings, measures and filters.

use std::ops::Bound;

use chalkline_spec::{
    Aggregate, Calculation, Case, Clause, Column, Condition, DataType, Dataset, Dimension, Form, QueryColumn, Role,
    RowValue, Test, TimeUnit, Value, wording,
};
use leptos::prelude::*;

use super::binding::{Binding, Draft};
use super::calculation::{Trimmings, calculation, likely_calculation, likely_key};
use super::conditions::{growing, likely};
use super::controls::{Offer, all, item, nested, numbered, remark, remover, row};
use super::place::{Place, Purpose, unnamed};
use crate::controls::choices;

fn dates(dataset: &Dataset) -> impl Iterator<Item = &Column> {
    dataset.all_columns().filter(|column| column.data_type.is_date())
}

pub fn offers(draft: Draft, dataset: &Dataset) -> Vec<Offer> {
    let new = draft.bind(None, |form, dataset, value: Option<RowValue>| {
        value.into_iter().for_each(|value| form.add_column(value, dataset));
    });
    let [first, second] = [0, 1].map(|at| dates(dataset).nth(at));
    let between = first.map(|first| {
        let last = RowValue::Date(first.profile.max.as_date().unwrap_or_default());
        let to = second.map_or(last, |second| RowValue::Column(second.name.clone()));
        let value =
            RowValue::Between { from: RowValue::Column(first.name.clone()).into(), to: to.into(), unit: TimeUnit::Day };
        new.offer("Time between two dates", "Days to ship, age", Some(value))
    });
    let per = likely_key(dataset).map(|key| {
        let of =
            first.map_or_else(|| likely_calculation(dataset), |first| Calculation::of(Aggregate::Min, &first.name));
        let value = RowValue::Per { each: vec![key.name.clone()], of: of.into() };
        new.offer("A figure for each of something", "Each customer’s first order", Some(value))
    });
    let cases = new.offer("Labelled buckets", "Small, medium and large", Some(buckets(dataset)));
    between.into_iter().chain(per).chain([cases]).collect()
}

/// Both halves are spelt out, so that a blank falls in neither.
fn buckets(dataset: &Dataset) -> RowValue {
    let case = |when, label: &str| Case { when, then: RowValue::Text(label.to_owned()) };
    let Some(amount) = dataset.all_columns().find(|column| column.role == Role::Measure) else {
        let otherwise = Some(RowValue::Text("The rest".to_owned()).into());
        return RowValue::Cases { cases: vec![case(likely(dataset), "Group")], otherwise };
    };
    let mean = amount.profile.sum.unwrap_or_default() / dataset.rows.max(1) as f64;
    let middle = Value::Float(format!("{mean:.0e}").parse().unwrap_or_default());
    let range = |from, to| Clause { field: Dimension::of(&amount.name), test: Test::Range { from, to } }.into();
    let low = case(range(Bound::Unbounded, Bound::Excluded(middle.clone())), "Low");
    RowValue::Cases {
        cases: vec![low, case(range(Bound::Included(middle), Bound::Unbounded), "High")],
        otherwise: None,
    }
}

pub fn columns(draft: Draft, form: &Form, dataset: &Dataset) -> Vec<AnyView> {
    let used = form.columns_used();
    let one = |(at, column): (usize, &QueryColumn)| {
        let earlier = dataset.extended(&form.query.columns[..at]);
        let name = draft.bind(column.name.clone(), move |form, dataset, name| form.rename_column(at, &name, dataset));
        let value = draft.bind(column.value.clone(), move |form, dataset, value| form.set_column(at, value, dataset));
        let remove = move || draft.change(|form, dataset| form.remove_column(at, dataset));
        let fields = definition(&value.at(format!("column {at}")), &earlier)
            .unwrap_or_else(|| vec![remark(wording::capitalised(&column.value.describe()) + ".")]);
        let hint = (!used.contains(column))
            .then(|| remark("Choose it as a measure, a grouping or a filter, or it is not saved."));
        item(
            &format!("Worked-out column {}", at + 1),
            [
                row([name.name("Column name"), remover(&column.name, Box::new(remove))]),
                nested("Its values", fields),
                hint.into_any(),
            ],
        )
    };
    form.query.columns.iter().enumerate().map(one).collect()
}

/// None where the form has no fields for it.
fn definition(value: &Binding<RowValue>, dataset: &Dataset) -> Option<Vec<AnyView>> {
    match value.value.clone() {
        RowValue::Between { from, to, unit } => {
            let span = value.map(([*from, *to], unit), |([from, to], unit)| RowValue::Between {
                from: from.into(),
                to: to.into(),
                unit,
            });
            let [from, to] = [0, 1].map(|at| span.part(span.value.0[at].clone(), move |span, new| span.0[at] = new));
            let has_times = span.value.0.iter().any(|end| dataset.type_of(end) == DataType::DateTime);
            let units = TimeUnit::ALL.into_iter().filter(|it| has_times || *it >= TimeUnit::Day || *it == unit);
            let units = choices(units.map(|unit| (unit, wording::capitalised(unit.noun()) + "s")));
            let unit = span.part(unit, |span, new| span.1 = new).select("Counted in", units);
            Some(vec![moment(&from, "From", dataset)?, moment(&to, "To", dataset)?, row([unit])])
        }
        RowValue::Per { each, of } => {
            let [key] = each.as_slice() else { return None };
            let per =
                value.map((key.clone(), *of.clone()), |(key, of)| RowValue::Per { each: vec![key], of: of.into() });
            let keys = choices(dataset.all_columns().map(|column| (column.name.clone(), &column.name)));
            let figure = per.part(unnamed(*of), |per, new| per.1 = new.calculation);
            let place = Place { dataset, purpose: Purpose::Column, position: 0 };
            let key = per.part(key.clone(), |per, new| per.0 = new).select("For each", keys);
            Some(vec![row([key]), calculation(&figure, place, Trimmings::default())])
        }
        RowValue::Cases { cases, otherwise } => {
            let text = |value: &RowValue| value.text().map(str::to_owned);
            let rest = otherwise.as_deref().map_or(Some(String::new()), text)?;
            let whole = value.map((cases.clone(), rest.clone()), |(cases, rest)| RowValue::Cases {
                cases,
                otherwise: (!rest.is_empty()).then(|| RowValue::Text(rest).into()),
            });
            let list = whole.part(cases, |whole, new| whole.0 = new);
            let one = |(at, (case, others)): (usize, (Binding<Case>, Vec<Case>))| {
                let label = case.part(text(&case.value.then)?, |case, new| case.then = RowValue::Text(new));
                let remover = (!others.is_empty()).then(|| list.remover(&format!("bucket {}", at + 1), others));
                let tests = if let Condition::All(tests) = &case.value.when {
                    tests.clone()
                } else {
                    vec![case.value.when.clone()]
                };
                let start = likely(dataset);
                let tests = case.part(tests, move |case, mut tests| {
                    case.when = if tests.len() > 1 {
                        Condition::All(tests)
                    } else {
                        tests.pop().unwrap_or_else(|| start.clone())
                    };
                });
                let first = row([label.name(&numbered("Label", at))].into_iter().chain(remover));
                Some(item(
                    &format!("Bucket {}", at + 1),
                    [first, nested("Its rows", growing(&tests, dataset, ["Where", "And"]))],
                ))
            };
            let when = list.value.last().map_or_else(|| likely(dataset), |last| last.when.clone());
            let next = Case { when, then: RowValue::Text(format!("Bucket {}", list.value.len() + 1)) };
            Some(vec![
                all(list.items().enumerate().map(one).collect::<Option<Vec<_>>>()?),
                list.adder("Add a bucket", list.with(next)),
                whole.part(rest, |whole, new| whole.1 = new).text("Otherwise", "Blank"),
                remark("A row takes the first label that fits."),
            ])
        }
        _ => None,
    }
}

/// One end of a stretch of time.
fn moment(end: &Binding<RowValue>, label: &str, dataset: &Dataset) -> Option<AnyView> {
    let fixed = match end.value {
        RowValue::Date(day) => Some(day),
        RowValue::Column(_) => None,
        _ => return None,
    };
    let latest = dates(dataset).filter_map(|column| column.profile.max.as_date()).max();
    let columns = dates(dataset).map(|column| (RowValue::Column(column.name.clone()), column.name.as_str()));
    let options = choices(columns.chain([(RowValue::Date(fixed.or(latest).unwrap_or_default()), "A fixed date")]));
    Some(row([end.select(label, options)]
        .into_iter()
        .chain(fixed.map(|day| end.map(day, RowValue::Date).date("Date")))))
}
