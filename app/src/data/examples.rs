use leptos::prelude::*;

use crate::state::{Editing, Session};

#[component]
pub fn FirstRequest() -> impl IntoView {
    let session = Session::current();
    view! {
        <div class="first-request">
            <h1>"What would you like to see?"</h1>
            <p class="lead">"Describe it in the message box, or start from one of these."</p>
            <div class="actions examples" role="group" aria-label="Example requests"><Examples /></div>
            <Show when=move || session.is_editable()>
                <button class="link" on:click=move |_| session.editing.show(Some(Editing::New))>"Or make a widget yourself"</button>
            </Show>
        </div>
    }
}

/// A button for each request that suits the data, up to `most`.
#[component]
pub fn Examples(#[prop(default = usize::MAX)] most: usize) -> impl IntoView {
    let session = Session::current();
    let examples = session.watch(|state| state.examples.clone());
    let button = move |example: String| {
        let text = example.clone();
        view! {
            <button
                class="button example"
                disabled=move || !session.is_ready()
                on:click=move |_| session.send(session.message(example.as_str().into()))
            >
                {text}
            </button>
        }
    };
    move || examples.get().into_iter().take(most).map(button).collect_view()
}
