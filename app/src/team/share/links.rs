use chalkline_spec::access::{LinkTerms, SharedLink};
use chalkline_spec::wording::listed;
use leptos::prelude::*;

use super::rows::{RowChoice, in_words};
use crate::controls::{CopyField, Disclosure, Select, TextField, choices, items};
use crate::parts::Refusal;
use crate::state::{Attempt, Session, identity};
use crate::{address, clock};

const DAY: i64 = 86_400_000;
const LIVES: [(Option<i64>, &str); 5] = [
    (None, "Never"),
    (Some(DAY), "In a day"),
    (Some(7 * DAY), "In a week"),
    (Some(30 * DAY), "In 30 days"),
    (Some(365 * DAY), "In a year"),
];

#[component]
pub fn Links() -> impl IntoView {
    let (session, attempt) = (Session::current(), Attempt::default());
    let links = LocalResource::new(move || session.client().links());
    let ([label, origins], life, rows) =
        ([(); 2].map(|()| RwSignal::new(String::new())), RwSignal::new(None), RowChoice::default());
    let is_open = RwSignal::new(false);
    let row = move |SharedLink { link, terms }: SharedLink| {
        let LinkTerms { label, expires_at, rows, origins } = terms;
        let url = location().origin().unwrap_or_default() + &address::of(&link);
        let end = expires_at
            .map(|at| format!("{} on {}", if at < clock::now() { "Expired" } else { "Expires" }, clock::moment(at)));
        let framed = (!origins.is_empty()).then(|| format!("Can be embedded in {}", listed(&origins, "and")));
        let frame = framed
            .is_some()
            .then(|| format!("<iframe src=\"{url}\" title=\"Dashboard\" width=\"100%\" height=\"720\"></iframe>"));
        let facts = [Some(label).filter(|it| !it.is_empty()), Some(in_words(&rows)), end, framed];
        let revoke = move |_| attempt.start(session.client().revoke_link(link.clone()), move |()| links.refetch());
        view! {
            <li class="stack">
                <CopyField label="Link" text=url />
                {frame.map(|text| view! { <CopyField label="To embed" text /> })}
                <div class="permission">
                    <p class="muted">{facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")}</p>
                    <button class="link bad" on:click=revoke>"Revoke the link"</button>
                </div>
            </li>
        }
    };
    let make = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let rules = match rows.rules() {
            Ok(rules) => rules,
            Err(why) => return attempt.refusal.set(Some(why)),
        };
        let expires_at = life.get_untracked().map(|life: i64| clock::now() + life);
        let terms = LinkTerms {
            label: label.get_untracked(),
            expires_at,
            rows: rules,
            origins: items(&origins.read_untracked().replace(' ', ",")),
        };
        attempt.start(session.client().add_link(terms), move |()| {
            [label, origins].iter().for_each(|field| field.set(String::new()));
            rows.start_from(Vec::new());
            life.set(None);
            is_open.set(false);
            links.refetch();
        });
    };
    view! {
        <p class="muted">"Anyone with a link sees this dashboard live, with no login, and can filter it. They cannot see other columns, source rows or the conversation. Filters can narrow a figure down to very few rows, so remove any that would give too much away."</p>
        {identity().name.is_none().then(|| view! {
            <p class="notice warn">"This Chalkline answers only on this machine. For others to open a link, serve it for a team; or send them an export."</p>
        })}
        {move || links.get().map(|links| match links {
            Ok(links) => view! { <ul class="versions links">{links.into_iter().map(row).collect_view()}</ul> }.into_any(),
            Err(error) => view! { <p class="problem" role="alert">{error.message}</p> }.into_any(),
        })}
        <form class="stack" on:submit=make>
            <Disclosure summary=|| "Some rows, an expiry, or embedding" open=is_open>
                <div class="stack">
                    <div class="form-row">
                        <TextField label="Whom it is for" value=label />
                        <Select label="Expires" value=life options=choices(LIVES) />
                        {rows.column_field("Its rows")}
                    </div>
                    {rows.value_fields()}
                    <TextField label="Sites that may embed it" value=origins hint="https://wiki.example" />
                </div>
            </Disclosure>
            <div class="actions"><button class="button primary" disabled=attempt.running>"Make a link"</button></div>
        </form>
        <Refusal of=attempt />
    }
}
