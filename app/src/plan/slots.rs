use chalkline_spec::api::BindRequest;
use chalkline_spec::{DatasetId, PlanHash, Slot, document};
use leptos::prelude::*;

use crate::data::FilePicker;
use crate::server::{Command, Destination};
use crate::state::Session;

/// Binds an input to loaded data, or to a new file.
#[component]
pub fn SlotControl(hash: PlanHash, input: Slot) -> impl IntoView {
    let session = Session::current();
    let Slot { name, columns, bound, .. } = input;
    let destination = Destination::Slot(hash.clone(), name.clone());
    let (own_name, is_unbound) = (name.clone(), bound.is_none());
    let bind = move |event| {
        let request = BindRequest { slot: own_name.clone(), dataset: DatasetId(event_target_value(&event)) };
        session.send(Command::Bind(hash.clone(), request));
    };
    let sources = session.watch(|state| state.sources.iter().map(|source| source.dataset.clone()).collect::<Vec<_>>());
    let option = move |id: DatasetId| {
        let is_bound = bound.as_ref() == Some(&id);
        view! { <option value=id.0.clone() selected=is_bound>{session.name_of(&id)}</option> }
    };
    view! {
        <div class="slot">
            <strong class="clipped" title=document::columns(&columns)>{name.clone()}</strong>
            <select aria-label=format!("Data for {name}") disabled=move || !session.is_ready() on:change=bind>
                <option hidden disabled selected=is_unbound>"Unbound"</option>
                {move || sources.get().into_iter().map(&option).collect_view()}
            </select>
            <FilePicker class="button" label="Bind a file" destination />
        </div>
    }
}
