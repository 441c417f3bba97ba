//! Which rows count: a widget's filters, a measure's own conditions, and those of a case.

use std::ops::Bound;

use chalkline_spec::{Column, Condition, Dataset, Relation, Role, RowValue, Test, Value};
use leptos::prelude::*;

use super::binding::Binding;
use super::check::{Check, comparable};
use super::controls::{all, in_words, item, nested, row};
use super::values::values;
use crate::controls::choices;

/// What a condition is about.
#[derive(Clone, PartialEq)]
enum Subject {
    Column(String),
    RowsIn(String),
    Several,
}

/// One to start from: on a category with few values, if there is any.
pub fn likely(dataset: &Dataset) -> Condition {
    let rank = |column: &&Column| (column.role != Role::Dimension, !(2..=30).contains(&column.profile.distinct));
    dataset.all_columns().min_by_key(rank).map_or(Condition::All(Vec::new()), Condition::usual)
}

/// The names of the datasets whose rows look up this one's.
pub fn looking_up(dataset: &Dataset, datasets: &[Dataset]) -> Vec<String> {
    let others = datasets.iter().filter(|other| other.id != dataset.id && other.path_to(&dataset.id).is_some());
    others.map(|other| other.name.clone()).collect()
}

/// `first` labels the first, and `next` each of the others.
pub fn conditions(list: &Binding<Vec<Condition>>, dataset: &Dataset, [first, next]: [&str; 2]) -> Vec<AnyView> {
    let one = |(at, (condition, rest)): (usize, (Binding<Condition>, _))| {
        let remover = list.remover(&format!("condition {}", at + 1), rest);
        item(
            &format!("Condition {}", at + 1),
            [fields(&condition, dataset, if at == 0 { first } else { next }, remover)],
        )
    };
    list.items().enumerate().map(one).collect()
}

/// [`conditions`], with a link that adds one.
pub fn growing(list: &Binding<Vec<Condition>>, dataset: &Dataset, labels: [&str; 2]) -> Vec<AnyView> {
    vec![all(conditions(list, dataset, labels)), list.adder("Add a condition", list.with(likely(dataset)))]
}

fn fields(condition: &Binding<Condition>, dataset: &Dataset, label: &str, remover: AnyView) -> AnyView {
    let (inner, holds) = match &condition.value {
        Condition::Not(inner) => (&**inner, false),
        other => (other, true),
    };
    let signed = |inner: Condition, holds: bool| if holds { inner } else { inner.negated() };
    let catalog = condition.draft.catalog.read();
    match inner {
        Condition::Any(parts) | Condition::All(parts) => {
            let is_any = matches!(inner, Condition::Any(_));
            let group = move |(is_any, holds): (bool, bool), parts| {
                signed(if is_any { Condition::Any(parts) } else { Condition::All(parts) }, holds)
            };
            let kinds = [
                ((true, true), "Any of these"),
                ((false, true), "All of these"),
                ((true, false), "None of these"),
                ((false, false), "Not all of these"),
            ];
            let same = parts.clone();
            let kind = condition.map((is_any, holds), move |kind| group(kind, same.clone()));
            let parts = condition.map(parts.clone(), move |parts| group((is_any, holds), parts));
            let labels = if is_any { ["Either", "Or"] } else { ["Both", "And"] };
            all([row([kind.select(label, choices(kinds)), remover]), nested("Group", growing(&parts, dataset, labels))])
        }
        Condition::HasRows { dataset: name, filters } if let Some(other) = catalog.dataset_named(name) => {
            let (same, name) = (inner.clone(), name.clone());
            let has = condition.map(holds, move |holds| signed(same.clone(), holds));
            let has = has.select("Test", choices([(true, "has a row there"), (false, "has no row there")]));
            let subject = subject(condition, Subject::RowsIn(other.name.clone()), dataset, label);
            let filters = condition.map(filters.clone(), move |filters| {
                signed(Condition::HasRows { dataset: name.clone(), filters }, holds)
            });
            let there = nested(&format!("In {}", other.name), growing(&filters, other, ["Counting rows where", "And"]));
            all([row([subject, has, remover]), there])
        }
        _ => match Check::of(&condition.value, dataset) {
            Some((check, column)) => {
                let subject = subject(condition, Subject::Column(column.name.clone()), dataset, label);
                let old = inner.clause().map(|clause| &clause.test);
                let mut checks = Check::offered(column, dataset);
                checks.extend((!checks.contains(&check)).then_some(check));
                let option = |it: Check| {
                    (
                        if it == check { condition.value.clone() } else { it.condition(column, dataset, old) },
                        it.words(column),
                    )
                };
                let test = condition.select("Test", checks.into_iter().map(option).collect());
                let inner = condition.map(inner.clone(), move |inner| signed(inner, holds));
                all([row([subject, test, remover]), operands(&inner, check, column, dataset)])
            }
            None => in_words(format!("{label} {}", condition.value.explain(Some(dataset))), remover),
        },
    }
}

