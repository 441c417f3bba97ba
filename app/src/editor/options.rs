//! The part of the editor that decides only the look.

use chalkline_charts::series_colours;
use chalkline_spec::{
    Calculation, Colouring, Dataset, Dimension, Form, Heading, Kind, NumberFormat, Orientation, Reference, Role, Style,
};
use leptos::prelude::*;

use super::binding::Draft;
use crate::controls::choices;
use crate::state::Session;

pub fn options(draft: Draft, form: &Form, dataset: &Dataset) -> impl IntoView + use<> {
    let Form { kind, query, style, .. } = form;
    // Bars that are listed under headings are drawn in only one way.
    let is = |kinds: &[Kind]| kinds.contains(kind) && query.listed_under(*kind).is_none();
    let adds_up = query.measures.iter().all(|measure| measure.calculation.is_additive()) || query.cohorts().is_some();
    let has_parts = query.dimensions.len() == 2 && adds_up && !query.keeps_some();
    let periods = dataset
        .columns
        .iter()
        .find(|column| column.role == Role::Time && column.data_type.is_date())
        .map(Dimension::usual);
    let only_counts = matches!(&query.measures[..], [only] if only.calculation == Calculation::rows());
    let has_period = Session::current().shown.read_untracked().period_filter().is_some();
    let check = |applies: bool, label, is_on, set: fn(&mut Style, bool)| {
        applies.then(|| draft.bind(is_on, move |form, _, on| set(&mut form.style, on)).check(label))
    };
    let checks = [
        check(is(&[Kind::Bar]), "Upright", style.orientation == Orientation::Vertical, |style, on| {
            style.orientation = if on { Orientation::Vertical } else { Orientation::Horizontal }
        }),
        check(is(&[Kind::Bar, Kind::Area]) && (has_parts || style.stacked), "Stacked", style.stacked, |style, on| {
            (style.stacked, style.full_stacks, style.multiples) = (on, false, false)
        }),
        check(has_parts && style.stacked, "100%", style.full_stacks, |style, on| style.full_stacks = on),
        check(
            is(&[Kind::Bar, Kind::Line, Kind::Area, Kind::Histogram]) && query.dimensions.len() == 2,
            "Small multiples",
            style.multiples,
            |style, on| (style.multiples, style.stacked, style.full_stacks) = (on, false, false),
        ),
        check(is(&[Kind::Scatter]), "Trend line", style.trend_line, |style, on| style.trend_line = on),
        check(is(&[Kind::Pie]), "Doughnut", !style.solid, |style, on| style.solid = !on),
        check(is(&[Kind::Table]), "Totals", style.totals, |style, on| style.totals = on),
        check(is(&[Kind::Table]), "Bars in cells", style.cell_bars, |style, on| style.cell_bars = on),
        check(is(&[Kind::Kpi, Kind::Table]), "Rounded", style.rounded, |style, on| style.rounded = on),
        check(is(&[Kind::Table]) && only_counts, "List each row", style.lists_rows, |style, on| style.lists_rows = on),
        (has_period || query.all_dates)
            .then(|| draft.bind(query.all_dates, |form, _, on| form.query.all_dates = on).check("All dates")),
        periods.filter(|_| is(&[Kind::Kpi])).map(|periods| {
            let line = move |form: &mut Form, _: &Dataset, on: bool| form.style.sparkline = on.then(|| periods.clone());
            draft.bind(style.sparkline.is_some(), line).check("Sparkline")
        }),
    ];
    let is_percent = query.measures.first().is_some_and(|measure| measure.format == NumberFormat::Percent);
    let (label, scale) = if is_percent { ("Target, in %", 100.0) } else { ("Target", 1.0) };
    let target =
        (kind.has_value_axis() && !style.full_stacks || is(&[Kind::Kpi]) && style.goals.is_empty()).then(|| {
            let shown = style.references.first().map(|line| (line.value * scale * 1e9).round() / 1e9);
            let target = draft.bind(shown, move |form, _, value| {
                form.style.references =
                    Vec::from_iter(value.map(|value| Reference { label: "Target".to_owned(), value: value / scale }));
            });
            target.optional_number(label)
        });
    let takes_colour = is(&[Kind::Bar, Kind::Line, Kind::Area, Kind::Histogram])
        && query.dimensions.len() == 1
        && query.measures.len() == 1;
    let colour = takes_colour.then(|| {
        let shown = String::from(style.colour.unwrap_or(series_colours(Colouring::default())[0][0]));
        let chosen =
            move |event| draft.change(|form, _| form.style.colour = event_target_value(&event).try_into().ok());
        let reset = style
            .colour
            .map(|_| draft.bind(style.colour, |form, _, new| form.style.colour = new).remover("the colour", None));
        view! { <label class="field">"Colour"<input type="color" prop:value=shown on:change=chosen /></label>{reset} }
    });
    let text = is(&[Kind::Text]).then(|| {
        let hint = query.measures.first().map(|measure| format!("Markdown works. Write {{{}}} to quote that figure, which then follows the filters.", measure.name));
        let typed = move |event| draft.change(|form, _| form.style.text = event_target_value(&event));
        view! { <label class="field">"Text"<textarea rows="7" prop:value=style.text.clone() on:input=typed /></label><p class="muted">{hint}</p> }
    });
    let heading = (is(&[Kind::Text]) && style.summary.is_empty()).then(|| {
        let uses = [
            (None, "A note"),
            (Some(Heading::Section), "A section's heading"),
            (Some(Heading::Page), "The start of a page"),
        ];
        draft.bind(style.heading, |form, _, new| form.style.heading = new).select("Use it as", choices(uses))
    });
    let is_one_line =
        is(&[Kind::Line]) && matches!(query.dimensions[..], [Dimension::Period { .. }]) && query.measures.len() == 1;
    let forecast = (is_one_line || style.forecast.is_some()).then(|| {
        let set = |form: &mut Form, _: &Dataset, ahead: Option<f64>| {
            form.style.forecast = ahead.filter(|it| *it >= 1.0).map(|it| it as u16)
        };
        draft.bind(style.forecast.map(f64::from), set).optional_number("Periods to forecast")
    });
    view! {
        {heading}
        {text}
        {forecast}
        {super::comparison::comparison(draft, form, dataset)}
        {super::goals::goals(draft, form)}
        {(target.is_some() || colour.is_some()).then(|| view! { <div class="split">{target}{colour}</div> })}
        {checks.iter().any(Option::is_some).then(|| view! { <div class="checks">{checks}</div> })}
    }
}
