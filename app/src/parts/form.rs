use chalkline_spec::api::EditRequest;
use leptos::prelude::*;

use super::refusal::Refusal;
use crate::server::Command;
use crate::state::{Attempt, Session};

/// The inside of a dialog that saves by sending commands in turn. It closes only once all are taken.
/// Its edits are held against the definitions as they were when it opened.
#[component]
pub fn Form(
    open: RwSignal<bool>,
    /// The commands, or what is still missing.
    save: impl Fn() -> Result<Vec<Command>, String> + 'static,
    #[prop(default = "Save")] action: &'static str,
    children: Children,
) -> impl IntoView {
    let (session, attempt) = (use_context::<Session>(), Attempt::default());
    let seen = session.map(|session| session.state.read_untracked().dashboard.model.clone());
    let guarded = move |command| match command {
        Command::Edit(operation) => Command::Edits(EditRequest {
            operations: vec![operation],
            seen_model: seen.clone(),
            ..EditRequest::default()
        }),
        other => other,
    };
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        match untrack(&save) {
            Ok(commands) => {
                let commands = commands.into_iter().map(&guarded).collect();
                attempt.start(session.map(Session::client).unwrap_or_default().commands(commands), move |()| {
                    open.try_set(false).map_or((), drop)
                })
            }
            Err(missing) => attempt.refusal.set(Some(missing)),
        }
    };
    view! {
        <form class="form" on:submit=submit>
            <div class="form-fields">{children()}</div>
            <div class="form-foot">
                <Refusal of=attempt />
                <div class="actions">
                    <button type="button" class="button quiet" on:click=move |_| open.set(false)>"Cancel"</button>
                    <button class="button primary" disabled=attempt.running>{action}</button>
                </div>
            </div>
        </form>
    }
}
