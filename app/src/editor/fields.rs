//! The part of the editor that decides the numbers.

use chalkline_spec::meaning::Nature;
use chalkline_spec::{
    Aggregate, Catalog, Column, Dataset, DatePart, Dimension, Form, Grain, Kind, Measure, NumberFormat, Role, Sort,
    wording,
};
use leptos::prelude::*;

use super::controls::Draft;
use crate::controls::choices;

const SORTS: [(Sort, &str); 4] = [
    (Sort::Largest, "Largest first"),
    (Sort::Smallest, "Smallest first"),
    (Sort::KeysAscending, "In order"),
    (Sort::KeysDescending, "In reverse"),
];

pub fn fields(draft: Draft, form: &Form, dataset: &Dataset, datasets: Vec<Dataset>) -> impl IntoView + use<> {
    let (query, [groupings, measures]) = (&form.query, form.room());
    let kinds = choices(Kind::ALL.map(|kind| (kind, wording::capitalised(kind.noun()))));
    let kind =
        draft.select("Kind", kinds, &form.kind, |form, dataset, kind| *form = form.clone().turned(kind, dataset));
    let data = (datasets.len() > 1).then(|| {
        let names = choices(datasets.iter().map(|dataset| (dataset.id.clone(), &dataset.name)));
        draft.select("Data", names, &query.dataset, move |form, _, id| {
            if let Some(other) = datasets.iter().find(|dataset| dataset.id == id) {
                *form = Form { title: form.title.clone(), ..Form::blank(other).turned(form.kind, other) };
            }
        })
    });
    let measure_rows = query.measures.iter().enumerate().map(|(at, measure)| {
        let remover = (query.measures.len() > *measures.start())
            .then(|| draft.remover(&measure.name, move |form, _| drop(form.query.measures.remove(at))));
        view! { <div class="split">{measure_fields(draft, at, measure, dataset, form.kind)}{remover}</div> }
    });
    let grouping_rows = query.dimensions.iter().enumerate().map(|(at, by)| {
        let remove = move |form: &mut Form, dataset: &Dataset| {
            form.query.dimensions.remove(at);
            regrouped(form, dataset);
        };
        let remover = (query.dimensions.len() > *groupings.start()).then(|| draft.remover(&by.describe(), remove));
        view! { <div class="split">{grouping_fields(draft, at, by, dataset)}{remover}</div> }
    });
    let add_grouping = |form: &mut Form, dataset: &Dataset| {
        form.add_grouping(dataset);
        regrouped(form, dataset);
    };
    let order = (query.dimensions.len() == 1 || form.kind == Kind::Table && !query.dimensions.is_empty()).then(|| {
        let sort = draft.select("Sort", choices(SORTS), &query.sort, |form, _, sort| form.query.sort = sort);
        let limit = draft.number("Limit", query.limit.map(f64::from), |form, limit| {
            form.query.limit = limit.map(|limit| (limit as u32).max(1))
        });
        view! { <div class="split">{sort}{limit}</div> }
    });
    let filters = query.filters.iter().enumerate().map(|(at, clause)| {
        let words = format!("Only where {}", clause.describe());
        view! { <p class="split fixed-filter"><span>{words}</span>{draft.remover(&clause.describe(), move |form, _| drop(form.query.filters.remove(at)))}</p> }
    });
    view! {
        <div class="split">{kind}{data}</div>
        {measure_rows.collect_view()}
        {(query.measures.len() < *measures.end()).then(|| draft.adder("Add a measure", Form::add_measure))}
        {grouping_rows.collect_view()}
        {(query.dimensions.len() < *groupings.end()).then(|| draft.adder("Add a grouping", add_grouping))}
        {order}
        {filters.collect_view()}
    }
}

/// What was set for the old groups may not hold for the new.
fn regrouped(form: &mut Form, dataset: &Dataset) {
    form.reorder(dataset);
    form.style.references.clear();
    form.query.limit =
        form.query.limit.filter(|_| form.query.dimensions.len() == 1 && form.query.sort == Sort::Largest);
}

fn numbered(label: &str, at: usize) -> String {
    if at == 0 { label.to_owned() } else { format!("{label} {}", at + 1) }
}

