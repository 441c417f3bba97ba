use chalkline_spec::Operation;
use leptos::html;
use leptos::prelude::*;

use crate::controls::{Glyph, Icon, on_enter};
use crate::server::Command;
use crate::session::Session;

/// The heading, which turns into a box to rename the dashboard.
#[component]
pub fn DashboardTitle() -> impl IntoView {
    let session = Session::current();
    let title = Memo::new(move |_| session.shown.read().title.clone());
    let (editing, typed) = (RwSignal::new(false), RwSignal::new(String::new()));
    let input = NodeRef::<html::Input>::new();
    Effect::new(move || {
        if let Some(input) = input.get() {
            input.focus().ok();
            input.select();
        }
    });

    let start = move |_| {
        typed.set(title.get_untracked());
        editing.set(true);
    };
    let finish = move || {
        // Taking the box off the page blurs it, which must not save a second time, or after Escape.
        if editing.try_get_untracked() != Some(true) {
            return;
        }
        editing.set(false);
        let new = typed.read_untracked().trim().to_owned();
        if !new.is_empty() && new != *title.read_untracked() {
            session.send(Command::Edit(Operation::SetTitle { title: new }));
        }
    };
    let key = move |event: web_sys::KeyboardEvent| {
        if event.key() == "Escape" { editing.set(false) } else { on_enter(finish)(event) }
    };
    let heading = move || {
        view! {
            <h1>{title}</h1>
            <Show when=move || session.pending.read().is_none()>
                <button class="icon-button" aria-label="Rename the dashboard" on:click=start>
                    <Icon glyph=Glyph::Pencil />
                </button>
            </Show>
        }
    };
    view! {
        <div class="dashboard-title">
            <Show when=move || editing.get() fallback=heading>
                <input aria-label="Dashboard title" node_ref=input bind:value=typed on:keydown=key on:blur=move |_| finish() />
            </Show>
        </div>
    }
}
