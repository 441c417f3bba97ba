//! A measure that is built from others: under conditions, at a finer grain, on another dataset, or by arithmetic.

use chalkline_spec::{
    Aggregate, Calculation, Column, Condition, Cutoff, Dataset, DatePart, Dimension, Form, Grain, Measure, Operator,
    Relation, Role,
};
use leptos::prelude::*;

use super::binding::Binding;
use super::conditions::{growing, likely};
use super::controls::{Offer, all, menu, nested, row};
use super::groupings::dimension;
use super::place::{Place, Purpose, unnamed};
use super::summary::summary;
use crate::controls::{Glyph, Icon, choices};

/// What its owner adds to a measure's first line, before and after the button of its menu, and to that menu.
#[derive(Default)]
pub struct Trimmings {
    pub format: Option<AnyView>,
    pub remover: Option<AnyView>,
    /// Heads a measure of several lines. Otherwise it waits in the menu.
    pub name: Option<AnyView>,
    pub beneath: Option<AnyView>,
}

pub fn calculation(measure: &Binding<Measure>, place: Place, trimmings: Trimmings) -> AnyView {
    let Trimmings { format, remover, name, beneath } = trimmings;
    let (own, dataset) = (&measure.value, place.dataset);
    let (bare, only) = match own.named {
        Some(_) => (own.calculation.clone(), Vec::new()),
        None => own.calculation.split_conditions(dataset),
    };
    let (same, conditions) = (bare.clone(), only.clone());
    let only =
        measure.map(only, move |only| unnamed(only.iter().fold(same.clone(), Calculation::only_where))).at("only");
    let bare = measure.map(Measure { calculation: bare, ..own.clone() }, move |new| match conditions.as_slice() {
        [] => new,
        some => unnamed(some.iter().fold(new.calculation, Calculation::only_where)),
    });
    let is_plain = own.named.is_some() || bare.value.calculation.usual_of(dataset).is_some();
    let parts = (!is_plain).then(|| parts(&bare.map(bare.value.calculation.clone(), unnamed), place)).flatten();
    let (mut line, body, name) = match parts {
        Some(parts) => (Vec::from_iter(name), nested("Its parts", parts), None),
        None => {
            let (fields, body) = summary(&bare, place);
            (fields, body, name)
        }
    };
    let offers = offers(measure, &bare.value.calculation, &only, place);
    // A part that is itself made of parts has no line, and each of those has its own menu.
    let has_menu = !offers.is_empty() && (!line.is_empty() || place.is_whole());
    let (is_open, toggle) = (has_menu && measure.is_unfolded(), measure.toggle());
    let whose = if place.purpose == Purpose::Part { "part of " } else { "" };
    let label = format!("More for {whose}{}", place.label("Measure").to_lowercase());
    let opener = has_menu.then(|| {
        view! {
            <button class="icon-button" aria-label=label title="Conditions, ratios, shares and more" aria-expanded=is_open.to_string() on:click=move |_| toggle()>
                <Icon glyph=Glyph::Sliders />
            </button>
        }
        .into_any()
    });
    line.extend([format, opener, remover].into_iter().flatten());
    let only = (!only.value.is_empty()).then(|| nested("Only where", growing(&only, dataset, ["Only where", "And"])));
    let more = is_open.then(|| nested("More", [menu(offers)].into_iter().chain(name.map(|name| row([name])))));
    all([(!line.is_empty()).then(|| row(line)).into_any(), body, only.into_any(), beneath.into_any(), more.into_any()])
}

