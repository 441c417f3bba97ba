use leptos::html;
use leptos::prelude::*;

/// Asks before a form's changes are thrown away. The focus goes to the answer that loses nothing.
#[component]
pub fn Unsaved(discard: impl Fn() + 'static, stay: impl Fn() + 'static) -> impl IntoView {
    let safe = NodeRef::<html::Button>::new();
    Effect::new(move || drop(safe.get().map(|button| button.focus())));
    view! {
        <div class="notice warn refusal unsaved">
            <p role="alert">"Your changes here are not saved."</p>
            <button type="button" class="button" node_ref=safe on:click=move |_| stay()>"Keep editing"</button>
            <button type="button" class="button quiet" on:click=move |_| discard()>"Discard"</button>
        </div>
    }
}

/// Has the browser ask before the page is reloaded or left, for as long as the caller is on it.
pub fn hold_page_while(has_changes: impl Fn() -> bool + 'static) {
    let listener = window_event_listener_untyped("beforeunload", move |event| {
        if has_changes() {
            event.prevent_default();
        }
    });
    on_cleanup(move || listener.remove());
}

/// Text that outlasts a reload of its tab.
pub fn kept_in_tab(key: String) -> RwSignal<String> {
    let storage = || window().session_storage().ok().flatten();
    let text = RwSignal::new(storage().and_then(|storage| storage.get_item(&key).ok()?).unwrap_or_default());
    // A browser that refuses storage only forgets the text.
    Effect::new(move || {
        let text = text.read();
        let _ = storage()
            .map(|storage| if text.is_empty() { storage.remove_item(&key) } else { storage.set_item(&key, &text) });
    });
    text
}
