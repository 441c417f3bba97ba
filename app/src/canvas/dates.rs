use std::ops::Bound;

use chalkline_spec::{Clause, Filter, Selected, Source, Test, Value};
use chrono::{Datelike, NaiveDate};
use leptos::prelude::*;

use crate::state::{Picks, Session};

const YEARS_OFFERED: i32 = 5;
const DAYS_OFFERED: [u64; 4] = [7, 30, 90, 365];
/// A year being typed is a valid date at each digit: 0002, 0020, 0202.
const EARLIEST_TYPED_YEAR: i32 = 1000;

pub type Days = [Option<NaiveDate>; 2];

/// A first and a last day, both included, with the data's latest days and years as short cuts.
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
    let choose = move |days: Days| {
        let Filter { dataset, column, .. } = filter.get_value();
        match days {
            [None, None] => picks.clear(&source()),
            [first, last] => {
                picks.set(Selected { source: source(), dataset, clause: Clause::days(column, first, last) })
            }
        }
    };
    let preset = move |(name, days): (String, Days)| {
        let pressed = move || (applied.get() == days).to_string();
        view! { <button class="button" aria-pressed=pressed on:click=move |_| choose(days)>{name}</button> }
    };
    let short_cuts = extent.map(|(first, last)| {
        let year = |year: i32| (year.to_string(), [NaiveDate::from_ymd_opt(year, 1, 1), NaiveDate::from_ymd_opt(year, 12, 31)]);
        let latest = |count: u64| (format!("Last {count} days"), [last.checked_sub_days(chrono::Days::new(count - 1)), Some(last)]);
        let years = (first.year().max(last.year() - YEARS_OFFERED + 1)..=last.year()).map(year);
        view! {
            <div class="recent">{DAYS_OFFERED.map(latest).map(preset)}</div>
            <div class="actions">{years.map(preset).collect_view()}</div>
            <p class="muted">{format!("The data runs from {} to {}. “Last” counts back from its end.", Value::Date(first), Value::Date(last))}</p>
        }
    });
    view! {
        <div class="date-range">
            <DayBoxes applied choose />
            {short_cuts}
        </div>
    }
}

/// Two days that are chosen as they are typed, unless they are the wrong way round.
#[component]
pub fn DayBoxes(applied: Memo<Days>, choose: impl Fn(Days) + Copy + Send + Sync + 'static) -> impl IntoView {
    let typed = RwSignal::new(applied.get_untracked());
    Effect::new(move || typed.set(applied.get()));
    let is_backwards = move || matches!(typed.get(), [Some(first), Some(last)] if first > last);
    let day_box = move |label: &'static str, end: usize| {
        let changed = move |event| {
            let day = event_target_value(&event).parse::<NaiveDate>().ok();
            if day.is_none_or(|day| day.year() >= EARLIEST_TYPED_YEAR) {
                typed.update(|days| days[end] = day);
                if !untrack(is_backwards) {
                    choose(typed.get_untracked());
                }
            }
        };
        let text = Memo::new(move |_| typed.get()[end].map(|day| day.to_string()).unwrap_or_default());
        view! { <label class="field">{label}<input type="date" max="9999-12-31" prop:value=text on:change=changed /></label> }
    };
    view! {
        <div class="split">{day_box("From", 0)}{day_box("To", 1)}</div>
        <Show when=is_backwards>
            <p class="problem" role="alert">"“From” is after “To”, so this range is not applied. Change one of them."</p>
        </Show>
    }
}

fn days_of(clause: Option<Clause>) -> Days {
    let Some(Clause { test: Test::Range { from, to }, .. }) = clause else { return [None, None] };
    [from, to].map(|bound| if let Bound::Included(day) = bound { day.as_date() } else { None })
}
