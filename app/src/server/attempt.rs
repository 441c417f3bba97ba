use chalkline_spec::api::ErrorResponse;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::controls::{Glyph, Icon};

/// Whether a control's request is under way, and why its last one was refused.
#[derive(Clone, Copy, Default)]
pub struct Attempt {
    pub running: RwSignal<bool>,
    pub refusal: RwSignal<Option<String>>,
    /// Whether the last refusal was for a change that someone else had made.
    pub met_conflict: RwSignal<bool>,
}

impl Attempt {
    pub fn start<T>(
        self,
        request: impl Future<Output = Result<T, ErrorResponse>> + 'static,
        accepted: impl FnOnce(T) + 'static,
    ) {
        self.running.set(true);
        self.refusal.set(None);
        spawn_local(async move {
            match request.await {
                Ok(answer) => accepted(answer),
                Err(error) => {
                    self.met_conflict.try_set(error.code == "edit_conflict");
                    self.refusal.try_set(Some(error.message));
                }
            }
            // The control may have left the page meanwhile.
            self.running.try_set(false);
        });
    }
}

#[component]
pub fn Refusal(of: Attempt) -> impl IntoView {
    move || {
        of.refusal.get().map(|message| {
            view! {
                <div class="notice bad refusal">
                    <p role="alert">{message}</p>
                    <button type="button" class="icon-button" aria-label="Dismiss" on:click=move |_| of.refusal.set(None)>
                        <Icon glyph=Glyph::Cross />
                    </button>
                </div>
            }
        })
    }
}
