use chalkline_spec::api::ValuesRequest;
use chalkline_spec::{Clause, DatasetId, Dimension, Filter, Selected, Source, Value, ValueCount, wording};
use leptos::prelude::*;

use crate::state::{Picks, Session};

/// A column's values to search and tick, each with its number of rows in the whole dataset.
#[component]
pub fn Dropdown(filter: Filter) -> impl IntoView {
    let (session, picks) = (Session::current(), Picks::current());
    let filter = StoredValue::new(filter);
    let search = RwSignal::new(String::new());
    let found = LocalResource::new(move || {
        let Filter { dataset, column, .. } = filter.get_value();
        let plan = session.pending.read().as_ref().map(|pending| pending.hash.clone());
        let (client, request) = (session.client(), ValuesRequest { dataset, column, search: search.get(), plan });
        async move { client.values(&request).await }
    });
    let ticked = Memo::new(move |_| picked_values(session, picks, &filter.read_value()).unwrap_or_default());
    let choice = move |ValueCount { value, count }: ValueCount| {
        let (text, own) = (value.to_string(), value.clone());
        let toggle = move |_| {
            let (filter, mut keys) = (filter.get_value(), ticked.get_untracked());
            if keys.contains(&value) {
                keys.retain(|key| *key != value)
            } else {
                keys.push(value.clone())
            }
            keys.sort();
            release(session, picks, &filter);
            let Filter { id, dataset, column, .. } = filter;
            if !keys.is_empty() {
                picks.set(Selected {
                    source: Source::Filter(id),
                    dataset,
                    clause: Clause::one_of(Dimension::of(column), keys),
                });
            }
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

/// The filter's own pick, and those in charts of the very same column.
fn picks_on(session: Session, picks: Picks, filter: &Filter) -> Vec<Selected> {
    let origin = |dataset: &DatasetId, column: &str| {
        session.dataset(dataset)?.origin(column).map(|(holder, name)| (holder.clone(), name.to_owned()))
    };
    let is_on_it = |one: &&Selected| {
        one.source == Source::Filter(filter.id.clone())
            || matches!((&one.source, &one.clause.field), (Source::Widget(_), Dimension::Column { column })
                if origin(&one.dataset, column).is_some_and(|it| Some(it) == origin(&filter.dataset, &filter.column)))
    };
    picks.selection.read().0.iter().filter(is_on_it).cloned().collect()
}

/// Those that every one of them lets through. None while none lists any.
pub fn picked_values(session: Session, picks: Picks, filter: &Filter) -> Option<Vec<Value>> {
    let lists = picks_on(session, picks, filter).into_iter().filter_map(|one| Some(one.clause.test.listed()?.to_vec()));
    lists.reduce(|kept, next| kept.into_iter().filter(|key| next.contains(key)).collect())
}

pub fn release(session: Session, picks: Picks, filter: &Filter) {
    untrack(|| picks_on(session, picks, filter)).iter().for_each(|one| picks.clear(&one.source));
}
