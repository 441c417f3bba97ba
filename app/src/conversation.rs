//! What was asked, looked at, planned, built and checked, in order.

mod facts;
mod look_ups;
mod pass;
mod repair;
mod report;
mod review;

use chalkline_spec::api::Activity;
use chalkline_spec::{DatasetId, Entry};
use leptos::html;
use leptos::prelude::*;
pub use pass::Progress;

use crate::controls::{Disclosure, on_resize};
use crate::data::dataset_label;
use crate::parts::{Offers, Said};
use crate::plan::PlanVersion;
use crate::state::{Session, Uploads};

const NEAR_THE_END_PX: i32 = 8;

#[component]
pub fn Conversation() -> impl IntoView {
    let session = Session::current();
    let count = Memo::new(move |_| session.entries.read().len());
    let start = Memo::new(move |_| {
        session.entries.read().iter().rposition(|entry| *entry == Entry::ConversationStarted).unwrap_or(0)
    });
    let activity = session.watch(|state| state.activity);
    let live_text = session.watch(|state| Some(state.live_text.trim().to_owned()).filter(|text| !text.is_empty()));
    let (scroller, content) = (NodeRef::<html::Div>::new(), NodeRef::<html::Div>::new());

    // The end stays in view until the reader turns to something earlier, and again once they ask for more.
    let following = StoredValue::new(true);
    let follow = move || {
        if let Some(scroller) = scroller.get_untracked().filter(|_| following.get_value()) {
            let above = |plan: web_sys::Element| {
                plan.get_bounding_client_rect().top() - scroller.get_bounding_client_rect().top()
            };
            let start =
                waiting_plan(&scroller).map(|plan| scroller.scroll_top() + above(plan) as i32 - NEAR_THE_END_PX);
            scroller.set_scroll_top(start.unwrap_or(scroller.scroll_height()));
        }
    };
    on_resize(scroller, move |_| follow());
    on_resize(content, move |_| follow());
    Effect::new(move |seen: Option<usize>| {
        let entries = session.entries.read();
        if entries.iter().skip(seen.unwrap_or(0)).any(is_a_persons_doing) {
            following.set_value(true);
            follow();
        }
        entries.len()
    });
    let scrolled = move |event| {
        let scroller = event_target::<web_sys::Element>(&event);
        if scroller.scroll_height() - scroller.scroll_top() - scroller.client_height() < NEAR_THE_END_PX
            && waiting_plan(&scroller).is_none()
        {
            following.set_value(true);
        }
    };
    // The suggestions close when the message box loses the focus, which would move a button from under its click.
    let pressed = |event: web_sys::MouseEvent| {
        let is_on_button = matches!(event_target::<web_sys::Element>(&event).closest("button"), Ok(Some(_)));
        if is_on_button && matches!(document().query_selector("#suggestions > li"), Ok(Some(_))) {
            event.prevent_default();
        }
    };
    let working = move || match activity.get() {
        Activity::Idle => None,
        Activity::Planning if session.state.read().asking.is_some() => None,
        Activity::Planning => Some("Working out a plan…"),
        Activity::Building => Some("Building and checking…"),
    };
    let uploads = Uploads::current();
    let invitation = move || match uploads.queue.read().is_empty() {
        true => "Add some data, then say what you want to see. The plan will appear here.",
        false => "You can say what you want to see while your data is read.",
    };

    view! {
        <div
            class="conversation"
            role="log"
            aria-label="Conversation"
            tabindex="0"
            node_ref=scroller
            on:scroll=scrolled
            on:mousedown=pressed
            on:pointerdown=move |_| following.set_value(false)
            on:keydown=move |_| following.set_value(false)
            on:wheel=move |event| following.update_value(|following| *following &= event.delta_y() >= 0.0)
        >
            <div class="entries" node_ref=content>
                <Show when=move || count.get() == 0>
                    <p class="muted">{invitation}</p>
                </Show>
                <Show when=move || start.get() != 0>
                    <Disclosure class="aside earlier" summary=|| "Earlier conversation">
                        <For each=move || 0..start.get() key=|position| *position children=move |at| entry_view(session, at) />
                    </Disclosure>
                </Show>
                <For each=move || start.get()..count.get() key=|position| *position children=move |at| entry_view(session, at) />
                {move || working().and(live_text.get()).map(|text| view! { <p class="live muted" aria-hidden="true">{text}</p> })}
                {move || working().map(|text| view! { <p class="working muted">{text}</p> })}
            </div>
        </div>
    }
}

