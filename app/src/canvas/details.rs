//! What lies behind a widget: how it was computed, its numbers as a table, and its source rows.

use chalkline_charts::footnote;
use chalkline_spec::api::{FileFormat, SourceRowsRequest, WidgetResult};
use chalkline_spec::{Clause, WidgetId};
use futures::future::OptionFuture;
use leptos::prelude::*;

use super::mark::Checks;
use super::method::{in_words, method};
use super::source_rows::SourceRows;
use super::table::RowTable;
use super::toolbar::{can_export, download};
use crate::controls::Dialog;
use crate::data::first_page;
use crate::parts::Refusal;
use crate::state::{Drawn, Inspection, Picks, Results, Session, View};

#[component]
pub fn Details(results: Results) -> impl IntoView {
    let inspection = Inspection::current();
    let result = Memo::new(move |_| results.of(&inspection.subject.read().as_ref()?.0));
    let title =
        Signal::derive(move || result.read().as_ref().map(|result| result.widget.title.clone()).unwrap_or_default());
    let contents = move || inspection.subject.get_untracked().map(|(id, mark)| view! { <Views id mark result /> });
    view! { <Dialog open=inspection.is_open title class="wide details">{contents()}</Dialog> }
}

#[component]
fn Views(id: WidgetId, mark: Vec<Clause>, result: Memo<Option<WidgetResult>>) -> impl IntoView {
    let (session, picks, view) = (Session::current(), Picks::current(), Inspection::current().view);
    let (subject, page) = (StoredValue::new((id, mark)), RwSignal::new(first_page()));
    let drawn: Drawn = Memo::new(move |_| result.get().and_then(|result| Some((result.widget, result.table.ok()?))));
    let answer = LocalResource::new(move || {
        result.track();
        let (widget, mark) = subject.get_value();
        // The method is that of the whole widget.
        let mark = if view.get() == View::Rows { mark } else { Vec::new() };
        let request = SourceRowsRequest { widget, viewpoint: picks.viewpoint.get(), mark, page: page.get() };
        OptionFuture::from((!session.is_audience).then(|| session.client().source_rows(request)))
    });
    let rows = Memo::new(move |_| answer.get()??.ok());
    let can_export = can_export();
    let tab = move |target: View, name: &'static str| {
        view! { <button aria-pressed=move || (view.get() == target).to_string() on:click=move |_| view.set(target)>{name}</button> }
    };
    let file = move |format: FileFormat, name: &'static str| {
        let save = move |_| {
            let (id, mark) = subject.get_value();
            download(session, picks, format, Some(id), (view.get_untracked() == View::Rows).then_some(mark));
        };
        view! { <button class="button" disabled=session.page_attempt.running on:click=save>{name}</button> }
    };
    let body = move || {
        match view.get() {
        View::Method => view! {
            {move || drawn.get().map(|(widget, table)| method(&widget, footnote(&widget, &table), rows.get(), session))}
            <h3>"Review"</h3>
            <Checks id=subject.get_value().0 result />
        }
        .into_any(),
        View::Table => view! {
            <p class="muted">{move || drawn.get().map(|(widget, table)| [widget.caption()].into_iter().chain(footnote(&widget, &table)).collect::<Vec<_>>().join(" · "))}</p>
            <RowTable drawn />
        }
        .into_any(),
        View::Rows => {
            let sentences = move || drawn.get().map(|(widget, _)| in_words(&widget, session).join(" "));
            view! { <SourceRows rows page /><p class="muted">{sentences}</p> }.into_any()
        }
    }
    };
    view! {
        <div class="details-bar">
            <div class="toggle">{tab(View::Method, "How it was computed")}{tab(View::Table, "Table")}{(!session.is_audience).then(|| tab(View::Rows, "Source rows"))}</div>
            <Show when=move || can_export && view.get() != View::Method>
                <div class="actions">{file(FileFormat::Csv, "Download CSV")}{file(FileFormat::Xlsx, "Download Excel")}</div>
            </Show>
        </div>
        <div class="form-fields" tabindex="0">
            <Refusal of=session.page_attempt />
            {move || answer.get()??.err().map(|error| view! { <p class="notice bad" role="alert">{error.message}</p> })}
            {body}
        </div>
    }
}
