use std::time::Duration;

use chalkline_charts::series_variables;
use chalkline_spec::api::{DashboardSummary, ErrorResponse, State};
use chalkline_spec::team::{Identity, LINK_PREFIX, Rank};
use chalkline_spec::{DashboardId, Entry};
use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use crate::address;
use crate::canvas::Canvas;
use crate::composer::Composer;
use crate::controls::{is_typing, keep_focus};
use crate::conversation::Conversation;
use crate::data::{DataView, FirstRequest, IntakeAnywhere, Troubles, UploadNotices, Welcome};
use crate::editor::Editor;
use crate::header::Header;
use crate::home::Home;
use crate::parts::Refusal;
use crate::plan::{Early, PlansView};
use crate::routines::{RoutineNotices, SendDialogs};
use crate::server::{self, Client};
use crate::state::{Picks, SendPanel, Session, Tab, Trail, Uploads, Waiting, follow_events, identity};
use crate::team::{Login, LoginAgain};

#[derive(Clone, Copy, PartialEq)]
enum Screen {
    Welcome,
    EarlyPlan,
    FirstRequest,
    Tab(Tab),
}

enum Opened {
    /// Under a name at which it cannot be used. This is the one to use.
    Elsewhere(String),
    Home(Vec<DashboardSummary>),
    Dashboard(Box<State>),
}

#[component]
pub fn App() -> impl IntoView {
    let opened = LocalResource::new(open);
    keep_focus();
    Effect::new(move || {
        if matches!(&*opened.read(), Some(Err(error)) if error.code == "unreachable") {
            set_timeout(move || opened.refetch(), Duration::from_secs(1));
        }
    });
    move || {
        opened.map(|opened| match opened {
            Ok((identity, opened)) => {
                provide_context(identity.clone());
                match opened {
                    Opened::Elsewhere(origin) => view! {
                        <main class="dead-end">
                            <h1>"Chalkline is at another address"</h1>
                            <p>"It was started with --public-url, and answers only pages from there."</p>
                            <a class="button primary" href=format!("{origin}/{}", location().search().unwrap_or_default())>"Open "{origin.clone()}</a>
                        </main>
                    }
                    .into_any(),
                    Opened::Home(dashboards) => view! { <Home dashboards=dashboards.clone() /><LoginAgain /> }.into_any(),
                    Opened::Dashboard(state) => view! { <Workspace state=(**state).clone() /><LoginAgain /> }.into_any(),
                }
            }
            Err(error) if error.code == "login_required" => view! { <Login /> }.into_any(),
            Err(error) => view! {
                <main class="dead-end">
                    <h1>"This dashboard cannot be opened"</h1>
                    <p role="alert">{error.message.clone()}</p>
                    <a class="button primary" href=address::HOME>"Open your dashboards"</a>
                </main>
            }
            .into_any(),
        })
    }
}

async fn open() -> Result<(Identity, Opened), ErrorResponse> {
    if let Some(origin) = server::site().await?.origin.filter(|origin| location().origin().as_ref() != Ok(origin)) {
        return Ok((Identity::GUEST, Opened::Elsewhere(origin)));
    }
    let named = address::parameter("d").filter(|id| !id.is_empty());
    let is_link = named.as_ref().is_some_and(|id| id.starts_with(LINK_PREFIX));
    let identity = if is_link { Identity::GUEST } else { server::identity().await? };
    let id = match named {
        Some(id) => DashboardId(id),
        None => match &server::dashboards().await?[..] {
            [latest, ..] if address::parameter("home").is_none() && !identity.is_audience() => latest.id.clone(),
            all => return Ok((identity, Opened::Home(all.to_vec()))),
        },
    };
    let state = Client::new(&id).state().await?;
    let role = if state.held_to.is_some() { identity.role.min(Rank::Viewer) } else { identity.role };
    Ok((Identity { role, ..identity }, Opened::Dashboard(Box::new(state))))
}

