//! The dashboard's one period, and what it is compared with.

use chalkline_spec::{Against, Filter, Grain, Operation, Period, Source, Span, Value, wording};
use chrono::{Datelike, NaiveDate};
use leptos::prelude::*;

use super::dates::{DayBoxes, Days};
use crate::controls::Popover;
use crate::state::{Picks, Results, Session};

const YEARS_OFFERED: i32 = 5;
const SPANS: [(Span, &str); 6] = [
    (Span::All, "All dates"),
    (Span::Latest { grain: Grain::Year }, "Latest year"),
    (Span::Whole { count: 12, grain: Grain::Month }, "Last 12 months"),
    (Span::Whole { count: 1, grain: Grain::Quarter }, "Last quarter"),
    (Span::Whole { count: 1, grain: Grain::Month }, "Last month"),
    (Span::Whole { count: 1, grain: Grain::Week }, "Last week"),
];
const COMPARISONS: [(Against, &str); 3] =
    [(Against::Previous, "Period before"), (Against::YearBefore, "Year before"), (Against::Nothing, "Nothing")];

#[component]
pub fn PeriodControl(filter: Filter, name: String, results: Results) -> impl IntoView {
    let (session, picks) = (Session::current(), Picks::current());
    let extent = session.dataset(&filter.dataset).and_then(|dataset| {
        let profile = &dataset.column(&filter.column)?.profile;
        profile.min.as_date().zip(profile.max.as_date())
    });
    let own =
        Memo::new(move |_| session.shown.read().period_filter().and_then(|it| it.period).unwrap_or(Period::ALL_DATES));
    let (filter, period) = (StoredValue::new(filter), Memo::new(move |_| picks.period.get().unwrap_or(own.get())));
    let choose = move |new: Period| {
        // A link from before there were periods may hold a range of its own.
        picks.clear(&Source::Filter(filter.read_value().id.clone()));
        picks.period.set(Some(new).filter(|new| *new != own.get_untracked()));
    };
    let dates = Memo::new(move |_| results.dates());
    let label = Signal::derive(move || {
        let [recent, earlier] = dates.get().map(|stretch| stretch.map(|stretch| stretch.label));
        format!(
            "{name}: {}{}",
            recent.as_deref().unwrap_or("All"),
            earlier.map(|it| format!(" vs {it}")).unwrap_or_default()
        )
    });
    let span = move |(span, name): (Span, String)| {
        let pressed = move || (period.get().span == span).to_string();
        view! { <button class="button" aria-pressed=pressed on:click=move |_| choose(Period { span, ..period.get_untracked() })>{name}</button> }
    };
    let against = move |(against, name): (Against, &'static str)| {
        let pressed = move || (period.get().against == against).to_string();
        view! { <button aria-pressed=pressed on:click=move |_| choose(Period { against, ..period.get_untracked() })>{name}</button> }
    };
    let year = |year: i32| {
        (
            Span::Days { first: NaiveDate::from_ymd_opt(year, 1, 1), last: NaiveDate::from_ymd_opt(year, 12, 31) },
            year.to_string(),
        )
    };
    let days = Memo::new(move |_| match period.get().span {
        Span::Days { first, last } => [first, last],
        _ => dates.get()[0].as_ref().map_or([None, None], |stretch| stretch.days.map(Some)),
    });
    let typed = move |[first, last]: Days| {
        choose(Period {
            span: if first.or(last).is_some() { Span::Days { first, last } } else { Span::All },
            ..period.get_untracked()
        })
    };
    let lacks_earlier = move || matches!(dates.get(), [Some(_), None]) && period.get().against != Against::Nothing;
    let has_targets = move || {
        period.get().span != own.get().span
            && session.shown.read().widgets.iter().any(|it| !it.query.all_dates && it.has_fixed_target())
    };
    let keep = move |_| {
        let filter = Filter { period: Some(period.get_untracked()), ..filter.get_value() };
        session.edit(vec![Operation::RemoveFilter { id: filter.id.clone() }, Operation::AddFilter { filter }]);
    };
    view! {
        <Popover class="filter period" label class:active=move || period.get().span != Span::All>
            <div class="date-range">
                <div class="recent">{SPANS.map(|(one, name)| span((one, name.to_owned())))}</div>
                <div class="actions">
                    {extent.map(|(first, last)| (first.year().max(last.year() - YEARS_OFFERED + 1)..=last.year()).map(year).map(span).collect_view())}
                </div>
                <DayBoxes applied=days choose=typed />
                <div class="field">"Compare with"<div class="toggle" role="group" aria-label="Compare with">{COMPARISONS.map(against)}</div></div>
                <Show when=lacks_earlier><p role="status">"The data does not cover those earlier days, so no change is shown."</p></Show>
                <p class="muted">
                    {extent.map(|(first, last)| format!("The data runs from {} to {}. “Last” is the last whole one.", Value::Date(first), Value::Date(last)))}
                </p>
            </div>
            <Show when=has_targets><p class="muted" role="status">"Fixed targets are for the dashboard’s own period. They are hidden, and keep it from changing."</p></Show>
            <Show when=move || session.is_editable()>
                <div class="popover-foot">
                    <button class="option link closes" disabled=move || period.get() == own.get() || has_targets() title=move || wording::capitalised(&period.get().describe()) on:click=keep>
                        "Open with this period"
                    </button>
                    <button class="option link bad" on:click=move |_| session.edit(vec![Operation::RemoveFilter { id: filter.read_value().id.clone() }])>
                        "Remove this filter"
                    </button>
                </div>
            </Show>
        </Popover>
    }
}