/// One that ends the conversation is read from its first step.
fn waiting_plan(scroller: &web_sys::Element) -> Option<web_sys::Element> {
    scroller.query_selector(".entries > .plan:last-child").ok()?
}

fn is_a_persons_doing(entry: &Entry) -> bool {
    matches!(
        entry,
        Entry::Message { .. }
            | Entry::Chose { .. }
            | Entry::DataAdded { .. }
            | Entry::DataChanged { .. }
            | Entry::PlanApproved { .. }
            | Entry::PlanAbandoned { .. }
            | Entry::Edited { .. }
            | Entry::Undone { .. }
            | Entry::Redone { .. }
    )
}

fn entry_view(session: Session, position: usize) -> Option<AnyView> {
    let (entry, follows_look_up) = session.entries.with_untracked(|entries| {
        let before = position.checked_sub(1).and_then(|before| entries.get(before));
        (entries.get(position).cloned(), matches!(before, Some(Entry::LookUp(_))))
    });
    let aside = |text: String| view! { <p class="aside plain">{text}</p> }.into_any();
    Some(match entry? {
        // The toggle shows the mode, and the first of a run of look-ups or steps shows the others.
        Entry::ModeChanged { .. } | Entry::StepDone { .. } => return None,
        Entry::LookUp(_) if follows_look_up => return None,
        Entry::LookUp(_) => view! { <look_ups::LookUps position /> }.into_any(),
        Entry::Message { text } => view! { <Said position text /> }.into_any(),
        Entry::Reply { text, .. } => view! { <p class="reply">{text}</p><Offers position /> }.into_any(),
        Entry::Answer(answer) => view! { <facts::Answered position answer /> }.into_any(),
        Entry::Chose { question, option } => {
            view! { <p class="said"><span class="muted">{question}</span>" "{option}</p> }.into_any()
        }
        Entry::DataAdded { dataset, size } => view! { <DataAdded id=dataset size /> }.into_any(),
        Entry::ConversationStarted => view! { <h2 class="divider muted">"New conversation"</h2> }.into_any(),
        Entry::PlanReady { hash, plan } => view! { <PlanVersion position hash plan=*plan /> }.into_any(),
        Entry::PlanApproved { version, by } => {
            let by = by.map(|name| format!(" by {name}")).unwrap_or_default();
            view! { <h2 class="divider">{format!("Plan approved{by} · version {version}")}</h2> }.into_any()
        }
        Entry::PlanAbandoned { version } => {
            view! { <h2 class="divider muted">{format!("Plan abandoned · version {version}")}</h2> }.into_any()
        }
        Entry::PassStarted { .. } => view! { <pass::Built position /> }.into_any(),
        Entry::Review(review) => view! { <review::Round position review /> }.into_any(),
        Entry::Replanned { step, explanation, fault, widget } => {
            view! { <repair::Replanned step explanation fault widget=widget.map(|both| *both) /> }.into_any()
        }
        Entry::Finished(report) => view! { <report::Finished position report /> }.into_any(),
        Entry::Edited { summary } | Entry::DataChanged { summary } => aside(summary),
        Entry::Undone { summary } => aside(format!("Undone: {summary}")),
        Entry::Redone { summary } => aside(format!("Redone: {summary}")),
    })
}

#[component]
fn DataAdded(id: DatasetId, size: String) -> impl IntoView {
    let session = Session::current();
    let dataset = Memo::new(move |_| session.dataset(&id));
    move || {
        let dataset = dataset.get()?;
        let added = format!("Added {}: {size}", dataset_label(&dataset));
        if dataset.notes.is_empty() {
            return Some(view! { <p class="aside plain">{added}</p> }.into_any());
        }
        let summary = format!("{added} · {}", chalkline_spec::wording::counted(dataset.notes.len(), "note"));
        let notes = move || dataset.notes.iter().map(|note| view! { <li>{note.clone()}</li> }).collect_view();
        Some(
            view! {
                <Disclosure class="aside" summary=move || summary open=RwSignal::new(true)>
                    <ul class="bullets">{notes()}</ul>
                </Disclosure>
            }
            .into_any(),
        )
    }
}
