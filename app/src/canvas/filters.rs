use chalkline_spec::{Clause, Filter, FilterKind, Selected, Source, Test};
use leptos::prelude::*;

use super::Picks;
use super::dates::DateRange;
use super::dropdown::Dropdown;
use crate::controls::{Glyph, Icon, Popover};
use crate::session::Session;

const KEYS_NAMED: usize = 2;

/// The dashboard's filters, then a chip for each pick in a chart.
#[component]
pub fn FilterBar() -> impl IntoView {
    let (session, picks) = (Session::current(), Picks::current());
    let filters = Memo::new(move |_| session.shown.read().filters.clone());
    let is_picking = move || !picks.selection.read().0.is_empty();
    let chip = move |Selected { source, clause, .. }: Selected| {
        let label = format!("{}: {}", clause.field.column(), picked(&clause));
        matches!(source, Source::Widget(_)).then(|| {
            view! {
                <button
                    class="button chip"
                    aria-label=format!("{label}. Remove")
                    title=clause.describe()
                    on:click=move |_| picks.clear(&source)
                >
                    <span class="clipped">{label.clone()}</span>
                    <Icon glyph=Glyph::Cross />
                </button>
            }
        })
    };
    view! {
        <div class="filter-bar" role="group" aria-label="Filters">
            <For
                each=move || filters.get()
                key=|filter| (filter.id.clone(), filter.dataset.clone(), filter.column.clone(), filter.kind as u8)
                let(filter)
            >
                <Control filter />
            </For>
            {move || picks.selection.get().0.into_iter().map(chip).collect_view()}
            <Show when=is_picking fallback=|| view! { <p class="hint">"Click a mark to filter, or a title to select."</p> }>
                <button class="button quiet" on:click=move |_| picks.clear_all()>"Clear"</button>
            </Show>
        </div>
    }
}

#[component]
fn Control(filter: Filter) -> impl IntoView {
    let picks = Picks::current();
    let (source, kind) = (Source::Filter(filter.id.clone()), filter.kind);
    let filter = StoredValue::new(filter);
    let clause = Memo::new(move |_| picks.clause(&source));
    let label = Signal::derive(move || {
        format!("{}: {}", filter.read_value().column, clause.read().as_ref().map_or_else(|| "All".to_owned(), picked))
    });
    view! {
        <Popover class="filter" label class:active=move || clause.read().is_some()>
            {match kind {
                FilterKind::Dropdown => view! { <Dropdown filter=filter.get_value() /> }.into_any(),
                FilterKind::DateRange => view! { <DateRange filter=filter.get_value() /> }.into_any(),
            }}
            <div class="popover-foot">
                <button
                    class="option link"
                    disabled=move || clause.read().is_none()
                    on:click=move |_| picks.clear(&Source::Filter(filter.read_value().id.clone()))
                >
                    "Show all"
                </button>
            </div>
        </Popover>
    }
}

fn picked(clause: &Clause) -> String {
    match &clause.test {
        Test::OneOf(keys) if keys.len() > KEYS_NAMED => format!("{} selected", keys.len()),
        Test::OneOf(_) | Test::NoneOf(_) | Test::Range { .. } => clause.describe_test(),
    }
}