fn offers(measure: &Binding<Measure>, bare: &Calculation, only: &Binding<Vec<Condition>>, place: Place) -> Vec<Offer> {
    let (dataset, own) = (place.dataset, &measure.value.calculation);
    if place.purpose == Purpose::Box || matches!(own, Calculation::Number { .. }) {
        return Vec::new();
    }
    let (whole, is_here) = (measure.map(own.clone(), unnamed), own.other_datasets().is_empty());
    let mut offers = Vec::new();
    if is_here && only.value.is_empty() {
        offers.push(only.offer("Only where…", "Late orders beside all orders", vec![likely(dataset)]));
    }
    if place.is_whole() {
        let other = if is_here && own == bare { Calculation::rows() } else { bare.clone() };
        offers.push(whole.offer("Divide by a measure", "Profit ÷ sales", own.clone().divided_by(other.clone())));
        offers.push(whole.offer(
            "Subtract a measure",
            "Actual − budget",
            own.clone().combined(Operator::Subtract, other),
        ));
    }
    if place.purpose == Purpose::Column {
        return offers;
    }
    if let Calculation::Across { function: Aggregate::Mean, each, of, keep, only } = own
        && let [periods @ Dimension::Period { column, .. }] = each.as_slice()
        && place.is_whole()
        && of.is_additive()
        && keep.is_empty()
        && only.is_empty()
    {
        let dimensions = &measure.draft.form.read().query.dimensions;
        let is_hour = |by: &Dimension| matches!(by, Dimension::Part { part: DatePart::Hour, .. });
        let steps: Vec<&Dimension> = dimensions.iter().filter(|by| by.column() == column).collect();
        let within = Vec::from_iter(steps.iter().any(|by| !is_hour(by)).then(|| column.clone()));
        // An overall figure is within all the groupings on a column, or none.
        if within.is_empty() || !steps.iter().any(|by| is_hour(by)) {
            let all = Calculation::Overall { of: Calculation::count_of(periods).into(), within, ignoring: Vec::new() };
            offers.push(whole.offer(
                "Count empty periods as zero",
                "Days on which only others have rows",
                of.clone().divided_by(all),
            ));
        }
    }
    let is_simple = is_here
        && own.all().iter().all(|part| !matches!(part, Calculation::Across { .. } | Calculation::Overall { .. }));
    if let Some(key) = likely_key(dataset).filter(|_| is_simple && place.purpose != Purpose::Part) {
        let across = |function, by: Dimension, keep| Calculation::Across {
            function,
            each: vec![by],
            of: own.clone().into(),
            keep,
            only: Vec::new(),
        };
        let days = dataset.all_columns().find(|column| column.data_type.is_date());
        let by = days.map_or_else(|| Dimension::of(&key.name), |days| Dimension::period(&days.name, Grain::Day));
        offers.push(whole.offer(
            "Summarise at a finer grain",
            "Average of daily totals",
            across(Aggregate::Mean, by, Vec::new()),
        ));
        let count =
            across(Aggregate::Count, Dimension::of(&key.name), vec![Cutoff { is: Relation::Greater, than: 0.0 }]);
        offers.push(whole.offer("Count those that reach a figure", "Customers over 10,000", count));
    }
    let catalog = measure.draft.catalog.read();
    let is_own_dataset = measure.draft.form.read().query.dataset == dataset.id;
    let others = catalog.datasets.iter().filter(|other| is_own_dataset && is_here && other.id != dataset.id);
    let likeliest = others.min_by_key(|other| (dataset.path_to(&other.id).is_some(), first_quantity(other).is_none()));
    offers.extend(
        likeliest.map(|other| whole.offer("Take it from other data", "Budget beside actual", elsewhere(other))),
    );
    offers
}

/// Something that has several rows each, such as a customer.
pub fn likely_key(dataset: &Dataset) -> Option<&Column> {
    let rank = |column: &&Column| {
        let is_key = matches!(column.role, Role::Identifier | Role::Dimension);
        (!is_key, column.profile.distinct >= dataset.rows, u64::MAX - column.profile.distinct)
    };
    let named = Form::blank(dataset).likely_cohorts(dataset).and_then(|it| dataset.column(&it.member));
    named.or_else(|| dataset.columns.iter().min_by_key(rank))
}

fn first_quantity(dataset: &Dataset) -> Option<&Column> {
    dataset.columns.iter().find(|column| column.role == Role::Measure)
}

pub fn likely_calculation(dataset: &Dataset) -> Calculation {
    first_quantity(dataset).map_or_else(Calculation::rows, |column| dataset.usual_summary(column))
}

fn elsewhere(other: &Dataset) -> Calculation {
    Calculation::Elsewhere { dataset: other.name.clone(), calculation: likely_calculation(other).into() }
}

