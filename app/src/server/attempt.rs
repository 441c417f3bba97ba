use chalkline_spec::api::ErrorResponse;
use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos::{ev, html};

use super::is_logged_out;
use crate::controls::{Glyph, Icon};
use crate::session::Session;

/// Whether a control's request is under way, and why its last one was refused.
#[derive(Clone, Copy, Default)]
pub struct Attempt {
    pub running: RwSignal<bool>,
    pub refusal: RwSignal<Option<String>>,
    /// Of the last refusal, if the server gave it.
    code: RwSignal<String>,
}

impl Attempt {
    /// Whether the last refusal was for a change that someone else had made.
    pub fn met_conflict(self) -> bool {
        *self.code.read() == "edit_conflict"
    }

    /// It has a request of its own under way, and tells of a refusal in the same place.
    pub fn sharing_its_refusal(self, running: RwSignal<bool>) -> Self {
        Self { running, ..self }
    }

    /// A refusal for what someone else did is news, and the change that follows it is no remedy.
    fn forget_refusal(self) {
        let is_news = ["edit_conflict", "plan_not_pending"].contains(&self.code.read_untracked().as_str());
        if !is_news && self.refusal.read_untracked().is_some() {
            self.refusal.set(None);
        }
    }

    pub fn start<T>(
        self,
        request: impl Future<Output = Result<T, ErrorResponse>> + 'static,
        accepted: impl FnOnce(T) + 'static,
    ) {
        self.running.set(true);
        self.refusal.set(None);
        self.code.write_untracked().clear();
        spawn_local(async move {
            match request.await {
                Ok(answer) => accepted(answer),
                Err(error) => {
                    self.code.try_set(error.code);
                    self.refusal.try_set(Some(error.message));
                }
            }
            // The control may have left the page meanwhile.
            self.running.try_set(false);
        });
    }
}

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
