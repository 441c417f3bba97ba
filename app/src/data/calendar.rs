use std::iter::successors;

use chalkline_spec::{Calendar, DatePart, Definition};
use chrono::{Month, Weekday};
use leptos::prelude::*;

use super::form::define;
use crate::controls::{Dialog, Select, choices};
use crate::parts::Form;
use crate::state::Session;

#[component]
pub fn CalendarButton() -> impl IntoView {
    let open = RwSignal::new(false);
    let calendar = Session::current().watch(|state| state.dashboard.model.calendar());
    view! {
        <button class="button quiet" on:click=move |_| open.set(true)>
            {move || format!("Calendar: years from {}, weeks from {}", calendar.get().year_start.name(), day_name(calendar.get().week_start))}
        </button>
        <Dialog open title="Calendar"><CalendarForm open calendar=calendar.get() /></Dialog>
    }
}

#[component]
fn CalendarForm(open: RwSignal<bool>, calendar: Calendar) -> impl IntoView {
    let (year_start, week_start) = (RwSignal::new(calendar.year_start), RwSignal::new(calendar.week_start));
    let months =
        successors(Some(Month::January), |month| Some(month.succ())).take(12).map(|month| (month, month.name()));
    let days = successors(Some(Weekday::Mon), |day| Some(day.succ())).take(7).map(|day| (day, day_name(day)));
    let (months, days) = (choices(months), choices(days));
    let save = move || {
        Ok(vec![define(Definition::Calendar(Calendar { year_start: year_start.get(), week_start: week_start.get() }))])
    };
    view! {
        <Form open save>
            <div class="split">
                <Select label="The fiscal year starts in" value=year_start options=months />
                <Select label="The week starts on" value=week_start options=days />
            </div>
            <p class="muted">"Every chart by year, quarter or week on this dashboard follows these."</p>
        </Form>
    }
}

fn day_name(day: Weekday) -> &'static str {
    DatePart::Weekday.name(day.number_from_monday().into()).unwrap_or_default()
}
