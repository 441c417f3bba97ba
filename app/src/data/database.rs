//! Connecting to a database, and picking its tables.

use chalkline_spec::api::DatabaseRequest;
use chalkline_spec::team::Rank;
use leptos::prelude::*;

use crate::controls::{Checks, Dialog, TextField, choices};
use crate::parts::{Form, Refusal};
use crate::server::{Command, database_tables};
use crate::state::{Attempt, identity};

/// A longer list gets a search box.
const TABLES_AT_A_GLANCE: usize = 12;
const MOST_TABLES_SHOWN: usize = 200;

#[component]
pub fn DatabaseButton(class: &'static str) -> impl IntoView {
    let open = RwSignal::new(false);
    view! {
        <button class=class hidden=identity().role != Rank::Admin on:click=move |_| open.set(true)>"Connect a database"</button>
        <Dialog open title="Connect a database"><Steps open /></Dialog>
    }
}

#[component]
fn Steps(open: RwSignal<bool>) -> impl IntoView {
    let found = RwSignal::new(None);
    move || match found.get() {
        None => view! { <SignIn open found /> }.into_any(),
        Some((request, tables)) => view! { <Tables open request tables /> }.into_any(),
    }
}

#[component]
fn SignIn(open: RwSignal<bool>, found: RwSignal<Option<(DatabaseRequest, Vec<String>)>>) -> impl IntoView {
    let ([url, user, password], attempt) = ([(); 3].map(|()| RwSignal::new(String::new())), Attempt::default());
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let [url, user, password] = [url, user, password].map(|field| field.get_untracked());
        let request = DatabaseRequest { url, user, password, tables: Vec::new() };
        attempt.start(database_tables(request.clone()), move |tables| drop(found.try_set(Some((request, tables)))));
    };
    view! {
        <form class="form" on:submit=submit>
            <div class="form-fields">
                <TextField label="Address" value=url hint="postgres://host/database, mysql://host/database or sqlite:///path/to/file.db" />
                <div class="split">
                    <TextField label="User" value=user />
                    <label class="field">"Password"<input type="password" autocomplete="off" bind:value=password /></label>
                </div>
                <p class="muted">"PostgreSQL, MySQL, MariaDB, Trino (trino://host/catalog), or a SQLite file, which needs no user. Chalkline only reads, and the tables stay where they are."</p>
            </div>
            <div class="form-foot">
                <Refusal of=attempt />
                <div class="actions">
                    <button type="button" class="button quiet" on:click=move |_| open.set(false)>"Cancel"</button>
                    <button class="button primary" disabled=attempt.running>"Show tables"</button>
                </div>
            </div>
        </form>
    }
}

#[component]
fn Tables(open: RwSignal<bool>, request: DatabaseRequest, tables: Vec<String>) -> impl IntoView {
    let (picked, search, count) = (RwSignal::new(Vec::new()), RwSignal::new(String::new()), tables.len());
    let options = Signal::derive(move || {
        let wanted = search.read().to_lowercase();
        let matching = tables.iter().filter(|table| table.to_lowercase().contains(&wanted));
        choices(matching.take(MOST_TABLES_SHOWN).map(|table| (table.clone(), table)))
    });
    let save = move || match picked.get() {
        tables if tables.is_empty() => Err("Tick at least one table.".to_owned()),
        tables => Ok(vec![Command::Connect(DatabaseRequest { tables, ..request.clone() })]),
    };
    let advice = match count {
        0 => "This user can read no table here. Grant it SELECT on one.",
        _ => "Each is profiled where it is, which takes longer for a large one.",
    };
    view! {
        <Form open save action="Add tables">
            {(count > TABLES_AT_A_GLANCE).then(|| view! { <TextField label="Search" value=search /> })}
            <Checks label="Tables" values=picked options />
            <p class="muted">{advice}</p>
        </Form>
    }
}