fn subject(condition: &Binding<Condition>, current: Subject, dataset: &Dataset, label: &str) -> AnyView {
    let columns = dataset.all_columns().map(|column| (Subject::Column(column.name.clone()), column.name.clone()));
    let others = looking_up(dataset, &condition.draft.catalog.read().datasets).into_iter();
    let options = columns
        .chain(others.map(|name| (Subject::RowsIn(name.clone()), format!("Rows in {name}"))))
        .chain([(Subject::Several, "Any of several…".to_owned())]);
    let starts: Vec<_> = dataset.all_columns().map(|column| (column.name.clone(), Condition::usual(column))).collect();
    let chosen = condition.part(current, move |old, subject| match subject {
        Subject::Column(name) => starts.iter().filter(|(own, _)| *own == name).for_each(|(_, new)| *old = new.clone()),
        Subject::RowsIn(dataset) => *old = Condition::HasRows { dataset, filters: Vec::new() },
        Subject::Several => *old = Condition::Any(vec![old.clone()]),
    });
    chosen.select(label, options.collect())
}

fn operands(condition: &Binding<Condition>, check: Check, column: &Column, dataset: &Dataset) -> AnyView {
    if let Condition::Compare { left, is, right } = condition.value.clone() {
        let is_date = column.data_type.is_date();
        let (first, second) = (left.clone(), right.clone());
        let relation =
            condition.map(is, move |is| Condition::Compare { left: first.clone(), is, right: second.clone() });
        let relation = if is_date || column.data_type.is_number() {
            relation.relation("Is", is_date)
        } else {
            relation.select("Is", choices([Relation::Equal, Relation::NotEqual].map(|is| (is, is.words_for_dates()))))
        };
        let others = comparable(column, dataset).map(|other| (RowValue::Column(other.name.clone()), &other.name));
        let other = condition.map(right, move |right| Condition::Compare { left: left.clone(), is, right });
        return row([relation, other.select("Other column", choices(others))]);
    }
    let Some(clause) = condition.value.clause().filter(|_| !matches!(check, Check::Blank | Check::NotBlank)) else {
        return ().into_any();
    };
    let test =
        condition.map(clause.clone(), Condition::Clause).part(clause.test.clone(), |clause, new| clause.test = new);
    match clause.test.clone() {
        Test::OneOf(keys) => values(&test.map(keys, Test::OneOf), &clause.field, dataset, column),
        Test::NoneOf(keys) => values(&test.map(keys, Test::NoneOf), &clause.field, dataset, column),
        Test::Contains(text) => test.map(text, Test::Contains).text("Letters", "In any case"),
        Test::StartsWith(text) => test.map(text, Test::StartsWith).text("Letters", "In any case"),
        Test::EndsWith(text) => test.map(text, Test::EndsWith).text("Letters", "In any case"),
        Test::Range { from, to } => {
            let ends = test.map([from, to], |[from, to]| Test::Range { from, to });
            let end = |(at, label): (usize, &str)| {
                let (Bound::Included(value) | Bound::Excluded(value)) = &ends.value[at] else { return None };
                let end = ends.part(value.clone(), move |ends, new| ends[at] = ends[at].clone().map(|_| new));
                let sole = if value.as_date().is_some() { "Date" } else { "Number" };
                let label = if matches!(check, Check::Beyond(_)) { sole } else { label };
                Some(match value.as_date() {
                    Some(day) => end.map(day, Value::Date).date(label),
                    None => end.map(value.as_f64()?, Value::Float).amount(label, &column.format),
                })
            };
            row(["From", "To"].into_iter().enumerate().filter_map(end))
        }
    }
}