fn measure_fields(draft: Draft, at: usize, measure: &Measure, dataset: &Dataset, kind: Kind) -> impl IntoView + use<> {
    let summary = measure.subject(dataset).map(|column| (measure.summary().map(|(function, _)| function), column));
    let set = move |form: &mut Form, _: &Dataset, new: Measure| {
        form.set_measure(at, new);
        form.style.references.clear();
    };
    let of_column = |column: &Column| match summary {
        Some((_, own)) if own == column => (measure.clone(), column.name.clone()),
        _ => (Measure::usual(dataset, column), column.name.clone()),
    };
    let mut columns: Vec<&Column> =
        dataset.all_columns().filter(|column| kind != Kind::Box || column.data_type.is_number()).collect();
    columns.sort_by_key(|column| column.role != Role::Measure);
    let whole = dataset.measures.iter().cloned().chain([Measure::row_count()]).filter(|_| kind != Kind::Box);
    let mut options: Vec<_> =
        whole.map(|measure| (measure.clone(), measure.name)).chain(columns.into_iter().map(of_column)).collect();
    if options.iter().all(|(option, _)| option != measure) {
        options.insert(0, (measure.clone(), measure.name.clone()));
    }
    let aggregate = summary.filter(|_| kind != Kind::Box).map(|(own, column)| {
        let arithmetic = [
            (Aggregate::Sum, "Sum"),
            (Aggregate::Mean, "Average"),
            (Aggregate::Median, "Median"),
            (Aggregate::Min, "Lowest"),
            (Aggregate::Max, "Highest"),
        ];
        let arithmetic =
            arithmetic.into_iter().filter(|_| column.data_type.is_number() && column.role != Role::Identifier);
        let functions = arithmetic.chain([(Aggregate::Count, "Count"), (Aggregate::DistinctCount, "Distinct count")]);
        let option = |(function, name)| {
            (
                if Some(function) == own { measure.clone() } else { Measure::summarising(function, column) },
                String::from(name),
            )
        };
        // A last value or a ratio of totals is none of the plain functions.
        let usual = Some(if own.is_none() { measure.clone() } else { Measure::usual(dataset, column) })
            .filter(|usual| usual.summary().is_none());
        let usual = usual.zip(column.meaning.nature().map(Nature::summary));
        draft.select(&numbered("Aggregate", at), usual.into_iter().chain(functions.map(option)).collect(), measure, set)
    });
    // A named measure has one format everywhere.
    let format = measure.named.is_none().then(|| format_field(draft, at, measure, dataset));
    (draft.select(&numbered("Measure", at), options, measure, set), aggregate, format)
}

fn format_field(draft: Draft, at: usize, measure: &Measure, dataset: &Dataset) -> AnyView {
    let inherited =
        Catalog { datasets: vec![dataset.clone()], ..Catalog::default() }.inherited_format(&dataset.id, measure);
    let mut formats = choices([(NumberFormat::Plain, "1,234.5"), (NumberFormat::Percent, "12.3%")]);
    formats.extend(
        ["$", "€", "£", "¥"].map(|symbol| (NumberFormat::Currency(symbol.to_owned()), format!("{symbol}1,234"))),
    );
    let current = Some(measure.format.clone()).filter(|own| measure.format_chosen || inherited.as_ref() != Some(own));
    if let Some(own) = current.clone().filter(|own| formats.iter().all(|(format, _)| format != own)) {
        formats.push((own.clone(), own.full(1234.0)));
    }
    let as_column = inherited.iter().map(|_| (None, "As its column".to_owned()));
    let options = as_column.chain(formats.into_iter().map(|(format, words)| (Some(format), words))).collect();
    draft.select(&numbered("Format", at), options, &current, move |form, _, chosen| {
        let measure = &mut form.query.measures[at];
        (measure.format_chosen, measure.format) = (chosen.is_some(), chosen.or(inherited.clone()).unwrap_or_default());
    })
}

fn grouping_fields(draft: Draft, at: usize, by: &Dimension, dataset: &Dataset) -> impl IntoView + use<> {
    let own = dataset.column(by.column());
    let set = move |form: &mut Form, dataset: &Dataset, new: Dimension| {
        form.query.dimensions[at] = new;
        regrouped(form, dataset);
    };
    let option = |column: &Column| {
        (if own == Some(column) { by.clone() } else { Dimension::usual(column) }, column.name.clone())
    };
    let column = draft.select(&numbered("Group by", at), dataset.all_columns().map(option).collect(), by, set);
    let step = match by {
        Dimension::Bins { column, width } => {
            let column = column.clone();
            Some(draft.number("Bin width", Some(*width), move |form, width| {
                form.query.dimensions[at] = width
                    .filter(|width| *width > 0.0)
                    .map_or_else(|| Dimension::of(&column), |width| Dimension::Bins { column: column.clone(), width });
            }))
        }
        Dimension::Period { column, .. } | Dimension::Part { column, .. } => {
            let periods = Grain::ALL.map(|grain| Dimension::period(column, grain));
            let parts =
                [DatePart::Weekday, DatePart::MonthOfYear].map(|part| Dimension::Part { column: column.clone(), part });
            let option = |step: Dimension| {
                (
                    if step.describe() == by.describe() { by.clone() } else { step.clone() },
                    wording::capitalised(&step.noun()),
                )
            };
            Some(draft.select(&numbered("Period", at), periods.into_iter().chain(parts).map(option).collect(), by, set))
        }
        Dimension::Column { .. } => None,
    };
    (column, step)
}
