use chalkline_spec::api::Mend;
use chalkline_spec::{Operation, Problem};
use leptos::prelude::*;

use crate::server::Command;
use crate::session::Session;

/// What a new file has stopped, with the repair where one can be proposed.
#[component]
pub fn Troubles() -> impl IntoView {
    let session = Session::current();
    let mends = session.watch(|state| state.mends.clone());
    let problems = session.watch(|state| state.problems.clone());
    let broken = session.watch(|state| state.links.iter().filter_map(|link| link.broken.clone()).collect::<Vec<_>>());
    let mend = move |Mend { dataset, message, action, reading, .. }: Mend| {
        let repair = move |_| session.send(Command::ReadAgain(dataset.clone(), reading.clone()));
        view! {
            <div class="notice warn refusal">
                <p role="status">{message}</p>
                <button class="button primary" disabled=move || !session.is_ready() on:click=repair>{action}</button>
            </div>
        }
    };
    let problem = move |Problem { definition, message, .. }: Problem| {
        let noun = session.state.read_untracked().dashboard.model.get(&definition).map(|definition| definition.noun());
        let remove = move |_| session.send(Command::Edit(Operation::Undefine { key: definition.clone() }));
        view! {
            <div class="notice warn refusal">
                <p role="status">{message}</p>
                {noun.map(|noun| view! { <button class="link" on:click=remove>"Remove "{noun}</button> })}
            </div>
        }
    };
    view! {
        <div class="troubles">
            {move || mends.get().into_iter().map(mend).collect_view()}
            {move || problems.get().into_iter().map(problem).collect_view()}
            {move || broken.get().into_iter().map(|why| view! { <p class="notice warn" role="status">{why}</p> }).collect_view()}
        </div>
    }
}
