//! The fields of each kind of reshaping step.

use std::collections::BTreeMap;

use chalkline_spec::{
    Aggregate, Calculation, Column, Dataset, Derived, Dimension, Grain, Measure, NumberFormat, Reshape, Role, wording,
};
use leptos::prelude::*;

use crate::controls::{Checks, Choices, Select, TextField, choices};
use crate::data::form::{WholeDays, column_choices};
use crate::state::Session;

pub fn blank_steps() -> [Reshape; 10] {
    let blank = String::new;
    [
        Reshape::Unpivot { columns: Vec::new(), key: "Period".into(), value: "Value".into() },
        Reshape::Stack { others: Vec::new(), source: "Source".into() },
        Reshape::Filter { formula: blank(), whole_days: false },
        Reshape::Calculate { name: blank(), formula: blank(), whole_days: false },
        Reshape::MergeSpellings { column: blank(), replace: BTreeMap::new() },
        Reshape::Split { column: blank(), separator: ",".into(), number: "Row number".into() },
        Reshape::RemoveDuplicates { columns: Vec::new() },
        Reshape::MakeDate { name: "Date".into(), year: blank(), month: blank(), day: None },
        Reshape::Aggregate { by: Vec::new(), measures: Vec::new() },
        Reshape::LookUp { dataset: "".into(), key: blank(), other_key: blank(), columns: Vec::new() },
    ]
}

pub fn title(step: &Reshape) -> &'static str {
    match step {
        Reshape::Unpivot { .. } => "Unpivot",
        Reshape::Stack { .. } => "Stack",
        Reshape::Filter { .. } => "Filter rows",
        Reshape::Calculate { .. } => "Calculate",
        Reshape::MergeSpellings { .. } => "Merge spellings",
        Reshape::Split { .. } => "Split answers",
        Reshape::RemoveDuplicates { .. } => "Remove duplicates",
        Reshape::MakeDate { .. } => "Make a date",
        Reshape::Aggregate { .. } => "Aggregate",
        Reshape::LookUp { .. } => "Look up",
    }
}

pub fn is_filled_in(step: &Reshape) -> bool {
    let all = |texts: &[&String]| texts.iter().all(|text| !text.trim().is_empty());
    match step {
        Reshape::Unpivot { key, value, .. } => all(&[key, value]),
        Reshape::Stack { others, source } => !others.is_empty() && all(&[source]),
        Reshape::Filter { formula, .. } => all(&[formula]),
        Reshape::Calculate { name, formula, .. } => all(&[name, formula]),
        Reshape::MergeSpellings { column, .. } => all(&[column]),
        Reshape::Split { column, separator, number } => !separator.is_empty() && all(&[column, number]),
        Reshape::RemoveDuplicates { .. } => true,
        Reshape::MakeDate { name, year, month, .. } => all(&[name, year, month]),
        Reshape::Aggregate { measures, .. } => !measures.is_empty(),
        Reshape::LookUp { key, other_key, columns, .. } => !columns.is_empty() && all(&[key, other_key]),
    }
}

