use chalkline_spec::Operation;
use chalkline_spec::api::EditRequest;
use leptos::html;
use leptos::prelude::*;

use crate::controls::{Glyph, Icon, on_enter};
use crate::server::Command;
use crate::state::Session;

/// The heading, which turns into a box to rename the dashboard.
#[component]
pub fn DashboardTitle() -> impl IntoView {
    let (session, renaming) = (Session::current(), RwSignal::new(false));
    let title = Memo::new(move |_| session.shown.read().title.clone());
    let heading = move || {
        view! {
            <h1>{title}</h1>
            <Show when=move || session.is_editable()>
                <button class="icon-button" aria-label="Rename the dashboard" on:click=move |_| renaming.set(true)>
                    <Icon glyph=Glyph::Pencil />
                </button>
            </Show>
        }
    };
    let edit = |title, seen| EditRequest {
        operations: vec![Operation::SetTitle { title }],
        seen_title: Some(seen),
        ..EditRequest::default()
    };
    view! {
        <div class="dashboard-title">
            <Show when=move || renaming.get() fallback=heading>
                <TitleBox label="Dashboard title" old=title.get_untracked() renaming edit />
            </Show>
        </div>
    }
}

/// Enter, or leaving it, saves. Escape does not. If the save is refused, what was typed stays.
#[component]
pub fn TitleBox(
    label: &'static str,
    old: String,
    renaming: RwSignal<bool>,
    /// From the new title and the old.
    edit: impl Fn(String, String) -> EditRequest + Copy + 'static,
) -> impl IntoView {
    let session = Session::current();
    let attempt = session.page_attempt.sharing_its_refusal(RwSignal::new(false));
    let (typed, old) = (RwSignal::new(old.clone()), StoredValue::new(old));
    let input = NodeRef::<html::Input>::new();
    Effect::new(move || {
        if let Some(input) = input.get() {
            input.set_value(&old.read_value());
            input.focus().ok();
            input.select();
        }
    });
    let finish = move || {
        // Taking the box off the page blurs it, which must not save a second time, or after Escape.
        if renaming.try_get_untracked() != Some(true) || attempt.running.get_untracked() {
            return;
        }
        let new = typed.read_untracked().trim().to_owned();
        if new.is_empty() || new == *old.read_value() {
            return renaming.set(false);
        }
        let saving = session.client().command(Command::Edits(edit(new, old.get_value())));
        attempt.start(saving, move |()| _ = renaming.try_set(false));
    };
    let key = move |event: web_sys::KeyboardEvent| {
        if event.key() == "Escape" { renaming.set(false) } else { on_enter(finish)(event) }
    };
    view! { <input class="title-box" aria-label=label node_ref=input on:input=move |event| typed.set(event_target_value(&event)) on:keydown=key on:blur=move |_| finish() /> }
}
