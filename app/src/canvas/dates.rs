use std::ops::Bound;

use chalkline_spec::{Clause, Filter, Selected, Source, Test, Value};
use chrono::{Datelike, NaiveDate};
use leptos::prelude::*;

use super::Picks;
use crate::session::Session;

const YEARS_OFFERED: usize = 5;
/// A year being typed is a valid date at each digit: 0002, 0020, 0202.
const EARLIEST_TYPED_YEAR: i32 = 1000;

type Days = [Option<NaiveDate>; 2];

/// A first and a last day, both included, with the data's latest years as short cuts.
#[component]
pub fn DateRange(filter: Filter) -> impl IntoView {
    let (session, picks) = (Session::current(), Picks::current());
    let extent = session.dataset(&filter.dataset).and_then(|dataset| {
        let profile = &dataset.column(&filter.column)?.profile;
        profile.min.as_date().zip(profile.max.as_date())
    });
    let filter = StoredValue::new(filter);
    let source = move || Source::Filter(filter.read_value().id.clone());
    let applied = Memo::new(move |_| days_of(picks.clause(&source())));
    let typed = RwSignal::new(applied.get_untracked());
    Effect::new(move || typed.set(applied.get()));
    let is_backwards = move || matches!(typed.get(), [Some(first), Some(last)] if first > last);

    let choose = move |days: Days| {
        typed.set(days);
        let Filter { dataset, column, .. } = filter.get_value();
        match days {
            [None, None] => picks.clear(&source()),
            _ if untrack(is_backwards) => {}
            [first, last] => {
                picks.set(Selected { source: source(), dataset, clause: Clause::days(column, first, last) })
            }
        }
    };
    let day_box = move |label: &'static str, end: usize| {
        let changed = move |event| {
            let day = event_target_value(&event).parse::<NaiveDate>().ok();
            if day.is_none_or(|day| day.year() >= EARLIEST_TYPED_YEAR) {
                let mut days = typed.get_untracked();
                days[end] = day;
                choose(days);
            }
        };
        let text = Memo::new(move |_| typed.get()[end].map(|day| day.to_string()).unwrap_or_default());
        view! { <label class="field">{label}<input type="date" max="9999-12-31" prop:value=text on:change=changed /></label> }
    };
    let year_button = move |year: i32| {
        let days = [NaiveDate::from_ymd_opt(year, 1, 1), NaiveDate::from_ymd_opt(year, 12, 31)];
        let pressed = move || (applied.get() == days).to_string();
        view! { <button class="button" aria-pressed=pressed on:click=move |_| choose(days)>{year}</button> }
    };
    let short_cuts = extent.map(|(first, last)| {
        let years = (first.year()..=last.year()).rev().take(YEARS_OFFERED).collect::<Vec<_>>();
        view! {
            <div class="actions">{years.into_iter().rev().map(year_button).collect_view()}</div>
            <p class="muted">{format!("The data runs from {} to {}.", Value::Date(first), Value::Date(last))}</p>
        }
    });
    view! {
        <div class="date-range">
            <div class="split">{day_box("From", 0)}{day_box("To", 1)}</div>
            <Show when=is_backwards>
                <p class="problem" role="alert">"“From” is after “To”, so this range is not applied. Change one of them."</p>
            </Show>
            {short_cuts}
        </div>
    }
}

fn days_of(clause: Option<Clause>) -> Days {
    let Some(Clause { test: Test::Range { from, to }, .. }) = clause else { return [None, None] };
    [from, to].map(|bound| if let Bound::Included(day) = bound { day.as_date() } else { None })
}
