use chalkline_spec::api::{Approval, Edited, PendingPlan};
use chalkline_spec::team::Rank;
use chalkline_spec::{Block, BlockKind, Permission, Plan, PlanHash, Widget, wording};
use leptos::html;
use leptos::prelude::*;

use super::slots::SlotControl;
use crate::canvas::BeforeAndAfter;
use crate::controls::on_enter;
use crate::parts::Refusal;
use crate::server::Command;
use crate::state::{Draft, Session, identity};

/// What the panel asks before it acts on a click.
#[derive(Clone, Copy, PartialEq)]
enum Prompt {
    NeedsWords,
    UnsentFeedback(Approval),
}

#[component]
pub fn PlanPanel(pending: PendingPlan, feedback: Draft) -> impl IntoView {
    feedback.attempt.refusal.set(None);
    // Where the conversation is beneath the canvas, the preview has just pushed it off the screen.
    let session = Session::current();
    request_animation_frame(move || {
        let panel = document().query_selector(".plan-panel").ok().flatten();
        panel.filter(|_| session.messages.get_untracked() > 0).inspect(|panel| panel.scroll_into_view_with_bool(false));
    });
    if pending.plan.asks_permission && pending.blocks.is_empty() {
        view! { <PermissionPrompt hash=pending.hash plan=pending.plan /> }.into_any()
    } else {
        view! { <Approving pending feedback /> }.into_any()
    }
}

#[component]
fn Approving(pending: PendingPlan, feedback: Draft) -> impl IntoView {
    let session = Session::current();
    let repaired = repaired_widgets(session, &pending);
    let PendingPlan { hash, plan, stale, blocks, .. } = pending;
    let hash = StoredValue::new(hash);
    let accept_unbound =
        !blocks.is_empty() && !plan.steps.is_empty() && blocks.iter().all(|block| block.kind == BlockKind::Unbound);
    let (is_stale, cannot_run) = (!stale.is_empty(), !blocks.is_empty() && !accept_unbound);
    let heading = if blocks.is_empty() { "Plan Ready" } else { "Plan blocked" };
    let prompt = RwSignal::new(None);
    let feedback_box = NodeRef::<html::Textarea>::new();

    let busy = move || !session.idle.get() || feedback.attempt.running.get();
    let answer = move |command| feedback.attempt.start(session.client().command(command), |()| ());
    let has_words = move || !untrack(|| feedback.is_blank());
    let approve = move |fresh: bool| {
        let approval = Approval { accept_unbound, fresh };
        if has_words() {
            prompt.set(Some(Prompt::UnsentFeedback(approval)))
        } else {
            answer(Command::Approve(hash.get_value(), approval))
        }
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
    let prompt_view = move |prompt| {
        match prompt {
        Prompt::NeedsWords => view! {
            <p class="notice warn" role="alert">"Say what should change, then press Revise."</p>
        }
        .into_any(),
        Prompt::UnsentFeedback(approval) => view! {
            <div class="notice warn">
                <p role="alert">"Your feedback is not in this plan yet. Press Revise to work it in."</p>
                <button class="link" disabled=busy on:click=move |_| answer(Command::Approve(hash.get_value(), approval))>
                    "Approve without it"
                </button>
            </div>
        }
        .into_any(),
    }
    };
    let block = |Block { reason, remedy, .. }: Block| view! { <p class="notice warn" role="status">{reason}" "<strong>{remedy}</strong></p> };
    let inputs = plan.inputs.iter().map(|input| &input.file).chain(plan.fetches().map(|fetch| &fetch.file));
    let mut inputs: Vec<&String> = inputs.collect();
    inputs.dedup();
    let inputs =
        if inputs.is_empty() { "No data read".to_owned() } else { format!("Reads {}", wording::listed(inputs, "and")) };
    let recipients = plan.recipients();
    let facts = format!("{inputs} · {}", plan.estimate());

    view! {
        <section class="plan-panel" aria-label=heading>
            <div class="split">
                <h2>{heading}</h2>
                {plan.amendment.then(|| view! { <span class="badge warn">"Amendment"</span> })}
                <p class="muted">{format!("Version {} · {}", plan.version, wording::counted(plan.steps.len(), "step"))}</p>
            </div>
            {(!plan.steps.is_empty()).then(|| view! { <p class="muted clipped facts" title=facts.clone()>{facts.clone()}</p> })}
            {plan.amendment.then(|| view! {
                <div class="muted">
                    "This repair waits for your answer. "
                    {(!repaired.is_empty()).then(|| view! { <BeforeAndAfter pairs=repaired plan=hash.get_value() /> })}
                </div>
            })}
            {(!recipients.is_empty()).then(|| view! { <p class="notice">"It sends data out, to "{wording::listed(&recipients, "and")}"."</p> })}
            {blocks.into_iter().map(block).collect_view()}
            {plan.slots.iter().map(|slot| view! { <SlotControl hash=hash.get_value() input=slot.clone() /> }).collect_view()}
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
                <button class="button primary" disabled=move || busy() || cannot_run on:click=move |_| approve(false)>
                    {if accept_unbound { "Accept unbound and approve" } else { "Approve & Execute" }}
                </button>
                <button class="button" disabled=busy on:click=move |_| revise()>"Revise"</button>
            </div>
            <div class="links">
                <button
                    class="link"
                    title="Approve it, and run it in a new conversation that holds only the request and the plan"
                    disabled=move || busy() || cannot_run || accept_unbound
                    on:click=move |_| approve(true)
                >
                    "Run with fresh context"
                </button>
                <button class="link" disabled=busy on:click=move |_| answer(Command::Abandon(hash.get_value()))>"Abandon"</button>
            </div>
        </section>
    }
}

fn repaired_widgets(session: Session, pending: &PendingPlan) -> Vec<[Widget; 2]> {
    let state = session.state.read_untracked();
    let pair = |old: &Widget| {
        let new = pending.preview.widget(&old.id).filter(|new| *new != old)?;
        pending.plan.position_of(&old.id).map(|_| [old.clone(), new.clone()])
    };
    state.dashboard.widgets.iter().filter_map(pair).collect()
}

#[component]
fn PermissionPrompt(hash: PlanHash, plan: Plan) -> impl IntoView {
    let (session, hash) = (Session::current(), StoredValue::new(hash));
    let asked = session.state.read_untracked().settings.set_to(Permission::Ask, &plan.writes);
    let kinds = wording::listed(plan.writes.iter().map(|kind| kind.name()), "and");
    let once = move || Command::Approve(hash.get_value(), Approval::default());
    let always = move |_| {
        let seen = session.state.read_untracked().settings.clone();
        let mut wanted = seen.clone();
        wanted.permissions.extend(asked.iter().map(|kind| (*kind, Permission::Allow)));
        let allow = Command::EditSettings(Box::new(Edited { seen, wanted }));
        session.page_attempt.start(session.client().commands(vec![allow, once()]), |()| ());
    };
    let busy = move || !session.is_ready();
    view! {
        <section class="plan-panel" aria-label="Permission needed">
            <h2>"Permission needed"</h2>
            <p>{format!("This request means {kinds}. Nothing has changed yet.")}</p>
            <div class="actions">
                <button class="button primary" disabled=busy on:click=move |_| session.send(once())>"Allow once"</button>
                {(identity().role == Rank::Admin).then(|| view! { <button class="button" disabled=busy on:click=always>"Always allow"</button> })}
                <button class="button" disabled=busy on:click=move |_| session.send(Command::Abandon(hash.get_value()))>"Deny"</button>
            </div>
        </section>
    }
}
