use chalkline_spec::{Choice, Entry, Fetch, Plan, PlanHash, Status, wording};
use leptos::prelude::*;

use super::caveats::Caveats;
use super::dialog::FullPlan;
use super::tree::StepTree;
use crate::controls::Disclosure;
use crate::parts::Offers;
use crate::state::Session;

/// The plan at `position` in the conversation: in full while it waits for an answer, and folded afterwards.
#[component]
pub fn PlanVersion(position: usize, hash: PlanHash, plan: Plan) -> impl IntoView {
    let session = Session::current();
    let (version, steps) = (plan.version, wording::counted(plan.steps.len(), "step"));
    let kind = if plan.amendment { "Amendment" } else { "Plan" };
    let plan_state = session.plan_state(hash.clone());
    let heading = Memo::new(move |_| {
        let is_ready = plan_state.read().as_ref().is_some_and(|plan_state| plan_state.status == Status::Reviewing);
        format!("{kind} {} · {steps}", if is_ready { "ready" } else { "drafted" })
    });
    let (hash, plan) = (StoredValue::new(hash), StoredValue::new(plan));
    let fate = Memo::new(move |_| {
        session.entries.read().iter().skip(position + 1).find_map(|later| fate_of(&plan.read_value(), later))
    });
    move || match fate.get() {
        None => view! {
            <div class="plan">
                <h2 class="divider">{heading}</h2>
                <StepTree plan pointed=session.pointed editing=hash.get_value() />
                <Notes position hash=hash.get_value() plan choices=plan.read_value().choices.clone() />
            </div>
        }
        .into_any(),
        Some(fate) => view! {
            <Disclosure class="aside" summary=move || format!("{kind} version {version} · {fate}")>
                <div class="plan"><StepTree plan /><Notes hash=hash.get_value() plan /></div>
            </Disclosure>
        }
        .into_any(),
    }
}

/// What a later entry made of a plan, if it is the one that answers it.
fn fate_of(plan: &Plan, later: &Entry) -> Option<&'static str> {
    if let Entry::PlanReady { plan: next, .. } = later {
        return Some(if next.request == plan.request && next.version > plan.version { "revised" } else { "replaced" });
    }
    let approved = matches!(later, Entry::PlanApproved { .. } | Entry::ConversationStarted).then_some("approved");
    approved.or(matches!(later, Entry::PlanAbandoned { .. }).then_some("abandoned"))
}

#[component]
fn Notes(
    /// Its place in the conversation, while it waits.
    #[prop(optional)]
    position: Option<usize>,
    hash: PlanHash,
    plan: StoredValue<Plan>,
    #[prop(optional)] choices: Vec<Choice>,
) -> impl IntoView {
    let Plan { unmet, assumptions, impact, deferred, steps, .. } = plan.get_value();
    let notice = |class: &'static str, heading: &'static str, lines: Vec<String>| {
        let items = lines.iter().map(|line| view! { <li>{line.clone()}</li> }).collect_view();
        (!lines.is_empty())
            .then(|| view! { <div class=class><strong>{heading}</strong><ul class="bullets">{items}</ul></div> })
    };
    let declared = |fetch: Fetch| {
        notice("notice", "To fetch", fetch.declaration().map(|(label, text)| format!("{label}: {text}")).to_vec())
    };
    view! {
        {steps.into_iter().filter_map(|step| step.fetch).map(declared).collect_view()}
        {notice("assumptions", "Planned once the data is here", deferred)}
        {notice("notice warn", "Impact", impact)}
        <Caveats unmet_heading="Not in this plan" unmet assumptions choices />
        {position.map(|position| view! { <Offers position /> })}
        <FullPlan hash plan label="View full plan" />
    }
}
