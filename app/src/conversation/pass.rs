use chalkline_spec::{Entry, wording};
use leptos::prelude::*;

use crate::controls::{Disclosure, Glyph, Icon};
use crate::state::Session;

/// One run of a plan or of a repair.
#[derive(Clone, Default, PartialEq)]
struct Pass {
    steps: Vec<String>,
    done: usize,
}

impl Pass {
    /// The pass that the first of `entries` starts.
    fn starting(entries: &[Entry]) -> Option<Self> {
        let (Entry::PassStarted { steps }, later) = entries.split_first()? else { return None };
        let own = later.iter().take_while(|entry| !matches!(entry, Entry::PassStarted { .. }));
        let done = own.filter_map(|entry| if let Entry::StepDone { done } = entry { Some(*done) } else { None }).last();
        Some(Self { steps: steps.clone(), done: done.unwrap_or(0) as usize })
    }

    fn checklist(&self) -> impl IntoView + use<> {
        let item = |(index, title): (usize, &String)| {
            let (glyph, word) = if index < self.done { (Glyph::Tick, "Done: ") } else { (Glyph::Dash, "Not done: ") };
            view! {
                <li class:done={index < self.done}>
                    <Icon glyph />
                    <span class="unseen">{word}</span>
                    {title.clone()}
                </li>
            }
        };
        view! { <ol class="checklist">{self.steps.iter().enumerate().map(item).collect_view()}</ol> }
    }
}

/// The record in the conversation of the pass that starts at `position`.
#[component]
pub fn Built(position: usize) -> impl IntoView {
    let session = Session::current();
    let pass = Memo::new(move |_| session.entries.read().get(position..).and_then(Pass::starting).unwrap_or_default());
    let summary =
        move || pass.with(|pass| format!("Built {} of {}", pass.done, wording::counted(pass.steps.len(), "step")));
    view! { <Disclosure class="aside" summary=move || summary>{move || pass.read().checklist()}</Disclosure> }
}

/// How far the latest pass has come. A pass is over in moments, so this stays until the conversation moves on.
#[component]
pub fn Progress() -> impl IntoView {
    let session = Session::current();
    let latest = Memo::new(move |_| {
        let entries = session.entries.read();
        let start = entries.iter().rposition(|entry| {
            matches!(
                entry,
                Entry::PassStarted { .. }
                    | Entry::Message { .. }
                    | Entry::DataChanged { .. }
                    | Entry::Undone { .. }
                    | Entry::Redone { .. }
                    | Entry::Edited { .. }
            )
        })?;
        Pass::starting(entries.get(start..)?)
    });
    let pass = Memo::new(move |_| latest.get().unwrap_or_default());
    let status = move || {
        pass.with(|pass| match (pass.steps.get(pass.done), session.idle.get()) {
            (Some(step), false) => step.clone(),
            (Some(_), true) => "Stopped".to_owned(),
            (None, false) => "Reviewing".to_owned(),
            (None, true) => "Steps run".to_owned(),
        })
    };
    let summary = move || {
        view! {
            <strong>{move || pass.with(|pass| format!("{}/{}", pass.done, pass.steps.len()))}</strong>
            " "
            <span class="clipped">{status}</span>
            <progress aria-hidden="true" max=move || pass.read().steps.len() value=move || pass.read().done />
        }
    };
    view! {
        <Show when=move || latest.read().is_some()>
            <section aria-label="Progress">
                <Disclosure class="progress" summary>{move || pass.read().checklist()}</Disclosure>
            </section>
        </Show>
    }
}
