use chalkline_spec::api::TextRequest;
use chalkline_spec::{Entry, Outcome, Report};
use leptos::prelude::*;

use super::facts::FactLine;
use crate::data::Examples;
use crate::parts::Offers;
use crate::plan::Caveats;
use crate::server::Command;
use crate::state::Session;

const FOLLOW_UPS: usize = 2;

/// How the request that ends at `position` turned out.
#[component]
pub fn Finished(position: usize, report: Report) -> impl IntoView {
    let session = Session::current();
    let Report { outcome, summary, facts, assumptions, unmet, unresolved, offers, .. } = report;
    let has_offers = !offers.is_empty();
    let built_something = session.entries.with_untracked(|entries| {
        let earlier = entries.iter().take(position).rev();
        earlier.take_while(|entry| !ends_a_change(entry)).any(|entry| matches!(entry, Entry::StepDone { .. }))
    });
    let is_latest = Memo::new(move |_| !session.entries.read().iter().skip(position + 1).any(ends_a_change));
    let can_undo = session.watch(move |state| state.can_undo && built_something);
    let can_resume = session.watch(|state| state.can_resume);
    let request = session.entries.with_untracked(|entries| {
        let text = |entry: &Entry| if let Entry::Message { text } = entry { Some(text.clone()) } else { None };
        entries.iter().take(position).rev().find_map(text).filter(|_| summary.contains(chalkline_spec::BUILT_IN_OFFER))
    });
    let offer = request.map(|text| {
        let retry = move |_| {
            let request = TextRequest { built_in: true, widget: session.selected.get_untracked(), ..text.as_str().into() };
            session.send(session.message(request));
        };
        view! { <button class="button" hidden=move || !is_latest.get() disabled=move || !session.is_ready() on:click=retry>"Use the built-in planner"</button> }
    });
    let verdict = match outcome {
        Outcome::Done => None,
        Outcome::Unresolved => Some(("notice bad", "Unresolved")),
        Outcome::Stopped => Some(("notice warn", "Stopped")),
        Outcome::Declined => Some(("notice warn", "Nothing was built")),
    };
    // One notice is enough where the reasons say it all.
    let is_refusal = outcome == Outcome::Declined && !unmet.is_empty();
    let unmet_heading = if is_refusal { "Nothing was built" } else { "Not built" };
    let failing = (!unresolved.is_empty()).then(|| {
        view! { <ul class="bullets">{unresolved.into_iter().map(|line| view! { <li>{line}</li> }).collect_view()}</ul> }
    });
    view! {
        <div class="report">
            <div class=verdict.map(|(class, _)| class) hidden=is_refusal>
                {verdict.map(|(_, heading)| view! { <strong>{heading}</strong> })}
                <p class="reply">{summary}</p>
                {failing}
                {offer}
            </div>
            {facts.into_iter().map(|fact| view! { <FactLine fact /> }).collect_view()}
            <Caveats unmet_heading unmet assumptions />
            <Offers position />
            <Show when=move || is_latest.get() && session.pending.read().is_none()>
                <div class="actions">
                    <Show when=move || can_resume.get()>
                        <button class="button primary" disabled=move || !session.is_ready() on:click=move |_| session.send(Command::Resume)>
                            "Resume"
                        </button>
                    </Show>
                    <Show when=move || !has_offers && !session.shown.read().widgets.is_empty()>
                        <Examples most=FOLLOW_UPS />
                    </Show>
                    <Show when=move || can_undo.get()>
                        <button
                            class="button"
                            disabled=move || !session.is_ready()
                            on:click=move |_| session.send(Command::Undo)
                        >
                            "Undo"
                        </button>
                    </Show>
                </div>
            </Show>
        </div>
    }
}

fn ends_a_change(entry: &Entry) -> bool {
    matches!(
        entry,
        Entry::Finished(_)
            | Entry::DataChanged { .. }
            | Entry::Edited { .. }
            | Entry::Undone { .. }
            | Entry::Redone { .. }
    )
}
