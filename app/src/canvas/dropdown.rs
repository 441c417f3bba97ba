use chalkline_spec::api::ValuesRequest;
use chalkline_spec::{Dimension, Filter, Source, ValueCount, wording};
use leptos::prelude::*;

use super::Picks;
use crate::session::Session;

/// A column's values to search and tick, each with its number of rows in the whole dataset.
#[component]
pub fn Dropdown(filter: Filter) -> impl IntoView {
    let (session, picks) = (Session::current(), Picks::current());
    let filter = StoredValue::new(filter);
    let source = move || Source::Filter(filter.read_value().id.clone());
    let search = RwSignal::new(String::new());
    let found = LocalResource::new(move || {
        let Filter { dataset, column, .. } = filter.get_value();
        let plan = session.pending.read().as_ref().map(|pending| pending.hash.clone());
        let (client, request) = (session.client(), ValuesRequest { dataset, column, search: search.get(), plan });
        async move { client.values(&request).await }
    });
    let ticked = Memo::new(move |_| picks.keys(&source()));
    let choice = move |ValueCount { value, count }: ValueCount| {
        let (text, own) = (value.to_string(), value.clone());
        let toggle = move |_| {
            let Filter { dataset, column, .. } = filter.get_value();
            picks.toggle(source(), dataset, Dimension::of(column), value.clone(), true);
        };
        view! {
            <label class="option">
                <input type="checkbox" aria-label=text.clone() prop:checked=move || ticked.read().contains(&own) on:change=toggle />
                <span class="clipped" title=text.clone()>{text.clone()}</span>
                <span class="muted count" title="Rows in all the data">{wording::number(count)}</span>
            </label>
        }
    };
    let choices = move || match found.get() {
        None => view! { <p class="muted">"Loading…"</p> }.into_any(),
        Some(Err(error)) => view! { <p class="problem" role="alert">{error.message}</p> }.into_any(),
        Some(Ok(found)) if found.values.is_empty() => view! { <p class="muted">"No value matches."</p> }.into_any(),
        Some(Ok(found)) => {
            let unlisted = found.matching.saturating_sub(found.values.len() as u64);
            let more = (unlisted > 0).then(|| format!("{} more. Search to find them.", wording::number(unlisted)));
            (
                found.values.into_iter().map(choice).collect_view(),
                more.map(|more| view! { <p class="muted">{more}</p> }),
            )
                .into_any()
        }
    };
    view! {
        <input type="search" placeholder="Search" aria-label=format!("Search {}", filter.read_value().column) bind:value=search />
        <div class="options">{choices}</div>
    }
}
