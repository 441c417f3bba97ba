use chalkline_spec::api::{ErrorResponse, State};
use chalkline_spec::{DashboardId, Entry};
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::UrlSearchParams;

use crate::canvas::{Canvas, Picks};
use crate::composer::Composer;
use crate::conversation::Conversation;
use crate::data::{DataView, FirstRequest, IntakeAnywhere, Troubles, UploadNotices, Uploads, Welcome};
use crate::header::Header;
use crate::plan::PlansView;
use crate::server::{self, Client, Refusal};
use crate::session::Session;

#[derive(Clone, Copy, PartialEq)]
pub enum Tab {
    Dashboard,
    Data,
    Plans,
}

#[derive(Clone, Copy, PartialEq)]
enum Screen {
    Welcome,
    FirstRequest,
    Tab(Tab),
}

pub fn address_of(id: &DashboardId) -> String {
    format!("/?d={}", js_sys::encode_uri_component(&id.0))
}

#[component]
pub fn App() -> impl IntoView {
    let opened = LocalResource::new(open_dashboard);
    move || {
        opened.get().map(|opened| match opened {
            Ok(state) => view! { <Workspace state /> }.into_any(),
            Err(error) => view! {
                <main class="dead-end">
                    <h1>"This dashboard cannot be opened"</h1>
                    <p role="alert">{error.message}</p>
                    <a class="button primary" href="/">"Open the latest dashboard"</a>
                </main>
            }
            .into_any(),
        })
    }
}

async fn open_dashboard() -> Result<State, ErrorResponse> {
    let query = location().search().and_then(|search| UrlSearchParams::new_with_str(&search));
    let id = match query.ok().and_then(|query| query.get("d")).filter(|id| !id.is_empty()) {
        Some(id) => DashboardId(id),
        None => match server::dashboards().await?.into_iter().next() {
            Some(latest) => latest.id,
            None => server::create_dashboard().await?.id,
        },
    };
    if let Ok(history) = window().history() {
        history.replace_state_with_url(&JsValue::NULL, "", Some(&address_of(&id))).ok();
    }
    Client::new(&id).state().await
}

#[component]
fn Workspace(state: State) -> impl IntoView {
    let session = Session::new(state);
    provide_context(session);
    provide_context(Uploads::new(session));
    provide_context(Picks::new(session));
    server::follow(session);

    let tab = RwSignal::new(Tab::Dashboard);
    let has_canvas = Memo::new(move |_| {
        let shown = session.shown.read();
        !shown.widgets.is_empty() || !shown.filters.is_empty()
    });
    let screen = Memo::new(move |_| match tab.get() {
        Tab::Dashboard | Tab::Data if session.datasets.read().is_empty() => Screen::Welcome,
        Tab::Dashboard if !has_canvas.get() => Screen::FirstRequest,
        tab => Screen::Tab(tab),
    });
    Effect::new(move || document().set_title(&format!("{} · Chalkline", session.shown.read().title)));
    let theme = Memo::new(move |_| session.shown.read().theme);
    Effect::new(move || {
        drop(document().document_element().map(|root| root.set_attribute("data-theme", theme.get().name())))
    });
    let is_request = |entry: &Entry| matches!(entry, Entry::PlanReady { .. } | Entry::PassStarted { .. });
    let last_request = Memo::new(move |_| session.entries.read().iter().rposition(is_request));
    Effect::new(move || {
        if last_request.get().is_some() {
            tab.set(Tab::Dashboard);
        }
    });

    view! {
        <div class="workspace">
            <Header tab />
            <main class="stage">
                <div class="stage-notices">
                    <Show when=move || !session.connected.get()>
                        <p class="notice warn" role="status">"The connection to Chalkline is down. Reconnecting…"</p>
                    </Show>
                    <UploadNotices />
                    <Refusal of=session.page_attempt />
                </div>
                <Troubles />
                {move || match screen.get() {
                    Screen::Welcome => view! { <Welcome /> }.into_any(),
                    Screen::FirstRequest => view! { <FirstRequest /><DataView /> }.into_any(),
                    Screen::Tab(Tab::Data) => view! { <DataView /> }.into_any(),
                    Screen::Tab(Tab::Plans) => view! { <PlansView /> }.into_any(),
                    Screen::Tab(Tab::Dashboard) => view! { <Canvas /> }.into_any(),
                }}
            </main>
            <aside class="sidebar" aria-label="Assistant">
                <Conversation />
                <Composer />
            </aside>
            <IntakeAnywhere />
        </div>
    }
}