/// `input` is what the steps before this one give.
#[component]
pub fn StepFields(
    step: Reshape,
    input: Memo<Option<Dataset>>,
    reshaping: StoredValue<Derived>,
    changed: impl Fn(Reshape) + Copy + 'static,
) -> impl IntoView {
    let session = Session::current();
    let own = Signal::derive(move || input.get().map(|input| column_choices(&input.columns)).unwrap_or_default());
    let Derived { id, input: start, .. } = reshaping.get_value();
    let datasets = session.datasets.get_untracked().into_iter().filter(|other| other.id != id && other.id != start);
    let datasets = choices(datasets.map(|other| (other.id, other.name)));
    let report = |step: Box<dyn Fn() -> Reshape>| {
        Effect::new(move || changed(step()));
    };
    match step {
        Reshape::Unpivot { columns, key, value } => {
            let (columns, [key, value]) = (RwSignal::new(columns), [key, value].map(RwSignal::new));
            report(Box::new(move || Reshape::Unpivot { columns: columns.get(), key: key.get(), value: value.get() }));
            view! {
                <Checks label="Columns to turn into rows. With none ticked: every year or month" values=columns options=own />
                <div class="split">
                    <TextField label="Their names go into" value=key />
                    <TextField label="Their cells go into" value />
                </div>
            }
            .into_any()
        }
        Reshape::Stack { others, source } => {
            let (others, source) = (RwSignal::new(others), RwSignal::new(source));
            report(Box::new(move || Reshape::Stack { others: others.get(), source: source.get() }));
            view! {
                <Checks label="Datasets to put beneath" values=others options=datasets />
                <TextField label="Their names go into" value=source />
            }
            .into_any()
        }
        Reshape::Filter { formula, whole_days: is_old } => {
            let (formula, whole_days) = (RwSignal::new(formula), RwSignal::new(is_old));
            report(Box::new(move || Reshape::Filter { formula: formula.get(), whole_days: whole_days.get() }));
            view! { <TextField label="Keep the rows where" value=formula hint="[Status] <> \"Cancelled\"" />{is_old.then(|| view! { <WholeDays value=whole_days /> })} }
                .into_any()
        }
        Reshape::Calculate { name, formula, whole_days: is_old } => {
            let ([name, formula], whole_days) = ([name, formula].map(RwSignal::new), RwSignal::new(is_old));
            report(Box::new(move || Reshape::Calculate {
                name: name.get(),
                formula: formula.get(),
                whole_days: whole_days.get(),
            }));
            view! {
                <div class="split">
                    <TextField label="Column" value=name />
                    <TextField label="Formula" value=formula hint="[Price] * [Quantity]" />
                </div>
                {is_old.then(|| view! { <WholeDays value=whole_days /> })}
            }
            .into_any()
        }
        Reshape::MergeSpellings { column, replace } => {
            let (column, replace) = (RwSignal::new(column), RwSignal::new(replace));
            report(Box::new(move || Reshape::MergeSpellings { column: column.get(), replace: replace.get() }));
            view! {
                <Select label="Column. Differences of case, accents, spacing and punctuation are merged" value=column options=own />
                <Replacements replace column=Memo::new(move |_| input.read().as_ref()?.column(&column.read()).cloned()) />
            }
            .into_any()
        }
        Reshape::Split { column, separator, number } => {
            let [column, separator, number] = [column, separator, number].map(RwSignal::new);
            report(Box::new(move || Reshape::Split {
                column: column.get(),
                separator: separator.get(),
                number: number.get(),
            }));
            view! {
                <Select label="Column with several answers in a cell" value=column options=own />
                <div class="split">
                    <TextField label="Between the answers" value=separator />
                    <TextField label="New column for the row's number" value=number />
                </div>
            }
            .into_any()
        }
        Reshape::RemoveDuplicates { columns } => {
            let columns = RwSignal::new(columns);
            report(Box::new(move || Reshape::RemoveDuplicates { columns: columns.get() }));
            view! { <Checks label="Columns that must agree. With none ticked: all of them" values=columns options=own /> }.into_any()
        }
        Reshape::MakeDate { name, year, month, day } => {
            let ([name, year, month], day) = ([name, year, month].map(RwSignal::new), RwSignal::new(day));
            report(Box::new(move || Reshape::MakeDate {
                name: name.get(),
                year: year.get(),
                month: month.get(),
                day: day.get(),
            }));
            let days = move || {
                [(None, "The first".to_owned())]
                    .into_iter()
                    .chain(own.get().into_iter().map(|(day, words)| (Some(day), words)))
            };
            view! {
                <div class="split">
                    <TextField label="Column" value=name />
                    <Select label="Year" value=year options=own />
                    <Select label="Month" value=month options=own />
                    <Select label="Day" value=day options=Signal::derive(move || choices(days())) />
                </div>
            }
            .into_any()
        }
        Reshape::Aggregate { by, measures } => {
            let (by, measures) = (RwSignal::new(by), RwSignal::new(measures));
            report(Box::new(move || Reshape::Aggregate { by: by.get(), measures: measures.get() }));
            view! {
                <Checks label="One row for each" values=by options=Signal::derive(move || input.get().map(groupings).unwrap_or_default()) />
                <Checks label="Work out" values=measures options=Signal::derive(move || input.get().map(summaries).unwrap_or_default()) />
            }
            .into_any()
        }
        Reshape::LookUp { dataset, key, other_key, columns } => {
            let (dataset, columns) = (RwSignal::new(dataset), RwSignal::new(columns));
            let [key, other_key] = [key, other_key].map(RwSignal::new);
            Effect::watch(move || dataset.track(), move |(), _, _| columns.write().clear(), false);
            report(Box::new(move || Reshape::LookUp {
                dataset: dataset.get(),
                key: key.get(),
                other_key: other_key.get(),
                columns: columns.get(),
            }));
            let theirs = Signal::derive(move || {
                session.dataset(&dataset.read()).map(|other| column_choices(&other.columns)).unwrap_or_default()
            });
            view! {
                <div class="split">
                    <Select label="Key here" value=key options=own />
                    <Select label="Other dataset" value=dataset options=datasets />
                    <Select label="Key there" value=other_key options=theirs />
                </div>
                <Checks label="Columns to copy" values=columns options=theirs />
            }
            .into_any()
        }
    }
}

