//! A dataset's rows, as stored or as a plan or a reshaping would make them.

use chalkline_spec::api::{ErrorResponse, Page, RowsRequest, RowsResponse};
use chalkline_spec::{Column, Dataset, PlanHash, Value};
use leptos::prelude::*;

use super::labels::cell_text;
use crate::controls::{Disclosure, Pager};
use crate::state::Session;

pub const PREVIEW_ROWS: u32 = 5;
const PAGE_ROWS: u32 = 25;

#[component]
pub fn Notes(notes: Vec<String>) -> impl IntoView {
    let items = |notes: Vec<String>| notes.into_iter().map(|note| view! { <li>{note}</li> }).collect_view();
    (!notes.is_empty())
        .then(|| view! { <ul class="bullets dataset-notes" aria-label="Notes" tabindex="0">{items(notes)}</ul> })
}

fn body(RowsResponse { dataset, rows }: &RowsResponse) -> impl IntoView + use<> {
    let cell = |(value, column): (&Value, &Column)| {
        // The format rounds, so the exact value is a hover away.
        let exact = if let Value::Float(number) = value { number.to_string() } else { value.to_string() };
        view! { <td class:number=column.data_type.is_number() class:muted=value.is_null() title=exact>{cell_text(value, column)}</td> }
    };
    rows.iter().map(|row| view! { <tr>{row.iter().zip(&dataset.columns).map(cell).collect_view()}</tr> }).collect_view()
}

#[component]
pub fn RowPages(dataset: Memo<Dataset>) -> impl IntoView {
    let session = Session::current();
    let page = RwSignal::new(first_page());
    // Other rows may be fewer, or lack the column that was sorted by.
    Effect::watch(move || dataset.track(), move |(), _, _| page.set(first_page()), false);
    let answer = LocalResource::new(move || {
        session.client().rows(RowsRequest {
            dataset: dataset.read().id.clone(),
            plan: None,
            trying: None,
            page: page.get(),
        })
    });
    let current = Signal::derive(move || {
        answer.get()?.ok().filter(|response| response.dataset.version == dataset.read().version)
    });
    view! {
        {move || answer.get()?.err().map(|error| view! { <p class="notice bad" role="alert">{error.message}</p> })}
        <PagedRows
            columns=Memo::new(move |_| dataset.read().columns.clone())
            total=Signal::derive(move || dataset.read().rows)
            current
            page
        />
    }
}

pub fn first_page() -> Page {
    Page { limit: PAGE_ROWS, ..Page::default() }
}

/// Sorting and paging only set `page`. The caller fetches it.
#[component]
pub fn PagedRows(
    columns: Memo<Vec<Column>>,
    total: Signal<u64>,
    current: Signal<Option<RowsResponse>>,
    page: RwSignal<Page>,
) -> impl IntoView {
    let heading = move |column: Column| {
        let (name, own) = (Some(column.name.clone()), Some(column.name.clone()));
        let order = move || {
            page.with(|page| (page.sort == own).then_some(if page.descending { "descending" } else { "ascending" }))
        };
        // Ascending, then descending, then the file's own order.
        let sort = move |_| {
            page.update(|page| {
                let is_sorted = page.sort == name;
                (page.sort, page.descending) =
                    (name.clone().filter(|_| !(is_sorted && page.descending)), is_sorted && !page.descending);
                page.offset = 0;
            });
        };
        view! { <th class:number=column.data_type.is_number() aria-sort=order><button on:click=sort>{column.name}</button></th> }
    };
    view! {
        <div class="table-scroll raw-rows" tabindex="0">
            <table>
                <thead><tr>{move || columns.get().into_iter().map(heading).collect_view()}</tr></thead>
                <tbody>{move || current.get().map(|response| body(&response))}</tbody>
            </table>
        </div>
        <Pager offset=Signal::derive(move || page.read().offset) total step=PAGE_ROWS.into() go=move |offset| page.write().offset = offset />
    }
}

/// The first rows of a dataset that does not exist yet, with its notes.
pub fn preview(answer: Option<Result<RowsResponse, ErrorResponse>>) -> AnyView {
    match answer {
        None => view! { <p class="working muted">"Working out the rows…"</p> }.into_any(),
        Some(Err(error)) => view! { <p class="notice warn" role="status">{error.message}</p> }.into_any(),
        Some(Ok(response)) => {
            let heading =
                |column: &Column| view! { <th class:number=column.data_type.is_number()>{column.name.clone()}</th> };
            let headings = response.dataset.columns.iter().map(heading).collect_view();
            view! {
                <Notes notes=response.dataset.notes.clone() />
                <div class="table-scroll raw-rows" tabindex="0">
                    <table><thead><tr>{headings}</tr></thead><tbody>{body(&response)}</tbody></table>
                </div>
            }
            .into_any()
        }
    }
}

/// What the pending plan reshapes, above the charts that are drawn from it.
#[component]
pub fn PlannedDatasets() -> impl IntoView {
    let session = Session::current();
    move || {
        let pending = session.pending.get()?;
        Some(
            pending
                .derived
                .into_iter()
                .map(|dataset| view! { <Planned dataset plan=pending.hash.clone() /> })
                .collect_view(),
        )
    }
}

#[component]
fn Planned(dataset: Dataset, plan: PlanHash) -> impl IntoView {
    let session = Session::current();
    let page = Page { limit: PREVIEW_ROWS, ..Page::default() };
    let request = RowsRequest { dataset: dataset.id.clone(), plan: Some(plan), trying: None, page };
    let answer = LocalResource::new(move || session.client().rows(request.clone()));
    let (title, size) = (format!("New dataset “{}”", dataset.name), dataset.size());
    let label = title.clone();
    view! {
        <section class="planned-dataset" aria-label=label>
            <Disclosure summary=move || view! { <strong>{title}</strong><span class="muted">" · "{size}</span> } open=RwSignal::new(true)>
                {move || preview(answer.get())}
            </Disclosure>
        </section>
    }
}
