//! What the reader or the semantic model could not settle, beside each thing that it bears on.

use chalkline_spec::api::{Fix, OpenDoubt, Rereading};
use chalkline_spec::{DatasetId, WidgetId};
use leptos::prelude::*;

use crate::state::Session;

/// The other reading, and the way to confirm the one that was taken.
#[component]
pub fn Settle(doubt: OpenDoubt) -> impl IntoView {
    let (session, dataset) = (Session::current(), StoredValue::new(doubt.dataset));
    let button = move |(place, Rereading { action, reading }): (usize, Rereading)| {
        let settle = move |_| session.read_again(dataset.get_value(), reading.clone());
        let words = if place == 0 { action.clone() } else { "It is right".to_owned() };
        view! { " " <button class="link switch" title=(place > 0).then_some(action) disabled=move || !session.is_ready() on:click=settle>{words}</button> }
    };
    let fix = move |Fix { action, definition }: Fix| {
        let settle = move |_| session.send(super::form::define(definition.clone()));
        view! { " " <button class="link switch" disabled=move || !session.is_ready() on:click=settle>{action}</button> }
    };
    (doubt.readings.into_iter().enumerate().map(button).collect_view(), doubt.fixes.into_iter().map(fix).collect_view())
}

fn doubts(is_wanted: impl Fn(&OpenDoubt) -> bool + Send + Sync + 'static) -> Memo<Vec<OpenDoubt>> {
    Session::current().watch(move |state| state.doubts.iter().filter(|doubt| is_wanted(doubt)).cloned().collect())
}

/// A card has room for one. The next takes its place once it is settled.
#[component]
pub fn WidgetDoubts(id: WidgetId) -> impl IntoView {
    let doubts = doubts(move |doubt| doubt.widgets.contains(&id));
    move || {
        let doubt = doubts.get().into_iter().next()?;
        let message = doubt.message.clone();
        Some(
            view! { <p class="card-doubt" role="note" title=message.clone()><span>{message.clone()}</span><Settle doubt /></p> },
        )
    }
}

#[component]
pub fn DatasetDoubts(id: DatasetId) -> impl IntoView {
    let doubts = doubts(move |doubt| doubt.dataset == id);
    let notice = |doubt: OpenDoubt| {
        let message = doubt.message.clone();
        view! { <p class="notice warn dataset-doubt">{message}<Settle doubt /></p> }
    };
    move || doubts.get().into_iter().map(notice).collect_view()
}
