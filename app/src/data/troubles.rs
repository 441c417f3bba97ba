use chalkline_spec::api::{Mend, Rereading};
use chalkline_spec::{Operation, Problem};
use leptos::prelude::*;

use crate::server::Command;
use crate::state::Session;

/// What a new file has stopped, with the repair where one can be proposed.
#[component]
pub fn Troubles() -> impl IntoView {
    let session = Session::current();
    let mends = session.watch(|state| state.mends.clone());
    let problems = session.watch(|state| state.problems.clone());
    let broken = session.watch(|state| state.links.iter().filter_map(|link| link.broken.clone()).collect::<Vec<_>>());
    let mend = move |Mend { dataset, message, action, reading, is_likely, others, .. }: Mend| {
        let button = move |(place, Rereading { action, reading }): (usize, Rereading)| {
            let dataset = dataset.clone();
            let repair = move |_| session.read_again(dataset.clone(), reading.clone());
            view! { <button class="button" class:primary=is_likely && place == 0 disabled=move || !session.is_ready() on:click=repair>{action}</button> }
        };
        let choices = [Rereading { action, reading }].into_iter().chain(others).enumerate().map(button).collect_view();
        view! { <div class="notice warn question"><p role="status">{message}</p><div class="actions">{choices}</div></div> }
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