fn groupings(input: Dataset) -> Choices<Dimension> {
    let ways = |column: &Column| {
        let grains = [Grain::Month, Grain::Quarter, Grain::Year].into_iter().filter(|_| column.data_type.is_date());
        [Dimension::of(&column.name)]
            .into_iter()
            .chain(grains.map(|grain| Dimension::period(&column.name, grain)))
            .collect::<Vec<_>>()
    };
    let dimensions = input.columns.iter().filter(|column| column.role != Role::Measure).flat_map(ways);
    choices(dimensions.map(|dimension| (dimension.clone(), wording::capitalised(&dimension.describe()))))
}

fn summaries(input: Dataset) -> Choices<Measure> {
    let of = |column: &Column| {
        let named = |(word, function), format| {
            Measure::new(format!("{word} {}", column.name), Calculation::of(function, &column.name), format)
        };
        let functions = [
            ("Total", Aggregate::Sum),
            ("Average", Aggregate::Mean),
            ("Lowest", Aggregate::Min),
            ("Highest", Aggregate::Max),
        ];
        match column.role {
            _ if column.data_type.is_date() => [("Earliest", Aggregate::Min), ("Latest", Aggregate::Max)]
                .map(|function| named(function, NumberFormat::Plain))
                .to_vec(),
            Role::Measure => functions.map(|function| named(function, column.format.clone())).to_vec(),
            Role::Identifier => vec![named(("Different", Aggregate::DistinctCount), NumberFormat::Plain)],
            Role::Dimension | Role::Time => Vec::new(),
        }
    };
    let measures = [Measure::row_count()].into_iter().chain(input.columns.iter().flat_map(of));
    choices(measures.map(|measure| (measure.clone(), measure.name)))
}

/// Spellings that only a person can tell are one, such as an abbreviation.
#[component]
fn Replacements(replace: RwSignal<BTreeMap<String, String>>, column: Memo<Option<Column>>) -> impl IntoView {
    let [from, to] = [(); 2].map(|()| RwSignal::new(String::new()));
    let common = move |place: usize| column.get()?.profile.common.get(place).map(|common| common.value.to_string());
    let add = move |_| {
        replace
            .write()
            .insert(std::mem::take(&mut *from.write()).trim().to_owned(), to.read_untracked().trim().to_owned());
    };
    let chip = move |(from, to): (String, String)| {
        let words = format!("{from} → {to}");
        view! { <button type="button" class="button chip" title="Remove" on:click=move |_| drop(replace.write().remove(&from))>{words}</button> }
    };
    view! {
        <div class="split">
            {move || view! {
                <TextField label="Also replace" value=from hint=common(1).unwrap_or_default() />
                <TextField label="with" value=to hint=common(0).unwrap_or_default() />
            }}
            <button type="button" class="button" disabled=move || from.read().trim().is_empty() || to.read().trim().is_empty() on:click=add>"Add"</button>
        </div>
        <div class="actions">{move || replace.get().into_iter().map(chip).collect_view()}</div>
    }
}
