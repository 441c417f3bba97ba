use chalkline_spec::{
    Clause, DatasetId, Dimension, Filter, FilterId, FilterKind, Operation, Period, Selected, Source, Test,
};
use leptos::prelude::*;

use super::dates::DateRange;
use super::dropdown::{Dropdown, picked_values, release};
use super::numbers::NumberRange;
use super::period::PeriodControl;
use crate::controls::{Glyph, Icon, Popover};
use crate::state::{Picks, Results, Session, fresh_id};

const KEYS_NAMED: usize = 2;

/// The dashboard's filters, then a chip for each pick in a chart.
#[component]
pub fn FilterBar(results: Results) -> impl IntoView {
    let (session, picks) = (Session::current(), Picks::current());
    let filters = Memo::new(move |_| {
        let mut filters = session.shown.read().filters.clone();
        filters.sort_by_key(|filter| filter.period.is_none());
        filters
    });
    let is_picking = move || {
        !picks.selection.read().0.is_empty() || !picks.drills.read().is_empty() || picks.period.read().is_some()
    };
    let chip = move |Selected { source, dataset, clause }: Selected| {
        let label = format!("{}: {}", in_words(session, &dataset, clause.field.column()), picked(&clause));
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
                key=|filter| (filter.id.clone(), filter.dataset.clone(), filter.column.clone(), filter.kind as u8, filter.period.is_some())
                let(filter)
            >
                {match filter.period.filter(|_| filter.kind == FilterKind::DateRange) {
                    Some(_) => view! { <PeriodControl name=in_words(session, &filter.dataset, &filter.column) filter results /> }.into_any(),
                    None => view! { <Control filter /> }.into_any(),
                }}
            </For>
            <Show when=move || session.is_editable()>
                <Popover class="add-filter" label="Add a filter" glyph=Glyph::Plus><FreeColumns /></Popover>
            </Show>
            {move || picks.selection.get().0.into_iter().map(chip).collect_view()}
            <Show when=is_picking fallback=|| view! { <p class="hint">"Click or drag across a chart to filter."</p> }>
                <button class="button quiet" on:click=move |_| picks.clear_all()>"Clear"</button>
            </Show>
        </div>
    }
}

#[component]
fn Control(filter: Filter) -> impl IntoView {
    let (session, picks) = (Session::current(), Picks::current());
    let (source, kind) = (Source::Filter(filter.id.clone()), filter.kind);
    let filter = StoredValue::new(filter);
    let clause = Memo::new(move |_| {
        let filter = filter.read_value();
        let values =
            picked_values(session, picks, &filter).filter(|keys| kind == FilterKind::Dropdown && !keys.is_empty());
        values.map(|keys| Clause::one_of(Dimension::of(&filter.column), keys)).or_else(|| picks.clause(&source))
    });
    let label = Signal::derive(move || {
        let Filter { dataset, column, .. } = filter.get_value();
        format!(
            "{}: {}",
            in_words(session, &dataset, &column),
            clause.read().as_ref().map_or_else(|| "All".to_owned(), picked)
        )
    });
    let make_period = move |_| {
        let filter = Filter { period: Some(Period::ALL_DATES), ..filter.get_value() };
        session.edit(vec![Operation::RemoveFilter { id: filter.id.clone() }, Operation::AddFilter { filter }]);
    };
    let expect = move |_| picks.expect(session, Source::Filter(filter.read_value().id.clone()));
    view! {
        <Popover class="filter" label class:active=move || clause.read().is_some() on:pointerenter=expect>
            {match kind {
                FilterKind::Dropdown => view! { <Dropdown filter=filter.get_value() /> }.into_any(),
                FilterKind::DateRange => view! { <DateRange filter=filter.get_value() /> }.into_any(),
                FilterKind::NumberRange => view! { <NumberRange filter=filter.get_value() /> }.into_any(),
            }}
            <div class="popover-foot">
                <button
                    class="option link"
                    disabled=move || clause.read().is_none()
                    on:click=move |_| release(session, picks, &filter.read_value())
                >
                    "Show all"
                </button>
                <Show when=move || session.is_editable() && kind == FilterKind::DateRange && session.shown.read().period_filter().is_none()>
                    <button class="option link" on:click=make_period>"Make it the period"</button>
                </Show>
                <Show when=move || session.is_editable()>
                    <button class="option link bad" on:click=move |_| session.edit(vec![Operation::RemoveFilter { id: filter.read_value().id.clone() }])>
                        "Remove this filter"
                    </button>
                </Show>
            </div>
        </Popover>
    }
}

/// The columns of the drawn datasets that have no filter yet.
#[component]
fn FreeColumns() -> impl IntoView {
    let session = Session::current();
    let shown = session.shown.get_untracked();
    let mut datasets = session.datasets.get_untracked();
    datasets.retain(|dataset| shown.widgets.iter().any(|widget| widget.query.dataset == dataset.id));
    let filters = datasets.iter().flat_map(|dataset| {
        dataset.all_columns().filter_map(|column| {
            let (holder, name) = dataset.origin(&column.name)?;
            let is_free = shown.filters.iter().all(|filter| (&filter.dataset, &*filter.column) != (holder, name));
            let filter = Filter {
                id: FilterId(fresh_id()),
                dataset: holder.clone(),
                column: name.to_owned(),
                kind: FilterKind::of(column),
                period: None,
            };
            is_free.then(|| (column.name.clone(), filter))
        })
    });
    let option = |(name, filter): (String, Filter)| {
        let kind = filter.kind.noun();
        view! {
            <button class="option closes" on:click=move |_| session.edit(vec![Operation::AddFilter { filter: filter.clone() }])>
                <span class="clipped">{name}</span>" "<span class="muted count">{kind}</span>
            </button>
        }
    };
    view! { <div class="options">{filters.map(option).collect_view()}</div> }
}

fn in_words(session: Session, dataset: &DatasetId, column: &str) -> String {
    session.dataset(dataset).map_or_else(|| column.to_owned(), |dataset| dataset.label(column))
}

fn picked(clause: &Clause) -> String {
    match &clause.test {
        Test::OneOf(keys) if keys.len() > KEYS_NAMED => format!("{} selected", keys.len()),
        Test::OneOf(_)
        | Test::NoneOf(_)
        | Test::Range { .. }
        | Test::Contains(_)
        | Test::StartsWith(_)
        | Test::EndsWith(_) => clause.describe_test(),
    }
}
