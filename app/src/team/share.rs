mod access;
mod links;
mod rows;

use leptos::prelude::*;

use crate::controls::Dialog;
use crate::state::identity;

#[component]
pub fn ShareButton() -> impl IntoView {
    let (open, has_accounts) = (RwSignal::new(false), identity().name.is_some());
    view! {
        <button class="button" aria-haspopup="dialog" on:click=move |_| open.set(true)>"Share"</button>
        <Dialog open title="Share this dashboard" class="settings">
            <div class="form-fields">
                {has_accounts.then(|| view! { <access::People /><h3>"Links"</h3> })}
                <links::Links />
            </div>
        </Dialog>
    }
}
