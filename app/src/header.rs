use chalkline_spec::team::Rank;
use leptos::prelude::*;

use crate::address;
use crate::controls::{Glyph, Icon, Popover};
use crate::data::FilePicker;
use crate::deleting::DeleteDashboard;
use crate::history::History;
use crate::parts::{Brand, NewDashboard};
use crate::routines::SendButton;
use crate::server::{self, Command};
use crate::settings::SettingsButton;
use crate::state::{Session, Tab, identity};
use crate::team::{AccountMenu, ShareButton};

#[component]
pub fn Header(tab: RwSignal<Tab>) -> impl IntoView {
    let session = Session::current();
    let (identity, deleting) = (identity(), RwSignal::new(false));
    let (builds, is_admin) = (!identity.is_audience(), identity.role == Rank::Admin);
    let has_widgets = session.watch(|state| !state.dashboard.widgets.is_empty());
    let has_views = session.watch(move |state| builds && (!state.datasets.is_empty() || !state.plans.is_empty()));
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
                <DashboardList deleting />
            </Popover>
            <Show when=move || has_views.get()>
                <nav class="tabs" aria-label="Views">
                    {tab_button(Tab::Dashboard, "Dashboard")}
                    {tab_button(Tab::Data, "Data")}
                    {tab_button(Tab::Plans, "Plans")}
                </nav>
            </Show>
            <DeleteDashboard open=deleting />
            <div class="masthead-actions">
                <Show when=move || builds && has_widgets.get()>
                    <button
                        class="button quiet"
                        disabled=move || !session.is_ready()
                        on:click=move |_| session.send(Command::Review)
                    >
                        <Icon glyph=Glyph::Tick />
                        "Review"
                    </button>
                </Show>
                {builds.then(|| view! { <History /> })}
                {is_admin.then(|| view! { <SettingsButton /> })}
                <Show when=move || builds && !session.datasets.read().is_empty()>
                    <FilePicker class="button" label="Add data" />
                </Show>
                <Show when=move || builds && has_widgets.get()><SendButton /></Show>
                <Show when=move || has_views.get()><ShareButton /></Show>
                <AccountMenu attempt=session.page_attempt />
            </div>
        </header>
    }
}

#[component]
fn DashboardList(deleting: RwSignal<bool>) -> impl IntoView {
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
                    view! { <a class="option" href=address::of(&dashboard.id) aria-current=current>{dashboard.name}</a> }
                })
                .collect_view()
                .into_any(),
        })
    };
    view! {
        <nav class="options" aria-label="Dashboards">{list}</nav>
        <Show when=move || !session.is_audience>
            <div class="popover-foot">
                <NewDashboard class="option link" attempt=session.page_attempt />
                <button class="option link bad closes" on:click=move |_| deleting.set(true)>"Delete this dashboard"</button>
            </div>
        </Show>
    }
}
