use chalkline_spec::api::DashboardSummary;
use leptos::prelude::*;

use crate::controls::{Glyph, Icon};
use crate::state::{Attempt, identity};
use crate::{address, server};

#[component]
pub fn NewDashboard(class: &'static str, attempt: Attempt) -> impl IntoView {
    let open = |created: DashboardSummary| drop(location().assign(&address::of(&created.id)));
    view! {
        <button class=class hidden=identity().is_audience() disabled=attempt.running on:click=move |_| attempt.start(server::create_dashboard(), open)>
            <Icon glyph=Glyph::Plus />
            "New dashboard"
        </button>
    }
}
