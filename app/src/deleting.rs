//! The two things that no undo brings back.

use chalkline_spec::Dataset;
use leptos::prelude::*;

use crate::address;
use crate::controls::Dialog;
use crate::parts::Refusal;
use crate::server::Command;
use crate::state::{Attempt, Session};

#[component]
pub fn DeleteDataset(dataset: Memo<Dataset>) -> impl IntoView {
    let open = RwSignal::new(false);
    let title = Signal::derive(move || format!("Delete “{}”?", dataset.read().name));
    view! {
        <button class="button" on:click=move |_| open.set(true)>"Delete"</button>
        <Dialog open title>
            <Confirm open command=move || Command::DeleteDataset(dataset.get_untracked().id) then=|| ()>
                <p>"Every version of its rows and Chalkline's copy of its file are removed, with each widget, filter, formula and derived dataset that uses it. Undo cannot bring them back."</p>
                <p class="muted">"The conversation may still quote a few of its values. To remove those too, delete the whole dashboard."</p>
            </Confirm>
        </Dialog>
    }
}

#[component]
pub fn DeleteDashboard(open: RwSignal<bool>) -> impl IntoView {
    let title = Session::current().watch(|state| format!("Delete “{}”?", state.dashboard.title));
    let command = || {
        // The deletion reloads each page that shows it, perhaps before this one has its reply.
        address::replace(address::HOME);
        Command::DeleteDashboard
    };
    view! {
        <Dialog open title>
            <Confirm open command then=|| drop(location().reload())>
                <p>"Its data, conversation, plans, history and link are removed for everyone. Undo cannot bring them back."</p>
            </Confirm>
        </Dialog>
    }
}

#[component]
fn Confirm(
    open: RwSignal<bool>,
    command: impl Fn() -> Command + 'static,
    then: fn(),
    children: Children,
) -> impl IntoView {
    let (session, attempt) = (Session::current(), Attempt::default());
    let delete = move |_| attempt.start(session.client().command(command()), move |()| then());
    view! {
        <div class="form-fields">{children()}</div>
        <div class="form-foot">
            <Refusal of=attempt />
            <div class="actions">
                <button class="button quiet" on:click=move |_| open.set(false)>"Cancel"</button>
                <button class="button bad" disabled=attempt.running on:click=delete>"Delete for good"</button>
            </div>
        </div>
    }
}
