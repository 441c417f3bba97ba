//! Which accounts may open a dashboard. Each change is saved at once.

use chalkline_spec::access::{Access, Grant, Grantee, Scope};
use leptos::prelude::*;

use super::rows::{RowChoice, in_words};
use crate::controls::{Select, choices};
use crate::parts::Refusal;
use crate::server;
use crate::state::{Attempt, Session};

const SCOPES: [(Scope, &str); 3] =
    [(Scope::Private, "Private"), (Scope::Named, "Named people"), (Scope::Everyone, "Everyone")];

fn name_of(grantee: &Grantee) -> String {
    match grantee {
        Grantee::Person(name) => name.clone(),
        Grantee::Group(name) => format!("{name} (group)"),
    }
}

#[component]
pub fn People() -> impl IntoView {
    let (session, attempt) = (Session::current(), Attempt::default());
    let (stored, grantees) =
        (LocalResource::new(move || session.client().access()), LocalResource::new(server::grantees));
    let access = Memo::new(move |_| stored.get().and_then(Result::ok));
    let (whom, rows) = (RwSignal::new(None::<Grantee>), RowChoice::default());
    // On the access as it is now, so that a colleague's change is not undone unseen.
    let change = move |amend: Box<dyn FnOnce(&mut Access)>| {
        let request = async move {
            let mut access = session.client().access().await?;
            amend(&mut access);
            session.client().set_access(access).await
        };
        attempt.start(request, move |()| {
            whom.try_set(None);
            rows.start_from(Vec::new());
            stored.refetch();
        });
    };
    let scope = move |(scope, words): (Scope, &'static str)| {
        let pressed = move || access.read().as_ref().is_some_and(|it| it.scope == scope).to_string();
        view! { <button aria-pressed=pressed on:click=move |_| change(Box::new(move |access| access.scope = scope))>{words}</button> }
    };
    let meaning = move || {
        access.get().map(|Access { scope, owner, .. }| {
            let owner = owner.map_or("Admins".to_owned(), |name| format!("{name}, its owner, and admins"));
            match scope {
                Scope::Private => format!("{owner} can open it, and no other account."),
                Scope::Named => format!("{owner} can open it, and those below."),
                Scope::Everyone => {
                    "Every account can open it, and sees all its rows unless it is held to some below.".to_owned()
                }
            }
        })
    };
    let row = move |Grant { to, rows }: Grant| {
        let name = name_of(&to);
        let remove = move |_| {
            let to = to.clone();
            change(Box::new(move |access| access.grants.retain(|grant| grant.to != to)));
        };
        view! {
            <li>
                <p><strong>{name.clone()}</strong>" "<span class="muted">{in_words(&rows)}</span></p>
                <button class="link bad" aria-label=format!("Remove {name}") on:click=remove>"Remove"</button>
            </li>
        }
    };
    let add = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        match whom
            .get_untracked()
            .ok_or("Choose a person or a group.".to_owned())
            .and_then(|to| Ok(Grant { to, rows: rows.rules()? }))
        {
            Ok(grant) => change(Box::new(move |access| {
                access.grants.retain(|other| other.to != grant.to);
                access.grants.push(grant);
            })),
            Err(why) => attempt.refusal.set(Some(why)),
        }
    };
    let options = Signal::derive(move || {
        choices(grantees.get().and_then(Result::ok).into_iter().flatten().map(|it| (Some(it.clone()), name_of(&it))))
    });
    view! {
        <div class="permission"><h3>"Who can open it"</h3><div class="toggle" role="group" aria-label="Who can open it">{SCOPES.map(scope)}</div></div>
        <p class="muted" role="status">{meaning}</p>
        <Show when=move || access.read().as_ref().is_some_and(|it| it.scope != Scope::Private)>
            <ul class="versions">{move || access.get().map(|access| access.grants.into_iter().map(row).collect_view())}</ul>
            <form class="stack" on:submit=add>
                <div class="form-row">
                    <Select label="Person or group" value=whom options />
                    {rows.column_field("Their rows")}
                    <button class="button" disabled=attempt.running>"Add"</button>
                </div>
                {rows.value_fields()}
            </form>
        </Show>
        <Refusal of=attempt />
    }
}