#[component]
fn Workspace(state: State) -> impl IntoView {
    let session = Session::new(state);
    provide_context(session);
    let uploads = Uploads::new(session);
    provide_context(uploads);
    let waiting = Waiting::new(session, uploads);
    let picks = Picks::new(session);
    provide_context(picks);
    provide_context(Trail::follow(session, picks));
    provide_context(SendPanel::default());
    follow_events(session);

    let (tab, dialog_closed) = (RwSignal::new(Tab::Dashboard), Trigger::new());
    window_event_listener(ev::popstate, move |_| tab.set(Tab::Dashboard));
    Effect::watch(
        move || tab.get(),
        move |now, before, _| {
            if Some(now) != before {
                session.page_attempt.refusal.set(None)
            }
        },
        false,
    );
    let to_message =
        || _ = document().get_element_by_id("message").map(|it| it.unchecked_into::<HtmlElement>().focus());
    window_event_listener(ev::keydown, move |event| {
        if event.key() == "/" && !is_typing() && !event.ctrl_key() && !event.meta_key() {
            event.prevent_default();
            to_message();
        }
    });
    let is_in_a_form = move || {
        dialog_closed.track();
        document().query_selector(".data-view dialog[open]").is_ok_and(|open| open.is_some())
    };
    let has_canvas = Memo::new(move |_| {
        let shown = session.shown.read();
        !shown.widgets.is_empty() || !shown.filters.is_empty()
    });
    let screen = Memo::new(move |before: Option<&Screen>| match tab.get() {
        _ if session.is_audience => Screen::Tab(Tab::Dashboard),
        Tab::Dashboard if waiting.plan.read().is_some() && !has_canvas.get() => Screen::EarlyPlan,
        Tab::Dashboard | Tab::Data if session.datasets.read().is_empty() => Screen::Welcome,
        Tab::Dashboard if !has_canvas.get() => Screen::FirstRequest,
        // That screen has the Data view, and with it any form that is being filled in.
        Tab::Dashboard if before == Some(&Screen::FirstRequest) && is_in_a_form() => Screen::FirstRequest,
        tab => Screen::Tab(tab),
    });
    Effect::new(move || document().set_title(&format!("{} · Chalkline", session.shown.read().title)));
    let look = Memo::new(move |_| session.shown.with(|shown| (shown.theme, shown.colouring)));
    Effect::new(move || {
        let ((theme, colouring), Some(root)) = (look.get(), document().document_element()) else { return };
        root.set_attribute("data-theme", theme.name()).ok();
        // The content policy refuses a style attribute.
        root.unchecked_into::<HtmlElement>().style().set_css_text(&series_variables(colouring));
    });
    let unstored = session.watch(|state| state.unstored.clone());
    let is_presenting = move || session.presenting.get() && screen.get() == Screen::Tab(Tab::Dashboard);
    let editing = session.editing.open;
    let is_request = |entry: &Entry| matches!(entry, Entry::PlanReady { .. } | Entry::PassStarted { .. });
    let last_request = Memo::new(move |_| session.entries.read().iter().rposition(is_request));
    Effect::new(move || {
        if last_request.get().is_some() && !untrack(is_in_a_form) {
            tab.set(Tab::Dashboard);
        }
    });

    view! {
        <div class="workspace" class:audience=session.is_audience class:presenting=is_presenting>
            <Show when=move || !session.is_audience && !is_presenting() && editing.read().is_none()>
                <nav class="skip" aria-label="Short cuts"><button class="button primary" on:click=move |_| to_message()>"Skip to the message box"</button></nav>
            </Show>
            {(identity().role != Rank::Guest).then(|| view! { <Header tab /> })}
            <main class="stage" on:close:capture=move |_: web_sys::Event| dialog_closed.notify()>
                <div class="stage-notices">
                    <Show when=move || !session.connected.get()>
                        <p class="notice warn" role="status">"The connection to Chalkline is down. Reconnecting…"</p>
                    </Show>
                    {move || unstored.get().map(|cause| view! { <p class="notice bad" role="alert">{cause}</p> })}
                    <UploadNotices />
                    <Refusal of=session.page_attempt />
                </div>
                <Troubles />
                <RoutineNotices />
                {move || match screen.get() {
                    Screen::Welcome => view! { <Welcome /> }.into_any(),
                    Screen::EarlyPlan => waiting.plan.get().map(|(file, plan)| view! { <Early file plan /> }).into_any(),
                    Screen::FirstRequest => view! { <FirstRequest /><DataView /> }.into_any(),
                    Screen::Tab(Tab::Data) => view! { <h1 class="unseen">"Data"</h1><DataView /> }.into_any(),
                    Screen::Tab(Tab::Plans) => view! { <h1 class="unseen">"Plans and recipes"</h1><PlansView /> }.into_any(),
                    Screen::Tab(Tab::Dashboard) => view! { <Canvas /> }.into_any(),
                }}
            </main>
            {move || editing.get().map(|editing| view! { <Editor editing /> })}
            <Show when=move || !session.is_audience>
                <aside class="sidebar" aria-label="Assistant" hidden=move || editing.read().is_some()>
                    <Conversation />
                    <Composer waiting />
                </aside>
                <IntakeAnywhere />
                <SendDialogs />
            </Show>
        </div>
    }
}
