//! Derived datasets: the buttons that lead to a reshaping, and its editor.

mod editor;
mod step;

use chalkline_spec::{Dataset, DatasetId, Definition, Derived, Operation};
use leptos::prelude::*;

use crate::controls::Dialog;
use crate::server::Command;
use crate::state::Session;

/// Every dataset can be reshaped into a new one, and a derived one can be edited or deleted.
#[component]
pub fn ReshapingActions(dataset: Memo<Dataset>, reshaping: Memo<Option<Derived>>) -> impl IntoView {
    let session = Session::current();
    let (making, editing) = (RwSignal::new(false), RwSignal::new(false));
    let blank = move || {
        let Dataset { id: input, name, .. } = dataset.get();
        let id = DatasetId(format!("derived-{:x}", js_sys::Date::now() as u64));
        Derived { id, name: format!("{name} reshaped"), input, steps: Vec::new() }
    };
    let delete = move |_| {
        if let Some(reshaping) = reshaping.get_untracked() {
            session.send(Command::Edit(Operation::Undefine { key: Definition::Derived(reshaping).key() }));
        }
    };
    view! {
        <Show when=move || reshaping.read().is_some()>
            <button class="button" on:click=move |_| editing.set(true)>"Edit reshaping"</button>
            <button class="button" on:click=delete>"Delete"</button>
        </Show>
        <button class="button" on:click=move |_| making.set(true)>"Reshape"</button>
        <Dialog open=making title="Reshape into a new dataset" class="wide"><editor::Editor open=making reshaping=blank() /></Dialog>
        <Dialog open=editing title="Edit reshaping" class="wide">
            {reshaping.get().map(|reshaping| view! { <editor::Editor open=editing reshaping /> })}
        </Dialog>
    }
}

/// Reshapings that the data seems to need, and those that it has broken, which have no dataset to reach them from.
#[component]
pub fn Suggestions() -> impl IntoView {
    let session = Session::current();
    let reshapings = session.watch(|state| {
        let broken = state
            .dashboard
            .model
            .derived()
            .filter(|reshaping| state.datasets.iter().all(|made| made.id != reshaping.id));
        let broken = broken.map(|reshaping| (reshaping.clone(), "Not working: ", "Edit reshaping"));
        broken
            .chain(state.suggestions.iter().map(|reshaping| (reshaping.clone(), "Suggested: ", "Preview")))
            .collect::<Vec<_>>()
    });
    let (open, chosen) = (RwSignal::new(false), RwSignal::new(None::<Derived>));
    let notice = move |(reshaping, lead, action): (Derived, &'static str, &'static str)| {
        let words = Definition::Derived(reshaping.clone()).describe(&|id| session.name_of(id));
        let show = move |_| {
            chosen.set(Some(reshaping.clone()));
            open.set(true);
        };
        view! { <div class="notice refusal"><p><strong>{lead}</strong>{words}"."</p><button class="button" on:click=show>{action}</button></div> }
    };
    view! {
        {move || reshapings.get().into_iter().map(notice).collect_view()}
        <Dialog open title="Reshaping" class="wide">{chosen.get().map(|reshaping| view! { <editor::Editor open reshaping /> })}</Dialog>
    }
}
