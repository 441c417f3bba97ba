use chalkline_spec::api::ErrorResponse;
use leptos::prelude::*;
use leptos::task::spawn_local;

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
    pub fn forget_refusal(self) {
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
