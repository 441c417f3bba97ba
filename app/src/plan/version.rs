use chalkline_spec::{Choice, Entry, Plan, WidgetId, wording};
use leptos::prelude::*;

use super::Caveats;
use super::dialog::FullPlan;
use super::tree::StepTree;
use crate::controls::Disclosure;
use crate::session::Session;

/// The plan at `position` in the conversation: in full while it waits for an answer, and folded afterwards.
#[component]
pub fn PlanVersion(position: usize, plan: Plan) -> impl IntoView {
    let session = Session::current();
    let version = plan.version;
    let kind = if plan.amendment { "Amendment" } else { "Plan" };
    let heading = format!("{kind} ready · {}", wording::counted(plan.steps.len(), "step"));
    let plan = StoredValue::new(plan);
    let fate = Memo::new(move |_| {
        session.entries.read().iter().skip(position + 1).find_map(|later| fate_of(&plan.read_value(), later))
    });
    move || match fate.get() {
        None => view! {
            <div class="plan">
                <h2 class="divider">{heading.clone()}</h2>
                <PlanBody plan pointed=session.pointed choices=plan.read_value().choices.clone() />
            </div>
        }
        .into_any(),
        Some(fate) => view! {
            <Disclosure class="aside" summary=move || format!("{kind} version {version} · {fate}")>
                <div class="plan"><PlanBody plan pointed=RwSignal::default() /></div>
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
    let approved = matches!(later, Entry::PlanApproved { .. }).then_some("approved");
    approved.or(matches!(later, Entry::PlanAbandoned { .. }).then_some("discarded"))
}

#[component]
fn PlanBody(
    plan: StoredValue<Plan>,
    pointed: RwSignal<Vec<WidgetId>>,
    #[prop(optional)] choices: Vec<Choice>,
) -> impl IntoView {
    let (unmet, assumptions) = plan.with_value(|plan| (plan.unmet.clone(), plan.assumptions.clone()));
    view! {
        <StepTree plan pointed />
        <Caveats unmet_heading="Not in this plan" unmet assumptions choices />
        <FullPlan plan />
    }
}
