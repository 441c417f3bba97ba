use leptos::html;
use leptos::prelude::*;

use super::{Glyph, Icon};

/// A modal dialog, shown while `open`. Its contents are made anew each time.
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
    let contents = move || {
        view! {
            <div class="dialog-head">
                <h2 class="clipped">{title}</h2>
                <button class="icon-button" aria-label="Close" on:click=move |_| open.set(false)>
                    <Icon glyph=Glyph::Cross />
                </button>
            </div>
            {untrack(|| children())}
        }
    };
    view! {
        <dialog class=format!("dialog {class}") aria-label=title node_ref=dialog on:close=move |_: web_sys::Event| open.set(false)>
            {move || open.get().then(&contents)}
        </dialog>
    }
}
