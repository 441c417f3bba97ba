use leptos::prelude::*;

use crate::address;
use crate::controls::{Glyph, Icon, Popover};
use crate::data::FilePicker;
use crate::history::History;
use crate::home::NewDashboard;
use crate::page::Tab;
use crate::server::{self, Command};
use crate::session::Session;
use crate::settings::SettingsButton;

#[component]
pub fn Header(tab: RwSignal<Tab>) -> impl IntoView {
    let session = Session::current();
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
            <Brand />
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
                <History />
                <SettingsButton />
                <Show when=move || !session.datasets.read().is_empty()>
                    <FilePicker class="button" label="Add data" />
                </Show>
            </div>
        </header>
    }
}

#[component]
pub fn Brand() -> impl IntoView {
    view! { <a class="brand" href=address::HOME title="All dashboards"><img src="/assets/icon.svg" alt="" /><span>"Chalkline"</span></a> }
}

#[component]
fn DashboardList() -> impl IntoView {
    let session = Session::current();
    let open = session.state.read_untracked().id.clone();
    let dashboards = LocalResource::new(server::dashboards);
    let list = move || {
        dashboards.get().map(|dashboards| match dashboards {
            Err(error) => view! { <p class="problem" role="alert">{error.message}</p> }.into_any(),
            Ok(dashboards) => dashboards
                .into_iter()
                .map(|dashboard| {
                    let current = (dashboard.id == open).then_some("page");
                    view! { <a class="option" href=address::of(&dashboard.id) aria-current=current>{dashboard.title}</a> }
                })
                .collect_view()
                .into_any(),
        })
    };
    view! {
        <nav class="options" aria-label="Dashboards">{list}</nav>
        <div class="popover-foot">
            <NewDashboard class="option link" attempt=session.page_attempt />
        </div>
    }
}
