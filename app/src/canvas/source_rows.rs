//! The rows behind a figure, with the columns that it uses first, and what they come to.

use chalkline_spec::api::{Page, RowsResponse, SourceRowsResponse, Total};
use chalkline_spec::{Value, wording};
use leptos::prelude::*;

use super::method::conditions;
use crate::data::PagedRows;

#[component]
pub fn SourceRows(rows: Memo<Option<SourceRowsResponse>>, page: RwSignal<Page>) -> impl IntoView {
    let arranged = Memo::new(move |_| rows.get().map(used_first));
    let total = |Total { name, value, format }: Total| {
        let figure = value.as_f64().map_or_else(|| value.to_string(), |number| format.full(number));
        view! { <div><dt>{name}</dt><dd>{figure}</dd></div> }
    };
    let totals = move || {
        let SourceRowsResponse { totals, matching, .. } = rows.get()?;
        let count = view! { <div><dt>"Rows"</dt><dd>{wording::number(matching)}</dd></div> };
        Some(
            view! { <dl class="totals" aria-label="Totals">{totals.into_iter().map(total).collect_view()}{count}</dl> },
        )
    };
    view! {
        {totals}
        <p class="muted">{move || rows.get().map(|rows| conditions(&rows))}</p>
        <PagedRows
            columns=Memo::new(move |_| arranged.get().map(|rows| rows.dataset.columns).unwrap_or_default())
            total=Signal::derive(move || rows.read().as_ref().map_or(0, |rows| rows.matching))
            current=arranged.into()
            page
        />
    }
}

fn used_first(response: SourceRowsResponse) -> RowsResponse {
    let SourceRowsResponse { page: RowsResponse { mut dataset, rows }, further_columns, further_values, used, .. } =
        response;
    let mut columns: Vec<_> = dataset.columns.into_iter().chain(further_columns).enumerate().collect();
    columns.sort_by_key(|(_, column)| used.iter().position(|name| *name == column.name).unwrap_or(used.len()));
    let arranged = |(own, further): (Vec<Value>, Vec<Value>)| {
        let cells = [own, further].concat();
        columns.iter().map(|(place, _)| cells[*place].clone()).collect()
    };
    let rows = rows.into_iter().zip(further_values).map(arranged).collect();
    dataset.columns = columns.into_iter().map(|(_, column)| column).collect();
    RowsResponse { dataset, rows }
}
