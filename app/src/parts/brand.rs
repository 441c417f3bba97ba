use leptos::prelude::*;

use crate::address;

#[component]
pub fn Brand() -> impl IntoView {
    view! { <a class="brand" href=address::HOME title="All dashboards"><img src="/assets/icon.svg" alt="" /><span>"Chalkline"</span></a> }
}
