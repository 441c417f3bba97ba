use leptos::html;
use leptos::prelude::*;

use super::icon::{Glyph, Icon};
use super::unsaved::{Unsaved, hold_page_while};

/// A modal dialog, shown while `open`. Its contents are made anew each time, so it asks before a filled-in form is closed.
#[component]
pub fn Dialog(
    open: RwSignal<bool>,
    #[prop(into)] title: Signal<String>,
    #[prop(optional)] class: &'static str,
    children: ChildrenFn,
) -> impl IntoView {
    let dialog = NodeRef::<html::Dialog>::new();
    Effect::new(move || match (dialog.get(), open.get()) {
        (Some(dialog), true) => drop(dialog.show_modal()),
        // Closing it, and not just removing it, gives the focus back to whatever opened it.
        (Some(dialog), false) => dialog.close(),
        (None, _) => {}
    });
    let (has_changes, is_asking) = (RwSignal::new(false), RwSignal::new(false));
    Effect::watch(
        move || open.get(),
        move |_, _, _| [has_changes, is_asking].iter().for_each(|it| it.set(false)),
        false,
    );
    let leave = move || if has_changes.get_untracked() { is_asking.set(true) } else { open.set(false) };
    let typed = move |event: web_sys::Event| {
        if event_target::<web_sys::Element>(&event).closest("form.form").is_ok_and(|form| form.is_some()) {
            has_changes.try_set(true);
        }
    };
    // Not by the `cancel` event, which a second Escape overrides.
    let escape = move |event: web_sys::KeyboardEvent| {
        if event.key() == "Escape" && has_changes.get_untracked() {
            event.prevent_default();
            leave();
        }
    };
    let contents = move || {
        hold_page_while(move || has_changes.get_untracked());
        view! {
            <div class="dialog-head">
                <h2 class="clipped">{title}</h2>
                <button class="icon-button" aria-label="Close" on:click=move |_| leave()>
                    <Icon glyph=Glyph::Cross />
                </button>
            </div>
            <Show when=move || is_asking.get()><Unsaved discard=move || open.set(false) stay=move || is_asking.set(false) /></Show>
            {untrack(|| children())}
        }
    };
    view! {
        <dialog class=format!("dialog {class}") aria-label=title node_ref=dialog on:input=typed on:keydown=escape on:close=move |_: web_sys::Event| open.set(false)>
            {move || open.get().then(&contents)}
        </dialog>
    }
}