/// None for a calculation that is not made of others in a way that the form shows.
fn parts(whole: &Binding<Calculation>, place: Place) -> Option<Vec<AnyView>> {
    let inner = |part: Binding<Calculation>, step: &str, place: Place| {
        let measure = part.map(unnamed(part.value.clone()), |new| new.calculation).at(step);
        calculation(&measure, place, Trimmings::default())
    };
    let purpose = if place.purpose == Purpose::Operand { Purpose::Operand } else { Purpose::Part };
    let within = Place { purpose, ..place };
    Some(match whole.value.clone() {
        Calculation::Formula { operator, left, right } => {
            let sides = whole.map((*left.clone(), operator, *right.clone()), |(left, operator, right)| {
                left.combined(operator, right)
            });
            let operators = [
                (Operator::Divide, "divided by"),
                (Operator::Subtract, "minus"),
                (Operator::Add, "plus"),
                (Operator::Multiply, "times"),
            ];
            let operator = sides.part(operator, |sides, new| sides.1 = new).select("Arithmetic", choices(operators));
            vec![
                inner(sides.part(*left.clone(), |sides, new| sides.0 = new), "left", within),
                row([operator, whole.remover("the other measure", *left)]),
                inner(
                    sides.part(*right, |sides, new| sides.2 = new),
                    "right",
                    Place { purpose: Purpose::Operand, ..place },
                ),
            ]
        }
        Calculation::Across { function, each, of, keep, only } => {
            let across =
                whole.map((function, each.clone(), *of.clone(), keep.clone()), move |(function, each, of, keep)| {
                    Calculation::Across { function, each, of: of.into(), keep, only: only.clone() }
                });
            let mut functions = choices([
                (Aggregate::Mean, "Their average"),
                (Aggregate::Median, "Their median"),
                (Aggregate::Min, "The lowest"),
                (Aggregate::Max, "The highest"),
                (Aggregate::Sum, "Their sum"),
                (Aggregate::StandardDeviation, "Their standard deviation"),
                (Aggregate::Count, "How many there are"),
            ]);
            functions.extend(
                functions.iter().all(|(it, _)| *it != function).then(|| (function, function.title() + " them")),
            );
            let each = across.part(each, |across, new| across.1 = new);
            let each = each.items().map(|(by, _)| row(dimension(&by, place.dataset, ["For each", "Of length"], false)));
            let format = unnamed(*of.clone()).headed(&[], place.dataset, &whole.draft.catalog.read()).format;
            let keep = across.part(keep, |across, new| across.3 = new);
            let cutoffs = keep.items().map(|(cutoff, rest)| {
                let is = cutoff.part(cutoff.value.is, |cutoff, new| cutoff.is = new).relation("Only those", false);
                let than = cutoff.part(cutoff.value.than, |cutoff, new| cutoff.than = new).amount("Figure", &format);
                row([is, than, keep.remover("the threshold", rest)])
            });
            let function = across.part(function, |across, new| across.0 = new).select("Then take", functions);
            vec![
                inner(across.part(*of.clone(), |across, new| across.2 = new), "of", within),
                all(each),
                all(cutoffs),
                row([function, whole.remover("the finer grain", *of)]),
                keep.adder("Add a threshold", keep.with(Cutoff { is: Relation::Greater, than: 0.0 })),
            ]
        }
        Calculation::Elsewhere { dataset: name, calculation } => {
            let catalog = whole.draft.catalog.read();
            let other = catalog.dataset_named(&name)?;
            let option = |it: &Dataset| {
                let new = match () {
                    () if it.id == other.id => whole.value.clone(),
                    () if it.id == place.dataset.id => likely_calculation(place.dataset),
                    () => elsewhere(it),
                };
                (new, it.name.clone())
            };
            let source = whole.select("Taken from", catalog.datasets.iter().map(option).collect());
            let there = whole
                .map(*calculation, move |it| Calculation::Elsewhere { dataset: name.clone(), calculation: it.into() });
            vec![row([source]), inner(there, "there", Place { dataset: other, ..within })]
        }
        Calculation::Rows { .. }
        | Calculation::Aggregate { .. }
        | Calculation::Last { .. }
        | Calculation::Number { .. }
        | Calculation::If { .. }
        | Calculation::Overall { .. } => return None,
    })
}
