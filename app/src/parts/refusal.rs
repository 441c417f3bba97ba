use leptos::prelude::*;
use leptos::{ev, html};

use crate::controls::{Glyph, Icon};
use crate::server::is_logged_out;
use crate::state::{Attempt, Session};

/// It goes when its cause may have: when its form is changed, or the server comes back or moves on.
#[component]
pub fn Refusal(of: Attempt, #[prop(optional)] lasts: bool) -> impl IntoView {
    let notice = NodeRef::<html::Div>::new();
    let typing = window_event_listener(ev::input, move |event| {
        let form = notice.get_untracked().and_then(|it| it.closest("form, dialog, .editor, .composer").ok()?);
        if form.is_some_and(|form| form.contains(Some(&event_target(&event)))) {
            of.forget_refusal();
        }
    });
    on_cleanup(move || typing.remove());
    if let Some(session) = use_context::<Session>().filter(|_| !lasts) {
        let things = session.watch(|state| {
            (
                state.dashboard.clone(),
                state.data_stamp.clone(),
                state.mode,
                state.pending.as_ref().map(|it| it.hash.clone()),
            )
        });
        let is_well = move || session.connected.get() && session.idle.get() && !is_logged_out();
        Effect::watch(
            // Read, because a memo that is only tracked never starts.
            move || things.with(|_| is_well()),
            move |is_well, _, _| {
                if *is_well {
                    of.forget_refusal()
                }
            },
            false,
        );
    }
    move || {
        of.refusal.get().map(|message| {
            view! {
                <div class="notice bad refusal" node_ref=notice>
                    <p role="alert">{message}</p>
                    <button type="button" class="icon-button" aria-label="Dismiss" on:click=move |_| of.refusal.set(None)>
                        <Icon glyph=Glyph::Cross />
                    </button>
                </div>
            }
        })
    }
}
