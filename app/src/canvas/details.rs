//! What lies behind a widget: how it was computed, its numbers as a table, and its source rows.

use chalkline_charts::footnote;
use chalkline_spec::api::{FileFormat, SourceRowsRequest, SourceRowsResponse, WidgetResult};
use chalkline_spec::{Clause, Dimension, Measure, WidgetId, wording};
use leptos::prelude::*;

use super::card::Drawn;
use super::mark::Checks;
use super::table::RowTable;
use super::toolbar::download;
use super::{Picks, Results};
use crate::controls::Dialog;
use crate::data::{PagedRows, first_page};
use crate::server::Refusal;
use crate::session::Session;

#[derive(Clone, Copy, PartialEq)]
pub enum View {
    Method,
    Table,
    Rows,
}

#[derive(Clone, Copy)]
pub struct Inspection {
    is_open: RwSignal<bool>,
    view: RwSignal<View>,
    /// A widget, and what narrows its rows to a mark.
    subject: RwSignal<Option<(WidgetId, Vec<Clause>)>>,
}

impl Inspection {
    pub fn new() -> Self {
        Self { is_open: RwSignal::new(false), view: RwSignal::new(View::Method), subject: RwSignal::default() }
    }

    pub fn current() -> Self {
        expect_context()
    }

    pub fn open(self, id: WidgetId, view: View, mark: Vec<Clause>) {
        self.subject.set(Some((id, mark)));
        self.view.set(view);
        self.is_open.set(true);
    }
}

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
        session.client().source_rows(SourceRowsRequest {
            widget,
            viewpoint: picks.viewpoint.get(),
            mark,
            page: page.get(),
        })
    });
    let rows = Memo::new(move |_| answer.get()?.ok());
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
            {move || drawn.get().zip(rows.get()).map(|((widget, table), rows)| method(&widget, footnote(&widget, &table), rows, session))}
            <h3>"Review"</h3>
            <Checks id=subject.get_value().0 result />
        }
        .into_any(),
        View::Table => view! {
            <p class="muted">{move || drawn.get().map(|(widget, table)| [widget.caption()].into_iter().chain(footnote(&widget, &table)).collect::<Vec<_>>().join(" · "))}</p>
            <RowTable drawn />
        }
        .into_any(),
        View::Rows => view! {
            <p class="muted">{move || rows.get().map(|rows| conditions(&rows))}</p>
            <PagedRows
                columns=Memo::new(move |_| rows.get().map(|rows| rows.page.dataset.columns).unwrap_or_default())
                total=Signal::derive(move || rows.read().as_ref().map_or(0, |rows| rows.matching))
                current=Signal::derive(move || rows.get().map(|rows| rows.page))
                page
            />
        }
        .into_any(),
    }
    };
    view! {
        <div class="details-bar">
            <div class="toggle">{tab(View::Method, "How it was computed")}{tab(View::Table, "Table")}{tab(View::Rows, "Source rows")}</div>
            <Show when=move || view.get() != View::Method>
                <div class="actions">{file(FileFormat::Csv, "Download CSV")}{file(FileFormat::Xlsx, "Download Excel")}</div>
            </Show>
        </div>
        <div class="form-fields" tabindex="0">
            <Refusal of=session.page_attempt />
            {move || answer.get()?.err().map(|error| view! { <p class="notice bad" role="alert">{error.message}</p> })}
            {body}
        </div>
    }
}

fn conditions(rows: &SourceRowsResponse) -> String {
    if rows.conditions.is_empty() { "No filters".to_owned() } else { rows.conditions.join("; ") }
}

fn method(
    widget: &chalkline_spec::Widget,
    note: Option<String>,
    rows: SourceRowsResponse,
    session: Session,
) -> impl IntoView + use<> {
    let (query, dataset) = (&widget.query, &rows.page.dataset);
    let formula = |measure: &Measure| format!("{} = {}", measure.name, measure.describe());
    let comparison = widget.comparison.iter().map(|it| {
        let [recent, earlier] =
            [it.recent, it.earlier].map(|[first, last]| Clause::days("", Some(first), Some(last)).describe_test());
        format!(
            "The change sets {} from {recent} against {earlier}. It is left out while those dates are filtered.",
            it.column
        )
    });
    let groups = wording::listed(query.dimensions.iter().map(Dimension::describe), "and");
    let read = query.fields().into_iter().filter_map(|name| dataset.look_up(name));
    let mut looked_up: Vec<String> = read
        .map(|related| format!("{} is looked up in {}", related.source, session.name_of(&related.dataset)))
        .collect();
    looked_up.sort();
    let state = session.state.read_untracked();
    let files = state.sources.iter().find(|source| source.dataset == dataset.id).map(|source| source.files.join(", "));
    let sheet = dataset.sheet.as_ref().map(|sheet| format!(", sheet {sheet}")).unwrap_or_default();
    let source =
        files.map_or_else(|| format!("{}, derived from {}", dataset.name, dataset.file), |files| files + &sheet);
    let blanks = query.fields().into_iter().filter(|name| dataset.look_up(name).is_none()).filter_map(|name| {
        let blanks = dataset.column(name)?.profile.nulls;
        (blanks > 0).then(|| format!("{name} is blank in {} of the whole dataset", wording::counted(blanks, "row")))
    });
    let count = format!("{} of {}", wording::number(rows.matching), wording::counted(dataset.rows, "row"));
    let facts: [(&str, Vec<String>); 6] = [
        ("Formula", query.measures.iter().map(formula).chain(comparison).collect()),
        ("Grouped by", Vec::from_iter((!groups.is_empty()).then_some(groups))),
        ("Shown", Vec::from_iter(note)),
        ("Filters", vec![conditions(&rows)]),
        ("Rows", [count].into_iter().chain(blanks).collect()),
        ("Source", [vec![source], looked_up].concat()),
    ];
    let fact = |(name, lines): (&'static str, Vec<String>)| {
        (!lines.is_empty()).then(
            || view! { <dt>{name}</dt><dd>{lines.into_iter().map(|line| view! { <p>{line}</p> }).collect_view()}</dd> },
        )
    };
    view! { <dl class="method">{facts.map(fact)}</dl> }
}
