use chalkline_spec::api::PendingPlan;
use chalkline_spec::wording;
use leptos::html;
use leptos::prelude::*;

use crate::composer::Draft;
use crate::controls::on_enter;
use crate::server::{Command, Refusal};
use crate::session::Session;

/// What the panel asks before it acts on a click.
#[derive(Clone, Copy, PartialEq)]
enum Prompt {
    NeedsWords,
    UnsentFeedback,
}

#[component]
pub fn PlanPanel(pending: PendingPlan, feedback: Draft) -> impl IntoView {
    let session = Session::current();
    let PendingPlan { hash, plan, stale, .. } = pending;
    let hash = StoredValue::new(hash);
    let (is_stale, is_empty) = (!stale.is_empty(), plan.steps.is_empty());
    let prompt = RwSignal::new(None);
    let feedback_box = NodeRef::<html::Textarea>::new();
    feedback.attempt.refusal.set(None);

    let busy = move || !session.idle.get() || feedback.attempt.running.get();
    let answer = move |command| feedback.attempt.start(session.client().command(command), |()| ());
    let has_words = move || !untrack(|| feedback.is_blank());
    let approve = move |_| {
        if has_words() { prompt.set(Some(Prompt::UnsentFeedback)) } else { answer(Command::Approve(hash.get_value())) }
    };
    let revise = move || {
        if has_words() || is_stale {
            prompt.set(None);
            feedback.send(session, |text| Command::Revise(hash.get_value(), text));
        } else if let Some(feedback_box) = feedback_box.get_untracked() {
            prompt.set(Some(Prompt::NeedsWords));
            feedback_box.focus().ok();
        }
    };
    let prompt_view = move |prompt| match prompt {
        Prompt::NeedsWords => view! {
            <p class="notice warn" role="alert">"Say what should change, then press Revise."</p>
        }
        .into_any(),
        Prompt::UnsentFeedback => view! {
            <div class="notice warn">
                <p role="alert">"Your feedback is not in this plan yet. Press Revise to work it in."</p>
                <button class="link" disabled=busy on:click=move |_| answer(Command::Approve(hash.get_value()))>
                    "Approve without it"
                </button>
            </div>
        }
        .into_any(),
    };
    let stale_notice = is_stale.then(|| {
        view! {
            <div class="notice warn" role="status">
                <strong>"This plan is out of date"</strong>
                <ul class="bullets">{stale.into_iter().map(|reason| view! { <li>{reason}</li> }).collect_view()}</ul>
                <p>"Press Revise to bring it up to date."</p>
            </div>
        }
    });

    view! {
        <section class="plan-panel" aria-label="Plan Ready">
            <div class="split">
                <h2>"Plan Ready"</h2>
                {plan.amendment.then(|| view! { <span class="badge warn">"Amendment"</span> })}
                <p class="muted">{format!("Version {} · {}", plan.version, wording::counted(plan.steps.len(), "step"))}</p>
            </div>
            {plan.amendment.then(|| view! {
                <p class="muted">"This repair changes what you approved, so it waits for your answer."</p>
            })}
            {stale_notice}
            {is_empty.then(|| view! { <p class="muted">"There is no step to run. Say what you would like instead."</p> })}
            <textarea
                aria-label="What should change?"
                placeholder="What should change?"
                rows="2"
                node_ref=feedback_box
                bind:value=feedback.text
                on:input=move |_| prompt.set(None)
                on:keydown=on_enter(revise)
            />
            {move || prompt.get().map(prompt_view)}
            <Refusal of=feedback.attempt />
            <div class="actions">
                <button class="button primary" disabled=move || busy() || is_stale || is_empty on:click=approve>
                    "Approve & Execute"
                </button>
                <button class="button" disabled=busy on:click=move |_| revise()>"Revise"</button>
                <button class="button quiet" disabled=busy on:click=move |_| answer(Command::Abandon(hash.get_value()))>
                    "Discard"
                </button>
            </div>
        </section>
    }
}
