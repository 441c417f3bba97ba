//! A dataset from one's own `SELECT`.

use chalkline_spec::api::{SelectChange, SelectPreview, SelectRequest};
use chalkline_spec::{Dataset, DatasetId, Value};
use leptos::prelude::*;

use super::rows::Notes;
use crate::controls::{Choices, Dialog, Select, TextField};
use crate::parts::{Form, Refusal};
use crate::server::Command;
use crate::state::{Attempt, Session, identity};

/// Nothing, unless the dashboard has a database and this person may write SQL.
#[component]
pub fn NewSelectButton() -> impl IntoView {
    let open = RwSignal::new(false);
    let databases = Session::current().watch(|state| {
        let is_connected = |it: &&Dataset| it.live && state.sources.iter().any(|source| source.dataset == it.id);
        let connected: Vec<&Dataset> = state.datasets.iter().filter(is_connected).collect();
        let is_one = connected.iter().all(|dataset| dataset.file == connected[0].file);
        // Two tables at one address may be read as different users, so each can be chosen.
        let named = |dataset: &&Dataset| {
            let place = if is_one { String::new() } else { format!(" in {}", dataset.file) };
            (dataset.id.clone(), format!("{}{place}", dataset.name))
        };
        connected.iter().map(named).collect::<Choices<DatasetId>>()
    });
    let may_write = identity().may_write_sql();
    view! {
        <Show when=move || may_write && !databases.read().is_empty()>
            <button class="button quiet" on:click=move |_| open.set(true)>"New dataset from SQL"</button>
        </Show>
        <Dialog open title="New dataset from SQL" class="settings"><NewSelect open databases=databases.get() /></Dialog>
    }
}

#[component]
fn NewSelect(open: RwSignal<bool>, databases: Choices<DatasetId>) -> impl IntoView {
    let [name, sql] = [(); 2].map(|()| RwSignal::new(String::new()));
    let beside = RwSignal::new(databases.first().map_or_else(|| "".into(), |(id, _)| id.clone()));
    let save =
        move || Ok(vec![Command::AddSelect(SelectRequest { beside: beside.get(), name: name.get(), sql: sql.get() })]);
    view! {
        <Form open save action="Add dataset">
            <div class="split">
                <TextField label="Name" value=name />
                <Select label="In the database of" value=beside options=databases />
            </div>
            <SqlField beside sql />
        </Form>
    }
}

/// The SQL behind a dataset, if it has any.
#[component]
pub fn OwnSql(dataset: Memo<Dataset>) -> impl IntoView {
    move || dataset.get().sql.map(|sql| view! { <pre class="own-sql" aria-label="SQL" tabindex="0">{sql}</pre> })
}

#[component]
pub fn EditSelectButton(dataset: Memo<Dataset>) -> impl IntoView {
    let (open, may_write) = (RwSignal::new(false), identity().may_write_sql());
    view! {
        <Show when=move || may_write && dataset.read().sql.is_some()>
            <button class="button" on:click=move |_| open.set(true)>"Edit SQL"</button>
        </Show>
        <Dialog open title="Edit SQL" class="settings"><EditSelect open dataset=dataset.get() /></Dialog>
    }
}

#[component]
fn EditSelect(open: RwSignal<bool>, dataset: Dataset) -> impl IntoView {
    let (beside, sql) = (RwSignal::new(dataset.id), RwSignal::new(dataset.sql.clone().unwrap_or_default()));
    let seen = dataset.sql;
    let save =
        move || Ok(vec![Command::ChangeSelect(beside.get(), SelectChange { sql: sql.get(), seen: seen.clone() })]);
    view! { <Form open save><SqlField beside sql /></Form> }
}

/// It is tried only when asked, since each try runs in the database.
#[component]
fn SqlField(beside: RwSignal<DatasetId>, sql: RwSignal<String>) -> impl IntoView {
    let (session, attempt) = (Session::current(), Attempt::default());
    let tried = RwSignal::new(None::<(SelectRequest, SelectPreview)>);
    let request = move || SelectRequest { beside: beside.get(), name: String::new(), sql: sql.get() };
    let run = move |_| {
        let request = untrack(request);
        tried.set(None);
        attempt.start(session.client().preview_select(request.clone()), move |preview| {
            drop(tried.try_set(Some((request, preview))))
        });
    };
    view! {
        <label class="field">"SQL"<textarea class="sql" rows="8" spellcheck="false" bind:value=sql /></label>
        <div class="split">
            <button type="button" class="button" disabled=attempt.running on:click=run>"Preview"</button>
            <p class="muted">"One SELECT that only reads. Widgets on it say that the SQL itself was not checked."</p>
        </div>
        <Refusal of=attempt />
        {move || tried.get().filter(|(asked, _)| *asked == request()).map(|(_, preview)| first_rows(preview))}
    }
}

fn first_rows(SelectPreview { columns, rows, notes }: SelectPreview) -> impl IntoView {
    let cell = |value: Value| view! { <td class:muted=value.is_null()>{value.to_string()}</td> };
    let empty =
        rows.is_empty().then(|| view! { <p class="notice warn">"It gives no rows, and a dataset needs some."</p> });
    let rows = rows.into_iter().map(|row| view! { <tr>{row.into_iter().map(cell).collect_view()}</tr> }).collect_view();
    view! {
        <Notes notes />
        <div class="table-scroll raw-rows" tabindex="0">
            <table>
                <thead><tr>{columns.into_iter().map(|name| view! { <th>{name}</th> }).collect_view()}</tr></thead>
                <tbody>{rows}</tbody>
            </table>
        </div>
        {empty}
    }
}
