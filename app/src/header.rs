use leptos::prelude::*;

use crate::controls::{Glyph, Icon, Popover};
use crate::data::FilePicker;
use crate::page::{Tab, address_of};
use crate::server::{self, Command};
use crate::session::Session;
use crate::settings::SettingsButton;

#[component]
pub fn Header(tab: RwSignal<Tab>) -> impl IntoView {
    let session = Session::current();
    let can_undo = session.watch(|state| state.can_undo);
    let has_widgets = session.watch(|state| !state.dashboard.widgets.is_empty());
    let has_views = session.watch(|state| !state.datasets.is_empty() || !state.plans.is_empty());
    let tab_button = move |target: Tab, name: &'static str| {
        view! {
            <button aria-current=move || (tab.get() == target).then_some("page") on:click=move |_| tab.set(target)>
                {name}
            </button>
        }
    };
    view! {
        <header class="masthead">
            <span class="brand"><img src="/assets/icon.svg" alt="" /><span>"Chalkline"</span></span>
            <span class="slash" aria-hidden="true">"/"</span>
            <Popover class="switcher" label=session.watch(|state| state.dashboard.title.clone())>
                <DashboardList />
            </Popover>
            <Show when=move || has_views.get()>
                <nav class="tabs" aria-label="Views">
                    {tab_button(Tab::Dashboard, "Dashboard")}
                    {tab_button(Tab::Data, "Data")}
                    {tab_button(Tab::Plans, "Plans")}
                </nav>
            </Show>
            <div class="masthead-actions">
                <Show when=move || has_widgets.get()>
                    <button
                        class="button quiet"
                        disabled=move || !session.is_ready()
                        on:click=move |_| session.send(Command::Review)
                    >
                        <Icon glyph=Glyph::Tick />
                        "Review"
                    </button>
                </Show>
                <button
                    class="button quiet"
                    disabled=move || !can_undo.get() || !session.is_ready()
                    on:click=move |_| session.send(Command::Undo)
                >
                    <Icon glyph=Glyph::Undo />
                    "Undo"
                </button>
                <SettingsButton />
                <Show when=move || !session.datasets.read().is_empty()>
                    <FilePicker class="button" label="Add data" />
                </Show>
            </div>
        </header>
    }
}

#[component]
fn DashboardList() -> impl IntoView {
    let session = Session::current();
    let open = session.state.read_untracked().id.clone();
    let dashboards = LocalResource::new(server::dashboards);
    let create = move |_| {
        let go_to = |created: chalkline_spec::api::DashboardSummary| drop(location().assign(&address_of(&created.id)));
        session.page_attempt.start(server::create_dashboard(), go_to);
    };
    let list = move || {
        dashboards.get().map(|dashboards| match dashboards {
            Err(error) => view! { <p class="problem" role="alert">{error.message}</p> }.into_any(),
            Ok(dashboards) => dashboards
                .into_iter()
                .map(|dashboard| {
                    let current = (dashboard.id == open).then_some("page");
                    view! { <a class="option" href=address_of(&dashboard.id) aria-current=current>{dashboard.title}</a> }
                })
                .collect_view()
                .into_any(),
        })
    };
    view! {
        <nav class="options" aria-label="Dashboards">{list}</nav>
        <div class="popover-foot">
            <button class="option link" disabled=session.page_attempt.running on:click=create>
                <Icon glyph=Glyph::Plus />
                "New dashboard"
            </button>
        </div>
    }
}
