use chalkline_spec::api::KeepRequest;
use chalkline_spec::{Fault, Kept, Widget};
use leptos::prelude::*;

use crate::canvas::BeforeAndAfter;
use crate::server::Command;
use crate::state::Session;

/// A repair that ran by itself. While its result stands, the person can take it back for good.
#[component]
pub fn Replanned(
    step: Option<String>,
    explanation: String,
    fault: Option<Fault>,
    widget: Option<[Widget; 2]>,
) -> impl IntoView {
    let session = Session::current();
    let actions = widget.map(|[before, after]| {
        let kept = fault.filter(Fault::is_a_choice).map(|fault| Kept { widget: before.id.clone(), fault });
        let repaired = after.clone();
        let stands = session.watch(move |state| {
            let now = state.dashboard.widget(&repaired.id);
            now.is_some_and(|now| *now == Widget { layout: now.layout, ..repaired.clone() })
        });
        let keep = kept.map(|kept| {
            let (is_kept, restore) = (kept.clone(), vec![before.clone()]);
            let is_kept = session.watch(move |state| state.kept.contains(&is_kept));
            let request = StoredValue::new(KeepRequest { kept: vec![kept], restore });
            view! {
                <Show when=move || stands.get() && !is_kept.get()>
                    <button class="link" disabled=move || !session.is_ready() on:click=move |_| session.send(Command::Keep(request.get_value()))>
                        "Keep it as it was"
                    </button>
                </Show>
            }
        });
        view! { <div class="links"><BeforeAndAfter pairs=vec![[before, after]] />{keep}</div> }
    });
    view! {
        <div class="entry-card">
            <h3>{step.map_or_else(|| "Re-planned".to_owned(), |step| format!("Re-planned step {step}"))}</h3>
            <p class="muted">{explanation}</p>
            {actions}
        </div>
    }
}
