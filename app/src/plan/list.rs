//! The Plans view: every version of every plan, and the recipes.

use chalkline_spec::api::TextRequest;
use chalkline_spec::{Entry, Outcome, Plan, PlanHash, PlanState, Run, Status, wording};
use leptos::prelude::*;

use super::compare::Comparison;
use super::dialog::{FullPlan, status_badge};
use super::recipes::{Recipes, SaveRecipe};
use super::tree::StepTree;
use crate::controls::{Dialog, TextField};
use crate::parts::Form;
use crate::server::Command;
use crate::state::Session;

#[component]
pub fn PlansView() -> impl IntoView {
    let session = Session::current();
    let plan_states = session.watch(|state| state.plans.clone());
    let (ticked, recipes_changed) = (RwSignal::<Vec<PlanHash>>::default(), Trigger::new());
    let comparison = move || {
        let (all, ticked) = (plan_states.read(), ticked.read());
        let mut plans =
            all.iter().filter(|one| ticked.contains(&one.hash)).filter_map(|one| stored(session, &one.hash));
        let (old, new) = plans.next().zip(plans.next())?;
        Some(view! { <Comparison old new /> })
    };
    let row = move |plan_state: PlanState| {
        let plan = StoredValue::new(stored(session, &plan_state.hash)?);
        Some(view! { <Row plan_state plan ticked recipes_changed /> })
    };
    view! {
        <div class="data-view">
            <section class="dataset plans" aria-label="Plans">
                <div class="dataset-head">
                    <h2>"Plans"</h2>
                    <p class="muted">
                        {move || if plan_states.read().is_empty() { "None yet. Ask for something in Plan mode." } else { "Tick two versions to compare them." }}
                    </p>
                </div>
                <ul>{move || plan_states.get().into_iter().rev().map(row).collect_view()}</ul>
            </section>
            {comparison}
            <Recipes changed=recipes_changed attempt=session.page_attempt />
        </div>
    }
}

fn stored(session: Session, wanted: &PlanHash) -> Option<Plan> {
    let find = |entry: &Entry| {
        let Entry::PlanReady { hash, plan } = entry else { return None };
        (hash == wanted).then(|| (**plan).clone())
    };
    session.entries.read_untracked().iter().find_map(find)
}

#[component]
fn Row(
    plan_state: PlanState,
    plan: StoredValue<Plan>,
    ticked: RwSignal<Vec<PlanHash>>,
    recipes_changed: Trigger,
) -> impl IntoView {
    let PlanState { hash, name, version, status, run, .. } = plan_state;
    let hash = StoredValue::new(hash);
    let tick = move |event| {
        let mut ticked = ticked.write();
        ticked.retain(|other| *other != *hash.read_value());
        ticked.extend(event_target_checked(&event).then(|| hash.get_value()));
        let surplus = ticked.len().saturating_sub(2);
        ticked.drain(..surplus);
    };
    let ending = run.map(|Run { done, outcome }| match outcome {
        None => " · running".to_owned(),
        Some(Outcome::Done) => " · done".to_owned(),
        Some(Outcome::Unresolved) => " · unresolved".to_owned(),
        Some(Outcome::Stopped | Outcome::Declined) => format!(" · stopped after {done}"),
    });
    let (steps, kind) =
        plan.with_value(|plan| (plan.steps.len(), if plan.amendment { "Amendment" } else { "Version" }));
    let own_name = name.clone();
    view! {
        <li>
            <input type="checkbox" aria-label=format!("Compare version {version} of {name}") prop:checked=move || ticked.read().contains(&hash.read_value()) on:change=tick />
            <div>
                <strong class="clipped">{name.clone()}</strong>
                <p class="muted">{format!("{kind} {version} · {}{}", wording::counted(steps, "step"), ending.unwrap_or_default())}</p>
            </div>
            <div class="links">
                {(status == Status::Approved).then(|| view! {
                    <SaveRecipe hash=hash.get_value() name=own_name changed=recipes_changed />
                    <EditApproved hash plan />
                })}
                <FullPlan hash=hash.get_value() plan label="View" />
            </div>
            {status_badge(status)}
        </li>
    }
}

#[component]
fn EditApproved(hash: StoredValue<PlanHash>, plan: StoredValue<Plan>) -> impl IntoView {
    let (open, words) = (RwSignal::new(false), RwSignal::new(String::new()));
    let close_on_untick = move |event: web_sys::MouseEvent| {
        if event_target::<web_sys::Element>(&event).matches("[type=checkbox]") == Ok(true) {
            open.set(false);
        }
    };
    let save = move || Ok(vec![Command::Revise(hash.get_value(), TextRequest::from(words.read().trim()))]);
    view! {
        <button class="link" aria-haspopup="dialog" on:click=move |_| open.set(true)>"Edit"</button>
        <Dialog open title="Edit an approved plan">
            <Form open save action="Make a new version">
                <p class="muted">"An edit clears the approval, unless you abandon it. What is built stays until you approve the new version, which also runs any step that is missing."</p>
                <StepTree plan editing=hash.get_value() on:click=close_on_untick />
                <TextField label="What should change?" value=words />
            </Form>
        </Dialog>
    }
}
