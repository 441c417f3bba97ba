use leptos::prelude::*;

use super::icon::{Glyph, Icon};

/// A line that expands. What it hides is not on the page until it does.
#[component]
pub fn Disclosure(
    #[prop(into)] summary: ViewFnOnce,
    #[prop(optional)] class: &'static str,
    #[prop(optional)] open: RwSignal<bool>,
    children: ChildrenFn,
) -> impl IntoView {
    view! {
        <div class=format!("disclosure {class}")>
            <button
                type="button"
                class="disclosure-line"
                aria-expanded=move || open.get().to_string()
                on:click=move |_| open.update(|open| *open = !*open)
            >
                <Icon glyph=Glyph::Chevron />
                {summary.run()}
            </button>
            {move || open.get().then(|| view! { <div class="disclosure-body">{children()}</div> })}
        </div>
    }
}
