//! The widget's measures, each with its format and the way that it is shown.

use std::mem::discriminant;

use chalkline_spec::{Dataset, Dimension, Form, Kind, Measure, NumberFormat, Positions, TimeUnit, Transform, wording};
use leptos::prelude::*;

use super::binding::{Binding, Draft};
use super::calculation::{Trimmings, calculation};
use super::controls::{adder, all, checks, item, nested, numbered, remover, row};
use super::place::{Place, Purpose};
use crate::controls::{Choices, choices};

pub fn measures(draft: Draft, form: &Form, dataset: &Dataset) -> AnyView {
    let (measures, [_, room]) = (&form.query.measures, form.room());
    let one = |(at, measure): (usize, &Measure)| {
        let whole = draft.bind(measure.clone(), move |form, dataset, new| {
            form.work_out_measure(at, new, dataset, &draft.catalog.read_untracked());
        });
        let whole = whole.at(format!("measure {at}"));
        let is_fixed = measure.definition(dataset).is_some_and(|defined| defined.transform.is_some());
        let kept = measure.transform.filter(|_| !is_fixed);
        let plain =
            whole.map(Measure { transform: None, ..measure.clone() }, move |new| Measure { transform: kept, ..new });
        let as_it_is = draft.bind(measure.clone(), move |form, _, new| {
            form.query.measures.get_mut(at).into_iter().for_each(|old| *old = new.clone());
        });
        let is_shown_as = !is_fixed && (kept.is_some() || whole.is_unfolded());
        let trimmings = Trimmings {
            // A named measure has one format everywhere.
            format: measure.named.is_none().then(|| format(&as_it_is, at, dataset)),
            remover: (measures.len() > *room.start())
                .then(|| remover(&measure.name, Box::new(move || draft.change(|form, _| form.remove_measure(at))))),
            name: Some(as_it_is.part(measure.name.clone(), |it, name| it.name = name).name(&numbered("Name", at))),
            beneath: is_shown_as
                .then(|| {
                    show_as(
                        &whole.part(kept, move |it, new| {
                            it.transform = new;
                            draft.unfolded.set(None);
                        }),
                        measure,
                        form,
                    )
                })
                .flatten(),
        };
        let purpose = if form.kind == Kind::Box { Purpose::Box } else { Purpose::Shown };
        item(&format!("Figure {}", at + 1), [calculation(&plain, Place { dataset, purpose, position: at }, trimmings)])
    };
    let add = (measures.len() < *room.end())
        .then(|| adder("Add a measure", Box::new(move || draft.change(Form::add_measure))));
    all([all(measures.iter().enumerate().map(one)), add.into_any()])
}

fn format(measure: &Binding<Measure>, at: usize, dataset: &Dataset) -> AnyView {
    let (own, catalog) = (&measure.value, measure.draft.catalog.read());
    let inherited = catalog.extended(&measure.draft.form.read().query).inherited_format(&dataset.id, own);
    let mut formats = choices([(NumberFormat::Plain, "1,234.5"), (NumberFormat::Percent, "12.3%")]);
    formats.extend(
        ["$", "€", "£", "¥"].map(|symbol| (NumberFormat::Currency(symbol.to_owned()), format!("{symbol}1,234"))),
    );
    formats.extend(TimeUnit::ALL.map(|unit| (NumberFormat::Duration(unit), format!("Time in {}s", unit.noun()))));
    let current = Some(own.format.clone()).filter(|format| own.format_chosen || inherited.as_ref() != Some(format));
    if let Some(own) = current.clone().filter(|own| formats.iter().all(|(format, _)| format != own)) {
        formats.push((own.clone(), own.full(1234.0)));
    }
    let as_column = inherited.iter().map(|_| (None, "Usual".to_owned()));
    let options = as_column.chain(formats.into_iter().map(|(format, words)| (Some(format), words))).collect();
    let chosen = measure.part(current, move |measure, chosen| {
        (measure.format_chosen, measure.format) = (chosen.is_some(), chosen.or(inherited.clone()).unwrap_or_default());
    });
    chosen.select(&numbered("Format", at), options)
}

/// Whether they differ only in what has fields of its own.
fn is_alike(a: Transform, b: Transform) -> bool {
    match (a, b) {
        (Transform::Moving { summed, .. }, Transform::Moving { summed: other, .. }) => summed == other,
        (Transform::Rank { .. } | Transform::CumulativeShare { .. }, _) => discriminant(&a) == discriminant(&b),
        _ => a == b,
    }
}

fn show_as(transform: &Binding<Option<Transform>>, measure: &Measure, form: &Form) -> Option<AnyView> {
    let (own, dimensions) = (transform.value, &form.query.dimensions);
    let offered = form.transforms(&measure.calculation).into_iter();
    let mut options: Choices<_> =
        offered.map(|(it, words)| (own.filter(|own| is_alike(*own, it)).or(Some(it)), words)).collect();
    if own.is_some() && options.iter().all(|(it, _)| *it != own) {
        options.push((own, wording::capitalised(&measure.describe_in(dimensions))));
    }
    if options.is_empty() {
        return None;
    }
    options.insert(0, (None, "The figure itself".to_owned()));
    let (mut fields, mut boxes) = (vec![transform.select("Show as", options)], Vec::new());
    match own {
        Some(Transform::Moving { periods, summed, from_start }) => {
            let moving = move |periods, from_start| Some(Transform::Moving { periods, summed, from_start });
            let count = transform.map(f64::from(periods), move |count| moving((count as u16).max(2), from_start));
            let noun = dimensions.first().map_or_else(|| "period".to_owned(), Dimension::noun);
            fields.push(count.number(&format!("Over how many {noun}s")));
            let start = transform.map(from_start, move |from_start| moving(periods, from_start));
            boxes.push(start.check(&format!("Use the {noun}s that there are at the start")));
        }
        Some(Transform::Rank { within, lowest }) => {
            fields.extend(in_each(
                &transform.map(within, move |within| Some(Transform::Rank { within, lowest })),
                dimensions,
            ));
            boxes.push(
                transform
                    .map(lowest, move |lowest| Some(Transform::Rank { within, lowest }))
                    .check("The lowest comes first"),
            );
        }
        Some(Transform::CumulativeShare { within, in_key_order }) => {
            let share = |within, in_key_order| Some(Transform::CumulativeShare { within, in_key_order });
            fields.extend(in_each(&transform.map(within, move |within| share(within, in_key_order)), dimensions));
            boxes.push(
                transform.map(!in_key_order, move |by_size| share(within, !by_size)).check("From the largest down"),
            );
        }
        _ => {}
    }
    Some(nested("How it is shown", [row(fields), (!boxes.is_empty()).then(|| checks(boxes)).into_any()]))
}

/// None where there is only one grouping, and so nothing to be within.
pub fn in_each(within: &Binding<Positions>, dimensions: &[Dimension]) -> Option<AnyView> {
    let name = |within: Positions| {
        wording::listed(within.iter().filter_map(|at| dimensions.get(at)).map(Dimension::describe), "and")
    };
    let mut each: Vec<Positions> = (0..dimensions.len()).map(|at| Positions::of([at])).collect();
    each.extend((dimensions.len() > 2).then(|| Positions::of(0..dimensions.len() - 1)));
    each.extend((!within.value.is_empty() && !each.contains(&within.value)).then_some(within.value));
    let each = each.into_iter().map(|within| (within, format!("Each {}", name(within))));
    (dimensions.len() > 1).then(|| {
        within.select("Within", [(Positions::default(), "All groups".to_owned())].into_iter().chain(each).collect())
    })
}
