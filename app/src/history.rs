//! Undo, redo, and the list of who changed what.

use chalkline_spec::api::{Actor, Restoring, Revision};
use chalkline_spec::wording::listed;
use leptos::ev;
use leptos::prelude::*;

use crate::clock::moment;
use crate::controls::{Dialog, Glyph, Icon, is_typing};
use crate::parts::Refusal;
use crate::server::Command;
use crate::state::{Attempt, Session};

#[component]
pub fn History() -> impl IntoView {
    let (session, open) = (Session::current(), RwSignal::new(false));
    let (can_undo, can_redo) = (session.watch(|state| state.can_undo), session.watch(|state| state.can_redo));
    window_event_listener(ev::keydown, move |event| {
        if (event.ctrl_key() || event.meta_key())
            && event.key().eq_ignore_ascii_case("z")
            && !is_typing()
            && !session.presenting.get_untracked()
        {
            event.prevent_default();
            session.send(if event.shift_key() { Command::Redo } else { Command::Undo });
        }
    });
    let step = move |name: &'static str, glyph, is_possible: Memo<bool>, command: fn() -> Command| {
        view! {
            <button class="icon-button" aria-label=name title=name disabled=move || !is_possible.get() || !session.is_ready() on:click=move |_| session.send(command())>
                <Icon glyph />
            </button>
        }
    };
    view! {
        {step("Undo", Glyph::Undo, can_undo, || Command::Undo)}
        {step("Redo", Glyph::Redo, can_redo, || Command::Redo)}
        <button class="icon-button" aria-label="History" title="History" on:click=move |_| open.set(true)>
            <Icon glyph=Glyph::History />
        </button>
        <Dialog open title="History"><Versions open /></Dialog>
    }
}

fn author(Revision { actor, by, asked_by, approved_by, .. }: &Revision) -> String {
    let approver = approved_by.iter().map(|name| format!(", approved by {name}")).collect::<String>();
    match (actor, by) {
        (Actor::Person, name) => format!("By {}", name.as_deref().unwrap_or("hand")),
        (Actor::Agent, _) if !asked_by.is_empty() => {
            format!("By the agent, asked by {}{approver}", listed(asked_by, "and"))
        }
        (Actor::Agent, None) => "By the agent".to_owned(),
        (Actor::Agent, Some(name)) => format!("By the agent, for {name}"),
    }
}

#[component]
fn Versions(open: RwSignal<bool>) -> impl IntoView {
    let (session, attempt) = (Session::current(), Attempt::default());
    let sequence = session.watch(|state| state.sequence);
    let revisions = LocalResource::new(move || {
        sequence.with(|_| ());
        session.client().history()
    });
    let row = move |version: usize, revision: &Revision, later: &[Revision]| {
        let (who, at, summary) = (author(revision), revision.at, revision.summary.clone());
        let when = moment(at);
        let restore = move |data: bool| {
            attempt.start(session.client().command(Command::Restore(version, Restoring { data })), move |()| {
                open.set(false)
            });
        };
        let with_data = later.iter().any(|revision| revision.changes_rows).then(|| {
            view! { <button class="link" aria-label=format!("Restore the data of version {version} too") on:click=move |_| restore(true)>"With its data"</button> }
        });
        view! {
            <li>
                <div><p>{summary}</p><p class="muted">{format!("Version {version} · {who} · {when}")}</p></div>
                {if later.is_empty() {
                    view! { <span class="badge">"Current"</span> }.into_any()
                } else {
                    view! { <div class="actions">{with_data}<button class="button" aria-label=format!("Restore version {version}") on:click=move |_| restore(false)>"Restore"</button></div> }.into_any()
                }}
            </li>
        }
    };
    let list = move || {
        revisions.get().map(|revisions| match revisions {
            Ok(all) if all.is_empty() => view! { <p>"Nothing has been changed yet."</p> }.into_any(),
            Ok(all) => {
                let rows = all.iter().enumerate().rev().map(|(at, revision)| row(at + 1, revision, &all[at + 1..]));
                view! { <ol class="versions">{rows.collect_view()}</ol> }.into_any()
            }
            Err(error) => view! { <p class="problem" role="alert">{error.message}</p> }.into_any(),
        })
    };
    view! {
        <div class="form-fields" tabindex="0">
            <Refusal of=attempt />
            {list}
            <p class="muted">"Restoring is a change of its own, and can be undone. The data stays as it is now, unless you restore it too."</p>
        </div>
    }
}
