//! The earlier days that a headline figure is set against.

use chalkline_spec::{Against, Column, Comparison, Dataset, Form, Grain, Kind, Period, Role, Span, Timeline};
use chrono::NaiveDate;
use leptos::prelude::*;

use super::binding::Draft;
use super::controls::{remark, row};
use crate::controls::choices;
use crate::state::Session;

const fn last(grain: Grain) -> Span {
    Span::Whole { count: 1, grain }
}

const OFFERED: [(Span, Against, &str); 7] = [
    (Span::Latest { grain: Grain::Year }, Against::YearBefore, "Latest year, with the year before"),
    (Span::Whole { count: 12, grain: Grain::Month }, Against::Previous, "Last 12 months, with the 12 before"),
    (last(Grain::Quarter), Against::Previous, "Last quarter, with the one before"),
    (last(Grain::Quarter), Against::YearBefore, "Last quarter, with a year before"),
    (last(Grain::Month), Against::Previous, "Last month, with the one before"),
    (last(Grain::Month), Against::YearBefore, "Last month, with a year before"),
    (last(Grain::Week), Against::Previous, "Last week, with the one before"),
];

/// It offers only what the data covers.
pub fn comparison(draft: Draft, form: &Form, dataset: &Dataset) -> Option<AnyView> {
    let shown = Session::current().shown.get_untracked();
    let dates = || dataset.all_columns().filter(|column| column.data_type.is_date() && form.kind == Kind::Kpi);
    let chosen = form.comparison.as_ref().map(|it| &it.column).or(shown.period_filter().map(|filter| &filter.column));
    let column = dates().min_by_key(|column| (Some(&column.name) != chosen, column.role != Role::Time))?;
    if !form.can_compare_along(&column.name) {
        return Some(remark(format!("To compare it with earlier days, remove its filter on {}.", column.name)));
    }
    let timeline = |column: &Column| Timeline::of(column, today()?, shown.model.calendar());
    let own = form.comparison.as_ref().map(|it| it.period);
    let offers = OFFERED.into_iter().filter_map(|(span, against, words)| {
        let period = Period { span, against };
        let offer = Comparison::of(&column.name, timeline(column)?, period)?;
        Some((if own == Some(Some(period)) { form.comparison.clone() } else { Some(offer) }, words))
    });
    let none = if shown.period_filter().is_some() { "As the dashboard does" } else { "Nothing" };
    let mut options = choices([(None, none)].into_iter().chain(offers));
    if let Some(kept) =
        form.comparison.clone().filter(|it| options.iter().all(|(option, _)| option.as_ref() != Some(it)))
    {
        options.push((Some(kept.clone()), kept.label));
    }
    let bound = draft.bind(form.comparison.clone(), |form, _, new| form.comparison = new);
    let along = own.flatten().filter(|_| dates().count() > 1).map(|period| {
        let others = dates().filter(|it| it.name != column.name);
        let others = others.filter_map(|it| Some((Some(Comparison::of(&it.name, timeline(it)?, period)?), &*it.name)));
        bound.select("By", choices([(form.comparison.clone(), &*column.name)].into_iter().chain(others)))
    });
    Some(row([bound.select("Compare", options)].into_iter().chain(along)))
}

fn today() -> Option<NaiveDate> {
    let now = js_sys::Date::new_0();
    NaiveDate::from_ymd_opt(now.get_full_year() as i32, now.get_month() + 1, now.get_date())
}
