use chalkline_spec::api::Activity;
use chalkline_spec::{Entry, LookUp, wording};
use leptos::prelude::*;

use crate::controls::Disclosure;
use crate::data::dataset_label;
use crate::state::Session;

/// The run of look-ups that starts at `position`: open while it grows, then one line.
#[component]
pub fn LookUps(position: usize) -> impl IntoView {
    let session = Session::current();
    let look_up = move |entry: &Entry| if let Entry::LookUp(look_up) = entry { Some(look_up.clone()) } else { None };
    let run = Memo::new(move |_| session.entries.read().iter().skip(position).map_while(look_up).collect::<Vec<_>>());
    let growing = Memo::new(move |_| {
        session.entries.read().len() == position + run.read().len()
            && session.state.read().activity == Activity::Planning
    });
    let open = RwSignal::new(growing.get_untracked());
    Effect::new(move || open.set(growing.get()));

    let subject = move || match session.datasets.read().as_slice() {
        [only] => dataset_label(only),
        _ => "the data".to_owned(),
    };
    let summary = move || {
        let verb = if growing.get() { "Inspecting" } else { "Inspected" };
        format!("{verb} {} · {}", subject(), wording::counted(run.read().len(), "look-up"))
    };
    let costs = move || {
        run.read().iter().filter(|it| !open.get() && it.tells_of_cost()).map(|it| it.title.clone()).collect::<Vec<_>>()
    };
    view! {
        <Disclosure class="aside look-ups" summary=move || summary open>
            <For each=move || run.get().into_iter().enumerate() key=|(index, _)| *index let((_, look_up))>
                <OneLookUp look_up />
            </For>
        </Disclosure>
        <For each=costs key=String::clone let(cost)><p class="aside">{cost}</p></For>
    }
}

#[component]
fn OneLookUp(look_up: LookUp) -> impl IntoView {
    let LookUp { title, reasoning, result } = look_up;
    view! {
        <Disclosure class="look-up" summary=move || title>
            <p class="reasoning">{reasoning.clone()}</p>
            <ul class="findings">{result.iter().map(|line| view! { <li>{line.clone()}</li> }).collect_view()}</ul>
        </Disclosure>
    }
}
